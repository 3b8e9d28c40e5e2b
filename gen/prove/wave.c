#include "gen/prove/wave.h"

WaveTerms wave_terms(Terms *terms, uint32_t lanes) {
  WaveTerms wave = {
      terms, larger(1, lanes), truth_term(terms, false), truth_term(terms, false), truth_term(terms, true), {0}, false};
  if (lanes <= 1) return wave;
  uint32_t width = 64 - leading_zeros(lanes - 1);
  wave.lane = unknown_term(terms, width, NAME_OF_LANE, TERM_VARIES | TERM_OF_WAVE, 0);
  wave.first = unknown_term(terms, width, NAME_OF_FIRST, TERM_OF_WAVE, 0);
  wave.active = unknown_term(terms, lanes, NAME_OF_ACTIVE, TERM_OF_WAVE, 0);
  return wave;
}

Term wave_unknown(const WaveTerms *wave, uint32_t width, uint64_t name, bool varies) {
  return varies && wave->lanes > 1 ? function_term(wave->terms, width, name, wave->lane)
                                   : unknown_term(wave->terms, width, name, 0, 0);
}

Term in_lane(const WaveTerms *wave, Term term, Term lane) {
  if (!(term->flags & TERM_VARIES)) return term;
  start_walk_of_terms(wave->terms);
  substitute(wave->terms, wave->lane, lane);
  return rewritten(wave->terms, term, TERM_VARIES, 0);
}

static Term bit_at(const WaveTerms *wave, Term mask, Term lane) {
  Terms *terms = wave->terms;
  return part_term(terms, basic_term(terms, BASIC_LSHR, mask, resized_term(terms, lane, mask->width, false)), 0, 1);
}

// NOLINTNEXTLINE(misc-no-recursion): each level takes a term apart.
Term lane_bit(const WaveTerms *wave, Term mask) {
  Terms *terms = wave->terms;
  mask = resized_term(terms, mask, wave->lanes, false);
  Term a = mask->operands[0], b = mask->operands[1];
  if (is_zero_term(mask) || is_ones_term(mask)) return part_term(terms, mask, 0, 1);
  if (mask->kind == BASIC_AND || mask->kind == BASIC_OR || mask->kind == BASIC_XOR)
    return basic_term(terms, mask->kind, lane_bit(wave, a), lane_bit(wave, b));
  if (mask->kind == TERM_CHOICE) return choice_term(terms, a, lane_bit(wave, b), lane_bit(wave, mask->operands[2]));
  if (!wave->reads_any_lane && mask->kind == TERM_BALLOT) return a;
  return !wave->reads_any_lane && mask == wave->active ? truth_term(terms, true) : bit_at(wave, mask, wave->lane);
}

Term ballot_term(WaveTerms *wave, Term bit) {
  Terms *terms = wave->terms;
  if (!(bit->flags & TERM_VARIES)) return choice_term(terms, bit, wave->active, number_term(terms, wave->lanes, 0));
  Term ballot = intern_term(terms, (TermNode){TERM_BALLOT, TERM_ABSTRACT | TERM_OF_BALLOT | TERM_OF_WAVE, 1,
                                              .width = wave->lanes, .operands = {bit}});
  PUSH(terms->arena, wave->ballots, ballot);
  return ballot;
}

static Term are_equal(const WaveTerms *wave, Term a, Term b) { return basic_term(wave->terms, BASIC_EQUAL, a, b); }

static Term facts_of_ballot(const WaveTerms *wave, Term ballot, bool is_exact) {
  Terms *terms = wave->terms;
  Term bit = ballot->operands[0], all = is_exact ? NULL : ballot;
  for (uint32_t lane = 0; lane < wave->lanes && is_exact; lane++)
    all = pair_term(terms, all, in_lane(wave, bit, number_term(terms, wave->lane->width, lane)));
  Term here = are_equal(wave, bit_at(wave, ballot, wave->lane), bit);
  return both_terms(terms, are_equal(wave, ballot, both_terms(terms, all, wave->active)),
                    both_terms(terms, here, in_lane(wave, here, wave->first)));
}

Term within_wave(const WaveTerms *wave, Term claim, bool is_exact) {
  Terms *terms = wave->terms;
  for (uint32_t index = 0; claim->flags & TERM_OF_BALLOT && index < wave->ballots.count; index++)
    claim = both_terms(terms, claim, facts_of_ballot(wave, wave->ballots.items[index], is_exact));
  if (!(claim->flags & TERM_OF_WAVE)) return claim;
  Term lowest =
      both_terms(terms, wave->active, basic_term(terms, BASIC_SUB, number_term(terms, wave->lanes, 0), wave->active));
  Term first = basic_term(terms, BASIC_SHL, number_term(terms, wave->lanes, 1),
                          resized_term(terms, wave->first, wave->lanes, false));
  return both_terms(terms, claim,
                    both_terms(terms, bit_at(wave, wave->active, wave->lane), are_equal(wave, lowest, first)));
}
