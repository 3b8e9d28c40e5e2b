#include "runtime/ir/classes.h"

uint32_t weir_default_class(const Subtarget *subtarget, uint32_t bank, WeirType type) {
  const WeirTarget *target = subtarget->target;
  const WeirBankInfo *info = &target->banks[bank];
  for (uint32_t index = 0; index < info->class_count; index++) {
    uint32_t candidate = subtarget->classes[target->numbers[info->first_class + index]];
    if (target->classes[candidate].bits >= weir_bits(type) || !target->classes[candidate].bits) return candidate;
  }
  return 0;
}

bool weir_has_other_size(const Function *function, const Value *value, uint32_t wanted) {
  const WeirClassInfo *classes = function->target->classes;
  if (!value->register_class && weir_bits(value->type) == classes[wanted].bits) return false;
  uint32_t current =
      value->register_class ? value->register_class : weir_default_class(function->subtarget, value->bank, value->type);
  return current && value->type && classes[current].bits != classes[wanted].bits;
}

__attribute__((noinline)) bool weir_suits_class(const Function *function, const Value *value, uint32_t wanted) {
  return !is_in_other_bank(function->target, value, wanted) && !weir_has_other_size(function, value, wanted);
}
