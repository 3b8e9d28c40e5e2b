// Looking up names, and evaluating expressions as far as can be done at generation time.
#ifndef WEIR_GEN_EXPAND_EVALUATE_H
#define WEIR_GEN_EXPAND_EVALUATE_H

#include "gen/syntax/generator.h"

void define_predefined_names(Generator *generator);
// What the name means in the library, or NULL.
Node *library_value(Generator *generator, const char *name);
Node *lookup(Generator *generator, const Scope *scope, const char *name, Location location);
Node *evaluate(Generator *generator, const Scope *scope, Node *node);
const char *evaluate_name(Generator *generator, const Scope *scope, Node *node);
// A function becomes a NODE_GUARD; anything else stays as it is.
Node *as_qualifier(Generator *generator, Node *part);
// Calls a function whose arguments are evaluated.
Node *apply_function(Generator *generator, Record *function, Node *call);

#endif
