// A draft before and after a rule, as two functions for the simulator.
#ifndef WEIR_GEN_PROVE_HARNESS_H
#define WEIR_GEN_PROVE_HARNESS_H

#include "gen/model/model.h"
#include "gen/probe/survey.h"
#include "sim/sim.h"

// One use of a rule: a draft whose root it has rewritten.
typedef struct Application {
  const Rule *rule;
  uint64_t argument;  // of an action
  const Function *draft;
  const Instruction *root;
} Application;

// The draft before and after the rule, as two functions for the simulator. Both get the same made-up inputs, and
// end with one effect that holds the inputs and the results.
typedef struct Harness {
  Survey *survey;
  Context contexts[2];
  Function *functions[2];
  Module modules[2];
  Arena *arena;
  Buffer before, after;  // the instructions as text, if `shows` is set
  Rules others;          // that took part in selecting the draft
  bool shows;
  bool has_new_effects;  // the rule calls, stores where the draft did not, or changes which lanes run
} Harness;

// `values` has the bits of each input, or is NULL to leave them open. Returns false if the rule does not apply to the
// draft by itself.
bool build_harness(Harness *harness, const Application *application, uint64_t *const *values);
// Describes the inputs and the results in the words of the effects that differ.
void put_counter_example(Buffer *out, const Application *application, const Comparison *comparison);

#endif
