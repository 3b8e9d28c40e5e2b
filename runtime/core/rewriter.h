// The one interpreter: finds the rule that fits an instruction, and runs it.
#ifndef WEIR_CORE_REWRITER_H
#define WEIR_CORE_REWRITER_H

#include "core/ir.h"

// What applying a rule set gives, besides an answer of 0 or more.
enum { NO_RULE = -1, REWRITTEN = -2 };

// A rewrite of a rewrite of ... an input instruction this deep means that the rules go round in circles.
enum { MAX_REWRITE_DEPTH = 100 };

typedef struct Rewriter {
  Builder builder;
  Function *function;
  const WeirProgram *program;
  Instruction *root;
  bool keeps_values;     // the root's users have been visited, so its results must be defined and not forwarded
  bool folds_anywhere;   // patterns may look into other blocks
  bool wants_revisit;    // a rule added instructions to a block that the walk may have left
  uint32_t first_fresh;  // the first value that the running rule made
  uint32_t fuel;         // loop iterations left to the running rule
  uint64_t argument;     // of the running action
  ARRAY(Operand) lists;  // a list is its start here in the high half of a slot, and its size in the low half
  uint64_t *slots;
} Rewriter;

typedef uint64_t Builtin(Rewriter *rewriter, const uint64_t *arguments);
#define DECLARE_BUILTIN(identifier, name, kinds) Builtin weir_builtin_##identifier;
WEIR_BUILTINS(DECLARE_BUILTIN)
#define BUILTIN(identifier) \
  uint64_t weir_builtin_##identifier(Rewriter *rewriter __attribute__((unused)), const uint64_t *arguments __attribute__((unused)))

Rewriter weir_rewriter(Function *function, const WeirProgram *program);
// Walks the tree at `node`. REWRITTEN means that the root is erased, and its replacement stands in its place.
int64_t weir_apply_tree(Rewriter *rewriter, uint32_t set, uint32_t node, Instruction *root);
// Runs a function of the description that takes one integer and gives one.
uint64_t weir_call(Rewriter *rewriter, uint32_t function_index, uint64_t argument);
// Makes `replacement` stand for `old`, whose definition is going away.
void weir_replace(Rewriter *rewriter, Operand old, Operand replacement);
uint64_t weir_list_new(Rewriter *rewriter, const Operand *items, uint32_t count);
// The bank of what a rule builds without naming one.
uint32_t weir_default_bank(const Rewriter *rewriter);
_Noreturn void weir_fail_no_rule(Function *function, const Instruction *instruction, uint32_t set);

static inline Operand *list_items(const Rewriter *rewriter, uint64_t list) {
  return rewriter->lists.items + (list >> 32);
}

static inline uint32_t list_size(uint64_t list) { return (uint32_t)list; }

// Slots hold instructions by address.
static inline Instruction *slot_instruction(uint64_t slot) {
  return (Instruction *)(uintptr_t)slot;  // NOLINT(performance-no-int-to-ptr)
}

static inline uint32_t tree_root(const WeirProgram *program, uint32_t set, uint32_t opcode) {
  const WeirRuleSet *rules = &program->sets[set];
  return opcode < rules->root_count ? program->roots[rules->first_root + opcode] : 0;
}

static inline int64_t apply_rules(Rewriter *rewriter, uint32_t set, Instruction *root) {
  uint32_t node = tree_root(rewriter->program, set, root->opcode);
  return node ? weir_apply_tree(rewriter, set, node, root) : NO_RULE;
}

#endif
