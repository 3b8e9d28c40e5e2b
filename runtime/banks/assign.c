// On a machine with one lane, an instruction whose inputs leave several mappings equally cheap stays open, and its
// result has no bank until a user asks for one. Open instructions are closed at the end, from the last to the first, so
// that what a user asked for passes back through phis and selects to loads.
#include "runtime/banks/assign.h"

#include "runtime/banks/lane_masks.h"
#include "runtime/banks/mappings.h"
#include "runtime/banks/uniformity.h"
#include "runtime/banks/waterfall.h"
#include "runtime/engine/cache.h"
#include "runtime/engine/interpreter.h"
#include "runtime/ir/cfg.h"

// ---- Plans. `node` is the ANSWER that has the mappings, and `kind` says how much more the shape decides.

typedef enum Decided {
  DECIDES_BANKS,     // all that is to be done is to give the first operands the shapes in `bits`
  DECIDES_MAPPING,   // the operands are to be brought to the mapping whose index is in `bits`
  DECIDES_OPEN,      // the mappings are tied
  DECIDES_MAPPINGS,  // it is one of them
  DECIDES_NOTHING,
} Decided;

// The key's detail.
enum { IS_DIVERGENT = VALUE_DIVERGENT, IS_LONG = 2, IS_CLOSING = 4, HAS_BANKLESS = 8 };

// IS_LONG tells a phi with two inputs from one with more.
static inline uint64_t plan_detail(const Instruction *instruction, const Value *first) {
  return (first->flags & VALUE_DIVERGENT) | (instruction->operand_count > SHAPE_OPERANDS + 1 ? IS_LONG : 0);
}

static uint64_t walk_detail(const Assigner *assigner) {
  return (assigner->is_closing ? IS_CLOSING : 0U) | (assigner->has_bankless ? HAS_BANKLESS : 0U);
}

// Whether the shape tells all about the operands of any instruction with this opcode.
static bool has_whole_shape(const Function *function, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  if (instruction->opcode == G_PHI) return instruction->operand_count <= SHAPE_OPERANDS + 1;
  return !(info->properties & (WEIR_IS_VARIADIC | WEIR_IS_VARIADIC_RESULTS)) && info->result_count <= 1 &&
         info->operand_count <= SHAPE_OPERANDS;
}

static uint64_t with_banks(Firsts firsts, const uint8_t banks[SHAPE_OPERANDS]) {
  Value changed[SHAPE_OPERANDS];
  for (size_t index = 0; index < SHAPE_OPERANDS; index++) {
    changed[index].shape = firsts.values[index]->shape;
    if (banks[index]) changed[index].bank = banks[index];
    firsts.values[index] = &changed[index];
  }
  return shape_of(firsts);
}

static void plan_assigning(void *pass, Instruction *instruction, Plan *plan) {
  Assigner *assigner = pass;
  const Rewriter *rewriter = assigner->rewriter;
  uint32_t node =
      weir_skip_by_shape(rewriter, tree_root(rewriter->program, WEIR_SET_ASSIGN, instruction->opcode), instruction);
  uint8_t banks[SHAPE_OPERANDS] = {0};
  plan->kind = DECIDES_NOTHING;
  if (!node || weir_node_kind(rewriter->tree + node) != WEIR_NODE_ANSWER ||
      weir_skip_by_shape(rewriter, tree_root(rewriter->program, WEIR_SET_ADAPT, instruction->opcode), instruction))
    return;
  plan->node = node;
  assigner->has_routed = !has_whole_shape(assigner->function, instruction);
  const WeirMapping *best =
      weir_choose_mapping(assigner, instruction, &assigner->target->mappings[rewriter->tree[node + WEIR_ANSWER]]);
  if (assigner->has_routed || !best) {
    plan->kind = assigner->has_routed ? DECIDES_MAPPINGS : DECIDES_OPEN;
  } else if (weir_only_sets_banks(assigner, instruction, best, banks)) {
    plan->kind = DECIDES_BANKS;
    plan->bits = with_banks(first_values(assigner->function->values.items, instruction), banks);
  } else {
    plan->kind = DECIDES_MAPPING;
    plan->bits = (uint64_t)(best - assigner->target->mappings);
  }
}

// ---- One instruction

static inline void leave_open(Assigner *assigner, Instruction *instruction, const WeirMapping *mappings) {
  PUSH(assigner->function->arena, assigner->open, (Open){instruction, mappings});
}

OUT_OF_LINE void assign_among(Assigner *assigner, Instruction *instruction, const WeirMapping *mappings) {
  const WeirMapping *best = weir_choose_mapping(assigner, instruction, mappings);
  if (best) weir_apply_mapping(assigner, instruction, best);
  if (!best) leave_open(assigner, instruction, mappings);
}

// Returns the instruction to go on with.
OUT_OF_LINE Instruction *assign_by_rules(Assigner *assigner, Instruction *instruction) {
  Instruction *anchor = instruction->previous;
  if (apply_rules(assigner->rewriter, WEIR_SET_ADAPT, instruction) == REWRITTEN) return resume_after(anchor);
  int64_t first = apply_rules(assigner->rewriter, WEIR_SET_ASSIGN, instruction);
  if (first < 0) weir_fail_no_rule(assigner->function, instruction, WEIR_SET_ASSIGN);
  assign_among(assigner, instruction, &assigner->target->mappings[first]);
  return instruction->next;
}

