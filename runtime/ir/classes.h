// The register classes of values, which only ever narrow.
#ifndef WEIR_IR_CLASSES_H
#define WEIR_IR_CLASSES_H

#include "runtime/ir/ir.h"

// The class for a value that no instruction constrains, or 0.
uint32_t weir_default_class(const Subtarget *subtarget, uint32_t bank, WeirType type);
// Whether no copy could put the value in the class. One that is smaller than its bank's registers takes the size of its
// default class.
bool weir_has_other_size(const Function *function, const Value *value, uint32_t wanted);
// Whether the value's bank and size let it be in the class.
bool weir_suits_class(const Function *function, const Value *value, uint32_t wanted);

static inline bool is_in_other_bank(const WeirTarget *target, const Value *value, uint32_t wanted) {
  return value->bank && target->banks[value->bank].storage != target->classes[wanted].bank;
}

// The largest class within both, or 0.
static inline uint8_t common_class(const WeirTarget *target, uint32_t first, uint32_t second) {
  return target->common_classes[first * target->count.classes + second];
}

#endif
