#include "text/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define PLAIN "\033[0m"

static bool has_colour(void) {
  const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
  return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !(refusal && *refusal);
}

// The place is bold, and the severity has its colour.
static void print_line(const char *line, int length) {
  static const char *const severities[][2] = {
      {": error: ", RED}, {": warning: ", "\033[1;35m"}, {": note: ", "\033[1;36m"}, {": remark: ", "\033[1;34m"}};
  for (int at = 0; at < length; at++) {
    for (size_t kind = 0; kind < sizeof severities / sizeof *severities; kind++) {
      int end = at + (int)strlen(severities[kind][0]);
      if (end > length || memcmp(line + at, severities[kind][0], (size_t)(end - at)) != 0) continue;
      (void)fprintf(stderr, BOLD "%.*s%s%.*s" PLAIN "%.*s", at + 2, line, severities[kind][1], end - at - 2,
                    line + at + 2, length - end, line + end);
      return;
    }
  }
  (void)fwrite(line, 1, (size_t)length, stderr);
}

void print_diagnostics(Text text) {
  if (text.length && !has_colour()) {
    (void)fwrite(text.start, 1, text.length, stderr);
    return;
  }
  for (size_t length; text.length; text = (Text){text.start + length, text.length - length}) {
    const char *end = memchr(text.start, '\n', text.length);
    length = end ? (size_t)(end + 1 - text.start) : text.length;
    print_line(text.start, (int)length);
  }
}

void print_formatted_complaint(const char *program, const char *format, va_list arguments) {
  (void)fprintf(stderr, has_colour() ? BOLD "%s: " RED "error: " PLAIN : "%s: error: ", program);
  (void)vfprintf(stderr, format, arguments);
  (void)fputc('\n', stderr);
}

void print_complaint(const char *program, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_formatted_complaint(program, format, arguments);
  va_end(arguments);
}
