// Appending instructions. Whatever could make a later step read out of bounds is refused here; the verifier does the
// rest.
#include "runtime/api/context.h"
#include "runtime/ir/emit.h"

enum { LONGEST_ACCESS_LIST = 16, MOST_OPERANDS = MAX_OPERANDS / 2, MOST_IMPLICITS = UINT8_MAX };

WeirOpcode weir_opcode(const WeirContext *context, const char *name) {
  int32_t index = weir_find_instruction(context->subtarget.target, weir_text(name));
  if (index != NOT_FOUND) return (WeirOpcode)index;
  // No context is a constant object, and one thread has it at a time.
  strncpy(((WeirContext *)context)->unknown_opcode, weir_text(name).start, sizeof context->unknown_opcode - 1);
  return 0;
}

void weir_set_mark(WeirContext *context, uint32_t mark) { context->mark = mark; }

// ---- Checks

// One that is left over from another function may point anywhere.
OUT_OF_LINE bool belongs_here(const Function *function, Operand operand) {
  const WeirTarget *target = function->target;
  uint64_t index = operand_index(operand);
  uint32_t detail = is_any_register(operand) && operand & OPERAND_TIED ? 0 : operand_detail(operand);
  switch (operand_kind(operand)) {
    case OPERAND_REGISTER: return index + detail < target->count.registers;
    case OPERAND_VALUE: return index && index < function->values.count && detail < target->count.subregisters;
    case OPERAND_WIDE:
    case OPERAND_SHUFFLE:
      return index < function->words.count && function->words.items[index] - 1 < function->words.count - index - 1;
    case OPERAND_SYMBOL: return index < function->references.count && detail < target->count.modifiers;
    case OPERAND_FOREIGN:
    case OPERAND_TEXT: return index < function->texts.count;
    case OPERAND_MASK: return index < target->count.masks;
    case OPERAND_SUBREGISTER: return index && index < target->count.subregisters;
    default: return operand_kind(operand) == OPERAND_IMMEDIATE || operand_kind(operand) == OPERAND_BLOCK;
  }
}

// NULL if there is none.
OUT_OF_LINE const char *operand_problem(const Function *function, const Operand *operands, size_t result_count,
                                        size_t count) {
  for (size_t index = 0; index < count; index++) {
    Operand operand = operands[index];
    if (!belongs_here(function, operand)) return "an operand is not from this function";
    if (index >= result_count) continue;
    if (!is_any_register(operand) || operand & OPERAND_IMPLICIT) return "a result must be a register";
    if (value_or_none(function, operand)->definition) return "a value is defined twice";
  }
  return NULL;
}

// Whether there is nothing to look into: the operands are small numbers and whole values, and the one result is new.
ALWAYS_INLINE bool are_plain(const Function *function, const Operand *operands, size_t result_count, size_t count) {
  const uint32_t limit = function->values.count - 1;
  for (size_t index = 0; index < count; index++) {
    Operand operand = operands[index] & ~(Operand)OPERAND_DEFINES;
    bool is_plain = (uint32_t)operand == OPERAND_VALUE && operand_index(operand) - 1 < limit;
    if (!is_plain && (operand_kind(operand) != OPERAND_IMMEDIATE || index < result_count)) return false;
  }
  return !result_count || (result_count == 1 && !value_of(function, operands[0])->definition);
}

COLD static void refuse_instruction(WeirContext *context, WeirOpcode opcode, const char *problem) {
  const WeirTarget *target = context->subtarget.target;
  weir_refuse(context, WEIR_ILL_FORMED, "%s", problem);
  if (!is_foreign_opcode(opcode)) context->diagnostic.opcode = target_string(target, target->instructions[opcode].name);
}

ALWAYS_INLINE bool is_declared(WeirContext *context, WeirOpcode opcode) {
  if (LIKELY(opcode >= COPY && opcode < context->subtarget.target->count.instructions)) return true;
  bool has_name = !opcode && *context->unknown_opcode;
  if (may_build(context))
    weir_refuse(context, WEIR_UNKNOWN_NAME, "the target has no such opcode%s%s",
                has_name ? "; the last name not found was " : "", has_name ? context->unknown_opcode : "");
  return false;
}

