// Selecting the functions of a file, one after another in each of some threads.
#ifndef WEIR_TOOLS_WEIR_WORKER_H
#define WEIR_TOOLS_WEIR_WORKER_H

#include <stdatomic.h>

#include "hosts/spirv/import/import.h"
#include "hosts/spirv/write/module.h"
#include "tools/weir/options.h"
#include "tools/weir/pages.h"

typedef enum Stream { STREAM_OUTPUT, STREAM_MESSAGES, STREAM_GRAPH, STREAM_COUNT } Stream;

enum { MAX_ERRORS = 20 };

typedef struct Worker Worker;

// Where a function's part of each stream lies in its worker's buffers.
typedef struct Outcome {
  const Worker *worker;  // NULL if the function was not reached
  size_t starts[STREAM_COUNT], ends[STREAM_COUNT];
  bool has_failed;
} Outcome;

typedef struct Job {
  Options options;
  MirFile file;
  MirTarget target;
  SpirvModule *module;  // which is written instead of MIR, by one worker; or NULL
  Outcome *outcomes;    // by function
  atomic_uint next, errors;
} Job;

struct Worker {
  Job *job;
  Arena arena;
  Pages pages;  // the context's
  Context context;
  Buffer streams[STREAM_COUNT];
  uint64_t *counts;  // by rule, or NULL
  double seconds[STAGE_SELECTED + 1], total_seconds;
  bool is_out_of_memory;
};

// Takes functions until there are none left, or too many have failed. The argument is a Worker that is zero but for its
// job; the caller frees its two arenas.
void *run_worker(void *worker);
void put_module_failure(Buffer *out, const Job *job);
// The text itself if it has no lines of YAML comments, or else a copy that lacks them.
Text without_comments(Arena *arena, Text text);

#endif
