#include "runtime/banks/mappings.h"

#include "runtime/engine/interpreter.h"
#include "runtime/ir/crossing.h"
#include "runtime/ir/families.h"

// Costs that stand for the policies, so that any real alternative is preferred.
enum { FIRST_LANE_COST = 16, WATERFALL_COST = 1 << 10, UNREACHABLE_COST = 1 << 24 };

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
static Operand cross_once(Assigner *assigner, const Builder *builder, Operand operand, uint32_t bank) {
  Function *function = builder->function;
  uint32_t earlier = map_get(&assigner->crossings, operand_index(operand));
  const Value *copy = &function->values.items[earlier];
  if (copy->definition && copy->definition->opcode == COPY && copy->definition->block == builder->before->block &&
      function->target->banks[copy->bank].plain == bank) {
    return value_operand(earlier);
  }
  Operand crossed = weir_cross(builder, operand, bank);
  if (value_of(function, crossed)->definition->opcode == COPY)
    map_set(function->arena, &assigner->crossings, operand_index(operand), operand_index(crossed));
  return crossed;
}

static bool is_undecided(const Assigner *assigner, Operand operand) {
  const Value *value = value_of(assigner->function, operand);
  return !value->bank && assigner->open.count && value->definition &&
         has_property(assigner->function, value->definition, WEIR_IS_GENERIC);
}

// An operand that may be in several banks asks for none.
static bool try_ask_for_bank(const Assigner *assigner, Operand operand, const WeirMappingEntry *entry) {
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
    bool is_shared = place == user && !assigner->is_closing;
    brought = is_shared ? cross_once(assigner, &builder, plain, route.bank) : weir_cross(&builder, plain, route.bank);
  } else {
    brought = weir_emit_crossing(&builder, route.policy == WEIR_POLICY_WATERFALL ? G_WATERFALL : G_FIRST_LANE, plain,
                                 route.bank);
    assigner->has_waterfall |= route.policy == WEIR_POLICY_WATERFALL;
  }
  weir_set_use(function, user, &user->operands[index], with_index(operand, operand_index(brought)));
}

void weir_bring_input(Assigner *assigner, Instruction *user, uint32_t index, const WeirMappingEntry *entry,
                      Instruction *place) {
  Operand operand = user->operands[index];
  if (accepts(assigner, entry, operand)) return;
  if (!is_undecided(assigner, operand)) {
    cross_input(assigner, user, index, entry, place);
  } else if (!try_ask_for_bank(assigner, operand, entry)) {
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
  instruction->state |= STATE_EDITED;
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

void weir_apply_mapping(Assigner *assigner, Instruction *instruction, const WeirMapping *mapping) {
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
      if (UNLIKELY(!accepts(assigner, entry, input)))
        weir_bring_input(assigner, instruction, index, entry, instruction);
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
OUT_OF_LINE void close_early(const Assigner *assigner, Operand operand) {
  Instruction *definition = value_of(assigner->function, operand)->definition;
  int64_t first = apply_rules(assigner->rewriter, WEIR_SET_ASSIGN, definition);
  if (first < 0 || !assigner->target->mappings[first].result_count)
    weir_fail_no_rule(assigner->function, definition, WEIR_SET_ASSIGN);
  value_of(assigner->function, operand)->bank =
      (uint8_t)first_bank(result_entry(assigner->target, &assigner->target->mappings[first], 0));
}

void weir_assign_copy(Assigner *assigner, Instruction *copy) {
  const WeirTarget *target = assigner->target;
  Operand to = copy->operands[0], from = copy->operands[1];
  if (is_value(from) && !bank_of(assigner->function, to) && is_undecided(assigner, from)) close_early(assigner, from);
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
  weir_bring_input(assigner, copy, 1, &entry, copy);
}

// The operands of a target instruction are constrained when it is selected; here they only have to be within reach.
void weir_assign_target_instruction(Assigner *assigner, Instruction *instruction) {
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
      weir_bring_input(assigner, instruction, index, &entry, instruction);
    }
  }
  for (const Operand *at = instruction->operands, *end = at + instruction->operand_count; at < end; at++)
    assigner->has_bankless |= is_value_definition(*at) && !value_of(assigner->function, *at)->bank;
}

// ---- For the walk

const WeirMapping *weir_choose_mapping(Assigner *assigner, const Instruction *instruction,
                                       const WeirMapping *mappings) {
  if (mappings->is_last) return mappings;
  if (assigner->has_lanes) return cheapest_mapping(assigner, instruction, mappings);
  return weigh_mappings(assigner, instruction, mappings, !assigner->is_closing && instruction->result_count == 1);
}

// An open input takes the bank that it is asked for. Two that have no bank may be one value, so they must agree.
bool weir_only_sets_banks(const Assigner *assigner, const Instruction *instruction, const WeirMapping *mapping,
                          uint8_t banks[WEIR_LEAST_ROOM]) {
  const WeirMappingEntry *entry = first_input_entry(assigner->target, mapping), *end = entry + mapping->input_count;
  uint32_t asked = 0;
  if (instruction->opcode == G_PHI) return false;
  if (instruction->result_count && !(banks[0] = (uint8_t)plain_result_bank(assigner, instruction, mapping)))
    return false;
  for (uint32_t index = instruction->result_count; index < instruction->operand_count && entry < end; index++) {
    Operand input = instruction->operands[index];
    if (is_value(input) && !accepts(assigner, entry, input)) {
      if (bank_of(assigner->function, input) || assigner->has_lanes || assigner->has_bankless) return false;
      if (entry->banks & (entry->banks - 1) || (asked && asked != entry->banks)) return false;
      asked = entry->banks;
      banks[index] = (uint8_t)first_bank(entry);
    }
    entry += entry + 1 < end && is_any_register(input);
  }
  return true;
}

void weir_finish_phi(Assigner *assigner, const Deferred *deferred) {
  Function *function = assigner->function;
  Instruction *phi = deferred->phi;
  if (function->has_forwards) resolve_operands(function, phi);
  for (uint32_t index = 1; index < phi->operand_count; index += 2) {
    if (accepts(assigner, deferred->entry, phi->operands[index])) continue;
    Instruction *end = weir_end_towards(function, operand_index(phi->operands[index + 1]), phi->block);
    weir_bring_input(assigner, phi, index, deferred->entry, end);
  }
  assigner->has_mask_phi |= assigner->target->banks[bank_of(function, phi->operands[0])].holds == WEIR_HOLDS_LANE_MASK;
}

uint32_t weir_ask_for_phi_inputs(const Assigner *assigner, uint32_t first) {
  for (; first < assigner->phis.count; first++) {
    const Deferred *deferred = &assigner->phis.items[first];
    for (uint32_t index = 1; index < deferred->phi->operand_count; index += 2) {
      Operand input = resolve(assigner->function, deferred->phi->operands[index]);
      if (is_undecided(assigner, input)) try_ask_for_bank(assigner, input, deferred->entry);
    }
  }
  return first;
}
