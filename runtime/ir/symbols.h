// The symbols that rules make.
#ifndef WEIR_IR_SYMBOLS_H
#define WEIR_IR_SYMBOLS_H

#include "runtime/ir/ir.h"

// A library routine, by a name that lasts as long as the function.
Operand weir_new_routine(Function *function, Text name);
Operand weir_new_stack_object(Function *function, uint64_t size, uint32_t align);
// A constant in memory, of 2 to 16 bytes. A pool holds each once: llc merges equal entries, and does not renumber the
// references to them.
Operand weir_pooled_constant(Function *function, uint32_t size, uint64_t low, uint64_t high);
// Lets weir_pooled_constant find one that came with the input.
void weir_add_to_pool(Function *function, uint32_t symbol);

#endif
