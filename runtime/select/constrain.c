#include "runtime/select/constrain.h"

#include "runtime/engine/cache.h"
#include "runtime/ir/crossing.h"
#include "runtime/ir/families.h"
#include "runtime/select/typed.h"

typedef struct Constrainer {
  Rewriter *rewriter;
  Function *function;
  const WeirTarget *target;
  Instruction *instruction;
  uint8_t used[WEIR_MAX_LIMITS];  // by the instruction itself, and by the operands so far
} Constrainer;

// ---- Classes

// Narrows the value's class to lie within the wanted one, if there is such a class of its bank and size.
ALWAYS_INLINE bool try_narrow(const Rewriter *rewriter, const Dispatch *dispatch, Value *value, size_t wanted,
                              size_t row) {
  size_t usual = dispatch->default_columns[value->type_index][value->bank], own = value->register_class;
  uint8_t narrowed = dispatch->narrowed[row + (own | (usual & -(size_t)!own))];  // which takes no branch
  if (UNLIKELY(!narrowed)) {
    if (value->register_class || !wanted || !weir_suits_class(rewriter->function, value, (uint32_t)wanted))
      return false;
    narrowed = (uint8_t)wanted;
  }
  value->register_class = narrowed;
  return true;
}

// Returns false if it takes a copy. No copy changes a size.
static bool try_narrow_operand(const Constrainer *constrainer, Operand operand, uint32_t wanted) {
  Function *function = constrainer->function;
  Value *value = value_of(function, operand);
  if (operand_detail(operand)) return false;
  if (try_narrow(constrainer->rewriter, constrainer->rewriter->dispatch, value, wanted,
                 narrowing_row(function->target, wanted)))
    return true;
  if (is_in_other_bank(function->target, value, wanted) || !weir_has_other_size(function, value, wanted)) return false;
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
  if (!is_value(*result) || try_narrow_operand(constrainer, *result, wanted)) return;
  uint32_t from = constrainer->target->classes[wanted].bank, to = bank_of(constrainer->function, *result);
  to = constrainer->target->banks[to].storage;
  if (has_property(constrainer->function, instruction, WEIR_IS_TERMINATOR) ||
      crossing_between(constrainer->target, from, to)->kind != WEIR_BY_COPY) {
    weir_fail(constrainer->function, instruction, "a result of class %s cannot be copied to where its users need it",
              target_string(constrainer->target, constrainer->target->classes[wanted].name));
  }
  Operand fresh = value_in_class(constrainer, wanted);
  Builder after = builder_before(constrainer->function, instruction->next, instruction);
  weir_emit(&after, COPY, 1, (Operand[]){*result, fresh}, 2)->state |= STATE_PLAIN_COPY;
  *result = fresh | OPERAND_DEFINES;
  instruction->state |= STATE_EDITED;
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
  if (is_value(value) ? try_narrow_operand(constrainer, value, wanted)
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
  if (!try_narrow_operand(constrainer, value, wanted)) {
    Operand copy = value_in_class(constrainer, wanted);
    weir_emit(&builder, COPY, 1, (Operand[]){copy, value}, 2)->state |= STATE_PLAIN_COPY;
    value = copy;
  }
  weir_set_use(function, constrainer->instruction, input, value);
}

// ---- Operands with alternatives: which one an input takes, given what those before it have used of the limits

ALWAYS_INLINE bool can_afford(const Constrainer *constrainer, WeirList limits) {
  for (const uint32_t *at = list_numbers(constrainer->target, limits), *end = at + limits.count; at < end; at++) {
    if (constrainer->used[(uint8_t)*at] + (*at >> WEIR_UNITS_SHIFT) >
        constrainer->function->subtarget->limits[(uint8_t)*at])
      return false;
  }
  return true;
}

ALWAYS_INLINE void spend(Constrainer *constrainer, WeirList limits) {
  for (const uint32_t *at = list_numbers(constrainer->target, limits), *end = at + limits.count; at < end; at++)
    constrainer->used[(uint8_t)*at] += (uint8_t)(*at >> WEIR_UNITS_SHIFT);
}

ALWAYS_INLINE bool is_number(const Function *function, Operand operand, int64_t *number) {
  if (UNLIKELY(!is_value(operand))) {
    *number = integer_of(function, operand);
    return operand_kind(operand) == OPERAND_IMMEDIATE || operand_kind(operand) == OPERAND_WIDE;
  }
  if (!is_constant(function, operand, number) || operand_detail(operand)) return false;
  if (function->target->banks[value_of(function, operand)->bank].holds == WEIR_HOLDS_ZERO_OR_ONE) *number &= 1;
  return true;
}

ALWAYS_INLINE bool try_fold(Constrainer *constrainer, const WeirAlternative *alternative, Operand *input,
                            int64_t number) {
  set_root(constrainer->rewriter, constrainer->instruction);
  for (;; alternative++) {
    if (!alternative->register_class && can_afford(constrainer, alternative->limits) &&
        accepts_number(constrainer->rewriter, alternative, number)) {
      spend(constrainer, alternative->limits);
      if (is_value(*input))
        weir_set_use(constrainer->function, constrainer->instruction, input,
                     immediate_for(constrainer->function, number));
      return true;
    }
    if (alternative->is_last) return false;
  }
}

// A register that the instruction reads twice is paid for once.
static bool is_read_earlier(const Instruction *instruction, const Operand *input) {
  for (const Operand *earlier = inputs_of(instruction); earlier < input; earlier++) {
    if (*earlier == *input) return true;
  }
  return false;
}

// The alternative for the bank that the operand is in, or failing that the first register that can be afforded. A
// constant has no bank to keep, so it takes the last.
static uint32_t choose_class(Constrainer *constrainer, const WeirAlternative *alternative, const Operand *input) {
  const WeirTarget *target = constrainer->target;
  const WeirAlternative *fallback = NULL;
  uint32_t bank = target->banks[bank_of(constrainer->function, *input)].storage;
  for (;; alternative++) {
    bool is_home = alternative->register_class && target->classes[alternative->register_class].bank == bank;
    if (is_home && alternative->limits.count && is_read_earlier(constrainer->instruction, input))
      return alternative->register_class;
    if (alternative->register_class && (is_home || !fallback || !bank) &&
        can_afford(constrainer, alternative->limits)) {
      fallback = alternative;
      if (is_home) break;
    }
    if (alternative->is_last) break;
  }
  if (!fallback)
    weir_fail(constrainer->function, constrainer->instruction, "the operands exceed a limit in every form");
  spend(constrainer, fallback->limits);
  return fallback->register_class;
}

// ---- One instruction

ALWAYS_INLINE void constrain_operand(Constrainer *constrainer, const WeirOperandInfo *declared, size_t index) {
  const Function *function = constrainer->function;
  Operand *operand = &constrainer->instruction->operands[index];
  uint32_t wanted = declared->detail;
  if (declared->role == WEIR_ROLE_CHOICE) {
    const WeirAlternative *first = &constrainer->target->alternatives[declared->detail];
    int64_t number = 0;
    if (is_number(function, *operand, &number) ? try_fold(constrainer, first, operand, number)
                                               : !is_any_register(*operand))
      return;
    wanted = choose_class(constrainer, first, operand);
  } else if (declared->role != WEIR_ROLE_CLASS) {
    return;
  }
  (index < constrainer->instruction->result_count ? constrain_result : constrain_input)(
      constrainer, operand, function->subtarget->classes[wanted]);
}

// Whether the operand needs no more than to have its class narrowed, which this then does.
ALWAYS_INLINE bool try_take_as_it_is(const Rewriter *rewriter, const Dispatch *dispatch, Value *values, Operand operand,
                                     const OperandEntry *entry) {
  if (((uint32_t)operand & ~(uint32_t)OPERAND_DEFINES) != OPERAND_VALUE)
    return !entry->is_choice &&
           (!entry->register_class || !(is_value(operand) || operand_kind(operand) == OPERAND_IMMEDIATE ||
                                        operand_kind(operand) == OPERAND_WIDE));
  Value *value = &values[operand_index(operand)];
  if (entry->is_choice && value->definition && value->definition->opcode == G_CONSTANT) return false;
  return try_narrow(rewriter, dispatch, value, entry->register_class, entry->row) ||
         (!entry->register_class && !entry->is_choice);
}

// From the operand at `index` on, of which that one needs more.
OUT_OF_LINE void constrain_from(Rewriter *rewriter, Instruction *instruction, Declared declared,
                                const OperandEntry *entries, size_t index) {
  Function *function = rewriter->function;
  Constrainer constrainer = {rewriter, function, function->target, instruction, {0}};
  spend(&constrainer, function->target->extras[info_of(function, instruction)->extras].reserves);
  for (size_t count = smaller(declared.count, instruction->operand_count); index < count;) {
    constrain_operand(&constrainer, &declared.operands[index], index);
    do index += entries[index].step;
    while (index < count && try_take_as_it_is(rewriter, rewriter->dispatch, function->values.items,
                                              instruction->operands[index], &entries[index]));
  }
}

// A family's classes follow from the operands that this member has.
OUT_OF_LINE void constrain_member(Rewriter *rewriter, Instruction *instruction) {
  Declared declared = weir_family_operands(rewriter->function, instruction);
  OperandEntry *entries = arena_allocate(rewriter->function->arena, declared.count * sizeof *entries);
  weir_describe_operands(rewriter->function->subtarget, declared.operands, declared.count, entries);
  constrain_from(rewriter, instruction, declared, entries, 0);
}

COLD static _Noreturn void fail_needs(Function *function, const Instruction *instruction) {
  weir_fail(
      function, instruction, "a rule builds this on a processor that lacks what it needs (%s)",
      target_string(function->target, function->target->extras[info_of(function, instruction)->extras].needs_text));
}

__attribute__((always_inline)) inline void weir_constrain(Rewriter *rewriter, Instruction *instruction) {
  Function *function = rewriter->function;
  const WeirInstructionInfo *info = info_of(function, instruction);
  if (UNLIKELY(!rewriter->dispatch->meets_needs[info->extras]) && instruction->depth) fail_needs(function, instruction);
  if (UNLIKELY(function->target->is_typed || info->properties & WEIR_IS_FAMILY)) {
    if (function->target->is_typed) weir_constrain_typed(function, instruction);
    if (!function->target->is_typed) constrain_member(rewriter, instruction);
    return;
  }
  const Dispatch *dispatch = rewriter->dispatch;
  const OperandEntry *entries = dispatch->operands + info->first_operand;
  Value *values = function->values.items;
  for (size_t index = 0, count = smaller(info->operand_count, instruction->operand_count); index < count;
       index += entries[index].step) {
    if (LIKELY(try_take_as_it_is(rewriter, dispatch, values, instruction->operands[index], &entries[index]))) continue;
    constrain_from(rewriter, instruction,
                   (Declared){function->target->operands + info->first_operand, info->operand_count}, entries, index);
    return;
  }
}
