#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS and madvise
#include "cli/pages.h"

#include <stdbool.h>
#include <sys/mman.h>

// A block that is larger than LARGEST_POPULATED is an array with room to grow, whose end may never be used.
enum { HUGE_PAGE = 1 << 21, LEAST_REGION = 8 * HUGE_PAGE, LARGEST_POPULATED = 1 << 19, PAGE = 1 << 12, LINE = 64 };

// Lies at the first huge page's boundary within its mapping.
typedef struct Region {
  struct Region *previous;
  void *start;
  size_t size;
} Region;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & ~(unit - 1); }

static bool has_added_region(Pages *pages, size_t needed) {
  size_t usable = round_up(needed + LINE > LEAST_REGION ? needed + LINE : LEAST_REGION, HUGE_PAGE);
  char *start = mmap(NULL, usable + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return false;  // NOLINT(performance-no-int-to-ptr)
  char *aligned = start + (round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start);
#ifdef MADV_HUGEPAGE
  (void)madvise(aligned, usable, MADV_HUGEPAGE);
#endif
  *(Region *)aligned = (Region){pages->last, start, usable + HUGE_PAGE};
  *pages = (Pages){(Region *)aligned, aligned + LINE, aligned + usable};
  return true;
}

static void *take_pages(void *user, size_t size) {
  Pages *pages = user;
  size = round_up(size, LINE);
  if ((uintptr_t)pages->end - (uintptr_t)pages->next < size && !has_added_region(pages, size)) return NULL;
  char *start = pages->next;
  pages->next += size;
#ifdef MADV_POPULATE_WRITE
  if (size <= LARGEST_POPULATED) (void)madvise(start - (uintptr_t)start % PAGE, size, MADV_POPULATE_WRITE);
#endif
  return start;
}

static void keep_pages(void *user, void *memory) {
  (void)user;
  (void)memory;
}

Allocator page_allocator(Pages *pages) { return (Allocator){take_pages, keep_pages, pages}; }

void free_pages(Pages *pages) {
  while (pages->last) {
    Region region = *pages->last;
    munmap(region.start, region.size);
    pages->last = region.previous;
  }
  *pages = (Pages){0};
}
