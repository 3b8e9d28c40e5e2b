// Functions as formulas for an SMT solver: each primitive of the simulator as a term over bit vectors.
//
// A formula speaks of one active lane, `$lane`, which may be any. A term that differs between lanes has a `$` in its
// text. Where one lane reads another's value, such terms are functions of the lane.
#ifndef WEIR_GEN_PROVE_TERMS_H
#define WEIR_GEN_PROVE_TERMS_H

#include "gen/probe/survey.h"
#include "sim/internal.h"

typedef const char *Term;

// Some bits, and which of them the function leaves open; NULL for none. Only the first of two functions has any: in the
// second they are unknowns, which must not matter.
typedef struct Symbolic {
  Term bits, undefined;
  uint32_t width;
} Symbolic;

// Why an encoding stops.
enum { ENCODING_GIVES_UP = 3, ENCODING_NEEDS_LANES };

// What a term is made of, if it only moves bits: some of another's, or two side by side.
typedef struct Makeup {
  Term whole, low, high;
  uint32_t offset, whole_width, low_width;
} Makeup;

typedef struct Query {
  Arena *arena;
  Buffer text;      // declarations
  Buffer bindings;  // the start of one nested assertion, which Z3 reads far faster than a definition for each term
  uint32_t depth;   // of that
  HashSet numbers;  // of the terms, by their text
  ARRAY(Makeup) makeups;  // by a term's number
  uint32_t count, lanes;
  bool is_exact;        // else float arithmetic, division and ballots are only some function of their inputs
  bool has_abstracted;  // being exact would make a difference
  bool is_too_hard;     // to be exact about
  bool reads_lanes;     // terms are functions of the lane
  bool is_reference;    // the first function is being encoded
  jmp_buf stop;
} Query;

// ---- terms.c

Term text_of(Query *query, const char *format, ...) __attribute__((format(printf, 2, 3)));
// A name for a term of this width, or for a truth value if that is 0. Equal terms get equal names.
Term term(Query *query, uint32_t width, const char *format, ...) __attribute__((format(printf, 3, 4)));
void assume(Query *query, Term condition);
// Ends the query: one of the conditions holds.
Text claim_any(Query *query, const char *conditions);
// An unknown, which is the same for the same key; each NULL key gives a new one.
Term unknown(Query *query, uint32_t width, const char *key);
Term unknown_in_each_lane(Query *query, uint32_t width, const char *key);
// Some function, which is the same for the same name and widths.
Term some_function(Query *query, uint32_t width, const char *name, const Symbolic *arguments, uint32_t count);
Term number_term(Query *query, uint32_t width, uint64_t number);
Term ones_term(Query *query, uint32_t width);
Term in_lane(Query *query, Term varying, uint32_t width, Term lane);
static inline bool varies(Term term) { return term && strchr(term, '$'); }

// ---- moves.c

Symbolic plain(Term bits, uint32_t width);
Symbolic garbage(Query *query, uint32_t width);
// Bits past the end are undefined.
Symbolic bits_at(Query *query, Symbolic value, uint32_t offset, uint32_t width);
// A low part of no width is none.
Symbolic joined(Query *query, Symbolic low, Symbolic high);
// Extends or truncates.
Symbolic resized(Query *query, Symbolic value, uint32_t width, bool is_signed);
Symbolic either(Query *query, Term condition, Symbolic a, Symbolic b);
Term undefined_bits(Query *query, Symbolic value);
// Whether any bit is undefined; NULL if none can be.
Term is_vague(Query *query, Symbolic value);
// All undefined where the condition holds, which may be NULL.
Symbolic unless_vague(Query *query, Term condition, Symbolic value);
// The same where the operation itself has no result, so that the second function gets garbage.
Symbolic unless_poison(Query *query, Term condition, Symbolic value);

// ---- integer_terms.c, float_terms.c

// One element of an operation, whose `inputs` are not used.
Symbolic encode_integer(Query *query, const Operation *operation, const Symbolic inputs[3]);
Symbolic encode_float(Query *query, const Operation *operation, const Symbolic inputs[3]);

// ---- encode.c

// An effect with this tag holds a probe's inputs and results. An opaque function with a higher one is an input.
enum { PROBE_TAG = 1 << 20 };

typedef struct Claim {
  Text text;  // what makes the two differ; empty if they are the same term for term
  ARRAY(Symbolic) inputs;
} Claim;

// Returns false if the functions do something that has no encoding, or have different effects.
bool encode_difference(Query *query, const WeirMeanings *meanings, const Lifted *reference, const Lifted *candidate,
                       Claim *claim);

// ---- solver.c

typedef struct Solver {
  void *library, *context;
  const char *(*evaluate)(void *context, const char *commands);
} Solver;

typedef enum Answer { ANSWER_NEVER, ANSWER_SOMETIMES, ANSWER_UNKNOWN } Answer;

// Returns NULL, or else why it could not.
const char *open_solver(Solver *solver);
void close_solver(Solver *solver);
// Whether the claim can hold. If so, each of `values` gets the bits of an input, lowest word first.
Answer solve(Solver *solver, Arena *arena, const Claim *claim, uint64_t **values);

#endif
