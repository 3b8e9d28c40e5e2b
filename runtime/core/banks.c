// Bank assignment: gives each instruction the cheapest of the mappings that its rule offers, and brings its operands
// into the banks that the mapping takes.
//
// On a machine with one lane, an instruction whose inputs leave several mappings equally cheap stays open, and its
// result has no bank until a user asks for one. Open instructions are settled at the end, from the last to the first,
// so that what a user asked for passes back through phis and selects to loads.
#include "core/banks.h"

#include "core/cfg.h"
#include "core/families.h"
#include "core/passes.h"

// Costs that stand for the policies, so that any real alternative is preferred.
enum { FIRST_LANE_COST = 16, WATERFALL_COST = 1 << 10, UNREACHABLE_COST = 1 << 24 };

// An input of a phi, which is brought into its bank once all values have theirs.
typedef struct Deferred {
  Instruction *phi;
  const WeirMappingEntry *entry;
} Deferred;

typedef struct Open {
  Instruction *instruction;
  const WeirMapping *mappings;
} Open;

// An input that was open when its user was assigned.
typedef struct Late {
  Instruction *user;
  const WeirMappingEntry *entry;
  uint32_t index;
} Late;

typedef struct Assigner {
  Rewriter *rewriter;
  Function *function;
  const WeirTarget *target;
  ARRAY(Deferred) phis;
  ARRAY(Open) open;
  ARRAY(Late) late;
  bool has_waterfall, has_mask_phi;
  bool is_settling;  // the walk is over, so a crossing that it made may come after the instruction in hand
} Assigner;

static const char *bank_name(const WeirTarget *target, uint32_t bank) {
  return target_string(target, target->banks[bank].name);
}

uint32_t weir_bank_holding(const WeirTarget *target, WeirHolds holds) {
  for (uint32_t bank = 1; bank < target->count.banks; bank++) {
    if (target->banks[bank].holds == holds) return bank;
  }
  return 0;
}

static uint32_t bank_for(const WeirTarget *target, const Value *value, uint32_t bank) {
  return value->flags & VALUE_DIVERGENT ? bank : target->banks[bank].uniform_form;
}

static bool is_rematerializable(const Function *function, const Value *value) {
  return value->definition && has_property(function, value->definition, WEIR_IS_REMATERIALIZE);
}

static Operand derive(const Builder *builder, uint32_t opcode, Operand from, uint32_t bank, Operand input) {
  Function *function = builder->function;
  Operand derived = weir_emit_value(builder, opcode, type_of(function, from), bank, input, 0);
  bool is_divergent = !function->target->banks[bank].is_uniform && value_of(function, from)->flags & VALUE_DIVERGENT;
  value_of(function, derived)->flags = VALUE_ANALYSED | (is_divergent ? VALUE_DIVERGENT : 0);
  return derived;
}

Operand weir_cross(const Builder *builder, Operand operand, uint32_t bank) {
  Function *function = builder->function;
  const WeirTarget *target = function->target;
  const Value *value = value_of(function, operand);
  if (value->bank == bank || target->banks[value->bank].plain == bank) return operand;
  if (function->stage < STAGE_BANKED) bank = bank_for(target, value, bank);
  if (is_rematerializable(function, value)) {
    const Instruction *original = value->definition;
    return derive(builder, original->opcode, operand, bank, input_count(original) ? inputs_of(original)[0] : 0);
  }
  if (crossing_between(target, value->bank, bank)->kind == WEIR_IMPOSSIBLE) {
    weir_fail(function, builder->before->opcode == SENTINEL ? NULL : builder->before,
              "this needs a value in bank %s, and nothing can bring it there from bank %s", bank_name(target, bank),
              bank_name(target, value->bank));
  }
  return derive(builder, COPY, operand, bank, operand);
}

// ---- Costs

// The cheapest way into one of an entry's banks: where it leads, and the policy if it takes one.
typedef struct Route {
  uint32_t cost, bank;
  WeirPolicy policy;
} Route;

static inline bool accepts(const Assigner *assigner, const WeirMappingEntry *entry, Operand operand) {
  return entry->banks >> value_of(assigner->function, operand)->bank & 1;
}

