// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2
/* Overflow detection on unsigned 128-bit integers. */
#include "check.h"

typedef unsigned __int128 u128;

NOINLINE void overflows(u128 a, u128 b) {
  u128 r;
  mix(__builtin_add_overflow(a, b, &r));
  mix(r);
  mix(r >> 64);
  mix(__builtin_sub_overflow(a, b, &r));
  mix(r);
  mix(r >> 64);
  mix(__builtin_mul_overflow(a, b, &r));
  mix(r);
  mix(r >> 64);
}

int main(void) {
  for (int i = 0; i < 400; i++) {
    u128 a = next_edgy(), b = next_edgy();
    overflows(a << (i & 63), b << i % 65);
  }
  report("wide");
  return 0;
}
