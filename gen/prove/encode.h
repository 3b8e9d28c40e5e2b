// Runs a lifted harness on terms, and notes all that it does. It must be one straight line, but for a last branch, and
// leave the execution mask as it is.
#ifndef WEIR_GEN_PROVE_ENCODE_H
#define WEIR_GEN_PROVE_ENCODE_H

#include "gen/prove/formulas.h"
#include "gen/prove/path.h"

// A harness's free input is a G_OPAQUE whose tag is this, plus the value's number. Its last effect has this tag.
enum { PROBE_TAG = 1 << 20 };

typedef struct TracedEffect {
  int64_t tag;
  ARRAY(Element) parts;
} TracedEffect;

typedef struct TracedAccess {
  Term address;  // of 64 bits
  Term alignment;
  uint32_t pointer_bits, bytes;
  Element stored;
  uint8_t ordering;
  bool is_described;                                // by the draft, and not only by a meaning
  bool stores, is_volatile, is_private, is_update;  // the last is so between G_ATOMICALLY and its end
  // Of the candidate's: the reference's access that it stands for, or -1, and how many bytes further on it seems to be.
  int32_t original, distance;
} TracedAccess;

typedef struct Trace {
  ARRAY(TracedEffect) effects;
  ARRAY(TracedAccess) accesses;
  Term assumed;
  WantedList inputs;  // the free ones, in words
  bool has_floats;
} Trace;

typedef struct Encoding {
  Path *path;
  WaveTerms wave;
  const WeirMeanings *meanings;
  Trace traces[2];  // the reference's and the candidate's
  uint64_t garbage_count;
} Encoding;

// Returns false if either does what has no formula.
bool encode_both(Encoding *encoding, const Lifted *reference, const Lifted *candidate);

#endif
