// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2 "-O0 -fPIC" "-O2 -fPIC"
/* Thread-local variables, initialised and zeroed. */
#include "check.h"

_Thread_local uint64_t total = 11;
static _Thread_local uint32_t counters[4];

int main(void) {
  for (int i = 0; i < 100; i++) total += counters[i & 3] += next();
  mix(total);
  report("thread-local");
  return 0;
}
