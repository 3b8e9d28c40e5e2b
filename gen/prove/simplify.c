// Making terms in their simplest form. Whatever only moves bits becomes parts and pairs, a number is the second operand
// of what commutes, and a sum has its number outermost.
// NOLINTBEGIN(misc-no-recursion): each level takes a term apart, and the number of terms is limited.
#include "gen/prove/terms.h"

enum { DEEPEST_TABLE = 70 };

static Term made(Terms *terms, uint32_t kind, uint32_t width, Term a, Term b) {
  uint8_t flags =
      kind == BASIC_UDIV || kind == BASIC_UREM || (kind == BASIC_MUL && !is_number_term(b)) ? TERM_ABSTRACT : 0;
  return intern_term(terms, (TermNode){(uint8_t)kind, flags, b ? 2 : 1, .width = width, .operands = {a, b}});
}

Term number_term(Terms *terms, uint32_t width, Bits number) {
  if (width > MAX_ELEMENT_BITS)
    return pair_term(terms, number_term(terms, MAX_ELEMENT_BITS, number),
                     number_term(terms, width - MAX_ELEMENT_BITS, 0));
  return intern_term(terms, (TermNode){TERM_NUMBER, TERM_IS_TABLE, .width = width, .number = number & ones(width)});
}

bool is_zero_term(Term term) {
  for (; term->kind == TERM_PAIR; term = term->operands[0]) {
    if (!is_zero_term(term->operands[1])) return false;
  }
  return is_number_term(term) && !term->number;
}

bool is_ones_term(Term term) {
  for (; term->kind == TERM_PAIR; term = term->operands[0]) {
    if (!is_ones_term(term->operands[1])) return false;
  }
  return is_number_term(term) && term->number == ones(term->width);
}

static Term ones_term(Terms *terms, uint32_t width) {
  if (width <= MAX_ELEMENT_BITS) return number_term(terms, width, ~(Bits)0);
  return pair_term(terms, ones_term(terms, MAX_ELEMENT_BITS), ones_term(terms, width - MAX_ELEMENT_BITS));
}

Term not_term(Terms *terms, Term term) { return basic_term(terms, BASIC_XOR, term, ones_term(terms, term->width)); }

static bool is_inversion(Term term) { return term->kind == BASIC_XOR && is_ones_term(term->operands[1]); }

static bool are_opposite(Term a, Term b) {
  return (is_inversion(a) && a->operands[0] == b) || (is_inversion(b) && b->operands[0] == a);
}

static bool is_bitwise(uint32_t kind) { return kind >= BASIC_AND && kind <= BASIC_XOR; }

// ---- Moving bits

static Term part_of_pair(Terms *terms, Term pair, uint32_t offset, uint32_t width) {
  Term low = pair->operands[0], high = pair->operands[1];
  if (offset + width <= low->width) return part_term(terms, low, offset, width);
  if (offset >= low->width) return part_term(terms, high, offset - low->width, width);
  return pair_term(terms, part_term(terms, low, offset, low->width - offset),
                   part_term(terms, high, 0, offset + width - low->width));
}

// The low bits of a sum or a product need only the low bits of its operands.
static Term simplified_part(Terms *terms, Term whole, uint32_t offset, uint32_t width) {
  Term a = whole->operands[0], b = whole->operands[1];
  bool carries_upward = whole->kind == BASIC_ADD || whole->kind == BASIC_SUB || whole->kind == BASIC_MUL;
  if (whole->kind == TERM_PART) return part_term(terms, a, offset + (uint32_t)whole->number, width);
  if (whole->kind == TERM_PAIR) return part_of_pair(terms, whole, offset, width);
  if (whole->kind == TERM_SIGNED) {
    offset = smaller(offset, a->width - 1);
    return resized_term(terms, part_term(terms, a, offset, smaller(width, a->width - offset)), width, true);
  }
  if (whole->kind == TERM_CHOICE)
    return choice_term(terms, a, part_term(terms, b, offset, width),
                       part_term(terms, whole->operands[2], offset, width));
  if (is_bitwise(whole->kind) || (carries_upward && !offset))
    return basic_term(terms, whole->kind, part_term(terms, a, offset, width), part_term(terms, b, offset, width));
  if (carries_upward && offset + width < whole->width)
    return part_term(terms, part_term(terms, whole, 0, offset + width), offset, width);
  return intern_term(terms, (TermNode){TERM_PART, .count = 1, .width = width, .operands = {whole}, .number = offset});
}

