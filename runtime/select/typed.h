// The classes of a typed target. They are unbounded, and nothing is copied between them, so they can be given at any
// stage.
#ifndef WEIR_SELECT_TYPED_H
#define WEIR_SELECT_TYPED_H

#include "runtime/ir/ir.h"

void weir_constrain_typed(Function *function, const Instruction *instruction);
// The same for every target instruction. It also checks that no generic one is given what is no ordinary value.
void weir_constrain_typed_function(Function *function);

#endif
