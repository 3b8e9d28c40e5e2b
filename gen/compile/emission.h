// Compiling the dags that build instructions.
#ifndef WEIR_GEN_COMPILE_EMISSION_H
#define WEIR_GEN_COMPILE_EMISSION_H

#include "gen/compile/compiler.h"

// Builds an instruction. Its first results go to the `destinations` where that is sound; the rest are fresh.
Items compile_dag(Compiler *compiler, const Node *dag, const Items *destinations);
// The options of an EMIT that stand for this memory access and this mask of flags, or NOT_FOUND.
int32_t emit_options(const Compiler *compiler, uint32_t memory, uint32_t flags);
// Fails unless the second is an instruction whose operands are given as those of the first are.
void require_same_form(Compiler *compiler, const Node *first, const Node *second);

#endif
