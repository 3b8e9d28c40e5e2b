// What each arithmetic primitive means, on one element. This is the only place that says so: the simulator includes it
// with words that are numbers, and the prover with words that are terms.
//
// The file that includes it first defines the types Word, a bit vector that knows its width, and Algebra, and these:
//
//   uint32_t word_width(Word)
//   bool is_surely_zero(Word)                                   false is always a safe answer
//   Word word_of(Algebra *, uint32_t width, Bits number)
//   Word apply(Algebra *, Basic, Word a, Word b)
//   Word part_of(Algebra *, Word, uint32_t offset, uint32_t width)
//   Word side_by_side(Algebra *, Word low, Word high)
//   Word extended(Algebra *, Word, uint32_t width, bool is_signed)
//   Word pick(Algebra *, Word condition, Word then, Word otherwise)
//   Word any_word(Algebra *, uint32_t width, Word key)          garbage, which may be the same for the same key
//   Word float_result(Algebra *, const Operation *, const Word inputs[3], Word immediate)
//       IEEE 754's, rounded to nearest. It is anything for a conversion to an integer that does not fit.
//
// A result says which of its bits are undefined, and errs toward more. Poison is a result with no defined bit.
#include "sim/internal.h"

typedef struct Element {
  Word bits, undefined;
} Element;

// An operation with its operands. Each of `flushes` is a bit: whether subnormals of that float become zeros.
typedef struct Operands {
  Algebra *algebra;
  const Operation *operation;
  Element inputs[3];
  Word immediate;  // of 64 bits
  Word flushes_inputs, flushes_result;
} Operands;

#define MEANING static inline __attribute__((unused))
#define BASIC(name, a, b) apply(algebra, BASIC_##name, a, b)

// ---- Words

MEANING Word like(Algebra *algebra, Word model, Bits number) { return word_of(algebra, word_width(model), number); }
MEANING Word all_ones(Algebra *algebra, uint32_t width) {
  return extended(algebra, word_of(algebra, 1, 1), width, true);
}
MEANING Word inverted(Algebra *algebra, Word a) { return BASIC(XOR, a, all_ones(algebra, word_width(a))); }
MEANING Word negated(Algebra *algebra, Word a) { return BASIC(SUB, like(algebra, a, 0), a); }
MEANING Word is_zero(Algebra *algebra, Word a) { return BASIC(EQUAL, a, like(algebra, a, 0)); }
MEANING Word is_nonzero(Algebra *algebra, Word a) { return inverted(algebra, is_zero(algebra, a)); }
MEANING Word differ(Algebra *algebra, Word a, Word b) { return inverted(algebra, BASIC(EQUAL, a, b)); }
MEANING Word top_bit(Algebra *algebra, Word a) { return part_of(algebra, a, word_width(a) - 1, 1); }

MEANING Word fitted(Algebra *algebra, Word a, uint32_t width, bool is_signed) {
  return width <= word_width(a) ? part_of(algebra, a, 0, width) : extended(algebra, a, width, is_signed);
}

MEANING Word magnitude(Algebra *algebra, Word a) { return pick(algebra, top_bit(algebra, a), negated(algebra, a), a); }

// ---- Undefined bits

MEANING Element defined(Algebra *algebra, Word bits) { return (Element){bits, like(algebra, bits, 0)}; }

MEANING Element undefined_if(Algebra *algebra, Word condition, Element a) {
  if (is_surely_zero(condition)) return a;
  return (Element){a.bits, pick(algebra, condition, all_ones(algebra, word_width(a.bits)), a.undefined)};
}

// The same where there is no result at all, so that whoever relies on one gets garbage.
MEANING Element poison_if(Algebra *algebra, Word condition, Element a) {
  if (is_surely_zero(condition)) return a;
  a.bits = pick(algebra, condition, any_word(algebra, word_width(a.bits), a.bits), a.bits);
  return undefined_if(algebra, condition, a);
}

