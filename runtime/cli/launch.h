// The arguments of a plain run of weir-sim.
#ifndef WEIR_CLI_LAUNCH_H
#define WEIR_CLI_LAUNCH_H

#include "cli/tool.h"
#include "sim/sim.h"

// Reads the tool's inputs after the first. Region 0 becomes the kernel's arguments, and the others its buffers.
// Returns GO_ON, or the status to exit with.
int read_launch(Tool *tool, const WeirTarget *target, Launch *launch);

#endif
