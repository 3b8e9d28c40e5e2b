// What is worked out once for a subtarget, so that no pass asks about a feature or searches a table. It is kept in the
// context from one function to the next.
#ifndef WEIR_ENGINE_DISPATCH_H
#define WEIR_ENGINE_DISPATCH_H

#include "runtime/ir/ir.h"

// Where a generic opcode's rules start, in the sets that are asked about every instruction.
typedef struct OpcodeEntry {
  uint32_t combine, uniformity, select;
  // A bit for each number of operands with which it has one result, and that is divergent just if an input is.
  uint8_t plain_counts;
  bool has_no_say;  // in uniformity: it has no result, and is no branch
} OpcodeEntry;

// What a declared operand of a target instruction comes to.
typedef struct OperandEntry {
  uint32_t row;            // of that class, in `narrowed`
  uint8_t register_class;  // that it needs, or can take without using up a limit; or 0
  bool is_choice;          // it has alternatives
  uint16_t step;           // to the next that has a class or alternatives
} OperandEntry;

enum { BANK_ROOM = WEIR_MAX_BANKS + 1 };

typedef struct Dispatch {
  const WeirTarget *target;
  Features features;
  uint32_t generic_end;    // the opcodes from here on are the target's own
  uint32_t *tree;          // the program's, with each branch led past the tests of features
  OpcodeEntry *opcodes;    // below `generic_end`
  OperandEntry *operands;  // beside the target's
  bool *meets_needs;       // beside its extras
  // A row for each wanted class, with the class that a value gets. After the columns for the classes that a value may
  // have come those for values that have none, by their default classes.
  uint8_t *narrowed;
  uint8_t default_classes[WEIR_MAX_NAMED_TYPES + 1][BANK_ROOM];  // 0 for a type that no rule names
  uint16_t default_columns[WEIR_MAX_NAMED_TYPES + 1][BANK_ROOM];
  uint64_t *slots;  // the interpreter's, with the constants in place
  struct Caches *caches;
} Dispatch;

static inline uint32_t narrowing_row(const WeirTarget *target, uint32_t wanted) {
  return 2 * target->count.classes * wanted;
}

// The context's tables, made anew if they were for another subtarget. Running a stage does this by itself.
Dispatch *weir_open_dispatch(Context *context, const Subtarget *subtarget);
void weir_describe_operands(const Subtarget *subtarget, const WeirOperandInfo *declared, uint32_t count,
                            OperandEntry *entries);

// The interpreter's slots for a program.
size_t weir_slots_size(const WeirProgram *program);
void weir_load_constants(uint64_t *slots, const WeirProgram *program);

_Static_assert(INSERT_SUBREG + 1 == G_PHI, "the generic opcodes start with the phi");

// FOREIGN_GENERIC is generic too, but has no rule to take it past the legalizer.
static inline bool is_generic_opcode(const Dispatch *dispatch, uint32_t opcode) {
  return opcode - G_PHI < dispatch->generic_end - G_PHI;
}

static inline uint32_t tree_root(const WeirProgram *program, uint32_t set, uint32_t opcode) {
  const WeirRuleSet *rules = &program->sets[set];
  if (opcode / WEIR_PAGE_SIZE >= rules->page_count) return 0;
  return program->roots[program->pages[rules->first_page + opcode / WEIR_PAGE_SIZE] + opcode % WEIR_PAGE_SIZE];
}

#endif
