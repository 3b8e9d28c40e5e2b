// Printing a function as MIR that weir and weir-sim read. This is in a library of its own, weir::print or -lweir_print.
#ifndef WEIR_PRINT_H
#define WEIR_PRINT_H

#include "weir/weir.h"

typedef void WeirWriter(void *user, const char *text, size_t length);

// Ends the building, and gives the writer the function as it stands. It changes nothing else.
WEIR_EXTERN WeirStatus weir_print(WeirContext *context, const char *name, WeirWriter *writer, void *user);

#endif
