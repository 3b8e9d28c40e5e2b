// Reading a function. Nothing here allocates or fails.
#include <stdio.h>

#include "runtime/api/context.h"
#include "runtime/ir/families.h"

_Static_assert((int)WEIR_NAME_SIZE == (int)MAX_NAME_SIZE, "a view holds any member's name");

static const Block *find_block(const WeirContext *context, WeirBlock block) {
  return context->function && block < context->function->blocks.count ? block_at(context->function, block) : NULL;
}

WeirBlock weir_next_block(const WeirContext *context, WeirBlock block) {
  if (block == WEIR_NO_BLOCK) return find_block(context, 0) ? 0 : WEIR_NO_BLOCK;
  return find_block(context, block) ? find_block(context, block)->next_in_layout : WEIR_NO_BLOCK;
}

WeirBlock weir_successor(const WeirContext *context, WeirBlock block, size_t index) {
  const Block *from = find_block(context, block);
  return from && index < from->successors.count ? from->successors.items[index].block : WEIR_NO_BLOCK;
}

const WeirInstruction *weir_next_instruction(const WeirContext *context, WeirBlock block,
                                             const WeirInstruction *instruction) {
  if (!find_block(context, block)) return NULL;
  const Instruction *next =
      (instruction ? (const Instruction *)instruction : find_block(context, block)->sentinel)->next;
  return next->opcode == SENTINEL ? NULL : (const WeirInstruction *)next;
}

// A family's choices are in its name, and are not among the operands.
WeirInstructionView weir_view_instruction(const WeirContext *context, const WeirInstruction *instruction) {
  const Function *function = context->function;
  const WeirTarget *target = function->target;
  const Instruction *seen = (const Instruction *)instruction;
  WeirInstructionView view = {.opcode = seen->opcode,
                              .encoding = -1,
                              .result_count = seen->result_count,
                              .flags = seen->flags & ((1U << FIRST_HOST_FLAG) - 1),
                              .mark = seen->origin};
  view.operand_count = seen->operand_count - smaller(input_count(seen), weir_choice_count(target, seen->opcode));
  if (!has_property(function, seen, WEIR_IS_FAMILY) || !weir_member_name(function, seen, view.name))
    (void)snprintf(view.name, sizeof view.name, "%s", target_string(target, info_of(function, seen)->name));
  if (seen->opcode < target->count.placements && target->placements[seen->opcode].encoding != WEIR_NO_ENCODING)
    view.encoding = (int32_t)target->placements[seen->opcode].encoding;
  while (seen->memory && function->memories.items[seen->memory + view.access_count++].has_next) continue;
  return view;
}

static const char *name_or_null(const WeirTarget *target, uint32_t index, uint32_t name) {
  return index ? target_string(target, name) : NULL;
}

static void view_register(const Function *function, Operand operand, WeirOperandView *view) {
  const WeirTarget *target = function->target;
  if (is_value(operand)) operand = resolve(function, operand);
  view->bank = name_or_null(target, bank_of(function, operand), target->banks[bank_of(function, operand)].name);
  view->is_written = operand & OPERAND_DEFINES;
  view->is_implicit = operand & OPERAND_IMPLICIT;
  view->kind = is_value(operand) ? WEIR_VALUE : WEIR_REGISTER;
  if (!is_value(operand)) {
    view->name = name_or_null(target, operand_index(operand), target->registers[operand_index(operand)].name);
    view->number = operand_index(operand) ? 1 + operand_detail(operand) : 0;
    return;
  }
  const Value *value = value_of(function, operand);
  view->number = operand_index(operand) - 1;
  view->name = name_or_null(target, value->register_class, target->classes[value->register_class].name);
  view->type = value->type;
  view->subregister = name_or_null(target, operand_detail(operand), target->subregisters[operand_detail(operand)].name);
  view->is_divergent = value->flags & VALUE_DIVERGENT;
}

static void view_words(const Function *function, Operand operand, uint32_t first, WeirOperandView *view) {
  if (operand_kind(operand) == OPERAND_IMMEDIATE) return;
  view->words = &function->words.items[operand_index(operand) + 1 + first];
  view->word_count = function->words.items[operand_index(operand)] - first;
}

static void view_symbol(const Function *function, Operand operand, WeirOperandView *view) {
  const Reference *reference = &function->references.items[operand_index(operand)];
  const Symbol *symbol = &function->symbols.items[reference->symbol];
  view->symbol = (WeirSymbol){symbol->name.start, symbol->size, symbol->align, symbol->flags, reference->offset};
  view->name =
      name_or_null(function->target, operand_detail(operand), function->target->modifiers[operand_detail(operand)]);
  if (symbol->flags & WEIR_SYMBOL_POOLED) view_words(function, symbol->address, 0, view);
}

WeirOperandView weir_view_operand(const WeirContext *context, const WeirInstruction *instruction, size_t index) {
  static const WeirOperandKind kinds[] = {[OPERAND_IMMEDIATE] = WEIR_NUMBER,
                                          [OPERAND_WIDE] = WEIR_NUMBER,
                                          [OPERAND_BLOCK] = WEIR_LABEL,
                                          [OPERAND_SYMBOL] = WEIR_SYMBOL,
                                          [OPERAND_SUBREGISTER] = WEIR_SUBREGISTER,
                                          [OPERAND_OPCODE] = WEIR_TEXT,
                                          [OPERAND_SHUFFLE] = WEIR_SHUFFLE,
                                          [OPERAND_TEXT] = WEIR_TEXT,
                                          [OPERAND_MASK] = WEIR_TEXT,
                                          [OPERAND_NAME] = WEIR_TEXT,
                                          [OPERAND_FOREIGN] = WEIR_TEXT,
                                          [OPERAND_VALUE] = 0};
  const Function *function = context->function;
  const WeirTarget *target = function->target;
  const Instruction *seen = (const Instruction *)instruction;
  Operand operand =
      seen->operands[index < seen->result_count ? index : index + weir_choice_count(target, seen->opcode)];
  WeirOperandView view = {.kind = kinds[operand_kind(operand)]};
  switch (operand_kind(operand)) {
    case OPERAND_REGISTER:
    case OPERAND_VALUE: view_register(function, operand, &view); break;
    case OPERAND_IMMEDIATE:
    case OPERAND_WIDE:
      view.number = integer_of(function, operand);
      view_words(function, operand, 1, &view);
      break;
    case OPERAND_BLOCK: view.number = operand_index(operand); break;
    case OPERAND_SYMBOL: view_symbol(function, operand, &view); break;
    case OPERAND_SUBREGISTER:
      view.name = target_string(target, target->subregisters[operand_index(operand)].name);
      break;
    case OPERAND_OPCODE: view.name = target_string(target, target->instructions[operand_index(operand)].name); break;
    case OPERAND_MASK: view.name = target_string(target, target->masks[operand_index(operand)].name); break;
    case OPERAND_SHUFFLE: view_words(function, operand, 0, &view); break;
    default: view.name = function->texts.items[operand_index(operand)].text.start;
  }
  return view;
}

WeirAccess weir_view_access(const WeirContext *context, const WeirInstruction *instruction, size_t index) {
  const Memory *memory = &context->function->memories.items[((const Instruction *)instruction)->memory + index];
  return (WeirAccess){memory->type, memory->space, weir_memory_align(memory), memory->flags, memory->ordering};
}

uint64_t weir_fact(const WeirContext *context, const char *name) {
  int32_t index = FIND_RECORD(context->subtarget.target, facts, weir_text(name));
  return index == NOT_FOUND || !context->function ? 0 : context->function->facts[index].number;
}