MEANING Element depending_on(Algebra *algebra, Element input, Element result) {
  return is_surely_zero(input.undefined) ? result : undefined_if(algebra, is_nonzero(algebra, input.undefined), result);
}

MEANING Element depending_on_both(Algebra *algebra, Element a, Element b, Word bits) {
  return depending_on(algebra, a, depending_on(algebra, b, defined(algebra, bits)));
}

MEANING Element chosen(Algebra *algebra, Element condition, Element a, Element b) {
  return depending_on(algebra, condition,
                      (Element){pick(algebra, condition.bits, a.bits, b.bits),
                                pick(algebra, condition.bits, a.undefined, b.undefined)});
}

// ---- Moving bits

MEANING Element field(Algebra *algebra, Element a, uint32_t offset, uint32_t width) {
  return (Element){part_of(algebra, a.bits, offset, width), part_of(algebra, a.undefined, offset, width)};
}

MEANING Element joined(Algebra *algebra, Element low, Element high) {
  return (Element){side_by_side(algebra, low.bits, high.bits), side_by_side(algebra, low.undefined, high.undefined)};
}

MEANING Element resized(Algebra *algebra, Element a, uint32_t width, bool is_signed) {
  return (Element){fitted(algebra, a.bits, width, is_signed), fitted(algebra, a.undefined, width, is_signed)};
}

MEANING Element any_extended(Algebra *algebra, Element a, uint32_t width) {
  if (width <= word_width(a.bits)) return field(algebra, a, 0, width);
  width -= word_width(a.bits);
  return joined(algebra, a, (Element){any_word(algebra, width, a.bits), all_ones(algebra, width)});
}

MEANING Element moved(Algebra *algebra, Basic shift, Element a, Word amount) {
  return (Element){apply(algebra, shift, a.bits, amount), apply(algebra, shift, a.undefined, amount)};
}

MEANING Element reversed(Algebra *algebra, Element a, uint32_t unit) {
  uint32_t width = word_width(a.bits);
  if (width % unit) return poison_if(algebra, word_of(algebra, 1, 1), a);
  Element result = field(algebra, a, width - unit, unit);
  for (uint32_t at = width - unit; at; at -= unit) result = joined(algebra, result, field(algebra, a, at - unit, unit));
  return result;
}

MEANING Element with_sign(Algebra *algebra, Element a, Element sign) {
  return word_width(a.bits) > 1 ? joined(algebra, field(algebra, a, 0, word_width(a.bits) - 1), sign) : sign;
}

// Whether a number of any width is at least this large.
MEANING Word reaches(Algebra *algebra, Word amount, uint32_t limit) {
  Word wide = fitted(algebra, amount, larger(word_width(amount), 16), false);
  return inverted(algebra, BASIC(BELOW, wide, like(algebra, wide, limit)));
}

MEANING Element shift(Algebra *algebra, Basic basic, Element a, Element amount) {
  uint32_t width = word_width(a.bits);
  Element result = moved(algebra, basic, a, fitted(algebra, amount.bits, width, false));
  return depending_on(algebra, amount, poison_if(algebra, reaches(algebra, amount.bits, width), result));
}

MEANING Element funnel(Algebra *algebra, bool is_left, const Element inputs[3]) {
  uint32_t width = word_width(inputs[0].bits);
  Element amount = resized(algebra, inputs[2], larger(word_width(inputs[2].bits), 16), false);
  if (!(width & (width - 1))) amount.undefined = BASIC(AND, amount.undefined, like(algebra, amount.bits, width - 1));
  Word by = fitted(algebra, BASIC(UREM, amount.bits, like(algebra, amount.bits, width)), width, false),
       rest = BASIC(SUB, like(algebra, by, width), by);
  Element high = moved(algebra, BASIC_SHL, inputs[0], is_left ? by : rest),
          low = moved(algebra, BASIC_LSHR, inputs[1], is_left ? rest : by);
  return depending_on(algebra, amount,
                      (Element){BASIC(OR, high.bits, low.bits), BASIC(OR, high.undefined, low.undefined)});
}

