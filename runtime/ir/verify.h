// The verifier. On false the function's context holds what is wrong.
#ifndef WEIR_IR_VERIFY_H
#define WEIR_IR_VERIFY_H

#include "runtime/ir/ir.h"

// Checks all that must hold at the function's stage.
bool weir_verify(Function *function);
// Checks only that it is in SSA form, and that generic instructions have the operands that they declare.
bool weir_verify_form(Function *function);

#endif