__attribute__((noinline)) static Route find_route(const Assigner *assigner, Operand operand,
                                                  const WeirMappingEntry *entry) {
  const Value *value = value_of(assigner->function, operand);
  if (!value->bank) return (Route){0, value->bank, WEIR_POLICY_ERROR};
  uint32_t first = trailing_zeros(entry->banks);
  if (is_rematerializable(assigner->function, value)) return (Route){0, first, WEIR_POLICY_ERROR};
  Route best = {UNREACHABLE_COST, first, WEIR_POLICY_ERROR};
  for (uint32_t banks = entry->banks; banks; banks &= banks - 1) {
    uint32_t bank = trailing_zeros(banks);
    const WeirCrossing *crossing = crossing_between(assigner->target, value->bank, bank);
    if (assigner->target->banks[bank].plain != bank || crossing->kind == WEIR_IMPOSSIBLE) continue;
    if (crossing->cost < best.cost) best = (Route){crossing->cost, bank, WEIR_POLICY_ERROR};
  }
  if (best.cost < UNREACHABLE_COST || entry->policy == WEIR_POLICY_ERROR) return best;
  return (Route){entry->policy == WEIR_POLICY_WATERFALL ? WATERFALL_COST : FIRST_LANE_COST, first, entry->policy};
}

static const WeirMappingEntry *result_entry(const WeirTarget *target, const WeirMapping *mapping, uint32_t index) {
  return &target->mapping_entries[mapping->first_entry + smaller(index, mapping->result_count - 1)];
}

static const WeirMappingEntry *first_input_entry(const WeirTarget *target, const WeirMapping *mapping) {
  return &target->mapping_entries[mapping->first_entry + mapping->result_count];
}

static bool suits_results(const Assigner *assigner, const Instruction *instruction, const WeirMapping *mapping) {
  for (uint32_t index = 0; index < instruction->result_count && mapping->result_count; index++) {
    Operand result = instruction->operands[index];
    if (!is_value(result) || !(value_of(assigner->function, result)->flags & VALUE_DIVERGENT)) continue;
    if (assigner->target->banks[trailing_zeros(result_entry(assigner->target, mapping, index)->banks)].is_uniform)
      return false;
  }
  return true;
}

// Each input that is a register has the next entry, and the last entry repeats.
static uint32_t mapping_cost(const Assigner *assigner, const Instruction *instruction, const WeirMapping *mapping) {
  if (!suits_results(assigner, instruction, mapping)) return UNREACHABLE_COST;
  const WeirMappingEntry *entry = first_input_entry(assigner->target, mapping), *end = entry + mapping->input_count;
  uint32_t cost = mapping->cost;
  for (uint32_t index = instruction->result_count;
       index < instruction->operand_count && entry < end && cost < UNREACHABLE_COST; index++) {
    Operand input = instruction->operands[index];
    if (is_value(input) && !accepts(assigner, entry, input)) cost += find_route(assigner, input, entry).cost;
    entry += entry + 1 < end && is_any_register(input);
  }
  return smaller(cost, UNREACHABLE_COST);
}

// Where none is possible this is the last, which by convention is the most general, and whose failure is reported.
static const WeirMapping *cheapest_mapping(const Assigner *assigner, const Instruction *instruction,
                                           const WeirMapping *mapping) {
  const WeirMapping *best = NULL;
  for (uint32_t lowest = UNREACHABLE_COST;; mapping++) {
    if (mapping->is_last && !best) return mapping;
    uint32_t cost = mapping_cost(assigner, instruction, mapping);
    if (cost < lowest) {
      lowest = cost;
      best = mapping;
    }
    if (!lowest || mapping->is_last) return best;
  }
}

static uint32_t result_cost(const Assigner *assigner, const Instruction *instruction, const WeirMapping *mapping) {
  uint32_t wanted = instruction->result_count ? bank_of(assigner->function, instruction->operands[0]) : 0;
  if (!wanted || !mapping->result_count) return 0;
  uint32_t bank = trailing_zeros(result_entry(assigner->target, mapping, 0)->banks);
  const WeirCrossing *crossing = crossing_between(assigner->target, bank, wanted);
  return crossing->kind == WEIR_IMPOSSIBLE ? UNREACHABLE_COST : crossing->cost;
}

// The cheapest with the crossing to where the result is wanted. `is_tied` tells whether another is as cheap.
static const WeirMapping *weigh_mappings(const Assigner *assigner, const Instruction *instruction,
                                         const WeirMapping *mapping, bool *is_tied) {
  const WeirMapping *best = mapping;
  for (uint32_t lowest = UINT32_MAX;; mapping++) {
    uint32_t cost = mapping_cost(assigner, instruction, mapping) + result_cost(assigner, instruction, mapping);
    if (cost <= lowest) *is_tied = cost == lowest;
    if (cost < lowest) {
      lowest = cost;
      best = mapping;
    }
    if (mapping->is_last) return best;
  }
}

