// Floating-point operations on one element, in the host's arithmetic. Subnormals are always kept.
//
// Double precision has room to round a half or single result of +, -, *, / and square root twice without harm.
#include <math.h>

#include "sim/internal.h"

static uint32_t fraction_bits(uint32_t width) { return width == 16 ? 10 : width == 32 ? 23 : 52; }
static Bits quiet_nan(uint32_t width) { return ones(width - 1) & ~ones(fraction_bits(width) - 1); }

static double decode(Number number, uint32_t width) {
  uint32_t word = (uint32_t)number.bits;
  float single = 0;
  memcpy(&single, &word, sizeof single);
  if (width == 32) return single;
  uint64_t encoding = width == 64 ? (uint64_t)number.bits : weir_convert_float((uint64_t)number.bits, width, 64);
  double real = 0;
  memcpy(&real, &encoding, sizeof real);
  return real;
}

// A NaN's sign and payload may be anything.
static Number encode(double real, uint32_t width) {
  uint64_t encoding = 0;
  if (isnan(real)) return (Number){quiet_nan(width), ~quiet_nan(width)};
  if (width == 32) {
    float single = (float)real;
    uint32_t word = 0;
    memcpy(&word, &single, sizeof word);
    return (Number){word, 0};
  }
  memcpy(&encoding, &real, sizeof real);
  return (Number){width == 64 ? encoding : weir_convert_float(encoding, 64, width), 0};
}

static bool is_vague(Number number, uint32_t width) {
  return number.undefined && (number.bits & ~number.undefined & quiet_nan(width)) != quiet_nan(width);
}

static bool is_signaling(Number number, uint32_t width) {
  return isnan(decode(number, width)) && !(number.bits >> (fraction_bits(width) - 1) & 1);
}

// Leaves undefined the bits that differ within this many units in the last place.
static Number approximately(Number exact, uint32_t width, uint32_t distance) {
  Bits magnitude = exact.bits & ones(width - 1), spread = (magnitude - distance) ^ (magnitude + distance);
  if (exact.undefined) return exact;
  if (magnitude < distance) return (Number){exact.bits, ~(Bits)0};
  while (spread & (spread + 1)) spread |= spread >> 1;
  return (Number){exact.bits, spread};
}

// Rounds to double with the lowest bit set if any were lost, so that a second rounding is right.
static double round_to_odd(long double real, long double lost) {
  double near = (double)real;
  uint64_t encoding = 0;
  long double error = real - near + lost;
  memcpy(&encoding, &near, sizeof near);
  return isfinite(near) && error != 0 && !(encoding & 1) ? nextafter(near, error > 0 ? INFINITY : -INFINITY) : near;
}

// (a * b + c) * 2^power, rounded once.
static double scaled_fma(double a, double b, double c, int power, uint32_t width) {
  if (!power && width > 16) return width == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
  long double sum = fmal(a, b, c), lost = isfinite(sum) ? fmal(a, b, c - sum) : 0;
  if (width < 64) return round_to_odd(ldexpl(sum, power), ldexpl(lost, power));
  int exponent = 0;
  if (lost != 0 && fmodl(ldexpl(frexpl(sum, &exponent), 64), 2) == 0)
    sum = nextafterl(sum, lost > 0 ? INFINITY : -INFINITY);
  return (double)ldexpl(sum, power);
}

// -0 is less than +0, and a NaN gives way to a number.
static double extreme(double a, double b, bool is_minimum) {
  if (isnan(a) || isnan(b)) return isnan(a) ? b : a;
  return (a == b ? signbit(a) != 0 : a < b) == is_minimum ? a : b;
}

static int clamped_exponent(const Operation *operation) {
  SignedBits exponent = as_signed(operation->inputs[1].bits, operation->widths[1]);
  return exponent > 5000 ? 5000 : exponent < -5000 ? -5000 : (int)exponent;
}

static double compute(const Operation *operation, double a, double b, double c) {
  int exponent = 0;
  switch (operation->primitive) {
    case DO_FADD: return a + b;
    case DO_FSUB: return a - b;
    case DO_FMUL: return a * b;
    case DO_FDIV: return a / b;
    case DO_FREM: return fmod(a, b);
    case DO_FMA: return scaled_fma(a, b, c, 0, operation->width);
    case DO_FMA_SCALED: return scaled_fma(a, b, c, (int)operation->immediate, operation->width);
    case DO_FSQRT: return sqrt(a);
    case DO_FMINNUM:
    case DO_FMAXNUM: return extreme(a, b, operation->primitive == DO_FMINNUM);
    case DO_FCEIL: return ceil(a);
    case DO_FFLOOR: return floor(a);
    case DO_INTRINSIC_TRUNC: return trunc(a);
    case DO_INTRINSIC_ROUND: return round(a);
    case DO_INTRINSIC_ROUNDEVEN: return nearbyint(a);
    case DO_FEXP: return exp(a);
    case DO_FEXP2: return exp2(a);
    case DO_FEXP10: return pow(10, a);
    case DO_FLOG: return log(a);
    case DO_FLOG2: return log2(a);
    case DO_FLOG10: return log10(a);
    case DO_FPOW: return pow(a, b);
    case DO_FSIN: return sin(a);
    case DO_FCOS: return cos(a);
    case DO_FLDEXP: return ldexp(a, clamped_exponent(operation));
    case DO_FFREXP: return frexp(a, &exponent);
    default: return a;
  }
}

