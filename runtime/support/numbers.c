#include "runtime/support/numbers.h"

typedef struct FloatFormat {
  uint32_t fraction_bits;
  int64_t bias, special_exponent;
} FloatFormat;

static FloatFormat format_of(uint32_t bits) {
  if (bits == 16) return (FloatFormat){10, 15, 31};
  return bits == 32 ? (FloatFormat){23, 127, 255} : (FloatFormat){52, 1023, 2047};
}

static uint64_t shift_to_nearest_even(uint64_t number, int64_t distance) {
  if (distance > 63) return 0;
  uint64_t kept = number >> distance, lost = number & low_mask((uint64_t)distance);
  uint64_t half = UINT64_C(1) << (distance - 1);
  return kept + (lost > half || (lost == half && (kept & 1)));
}

// Encodes significand * 2^(exponent - 62), whose significand has bit 62 as its highest.
static uint64_t encode_magnitude(uint64_t significand, int64_t exponent, FloatFormat to) {
  int64_t biased = exponent + to.bias, distance = 62 - (int64_t)to.fraction_bits;
  if (biased >= to.special_exponent) return (uint64_t)to.special_exponent << to.fraction_bits;
  if (biased < 1) return shift_to_nearest_even(significand, distance + 1 - biased);
  return ((uint64_t)(biased - 1) << to.fraction_bits) + shift_to_nearest_even(significand, distance);
}

uint64_t weir_convert_float(uint64_t encoding, uint32_t from_bits, uint32_t to_bits) {
  FloatFormat from = format_of(from_bits), to = format_of(to_bits);
  uint64_t sign = (encoding >> (from_bits - 1) & 1) << (to_bits - 1);
  uint64_t fraction = encoding & low_mask(from.fraction_bits);
  int64_t exponent = (int64_t)(encoding >> from.fraction_bits) & from.special_exponent;
  if (exponent == from.special_exponent) {
    uint64_t payload = fraction << (63 - from.fraction_bits) >> (63 - to.fraction_bits);
    if (fraction && !payload) payload = UINT64_C(1) << (to.fraction_bits - 1);
    return sign | (uint64_t)to.special_exponent << to.fraction_bits | payload;
  }
  if (exponent) fraction |= UINT64_C(1) << from.fraction_bits;
  if (!fraction) return sign;
  int64_t highest = 63 - (int64_t)leading_zeros(fraction);
  exponent = (exponent ? exponent : 1) - from.bias + highest - (int64_t)from.fraction_bits;
  return sign | encode_magnitude(fraction << (62 - highest), exponent, to);
}
