// Standard error, in colour if it is a terminal that has any and NO_COLOR is not set.
#ifndef WEIR_TEXT_TERMINAL_H
#define WEIR_TEXT_TERMINAL_H

#include <stdarg.h>

#include "runtime/ir/subtarget.h"

// Whole lines.
void print_diagnostics(Text text);
// "program: error: ...", and a line feed.
void print_complaint(const char *program, const char *format, ...) __attribute__((format(printf, 2, 3)));
void print_formatted_complaint(const char *program, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#endif
