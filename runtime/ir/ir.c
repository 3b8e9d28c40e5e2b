#include "runtime/ir/ir.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/ir/emit.h"

_Noreturn void weir_fail(Function *function, const Instruction *instruction, const char *format, ...) {
  Failure *failure = &function->context->failure;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(failure->message, sizeof failure->message, format, arguments);
  va_end(arguments);
  failure->instruction = instruction;
  longjmp(*function->arena->escape, ESCAPE_FAILED);
}

Function *weir_function_new(Context *context, const Subtarget *subtarget) {
  Arena *arena = &context->arena;
  const WeirTarget *target = subtarget->target;
  weir_arena_reset(arena);
  context->failure = (Failure){.rule_set = NOT_FOUND};
  Function *function = NEW(arena, Function);
  *function = (Function){.context = context, .arena = arena, .subtarget = subtarget, .target = target};
  function->last_in_layout = NO_BLOCK;
  PUSH(arena, function->values, (Value){.type_index = UINT8_MAX});
  PUSH(arena, function->memories, (Memory){0});
  PUSH(arena, function->texts, (Text){"", 0});
  function->facts = NEW_ARRAY(arena, Fact, target->count.facts);
  for (uint32_t index = 0; index < target->count.facts; index++) {
    function->facts[index].number = target->constants[target->facts[index].initial];
  }
  return function;
}

// ---- Blocks

uint32_t weir_block_new(Function *function, uint32_t previous) {
  uint32_t index = function->blocks.count;
  Instruction *sentinel = weir_arena_zeroed(function->arena, sizeof(Instruction) + WEIR_LEAST_ROOM * sizeof(Operand));
  sentinel->next = sentinel->previous = sentinel;
  sentinel->opcode = SENTINEL;
  sentinel->block = index;
  Block block = {.sentinel = sentinel, .next_in_layout = NO_BLOCK, .number = function->next_block_number++};
  if (previous == NO_BLOCK) previous = function->last_in_layout;
  if (previous == function->last_in_layout) function->last_in_layout = index;
  if (previous != NO_BLOCK) {
    block.next_in_layout = block_at(function, previous)->next_in_layout;
    block_at(function, previous)->next_in_layout = index;
  }
  PUSH(function->arena, function->blocks, block);
  return index;
}

void weir_add_successor(Function *function, uint32_t from, uint32_t to, uint32_t probability) {
  PUSH(function->arena, block_at(function, from)->successors, (Edge){to, probability});
}

static void rename_predecessor(Function *function, uint32_t block, uint32_t old, uint32_t replacement) {
  for (Instruction *phi = block_at(function, block)->sentinel->next; is_phi(phi); phi = phi->next) {
    for (uint32_t index = 2; index < phi->operand_count; index += 2) {
      if (operand_index(phi->operands[index]) == old) phi->operands[index] = make_operand(OPERAND_BLOCK, replacement);
    }
  }
}

uint32_t weir_block_split(Function *function, Instruction *first) {
  uint32_t old = first->block, fresh = weir_block_new(function, old);
  Block *head = block_at(function, old), *tail = block_at(function, fresh);
  for (Instruction *next; first->opcode != SENTINEL; first = next) {
    next = first->next;
    weir_move_before(first, tail->sentinel);
  }
  tail->successors = head->successors;
  memset(&head->successors, 0, sizeof head->successors);
  for (uint32_t index = 0; index < tail->successors.count; index++) {
    rename_predecessor(function, tail->successors.items[index].block, old, fresh);
  }
  return fresh;
}

Instruction *weir_first_terminator(const Function *function, uint32_t block) {
  Instruction *first = block_at(function, block)->sentinel;
  while (first->previous->opcode != SENTINEL && has_property(function, first->previous, WEIR_IS_TERMINATOR)) {
    first = first->previous;
  }
  return first;
}

Instruction *weir_after_phis(const Function *function, uint32_t block) {
  Instruction *instruction = block_at(function, block)->sentinel->next;
  while (is_phi(instruction)) instruction = instruction->next;
  return instruction;
}

// ---- Values and other operands

uint32_t weir_value_new(Function *function, WeirType type, uint32_t bank) { return new_value(function, type, bank); }

