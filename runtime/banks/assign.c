// Bank assignment: gives each instruction the cheapest of the mappings that its rule offers, and brings its operands
// into the banks that the mapping takes.
//
// On a machine with one lane, an instruction whose inputs leave several mappings equally cheap stays open, and its
// result has no bank until a user asks for one. Open instructions are settled at the end, from the last to the first,
// so that what a user asked for passes back through phis and selects to loads.
#include "runtime/banks/assigner.h"
#include "runtime/engine/passes.h"
#include "runtime/engine/shortcuts.h"
#include "runtime/ir/cfg.h"

// How much a shape decides. A shortcut's answer is one of these, and above it the index of a mapping.
typedef enum Decided {
  DECIDES_ALL,       // the inputs are where they should be, and the first operand gets the shortcut's bank
  DECIDES_MAPPING,   // the operands are to be brought to this
  DECIDES_OPEN,      // these mappings are tied
  DECIDES_MAPPINGS,  // it is one of these
  DECIDES_NOTHING,
  DECIDED_BITS = 3,
} Decided;

// What else decides, in bits of the first operand's shape that no bank has.
#define SHAPE_BIT(bit) ((uint64_t)(Value){.bank = (bit)}.shape)
#define SHAPE_DIVERGENT SHAPE_BIT(0x80)
#define SHAPE_SETTLING SHAPE_BIT(0x40)
#define SHAPE_LONG SHAPE_BIT(0x20)  // more operands than a phi with two inputs

// Whether the shape tells all about the operands of any instruction with this opcode.
static bool has_whole_shape(const Function *function, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  if (instruction->opcode == G_PHI) return instruction->operand_count <= SHAPE_OPERANDS + 1;
  return !(info->properties & (WEIR_IS_VARIADIC | WEIR_IS_VARIADIC_RESULTS)) && info->result_count <= 1 &&
         info->operand_count <= SHAPE_OPERANDS;
}

// For an instruction that is not generic.
static bool asks_for_banks(const Function *function, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  for (uint32_t index = 0; index < info->operand_count; index++) {
    if (function->target->operands[info->first_operand + index].role == WEIR_ROLE_CLASS) return true;
  }
  return info->properties & WEIR_IS_FAMILY;
}

static uint32_t find_assigning_shortcut(Assigner *assigner, const Instruction *instruction, Value *first_value) {
  const Rewriter *rewriter = assigner->rewriter;
  if (!has_property(assigner->function, instruction, WEIR_IS_GENERIC))
    return asks_for_banks(assigner->function, instruction) ? DECIDES_NOTHING : DECIDES_ALL;
  uint32_t node = weir_skip_by_shape(rewriter, WEIR_SET_ASSIGN, instruction, SHAPE_OPERANDS);
  if (!node || rewriter->tree[node] != WEIR_NODE_ANSWER || rewriter->is_observed ||
      weir_skip_by_shape(rewriter, WEIR_SET_ADAPT, instruction, SHAPE_OPERANDS))
    return DECIDES_NOTHING;
  uint32_t first = rewriter->tree[node + 2];
  assigner->has_routed = !has_whole_shape(assigner->function, instruction);
  const WeirMapping *best = weir_choose_mapping(assigner, instruction, &assigner->target->mappings[first]);
  if (assigner->has_routed) return DECIDES_MAPPINGS | first << DECIDED_BITS;
  if (!best) return DECIDES_OPEN | first << DECIDED_BITS;
  uint32_t bank = 0;
  if (weir_takes_only_bank(assigner, instruction, best, &bank)) {
    if (bank) first_value->bank = (uint8_t)bank;
    return DECIDES_ALL;
  }
  return DECIDES_MAPPING | (uint32_t)(best - assigner->target->mappings) << DECIDED_BITS;
}

static void apply_or_leave_open(Assigner *assigner, Instruction *instruction, const WeirMapping *mappings,
                                const WeirMapping *best) {
  if (best) weir_apply_mapping(assigner, instruction, best);
  if (!best) PUSH(assigner->function->arena, assigner->open, (Open){instruction, mappings});
}

OUT_OF_LINE void assign_among(Assigner *assigner, Instruction *instruction, const WeirMapping *mappings) {
  apply_or_leave_open(assigner, instruction, mappings, weir_choose_mapping(assigner, instruction, mappings));
}

// Returns the instruction to go on with.
OUT_OF_LINE Instruction *assign_by_rules(Assigner *assigner, Instruction *instruction) {
  Instruction *anchor = instruction->previous;
  if (instruction->opcode == COPY) {
    weir_assign_copy(assigner, instruction);
  } else if (!has_property(assigner->function, instruction, WEIR_IS_GENERIC)) {
    weir_assign_target_instruction(assigner, instruction);
  } else {
    if (apply_rules(assigner->rewriter, WEIR_SET_ADAPT, instruction) == REWRITTEN) return resume_after(anchor);
    int64_t first = apply_rules(assigner->rewriter, WEIR_SET_ASSIGN, instruction);
    if (first < 0) weir_fail_no_rule(assigner->function, instruction, WEIR_SET_ASSIGN);
    assign_among(assigner, instruction, &assigner->target->mappings[first]);
  }
  return instruction->next;
}

