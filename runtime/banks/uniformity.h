// Uniformity analysis: which values may differ between the lanes of a wave.
//
// A value is divergent if a rule says so, if an operand is, if it is a phi where lanes meet that a divergent branch
// parted, or if it uses a value from a loop that lanes leave at different times. Each lane keeps its own copy of such a
// value:
//
//   bb.1:  %2 = G_ADD %1, %0                      bb.1:  %2 = G_ADD %1, %0
//          G_BRCOND %divergent, %bb.1   becomes          %4 = G_LANE_COPY %2
//   bb.2:  %3 = G_MUL %2, %2                             G_BRCOND %divergent, %bb.1
//                                                 bb.2:  %3 = G_MUL %4, %4
#ifndef WEIR_BANKS_UNIFORMITY_H
#define WEIR_BANKS_UNIFORMITY_H

#include "runtime/engine/rewriter.h"
#include "runtime/ir/loops.h"

// Marks divergent values and joins, and makes those copies.
void weir_analyse_uniformity(Rewriter *rewriter, const Loops *loops);
// Marks the results of an instruction that was made after the analysis.
void weir_analyse_instruction(Rewriter *rewriter, Instruction *instruction);

#endif
