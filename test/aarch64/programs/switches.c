// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2 -Oz
/* Dense, sparse and set-like switches, and a computed goto. */
#include "check.h"

NOINLINE uint64_t dense(int op, uint64_t a, uint64_t b) {
  switch (op) {
    case -2: return a + b;
    case -1: return a - b;
    case 0: mix(a); /* falls through */
    case 1: return a * b;
    case 2: return a ^ b;
    case 3: return a >> (b & 63);
    case 5: return b ? a / b : 0;
    case 6: mix(b); return ~a;
    case 7: return a & b;
    case 8: return a | b;
    case 9: return a << 3;
    case 10: return b % 13;
    case 11: return a < b;
    case 12: return -b;
    default: return 77;
  }
}

NOINLINE void sparse(uint64_t x) {
  switch (x) {
    case 0: mix(1); break;
    case 127:
      mix(2);
      mix(x);
      break;
    case 32768: mix(3); break;
    case 0xffffffffu: mix(4); break;
    case UINT64_MAX:
      mix(5);
      mix(6);
      break;
  }
}

NOINLINE void letters(unsigned char c) {
  switch (c) {
    case 'a':
    case 'e':
    case 'i':
    case 'o':
    case 'u': mix(c); break;
    case 'b':
    case 'k':
    case 'x':
    case 'z': mix(next()); break;
  }
}

NOINLINE const char *name(unsigned n) {
  switch (n) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 4: return "four";
    default: return "many";
  }
}

NOINLINE uint32_t interpret(const unsigned char *pc, uint32_t x) {
  static const void *const ops[] = {&&halt, &&add, &&scale, &&fold};
  goto *ops[*pc++];
add:
  x += 17;
  goto *ops[*pc++];
scale:
  x *= 5;
  goto *ops[*pc++];
fold:
  x ^= x >> 3;
  goto *ops[*pc++];
halt:
  return x;
}

int main(void) {
  unsigned char code[65] = {0};
  for (int i = 0; i < 1000; i++) {
    uint64_t a = next_edgy(), b = next();
    mix(dense(i % 19 - 4, a, b));
    sparse(a);
    letters(i);
    mix_bytes(name(i & 7), 3);
  }
  report("switch");
  for (int i = 0; i < 64; i++) {
    code[i] = 1 + next() % 3;
    mix(interpret(code, i));
  }
  report("goto");
  return 0;
}
