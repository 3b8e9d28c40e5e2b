// The order of a function's blocks, and their predecessors. Nothing here recurses.
#ifndef WEIR_IR_CFG_H
#define WEIR_IR_CFG_H

#include "runtime/ir/ir.h"

// Sets the function's `order`, and each block's position and reachability.
void weir_order_blocks(Function *function);

// Those of block b are blocks[starts[b]] up to blocks[starts[b + 1]].
typedef struct Predecessors {
  uint32_t *starts, *blocks;
} Predecessors;

Predecessors weir_find_predecessors(const Function *function);

static inline const uint32_t *predecessors_of(const Predecessors *all, uint32_t block) {
  return all->blocks + all->starts[block];
}
static inline uint32_t predecessor_count(const Predecessors *all, uint32_t block) {
  return all->starts[block + 1] - all->starts[block];
}

#endif
