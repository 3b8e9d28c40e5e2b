// RUN: python3 -B %root/test/tools/program.py %s -O0 -O2 "-O0 -fPIC" "-O2 -fPIC"
/* Globals of each linkage, weak symbols, and thread-local variables of each model. */
#include "check.h"

extern int absent __attribute__((weak));
extern void absent_function(void) __attribute__((weak));
__attribute__((weak)) uint32_t replaceable[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__attribute__((visibility("hidden"))) uint64_t hidden[4];
uint16_t exported[5000];
static struct __attribute__((packed)) {
  uint8_t tag;
  uint64_t unaligned;
} packed;

_Thread_local uint64_t general = 3;
static _Thread_local uint32_t local[1100];
_Thread_local uint16_t initial __attribute__((tls_model("initial-exec"))) = 5;

static NOINLINE uint64_t *escape(uint64_t *address) { return address; }

int main(void) {
  mix(&absent == NULL);
  if (absent_function) absent_function();
  for (int i = 0; i < 40; i++) {
    replaceable[3] += replaceable[i & 7];
    hidden[2] += next();
    exported[4999] += exported[i] + i;
    packed.unaligned += hidden[2] + packed.tag++;
    *escape(&general) += local[1099] += initial += next();
    mix(replaceable[3] + exported[4999] + packed.unaligned + general);
  }
  report("symbols");
  return 0;
}
