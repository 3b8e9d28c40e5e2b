// The primitives on the bits of one element. Undefined bits spread as they do in the simulator.
#include "gen/prove/terms.h"

enum { EQ = 32, NE, UGT, UGE, ULT, ULE, SGT, SGE, SLT, SLE };

static Term binary(Query *query, const char *name, Term a, Term b, uint32_t width) {
  bool commutes = weir_is_one_of(weir_text(name), "bvadd bvmul bvand bvor bvxor") && strcmp(a, b) > 0;
  return term(query, width, "(%s %s %s)", name, commutes ? b : a, commutes ? a : b);
}

static Term either_undefined(Query *query, Symbolic a, Symbolic b) {
  if (!a.undefined || !b.undefined) return a.undefined ? a.undefined : b.undefined;
  return binary(query, "bvor", a.undefined, b.undefined, a.width);
}

static Symbolic depending_on_all(Query *query, Symbolic result, Symbolic a, Symbolic b) {
  return unless_vague(query, is_vague(query, b), unless_vague(query, is_vague(query, a), result));
}

// A carry goes only upward.
static Symbolic arithmetic(Query *query, const char *name, Symbolic a, Symbolic b) {
  Term undefined = either_undefined(query, a, b);
  if (undefined) undefined = term(query, a.width, "(bvor %s (bvneg %s))", undefined, undefined);
  return (Symbolic){binary(query, name, a.bits, b.bits, a.width), undefined, a.width};
}

// A defined 0 decides a conjunction, and a defined 1 a disjunction.
static Symbolic logic(Query *query, bool is_conjunction, Symbolic a, Symbolic b) {
  Term undefined = either_undefined(query, a, b),
       flip = is_conjunction ? number_term(query, a.width, 0) : ones_term(query, a.width);
  if (undefined) {
    undefined = term(query, a.width, "(bvand %s (bvor (bvxor %s %s) %s) (bvor (bvxor %s %s) %s))", undefined, a.bits,
                     flip, undefined_bits(query, a), b.bits, flip, undefined_bits(query, b));
  }
  return (Symbolic){binary(query, is_conjunction ? "bvand" : "bvor", a.bits, b.bits, a.width), undefined, a.width};
}

static Symbolic shifted(Query *query, const char *name, Symbolic a, Term amount) {
  return (Symbolic){binary(query, name, a.bits, amount, a.width),
                    a.undefined ? binary(query, name, a.undefined, amount, a.width) : NULL, a.width};
}

static Symbolic shift(Query *query, const char *name, Symbolic a, Symbolic amount) {
  Symbolic wide = resized(query, amount, larger(amount.width, 32), false);
  Term is_too_far = term(query, 0, "(bvuge %s %s)", wide.bits, number_term(query, wide.width, a.width));
  Symbolic result = shifted(query, name, a, resized(query, amount, a.width, false).bits);
  return unless_vague(query, is_vague(query, amount), unless_poison(query, is_too_far, result));
}

static Symbolic funnel(Query *query, bool is_left, const Symbolic inputs[3]) {
  uint32_t width = inputs[0].width;
  Symbolic amount = resized(query, inputs[2], larger(inputs[2].width, 32), false),
           both = joined(query, inputs[1], inputs[0]);
  amount.bits = binary(query, "bvurem", amount.bits, number_term(query, amount.width, width), amount.width);
  if (amount.undefined && !(width & (width - 1)))
    amount.undefined =
        binary(query, "bvand", amount.undefined, number_term(query, amount.width, width - 1), amount.width);
  Symbolic moved = shifted(query, is_left ? "bvshl" : "bvlshr", both, resized(query, amount, 2 * width, false).bits);
  return unless_vague(query, is_vague(query, amount), bits_at(query, moved, is_left ? width : 0, width));
}

static Symbolic high_product(Query *query, Symbolic a, Symbolic b, bool is_signed) {
  Term product = binary(query, "bvmul", resized(query, a, 2 * a.width, is_signed).bits,
                        resized(query, b, 2 * a.width, is_signed).bits, 2 * a.width);
  return depending_on_all(query, bits_at(query, plain(product, 2 * a.width), a.width, a.width), a, b);
}

