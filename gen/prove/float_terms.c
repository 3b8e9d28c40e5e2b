// The floating-point primitives on one element.
//
// Most rules only hand an operation on, so arithmetic is first taken to be some function of its operands' bits. Only if
// that proves nothing is it IEEE 754's, which costs the solver far more.
#include "gen/prove/terms.h"

static uint32_t fraction_bits(uint32_t width) { return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 112; }

static Term format_of(Query *query, uint32_t width) {
  if (width != 16 && width != 32 && width != 64 && width != 128) longjmp(query->stop, ENCODING_GIVES_UP);
  return text_of(query, "%u %u", width - 1 - fraction_bits(width), fraction_bits(width) + 1);
}

static Term real(Query *query, Symbolic a) {
  return text_of(query, "((_ to_fp %s) %s)", format_of(query, a.width), a.bits);
}
static Term is_class(Query *query, const char *name, Symbolic a) {
  return term(query, 0, "(fp.is%s %s)", name, real(query, a));
}
static Term is_bit_set(Query *query, Symbolic a, uint32_t bit) {
  return text_of(query, "(= ((_ extract %u %u) %s) #b1)", bit, bit, a.bits);
}

// The bits that every quiet NaN has set.
static Term quiet_bits(Query *query, uint32_t width) {
  uint32_t low = fraction_bits(width) - 1;
  return text_of(query, "(concat #b0 %s (_ bv0 %u))", ones_term(query, width - 1 - low), low);
}

static Term is_signaling(Query *query, Symbolic a) {
  return term(query, 0, "(and %s (not %s))", is_class(query, "NaN", a),
              is_bit_set(query, a, fraction_bits(a.width) - 1));
}

// A NaN's sign and payload may be anything.
static Symbolic some_nan(Query *query, uint32_t width, const char *key) {
  return (Symbolic){term(query, width, "(bvor %s %s)", unknown(query, width, key), quiet_bits(query, width)),
                    query->is_reference ? text_of(query, "(bvnot %s)", quiet_bits(query, width)) : NULL, width};
}

static Symbolic encoded(Query *query, uint32_t width, Term number) {
  Symbolic bits = plain(term(query, width, "(fp.to_ieee_bv %s)", number), width);
  return either(query, term(query, 0, "(fp.isNaN %s)", number), some_nan(query, width, bits.bits), bits);
}

// ---- What needs no arithmetic

static Symbolic truth(Query *query, Term condition, uint32_t width) {
  return resized(query, either(query, condition, plain("#b1", 1), plain("#b0", 1)), width, false);
}

static Term compare(Query *query, int64_t predicate, Symbolic a, Symbolic b) {
  static const char *const outcomes[] = {"eq", "gt", "lt"};
  Buffer any = {.arena = query->arena};
  for (uint32_t bit = 0; bit < COUNT_OF(outcomes); bit++) {
    if (predicate >> bit & 1) weir_put_format(&any, " (fp.%s %s %s)", outcomes[bit], real(query, a), real(query, b));
  }
  if (predicate & 8) weir_put_format(&any, " %s %s", is_class(query, "NaN", a), is_class(query, "NaN", b));
  return term(query, 0, "(or false%s)", weir_buffer_string(&any));
}

static Term is_in_classes(Query *query, int64_t classes, Symbolic a) {
  static const char *const ranks[] = {"Zero", "Subnormal", "Normal", "Infinite"};
  Term is_negative = is_bit_set(query, a, a.width - 1);
  Buffer any = {.arena = query->arena};
  if (classes & 1) weir_put_format(&any, " %s", is_signaling(query, a));
  if (classes & 2) weir_put_format(&any, " (and %s (not %s))", is_class(query, "NaN", a), is_signaling(query, a));
  for (uint32_t rank = 0; rank < COUNT_OF(ranks); rank++) {
    if (classes & 0x20 >> rank) weir_put_format(&any, " (and %s %s)", is_class(query, ranks[rank], a), is_negative);
    if (classes & 0x40 << rank)
      weir_put_format(&any, " (and %s (not %s))", is_class(query, ranks[rank], a), is_negative);
  }
  return term(query, 0, "(or false%s)", weir_buffer_string(&any));
}

