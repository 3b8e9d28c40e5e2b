// Resolving an artifact whose result fits a register: its bits are fetched from the registers that hold them. On a
// machine with 32-bit words:
//
//   %2:_(s64) = G_MERGE_VALUES %0, %1                %4:_(s32) = G_CONSTANT i32 8
//   %3:_(s32) = G_SLICE %2, 40             becomes   %3:_(s32) = G_LSHR %1, %4
#ifndef WEIR_LEGALIZE_RESOLVE_H
#define WEIR_LEGALIZE_RESOLVE_H

#include "runtime/ir/artifacts.h"
#include "runtime/support/map.h"

typedef enum Resolution {
  ARTIFACT_WAITS,     // its results fit no register
  ARTIFACT_REPLACED,  // the instructions that replace it stand in its place
  ARTIFACT_STAYS,     // the target's rules decide
} Resolution;

// For instructions in the order of a forward walk. `unmerges` belongs to that walk. For a value, it holds the first
// result of the last unmerge of it that the walk has passed.
Resolution weir_resolve_artifact(Function *function, Map *unmerges, Instruction *instruction);

#endif
