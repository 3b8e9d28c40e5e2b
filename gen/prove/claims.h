// Whether the candidate does all that the reference does, on one path.
#ifndef WEIR_GEN_PROVE_CLAIMS_H
#define WEIR_GEN_PROVE_CLAIMS_H

#include "gen/prove/encode.h"

typedef struct Ruling {
  Answer answer;      // to whether they can differ
  Witness witness;    // if so; it has the free inputs too
  const char *fault;  // what is wrong, if the simulator cannot see that
  uint64_t inputs;    // those of the rule that an open question depends on
} Ruling;

Ruling rule_on_traces(const Encoding *encoding);

#endif
