// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2 -Oz
/* Arithmetic at every integer width, with and without overflow detection. */
#include "check.h"

typedef unsigned __int128 u128;
typedef __int128 i128;
static void mix_wide(u128 v) {
  mix(v);
  mix(v >> 64);
}

/* W is an unsigned type at least as wide as U and as int. */
#define ARITHMETIC(name, U, S, W, bits)      \
  NOINLINE void name(U a, U b, unsigned n) { \
    S sa = (S)a, sb = (S)b;                  \
    n %= bits;                               \
    mix_wide((U)((W)a + b));                 \
    mix_wide((S)((W)a - b));                 \
    mix_wide((U)((W)a * b));                 \
    mix_wide((U)((W)a << n));                \
    mix_wide(a >> n);                        \
    mix_wide(sa >> n);                       \
    mix_wide(a / 7);                         \
    mix_wide(sa % 10);                       \
    mix_wide(sa < sb ? sa : sb);             \
    mix_wide(a > b ? a : b);                 \
    if (b) {                                 \
      mix_wide(a / b);                       \
      mix_wide(a % b);                       \
    }                                        \
    if (sb && sb != -1) {                    \
      mix_wide(sa / sb);                     \
      mix_wide(sa % sb);                     \
    }                                        \
  }
ARITHMETIC(arith8, uint8_t, int8_t, unsigned, 8)
ARITHMETIC(arith16, uint16_t, int16_t, unsigned, 16)
ARITHMETIC(arith32, uint32_t, int32_t, uint32_t, 32)
ARITHMETIC(arith37, unsigned _BitInt(37), _BitInt(37), uint64_t, 37)
ARITHMETIC(arith64, uint64_t, int64_t, uint64_t, 64)
ARITHMETIC(arith128, u128, i128, u128, 128)

#define OVERFLOW(name, T)                         \
  NOINLINE void name(T a, T b) {                  \
    T r;                                          \
    mix(__builtin_add_overflow(a, b, &r));        \
    mix_wide(r);                                  \
    mix(__builtin_sub_overflow(a, b, &r));        \
    mix_wide(r);                                  \
    if (__builtin_mul_overflow(a, b, &r)) mix(3); \
    mix_wide(r);                                  \
  }
OVERFLOW(over_s8, int8_t)
OVERFLOW(over_u16, uint16_t)
OVERFLOW(over_s32, int32_t)
OVERFLOW(over_u32, uint32_t)
OVERFLOW(over_s64, int64_t)
OVERFLOW(over_u64, uint64_t)

NOINLINE uint32_t add_saturated(uint32_t a, uint32_t b) { return a + b < a ? UINT32_MAX : a + b; }
NOINLINE int64_t high_product(int64_t a, int64_t b) { return (i128)a * b >> 64; }

int main(void) {
  for (int i = 0; i < 400; i++) {
    uint64_t a = next_edgy(), b = next_edgy(), c = next_edgy();
    arith8(a, b, i);
    arith16(a, b, i);
    arith32(a, b, i);
    arith37(a, b, i);
    arith64(a, b, i);
    arith128((u128)a << 64 | c, (u128)b << (i & 63), i);
  }
  report("widths");
  for (int i = 0; i < 400; i++) {
    uint64_t a = next_edgy(), b = next_edgy();
    over_s8(a, b);
    over_u16(a, b);
    over_s32(a, b);
    over_u32(a, b);
    over_s64(a, b);
    over_u64(a, b);
    mix(add_saturated(a, b));
    mix(high_product(a, b));
  }
  report("overflow");
  return 0;
}
