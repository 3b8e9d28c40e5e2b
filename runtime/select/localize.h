// Makes constants and addresses where they are used, so that no register holds one across blocks.
//
//   bb.0:  %0 = G_CONSTANT i32 7      becomes      bb.1:  %2 = G_CONSTANT i32 7
//   bb.1:  $w0 = COPY %0                                  $w0 = COPY %2
#ifndef WEIR_SELECT_LOCALIZE_H
#define WEIR_SELECT_LOCALIZE_H

#include "runtime/ir/ir.h"

// Gives an input of `user` a definition of its own, just before the user or, for a phi, at the end of the predecessor.
void weir_localize_input(Function *function, Instruction *user, uint32_t index);

static inline bool is_far_from(const Function *function, const Value *value, uint32_t block) {
  const Instruction *definition = value->definition;
  return definition && definition->block != block && has_property(function, definition, WEIR_IS_REMATERIALIZE);
}

// For a selected instruction, whose inputs' definitions the walk has yet to reach. Whatever is `rematerialize` and
// comes from another block is made anew.
static inline void localize_inputs(Function *function, Instruction *user) {
  for (uint32_t index = user->result_count; index < user->operand_count; index++) {
    Operand input = user->operands[index];
    if (is_value_use(input) && is_far_from(function, value_of(function, input), user->block))
      weir_localize_input(function, user, index);
  }
}

#endif
