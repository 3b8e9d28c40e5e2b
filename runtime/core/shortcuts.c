#include "core/shortcuts.h"

#include <string.h>

void weir_open_shortcuts(Rewriter *rewriter) {
  Shortcuts *shortcuts = rewriter->shortcuts = &rewriter->function->context->shortcuts;
  const Subtarget *subtarget = rewriter->function->subtarget;
  if (shortcuts->target == subtarget->target && shortcuts->features == subtarget->features &&
      shortcuts->is_observed == rewriter->is_observed)
    return;
  if (shortcuts->target) memset(shortcuts, 0, sizeof *shortcuts);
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

static uint32_t skip_from(const Rewriter *rewriter, uint32_t offset, const Instruction *root, uint32_t operand_count) {
  const Function *function = rewriter->function;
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

uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t set, const Instruction *root, uint32_t operand_count) {
  return skip_from(rewriter, tree_root(rewriter->program, set, root->opcode), root, operand_count);
}

// A type that no rule names has no index, and so is not in the shape.
static bool tells_all_types(const Function *function, const Instruction *root) {
  if (root->operand_count > SHAPE_OPERANDS || has_property(function, root, WEIR_IS_VARIADIC | WEIR_IS_VARIADIC_RESULTS))
    return false;
  for (uint32_t index = 0; index < root->operand_count; index++) {
    if (is_value(root->operands[index]) && !value_of(function, root->operands[index])->type_index) return false;
  }
  return !root->memory || has_room_for_memory(root);
}

bool weir_answers_by_shape(Rewriter *rewriter, uint32_t set, Instruction *root, uint32_t *offset) {
  const WeirProgram *program = rewriter->program;
  rewriter->root = root;
  while (*offset && !rewriter->is_observed) {
    const uint32_t *node = rewriter->tree + *offset;
    if (node[0] == WEIR_NODE_ANSWER) return true;
    if (node[0] != WEIR_NODE_TRY || program->code[program->rules[node[1]].code] != WEIR_OP_BY_SHAPE ||
        !tells_all_types(rewriter->function, root))
      break;
    if (weir_apply_leaf(rewriter, set, (uint32_t[]){WEIR_NODE_TRY, node[1], 0}) != NO_RULE) return true;
    *offset = skip_from(rewriter, node[2], root, SHAPE_OPERANDS);
  }
  return false;
}
