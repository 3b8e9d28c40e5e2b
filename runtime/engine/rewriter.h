// The state in which rules run, and what they do to the function beyond building instructions.
#ifndef WEIR_ENGINE_REWRITER_H
#define WEIR_ENGINE_REWRITER_H

#include "runtime/engine/dispatch.h"
#include "runtime/ir/classes.h"

// What applying a rule set gives, besides an answer of 0 or more.
enum { NO_RULE = -1, REWRITTEN = -2 };

// A rewrite of a rewrite of ... an input instruction this deep means that the rules go round in circles.
enum { MAX_REWRITE_DEPTH = 100 };

// The walk that applies the rules.
typedef enum Phase {
  WHILE_LEGALIZING,  // forwards; patterns may look into other blocks
  WHILE_ASSIGNING,   // forwards
  WHILE_SELECTING,   // backwards
  WHILE_COMPLETING,  // forwards, over target instructions; patterns may look into other blocks
  WHILE_LIFTING,     // the simulator's, in which what rules build gets no bank unless they name one
} Phase;

typedef struct Rewriter {
  Builder builder;
  Function *function;
  Instruction *root;
  Phase phase;
  const WeirProgram *program;
  const uint16_t *code;      // the program's
  const uint32_t *tree;      // the program's, or for the target's own that of `dispatch`
  Dispatch *dispatch;        // NULL for any program but the target's own
  const Observer *observer;  // NULL unless it listens to rules
  uint64_t *slots;
  uint32_t set;                  // of the rules that are being tried
  const uint32_t *leaf;          // of the rule in hand
  uint32_t first_fresh;          // the first value that the running rule made
  uint32_t rejection;            // the string that says which test the last rule to reject has failed
  uint32_t action;               // the set that a step has last applied
  ARRAY(Operand) lists;          // a list is its start here in the high half of a slot, and its size in the low half
  bool wants_revisit;            // a rule added instructions to a block that the walk may have left
  bool is_out_of_order;          // any instruction may name a replaced value, and not only a phi
  struct ModuleSet *module_set;  // the module-level instructions that !unique knows, or NULL
} Rewriter;

Rewriter weir_rewriter(Function *function, const WeirProgram *program, Phase phase);
// Makes `replacement` stand for `old`, whose definition is going away.
void weir_replace(Rewriter *rewriter, Operand old, Operand replacement);
// The part of a value that a sub-register names. While selecting, its class narrows to one that has that.
Operand weir_view(Rewriter *rewriter, Operand value, uint32_t subregister);
uint64_t weir_list_new(Rewriter *rewriter, const Operand *items, uint32_t count);
COLD _Noreturn void weir_fail_no_rule(Function *function, const Instruction *instruction, uint32_t set);
COLD _Noreturn void weir_fail_endless(Function *function, const Instruction *instruction);

// Whether the root's users have been visited, so that its results must be defined again and not simply forwarded.
static inline bool keeps_values(const Rewriter *rewriter) { return rewriter->phase >= WHILE_SELECTING; }
// Whether values are getting their classes.
static inline bool gives_classes(const Rewriter *rewriter) {
  return rewriter->phase == WHILE_SELECTING || rewriter->phase == WHILE_COMPLETING;
}
static inline bool folds_anywhere(const Rewriter *rewriter) {
  return rewriter->phase == WHILE_LEGALIZING || rewriter->phase == WHILE_COMPLETING;
}

// The class that the value has, or else the one that it would get. Only for the target's own program.
static inline uint32_t class_in_hand(const Rewriter *rewriter, const Value *value) {
  if (value->register_class) return value->register_class;
  if (LIKELY(value->type_index)) return rewriter->dispatch->default_classes[value->type_index][value->bank];
  return weir_default_class(rewriter->function->subtarget, value->bank, value->type);
}

// The bank of what a rule builds without naming one.
static inline uint32_t default_bank(const Rewriter *rewriter) {
  return gives_classes(rewriter) && rewriter->root->operand_count
             ? bank_of(rewriter->function, rewriter->root->operands[0])
             : 0;
}

static inline Operand *list_items(const Rewriter *rewriter, uint64_t list) {
  return rewriter->lists.items + (list >> 32);
}

static inline uint32_t list_size(uint64_t list) { return (uint32_t)list; }

// Slots hold instructions by address.
static inline Instruction *slot_instruction(uint64_t slot) {
  return (Instruction *)(uintptr_t)slot;  // NOLINT(performance-no-int-to-ptr)
}

// For weir_call. Applying rules does this by itself.
static inline void set_root(Rewriter *rewriter, Instruction *root) {
  rewriter->root = root;
  rewriter->slots[WEIR_SLOT_ROOT] = (uintptr_t)root;
  rewriter->slots[WEIR_SLOT_OPCODE] = root->opcode;
}

// What a rule builds goes before the root, and inherits from it.
ALWAYS_INLINE void prepare_rule(Rewriter *rewriter, Instruction *root) {
  set_root(rewriter, root);
  rewriter->builder.before = root;
  rewriter->builder.origin = root->origin;
  rewriter->builder.depth = (uint8_t)(root->depth + 1);
  rewriter->first_fresh = rewriter->function->values.count;
  rewriter->lists.count = 0;
}

#endif
