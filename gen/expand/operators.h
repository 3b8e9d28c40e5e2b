// The operators that are folded at generation time, and the table of built-ins.
#ifndef WEIR_GEN_EXPAND_OPERATORS_H
#define WEIR_GEN_EXPAND_OPERATORS_H

#include "gen/syntax/generator.h"

// The value of an operator whose arguments are evaluated, or the node itself if it has to wait for run time.
Node *fold_operator(Generator *generator, Node *node);
bool is_operator_name(const char *name);
// Each name that can follow a `!`, by an index from 0; NULL after the last. Some come twice.
const char *operator_name(size_t index);
void suggest_operator(Suggestion *suggestion);

#define COUNT_BUILTIN(identifier, name, kinds) +1  // NOLINT(bugprone-macro-parentheses)

enum { FIRST_EFFECT_BUILTIN = 0 WEIR_PURE_BUILTINS(COUNT_BUILTIN) WEIR_QUERY_BUILTINS(COUNT_BUILTIN) };

typedef struct BuiltinInfo {
  const char *name, *kinds;
} BuiltinInfo;

extern const BuiltinInfo builtin_table[WEIR_BUILTIN_COUNT];

#endif
