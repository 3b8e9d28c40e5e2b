// Makes constants and addresses where they are used, so that no register holds one across blocks.
#ifndef WEIR_CORE_LOCALIZE_H
#define WEIR_CORE_LOCALIZE_H

#include "core/ir.h"

// Gives an input of `user` a definition of its own, just before the user or, for a phi, at the end of the predecessor.
void weir_localize_input(Function *function, Instruction *user, uint32_t index);

// For a selected instruction, whose inputs' definitions the walk has yet to reach. Whatever is `rematerialize` and
// comes from another block is made anew.
static inline void localize_inputs(Function *function, Instruction *user) {
  for (uint32_t index = user->result_count; index < user->operand_count; index++) {
    if (!is_value_use(user->operands[index])) continue;
    const Instruction *definition = value_of(function, user->operands[index])->definition;
    if (definition && definition->block != user->block && has_property(function, definition, WEIR_IS_REMATERIALIZE))
      weir_localize_input(function, user, index);
  }
}

#endif
