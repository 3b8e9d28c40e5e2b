// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2
/* Inline assembly and named registers. On the host, C does the same. */
#include "check.h"

#ifdef __aarch64__
register uintptr_t stack_pointer __asm__("sp");

static uint32_t plus_three(uint32_t x) {
  __asm__("add %w0, %w0, %1" : "+r"(x) : "i"(3));
  return x;
}

static uint64_t difference(uint64_t a, uint64_t b) {
  uint64_t result;
  __asm__("mov %0, %1\n\tsubs %0, %0, %2" : "=&r"(result) : "r"(a), "r"(b) : "cc");
  return result;
}

static double sum(double a, double b) {
  __asm__("fadd %d0, %d1, %d2" : "=w"(a) : "w"(a), "w"(b));
  return a;
}

static uint8_t low_byte(uint8_t x) {
  __asm__ volatile("" : "+r"(x) : : "memory", "x9");
  return x;
}

static NOINLINE int is_just_above_stack(const void *local) { return (uintptr_t)local - stack_pointer < 4096; }
#else
static uint32_t plus_three(uint32_t x) { return x + 3; }
static uint64_t difference(uint64_t a, uint64_t b) { return a - b; }
static double sum(double a, double b) { return a + b; }
static uint8_t low_byte(uint8_t x) { return x; }
static int is_just_above_stack(const void *local) { return local != NULL; }
#endif

int main(void) {
  for (int i = 0; i < 50; i++) {
    uint64_t a = next_edgy(), b = next_edgy();
    mix(plus_three(a) + low_byte(b));
    mix(a < b ? difference(a, b) : 7);
    mix_double(sum((double)a, (double)b));
    mix(is_just_above_stack(&a));
  }
  report("assembly");
  return 0;
}
