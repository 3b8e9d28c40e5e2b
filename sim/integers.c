// Operations on the bits of one element. Each says which bits of its result are undefined, erring toward more.
#include "sim/internal.h"

enum { EQ = 32, NE, UGT, UGE, ULT, ULE, SGT, SGE, SLT, SLE };

static Number unknown(const Operation *operation) {
  return (Number){(Bits)mix(operation->garbage, 1) << 64 | operation->garbage, ~(Bits)0};
}
static Number depending_on_all(Bits bits, Bits undefined) { return (Number){bits, undefined ? ~(Bits)0 : 0}; }

// A carry goes only upward.
static Number depending_on_lower(Bits bits, Bits undefined) { return (Number){bits, undefined | (0 - undefined)}; }

static Number conjunction(Number a, Number b) {
  return (Number){a.bits & b.bits, (a.undefined | b.undefined) & (a.bits | a.undefined) & (b.bits | b.undefined)};
}

static Number disjunction(Number a, Number b) {
  return (Number){a.bits | b.bits, (a.undefined | b.undefined) & (~a.bits | a.undefined) & (~b.bits | b.undefined)};
}

static Number sign_extended(Number a, uint32_t width) {
  return (Number){(Bits)as_signed(a.bits, width), (Bits)as_signed(a.undefined, width)};
}

static Number shifted(Primitive primitive, Number a, uint32_t amount, uint32_t width) {
  if (amount >= width) return (Number){0, 0};
  if (primitive == DO_SHL) return (Number){a.bits << amount, a.undefined << amount};
  a = (Number){a.bits >> amount, a.undefined >> amount};
  return primitive == DO_ASHR ? sign_extended(a, width - amount) : a;
}

static Number shift(const Operation *operation) {
  Number amount = operation->inputs[1];
  if (amount.bits >= operation->width) return unknown(operation);
  Number result = shifted(operation->primitive, operation->inputs[0], (uint32_t)amount.bits, operation->width);
  return amount.undefined ? (Number){result.bits, ~(Bits)0} : result;
}

static Number funnel(const Operation *operation) {
  uint32_t width = operation->width, amount = (uint32_t)(operation->inputs[2].bits % width);
  if (operation->primitive == DO_FSHR) amount = width - amount;
  Number result = disjunction(shifted(DO_SHL, operation->inputs[0], amount, width),
                              shifted(DO_LSHR, operation->inputs[1], width - amount, width));
  return operation->inputs[2].undefined & (width & (width - 1) ? ~(Bits)0 : width - 1) ? (Number){result.bits, ~(Bits)0}
                                                                                       : result;
}

static Bits high_product(Bits a, Bits b, uint32_t width, bool is_signed) {
  Bits low = a * b, middle = (a >> 64) * (uint64_t)b + ((Bits)(uint64_t)a * (uint64_t)b >> 64);
  Bits high = (a >> 64) * (b >> 64) + (middle >> 64) + (((uint64_t)a * (b >> 64) + (uint64_t)middle) >> 64);
  Bits result = width == MAX_ELEMENT_BITS ? high : high << (MAX_ELEMENT_BITS - width) | low >> width;
  if (is_signed && as_signed(a, width) < 0) result -= b;
  return is_signed && as_signed(b, width) < 0 ? result - a : result;
}

static Number divide(const Operation *operation) {
  Number a = operation->inputs[0], b = operation->inputs[1];
  SignedBits x = as_signed(a.bits, operation->width), y = as_signed(b.bits, operation->width);
  bool is_signed = operation->primitive == DO_SDIV || operation->primitive == DO_SREM;
  if (!b.bits || (is_signed && y == -1 && a.bits == (Bits)1 << (operation->width - 1))) return unknown(operation);
  Bits quotient = is_signed ? (Bits)(x / y) : a.bits / b.bits;
  bool wants_quotient = operation->primitive == DO_UDIV || operation->primitive == DO_SDIV;
  return depending_on_all(wants_quotient ? quotient : a.bits - quotient * b.bits, a.undefined | b.undefined);
}

// The highest defined bit in which the two differ decides, if no undefined one is above it.
static Number compare(int64_t predicate, Number a, Number b, uint32_t width) {
  Bits undefined = a.undefined | b.undefined, different = (a.bits ^ b.bits) & ~undefined;
  Bits flip = predicate >= SGT ? (Bits)1 << (width - 1) : 0, x = a.bits ^ flip, y = b.bits ^ flip;
  if (predicate <= NE) return (Number){(x == y) == (predicate == EQ), undefined && !different};
  bool is_greater = (predicate - UGT) % 4 < 2, holds = x == y ? (predicate - UGT) % 2 : (x > y) == is_greater;
  return (Number){holds, undefined > different};
}

static Number extreme(const Operation *operation, int64_t predicate) {
  Number first = compare(predicate, operation->inputs[0], operation->inputs[1], operation->width),
         chosen = operation->inputs[!first.bits];
  return first.undefined ? (Number){chosen.bits, ~(Bits)0} : chosen;
}

