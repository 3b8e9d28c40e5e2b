// Gives the operands of a target instruction what its declaration asks for. No rule sets a class by hand.
#include <stdio.h>

#include "runtime/banks/banks.h"
#include "runtime/engine/choices.h"
#include "runtime/engine/passes.h"
#include "runtime/ir/families.h"

typedef struct Constrainer {
  Function *function;
  const WeirTarget *target;
  Instruction *instruction;
} Constrainer;

uint32_t weir_default_class(const Function *function, const Value *value) {
  const WeirTarget *target = function->target;
  const WeirBankInfo *bank = &target->banks[value->bank];
  for (uint32_t index = 0; index < bank->class_count; index++) {
    uint32_t candidate = function->subtarget->classes[target->numbers[bank->first_class + index]];
    if (target->classes[candidate].bits >= weir_bits(value->type) || !target->classes[candidate].bits) return candidate;
  }
  return 0;
}

static bool is_in_other_bank(const WeirTarget *target, const Value *value, uint32_t wanted) {
  return value->bank && target->banks[value->bank].storage != target->classes[wanted].bank;
}

// A value that is smaller than its bank's registers takes the size of its default class.
static bool has_other_size(const Function *function, const Value *value, uint32_t wanted) {
  const WeirClassInfo *classes = function->target->classes;
  if (!value->register_class && weir_bits(value->type) == classes[wanted].bits) return false;
  uint32_t current = value->register_class ? value->register_class : weir_default_class(function, value);
  return current && value->type && classes[current].bits != classes[wanted].bits;
}

bool weir_has_narrowed(const Function *function, Value *value, uint32_t wanted) {
  const WeirTarget *target = function->target;
  if (value->register_class == wanted) return true;
  if (is_in_other_bank(target, value, wanted) || has_other_size(function, value, wanted)) return false;
  uint32_t common =
      value->register_class ? target->common_classes[value->register_class * target->count.classes + wanted] : wanted;
  if (common) value->register_class = (uint8_t)common;
  return common != 0;
}

// Returns false if it takes a copy. No copy changes a size.
static bool narrow_class(const Constrainer *constrainer, Operand operand, uint32_t wanted) {
  Function *function = constrainer->function;
  Value *value = value_of(function, operand);
  if (operand_detail(operand)) return false;
  if (weir_has_narrowed(function, value, wanted)) return true;
  if (is_in_other_bank(function->target, value, wanted) || !has_other_size(function, value, wanted)) return false;
  if (value->definition != constrainer->instruction) function->context->failure.other = value->definition;
  weir_fail(function, constrainer->instruction, "a value of %u bits cannot be in class %s", weir_bits(value->type),
            target_string(function->target, function->target->classes[wanted].name));
}

static Operand value_in_class(const Constrainer *constrainer, uint32_t register_class) {
  const WeirClassInfo *info = &constrainer->target->classes[register_class];
  Operand value = value_operand(weir_value_new(constrainer->function, weir_scalar(info->bits), info->bank));
  value_of(constrainer->function, value)->register_class = (uint8_t)register_class;
  return value;
}

static void constrain_result(const Constrainer *constrainer, Operand *result, uint32_t wanted) {
  Instruction *instruction = constrainer->instruction;
  if (!is_value(*result) || narrow_class(constrainer, *result, wanted)) return;
  uint32_t from = constrainer->target->classes[wanted].bank, to = bank_of(constrainer->function, *result);
  to = constrainer->target->banks[to].storage;
  if (has_property(constrainer->function, instruction, WEIR_IS_TERMINATOR) ||
      crossing_between(constrainer->target, from, to)->kind != WEIR_BY_COPY) {
    weir_fail(constrainer->function, instruction, "a result of class %s cannot be copied to where its users need it",
              target_string(constrainer->target, constrainer->target->classes[wanted].name));
  }
  Operand fresh = value_in_class(constrainer, wanted);
  Builder after = builder_before(constrainer->function, instruction->next, instruction);
  weir_emit(&after, COPY, 1, (Operand[]){*result, fresh}, 2)->state |= STATE_FINAL;
  *result = fresh | OPERAND_DEFINES;
  value_of(constrainer->function, fresh)->definition = instruction;
}

