// Most functions for a machine with one lane need no choice of banks: every value has its type's usual bank, which is
// the one that an undefined value of the type would get. The legalizer asks this of each shape once, so such a function
// costs no second walk. The outcome is the same as that of assigning banks in full.
#ifndef WEIR_BANKS_USUAL_BANKS_H
#define WEIR_BANKS_USUAL_BANKS_H

#include "runtime/engine/shortcuts.h"

typedef enum Usual { USUAL_ALWAYS, USUAL_NEVER, USUAL_DEPENDS } Usual;

// Whether an instruction of this shape leaves all its operands in their usual banks, if they come to it in those.
Usual weir_shape_is_usual(Rewriter *rewriter, const Instruction *instruction);
// The same for one whose shape does not tell.
bool weir_is_usual(Rewriter *rewriter, const Instruction *instruction);
void weir_give_usual_banks(const Rewriter *rewriter);

// The commonest such instruction copies a value to or from a physical register.
ALWAYS_INLINE bool is_usual(Rewriter *rewriter, const Instruction *instruction) {
  const Function *function = rewriter->function;
  bool is_to_value = is_value(instruction->operands[0]);
  Operand operand = instruction->operands[!is_to_value], physical = instruction->operands[is_to_value];
  if (instruction->opcode == COPY && is_value(operand) && is_physical(physical)) {
    const Value *value = value_of(function, operand);
    uint32_t bank = bank_of(function, physical);
    if (bank && bank == rewriter->shortcuts->usual_banks[value->type_index] && (!value->bank || value->bank == bank))
      return true;
  }
  return weir_is_usual(rewriter, instruction);
}

#endif
