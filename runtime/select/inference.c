// What follows from the selected instructions: the operands that `infer` rules supply or convert, and whatever
// `require` rules add to the module. The walk runs forwards, so a rule sees its operands' definitions complete.
#include "runtime/engine/passes.h"
#include "runtime/select/module.h"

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
  rewriter->folds_anywhere = rewriter->is_out_of_order = true;
  apply_everywhere(rewriter, WEIR_SET_INFER);
  hoist_and_tidy(rewriter);
  apply_everywhere(rewriter, WEIR_SET_REQUIRE);
  hoist_and_tidy(rewriter);
  weir_constrain_function(rewriter);
}

// ---- Built-ins

BUILTIN(set_inputs) {
  Instruction *root = rewriter->root;
  if (list_size(arguments[0]) > input_count(root)) weir_fail(rewriter->function, root, "a rule gives too many inputs");
  for (uint32_t index = 0; index < list_size(arguments[0]); index++) {
    Operand input = list_items(rewriter, arguments[0])[index];
    if (is_value(input)) input = as_use(resolve(rewriter->function, input));
    weir_set_use(rewriter->function, &inputs_of(root)[index], input);
  }
  return 0;
}

static uint32_t require_block(const Rewriter *rewriter, Operand operand) {
  if (operand_kind(operand) != OPERAND_BLOCK) weir_fail(rewriter->function, rewriter->root, "a block is needed here");
  return operand_index(operand);
}

BUILTIN(at_end_of) {
  uint32_t block = require_block(rewriter, arguments[0]);
  rewriter->builder.before = weir_first_terminator(rewriter->function, block);
  block_at(rewriter->function, block)->needs_revisit = rewriter->wants_revisit = true;
  return 0;
}

BUILTIN(is_ahead) {
  const Function *function = rewriter->function;
  return block_at(function, require_block(rewriter, arguments[0]))->position >=
         block_at(function, rewriter->root->block)->position;
}

BUILTIN(instruction_next) {
  const Instruction *instruction = slot_instruction(arguments[0]);
  return instruction && instruction->next->opcode != SENTINEL ? (uintptr_t)instruction->next : 0;
}

BUILTIN(conflict) {
  Function *function = rewriter->function;
  if (is_value(arguments[1]))
    function->context->failure.other = value_of(function, resolve(function, arguments[1]))->definition;
  return weir_builtin_error(rewriter, arguments);
}
