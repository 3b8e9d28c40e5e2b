// One way through a rule's code.
//
// The rule's inputs are all that a draft leaves open and that its code can read: constants, immediates, known bits,
// counts of uses, alignments, facts. Each is an unknown. A witness gives them values, which decide the way that a run
// takes. The run notes each decision, and the solver then finds a witness for going the other way at each of them.
#ifndef WEIR_GEN_PROVE_PATH_H
#define WEIR_GEN_PROVE_PATH_H

#include "gen/prove/solver.h"

typedef enum InputKind {
  INPUT_CONSTANT = 1,
  INPUT_IMMEDIATE,
  INPUT_KNOWN_ZEROS,
  INPUT_SIGN_BITS,
  INPUT_USES,
  INPUT_ALIGNMENT,
  INPUT_ACCESS_FLAGS,
  INPUT_ORDERING,
  INPUT_SYMBOL,
  INPUT_SHUFFLE,
  INPUT_FACT,
  INPUT_LAYOUT,
  INPUT_REGISTER,  // no input of the rule: 64 bits of a draft's free input, for a counter-example
} InputKind;

static inline uint64_t input_name(InputKind kind, uint32_t subject, uint32_t detail) {
  return (uint64_t)kind << 56 | (uint64_t)subject << 24 | detail;
}

// What a number in the IR stands for. The IR itself holds the witness's value, so the runtime and the simulator can
// work on it.
typedef enum ShadowKind {
  SHADOW_IMMEDIATE,
  SHADOW_SHUFFLE,  // by their place among the function's words
  SHADOW_OFFSET,   // by reference
  SHADOW_SYMBOL_FLAGS,
  SHADOW_SYMBOL_ALIGN,
  SHADOW_SYMBOL_SIZE,
  SHADOW_SYMBOL_ADDRESS,
  SHADOW_NOTE,
  SHADOW_POOLED,
  SHADOW_POOLED_HIGH,  // by symbol
  SHADOW_ALIGNMENT,
  SHADOW_ACCESS_FLAGS,
  SHADOW_ORDERING,  // by an access's identity
  SHADOW_FACT,
} ShadowKind;

typedef struct Shadow {
  const Function *function;
  ShadowKind kind;
  uint32_t index;
  Term term;
} Shadow;

typedef struct Decision {
  Term condition;       // which holds
  bool is_one_of_many;  // it fixes a number, and the other way has to fix it again
} Decision;

// Where a run is to start from: a witness, and what all witnesses of this part of the search have in common.
typedef struct Fork {
  Witness witness;
  TermList assumed;
  uint32_t settled;  // so many decisions have no other way left
  TermList pinned;   // inputs whose values are tried one by one, since the solver has given up on all at once
} Fork;

typedef ARRAY(Fork) Forks;

typedef struct Path {
  Terms *terms;
  Solver *solver;
  Arena *arena;  // that of the terms, which lasts for a draft
  TermList inputs;
  bool is_patient;  // with the solver
  // Of the run in hand:
  Fork fork;
  bool is_concrete;  // each input is the witness's number
  ARRAY(Decision) decisions;
  ARRAY(Shadow) shadows;
  TermList edges;  // each holds where some comparison is about to change its mind
} Path;

void start_run(Path *path, const Fork *fork, bool is_concrete);
// An unknown of up to 64 bits. Every value that it can have must make sense, and 0 is the usual one.
Term input_term(Path *path, uint64_t name, uint32_t width);
// The same for a number from `lowest` to `highest`, as 64 bits.
Term input_between(Path *path, uint64_t name, int64_t lowest, int64_t highest);
uint64_t witnessed(Path *path, Term term);
// These two take the witness's way, and note it.
bool decide(Path *path, Term condition);
uint64_t fix_number(Path *path, Term term);
// Whether the condition may hold on this path. It may err toward yes.
bool may_hold(Path *path, Term condition);

// All that holds on this path and bears on the inputs that a term depends on.
Term path_condition(Path *path, uint64_t inputs);
// Those inputs, for a question.
WantedList wanted_inputs(Path *path, uint64_t inputs);
// The run's witness, changed where another one says.
Witness changed_witness(Path *path, const Witness *changes);
// Looks for a witness of this path for which the condition holds too.
Answer find_witness(Path *path, Term condition, Witness *found);
// Adds a fork for each decision that can go another way. Returns false if the solver could not tell of one.
bool add_forks(Path *path, Forks *forks);
// Makes a fork that goes this very way, and pins those of these inputs that have few values. Returns false if none has.
bool try_pinning(Path *path, uint64_t inputs, Fork *fork);
// A witness of this path, in which as many inputs as the path allows have random values.
Witness random_witness(Path *path, uint64_t seed);
// The term, simplified by what the path has decided.
Term on_path(Path *path, Term term);

void set_shadow(Path *path, const Function *function, ShadowKind kind, uint32_t index, Term term);
// NULL if there is none.
Term find_shadow(const Path *path, const Function *function, ShadowKind kind, uint32_t index);
// The number itself if it has no shadow.
Term shadow_of(Path *path, const Function *function, ShadowKind kind, uint32_t index, uint64_t number);
// An immediate for a term of 64 bits. Unless that is a number, the runtime does not take it for a constant.
Operand shadowed_immediate(Path *path, Function *function, Term term);
// The term that such an operand stands for, or NULL for any other operand.
Term immediate_shadow(const Path *path, const Function *function, Operand operand);

#endif
