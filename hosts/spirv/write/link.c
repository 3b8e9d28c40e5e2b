// Copies selected functions into one, which stands for the module.
#include "hosts/spirv/write/module.h"
#include "runtime/ir/cfg.h"

static Function *new_module(Context *context, const Subtarget *subtarget) {
  Function *module = weir_function_new(context, subtarget);
  module->stage = STAGE_SELECTED;
  weir_block_new(module, NO_BLOCK);
  PUSH(module->arena, module->order, 0);
  return module;
}

typedef struct Linker {
  TextTable *names;
  Function *module;
  const Function *part;
  uint32_t first_value, first_block;
} Linker;

static Text text_in_module(const Linker *linker, Text text) {
  return (Text){weir_arena_string(linker->module->arena, text.start, text.length), text.length};
}

// The writer drops the first character of a name, which is its sigil.
static Text name_in_module(const Linker *linker, const Symbol *symbol) {
  Buffer name = {.arena = linker->module->arena};
  put(&name, symbol->is_made ? "&" : "");
  put_text(&name, symbol->name);
  TextEntry *entry = weir_text_entry(name.arena, linker->names, buffer_text(&name));
  if (!entry->text.start) entry->text = buffer_text(&name);
  return entry->text;
}

static uint32_t linked_block(const Linker *linker, uint32_t block) {
  return linker->first_block + block_at(linker->part, block)->position;
}

static Operand linked_operand(const Linker *linker, Operand operand) {
  Function *module = linker->module;
  const Function *part = linker->part;
  uint32_t index = operand_index(operand);
  switch (operand_kind(operand)) {
    case OPERAND_VALUE: return with_index(operand, linker->first_value + operand_index(resolve(part, operand)));
    case OPERAND_BLOCK: return with_index(operand, linked_block(linker, index));
    case OPERAND_WIDE:
    case OPERAND_SHUFFLE:
      return weir_wide(module, operand_kind(operand), &part->words.items[index + 1],
                       (uint32_t)part->words.items[index]);
    case OPERAND_SYMBOL:
      return weir_reference(module, weir_symbol_new(module, name_in_module(linker, symbol_of(part, operand))),
                            part->references.items[index].offset);
    case OPERAND_TEXT:
    case OPERAND_FOREIGN:
      return with_index(operand, weir_text_new(module, text_in_module(linker, part->texts.items[index].text)));
    default: return operand;
  }
}

static void link_block(const Linker *linker, const Block *block) {
  Function *module = linker->module;
  uint32_t index = weir_block_new(module, NO_BLOCK);
  PUSH(module->arena, module->order, index);
  for (uint32_t edge = 0; edge < block->successors.count; edge++) {
    const Edge *successor = &block->successors.items[edge];
    weir_add_successor(module, index, linked_block(linker, successor->block), successor->probability);
  }
  FOR_EACH_INSTRUCTION (original, block) {
    Instruction *copy = weir_instruction_new(module, original->opcode, original->result_count, original->operand_count);
    for (uint32_t at = 0; at < original->operand_count; at++)
      copy->operands[at] = linked_operand(linker, original->operands[at]);
    copy->state = original->state;
    copy->flags = original->flags;
    weir_insert(&(Builder){module, block_at(module, index)->sentinel, original->origin, 0}, copy);
  }
}

static void link_function(Function *module, TextTable *names, Function *part) {
  Linker linker = {names, module, part, module->values.count, module->blocks.count};
  weir_order_blocks(part);
  for (uint32_t index = 0; index < part->values.count; index++) {
    const Value *original = &part->values.items[index];
    uint32_t value = weir_value_new(module, original->type, original->bank);
    module->values.items[value].register_class = original->register_class;
  }
  for (uint32_t position = 0; position < part->order.count; position++)
    link_block(&linker, block_at(part, part->order.items[position]));
}

typedef struct Addition {
  SpirvModule *module;
  Function *function;
} Addition;

// The function's own arena is used too, and must fail to the same place.
static void add_function(void *argument) {
  SpirvModule *module = ((Addition *)argument)->module;
  Function *function = ((Addition *)argument)->function;
  function->arena->escape = module->context.arena.escape;
  if (!module->linked) {
    module->subtarget = *function->subtarget;
    module->linked = new_module(&module->context, &module->subtarget);
  }
  Arena *arena = module->linked->arena;
  Text name = {weir_arena_string(arena, function->name.start, function->name.length), function->name.length};
  uint32_t first = module->linked->blocks.count;
  link_function(module->linked, &module->names, function);
  PUSH(arena, module->functions, (SpirvFunction){name, first, module->linked->blocks.count});
}

bool weir_spirv_add(SpirvModule *module, Function *function) {
  jmp_buf *outer = function->arena->escape;
  bool is_added = !function->blocks.count || weir_guard(&module->context, add_function, &(Addition){module, function});
  function->arena->escape = outer;
  return is_added;
}
