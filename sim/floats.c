// Floating-point operations on one element, in the host's arithmetic. primitives.h adds all that needs none.
//
// Double precision has room to round a half or single result of +, -, *, / and square root twice without harm.
#include <math.h>

#include "sim/internal.h"

static double decode(Bits bits, uint32_t width) {
  uint32_t word = (uint32_t)bits;
  float single = 0;
  memcpy(&single, &word, sizeof single);
  if (width == 32) return single;
  uint64_t encoding = width == 64 ? (uint64_t)bits : weir_convert_float((uint64_t)bits, width, 64);
  double real = 0;
  memcpy(&real, &encoding, sizeof real);
  return real;
}

static Bits encode(double real, uint32_t width) {
  uint64_t encoding = 0;
  if (isnan(real)) return ones(width - 1) & ~ones(fraction_bits(width) - 1);
  if (width == 32) {
    float single = (float)real;
    uint32_t word = 0;
    memcpy(&word, &single, sizeof word);
    return word;
  }
  memcpy(&encoding, &real, sizeof real);
  return width == 64 ? encoding : weir_convert_float(encoding, 64, width);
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

static int clamped_exponent(const Operation *operation) {
  SignedBits exponent = as_signed(operation->inputs[1].bits, operation->widths[1]);
  return exponent > 5000 ? 5000 : exponent < -5000 ? -5000 : (int)exponent;
}

static double compute(const Operation *operation, double a, double b, double c) {
  int exponent = 0;
  switch (operation->primitive) {
    case DO_FADD: return a + b;
    case DO_FMUL: return a * b;
    case DO_FDIV: return a / b;
    case DO_FREM: return fmod(a, b);
    case DO_FMA: return scaled_fma(a, b, c, 0, operation->width);
    case DO_FMA_SCALED: return scaled_fma(a, b, c, (int)operation->immediate, operation->width);
    case DO_FSQRT: return sqrt(a);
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

Number weir_loosened(const Operation *operation, Number exact) {
  Primitive primitive = operation->primitive;
  if (primitive < DO_FDIV || primitive > DO_FCOS) return exact;
  double a = decode(operation->inputs[0].bits, operation->width),
         b = decode(operation->inputs[1].bits, operation->width);
  uint32_t width = operation->width, rough = 1U << smaller(fraction_bits(width) / 2, 31);
  Number anything = {exact.bits, ~(Bits)0};
  bool is_relaxed = operation->flags & (WEIR_FLAG_AFN | WEIR_FLAG_ARCP);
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
    return fabs(a) < 10 && fabs(decode(exact.bits, width)) > 0.01 ? approximately(exact, width, rough) : anything;
  if (primitive == DO_FPOW) return a != 0 && isfinite(a) && isfinite(b) ? approximately(exact, width, rough) : anything;
  return primitive >= DO_FEXP && primitive <= DO_FLOG10 ? approximately(exact, width, is_relaxed ? rough : 4) : exact;
}

// ---- Conversions

static Bits to_integer(double real) {
  if (!(fabs(real) < 0x1p128)) return 0;
  return real < 0 ? 0 - (Bits)-real : (Bits)real;
}

static Bits from_integer(const Operation *operation, Bits a) {
  bool is_negative = operation->primitive == DO_SITOFP && as_signed(a, operation->widths[0]) < 0;
  Bits magnitude = is_negative ? 0 - (Bits)as_signed(a, operation->widths[0]) : a;
  double real = operation->width == 64 ? (double)magnitude : (float)magnitude;
  return encode(is_negative ? -real : real, operation->width);
}

Bits weir_host_float(const Operation *operation, const Bits inputs[3]) {
  if (operation->primitive >= DO_SITOFP) return from_integer(operation, inputs[0]);
  double reals[3] = {0};
  for (uint32_t index = 0; index < 3 && operation->widths[index] && takes_float(operation, index); index++)
    reals[index] = decode(inputs[index], operation->widths[index]);
  if (gives_float(operation)) return encode(compute(operation, reals[0], reals[1], reals[2]), operation->width);
  if (operation->primitive != DO_FFREXP) return to_integer(reals[0]);
  int exponent = 0;
  (void)frexp(reals[0], &exponent);
  return (Bits)(SignedBits)exponent;
}
