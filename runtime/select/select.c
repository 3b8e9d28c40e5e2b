#include "runtime/select/select.h"

#include "runtime/engine/interpreter.h"
#include "runtime/ir/emit.h"
#include "runtime/select/constrain.h"
#include "runtime/select/localize.h"

static inline bool needs_repair(const Function *function, const Instruction *copy) {
  if (copy->state & STATE_PLAIN_COPY) return false;
  uint32_t to = bank_of(function, copy->operands[0]), from = bank_of(function, copy->operands[1]);
  return crossing_between(function->target, from, to)->kind == WEIR_BY_REPAIR;
}

// Each of these returns the instruction to go on with.
ALWAYS_INLINE Instruction *apply_selection(Rewriter *rewriter, Instruction *instruction) {
  Instruction *after = instruction->next;
  if (UNLIKELY(apply_tree(rewriter, WEIR_SET_SELECT, rewriter->dispatch->opcodes[instruction->opcode].select,
                          instruction) != REWRITTEN))
    weir_fail_no_rule(rewriter->function, instruction, WEIR_SET_SELECT);
  while (UNLIKELY(after->state & STATE_ERASED)) after = after->next;
  return after->previous;
}

OUT_OF_LINE Instruction *select_rare(Rewriter *rewriter, Instruction *instruction) {
  return apply_selection(rewriter, instruction);
}

// Where software keeps the execution mask, a branch that does not change it takes all lanes the same way. A generic
// instruction in its place has yet to show what it does.
OUT_OF_LINE Instruction *select_divergent_branch(Rewriter *rewriter, Instruction *branch) {
  Function *function = rewriter->function;
  Instruction *anchor = branch->previous,
              *original = weir_instruction_new(function, G_BRCOND, 0, branch->operand_count);
  memcpy(original, branch, sizeof *branch + branch->operand_count * sizeof(Operand));
  Instruction *last = select_rare(rewriter, branch);
  for (const Instruction *at = resume_after(anchor); at->opcode != SENTINEL; at = at->next) {
    bool is_pending =
        is_generic_opcode(rewriter->dispatch, at->opcode) && at->opcode != G_BR && at->state & STATE_PINNED;
    if (is_pending || weir_writes_execution_mask(function, at)) return last;
  }
  function->context->failure.cause = CAUSE_DECLARED;
  weir_fail(function, original, "lanes may disagree about this branch, and no rule structures it");
}

// Selection replaces a value only after all its users, but for a phi at the head of a loop.
OUT_OF_LINE Instruction *select_control(Rewriter *rewriter, Instruction *instruction) {
  const Function *function = rewriter->function;
  if (instruction->opcode == G_PHI) resolve_operands(function, instruction);
  bool parts_lanes = instruction->opcode == G_BRCOND &&
                     value_or_none(function, instruction->operands[0])->flags & VALUE_DIVERGENT &&
                     function->target->execution_mask && block_at(function, instruction->block)->successors.count > 1;
  return (parts_lanes ? select_divergent_branch : select_rare)(rewriter, instruction);
}

ALWAYS_INLINE bool try_drop_dead(Function *function, Instruction *instruction) {
  Value *first = value_at(function->values.items, instruction, 0);
  prefetch_earlier(instruction);
  prefetch_earlier(first);
  if (!may_be_dead(instruction, first) || (instruction->result_count != 1 && !is_dead(function, instruction)))
    return false;
  erase_instruction(function, instruction);
  recycle_instruction(function, instruction);
  return true;
}

ALWAYS_INLINE Instruction *finish_instruction(Rewriter *rewriter, Instruction *instruction) {
  if (instruction->opcode >= rewriter->dispatch->generic_end) weir_constrain(rewriter, instruction);
  if (instruction->block && rewriter->function->target->localizes) localize_inputs(rewriter->function, instruction);
  return instruction->previous;
}

// A rule's last instruction is nearly always a target's that is alive, so it is finished at once.
ALWAYS_INLINE Instruction *select_instruction(Rewriter *rewriter, Instruction *at) {
  Function *function = rewriter->function;
  if (try_drop_dead(function, at)) return at->previous;
  if (is_generic_opcode(rewriter->dispatch, at->opcode)) {
    at = UNLIKELY(at->opcode == G_PHI || at->opcode == G_BRCOND) ? select_control(rewriter, at)
                                                                 : apply_selection(rewriter, at);
    if (at->opcode < rewriter->dispatch->generic_end || at->opcode == SENTINEL ||
        may_be_dead(at, value_at(function->values.items, at, 0)))
      return at;
  } else if (at->opcode == COPY ? UNLIKELY(needs_repair(function, at)) : UNLIKELY(at->opcode == FOREIGN_GENERIC)) {
    return select_rare(rewriter, at);
  }
  return finish_instruction(rewriter, at);
}

static void give_default_classes(const Rewriter *rewriter) {
  Function *function = rewriter->function;
  for (Value *value = function->values.items, *end = value + function->values.count; value < end; value++) {
    uintptr_t lacks_class = (uintptr_t)value->definition & -(uintptr_t)!value->register_class;  // to take one branch
    if (LIKELY(!lacks_class) || value->foreign_class) continue;
    value->register_class = (uint8_t)class_in_hand(rewriter, value);
    if (!value->register_class && value->bank) {
      weir_fail(function, value->definition, "bank %s has no class for a value of %u bits",
                target_string(function->target, function->target->banks[value->bank].name), weir_bits(value->type));
    }
  }
}

void weir_select(Rewriter *rewriter) {
  const Function *function = rewriter->function;
  for (uint32_t position = function->order.count; position--;) {
    Instruction *at = block_at(function, function->order.items[position])->sentinel->previous;
    while (at->opcode != SENTINEL) at = select_instruction(rewriter, at);
  }
  give_default_classes(rewriter);
}
