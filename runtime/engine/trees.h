// Walking a decision tree, and what a nested pattern may take in. The walk is inline, since most trees are short.
#ifndef WEIR_ENGINE_TREES_H
#define WEIR_ENGINE_TREES_H

#include "runtime/engine/rewriter.h"

// The part of can_fold for a definition in another block, an access, or work that depends on which lanes are active.
bool weir_can_move_to_root(const Rewriter *rewriter, Operand value, const Instruction *definition);

// Whether the value is the whole first result of its definition, and that would do the same at the root.
ALWAYS_INLINE bool can_fold(const Rewriter *rewriter, Operand value, const Instruction *definition) {
  const Function *function = rewriter->function;
  if (UNLIKELY((definition->operands[0] ^ value) >> 16)) return false;
  if (definition->opcode == G_CONSTANT || definition->next == rewriter->root)
    return LIKELY(!definition->memory) || weir_can_move_to_root(rewriter, value, definition);
  bool is_free = definition->block == rewriter->root->block &&
                 !has_property(function, definition, WEIR_IS_LOADS | WEIR_IS_CONVERGENT) &&
                 function->target->banks[value_of(function, value)->bank].holds != WEIR_HOLDS_LANE_MASK;
  return LIKELY(is_free) || weir_can_move_to_root(rewriter, value, definition);
}

static inline Operand tested_operand(const Instruction *root, size_t place) {
  size_t index = (place >> 1) + (place & 1 ? root->result_count : 0);
  return LIKELY(index < root->operand_count) ? root->operands[index] : 0;
}

// Whether a pattern may take the definition in is asked only if some pattern would.
ALWAYS_INLINE uint32_t definition_target(const Rewriter *rewriter, const uint32_t *node, const Instruction *definition,
                                         const Operand *operand) {
  if (UNLIKELY(!definition) || !(node[WEIR_FILTER] & weir_filter_bit(definition->opcode))) return node[WEIR_OTHERWISE];
  const uint32_t *pair = node + WEIR_FIRST_PAIR, *end = pair + 2 * (size_t)node[WEIR_COUNT];
  do {
    if (pair[0] == definition->opcode) return can_fold(rewriter, *operand, definition) ? pair[1] : node[WEIR_OTHERWISE];
  } while ((pair += 2) < end);
  return node[WEIR_OTHERWISE];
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
    size_t kind = weir_node_kind(node), fixed = weir_node_operand(node);
    if (weir_is_leaf(node)) return node;
    if (UNLIKELY(!fixed)) {
      if (!offset) return NULL;
      offset = weir_switch_target(rewriter, node);
      continue;
    }
    const Value *value = value_at(values, root, fixed - 1);
    if (kind == WEIR_NODE_DEFINITION) {
      offset = definition_target(rewriter, node, value->definition, &root->operands[fixed - 1]);
    } else if (kind != WEIR_NODE_IMMEDIATE && LIKELY(value != values)) {
      offset = weir_dense_target(node, kind == WEIR_NODE_TYPE ? value->type_index : value->bank);
    } else {
      offset = weir_switch_target(rewriter, node);
    }
  }
}

#endif
