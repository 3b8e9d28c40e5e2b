// Gives the operands of a target instruction what its declaration asks for. No rule sets a class by hand. Where one
// instruction may read only one scalar register:
//
//   %2:sgpr = G_CONSTANT i32 4                        %4:vgpr_32 = COPY %1
//   %3:vgpr = V_MAD_U32_U24 %0, %1, %2      becomes   %3:vgpr_32 = V_MAD_U32_U24 %0, %4, 4
#ifndef WEIR_SELECT_CONSTRAIN_H
#define WEIR_SELECT_CONSTRAIN_H

#include "runtime/engine/rewriter.h"

// Folds constants, narrows classes, and copies where neither will do.
void weir_constrain(Rewriter *rewriter, Instruction *instruction);

#endif
