// Memory for an arena, straight from the system. A page fault costs as much as selecting a dozen instructions, so this
// asks for huge pages, and otherwise for many pages at once.
#ifndef WEIR_TOOLS_WEIR_PAGES_H
#define WEIR_TOOLS_WEIR_PAGES_H

#include "runtime/support/arena.h"

// Starts as all zeros.
typedef struct Pages {
  struct Region *last;
  char *next, *end;
} Pages;

// What it gives out is only taken back by free_pages.
Allocator page_allocator(Pages *pages);
void free_pages(Pages *pages);

#endif
