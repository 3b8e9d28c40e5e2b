// Small steps for taking a piece of text apart. A Text is consumed from its front.
#ifndef WEIR_TEXT_SCAN_H
#define WEIR_TEXT_SCAN_H

#include "text/buffer.h"

static inline const char *text_end(Text text) { return text.start + text.length; }
static inline Text text_between(const char *start, const char *end) { return (Text){start, (size_t)(end - start)}; }
static inline Text text_after(Text text, size_t count) { return (Text){text.start + count, text.length - count}; }
static inline bool texts_equal(Text a, Text b) {
  return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length));
}
static inline bool is_digit(char character) { return character >= '0' && character <= '9'; }

// These are inline so that the length of a literal is known.
static inline bool weir_starts_with(Text text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && (!length || !memcmp(text.start, prefix, length));
}

static inline void weir_skip_spaces(Text *text) {
  while (text->length && (*text->start == ' ' || *text->start == '\t')) *text = text_after(*text, 1);
}

static inline bool take_exactly(Text *text, const char *prefix) {
  if (!weir_starts_with(*text, prefix)) return false;
  *text = text_after(*text, strlen(prefix));
  return true;
}

// Skips spaces, and then the prefix if it is there.
static inline bool weir_take(Text *text, const char *prefix) {
  weir_skip_spaces(text);
  return take_exactly(text, prefix);
}

// What follows the first `needle`; the start is NULL if there is none.
Text weir_find_text(Text text, const char *needle);
// As weir_take, for a whole word.
bool weir_take_word(Text *text, const char *word);
Text weir_take_line(Text *text);
// An identifier, with its sigil and any quotes.
Text weir_take_name(Text *text);
// Decimal or 0x hexadecimal, with an optional sign. Saturates.
bool weir_take_integer(Text *text, int64_t *number);
// Up to the first of `stops` that is outside all brackets and quotes.
Text weir_take_until(Text *text, const char *stops);

#endif
