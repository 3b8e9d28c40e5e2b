// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2 "-O2 -g" "-O0 -g"
/* Variadic functions, structures by value, function pointers, tail calls and
   arguments that do not fit in registers. */
#include <stdarg.h>
#include <stdlib.h>
#include "check.h"

struct small {
  uint8_t a, b, c;
};
struct pair {
  uint64_t a;
  uint32_t b;
};
struct point {
  float x, y, z;
};
struct big {
  uint64_t v[40];
};

NOINLINE void consume(const char *format, va_list ap) {
  for (; *format; format++) {
    if (*format == 'i') mix(va_arg(ap, int));
    if (*format == 'l') mix(va_arg(ap, uint64_t));
    if (*format == 'd') mix_double(va_arg(ap, double));
    if (*format == 'p') mix(va_arg(ap, struct pair).b);
  }
}

NOINLINE void variadic(const char *format, ...) {
  va_list ap, again;
  va_start(ap, format);
  va_copy(again, ap);
  consume(format, ap);
  consume(format, again);
  va_end(again);
  va_end(ap);
}

NOINLINE struct small turn(struct small s) { return (struct small){s.b, s.c, s.a + 1}; }
NOINLINE struct pair step(struct pair p) { return (struct pair){p.a + p.b, p.a >> 7}; }
NOINLINE struct point twice(struct point p) { return (struct point){p.y * 2, p.z * 2, p.x * 2}; }
NOINLINE struct big stir(struct big b) {
  for (int i = 1; i < 40; i++) b.v[i] += b.v[i - 1] * 3;
  return b;
}

NOINLINE uint64_t ten(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h,
                      int8_t i, uint16_t j) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}
NOINLINE uint64_t ten_swapped(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g,
                              uint64_t h, int8_t i, uint16_t j) {
  return ten(h, g, f, e, d, c, b, a, j, i);
}

static uint64_t triple(uint64_t x) { return x * 3; }
static uint64_t invert(uint64_t x) { return ~x; }
uint64_t (*table[])(uint64_t) = {triple, invert};
NOINLINE uint64_t dispatch(unsigned i, uint64_t x) { return table[i & 1](x); }

static int compare(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

int main(void) {
  for (int i = 0; i < 50; i++) {
    uint64_t x = next();
    struct pair p = step((struct pair){x, i});
    variadic("ildp", i, x, i / 4.0, p);
    variadic("iiiiiiiilddddddddddp", 1, 2, 3, 4, 5, 6, 7, -i, x, .5, 1., 2., 3., 4., 5., 6., 7., 8., (double)i, p);
  }
  report("variadic");
  struct big b = {{1}};
  for (int i = 0; i < 50; i++) {
    uint64_t x = next();
    struct small s = turn((struct small){x, x >> 8, x >> 16});
    struct point p = twice((struct point){s.a, s.b, s.c});
    mix_double(p.x - p.y / 2 + p.z / 4);
    b.v[i % 40] ^= x;
    b = stir(b);
    mix(dispatch(i, ten_swapped(x, 1, 2, 3, 4, 5, 6, i, x >> 3, x >> 9)));
  }
  qsort(b.v, 40, sizeof b.v[0], compare);
  mix_bytes(&b, sizeof b);
  report("aggregates");
  return 0;
}