static Term sign_bit(Query *query, uint32_t width) {
  return text_of(query, "(bvnot (bvlshr %s (_ bv1 %u)))", ones_term(query, width), width);
}

static Symbolic divide(Query *query, const char *name, Symbolic a, Symbolic b) {
  Term overflows = name[2] == 'u' ? "false"
                                  : text_of(query, "(and (= %s %s) (= %s %s))", a.bits, sign_bit(query, a.width),
                                            b.bits, ones_term(query, a.width));
  Term has_no_result = term(query, 0, "(or (= %s %s) %s)", b.bits, number_term(query, a.width, 0), overflows);
  Term result = query->is_exact ? binary(query, name, a.bits, b.bits, a.width)
                                : some_function(query, a.width, name, (Symbolic[]){a, b}, 2);
  query->has_abstracted = true;
  return depending_on_all(query, unless_poison(query, has_no_result, plain(result, a.width)), a, b);
}

static Term comparison(Query *query, int64_t predicate, Symbolic a, Symbolic b) {
  static const char *const names[] = {"=",     "distinct", "bvugt", "bvuge", "bvult",
                                      "bvule", "bvsgt",    "bvsge", "bvslt", "bvsle"};
  if (predicate < EQ || predicate > SLE) longjmp(query->stop, ENCODING_GIVES_UP);
  return binary(query, names[predicate - EQ], a.bits, b.bits, 0);
}

static Symbolic choose(Query *query, int64_t predicate, Symbolic a, Symbolic b, Symbolic then, Symbolic otherwise) {
  return depending_on_all(query, either(query, comparison(query, predicate, a, b), then, otherwise), a, b);
}

static Symbolic reversed(Query *query, Symbolic a, uint32_t unit) {
  Symbolic result = {0};
  if (a.width % unit) longjmp(query->stop, ENCODING_GIVES_UP);
  for (uint32_t at = a.width; at; at -= unit) result = joined(query, result, bits_at(query, a, at - unit, unit));
  return result;
}

// By halves, which is how rules count too.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the width.
static Term count_of(Query *query, Primitive primitive, Symbolic a) {
  enum { WIDTH = 14 };
  if (a.width == 1)
    return term(query, WIDTH, "((_ zero_extend %d) (bvxor %s #b%d))", WIDTH - 1, a.bits, primitive != DO_CTPOP);
  uint32_t half = 1U << (63 - leading_zeros(a.width - 1));
  Symbolic parts[] = {bits_at(query, a, 0, half), bits_at(query, a, half, a.width - half)};
  Symbolic first = parts[primitive == DO_CTLZ], second = parts[primitive != DO_CTLZ];
  Term near = count_of(query, primitive, first), far = count_of(query, primitive, second);
  if (primitive == DO_CTPOP) return binary(query, "bvadd", near, far, WIDTH);
  return term(query, WIDTH, "(ite (= %s %s) (bvadd %s %s) %s)", first.bits, number_term(query, first.width, 0),
              number_term(query, WIDTH, first.width), far, near);
}

static Symbolic count_bits(Query *query, Primitive primitive, Symbolic a, uint32_t width) {
  Primitive kind = primitive == DO_CTLZ_ZERO_UNDEF ? DO_CTLZ : primitive == DO_CTTZ_ZERO_UNDEF ? DO_CTTZ : primitive;
  Symbolic count = resized(query, plain(count_of(query, kind, plain(a.bits, a.width)), 14), width, false);
  if (kind != primitive)
    count = unless_poison(query, term(query, 0, "(= %s %s)", a.bits, number_term(query, a.width, 0)), count);
  return unless_vague(query, is_vague(query, a), count);
}

// An offset or a mask that is narrower than its pointer leaves the pointer's high bits alone.
static Symbolic on_low_bits(Query *query, Primitive primitive, Symbolic pointer, Symbolic other) {
  uint32_t width = smaller(pointer.width, other.width);
  Symbolic a = bits_at(query, pointer, 0, width), b = bits_at(query, other, 0, width);
  Symbolic low = primitive == DO_PTR_ADD ? arithmetic(query, "bvadd", a, b) : logic(query, true, a, b);
  return width < pointer.width ? joined(query, low, bits_at(query, pointer, width, pointer.width - width)) : low;
}

