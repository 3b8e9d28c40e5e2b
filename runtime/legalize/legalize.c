#include "runtime/legalize/legalize.h"

#include "runtime/engine/cache.h"
#include "runtime/engine/interpreter.h"
#include "runtime/ir/emit.h"
#include "runtime/legalize/resolve.h"

// ---- Copies

// The smallest register type that holds all of a type's bits.
static WeirType container_type(Function *function, const Instruction *copy, WeirType type) {
  const WeirTarget *target = function->target;
  WeirType best = WEIR_NO_TYPE;
  for (uint32_t index = 1; index <= target->register_type_count; index++) {
    WeirType candidate = target->types[index];
    if (weir_space(candidate) >= 0 || weir_bits(candidate) < weir_bits(type)) continue;
    if (!best || weir_bits(candidate) < weir_bits(best)) best = candidate;
  }
  if (!best) weir_fail(function, copy, "no register is large enough for this copy");
  return best;
}

static bool fits_register(const Function *function, Operand operand) {
  return !is_value(operand) || !type_of(function, operand) || is_in_register(function, operand);
}

static bool is_free_value(const Function *function, Operand operand) {
  if (!is_value(operand) || operand_detail(operand)) return false;
  const Value *value = value_of(function, operand);
  return !value->register_class && !value->bank && !value->foreign_class;
}

// A copy between free values vanishes; one to or from a register is given a type that fits there.
OUT_OF_LINE bool try_rewrite_copy(Function *function, Instruction *copy) {
  Operand to = copy->operands[0], from = copy->operands[1];
  Builder builder = builder_before(function, copy, copy);
  if (is_free_value(function, to) && is_free_value(function, from) &&
      type_of(function, to) == type_of(function, from)) {
    weir_value_forward(function, operand_index(to), operand_index(from));
  } else if (!fits_register(function, from)) {
    from = weir_slice(&builder, from, 0, container_type(function, copy, type_of(function, from)));
    weir_emit(&builder, COPY, 1, (Operand[]){to, from}, 2);
  } else if (!fits_register(function, to) && is_free_value(function, to)) {
    Operand held = weir_emit_value(&builder, COPY, container_type(function, copy, type_of(function, to)), 0, from, 0);
    weir_value_forward(function, operand_index(to),
                       operand_index(weir_slice(&builder, held, 0, type_of(function, to))));
  } else {
    if (!fits_register(function, to)) {
      copy->state |= STATE_EDITED;
      weir_value_set_type(function, operand_index(to), container_type(function, copy, type_of(function, to)));
    }
    return false;
  }
  weir_erase(function, copy);
  return true;
}

// LLVM leaves an input of inline assembly without a class if it is tied to a physical register. It is copied to one
// that is like that register.
OUT_OF_LINE bool try_place_tied_inputs(Function *function, Instruction *assembly) {
  const WeirTarget *target = function->target;
  bool has_changed = false;
  for (Operand *at = assembly->operands, *end = at + assembly->operand_count; at < end; at++) {
    if (!is_value_use(*at) || !(*at & OPERAND_TIED) || operand_detail(*at) >= assembly->operand_count) continue;
    Operand physical = assembly->operands[operand_detail(*at)], value = value_operand(operand_index(*at));
    if (!is_physical(physical) || !is_free_value(function, value)) continue;
    const WeirRegisterInfo *info = &target->registers[operand_index(physical)];
    uint32_t wanted =
        weir_default_class(function->subtarget, info->bank, weir_scalar(info->bits * (1 + operand_detail(physical))));
    if (!wanted) continue;
    Builder builder = builder_before(function, assembly, assembly);
    Operand copy = weir_emit_value(&builder, COPY, WEIR_NO_TYPE, info->bank, value, 0);
    value_of(function, copy)->register_class = (uint8_t)wanted;
    weir_set_use(function, assembly, at, with_index(*at, operand_index(copy)));
    has_changed = true;
  }
  return has_changed;
}

// In a typed target, rearranging a register's bits is work like any other.
static bool is_left_to_rules(const Function *function, const Instruction *artifact) {
  if (!function->target->is_typed) return false;
  for (uint32_t index = 0; index < artifact->operand_count; index++) {
    if (!fits_register(function, artifact->operands[index])) return false;
  }
  return true;
}

// A copy between a physical register and a value that fits one.
static bool is_plain_copy(const Function *function, const Instruction *copy) {
  Operand to = copy->operands[0], from = copy->operands[1];
  return is_value(to) != is_value(from) && is_in_register(function, is_value(to) ? to : from);
}

// ---- Plans. The key's detail is the summary of the memory access.
//
// `kind` has these bits. `node` is where to go on in the legalization tree, and is an ANSWER if the instruction is
// legal. `bits` filters the combines: it has a definition_bit for each definition of an operand that may lead to one.

enum { MAY_RESOLVE = 1, MAY_COMBINE = 2, MAY_BE_ILLEGAL = 4 };

