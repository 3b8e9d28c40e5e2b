// Runs a rule's byte code on terms.
//
// Whatever does not depend on the rule's inputs is done by the runtime's own interpreter, one operation at a time, on
// real IR. Where the code branches on an input, both sides are run and their results merged, for as long as neither
// changes the IR. Then the path decides. Where the code asks about a free input of the draft, the answer is no, and
// the question is noted, so that a finer draft can answer yes.
#ifndef WEIR_GEN_PROVE_EXECUTOR_H
#define WEIR_GEN_PROVE_EXECUTOR_H

#include "gen/prove/path.h"

typedef enum InquiryKind {
  ASKS_DEFINITION,  // whether the value comes from the opcode that is the detail
  ASKS_SAME,        // whether it is the value that is the detail
  ASKS_BANK,
  ASKS_UNIFORM,
  ASKS_FLAGS,  // whether its definition, or the root for value 0, has any of the flags that are the detail
} InquiryKind;

typedef struct Inquiry {
  InquiryKind kind;
  uint32_t value, detail;
} Inquiry;

typedef ARRAY(Inquiry) Inquiries;

// What `known_zeros` or `sign_bits` has said of a value of the draft. It may be anything that is true.
typedef struct Knowledge {
  uint32_t value;
  bool is_of_signs;
  Term answer;
} Knowledge;

enum { COMES_TO_SOUGHT = REWRITTEN - 1 };

typedef struct Executor {
  const Model *model;
  Path *path;
  Features consulted;  // by any run so far
  // Of the run in hand:
  Rewriter *rewriter;
  uint32_t drafted;     // the values below this are the draft's; 0 where no draft is to be refined
  bool is_dry;          // it stops before the first change to the IR, as if the rule had gone on to rewrite
  const Rule *sought;   // it stops before this one, unless that is NULL
  bool needs_features;  // a failure now may be for want of any feature
  Inquiries inquiries;  // of all runs on the draft
  ARRAY(Knowledge) knowledge;
  uint32_t unused_results;  // a bit for each result of the root that has no user
  bool has_pretended;       // it has given an answer that the runtime would not give on this very draft
  const char *gap;          // what it has not covered, or NULL
} Executor;

// Whether the tests that a tree would make for the rule hold of the root.
bool passes_tests_on_path(Executor *executor, const Rule *rule, Instruction *root);
// Each gives REWRITTEN, NO_RULE or an answer, and fails as the interpreter does.
int64_t execute_rule(Executor *executor, const Rule *rule, Instruction *root);
// Tries the rules of the set in their order. It may also give COMES_TO_SOUGHT.
int64_t execute_rules(Executor *executor, uint32_t set, Instruction *root);

// ---- For queries.c

typedef enum SlotKind {
  SLOT_NUMBER,
  SLOT_OPERAND,
  SLOT_IMMEDIATE,  // an operand; the term is its number
  SLOT_OPCODE,     // that of the definition of a free input, which is the subject
  SLOT_FLAGS,      // those of the subject's definition
  SLOT_EITHER,     // the first of the sides if the term holds, and else the second
} SlotKind;

typedef struct Slot {
  Term term;
  SlotKind kind;
  uint32_t subject;
  const struct Slot *sides;
} Slot;

static inline Slot number_slot(Term term) { return (Slot){.term = term}; }
Slot operand_slot(const Executor *executor, Operand operand);
void inquire(Executor *executor, InquiryKind kind, uint32_t value, uint32_t detail);
// The number of the value if the operand is one of the draft's, or else 0.
uint32_t drafted_value(const Executor *executor, Operand operand);
bool is_free_input(const Executor *executor, Operand operand);

#endif
