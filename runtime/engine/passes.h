// The passes. Each reports failure through weir_fail; weir_run_stage is the entry that catches it.
#ifndef WEIR_ENGINE_PASSES_H
#define WEIR_ENGINE_PASSES_H

#include "runtime/engine/rewriter.h"

// Takes the function from the stage before `stage` to it. On false the context holds the failure, and the function is
// good only for describing that.
bool weir_run_stage(Function *function, Stage stage);
// As llc calls the pass that leads to it.
const char *weir_stage_name(Stage stage);
// Runs an action on the function, and returns whether it ended without a failure.
bool weir_guard(Function *function, void (*action)(Function *, Stage), Stage stage);
// Checks all that must hold at the function's stage.
bool weir_verify(Function *function);
// Checks only that it is in SSA form, and that generic instructions have the operands that they declare.
bool weir_verify_form(Function *function);

// Rewrites every generic instruction until the target's rules call it legal.
void weir_legalize(Rewriter *rewriter);
// One step of that. Returns NULL if the instruction stays, or else the instruction to go on with.
Instruction *weir_legalize_instruction(Rewriter *rewriter, Instruction *instruction);
// Removes dead instructions, follows all forwarding addresses and clears the values' notes.
void weir_tidy(Function *function);

// Marks divergent values and joins, and copies uniform values that lanes take out of a loop at different times.
void weir_analyse_uniformity(Rewriter *rewriter);
// Marks the results of an instruction that was made after the analysis.
void weir_analyse_instruction(Rewriter *rewriter, Instruction *instruction);

void weir_assign_banks(Rewriter *rewriter);
// Makes each phi of lane masks at a divergent join keep the bits of the lanes that came by the other paths.
void weir_merge_lane_masks(Function *function);
// Builds a loop around the users of each G_WATERFALL.
void weir_build_waterfalls(Function *function);

void weir_select(Rewriter *rewriter);
// Gives a target instruction's operands the classes that it declares, folding constants and copying where needed.
void weir_constrain(Rewriter *rewriter, Instruction *instruction);
// The same for every target instruction. In a typed target that needs no copies, so it can be done at any stage.
void weir_constrain_function(Rewriter *rewriter);
// Narrows the value's class to lie within the wanted one, if there is such a class of the value's bank and size.
bool weir_has_narrowed(const Function *function, Value *value, uint32_t wanted);
// The class for a value that no instruction constrains, or 0.
uint32_t weir_default_class(const Function *function, const Value *value);

#endif
