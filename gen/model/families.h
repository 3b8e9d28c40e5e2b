// Families of instructions.
#ifndef WEIR_GEN_MODEL_FAMILIES_H
#define WEIR_GEN_MODEL_FAMILIES_H

#include "gen/model/model.h"

// The string of a family's choice, from a list of texts.
uint32_t add_choices(Model *model, Node *list);
// Makes an instruction with a spelling a family, and checks that no other has a family's operands.
void add_family(Model *model, Signature *signature);

#endif
