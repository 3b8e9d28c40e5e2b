// The trial of one rule: each processor that it can tell apart, each draft, and each path.
#ifndef WEIR_GEN_PROVE_TRIAL_H
#define WEIR_GEN_PROVE_TRIAL_H

#include "gen/prove/harness.h"

// In order of strength: a rule has the last that any of its paths has.
typedef enum Standing { UNREACHED, NOT_RUN, PROVED, TESTED, REFUTED, STANDING_COUNT } Standing;

typedef struct Finding {
  Standing standing;
  const char *remark;             // why it is not proved, or its counter-example
  bool has_floats, has_integers;  // in some draft, and in some draft alone
} Finding;

// All that one thread needs. Its memory stays until it is closed, and holds the remarks.
typedef struct Court {
  Survey survey;  // a copy, for a configuration and contexts of its own
  Arena lasting, of_draft;
  Solver solver;
  Terms terms;
  Path path;
  Executor executor;
  Refiner refiner;
  Harness harness;
} Court;

// A repair is a selection rule too.
static inline bool is_selection_or_combine(const Rule *rule) {
  return rule->set == WEIR_SET_SELECT || rule->set == WEIR_SET_COMBINE;
}

void open_court(Court *court, const Catalog *catalog, const SolverLibrary *library, jmp_buf *escape);
void close_court(Court *court);
Finding try_rule(Court *court, const Rule *rule);

#endif
