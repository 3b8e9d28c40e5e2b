// Selection, from the last instruction to the first, so that whatever a pattern folds is dead when the walk reaches it.
// The walk goes on with what a rule emits: generic instructions are selected in turn, and target ones constrained.
#include "core/localize.h"
#include "core/passes.h"

static bool needs_repair(const Function *function, const Instruction *copy) {
  if (copy->state & STATE_FINAL) return false;
  uint32_t to = bank_of(function, copy->operands[0]), from = bank_of(function, copy->operands[1]);
  return crossing_between(function->target, from, to)->kind == WEIR_BY_REPAIR;
}

// Returns the instruction to go on with.
static Instruction *select_instruction(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  Instruction *after = instruction->next;
  if (is_dead(function, instruction)) {
    weir_erase(function, instruction);
    return after->previous;
  }
  // Selection replaces a value only after all its users, but for a phi at the head of a loop.
  if (instruction->opcode == G_PHI) resolve_operands(function, instruction);
  if (instruction->opcode == COPY ? needs_repair(function, instruction)
                                  : has_property(function, instruction, WEIR_IS_GENERIC)) {
    if (apply_rules(rewriter, WEIR_SET_SELECT, instruction) != REWRITTEN)
      weir_fail_no_rule(function, instruction, WEIR_SET_SELECT);
    return after->previous;
  }
  if (instruction->opcode >= WEIR_KNOWN_OPCODE_COUNT) weir_constrain(rewriter, instruction);
  if (function->target->localizes) localize_inputs(function, instruction);
  return instruction->previous;
}

static void give_default_classes(Function *function) {
  for (uint32_t index = 1; index < function->values.count; index++) {
    Value *value = &function->values.items[index];
    if (value->register_class || value->foreign_class || !value->definition) continue;
    value->register_class = (uint8_t)weir_default_class(function, value);
    if (!value->register_class && value->bank) {
      weir_fail(function, value->definition, "bank %s has no class for a value of %u bits",
                target_string(function->target, function->target->banks[value->bank].name), weir_bits(value->type));
    }
  }
}

void weir_select(Rewriter *rewriter) {
  Function *function = rewriter->function;
  rewriter->keeps_values = rewriter->may_coalesce = true;
  for (uint32_t position = function->order.count; position--;) {
    Instruction *at = block_at(function, function->order.items[position])->sentinel->previous;
    while (at->opcode != SENTINEL) at = select_instruction(rewriter, at);
  }
  give_default_classes(function);
}
