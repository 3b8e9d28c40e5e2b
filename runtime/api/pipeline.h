// Runs the passes of one stage, and turns their failures into a result.
#ifndef WEIR_API_PIPELINE_H
#define WEIR_API_PIPELINE_H

#include "runtime/ir/ir.h"

// Takes the function from the stage before `stage` to it. On false the context holds the failure, and the function is
// good only for describing that.
bool weir_run_stage(Function *function, Stage stage);
// As llc calls the pass that leads to it.
const char *weir_stage_name(Stage stage);

#endif
