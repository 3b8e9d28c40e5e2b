// Holds a description's instructions against LLVM's of the same names.
#ifndef WEIR_TOOLS_WEIR_IMPORT_COMPARE_H
#define WEIR_TOOLS_WEIR_IMPORT_COMPARE_H

#include "gen/model/model.h"
#include "tools/weir-import/peer.h"

typedef struct Tally {
  uint32_t compared, families;  // A family stands for many of LLVM's instructions, and is not compared.
} Tally;

// For those that the subtarget has. Each difference is an error of the model's generator.
//
// LLVM's tables do not tell whether the code that replaces a pseudo-instruction can take a constant for a register. So
// a declaration that allows one differs, unless its name fits one of the patterns in `trusted`, which commas separate.
Tally compare_instructions(const Model *model, const Subtarget *subtarget, const Peer *peer, const char *trusted);

#endif