// Extends from the low `count` bits.
MEANING Element extended_in_place(Algebra *algebra, Element a, Word count, bool is_signed) {
  Word others = fitted(algebra, BASIC(SUB, like(algebra, count, word_width(a.bits)), count), word_width(a.bits), false);
  return moved(algebra, is_signed ? BASIC_ASHR : BASIC_LSHR, moved(algebra, BASIC_SHL, a, others), others);
}

// ---- Integers

// A carry goes only upward.
MEANING Element arithmetic(Algebra *algebra, Basic basic, Element a, Element b) {
  Word undefined = BASIC(OR, a.undefined, b.undefined);
  return (Element){apply(algebra, basic, a.bits, b.bits), BASIC(OR, undefined, negated(algebra, undefined))};
}

// A defined 0 decides a conjunction, and a defined 1 a disjunction.
MEANING Element logic(Algebra *algebra, Basic basic, Element a, Element b) {
  Word undefined = BASIC(OR, a.undefined, b.undefined);
  if (basic != BASIC_XOR && !is_surely_zero(undefined)) {
    Word x = basic == BASIC_AND ? a.bits : inverted(algebra, a.bits),
         y = basic == BASIC_AND ? b.bits : inverted(algebra, b.bits);
    undefined = BASIC(AND, undefined, BASIC(AND, BASIC(OR, x, a.undefined), BASIC(OR, y, b.undefined)));
  }
  return (Element){apply(algebra, basic, a.bits, b.bits), undefined};
}

// An offset or a mask that is narrower than its pointer leaves the pointer's high bits alone.
MEANING Element on_low_bits(Algebra *algebra, Basic basic, Element pointer, Element other) {
  uint32_t whole = word_width(pointer.bits), width = smaller(whole, word_width(other.bits));
  Element a = field(algebra, pointer, 0, width), b = field(algebra, other, 0, width);
  Element low = basic == BASIC_ADD ? arithmetic(algebra, basic, a, b) : logic(algebra, basic, a, b);
  return width < whole ? joined(algebra, low, field(algebra, pointer, width, whole - width)) : low;
}

MEANING Element divide(Algebra *algebra, Basic basic, bool is_signed, Element a, Element b) {
  Word has_no_result = is_zero(algebra, b.bits);
  Word result = apply(algebra, basic, is_signed ? magnitude(algebra, a.bits) : a.bits,
                      is_signed ? magnitude(algebra, b.bits) : b.bits);
  if (is_signed) {
    Word is_lowest = BASIC(AND, top_bit(algebra, a.bits), top_bit(algebra, negated(algebra, a.bits)));
    has_no_result = BASIC(OR, has_no_result, BASIC(AND, is_lowest, is_zero(algebra, inverted(algebra, b.bits))));
    Word is_negative = top_bit(algebra, basic == BASIC_UDIV ? BASIC(XOR, a.bits, b.bits) : a.bits);
    result = pick(algebra, is_negative, negated(algebra, result), result);
  }
  return poison_if(algebra, has_no_result, depending_on_both(algebra, a, b, result));
}

// The highest defined bit in which the two differ decides, if no undefined one is above it.
MEANING Element compare(Algebra *algebra, int64_t predicate, Element a, Element b) {
  Word undefined = BASIC(OR, a.undefined, b.undefined), holds;
  uint32_t order = (uint32_t)(predicate - PREDICATE_UGT) % 4;  // >, >=, <, <=
  if (predicate <= PREDICATE_NE) {
    holds = predicate == PREDICATE_EQ ? BASIC(EQUAL, a.bits, b.bits) : differ(algebra, a.bits, b.bits);
  } else {
    Basic less = predicate >= PREDICATE_SGT ? BASIC_LESS : BASIC_BELOW;
    holds = order == 0 || order == 3 ? apply(algebra, less, b.bits, a.bits) : apply(algebra, less, a.bits, b.bits);
    if (order % 2) holds = inverted(algebra, holds);
  }
  if (is_surely_zero(undefined)) return defined(algebra, holds);
  Word different = BASIC(AND, BASIC(XOR, a.bits, b.bits), inverted(algebra, undefined));
  return (Element){holds, predicate <= PREDICATE_NE
                              ? BASIC(AND, is_nonzero(algebra, undefined), is_zero(algebra, different))
                              : BASIC(BELOW, different, undefined)};
}

