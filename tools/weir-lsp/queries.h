// The answers to an editor's questions about a place. Each is the result of the request of that name.
#ifndef WEIR_TOOLS_WEIR_LSP_QUERIES_H
#define WEIR_TOOLS_WEIR_LSP_QUERIES_H

#include "tools/weir-lsp/analysis.h"

typedef struct Cursor {
  Analysis *analysis;
  const AnalysedFile *file;
  uint32_t offset;
  Arena *arena;  // for the request
} Cursor;

typedef ARRAY(const Mention *) Mentions;

// Those of the token at the cursor, and of the paste that it is part of.
Mentions mentions_at(const Cursor *cursor);
// Whether a `defm` or a loop at this place has made something, or else a use of a class or a multiclass there.
bool is_made_at(const Instantiation *instantiation, Location place);

json_t *find_definition(const Cursor *cursor, const json_t *parameters);
json_t *find_references(const Cursor *cursor, const json_t *parameters);
json_t *find_outline(const Cursor *cursor, const json_t *parameters);
json_t *find_hover(const Cursor *cursor, const json_t *parameters);
json_t *find_completions(const Cursor *cursor, const json_t *parameters);

#endif
