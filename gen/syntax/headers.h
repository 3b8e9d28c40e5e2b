// Reading the enumerators of a C header.
#ifndef WEIR_GEN_SYNTAX_HEADERS_H
#define WEIR_GEN_SYNTAX_HEADERS_H

#include "gen/syntax/generator.h"

// The `Name = number` lines of a C header, as a block of defvars.
Node *parse_enumerators(Generator *generator, const Source *source);

#endif
