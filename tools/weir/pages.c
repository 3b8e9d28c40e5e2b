#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS and madvise
#include "tools/weir/pages.h"

#include <stdbool.h>
#include <sys/mman.h>

// A block that is larger than these is an array with room to grow, whose end may never be used.
enum { LARGEST_POPULATED = 1 << 19, LARGEST_SHARING = 1 << 20 };
// From this size on, the part of a huge page that such an array leaves unused is small beside the rest.
enum { SMALLEST_HUGE = 1 << 22 };
enum { HUGE_PAGE = 1 << 21, SHARED_SIZE = 8 * HUGE_PAGE, PAGE = 1 << 12, LINE = 64 };

// Lies at the first huge page's boundary within its mapping.
typedef struct Region {
  struct Region *previous;
  void *start;
  size_t size;
} Region;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & ~(unit - 1); }

// Returns the memory after its header, or NULL.
static char *add_region(Pages *pages, size_t size, bool is_huge) {
  char *start = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return NULL;  // NOLINT(performance-no-int-to-ptr)
  char *aligned = start + (round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start);
#ifdef MADV_HUGEPAGE
  if (is_huge) (void)madvise(aligned, size, MADV_HUGEPAGE);
#else
  (void)is_huge;
#endif
  *(Region *)aligned = (Region){pages->last, start, size + HUGE_PAGE};
  pages->last = (Region *)aligned;
  return aligned + LINE;
}

static void *take_pages(void *user, size_t size) {
  Pages *pages = user;
  size = round_up(size, LINE);
  if (size > LARGEST_SHARING) return add_region(pages, size + LINE, size >= SMALLEST_HUGE);
  if ((uintptr_t)pages->end - (uintptr_t)pages->next < size) {
    char *fresh = add_region(pages, SHARED_SIZE, true);
    if (!fresh) return NULL;
    pages->next = fresh;
    pages->end = fresh - LINE + SHARED_SIZE;
  }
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
