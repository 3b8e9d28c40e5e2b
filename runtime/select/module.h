// Instructions that belong to the module and not to a function, such as types, constants and global variables.
//
// Such an instruction may stand anywhere in a function, even after its users. One that has no result, and whose first
// operand is a value, annotates that value. Two are equal if their opcodes, operands and annotations are.
#ifndef WEIR_SELECT_MODULE_H
#define WEIR_SELECT_MODULE_H

#include "runtime/engine/rewriter.h"

typedef struct ModuleSet ModuleSet;

// Merges equal module-level instructions, and moves the rest to the start of the entry block, in the order of their
// sections and within each after what they use. Returns the set of those that remain.
ModuleSet *weir_hoist(Function *function);

// The last step of selection: applies the `infer` and `require` rules, and hoists.
void weir_complete(Rewriter *rewriter);

// A module is held as one function, whose entry block takes the module-level instructions.
Function *weir_module_new(Context *context, const Subtarget *subtarget);
// Appends a selected function's blocks, each after those that dominate it. Nothing refers to `part` afterwards.
// weir_hoist then merges what the functions share.
void weir_link(Function *module, Function *part);

static inline Text symbol_name(const Function *function, Operand symbol) {
  return function->symbols.items[function->references.items[operand_index(symbol)].symbol].name;
}

#endif
