// Finding weir's library of descriptions.
#ifndef WEIR_TOOLS_COMMON_LIBRARY_H
#define WEIR_TOOLS_COMMON_LIBRARY_H

#include "runtime/support/arena.h"

// It is in share/weir, beside the folder that holds the running program. NULL if that cannot be found.
const char *library_directory(Arena *arena, const char *program);

#endif
