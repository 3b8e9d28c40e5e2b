// The check for hidden and crossing rules.
#ifndef WEIR_GEN_CHECK_AMBIGUITY_H
#define WEIR_GEN_CHECK_AMBIGUITY_H

#include "gen/model/model.h"

// No rule can never fire, and no two cross without a stated order. Returns the number of errors.
uint32_t check_ambiguity(Model *model);

#endif
