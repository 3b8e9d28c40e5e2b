// Pieces of text, for the names in a target's tables and in a host's input.
#ifndef WEIR_SUPPORT_TEXT_H
#define WEIR_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A piece of text that someone else owns.
typedef struct Text {
  const char *start;
  size_t length;
} Text;

// FNV-1a.
static inline uint32_t hash_text(Text text) {
  uint32_t hash = 2166136261U;
  for (size_t index = 0; index < text.length; index++) hash = (hash ^ (uint8_t)text.start[index]) * 16777619U;
  return hash;
}

Text weir_text(const char *string);
bool weir_text_is(Text text, const char *string);
// Whether `word` is one of the space-separated `words`.
bool weir_is_one_of(Text word, const char *words);

enum { DECIMAL_SIZE = 10 };
// The number's digits, which are put at the end of the room that is given.
Text weir_decimal(uint32_t number, char room[DECIMAL_SIZE]);
// As strcmp.
int weir_compare_text(Text text, const char *string);

#endif