static Bits reversed(Bits bits, uint32_t width, uint32_t unit) {
  Bits result = 0;
  for (uint32_t at = 0; at + unit <= width; at += unit) result = result << unit | (bits >> at & ones(unit));
  return result;
}

static Number count_bits(const Operation *operation) {
  Primitive primitive = operation->primitive;
  Number a = operation->inputs[0];
  uint32_t width = operation->widths[0], count = 0;
  if (!a.bits && (primitive == DO_CTLZ_ZERO_UNDEF || primitive == DO_CTTZ_ZERO_UNDEF)) return unknown(operation);
  uint64_t low = (uint64_t)a.bits, high = (uint64_t)(a.bits >> 64);
  if (primitive == DO_CTPOP) {
    count = (uint32_t)(__builtin_popcountll(low) + __builtin_popcountll(high));
  } else if (primitive == DO_CTLZ || primitive == DO_CTLZ_ZERO_UNDEF) {
    count = width - (high ? 128 - leading_zeros(high) : low ? 64 - leading_zeros(low) : 0);
  } else {
    count = low ? trailing_zeros(low) : high ? 64 + trailing_zeros(high) : width;
  }
  return depending_on_all(count, a.undefined);
}

static Number copy_sign(Number a, uint32_t width, Number sign, uint32_t sign_width) {
  Number bit = shifted(DO_SHL, shifted(DO_LSHR, sign, sign_width - 1, sign_width), width - 1, width);
  return disjunction(conjunction(a, (Number){ones(width - 1), 0}), bit);
}

Number weir_integer_operation(const Operation *operation) {
  Number a = operation->inputs[0], b = operation->inputs[1];
  uint32_t width = operation->width, from = operation->widths[0];
  Bits either = a.undefined | b.undefined;
  switch (operation->primitive) {
    case DO_ADD: return depending_on_lower(a.bits + b.bits, either);
    case DO_PTR_ADD:
      return depending_on_lower(
          (a.bits & ~ones(operation->widths[1])) | ((a.bits + b.bits) & ones(operation->widths[1])), either);
    case DO_SUB: return depending_on_lower(a.bits - b.bits, either);
    case DO_MUL: return depending_on_lower(a.bits * b.bits, either);
    case DO_UMULH:
    case DO_SMULH:
      return depending_on_all(high_product(a.bits, b.bits, width, operation->primitive == DO_SMULH), either);
    case DO_UDIV:
    case DO_SDIV:
    case DO_UREM:
    case DO_SREM: return divide(operation);
    case DO_AND: return conjunction(a, b);
    case DO_PTRMASK: return conjunction(a, (Number){b.bits | ~ones(operation->widths[1]), b.undefined});
    case DO_OR: return disjunction(a, b);
    case DO_XOR: return (Number){a.bits ^ b.bits, either};
    case DO_SHL:
    case DO_LSHR:
    case DO_ASHR: return shift(operation);
    case DO_FSHL:
    case DO_FSHR: return funnel(operation);
    case DO_UMIN: return extreme(operation, ULT);
    case DO_UMAX: return extreme(operation, UGT);
    case DO_SMIN: return extreme(operation, SLT);
    case DO_SMAX: return extreme(operation, SGT);
    case DO_ABS: return depending_on_all(as_signed(a.bits, width) < 0 ? 0 - a.bits : a.bits, a.undefined);
    case DO_BSWAP: return (Number){reversed(a.bits, width, 8), reversed(a.undefined, width, 8)};
    case DO_BITREVERSE: return (Number){reversed(a.bits, width, 1), reversed(a.undefined, width, 1)};
    case DO_ICMP: return compare(operation->immediate, a, b, from);
    case DO_ANYEXT: return (Number){a.bits | (unknown(operation).bits & ~ones(from)), a.undefined | ~ones(from)};
    case DO_SEXT: return sign_extended(a, from);
    case DO_SEXT_INREG:
      return (uint64_t)operation->immediate - 1 < width ? sign_extended(a, (uint32_t)operation->immediate)
                                                        : unknown(operation);
    case DO_FNEG: return (Number){a.bits ^ (Bits)1 << (width - 1), a.undefined};
    case DO_FABS: return conjunction(a, (Number){ones(width - 1), 0});
    case DO_FCOPYSIGN: return copy_sign(a, width, b, operation->widths[1]);
    default: return operation->primitive >= DO_CTLZ && operation->primitive <= DO_CTPOP ? count_bits(operation) : a;
  }
}

__attribute__((flatten)) void weir_integer_sweep(const Sweep *sweep) {
#define SWEEP(name) \
  case DO_##name: sweep_lanes(sweep, DO_##name, weir_integer_operation); break;
  switch (sweep->operation.primitive) {
    INTEGER_PRIMITIVES(SWEEP)
    default: break;
  }
}
