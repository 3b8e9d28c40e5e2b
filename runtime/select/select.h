// Selection, from the last instruction to the first, so that whatever a pattern folds is dead when the walk reaches it.
// The walk goes on with what a rule emits: generic instructions are selected in turn, and target ones constrained.
//
//   %2:gpr(s32) = G_MUL %0, %1      becomes      %4:gpr32 = MADDWrrr %0, %1, %3
//   %4:gpr(s32) = G_ADD %2, %3
#ifndef WEIR_SELECT_SELECT_H
#define WEIR_SELECT_SELECT_H

#include "runtime/engine/rewriter.h"

void weir_select(Rewriter *rewriter);

#endif
