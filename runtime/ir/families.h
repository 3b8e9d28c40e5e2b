// Instruction families: one opcode for many of the machine's, whose names and operand classes follow from the operands.
//
// A family's first inputs are choices: immediates that each pick a part of its name, and that are no operands of the
// machine's instruction. Its tuples are registers of any size, and one input may stand for any number of them.
#ifndef WEIR_IR_FAMILIES_H
#define WEIR_IR_FAMILIES_H

#include "runtime/ir/ir.h"
#include "weir/weir.h"

enum { MAX_CHOICES = 4, MAX_NAME_SIZE = WEIR_NAME_SIZE };

typedef struct Declared {
  const WeirOperandInfo *operands;
  uint32_t count;
} Declared;

Declared weir_family_operands(const Function *function, const Instruction *instruction);

// What the declaration asks of each operand in turn. A tuple has the default class for its size.
static inline Declared declared_operands(const Function *function, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(function, instruction);
  if (info->properties & WEIR_IS_FAMILY) return weir_family_operands(function, instruction);
  return (Declared){&function->target->operands[info->first_operand], info->operand_count};
}

// Where the operands for one declared operand start, and how many they are.
uint32_t weir_family_span(const Function *function, const Instruction *instruction, uint32_t declared, uint32_t *count);
uint32_t weir_choice_count(const WeirTarget *target, uint32_t opcode);
// The machine's name for a member. Returns false if its operands name none.
bool weir_member_name(const Function *function, const Instruction *instruction, char name[MAX_NAME_SIZE]);
// The family that has a member of this name, whatever the sizes in it, with that member's choices; or NOT_FOUND.
int32_t weir_find_family(const WeirTarget *target, Text name, Operand choices[MAX_CHOICES]);

#endif
