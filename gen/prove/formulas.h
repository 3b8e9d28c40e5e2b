// What each primitive means, on terms.
#ifndef WEIR_GEN_PROVE_FORMULAS_H
#define WEIR_GEN_PROVE_FORMULAS_H

#include "gen/prove/wave.h"
#include "sim/internal.h"

typedef Term Word;
typedef WaveTerms Algebra;

static inline uint32_t word_width(Word a) { return a->width; }
static inline bool is_surely_zero(Word a) { return is_zero_term(a); }
static inline Word word_of(Algebra *wave, uint32_t width, Bits number) {
  return number_term(wave->terms, width, number);
}
static inline Word apply(Algebra *wave, Basic basic, Word a, Word b) { return basic_term(wave->terms, basic, a, b); }
static inline Word side_by_side(Algebra *wave, Word low, Word high) { return pair_term(wave->terms, low, high); }

static inline Word part_of(Algebra *wave, Word a, uint32_t offset, uint32_t width) {
  return part_term(wave->terms, a, offset, width);
}

static inline Word extended(Algebra *wave, Word a, uint32_t width, bool is_signed) {
  return resized_term(wave->terms, a, width, is_signed);
}

static inline Word pick(Algebra *wave, Word condition, Word then, Word otherwise) {
  return choice_term(wave->terms, condition, then, otherwise);
}

static inline Word any_word(Algebra *wave, uint32_t width, Word key) {
  return wave_unknown(wave, width, hash_more(key->hash, NAME_OF_GARBAGE), key->flags & TERM_VARIES);
}

// Puts two operands in the order of their values, so that the solver need not know that they commute. A product's sign
// goes to the first.
static inline void sort_operands(Terms *terms, Term operands[2], bool is_product) {
  uint32_t width = operands[0]->width - is_product;
  Term a = part_term(terms, operands[0], 0, width), b = part_term(terms, operands[1], 0, width);
  Term first = a->hash < b->hash ? a : b, second = first == a ? b : a,
       is_sorted = basic_term(terms, BASIC_BELOW, first, second);
  Term sign = is_product ? basic_term(terms, BASIC_XOR, part_term(terms, operands[0], width, 1),
                                      part_term(terms, operands[1], width, 1))
                         : NULL;
  operands[0] = choice_term(terms, is_sorted, first, second);
  operands[1] = resized_term(terms, choice_term(terms, is_sorted, second, first), width + is_product, false);
  if (is_product) operands[0] = pair_term(terms, operands[0], sign);
}

static inline Word float_result(Algebra *wave, const Operation *operation, const Word inputs[3], Word immediate) {
  Terms *terms = wave->terms;
  Primitive primitive = operation->primitive;
  TermNode node = {TERM_FLOAT, TERM_ABSTRACT, .width = operation->width,
                   .number = primitive | operation->result << 8 | immediate->number << 64};
  for (; node.count < 3 && operation->widths[node.count]; node.count++) node.operands[node.count] = inputs[node.count];
  if (node.count >= 2 &&
      (primitive == DO_FADD || primitive == DO_FMUL || primitive == DO_FMA || primitive == DO_FMA_SCALED))
    sort_operands(terms, node.operands, primitive != DO_FADD);
  Term result = primitive == DO_FCANONICALIZE ? inputs[0] : intern_term(terms, node);
  if (!gives_float(operation)) return result;
  uint32_t width = operation->width, fraction = fraction_bits(width);
  Term is_nan = basic_term(terms, BASIC_BELOW, number_term(terms, width - 1, ones(width - 1) & ~ones(fraction)),
                           part_term(terms, result, 0, width - 1));
  return choice_term(terms, is_nan, number_term(terms, width, ones(width - 1) & ~ones(fraction - 1)), result);
}

#include "sim/primitives.h"

#endif
