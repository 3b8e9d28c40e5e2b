// Operands with alternatives: which one an input takes, given what those before it have used of the limits.
#ifndef WEIR_ENGINE_CHOICES_H
#define WEIR_ENGINE_CHOICES_H

#include "runtime/engine/rewriter.h"

typedef struct Chooser {
  Rewriter *rewriter;
  Instruction *instruction;
  uint8_t used[WEIR_MAX_LIMITS];
} Chooser;

static inline Chooser start_choosing(Rewriter *rewriter, Instruction *instruction, const WeirInstructionInfo *info) {
  const WeirTarget *target = rewriter->function->target;
  Chooser chooser = {rewriter, instruction, {0}};
  WeirList reserves = target->extras[info->extras].reserves;
  for (uint32_t index = 0; index < reserves.count; index++) chooser.used[list_numbers(target, reserves)[index]]++;
  return chooser;
}

// Folds the input if it is a constant that an alternative takes. Returns the class that it needs, or 0 for none.
uint32_t weir_choose(Chooser *chooser, const WeirOperandInfo *declared, Operand *input);
// The same, and returns whether the input then has its class, without a copy.
bool weir_has_chosen(Chooser *chooser, const WeirOperandInfo *declared, Operand *input);

#endif
