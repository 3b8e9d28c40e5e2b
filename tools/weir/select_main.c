// weir: selects the functions of a MIR file.
#include <pthread.h>

#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"
#include "text/coverage.h"
#include "text/terminal.h"
#include "tools/weir/explain.h"
#include "tools/weir/worker.h"

extern const WeirTarget *const weir_linked_target_list[];

typedef struct Team {
  Tool *tool;
  Job job;
  Worker *workers;
  uint32_t count;
} Team;

// This thread is the first worker. If another cannot be started, the rest do its share.
static void run_workers(Team *team) {
  pthread_t *threads = NEW_ARRAY(&team->tool->arena, pthread_t, team->count);
  uint32_t started = 1;
  for (uint32_t index = 0; index < team->count; index++) team->workers[index].job = &team->job;
  while (started < team->count && !pthread_create(&threads[started], NULL, run_worker, &team->workers[started]))
    started++;
  run_worker(&team->workers[0]);
  while (--started) pthread_join(threads[started], NULL);
}

// The functions' parts of a stream in the order of the file, up to the last error that is reported.
static Texts stream_parts(const Team *team, Stream stream, Text first) {
  Texts parts = {0};
  PUSH(&team->tool->arena, parts, first);
  for (uint32_t index = 0, errors = 0; index < team->job.file.documents.count && errors < MAX_ERRORS; index++) {
    const Outcome *outcome = &team->job.outcomes[index];
    if (!outcome->worker) continue;
    errors += outcome->has_failed;
    if (outcome->ends[stream] == outcome->starts[stream]) continue;
    Text part = {outcome->worker->streams[stream].start + outcome->starts[stream],
                 outcome->ends[stream] - outcome->starts[stream]};
    Text *last = &parts.items[parts.count - 1];
    if (parts.count > 1 && last->start + last->length == part.start) {
      last->length += part.length;
    } else {
      PUSH(&team->tool->arena, parts, part);
    }
  }
  return parts;
}

static bool write_parts(const Team *team, const char *path, Texts parts) {
  const char *problem = weir_write_parts(&team->tool->arena, path, parts.items, parts.count);
  return !problem || complain(team->tool, "cannot write '%s': %s", path, problem);
}

// Times and counts are summed over the workers, into the first.
static void add_up(const Team *team) {
  Worker *sum = team->workers;
  for (const Worker *worker = sum + 1; worker < sum + team->count; worker++) {
    for (Stage stage = STAGE_INPUT; stage <= STAGE_SELECTED; stage++) sum->seconds[stage] += worker->seconds[stage];
    for (uint32_t rule = 0; sum->counts && worker->counts && rule < team->job.target.target->program.rule_count; rule++)
      sum->counts[rule] += worker->counts[rule];
    sum->total_seconds += worker->total_seconds;
    sum->is_out_of_memory |= worker->is_out_of_memory;
  }
}

static void put_times(Buffer *out, const Options *options, const Worker *sum) {
  for (Stage stage = options->after + 1; stage <= options->last; stage++)
    weir_put_format(out, "%10.6f  %s\n", sum->seconds[stage], weir_stage_name(stage));
  weir_put_format(out, "%10.6f  selection total\n", sum->total_seconds);
  weir_put_format(out, "%10.6f  checking the input, which is not in the total\n", sum->seconds[STAGE_INPUT]);
}

static void print_messages(const Team *team, Buffer *last) {
  const Job *job = &team->job;
  Texts parts = stream_parts(team, STREAM_MESSAGES, weir_text(""));
  if (job->options.shows_statistics) weir_put_statistics(last, job->target.target, team->workers->counts);
  if (job->options.shows_times && !job->errors) put_times(last, &job->options, team->workers);
  for (uint32_t index = 0; index < parts.count; index++) print_diagnostics(parts.items[index]);
  print_diagnostics(buffer_text(last));
}

static bool finish(Team *team) {
  Job *job = &team->job;
  const Options *options = &job->options;
  Buffer module = {.arena = &team->tool->arena}, messages = module;
  add_up(team);
  if (team->workers->is_out_of_memory) return complain(team->tool, "out of memory");
  if (job->module && !job->errors && !weir_spirv_write(job->module, &module)) {
    put_module_failure(&messages, job);
    job->errors++;
  }
  print_messages(team, &messages);
  const char *problem = options->coverage ? weir_add_coverage(&team->tool->arena, options->coverage, job->target.target,
                                                              team->workers->counts)
                                          : NULL;
  if (problem) return complain(team->tool, "cannot update '%s': %s", options->coverage, problem);
  if (job->errors ||
      (options->graph && !write_parts(team, options->graph, stream_parts(team, STREAM_GRAPH, weir_text("")))))
    return false;
  Text first = job->module ? buffer_text(&module) : without_comments(&team->tool->arena, job->file.module);
  return write_parts(team, options->output, stream_parts(team, STREAM_OUTPUT, first));
}

// Every function is tried, so that one run reports several failures.
static bool select_file(Team *team) {
  Tool *tool = team->tool;
  Job *job = &team->job;
  if (!open_input(tool, tool->inputs.items[0], &job->file, &job->target)) return false;
  if (weir_spirv_is_target(job->target.target) && !job->options.stop_after && !job->options.run_pass)
    job->module = NEW(&tool->arena, SpirvModule);
  job->outcomes = NEW_ARRAY(&tool->arena, Outcome, job->file.documents.count);
  uint32_t count = job->module ? 1 : larger(1, smaller(job->options.threads, job->file.documents.count));
  team->workers = NEW_ARRAY(&tool->arena, Worker, count);
  team->count = count;
  run_workers(team);
  return finish(team);
}

static int select_main(Tool *tool, char **arguments) {
  Team team = {.tool = tool};
  int status = read_options(tool, &team.job.options, arguments);
  if (status == GO_ON) status = select_file(&team) ? EXIT_OK : EXIT_BAD_INPUT;
  for (uint32_t index = 0; index < team.count; index++) {
    weir_arena_free(&team.workers[index].context.arena);
    free_pages(&team.workers[index].pages);
    weir_arena_free(&team.workers[index].arena);
  }
  if (team.job.module) weir_arena_free(&team.job.module->context.arena);
  return status;
}

int main(int count, char **arguments) {
  (void)count;
  return run_tool(&(Tool){.name = "weir", .usage = selector_usage, .targets = weir_linked_target_list}, select_main,
                  arguments);
}
