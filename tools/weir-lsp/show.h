// Expanded declarations and rules, as they would be written.
#ifndef WEIR_TOOLS_WEIR_LSP_SHOW_H
#define WEIR_TOOLS_WEIR_LSP_SHOW_H

#include "gen/syntax/generator.h"

void put_declaration(Buffer *out, const Record *record);
void put_clause(Buffer *out, const Clause *clause);
// The lines of `//` just above a place, as Markdown. What follows a line "Example:" is code.
void put_comment_above(Buffer *out, Location location);

#endif
