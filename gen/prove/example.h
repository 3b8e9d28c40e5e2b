// Putting a counter-example into words.
#ifndef WEIR_GEN_PROVE_EXAMPLE_H
#define WEIR_GEN_PROVE_EXAMPLE_H

#include "gen/prove/harness.h"

// For a harness that is built for a concrete run. Says what the rule was told of the draft besides its instructions,
// and then what goes wrong: the fault, or if that is NULL what the comparison has found.
void put_counter_example(Buffer *out, const Harness *harness, const Comparison *comparison, const char *fault);

#endif
