// Which banks values can be in, and drafts with their inputs in each.
#ifndef WEIR_GEN_PROBE_BANKING_H
#define WEIR_GEN_PROBE_BANKING_H

#include "gen/probe/survey.h"

// Notes the banks that the mappings of a legal instruction give its results.
void learn_banks(Survey *survey, Function *probe, Instruction *legal);
// The banks that a free input of a type can be in; never none.
uint32_t banks_of_type(const Survey *survey, WeirType type);
// For a bank that is not uniform and has no uniform form, a uniform one that values cross to it from; else 0.
uint32_t uniform_source(const WeirTarget *target, uint32_t bank);

typedef void DraftVisitor(void *user, const Function *draft, const Instruction *root);

// Visits drafts of the instruction with its free inputs in each bank, constant or undefined.
void vary_banks(Survey *survey, const Function *function, const Instruction *legal, DraftVisitor *visit, void *user);

#endif
