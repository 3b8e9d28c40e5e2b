#include "runtime/engine/choices.h"

#include "runtime/engine/forms.h"

static inline void spend(Chooser *chooser, WeirList limits, int units) {
  for (uint32_t index = 0; index < limits.count; index++)
    chooser->used[list_numbers(chooser->rewriter->function->target, limits)[index]] += (uint8_t)units;
}

static inline bool can_afford(Chooser *chooser, WeirList limits) {
  const Function *function = chooser->rewriter->function;
  bool fits = true;
  spend(chooser, limits, 1);
  for (const uint32_t *at = list_numbers(function->target, limits), *end = at + limits.count; at < end; at++)
    fits &= chooser->used[*at] <= function->subtarget->limits[*at];
  spend(chooser, limits, -1);
  return fits;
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

static inline bool accepts_number(Rewriter *rewriter, const WeirAlternative *alternative, int64_t number) {
  uint32_t function = alternative->function;
  if (!function) return true;
  Verdict *verdict =
      &rewriter->shortcuts
           ->verdicts[((uint64_t)number + 83 * function) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - VERDICT_BITS)];
  if (LIKELY(verdict->number == number && verdict->function == function)) return verdict->accepts;
  bool accepts = weir_call(rewriter, function - 1, (uint64_t)number) != 0;
  if (alternative->is_pure) *verdict = (Verdict){number, function, accepts};
  return accepts;
}

ALWAYS_INLINE bool has_folded(Chooser *chooser, const WeirAlternative *alternative, Operand *input, int64_t number) {
  Rewriter *rewriter = chooser->rewriter;
  for (;; alternative++) {
    if (!alternative->register_class && can_afford(chooser, alternative->limits) &&
        accepts_number(rewriter, alternative, number)) {
      spend(chooser, alternative->limits, 1);
      if (is_value_use(*input)) value_of(rewriter->function, resolve(rewriter->function, *input))->uses--;
      *input = immediate_for(rewriter->function, number);
      return true;
    }
    if (alternative->is_last) return false;
  }
}

// A register that the instruction reads twice is paid for once.
static bool is_read_earlier(const Chooser *chooser, const Operand *input) {
  for (const Operand *earlier = inputs_of(chooser->instruction); earlier < input; earlier++) {
    if (*earlier == *input) return true;
  }
  return false;
}

// The alternative for the bank that the operand is in, or failing that the first register that can be afforded. A
// constant has no bank to keep, so it takes the last.
OUT_OF_LINE uint32_t choose_register(Chooser *chooser, const WeirAlternative *alternative, const Operand *input) {
  Function *function = chooser->rewriter->function;
  const WeirAlternative *fallback = NULL;
  uint32_t bank = function->target->banks[bank_of(function, *input)].storage;
  for (;; alternative++) {
    bool is_home = alternative->register_class && function->target->classes[alternative->register_class].bank == bank;
    if (is_home && alternative->limits.count && is_read_earlier(chooser, input)) return alternative->register_class;
    if (alternative->register_class && can_afford(chooser, alternative->limits) && (is_home || !fallback || !bank)) {
      fallback = alternative;
      if (is_home) break;
    }
    if (alternative->is_last) break;
  }
  if (!fallback) weir_fail(function, chooser->instruction, "the operands exceed a limit in every form");
  spend(chooser, fallback->limits, 1);
  return fallback->register_class;
}

ALWAYS_INLINE uint32_t choose(Chooser *chooser, const WeirOperandInfo *declared, Operand *input) {
  const Function *function = chooser->rewriter->function;
  const WeirAlternative *first = &function->target->alternatives[declared->detail];
  int64_t number = 0;
  if (is_number(function, *input, &number) ? has_folded(chooser, first, input, number) : !is_any_register(*input))
    return 0;
  return function->subtarget->classes[choose_register(chooser, first, input)];
}

uint32_t weir_choose(Chooser *chooser, const WeirOperandInfo *declared, Operand *input) {
  return choose(chooser, declared, input);
}

__attribute__((always_inline)) inline bool weir_has_chosen(Chooser *chooser, const WeirOperandInfo *declared,
                                                           Operand *input) {
  const Function *function = chooser->rewriter->function;
  uint32_t wanted = choose(chooser, declared, input);
  return !wanted || (is_value(*input) && has_class(chooser->rewriter, value_of(function, *input), wanted));
}
