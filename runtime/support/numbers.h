// Integer and floating-point bit manipulation, defined for every argument.
#ifndef WEIR_SUPPORT_NUMBERS_H
#define WEIR_SUPPORT_NUMBERS_H

#include <stdint.h>

static inline uint64_t low_mask(uint64_t bits) { return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1; }

static inline int64_t sign_extend(uint64_t number, uint64_t bits) {
  if (bits == 0 || bits >= 64) return bits ? (int64_t)number : 0;
  return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

static inline uint32_t trailing_zeros(uint64_t number) { return number ? (uint32_t)__builtin_ctzll(number) : 64; }
static inline uint32_t leading_zeros(uint64_t number) { return number ? (uint32_t)__builtin_clzll(number) : 64; }
static inline uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

static inline uint64_t mix_hash(uint64_t hash, uint64_t word) {
  return ((hash ^ hash >> 29) + word) * 0x9e3779b97f4a7c15U;
}

// Converts between the encodings of IEEE 754 binary16, binary32 and binary64, rounding to nearest even.
uint64_t weir_convert_float(uint64_t encoding, uint32_t from_bits, uint32_t to_bits);

#endif
