// Makes all that a draft leaves open into inputs of the path, and gives the IR the witness's values for them.
#ifndef WEIR_GEN_PROVE_INSTANCE_H
#define WEIR_GEN_PROVE_INSTANCE_H

#include "gen/prove/refine.h"

// With `as_seen`, an immediate that only rules make keeps the value that it was seen with. Returns what the instance
// leaves out, or NULL.
const char *instantiate(Path *path, const Survey *survey, Function *draft, bool as_seen);

#endif
