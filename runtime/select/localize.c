#include "runtime/select/localize.h"

void weir_localize_input(Function *function, Instruction *user, uint32_t index) {
  Operand *input = &user->operands[index];
  Value original = *value_of(function, *input);
  Instruction *place = user;
  if (is_phi(user)) {
    uint32_t predecessor = operand_index(input[1]);
    // The walk has left a predecessor that does not come earlier, and would never select what is put there.
    if (predecessor == original.definition->block ||
        block_at(function, predecessor)->position >= block_at(function, user->block)->position)
      return;
    place = weir_end_towards(function, predecessor, user->block);
  } else if (has_property(function, user, WEIR_IS_TERMINATOR)) {
    place = weir_first_terminator(function, user->block);
  }
  if (original.uses == 1) {
    weir_move_before(original.definition, place);
    return;
  }
  Builder builder = builder_before(function, place, user);
  Operand local = weir_emit_again(&builder, *input, original.bank);
  value_of(function, local)->register_class = original.register_class;
  weir_set_use(function, user, input, with_index(*input, operand_index(local)));
}
