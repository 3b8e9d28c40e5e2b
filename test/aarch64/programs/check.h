/* Shared helpers: a running checksum and a repeatable stream of inputs. */
#ifndef CHECK_H
#define CHECK_H
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define COUNT(a) (sizeof(a) / sizeof((a)[0]))

static uint64_t check_sum = 0xcbf29ce484222325u;
/* Volatile, so that the inputs are unknown at compile time. */
static volatile uint64_t check_seed = 0x9e3779b97f4a7c15u;

static NOINLINE void mix(uint64_t v) {
  check_sum = (check_sum ^ v) * 0x100000001b3u;
  check_sum ^= check_sum >> 29;
}

static inline void mix_bytes(const void *p, size_t n) {
  for (size_t i = 0; i < n; i++) mix(((const unsigned char *)p)[i]);
}

/* Every NaN counts the same: its sign and payload differ between machines. */
static inline void mix_double(double d) {
  uint64_t bits = 1;
  if (d == d) memcpy(&bits, &d, sizeof bits);
  mix(bits);
}

static NOINLINE uint64_t next(void) {
  uint64_t x = check_seed;
  x ^= x << 13;
  x ^= x >> 7;
  x ^= x << 17;
  check_seed = x;
  return x;
}

/* Like next(), but half of the values lie at the edge of some integer type. */
static inline uint64_t next_edgy(void) {
  uint64_t r = next();
  if (r & 1) return next();
  uint64_t v = ((uint64_t)1 << ((r >> 1 & 7) * 8 + 7)) << (r >> 4 & 1);
  v += (r >> 8) % 3 - 1;
  return r & 32 ? -v : v;
}

static inline void report(const char *name) { printf("%s %016llx\n", name, (unsigned long long)check_sum); }
#endif
