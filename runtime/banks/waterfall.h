// Waterfall loops: run an instruction once for each distinct value that lanes give to its scalar operands.
//
//   before:   saved = G_MASK_SAVE
//   header:   scalar = G_FIRST_LANE value;  old = G_MASK_NARROW (value == scalar)
//   body:     the instructions;  G_MASK_RETIRE old, header
//   restore:  G_MASK_RESTORE saved
//
// The bank pass marks each such operand with a G_WATERFALL. The target supplies the mask operations as selection rules.
#ifndef WEIR_BANKS_WATERFALL_H
#define WEIR_BANKS_WATERFALL_H

#include "runtime/ir/ir.h"

// Builds a loop around the users of each G_WATERFALL.
void weir_build_waterfalls(Function *function);

#endif
