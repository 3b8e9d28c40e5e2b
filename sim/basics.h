// The basic operations on bit vectors, in which primitives.h says what each primitive means. They are those of SMT-LIB,
// and defined for all operands.
#ifndef WEIR_SIM_BASICS_H
#define WEIR_SIM_BASICS_H

#include <stdbool.h>

#include "runtime/support/numbers.h"

// Both operands have one width, which is the result's too. A comparison gives one bit, and a count ignores the second.
typedef enum Basic {
  BASIC_ADD,
  BASIC_MUL,
  BASIC_UMULH,
  BASIC_SMULH,
  BASIC_AND,
  BASIC_OR,
  BASIC_XOR,
  BASIC_EQUAL,  // these commute
  BASIC_BELOW,
  BASIC_LESS,
  BASIC_SUB,
  BASIC_SHL,
  BASIC_LSHR,
  BASIC_ASHR,
  BASIC_UDIV,
  BASIC_UREM,
  BASIC_CTLZ,
  BASIC_CTTZ,
  BASIC_CTPOP,
  BASIC_COUNT
} Basic;

static inline bool is_comparison(Basic basic) { return basic >= BASIC_EQUAL && basic <= BASIC_LESS; }

enum { MAX_ELEMENT_BITS = 128 };

__extension__ typedef unsigned __int128 Bits;
__extension__ typedef __int128 SignedBits;

static inline Bits ones(uint32_t count) { return count >= MAX_ELEMENT_BITS ? ~(Bits)0 : ((Bits)1 << count) - 1; }
static inline SignedBits as_signed(Bits bits, uint32_t width) {
  return (SignedBits)(bits << (MAX_ELEMENT_BITS - width)) >> (MAX_ELEMENT_BITS - width);
}

static inline Bits high_product(Bits a, Bits b, uint32_t width, bool is_signed) {
  Bits low = a * b, middle = (a >> 64) * (uint64_t)b + ((Bits)(uint64_t)a * (uint64_t)b >> 64);
  Bits high = (a >> 64) * (b >> 64) + (middle >> 64) + (((uint64_t)a * (b >> 64) + (uint64_t)middle) >> 64);
  Bits result = width == MAX_ELEMENT_BITS ? high : high << (MAX_ELEMENT_BITS - width) | low >> width;
  if (is_signed && as_signed(a, width) < 0) result -= b;
  return is_signed && as_signed(b, width) < 0 ? result - a : result;
}

// For operands of up to 128 bits, which have no bits above their width. The result may have.
static inline __attribute__((always_inline)) Bits basic_result(Basic basic, Bits a, Bits b, uint32_t width) {
  uint64_t low = (uint64_t)a, high = (uint64_t)(a >> 64);
  switch (basic) {
    case BASIC_ADD: return a + b;
    case BASIC_SUB: return a - b;
    case BASIC_MUL: return a * b;
    case BASIC_UMULH:
    case BASIC_SMULH: return high_product(a, b, width, basic == BASIC_SMULH);
    case BASIC_AND: return a & b;
    case BASIC_OR: return a | b;
    case BASIC_XOR: return a ^ b;
    case BASIC_EQUAL: return a == b;
    case BASIC_BELOW: return a < b;
    case BASIC_LESS: return as_signed(a, width) < as_signed(b, width);
    case BASIC_SHL: return b < width ? a << (uint32_t)b : 0;
    case BASIC_LSHR: return b < width ? a >> (uint32_t)b : 0;
    case BASIC_ASHR: return (Bits)(as_signed(a, width) >> (b < width ? (uint32_t)b : width - 1));
    case BASIC_UDIV: return b ? a / b : ~(Bits)0;
    case BASIC_UREM: return b ? a % b : a;
    case BASIC_CTLZ: return width - (high ? 128 - leading_zeros(high) : 64 - leading_zeros(low));
    case BASIC_CTTZ: return low ? trailing_zeros(low) : high ? 64 + trailing_zeros(high) : width;
    default: return (Bits)__builtin_popcountll(low) + (Bits)__builtin_popcountll(high);
  }
}

#endif
