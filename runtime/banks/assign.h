// Bank assignment: gives each instruction the cheapest of the mappings that its rule offers, and brings its operands
// into the banks that the mapping takes. Where lanes may disagree about %1:
//
//   %2:_(s32) = G_MUL %0, %0      becomes      %2:sgpr(s32) = G_MUL %0, %0
//   %3:_(s32) = G_CTPOP %2                     %3:sgpr(s32) = G_CTPOP %2
//   G_STORE %3, %1                             %4:vgpr(s32) = COPY %3
//                                              G_STORE %4, %1
#ifndef WEIR_BANKS_ASSIGN_H
#define WEIR_BANKS_ASSIGN_H

#include "runtime/engine/rewriter.h"

// With lanes, this analyses uniformity first, and afterwards merges lane masks and builds waterfall loops.
void weir_assign_banks(Rewriter *rewriter);

#endif
