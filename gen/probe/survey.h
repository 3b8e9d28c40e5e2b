// What the checks and the prover share. Both make up small functions, called probes, and run the real passes on them.
//
// A probe starts as a draft: a few generic instructions, whose free inputs are values with no definition. The last
// instruction is its root. Closing a copy of a draft gives it sources and users, and makes it a function that can run.
#ifndef WEIR_GEN_PROBE_SURVEY_H
#define WEIR_GEN_PROBE_SURVEY_H

#include "gen/model/model.h"
#include "runtime/api/pipeline.h"
#include "runtime/engine/interpreter.h"
#include "runtime/ir/crossing.h"
#include "runtime/ir/verify.h"

enum { MAX_CASE_TYPES = 8, MAX_CASE_DETAILS = 12 };

// One choice of types and immediates for an opcode.
typedef struct Case {
  WeirType types[MAX_CASE_TYPES];         // by type index
  const Node *details[MAX_CASE_DETAILS];  // for each input that is no register; NULL is 0
  WeirType accessed;                      // for memory; WEIR_NO_TYPE is that of the value
  uint32_t align, ordering;               // 0 is the access's own size, and not atomic
  bool is_legal;                          // on some processor
  bool is_ill_formed;
} Case;

typedef struct Domain {
  ARRAY(Case) cases;
  bool is_stated;  // an intrinsic's cases may instead be guessed from its rules, and make no sense
  bool is_built;   // only rules and passes make it, and its cases are learnt from what they have made
} Domain;

// A processor, and the flags that give it.
typedef struct Configuration {
  Subtarget subtarget;
  const char *flags;
} Configuration;

typedef struct HashSet {
  uint64_t *keys;
  uint32_t *counts;
  uint32_t count, capacity;
} HashSet;

typedef struct TypeBanks {
  uint32_t by_type[WEIR_MAX_NAMED_TYPES + 1];  // a bit for each bank that a value of the type can be in
} TypeBanks;

typedef struct Survey {
  Model *model;
  Generator *generator;
  Arena *arena;
  const WeirTarget *target;
  Features settings;                    // those that decide lanes, classes and limits
  Features relevant;                    // those, and all that rules read or instructions need
  ARRAY(Configuration) configurations;  // one for each different set of relevant features
  const Configuration *configuration;   // the one in hand
  Domain *domains;                      // by opcode
  uint32_t generic_count;               // the generic opcodes lie below this
  Rules *rules;                         // by set and opcode, in their order of precedence
  struct Interest **interests;          // by a rule's sequence number, once asked for
  TypeBanks banks;
  HashSet learnt, varied;  // cases, and the types of instructions
  Context drafting, running;
  uint64_t random;
} Survey;

// With a processor's name, only that one is surveyed. Returns false if there were errors.
bool open_survey(Survey *survey, Model *model, const char *processor);
void close_survey(Survey *survey);
const Rules *rules_for(const Survey *survey, uint32_t set, uint32_t opcode);
// Whether the tests that a tree would make for the rule hold of the rewriter's root.
bool passes_tests(const Rule *rule, const Rewriter *rewriter);
// The rule behind an entry of the program that is being tried on the rewriter's root.
Rule *rule_in_hand(const Survey *survey, const Rewriter *rewriter, uint32_t set, uint32_t index);
uint32_t random_below(Survey *survey, uint32_t limit);
// The place for a key's count, which the caller must make more than 0. It moves when the next key is added.
uint32_t *key_count(Arena *arena, HashSet *set, uint64_t key);
uint32_t counted(const HashSet *set, uint64_t key);
// How often the key has been counted before.
uint32_t count_key(Arena *arena, HashSet *set, uint64_t key);

static inline uint64_t hash_more(uint64_t hash, uint64_t more) {
  hash = (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15) + 1;
  return hash ^ hash >> 29;
}

#endif
