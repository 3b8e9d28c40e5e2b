// Why lanes may disagree about an operand, for the remarks on waterfall loops.
#ifndef WEIR_BANKS_CAUSES_H
#define WEIR_BANKS_CAUSES_H

#include "runtime/ir/ir.h"

// For an operand of which `loop_built` tells: the values from the source of the disagreement to the operand.
Numbers weir_trace_divergence(const Function *function, const Instruction *user, uint32_t operand);
// What to say of the definition of the first of them.
const char *weir_divergence_reason(const Instruction *source);
// NULL if the declaration gives that operand no name of its own.
const char *weir_operand_name(const Function *function, const Instruction *instruction, uint32_t operand);

#endif