MEANING Element count_bits(Algebra *algebra, Basic basic, bool needs_some, Element a, uint32_t width) {
  Element count = defined(algebra, fitted(algebra, apply(algebra, basic, a.bits, a.bits), width, false));
  return depending_on(algebra, a, needs_some ? poison_if(algebra, is_zero(algebra, a.bits), count) : count);
}

MEANING Element integer_result(const Operands *operands) {
  Algebra *algebra = operands->algebra;
  Primitive primitive = operands->operation->primitive;
  Element a = operands->inputs[0], b = operands->inputs[1];
  uint32_t width = operands->operation->width;
  Word count = operands->immediate;
  switch (primitive) {
    case DO_ADD: return arithmetic(algebra, BASIC_ADD, a, b);
    case DO_SUB: return arithmetic(algebra, BASIC_SUB, a, b);
    case DO_MUL: return arithmetic(algebra, BASIC_MUL, a, b);
    case DO_PTR_ADD: return on_low_bits(algebra, BASIC_ADD, a, b);
    case DO_PTRMASK: return on_low_bits(algebra, BASIC_AND, a, b);
    case DO_UMULH: return depending_on_both(algebra, a, b, BASIC(UMULH, a.bits, b.bits));
    case DO_SMULH: return depending_on_both(algebra, a, b, BASIC(SMULH, a.bits, b.bits));
    case DO_UDIV:
    case DO_SDIV: return divide(algebra, BASIC_UDIV, primitive == DO_SDIV, a, b);
    case DO_UREM:
    case DO_SREM: return divide(algebra, BASIC_UREM, primitive == DO_SREM, a, b);
    case DO_AND: return logic(algebra, BASIC_AND, a, b);
    case DO_OR: return logic(algebra, BASIC_OR, a, b);
    case DO_XOR: return logic(algebra, BASIC_XOR, a, b);
    case DO_SHL: return shift(algebra, BASIC_SHL, a, b);
    case DO_LSHR: return shift(algebra, BASIC_LSHR, a, b);
    case DO_ASHR: return shift(algebra, BASIC_ASHR, a, b);
    case DO_FSHL:
    case DO_FSHR: return funnel(algebra, primitive == DO_FSHL, operands->inputs);
    case DO_UMIN: return chosen(algebra, compare(algebra, PREDICATE_ULT, a, b), a, b);
    case DO_UMAX: return chosen(algebra, compare(algebra, PREDICATE_UGT, a, b), a, b);
    case DO_SMIN: return chosen(algebra, compare(algebra, PREDICATE_SLT, a, b), a, b);
    case DO_SMAX: return chosen(algebra, compare(algebra, PREDICATE_SGT, a, b), a, b);
    case DO_ABS: return depending_on(algebra, a, defined(algebra, magnitude(algebra, a.bits)));
    case DO_CTLZ:
    case DO_CTLZ_ZERO_UNDEF: return count_bits(algebra, BASIC_CTLZ, primitive != DO_CTLZ, a, width);
    case DO_CTTZ:
    case DO_CTTZ_ZERO_UNDEF: return count_bits(algebra, BASIC_CTTZ, primitive != DO_CTTZ, a, width);
    case DO_CTPOP: return count_bits(algebra, BASIC_CTPOP, false, a, width);
    case DO_BSWAP: return reversed(algebra, a, 8);
    case DO_BITREVERSE: return reversed(algebra, a, 1);
    case DO_ICMP: return resized(algebra, compare(algebra, operands->operation->immediate, a, b), width, false);
    case DO_TRUNC:
    case DO_ANYEXT: return any_extended(algebra, a, width);
    case DO_SEXT: return resized(algebra, a, width, true);
    case DO_SEXT_INREG:
      return poison_if(algebra, reaches(algebra, BASIC(SUB, count, like(algebra, count, 1)), width),
                       extended_in_place(algebra, a, count, true));
    case DO_ASSERT_ZEXT:
    case DO_ASSERT_SEXT: {
      Word kept = extended_in_place(algebra, a, count, primitive == DO_ASSERT_SEXT).bits;
      return undefined_if(
          algebra, BASIC(AND, differ(algebra, kept, a.bits), inverted(algebra, reaches(algebra, count, width))), a);
    }
    case DO_FNEG: {
      Element sign = field(algebra, a, width - 1, 1);
      return with_sign(algebra, a, (Element){inverted(algebra, sign.bits), sign.undefined});
    }
    case DO_FABS: return with_sign(algebra, a, defined(algebra, word_of(algebra, 1, 0)));
    case DO_FCOPYSIGN: return with_sign(algebra, a, field(algebra, b, word_width(b.bits) - 1, 1));
    default: return resized(algebra, a, width, false);
  }
}

