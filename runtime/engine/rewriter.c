#include "runtime/engine/rewriter.h"

Rewriter weir_rewriter(Function *function, const WeirProgram *program, Phase phase) {
  Context *context = function->context;
  Rewriter rewriter = {.builder.function = function, .function = function, .phase = phase, .program = program};
  rewriter.code = program->code;
  rewriter.observer = context->observer.rule_applied ? &context->observer : NULL;
  rewriter.is_out_of_order = true;
  RESERVE(function->arena, rewriter.lists, 64);
  if (program == &function->target->program) {
    rewriter.dispatch = weir_open_dispatch(context, function->subtarget);
    rewriter.tree = rewriter.dispatch->tree;
    rewriter.slots = rewriter.dispatch->slots;
  } else {
    rewriter.tree = program->tree;
    rewriter.slots = arena_allocate(function->arena, weir_slots_size(program));
    weir_load_constants(rewriter.slots, program);
  }
  return rewriter;
}

_Noreturn void weir_fail_no_rule(Function *function, const Instruction *instruction, uint32_t set) {
  function->context->failure.rule_set = (int32_t)set;
  weir_fail(function, instruction, "no rule fits");
}

_Noreturn void weir_fail_endless(Function *function, const Instruction *instruction) {
  function->context->failure.cause = CAUSE_ENDLESS;
  weir_fail(function, instruction, "the rules rewrite this without end");
}

uint64_t weir_list_new(Rewriter *rewriter, const Operand *items, uint32_t count) {
  uint64_t start = rewriter->lists.count;
  RESERVE(rewriter->function->arena, rewriter->lists, count);
  for (size_t index = 0; items && index < count; index++) rewriter->lists.items[start + index] = items[index];
  rewriter->lists.count += count;
  return start << 32 | count;
}

// A subclass of one that has the sub-register has it too, so later narrowing does no harm.
Operand weir_view(Rewriter *rewriter, Operand operand, uint32_t subregister) {
  const WeirTarget *target = rewriter->function->target;
  Value *value = value_of(rewriter->function, resolve(rewriter->function, operand));
  uint32_t whole = gives_classes(rewriter) ? class_in_hand(rewriter, value) : 0;
  uint32_t narrowed = target->classes_with_part[whole * target->count.subregisters + subregister];
  if (whole && !narrowed) {
    weir_fail(rewriter->function, rewriter->root, "a rule reads the sub-register %s, and no class within %s has that",
              target_string(target, target->subregisters[subregister].name),
              target_string(target, target->classes[whole].name));
  }
  if (narrowed != whole) value->register_class = (uint8_t)narrowed;
  return with_detail(operand, subregister);
}

// ---- Replacing a value

static bool can_take_over(const Rewriter *rewriter, Operand old, Operand fresh) {
  const Function *function = rewriter->function;
  if (!is_value(fresh) || operand_detail(fresh) || operand_index(fresh) < rewriter->first_fresh) return false;
  const Value *value = value_of(function, fresh);
  if (value->uses || !value->definition) return false;
  if (!has_property(function, value->definition, WEIR_IS_GENERIC) && value->definition->opcode != COPY) return true;
  return value->type == type_of(function, old) && value->bank == bank_of(function, old);
}

static void take_over(Function *function, Operand old, Operand fresh) {
  Instruction *definition = value_of(function, fresh)->definition;
  for (uint32_t index = 0; index < definition->result_count; index++) {
    Operand *result = &definition->operands[index];
    if (is_value(*result) && operand_index(*result) == operand_index(fresh)) {
      *result = with_index(*result, operand_index(old));
    }
  }
  value_of(function, old)->definition = definition;
  value_of(function, fresh)->definition = NULL;
  value_of(function, fresh)->forward = operand_index(old);
}

static bool share_registers(const WeirTarget *target, const Value *a, const Value *b) {
  return target->banks[a->bank].storage == target->banks[b->bank].storage && !a->foreign_class && !b->foreign_class;
}

// Narrows the class of `kept` so that it can serve the users of `old` too, if they share registers of one size.
static bool try_coalesce(const Rewriter *rewriter, Operand old, Operand kept) {
  const Function *function = rewriter->function;
  Value *from = value_of(function, old), *to = value_of(function, kept);
  if (!share_registers(function->target, from, to)) return false;
  uint8_t common = common_class(function->target, class_in_hand(rewriter, from), class_in_hand(rewriter, to));
  if (common) to->register_class = common;
  return common != 0;
}

// Where the two differ in size, the smaller one is the low sub-register of the larger. Returns false if there is none.
static bool try_copy_low_bits(Rewriter *rewriter, Operand old, Operand source) {
  Function *function = rewriter->function;
  const Value *to = value_of(function, old), *from = value_of(function, source);
  uint32_t to_class = class_in_hand(rewriter, to), to_bits = function->target->classes[to_class].bits;
  uint32_t from_bits = function->target->classes[class_in_hand(rewriter, from)].bits;
  uint32_t low = to_bits == from_bits ? 0 : weir_find_subregister(function->target, 0, smaller(to_bits, from_bits));
  if (!low || !share_registers(function->target, from, to)) return false;
  if (to_bits < from_bits) {
    weir_emit(&rewriter->builder, COPY, 1, (Operand[]){old, weir_view(rewriter, source, low)}, 2)->state |=
        STATE_PLAIN_COPY;
    return true;
  }
  weir_view(rewriter, old, low);
  Operand rest = weir_emit_value(&rewriter->builder, IMPLICIT_DEF, to->type, to->bank, 0, 0);
  value_of(function, rest)->register_class = value_of(function, old)->register_class;
  weir_emit(&rewriter->builder, INSERT_SUBREG, 1,
            (Operand[]){old, rest, source, make_operand(OPERAND_SUBREGISTER, low)}, 4);
  return true;
}

__attribute__((noinline)) void weir_replace(Rewriter *rewriter, Operand old, Operand replacement) {
  Function *function = rewriter->function;
  if (is_value(replacement)) replacement = resolve(function, replacement);
  if (is_value(replacement) && is_value(old) && operand_index(old) == operand_index(replacement)) return;
  if (!is_any_register(replacement)) weir_fail(function, rewriter->root, "a rule gives a result that is no register");
  bool is_plain = is_value(old) && is_value(replacement) && !operand_detail(replacement);
  if (is_plain && !keeps_values(rewriter) && !value_of(function, old)->register_class) {
    if (type_of(function, old) != type_of(function, replacement))
      weir_fail(function, rewriter->root, "a rule gives a result of the wrong type");
    weir_value_forward(function, operand_index(old), operand_index(replacement));
  } else if (is_plain && can_take_over(rewriter, old, replacement)) {
    take_over(function, old, replacement);
  } else if (is_plain && gives_classes(rewriter) && try_coalesce(rewriter, old, replacement)) {
    weir_value_forward(function, operand_index(old), operand_index(replacement));
  } else if (is_value(old) && !value_of(function, old)->uses) {
    return;
  } else if (!is_plain || !gives_classes(rewriter) || !try_copy_low_bits(rewriter, old, replacement)) {
    weir_emit(&rewriter->builder, COPY, 1, (Operand[]){old, replacement}, 2)->state |= STATE_PLAIN_COPY;
  }
}
