// weir-import's command line.
#include <stdio.h>

#include "gen/compile/build.h"
#include "gen/expand/expand.h"
#include "text/terminal.h"
#include "tools/common/library.h"
#include "tools/common/tool.h"
#include "tools/weir-import/compare.h"
#include "tools/weir-import/declare.h"

static const char usage[] =
    "usage: weir-import -mtriple=T [flags] INSTRUCTION...\n"
    "       weir-import -mtriple=T [flags] --check=TARGET.wtd\n"
    "\n"
    "Writes the declarations of an LLVM target's instructions, with the classes and registers that they need. In a\n"
    "name, * stands for any text. Or compares a description's instructions with LLVM's.\n"
    "\n"
    "  -mtriple=T, -mcpu=P, -mattr=+F,-G  the target\n"
    "  -o OUT.wtd                         where the declarations go; by default to standard output\n"
    "  --check=TARGET.wtd                 compare operands, classes, ties, early clobbers and implicit registers\n"
    "  --trust=NAME,...                   pseudo-instructions whose code in LLVM is known to take constants\n"
    "  -I DIR                             look for included files in DIR too\n"
    "  --version, --help\n"
    "\n"
    "Example:\n"
    "  weir-import -mtriple=riscv64 ADD ADDI 'SH*ADD' -o imported.wtd\n";

typedef struct Options {
  const char *output, *description, *directory, *trusted;
} Options;

static const char *or_empty(const char *text) { return text ? text : ""; }

static bool write_out(Tool *tool, const char *path, const Buffer *contents) {
  const char *problem = weir_write_file(&tool->arena, path, buffer_text(contents));
  return !problem || complain(tool, "cannot write '%s': %s", path, problem);
}

static bool import(Tool *tool, const Options *options, const Peer *peer) {
  Buffer out = {.arena = &tool->arena};
  const char *unknown = write_declarations(&out, peer, tool->inputs.items, tool->inputs.count);
  return unknown ? complain(tool, "LLVM has no instruction '%s'", unknown) : write_out(tool, options->output, &out);
}

static bool compare(Tool *tool, const Options *options, Generator *generator, const Source *root, const Peer *peer) {
  expand_source(generator, root);
  const Model *model = build_model(generator, root);
  Subtarget subtarget;
  if (!model) return false;
  if (!weir_subtarget_open(&subtarget, &model->target, weir_text(or_empty(tool->processor)),
                           weir_text(or_empty(tool->features))))
    return complain(tool, "the description has no processor '%s'", tool->processor);
  Tally tally = compare_instructions(model, &subtarget, peer, options->trusted);
  Buffer out = {.arena = &tool->arena};
  weir_put_format(&out, "%u instructions agree with LLVM's; %u families were not compared\n", tally.compared,
                  tally.families);
  return !generator->errors.count && write_out(tool, "-", &out);
}

static bool check(Tool *tool, const Options *options, const Peer *peer) {
  Source root = {0};
  const char *problem = weir_read_source(&tool->arena, options->description, &root);
  if (problem) return complain(tool, "cannot read '%s': %s", options->description, problem);
  Generator generator = {.arena.escape = tool->arena.escape, .diagnostics.arena = &generator.arena};
  const char *library = library_directory(&tool->arena, NULL);
  if (options->directory) PUSH(&generator.arena, generator.include_directories, options->directory);
  if (library) PUSH(&generator.arena, generator.include_directories, library);
  bool agrees = compare(tool, options, &generator, &root, peer);
  print_diagnostics(buffer_text(&generator.diagnostics));
  weir_arena_free(&generator.arena);
  return agrees;
}

static int run(Tool *tool, char **arguments) {
  Options options = {.output = "-", .trusted = ""};
  const Flag flags[] = {{"o", &options.output, NULL},
                        {"check", &options.description, NULL},
                        {"I", &options.directory, NULL},
                        {"trust", &options.trusted, NULL}};
  int status = read_flags(tool, flags, COUNT_OF(flags), arguments);
  if (status != GO_ON) return status;
  if (!tool->triple) return bad_usage(tool, "no triple is given; use -mtriple");
  if (!tool->inputs.count == !options.description) return bad_usage(tool, "give either instructions or --check");
  Peer *peer = peer_open(tool->triple, or_empty(tool->processor), or_empty(tool->features));
  if (!peer) return complain(tool, "LLVM does not know this triple or processor"), EXIT_BAD_INPUT;
  bool is_done = options.description ? check(tool, &options, peer) : import(tool, &options, peer);
  peer_close(peer);
  return is_done ? EXIT_OK : EXIT_BAD_INPUT;
}

int main(int count, char **arguments) {
  (void)count;
  Tool tool = {.name = "weir-import", .usage = usage, .targets = (const WeirTarget *const[]){NULL}};
  return run_tool(&tool, run, arguments);
}
