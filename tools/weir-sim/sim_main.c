// weir-sim: runs a function of a MIR file, or compares the functions of two.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"
#include "sim/sim.h"
#include "tools/weir-sim/launch.h"

extern const WeirMeanings *const weir_linked_meanings_list[];

enum { EXIT_NOT_RUN = 3, MAX_TARGETS = 64 };

static const char usage[] =
    "usage: weir-sim [flags] --compare A.mir B.mir\n"
    "       weir-sim [flags] IN.mir [ARGUMENT]...\n"
    "\n"
    "Runs machine IR at any stage on a whole wave. --compare runs each function of both files on the same seeded "
    "inputs,\n"
    "and exits with 0 if all agree, 1 if one differs, and 3 if one could not be run.\n"
    "\n"
    "  -mtriple=T, -mcpu=P, -mattr=+F   the target; by default from the module and each function's attributes\n"
    "  --function=NAME                  only this function; a plain run takes the first by default\n"
    "  --runs=N, --seed=N               the most runs that count (100), and the first seed (0)\n"
    "  --groups=N, --waves=N            the size of a plain run: work-groups (1), and waves in each (1)\n"
    "  --steps=N                        its step budget (100000000)\n"
    "  --trace                          show each instruction of a plain run, with its mask and results\n"
    "\n"
    "A plain run's arguments are laid out for a kernel, or set registers:\n"
    "  i8:N i16:N i32:N i64:N f32:X f64:X    a number\n"
    "  buffer:W,W,...  buffer:@FILE          the address of these 32-bit words, which are printed afterwards\n"
    "  $REGISTER=N,N,...                     a register's value in lanes 0, 1, ..., repeated\n"
    "\n"
    "Example: weir-sim saxpy.mir buffer:1,2,3,4 buffer:0,0,0,0 f32:2 i32:4\n";

// A function, with the context that it lives in.
typedef struct Loaded {
  Context context;
  MirFunction mir;
} Loaded;

typedef struct Input {
  Tool *tool;
  MirFile file;
  MirTarget target;
  Module module;
  Arena arena;
  ARRAY(Text) symbols;  // of its documents
  ARRAY(Loaded *) loaded;
  bool is_bad;
} Input;

typedef struct Options {
  const char *function, *numbers[5];
  bool compares, traces;
  uint64_t runs, seed, groups, waves, steps;
} Options;

// ---- Loading functions

static void unload(Input *input) {
  for (uint32_t index = 0; index < input->loaded.count; index++)
    weir_arena_free(&input->loaded.items[index]->context.arena);
  weir_arena_reset(&input->arena);
  memset(&input->loaded, 0, sizeof input->loaded);
  memset(&input->module.functions, 0, sizeof input->module.functions);
}

static Function *load_document(Input *input, uint32_t index) {
  Loaded *loaded = NEW(&input->arena, Loaded);
  Buffer message = {.arena = &input->arena};
  MirError error;
  loaded->context.arena.escape = input->arena.escape;
  PUSH(&input->arena, input->loaded, loaded);
  if (!weir_mir_read(&loaded->context, &input->file, index, &input->target, &loaded->mir, &error)) {
    weir_put_diagnostic(&message, input->file.source, error.offset, "error", error.message);
  } else if (!weir_verify_form(loaded->mir.function)) {
    put_failure(&message, &loaded->mir, "error", "ill-formed input");
  }
  (void)fputs(weir_buffer_string(&message), stderr);
  input->is_bad |= message.length != 0;
  return message.length ? NULL : loaded->mir.function;
}

// A symbol may have its name in quotes.
static bool names_function(Text symbol, Text own) {
  bool is_quoted = symbol.length == own.length + 2 && symbol.start[1] == '"';
  return (is_quoted || symbol.length == own.length) &&
         !memcmp(symbol.start + 1 + is_quoted, own.start + 1, own.length - 1);
}

static Function *load_function(void *user, Text symbol) {
  Input *input = user;
  for (uint32_t index = 0; index < input->symbols.count; index++) {
    if (names_function(symbol, input->symbols.items[index])) return load_document(input, index);
  }
  return NULL;
}

static Text symbol_for(Tool *tool, Text name) {
  Buffer symbol = {.arena = &tool->arena};
  weir_put_format(&symbol, "@%.*s", TEXT_ARGUMENTS(name));
  return buffer_text(&symbol);
}

