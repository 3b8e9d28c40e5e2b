// Runs on the machine under test, for meanings.py. Each request on standard input is the number of a function, its
// operands, and the contents of a window of memory. Each answer says whether it has run without a signal, and gives its
// results and the window.
#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// As in meanings.py. Whatever lies around the two pages faults.
enum { OPERANDS = 0x10000000, WINDOW_PAGE = 0x20000000, PAGE = 4096, WINDOW_OFFSET = 1024, BLOCK = 256 };

extern void (*const functions[])(void);

static sigjmp_buf escape;

static void give_up(int number) { siglongjmp(escape, number); }

static unsigned char *page_at(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return mmap((void *)address, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

static int has_run(uint32_t number) {
  if (sigsetjmp(escape, 0)) return 0;
  functions[number]();
  return 1;
}

int main(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
  unsigned char *operands = page_at(OPERANDS), *page = page_at(WINDOW_PAGE);
  struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_NODEFER};
  if (operands == MAP_FAILED || page == MAP_FAILED) return 1;
  for (size_t index = 0; index < sizeof signals / sizeof *signals; index++) sigaction(signals[index], &action, NULL);
  for (uint32_t number = 0; fread(&number, sizeof number, 1, stdin);) {
    memset(page, 0, PAGE);
    if (!fread(operands, BLOCK, 1, stdin) || !fread(page + WINDOW_OFFSET, BLOCK, 1, stdin)) return 1;
    if (putchar(has_run(number)) == EOF || !fwrite(operands + BLOCK, BLOCK, 1, stdout) ||
        !fwrite(page + WINDOW_OFFSET, BLOCK, 1, stdout))
      return 1;
  }
  return 0;
}
