// Integer operations on elements of more than 128 bits, a bit or a word at a time.
#include "sim/internal.h"

enum { MOST_WORDS = 2 * 8192 / 64, EQ = 32, NE, UGT, UGE, ULT, ULE, SGT, SGE, SLT, SLE };

// The bits from `width` on are zero.
typedef struct Wide {
  uint32_t width;
  uint64_t words[MOST_WORDS];
} Wide;

static uint32_t word_count(const Wide *a) { return (a->width + 63) / 64; }
static bool bit_at(const Wide *a, uint64_t at) { return at < a->width && a->words[at / 64] >> at % 64 & 1; }
static bool is_negative(const Wide *a) { return bit_at(a, a->width - 1); }

static void trim(Wide *a) {
  if (a->width % 64) a->words[a->width / 64] &= low_mask(a->width % 64);
}

static void fill(Wide *a, uint32_t width, uint64_t word) {
  a->width = width;
  for (uint32_t at = 0; at < word_count(a); at++) a->words[at] = word;
  trim(a);
}

static void set_small(Wide *a, uint64_t number) {
  fill(a, a->width, 0);
  a->words[0] = number;
  trim(a);
}

// The number of bits up to the highest that is set.
static uint32_t length_of(const Wide *a) {
  for (uint32_t at = word_count(a); at--;) {
    if (a->words[at]) return 64 * at + 64 - leading_zeros(a->words[at]);
  }
  return 0;
}

static void add(Wide *sum, const Wide *b, bool subtracts) {
  Bits carry = subtracts;
  for (uint32_t at = 0; at < word_count(sum); at++, carry >>= 64) {
    carry += (Bits)sum->words[at] + (subtracts ? ~b->words[at] : b->words[at]);
    sum->words[at] = (uint64_t)carry;
  }
  trim(sum);
}

static void negate(Wide *a) {
  Wide old = *a;
  fill(a, a->width, 0);
  add(a, &old, true);
}

static void multiply(Wide *product, const Wide *a, const Wide *b) {
  fill(product, a->width, 0);
  for (uint32_t row = 0; row < word_count(a); row++) {
    Bits carry = 0;
    for (uint32_t at = row; at < word_count(a); at++, carry >>= 64) {
      carry += (Bits)a->words[row] * b->words[at - row] + product->words[at];
      product->words[at] = (uint64_t)carry;
    }
  }
  trim(product);
}

// Negative, zero or positive.
static int order(const Wide *a, const Wide *b, bool is_signed) {
  if (is_signed && is_negative(a) != is_negative(b)) return is_negative(a) ? -1 : 1;
  for (uint32_t at = word_count(a); at--;) {
    if (a->words[at] != b->words[at]) return a->words[at] < b->words[at] ? -1 : 1;
  }
  return 0;
}

// ---- Operations that only move bits, and so treat the undefined ones in the same way

// Bit `at` of the result.
static bool moved_bit(const Operation *operation, const Wide *a, const Wide *b, uint64_t amount, uint64_t at) {
  uint64_t width = operation->width;
  switch (operation->primitive) {
    case DO_SHL: return at >= amount && bit_at(a, at - amount);
    case DO_LSHR: return bit_at(a, at + amount);
    case DO_ASHR:
    case DO_SEXT: return at + amount < a->width ? bit_at(a, at + amount) : is_negative(a);
    case DO_SEXT_INREG: return bit_at(a, at < (uint64_t)operation->immediate ? at : (uint64_t)operation->immediate - 1);
    case DO_FSHL: return at >= amount ? bit_at(a, at - amount) : bit_at(b, width + at - amount);
    case DO_FSHR: return at + amount < width ? bit_at(b, at + amount) : bit_at(a, at + amount - width);
    case DO_BSWAP: return bit_at(a, width - 8 - at / 8 * 8 + at % 8);
    case DO_BITREVERSE: return bit_at(a, width - 1 - at);
    default: return bit_at(a, at);
  }
}

static void move(Wide *result, const Operation *operation, const Wide *a, const Wide *b, uint64_t amount) {
  fill(result, operation->width, 0);
  for (uint32_t at = 0; at < result->width; at++)
    result->words[at / 64] |= (uint64_t)moved_bit(operation, a, b, amount, at) << at % 64;
}