// ---- What flags promise

MEANING Word wraps(Algebra *algebra, Primitive primitive, bool is_signed, Word a, Word b, Word result) {
  switch (primitive) {
    case DO_PTR_ADD:
    case DO_ADD:
      return is_signed ? top_bit(algebra, BASIC(AND, BASIC(XOR, a, result), BASIC(XOR, b, result)))
                       : BASIC(BELOW, result, a);
    case DO_SUB:
      return is_signed ? top_bit(algebra, BASIC(AND, BASIC(XOR, a, result), BASIC(XOR, a, b))) : BASIC(BELOW, a, b);
    case DO_MUL:
      return is_signed
                 ? differ(algebra, BASIC(SMULH, a, b), extended(algebra, top_bit(algebra, result), word_width(a), true))
                 : is_nonzero(algebra, BASIC(UMULH, a, b));
    case DO_SHL:
      return differ(
          algebra, a,
          apply(algebra, is_signed ? BASIC_ASHR : BASIC_LSHR, result, fitted(algebra, b, word_width(a), false)));
    case DO_TRUNC: return differ(algebra, a, fitted(algebra, result, word_width(a), is_signed));
    default: return word_of(algebra, 1, 0);
  }
}

// Whether the operands break what a flag other than nsw and nuw says of them.
MEANING Word breaks_promise(Algebra *algebra, Primitive primitive, uint32_t flags, Word a, Word b, Word result) {
  if (flags & WEIR_FLAG_EXACT && (primitive == DO_LSHR || primitive == DO_ASHR))
    return differ(algebra, a, BASIC(SHL, result, fitted(algebra, b, word_width(a), false)));
  if (flags & WEIR_FLAG_EXACT && (primitive == DO_UDIV || primitive == DO_SDIV))
    return differ(algebra, a, BASIC(MUL, result, b));
  if (flags & WEIR_FLAG_DISJOINT && primitive == DO_OR) return is_nonzero(algebra, BASIC(AND, a, b));
  if (flags & WEIR_FLAG_NNEG && primitive == DO_ZEXT) return top_bit(algebra, a);
  if (flags & WEIR_FLAG_SAMESIGN && primitive == DO_ICMP) return top_bit(algebra, BASIC(XOR, a, b));
  if (flags & (WEIR_FLAG_NUSW | WEIR_FLAG_INBOUNDS) && primitive == DO_PTR_ADD)
    return BASIC(XOR, BASIC(BELOW, result, a), top_bit(algebra, b));
  return word_of(algebra, 1, 0);
}