// What the IR leaves open, for an operation that is in the input.
static Number loosened(const Operation *operation, Number exact, double a, double b) {
  Primitive primitive = operation->primitive;
  uint32_t width = operation->width, rough = 1U << fraction_bits(width) / 2;
  Number anything = {exact.bits, ~(Bits)0};
  bool is_relaxed = operation->flags & (WEIR_FLAG_AFN | WEIR_FLAG_ARCP);
  if (primitive == DO_FMINNUM || primitive == DO_FMAXNUM) {
    if (is_signaling(operation->inputs[0], width) || is_signaling(operation->inputs[1], width)) return anything;
    return a == 0 && b == 0 ? (Number){exact.bits, ~ones(width - 1)} : exact;
  }
  if (primitive == DO_FDIV && is_relaxed)
    return isnormal((float)(1 / b)) && (width > 16 || (fabs(b) < 1e4 && fabs(b) > 1e-4))
               ? approximately(exact, width, 4)
               : anything;
  if (primitive == DO_FSQRT && is_relaxed) return approximately(exact, width, 4);
  if (primitive == DO_FREM)
    return fabs(a / b) < 1024 && isfinite(b) && fabs(fmod(a, b) / b) > 0.01 && fabs(fmod(a, b) / b) < 0.99 && width > 16
               ? exact
               : anything;
  if (primitive == DO_FSIN || primitive == DO_FCOS)
    return fabs(a) < 10 && fabs(decode(exact, width)) > 0.01 ? approximately(exact, width, rough) : anything;
  if (primitive == DO_FPOW) return a != 0 && isfinite(a) && isfinite(b) ? approximately(exact, width, rough) : anything;
  return primitive >= DO_FEXP && primitive <= DO_FLOG10 ? approximately(exact, width, is_relaxed ? rough : 4) : exact;
}

// ---- Results that are not floats

static Bits class_of(Number number, uint32_t width) {
  double real = decode(number, width);
  if (isnan(real)) return is_signaling(number, width) ? 1 : 2;
  bool is_subnormal = !((number.bits & ones(width - 1)) >> fraction_bits(width));
  uint32_t rank = isinf(real) ? 3 : real == 0 ? 0 : is_subnormal ? 1 : 2;
  return signbit(real) ? 0x20U >> rank : 0x40U << rank;
}

static Number to_integer(const Operation *operation, double real) {
  Primitive primitive = operation->primitive;
  bool is_signed = primitive == DO_FPTOSI || primitive == DO_FPTOSI_SAT;
  double whole = trunc(real), limit = ldexp(1, (int)operation->width - is_signed);
  if (whole < limit && whole >= (is_signed ? -limit : 0))
    return (Number){is_signed ? (Bits)(SignedBits)whole : (Bits)whole, 0};
  if (primitive == DO_FPTOSI || primitive == DO_FPTOUI) return (Number){operation->garbage, ~(Bits)0};
  Bits highest = ones(operation->width - is_signed);
  return isnan(real) ? (Number){0, 0} : (Number){real > 0 ? highest : ~highest, 0};
}

static Number from_integer(const Operation *operation) {
  Number a = operation->inputs[0];
  bool is_negative = operation->primitive == DO_SITOFP && as_signed(a.bits, operation->widths[0]) < 0;
  Bits magnitude = is_negative ? 0 - (Bits)as_signed(a.bits, operation->widths[0]) : a.bits;
  double real = operation->width == 64 ? (double)magnitude : (float)magnitude;
  return (Number){encode(is_negative ? -real : real, operation->width).bits, a.undefined ? ~(Bits)0 : 0};
}

static Number other_result(const Operation *operation, double a, double b) {
  int exponent = 0;
  switch (operation->primitive) {
    case DO_FCMP: return (Number){(uint64_t)operation->immediate >> (a == b ? 0 : a > b ? 1 : a < b ? 2 : 3) & 1, 0};
    case DO_IS_FPCLASS:
      return (Number){(class_of(operation->inputs[0], operation->widths[0]) & (uint64_t)operation->immediate) != 0, 0};
    case DO_FFREXP:
      (void)frexp(a, &exponent);
      return isfinite(a) ? (Number){(Bits)(SignedBits)exponent, 0} : (Number){operation->garbage, ~(Bits)0};
    default: return to_integer(operation, a);
  }
}

Number weir_float_operation(const Operation *operation) {
  if (operation->primitive >= DO_SITOFP) return from_integer(operation);
  double reals[3] = {0};
  bool is_undefined = false;
  for (uint32_t index = 0; index < 3 && operation->widths[index]; index++) {
    bool is_exponent = operation->primitive == DO_FLDEXP && index;
    if (!is_exponent) reals[index] = decode(operation->inputs[index], operation->widths[index]);
    is_undefined |= is_exponent ? operation->inputs[index].undefined != 0
                                : is_vague(operation->inputs[index], operation->widths[index]);
  }
  bool is_float = operation->primitive < DO_FCMP && !operation->result;
  Number result = is_float ? encode(compute(operation, reals[0], reals[1], reals[2]), operation->width)
                           : other_result(operation, reals[0], reals[1]);
  if (is_float && operation->is_from_input) result = loosened(operation, result, reals[0], reals[1]);
  return is_undefined ? (Number){result.bits, ~(Bits)0} : result;
}

// The rarer operations share a loop.
__attribute__((flatten)) void weir_float_sweep(const Sweep *sweep) {
#define SWEEP(name) \
  case DO_##name: sweep_lanes(sweep, DO_##name, weir_float_operation); break;
  switch (sweep->operation.primitive) {
    SWEEP(FADD)
    SWEEP(FSUB)
    SWEEP(FMUL)
    SWEEP(FMA)
    SWEEP(FCMP) SWEEP(IS_FPCLASS) default : sweep_lanes(sweep, sweep->operation.primitive, weir_float_operation);
  }
}