// ---- Applying a mapping

// A crossing that an earlier instruction of the block needed too. One that feeds a waterfall is never shared, and
// neither are constants, which cost nothing to make again.
static Operand cross_once(const Builder *builder, Operand operand, uint32_t bank) {
  Function *function = builder->function;
  uint32_t earlier = value_of(function, operand)->derived;
  const Value *copy = &function->values.items[earlier];
  if (copy->definition && copy->definition->opcode == COPY && copy->definition->block == builder->before->block &&
      function->target->banks[copy->bank].plain == bank) {
    return value_operand(earlier);
  }
  Operand crossed = weir_cross(builder, operand, bank);
  value_of(function, operand)->derived = operand_index(crossed);
  return crossed;
}

static bool is_undecided(const Assigner *assigner, Operand operand) {
  const Value *value = value_of(assigner->function, operand);
  return !value->bank && assigner->open.count && value->definition &&
         has_property(assigner->function, value->definition, WEIR_IS_GENERIC);
}

// An operand that may be in several banks asks for none.
static bool ask_for_bank(const Assigner *assigner, Operand operand, const WeirMappingEntry *entry) {
  if (entry->banks & (entry->banks - 1)) return false;
  value_of(assigner->function, operand)->bank = (uint8_t)trailing_zeros(entry->banks);
  return true;
}

__attribute__((noinline)) static void bring_input(Assigner *assigner, Instruction *user, uint32_t index,
                                                  const WeirMappingEntry *entry, Instruction *place) {
  Function *function = assigner->function;
  Operand operand = user->operands[index];
  if (accepts(assigner, entry, operand)) return;
  if (is_undecided(assigner, operand)) {
    if (!ask_for_bank(assigner, operand, entry)) PUSH(function->arena, assigner->late, (Late){user, entry, index});
    return;
  }
  Route route = find_route(assigner, operand, entry);
  Builder builder = builder_before(function, place, user);
  if (route.cost >= UNREACHABLE_COST || !route.bank) {
    weir_fail(function, user,
              "operand %u must be in bank %s, but it is in bank %s, which has no copy or repair to there%s", index,
              bank_name(assigner->target, route.bank), bank_name(assigner->target, bank_of(function, operand)),
              value_of(function, operand)->flags & VALUE_DIVERGENT ? ", and lanes may disagree about it" : "");
  }
  Operand plain = value_operand(operand_index(operand)), brought = 0;
  if (route.policy == WEIR_POLICY_ERROR) {
    bool is_shared = place == user && !assigner->is_settling;
    brought = is_shared ? cross_once(&builder, plain, route.bank) : weir_cross(&builder, plain, route.bank);
  } else {
    brought =
        derive(&builder, route.policy == WEIR_POLICY_WATERFALL ? G_WATERFALL : G_FIRST_LANE, plain, route.bank, plain);
    assigner->has_waterfall |= route.policy == WEIR_POLICY_WATERFALL;
  }
  weir_set_use(function, &user->operands[index], with_index(operand, operand_index(brought)));
}

// A result that came with a bank of its own is computed in the mapping's bank, and copied.
static void place_result(Assigner *assigner, Instruction *instruction, uint32_t index, uint32_t bank) {
  Function *function = assigner->function;
  Operand result = instruction->operands[index];
  if (!is_value(result)) return;
  Value *value = value_of(function, result);
  if (assigner->target->banks[bank].is_uniform && value->flags & VALUE_DIVERGENT) {
    weir_fail(function, instruction, "lanes may disagree about result %u, but its only bank, %s, is uniform", index,
              bank_name(assigner->target, bank));
  }
  if (!value->bank) {
    value->bank = (uint8_t)bank_for(assigner->target, value, bank);
    return;
  }
  if (assigner->target->banks[value->bank].plain == assigner->target->banks[bank].plain) return;
  uint8_t flags = value->flags;
  Operand computed = value_operand(weir_value_new(function, value->type, bank_for(assigner->target, value, bank)));
  value_of(function, computed)->flags = flags;
  value_of(function, computed)->definition = instruction;
  instruction->operands[index] = computed | OPERAND_DEFINES;
  Instruction *after = is_phi(instruction) ? weir_after_phis(function, instruction->block) : instruction->next;
  Builder builder = builder_before(function, after, instruction);
  weir_emit(&builder, COPY, 1, (Operand[]){result, computed}, 2);
}

