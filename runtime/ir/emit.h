// Making and erasing instructions, inline for the interpreter and the walks. Elsewhere, use the functions of ir.h.
#ifndef WEIR_IR_EMIT_H
#define WEIR_IR_EMIT_H

#include <string.h>

#include "runtime/ir/ir.h"

// Every instruction has room for a few operands, so that most can be selected in place.
static inline uint32_t room_for(uint32_t operand_count) { return larger(operand_count, WEIR_LEAST_ROOM); }

ALWAYS_INLINE Instruction *allocate_instruction(Function *function, uint32_t operand_count) {
  size_t room = room_for(operand_count);
  Instruction *instruction = LIKELY(room < SPARE_SIZES) ? function->spare[room] : NULL;
  if (instruction) {
    function->spare[room] = instruction->next;
  } else {
    if (room > MAX_OPERANDS) weir_fail(function, NULL, "an instruction has over %d operands", MAX_OPERANDS);
    instruction = arena_allocate(function->arena, sizeof(Instruction) + room * sizeof(Operand));
  }
  memset(instruction->operands, 0, WEIR_LEAST_ROOM * sizeof(Operand));
  return instruction;
}

// Lets a later instruction have the memory of an erased one, which nothing may refer to any more.
ALWAYS_INLINE void recycle_instruction(Function *function, Instruction *instruction) {
  Instruction **spare = &function->spare[WEIR_LEAST_ROOM];
  if (UNLIKELY(instruction->operand_count > WEIR_LEAST_ROOM)) {
    if (instruction->operand_count >= SPARE_SIZES) return;
    spare = &function->spare[instruction->operand_count];
  }
  instruction->next = *spare;
  *spare = instruction;
}

static inline uint8_t initial_state(const WeirInstructionInfo *info) {
  return info->properties & (WEIR_IS_SIDE_EFFECTS | WEIR_IS_STORES | WEIR_IS_TERMINATOR) ? STATE_PINNED : 0;
}

static inline void link_before(Instruction *instruction, Instruction *place) {
  Instruction *previous = place->previous;
  instruction->block = place->block;
  instruction->next = place;
  instruction->previous = previous;
  previous->next = place->previous = instruction;
}

static inline void unlink_instruction(const Instruction *instruction) {
  Instruction *previous = instruction->previous, *next = instruction->next;
  previous->next = next;
  next->previous = previous;
}

static inline void add_to_block(const Builder *builder, Instruction *instruction) {
  instruction->origin = builder->origin;
  instruction->depth = builder->depth;
  link_before(instruction, builder->before);
}

// Links in an instruction that is complete but for its operands, of which it has `count` besides the implicit ones.
ALWAYS_INLINE Instruction *start_instruction(const Builder *builder, uint32_t opcode, const WeirInstructionInfo *info,
                                             uint32_t result_count, uint32_t count, uint8_t state) {
  uint32_t total = count + info->implicit_count;
  Instruction *instruction = allocate_instruction(builder->function, total);
  instruction->opcode = (uint16_t)opcode;
  instruction->operand_count = (uint16_t)total;
  instruction->result_count = (uint16_t)result_count;
  instruction->state = state | initial_state(info);
  instruction->flags = builder->function->target->extras[info->extras].flags;
  instruction->memory = 0;
  add_to_block(builder, instruction);
  return instruction;
}

// Each of these two records an operand of the instruction, and gives it as the instruction is to hold it.
ALWAYS_INLINE Operand as_result(Value *values, Instruction *instruction, Operand operand) {
  if (LIKELY(is_value(operand))) {
    values[operand_index(operand)].definition = instruction;
  } else {
    instruction->state |= STATE_PINNED;
  }
  return as_use(operand) | OPERAND_DEFINES;
}

ALWAYS_INLINE Operand as_input(Value *values, Operand operand) {
  if (LIKELY((uint32_t)operand == OPERAND_VALUE)) {
    values[operand_index(operand)].uses++;
    return operand;
  }
  if (!is_any_register(operand)) return operand;
  if (is_value_use(as_use(operand))) values[operand_index(operand)].uses++;
  return as_use(operand);
}

// Puts the declared implicit operands at `next`. Returns STATE_PINNED if one defines a register that matters, or else
// 0.
ALWAYS_INLINE uint8_t write_implicits(const WeirTarget *target, const WeirInstructionInfo *info, Operand *next) {
  uint8_t state = 0;
  static const uint8_t flags[] = {OPERAND_IMPLICIT, OPERAND_IMPLICIT | OPERAND_DEFINES, OPERAND_IMPLICIT | OPERAND_DEAD,
                                  OPERAND_IMPLICIT | OPERAND_DEFINES | OPERAND_DEAD};
  _Static_assert(WEIR_IMPLICIT_DEFINED >> 16 == 1 && WEIR_IMPLICIT_DEAD >> 16 == 2, "they index the flags");
  const uint32_t *entry = &target->implicits[info->first_implicit];
  for (const uint32_t *end = entry + info->implicit_count; entry < end; entry++) {
    *next++ = make_operand(OPERAND_REGISTER, *entry & 0xffff) | flags[*entry >> 16];
    if (*entry >> 16 == WEIR_IMPLICIT_DEFINED >> 16) state = STATE_PINNED;
  }
  return state;
}

static inline void set_memory(const Function *function, Instruction *instruction, uint32_t memory) {
  const Memory *access = &function->memories.items[memory];
  instruction->memory = memory;
  if (UNLIKELY(access->flags & WEIR_MEMORY_VOLATILE || access->ordering)) instruction->state |= STATE_PINNED;
}

ALWAYS_INLINE void drop_uses(Value *values, const Instruction *instruction) {
  for (size_t index = instruction->result_count; index < instruction->operand_count; index++) {
    if (!is_value_use(instruction->operands[index])) continue;
    Value *value = &values[operand_index(instruction->operands[index])];
    while (UNLIKELY(value->forward)) value = &values[value->forward];
    value->uses--;
  }
}

// The same as weir_erase, for an instruction that defines no value but its results.
ALWAYS_INLINE void erase_declared(const Function *function, Instruction *instruction) {
  Value *values = function->values.items;
  unlink_instruction(instruction);
  instruction->state |= STATE_ERASED;
  size_t index = 0;
  do {  // Looking at an operand that is no result does no harm, and saves a branch.
    Value *value = value_at(values, instruction, index);
    value->definition = value->definition == instruction ? NULL : value->definition;
  } while (UNLIKELY(++index < instruction->result_count));
  drop_uses(values, instruction);
}

static inline uint32_t new_value(Function *function, WeirType type, uint32_t bank) {
  uint8_t type_index = (uint8_t)named_type_index(function->target, type);
  PUSH(function->arena, function->values, (Value){.type = type, .bank = (uint8_t)bank, .type_index = type_index});
  return function->values.count - 1;
}

#endif
