#include "runtime/engine/rewriter.h"

#include "runtime/engine/passes.h"
#include "runtime/engine/shortcuts.h"
#include "runtime/ir/classes.h"

Rewriter weir_rewriter(Function *function, const WeirProgram *program) {
  Rewriter rewriter = {.builder.function = function, .function = function, .program = program};
  rewriter.code = program->code;
  rewriter.tree = program->tree;
  rewriter.is_observed = function->context->observer.rule_applied != NULL;
  rewriter.is_out_of_order = true;
  RESERVE(function->arena, rewriter.lists, 64);
  if (program == &function->target->program) {
    rewriter.shortcuts = weir_open_shortcuts(function->context, function->subtarget);
    rewriter.slots = rewriter.shortcuts->slots;
  } else {
    rewriter.slots = arena_allocate(function->arena, slots_size(program));
    load_constants(rewriter.slots, program);
  }
  return rewriter;
}

// ---- What a pattern may take in

// A store, a call, a fence or an ordered access. A copy to a physical register is pinned too, and changes no memory.
static bool may_change_memory(const Instruction *instruction) {
  return instruction->state & STATE_PINNED && instruction->opcode != COPY && instruction->opcode != DBG_VALUE;
}

static bool may_change_lanes(const Function *function, const Instruction *instruction) {
  if (instruction->opcode == DBG_VALUE || !(instruction->state & STATE_PINNED)) return false;
  if (has_property(function, instruction, WEIR_IS_SIDE_EFFECTS) && !instruction->memory) return true;
  return weir_writes_execution_mask(function, instruction);
}

bool weir_can_move_to_root(const Rewriter *rewriter, const Instruction *definition) {
  enum { FURTHEST = 256 };  // which keeps the search linear
  const Function *function = rewriter->function;
  uint32_t properties = info_of(function, definition)->properties;
  if (!(properties & WEIR_IS_GENERIC) || rewriter->program != &function->target->program) return true;
  // One with side effects stays where it is unless the rule erases it. An access would then be made twice.
  if (definition->state & STATE_PINNED) return !definition->memory && !(properties & WEIR_IS_STORES);
  bool reads_memory =
      properties & WEIR_IS_LOADS && !(function->memories.items[definition->memory].flags & WEIR_MEMORY_INVARIANT);
  bool reads_lanes =
      function->subtarget->lanes > 1 && (properties & WEIR_IS_CONVERGENT || !(properties & WEIR_IS_LOADS));
  if ((!reads_memory && !reads_lanes) || !(reads_memory || properties & WEIR_IS_CONVERGENT || reads_values(definition)))
    return true;
  const Instruction *at = definition->next;
  for (uint32_t distance = 0; at != rewriter->root; at = at->next, distance += at->opcode != DBG_VALUE) {
    if (at->opcode == SENTINEL || distance > FURTHEST) return false;
    if ((reads_memory && may_change_memory(at)) || (reads_lanes && may_change_lanes(function, at))) return false;
  }
  return true;
}

// ---- Trees

inline uint64_t weir_tested_key(const Rewriter *rewriter, uint32_t kind, uint32_t place) {
  const Function *function = rewriter->function;
  if (kind == WEIR_NODE_FEATURE) return has_feature(&function->subtarget->features, place);
  Operand operand = tested_operand(rewriter->root, place);
  if (kind == WEIR_NODE_BANK) return bank_of(function, operand);
  if (kind == WEIR_NODE_IMMEDIATE) return (uint64_t)integer_of(function, operand);
  if (kind == WEIR_NODE_TYPE) return is_value(operand) ? value_of(function, operand)->type_index : 0;
  const Instruction *definition = foldable_definition(rewriter, operand);
  return definition ? definition->opcode : UINT64_MAX;
}

uint32_t weir_switch_target(const Rewriter *rewriter, const uint32_t *node) {
  if (weir_node_kind(node) == WEIR_NODE_DEFINITION) {
    Operand operand = tested_operand(rewriter->root, weir_node_place(node));
    return definition_target(rewriter, node, value_or_none(rewriter->function, operand)->definition, &operand);
  }
  return dense_target(node, weir_tested_key(rewriter, weir_node_kind(node), weir_node_place(node)));
}

int64_t weir_apply_tree(Rewriter *rewriter, uint32_t set, uint32_t offset, Instruction *root) {
  return apply_tree(rewriter, set, offset, root);
}

int64_t weir_try_rule(Rewriter *rewriter, const uint32_t *leaf) {
  return weir_try_rules(rewriter, (uint32_t[]){leaf[0], leaf[1], 0, leaf[3]});
}

