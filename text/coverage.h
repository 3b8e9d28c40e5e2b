// Reports of how often each rule of a target has been applied.
#ifndef WEIR_TEXT_COVERAGE_H
#define WEIR_TEXT_COVERAGE_H

#include "text/buffer.h"

// The rules' lines, the most used first.
void weir_put_statistics(Buffer *out, const WeirTarget *target, const uint64_t *counts);
// Adds the counts to an lcov file, which other processes may be adding to. Returns NULL, or else why it could not.
const char *weir_add_coverage(Arena *arena, const char *path, const WeirTarget *target, const uint64_t *counts);

#endif
