// pebble IN OUT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "pebble.h"

enum { LONGEST_SOURCE = 1 << 20 };

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vfprintf(stderr, format, arguments);
  va_end(arguments);
  (void)fputc('\n', stderr);
  exit(1);
}

void *zeroed(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) fail("out of memory");
  return memory;
}

WeirId stack_pointer(void) { return weir_find(TARGET, WEIR_REGISTERS, "x2"); }
WeirId return_address(void) { return weir_find(TARGET, WEIR_REGISTERS, "x1"); }

WeirId scratch(size_t index) {
  static const char *const names[SCRATCH_COUNT] = {"x29", "x30", "x31"};
  return weir_find(TARGET, WEIR_REGISTERS, names[index]);
}

static char *read_source(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) fail("cannot open %s", path);
  char *text = zeroed(LONGEST_SOURCE + 1, 1);
  if (fread(text, 1, LONGEST_SOURCE, file) == LONGEST_SOURCE) fail("%s is too long", path);
  (void)fclose(file);
  return text;
}

int main(int count, char **arguments) {
  if (count != 3) fail("usage: pebble IN OUT");
  WeirContext *context = NULL;
  WeirStatus status = weir_open(&context, TARGET, "sifive-p550", NULL, NULL);
  if (status != WEIR_OK) fail("%s", weir_status_text(status));
  char *text = read_source(arguments[1]);
  Program *program = new_program(context);
  compile(context, program, arguments[1], text);
  finish_program(program, arguments[2]);
  free(text);
  weir_close(context);
  return 0;
}
