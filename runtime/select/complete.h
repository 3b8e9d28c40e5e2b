// What follows from the selected instructions: the operands that `infer` rules supply or convert, and whatever
// `require` rules add to the module. The walk runs forwards, so a rule sees its operands' definitions complete.
//
//   %2:id = OpIAdd $noreg, %0, %1      becomes      %3:type = OpTypeInt 32
//                                                   %2:id = OpIAdd %3, %0, %1
#ifndef WEIR_SELECT_COMPLETE_H
#define WEIR_SELECT_COMPLETE_H

#include "runtime/engine/rewriter.h"

// The last step of selection. It also hoists the instructions that belong to the module.
void weir_complete(Rewriter *rewriter);

#endif