// Also notes the blocks that they name.
OUT_OF_LINE bool admit_operands(WeirContext *context, WeirBlock block, WeirOpcode opcode, size_t result_count,
                                const Operand *operands, size_t count) {
  const char *problem = context->is_trusted ? NULL : operand_problem(context->function, operands, result_count, count);
  if (problem) refuse_instruction(context, opcode, problem);
  if (!weir_has_block(context, block)) return false;
  for (size_t index = result_count; index < count; index++) {
    if (operand_kind(operands[index]) != OPERAND_BLOCK) continue;
    block_at(context->function, block)->names_blocks = true;
    context->label_limit = larger(context->label_limit, smaller(operand_index(operands[index]), NO_BLOCK - 1) + 1);
  }
  return true;
}

// Checks an instruction, and makes room for it.
ALWAYS_INLINE bool admit(WeirContext *context, WeirBlock block, WeirOpcode opcode, size_t result_count,
                         const Operand *operands, size_t count) {
  if (UNLIKELY(result_count > count || count > MOST_OPERANDS) && may_build(context))
    weir_refuse(context, WEIR_ILL_FORMED, "an instruction has at most %d operands, its results among them",
                MOST_OPERANDS);
  if (!has_room(context, sizeof(Instruction) + (count + MOST_IMPLICITS) * sizeof(Operand))) return false;
  if (LIKELY(block < context->function->blocks.count && are_plain(context->function, operands, result_count, count)))
    return true;
  return admit_operands(context, block, opcode, result_count, operands, count);
}

// ---- Instructions

// The passes take a constant's number to be its bits with the sign extended.
OUT_OF_LINE WeirInstruction *fit_constant(WeirContext *context, Instruction *constant) {
  Function *function = context->function;
  Operand *number = &constant->operands[1];
  uint32_t bits = weir_bits(type_of(function, constant->operands[0])), count = (bits + 63) / 64;
  uint64_t words[MOST_WORDS];
  if (count - 1 >= MOST_WORDS || (operand_kind(*number) != OPERAND_IMMEDIATE && operand_kind(*number) != OPERAND_WIDE))
    return (WeirInstruction *)constant;
  if (operand_kind(*number) == OPERAND_IMMEDIATE &&
      sign_extend((uint64_t)small_number(*number), bits) == small_number(*number))
    return (WeirInstruction *)constant;
  if (!HAS_ROOM_IN(context, words, 1 + count)) return NULL;
  for (uint32_t index = 0; index < count; index++)
    words[index] = (uint64_t)sign_extend(weir_immediate_bits(function, *number, 64 * index), bits - 64 * index);
  while (count > 1 && words[count - 1] == (uint64_t)((int64_t)words[count - 2] >> 63)) count--;
  *number = count > 1 ? weir_wide(function, OPERAND_WIDE, words, count) : weir_immediate(function, (int64_t)words[0]);
  return (WeirInstruction *)constant;
}

static inline WeirInstruction *finished(WeirContext *context, Instruction *instruction) {
  bool is_number = instruction->opcode == G_CONSTANT || instruction->opcode == G_FCONSTANT;
  return is_number ? fit_constant(context, instruction) : (WeirInstruction *)instruction;
}

static inline Builder builder_at_end(const WeirContext *context, WeirBlock block) {
  return (Builder){context->function, block_at(context->function, block)->sentinel, context->mark, 0};
}

WeirInstruction *weir_append(WeirContext *context, WeirBlock block, WeirOpcode opcode, size_t result_count,
                             const WeirOperand *operands, size_t operand_count) {
  if (!is_declared(context, opcode) ||
      !admit(context, block, opcode, result_count, (const Operand *)operands, operand_count))
    return NULL;
  Builder builder = builder_at_end(context, block);
  return finished(context,
                  emit_instruction(&builder, opcode, result_count, (const Operand *)operands, NULL, operand_count));
}

