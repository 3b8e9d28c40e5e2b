// Where the lanes meet again that a divergent branch has parted, and which loops they leave at different times.
#ifndef WEIR_BANKS_JOINS_H
#define WEIR_BANKS_JOINS_H

#include "runtime/ir/loops.h"

typedef struct BlockState {
  uint32_t label, label_stamp;  // which of a branch's paths reaches the block
  uint32_t left_stamp;          // of a header: the branch whose paths were found to leave the loop apart
  bool has_divergent_branch;
  bool is_divergent_loop;  // of a header: lanes leave at different times
  Numbers exits;           // of a header
} BlockState;

typedef struct Joins {
  Function *function;
  const Loops *loops;
  BlockState *blocks;
  bool has_divergent_loop;
  Numbers new_joins, new_loops;  // those that have been found since the caller last emptied these
  // While the paths from one branch are followed:
  uint32_t branch, stamp;
  uint64_t *ahead;   // a bit for each position whose block has a label and lies ahead
  uint32_t pending;  // how many those are
  uint32_t parked;   // paths that have gone back to the header of a loop around the branch
} Joins;

Joins weir_start_joins(Function *function, const Loops *loops);
// Marks the blocks' `is_divergent_join` for a terminator that lanes may disagree about.
void weir_part_lanes(Joins *joins, const Instruction *branch);

static inline bool is_divergent_loop(const Joins *joins, uint32_t header) {
  return joins->blocks[header].is_divergent_loop;
}

#endif
