#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS
#include "cli/pages.h"

#include <sys/mman.h>

#ifdef MAP_POPULATE
// A larger block is an array with room to grow, whose end may never be used.
enum { LARGEST_POPULATED = 1 << 19, HEADER = 16 };

static void *map_pages(void *user, size_t size) {
  (void)user;
  size += HEADER;
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | (size <= LARGEST_POPULATED ? MAP_POPULATE : 0);
  size_t *start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED) return NULL;  // NOLINT(performance-no-int-to-ptr)
  *start = size;
  return (char *)start + HEADER;
}

static void unmap_pages(void *user, void *memory) {
  (void)user;
  size_t *start = (size_t *)((char *)memory - HEADER);
  munmap(start, *start);
}

Allocator page_allocator(void) { return (Allocator){map_pages, unmap_pages, NULL}; }
#else
Allocator page_allocator(void) { return (Allocator){0}; }
#endif
