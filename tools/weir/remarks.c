#include "tools/weir/remarks.h"

#include "runtime/banks/causes.h"

static void put_note(const Remarks *remarks, const Instruction *instruction, const char *severity,
                     const char *message) {
  weir_put_diagnostic(remarks->out, remarks->function->file->source, weir_mir_offset(remarks->function, instruction),
                      severity, message);
}

// From the operand back to the source, once for each line of the input.
static void put_chain(const Remarks *remarks, const Function *function, Numbers path, uint32_t origin) {
  const Instruction *first = function->values.items[path.items[0]].definition;
  for (uint32_t index = path.count; first && --index;) {
    const Instruction *definition = function->values.items[path.items[index]].definition;
    if (definition->origin != origin && definition->origin != first->origin)
      put_note(remarks, definition, "note", "its value comes from here");
    origin = definition->origin;
  }
  if (first) put_note(remarks, first, "note", weir_divergence_reason(first));
}

static void remark_on_loop(void *user, const Function *function, const Instruction *instruction, uint32_t operand) {
  const char *name = weir_operand_name(function, instruction, operand);
  Buffer message = {.arena = function->arena};
  weir_put_format(&message, "in function '%.*s': waterfall loop, since lanes may disagree about operand ",
                  TEXT_ARGUMENTS(function->name));
  if (name) weir_put_format(&message, "'%s'", name);
  if (!name) weir_put_integer(&message, operand);
  put_note(user, instruction, "remark", weir_buffer_string(&message));
  put_chain(user, function, weir_trace_divergence(function, instruction, operand), instruction->origin);
}

Observer remark_observer(Remarks *remarks) { return (Observer){.loop_built = remark_on_loop, .user = remarks}; }
