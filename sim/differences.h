// What two runs of a function must agree on, and how a difference is shown.
#ifndef WEIR_SIM_DIFFERENCES_H
#define WEIR_SIM_DIFFERENCES_H

#include "sim/internal.h"

typedef struct Pair {
  Machine reference, candidate;
  Buffer *report;
  bool is_in_doubt;
  Comparison *comparison;
} Pair;

// Whether the candidate has done all that the reference did, in the bits that the reference defines. If not, the
// report gets the first difference.
bool weir_runs_agree(Pair *pair);
// Whether the run has left anything that is compared.
bool weir_is_observed(const Machine *machine);
void weir_put_event(Buffer *out, const Lane *lane, uint32_t index);

#endif
