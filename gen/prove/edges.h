// The inputs and the results of a harness, and what may be assumed of them.
#ifndef WEIR_GEN_PROVE_EDGES_H
#define WEIR_GEN_PROVE_EDGES_H

#include "gen/prove/harness.h"

// Adds to the reference all that the rule may rely on: what the runtime has told it of known bits, that addresses are
// aligned, and that the root gets no poison.
void state_assumptions(const Harness *harness, Instruction *root);
// Replaces the FOREIGN instructions of one side.
void close_edges(const Harness *harness, uint32_t side);

#endif