// -0 is less than +0, and a NaN gives way to a number. The IR leaves open the sign of a zero, and what a signaling NaN
// does.
static Symbolic extreme(Query *query, const Operation *operation, Symbolic a, Symbolic b) {
  Term is_less = text_of(query, "(or (fp.lt %s %s) (and (fp.eq %s %s) %s))", real(query, a), real(query, b),
                         real(query, a), real(query, b), is_bit_set(query, a, a.width - 1));
  Term takes_first = term(query, 0, "(or %s (and (not %s) (= %s %s)))", is_class(query, "NaN", b),
                          is_class(query, "NaN", a), is_less, operation->primitive == DO_FMINNUM ? "true" : "false");
  Symbolic result = either(query, takes_first, plain(a.bits, a.width), plain(b.bits, b.width));
  result = either(query, is_class(query, "NaN", result), some_nan(query, a.width, result.bits), result);
  if (!operation->is_from_input || !query->is_reference) return result;
  result.undefined = term(query, a.width, "(ite (and %s %s) (concat #b1 (_ bv0 %u)) %s)", is_class(query, "Zero", a),
                          is_class(query, "Zero", b), a.width - 1, result.undefined);
  return unless_vague(query, term(query, 0, "(or %s %s)", is_signaling(query, a), is_signaling(query, b)), result);
}

// ---- Arithmetic

static Symbolic to_integer(Query *query, const Operation *operation, Symbolic a) {
  Primitive primitive = operation->primitive;
  bool is_signed = primitive == DO_FPTOSI || primitive == DO_FPTOSI_SAT;
  uint32_t width = operation->width;
  Term whole = text_of(query, "(fp.roundToIntegral RTZ %s)", real(query, a));
  Term limit = text_of(query, "((_ to_fp_unsigned %s) RNE (concat #b1 (_ bv0 %u)))", format_of(query, a.width),
                       width - is_signed);
  if (width == 1 && is_signed) longjmp(query->stop, ENCODING_GIVES_UP);
  Term is_outside = term(
      query, 0, "(or (fp.isInfinite %s) (not (and (fp.lt %s %s) (fp.geq %s %s))))", whole, whole, limit, whole,
      is_signed ? text_of(query, "(fp.neg %s)", limit) : text_of(query, "(_ +zero %s)", format_of(query, a.width)));
  Symbolic exact = plain(term(query, width, "((_ fp.to_%cbv %u) RTZ %s)", is_signed ? 's' : 'u', width, whole), width);
  if (primitive == DO_FPTOSI || primitive == DO_FPTOUI) return unless_poison(query, is_outside, exact);
  Term highest = term(query, width, "(bvlshr %s %s)", ones_term(query, width), number_term(query, width, is_signed));
  Term nearest = term(query, width, "(ite %s %s (ite %s (bvnot %s) %s))", is_class(query, "NaN", a),
                      number_term(query, width, 0), is_bit_set(query, a, a.width - 1), highest, highest);
  return either(query, is_outside, plain(nearest, width), exact);
}

// NULL where the solver has no such operation, or would not finish with it.
static Term exact_result(Query *query, const Operation *operation, const Symbolic inputs[3]) {
  static const char *const roundings[] = {"RTP", "RTN", "RTZ", "RNA", "RNE"};
  Symbolic a = inputs[0], b = inputs[1];
  Term format = format_of(query, operation->width);
  switch (operation->primitive) {
    case DO_FADD: return text_of(query, "(fp.add RNE %s %s)", real(query, a), real(query, b));
    case DO_FMUL: return text_of(query, "(fp.mul RNE %s %s)", real(query, a), real(query, b));
    case DO_FCANONICALIZE: return real(query, a);
    case DO_FCEIL:
    case DO_FFLOOR:
    case DO_INTRINSIC_TRUNC:
    case DO_INTRINSIC_ROUND:
    case DO_INTRINSIC_ROUNDEVEN:
      return text_of(query, "(fp.roundToIntegral %s %s)", roundings[operation->primitive - DO_FCEIL], real(query, a));
    case DO_FPEXT:
    case DO_FPTRUNC: return text_of(query, "((_ to_fp %s) RNE %s)", format, real(query, a));
    case DO_SITOFP: return text_of(query, "((_ to_fp %s) RNE %s)", format, resized(query, a, a.width + 1, true).bits);
    case DO_UITOFP: return text_of(query, "((_ to_fp_unsigned %s) RNE %s)", format, a.bits);
    default: return NULL;
  }
}

