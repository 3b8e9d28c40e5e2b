// A draft before and after a rule, as two functions. Both get the same made-up inputs, and end with one effect that
// holds the inputs and the results. The reference also states what the rule may assume.
#ifndef WEIR_GEN_PROVE_HARNESS_H
#define WEIR_GEN_PROVE_HARNESS_H

#include "gen/prove/refine.h"
#include "sim/sim.h"

// How much of the rest of the description a proof leans on. Each level has all of the one before.
typedef enum Level {
  LEVEL_ALONE,
  LEVEL_GATED,       // the draft is legal where it must be, and no earlier rule takes it
  LEVEL_NEIGHBOURS,  // its other instructions are selected too, which tells what they leave in their registers
  LEVEL_COMBINED,    // no `combine` rule takes it, and immediates that only rules make are those that were seen
} Level;

typedef struct Harness {
  Survey *survey;
  const Refiner *refiner;
  Executor *executor;
  Context contexts[2];
  Function *functions[2];  // the reference and the candidate
  Module modules[2];
  // What to build:
  Draft draft;
  Level level;
  bool has_registers;  // the witness gives the free inputs, which are else left open
  Buffer *listing;     // gets the instructions before and after, or is NULL
  bool has_failed;     // the rule has refused the draft, and the candidate's context says why
} Harness;

// For the run that the path has started. Returns false if the rule does not rewrite the draft.
bool build_harness(Harness *harness);
const Lifted *lifted_side(Harness *harness, uint32_t side);

#endif
