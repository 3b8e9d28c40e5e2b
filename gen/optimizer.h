// The last step of compiling a rule or a function.
#ifndef WEIR_GEN_OPTIMIZER_H
#define WEIR_GEN_OPTIMIZER_H

#include "compiler.h"

// For complete code, whose jumps all have their distances.
void optimize_code(Compiler *compiler);

#endif
