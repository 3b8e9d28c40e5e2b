// Terms over bit vectors. Equal terms are one node, and each is simplified as it is made, so that most claims about
// rules are settled by comparing two pointers. A truth is a term of one bit.
//
// A term speaks of one active lane, which may be any. One that mentions that lane is said to vary.
#ifndef WEIR_GEN_PROVE_TERMS_H
#define WEIR_GEN_PROVE_TERMS_H

#include "runtime/support/arena.h"
#include "sim/basics.h"

// The basic operations come first, with their own numbers.
typedef enum TermKind {
  TERM_NUMBER = BASIC_COUNT,  // of up to 128 bits
  TERM_PART,                  // some bits of its operand, from the offset that is its number
  TERM_PAIR,                  // the low part, then the high part
  TERM_SIGNED,                // its operand with the sign extended
  TERM_CHOICE,                // condition, then, otherwise
  TERM_UNKNOWN,               // the number is its name
  TERM_FUNCTION,              // some function of its operand; the number is its name
  TERM_FLOAT,                 // arithmetic on up to three operands; the number is the primitive and which result
  TERM_BALLOT,                // its operand's bit in each active lane
} TermKind;

enum {
  TERM_VARIES = 1 << 0,
  TERM_OF_WAVE = 1 << 1,  // it depends on the lane's number, or on which lanes are active
  TERM_ABSTRACT =
      1 << 2,  // it has a product, a division, a float or a ballot, which the solver first takes for any function
  TERM_OF_BALLOT = 1 << 3,
  TERM_IS_TABLE = 1 << 4,  // it is a number, or a small choice among numbers
};

typedef struct TermNode {
  uint8_t kind, flags, count, depth;  // the depth is that of a table
  uint32_t width;
  const struct TermNode *operands[3];
  Bits number;
  uint64_t hash;    // of its structure, and so the same in every store
  uint64_t inputs;  // a bit for each of the rule's inputs that it depends on; see path.h
  // What the walk with this stamp has made of it:
  uint32_t stamp, label;
  const struct TermNode *image;
} TermNode;

typedef const TermNode *Term;
typedef ARRAY(Term) TermList;

typedef struct Terms {
  Arena *arena;
  TermNode **table;
  uint32_t count, capacity, stamp;
  ARRAY(uint64_t) values;  // of the last evaluation, in halves, by a term's label
  jmp_buf *overflow;       // where to go when there are too many
} Terms;

// ---- terms.c

// Forgets all terms, whose memory the caller has released.
void reset_terms(Terms *terms);
// The one node that is equal to the model, as it is and not simplified.
Term intern_term(Terms *terms, TermNode model);
// Where the simplifier remembers what it has made of some bits of a term.
Term *part_memo(Terms *terms, Term whole, uint32_t offset, uint32_t width);
Term unknown_term(Terms *terms, uint32_t width, uint64_t name, uint8_t flags, uint64_t inputs);
Term function_term(Terms *terms, uint32_t width, uint64_t name, Term argument);

// A substitution lasts until the next walk starts.
void start_walk_of_terms(Terms *terms);
void substitute(Terms *terms, Term old, Term replacement);
// The term with the substitutions made, and simplified anew. It looks only into what has one of the flags or inputs.
Term rewritten(Terms *terms, Term term, uint8_t flags, uint64_t inputs);

// The value of an unknown, or of a function whose argument has this value.
typedef Bits Valuation(const void *user, Term unknown, Bits argument);
// What is wider than 128 bits, a float or a ballot counts as some function.
Bits value_of_term(Terms *terms, Term term, Valuation *valuation, const void *user);

// ---- simplify.c

Term number_term(Terms *terms, uint32_t width, Bits number);
Term basic_term(Terms *terms, Basic basic, Term a, Term b);
Term part_term(Terms *terms, Term whole, uint32_t offset, uint32_t width);
// A low part that is NULL is none.
Term pair_term(Terms *terms, Term low, Term high);
// Extends or truncates.
Term resized_term(Terms *terms, Term term, uint32_t width, bool is_signed);
Term choice_term(Terms *terms, Term condition, Term then, Term otherwise);
Term not_term(Terms *terms, Term term);

static inline bool is_number_term(Term term) { return term->kind == TERM_NUMBER; }
bool is_zero_term(Term term);
bool is_ones_term(Term term);
// NOLINTBEGIN(misc-no-recursion): the simplifier builds terms from smaller ones.
static inline Term truth_term(Terms *terms, bool truth) { return number_term(terms, 1, truth); }
static inline Term both_terms(Terms *terms, Term a, Term b) { return basic_term(terms, BASIC_AND, a, b); }
static inline Term either_term(Terms *terms, Term a, Term b) { return basic_term(terms, BASIC_OR, a, b); }
// NOLINTEND(misc-no-recursion)
static inline Term equals_number(Terms *terms, Term a, Bits number) {
  return basic_term(terms, BASIC_EQUAL, a, number_term(terms, a->width, number));
}

#endif