static inline uint64_t definition_bit(uint32_t operand, uint32_t opcode) {
  return UINT64_C(1) << (opcode + 21 * operand) % 64;
}

// An operand with no definition counts as the instruction's own, which takes no branch and can only add a bit.
ALWAYS_INLINE uint64_t definition_bits(const Instruction *instruction, Firsts firsts) {
  const Instruction *first = firsts.values[1]->definition, *second = firsts.values[2]->definition,
                    *third = firsts.values[3]->definition;
  return definition_bit(1, (first ? first : instruction)->opcode) |
         definition_bit(2, (second ? second : instruction)->opcode) |
         definition_bit(3, (third ? third : instruction)->opcode);
}

// NOLINTNEXTLINE(misc-no-recursion): `*budget` limits it.
static uint64_t combine_filter(const Rewriter *rewriter, uint32_t offset, const Instruction *root, uint32_t *budget) {
  offset = weir_skip_by_shape(rewriter, offset, root);
  const uint32_t *node = rewriter->tree + offset, operand = weir_node_operand(node) - 1;
  if (!offset) return 0;
  if (weir_is_leaf(node) || !*budget || (weir_is_sparse(node) && operand - 1 >= SHAPE_OPERANDS - 1)) return UINT64_MAX;
  --*budget;
  uint64_t filter = combine_filter(rewriter, node[WEIR_OTHERWISE], root, budget);
  for (uint32_t index = 0; index < node[WEIR_COUNT]; index++) {
    filter |= weir_is_sparse(node) ? definition_bit(operand, weir_branch_key(node, index))
                                   : combine_filter(rewriter, weir_branch_target(node, index), root, budget);
  }
  return filter;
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

// Goes past the steps that the shape and the access decide. Returns whether it has come to one that answers.
static bool find_legal_step(Rewriter *rewriter, Instruction *root, uint32_t *offset) {
  rewriter->root = root;
  for (const uint32_t *node; (*offset = weir_skip_by_shape(rewriter, *offset, root)) != 0; *offset = node[WEIR_NEXT]) {
    node = rewriter->tree + *offset;
    if (weir_node_kind(node) != WEIR_NODE_TRY) return weir_node_kind(node) == WEIR_NODE_ANSWER;
    if (rewriter->code[node[WEIR_CODE]] != WEIR_OP_BY_SHAPE || !tells_all_types(rewriter->function, root)) break;
    if (weir_try_rule(rewriter, node) != NO_RULE) return true;
  }
  return false;
}

static bool is_short_constant(const Function *function, const Instruction *instruction) {
  return instruction->opcode == G_CONSTANT && is_in_register(function, instruction->operands[0]) &&
         weir_bits(type_of(function, instruction->operands[0])) <= 64;
}

static void plan_legalizing(void *pass, Instruction *instruction, Plan *plan) {
  Rewriter *rewriter = pass;
  const Function *function = rewriter->function;
  uint32_t budget = 64;
  if (instruction->opcode == INLINEASM || (instruction->opcode == COPY && !is_plain_copy(function, instruction)))
    plan->kind = MAY_RESOLVE;
  if (!has_property(function, instruction, WEIR_IS_GENERIC)) return;
  plan->node = tree_root(rewriter->program, WEIR_SET_LEGALIZE, instruction->opcode);
  plan->bits = combine_filter(rewriter, rewriter->dispatch->opcodes[instruction->opcode].combine, instruction, &budget);
  if (!find_legal_step(rewriter, instruction, &plan->node)) plan->kind |= MAY_BE_ILLEGAL;
  if (is_artifact_opcode(instruction->opcode) && !is_short_constant(function, instruction)) plan->kind |= MAY_RESOLVE;
  if (plan->bits) plan->kind |= MAY_COMBINE;
}

// ---- One instruction

// Gives ARTIFACT_STAYS if the rules are to go on with it.
OUT_OF_LINE Resolution resolve_bits(Legalizer *legalizer, Instruction *instruction) {
  Function *function = legalizer->rewriter->function;
  if (instruction->depth > MAX_REWRITE_DEPTH) weir_fail_endless(function, instruction);
  if (instruction->opcode == COPY) return try_rewrite_copy(function, instruction) ? ARTIFACT_REPLACED : ARTIFACT_STAYS;
  if (instruction->opcode == INLINEASM)
    return try_place_tied_inputs(function, instruction) ? ARTIFACT_REPLACED : ARTIFACT_STAYS;
  return is_left_to_rules(function, instruction) ? ARTIFACT_STAYS
                                                 : weir_resolve_artifact(function, &legalizer->unmerges, instruction);
}

ALWAYS_INLINE void mark_legal(const Rewriter *rewriter, Instruction *instruction, uint32_t node) {
  instruction->state |= STATE_LEGAL;
  if (UNLIKELY(rewriter->observer) && node)
    weir_tell_answer(rewriter, WEIR_SET_LEGALIZE, rewriter->tree + node, instruction);
}

// Each of these returns whether something else now stands in the instruction's place.
OUT_OF_LINE bool try_steps(Legalizer *legalizer, Instruction *instruction, uint32_t kind, uint32_t node) {
  Rewriter *rewriter = legalizer->rewriter;
  if (kind & MAY_RESOLVE) {
    Resolution resolution = resolve_bits(legalizer, instruction);
    if (resolution != ARTIFACT_STAYS) return resolution == ARTIFACT_REPLACED;
  }
  if (kind & MAY_COMBINE &&
      apply_tree(rewriter, WEIR_SET_COMBINE, rewriter->dispatch->opcodes[instruction->opcode].combine, instruction) ==
          REWRITTEN)
    return true;
  if (kind & MAY_BE_ILLEGAL) {
    int64_t outcome = weir_apply_tree(rewriter, WEIR_SET_LEGALIZE, node, instruction);
    if (outcome == REWRITTEN) return true;
    if (outcome == NO_RULE) weir_fail_no_rule(rewriter->function, instruction, WEIR_SET_LEGALIZE);
  }
  mark_legal(rewriter, instruction, kind & MAY_BE_ILLEGAL ? 0 : node);
  return false;
}

ALWAYS_INLINE bool try_rewrite(Legalizer *legalizer, Function *function, Plan *plans, Instruction *instruction) {
  Firsts firsts = first_values(function->values.items, instruction);
  if (UNLIKELY(may_be_dead(instruction, firsts.values[0])) && is_dead(function, instruction)) {
    weir_erase(function, instruction);
    return true;
  }
  firsts = resolved_firsts(function, instruction, firsts);
  if (UNLIKELY(instruction->opcode == G_FCONSTANT) && !is_left_to_rules(function, instruction)) {
    instruction->opcode = G_CONSTANT;
    instruction->state |= STATE_EDITED;
  }
  PlanKey key = {shape_of(firsts), function->memories.items[instruction->memory].summary};
  const Plan *plan = plan_for(function, plans, instruction, key, plan_legalizing, legalizer->rewriter);
  uint32_t kind = plan->kind;
  if (UNLIKELY(kind)) {
    if (!(definition_bits(instruction, firsts) & plan->bits)) kind &= ~(uint32_t)MAY_COMBINE;
    if (kind) return try_steps(legalizer, instruction, kind, plan->node);
  }
  mark_legal(legalizer->rewriter, instruction, plan->node);
  return false;
}

Instruction *weir_legalize_instruction(Legalizer *legalizer, Instruction *instruction) {
  Instruction *anchor = instruction->previous;
  const Rewriter *rewriter = legalizer->rewriter;
  return try_rewrite(legalizer, rewriter->function, rewriter->dispatch->caches->legalizing, instruction)
             ? resume_after(anchor)
             : NULL;
}

// ---- The walk

OUT_OF_LINE void legalize_block(Legalizer *legalizer, Block *block) {
  Function *function = legalizer->rewriter->function;
  Plan *plans = legalizer->rewriter->dispatch->caches->legalizing;
  block->needs_revisit = false;
  for (Instruction *at = block->sentinel->next; at->opcode != SENTINEL;) {
    Instruction *anchor = at->previous;
    if (UNLIKELY(at->state & STATE_LEGAL) || LIKELY(!try_rewrite(legalizer, function, plans, at))) {
      at = at->next;
      continue;
    }
    if (at->state & STATE_ERASED) recycle_instruction(function, at);
    at = resume_after(anchor);
  }
}

static void legalize_blocks(Legalizer *legalizer, bool takes_all) {
  const Function *function = legalizer->rewriter->function;
  for (uint32_t position = 0; position < function->order.count; position++) {
    Block *block = block_at(function, function->order.items[position]);
    if (takes_all || block->needs_revisit) legalize_block(legalizer, block);
  }
}

// Where the walk has met each value before its users, only phis can still name one that has been replaced.
static void tidy_phis_and_unused(Function *function) {
  while (function->unused.count) {
    Instruction *definition = function->values.items[function->unused.items[--function->unused.count]].definition;
    if (!definition || !is_dead(function, definition)) continue;
    erase_instruction(function, definition);
    recycle_instruction(function, definition);
  }
  for (uint32_t block = 0; block < function->blocks.count && function->has_forwards; block++) {
    for (Instruction *phi = block_at(function, block)->sentinel->next; is_phi(phi); phi = phi->next)
      resolve_operands(function, phi);
  }
  function->has_forwards = false;
}

void weir_legalize(Rewriter *rewriter) {
  Function *function = rewriter->function;
  Legalizer legalizer = {.rewriter = rewriter};
  function->notes_unused = true;
  legalize_blocks(&legalizer, true);
  while (rewriter->wants_revisit) {
    rewriter->wants_revisit = false;
    legalize_blocks(&legalizer, false);
  }
  (rewriter->is_out_of_order ? weir_tidy : tidy_phis_and_unused)(function);
  function->notes_unused = false;
}
