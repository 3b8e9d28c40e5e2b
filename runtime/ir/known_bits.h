// What is known of a scalar's bits from the few instructions that lead to it. Types over 64 bits have no known bits.
#ifndef WEIR_IR_KNOWN_BITS_H
#define WEIR_IR_KNOWN_BITS_H

#include "runtime/ir/ir.h"

// A mask of the bits that are zero. Bits above the type's width are set.
uint64_t weir_known_zeros(const Function *function, Operand value);
// How many of the highest bits are copies of the sign; at least 1.
uint32_t weir_sign_bits(const Function *function, Operand value);

#endif
