// `weir-gen --prove`: checks each rule that rewrites against the meanings of what it takes and what it gives.
#ifndef WEIR_GEN_PROVE_PROVE_H
#define WEIR_GEN_PROVE_PROVE_H

#include "gen/probe/survey.h"

// Reports wrong rules through the generator's diagnostics, and returns how many there are. What became of the others
// goes to `out`. Unless `only` is NULL, it is FILE or FILE:LINE. The survey must be fresh.
uint32_t prove_rules(Survey *survey, const char *only, uint32_t threads, Buffer *out);

#endif
