// weir: selects the functions of a MIR file.
#include <stdio.h>
#include <time.h>

#include "cli/pages.h"
#include "cli/remarks.h"
#include "cli/tool.h"
#include "core/passes.h"
#include "spirv/spirv.h"

extern const WeirTarget *const weir_linked_target_list[];

static const char usage[] =
    "usage: weir [flags] IN.mir -o OUT.mir\n"
    "\n"
    "Turns LLVM's generic machine IR into a target's own instructions. Flags take one dash or two, and - stands for\n"
    "standard input or output. For SPIR-V the output is a binary module, unless a flag says where to stop.\n"
    "\n"
    "  -mtriple=T, -mcpu=P, -mattr=+F,-G  the target; by default from the module and each function's attributes\n"
    "  -stop-after=S, -start-after=S      S is legalizer, regbankselect or instruction-select\n"
    "  -run-pass=S                        only that stage; none reads and prints\n"
    "  -verify-machineinstrs              check the function after each stage\n"
    "  -global-isel-abort=N               1: a function that fails is an error; 0: leave it for llc; 2: and warn\n"
    "  -time-passes                       print each stage's time\n"
    "  --remarks                          say why each waterfall loop exists\n"
    "  --list-targets, --version, --help\n"
    "\n"
    "Example:\n"
    "  llc -global-isel -stop-before=legalizer in.ll -o in.mir\n"
    "  weir in.mir -o out.mir\n"
    "  llc -global-isel -start-after=instruction-select -filetype=obj out.mir\n";

static const char *const stage_names[] = {"input", "legalizer", "regbankselect", "instruction-select"};

typedef struct Options {
  const char *output, *stop_after, *start_after, *run_pass, *on_failure;
  bool verifies, shows_times, shows_remarks;
  Stage after, last;  // the stages to run are those after the first, up to the second
} Options;

typedef struct Job {
  Tool *tool;
  Options options;
  MirFile file;
  MirTarget target;
  Context context;
  SpirvModule module;
  bool writes_module;  // instead of MIR
  Buffer output, messages;
  double seconds[COUNT_OF(stage_names)], total_seconds;
} Job;

// ---- Options

static int read_stage(const Tool *tool, const char *name, Stage *stage) {
  for (Stage candidate = STAGE_LEGALIZED; name && candidate <= STAGE_SELECTED; candidate++) {
    if (strcmp(name, stage_names[candidate]) != 0) continue;
    *stage = candidate;
    return GO_ON;
  }
  return name ? bad_usage(tool, "'%s' is no stage; they are legalizer, regbankselect and instruction-select", name)
              : GO_ON;
}

static int read_stages(const Tool *tool, Options *options) {
  options->last = options->run_pass ? STAGE_INPUT : STAGE_SELECTED;
  if (options->run_pass && (options->start_after || options->stop_after))
    return bad_usage(tool, "-run-pass cannot go with -start-after or -stop-after");
  if (options->run_pass && !strcmp(options->run_pass, "none")) return GO_ON;
  int status = read_stage(tool, options->run_pass ? options->run_pass : options->stop_after, &options->last);
  if (options->run_pass && status == GO_ON) options->after = options->last - 1;
  if (status == GO_ON) status = read_stage(tool, options->start_after, &options->after);
  return status == GO_ON && options->after > options->last
             ? bad_usage(tool, "-stop-after names a stage before -start-after's")
             : status;
}

static int read_options(Tool *tool, Options *options, char **arguments) {
  bool ignored = false;
  const Flag flags[] = {{"o", &options->output, NULL},
                        {"stop-after", &options->stop_after, NULL},
                        {"start-after", &options->start_after, NULL},
                        {"run-pass", &options->run_pass, NULL},
                        {"global-isel-abort", &options->on_failure, NULL},
                        {"verify-machineinstrs", NULL, &options->verifies},
                        {"time-passes", NULL, &options->shows_times},
                        {"remarks", NULL, &options->shows_remarks},
                        {"global-isel", NULL, &ignored}};
  options->on_failure = "1";
  int status = read_flags(tool, flags, COUNT_OF(flags), arguments);
  if (status != GO_ON) return status;
  if (tool->inputs.count != 1) return bad_usage(tool, "give one input file");
  if (!options->output) return bad_usage(tool, "no output is given; use -o FILE, or -o - for standard output");
  if (!weir_is_one_of(weir_text(options->on_failure), "0 1 2"))
    return bad_usage(tool, "-global-isel-abort is 0, 1 or 2");
  return read_stages(tool, options);
}

