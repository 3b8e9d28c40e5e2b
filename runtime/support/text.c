#include "runtime/support/text.h"

#include <string.h>

Text weir_text(const char *string) { return (Text){string ? string : "", string ? strlen(string) : 0}; }

int weir_compare_text(Text text, const char *string) {
  int order = text.length ? strncmp(text.start, string, text.length) : 0;
  return order ? order : -(strlen(string) > text.length);
}

bool weir_text_is(Text text, const char *string) { return weir_compare_text(text, string) == 0; }

bool weir_is_one_of(Text word, const char *words) {
  while (*words) {
    size_t length = strcspn(words, " ");
    if (length == word.length && length && !memcmp(words, word.start, length)) return true;
    words += length + (words[length] == ' ');
  }
  return false;
}

Text weir_decimal(uint32_t number, char room[DECIMAL_SIZE]) {
  char *first = room + DECIMAL_SIZE;
  do *--first = (char)('0' + number % 10);
  while (number /= 10);
  return (Text){first, (size_t)(room + DECIMAL_SIZE - first)};
}
