// Selection, from the last instruction to the first, so that whatever a pattern folds is dead when the walk reaches it.
// The walk goes on with what a rule emits: generic instructions are selected in turn, and target ones constrained.
#include "runtime/engine/localize.h"
#include "runtime/engine/passes.h"
#include "runtime/engine/shortcuts.h"
#include "runtime/ir/classes.h"
#include "runtime/ir/emit.h"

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

OUT_OF_LINE void settle(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  const WeirInstructionInfo *info = info_of(function, instruction);
  if (instruction->depth && !weir_meets_needs(function->subtarget, info)) {
    weir_fail(function, instruction, "a rule builds this on a processor that lacks what it needs (%s)",
              target_string(function->target, function->target->extras[info->extras].needs_text));
  }
  if (instruction->opcode >= WEIR_KNOWN_OPCODE_COUNT && !has_constrained(function, instruction))
    weir_constrain(rewriter, instruction);
  if (rewriter->localizes) localize_inputs(function, instruction);
}

// The shortcuts here go by the first operand alone, which is what most rules ask about first.
enum { NOT_GENERIC = INT32_MAX };

ALWAYS_INLINE uint32_t first_node(const Rewriter *rewriter, const Instruction *instruction, const Value *first) {
  uint32_t key = (instruction->opcode + 1U) << 16 | first->shape;  // never 0, as an empty place has
  struct SelectionShortcut *shortcut = &rewriter->shortcuts->selection[key * 0x9e3779b1U >> (32 - SELECTION_BITS)];
  if (UNLIKELY(shortcut->key != key)) {
    shortcut->key = key;
    shortcut->node = has_property(rewriter->function, instruction, WEIR_IS_GENERIC)
                         ? weir_skip_by_shape(rewriter, WEIR_SET_SELECT, instruction, 1)
                         : NOT_GENERIC;
  }
  return shortcut->node;
}

// Each of these returns the instruction to go on with.
ALWAYS_INLINE Instruction *apply_selection(Rewriter *rewriter, Instruction *instruction, uint32_t node) {
  Instruction *after = instruction->next;
  // Selection replaces a value only after all its users, but for a phi at the head of a loop.
  if (UNLIKELY(instruction->opcode == G_PHI)) resolve_operands(rewriter->function, instruction);
  if (UNLIKELY(apply_tree(rewriter, WEIR_SET_SELECT, node, instruction) != REWRITTEN))
    weir_fail_no_rule(rewriter->function, instruction, WEIR_SET_SELECT);
  Instruction *last = after->previous;
  if (last == instruction) return instruction->state & STATE_SETTLED ? last->previous : last;
  if (instruction->state & STATE_ERASED && rewriter->changes_roots)
    recycle_instruction(rewriter->function, instruction);
  return last;
}

OUT_OF_LINE Instruction *repair(Rewriter *rewriter, Instruction *copy) {
  return apply_selection(rewriter, copy, tree_root(rewriter->program, WEIR_SET_SELECT, COPY));
}

ALWAYS_INLINE Instruction *drop_dead(const Rewriter *rewriter, Instruction *instruction, Value *first) {
  Function *function = rewriter->function;
  if (LIKELY(instruction->result_count == 1 && instruction->opcode < WEIR_KNOWN_OPCODE_COUNT)) {
    if (LIKELY(first->definition == instruction)) first->definition = NULL;
    instruction->state |= STATE_ERASED;
    unlink_instruction(instruction);
    if ((instruction->operand_count > 2) | is_value(instruction->operands[1]))
      drop_uses(function->values.items, instruction);
  } else {
    weir_erase(function, instruction);
  }
  if (rewriter->changes_roots) recycle_instruction(function, instruction);
  return instruction->previous;
}

ALWAYS_INLINE Instruction *select_instruction(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  Value *first = value_at(function->values.items, instruction, 0);
  prefetch_earlier(instruction);
  prefetch_earlier(first);
  if (may_be_dead(instruction, first) && (instruction->result_count == 1 || is_dead(function, instruction)))
    return drop_dead(rewriter, instruction, first);
  if (instruction->state & STATE_SETTLED) return instruction->previous;
  uint32_t node = first_node(rewriter, instruction, first);
  if (node != NOT_GENERIC) return apply_selection(rewriter, instruction, node);
  if (instruction->opcode != COPY) {
    if (instruction->opcode >= WEIR_KNOWN_OPCODE_COUNT || rewriter->localizes) settle(rewriter, instruction);
  } else if (UNLIKELY(needs_repair(function, instruction))) {
    return repair(rewriter, instruction);
  } else if (rewriter->localizes) {
    localize_copy(function, instruction);
  }
  return instruction->previous;
}

static void give_default_classes(Function *function) {
  for (Value *value = function->values.items, *end = value + function->values.count; value < end; value++) {
    uintptr_t lacks_class = (uintptr_t)value->definition & -(uintptr_t)!value->register_class;  // to take one branch
    if (LIKELY(!lacks_class) || value->foreign_class) continue;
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
  rewriter->localizes = function->target->localizes;
  rewriter->changes_roots = rewriter->settles && !rewriter->is_observed;
  for (uint32_t position = function->order.count; position--;) {
    Instruction *at = block_at(function, function->order.items[position])->sentinel->previous;
    while (at->opcode != SENTINEL) at = select_instruction(rewriter, at);
  }
  give_default_classes(function);
}
