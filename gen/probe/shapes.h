// Drafts that a given rule may fit.
#ifndef WEIR_GEN_PROBE_SHAPES_H
#define WEIR_GEN_PROBE_SHAPES_H

#include "gen/model/model.h"
#include "gen/probe/survey.h"

// What a rule looks for, in its pattern, its guard, its body and the functions that those call.
typedef struct Interest {
  uint8_t *opcodes;  // a flag for each
  ARRAY(const Node *) shapes;
  ARRAY(int64_t) numbers;
  Numbers facts;
  Features features;
  bool reads_flags, reads_constants;
} Interest;

const Interest *interest_of(Survey *survey, const Rule *rule);
// Drafts something at random that the rule may fit. Returns its root, or NULL if no case has the rule's types.
Instruction *draft_for_rule(Survey *survey, Function *draft, const Rule *rule, bool varies_facts);
// The same for a selection rule of a COPY, a G_MASK_MERGE or a G_CONSTANT. The draft has all its banks.
Instruction *draft_banked(Survey *survey, Function *draft, const Rule *rule);

#endif
