// The one interpreter: finds the rule that fits an instruction, and runs it.
#ifndef WEIR_ENGINE_REWRITER_H
#define WEIR_ENGINE_REWRITER_H

#include "runtime/ir/ir.h"

// What applying a rule set gives, besides an answer of 0 or more.
enum { NO_RULE = -1, REWRITTEN = -2 };

// A rewrite of a rewrite of ... an input instruction this deep means that the rules go round in circles.
enum { MAX_REWRITE_DEPTH = 100 };

typedef struct Rewriter {
  Builder builder;
  Function *function;
  const WeirProgram *program;
  Instruction *root;
  bool keeps_values;   // the root's users have been visited, so its results must be defined and not forwarded
  bool may_coalesce;   // even so, a result may be forwarded to a value that can share its register
  bool has_no_banks;   // what rules build gets no bank unless they name one
  bool settles;        // target instructions get their classes as they are built, where that is plain
  bool changes_roots;  // a root may become the target instruction that replaces it, instead of being erased
  bool localizes;      // as the target says
  bool is_observed;
  bool folds_anywhere;   // patterns may look into other blocks
  bool wants_revisit;    // a rule added instructions to a block that the walk may have left
  bool is_out_of_order;  // any instruction may name a replaced value; a walk clears this while it knows better
  uint32_t first_fresh;  // the first value that the running rule made
  uint32_t rejection;    // the string that says which test the last rule to reject has failed
  ARRAY(Operand) lists;  // a list is its start here in the high half of a slot, and its size in the low half
  uint64_t *slots;
  struct ModuleSet *module_set;  // the module-level instructions that !unique knows, or NULL
  // The program's tables, to be found at once:
  const uint16_t *code;
  const uint32_t *tree;
  struct Shortcuts *shortcuts;  // the context's; NULL for any program but the target's own
} Rewriter;

typedef uint64_t Builtin(Rewriter *rewriter, const uint64_t *arguments);
#define DECLARE_BUILTIN(identifier, name, kinds) Builtin weir_builtin_##identifier;
WEIR_BUILTINS(DECLARE_BUILTIN)
#define BUILTIN(identifier)                                                      \
  uint64_t weir_builtin_##identifier(Rewriter *rewriter __attribute__((unused)), \
                                     const uint64_t *arguments __attribute__((unused)))

Rewriter weir_rewriter(Function *function, const WeirProgram *program);
// Tries the rules from a TRY node on, until one fits the root.
int64_t weir_try_rules(Rewriter *rewriter, const uint32_t *leaf);
// The same from any leaf, and one at a time, so that the observer hears of each.
int64_t weir_try_observed(Rewriter *rewriter, uint32_t set, const uint32_t *leaf);
// Tries only the rule of a TRY node, unobserved.
int64_t weir_try_rule(Rewriter *rewriter, const uint32_t *leaf);
// Runs a function of the description that takes at most one integer, and gives at most one.
uint64_t weir_call(Rewriter *rewriter, uint32_t function_index, uint64_t argument);
// Makes `replacement` stand for `old`, whose definition is going away.
void weir_replace(Rewriter *rewriter, Operand old, Operand replacement);
uint64_t weir_list_new(Rewriter *rewriter, const Operand *items, uint32_t count);
// The bank of what a rule builds without naming one.
uint32_t weir_default_bank(const Rewriter *rewriter);
_Noreturn void weir_fail_no_rule(Function *function, const Instruction *instruction, uint32_t set);
_Noreturn void weir_fail_endless(Function *function, const Instruction *instruction);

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

static inline uint32_t tree_root(const WeirProgram *program, uint32_t set, uint32_t opcode) {
  const WeirRuleSet *rules = &program->sets[set];
  if (opcode / WEIR_PAGE_SIZE >= rules->page_count) return 0;
  return program->roots[program->pages[rules->first_page + opcode / WEIR_PAGE_SIZE] + opcode % WEIR_PAGE_SIZE];
}

// ---- Trees, walked inline since most instructions need no more than an answer

static inline bool reads_values(const Instruction *instruction) {
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    if (is_any_register(instruction->operands[index])) return true;
  }
  return false;
}

// Whether an access, or work that depends on which lanes are active, would do the same at the root as where it is.
bool weir_can_move_to_root(const Rewriter *rewriter, const Instruction *definition);

