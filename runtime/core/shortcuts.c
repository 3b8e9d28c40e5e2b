#include "core/shortcuts.h"

#include <string.h>

void weir_open_shortcuts(Rewriter *rewriter) {
  Shortcuts *shortcuts = rewriter->shortcuts = &rewriter->function->context->shortcuts;
  const Subtarget *subtarget = rewriter->function->subtarget;
  if (shortcuts->target == subtarget->target && shortcuts->features == subtarget->features &&
      shortcuts->is_observed == rewriter->is_observed)
    return;
  if (shortcuts->target) memset(shortcuts->of_stage, 0, sizeof shortcuts->of_stage);
  shortcuts->target = subtarget->target;
  shortcuts->features = subtarget->features;
  shortcuts->is_observed = rewriter->is_observed;
}

// Whether every instruction with this opcode has a value at the place, among its first operands.
static bool is_in_shape(const Function *function, const Instruction *root, uint32_t place, uint32_t operand_count) {
  const WeirInstructionInfo *info = info_of(function, root);
  uint32_t index = (place >> 1) + (place & 1 ? info->result_count : 0);
  if (place && info->properties & WEIR_IS_VARIADIC_RESULTS) return false;
  return index < smaller(operand_count, smaller(info->operand_count, root->operand_count)) &&
         function->target->operands[info->first_operand + index].role <= WEIR_ROLE_FIXED_TYPE &&
         is_value(root->operands[index]);
}

uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t set, const Instruction *root, uint32_t operand_count) {
  const Function *function = rewriter->function;
  uint32_t offset = tree_root(rewriter->program, set, root->opcode);
  while (offset) {
    const uint32_t *node = rewriter->tree + offset, kind = node[0] & 0xff, place = node[0] >> 8;
    if (kind == WEIR_NODE_FEATURE) {
      offset = dense_target(node, function->subtarget->features >> place & 1);
    } else if (kind <= WEIR_NODE_BANK && is_in_shape(function, root, place, operand_count)) {
      const Value *value = value_of(function, tested_operand(root, place));
      offset = dense_target(node, kind == WEIR_NODE_TYPE ? value->type_index : value->bank);
    } else {
      break;
    }
  }
  return offset;
}
