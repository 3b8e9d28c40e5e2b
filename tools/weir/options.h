// The flags of weir, the selector.
#ifndef WEIR_TOOLS_WEIR_OPTIONS_H
#define WEIR_TOOLS_WEIR_OPTIONS_H

#include "tools/common/tool.h"

typedef struct Options {
  const char *output, *stop_after, *start_after, *run_pass, *on_failure, *graph, *coverage;
  bool verifies, shows_times, shows_remarks, explains, shows_statistics, forgoes_caches;
  Stage after, last;  // the stages to run are those after the first, up to the second
  uint32_t threads;
} Options;

extern const char selector_usage[];

// Returns GO_ON, or the status to exit with.
int read_options(Tool *tool, Options *options, char **arguments);

#endif
