#include "tools/weir/remarks.h"

// A value on the way back from a loop's operand.
typedef struct Step {
  uint32_t value, from;
} Step;

typedef ARRAY(Step) Steps;

static bool is_divergent(const Function *function, Operand operand) {
  return is_value_use(operand) && value_of(function, resolve(function, operand))->flags & VALUE_DIVERGENT;
}

// Searches breadth first for a value that is divergent although none of its operands is. Returns its step, or the last
// step where the values only depend on each other, as a counter does in a loop that lanes enter differently.
static uint32_t find_source(const Function *function, Steps *steps) {
  bool *is_seen = NEW_ARRAY(function->arena, bool, function->values.count);
  for (uint32_t at = 0; at < steps->count; at++) {
    const Instruction *definition = function->values.items[steps->items[at].value].definition;
    bool is_source = true;
    for (uint32_t index = 0; definition && index < input_count(definition); index++) {
      Operand input = inputs_of(definition)[index];
      if (!is_divergent(function, input)) continue;
      uint32_t value = operand_index(resolve(function, input));
      if (!is_seen[value]) PUSH(function->arena, *steps, (Step){value, at});
      is_seen[value] = true;
      is_source = false;
    }
    if (is_source) return at;
  }
  return steps->count - 1;
}

static const char *reason(const Instruction *source) {
  if (is_phi(source)) return "because lanes come here by different paths";
  if (source->opcode == G_LANE_COPY) return "because lanes leave the loop around this at different times";
  return source->opcode == COPY ? "because this register has a value for each lane"
                                : "because this gives each lane its own value";
}

static void put_note(const Remarks *remarks, const Instruction *instruction, const char *severity,
                     const char *message) {
  weir_put_diagnostic(remarks->out, remarks->function->file->source, weir_mir_offset(remarks->function, instruction),
                      severity, message);
}

// From the operand back to the source, once for each line of the input.
static void put_chain(const Remarks *remarks, const Function *function, const Steps *steps, uint32_t source,
                      uint32_t origin) {
  Numbers path = {0};
  for (uint32_t at = source; PUSH(function->arena, path, steps->items[at].value), at;) at = steps->items[at].from;
  const Instruction *first = function->values.items[path.items[0]].definition;
  for (uint32_t index = path.count; first && --index;) {
    const Instruction *definition = function->values.items[path.items[index]].definition;
    if (definition->origin != origin && definition->origin != first->origin)
      put_note(remarks, definition, "note", "its value comes from here");
    origin = definition->origin;
  }
  if (first) put_note(remarks, first, "note", reason(first));
}

static void remark_on_loop(void *user, const Function *function, const Instruction *instruction, uint32_t operand) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  const WeirTarget *target = function->target;
  Operand divergent = value_of(function, instruction->operands[operand])->definition->operands[1];
  uint32_t declared = operand + info->result_count - instruction->result_count;
  Buffer message = {.arena = function->arena};
  weir_put_format(&message, "in function '%.*s': waterfall loop, since lanes may disagree about operand ",
                  TEXT_ARGUMENTS(function->name));
  bool has_name = declared + !!(info->properties & WEIR_IS_VARIADIC) < info->operand_count;
  if (has_name)
    weir_put_format(&message, "'%s'", target_string(target, target->operands[info->first_operand + declared].name));
  if (!has_name) weir_put_integer(&message, operand);
  put_note(user, instruction, "remark", weir_buffer_string(&message));
  Steps steps = {0};
  PUSH(function->arena, steps, (Step){operand_index(divergent), 0});
  uint32_t source = find_source(function, &steps);
  put_chain(user, function, &steps, source, instruction->origin);
}

Observer remark_observer(Remarks *remarks) { return (Observer){.loop_built = remark_on_loop, .user = remarks}; }
