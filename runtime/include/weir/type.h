// Value types: scalars (s32), pointers (p1) and vectors of either (<4 x s16>).
//
// A type is its own description, packed into 32 bits. Types compare with ==, and making one allocates nothing.
#ifndef WEIR_TYPE_H
#define WEIR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

// Bits 0-12: the width of an element. Bits 13-20: address space + 1, or 0. Bits 21-31: vector length, or 0.
typedef uint32_t WeirType;

enum { WEIR_NO_TYPE = 0, WEIR_MAX_SCALAR_BITS = 8191, WEIR_MAX_ADDRESS_SPACE = 254, WEIR_MAX_VECTOR_LENGTH = 2047 };

static inline WeirType weir_scalar(uint32_t bits) { return bits; }
static inline WeirType weir_pointer(uint32_t space, uint32_t bits) { return (space + 1) << 13 | bits; }
static inline WeirType weir_element(WeirType type) { return type & 0x1fffff; }

// A vector of one element is that element.
static inline WeirType weir_vector(uint32_t length, WeirType element) {
  return length == 1 ? weir_element(element) : length << 21 | weir_element(element);
}

static inline bool weir_is_vector(WeirType type) { return type >> 21 != 0; }
static inline bool weir_is_scalar(WeirType type) { return type >> 13 == 0; }
static inline bool weir_is_pointer(WeirType type) { return !weir_is_vector(type) && !weir_is_scalar(type); }
static inline uint32_t weir_length(WeirType type) { return weir_is_vector(type) ? type >> 21 : 1; }
static inline uint32_t weir_element_bits(WeirType type) { return type & 0x1fff; }
static inline uint32_t weir_bits(WeirType type) { return weir_element_bits(type) * weir_length(type); }

// The address space of a pointer or of a vector of pointers; -1 for any other type.
static inline int32_t weir_space(WeirType type) { return (int32_t)(type >> 13 & 0xff) - 1; }

#endif
