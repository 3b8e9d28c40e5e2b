// Asking Z3 whether a term can hold. The library is loaded when it is needed, so that nothing else depends on it.
#ifndef WEIR_GEN_PROVE_SOLVER_H
#define WEIR_GEN_PROVE_SOLVER_H

#include "gen/probe/survey.h"
#include "gen/prove/terms.h"

typedef struct SolverLibrary {
  void *handle;
  void *(*make_context)(void *configuration);
  void (*set_handler)(void *context, void *handler);
  const char *(*evaluate)(void *context, const char *commands);
  void (*delete_context)(void *context);
} SolverLibrary;

// The value of an unknown, or 64 bits of it. A name that is not listed has the value 0.
typedef struct Assignment {
  uint64_t name, value;
} Assignment;

typedef ARRAY(Assignment) Witness;

typedef enum Answer { ANSWER_NEVER, ANSWER_SOMETIMES, ANSWER_UNKNOWN } Answer;

typedef struct Reply {
  Answer answer;
  bool is_final;  // more effort is not to be had
  bool is_hard;
  Witness witness;
  uint32_t cost, charged;  // of one try, and twice the trial that has last paid that, plus whether it was patient
} Reply;

// One for each thread. It remembers its replies.
typedef struct Solver {
  const SolverLibrary *library;
  void *context;
  Arena *arena;
  HashSet known;  // 1 + the index of the reply, by the question's hash
  ARRAY(Reply) replies;
  // What the questions of one trial have cost, in easy ones. It is the same whether or not an earlier trial has asked
  // them.
  uint32_t trial, work;
  bool is_thorough;  // a patient question gets several times the effort
} Solver;

// What a witness is to give the value of, in at most 64 bits.
typedef struct Wanted {
  uint64_t name;
  Term term;
} Wanted;

typedef ARRAY(Wanted) WantedList;

typedef struct Question {
  Term claim;
  bool is_exact;    // or else a product, a division, a float or a ballot is just some function
  bool is_patient;  // or else it gets little effort
  WantedList wanted;
} Question;

// Returns NULL, or else why it could not.
const char *load_solver(SolverLibrary *library);
void unload_solver(SolverLibrary *library);
void close_solver(Solver *solver);
// The witness of the reply lasts as long as the solver's arena.
Reply solve(Solver *solver, Terms *terms, const Question *question);
uint64_t value_in(const Witness *witness, uint64_t name);

#endif
