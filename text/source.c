#include "text/source.h"

#include <ctype.h>

enum { LONGEST_SUGGESTION = 96, SHOWN_BEFORE = 120, SHOWN_AFTER = 120 };

static size_t line_start(const Source *source, size_t offset) {
  while (offset && source->text.start[offset - 1] != '\n') offset--;
  return offset;
}

uint32_t weir_line_number(const Source *source, size_t offset) {
  uint32_t line = 1;
  for (size_t index = 0; index < offset && index < source->text.length; index++)
    line += source->text.start[index] == '\n';
  return line;
}

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// A very long line is shown only around the place.
static void put_excerpt(Buffer *out, const char *text, size_t start, size_t offset) {
  if (offset - start > SHOWN_BEFORE) start = offset - SHOWN_BEFORE;
  while (start < offset && continues_character(text[start])) start++;
  for (size_t at = start; text[at] && text[at] != '\n' && (at < offset + SHOWN_AFTER || continues_character(text[at]));
       at++) {
    bool is_control = (unsigned char)text[at] < ' ' && text[at] != '\t';
    put_text(out, (Text){is_control ? "?" : &text[at], 1});
  }
  put(out, "\n");
  for (size_t at = start; at < offset; at++) {
    if (!continues_character(text[at])) put(out, text[at] == '\t' ? "\t" : " ");
  }
  put(out, "^\n");
}

void weir_put_diagnostic(Buffer *out, const Source *source, size_t offset, const char *severity, const char *message) {
  if (offset >= source->text.length) offset = source->text.length ? source->text.length - 1 : 0;
  size_t start = line_start(source, offset), column = 1;
  for (size_t at = start; at < offset; at++) column += !continues_character(source->text.start[at]);
  weir_put_format(out, "%s:%u:%zu: %s: %s\n", source->path, weir_line_number(source, offset), column, severity,
                  message);
  put_excerpt(out, source->text.start, start, offset);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Levenshtein's, where a letter in the wrong case is no difference.
static bool is_swap_of(Text a, Text b) {
  size_t at = 0;
  if (a.length != b.length) return false;
  while (at < a.length && a.start[at] == b.start[at]) at++;
  return at + 1 < a.length && a.start[at] == b.start[at + 1] && a.start[at + 1] == b.start[at] &&
         !memcmp(a.start + at + 2, b.start + at + 2, a.length - at - 2);
}

// Two neighbours that have changed places count as one slip.
static size_t edit_distance(Text a, Text b) {
  if (is_swap_of(a, b)) return 1;
  size_t row[LONGEST_SUGGESTION + 1];
  for (size_t column = 0; column <= b.length; column++) row[column] = column;
  for (size_t index = 0; index < a.length; index++) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column <= b.length; column++) {
      bool differs = tolower((unsigned char)a.start[index]) != tolower((unsigned char)b.start[column - 1]);
      size_t best = least(diagonal + differs, least(row[column], row[column - 1]) + 1);
      diagonal = row[column];
      row[column] = best;
    }
  }
  return row[b.length];
}

void weir_consider(Suggestion *suggestion, const char *candidate) {
  Text text = weir_text(candidate);
  if (!text.length || text.length > LONGEST_SUGGESTION || suggestion->wrong.length > LONGEST_SUGGESTION) return;
  size_t distance = edit_distance(suggestion->wrong, text);
  // A name that has no letter in common with another is no slip of it, however short the two are.
  if (distance >= suggestion->wrong.length && distance >= text.length) return;
  if (distance > (suggestion->wrong.length + 2) / 3 || (suggestion->best && distance >= suggestion->distance)) return;
  suggestion->best = candidate;
  suggestion->distance = distance;
}