static void extend(Wide *a, uint32_t width, bool is_signed) {
  Wide old = *a;
  move(a, &(Operation){.primitive = is_signed ? DO_SEXT : DO_ZEXT, .width = width}, &old, &old, 0);
}

static uint64_t modulo(const Wide *a, uint32_t divisor) {
  Bits rest = 0;
  for (uint32_t at = word_count(a); at--;) rest = (rest << 64 | a->words[at]) % divisor;
  return (uint64_t)rest;
}

// Returns whether the amount leaves the result defined.
static bool move_all(const Operation *operation, Wide *bits, Wide *undefined) {
  Primitive primitive = operation->primitive;
  bool is_shift = primitive >= DO_SHL && primitive <= DO_ASHR, is_funnel = primitive == DO_FSHL || primitive == DO_FSHR;
  uint64_t amount = is_funnel ? modulo(&bits[2], operation->width) : is_shift ? bits[1].words[0] : 0;
  if (is_shift && (length_of(&bits[1]) > 32 || amount >= operation->width)) return false;
  move(&bits[3], operation, &bits[0], &bits[1], amount);
  move(&undefined[3], operation, &undefined[0], &undefined[1], amount);
  for (uint32_t at = bits[0].width; primitive == DO_ANYEXT && at < operation->width; at++) {
    bits[3].words[at / 64] |= operation->garbage & UINT64_C(1) << at % 64;
    undefined[3].words[at / 64] |= UINT64_C(1) << at % 64;
  }
  return !(is_shift || is_funnel) || !length_of(&undefined[is_shift ? 1 : 2]);
}

// ---- Arithmetic

static void high_product(Wide *result, Wide *a, Wide *b, bool is_signed) {
  Wide product;
  uint32_t width = a->width;
  extend(a, 2 * width, is_signed);
  extend(b, 2 * width, is_signed);
  multiply(&product, a, b);
  move(result, &(Operation){.primitive = DO_LSHR, .width = width}, &product, &product, width);
}

// Returns whether there is a result.
static bool divide(Wide *result, Primitive primitive, Wide *a, Wide *b) {
  bool is_signed = primitive == DO_SDIV || primitive == DO_SREM;
  bool negative_a = is_signed && is_negative(a), negative_b = is_signed && is_negative(b);
  if (negative_a) negate(a);
  if (negative_b) negate(b);
  if (!length_of(b) || (negative_b && length_of(b) == 1 && is_negative(a))) return false;
  Wide rest;
  fill(&rest, a->width + 1, 0);
  extend(b, rest.width, false);
  for (uint32_t at = a->width; at--;) {
    add(&rest, &rest, false);
    rest.words[0] |= bit_at(a, at);
    if (order(&rest, b, false) < 0) continue;
    add(&rest, b, true);
    result->words[at / 64] |= UINT64_C(1) << at % 64;
  }
  bool wants_rest = primitive == DO_UREM || primitive == DO_SREM;
  if (wants_rest) memcpy(result->words, rest.words, sizeof(uint64_t) * word_count(result));
  if (wants_rest ? negative_a : negative_a != negative_b) negate(result);
  return true;
}

static bool holds(int64_t predicate, const Wide *a, const Wide *b) {
  int sign = order(a, b, predicate >= SGT);
  if (predicate <= NE) return !sign == (predicate == EQ);
  return sign ? (sign > 0) == ((predicate - UGT) % 4 < 2) : (predicate - UGT) % 2;
}

static uint32_t count_bits(Primitive primitive, const Wide *a) {
  uint32_t count = 0;
  if (primitive == DO_CTLZ || primitive == DO_CTLZ_ZERO_UNDEF) return a->width - length_of(a);
  for (uint32_t at = 0; at < a->width && (primitive == DO_CTPOP || !bit_at(a, at)); at++)
    count += primitive != DO_CTPOP || bit_at(a, at);
  return count;
}

