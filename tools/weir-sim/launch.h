// The arguments of a plain run of weir-sim.
#ifndef WEIR_TOOLS_WEIR_SIM_LAUNCH_H
#define WEIR_TOOLS_WEIR_SIM_LAUNCH_H

#include "sim/sim.h"
#include "tools/common/tool.h"

// Reads the tool's inputs after the first. Region 0 becomes the kernel's arguments, and the others its buffers.
// Returns GO_ON, or the status to exit with.
int read_launch(Tool *tool, const WeirTarget *target, Launch *launch);

#endif
