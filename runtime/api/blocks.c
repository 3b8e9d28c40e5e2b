// Building a function's blocks and edges, and setting its facts.
#include "runtime/api/context.h"
#include "runtime/ir/edges.h"

// ---- Facts

static bool is_stack_object(const Function *function, Operand operand) {
  return operand_kind(operand) == OPERAND_SYMBOL && operand_index(operand) < function->references.count &&
         function->symbols.items[function->references.items[operand_index(operand)].symbol].flags & WEIR_SYMBOL_STACK;
}

void weir_set_fact_by_id(WeirContext *context, WeirId id, uint64_t number) {
  const WeirTarget *target = context->subtarget.target;
  if (!may_build(context)) return;
  if (id >= target->count.facts) {
    weir_refuse(context, WEIR_UNKNOWN_NAME, "there is no fact %u", id);
    return;
  }
  const WeirFactInfo *fact = &target->facts[id];
  bool is_register = is_physical(number) && operand_index(number) + operand_detail(number) < target->count.registers;
  bool is_object = is_stack_object(context->function, number);
  if (fact->kind == WEIR_FACT_REGISTER && !is_register && !is_object) {
    weir_refuse(context, WEIR_ILL_FORMED, "the fact %s is a register", target_string(target, fact->name));
  } else if (fact->kind == WEIR_FACT_STACK_OBJECT && number && !is_object) {
    weir_refuse(context, WEIR_ILL_FORMED, "the fact %s is a stack object", target_string(target, fact->name));
  } else {
    context->function->facts[id] = (Fact){.number = number};
  }
}

void weir_set_fact(WeirContext *context, const char *name, uint64_t number) {
  WeirId id = weir_find(context->subtarget.target, WEIR_FACTS, name);
  if (may_build(context) && id == WEIR_NO_ID)
    weir_refuse(context, WEIR_UNKNOWN_NAME, "there is no fact %s", weir_text(name).start);
  weir_set_fact_by_id(context, id, number);
}

// ---- Blocks

WeirBlock weir_add_block(WeirContext *context) {
  if (!HAS_ROOM_IN(context, blocks, 1) || !has_room(context, sizeof(Instruction) + WEIR_LEAST_ROOM * sizeof(Operand)))
    return 0;
  return weir_block_new(context->function, NO_BLOCK);
}

bool weir_has_block(WeirContext *context, WeirBlock block) {
  if (may_build(context) && block >= context->function->blocks.count)
    weir_refuse(context, WEIR_ILL_FORMED, "there is no block %u", block);
  return context->building != NULL;
}

void weir_add_edge(WeirContext *context, WeirBlock from, WeirBlock to) {
  if (weir_has_block(context, from) && weir_has_block(context, to) &&
      HAS_ROOM_IN(context, blocks.items[from].successors, 1))
    weir_link_blocks(context->function, from, to, UNKNOWN_PROBABILITY);
}

void weir_set_successors(WeirContext *context, WeirBlock block, const WeirEdge *edges, size_t count) {
  if (!weir_has_block(context, block) || !HAS_ROOM_IN(context, blocks.items[block].successors, count)) return;
  block_at(context->function, block)->successors.count = 0;
  block_at(context->function, block)->lists_successors = true;
  for (size_t index = 0; index < count && weir_has_block(context, edges[index].block); index++)
    weir_add_successor(context->function, block, edges[index].block, edges[index].probability);
}

void weir_add_live_in(WeirContext *context, WeirBlock block, WeirTuple registers) {
  if (!weir_has_block(context, block) || !HAS_ROOM_IN(context, blocks.items[block].live_ins, 1)) return;
  if (!registers.first || !registers.count ||
      (uint64_t)registers.first + registers.count > context->subtarget.target->count.registers) {
    weir_refuse(context, WEIR_ILL_FORMED, "a live-in is no register of the target");
    return;
  }
  PUSH(context->function->arena, block_at(context->function, block)->live_ins, weir_tuple(registers).opaque);
}

void weir_mark_landing_pad(WeirContext *context, WeirBlock block) {
  if (weir_has_block(context, block)) block_at(context->function, block)->is_landing_pad = true;
}

COLD static void fail_at_missing_block(Function *function) {
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      for (uint32_t index = 0; index < instruction->operand_count; index++) {
        Operand operand = instruction->operands[index];
        if (operand_kind(operand) == OPERAND_BLOCK && operand_index(operand) >= function->blocks.count)
          weir_fail(function, instruction, "there is no block %u", operand_index(operand));
      }
    }
  }
}

void weir_finish_building(void *argument) {
  const WeirContext *context = argument;
  Function *function = context->function;
  if (context->label_limit > function->blocks.count) fail_at_missing_block(function);
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    if (!block_at(function, block)->lists_successors) weir_infer_successors(function, block);
  }
}
