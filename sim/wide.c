// The integer primitives on elements of more than 128 bits.
#include "sim/internal.h"

// The bits from `width` on are zero.
typedef struct Word {
  uint64_t *words;
  uint32_t width;
} Word;

typedef struct Algebra {
  Arena *arena;
  uint64_t garbage;
} Algebra;

static uint32_t word_count(Word a) { return (a.width + 63) / 64; }
static uint32_t word_width(Word a) { return a.width; }
static bool bit_at(Word a, uint64_t at) { return at < a.width && a.words[at / 64] >> at % 64 & 1; }

static Word zeros(Algebra *algebra, uint32_t width) {
  return (Word){NEW_ARRAY(algebra->arena, uint64_t, width / 64 + 2), width};
}

static Word trimmed(Word a) {
  a.words[a.width / 64] &= low_mask(a.width % 64);
  a.words[a.width / 64 + 1] = 0;
  return a;
}

static Word word_of(Algebra *algebra, uint32_t width, Bits number) {
  Word result = zeros(algebra, width);
  result.words[0] = (uint64_t)number;
  result.words[1] = (uint64_t)(number >> 64);
  return trimmed(result);
}

// The number of bits up to the highest that is set.
static uint32_t length_of(Word a) {
  for (uint32_t at = word_count(a); at--;) {
    if (a.words[at]) return 64 * at + 64 - leading_zeros(a.words[at]);
  }
  return 0;
}

static bool is_surely_zero(Word a) { return !length_of(a); }

// ---- Moving bits

// The 64 bits from an offset that may lie outside: below the word are zeros, and above it `fill`.
static uint64_t bits_from(Word a, int64_t offset, uint64_t fill) {
  if (offset <= -64) return 0;
  if (offset < 0) return (a.words[0] | (fill & ~low_mask(a.width))) << -offset;
  if (offset >= a.width) return fill;
  Bits pair = (Bits)a.words[offset / 64 + 1] << 64 | a.words[offset / 64];
  return (uint64_t)(pair >> offset % 64) | (fill & ~low_mask((uint64_t)(a.width - offset)));
}

static Word window(Algebra *algebra, Word a, int64_t offset, uint32_t width, bool is_signed) {
  Word result = zeros(algebra, width);
  uint64_t fill = is_signed && bit_at(a, a.width - 1) ? UINT64_MAX : 0;
  for (uint32_t at = 0; at < word_count(result); at++) result.words[at] = bits_from(a, offset + 64 * (int64_t)at, fill);
  return trimmed(result);
}

static Word part_of(Algebra *algebra, Word a, uint32_t offset, uint32_t width) {
  return window(algebra, a, offset, width, false);
}

static Word extended(Algebra *algebra, Word a, uint32_t width, bool is_signed) {
  return window(algebra, a, 0, width, is_signed);
}

static Word side_by_side(Algebra *algebra, Word low, Word high) {
  Word result = window(algebra, high, -(int64_t)low.width, low.width + high.width, false);
  for (uint32_t at = 0; at < word_count(low); at++) result.words[at] |= low.words[at];
  return result;
}

static Word pick(Algebra *algebra, Word condition, Word then, Word otherwise) {
  (void)algebra;
  return condition.words[0] ? then : otherwise;
}

static Word any_word(Algebra *algebra, uint32_t width, Word key) {
  Word result = zeros(algebra, width);
  (void)key;
  for (uint32_t at = 0; at < word_count(result); at++) result.words[at] = mix(algebra->garbage, at);
  return trimmed(result);
}

// ---- Arithmetic

static void add_into(Word sum, Word a, Word b, bool subtracts) {
  Bits carry = subtracts;
  for (uint32_t at = 0; at < word_count(sum); at++, carry >>= 64) {
    carry += (Bits)a.words[at] + (subtracts ? ~b.words[at] : b.words[at]);
    sum.words[at] = (uint64_t)carry;
  }
  trimmed(sum);
}

static Word product(Algebra *algebra, Word a, Word b) {
  Word result = zeros(algebra, a.width);
  for (uint32_t row = 0; row < word_count(a); row++) {
    Bits carry = 0;
    for (uint32_t at = row; at < word_count(a); at++, carry >>= 64) {
      carry += (Bits)a.words[row] * b.words[at - row] + result.words[at];
      result.words[at] = (uint64_t)carry;
    }
  }
  return trimmed(result);
}

