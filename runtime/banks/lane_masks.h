// Phis of lane masks.
//
// A wave runs both sides of a divergent branch, and one scalar register holds the bits of all its lanes. So a phi of
// masks is a variable that each predecessor updates for its own lanes alone, and that variable is put back into SSA
// form over the blocks between the phi and the point that dominates it.
//
//   bb.2:  %3 = G_PHI %1, %bb.0, %2, %bb.1      becomes      bb.1:  %4 = G_MASK_MERGE %1, %2
//                                                            bb.2:  %3 = G_PHI %1, %bb.0, %4, %bb.1
#ifndef WEIR_BANKS_LANE_MASKS_H
#define WEIR_BANKS_LANE_MASKS_H

#include "runtime/ir/loops.h"

void weir_merge_lane_masks(Function *function, const Loops *loops);

#endif
