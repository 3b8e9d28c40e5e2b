// Why no rule fits an instruction. The answer is read from the decision trees, so it costs nothing until it is asked.
#ifndef WEIR_ENGINE_NEAREST_H
#define WEIR_ENGINE_NEAREST_H

#include "runtime/engine/rewriter.h"

enum { MAX_NEAR_RULES = 3 };

typedef struct NearRule {
  const char *file;
  uint32_t line;
  char failure[200];  // the first test that it has failed, as the end of a sentence about the rule
} NearRule;

typedef struct NearRules {
  uint32_t count;
  NearRule items[MAX_NEAR_RULES];
} NearRules;

// For the failure in the function's context: the rules that fail the fewest tests. There are none unless the failure
// is that no rule fits.
void weir_nearest_rules(Function *function, NearRules *nearest);

#endif
