#include "tools/weir/worker.h"

#include <time.h>

#include "runtime/api/pipeline.h"
#include "runtime/engine/dispatch.h"
#include "runtime/ir/verify.h"
#include "tools/weir/dot.h"
#include "tools/weir/explain.h"

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Returns the stage that failed, or STAGE_INPUT. A stage that the function is past is not run again.
static Stage run_stages(Worker *worker, Function *function, Stage last) {
  double start = now(), before = start;
  Stage stage = function->stage + 1;
  for (; stage <= last; stage++) {
    if (!weir_run_stage(function, stage) || (worker->job->options.verifies && !weir_verify(function))) break;
    double after = now();
    worker->seconds[stage] += after - before;
    before = after;
  }
  worker->total_seconds += now() - start;
  return stage <= last ? stage : STAGE_INPUT;
}

// The graph is drawn before selection, while values still have their types and banks.
static Stage run_and_explain(Worker *worker, const MirFunction *mir) {
  const Options *options = &worker->job->options;
  Listener listener = {
      .remarks = {mir, &worker->streams[STREAM_MESSAGES]}, .keeps_uses = options->explains, .counts = worker->counts};
  worker->context.observer = listening_observer(&listener, options->shows_remarks);
  Stage failed =
      run_stages(worker, mir->function, options->graph ? (Stage)smaller(options->last, STAGE_BANKED) : options->last);
  if (options->graph && !failed) put_graph(&worker->streams[STREAM_GRAPH], mir);
  if (options->graph && !failed) failed = run_stages(worker, mir->function, options->last);
  if (options->explains) put_explanation(&worker->streams[STREAM_MESSAGES], &listener);
  worker->context.observer = (Observer){0};
  return failed;
}

void put_module_failure(Buffer *out, const Job *job) {
  const Failure *failure = &job->module->context.failure;
  weir_put_diagnostic(out, job->file.source, failure->instruction ? failure->instruction->origin : 0, "error",
                      failure->message);
}

static bool add_to_module(Worker *worker, const MirFunction *mir) {
  bool is_added = weir_spirv_add(worker->job->module, mir->function);
  if (!is_added) put_module_failure(&worker->streams[STREAM_MESSAGES], worker->job);
  return is_added;
}

// Only a `#` that starts a line is sure to be one.
static bool has_comment(Text text) {
  const char *end = text.start + text.length;
  for (const char *at = text.start; at < end && (at = memchr(at, '#', (size_t)(end - at))) != NULL; at++) {
    if (at == text.start || at[-1] == '\n') return true;
  }
  return false;
}

// A test keeps its expectations in comments, and would find them in the output.
static void drop_comments(Buffer *out, size_t from) {
  if (out->length == from || !has_comment((Text){out->start + from, out->length - from})) return;
  char *kept = out->start + from;
  for (const char *line = kept, *end = out->start + out->length, *next = NULL; line < end; line = next) {
    next = memchr(line, '\n', (size_t)(end - line));
    next = next ? next + 1 : end;
    if (*line == '#') continue;
    memmove(kept, line, (size_t)(next - line));
    kept += next - line;
  }
  out->length = (size_t)(kept - out->start);
}

Text without_comments(Arena *arena, Text text) {
  if (!has_comment(text)) return text;
  Buffer copy = {.arena = arena};
  put_text(&copy, text);
  drop_comments(&copy, 0);
  return buffer_text(&copy);
}

static bool pass_on(Worker *worker, const MirFunction *mir) {
  const Job *job = worker->job;
  size_t start = worker->streams[STREAM_OUTPUT].length;
  if (!job->module) put_text(&worker->streams[STREAM_OUTPUT], mir->document);
  drop_comments(&worker->streams[STREAM_OUTPUT], start);
  if (job->module) {
    weir_put_diagnostic(&worker->streams[STREAM_MESSAGES], job->file.source, weir_mir_offset(mir, NULL), "error",
                        "a module cannot hold a function that is marked failedISel");
  }
  return !job->module;
}

// Nothing comes after weir to compile a function that is missing from a module.
static bool may_fall_back(const Job *job) { return job->options.on_failure[0] != '1' && !job->module; }

// NULL if a failure is not to be mentioned.
static const char *severity_of_failure(const Job *job) {
  if (!may_fall_back(job)) return "error";
  return job->options.on_failure[0] == '2' ? "warning" : NULL;
}

