// Terms that speak of other lanes than the one in hand.
#ifndef WEIR_GEN_PROVE_WAVE_H
#define WEIR_GEN_PROVE_WAVE_H

#include "gen/probe/survey.h"
#include "gen/prove/terms.h"

// These keep the names of different kinds of unknown apart.
enum {
  NAME_OF_LANE = 1,
  NAME_OF_FIRST,
  NAME_OF_ACTIVE,
  NAME_OF_GARBAGE,
  NAME_OF_INPUT,
  NAME_OF_REGISTER,
  NAME_OF_LAUNCH,
  NAME_OF_SYMBOL,
  NAME_OF_ENTRY,
  NAME_OF_OPAQUE,
  NAME_OF_MEMORY
};

typedef struct WaveTerms {
  Terms *terms;
  uint32_t lanes;
  Term lane, first;  // the numbers of the lane in hand, and of the first active one
  Term active;       // a bit for each lane
  TermList ballots;
  bool reads_any_lane;  // so a term may come to speak of one that is not active
} WaveTerms;

WaveTerms wave_terms(Terms *terms, uint32_t lanes);
Term wave_unknown(const WaveTerms *wave, uint32_t width, uint64_t name, bool varies);
// What the term is in the lane with this number.
Term in_lane(const WaveTerms *wave, Term term, Term lane);
// The bit of a mask that belongs to the lane in hand.
Term lane_bit(const WaveTerms *wave, Term mask);
Term ballot_term(WaveTerms *wave, Term bit);
// The claim, with what it needs to know of the wave. Unless that is exact, a ballot is any mask that has no bits for
// inactive lanes, and the right ones for the lane in hand and the first.
Term within_wave(const WaveTerms *wave, Term claim, bool is_exact);

#endif