Term part_term(Terms *terms, Term whole, uint32_t offset, uint32_t width) {
  if (width == whole->width) return whole;
  if (is_number_term(whole)) return number_term(terms, width, whole->number >> offset);
  Term *memo = part_memo(terms, whole, offset, width);
  if (!*memo) *memo = simplified_part(terms, whole, offset, width);
  return *memo;
}

// One term for two that are numbers, or neighbours in a third; else NULL.
static Term merged(Terms *terms, Term low, Term high) {
  uint32_t width = low->width + high->width;
  if (is_number_term(low) && is_number_term(high) && width <= MAX_ELEMENT_BITS)
    return number_term(terms, width, low->number | high->number << low->width);
  if (high->kind != TERM_PART || high->number < low->width) return NULL;
  uint32_t offset = (uint32_t)high->number - low->width;
  return part_term(terms, high->operands[0], offset, low->width) == low
             ? part_term(terms, high->operands[0], offset, width)
             : NULL;
}

// The high part of a pair is never another.
Term pair_term(Terms *terms, Term low, Term high) {
  if (!low) return high;
  if (high->kind == TERM_PAIR) return pair_term(terms, pair_term(terms, low, high->operands[0]), high->operands[1]);
  bool is_long = low->kind == TERM_PAIR;
  Term both = merged(terms, is_long ? low->operands[1] : low, high);
  if (both) return is_long ? pair_term(terms, low->operands[0], both) : both;
  Term sign = high->kind == TERM_SIGNED ? high->operands[0] : high;
  if (sign->width == 1 && !is_number_term(sign) && sign == part_term(terms, low, low->width - 1, 1))
    return resized_term(terms, low, low->width + high->width, true);
  return made(terms, TERM_PAIR, low->width + high->width, low, high);
}

Term resized_term(Terms *terms, Term term, uint32_t width, bool is_signed) {
  if (width <= term->width) return part_term(terms, term, 0, width);
  Term top = term->kind == TERM_PAIR ? term->operands[1] : term;
  if (is_signed && is_number_term(top) && top->number >> (top->width - 1))
    return pair_term(terms, term, ones_term(terms, width - term->width));
  if (!is_signed || is_number_term(top)) return pair_term(terms, term, number_term(terms, width - term->width, 0));
  return made(terms, TERM_SIGNED, width, term->kind == TERM_SIGNED ? term->operands[0] : term, NULL);
}

// ---- Choices

Term choice_term(Terms *terms, Term condition, Term then, Term otherwise) {
  if (is_number_term(condition) || then == otherwise) return is_zero_term(condition) ? otherwise : then;
  if (is_inversion(condition)) return choice_term(terms, condition->operands[0], otherwise, then);
  if (then->kind == TERM_CHOICE && then->operands[0] == condition)
    return choice_term(terms, condition, then->operands[1], otherwise);
  if (otherwise->kind == TERM_CHOICE && otherwise->operands[0] == condition)
    return choice_term(terms, condition, then, otherwise->operands[2]);
  if (then->width == 1 && is_number_term(then))
    return then->number ? either_term(terms, condition, otherwise)
                        : both_terms(terms, not_term(terms, condition), otherwise);
  if (then->width == 1 && is_number_term(otherwise))
    return otherwise->number ? either_term(terms, not_term(terms, condition), then)
                             : both_terms(terms, condition, then);
  uint32_t depth = then->depth + otherwise->depth + 1U;
  bool is_table = then->flags & otherwise->flags & TERM_IS_TABLE && depth < DEEPEST_TABLE;
  return intern_term(terms, (TermNode){TERM_CHOICE, is_table ? TERM_IS_TABLE : 0, 3, is_table ? (uint8_t)depth : 0,
                                       then->width, .operands = {condition, then, otherwise}});
}

