#include "tools/weir/options.h"

#include <stdlib.h>
#include <unistd.h>

#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"

const char selector_usage[] =
    "usage: weir [flags] IN.mir -o OUT.mir\n"
    "\n"
    "Turns LLVM's generic machine IR into a target's own instructions. Flags take one dash or two, and - stands for\n"
    "standard input or output. For SPIR-V the output is a binary module, unless a flag says where to stop.\n"
    "\n"
    "  -mtriple=T, -mcpu=P, -mattr=+F,-G  the target; by default from the module and each function's attributes\n"
    "  --llc-flag=FLAG                    a flag that llc is given, such as -code-model=large; one for each\n"
    "  -stop-after=S, -start-after=S      S is legalizer, regbankselect or instruction-select\n"
    "  -run-pass=S                        only that stage; none reads and prints\n"
    "  -verify-machineinstrs              check the function after each stage\n"
    "  -global-isel-abort=N               1: a function that fails is an error; 0: leave it for llc; 2: and warn\n"
    "  -j N                               select functions in N threads; 0 is one for each core\n"
    "  -time-passes                       print each stage's time\n"
    "  --remarks                          say why each waterfall loop exists\n"
    "  --explain                          list the rules that were applied to each instruction\n"
    "  --stats                            count the uses of each rule\n"
    "  --coverage=FILE                    add those counts to an lcov file; WEIR_COVERAGE is the default\n"
    "  --dot=FILE                         draw the control flow, with banks and divergence, for Graphviz\n"
    "  --list-targets, --version, --help\n"
    "\n"
    "Example:\n"
    "  llc -global-isel -stop-before=legalizer in.ll -o in.mir\n"
    "  weir in.mir -o out.mir\n"
    "  llc -global-isel -start-after=instruction-select -filetype=obj out.mir\n";

static int read_stage(const Tool *tool, const char *name, Stage *stage) {
  for (Stage candidate = STAGE_LEGALIZED; name && candidate <= STAGE_SELECTED; candidate++) {
    if (strcmp(name, weir_stage_name(candidate)) != 0) continue;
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

static int read_threads(const Tool *tool, const char *text, uint32_t *threads) {
  enum { MOST_THREADS = 256 };
  char *end = NULL;
  unsigned long count = strtoul(text, &end, 10);
  if (*end || end == text || count > MOST_THREADS)
    return bad_usage(tool, "-j takes a number from 0 to %d", MOST_THREADS);
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
  *threads = count ? (uint32_t)count : cores > 1 ? smaller((uint32_t)cores, MOST_THREADS) : 1;
  return GO_ON;
}

int read_options(Tool *tool, Options *options, char **arguments) {
  bool ignored = false;
  const char *threads = "1";
  const Flag flags[] = {{"o", &options->output, NULL},
                        {"stop-after", &options->stop_after, NULL},
                        {"start-after", &options->start_after, NULL},
                        {"run-pass", &options->run_pass, NULL},
                        {"global-isel-abort", &options->on_failure, NULL},
                        {"verify-machineinstrs", NULL, &options->verifies},
                        {"time-passes", NULL, &options->shows_times},
                        {"remarks", NULL, &options->shows_remarks},
                        {"explain", NULL, &options->explains},
                        {"stats", NULL, &options->shows_statistics},
                        {"coverage", &options->coverage, NULL},
                        {"dot", &options->graph, NULL},
                        {"j", &threads, NULL},
                        {"global-isel", NULL, &ignored}};
  options->on_failure = "1";
  options->coverage = getenv("WEIR_COVERAGE");
  options->forgoes_caches = getenv("WEIR_NO_CACHES") != NULL;  // for the tests that show that they change nothing
  int status = read_flags(tool, flags, COUNT_OF(flags), arguments);
  if (status != GO_ON) return status;
  if (tool->inputs.count != 1) return bad_usage(tool, "give one input file");
  if (!options->output) return bad_usage(tool, "no output is given; use -o FILE, or -o - for standard output");
  if (!weir_is_one_of(weir_text(options->on_failure), "0 1 2"))
    return bad_usage(tool, "-global-isel-abort is 0, 1 or 2");
  tool->may_fall_back = *options->on_failure != '1';
  if (options->coverage && !*options->coverage) options->coverage = NULL;
  status = read_threads(tool, threads, &options->threads);
  return status == GO_ON ? read_stages(tool, options) : status;
}
