// The order of rules, and their decision trees.
#ifndef WEIR_GEN_COMPILE_TREES_H
#define WEIR_GEN_COMPILE_TREES_H

#include "gen/model/model.h"

// Whether every instruction that `a` fits is one that `b` fits too, as far as their texts show.
bool is_within(const Rule *a, const Rule *b);
bool precedes(const Rule *a, const Rule *b);
// The rule's test of the same thing, or NULL.
const Test *find_test(const Rule *rule, const Test *like);
bool has_key(const Test *test, uint32_t key);
void build_trees(Model *model, ProgramBuilder *program);
// In their order of precedence, once the trees are built.
Rules rules_of_opcode(const ProgramBuilder *program, uint32_t set, uint32_t opcode);

#endif