// An operation on a table and a number is a table.
static Term through_table(Terms *terms, Basic basic, Term a, Term b) {
  Term table = is_number_term(a) ? b : a, sides[2];
  for (uint32_t side = 0; side < 2; side++) {
    Term entry = table->operands[1 + side];
    sides[side] = basic_term(terms, basic, table == a ? entry : a, table == b ? entry : b);
  }
  return choice_term(terms, table->operands[0], sides[0], sides[1]);
}

// ---- Operations. Each of these gives NULL where it knows no better form.

static Term simpler_shift(Terms *terms, Basic basic, Term a, Term b) {
  uint32_t width = a->width;
  if (is_zero_term(a) || is_zero_term(b)) return a;
  Term low = b->kind == TERM_PAIR && is_zero_term(b->operands[1]) ? b->operands[0] : b;
  if (!is_number_term(low)) return NULL;
  uint32_t amount = low->number < width ? (uint32_t)low->number : width;
  if (basic == BASIC_ASHR) amount = smaller(amount, width - 1);
  if (amount == width) return number_term(terms, width, 0);
  if (basic == BASIC_SHL)
    return pair_term(terms, number_term(terms, amount, 0), part_term(terms, a, 0, width - amount));
  return resized_term(terms, part_term(terms, a, amount, width - amount), width, basic == BASIC_ASHR);
}

static bool is_power_of_two(Term term) {
  return is_number_term(term) && term->number && !(term->number & (term->number - 1));
}
static uint32_t lowest_bit(Bits bits) { return (uint32_t)basic_result(BASIC_CTTZ, bits, 0, MAX_ELEMENT_BITS); }

// Whether a pair has a number in it, which a bitwise operation may then get rid of.
static bool has_number(Term term) {
  for (; term->kind == TERM_PAIR; term = term->operands[0]) {
    if (is_number_term(term->operands[1]) || is_number_term(term->operands[0])) return true;
  }
  return false;
}

static Term in_two_parts(Terms *terms, Basic basic, Term a, Term b, uint32_t at) {
  Term low = basic_term(terms, basic, part_term(terms, a, 0, at), part_term(terms, b, 0, at));
  Term high = basic_term(terms, basic, part_term(terms, a, at, a->width - at), part_term(terms, b, at, a->width - at));
  return basic == BASIC_EQUAL ? both_terms(terms, low, high) : pair_term(terms, low, high);
}

// (x & c) | (x & ~c) is x. This is how the paths through an `if` come together again.
static Term common_factor(Term a, Term b) {
  for (uint32_t pair = 0; a->kind == BASIC_AND && b->kind == BASIC_AND && pair < 4; pair++) {
    if (a->operands[pair & 1] == b->operands[pair >> 1] &&
        are_opposite(a->operands[!(pair & 1)], b->operands[!(pair >> 1)]))
      return a->operands[pair & 1];
  }
  return NULL;
}

static Term simpler_logic(Terms *terms, Basic basic, Term a, Term b) {
  if (is_zero_term(a)) return basic == BASIC_AND ? a : b;
  if (is_zero_term(b)) return basic == BASIC_AND ? b : a;
  if (is_ones_term(b) && basic != BASIC_XOR) return basic == BASIC_AND ? a : b;
  if (a == b) return basic == BASIC_XOR ? number_term(terms, a->width, 0) : a;
  if (are_opposite(a, b)) return basic == BASIC_AND ? number_term(terms, a->width, 0) : ones_term(terms, a->width);
  if (is_number_term(b) && a->kind == basic && is_number_term(a->operands[1]))
    return basic_term(terms, basic, a->operands[0], basic_term(terms, basic, a->operands[1], b));
  if (has_number(a) || has_number(b))
    return in_two_parts(terms, basic, a, b, (has_number(a) ? a : b)->operands[0]->width);
  if (is_number_term(b) && basic != BASIC_XOR) {  // A mask of one run of ones, or of zeros, only moves bits.
    Bits first = b->number & 1 ? ~b->number & ones(a->width) : b->number, run = first >> lowest_bit(first);
    if (!(run & (run + 1))) return in_two_parts(terms, basic, a, b, lowest_bit(first));
  }
  return basic == BASIC_OR ? common_factor(a, b) : NULL;
}