static void apply_mapping(Assigner *assigner, Instruction *instruction, const WeirMapping *mapping) {
  const WeirTarget *target = assigner->target;
  if (instruction->result_count && !mapping->result_count)
    weir_fail_no_rule(assigner->function, instruction, WEIR_SET_ASSIGN);
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    place_result(assigner, instruction, index, trailing_zeros(result_entry(target, mapping, index)->banks));
  }
  if (!mapping->input_count) return;
  if (instruction->opcode == G_PHI) {
    PUSH(assigner->function->arena, assigner->phis, (Deferred){instruction, first_input_entry(target, mapping)});
    return;
  }
  const WeirMappingEntry *entry = first_input_entry(target, mapping), *end = entry + mapping->input_count;
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    Operand input = instruction->operands[index];
    if (is_value(input) && !accepts(assigner, entry, input))
      bring_input(assigner, instruction, index, entry, instruction);
    entry += entry + 1 < end && is_any_register(input);
  }
}

// ---- Instructions whose banks follow from their registers

static WeirMappingEntry entry_for_bank(const WeirTarget *target, uint32_t bank) {
  return (WeirMappingEntry){1U << bank | 1U << target->banks[bank].uniform_form, target->banks[bank].policy};
}

// Gives an open value the bank of its first mapping, for a user that must know now and has no wish.
static void settle_early(const Assigner *assigner, Operand operand) {
  Value *value = value_of(assigner->function, operand);
  const WeirMapping *first =
      &assigner->target->mappings[apply_rules(assigner->rewriter, WEIR_SET_ASSIGN, value->definition)];
  value->bank = (uint8_t)trailing_zeros(result_entry(assigner->target, first, 0)->banks);
}

static void assign_copy(Assigner *assigner, Instruction *copy) {
  const WeirTarget *target = assigner->target;
  Operand to = copy->operands[0], from = copy->operands[1];
  if (is_value(from) && !bank_of(assigner->function, to) && is_undecided(assigner, from)) settle_early(assigner, from);
  uint32_t to_bank = bank_of(assigner->function, to), from_bank = bank_of(assigner->function, from);
  if (is_value(to)) {
    Value *value = value_of(assigner->function, to);
    if (!to_bank && !from_bank)
      weir_fail(assigner->function, copy, "the target does not declare the register that is copied");
    value->bank = (uint8_t)bank_for(target, value, to_bank ? to_bank : target->banks[from_bank].plain);
  }
  if (!to_bank || !is_value(from)) return;
  if (from_bank && crossing_between(target, from_bank, to_bank)->kind == WEIR_BY_COPY) return;
  WeirMappingEntry entry = entry_for_bank(target, to_bank);
  bring_input(assigner, copy, 1, &entry, copy);
}

// The operands of a target instruction are constrained when it is selected; here they only have to be within reach.
static void assign_target_instruction(Assigner *assigner, Instruction *instruction) {
  const WeirTarget *target = assigner->target;
  const WeirInstructionInfo *info = info_of(assigner->function, instruction);
  Declared all = declared_operands(assigner->function, instruction);
  for (uint32_t index = 0; index < smaller(all.count, instruction->operand_count); index++) {
    const WeirOperandInfo *declared = &all.operands[index];
    if (declared->role != WEIR_ROLE_CLASS || !is_value(instruction->operands[index])) continue;
    uint32_t bank = target->classes[declared->detail].bank;
    Value *value = value_of(assigner->function, instruction->operands[index]);
    WeirMappingEntry entry = entry_for_bank(target, bank);
    if (index < info->result_count) {
      if (!value->bank) value->bank = (uint8_t)bank;
    } else if (target->banks[value->bank].storage != bank) {
      bring_input(assigner, instruction, index, &entry, instruction);
    }
  }
}

// ---- The walk

