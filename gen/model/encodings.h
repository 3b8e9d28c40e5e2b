// Instructions' bits.
#ifndef WEIR_GEN_MODEL_ENCODINGS_H
#define WEIR_GEN_MODEL_ENCODINGS_H

#include "gen/model/model.h"

// Checks an instruction's `size` and `bits`, and notes them in the placement.
void add_encoding(Model *model, const Signature *signature, WeirPlacement *placement);

#endif
