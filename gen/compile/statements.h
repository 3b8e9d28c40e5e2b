// Compiling the bodies of rules and functions.
#ifndef WEIR_GEN_COMPILE_STATEMENTS_H
#define WEIR_GEN_COMPILE_STATEMENTS_H

#include "gen/compile/compiler.h"
#include "gen/model/model.h"

// Whether the set's rules work on target instructions, which stay where they are.
static inline bool keeps_root(uint32_t set) { return set == WEIR_SET_INFER || set == WEIR_SET_REQUIRE; }

void compile_rule_body(Compiler *compiler, Node *body);
const Subroutine *compile_subroutine(Model *model, ProgramBuilder *program, const Record *instance, uint32_t numbers);
Kind parameter_kind(Generator *generator, const Node *parameter);
// A function that the runtime calls by itself, with this many integers. Returns its index.
uint32_t compile_hook(Model *model, ProgramBuilder *program, const Node *function, uint32_t argument_count);

#endif