// Whether the value is the whole first result of its definition, and a pattern may take that in. Once lanes matter,
// work must stay in its block: another block may run for other lanes, or after a loop has changed the operands.
ALWAYS_INLINE bool can_fold(const Rewriter *rewriter, Operand value, const Instruction *definition) {
  const Function *function = rewriter->function;
  if (UNLIKELY((definition->operands[0] ^ value) >> 16)) return false;
  if (definition->opcode == G_CONSTANT) return true;
  if (definition->block != rewriter->root->block && !rewriter->folds_anywhere && reads_values(definition)) return false;
  bool is_bound_to_place = has_property(function, definition, WEIR_IS_LOADS | WEIR_IS_CONVERGENT) ||
                           function->target->banks[value_of(function, value)->bank].holds == WEIR_HOLDS_LANE_MASK;
  return LIKELY(!is_bound_to_place) || weir_can_move_to_root(rewriter, definition);
}

static inline Instruction *foldable_definition(const Rewriter *rewriter, Operand operand) {
  Instruction *definition = is_value(operand) ? value_of(rewriter->function, operand)->definition : NULL;
  return definition && can_fold(rewriter, operand, definition) ? definition : NULL;
}

static inline Operand tested_operand(const Instruction *root, size_t place) {
  size_t index = (place >> 1) + (place & 1 ? root->result_count : 0);
  return LIKELY(index < root->operand_count) ? root->operands[index] : 0;
}

static inline uint32_t dense_target(const uint32_t *node, uint64_t key) {
  return key - node[3] < node[1] ? node[4 + key - node[3]] : node[2];
}

// Whether a pattern may take the definition in is asked only if some pattern would.
ALWAYS_INLINE uint32_t definition_target(const Rewriter *rewriter, const uint32_t *node, const Instruction *definition,
                                         const Operand *operand) {
  if (UNLIKELY(!definition)) return node[2];
  const uint32_t *pair = node + 3, *end = pair + 2 * (size_t)node[1];
  do {
    if (pair[0] == definition->opcode) return can_fold(rewriter, *operand, definition) ? pair[1] : node[2];
  } while ((pair += 2) < end);
  return node[2];
}

// What a switch of this kind finds at a place; UINT64_MAX for a definition that cannot be folded.
uint64_t weir_tested_key(const Rewriter *rewriter, uint32_t kind, uint32_t place);
// Where any switch leads.
uint32_t weir_switch_target(const Rewriter *rewriter, const uint32_t *node);

// The TRY or ANSWER node that the root leads to from `offset`, or NULL.
ALWAYS_INLINE const uint32_t *find_leaf(const Rewriter *rewriter, size_t offset) {
  const Instruction *root = rewriter->root;
  for (Value *values = rewriter->function->values.items;;) {
    const uint32_t *node = rewriter->tree + offset;
    size_t kind = weir_node_kind(node), fixed = node[0] >> 24;
    if (kind >= WEIR_NODE_TRY) return node;
    if (UNLIKELY(!fixed)) {
      if (!offset) return NULL;
      offset = weir_switch_target(rewriter, node);
      continue;
    }
    const Value *value = value_at(values, root, fixed - 1);
    if (LIKELY(kind == WEIR_NODE_DEFINITION)) {
      offset = definition_target(rewriter, node, value->definition, &root->operands[fixed - 1]);
    } else if (kind != WEIR_NODE_IMMEDIATE && LIKELY(value != values)) {
      offset = dense_target(node, kind == WEIR_NODE_TYPE ? value->type_index : value->bank);
    } else {
      offset = weir_switch_target(rewriter, node);
    }
  }
}

ALWAYS_INLINE int64_t apply_leaf(Rewriter *rewriter, uint32_t set, const uint32_t *leaf) {
  if (UNLIKELY(rewriter->is_observed)) return weir_try_observed(rewriter, set, leaf);
  return weir_node_kind(leaf) == WEIR_NODE_ANSWER ? leaf[2] : weir_try_rules(rewriter, leaf);
}

// Goes on from a node of the set's tree. REWRITTEN means that the root is erased, and its replacement stands in its
// place.
ALWAYS_INLINE int64_t apply_tree(Rewriter *rewriter, uint32_t set, uint32_t offset, Instruction *root) {
  rewriter->root = root;
  const uint32_t *leaf = find_leaf(rewriter, offset);
  return leaf ? apply_leaf(rewriter, set, leaf) : NO_RULE;
}

int64_t weir_apply_tree(Rewriter *rewriter, uint32_t set, uint32_t offset, Instruction *root);

static inline int64_t apply_rules(Rewriter *rewriter, uint32_t set, Instruction *root) {
  uint32_t tree = tree_root(rewriter->program, set, root->opcode);
  return tree ? weir_apply_tree(rewriter, set, tree, root) : NO_RULE;
}

#endif
