// Banks, registers, mappings and crossings.
#ifndef WEIR_GEN_MODEL_REGISTERS_H
#define WEIR_GEN_MODEL_REGISTERS_H

#include "gen/model/model.h"

void build_registers(Model *model);
// The bank after a declaration's colon.
uint32_t parent_bank(Model *model, const Record *record);
// The bank's bit, and that of its uniform form.
uint32_t bank_mask(Model *model, const Node *bank);
// The index of the first of a mapping or a list of them.
uint32_t add_mappings(Model *model, Node *mappings);
void add_crossing(Model *model, const Node *crossing);
void complete_crossings(Model *model);

#endif
