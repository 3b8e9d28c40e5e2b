// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2
/* Counting, reversing, rotating, extracting and inserting bits. */
#include "check.h"

#define BITS(name, T, n)                       \
  NOINLINE void name(T a, T b, unsigned s) {   \
    mix(__builtin_popcountg(a));               \
    mix(__builtin_parityll(a));                \
    mix(__builtin_clzg(a, n));                 \
    mix(__builtin_ctzg(a, n));                 \
    mix(__builtin_bitreverse##n(a));           \
    mix(__builtin_rotateleft##n(a, s));        \
    mix(__builtin_rotateright##n(a, 3));       \
    mix((T)((uint64_t)a << 5 | b >> (n - 5))); \
    mix((T)(a & ~b));                          \
    mix((T)(a | ~b));                          \
    mix((T) ~(a ^ b));                         \
    mix(a >> 2 & 0x1f);                        \
    mix(a &(a - 1));                           \
    if (a >> (n - 2) & 1) mix(s);              \
  }
BITS(bits8, uint8_t, 8)
BITS(bits16, uint16_t, 16)
BITS(bits32, uint32_t, 32)
BITS(bits64, uint64_t, 64)

struct __attribute__((packed)) record {
  unsigned a : 3;
  int b : 11;
  unsigned c : 10;
};
struct __attribute__((packed)) long_record {
  uint64_t a : 41;
  int64_t b : 15;
};

NOINLINE void update(struct record *r, struct long_record *l, uint64_t x) {
  r->a += x;
  r->b = x >> 5;
  r->c ^= r->b;
  l->a = x;
  l->b = r->b - r->c;
}

int main(void) {
  struct record r = {0};
  struct long_record l = {0};
  for (int i = 0; i < 500; i++) {
    uint64_t a = next_edgy(), b = next();
    bits8(a, b, i);
    bits16(a, b, i);
    bits32(a, b, i);
    bits64(a, b, i);
    mix(__builtin_bswap16(a));
    mix(__builtin_bswap32(a));
    mix(__builtin_bswap64(a));
    mix(__builtin_ffsll(a));
    mix(__builtin_clrsb(a));
    update(&r, &l, b);
    mix(r.a);
    mix(r.b);
    mix(r.c);
    mix(l.a);
    mix(l.b);
  }
  report("bits");
  return 0;
}
