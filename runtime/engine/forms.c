#include "runtime/engine/forms.h"

#include "runtime/engine/passes.h"
#include "runtime/ir/emit.h"

static void describe_operand(const Function *function, const WeirOperandInfo *declared, uint32_t index, Form *form) {
  uint16_t bit = (uint16_t)(1U << index);
  if (index >= form->head.result_count && (declared->role <= WEIR_ROLE_TUPLES || declared->role == WEIR_ROLE_OTHER))
    form->registers |= bit;
  form->accepts[index] = UINT16_MAX << OPERAND_BLOCK & UINT16_MAX;
  if (declared->role != WEIR_ROLE_CHOICE) form->accepts[index] |= 1 << OPERAND_REGISTER;
  if (declared->role > WEIR_ROLE_CHOICE) form->accepts[index] |= 1 << OPERAND_IMMEDIATE | 1 << OPERAND_WIDE;
  if (declared->role == WEIR_ROLE_CLASS) form->classes[index] = function->subtarget->classes[declared->detail];
  if (declared->role != WEIR_ROLE_CHOICE) return;
  const WeirAlternative *first = &function->target->alternatives[declared->detail];
  form->choices |= bit;
  if (!first->limits.count) form->classes[index] = function->subtarget->classes[first->register_class];
}

void weir_fill_form(const Function *function, uint32_t opcode, Form *form) {
  const WeirTarget *target = function->target;
  const WeirInstructionInfo *info = &target->instructions[opcode];
  *form = (Form){.head.opcode = (uint16_t)opcode, .declared_count = UINT8_MAX};
  if (info->properties & (WEIR_IS_GENERIC | WEIR_IS_FAMILY | WEIR_IS_VARIADIC | WEIR_IS_VARIADIC_RESULTS) ||
      !weir_meets_needs(function->subtarget, info) || info->operand_count > FORM_OPERANDS ||
      info->implicit_count > FORM_IMPLICITS)
    return;
  uint8_t state = STATE_FINAL | STATE_SETTLED | initial_state(info) | write_implicits(target, info, form->implicits);
  form->head = (InstructionHead){(uint16_t)opcode, (uint16_t)(info->operand_count + info->implicit_count),
                                 info->result_count, state, 1};
  form->flags = target->extras[info->extras].flags;
  form->first_operand = info->first_operand;
  form->declared_count = info->operand_count;
  if (form->head.operand_count <= WEIR_LEAST_ROOM) form->in_place = opcode | (uint32_t)info->operand_count << 16;
  for (uint32_t index = 0; index < info->operand_count; index++)
    describe_operand(function, &target->operands[info->first_operand + index], index, form);
}

// The key does not tell the size of a type that no rule names.
__attribute__((noinline)) bool weir_has_new_class(const Rewriter *rewriter, Value *value, uint32_t wanted) {
  uint32_t key = fit_key(value, wanted);
  bool is_told = !wanted || value->type_index;
  if (wanted && !weir_has_narrowed(rewriter->function, value, wanted)) return false;
  if (is_told) *fit_for(rewriter, key) = (Fit){key, value->register_class};
  return true;
}
