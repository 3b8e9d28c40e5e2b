// Legalization and combining, in one forward walk that goes on with whatever a rule emits. Where s8 is widened:
//
//   %2:_(s8) = G_ADD %0, %1      becomes      %3:_(s32) = G_ANYEXT %0
//                                             %4:_(s32) = G_ANYEXT %1
//                                             %5:_(s32) = G_ADD %3, %4
//                                             %2:_(s8) = G_TRUNC %5
#ifndef WEIR_LEGALIZE_LEGALIZE_H
#define WEIR_LEGALIZE_LEGALIZE_H

#include "runtime/engine/rewriter.h"
#include "runtime/support/map.h"

// The state of one forward walk. All but the rewriter starts as zeros.
typedef struct Legalizer {
  Rewriter *rewriter;
  Map unmerges;  // see weir_resolve_artifact
} Legalizer;

// Rewrites every generic instruction until the target's rules call it legal.
void weir_legalize(Rewriter *rewriter);
// One step of that. Returns NULL if the instruction stays, or else the instruction to go on with.
Instruction *weir_legalize_instruction(Legalizer *legalizer, Instruction *instruction);

#endif
