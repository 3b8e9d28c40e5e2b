#include "text/buffer.h"

#include <stdio.h>

void weir_buffer_grow(Buffer *buffer, size_t extra) {
  if (buffer->capacity - buffer->length > extra) return;
  size_t capacity = 2 * buffer->capacity + extra + 64;
  char *grown = arena_allocate(buffer->arena, capacity);
  if (buffer->length) memcpy(grown, buffer->start, buffer->length);
  buffer->start = grown;
  buffer->capacity = capacity;
}

void weir_put_formatted(Buffer *buffer, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (length <= 0) return;
  weir_buffer_grow(buffer, (size_t)length);
  buffer->length += (size_t)vsnprintf(buffer->start + buffer->length, (size_t)length + 1, format, arguments);
}

void weir_put_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  weir_put_formatted(buffer, format, arguments);
  va_end(arguments);
}

void weir_put_integer(Buffer *buffer, int64_t number) {
  char digits[24], *end = digits + sizeof digits, *first = end;
  uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
  do {
    *--first = (char)('0' + magnitude % 10);
    magnitude /= 10;
  } while (magnitude);
  if (number < 0) *--first = '-';
  put_text(buffer, (Text){first, (size_t)(end - first)});
}

const char *weir_buffer_string(Buffer *buffer) {
  weir_buffer_grow(buffer, 0);
  buffer->start[buffer->length] = '\0';
  return buffer->start;
}
