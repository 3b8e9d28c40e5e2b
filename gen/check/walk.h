// The probes that both the checks and the prover run.
#ifndef WEIR_GEN_CHECK_WALK_H
#define WEIR_GEN_CHECK_WALK_H

#include "gen/model/model.h"
#include "gen/probe/survey.h"

// What a probe did for one set of features, which holds for any other that agrees on those that its rules could read.
typedef struct Memo {
  const Features *features;  // NULL before the first run
  Features consulted;
  Numbers forms;  // the legal instructions that it left
} Memo;

// One kind of legal instruction.
typedef struct Form {
  const Instruction *example;
  const Configuration *last_seen;
  Memo memo;  // of all its variations
} Form;

typedef struct Walk {
  Survey *survey;
  // Gets each probe's outcome while the survey's running context still holds it. `is_sure` tells that the draft
  // makes sense; one from a guessed case may not.
  void (*after_probe)(void *user, const Function *draft, const Instruction *root, Function *probe, Stage failed,
                      bool is_sure);
  Observer observer;  // its user is also that of `after_probe`
  Context keeping;
  Function *examples;
  ARRAY(Form) forms;
  HashSet form_numbers;
  Memo **case_memos;          // by opcode and case
  Features *opcode_features;  // those that any rule for the opcode reads
  Features consulted;
} Walk;

// The survey, the observer and `after_probe` must be set.
void start_walk(Walk *walk);
void end_walk(Walk *walk);
// For the configuration in hand: legalizes every case, and then selects each legal instruction that has come of it,
// with its inputs in all banks.
void walk_domains(Walk *walk);
// Runs one draft for the rule through all stages. A daring one may change facts or skip the legalizer, so that weir
// would not do the same with it.
void walk_to_rule(Walk *walk, const Rule *rule, bool is_daring);

#endif
