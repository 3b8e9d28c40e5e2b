// Parsing a file.
#ifndef WEIR_GEN_SYNTAX_PARSE_H
#define WEIR_GEN_SYNTAX_PARSE_H

#include "gen/syntax/generator.h"

// NULL after a syntax error.
Node *parse_source(Generator *generator, const Source *source);

#endif
