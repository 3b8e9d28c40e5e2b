#include "runtime/engine/shortcuts.h"

Shortcuts *weir_reserve_shortcuts(Context *context, const WeirTarget *target) {
  return weir_arena_kept(&context->arena, sizeof(Shortcuts) + slots_size(&target->program));
}

Shortcuts *weir_open_shortcuts(Context *context, const Subtarget *subtarget) {
  const WeirProgram *program = &subtarget->target->program;
  Shortcuts *shortcuts = weir_reserve_shortcuts(context, subtarget->target);
  bool is_observed = context->observer.rule_applied != NULL;
  if (shortcuts->target == subtarget->target && !memcmp(&shortcuts->features, &subtarget->features, sizeof(Features)) &&
      shortcuts->is_observed == is_observed)
    return shortcuts;
  if (shortcuts->target) memset(shortcuts, 0, sizeof *shortcuts);
  load_constants(shortcuts->slots, program);
  shortcuts->target = subtarget->target;
  shortcuts->features = subtarget->features;
  shortcuts->is_observed = is_observed;
  return shortcuts;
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

// What may be known of the root while a tree is skipped.
typedef struct Knowledge {
  const Instruction *root;
  uint32_t operand_count;
  bool has_banks;
} Knowledge;

static uint32_t skip_known(const Rewriter *rewriter, uint32_t offset, const Knowledge *known) {
  const Function *function = rewriter->function;
  while (offset) {
    const uint32_t *node = rewriter->tree + offset, kind = weir_node_kind(node), place = weir_node_place(node);
    bool is_told = kind == WEIR_NODE_TYPE || (kind == WEIR_NODE_BANK && known->has_banks);
    if (kind == WEIR_NODE_FEATURE) {
      offset = dense_target(node, has_feature(&function->subtarget->features, place));
    } else if (is_told && is_in_shape(function, known->root, place, known->operand_count)) {
      const Value *value = value_of(function, tested_operand(known->root, place));
      offset = dense_target(node, kind == WEIR_NODE_TYPE ? value->type_index : value->bank);
    } else {
      break;
    }
  }
  return offset;
}

// Also passes a switch on a number, such as a predicate, that makes no difference to this shape.
static uint32_t skip_from(const Rewriter *rewriter, uint32_t offset, const Knowledge *known) {
  offset = skip_known(rewriter, offset, known);
  const uint32_t *node = rewriter->tree + offset;
  if (weir_node_kind(node) != WEIR_NODE_IMMEDIATE) return offset;
  uint32_t common = skip_known(rewriter, node[2], known);
  for (uint32_t index = 0; index < node[1]; index++) {
    if (skip_known(rewriter, node[4 + index], known) != common) return offset;
  }
  return common;
}

uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t set, const Instruction *root, uint32_t operand_count) {
  return skip_from(rewriter, tree_root(rewriter->program, set, root->opcode), &(Knowledge){root, operand_count, true});
}

uint32_t weir_skip_by_types(const Rewriter *rewriter, uint32_t set, const Instruction *root) {
  return skip_from(rewriter, tree_root(rewriter->program, set, root->opcode),
                   &(Knowledge){root, SHAPE_OPERANDS, false});
}

// NOLINTNEXTLINE(misc-no-recursion): `*budget` limits it.
static uint64_t filter_from(const Rewriter *rewriter, uint32_t offset, const Knowledge *known, uint32_t *budget) {
  offset = skip_known(rewriter, offset, known);
  const uint32_t *node = rewriter->tree + offset, kind = weir_node_kind(node), operand = (node[0] >> 24) - 1;
  if (!offset) return 0;
  if (kind >= WEIR_NODE_TRY || !*budget || (kind == WEIR_NODE_DEFINITION && operand - 1 >= SHAPE_OPERANDS - 1))
    return UINT64_MAX;
  --*budget;
  uint64_t filter = filter_from(rewriter, node[2], known, budget);
  for (uint32_t index = 0; index < node[1]; index++) {
    filter |= kind == WEIR_NODE_DEFINITION ? definition_bit(operand, node[3 + 2 * index])
                                           : filter_from(rewriter, node[4 + index], known, budget);
  }
  return filter;
}

uint64_t weir_definition_filter(const Rewriter *rewriter, uint32_t offset, const Instruction *root) {
  uint32_t budget = 64;
  return filter_from(rewriter, offset, &(Knowledge){root, SHAPE_OPERANDS, true}, &budget);
}

// A type that no rule names has no index, and so is not in the shape.
static bool tells_all_types(const Function *function, const Instruction *root) {
  if (root->operand_count > SHAPE_OPERANDS || has_property(function, root, WEIR_IS_VARIADIC | WEIR_IS_VARIADIC_RESULTS))
    return false;
  for (uint32_t index = 0; index < root->operand_count; index++) {
    if (is_value(root->operands[index]) && !value_of(function, root->operands[index])->type_index) return false;
  }
  return true;
}

bool weir_answers_by_shape(Rewriter *rewriter, Instruction *root, uint32_t *offset) {
  rewriter->root = root;
  while (*offset && !rewriter->is_observed) {
    const uint32_t *node = rewriter->tree + *offset;
    if (node[0] == WEIR_NODE_ANSWER) return true;
    if (weir_node_kind(node) != WEIR_NODE_TRY || rewriter->code[node[3]] != WEIR_OP_BY_SHAPE ||
        !tells_all_types(rewriter->function, root))
      break;
    if (weir_try_rule(rewriter, node) != NO_RULE) return true;
    *offset = skip_from(rewriter, node[2], &(Knowledge){root, SHAPE_OPERANDS, true});
  }
  return false;
}
