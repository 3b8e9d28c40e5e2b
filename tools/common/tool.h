// What weir and weir-sim share: flags in llc's style, choosing a target, and reporting.
#ifndef WEIR_TOOLS_COMMON_TOOL_H
#define WEIR_TOOLS_COMMON_TOOL_H

#include "hosts/mir/mir.h"

enum { EXIT_OK, EXIT_BAD_INPUT, EXIT_BAD_USAGE, GO_ON = -1 };

// A flag takes one dash or two, and its value after `=` or as the next argument.
typedef struct Flag {
  const char *name;
  const char **value;  // NULL for a switch
  bool *is_set;
} Flag;

typedef struct Tool {
  const char *name, *usage;
  const WeirTarget *const *targets;  // ended by NULL
  Arena arena;
  const char *triple, *processor, *features;
  const char *option;  // the last of llc's flags
  Texts options;       // all of them
  bool may_fall_back;  // so a processor that the target lacks is no error yet
  ARRAY(const char *) inputs;
} Tool;

// Returns GO_ON, or the status to exit with.
int read_flags(Tool *tool, const Flag *flags, size_t count, char **arguments);
int bad_usage(const Tool *tool, const char *format, ...) __attribute__((format(printf, 2, 3)));
// These print to standard error, and return false.
bool complain(const Tool *tool, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool complain_at(Tool *tool, const Source *source, size_t offset, const char *message);
// Reads a file, and picks the target for it from the flags or its module.
bool open_input(Tool *tool, const char *path, MirFile *file, MirTarget *target);
// Describes the failure in a function's context.
void put_failure(Buffer *out, const MirFunction *function, const char *severity, const char *stage);
// Runs the tool's main part with an escape for lack of memory, and frees its arena.
int run_tool(Tool *tool, int (*main_part)(Tool *, char **), char **arguments);

#endif