void weir_value_set_type(Function *function, uint32_t value, WeirType type) {
  function->values.items[value].type = type;
  function->values.items[value].type_index = (uint8_t)named_type_index(function->target, type);
}

void weir_value_forward(Function *function, uint32_t old, uint32_t replacement) {
  Value *values = function->values.items;
  values[replacement].uses += values[old].uses;
  values[old].uses = 0;
  if (function->notes_unused && !values[replacement].uses) PUSH(function->arena, function->unused, replacement);
  values[old].forward = replacement;
  function->has_forwards = true;
}

uint32_t weir_text_new(Function *function, Text text) {
  if (!text.length) return 0;
  PUSH(function->arena, function->texts, text);
  return function->texts.count - 1;
}

Operand weir_wide(Function *function, OperandKind kind, const uint64_t *words, uint32_t count) {
  uint32_t start = function->words.count;
  PUSH(function->arena, function->words, count);
  for (uint32_t index = 0; index < count; index++) PUSH(function->arena, function->words, words[index]);
  return make_operand(kind, start);
}

Operand weir_immediate(Function *function, int64_t number) {
  uint64_t word = (uint64_t)number;
  return fits_immediate(number) ? small_immediate(number) : weir_wide(function, OPERAND_WIDE, &word, 1);
}

static uint64_t immediate_word(const Function *function, Operand operand, uint32_t index) {
  if (operand_kind(operand) == OPERAND_IMMEDIATE) return (uint64_t)(small_number(operand) >> (index ? 63 : 0));
  if (operand_kind(operand) != OPERAND_WIDE) return operand_index(operand);
  const uint64_t *words = &function->words.items[operand_index(operand)];
  return index < words[0] ? words[1 + index] : (uint64_t)((int64_t)words[words[0]] >> 63);
}

uint64_t weir_immediate_bits(const Function *function, Operand operand, uint32_t offset) {
  uint64_t low = immediate_word(function, operand, offset / 64);
  if (offset % 64 == 0) return low;
  return low >> offset % 64 | immediate_word(function, operand, offset / 64 + 1) << (64 - offset % 64);
}

uint32_t weir_symbol_new(Function *function, Text name) {
  PUSH(function->arena, function->symbols, (Symbol){.name = name, .align = 1, .note = -1});
  return function->symbols.count - 1;
}

Operand weir_reference(Function *function, uint32_t symbol, int64_t offset) {
  PUSH(function->arena, function->references, (Reference){symbol, offset});
  return make_operand(OPERAND_SYMBOL, function->references.count - 1);
}

uint32_t weir_memory_new(Function *function, Memory memory) {
  uint32_t properties = memory.flags << 8 | (uint32_t)memory.ordering << 5 | trailing_zeros(weir_memory_align(&memory));
  memory.summary = (uint64_t)memory.type << 32 | 1U << 31 | properties << 16;
  PUSH(function->arena, function->memories, memory);
  return function->memories.count - 1;
}

uint32_t weir_memory_align(const Memory *memory) {
  return 1U << smaller(smaller(memory->base_align_log2, 31), trailing_zeros((uint64_t)memory->offset));
}

// ---- Instructions

Instruction *weir_instruction_new(Function *function, uint32_t opcode, uint32_t result_count, uint32_t operand_count) {
  Instruction *instruction = allocate_instruction(function, operand_count);
  instruction->opcode = (uint16_t)opcode;
  instruction->operand_count = (uint16_t)operand_count;
  instruction->result_count = (uint16_t)result_count;
  instruction->state = initial_state(&function->target->instructions[opcode]);
  instruction->flags = instruction->memory = 0;
  return instruction;
}

void weir_move_before(Instruction *instruction, Instruction *place) {
  unlink_instruction(instruction);
  link_before(instruction, place);
}

static inline void record_operand(Value *values, Instruction *instruction, Operand operand) {
  if (is_value_use(operand)) {
    values[operand_index(operand)].uses++;
  } else if (is_value_definition(operand)) {
    values[operand_index(operand)].definition = instruction;
  } else if (is_any_register(operand) && (operand & (OPERAND_DEFINES | OPERAND_DEAD)) == OPERAND_DEFINES) {
    instruction->state |= STATE_PINNED;
  }
}

