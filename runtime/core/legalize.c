// Legalization and combining, in one forward walk that goes on with whatever a rule emits.
#include "core/artifacts.h"
#include "core/passes.h"

// The smallest register type that holds all of a type's bits.
static WeirType container_type(Function *function, const Instruction *copy, WeirType type) {
  const WeirTarget *target = function->target;
  WeirType best = WEIR_NO_TYPE;
  for (uint32_t index = 1; index <= target->register_type_count; index++) {
    WeirType candidate = target->types[index];
    if (weir_space(candidate) >= 0 || weir_bits(candidate) < weir_bits(type)) continue;
    if (!best || weir_bits(candidate) < weir_bits(best)) best = candidate;
  }
  if (!best) weir_fail(function, copy, "no register is large enough for this copy");
  return best;
}

static bool fits_register(const Function *function, Operand operand) {
  return !is_value(operand) || !type_of(function, operand) || is_in_register(function, operand);
}

static bool is_free_value(const Function *function, Operand operand) {
  if (!is_value(operand) || operand_detail(operand)) return false;
  const Value *value = value_of(function, operand);
  return !value->register_class && !value->bank && !value->foreign_class;
}

// A copy between free values vanishes; one to or from a register is given a type that fits there.
static bool rewrite_copy(Function *function, Instruction *copy) {
  Operand to = copy->operands[0], from = copy->operands[1];
  Builder builder = builder_before(function, copy, copy);
  if (is_free_value(function, to) && is_free_value(function, from) &&
      type_of(function, to) == type_of(function, from)) {
    weir_value_forward(function, operand_index(to), operand_index(from));
  } else if (!fits_register(function, from)) {
    from = weir_slice(&builder, from, 0, container_type(function, copy, type_of(function, from)));
    weir_emit(&builder, COPY, 1, (Operand[]){to, from}, 2);
  } else if (!fits_register(function, to) && is_free_value(function, to)) {
    Operand held = weir_emit_value(&builder, COPY, container_type(function, copy, type_of(function, to)), 0, from, 0);
    weir_value_forward(function, operand_index(to),
                       operand_index(weir_slice(&builder, held, 0, type_of(function, to))));
  } else {
    if (!fits_register(function, to)) {
      weir_value_set_type(function, operand_index(to), container_type(function, copy, type_of(function, to)));
    }
    return false;
  }
  weir_erase(function, copy);
  return true;
}

// In a typed target, rearranging a register's bits is work like any other.
static bool is_left_to_rules(const Function *function, const Instruction *artifact) {
  if (!function->target->is_typed) return false;
  for (uint32_t index = 0; index < artifact->operand_count; index++) {
    if (!fits_register(function, artifact->operands[index])) return false;
  }
  return true;
}

static bool rewrite_generic(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  if (is_artifact_opcode(instruction->opcode) && !is_left_to_rules(function, instruction)) {
    Resolution resolution = weir_resolve_artifact(function, instruction);
    if (resolution != ARTIFACT_STAYS) return resolution == ARTIFACT_REPLACED;
  }
  if (apply_rules(rewriter, WEIR_SET_COMBINE, instruction) == REWRITTEN) return true;
  int64_t outcome = apply_rules(rewriter, WEIR_SET_LEGALIZE, instruction);
  if (outcome == NO_RULE) weir_fail_no_rule(function, instruction, WEIR_SET_LEGALIZE);
  if (outcome != REWRITTEN) instruction->state |= STATE_LEGAL;
  return outcome == REWRITTEN;
}

Instruction *weir_legalize_instruction(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  Instruction *anchor = instruction->previous;
  resolve_operands(function, instruction);
  if (is_dead(function, instruction)) {
    weir_erase(function, instruction);
  } else if (instruction->depth > MAX_REWRITE_DEPTH) {
    weir_fail_endless(function, instruction);
  } else if (has_property(function, instruction, WEIR_IS_GENERIC)) {
    if (!rewrite_generic(rewriter, instruction)) return NULL;
  } else if (instruction->opcode != COPY || !rewrite_copy(function, instruction)) {
    instruction->state |= STATE_LEGAL;
    return NULL;
  }
  return resume_after(anchor);
}

static void legalize_block(Rewriter *rewriter, uint32_t block) {
  block_at(rewriter->function, block)->needs_revisit = false;
  for (Instruction *at = block_at(rewriter->function, block)->sentinel->next; at->opcode != SENTINEL;) {
    Instruction *next = at->state & STATE_LEGAL ? NULL : weir_legalize_instruction(rewriter, at);
    at = next ? next : at->next;
  }
}

void weir_tidy(Function *function) {
  for (uint32_t position = function->order.count; position--;) {
    Instruction *sentinel = block_at(function, function->order.items[position])->sentinel;
    for (Instruction *at = sentinel->previous; at != sentinel; at = at->previous) {
      if (is_dead(function, at)) {
        weir_erase(function, at);
      } else {
        resolve_operands(function, at);
      }
    }
  }
  for (uint32_t index = 0; index < function->values.count; index++) function->values.items[index].derived = 0;
  function->has_forwards = false;
}

void weir_legalize(Rewriter *rewriter) {
  Function *function = rewriter->function;
  for (uint32_t position = 0; position < function->order.count; position++) {
    legalize_block(rewriter, function->order.items[position]);
  }
  while (rewriter->wants_revisit) {
    rewriter->wants_revisit = false;
    for (uint32_t position = 0; position < function->order.count; position++) {
      uint32_t block = function->order.items[position];
      if (block_at(function, block)->needs_revisit) legalize_block(rewriter, block);
    }
  }
  weir_tidy(function);
}
