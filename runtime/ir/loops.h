// The loops of a function whose blocks are in order. A loop goes by its header, and NO_BLOCK is the whole function.
#ifndef WEIR_IR_LOOPS_H
#define WEIR_IR_LOOPS_H

#include "runtime/ir/cfg.h"

typedef struct LoopPlace {
  uint32_t loop;        // the innermost that holds the block
  uint32_t outer_loop;  // of a header
  uint32_t first, end;  // of a header: its interval in a walk of the tree of loops
} LoopPlace;

typedef struct Loops {
  LoopPlace *blocks;  // NULL if there is no loop
  bool is_irreducible;
} Loops;

Loops weir_find_loops(const Function *function);

static inline uint32_t innermost_loop(const Loops *loops, uint32_t block) {
  return loops->blocks ? loops->blocks[block].loop : NO_BLOCK;
}
static inline uint32_t outer_loop(const Loops *loops, uint32_t header) { return loops->blocks[header].outer_loop; }

static inline bool loop_contains(const Loops *loops, uint32_t header, uint32_t block) {
  uint32_t inner = innermost_loop(loops, block);
  if (header == NO_BLOCK || inner == NO_BLOCK) return header == NO_BLOCK;
  return loops->blocks[header].first <= loops->blocks[inner].first &&
         loops->blocks[inner].first < loops->blocks[header].end;
}

#endif