void weir_insert(const Builder *builder, Instruction *instruction) {
  Value *values = builder->function->values.items;
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    record_operand(values, instruction, instruction->operands[index]);
    if (index < instruction->result_count && !is_value(instruction->operands[index]))
      instruction->state |= STATE_PINNED;
  }
  add_to_block(builder, instruction);
}

Instruction *weir_emit(const Builder *builder, uint32_t opcode, uint32_t result_count, const Operand *operands,
                       uint32_t operand_count) {
  const WeirInstructionInfo *info = &builder->function->target->instructions[opcode];
  Instruction *instruction = start_instruction(builder, opcode, info, result_count, operand_count, 0);
  Value *values = builder->function->values.items;
  size_t index = 0;
  for (; index < result_count; index++) instruction->operands[index] = as_result(values, instruction, operands[index]);
  for (; index < operand_count; index++) {
    if (operands[index] & OPERAND_IMPLICIT && is_any_register(operands[index])) break;
    instruction->operands[index] = as_input(values, operands[index]);
  }
  instruction->state |= write_implicits(builder->function->target, info, instruction->operands + index);
  for (; index < operand_count; index++)
    record_operand(values, instruction, instruction->operands[info->implicit_count + index] = operands[index]);
  return instruction;
}

Operand weir_emit_value(const Builder *builder, uint32_t opcode, WeirType type, uint32_t bank, Operand first,
                        Operand second) {
  Function *function = builder->function;
  const WeirInstructionInfo *info = &function->target->instructions[opcode];
  Operand result = value_operand(new_value(function, type, bank));
  uint32_t count = 1U + (first != 0) + (second != 0);
  if (UNLIKELY(info->implicit_count)) {
    weir_emit(builder, opcode, 1, (Operand[]){result, first, second}, count);
    return result;
  }
  Instruction *instruction = start_instruction(builder, opcode, info, 1, count, 0);
  instruction->operands[0] = as_result(function->values.items, instruction, result);
  instruction->operands[1] = as_input(function->values.items, first);
  instruction->operands[2] = as_input(function->values.items, second);
  return result;
}

Operand weir_emit_constant(const Builder *builder, WeirType type, uint32_t bank, int64_t number) {
  Operand immediate = weir_immediate(builder->function, sign_extend((uint64_t)number, weir_bits(type)));
  return weir_emit_value(builder, G_CONSTANT, type, bank, immediate, 0);
}

void weir_set_memory(Function *function, Instruction *instruction, uint32_t memory) {
  set_memory(function, instruction, memory);
}

static inline void drop_use(Function *function, Value *value) {
  while (UNLIKELY(value->forward)) value = &function->values.items[value->forward];
  if (!--value->uses && function->notes_unused)
    PUSH(function->arena, function->unused, (uint32_t)(value - function->values.items));
}

void weir_erase(Function *function, Instruction *instruction) {
  Value *values = function->values.items;
  for (const Operand *at = instruction->operands, *end = at + instruction->operand_count; at < end; at++) {
    if (!is_value(*at)) continue;
    Value *value = &values[operand_index(*at)];
    if (*at & OPERAND_DEFINES) {
      if (value->definition == instruction) value->definition = NULL;
    } else if (LIKELY(!(*at & OPERAND_DEBUG))) {
      drop_use(function, value);
    }
  }
  unlink_instruction(instruction);
  instruction->state |= STATE_ERASED;
}

void weir_set_use(Function *function, Operand *operand, Operand replacement) {
  if (is_value_use(*operand)) drop_use(function, value_of(function, *operand));
  if (is_value_use(replacement)) value_of(function, replacement)->uses++;
  *operand = replacement;
}

bool weir_writes_execution_mask(const Function *function, const Instruction *instruction) {
  const WeirRegisterInfo *registers = function->target->registers, *mask = &registers[function->target->execution_mask];
  for (uint32_t index = 0; index < instruction->operand_count && mask->bits; index++) {
    Operand operand = instruction->operands[index];
    if (is_physical(operand) && operand & OPERAND_DEFINES && operand_index(operand) &&
        registers[operand_index(operand)].offset - mask->offset < mask->bits)
      return true;
  }
  return false;
}
