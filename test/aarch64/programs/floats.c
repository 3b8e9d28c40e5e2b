// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2
/* Floating-point operations whose results IEEE 754 fixes exactly. */
#pragma STDC FP_CONTRACT OFF
#include <math.h>
#include "check.h"

#define OPERATIONS(name, T, f)                             \
  NOINLINE void name(T a, T b) {                           \
    mix_double(a + b);                                     \
    mix_double(a - b);                                     \
    mix_double(a *b);                                      \
    mix_double(a / b);                                     \
    mix_double(-a);                                        \
    mix_double(a *(T)3.14159);                             \
    mix_double(sqrt##f(fabs##f(a)));                       \
    mix_double(fma##f(a, b, 1));                           \
    mix_double(floor##f(a));                               \
    mix_double(ceil##f(a));                                \
    mix_double(trunc##f(a));                               \
    mix_double(round##f(a));                               \
    mix_double(fmod##f(a, b));                             \
    mix_double(copysign##f(a, b));                         \
    /* Adding zero hides which of two zeros was chosen. */ \
    mix_double(fmin##f(a, b) + 0);                         \
    mix_double(fmax##f(a, b) + 0);                         \
    mix(a < b);                                            \
    mix(a <= b);                                           \
    mix(a == b);                                           \
    mix(a != b);                                           \
    mix(!(a > b));                                         \
    mix(islessgreater(a, b));                              \
    mix(isunordered(a, b));                                \
    mix(!!isfinite(a));                                    \
    mix(!!isnormal(b));                                    \
    mix_double(a < b ? b : 2);                             \
  }
OPERATIONS(single_ops, float, f)
OPERATIONS(double_ops, double, )

NOINLINE void from_integer(uint64_t x) {
  mix_double((float)x);
  mix_double((float)(int64_t)x);
  mix_double((float)(int8_t)x);
  mix_double((double)x);
  mix_double((int32_t)x);
  mix_double((uint32_t)x);
  mix_double((uint16_t)x);
  mix_double((double)((__int128)(int64_t)x * 1000));
}

NOINLINE void to_integer(double d) {
  mix_double((float)d);
  if (fabs(d) < 100) mix((int8_t)d);
  if (fabs(d) < 2e9) {
    mix((int32_t)d);
    mix((uint32_t)fabs(d));
    mix((int64_t)(float)d);
  }
  if (fabs(d) < 9e18) {
    mix((int64_t)d);
    mix((uint64_t)fabs(d * 2));
  }
  if (fabs(d) < 1e30) mix((__int128)d >> 8);
}

/* The values stay small enough to be exact in any long double format. */
NOINLINE double extended(int a, short b) {
  long double x = a, y = b;
  return x < y ? x * y + 0.5L : (x - y) / 4;
}

int main(void) {
  static const double edges[] = {0, -0.0, 1, -1.5, 2.5, 1e-310, 1e-40, 1e30, INFINITY, -INFINITY, NAN};
  for (size_t i = 0; i < COUNT(edges); i++)
    for (size_t j = 0; j < COUNT(edges); j++) {
      single_ops(edges[i], edges[j]);
      double_ops(edges[i], edges[j]);
    }
  report("edges");
  for (int i = 0; i < 300; i++) {
    uint64_t x = next_edgy();
    double a = (double)(int64_t)x / 37, b = (int32_t)next() / 1024.0;
    single_ops(a, b);
    double_ops(a, b);
    from_integer(x);
    to_integer(a);
    to_integer(b);
    mix_double(extended(x, i));
  }
  report("conversions");
  return 0;
}
