// Dominators, by Lengauer and Tarjan's algorithm with path compression.
#ifndef WEIR_IR_DOMINATORS_H
#define WEIR_IR_DOMINATORS_H

#include "runtime/ir/cfg.h"

// For each block its immediate dominator. That of the entry is itself, and that of an unreachable block NO_BLOCK.
uint32_t *weir_find_dominators(const Function *function, const Predecessors *predecessors);

#endif
