// The files that the editor has open, and places in files as the protocol writes them.
#ifndef WEIR_TOOLS_WEIR_LSP_DOCUMENTS_H
#define WEIR_TOOLS_WEIR_LSP_DOCUMENTS_H

#include <jansson.h>

#include "gen/syntax/generator.h"

typedef struct Documents {
  json_t *open;  // by a file's real path: its "uri" and its "text"
} Documents;

// With links resolved, if the file exists.
const char *real_path(Arena *arena, const char *path);
const char *path_of_uri(Arena *arena, const char *uri);
// The editor's own for a file that it has open.
const char *uri_of_path(Arena *arena, const Documents *documents, const char *path);
// As weir_read_source, but an open file is read from the editor.
const char *read_document(Arena *arena, const Documents *documents, const char *path, Source *source);

// Text that is not UTF-8 gets a question mark for each byte outside ASCII.
json_t *text_to_json(Text text);
// A position past the end of its line or of the file is at that end.
uint32_t offset_of_position(const Source *source, const json_t *position);
json_t *range_to_json(Location start, uint32_t length);
Location location_at(const Source *source, uint32_t offset);

// The name, variable, field or operator at the offset or just before it, with its sign. It may be empty.
Text token_at(const Source *source, uint32_t offset);
// The same with all that is pasted to it.
Text paste_at(const Source *source, uint32_t offset);
static inline uint32_t offset_in(const Source *source, Text part) {
  return (uint32_t)(part.start - source->text.start);
}

#endif
