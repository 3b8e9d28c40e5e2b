// Emitting and erasing instructions, inline for the interpreter and the walks. weir_emit and weir_erase are the same
// code, out of line.
#ifndef WEIR_IR_EMIT_H
#define WEIR_IR_EMIT_H

#include <string.h>

#include "runtime/ir/ir.h"

// ---- Memory. Every instruction has room for a few operands, so that most can use that of any that was erased.

ALWAYS_INLINE Instruction *allocate_instruction(Function *function, size_t operand_count) {
  size_t room = operand_count > WEIR_LEAST_ROOM ? operand_count : WEIR_LEAST_ROOM;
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
  size_t room = larger(instruction->operand_count, WEIR_LEAST_ROOM);
  if (UNLIKELY(room >= SPARE_SIZES)) return;
  instruction->next = function->spare[room];
  function->spare[room] = instruction;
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

static inline void set_memory(const Function *function, Instruction *instruction, uint32_t memory) {
  const Memory *access = &function->memories.items[memory];
  instruction->memory = memory;
  if (UNLIKELY(access->flags & WEIR_MEMORY_VOLATILE || access->ordering)) instruction->state |= STATE_PINNED;
}

static inline uint32_t new_value(Function *function, WeirType type, uint32_t bank) {
  uint8_t type_index = (uint8_t)named_type_index(function->target, type);
  PUSH(function->arena, function->values, (Value){.type = type, .bank = (uint8_t)bank, .type_index = type_index});
  return function->values.count - 1;
}

// ---- Operands. One that is no value counts as a use of value 0, which saves a branch and is never read.

// Whether it is a register with a flag that a plain use lacks. An immediate has its number in those bits.
ALWAYS_INLINE bool has_use_flags(Operand operand) {
  enum {
    FLAGS = OPERAND_DEFINES | OPERAND_IMPLICIT | OPERAND_DEAD | OPERAND_KILLED | OPERAND_EARLY_CLOBBER | OPERAND_DEBUG
  };
  static const uint16_t flags[OPERAND_KIND + 1] = {
      [OPERAND_REGISTER] = FLAGS, [OPERAND_FOREIGN] = FLAGS, [OPERAND_VALUE] = FLAGS};
  return operand & flags[operand & OPERAND_KIND];
}

// Notes an operand with all its flags in its value, or pins the instruction if it writes a register that matters.
void weir_record_operand(Value *values, Instruction *instruction, Operand operand);
// Finishes the inputs from `first` up to `count`. The first implicit one, and all after it, go behind the declared
// ones.
void weir_finish_inputs(Function *function, Instruction *instruction, size_t first, size_t count);

// The operand with this index: `operands[index]`, or with `sources` the one that `sources[index]` points to there.
ALWAYS_INLINE Operand operand_to_emit(const Operand *operands, const uint16_t *sources, size_t index) {
  return operands[sources ? sources[index] : index];
}

// Gives an instruction all but its place and its explicit operands.
ALWAYS_INLINE void start_instruction(const Builder *builder, Instruction *instruction, uint32_t opcode,
                                     size_t result_count, size_t count) {
  const WeirTarget *target = builder->function->target;
  const WeirInstructionInfo info = target->instructions[opcode];
  const uint32_t flags = target->extras[info.extras].flags, origin = builder->origin;
  const uint8_t depth = builder->depth;
  _Static_assert(STATE_PINNED == 1, "it is the truth of is_pinned");
  instruction->opcode = (uint16_t)opcode;
  instruction->operand_count = (uint16_t)(count + info.implicit_count);
  instruction->result_count = (uint16_t)result_count;
  instruction->flags = flags;
  instruction->memory = 0;
  instruction->origin = origin;
  for (size_t at = 0; at < info.implicit_count; at++)
    instruction->operands[count + at] = target->implicits[info.first_implicit + at];
  instruction->state = info.is_pinned;
  instruction->depth = depth;
}

// Sets the inputs from `index` up to `count`.
ALWAYS_INLINE void set_inputs(Function *function, Instruction *instruction, const Operand *operands,
                              const uint16_t *sources, size_t index, size_t count) {
  for (Value *values = function->values.items; index < count; index++) {
    Operand input = instruction->operands[index] = operand_to_emit(operands, sources, index);
    if (UNLIKELY(has_use_flags(input))) {
      for (size_t at = index; at < count; at++) instruction->operands[at] = operand_to_emit(operands, sources, at);
      weir_finish_inputs(function, instruction, index, count);
      return;
    }
    value_among(values, input)->uses++;
  }
}

ALWAYS_INLINE void set_result(Value *values, Instruction *instruction, size_t index, Operand result) {
  instruction->operands[index] = as_use(result) | OPERAND_DEFINES;
  if (LIKELY(is_value(result))) {
    values[operand_index(result)].definition = instruction;
  } else {
    instruction->state |= STATE_PINNED;
  }
}

// See weir_emit.
ALWAYS_INLINE Instruction *emit_instruction(const Builder *builder, uint32_t opcode, size_t result_count,
                                            const Operand *operands, const uint16_t *sources, size_t count) {
  Function *function = builder->function;
  Instruction *instruction =
      allocate_instruction(function, count + function->target->instructions[opcode].implicit_count);
  link_before(instruction, builder->before);
  start_instruction(builder, instruction, opcode, result_count, count);
  for (size_t index = 0; index < result_count; index++)
    set_result(function->values.items, instruction, index, operand_to_emit(operands, sources, index));
  set_inputs(function, instruction, operands, sources, result_count, count);
  return instruction;
}

// ---- Erasing

ALWAYS_INLINE void drop_use(Function *function, Value *value) {
  while (UNLIKELY(value->forward)) value = &function->values.items[value->forward];
  value->uses--;
  if (function->notes_unused && !value->uses)
    PUSH(function->arena, function->unused, (uint32_t)(value - function->values.items));
}

// The operands from `index` on no longer count as uses or definitions.
ALWAYS_INLINE void drop_operands(Function *function, const Instruction *instruction, size_t index) {
  Value *values = function->values.items;
  for (size_t count = instruction->operand_count; index < count; index++) {
    Operand operand = instruction->operands[index];
    if (!is_value(operand)) continue;
    Value *value = &values[operand_index(operand)];
    if (operand & OPERAND_DEFINES) {
      value->definition = value->definition == instruction ? NULL : value->definition;
    } else if (LIKELY(!(operand & OPERAND_DEBUG))) {
      drop_use(function, value);
    }
  }
}

// See weir_erase.
ALWAYS_INLINE void erase_instruction(Function *function, Instruction *instruction) {
  unlink_instruction(instruction);
  instruction->state |= STATE_ERASED;
  drop_operands(function, instruction, 0);
}

#endif
