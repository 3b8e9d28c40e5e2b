// Which rules a function has met, for --explain, --stats and --coverage.
#ifndef WEIR_TOOLS_WEIR_EXPLAIN_H
#define WEIR_TOOLS_WEIR_EXPLAIN_H

#include "tools/weir/remarks.h"

typedef struct RuleUse {
  uint32_t origin, sequence;
  uint32_t set, rule, opcode;
  WeirType type;  // of the first operand
  Stage stage;
} RuleUse;

// What is heard of one function. The observer's user is the whole, and serves the remarks too.
typedef struct Listener {
  Remarks remarks;
  bool keeps_uses;
  ARRAY(RuleUse) uses;
  uint64_t *counts;  // by rule; NULL if nothing is counted
} Listener;

Observer listening_observer(Listener *listener, bool shows_remarks);
// Each instruction of the input, with the rules that were applied to it and to what became of it.
void put_explanation(Buffer *out, const Listener *listener);

#endif
