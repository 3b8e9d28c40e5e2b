// The common cases of giving a target instruction's operands their classes. weir_constrain has all the others.
#ifndef WEIR_IR_CLASSES_H
#define WEIR_IR_CLASSES_H

#include "runtime/ir/ir.h"

// Puts a value in a class where that is plain: it has a class that overlaps, or none and the right size and bank.
ALWAYS_INLINE bool has_narrowed(const WeirTarget *target, Value *value, uint8_t wanted) {
  if (value->register_class == wanted) return true;
  if (value->register_class) {
    wanted = target->common_classes[value->register_class * target->count.classes + wanted];
    if (!wanted) return false;
  } else {
    const WeirClassInfo *info = &target->classes[wanted];
    if (UNLIKELY(value->bank != info->bank) && target->banks[value->bank].storage != info->bank) return false;
    if (UNLIKELY((value->type & ~weir_pointer(WEIR_MAX_ADDRESS_SPACE, 0)) != info->bits) &&
        weir_bits(value->type) != info->bits)
      return false;
  }
  value->register_class = wanted;
  return true;
}

// Whether the value at `operand` is, or could simply be made, what the declaration asks for.
ALWAYS_INLINE bool has_fitted(const Function *function, const WeirOperandInfo *declared, Operand operand) {
  if (LIKELY(declared->role == WEIR_ROLE_CLASS))
    return !operand_detail(operand) &&
           has_narrowed(function->target, value_of(function, operand), function->subtarget->classes[declared->detail]);
  if (declared->role != WEIR_ROLE_CHOICE) return true;
  // A first alternative that uses up no limit is taken by whatever is in its bank, unless that is a constant.
  const WeirAlternative *first = &function->target->alternatives[declared->detail];
  Value *value = value_of(function, operand);
  if (first->limits.count || !first->register_class || (value->definition && value->definition->opcode == G_CONSTANT))
    return false;
  uint8_t wanted = function->subtarget->classes[first->register_class];
  if (function->target->banks[value->bank].storage != function->target->classes[wanted].bank) return false;
  return operand_detail(operand) || has_narrowed(function->target, value, wanted);
}

// The same for an operand that is no value.
static inline bool fits_as_it_is(const WeirOperandInfo *declared, Operand operand) {
  return LIKELY(declared->role > WEIR_ROLE_CHOICE) ||
         (declared->role == WEIR_ROLE_CLASS && operand_kind(operand) != OPERAND_IMMEDIATE &&
          operand_kind(operand) != OPERAND_WIDE);
}

static inline void unsettle(Instruction *instruction) { instruction->state &= (uint8_t)~STATE_SETTLED; }

#endif
