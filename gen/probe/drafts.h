// Drafting instructions.
#ifndef WEIR_GEN_PROBE_DRAFTS_H
#define WEIR_GEN_PROBE_DRAFTS_H

#include "gen/model/model.h"
#include "gen/probe/survey.h"

// Supplies an input of an instruction that is being drafted. `usual` is what the case says of one that is no register,
// and 0 for a register.
typedef Operand InputMaker(void *user, uint32_t index, WeirType type, Operand usual);

// Ends the life of the context's previous function.
Function *new_probe(const Survey *survey, Context *context);
Builder at_end(Function *probe);
Operand free_input(Function *probe, WeirType type, uint32_t bank);
// With no maker, every register input is free.
Instruction *draft_instruction(const Survey *survey, Function *draft, uint32_t opcode, const Case *chosen,
                               InputMaker *maker, void *user);
// The type of a declared operand in a case; WEIR_NO_TYPE for one that is no register.
WeirType case_type(const Signature *signature, const Case *chosen, uint32_t operand);

#endif