static bool open_module(Tool *tool, const char *path, Input *input) {
  *input = (Input){.tool = tool, .arena.escape = tool->arena.escape};
  if (!open_input(tool, path, &input->file, &input->target)) return false;
  input->module = (Module){.load = load_function, .user = input, .arena = &input->arena};
  for (const WeirMeanings *const *at = weir_linked_meanings_list; *at; at++) {
    if ((*at)->target == input->target.target) input->module.meanings = *at;
  }
  for (uint32_t index = 0; index < input->file.documents.count && !input->is_bad; index++) {
    const Function *function = load_document(input, index);
    if (function) PUSH(&tool->arena, input->symbols, symbol_for(tool, function->name));
    unload(input);
  }
  return !input->is_bad;
}

static const MirFunction *mir_of(const Input *input, const Function *function) {
  for (uint32_t index = 0; index < input->loaded.count; index++) {
    if (input->loaded.items[index]->mir.function == function) return &input->loaded.items[index]->mir;
  }
  return NULL;
}

static void report_obstacle(Input *inputs, size_t count, Text symbol, const Obstacle *obstacle) {
  Buffer message = {.arena = &inputs->tool->arena};
  weir_put_format(&message, "cannot run '%.*s': %s", (int)symbol.length - 1, symbol.start + 1, obstacle->reason);
  for (size_t index = 0; index < count; index++) {
    const MirFunction *mir = mir_of(&inputs[index], obstacle->function);
    if (!mir) continue;
    complain_at(inputs->tool, inputs[index].file.source, weir_mir_offset(mir, obstacle->instruction),
                weir_buffer_string(&message));
    return;
  }
  complain(inputs->tool, "%s", weir_buffer_string(&message));
}

// ---- Comparing

static int compare_function(Input inputs[2], const Options *options, Text symbol) {
  Buffer report = {.arena = &inputs->tool->arena};
  Comparison comparison = {.first_seed = options->seed, .wanted_runs = (uint32_t)options->runs, .report = &report};
  Verdict verdict = weir_sim_compare(&inputs[0].module, &inputs[1].module, symbol, &comparison);
  if (verdict == VERDICT_NOT_RUN) report_obstacle(inputs, 2, symbol, &comparison.obstacle);
  if (verdict == VERDICT_DIFFERENT)
    complain(inputs->tool, "'%.*s' differs\n%.*s", (int)symbol.length - 1, symbol.start + 1, (int)report.length - 1,
             report.start);
  if (verdict == VERDICT_SAME)
    printf("%.*s: the same in %u runs%s\n", (int)symbol.length - 1, symbol.start + 1, comparison.runs,
           comparison.is_observed ? "" : ", in which neither has returned a value, stored or done anything");
  unload(&inputs[0]);
  unload(&inputs[1]);
  return verdict == VERDICT_SAME ? EXIT_OK : verdict == VERDICT_DIFFERENT ? EXIT_BAD_INPUT : EXIT_NOT_RUN;
}

static bool has_function(const Input *input, Text symbol) {
  for (uint32_t index = 0; index < input->symbols.count; index++) {
    if (names_function(symbol, input->symbols.items[index])) return true;
  }
  return false;
}

// A difference counts for more than a function that could not be run.
static int compare_files(Input inputs[2], const Options *options) {
  if (inputs[0].target.target != inputs[1].target.target)
    return complain(inputs->tool, "the files are for different targets"), EXIT_NOT_RUN;
  if (options->function)
    return compare_function(inputs, options, symbol_for(inputs->tool, weir_text(options->function)));
  int worst =
      inputs[0].symbols.count || complain(inputs->tool, "there is no function to compare") ? EXIT_OK : EXIT_NOT_RUN;
  for (uint32_t index = 0; index < inputs[0].symbols.count + inputs[1].symbols.count; index++) {
    bool is_second = index >= inputs[0].symbols.count;
    Text symbol = inputs[is_second].symbols.items[index - (is_second ? inputs[0].symbols.count : 0)];
    int status = is_second && has_function(&inputs[0], symbol) ? EXIT_OK : compare_function(inputs, options, symbol);
    if (status && worst != EXIT_BAD_INPUT) worst = status;
  }
  return worst;
}

// ---- A plain run

static void trace_instruction(void *user, const Function *function, uint32_t origin, uint32_t wave, uint64_t active) {
  const char *text = ((const Input *)user)->file.source->text.start, *line = text + origin;
  (void)function;
  while (line > text && line[-1] != '\n') line--;
  line += strspn(line, " \t");
  printf("wave %u mask 0x%llx: %.*s\n", wave, (unsigned long long)active, (int)strcspn(line, "\n"), line);
}

static void trace_result(void *user, const Function *function, Operand destination, Text lanes) {
  Buffer name = {.arena = &((Input *)user)->arena};
  weir_mir_print_operand(function, destination, &name);
  printf("    %s = %.*s\n", weir_buffer_string(&name), TEXT_ARGUMENTS(lanes));
}

