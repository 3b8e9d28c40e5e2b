// Compiling clauses into rules.
#ifndef WEIR_GEN_COMPILE_RULES_H
#define WEIR_GEN_COMPILE_RULES_H

#include "gen/model/model.h"

// A rule whose pattern is the instruction's own inputs. NULL for a body adds none.
void add_own_rule(Model *model, Record *record, Node *body, uint32_t set);
void build_rules(Model *model);
// A file and its directory, so that the tables do not depend on where the description was built.
const char *short_path(const Source *source);
const char *rule_set_name(const Model *model, uint32_t set);

// The error with which lifting fails for an immediate that its operand does not take.
#define OUTSIDE_RANGE "an immediate is outside its operand's range"

#endif
