// An allocator for arenas that maps each chunk in one step. A page fault costs as much as selecting a few instructions,
// and a small file would otherwise take one for every page that it touches.
#ifndef WEIR_CLI_PAGES_H
#define WEIR_CLI_PAGES_H

#include "core/arena.h"

Allocator page_allocator(void);

#endif
