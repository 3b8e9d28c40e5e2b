// Compiling patterns and guards.
#ifndef WEIR_GEN_COMPILE_PATTERNS_H
#define WEIR_GEN_COMPILE_PATTERNS_H

#include "gen/compile/compiler.h"

// Jumps to `mismatch` unless the subject fits the pattern, and binds the pattern's variables.
void compile_match(Compiler *compiler, Item subject, Node *pattern, Label *mismatch);
// The same for a rule's root. What a decision tree can test becomes a test of the rule instead of code.
void compile_root_pattern(Compiler *compiler, const Node *pattern);
void add_type_test(Compiler *compiler, uint32_t operand, Node *types);
void compile_guard(Compiler *compiler, Node *guard);
// Ends a rule's code with the places that its failed tests lead to.
void compile_rejections(Compiler *compiler);
// Where the root's declared operand is.
Item root_operand(const Compiler *compiler, uint32_t operand);

#endif