int64_t weir_try_observed(Rewriter *rewriter, uint32_t set, const uint32_t *leaf) {
  const Observer *observer = &rewriter->function->context->observer;
  const Instruction *root = rewriter->root;
  for (; leaf; leaf = find_leaf(rewriter, leaf[2])) {
    bool has_code = weir_node_kind(leaf) == WEIR_NODE_TRY;
    if (has_code && observer->rule_tried) observer->rule_tried(observer->user, rewriter, set, leaf[1]);
    int64_t outcome = has_code ? weir_try_rule(rewriter, leaf) : leaf[2];
    if (outcome == NO_RULE) continue;
    observer->rule_applied(observer->user, rewriter->function, set, leaf[1], root);
    return outcome;
  }
  return NO_RULE;
}

// ---- For running rules

_Noreturn void weir_fail_no_rule(Function *function, const Instruction *instruction, uint32_t set) {
  function->context->failure.rule_set = (int32_t)set;
  weir_fail(function, instruction, "no rule fits");
}

_Noreturn void weir_fail_endless(Function *function, const Instruction *instruction) {
  function->context->failure.cause = CAUSE_ENDLESS;
  weir_fail(function, instruction, "the rules rewrite this without end");
}

uint64_t weir_list_new(Rewriter *rewriter, const Operand *items, uint32_t count) {
  uint64_t start = rewriter->lists.count;
  RESERVE(rewriter->function->arena, rewriter->lists, count);
  for (size_t index = 0; items && index < count; index++) rewriter->lists.items[start + index] = items[index];
  rewriter->lists.count += count;
  return start << 32 | count;
}

uint32_t weir_default_bank(const Rewriter *rewriter) {
  const Instruction *root = rewriter->root;
  return rewriter->keeps_values && !rewriter->has_no_banks && root->operand_count
             ? bank_of(rewriter->function, root->operands[0])
             : 0;
}

// ---- Building

static bool can_take_over(const Rewriter *rewriter, Operand old, Operand fresh) {
  const Function *function = rewriter->function;
  if (!is_value(fresh) || operand_detail(fresh) || operand_index(fresh) < rewriter->first_fresh) return false;
  const Value *value = value_of(function, fresh);
  if (value->uses || !value->definition) return false;
  if (!has_property(function, value->definition, WEIR_IS_GENERIC) && value->definition->opcode != COPY) return true;
  return value->type == type_of(function, old) && value->bank == bank_of(function, old);
}

static void take_over(Function *function, Operand old, Operand fresh) {
  Instruction *definition = value_of(function, fresh)->definition;
  for (uint32_t index = 0; index < definition->result_count; index++) {
    Operand *result = &definition->operands[index];
    if (is_value(*result) && operand_index(*result) == operand_index(fresh)) {
      *result = with_index(*result, operand_index(old));
    }
  }
  unsettle(definition);
  value_of(function, old)->definition = definition;
  value_of(function, fresh)->definition = NULL;
  value_of(function, fresh)->forward = operand_index(old);
}

// Narrows the class of `kept` so that it can serve the users of `old` too, if they share registers of one size.
static bool coalesce(Function *function, Operand old, Operand kept) {
  const WeirTarget *target = function->target;
  const Value *from = value_of(function, old);
  Value *to = value_of(function, kept);
  if (target->banks[from->bank].storage != target->banks[to->bank].storage || from->foreign_class || to->foreign_class)
    return false;
  uint32_t wanted = from->register_class ? from->register_class : weir_default_class(function, from);
  uint32_t current = to->register_class ? to->register_class : weir_default_class(function, to);
  uint8_t common = target->common_classes[wanted * target->count.classes + current];
  if (common) to->register_class = common;
  return common != 0;
}

void weir_replace(Rewriter *rewriter, Operand old, Operand replacement) {
  Function *function = rewriter->function;
  if (is_value(replacement)) replacement = resolve(function, replacement);
  if (is_value(replacement) && is_value(old) && operand_index(old) == operand_index(replacement)) return;
  if (!is_any_register(replacement)) weir_fail(function, rewriter->root, "a rule gives a result that is no register");
  bool is_plain = is_value(old) && is_value(replacement) && !operand_detail(replacement);
  if (is_plain && !rewriter->keeps_values && !value_of(function, old)->register_class) {
    if (type_of(function, old) != type_of(function, replacement)) {
      weir_fail(function, rewriter->root, "a rule gives a result of the wrong type");
    }
    weir_value_forward(function, operand_index(old), operand_index(replacement));
  } else if (is_plain && can_take_over(rewriter, old, replacement)) {
    take_over(function, old, replacement);
  } else if (is_plain && rewriter->may_coalesce && coalesce(function, old, replacement)) {
    weir_value_forward(function, operand_index(old), operand_index(replacement));
  } else if (!is_value(old) || value_of(function, old)->uses) {
    weir_emit(&rewriter->builder, COPY, 1, (Operand[]){old, replacement}, 2)->state |= STATE_FINAL;
  }
}
