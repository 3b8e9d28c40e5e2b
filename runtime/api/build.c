// Building a function. Whatever could make a later step read out of bounds is refused here; the verifier does the rest.
#include <string.h>

#include "runtime/api/context.h"
#include "runtime/ir/edges.h"

enum { MOST_WORDS = WEIR_MAX_SCALAR_BITS / 64 + 1, LONGEST_ACCESS_LIST = 16, STRONGEST_ORDERING = 7 };

static const WeirOperand no_operand = {0};

static WeirOperand refused(WeirContext *context, WeirStatus status, const char *problem, const char *name) {
  weir_refuse(context, status, "%s%s", problem, name);
  return no_operand;
}

static bool is_stack_object(const Function *function, Operand operand) {
  return operand_kind(operand) == OPERAND_SYMBOL && operand_index(operand) < function->references.count &&
         function->symbols.items[function->references.items[operand_index(operand)].symbol].flags & WEIR_SYMBOL_STACK;
}

void weir_set_fact(WeirContext *context, const char *name, uint64_t number) {
  if (!weir_may_build(context)) return;
  const WeirTarget *target = context->subtarget.target;
  int32_t index = FIND_RECORD(target, facts, weir_text(name));
  if (index == NOT_FOUND) {
    weir_refuse(context, WEIR_UNKNOWN_NAME, "there is no fact %s", weir_text(name).start);
  } else if (target->facts[index].kind == WEIR_FACT_REGISTER &&
             !(is_physical(number) && operand_index(number) + operand_detail(number) < target->count.registers)) {
    weir_refuse(context, WEIR_ILL_FORMED, "the fact %s is a register", name);
  } else if (target->facts[index].kind == WEIR_FACT_STACK_OBJECT && number &&
             !is_stack_object(context->function, number)) {
    weir_refuse(context, WEIR_ILL_FORMED, "the fact %s is a stack object", name);
  } else {
    context->function->facts[index] = (Fact){.number = number};
  }
}

// ---- Blocks

WeirBlock weir_add_block(WeirContext *context) {
  START_BUILDING(context, 0)
  return weir_block_new(context->function, NO_BLOCK);
}

static bool has_block(WeirContext *context, WeirBlock block) {
  if (block >= context->function->blocks.count) weir_refuse(context, WEIR_ILL_FORMED, "there is no block %u", block);
  return context->function != NULL;
}

void weir_add_edge(WeirContext *context, WeirBlock from, WeirBlock to) {
  START_BUILDING(context, )
  if (has_block(context, from) && has_block(context, to))
    weir_link_blocks(context->function, from, to, UNKNOWN_PROBABILITY);
}

void weir_finish_building(void *argument) {
  Function *function = argument;
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      for (uint32_t index = 0; index < instruction->operand_count; index++) {
        Operand operand = instruction->operands[index];
        if (operand_kind(operand) == OPERAND_BLOCK && operand_index(operand) >= function->blocks.count)
          weir_fail(function, instruction, "there is no block %u", operand_index(operand));
      }
    }
    weir_infer_successors(function, block);
  }
}

// ---- Operands

WeirOpcode weir_opcode(const WeirContext *context, const char *name) {
  int32_t index = weir_find_instruction(context->subtarget.target, weir_text(name));
  return index == NOT_FOUND ? 0 : (WeirOpcode)index;
}

static bool is_type(const WeirTarget *target, WeirType type) {
  if (!weir_element_bits(type) || type >> 21 == 1) return false;
  return weir_space(type) < 0 || weir_pointer_type(target, (uint32_t)weir_space(type)) == weir_element(type);
}

WeirOperand weir_value(WeirContext *context, WeirType type) {
  START_BUILDING(context, no_operand)
  if (!is_type(context->subtarget.target, type))
    return refused(context, WEIR_ILL_FORMED, "a type has no bits, or is a pointer that the target does not declare",
                   "");
  return (WeirOperand){value_operand(weir_value_new(context->function, type, 0))};
}

WeirOperand weir_register(WeirContext *context, const char *name) {
  Operand found = weir_find_physical(context->subtarget.target, weir_text(name));
  return found ? (WeirOperand){found}
               : refused(context, WEIR_UNKNOWN_NAME, "there is no register ", weir_text(name).start);
}

WeirOperand weir_implicit(WeirOperand physical, bool is_written) {
  if (is_physical(physical.opaque)) physical.opaque |= OPERAND_IMPLICIT | (is_written ? OPERAND_DEFINES : 0);
  return physical;
}

