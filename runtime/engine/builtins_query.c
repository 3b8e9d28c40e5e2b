// Built-ins that read the function, or make operands and lists, without changing any instruction.
#include <string.h>

#include "runtime/engine/builtins.h"
#include "runtime/ir/families.h"
#include "runtime/ir/known_bits.h"

#define A (arguments[0])
#define B (arguments[1])
#define FUNCTION (rewriter->function)

// ---- Values and instructions

static const Instruction *require_instruction(Rewriter *rewriter, uint64_t slot) {
  if (!slot) weir_fail(FUNCTION, rewriter->root, "a rule asks about the definition of something that has none");
  return slot_instruction(slot);
}

BUILTIN(bank) { return FUNCTION->target->banks[bank_of(FUNCTION, A)].plain; }
BUILTIN(uses) { return is_value(A) ? value_of(FUNCTION, A)->uses : 0; }
BUILTIN(is_divergent) { return value_or_none(FUNCTION, A)->flags & VALUE_DIVERGENT; }
BUILTIN(is_virtual) { return is_value(A); }
BUILTIN(known_zeros) { return weir_known_zeros(FUNCTION, A); }
BUILTIN(sign_bits) { return weir_sign_bits(FUNCTION, A); }
BUILTIN(is_register_type) { return is_register_type(FUNCTION->target, (WeirType)A); }
BUILTIN(definition) { return (uintptr_t)value_or_none(FUNCTION, A)->definition; }
BUILTIN(opcode) { return A ? slot_instruction(A)->opcode : FOREIGN_TARGET; }
BUILTIN(flags) { return A ? slot_instruction(A)->flags & low_mask(FIRST_HOST_FLAG) : 0; }
BUILTIN(input_count) { return input_count(require_instruction(rewriter, A)); }
BUILTIN(opcode_operand) { return make_operand(OPERAND_OPCODE, (uint32_t)A); }
BUILTIN(implicit) { return as_use(A) | OPERAND_IMPLICIT; }
BUILTIN(implicit_def) { return as_use(A) | OPERAND_IMPLICIT | OPERAND_DEFINES; }

BUILTIN(result) {
  const Instruction *instruction = require_instruction(rewriter, A);
  return B < instruction->result_count ? as_use(instruction->operands[B]) : 0;
}

BUILTIN(results) {
  const Instruction *instruction = require_instruction(rewriter, A);
  return weir_list_new(rewriter, instruction->operands, instruction->result_count);
}

BUILTIN(inputs) {
  Instruction *instruction = (Instruction *)require_instruction(rewriter, A);
  uint32_t skipped = B < input_count(instruction) ? (uint32_t)B : input_count(instruction);
  resolve_operands(FUNCTION, instruction);
  return weir_list_new(rewriter, inputs_of(instruction) + skipped, input_count(instruction) - skipped);
}

BUILTIN(family_inputs) {
  const Instruction *instruction = require_instruction(rewriter, A);
  uint32_t count = 0, first = weir_family_span(FUNCTION, instruction, (uint32_t)B, &count);
  return weir_list_new(rewriter, instruction->operands + first, count);
}

BUILTIN(subregister) {
  uint32_t index = weir_find_subregister(FUNCTION->target, A, B);
  if (index) return make_operand(OPERAND_SUBREGISTER, index);
  weir_fail(FUNCTION, rewriter->root, "no sub-register has %u bits at offset %u", (unsigned)B, (unsigned)A);
}

#define SUBREGISTER (FUNCTION->target->subregisters[operand_kind(A) == OPERAND_SUBREGISTER ? operand_index(A) : 0])

BUILTIN(subregister_offset) { return SUBREGISTER.offset; }
BUILTIN(subregister_bits) { return SUBREGISTER.bits; }

// Each of the values, followed by the sub-register that it fills when they are laid end to end.
BUILTIN(sequence) {
  uint64_t pairs = weir_list_new(rewriter, NULL, 2 * list_size(A)), place[2] = {0};
  for (size_t index = 0; index < list_size(A); index++, place[0] += place[1]) {
    Operand part = list_items(rewriter, pairs)[2 * index] = list_items(rewriter, A)[index];
    place[1] = weir_bits(type_of(FUNCTION, part));
    list_items(rewriter, pairs)[2 * index + 1] = weir_builtin_subregister(rewriter, place);
  }
  return pairs;
}

BUILTIN(other_successor) {
  const Block *block = block_at(FUNCTION, rewriter->root->block);
  for (uint32_t index = 0; index < block->successors.count; index++) {
    uint32_t successor = block->successors.items[index].block;
    if (successor != operand_index(A)) return make_operand(OPERAND_BLOCK, successor);
  }
  return A;
}

BUILTIN(is_next) { return A == make_operand(OPERAND_BLOCK, block_at(FUNCTION, rewriter->root->block)->next_in_layout); }

BUILTIN(previous) {
  const Instruction *previous = require_instruction(rewriter, A)->previous;
  return previous->opcode == SENTINEL ? 0 : (uintptr_t)previous;
}

BUILTIN(shuffle_index) {
  const uint64_t *words = operand_kind(A) == OPERAND_SHUFFLE ? &FUNCTION->words.items[operand_index(A)] : NULL;
  return words && B < words[0] ? words[1 + B] : UINT64_MAX;
}

