// The edges of a function that is being read or built.
#ifndef WEIR_IR_EDGES_H
#define WEIR_IR_EDGES_H

#include "runtime/ir/ir.h"

// Adds the edge unless it is there.
void weir_link_blocks(Function *function, uint32_t from, uint32_t to, uint32_t probability);
// Adds edges to the blocks that the block's instructions name, and to the next one unless a barrier comes last.
void weir_infer_successors(Function *function, uint32_t block);

#endif
