// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2
/* Truth values made by truncation, comparison and loads, and used as
   conditions, numbers and masks. */
#include <stdbool.h>
#include "check.h"

typedef unsigned _BitInt(1) bit;
struct flags {
  bool a, b;
  unsigned c : 1;
  signed d : 2;
};

NOINLINE uint32_t low_bit_select(uint32_t a, uint32_t b, uint32_t c) { return (bit)a ? b : c; }
NOINLINE double low_bit_select_double(uint64_t a, double b, double c) { return (bit)a ? b : c; }
NOINLINE void low_bit_branch(uint32_t a) {
  if ((bit)a) mix(a);
}
NOINLINE bool low_bit(uint64_t a) { return (bit)a; }
NOINLINE bool majority(bool a, bool b, bool c) { return (a & b) | (c & (a ^ b)); }
NOINLINE int64_t mask(int64_t a, int64_t b) { return -(int64_t)(a < b); }
NOINLINE int order(uint64_t a, uint64_t b) { return (a > b) - (a < b); }
NOINLINE bool chain(int a, int b, unsigned c) { return (a < b && c > 7) || a == 3 || !(b & 64); }
NOINLINE float as_float(bool a) { return a; }
NOINLINE const char *pick(bool a) { return a ? "yes" : "no"; }

/* One comparison stays live across a call that makes comparisons of its own. */
NOINLINE uint64_t across_call(uint64_t a, uint64_t b) {
  bool below = a < b;
  mix(order(b, a));
  return below ? a + below : ~b;
}

NOINLINE bool toggle(uint64_t x, int n) {
  bool state = false, seen = false;
  for (int i = 0; i < n; i++, x >>= 1) {
    state ^= (bit)x;
    if (state && (x & 6) == 6) seen = !seen;
  }
  return state != seen;
}

NOINLINE void fill(struct flags *f, uint32_t x) {
  f->a = x & 4;
  f->b = !f->a || x > 1000;
  f->c = x >> 3;
  f->d = (int)(x & 3) - 2;
}

int main(void) {
  for (int i = 0; i < 500; i++) {
    uint64_t a = next_edgy(), b = next_edgy(), c = next();
    mix(low_bit_select(a, b, c));
    mix_double(low_bit_select_double(c, 1.5, i));
    low_bit_branch(c);
    mix(majority(low_bit(a), low_bit(b), low_bit(c)));
  }
  report("truncation");
  for (int i = 0; i < 500; i++) {
    uint64_t a = next_edgy(), b = next_edgy();
    struct flags f = {0};
    mix(mask(a, b));
    mix(chain(a, b, i & 15));
    mix(across_call(a, b));
    mix(toggle(a, i & 63));
    fill(&f, b);
    mix(f.a + 2 * f.b + 4 * f.c + 8 * f.d);
    mix_double(as_float(f.a));
    mix(pick(f.b)[1]);
  }
  report("conditions");
  return 0;
}
