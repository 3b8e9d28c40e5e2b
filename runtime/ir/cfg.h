// Facts about control flow, kept in the blocks. Each analysis needs weir_order_blocks first, and none recurses.
#ifndef WEIR_IR_CFG_H
#define WEIR_IR_CFG_H

#include "runtime/ir/ir.h"

// Sets the function's `order`, and each block's position and reachability.
void weir_order_blocks(Function *function);
// Sets each block's predecessors, and the immediate dominator of each that is reachable. The entry's is itself.
void weir_find_dominators(Function *function);
// Sets each block's loop, and the function's `is_irreducible`. Returns whether there is a loop.
bool weir_find_loops(Function *function);

// Whether the loop with this header holds the block. NO_BLOCK stands for the whole function.
static inline bool loop_contains(const Function *function, uint32_t header, uint32_t block) {
  uint32_t loop = block_at(function, block)->loop;
  while (loop != header && loop != NO_BLOCK) loop = block_at(function, loop)->outer_loop;
  return loop == header;
}

#endif