static Symbolic with_sign(Query *query, Symbolic a, Symbolic sign) {
  return a.width > 1 ? joined(query, bits_at(query, a, 0, a.width - 1), sign) : sign;
}

static Symbolic on_sign(Query *query, Primitive primitive, Symbolic a, Symbolic b) {
  Symbolic sign = primitive == DO_FCOPYSIGN ? bits_at(query, b, b.width - 1, 1) : bits_at(query, a, a.width - 1, 1);
  if (primitive == DO_FNEG) sign.bits = term(query, 1, "(bvnot %s)", sign.bits);
  return with_sign(query, a, primitive == DO_FABS ? plain("#b0", 1) : sign);
}

Symbolic encode_integer(Query *query, const Operation *operation, const Symbolic inputs[3]) {
  Symbolic a = inputs[0], b = inputs[1], zero = plain(number_term(query, a.width, 0), a.width);
  uint32_t width = operation->width;
  switch (operation->primitive) {
    case DO_ADD: return arithmetic(query, "bvadd", a, b);
    case DO_SUB: return arithmetic(query, "bvsub", a, b);
    case DO_MUL: return arithmetic(query, "bvmul", a, b);
    case DO_PTR_ADD:
    case DO_PTRMASK: return on_low_bits(query, operation->primitive, a, b);
    case DO_UMULH:
    case DO_SMULH: return high_product(query, a, b, operation->primitive == DO_SMULH);
    case DO_UDIV: return divide(query, "bvudiv", a, b);
    case DO_SDIV: return divide(query, "bvsdiv", a, b);
    case DO_UREM: return divide(query, "bvurem", a, b);
    case DO_SREM: return divide(query, "bvsrem", a, b);
    case DO_AND:
    case DO_OR: return logic(query, operation->primitive == DO_AND, a, b);
    case DO_XOR: return (Symbolic){binary(query, "bvxor", a.bits, b.bits, width), either_undefined(query, a, b), width};
    case DO_SHL: return shift(query, "bvshl", a, b);
    case DO_LSHR: return shift(query, "bvlshr", a, b);
    case DO_ASHR: return shift(query, "bvashr", a, b);
    case DO_FSHL:
    case DO_FSHR: return funnel(query, operation->primitive == DO_FSHL, inputs);
    case DO_UMIN: return choose(query, ULT, a, b, a, b);
    case DO_UMAX: return choose(query, UGT, a, b, a, b);
    case DO_SMIN: return choose(query, SLT, a, b, a, b);
    case DO_SMAX: return choose(query, SGT, a, b, a, b);
    case DO_ABS: return choose(query, SLT, a, zero, arithmetic(query, "bvsub", zero, a), a);
    case DO_ICMP:
      return resized(query, choose(query, operation->immediate, a, b, plain("#b1", 1), plain("#b0", 1)), width, false);
    case DO_BSWAP: return reversed(query, a, 8);
    case DO_BITREVERSE: return reversed(query, a, 1);
    case DO_TRUNC:
    case DO_ANYEXT: return bits_at(query, a, 0, width);
    case DO_ZEXT:
    case DO_INTTOPTR:
    case DO_PTRTOINT: return resized(query, a, width, false);
    case DO_SEXT: return resized(query, a, width, true);
    case DO_SEXT_INREG:
      if ((uint64_t)operation->immediate - 1 >= width) return garbage(query, width);
      return resized(query, bits_at(query, a, 0, (uint32_t)operation->immediate), width, true);
    case DO_FNEG:
    case DO_FABS:
    case DO_FCOPYSIGN: return on_sign(query, operation->primitive, a, b);
    case DO_CTLZ:
    case DO_CTTZ:
    case DO_CTLZ_ZERO_UNDEF:
    case DO_CTTZ_ZERO_UNDEF:
    case DO_CTPOP: return count_bits(query, operation->primitive, a, width);
    default: longjmp(query->stop, ENCODING_GIVES_UP);
  }
}