// `name` is that of a foreign instruction, or 0.
static WeirInstruction *append_exactly(WeirContext *context, WeirBlock block, WeirOpcode opcode, size_t result_count,
                                       const WeirOperand *operands, size_t count, Operand name) {
  if (!admit(context, block, opcode, result_count, (const Operand *)operands, count)) return NULL;
  Builder builder = builder_at_end(context, block);
  Instruction *instruction =
      weir_instruction_new(builder.function, opcode, (uint32_t)result_count, (uint32_t)count + (name != 0));
  for (size_t index = 0; index < count; index++)
    instruction->operands[index] = operands[index].opaque | (index < result_count ? OPERAND_DEFINES : 0);
  if (name) instruction->operands[count] = name;
  weir_insert(&builder, instruction);
  return finished(context, instruction);
}

WeirInstruction *weir_append_exactly(WeirContext *context, WeirBlock block, WeirOpcode opcode, size_t result_count,
                                     const WeirOperand *operands, size_t operand_count) {
  return is_declared(context, opcode) ? append_exactly(context, block, opcode, result_count, operands, operand_count, 0)
                                      : NULL;
}

WeirInstruction *weir_append_foreign(WeirContext *context, WeirBlock block, WeirForeign opcode, bool is_terminator,
                                     size_t result_count, const WeirOperand *operands, size_t operand_count) {
  Operand name = make_operand(OPERAND_NAME, operand_index(weir_foreign_operand(context, opcode, false).opaque));
  return append_exactly(context, block, is_terminator ? FOREIGN_TERMINATOR : FOREIGN_TARGET, result_count, operands,
                        operand_count, name);
}

void weir_set_flags(WeirInstruction *instruction, uint32_t flags) {
  if (instruction) ((Instruction *)instruction)->flags |= flags & ((1U << WEIR_FLAG_COUNT) - 1);
}

void weir_pin(WeirInstruction *instruction) {
  if (instruction) ((Instruction *)instruction)->state |= STATE_PINNED;
}

// ---- Accesses

static bool is_access(const WeirTarget *target, const WeirAccess *access) {
  return (!access->type || is_valid_type(target, access->type)) && access->align &&
         !(access->align & (access->align - 1)) && access->ordering <= SEQUENTIAL;
}

static void add_access(WeirContext *context, Instruction *instruction, const WeirPlacedAccess *placed, size_t index,
                       size_t count) {
  const WeirAccess *access = &placed->access;
  if (!HAS_ROOM_IN(context, memories, 1)) return;
  if (count > LONGEST_ACCESS_LIST || !is_access(context->subtarget.target, access)) {
    weir_refuse(context, WEIR_ILL_FORMED,
                "an access has a bad type, an alignment that is no power of two, or no such ordering");
    return;
  }
  Memory memory = {.type = access->type,
                   .space = access->space,
                   .flags = access->flags,
                   .base_align_log2 = (uint8_t)trailing_zeros(access->align),
                   .ordering = (uint8_t)access->ordering,
                   .has_next = index + 1 < count,
                   .offset = placed->offset,
                   .scope = placed->scope,
                   .identity = placed->identity};
  uint32_t added = weir_memory_new(context->function, memory);
  if (!index) set_memory(context->function, instruction, added);
}

void weir_set_placed_accesses(WeirContext *context, WeirInstruction *instruction, const WeirPlacedAccess *accesses,
                              size_t count) {
  for (size_t index = 0; may_build(context) && instruction && index < count; index++)
    add_access(context, (Instruction *)instruction, &accesses[index], index, count);
}

void weir_set_accesses(WeirContext *context, WeirInstruction *instruction, const WeirAccess *accesses, size_t count) {
  for (size_t index = 0; may_build(context) && instruction && index < count; index++)
    add_access(context, (Instruction *)instruction, &(WeirPlacedAccess){.access = accesses[index]}, index, count);
}
