// The check that an instruction declares what its meaning does.
#ifndef WEIR_GEN_CHECK_DECLARATIONS_H
#define WEIR_GEN_CHECK_DECLARATIONS_H

#include "gen/model/model.h"

// No meaning of a target instruction writes a register, loads or stores unannounced. Returns the number of errors.
uint32_t check_declarations(Model *model);

#endif