WeirOperand weir_number(WeirContext *context, int64_t number) {
  if (fits_immediate(number)) return (WeirOperand){small_immediate(number)};
  return weir_long_number(context, (const uint64_t[]){(uint64_t)number}, 1);
}

WeirOperand weir_long_number(WeirContext *context, const uint64_t *words, size_t count) {
  START_BUILDING(context, no_operand)
  if (!count || count > MOST_WORDS)
    return refused(context, WEIR_ILL_FORMED, "a number has no words, or more than any type", "");
  return (WeirOperand){weir_wide(context->function, OPERAND_WIDE, words, (uint32_t)count)};
}

WeirOperand weir_label(WeirBlock block) { return (WeirOperand){make_operand(OPERAND_BLOCK, block)}; }

static Operand new_shuffle(Function *function, const int32_t *elements, uint32_t count) {
  uint64_t *words = NEW_ARRAY(function->arena, uint64_t, count);
  for (uint32_t index = 0; index < count; index++)
    words[index] = elements[index] < 0 ? UINT64_MAX : (uint64_t)elements[index];
  return weir_wide(function, OPERAND_SHUFFLE, words, count);
}

WeirOperand weir_shuffle_mask(WeirContext *context, const int32_t *elements, size_t count) {
  START_BUILDING(context, no_operand)
  if (!count || count > WEIR_MAX_VECTOR_LENGTH)
    return refused(context, WEIR_ILL_FORMED, "a mask has no elements, or more than any vector", "");
  return (WeirOperand){new_shuffle(context->function, elements, (uint32_t)count)};
}

// ---- Symbols

static uint32_t *symbol_slot(const WeirContext *context, const char *name) {
  for (uint32_t slot = hash_text(weir_text(name));; slot++) {
    uint32_t *entry = &context->symbol_slots[slot & (context->symbol_capacity - 1)];
    if (!*entry || weir_text_is(context->function->symbols.items[*entry - 1].name, name)) return entry;
  }
}

static Operand refer_to(WeirContext *context, const WeirSymbol *given) {
  Function *function = context->function;
  if (2 * function->symbols.count >= context->symbol_capacity) {
    context->symbol_capacity = larger(64, 4 * context->symbol_capacity);
    context->symbol_slots = NEW_ARRAY(function->arena, uint32_t, context->symbol_capacity);
    for (uint32_t index = 0; index < function->symbols.count; index++)
      *symbol_slot(context, function->symbols.items[index].name.start) = index + 1;
  }
  uint32_t *slot = symbol_slot(context, given->name);
  if (!*slot) {
    *slot =
        1 + weir_symbol_new(function, weir_text(weir_arena_string(function->arena, given->name, strlen(given->name))));
    Symbol *symbol = &function->symbols.items[*slot - 1];
    symbol->size = given->size;
    symbol->align = larger(1, given->align);
    symbol->flags = given->flags;
  }
  return weir_reference(function, *slot - 1, given->offset);
}

WeirOperand weir_symbol(WeirContext *context, const WeirSymbol *symbol) {
  START_BUILDING(context, no_operand)
  if (!symbol->name || symbol->flags & WEIR_SYMBOL_POOLED)
    return refused(context, WEIR_ILL_FORMED, "a symbol needs a name, and only rules pool constants", "");
  return (WeirOperand){refer_to(context, symbol)};
}

// ---- Instructions

void weir_set_mark(WeirContext *context, uint32_t mark) { context->mark = mark; }

// One that is left over from another function may point anywhere.
static bool belongs_here(const Function *function, Operand operand) {
  uint64_t index = operand_index(operand);
  switch (operand_kind(operand)) {
    case OPERAND_REGISTER: return index + operand_detail(operand) < function->target->count.registers;
    case OPERAND_VALUE: return index && index < function->values.count && operand == value_operand((uint32_t)index);
    case OPERAND_WIDE:
    case OPERAND_SHUFFLE:
      return index < function->words.count && function->words.items[index] - 1 < function->words.count - index - 1;
    case OPERAND_SYMBOL: return index < function->references.count && !operand_detail(operand);
    default: return operand_kind(operand) == OPERAND_IMMEDIATE || operand_kind(operand) == OPERAND_BLOCK;
  }
}

