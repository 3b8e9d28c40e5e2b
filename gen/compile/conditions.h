// Conditions in a normal form, so that the order of rules does not depend on how their guards are spelt.
#ifndef WEIR_GEN_COMPILE_CONDITIONS_H
#define WEIR_GEN_COMPILE_CONDITIONS_H

#include "gen/compile/compiler.h"

// The conditions that must all hold, in the order in which they are tested. None is a conjunction or has two `not`s.
Node *conjuncts(Generator *generator, Node *guard);
// What the test of one of them adds to a rule. `paths` names the variables.
Condition condition_for(Generator *generator, Node *conjunct, const Scope *paths);
// The conjunct as `$variable is pattern`, if it says just that in any way; or else NULL.
Node *as_pattern_test(const Compiler *compiler, Node *conjunct);

#endif
