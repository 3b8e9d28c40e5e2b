#include "runtime/engine/trees.h"

// ---- What a pattern may take in

static bool reads_registers(const Instruction *instruction) {
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    if (is_any_register(instruction->operands[index])) return true;
  }
  return false;
}

// A store, a call, a fence or an ordered access. A copy to a physical register is pinned too, and changes no memory.
static bool may_change_memory(const Instruction *instruction) { return instruction->opcode != COPY; }

static bool may_change_lanes(const Function *function, const Instruction *instruction) {
  if (has_property(function, instruction, WEIR_IS_SIDE_EFFECTS) && !instruction->memory) return true;
  return weir_writes_execution_mask(function, instruction);
}

// The search ends after a while, which keeps a walk linear.
static bool has_clear_way(const Rewriter *rewriter, const Instruction *definition, bool reads_memory,
                          bool reads_lanes) {
  enum { FURTHEST = 256 };
  const Instruction *at = definition->next;
  for (uint32_t distance = 0; at != rewriter->root; at = at->next) {
    if (at->opcode == DBG_VALUE) continue;
    if (at->opcode == SENTINEL || ++distance > FURTHEST) return false;
    if (!(at->state & STATE_PINNED)) continue;
    if ((reads_memory && may_change_memory(at)) || (reads_lanes && may_change_lanes(rewriter->function, at)))
      return false;
  }
  return true;
}

// Once lanes matter, work must stay in its block: another block may run for other lanes, or after a loop has changed
// the operands.
__attribute__((noinline)) bool weir_can_move_to_root(const Rewriter *rewriter, Operand value,
                                                     const Instruction *definition) {
  const Function *function = rewriter->function;
  uint32_t properties = info_of(function, definition)->properties;
  if (definition->block != rewriter->root->block && !folds_anywhere(rewriter) && reads_registers(definition))
    return false;
  if (!(properties & WEIR_IS_GENERIC) || rewriter->phase == WHILE_LIFTING) return true;
  // One with side effects stays where it is unless the rule erases it. An access would then be made twice.
  if (definition->state & STATE_PINNED) return !definition->memory && !(properties & WEIR_IS_STORES);
  bool reads_memory =
      properties & WEIR_IS_LOADS && !(function->memories.items[definition->memory].flags & WEIR_MEMORY_INVARIANT);
  bool is_mask = function->target->banks[value_of(function, value)->bank].holds == WEIR_HOLDS_LANE_MASK;
  bool reads_lanes =
      function->subtarget->lanes > 1 && (properties & WEIR_IS_CONVERGENT || (is_mask && reads_registers(definition)));
  return (!reads_memory && !reads_lanes) || has_clear_way(rewriter, definition, reads_memory, reads_lanes);
}

// ---- Switches

uint64_t weir_tested_key(const Rewriter *rewriter, uint32_t kind, uint32_t place) {
  const Function *function = rewriter->function;
  if (kind == WEIR_NODE_FEATURE) return has_feature(&function->subtarget->features, place);
  Operand operand = tested_operand(rewriter->root, place);
  if (kind == WEIR_NODE_BANK) return bank_of(function, operand);
  if (kind == WEIR_NODE_IMMEDIATE) return (uint64_t)integer_of(function, operand);
  if (kind == WEIR_NODE_TYPE) return is_value(operand) ? value_of(function, operand)->type_index : 0;
  const Instruction *definition = value_or_none(function, operand)->definition;
  return definition && can_fold(rewriter, operand, definition) ? definition->opcode : UINT64_MAX;
}

__attribute__((noinline)) uint32_t weir_switch_target(const Rewriter *rewriter, const uint32_t *node) {
  if (!weir_is_sparse(node))
    return weir_dense_target(node, weir_tested_key(rewriter, weir_node_kind(node), weir_node_place(node)));
  Operand operand = tested_operand(rewriter->root, weir_node_place(node));
  return definition_target(rewriter, node, value_or_none(rewriter->function, operand)->definition, &operand);
}
