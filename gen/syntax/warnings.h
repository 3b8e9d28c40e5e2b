// Warnings about what is allowed, and probably not meant. A name that starts with `_` or `$_` may go unused.
#ifndef WEIR_GEN_SYNTAX_WARNINGS_H
#define WEIR_GEN_SYNTAX_WARNINGS_H

#include "gen/syntax/generator.h"

// It is kept until the description has compiled, since an error says the same better.
void warn(Generator *generator, Location location, const char *format, ...) __attribute__((format(printf, 3, 4)));
// Warns of operators that C groups otherwise and of unused local names, and marks the variables that stand alone.
void inspect_syntax(Generator *generator, Node *file);
// Adds the unused variables and functions, and puts all warnings among the diagnostics in the order of the text.
void report_warnings(Generator *generator);

#endif
