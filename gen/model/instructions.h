// Instructions and their operands.
#ifndef WEIR_GEN_MODEL_INSTRUCTIONS_H
#define WEIR_GEN_MODEL_INSTRUCTIONS_H

#include "gen/model/model.h"

// The position of the operand that a `$name` stands for.
uint32_t operand_named(Model *model, const Signature *signature, const Node *name);
// The WEIR_ROLE_IMMEDIATE detail of an `operand` that is a range, or 0 for one that has alternatives.
uint32_t operand_range(Model *model, const Record *record);
// An alternative of an `operand` without its limits: a class, a function or `imm`.
Node *alternative_kind(Model *model, Node *alternative);
void build_instructions(Model *model);
const Signature *signature_of(Model *model, const Node *instruction);

#endif