// Negative, zero or positive.
static int order(Word a, Word b, bool is_signed) {
  if (is_signed && bit_at(a, a.width - 1) != bit_at(b, b.width - 1)) return bit_at(a, a.width - 1) ? -1 : 1;
  for (uint32_t at = word_count(a); at--;) {
    if (a.words[at] != b.words[at]) return a.words[at] < b.words[at] ? -1 : 1;
  }
  return 0;
}

static Word divided(Algebra *algebra, Word a, Word b, bool wants_rest) {
  Word quotient = zeros(algebra, a.width), rest = zeros(algebra, a.width + 1);
  b = extended(algebra, b, rest.width, false);
  for (uint32_t at = a.width; at--;) {
    add_into(rest, rest, rest, false);
    rest.words[0] |= bit_at(a, at);
    if (order(rest, b, false) < 0) continue;
    add_into(rest, rest, b, true);
    quotient.words[at / 64] |= UINT64_C(1) << at % 64;
  }
  return wants_rest ? part_of(algebra, rest, 0, a.width) : quotient;
}

static uint32_t counted(Basic basic, Word a) {
  uint32_t count = 0;
  if (basic == BASIC_CTLZ) return a.width - length_of(a);
  for (uint32_t at = 0; at < a.width && (basic == BASIC_CTPOP || !bit_at(a, at)); at++)
    count += basic != BASIC_CTPOP || bit_at(a, at);
  return count;
}

static Word apply(Algebra *algebra, Basic basic, Word a, Word b) {
  int64_t amount = length_of(b) > 32 ? a.width : (int64_t)b.words[0];
  Word result = zeros(algebra, a.width);
  switch (basic) {
    case BASIC_ADD:
    case BASIC_SUB: add_into(result, a, b, basic == BASIC_SUB); return result;
    case BASIC_MUL: return product(algebra, a, b);
    case BASIC_UMULH:
    case BASIC_SMULH:
      result = product(algebra, extended(algebra, a, 2 * a.width, basic == BASIC_SMULH),
                       extended(algebra, b, 2 * a.width, basic == BASIC_SMULH));
      return part_of(algebra, result, a.width, a.width);
    case BASIC_EQUAL: return word_of(algebra, 1, !order(a, b, false));
    case BASIC_BELOW:
    case BASIC_LESS: return word_of(algebra, 1, order(a, b, basic == BASIC_LESS) < 0);
    case BASIC_SHL: return window(algebra, a, -amount, a.width, false);
    case BASIC_LSHR:
    case BASIC_ASHR: return window(algebra, a, amount, a.width, basic == BASIC_ASHR);
    case BASIC_UDIV:
    case BASIC_UREM: return divided(algebra, a, b, basic == BASIC_UREM);
    case BASIC_CTLZ:
    case BASIC_CTTZ:
    case BASIC_CTPOP: return word_of(algebra, a.width, counted(basic, a));
    default:
      for (uint32_t at = 0; at < word_count(a); at++)
        result.words[at] = (uint64_t)basic_result(basic, a.words[at], b.words[at], 64);
      return result;
  }
}

// No float is this wide.
static Word float_result(Algebra *algebra, const Operation *operation, const Word inputs[3], Word immediate) {
  (void)immediate;
  return any_word(algebra, operation->width, inputs[0]);
}

#include "sim/primitives.h"

void weir_wide_operation(Arena *scratch, const Operation *operation, const Cell *const inputs[3],
                         const uint32_t offsets[3], uint64_t lane, Cell *result, uint32_t result_offset) {
  weir_arena_reset(scratch);
  Algebra algebra = {scratch, operation->garbage};
  Operands operands = {&algebra, operation, .immediate = word_of(&algebra, 64, (uint64_t)operation->immediate)};
  for (uint32_t index = 0; index < 3; index++) {
    uint32_t width = operation->widths[index];
    Element input = operands.inputs[index] = (Element){zeros(&algebra, width), zeros(&algebra, width)};
    for (uint32_t at = 0; at < width; at += 64) {
      Number word = weir_get(inputs[index], lane, offsets[index] + at, smaller(64, width - at));
      input.bits.words[at / 64] = (uint64_t)word.bits;
      input.undefined.words[at / 64] = (uint64_t)word.undefined;
    }
  }
  Element value = integer_primitive(&operands);
  for (uint32_t at = 0; at < operation->width; at += 64) {
    weir_set(result, lane, result_offset + at, smaller(64, operation->width - at),
             (Number){value.bits.words[at / 64], value.undefined.words[at / 64]});
  }
}
