// Text that grows in an arena.
#ifndef WEIR_TEXT_BUFFER_H
#define WEIR_TEXT_BUFFER_H

#include <stdarg.h>
#include <string.h>

#include "runtime/ir/subtarget.h"
#include "runtime/support/arena.h"

typedef struct Buffer {
  Arena *arena;
  char *start;
  size_t length, capacity;
} Buffer;

void weir_buffer_grow(Buffer *buffer, size_t extra);
void weir_put_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void weir_put_formatted(Buffer *buffer, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
void weir_put_integer(Buffer *buffer, int64_t number);
// The contents, ended by a zero byte. Valid until more is put.
const char *weir_buffer_string(Buffer *buffer);

static inline void put_text(Buffer *buffer, Text text) {
  if (buffer->capacity - buffer->length <= text.length) weir_buffer_grow(buffer, text.length);
  if (text.length) memcpy(buffer->start + buffer->length, text.start, text.length);
  buffer->length += text.length;
}

static inline void put(Buffer *buffer, const char *string) { put_text(buffer, (Text){string, strlen(string)}); }
static inline void put_character(Buffer *buffer, char character) { put_text(buffer, (Text){&character, 1}); }
static inline Text buffer_text(const Buffer *buffer) { return (Text){buffer->start, buffer->length}; }

// For "%.*s".
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).start

#endif