MEANING Element integer_primitive(const Operands *operands) {
  Algebra *algebra = operands->algebra;
  const Operation *operation = operands->operation;
  Element result = integer_result(operands);
  Word a = operands->inputs[0].bits, b = operands->inputs[1].bits, bits = result.bits;
  uint32_t flags = operation->promises;
  if (!flags || (operation->primitive == DO_PTR_ADD && word_width(a) != word_width(b))) return result;
  Word is_broken = breaks_promise(algebra, operation->primitive, flags, a, b, bits);
  if (flags & WEIR_FLAG_NUW) is_broken = BASIC(OR, is_broken, wraps(algebra, operation->primitive, false, a, b, bits));
  if (flags & WEIR_FLAG_NSW) is_broken = BASIC(OR, is_broken, wraps(algebra, operation->primitive, true, a, b, bits));
  return poison_if(algebra, is_broken, result);
}

// ---- Floats, of 16, 32, 64 or 128 bits

MEANING Bits infinity_bits(uint32_t width) { return ones(width - 1) & ~ones(fraction_bits(width)); }
MEANING Bits quiet_bits(uint32_t width) { return ones(width - 1) & ~ones(fraction_bits(width) - 1); }

MEANING Word unsigned_part(Algebra *algebra, Word a) { return part_of(algebra, a, 0, word_width(a) - 1); }

// Whether the float is smaller in size than the one with these bits.
MEANING Word is_within(Algebra *algebra, Word a, Bits limit) {
  return BASIC(BELOW, unsigned_part(algebra, a), word_of(algebra, word_width(a) - 1, limit));
}

MEANING Word is_finite(Algebra *algebra, Word a) { return is_within(algebra, a, infinity_bits(word_width(a))); }
MEANING Word is_nan(Algebra *algebra, Word a) {
  return inverted(algebra, is_within(algebra, a, infinity_bits(word_width(a)) + 1));
}
MEANING Word is_signaling(Algebra *algebra, Word a) {
  return BASIC(AND, is_nan(algebra, a), is_within(algebra, a, quiet_bits(word_width(a))));
}
MEANING Word is_subnormal(Algebra *algebra, Word a) {
  return BASIC(XOR, is_within(algebra, a, (Bits)1 << fraction_bits(word_width(a))), is_within(algebra, a, 1));
}
MEANING Word are_zeros(Algebra *algebra, Word a, Word b) {
  return BASIC(AND, is_within(algebra, a, 1), is_within(algebra, b, 1));
}

// For two numbers, of which -0 comes before +0.
MEANING Word comes_before(Algebra *algebra, Word a, Word b) {
  return pick(algebra, BASIC(AND, top_bit(algebra, a), top_bit(algebra, b)), BASIC(BELOW, b, a), BASIC(LESS, a, b));
}

// A predicate has a bit for each outcome that makes it true.
MEANING Word compare_floats(Algebra *algebra, Word predicate, Word a, Word b) {
  Word if_equal = part_of(algebra, predicate, 0, 1), if_greater = part_of(algebra, predicate, 1, 1),
       if_less = part_of(algebra, predicate, 2, 1), if_unordered = part_of(algebra, predicate, 3, 1);
  return pick(algebra, BASIC(OR, is_nan(algebra, a), is_nan(algebra, b)), if_unordered,
              pick(algebra, BASIC(OR, BASIC(EQUAL, a, b), are_zeros(algebra, a, b)), if_equal,
                   pick(algebra, comes_before(algebra, a, b), if_less, if_greater)));
}

// The mask has two bits for NaNs, and then the classes from negative infinity up.
MEANING Word is_in_classes(Algebra *algebra, Word classes, Word a) {
  uint32_t width = word_width(a);
  const Bits limits[] = {1, (Bits)1 << fraction_bits(width), infinity_bits(width), infinity_bits(width) + 1};
  Word found =
      pick(algebra, is_signaling(algebra, a), part_of(algebra, classes, 0, 1), part_of(algebra, classes, 1, 1));
  for (uint32_t rank = COUNT_OF(limits); rank--;) {
    Word is_asked = pick(algebra, top_bit(algebra, a), part_of(algebra, classes, 5 - rank, 1),
                         part_of(algebra, classes, 6 + rank, 1));
    found = pick(algebra, is_within(algebra, a, limits[rank]), is_asked, found);
  }
  return found;
}

