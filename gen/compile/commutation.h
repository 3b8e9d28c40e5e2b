// The other orders in which a pattern of commutative operations matches.
#ifndef WEIR_GEN_COMPILE_COMMUTATION_H
#define WEIR_GEN_COMPILE_COMMUTATION_H

#include "gen/model/model.h"

// The patterns that differ from a selection rule's own by exchanged operands. There are none if the rule could tell the
// difference, or could build its own root again.
Nodes swapped_patterns(Model *model, const Signature *root, const Node *pattern, const Node *guard, const Node *body);

#endif
