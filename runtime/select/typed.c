#include "runtime/select/typed.h"

#include <stdio.h>

static _Noreturn void fail_conflict(Function *function, const Instruction *user, uint32_t index, const char *wanted) {
  const Value *value = value_of(function, resolve(function, user->operands[index]));
  const Instruction *definition = value->definition ? value->definition : user;
  const WeirTarget *target = function->target;
  function->context->failure.other = definition == user ? NULL : definition;
  weir_fail(function, user, "operand %u of %s must be %s, but %s gives it class %s", index,
            target_string(target, info_of(function, user)->name), wanted,
            definition == user ? "the input" : target_string(target, info_of(function, definition)->name),
            value->register_class ? target_string(target, target->classes[value->register_class].name) : "_");
}

// Generic instructions work only in banks that have a default class.
static bool is_open_to_generics(const WeirTarget *target, uint32_t bank) {
  return !bank || target->banks[bank].class_count;
}

static void constrain_unbounded(Function *function, const Instruction *instruction, uint32_t index, uint32_t wanted) {
  const WeirClassInfo *info = &function->target->classes[wanted];
  Value *value = value_of(function, resolve(function, instruction->operands[index]));
  bool is_generic = value->definition && has_property(function, value->definition, WEIR_IS_GENERIC);
  if ((value->register_class && value->register_class != wanted) || (value->bank && value->bank != info->bank) ||
      (is_generic && !is_open_to_generics(function->target, info->bank))) {
    char text[100];
    (void)snprintf(text, sizeof text, "in class %s", target_string(function->target, info->name));
    fail_conflict(function, instruction, index, text);
  }
  if (is_generic && function->stage == STAGE_INPUT && !(value->definition->state & STATE_LEGAL)) return;
  value->register_class = (uint8_t)wanted;
  value->bank = (uint8_t)info->bank;
  value->foreign_class = 0;
}

// Nothing after weir checks a typed target's instructions, so their form is checked here. An input that is no register
// is one that an `infer` rule supplies.
static void constrain_typed(Function *function, const Instruction *instruction, uint32_t end) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  bool is_variadic = info->properties & WEIR_IS_VARIADIC;
  if (instruction->result_count != info->result_count ||
      (is_variadic ? instruction->operand_count + 1U < info->operand_count
                   : instruction->operand_count != info->operand_count)) {
    weir_fail(function, instruction, "this does not have the operands that its declaration gives it");
  }
  for (uint32_t index = 0; index < end; index++) {
    const WeirOperandInfo *declared =
        &function->target->operands[info->first_operand + smaller(index, info->operand_count - 1)];
    Operand operand = instruction->operands[index];
    if (declared->role == WEIR_ROLE_IMMEDIATE && operand_kind(operand) != OPERAND_IMMEDIATE)
      weir_fail(function, instruction, "operand %u must be an immediate", index);
    if (declared->role != WEIR_ROLE_CLASS || (!operand && index >= info->result_count)) continue;
    if (!is_value(operand)) weir_fail(function, instruction, "operand %u must be a virtual register", index);
    constrain_unbounded(function, instruction, index, declared->detail);
  }
}

static void check_generic_inputs(Function *function, const Instruction *instruction) {
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    Operand input = instruction->operands[index];
    if (is_value(input) && !is_open_to_generics(function->target, bank_of(function, resolve(function, input))))
      fail_conflict(function, instruction, index, "an ordinary value");
  }
}

void weir_constrain_typed(Function *function, const Instruction *instruction) {
  constrain_typed(function, instruction, instruction->operand_count);
}

static void constrain_block(Function *function, const Block *block, bool takes_inputs) {
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (instruction->opcode < FOREIGN_GENERIC)
      weir_fail(function, instruction, "the target does not support this instruction");
    if (!has_property(function, instruction, WEIR_IS_GENERIC) && instruction->opcode >= WEIR_KNOWN_OPCODE_COUNT) {
      constrain_typed(function, instruction, takes_inputs ? instruction->operand_count : instruction->result_count);
    } else if (takes_inputs && !is_foreign_opcode(instruction->opcode) &&
               !has_property(function, instruction, WEIR_IS_INTRINSIC)) {
      check_generic_inputs(function, instruction);
    }
  }
}

// Results come first, so that a conflict is found at the use, wherever the definition stands.
void weir_constrain_typed_function(Function *function) {
  for (uint32_t block = 0; block < function->blocks.count; block++)
    constrain_block(function, block_at(function, block), false);
  for (uint32_t block = 0; block < function->blocks.count; block++)
    constrain_block(function, block_at(function, block), true);
}
