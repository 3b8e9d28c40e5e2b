#include "text/scan.h"

#include <ctype.h>

Text weir_find_text(Text text, const char *needle) {
  for (const char *at; text.length && (at = memchr(text.start, *needle, text.length)) != NULL;) {
    text = text_between(at, text_end(text));
    if (weir_starts_with(text, needle)) return text_after(text, strlen(needle));
    text = text_after(text, 1);
  }
  return (Text){NULL, 0};
}

static bool is_name_character(char character) {
  return (unsigned char)((character | ' ') - 'a') < 26 || is_digit(character) || character == '_' || character == '.' ||
         character == '$' || character == '-';
}

static bool is_among(char character, const char *characters) {
  while (*characters && *characters != character) characters++;
  return *characters;
}

bool weir_take_word(Text *text, const char *word) {
  Text rest = *text;
  if (!weir_take(&rest, word) || (rest.length && is_name_character(*rest.start))) return false;
  *text = rest;
  return true;
}

Text weir_take_line(Text *text) {
  const char *end = text->length ? memchr(text->start, '\n', text->length) : NULL;
  Text line = end ? text_between(text->start, end) : *text;
  *text = text_after(*text, line.length + (end != NULL));
  return line;
}

Text weir_take_name(Text *text) {
  weir_skip_spaces(text);
  size_t length = text->length && is_among(*text->start, "@%#!&") ? 1 : 0;
  if (length < text->length && text->start[length] == '"') {
    const char *close = memchr(text->start + length + 1, '"', text->length - length - 1);
    length = close ? (size_t)(close + 1 - text->start) : text->length;
  } else {
    while (length < text->length && is_name_character(text->start[length])) length++;
  }
  Text name = {text->start, length};
  if (length) *text = text_after(*text, length);
  return name;
}

bool weir_take_integer(Text *text, int64_t *number) {
  bool is_negative = weir_take(text, "-");
  uint64_t base = weir_take(text, "0x") ? 16 : 10, magnitude = 0;
  const char *start = text->start;
  for (; text->length && (base == 16 ? isxdigit((unsigned char)*text->start) : is_digit(*text->start));
       *text = text_after(*text, 1)) {
    uint64_t digit =
        (uint64_t)(is_digit(*text->start) ? *text->start - '0' : tolower((unsigned char)*text->start) - 'a' + 10);
    if (__builtin_mul_overflow(magnitude, base, &magnitude) || __builtin_add_overflow(magnitude, digit, &magnitude))
      magnitude = UINT64_MAX;
  }
  *number = (int64_t)(is_negative ? 0 - magnitude : magnitude);
  return text->start != start;
}

Text weir_take_until(Text *text, const char *stops) {
  size_t length = 0, depth = 0;
  for (char quote = 0; length < text->length; length++) {
    char character = text->start[length];
    if (quote) {
      if (character == quote) quote = 0;
    } else if (!depth && is_among(character, stops)) {
      break;
    } else if (character == '"' || character == '`') {
      quote = character;
    } else if (character == '(' || character == '[' || character == '{') {
      depth++;
    } else if (depth && (character == ')' || character == ']' || character == '}')) {
      depth--;
    }
  }
  Text taken = {text->start, length};
  if (length) *text = text_after(*text, length);
  return taken;
}
