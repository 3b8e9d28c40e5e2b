// What a description handles, ignores and refuses.
#ifndef WEIR_GEN_MODEL_TRAITS_H
#define WEIR_GEN_MODEL_TRAITS_H

#include "gen/model/model.h"

// What the `handled`, `ignored` and `refused` declarations say.
void build_traits(Model *model);

#endif
