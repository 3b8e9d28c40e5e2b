// Moving values between banks.
#ifndef WEIR_BANKS_BANKS_H
#define WEIR_BANKS_BANKS_H

#include "runtime/ir/ir.h"

// The value in `bank`: itself if it is there, the same constant made anew, or a COPY that selection may turn into a
// repair. Fails if the crossing is impossible.
Operand weir_cross(const Builder *builder, Operand value, uint32_t bank);
// The first bank that holds this kind of value, or 0.
uint32_t weir_bank_holding(const WeirTarget *target, WeirHolds holds);

#endif
