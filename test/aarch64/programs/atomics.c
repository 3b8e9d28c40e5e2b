// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2 "-O2 -march=armv8.1-a"
// RUN: python3 -B %root/test/tools/program.py %s "-O0 -mno-outline-atomics" "-O2 -mno-outline-atomics"
/* Atomic operations at each width, from a single thread. */
#include "check.h"

#define ATOMICS(name, T)                                                                          \
  NOINLINE void name(T v, T w) {                                                                  \
    static T cell;                                                                                \
    __atomic_store_n(&cell, v, __ATOMIC_RELEASE);                                                 \
    mix(__atomic_fetch_add(&cell, w, __ATOMIC_RELAXED));                                          \
    mix(__atomic_fetch_sub(&cell, 3, __ATOMIC_ACQUIRE));                                          \
    mix(__atomic_fetch_or(&cell, v, __ATOMIC_RELEASE));                                           \
    mix(__atomic_fetch_and(&cell, w, __ATOMIC_ACQ_REL));                                          \
    mix(__atomic_xor_fetch(&cell, v, __ATOMIC_SEQ_CST));                                          \
    mix(__atomic_fetch_nand(&cell, w, __ATOMIC_SEQ_CST));                                         \
    mix(__atomic_fetch_max(&cell, v, __ATOMIC_SEQ_CST));                                          \
    mix(__atomic_exchange_n(&cell, w, __ATOMIC_SEQ_CST));                                         \
    T expected = v & 1 ? v : w;                                                                   \
    mix(__atomic_compare_exchange_n(&cell, &expected, 5, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE)); \
    mix(expected);                                                                                \
    __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                      \
    mix(__atomic_load_n(&cell, __ATOMIC_ACQUIRE));                                                \
  }
ATOMICS(atomic8, uint8_t)
ATOMICS(atomic16, int16_t)
ATOMICS(atomic32, int32_t)
ATOMICS(atomic64, uint64_t)

int main(void) {
  for (int i = 0; i < 200; i++) {
    uint64_t v = next_edgy(), w = next_edgy();
    atomic8(v, w);
    atomic16(v, w);
    atomic32(v, w);
    atomic64(v, w);
  }
  report("atomics");
  return 0;
}
