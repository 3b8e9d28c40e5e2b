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
#include "core/shortcuts.h"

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
  bool has_lanes, has_waterfall, has_mask_phi;
  bool has_routed;   // a cost has depended on more than the banks of the operands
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

static inline uint32_t first_bank(const WeirMappingEntry *entry) { return (uint32_t)__builtin_ctz(entry->banks); }

static inline bool accepts(const Assigner *assigner, const WeirMappingEntry *entry, Operand operand) {
  return entry->banks >> value_of(assigner->function, operand)->bank & 1;
}

OUT_OF_LINE Route find_route(const Assigner *assigner, Operand operand, const WeirMappingEntry *entry) {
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

// Each input that is a register has the next entry, and the last entry repeats. An input with no bank yet is free.
ALWAYS_INLINE uint32_t mapping_cost(Assigner *assigner, const Instruction *instruction, const WeirMapping *mapping) {
  const WeirMappingEntry *entry = first_input_entry(assigner->target, mapping),
                         *last = entry + mapping->input_count - 1;
  uint32_t cost = mapping->cost;
  if (!mapping->input_count) return cost;
  for (const Operand *at = inputs_of(instruction), *end = at + input_count(instruction); at < end; at++) {
    if (LIKELY(is_value(*at))) {
      if (!((entry->banks | 1) >> value_of(assigner->function, *at)->bank & 1)) {
        assigner->has_routed = true;
        if (!is_rematerializable(assigner->function, value_of(assigner->function, *at)))
          cost += find_route(assigner, *at, entry).cost;
        if (cost >= UNREACHABLE_COST) return UNREACHABLE_COST;
      }
    } else if (!is_any_register(*at)) {
      continue;
    }
    entry += entry < last;
  }
  return cost;
}

// Where none is possible this is the last, which by convention is the most general, and whose failure is reported.
OUT_OF_LINE const WeirMapping *cheapest_mapping(Assigner *assigner, const Instruction *instruction,
                                                const WeirMapping *mapping) {
  const WeirMapping *best = NULL;
  for (uint32_t lowest = UNREACHABLE_COST;; mapping++) {
    if (mapping->is_last && !best) return mapping;
    if (!suits_results(assigner, instruction, mapping)) {
      if (mapping->is_last) return best;
      continue;
    }
    uint32_t cost = mapping_cost(assigner, instruction, mapping);
    if (cost < lowest) {
      lowest = cost;
      best = mapping;
    }
    if (!lowest || mapping->is_last) return best;
  }
}

static uint32_t result_cost(const WeirTarget *target, const WeirMapping *mapping, uint32_t wanted) {
  if (!wanted || !mapping->result_count) return 0;
  const WeirCrossing *crossing =
      crossing_between(target, first_bank(&target->mapping_entries[mapping->first_entry]), wanted);
  return crossing->kind == WEIR_IMPOSSIBLE ? UNREACHABLE_COST : crossing->cost;
}

// The cheapest with the crossing to where the result is wanted. With `may_tie`, NULL if another is as cheap.
OUT_OF_LINE const WeirMapping *weigh_mappings(Assigner *assigner, const Instruction *instruction,
                                              const WeirMapping *mapping, bool may_tie) {
  uint32_t wanted = instruction->result_count ? bank_of(assigner->function, instruction->operands[0]) : 0;
  const WeirMapping *best = mapping;
  for (uint32_t lowest = UINT32_MAX;; mapping++) {
    uint32_t cost = mapping_cost(assigner, instruction, mapping) + result_cost(assigner->target, mapping, wanted);
    if (cost == lowest && may_tie) best = NULL;
    if (cost < lowest) {
      lowest = cost;
      best = mapping;
    }
    if (mapping->is_last || (!lowest && (!may_tie || !best))) return best;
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

OUT_OF_LINE void cross_input(Assigner *assigner, Instruction *user, uint32_t index, const WeirMappingEntry *entry,
                             Instruction *place) {
  Function *function = assigner->function;
  Operand operand = user->operands[index];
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

OUT_OF_LINE void bring_input(Assigner *assigner, Instruction *user, uint32_t index, const WeirMappingEntry *entry,
                             Instruction *place) {
  Operand operand = user->operands[index];
  if (accepts(assigner, entry, operand)) return;
  if (!is_undecided(assigner, operand)) {
    cross_input(assigner, user, index, entry, place);
  } else if (!ask_for_bank(assigner, operand, entry)) {
    PUSH(assigner->function->arena, assigner->late, (Late){user, entry, index});
  }
}

// A result that came with a bank of its own is computed in the mapping's bank, and copied.
OUT_OF_LINE void place_result(Assigner *assigner, Instruction *instruction, uint32_t index, uint32_t bank) {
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

OUT_OF_LINE void place_results(Assigner *assigner, Instruction *instruction, const WeirMapping *mapping) {
  if (!mapping->result_count) weir_fail_no_rule(assigner->function, instruction, WEIR_SET_ASSIGN);
  for (uint32_t index = 0; index < instruction->result_count; index++)
    place_result(assigner, instruction, index, trailing_zeros(result_entry(assigner->target, mapping, index)->banks));
}

// The bank of the one result, where placing it takes no more than to give it that; or else 0.
ALWAYS_INLINE uint32_t plain_result_bank(const Assigner *assigner, const Instruction *instruction,
                                         const WeirMapping *mapping) {
  if (instruction->result_count != 1 || !mapping->result_count || !is_value(instruction->operands[0])) return 0;
  const Value *value = value_of(assigner->function, instruction->operands[0]);
  uint32_t bank = first_bank(&assigner->target->mapping_entries[mapping->first_entry]);
  if (value->flags & VALUE_DIVERGENT && assigner->target->banks[bank].is_uniform) return 0;
  if (value->bank) return value->bank == bank ? bank : 0;
  return bank_for(assigner->target, value, bank);
}

OUT_OF_LINE void apply_mapping(Assigner *assigner, Instruction *instruction, const WeirMapping *mapping) {
  uint32_t bank = plain_result_bank(assigner, instruction, mapping);
  if (bank) value_of(assigner->function, instruction->operands[0])->bank = (uint8_t)bank;
  if (!bank && instruction->result_count) place_results(assigner, instruction, mapping);
  if (!mapping->input_count) return;
  const WeirMappingEntry *entry = first_input_entry(assigner->target, mapping),
                         *last = entry + mapping->input_count - 1;
  if (instruction->opcode == G_PHI) {
    PUSH(assigner->function->arena, assigner->phis, (Deferred){instruction, entry});
    return;
  }
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    Operand input = instruction->operands[index];
    if (LIKELY(is_value(input))) {
      if (UNLIKELY(!accepts(assigner, entry, input))) bring_input(assigner, instruction, index, entry, instruction);
    } else if (!is_any_register(input)) {
      continue;
    }
    entry += entry < last;
  }
}

// ---- Instructions whose banks follow from their registers

static WeirMappingEntry entry_for_bank(const WeirTarget *target, uint32_t bank) {
  return (WeirMappingEntry){1U << bank | 1U << target->banks[bank].uniform_form, target->banks[bank].policy};
}

// Gives an open value the bank of its first mapping, for a user that must know now and has no wish.
OUT_OF_LINE void settle_early(const Assigner *assigner, Operand operand) {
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
  if (from_bank == to_bank || (from_bank && crossing_between(target, from_bank, to_bank)->kind == WEIR_BY_COPY)) return;
  WeirMappingEntry entry = entry_for_bank(target, to_bank);
  bring_input(assigner, copy, 1, &entry, copy);
}

// The operands of a target instruction are constrained when it is selected; here they only have to be within reach.
static void assign_target_instruction(Assigner *assigner, Instruction *instruction) {
  const WeirTarget *target = assigner->target;
  const WeirInstructionInfo *info = info_of(assigner->function, instruction);
  Declared all = declared_operands(assigner->function, instruction);
  for (uint32_t index = 0, count = smaller(all.count, instruction->operand_count); index < count; index++) {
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

// NULL leaves the instruction open.
static const WeirMapping *choose_mapping(Assigner *assigner, const Instruction *instruction,
                                         const WeirMapping *mappings) {
  if (mappings->is_last) return mappings;
  if (assigner->has_lanes) return cheapest_mapping(assigner, instruction, mappings);
  return weigh_mappings(assigner, instruction, mappings, !assigner->is_settling && instruction->result_count == 1);
}

// How much a shape decides. A shortcut's answer is one of these, and above it a bank or the index of a mapping.
typedef enum Decided {
  DECIDES_NO_CHANGE,
  DECIDES_ALL,       // the inputs are where they should be, and the result gets this bank
  DECIDES_MAPPING,   // the operands are to be brought to this
  DECIDES_OPEN,      // these mappings are tied
  DECIDES_MAPPINGS,  // it is one of these
  DECIDES_NOTHING,
  DECIDED_BITS = 3,
} Decided;

enum { TAG_DIVERGENT = 1 << 16, TAG_SETTLING = 1 << 17 };

static bool has_inputs_in_place(const Assigner *assigner, const Instruction *instruction, const WeirMapping *mapping) {
  const WeirMappingEntry *entry = first_input_entry(assigner->target, mapping), *end = entry + mapping->input_count;
  for (uint32_t index = instruction->result_count; index < instruction->operand_count && entry < end; index++) {
    Operand input = instruction->operands[index];
    if (is_value(input) && !accepts(assigner, entry, input)) return false;
    entry += entry + 1 < end && is_any_register(input);
  }
  return true;
}

// Whether the shape tells all about the operands of any instruction with this opcode.
static bool has_whole_shape(const Function *function, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(function, instruction);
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

OUT_OF_LINE uint32_t find_assigning_shortcut(Assigner *assigner, const Instruction *instruction) {
  const Rewriter *rewriter = assigner->rewriter;
  if (!has_property(assigner->function, instruction, WEIR_IS_GENERIC))
    return asks_for_banks(assigner->function, instruction) ? DECIDES_NOTHING : DECIDES_NO_CHANGE;
  uint32_t node = weir_skip_by_shape(rewriter, WEIR_SET_ASSIGN, instruction, SHAPE_OPERANDS);
  if (!node || rewriter->tree[node] != WEIR_NODE_ANSWER || rewriter->is_observed ||
      weir_skip_by_shape(rewriter, WEIR_SET_ADAPT, instruction, SHAPE_OPERANDS))
    return DECIDES_NOTHING;
  uint32_t first = rewriter->tree[node + 2];
  assigner->has_routed = !has_whole_shape(assigner->function, instruction);
  const WeirMapping *best = choose_mapping(assigner, instruction, &assigner->target->mappings[first]);
  if (assigner->has_routed) return DECIDES_MAPPINGS | first << DECIDED_BITS;
  if (!best) return DECIDES_OPEN | first << DECIDED_BITS;
  uint32_t bank = instruction->result_count ? plain_result_bank(assigner, instruction, best) : 0;
  const Value *result = is_leaf(instruction) ? value_of(assigner->function, instruction->operands[0]) : NULL;
  if (result && !result->bank && !(result->flags & VALUE_DIVERGENT) && !assigner->is_settling)
    leaf_shortcut(rewriter, instruction, result)->bank = (uint8_t)bank;
  if ((bank || !instruction->result_count) && has_inputs_in_place(assigner, instruction, best))
    return bank ? DECIDES_ALL | bank << DECIDED_BITS : DECIDES_NO_CHANGE;
  return DECIDES_MAPPING | (uint32_t)(best - assigner->target->mappings) << DECIDED_BITS;
}

static void apply_or_leave_open(Assigner *assigner, Instruction *instruction, const WeirMapping *mappings,
                                const WeirMapping *best) {
  if (best) apply_mapping(assigner, instruction, best);
  if (!best) PUSH(assigner->function->arena, assigner->open, (Open){instruction, mappings});
}

OUT_OF_LINE void assign_among(Assigner *assigner, Instruction *instruction, const WeirMapping *mappings) {
  apply_or_leave_open(assigner, instruction, mappings, choose_mapping(assigner, instruction, mappings));
}

// Returns the instruction to go on with.
OUT_OF_LINE Instruction *assign_by_rules(Assigner *assigner, Instruction *instruction) {
  Instruction *anchor = instruction->previous;
  if (instruction->opcode == COPY) {
    assign_copy(assigner, instruction);
  } else if (!has_property(assigner->function, instruction, WEIR_IS_GENERIC)) {
    assign_target_instruction(assigner, instruction);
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

// Returns false, having done nothing, if the shape decides nothing.
ALWAYS_INLINE bool has_assigned_by_shape(Assigner *assigner, Instruction *instruction, uint32_t tag) {
  const Function *function = assigner->function;
  uint64_t shape = shape_of(function, instruction, true);
  if (assigner->has_lanes && instruction->result_count && is_value(instruction->operands[0]))
    tag |= value_of(function, instruction->operands[0])->flags & VALUE_DIVERGENT ? TAG_DIVERGENT : 0;
  Shortcut *shortcut = shortcut_for(assigner->rewriter, STAGE_BANKED, shape, tag);
  if (!is_for(shortcut, shape, tag)) *shortcut = (Shortcut){shape, tag, find_assigning_shortcut(assigner, instruction)};
  uint32_t answer = shortcut->answer;
  if (LIKELY(decided_by(answer) == DECIDES_ALL)) {
    value_of(function, instruction->operands[0])->bank = (uint8_t)(answer >> DECIDED_BITS);
  } else if (answer != DECIDES_NO_CHANGE) {
    if (answer == DECIDES_NOTHING) return false;
    follow_answer(assigner, instruction, answer);
  }
  return true;
}

ALWAYS_INLINE bool has_assigned_leaf(const Assigner *assigner, const Instruction *instruction) {
  if (!is_leaf(instruction)) return false;
  Value *result = value_of(assigner->function, instruction->operands[0]);
  if (UNLIKELY(result->bank || result->flags & VALUE_DIVERGENT)) return false;
  return (result->bank = leaf_shortcut(assigner->rewriter, instruction, result)->bank) != 0;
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
          has_assigned_leaf(assigner, at) ||
          (at->opcode == COPY ? is_copy_within_bank(assigner, at) : has_assigned_by_shape(assigner, at, at->opcode));
      next = is_assigned ? at->next : assign_by_rules(assigner, at);
    }
  }
}

OUT_OF_LINE void finish_phi(Assigner *assigner, const Deferred *deferred) {
  Function *function = assigner->function;
  Instruction *phi = deferred->phi;
  if (function->has_forwards) resolve_operands(function, phi);
  for (uint32_t index = 1; index < phi->operand_count; index += 2) {
    if (accepts(assigner, deferred->entry, phi->operands[index])) continue;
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

OUT_OF_LINE void settle_open(Assigner *assigner) {
  assigner->is_settling = true;
  for (uint32_t index = assigner->open.count, asked = 0; index--;) {
    const Open *open = &assigner->open.items[index];
    asked = ask_for_phi_inputs(assigner, asked);
    if (!has_assigned_by_shape(assigner, open->instruction, open->instruction->opcode | TAG_SETTLING))
      assign_among(assigner, open->instruction, open->mappings);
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
  assigner.has_lanes = function->subtarget->lanes > 1;
  assign_in_order(&assigner);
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