// NULL if there is none.
static const char *operand_problem(const Function *function, const Operand *operands, uint32_t result_count,
                                   uint32_t count) {
  for (uint32_t index = 0; index < count; index++) {
    if (!belongs_here(function, operands[index])) return "an operand is not from this function";
    if (index >= result_count) continue;
    if (!is_any_register(operands[index]) || operands[index] & OPERAND_IMPLICIT) return "a result must be a register";
    if (is_value(operands[index]) && value_of(function, operands[index])->definition) return "a value is defined twice";
  }
  return NULL;
}

// The passes take a constant's number to be its bits with the sign extended.
static Operand fitted_number(Function *function, Operand number, uint32_t bits) {
  uint64_t words[MOST_WORDS];
  uint32_t count = (bits + 63) / 64;
  if (!count || count > MOST_WORDS ||
      (operand_kind(number) != OPERAND_IMMEDIATE && operand_kind(number) != OPERAND_WIDE))
    return number;
  for (uint32_t index = 0; index < count; index++)
    words[index] = (uint64_t)sign_extend(weir_immediate_bits(function, number, 64 * index), bits - 64 * index);
  while (count > 1 && words[count - 1] == (uint64_t)((int64_t)words[count - 2] >> 63)) count--;
  return count > 1 ? weir_wide(function, OPERAND_WIDE, words, count) : weir_immediate(function, (int64_t)words[0]);
}

static Instruction *append(WeirContext *context, WeirBlock block, WeirOpcode opcode, uint32_t result_count,
                           const Operand *operands, uint32_t count) {
  Function *function = context->function;
  bool is_declared = opcode >= COPY && opcode < function->target->count.instructions;
  const char *problem =
      is_declared ? operand_problem(function, operands, result_count, count) : "the target has no such opcode";
  if (problem) weir_refuse(context, is_declared ? WEIR_ILL_FORMED : WEIR_UNKNOWN_NAME, "%s", problem);
  if (problem && is_declared)
    context->diagnostic.opcode = target_string(function->target, function->target->instructions[opcode].name);
  if (problem || !has_block(context, block)) return NULL;
  Builder builder = {function, block_at(function, block)->sentinel, context->mark, 0};
  Instruction *instruction = weir_emit(&builder, opcode, result_count, operands, count);
  if ((opcode == G_CONSTANT || opcode == G_FCONSTANT) && count == 2)
    instruction->operands[1] = fitted_number(function, operands[1], weir_bits(type_of(function, operands[0])));
  return instruction;
}

WeirInstruction *weir_append(WeirContext *context, WeirBlock block, WeirOpcode opcode, size_t result_count,
                             const WeirOperand *operands, size_t operand_count) {
  enum { MOST_OPERANDS = MAX_OPERANDS / 2 };
  START_BUILDING(context, NULL)
  if (result_count <= operand_count && operand_count <= MOST_OPERANDS)
    return (WeirInstruction *)append(context, block, opcode, (uint32_t)result_count, (const Operand *)operands,
                                     (uint32_t)operand_count);
  weir_refuse(context, WEIR_ILL_FORMED, "an instruction has at most %d operands, its results among them",
              MOST_OPERANDS);
  return NULL;
}

void weir_set_flags(WeirInstruction *instruction, uint32_t flags) {
  if (instruction) ((Instruction *)instruction)->flags |= flags & ((1U << WEIR_FLAG_COUNT) - 1);
}

static bool is_access(const WeirTarget *target, const WeirAccess *access) {
  return (!access->type || is_type(target, access->type)) && access->align && !(access->align & (access->align - 1)) &&
         access->ordering <= STRONGEST_ORDERING;
}

static void set_accesses(WeirContext *context, Instruction *instruction, const WeirAccess *accesses, size_t count) {
  Function *function = context->function;
  for (size_t index = 0; index < count; index++) {
    const WeirAccess *access = &accesses[index];
    if (count > LONGEST_ACCESS_LIST || !is_access(function->target, access)) {
      weir_refuse(context, WEIR_ILL_FORMED,
                  "an access has a bad type, an alignment that is no power of two, or no such ordering");
      return;
    }
    Memory memory = {
        .type = access->type, .space = access->space, .flags = access->flags, .has_next = index + 1 < count};
    memory.base_align_log2 = (uint8_t)trailing_zeros(access->align);
    memory.ordering = (uint8_t)access->ordering;
    uint32_t added = weir_memory_new(function, memory);
    if (!index) weir_set_memory(function, instruction, added);
  }
}

void weir_set_accesses(WeirContext *context, WeirInstruction *instruction, const WeirAccess *accesses, size_t count) {
  START_BUILDING(context, )
  if (instruction) set_accesses(context, (Instruction *)instruction, accesses, count);
}