// ---- One function

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Returns the stage that failed, or STAGE_INPUT. A stage that the function is past is not run again.
static Stage run_stages(Job *job, Function *function) {
  double start = now(), before = start;
  Stage stage = function->stage + 1;
  for (; stage <= job->options.last; stage++) {
    if (!weir_run_stage(function, stage) || (job->options.verifies && !weir_verify(function))) break;
    double after = now();
    job->seconds[stage] += after - before;
    before = after;
  }
  job->total_seconds += now() - start;
  return stage <= job->options.last ? stage : STAGE_INPUT;
}

static bool put_module_failure(Job *job) {
  const Failure *failure = &job->module.context.failure;
  weir_put_diagnostic(&job->messages, job->file.source, failure->instruction ? failure->instruction->origin : 0,
                      "error", failure->message);
  return false;
}

// Nothing comes after weir to compile a function that it leaves, so every failure is an error.
static bool add_to_module(Job *job, const MirFunction *mir, Stage failed) {
  if (failed) put_failure(&job->messages, mir, "error", stage_names[failed]);
  return !failed && (weir_spirv_add(&job->module, mir->function) || put_module_failure(job));
}

static bool select_function(Job *job, uint32_t index) {
  MirFunction mir;
  MirError error;
  if (!weir_mir_read(&job->context, &job->file, index, &job->target, &mir, &error)) {
    weir_put_diagnostic(&job->messages, job->file.source, error.offset, "error", error.message);
    return false;
  }
  if (mir.function->stage < job->options.after) mir.function->stage = job->options.after;
  if (mir.has_failed) {
    put_text(&job->output, mir.document);
    if (job->writes_module)
      weir_put_diagnostic(&job->messages, job->file.source, weir_mir_offset(&mir, NULL), "error",
                          "a module cannot hold a function that is marked failedISel");
    return !job->writes_module;
  }
  bool imports = weir_spirv_is_target(job->target.target) && !mir.function->stage && job->options.last;
  if (imports ? !weir_spirv_import(&mir) : !weir_verify(mir.function)) {
    put_failure(&job->messages, &mir, "error", "ill-formed input");
    return false;
  }
  Remarks remarks = {&mir, &job->messages};
  job->context.observer = job->options.shows_remarks ? remark_observer(&remarks) : (Observer){0};
  Stage failed = run_stages(job, mir.function);
  if (job->writes_module) return add_to_module(job, &mir, failed);
  char on_failure = job->options.on_failure[0];
  if (failed && on_failure != '0')
    put_failure(&job->messages, &mir, on_failure == '1' ? "error" : "warning", stage_names[failed]);
  (failed ? weir_mir_print_failed : weir_mir_print)(&mir, &job->output);
  return !failed || on_failure != '1';
}

// ---- The file

static void put_times(Job *job) {
  for (Stage stage = job->options.after + 1; stage <= job->options.last; stage++) {
    weir_put_format(&job->messages, "%10.6f  %s\n", job->seconds[stage], stage_names[stage]);
  }
  weir_put_format(&job->messages, "%10.6f  selection total\n", job->total_seconds);
}

// Every function is tried, so that one run reports several failures.
static bool select_file(Job *job) {
  enum { MAX_ERRORS = 20 };
  Tool *tool = job->tool;
  uint32_t errors = 0;
  if (!open_input(tool, tool->inputs.items[0], &job->file, &job->target)) return false;
  weir_buffer_grow(&job->output, job->file.source->text.length / 2 * 3);
  job->writes_module = weir_spirv_is_target(job->target.target) && !job->options.stop_after && !job->options.run_pass;
  if (!job->writes_module) put_text(&job->output, job->file.module);
  for (uint32_t index = 0; index < job->file.documents.count && errors < MAX_ERRORS; index++)
    errors += !select_function(job, index);
  if (job->writes_module && !errors)
    errors += !(weir_spirv_write(&job->module, &job->output) || put_module_failure(job));
  if (job->options.shows_times && !errors) put_times(job);
  (void)fputs(weir_buffer_string(&job->messages), stderr);
  if (errors) return false;
  const char *problem = weir_write_file(&tool->arena, job->options.output, buffer_text(&job->output));
  return !problem || complain(tool, "cannot write '%s': %s", job->options.output, problem);
}

static int select_main(Tool *tool, char **arguments) {
  Job job = {.tool = tool, .output.arena = &tool->arena, .messages.arena = &tool->arena};
  job.context.arena = (Arena){.allocator = page_allocator(), .escape = tool->arena.escape};
  int status = read_options(tool, &job.options, arguments);
  if (status == GO_ON) status = select_file(&job) ? EXIT_OK : EXIT_BAD_INPUT;
  weir_arena_free(&job.context.arena);
  weir_arena_free(&job.module.context.arena);
  return status;
}

int main(int count, char **arguments) {
  (void)count;
  return run_tool(&(Tool){.name = "weir", .usage = usage, .targets = weir_linked_target_list}, select_main, arguments);
}
