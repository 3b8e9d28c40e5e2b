// The one interpreter: finds the rule that fits an instruction, and runs it.
#ifndef WEIR_ENGINE_INTERPRETER_H
#define WEIR_ENGINE_INTERPRETER_H

#include "runtime/engine/trees.h"

// Tries the rules from a TRY node on, until one fits the rewriter's root.
int64_t weir_try_rules(Rewriter *rewriter, uint32_t set, const uint32_t *leaf);
// Tries only the rule of a TRY node, and does not tell the observer.
int64_t weir_try_rule(Rewriter *rewriter, const uint32_t *leaf);
// Runs a function of the description that takes at most one integer, and gives at most one.
uint64_t weir_call(Rewriter *rewriter, uint32_t function_index, uint64_t argument);
COLD void weir_tell_answer(const Rewriter *rewriter, uint32_t set, const uint32_t *leaf, const Instruction *root);

// What an ANSWER node says of the instruction.
ALWAYS_INLINE uint32_t take_answer(const Rewriter *rewriter, uint32_t set, const uint32_t *leaf,
                                   const Instruction *root) {
  if (UNLIKELY(rewriter->observer)) weir_tell_answer(rewriter, set, leaf, root);
  return leaf[WEIR_ANSWER];
}

// Goes on from a node of the set's tree. REWRITTEN means that the root is erased, and its replacement stands in its
// place.
// NOLINTNEXTLINE(misc-no-recursion): a step applies an action, and that is as deep as it goes.
ALWAYS_INLINE int64_t apply_tree(Rewriter *rewriter, uint32_t set, uint32_t offset, Instruction *root) {
  rewriter->root = root;
  const uint32_t *leaf = find_leaf(rewriter, offset);
  if (!leaf) return NO_RULE;
  return weir_node_kind(leaf) == WEIR_NODE_ANSWER ? take_answer(rewriter, set, leaf, root)
                                                  : weir_try_rules(rewriter, set, leaf);
}

// The same, out of line.
int64_t weir_apply_tree(Rewriter *rewriter, uint32_t set, uint32_t offset, Instruction *root);

// NOLINTNEXTLINE(misc-no-recursion): as above.
static inline int64_t apply_rules(Rewriter *rewriter, uint32_t set, Instruction *root) {
  uint32_t tree = tree_root(rewriter->program, set, root->opcode);
  return tree ? weir_apply_tree(rewriter, set, tree, root) : NO_RULE;
}

#endif
