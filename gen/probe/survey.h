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

// ---- survey.c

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
bool has_counted(const HashSet *set, uint64_t key);
// How often the key has been counted before.
uint32_t count_key(Arena *arena, HashSet *set, uint64_t key);

static inline uint64_t hash_more(uint64_t hash, uint64_t more) {
  hash = (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15) + 1;
  return hash ^ hash >> 29;
}

// ---- domain.c

// Reads the library's domain after a description, whose types it adds to its own.
void expand_domain(Generator *generator);
void read_domains(Survey *survey);
void learn_case(Survey *survey, const Function *probe, const Instruction *instruction);

// ---- drafts.c

// Supplies an input of an instruction that is being drafted. `usual` is what the case says of one that is no register,
// and 0 for a register.
typedef Operand InputMaker(void *user, uint32_t index, WeirType type, Operand usual);

// Ends the life of the context's previous function.
Function *new_probe(const Survey *survey, Context *context);
Builder at_end(Function *probe);
Operand free_input(Function *probe, WeirType type, uint32_t bank);
// With no maker, every register input is free.
Instruction *draft_instruction(const Survey *survey, Function *draft, uint32_t opcode, const Case *chosen,
                               InputMaker *maker, void *user);
// The type of a declared operand in a case; WEIR_NO_TYPE for one that is no register.
WeirType case_type(const Signature *signature, const Case *chosen, uint32_t operand);

// ---- probes.c

// Which definitions are copied along with an instruction.
typedef struct Reach {
  uint32_t depth;
  const uint8_t *opcodes;  // a flag for each; NULL allows any
  bool keeps_banks;        // and uniformity
} Reach;

Instruction *copy_instruction(Function *to, const Function *from, const Instruction *root, Reach reach);
uint64_t hash_probe(const Function *probe);
// Gives each free input a source in its bank, or in `bank` if it has none, and each of the root's results a user.
void close_probe(Function *probe, Instruction *root, uint32_t bank);
// For a phi or a branch: the first block leads to the second and the third, and the second to the third.
void add_probe_blocks(Function *probe, Instruction *root);
// A closed copy of a draft, in the running context.
Function *runnable_copy(Survey *survey, const Function *draft, const Instruction *root);
// Runs the stages up to the last, and returns the one that failed, or STAGE_INPUT.
Stage run_probe(Function *probe, Stage last);
void put_instruction(Buffer *out, Function *probe, const Instruction *instruction);
void put_operand(Buffer *out, const Function *probe, Operand operand);
// As a file for weir.
void put_probe(Buffer *out, Function *probe);

// ---- shapes.c

// What a rule looks for, in its pattern, its guard, its body and the functions that those call.
typedef struct Interest {
  uint8_t *opcodes;  // a flag for each
  ARRAY(const Node *) shapes;
  ARRAY(int64_t) numbers;
  Numbers facts;
  Features features;
  bool reads_flags, reads_constants;
} Interest;

const Interest *interest_of(Survey *survey, const Rule *rule);
// Drafts something at random that the rule may fit. Returns its root, or NULL if no case has the rule's types.
Instruction *draft_for_rule(Survey *survey, Function *draft, const Rule *rule, bool varies_facts);

// The same for a selection rule of a COPY, a G_MASK_MERGE or a G_CONSTANT. The draft has all its banks.
Instruction *draft_banked(Survey *survey, Function *draft, const Rule *rule);

// ---- banking.c

// Notes the banks that the mappings of a legal instruction give its results.
void learn_banks(Survey *survey, Function *probe, Instruction *legal);
// The banks that a free input of a type can be in; never none.
uint32_t banks_of_type(const Survey *survey, WeirType type);
// For a bank that is not uniform and has no uniform form, a uniform one that values cross to it from; else 0.
uint32_t uniform_source(const WeirTarget *target, uint32_t bank);
typedef void DraftVisitor(void *user, const Function *draft, const Instruction *root);
// Visits drafts of the instruction with its free inputs in each bank, constant or undefined.
void vary_banks(Survey *survey, const Function *function, const Instruction *legal, DraftVisitor *visit, void *user);

#endif
