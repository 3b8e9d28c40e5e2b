// A value has two forms. A generic instruction sees it as its type says. A target's instruction sees a whole register,
// which holds it as its bank says: in the low bits, as 0 or 1, or as one bit of a lane mask.
#ifndef WEIR_GEN_PROVE_FORMS_H
#define WEIR_GEN_PROVE_FORMS_H

#include "runtime/engine/rewriter.h"

// Whether it is a generic instruction, or a copy that a `repair` rule has yet to replace.
bool is_unselected(const Function *function, const Instruction *instruction);
// For a block in which only some instructions are selected: gives those registers of their own, and converts between
// the two forms. A FOREIGN instruction counts as generic.
void separate_forms(const Rewriter *rewriter);
uint32_t opcode_named(const Function *function, const char *name);
// Gives a value of one bit.
Operand emit_comparison(const Builder *builder, int64_t predicate, Operand a, Operand b);

#endif
