// Expanding a description into records and clauses.
#ifndef WEIR_GEN_EXPAND_EXPAND_H
#define WEIR_GEN_EXPAND_EXPAND_H

#include "gen/syntax/generator.h"

// Reads a description and all that it includes into records and clauses.
void expand_source(Generator *generator, const Source *source);
// Adds the clauses of one more file, whose `defvar`s are its own.
void expand_library_file(Generator *generator, Node *include, const Scope *scope);

#endif