static inline Decided decided_by(uint32_t answer) { return (Decided)(answer & ((1 << DECIDED_BITS) - 1)); }

// For an answer that decides something, and not all.
ALWAYS_INLINE void follow_answer(Assigner *assigner, Instruction *instruction, uint32_t answer) {
  const WeirMapping *known = &assigner->target->mappings[answer >> DECIDED_BITS];
  if (decided_by(answer) == DECIDES_MAPPINGS) {
    assign_among(assigner, instruction, known);
  } else {
    apply_or_leave_open(assigner, instruction, known, decided_by(answer) == DECIDES_MAPPING ? known : NULL);
  }
}

OUT_OF_LINE const AssigningShortcut *add_assigning_shortcut(Assigner *assigner, const Instruction *instruction,
                                                            uint64_t shape) {
  AssigningShortcut *table = assigner->rewriter->shortcuts->assigning;
  size_t index = shortcut_index(shape, instruction->opcode);
  AssigningShortcut other = table[index ^ 1];
  if (table[index].shape || table[index].opcode) table[index ^ 1] = table[index];
  table[index] = other;
  if (other.shape == shape && other.opcode == instruction->opcode) return &table[index];
  Value *first = value_or_none(assigner->function, instruction->operands[0]);
  uint32_t answer = find_assigning_shortcut(assigner, instruction, first);
  table[index] = (AssigningShortcut){shape, answer, instruction->opcode, first->shape};
  return &table[index];
}

// Returns false, having done nothing, if the shape decides nothing.
ALWAYS_INLINE bool has_assigned_by_shape(Assigner *assigner, Instruction *instruction, uint64_t shape) {
  const Function *function = assigner->function;
  Firsts firsts = resolved_firsts(function, instruction, first_values(function->values.items, instruction));
  Value *first = firsts.values[0];
  shape |= shape_of(firsts) | (uint64_t)(instruction->operand_count > SHAPE_OPERANDS + 1) * SHAPE_LONG |
           (first->flags & VALUE_DIVERGENT) * SHAPE_DIVERGENT;
  const AssigningShortcut *shortcut =
      &assigner->rewriter->shortcuts->assigning[shortcut_index(shape, instruction->opcode)];
  if (UNLIKELY(shortcut->shape != shape || shortcut->opcode != instruction->opcode))
    shortcut = add_assigning_shortcut(assigner, instruction, shape);
  first->shape = shortcut->first_shape;
  if (LIKELY(shortcut->answer == DECIDES_ALL)) return true;
  if (shortcut->answer == DECIDES_NOTHING) return false;
  follow_answer(assigner, instruction, shortcut->answer);
  return true;
}

// The commonest copy: of an argument or a result into its register, from that register's bank.
ALWAYS_INLINE bool is_copy_within_bank(const Assigner *assigner, Instruction *copy) {
  const Function *function = assigner->function;
  if (function->has_forwards) resolve_operands(function, copy);
  return is_physical(copy->operands[0]) && bank_of(function, copy->operands[0]) == bank_of(function, copy->operands[1]);
}

// What an `adapt` rule emits is legalized and analysed as the walk meets it. Returns NULL if it is then to be assigned,
// or else the instruction to go on with.
OUT_OF_LINE Instruction *catch_up(Assigner *assigner, Instruction *instruction) {
  Instruction *next = weir_legalize_instruction(assigner->rewriter, instruction);
  if (next) return next;
  if (assigner->has_lanes) weir_analyse_instruction(assigner->rewriter, instruction);
  return instruction->state & STATE_LEGAL ? NULL : instruction->next;
}

OUT_OF_LINE void assign_in_order(Assigner *assigner) {
  const Function *function = assigner->function;
  for (uint32_t position = 0; position < function->order.count; position++) {
    Instruction *at = block_at(function, function->order.items[position])->sentinel->next;
    for (Instruction *next; at->opcode != SENTINEL; at = next) {
      if (UNLIKELY(!(at->state & STATE_LEGAL)) && (next = catch_up(assigner, at)) != NULL) continue;
      bool is_assigned =
          at->opcode == COPY ? is_copy_within_bank(assigner, at) : has_assigned_by_shape(assigner, at, 0);
      next = is_assigned ? at->next : assign_by_rules(assigner, at);
    }
  }
}

OUT_OF_LINE void settle_open(Assigner *assigner) {
  assigner->is_settling = true;
  for (uint32_t index = assigner->open.count, asked = 0; index--;) {
    const Open *open = &assigner->open.items[index];
    asked = weir_ask_for_phi_inputs(assigner, asked);
    if (!has_assigned_by_shape(assigner, open->instruction, SHAPE_SETTLING))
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
  Assigner assigner = {.rewriter = rewriter, .function = function, .target = function->target};
  assigner.has_lanes = function->subtarget->lanes > 1;
  assign_in_order(&assigner);
  if (assigner.open.count) settle_open(&assigner);
  for (uint32_t index = 0; index < assigner.phis.count; index++)
    weir_finish_phi(&assigner, &assigner.phis.items[index]);
  if (assigner.has_mask_phi) weir_merge_lane_masks(function);
  if (assigner.has_waterfall) {
    weir_tidy(function);
    weir_build_waterfalls(function);
    weir_order_blocks(function);
    weir_tidy(function);
  }
}
