#include "runtime/banks/causes.h"

// A value on the way back from a loop's operand.
typedef struct Step {
  uint32_t value, from;
} Step;

typedef ARRAY(Step) Steps;

static bool is_divergent_use(const Function *function, Operand operand) {
  return is_value_use(operand) && value_of(function, resolve(function, operand))->flags & VALUE_DIVERGENT;
}

// Searches breadth first for a value that is divergent although none of its operands is. Returns its step, or the last
// step where the values only depend on each other, as a counter does in a loop that lanes enter differently.
COLD static uint32_t find_source(const Function *function, Steps *steps) {
  bool *is_seen = NEW_ARRAY(function->arena, bool, function->values.count);
  for (uint32_t at = 0; at < steps->count; at++) {
    const Instruction *definition = function->values.items[steps->items[at].value].definition;
    bool is_source = true;
    for (uint32_t index = 0; definition && index < input_count(definition); index++) {
      Operand input = inputs_of(definition)[index];
      if (!is_divergent_use(function, input)) continue;
      uint32_t value = operand_index(resolve(function, input));
      if (!is_seen[value]) PUSH(function->arena, *steps, (Step){value, at});
      is_seen[value] = true;
      is_source = false;
    }
    if (is_source) return at;
  }
  return steps->count - 1;
}

const char *weir_divergence_reason(const Instruction *source) {
  if (is_phi(source)) return "because lanes come here by different paths";
  if (source->opcode == G_LANE_COPY) return "because lanes leave the loop around this at different times";
  return source->opcode == COPY ? "because this register has a value for each lane"
                                : "because this gives each lane its own value";
}

COLD Numbers weir_trace_divergence(const Function *function, const Instruction *user, uint32_t operand) {
  Steps steps = {0};
  Numbers path = {0};
  PUSH(function->arena, steps,
       (Step){operand_index(value_of(function, user->operands[operand])->definition->operands[1]), 0});
  for (uint32_t at = find_source(function, &steps); PUSH(function->arena, path, steps.items[at].value), at;)
    at = steps.items[at].from;
  return path;
}

const char *weir_operand_name(const Function *function, const Instruction *instruction, uint32_t operand) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  uint32_t declared = operand + info->result_count - instruction->result_count;
  if (declared + !!(info->properties & WEIR_IS_VARIADIC) >= info->operand_count) return NULL;
  return target_string(function->target, function->target->operands[info->first_operand + declared].name);
}