static bool ends_in_number(Term sum) { return sum->kind == BASIC_ADD && is_number_term(sum->operands[1]); }

static Term simpler_sum(Terms *terms, Term a, Term b) {
  if (is_zero_term(a) || is_zero_term(b)) return is_zero_term(a) ? b : a;
  if (a->width == 1) return basic_term(terms, BASIC_XOR, a, b);
  if (ends_in_number(a) && is_number_term(b))
    return basic_term(terms, BASIC_ADD, a->operands[0], basic_term(terms, BASIC_ADD, a->operands[1], b));
  if (!ends_in_number(a) && !ends_in_number(b)) return NULL;
  Term inner = ends_in_number(a) ? a : b;
  return basic_term(terms, BASIC_ADD, basic_term(terms, BASIC_ADD, inner->operands[0], inner == a ? b : a),
                    inner->operands[1]);
}

static Term simpler_equality(Terms *terms, Term a, Term b) {
  if (a == b) return truth_term(terms, true);
  if (a->width == 1) return not_term(terms, basic_term(terms, BASIC_XOR, a, b));
  if (a->kind == TERM_PAIR && (is_number_term(b) || b->kind == TERM_PAIR))
    return in_two_parts(terms, BASIC_EQUAL, a, b, a->operands[0]->width);
  if (a->kind == TERM_SIGNED && b->kind == TERM_SIGNED && a->operands[0]->width == b->operands[0]->width)
    return basic_term(terms, BASIC_EQUAL, a->operands[0], b->operands[0]);
  if (!is_number_term(b)) return NULL;
  if (ends_in_number(a) || (a->kind == BASIC_XOR && is_number_term(a->operands[1])))
    return basic_term(terms, BASIC_EQUAL, a->operands[0],
                      basic_term(terms, a->kind == BASIC_ADD ? BASIC_SUB : BASIC_XOR, b, a->operands[1]));
  if (a->kind != TERM_SIGNED) return NULL;
  Term narrow = part_term(terms, b, 0, a->operands[0]->width);
  return resized_term(terms, narrow, b->width, true) == b ? basic_term(terms, BASIC_EQUAL, a->operands[0], narrow)
                                                          : truth_term(terms, false);
}

// How many low bits hold the whole number: without a sign, or with one.
static uint32_t needed_bits(Term term, bool is_signed) {
  if (is_number_term(term)) {
    Bits bits =
        is_signed && as_signed(term->number, term->width) < 0 ? ~term->number & ones(term->width) : term->number;
    return larger(1, MAX_ELEMENT_BITS - (uint32_t)basic_result(BASIC_CTLZ, bits, 0, MAX_ELEMENT_BITS) + is_signed);
  }
  if (term->kind == TERM_PAIR && is_zero_term(term->operands[1])) return term->operands[0]->width + is_signed;
  return term->kind == TERM_SIGNED && is_signed ? term->operands[0]->width : term->width;
}

static Term simpler_order(Terms *terms, Basic basic, Term a, Term b) {
  bool is_signed = basic == BASIC_LESS;
  uint32_t first = needed_bits(a, is_signed), second = needed_bits(b, is_signed);
  if (a == b || (!is_signed && is_zero_term(b))) return truth_term(terms, false);
  if (is_signed && is_zero_term(b)) return part_term(terms, a, a->width - 1, 1);
  if (is_number_term(b) && first < second) return truth_term(terms, !is_signed || as_signed(b->number, b->width) > 0);
  if (is_number_term(a) && second < first) return truth_term(terms, is_signed && as_signed(a->number, a->width) < 0);
  uint32_t width = larger(first, second);
  return width < a->width ? basic_term(terms, basic, part_term(terms, a, 0, width), part_term(terms, b, 0, width))
                          : NULL;
}

