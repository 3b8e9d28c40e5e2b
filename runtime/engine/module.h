// Instructions that belong to the module and not to a function, such as types, constants and global variables.
//
// Such an instruction may stand anywhere in a function, even after its users. One that has no result, and whose first
// operand is a value, annotates that value. Two are equal if their opcodes, operands and annotations are.
#ifndef WEIR_ENGINE_MODULE_H
#define WEIR_ENGINE_MODULE_H

#include "runtime/engine/rewriter.h"

typedef struct ModuleSet ModuleSet;

// Merges equal module-level instructions, and moves the rest to the start of the entry block, in the order of their
// sections and within each after what they use. Returns the set of those that remain.
ModuleSet *weir_hoist(Function *function);

#endif