// ---- Memory accesses

#define ACCESS (FUNCTION->memories.items[A])

BUILTIN(memory) { return A ? slot_instruction(A)->memory : 0; }
BUILTIN(memory_bits) { return weir_bits(ACCESS.type); }
BUILTIN(memory_type) { return ACCESS.type; }
BUILTIN(memory_align) { return weir_memory_align(&ACCESS); }
BUILTIN(memory_space) { return ACCESS.space; }
BUILTIN(memory_flags) { return ACCESS.flags; }
BUILTIN(memory_ordering) { return ACCESS.ordering; }
BUILTIN(memory_next) { return ACCESS.has_next ? A + 1 : 0; }

// Metadata such as a range describes the whole access, and is dropped from a part.
BUILTIN(memory_part) {
  Memory part = ACCESS;
  part.offset += (int64_t)B;
  part.type = weir_scalar((uint32_t)arguments[2] & WEIR_MAX_SCALAR_BITS);
  part.has_next = false;
  part.metadata = 0;
  return weir_memory_new(FUNCTION, part);
}

BUILTIN(new_memory) {
  Memory memory = {.flags = (uint32_t)A, .type = weir_scalar((uint32_t)B & WEIR_MAX_SCALAR_BITS)};
  memory.base_align_log2 = (uint8_t)(trailing_zeros(arguments[2]) % 64);
  memory.space = (uint32_t)arguments[3];
  return weir_memory_new(FUNCTION, memory);
}

// ---- Symbols and facts

static Reference reference_of(Rewriter *rewriter, Operand operand) {
  if (operand_kind(operand) != OPERAND_SYMBOL) weir_fail(FUNCTION, rewriter->root, "a rule needs a symbol here");
  return FUNCTION->references.items[operand_index(operand)];
}

#define SYMBOL (FUNCTION->symbols.items[reference_of(rewriter, A).symbol])

BUILTIN(symbol_size) { return SYMBOL.size; }
BUILTIN(symbol_align) { return SYMBOL.align; }
BUILTIN(symbol_flags) { return SYMBOL.flags; }
BUILTIN(symbol_address) { return SYMBOL.address; }
BUILTIN(symbol_offset) { return (uint64_t)reference_of(rewriter, A).offset; }
BUILTIN(modifier) { return operand_kind(A) == OPERAND_SYMBOL ? operand_detail(A) : 0; }
BUILTIN(recall) { return (uint64_t)SYMBOL.note; }

BUILTIN(is_routine) {
  if (operand_kind(A) != OPERAND_SYMBOL || !(SYMBOL.flags & WEIR_SYMBOL_ROUTINE)) return 0;
  size_t sigil = !SYMBOL.is_bare;
  return weir_text_is((Text){SYMBOL.name.start + sigil, SYMBOL.name.length - sigil},
                      target_string(FUNCTION->target, (uint32_t)B));
}

BUILTIN(pooled_word) {
  if (!(SYMBOL.flags & WEIR_SYMBOL_POOLED)) weir_fail(FUNCTION, rewriter->root, "a rule needs a pooled constant here");
  return weir_immediate_bits(FUNCTION, SYMBOL.address, 64 * (uint32_t)B);
}

BUILTIN(remember) {
  SYMBOL.note = (int64_t)B;
  return 0;
}

BUILTIN(relocate) {
  Reference reference = reference_of(rewriter, A);
  int64_t offset = (int64_t)((uint64_t)reference.offset + arguments[2]);
  return with_detail(arguments[2] ? weir_reference(FUNCTION, reference.symbol, offset) : A, (uint16_t)B);
}

BUILTIN(fact) {
  const WeirTarget *target = FUNCTION->target;
  if (A >= target->count.facts) return 0;
  if (!FUNCTION->facts[A].is_missing) return FUNCTION->facts[A].number;
  FUNCTION->context->failure.cause = CAUSE_MISSING_FACT;
  weir_fail(FUNCTION, rewriter->root->opcode == SENTINEL ? NULL : rewriter->root,
            "the fact %s is needed, and is not set", target_string(target, target->facts[A].name));
}

// ---- Lists, which never change: one that ends where the free space starts is extended in place

BUILTIN(list_size) { return list_size(A); }

BUILTIN(list_item) {
  if (B >= list_size(A)) weir_fail(FUNCTION, rewriter->root, "a rule reads past the end of a list");
  Operand item = list_items(rewriter, A)[B];
  return is_any_register(item) && !(item & OPERAND_IMPLICIT) ? as_use(item) : item;
}

// Old storage stays valid when the lists grow, since it is in the arena.
static uint64_t extendable(Rewriter *rewriter, uint64_t list) {
  if ((list >> 32) + list_size(list) == rewriter->lists.count) return list;
  return weir_list_new(rewriter, list_items(rewriter, list), list_size(list));
}

BUILTIN(append) {
  uint64_t list = extendable(rewriter, A);
  weir_list_new(rewriter, &B, 1);
  return list + 1;
}

BUILTIN(concatenate) {
  uint64_t list = extendable(rewriter, A);
  weir_list_new(rewriter, list_items(rewriter, B), list_size(B));
  return list + list_size(B);
}
