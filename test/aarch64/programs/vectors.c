// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2
/* Each operation on vectors of each element, in lengths that fill part of a register, one, or several. */
#include "check.h"

static NOINLINE void fill(void *memory, size_t size) {
  for (size_t at = 0; at < size; at++) ((uint8_t *)memory)[at] = next() & 1 ? next() : -(next() & 1);
}

#define VECTOR(element, length) __attribute__((ext_vector_type(length))) element
#define MIX(type, value)                      \
  {                                           \
    type result = (type)(value);              \
    mix_bytes(&result, n * sizeof result[0]); \
  }

#define INTEGERS(bits, length)                                                  \
  static NOINLINE void integers_##bits##_##length(void) {                       \
    typedef VECTOR(uint##bits##_t, length) U;                                   \
    typedef VECTOR(int##bits##_t, length) S;                                    \
    typedef VECTOR(uint8_t, length) Bytes;                                      \
    typedef VECTOR(int64_t, length) Longs;                                      \
    typedef VECTOR(float, length) Floats;                                       \
    const size_t n = (length);                                                  \
    U a, b;                                                                     \
    fill(&a, sizeof a);                                                         \
    fill(&b, sizeof b);                                                         \
    U by = b & ((bits)-1);                                                      \
    MIX(U, (a * b + a - b) ^ (~a & (a | 5)))                                    \
    MIX(U, (a << by) + (a >> by) + (U)((S)a >> (S)by) + (a >> 3) + (a << 1))    \
    MIX(U, a / (b | 1) + a % 7 + (U)((S)a / 3))                                 \
    MIX(U, (a < b) + 2 * ((S)a <= (S)b) + 4 * (a != b))                         \
    MIX(U, a > b ? a - b : by)                                                  \
    MIX(U, __builtin_elementwise_add_sat(a, b))                                 \
    MIX(U, __builtin_elementwise_sub_sat((S)a, (S)b))                           \
    MIX(U, __builtin_elementwise_max(a, b) + __builtin_elementwise_popcount(a)) \
    MIX(Bytes, __builtin_convertvector(a, Bytes))                               \
    MIX(Longs, __builtin_convertvector((S)a, Longs))                            \
    MIX(Floats, __builtin_convertvector(a, Floats))                             \
    mix(__builtin_reduce_add(a) ^ __builtin_reduce_min((S)b));                  \
    a[by[0] % n] = b[by[1] % n];                                                \
    MIX(U, a)                                                                   \
  }

#define FLOATS(real, length)                                                        \
  static NOINLINE void floats_##real##_##length(void) {                             \
    typedef VECTOR(real, length) F;                                                 \
    typedef VECTOR(int32_t, length) I;                                              \
    const size_t n = (length);                                                      \
    I x, y;                                                                         \
    fill(&x, sizeof x);                                                             \
    fill(&y, sizeof y);                                                             \
    F a = __builtin_convertvector(x, F) / 7, b = __builtin_convertvector(y | 1, F); \
    MIX(F, (a * b) - a / b + __builtin_elementwise_floor(-a))                       \
    MIX(F, a < b ? a : __builtin_elementwise_copysign(b, a))                        \
    MIX(F, __builtin_elementwise_sqrt(__builtin_elementwise_abs(a)))                \
    MIX(I, __builtin_convertvector(a, I))                                           \
  }

static NOINLINE void shuffles(void) {
  const size_t n = 8;
  typedef VECTOR(uint16_t, 8) U;
  U a, b;
  fill(&a, sizeof a);
  fill(&b, sizeof b);
  MIX(U, __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11))
  MIX(U, __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15))
  MIX(U, __builtin_shufflevector(a, b, 3, 4, 5, 6, 7, 8, 9, 10))
  MIX(U, __builtin_shufflevector(a, b, 7, 6, 5, 4, 3, 2, 1, 0))
  MIX(U, __builtin_shufflevector(a, b, 5, 5, 5, 5, 5, 5, 5, 5))
  MIX(U, __builtin_shufflevector(a, b, 15, 0, 2, 2, 9, 4, 1, 8))
}

#define ALL(I, F) \
  I(8, 2)         \
  I(8, 8)         \
  I(8, 16)        \
  I(16, 3)        \
  I(16, 8)        \
  I(16, 16) I(32, 2) I(32, 4) I(32, 5) I(64, 2) I(64, 4) F(float, 2) F(float, 3) F(float, 8) F(double, 2) F(double, 4)
#define RUN_INTEGERS(bits, length) integers_##bits##_##length();
#define RUN_FLOATS(real, length) floats_##real##_##length();

ALL(INTEGERS, FLOATS)

int main(void) {
  for (int i = 0; i < 30; i++) {
    ALL(RUN_INTEGERS, RUN_FLOATS)
    shuffles();
  }
  report("vectors");
  return 0;
}