static void print_buffers(const Launch *launch) {
  for (uint32_t index = 1; index < launch->regions.count; index++) {
    const Region *region = &launch->regions.items[index];
    printf("buffer %u:", index - 1);
    for (const uint8_t *at = region->bytes; at < region->bytes + region->size; at += 4)
      printf(" 0x%02x%02x%02x%02x", at[3], at[2], at[1], at[0]);
    printf("\n");
  }
}

static int run_plainly(Input *input, const Options *options) {
  Tool *tool = input->tool;
  Buffer report = {.arena = &tool->arena};
  Launch launch = {.groups = (uint32_t)options->groups,
                   .waves = (uint32_t)options->waves,
                   .step_limit = options->steps,
                   .seed = options->seed,
                   .report = &report};
  if (options->traces) launch.tracer = (Tracer){trace_instruction, trace_result, input};
  int status = read_launch(tool, input->target.target, &launch);
  if (status != GO_ON) return status;
  if (!options->function && !input->symbols.count) return complain(tool, "there is no function to run"), EXIT_NOT_RUN;
  Text symbol = options->function ? symbol_for(tool, weir_text(options->function)) : input->symbols.items[0];
  bool has_run = weir_sim_run(&input->module, symbol, &launch);
  (void)fputs(weir_buffer_string(&report), stdout);
  if (has_run) print_buffers(&launch);
  if (!has_run) report_obstacle(input, 1, symbol, &launch.obstacle);
  return has_run ? EXIT_OK : EXIT_NOT_RUN;
}

// ---- The command line

static int read_options(Tool *tool, Options *options, char **arguments) {
  static const struct {
    uint64_t initial, least, most;
  } ranges[] = {{100, 1, 1000000}, {0, 0, INT64_MAX}, {1, 1, 65536}, {1, 1, 32}, {100000000, 1, INT64_MAX}};
  const char **texts = options->numbers;
  const Flag flags[] = {{"runs", &texts[0], NULL},
                        {"seed", &texts[1], NULL},
                        {"groups", &texts[2], NULL},
                        {"waves", &texts[3], NULL},
                        {"steps", &texts[4], NULL},
                        {"function", &options->function, NULL},
                        {"compare", NULL, &options->compares},
                        {"trace", NULL, &options->traces}};
  uint64_t *numbers[] = {&options->runs, &options->seed, &options->groups, &options->waves, &options->steps};
  int status = read_flags(tool, flags, COUNT_OF(flags), arguments);
  for (size_t index = 0; index < COUNT_OF(ranges) && status == GO_ON; index++) {
    char *end = "";
    *numbers[index] = texts[index] ? strtoull(texts[index], &end, 0) : ranges[index].initial;
    if (*end || end == texts[index] || *numbers[index] < ranges[index].least || *numbers[index] > ranges[index].most) {
      return bad_usage(tool, "--%s takes a number from %llu to %llu", flags[index].name,
                       (unsigned long long)ranges[index].least, (unsigned long long)ranges[index].most);
    }
  }
  if (status != GO_ON) return status;
  if (options->compares && options->traces) return bad_usage(tool, "--trace is for a plain run");
  if (options->compares ? tool->inputs.count != 2 : !tool->inputs.count)
    return bad_usage(tool, options->compares ? "--compare takes two files" : "no input file is given");
  return GO_ON;
}

static int sim_main(Tool *tool, char **arguments) {
  Options options = {0};
  Input inputs[2] = {0};
  int status = read_options(tool, &options, arguments);
  for (uint32_t index = 0; index < 1U + options.compares && status == GO_ON; index++) {
    if (!open_module(tool, tool->inputs.items[index], &inputs[index]))
      status = options.compares ? EXIT_NOT_RUN : EXIT_BAD_INPUT;
  }
  if (status == GO_ON) status = options.compares ? compare_files(inputs, &options) : run_plainly(inputs, &options);
  for (size_t index = 0; index < COUNT_OF(inputs); index++) {
    unload(&inputs[index]);
    weir_arena_free(&inputs[index].arena);
  }
  return fflush(stdout) && !status && !complain(tool, "cannot write: %s", strerror(errno)) ? EXIT_BAD_INPUT : status;
}

int main(int count, char **arguments) {
  const WeirTarget *targets[MAX_TARGETS + 1] = {0};
  for (size_t index = 0; index < MAX_TARGETS && weir_linked_meanings_list[index]; index++)
    targets[index] = weir_linked_meanings_list[index]->target;
  (void)count;
  return run_tool(&(Tool){.name = "weir-sim", .usage = usage, .targets = targets}, sim_main, arguments);
}
