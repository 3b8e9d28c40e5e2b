// The interpreter's operations that build instructions. Each takes the code at its operation.
#ifndef WEIR_ENGINE_EMITTER_H
#define WEIR_ENGINE_EMITTER_H

#include "runtime/engine/rewriter.h"

void weir_emit_operation(Rewriter *rewriter, const uint16_t *at);
void weir_emit_list(const Rewriter *rewriter, const uint16_t *at);
void weir_replace_root(Rewriter *rewriter, const uint16_t *at);
void weir_erase_root(const Rewriter *rewriter);
// On false it has done nothing.
bool weir_has_renamed_root(const Rewriter *rewriter, const uint16_t *at);

// Reads the slots that follow their count in `sources`.
ALWAYS_INLINE void gather(const uint64_t *slots, const uint16_t *sources, uint64_t *gathered) {
  for (size_t index = 0, count = sources[0]; index < count; index++) gathered[index] = slots[sources[1 + index]];
}

#endif