static Term simpler_product(Terms *terms, Basic basic, Term a, Term b) {
  uint32_t width = a->width;
  if (basic == BASIC_UMULH || basic == BASIC_SMULH) {
    Term whole = basic_term(terms, BASIC_MUL, resized_term(terms, a, 2 * width, basic == BASIC_SMULH),
                            resized_term(terms, b, 2 * width, basic == BASIC_SMULH));
    return part_term(terms, whole, width, width);
  }
  if (basic == BASIC_MUL && (is_zero_term(a) || is_zero_term(b))) return number_term(terms, width, 0);
  if (!is_power_of_two(b)) return NULL;
  if (basic == BASIC_UREM) return basic_term(terms, BASIC_AND, a, number_term(terms, width, b->number - 1));
  return basic_term(terms, basic == BASIC_MUL ? BASIC_SHL : BASIC_LSHR, a,
                    number_term(terms, width, lowest_bit(b->number)));
}

// By halves, which is how rules count too.
static Term bit_count(Terms *terms, Basic basic, Term a) {
  if (a->width == 1) return basic == BASIC_CTPOP ? a : not_term(terms, a);
  uint32_t half = 1U << (63 - leading_zeros(a->width - 1)), bits = 64 - leading_zeros(a->width);
  Term parts[] = {part_term(terms, a, 0, half), part_term(terms, a, half, a->width - half)};
  Term first = parts[basic == BASIC_CTLZ], near = resized_term(terms, bit_count(terms, basic, first), bits, false),
       far = resized_term(terms, bit_count(terms, basic, parts[basic != BASIC_CTLZ]), bits, false);
  if (basic == BASIC_CTPOP) return basic_term(terms, BASIC_ADD, near, far);
  return choice_term(terms, basic_term(terms, BASIC_EQUAL, first, number_term(terms, first->width, 0)),
                     basic_term(terms, BASIC_ADD, far, number_term(terms, bits, first->width)), near);
}

static Term simpler(Terms *terms, Basic basic, Term a, Term b) {
  switch (basic) {
    case BASIC_ADD: return simpler_sum(terms, a, b);
    case BASIC_SUB:
      if (a == b || is_zero_term(b)) return a == b ? number_term(terms, a->width, 0) : a;
      return is_number_term(b) ? basic_term(terms, BASIC_ADD, a, number_term(terms, b->width, 0 - b->number)) : NULL;
    case BASIC_AND:
    case BASIC_OR:
    case BASIC_XOR: return simpler_logic(terms, basic, a, b);
    case BASIC_EQUAL: return simpler_equality(terms, a, b);
    case BASIC_BELOW:
    case BASIC_LESS: return simpler_order(terms, basic, a, b);
    case BASIC_SHL:
    case BASIC_LSHR:
    case BASIC_ASHR: return simpler_shift(terms, basic, a, b);
    case BASIC_CTLZ:
    case BASIC_CTTZ:
    case BASIC_CTPOP: return resized_term(terms, bit_count(terms, basic, a), a->width, false);
    default: return simpler_product(terms, basic, a, b);
  }
}

// Numbers go last, also those that are too wide for one node.
static bool are_out_of_order(Term a, Term b) {
  int first = is_number_term(a) || is_zero_term(a) || is_ones_term(a),
      second = is_number_term(b) || is_zero_term(b) || is_ones_term(b);
  return first != second ? first : a->hash > b->hash;
}

Term basic_term(Terms *terms, Basic basic, Term a, Term b) {
  uint32_t width = is_comparison(basic) ? 1 : a->width;
  if (is_number_term(a) && is_number_term(b))
    return number_term(terms, width, basic_result(basic, a->number, b->number, a->width));
  if (a->flags & b->flags & TERM_IS_TABLE && (is_number_term(a) || is_number_term(b) || a == b))
    return through_table(terms, basic, a, b);
  if (basic <= BASIC_EQUAL && are_out_of_order(a, b)) return basic_term(terms, basic, b, a);
  Term better = simpler(terms, basic, a, b);
  return better ? better : made(terms, basic, width, a, b);
}
// NOLINTEND(misc-no-recursion)
