#include "runtime/select/complete.h"

#include "runtime/engine/interpreter.h"
#include "runtime/engine/module.h"
#include "runtime/select/constrain.h"
#include "runtime/select/typed.h"

static bool has_rules(const Rewriter *rewriter, uint32_t set) { return rewriter->program->sets[set].page_count; }

static bool is_replaced(const Function *function, const Instruction *instruction) {
  if (!instruction->result_count || !is_value(instruction->operands[0])) return false;
  const Value *result = value_of(function, instruction->operands[0]);
  return result->forward || result->definition != instruction;
}

// What a rule builds in place is not visited. What it builds at the end of a block that lies ahead is.
static void apply_everywhere(Rewriter *rewriter, uint32_t set) {
  Function *function = rewriter->function;
  for (uint32_t position = 0; position < function->order.count; position++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, function->order.items[position])) {
      resolve_operands(function, instruction);
      if (apply_rules(rewriter, set, instruction) != NO_RULE && is_replaced(function, instruction))
        weir_erase(function, instruction);
    }
  }
}

static void constrain_function(Rewriter *rewriter) {
  Function *function = rewriter->function;
  if (function->target->is_typed) weir_constrain_typed_function(function);
  for (uint32_t block = 0; block < function->blocks.count && !function->target->is_typed; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      if (instruction->opcode >= rewriter->dispatch->generic_end) weir_constrain(rewriter, instruction);
    }
  }
}

static void hoist_and_tidy(Rewriter *rewriter) {
  rewriter->module_set = weir_hoist(rewriter->function);
  weir_tidy(rewriter->function);
}

void weir_complete(Rewriter *rewriter) {
  if (!rewriter->function->target->has_sections && !has_rules(rewriter, WEIR_SET_INFER) &&
      !has_rules(rewriter, WEIR_SET_REQUIRE)) {
    return;
  }
  hoist_and_tidy(rewriter);
  rewriter->phase = WHILE_COMPLETING;
  rewriter->is_out_of_order = true;
  apply_everywhere(rewriter, WEIR_SET_INFER);
  hoist_and_tidy(rewriter);
  apply_everywhere(rewriter, WEIR_SET_REQUIRE);
  hoist_and_tidy(rewriter);
  constrain_function(rewriter);
}
