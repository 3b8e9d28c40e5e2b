// Parsing a file.
#ifndef WEIR_GEN_SYNTAX_PARSE_H
#define WEIR_GEN_SYNTAX_PARSE_H

#include "gen/syntax/generator.h"

// After a syntax error it gives NULL, or for a listener the items that are whole.
Node *parse_source(Generator *generator, const Source *source);

#endif