// Returns whether there is a result.
static bool compute(const Operation *operation, Wide *result, Wide *a, Wide *b) {
  Primitive primitive = operation->primitive;
  switch (primitive) {
    case DO_PTR_ADD: extend(b, a->width, false); /* fall through */
    case DO_ADD:
    case DO_SUB: *result = *a, add(result, b, primitive == DO_SUB); return true;
    case DO_MUL: multiply(result, a, b); return true;
    case DO_UMULH:
    case DO_SMULH: high_product(result, a, b, primitive == DO_SMULH); return true;
    case DO_UMIN:
    case DO_SMIN: *result = order(a, b, primitive == DO_SMIN) < 0 ? *a : *b; return true;
    case DO_UMAX:
    case DO_SMAX: *result = order(a, b, primitive == DO_SMAX) > 0 ? *a : *b; return true;
    case DO_ABS:
      *result = *a;
      if (is_negative(a)) negate(result);
      return true;
    case DO_ICMP: set_small(result, holds(operation->immediate, a, b)); return true;
    default:
      if (primitive <= DO_SREM) return divide(result, primitive, a, b);
      set_small(result, count_bits(primitive, a));
      return length_of(a) || (primitive != DO_CTLZ_ZERO_UNDEF && primitive != DO_CTTZ_ZERO_UNDEF);
  }
}

// Logic has no carries, so each word is an operation of its own.
static void apply_logic(const Operation *operation, Wide *bits, Wide *undefined) {
  for (uint32_t at = 0; at < word_count(&bits[3]); at++) {
    Operation word = {.primitive = operation->primitive, .width = 64, .widths = {64, 64}};
    word.inputs[0] = (Number){bits[0].words[at], undefined[0].words[at]};
    if (at < word_count(&bits[1])) word.inputs[1] = (Number){bits[1].words[at], undefined[1].words[at]};
    word.widths[1] = smaller(64, bits[1].width - smaller(bits[1].width, 64 * at));
    Number number = weir_integer_operation(&word);
    bits[3].words[at] = (uint64_t)number.bits;
    undefined[3].words[at] = (uint64_t)number.undefined;
  }
}

// Entries 0 to 2 are the inputs, and 3 the result. Returns whether any of that is defined.
static bool operate(const Operation *operation, Wide *bits, Wide *undefined) {
  Primitive primitive = operation->primitive;
  if (primitive >= DO_AND && primitive <= DO_PTRMASK) return apply_logic(operation, bits, undefined), true;
  if ((primitive >= DO_SHL && primitive <= DO_FSHR) || (primitive >= DO_BSWAP && primitive != DO_ICMP))
    return move_all(operation, bits, undefined);
  bool is_defined = compute(operation, &bits[3], &bits[0], &bits[1]);
  if (!length_of(&undefined[0]) && !length_of(&undefined[1])) return is_defined;
  if (primitive > DO_MUL) return false;
  // A carry goes only upward.
  uint32_t lowest = smaller(count_bits(DO_CTTZ, &undefined[0]), count_bits(DO_CTTZ, &undefined[1]));
  for (uint32_t at = lowest; at < operation->width; at++) undefined[3].words[at / 64] |= UINT64_C(1) << at % 64;
  return true;
}

void weir_wide_operation(const Operation *operation, const Cell *const inputs[3], const uint32_t offsets[3],
                         uint64_t lane, Cell *result, uint32_t result_offset) {
  Wide bits[4], undefined[4];
  for (uint32_t index = 0; index < 4; index++) {
    uint32_t width = index < 3 ? operation->widths[index] : operation->width;
    fill(&bits[index], width, 0);
    fill(&undefined[index], width, 0);
    for (uint32_t at = 0; index < 3 && at < width; at += 64) {
      Number word = weir_get(inputs[index], lane, offsets[index] + at, smaller(64, width - at));
      bits[index].words[at / 64] = (uint64_t)word.bits;
      undefined[index].words[at / 64] = (uint64_t)word.undefined;
    }
  }
  if (!operate(operation, bits, undefined)) fill(&undefined[3], operation->width, UINT64_MAX);
  for (uint32_t at = 0; at < operation->width; at += 64) {
    weir_set(result, lane, result_offset + at, smaller(64, operation->width - at),
             (Number){bits[3].words[at / 64], undefined[3].words[at / 64]});
  }
}
