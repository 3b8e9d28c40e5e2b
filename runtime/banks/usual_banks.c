#include "runtime/banks/usual_banks.h"

// The first of the mappings, if the shape decides them whatever the banks are and no rule adapts it; or else NULL.
static const WeirMapping *first_mapping(const Rewriter *rewriter, const Instruction *instruction) {
  uint32_t node = weir_skip_by_types(rewriter, WEIR_SET_ASSIGN, instruction);
  if (!node || rewriter->tree[node] != WEIR_NODE_ANSWER || weir_skip_by_types(rewriter, WEIR_SET_ADAPT, instruction))
    return NULL;
  return &rewriter->function->target->mappings[rewriter->tree[node + 2]];
}

static uint32_t find_usual_bank(const Rewriter *rewriter, Operand value) {
  const WeirTarget *target = rewriter->function->target;
  Instruction *undefined = weir_instruction_new(rewriter->function, G_IMPLICIT_DEF, 1, 1);
  undefined->operands[0] = value;
  const WeirMapping *mapping = first_mapping(rewriter, undefined);
  if (!mapping || !mapping->result_count) return 0;
  uint32_t bank = trailing_zeros(target->mapping_entries[mapping->first_entry].banks);
  const WeirBankInfo *info = &target->banks[bank];
  bool is_plain = info->plain == bank && info->uniform_form == bank && info->holds != WEIR_HOLDS_LANE_MASK;
  return is_plain && !crossing_between(target, bank, bank)->cost ? bank : 0;
}

// 0 if the type has none, or the value has another already. One whose type no rule names keeps what it has.
static inline uint32_t usual_bank(const Rewriter *rewriter, Operand operand) {
  const Value *value = value_of(rewriter->function, operand);
  if (!value->type_index) return value->bank;
  uint8_t *bank = &rewriter->shortcuts->usual_banks[value->type_index];
  if (UNLIKELY(!*bank) && is_in_register(rewriter->function, operand))
    *bank = (uint8_t)find_usual_bank(rewriter, operand);
  return !value->bank || value->bank == *bank ? *bank : 0;
}

// Of mappings that cost the same, the first is taken.
static bool is_cheapest(const WeirMapping *first) {
  for (const WeirMapping *mapping = first; !mapping->is_last;) {
    if ((++mapping)->cost < first->cost) return false;
  }
  return true;
}

static bool takes_usual_banks(const Rewriter *rewriter, const Instruction *instruction, const WeirMapping *mapping) {
  const WeirMappingEntry *results = &rewriter->function->target->mapping_entries[mapping->first_entry];
  if (instruction->result_count && !mapping->result_count) return false;
  for (uint32_t index = 0, input = 0; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    if (!is_any_register(operand)) continue;
    uint32_t bank = is_value(operand) ? usual_bank(rewriter, operand) : 0;
    if (!bank) return false;
    if (index < instruction->result_count) {
      if (trailing_zeros(results[smaller(index, mapping->result_count - 1)].banks) != bank) return false;
    } else if (mapping->input_count) {
      if (!(results[mapping->result_count + smaller(input++, mapping->input_count - 1)].banks >> bank & 1))
        return false;
    }
  }
  return true;
}

static bool is_usual_generic(const Rewriter *rewriter, const Instruction *instruction) {
  const WeirMapping *mapping = first_mapping(rewriter, instruction);
  return mapping && is_cheapest(mapping) && takes_usual_banks(rewriter, instruction, mapping);
}

static bool is_usual_copy(const Rewriter *rewriter, const Instruction *copy) {
  Operand to = copy->operands[0], from = copy->operands[1];
  uint32_t to_bank = is_value(to) ? usual_bank(rewriter, to) : bank_of(rewriter->function, to);
  return to_bank && to_bank == (is_value(from) ? usual_bank(rewriter, from) : bank_of(rewriter->function, from));
}

// A target instruction's values come with their classes, or else they need the walk.
static bool is_usual_target_instruction(const Rewriter *rewriter, const Instruction *instruction) {
  const Function *function = rewriter->function;
  const WeirInstructionInfo *info = info_of(function, instruction);
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    if (!is_value(operand)) continue;
    if (!bank_of(function, operand) || !usual_bank(rewriter, operand) || info->properties & WEIR_IS_FAMILY)
      return false;
    const WeirOperandInfo *declared =
        index < info->operand_count ? &function->target->operands[info->first_operand + index] : NULL;
    if (declared && declared->role == WEIR_ROLE_CLASS &&
        function->target->classes[declared->detail].bank != bank_of(function, operand))
      return false;
  }
  return true;
}

bool weir_is_usual(Rewriter *rewriter, const Instruction *instruction) {
  if (instruction->opcode == COPY) return is_usual_copy(rewriter, instruction);
  return has_property(rewriter->function, instruction, WEIR_IS_GENERIC)
             ? is_usual_generic(rewriter, instruction)
             : is_usual_target_instruction(rewriter, instruction);
}

// A shape does not tell a physical register's bank. It tells all of a phi, whose operands have one type.
Usual weir_shape_is_usual(Rewriter *rewriter, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(rewriter->function, instruction);
  if (rewriter->function->subtarget->lanes > 1 || rewriter->is_observed) return USUAL_NEVER;
  bool has_more = info->properties & (WEIR_IS_VARIADIC | WEIR_IS_VARIADIC_RESULTS | WEIR_IS_FAMILY) ||
                  info->operand_count > SHAPE_OPERANDS;
  if (instruction->opcode == COPY || (has_more && instruction->opcode != G_PHI)) return USUAL_DEPENDS;
  return weir_is_usual(rewriter, instruction) ? USUAL_ALWAYS : USUAL_NEVER;
}

void weir_give_usual_banks(const Rewriter *rewriter) {
  const uint8_t *banks = rewriter->shortcuts->usual_banks;
  Value *values = rewriter->function->values.items;
  for (Value *value = values + 1, *end = values + rewriter->function->values.count; value < end; value++)
    value->bank = value->bank ? value->bank : banks[value->type_index];
}
