// Selection, from the last instruction to the first, so that whatever a pattern folds is dead when the walk reaches it.
// The walk goes on with what a rule emits: generic instructions are selected in turn, and target ones constrained.
#include "core/classes.h"
#include "core/emit.h"
#include "core/localize.h"
#include "core/passes.h"
#include "core/shortcuts.h"

static bool needs_repair(const Function *function, const Instruction *copy) {
  if (copy->state & STATE_FINAL) return false;
  uint32_t to = bank_of(function, copy->operands[0]), from = bank_of(function, copy->operands[1]);
  return crossing_between(function->target, from, to)->kind == WEIR_BY_REPAIR;
}

// The common case of weir_constrain. Returns false if that is needed after all.
static bool has_constrained(const Function *function, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  const WeirOperandInfo *declared = &function->target->operands[info->first_operand];
  if (info->properties & WEIR_IS_FAMILY || function->target->is_typed) return false;
  const Operand *at = instruction->operands, *end = at + smaller(info->operand_count, instruction->operand_count);
  for (; at < end; at++, declared++) {
    if (is_value(*at) ? !has_fitted(function, declared, *at) : !fits_as_it_is(declared, *at)) return false;
  }
  return true;
}

ALWAYS_INLINE void settle(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  if (instruction->opcode >= WEIR_KNOWN_OPCODE_COUNT && !has_constrained(function, instruction))
    weir_constrain(rewriter, instruction);
  if (function->target->localizes) localize_inputs(function, instruction);
}

// The shortcuts here go by the first operand alone, which is what most rules ask about first.
ALWAYS_INLINE void apply_selection(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  // Selection replaces a value only after all its users, but for a phi at the head of a loop.
  if (UNLIKELY(instruction->opcode == G_PHI) && function->has_forwards) resolve_operands(function, instruction);
  bool has_value = instruction->operand_count && is_value(instruction->operands[0]);
  uint64_t shape = has_value ? value_of(function, instruction->operands[0])->shape : 0;
  Shortcut *shortcut = shortcut_for(rewriter, STAGE_SELECTED, shape, instruction->opcode);
  if (!is_for(shortcut, shape, instruction->opcode))
    *shortcut = (Shortcut){shape, instruction->opcode, weir_skip_by_shape(rewriter, WEIR_SET_SELECT, instruction, 1)};
  if (apply_tree(rewriter, WEIR_SET_SELECT, shortcut->answer, instruction) != REWRITTEN)
    weir_fail_no_rule(function, instruction, WEIR_SET_SELECT);
}

// Returns the instruction to go on with.
ALWAYS_INLINE Instruction *select_instruction(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  Instruction *after = instruction->next;
  if (is_dead(function, instruction)) {
    if (is_leaf(instruction)) {
      value_of(function, instruction->operands[0])->definition = NULL;
      instruction->state |= STATE_ERASED;
      unlink_instruction(instruction);
    } else if (LIKELY(instruction->opcode < WEIR_KNOWN_OPCODE_COUNT)) {
      erase_declared(function, instruction);
    } else {
      weir_erase(function, instruction);
    }
  } else if (instruction->state & STATE_SETTLED) {
    return instruction->previous;
  } else if (has_property(function, instruction, WEIR_IS_GENERIC) ||
             (instruction->opcode == COPY && needs_repair(function, instruction))) {
    apply_selection(rewriter, instruction);
    if (!(instruction->state & STATE_ERASED))
      return instruction->state & STATE_SETTLED && instruction->next == after ? instruction->previous : after->previous;
  } else {
    settle(rewriter, instruction);
    return instruction->previous;
  }
  if (rewriter->changes_roots) recycle_instruction(function, instruction);
  return after->previous;
}

static void give_default_classes(Function *function) {
  for (Value *value = function->values.items, *end = value + function->values.count; value < end; value++) {
    if (!value->definition || value->register_class || value->foreign_class) continue;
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
  rewriter->settles = !function->target->is_typed;
  rewriter->changes_roots = rewriter->settles && !rewriter->is_observed;
  for (uint32_t position = function->order.count; position--;) {
    Instruction *at = block_at(function, function->order.items[position])->sentinel->previous;
    while (at->opcode != SENTINEL) at = select_instruction(rewriter, at);
  }
  give_default_classes(function);
}