// A NaN is quiet, and its sign and payload may be anything.
MEANING Element as_float(Algebra *algebra, Word bits) {
  return (Element){bits, pick(algebra, is_nan(algebra, bits), like(algebra, bits, ~quiet_bits(word_width(bits))),
                              like(algebra, bits, 0))};
}

// A NaN gives way to a number. The IR leaves open the sign of a zero, and what a signaling NaN does.
MEANING Element extreme(Algebra *algebra, const Operation *operation, Word a, Word b) {
  Word is_better = operation->primitive == DO_FMINNUM ? comes_before(algebra, a, b) : comes_before(algebra, b, a);
  Word if_nan = pick(algebra, is_nan(algebra, b), like(algebra, a, quiet_bits(word_width(a))), b);
  Element result = as_float(algebra, pick(algebra, is_nan(algebra, a), if_nan,
                                          pick(algebra, BASIC(OR, is_nan(algebra, b), is_better), a, b)));
  if (!operation->is_from_input) return result;
  result.undefined =
      pick(algebra, are_zeros(algebra, a, b), like(algebra, a, ~ones(word_width(a) - 1)), result.undefined);
  return undefined_if(algebra, BASIC(OR, is_signaling(algebra, a), is_signaling(algebra, b)), result);
}

// Whether the float, rounded toward zero, is an integer of this width.
MEANING Word fits_integer(Algebra *algebra, Word a, uint32_t width, bool is_signed) {
  uint32_t fraction = fraction_bits(word_width(a)), power = width - is_signed;
  Bits infinity = infinity_bits(word_width(a)), bias = infinity >> fraction >> 1;
  Bits above = power > bias ? infinity : (bias + power) << fraction;
  Bits below = power > bias ? infinity : above + ((Bits)1 << (fraction - smaller(power, fraction)));
  return pick(algebra, top_bit(algebra, a), is_within(algebra, a, is_signed ? below : bias << fraction),
              is_within(algebra, a, above));
}

MEANING Element to_integer(const Operands *operands, const Word inputs[3]) {
  Algebra *algebra = operands->algebra;
  Operation plain = *operands->operation;
  bool saturates = plain.primitive >= DO_FPTOSI_SAT,
       is_signed = plain.primitive == DO_FPTOSI || plain.primitive == DO_FPTOSI_SAT;
  plain.primitive = is_signed ? DO_FPTOSI : DO_FPTOUI;
  Word whole = float_result(algebra, &plain, inputs, operands->immediate),
       fits = fits_integer(algebra, inputs[0], plain.width, is_signed);
  if (!saturates) return poison_if(algebra, inverted(algebra, fits), defined(algebra, whole));
  Word highest = like(algebra, whole, ones(plain.width - is_signed));
  Word nearest = pick(algebra, top_bit(algebra, inputs[0]), inverted(algebra, highest), highest);
  return defined(
      algebra, pick(algebra, fits, whole, pick(algebra, is_nan(algebra, inputs[0]), like(algebra, whole, 0), nearest)));
}

