#include "runtime/engine/cache.h"

#include "runtime/engine/interpreter.h"
#include "runtime/engine/trees.h"

// Whether every instruction with this opcode has a value at the place, among its first operands.
static bool is_in_shape(const Function *function, const Instruction *root, uint32_t place) {
  const WeirInstructionInfo *info = info_of(function, root);
  uint32_t index = (place >> 1) + (place & 1 ? info->result_count : 0);
  if (place && info->properties & WEIR_IS_VARIADIC_RESULTS) return false;
  return index < smaller(SHAPE_OPERANDS, smaller(info->operand_count, root->operand_count)) &&
         function->target->operands[info->first_operand + index].role <= WEIR_ROLE_FIXED_TYPE &&
         is_value(root->operands[index]);
}

static uint32_t skip_known(const Rewriter *rewriter, uint32_t offset, const Instruction *root) {
  const Function *function = rewriter->function;
  while (offset) {
    const uint32_t *node = rewriter->tree + offset, kind = weir_node_kind(node), place = weir_node_place(node);
    if (kind == WEIR_NODE_FEATURE) {
      offset = weir_dense_target(node, has_feature(&function->subtarget->features, place));
    } else if ((kind == WEIR_NODE_TYPE || kind == WEIR_NODE_BANK) && is_in_shape(function, root, place)) {
      const Value *value = value_of(function, tested_operand(root, place));
      offset = weir_dense_target(node, kind == WEIR_NODE_TYPE ? value->type_index : value->bank);
    } else {
      break;
    }
  }
  return offset;
}

// Also passes a switch on a number, such as a predicate, that makes no difference to this shape.
uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t offset, const Instruction *root) {
  offset = skip_known(rewriter, offset, root);
  const uint32_t *node = rewriter->tree + offset;
  if (weir_node_kind(node) != WEIR_NODE_IMMEDIATE) return offset;
  uint32_t common = skip_known(rewriter, node[WEIR_OTHERWISE], root);
  for (uint32_t index = 0; index < node[WEIR_COUNT]; index++) {
    if (skip_known(rewriter, weir_branch_target(node, index), root) != common) return offset;
  }
  return common;
}

// Places come in pairs. A plan that is displaced moves to the other place, until it is wanted again.
__attribute__((noinline)) const Plan *weir_make_plan(const Function *function, Plan *table, Plan *place,
                                                     Instruction *instruction, PlanKey key, Planner *planner,
                                                     void *pass) {
  Plan *neighbour = &table[(place - table) ^ 1], displaced = *place;
  uint16_t mark = (uint16_t)(instruction->opcode + 1U);
  if (neighbour->mark == mark && neighbour->key.shape == key.shape && neighbour->key.detail == key.detail) {
    *place = *neighbour;
  } else {
    Plan made = {.key = key, .mark = function->context->forgoes_caches ? 0 : mark};
    planner(pass, instruction, &made);
    *place = made;
  }
  if (displaced.mark) *neighbour = displaced;
  return place;
}

// A function that reads more than the number and the features has no place in the cache.
bool weir_make_verdict(Rewriter *rewriter, const WeirAlternative *alternative, int64_t number, CachedVerdict *place) {
  bool accepts = weir_call(rewriter, alternative->function - 1, (uint64_t)number) != 0;
  if (alternative->is_pure && !rewriter->function->context->forgoes_caches)
    *place = (CachedVerdict){number, alternative->function, accepts};
  return accepts;
}
