#include "tools/weir-lsp/documents.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

// ---- Paths

const char *real_path(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved)) path = resolved;
  return weir_arena_string(arena, path, strlen(path));
}

const char *path_of_uri(Arena *arena, const char *uri) {
  static const char scheme[] = "file://";
  Buffer path = {.arena = arena};
  const char *at = strncmp(uri, scheme, strlen(scheme)) ? NULL : strchr(uri + strlen(scheme), '/');
  for (at = at ? at : uri; *at; at++) {
    bool is_escape = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    put_character(&path, (char)(is_escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at));
    at += is_escape ? 2 : 0;
  }
  return real_path(arena, weir_buffer_string(&path));
}

const char *uri_of_path(Arena *arena, const Documents *documents, const char *path) {
  path = real_path(arena, path);
  const char *own = json_string_value(json_object_get(json_object_get(documents->open, path), "uri"));
  Buffer uri = {.arena = arena};
  put(&uri, own ? own : "file://");
  for (; !own && *path; path++)
    weir_put_format(&uri, strchr(NAME_CHARACTERS "/.-~", *path) ? "%c" : "%%%02X", (unsigned char)*path);
  return weir_buffer_string(&uri);
}

const char *read_document(Arena *arena, const Documents *documents, const char *path, Source *source) {
  const json_t *text = json_object_get(json_object_get(documents->open, real_path(arena, path)), "text");
  if (!json_is_string(text)) return weir_read_source(arena, path, source);
  size_t length = json_string_length(text);
  return weir_adopt_source(path, memcpy(arena_allocate(arena, length + 2), json_string_value(text), length), length,
                           source);
}

// ---- Positions. The protocol counts the units of UTF-16.

json_t *text_to_json(Text text) {
  json_t *string = json_stringn(text.length ? text.start : "", text.length);
  char *plain = string ? NULL : malloc(text.length + 1);
  for (size_t index = 0; plain && index < text.length; index++)
    plain[index] = (char)(text.start[index] & 0x80 ? '?' : text.start[index]);
  if (plain) string = json_stringn(plain, text.length);
  free(plain);
  return string;
}

static uint32_t units_of(char byte) { return (byte & 0xc0) == 0x80 ? 0 : (byte & 0xf8) == 0xf0 ? 2 : 1; }

uint32_t offset_of_position(const Source *source, const json_t *position) {
  const char *at = source->text.start;
  for (json_int_t line = json_integer_value(json_object_get(position, "line")); line > 0 && *at; at++)
    line -= *at == '\n';
  for (json_int_t rest = json_integer_value(json_object_get(position, "character"));
       *at && *at != '\n' && (rest > 0 || !units_of(*at));)
    rest -= units_of(*at++);
  return (uint32_t)(at - source->text.start);
}

json_t *range_to_json(Location start, uint32_t length) {
  const char *text = start.source->text.start;
  uint32_t offset = smaller(start.offset, (uint32_t)start.source->text.length), first = 0, units = 0;
  for (uint32_t at = offset; at && text[at - 1] != '\n'; at--) first += units_of(text[at - 1]);
  for (uint32_t at = offset; at < offset + length && text[at] && text[at] != '\n'; at++) units += units_of(text[at]);
  int line = (int)larger(start.line, 1) - 1;
  return json_pack("{s{sisi}s{sisi}}", "start", "line", line, "character", (int)first, "end", "line", line, "character",
                   (int)(first + units));
}

Location location_at(const Source *source, uint32_t offset) {
  return (Location){source, offset, weir_line_number(source, offset)};
}

// ---- Tokens

static bool is_among(char character, const char *characters) { return character && strchr(characters, character); }

// Only an intrinsic's name has dots in it.
Text token_at(const Source *source, uint32_t offset) {
  const char *text = source->text.start;
  uint32_t start = smaller(offset, (uint32_t)source->text.length);
  if (is_among(text[start], "$%@!.") && is_among(text[start + 1], NAME_CHARACTERS)) start++;
  uint32_t dotted = start;
  while (dotted && is_among(text[dotted - 1], NAME_CHARACTERS ".")) dotted--;
  if (dotted && text[dotted - 1] == '@')
    return (Text){text + dotted - 1, 1 + strspn(text + dotted, NAME_CHARACTERS ".")};
  while (start && is_among(text[start - 1], NAME_CHARACTERS)) start--;
  bool has_sign = start && is_among(text[start - 1], "$%!.") && !(start > 1 && text[start - 2] == '.');
  return (Text){text + start - has_sign, has_sign + strspn(text + start, NAME_CHARACTERS)};
}

Text paste_at(const Source *source, uint32_t offset) {
  Text token = token_at(source, offset);
  const char *start = token.start, *end = start + token.length;
  while (start > source->text.start && is_among(start[-1], NAME_CHARACTERS "#.%@")) start--;
  end += strspn(end, NAME_CHARACTERS "#.");
  return memchr(start, '#', (size_t)(end - start)) ? (Text){start, (size_t)(end - start)} : token;
}