// Returns the node of the rule, or 0, having done nothing, if the shape decides nothing.
ALWAYS_INLINE uint32_t try_follow_plan(Assigner *assigner, Plan *plans, Instruction *instruction, uint64_t detail) {
  const Function *function = assigner->function;
  Firsts firsts = resolved_firsts(function, instruction, first_values(function->values.items, instruction));
  PlanKey key = {shape_of(firsts), detail | plan_detail(instruction, firsts.values[0])};
  const Plan *plan = plan_for(function, plans, instruction, key, plan_assigning, assigner);
  uint64_t bits = plan->bits;
  if (LIKELY(plan->kind == DECIDES_BANKS)) {
    firsts.values[0]->shape = (uint16_t)bits;
    if (!((bits ^ key.shape) >> SHAPE_BITS)) return plan->node;
    for (size_t index = 1; index < SHAPE_OPERANDS; index++)
      firsts.values[index]->shape = (uint16_t)(bits >> index * SHAPE_BITS);
  } else if (plan->kind != DECIDES_NOTHING) {
    const WeirMapping *mappings = assigner->target->mappings,
                      *first = &mappings[assigner->rewriter->tree[plan->node + WEIR_ANSWER]];
    if (plan->kind == DECIDES_OPEN) leave_open(assigner, instruction, first);
    if (plan->kind == DECIDES_MAPPING) weir_apply_mapping(assigner, instruction, &mappings[bits]);
    if (plan->kind == DECIDES_MAPPINGS) assign_among(assigner, instruction, first);
  }
  return plan->node;
}

// What an `adapt` rule emits is legalized and analysed as the walk meets it. Returns NULL if it is then to be assigned,
// or else the instruction to go on with.
OUT_OF_LINE Instruction *catch_up(Assigner *assigner, Instruction *instruction) {
  Instruction *next = weir_legalize_instruction(&assigner->legalizer, instruction);
  if (next) return next;
  if (assigner->has_lanes) weir_analyse_instruction(assigner->rewriter, instruction);
  return instruction->state & STATE_LEGAL ? NULL : instruction->next;
}

OUT_OF_LINE void assign_other(Assigner *assigner, Instruction *instruction) {
  if (assigner->function->has_forwards) resolve_operands(assigner->function, instruction);
  (instruction->opcode == COPY ? weir_assign_copy : weir_assign_target_instruction)(assigner, instruction);
}

// ---- The walks

OUT_OF_LINE void assign_in_order(Assigner *assigner) {
  const Function *function = assigner->function;
  const Rewriter *rewriter = assigner->rewriter;
  Plan *plans = rewriter->dispatch->caches->assigning;
  uint64_t detail = 0;
  for (uint32_t position = 0; position < function->order.count; position++) {
    Instruction *at = block_at(function, function->order.items[position])->sentinel->next;
    for (Instruction *next; at->opcode != SENTINEL; at = next) {
      if (UNLIKELY(!(at->state & STATE_LEGAL)) && (next = catch_up(assigner, at)) != NULL) continue;
      if (!is_generic_opcode(rewriter->dispatch, at->opcode)) {
        assign_other(assigner, at);
        detail = walk_detail(assigner);
        next = at->next;
        continue;
      }
      uint32_t node = try_follow_plan(assigner, plans, at, detail);
      if (UNLIKELY(rewriter->observer) && node) weir_tell_answer(rewriter, WEIR_SET_ASSIGN, rewriter->tree + node, at);
      next = LIKELY(node) ? at->next : assign_by_rules(assigner, at);
    }
  }
}

OUT_OF_LINE void close_open(Assigner *assigner) {
  Plan *plans = assigner->rewriter->dispatch->caches->assigning;
  assigner->is_closing = true;
  for (uint32_t index = assigner->open.count, asked = 0; index--;) {
    const Open *open = &assigner->open.items[index];
    if (asked < assigner->phis.count) asked = weir_ask_for_phi_inputs(assigner, asked);
    if (!try_follow_plan(assigner, plans, open->instruction, walk_detail(assigner)))
      assign_among(assigner, open->instruction, open->mappings);
  }
  assigner->open.count = 0;
  for (uint32_t index = 0; index < assigner->late.count; index++) {
    const Late *late = &assigner->late.items[index];
    weir_bring_input(assigner, late->user, late->index, late->entry, late->user);
  }
}

void weir_assign_banks(Rewriter *rewriter) {
  Function *function = rewriter->function;
  Assigner assigner = {
      .rewriter = rewriter, .function = function, .target = function->target, .legalizer.rewriter = rewriter};
  assigner.has_lanes = function->subtarget->lanes > 1;
  Loops loops = assigner.has_lanes ? weir_find_loops(function) : (Loops){NULL, false};
  if (assigner.has_lanes) weir_analyse_uniformity(rewriter, &loops);
  assign_in_order(&assigner);
  if (assigner.open.count) close_open(&assigner);
  for (uint32_t index = 0; index < assigner.phis.count; index++)
    weir_finish_phi(&assigner, &assigner.phis.items[index]);
  if (assigner.has_mask_phi) weir_merge_lane_masks(function, &loops);
  if (!assigner.has_waterfall) return;
  weir_tidy(function);
  weir_build_waterfalls(function);
  weir_order_blocks(function);
  weir_tidy(function);
}
