// Runs the kernel `run` as one work-group of 64 threads, and prints its output buffer.
#include <pthread.h>
#include <stdio.h>

enum { ITEMS = 64, WORDS = 256 };

void run(unsigned *out, const unsigned *in);
unsigned long host_item(void);
void host_barrier(void);

static _Alignas(128) unsigned in[WORDS], out[WORDS];
static _Thread_local unsigned long item;
static pthread_barrier_t meeting;

unsigned long host_item(void) { return item; }
void host_barrier(void) { pthread_barrier_wait(&meeting); }

static void *run_item(void *number) {
  item = *(const unsigned long *)number;
  run(out, in);
  return NULL;
}

int main(void) {
  pthread_t threads[ITEMS];
  unsigned long numbers[ITEMS];
  for (unsigned index = 0, state = 1; index < WORDS; index++) {
    state = state * 1664525U + 1013904223U;
    in[index] = state ^ state >> 13;
  }
  if (pthread_barrier_init(&meeting, NULL, ITEMS)) return 1;
  for (unsigned index = 0; index < ITEMS; index++) {
    numbers[index] = index;
    if (pthread_create(&threads[index], NULL, run_item, &numbers[index])) return 1;
  }
  for (unsigned index = 0; index < ITEMS; index++) pthread_join(threads[index], NULL);
  for (unsigned index = 0; index < WORDS; index++) printf("%08x\n", out[index]);
  return 0;
}