static void print_function(Worker *worker, const MirFunction *mir, void (*print)(const MirFunction *, Buffer *)) {
  size_t start = worker->streams[STREAM_OUTPUT].length;
  print(mir, &worker->streams[STREAM_OUTPUT]);
  drop_comments(&worker->streams[STREAM_OUTPUT], start);
}

// With a name, llc can compile the function from the module, whatever weir could not read in it.
static bool leave_unread(Worker *worker, const MirFunction *mir, const MirError *error) {
  const Job *job = worker->job;
  bool is_left = may_fall_back(job) && mir->yaml && mir->function->name.length;
  const char *severity = is_left ? severity_of_failure(job) : "error";
  if (severity)
    weir_put_diagnostic(&worker->streams[STREAM_MESSAGES], job->file.source, error->offset, severity, error->message);
  if (is_left) print_function(worker, mir, weir_mir_print_failed);
  return is_left;
}

// The function is read again, which undoes the stages and leaves out what llc prints but cannot read.
static bool leave_to_llc(Worker *worker, MirFunction *mir, uint32_t index, const char *step) {
  const Job *job = worker->job;
  MirError error;
  if (severity_of_failure(job)) put_failure(&worker->streams[STREAM_MESSAGES], mir, severity_of_failure(job), step);
  if (!may_fall_back(job)) return false;
  if (!weir_mir_read(&worker->context, &job->file, index, &job->target, mir, &error))
    return leave_unread(worker, mir, &error);
  mir->has_failed = true;
  print_function(worker, mir, weir_mir_print);
  return true;
}

static bool select_function(Worker *worker, uint32_t index) {
  const Job *job = worker->job;
  MirFunction mir;
  MirError error;
  if (!weir_mir_read(&worker->context, &job->file, index, &job->target, &mir, &error))
    return leave_unread(worker, &mir, &error);
  if (mir.function->stage < job->options.after) mir.function->stage = job->options.after;
  if (mir.has_failed) return pass_on(worker, &mir);
  if (mir.function->stage < job->options.last && !weir_mir_accept(&mir))
    return leave_to_llc(worker, &mir, index, "input");
  bool imports = weir_spirv_is_target(job->target.target) && !mir.function->stage && job->options.last;
  weir_open_dispatch(&worker->context, &mir.subtarget);
  double start = now();
  bool is_well_formed = imports ? weir_spirv_import(&mir) : weir_verify(mir.function);
  worker->seconds[STAGE_INPUT] += now() - start;
  if (!is_well_formed) return leave_to_llc(worker, &mir, index, "ill-formed input");
  Stage failed = run_and_explain(worker, &mir);
  if (failed) return leave_to_llc(worker, &mir, index, weir_stage_name(failed));
  if (job->module) return add_to_module(worker, &mir);
  print_function(worker, &mir, weir_mir_print);
  return true;
}

static void take_functions(Worker *worker) {
  Job *job = worker->job;
  for (Stream stream = 0; stream < STREAM_COUNT; stream++) worker->streams[stream].arena = &worker->arena;
  worker->context.forgoes_caches = job->options.forgoes_caches;
  weir_buffer_grow(&worker->streams[STREAM_OUTPUT],
                   4 * job->file.source->text.length);  // Pages that stay untouched cost nothing.
  if (job->options.shows_statistics || job->options.coverage)
    worker->counts = NEW_ARRAY(&worker->arena, uint64_t, job->target.target->program.rule_count + 1);
  for (uint32_t index; job->errors < MAX_ERRORS && (index = job->next++) < job->file.documents.count;) {
    Outcome outcome = {.worker = worker};
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) outcome.starts[stream] = worker->streams[stream].length;
    outcome.has_failed = !select_function(worker, index);
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) outcome.ends[stream] = worker->streams[stream].length;
    job->errors += outcome.has_failed;
    job->outcomes[index] = outcome;
  }
}

void *run_worker(void *worker) {
  Worker *self = worker;
  jmp_buf escape;
  self->arena.escape = &escape;
  self->context.arena = (Arena){.allocator = page_allocator(&self->pages), .escape = &escape};
  if (setjmp(escape)) {
    self->is_out_of_memory = true;
  } else {
    take_functions(self);
  }
  self->arena.escape = self->context.arena.escape = NULL;
  return NULL;
}
