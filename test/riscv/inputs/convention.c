/* Library calls and unnamed arguments, where LP64D differs from other conventions. */
#include <stdarg.h>
#include <stdio.h>

#ifdef __riscv
typedef long double Quad;
#else
typedef __float128 Quad;
#endif

#define NOINLINE __attribute__((noinline))

/* The upper halves of these must not reach a routine that takes an int. */
static volatile long minus_three = 0x12345678fffffffd, large = 0x12345678f0000000;

NOINLINE static double scaled(double x) { return __builtin_ldexp(x, (int)minus_three); }
NOINLINE static double raised(double x) { return __builtin_powi(x, (int)minus_three); }
NOINLINE static Quad mixed(Quad x, float y) { return (x * y + (unsigned)large) / (int)minus_three; }
NOINLINE static int order(Quad x, Quad y) { return (x < y) + 2 * (x >= y) + 4 * __builtin_islessgreater(x, y); }

#define SUM(name, ...)                                                     \
  NOINLINE static long name(__VA_ARGS__, int count, ...) {                 \
    va_list list, copy;                                                    \
    long sum = first;                                                      \
    va_start(list, count);                                                 \
    va_copy(copy, list);                                                   \
    while (count--) sum = 3 * sum + va_arg(copy, int) + va_arg(list, int); \
    va_end(copy);                                                          \
    va_end(list);                                                          \
    return sum;                                                            \
  }

/* An even and an odd number of registers are left to be saved, and then none. */
/* NOLINTBEGIN(misc-unused-parameters): they are there to use up registers. */
SUM(after_two, long first)
SUM(after_three, long first, long b)
SUM(after_nine, long first, long b, long c, long d, long e, long f, long g, long h)
/* NOLINTEND(misc-unused-parameters) */

int main(void) {
  volatile Quad third = (Quad)1 / 3;
  printf("%a %a %a %d\n", scaled(5), raised(2), (double)mixed(third, 7), order(third, 1) + 8 * order(third, third));
  printf("%ld %ld\n", after_two(1, 8, 1, 2, 3, 4, 5, 6, 7, 8), after_three(1, 2, 7, 1, 2, 3, 4, 5, 6, 7));
  printf("%ld\n", after_nine(1, 2, 3, 4, 5, 6, 7, 8, 2, 9, 10));
  return 0;
}