MEANING Element exact_float(const Operands *operands, Word inputs[3]) {
  Algebra *algebra = operands->algebra;
  Operation operation = *operands->operation;
  Word immediate = operands->immediate;
  switch (operation.primitive) {
    case DO_FCMP:
      return defined(algebra,
                     fitted(algebra, compare_floats(algebra, immediate, inputs[0], inputs[1]), operation.width, false));
    case DO_IS_FPCLASS:
      return defined(algebra, fitted(algebra, is_in_classes(algebra, immediate, inputs[0]), operation.width, false));
    case DO_FMINNUM:
    case DO_FMAXNUM: return extreme(algebra, &operation, inputs[0], inputs[1]);
    case DO_FPTOSI:
    case DO_FPTOUI:
    case DO_FPTOSI_SAT:
    case DO_FPTOUI_SAT: return to_integer(operands, inputs);
    case DO_FSUB:
      operation.primitive = DO_FADD;
      inputs[1] =
          side_by_side(algebra, unsigned_part(algebra, inputs[1]), inverted(algebra, top_bit(algebra, inputs[1])));
      break;
    default: break;
  }
  Word result = float_result(algebra, &operation, inputs, immediate);
  if (gives_float(&operation)) return as_float(algebra, result);
  return poison_if(algebra, inverted(algebra, is_finite(algebra, inputs[0])), defined(algebra, result));
}

// The IR allows a subnormal to be flushed, and does not promise it. So what depends on one is then left open.
MEANING Word flushed(Algebra *algebra, Word flushes, Word a, Word *is_open) {
  if (is_surely_zero(flushes)) return a;
  Word is_lost = BASIC(AND, flushes, is_subnormal(algebra, a));
  *is_open = BASIC(OR, *is_open, is_lost);
  return pick(algebra, is_lost, side_by_side(algebra, word_of(algebra, word_width(a) - 1, 0), top_bit(algebra, a)), a);
}

// An input that is surely a NaN is no less known for its payload.
MEANING Word is_vague_float(Algebra *algebra, Element a) {
  if (is_surely_zero(a.undefined)) return word_of(algebra, 1, 0);
  Word quiet = like(algebra, a.bits, quiet_bits(word_width(a.bits)));
  Word sure = BASIC(AND, BASIC(AND, a.bits, inverted(algebra, a.undefined)), quiet);
  return BASIC(AND, is_nonzero(algebra, a.undefined), differ(algebra, sure, quiet));
}

MEANING Word breaks_float_promise(Algebra *algebra, uint32_t flags, Word a) {
  Word is_broken = flags & WEIR_FLAG_NNAN ? is_nan(algebra, a) : word_of(algebra, 1, 0);
  if (!(flags & WEIR_FLAG_NINF)) return is_broken;
  return BASIC(OR, is_broken, inverted(algebra, BASIC(OR, is_finite(algebra, a), is_nan(algebra, a))));
}

MEANING Element float_primitive(const Operands *operands) {
  Algebra *algebra = operands->algebra;
  const Operation *operation = operands->operation;
  Word is_vague = word_of(algebra, 1, 0), is_open = is_vague, inputs[3];
  for (uint32_t index = 0; index < 3; index++) {
    Element input = operands->inputs[index];
    inputs[index] = input.bits;
    if (!operation->widths[index]) continue;
    if (!takes_float(operation, index)) {
      is_vague = BASIC(OR, is_vague, is_nonzero(algebra, input.undefined));
      continue;
    }
    is_vague = BASIC(OR, is_vague, is_vague_float(algebra, input));
    is_vague = BASIC(OR, is_vague, breaks_float_promise(algebra, operation->promises, input.bits));
    if (operation->primitive != DO_IS_FPCLASS)
      inputs[index] = flushed(algebra, operands->flushes_inputs, input.bits, &is_open);
  }
  Element result = exact_float(operands, inputs);
  if (gives_float(operation)) {
    result.bits = flushed(algebra, operands->flushes_result, result.bits, &is_open);
    is_vague = BASIC(OR, is_vague, breaks_float_promise(algebra, operation->promises, result.bits));
    if (operation->promises & WEIR_FLAG_NSZ)
      result.undefined = pick(algebra, is_within(algebra, result.bits, 1),
                              like(algebra, result.bits, ~ones(operation->width - 1)), result.undefined);
  }
  return undefined_if(algebra, operation->is_reference ? BASIC(OR, is_vague, is_open) : is_vague, result);
}

#undef MEANING