static bool has_assigned_generic(Assigner *assigner, Instruction *instruction) {
  if (apply_rules(assigner->rewriter, WEIR_SET_ADAPT, instruction) == REWRITTEN) return false;
  int64_t first = apply_rules(assigner->rewriter, WEIR_SET_ASSIGN, instruction);
  if (first < 0) weir_fail_no_rule(assigner->function, instruction, WEIR_SET_ASSIGN);
  const WeirMapping *mappings = &assigner->target->mappings[first], *best = mappings;
  bool is_tied = false;
  if (!mappings->is_last) {
    best = assigner->function->subtarget->lanes > 1 ? cheapest_mapping(assigner, instruction, mappings)
                                                    : weigh_mappings(assigner, instruction, mappings, &is_tied);
  }
  if (is_tied && instruction->result_count == 1) {
    PUSH(assigner->function->arena, assigner->open, (Open){instruction, mappings});
  } else {
    apply_mapping(assigner, instruction, best);
  }
  return true;
}

// Returns the instruction to go on with. What an `adapt` rule emits is legalized and analysed as the walk meets it.
static Instruction *assign_instruction(Assigner *assigner, Instruction *instruction) {
  Function *function = assigner->function;
  Instruction *anchor = instruction->previous;
  if (instruction->state & STATE_LEGAL) {
    if (function->has_forwards) resolve_operands(function, instruction);
  } else {
    Instruction *next = weir_legalize_instruction(assigner->rewriter, instruction);
    if (next) return next;
    if (function->subtarget->lanes > 1) weir_analyse_instruction(assigner->rewriter, instruction);
    if (!(instruction->state & STATE_LEGAL)) return instruction->next;
  }
  if (has_property(function, instruction, WEIR_IS_GENERIC)) {
    if (!has_assigned_generic(assigner, instruction)) return resume_after(anchor);
  } else if (instruction->opcode == COPY) {
    assign_copy(assigner, instruction);
  } else {
    assign_target_instruction(assigner, instruction);
  }
  return instruction->next;
}

static void finish_phi(Assigner *assigner, const Deferred *deferred) {
  Function *function = assigner->function;
  Instruction *phi = deferred->phi;
  resolve_operands(function, phi);
  for (uint32_t index = 1; index < phi->operand_count; index += 2) {
    Instruction *end = weir_first_terminator(function, operand_index(phi->operands[index + 1]));
    bring_input(assigner, phi, index, deferred->entry, end);
  }
  assigner->has_mask_phi |= assigner->target->banks[bank_of(function, phi->operands[0])].holds == WEIR_HOLDS_LANE_MASK;
}

// Passes the banks of the phis from `first` on to their open inputs.
static uint32_t ask_for_phi_inputs(const Assigner *assigner, uint32_t first) {
  for (; first < assigner->phis.count; first++) {
    const Deferred *deferred = &assigner->phis.items[first];
    for (uint32_t index = 1; index < deferred->phi->operand_count; index += 2) {
      Operand input = resolve(assigner->function, deferred->phi->operands[index]);
      if (is_undecided(assigner, input)) ask_for_bank(assigner, input, deferred->entry);
    }
  }
  return first;
}

static void settle_open(Assigner *assigner) {
  assigner->is_settling = true;
  for (uint32_t index = assigner->open.count, asked = 0; index--;) {
    const Open *open = &assigner->open.items[index];
    bool is_tied = false;
    asked = ask_for_phi_inputs(assigner, asked);
    apply_mapping(assigner, open->instruction, weigh_mappings(assigner, open->instruction, open->mappings, &is_tied));
  }
  assigner->open.count = 0;
  for (uint32_t index = 0; index < assigner->late.count; index++) {
    const Late *late = &assigner->late.items[index];
    bring_input(assigner, late->user, late->index, late->entry, late->user);
  }
}

void weir_assign_banks(Rewriter *rewriter) {
  Function *function = rewriter->function;
  Assigner assigner = {.rewriter = rewriter, .function = function, .target = function->target};
  for (uint32_t position = 0; position < function->order.count; position++) {
    Instruction *at = block_at(function, function->order.items[position])->sentinel->next;
    while (at->opcode != SENTINEL) at = assign_instruction(&assigner, at);
  }
  if (assigner.open.count) settle_open(&assigner);
  for (uint32_t index = 0; index < assigner.phis.count; index++) finish_phi(&assigner, &assigner.phis.items[index]);
  if (assigner.has_mask_phi) weir_merge_lane_masks(function);
  if (assigner.has_waterfall) {
    weir_tidy(function);
    weir_build_waterfalls(function);
    weir_order_blocks(function);
    weir_tidy(function);
  }
}