// Nothing but terminators may follow a terminator.
static Builder builder_for_inputs(const Constrainer *constrainer) {
  Instruction *place = constrainer->instruction;
  if (has_property(constrainer->function, place, WEIR_IS_TERMINATOR))
    place = weir_first_terminator(constrainer->function, place->block);
  return builder_before(constrainer->function, place, constrainer->instruction);
}

static void constrain_input(const Constrainer *constrainer, Operand *input, uint32_t wanted) {
  Function *function = constrainer->function;
  Operand value = *input;
  if (is_value(value) && operand_detail(value)) return;  // A rule that names a sub-register means just that one.
  if (is_value(value) ? narrow_class(constrainer, value, wanted)
                      : operand_kind(value) != OPERAND_IMMEDIATE && operand_kind(value) != OPERAND_WIDE) {
    return;
  }
  const WeirClassInfo *info = &constrainer->target->classes[wanted];
  Builder builder = builder_for_inputs(constrainer);
  if (!is_value(value)) {
    value = weir_emit_constant(&builder, weir_scalar(info->bits), info->bank, integer_of(function, value));
  } else if (constrainer->target->banks[bank_of(function, value)].storage != info->bank) {
    value = weir_cross(&builder, value, info->bank);
  }
  if (!narrow_class(constrainer, value, wanted)) {
    Operand copy = value_in_class(constrainer, wanted);
    weir_emit(&builder, COPY, 1, (Operand[]){copy, value}, 2)->state |= STATE_FINAL;
    value = copy;
  }
  weir_set_use(function, input, value);
}

// ---- Unbounded classes, between which nothing is ever copied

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

static void constrain_block(Rewriter *rewriter, const Block *block, bool takes_inputs) {
  Function *function = rewriter->function;
  FOR_EACH_INSTRUCTION (instruction, block) {
    bool is_generic = has_property(function, instruction, WEIR_IS_GENERIC);
    if (instruction->opcode == FOREIGN_TARGET && function->target->is_typed)
      weir_fail(function, instruction, "the target does not support this instruction");
    if (!is_generic && instruction->opcode >= WEIR_KNOWN_OPCODE_COUNT) {
      if (takes_inputs) weir_constrain(rewriter, instruction);
      if (!takes_inputs && function->target->is_typed)
        constrain_typed(function, instruction, instruction->result_count);
    } else if (takes_inputs && instruction->opcode > FOREIGN_GENERIC && function->target->is_typed &&
               !has_property(function, instruction, WEIR_IS_INTRINSIC)) {
      check_generic_inputs(function, instruction);
    }
  }
}

// Results come first, so that a conflict is found at the use, wherever the definition stands.
void weir_constrain_function(Rewriter *rewriter) {
  Function *function = rewriter->function;
  for (uint32_t block = 0; block < function->blocks.count; block++)
    constrain_block(rewriter, block_at(function, block), false);
  for (uint32_t block = 0; block < function->blocks.count; block++)
    constrain_block(rewriter, block_at(function, block), true);
}

// ---- One instruction

void weir_constrain(Rewriter *rewriter, Instruction *instruction) {
  if (rewriter->function->target->is_typed) {
    constrain_typed(rewriter->function, instruction, instruction->operand_count);
    return;
  }
  Function *function = rewriter->function;
  const WeirTarget *target = function->target;
  const WeirInstructionInfo *info = info_of(function, instruction);
  Constrainer constrainer = {function, target, instruction};
  Chooser chooser = start_choosing(rewriter, instruction, info);
  Declared all = declared_operands(function, instruction);
  const WeirOperandInfo *declared = all.operands;
  set_root(rewriter, instruction);
  for (uint32_t index = 0, count = smaller(all.count, instruction->operand_count); index < count; index++) {
    Operand *operand = &instruction->operands[index];
    if (declared[index].role > WEIR_ROLE_CHOICE) continue;
    if (declared[index].role == WEIR_ROLE_CHOICE) {
      uint32_t wanted = weir_choose(&chooser, &declared[index], operand);
      if (wanted) constrain_input(&constrainer, operand, wanted);
    } else if (declared[index].role == WEIR_ROLE_CLASS && index < info->result_count) {
      constrain_result(&constrainer, operand, function->subtarget->classes[declared[index].detail]);
    } else if (declared[index].role == WEIR_ROLE_CLASS) {
      constrain_input(&constrainer, operand, function->subtarget->classes[declared[index].detail]);
    }
  }
}
