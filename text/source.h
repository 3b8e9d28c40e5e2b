// Input files, and diagnostics that point into them.
#ifndef WEIR_TEXT_SOURCE_H
#define WEIR_TEXT_SOURCE_H

#include "text/buffer.h"

typedef struct Source {
  const char *path;
  Text text;        // followed by a zero byte
  bool is_library;  // one of weir's own files in generic/
} Source;

// Reads a file, or standard input for "-". Drops a byte-order mark and carriage returns before line feeds, and ends
// the last line. Returns NULL, or else why it could not.
const char *weir_read_source(Arena *arena, const char *path, Source *source);
// Tidies text that is already in memory in the same way. The text needs room for two more bytes.
const char *weir_adopt_source(const char *path, char *text, size_t length, Source *source);

// Writes a file whole or not at all, or standard output for "-". A file that is not a regular one is written in place.
// Returns NULL, or else why it could not.
const char *weir_write_file(Arena *arena, const char *path, Text text);
typedef ARRAY(Text) Texts;
// The same for a text in several parts.
const char *weir_write_parts(Arena *arena, const char *path, Text *parts, uint32_t count);
// Replaces a file's contents with what `update` makes of them, while other processes that do the same wait.
const char *weir_update_file(Arena *arena, const char *path, void (*update)(void *user, const char *old, Buffer *out),
                             void *user);

uint32_t weir_line_number(const Source *source, size_t offset);
// "path:line:column: severity: message", then the line and a caret under the place.
void weir_put_diagnostic(Buffer *out, const Source *source, size_t offset, const char *severity, const char *message);

// Keeps the candidate that is nearest to a misspelt name.
typedef struct Suggestion {
  Text wrong;
  const char *best;  // NULL while none is near enough
  size_t distance;
} Suggestion;

void weir_consider(Suggestion *suggestion, const char *candidate);

#endif
