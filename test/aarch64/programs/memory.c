// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2 "-O2 -mstrict-align" "-O1 -fstack-clash-protection"
/* Block copies, variable-length arrays, a weak symbol and array loops. */
#include "check.h"

uint64_t total = 11;
static uint32_t counters[4];
extern int absent __attribute__((weak));

NOINLINE void shuffle(unsigned char *p, size_t n) {
  memmove(p + 1, p, n);
  memset(p + n, (int)n, n / 2);
  memcpy(p + 200, p, n);
  memcpy(p + 100, p + 3, 23);
}

/* Its only call is the copy. */
NOINLINE size_t copy(void *to, const void *from, size_t n) {
  memcpy(to, from, n);
  return n + 1;
}

NOINLINE void variable(int n) {
  uint16_t a[n];
  _Alignas(64) unsigned char aligned[64] = {1, 2, 3};
  for (int i = 0; i < n; i++) a[i] = i * i + n;
  mix_bytes(a, sizeof a);
  mix_bytes(aligned, n & 63);
}

NOINLINE uint32_t distance(const uint8_t *a, const uint8_t *b, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
  return sum;
}

int main(void) {
  unsigned char a[400], b[400] = {0};
  for (size_t i = 0; i < sizeof a; i++) a[i] = next();
  for (int n = 1; n < 90; n++) {
    shuffle(a, n);
    mix(copy(b + n, a, 2 * n));
    mix(distance(a, b, 4 * n));
    variable(n);
    total += counters[n & 3] += a[n];
  }
  mix(total);
  mix(&absent == 0);
  report("memory");
  return 0;
}
