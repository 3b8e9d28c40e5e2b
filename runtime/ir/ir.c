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

bool weir_guard(Context *context, void (*action)(void *), void *argument) {
  jmp_buf escape, *outer = context->arena.escape;
  context->arena.escape = &escape;
  switch (setjmp(escape)) {
    case 0:
      action(argument);
      context->arena.escape = outer;
      return true;
    case ESCAPE_NO_MEMORY:
      context->failure = (Failure){.message = "out of memory", .rule_set = NOT_FOUND, .cause = CAUSE_NO_MEMORY};
      break;
    default: break;
  }
  context->arena.escape = outer;
  return false;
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
  PUSH(arena, function->texts, (Foreign){.text = {"", 0}});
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
      if (operand_index(phi->operands[index]) == old)
        weir_set_use(function, phi, &phi->operands[index], make_operand(OPERAND_BLOCK, replacement));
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

Instruction *weir_end_towards(const Function *function, uint32_t from, uint32_t to) {
  if (!block_at(function, to)->is_landing_pad) return weir_first_terminator(function, from);
  Instruction *first = block_at(function, from)->sentinel->next;
  while (first->opcode != SENTINEL && !has_property(function, first, WEIR_IS_TERMINATOR)) first = first->next;
  return first;
}

Instruction *weir_after_phis(const Function *function, uint32_t block) {
  Instruction *instruction = block_at(function, block)->sentinel->next;
  while (is_phi(instruction)) instruction = instruction->next;
  bool is_label = block_at(function, block)->is_landing_pad && instruction->opcode == FOREIGN_TARGET;
  return is_label ? instruction->next : instruction;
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
  PUSH(function->arena, function->texts, (Foreign){.text = text});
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
  _Static_assert(WEIR_MEMORY_FLAG_COUNT <= 16, "the summary has room for the flags");
  uint32_t align_log2 = trailing_zeros(weir_memory_align(&memory));
  memory.summary = (uint64_t)memory.type << 32 | (uint32_t)(uint16_t)memory.flags << 16 |
                   (uint32_t)memory.ordering << 8 | (1 + align_log2);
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
  instruction->state = function->target->instructions[opcode].is_pinned ? STATE_PINNED : 0;
  instruction->flags = instruction->memory = 0;
  return instruction;
}

void weir_move_before(Instruction *instruction, Instruction *place) {
  unlink_instruction(instruction);
  link_before(instruction, place);
}

void weir_record_operand(Value *values, Instruction *instruction, Operand operand) {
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
  bool is_generic = has_property(builder->function, instruction, WEIR_IS_GENERIC);
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    // Selection moves uses, and the operands that stay keep their flags.
    if (is_generic && is_value(instruction->operands[index]))
      instruction->operands[index] &= ~(Operand)(OPERAND_KILLED | OPERAND_DEAD);
    weir_record_operand(values, instruction, instruction->operands[index]);
    if (index < instruction->result_count && !is_value(instruction->operands[index]))
      instruction->state |= STATE_PINNED;
  }
  instruction->origin = builder->origin;
  instruction->depth = builder->depth;
  link_before(instruction, builder->before);
}

__attribute__((noinline)) void weir_finish_inputs(Function *function, Instruction *instruction, size_t first,
                                                  size_t count) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  Operand *at = instruction->operands + first, *end = instruction->operands + count;
  for (; at < end && !(is_any_register(*at) && *at & OPERAND_IMPLICIT); at++) {
    if (is_any_register(*at)) *at = as_use(*at);
    weir_record_operand(function->values.items, instruction, *at);
  }
  for (const Operand *extra = at; extra < end; extra++)
    weir_record_operand(function->values.items, instruction, *extra);
  if (at == end || !info->implicit_count) return;
  memmove(at + info->implicit_count, at, (size_t)(end - at) * sizeof *at);
  memcpy(at, function->target->implicits + info->first_implicit, info->implicit_count * sizeof *at);
}

__attribute__((noinline)) Instruction *weir_emit(const Builder *builder, uint32_t opcode, uint32_t result_count,
                                                 const Operand *operands, uint32_t operand_count) {
  return emit_instruction(builder, opcode, result_count, operands, NULL, operand_count);
}

__attribute__((noinline)) Operand weir_emit_value(const Builder *builder, uint32_t opcode, WeirType type, uint32_t bank,
                                                  Operand first, Operand second) {
  Operand operands[] = {value_operand(new_value(builder->function, type, bank)), first, second};
  emit_instruction(builder, opcode, 1, operands, NULL, 1U + (first != 0) + (second != 0));
  return operands[0];
}

Operand weir_emit_again(const Builder *builder, Operand value, uint32_t bank) {
  Function *function = builder->function;
  const Instruction *original = value_of(function, value)->definition;
  Instruction *again = weir_instruction_new(function, original->opcode, 1, original->operand_count);
  for (uint32_t index = 1; index < original->operand_count; index++) again->operands[index] = original->operands[index];
  again->operands[0] = value_operand(new_value(function, type_of(function, value), bank)) | OPERAND_DEFINES;
  again->flags = original->flags;
  again->memory = original->memory;
  weir_insert(builder, again);
  return as_use(again->operands[0]);
}

Operand weir_emit_constant(const Builder *builder, WeirType type, uint32_t bank, int64_t number) {
  Operand immediate = weir_immediate(builder->function, sign_extend((uint64_t)number, weir_bits(type)));
  return weir_emit_value(builder, G_CONSTANT, type, bank, immediate, 0);
}

void weir_set_memory(Function *function, Instruction *instruction, uint32_t memory) {
  set_memory(function, instruction, memory);
}

__attribute__((noinline)) void weir_erase(Function *function, Instruction *instruction) {
  erase_instruction(function, instruction);
}

void weir_set_use(Function *function, Instruction *user, Operand *operand, Operand replacement) {
  user->state |= STATE_EDITED;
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

void weir_tidy(Function *function) {
  for (uint32_t position = function->order.count; position--;) {
    Instruction *sentinel = block_at(function, function->order.items[position])->sentinel;
    for (Instruction *at = sentinel->previous; at != sentinel; at = at->previous) {
      prefetch_earlier(at);
      prefetch_earlier(value_at(function->values.items, at, 0));
      if (is_dead(function, at)) {
        weir_erase(function, at);
      } else if (function->has_forwards) {
        resolve_operands(function, at);
      }
    }
  }
  function->has_forwards = false;
}