static bool gives_integer(Primitive primitive) { return primitive >= DO_FPTOSI && primitive <= DO_FPTOUI_SAT; }

// Factors and terms go in the order of their bits, so that their order as operands does not matter.
static Symbolic abstract_result(Query *query, const Operation *operation, const Symbolic inputs[3]) {
  Primitive primitive = operation->primitive;
  Symbolic arguments[3] = {inputs[0], inputs[1], inputs[2]};
  uint32_t count = 1U + (inputs[1].width != 0) + (inputs[2].width != 0);
  if (primitive == DO_FADD || primitive == DO_FMUL || primitive == DO_FMA) {
    Term is_in_order = term(query, 0, "(bvule %s %s)", inputs[0].bits, inputs[1].bits);
    arguments[0] = either(query, is_in_order, inputs[0], inputs[1]);
    arguments[1] = either(query, is_in_order, inputs[1], inputs[0]);
  }
  Term name = text_of(query, "%d.%u.%lld", primitive, operation->result, (long long)operation->immediate);
  return plain(some_function(query, operation->width, name, arguments, count), operation->width);
}

static Symbolic arithmetic(Query *query, const Operation *operation, const Symbolic inputs[3]) {
  if (query->is_exact && gives_integer(operation->primitive)) return to_integer(query, operation, inputs[0]);
  Term exact = gives_integer(operation->primitive) || operation->primitive == DO_FFREXP
                   ? NULL
                   : exact_result(query, operation, inputs);
  if (query->is_exact && exact) return encoded(query, operation->width, exact);
  query->has_abstracted = true;
  query->is_too_hard |= !exact && !gives_integer(operation->primitive);
  return abstract_result(query, operation, inputs);
}

// An input that is surely a NaN is no less known for its payload.
static Term is_vague_float(Query *query, Symbolic a) {
  if (!a.undefined) return NULL;
  Term quiet = quiet_bits(query, a.width);
  return term(query, 0, "(and %s (distinct (bvand %s (bvnot %s) %s) %s))", is_vague(query, a), a.bits, a.undefined,
              quiet, quiet);
}

Symbolic encode_float(Query *query, const Operation *operation, const Symbolic inputs[3]) {
  Operation changed = *operation;
  Symbolic operands[3] = {inputs[0], inputs[1], inputs[2]}, result;
  if (changed.primitive == DO_FSUB) {
    operands[1] =
        encode_integer(query, &(Operation){.primitive = DO_FNEG, .width = changed.width}, (Symbolic[3]){inputs[1]});
    changed.primitive = DO_FADD;
  }
  switch (changed.primitive) {
    case DO_FCMP: result = truth(query, compare(query, changed.immediate, inputs[0], inputs[1]), changed.width); break;
    case DO_IS_FPCLASS: result = truth(query, is_in_classes(query, changed.immediate, inputs[0]), changed.width); break;
    case DO_FMINNUM:
    case DO_FMAXNUM: result = extreme(query, &changed, inputs[0], inputs[1]); break;
    default: result = arithmetic(query, &changed, operands);
  }
  for (uint32_t index = 0; index < 3 && inputs[index].width; index++) {
    bool is_integer = changed.primitive >= DO_SITOFP || (changed.primitive == DO_FLDEXP && index);
    result =
        unless_vague(query, is_integer ? is_vague(query, inputs[index]) : is_vague_float(query, inputs[index]), result);
  }
  return result;
}
