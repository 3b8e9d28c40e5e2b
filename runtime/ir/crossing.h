// Moving values between banks.
#ifndef WEIR_IR_CROSSING_H
#define WEIR_IR_CROSSING_H

#include "runtime/ir/ir.h"

// The value in `bank`: itself if it is there, the same constant made anew, or a COPY that selection may turn into a
// repair. Fails if the crossing is impossible.
Operand weir_cross(const Builder *builder, Operand value, uint32_t bank);
// Emits an instruction that takes the value and gives it in the bank, and that needs no further analysis.
Operand weir_emit_crossing(const Builder *builder, uint32_t opcode, Operand value, uint32_t bank);
// The first bank that holds this kind of value, or 0.
uint32_t weir_bank_holding(const WeirTarget *target, WeirHolds holds);

static inline const char *bank_name(const WeirTarget *target, uint32_t bank) {
  return target_string(target, target->banks[bank].name);
}

// A uniform value goes to the bank's uniform form.
static inline uint32_t bank_for(const WeirTarget *target, const Value *value, uint32_t bank) {
  return value->flags & VALUE_DIVERGENT ? bank : target->banks[bank].uniform_form;
}

#endif
