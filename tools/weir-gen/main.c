// weir-gen's command line.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/check/ambiguity.h"
#include "gen/check/completeness.h"
#include "gen/check/declarations.h"
#include "gen/compile/build.h"
#include "gen/expand/expand.h"
#include "gen/model/model.h"
#include "gen/output/dumps.h"
#include "gen/output/writer.h"
#include "gen/probe/domain.h"
#include "gen/probe/survey.h"
#include "gen/prove/prove.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "gen/syntax/warnings.h"
#include "text/terminal.h"
#include "tools/common/library.h"
#include "tools/weir-lsp/serve.h"

enum { EXIT_OK, EXIT_BAD_INPUT, EXIT_BAD_USAGE };
enum { MOST_THREADS = 64 };

static const char usage[] =
    "usage: weir-gen [flags] TARGET.wtd [-o OUT.c]\n"
    "\n"
    "Compiles a target description to C tables, and checks it.\n"
    "\n"
    "  -I DIR              look for included files in DIR, after their own folder and before the library\n"
    "  -o OUT.c            where the tables go; - for standard output\n"
    "  -d OUT.d            also write the files that were read, as a rule for make or ninja\n"
    "  --check             look for gaps, cycles, rules that never fire and rules that cross\n"
    "  --list-unsupported  the same, and print what the description declares unsupported\n"
    "  --prove             check each rule against the instructions' meanings; needs Z3\n"
    "  --only=FILE[:LINE]  prove only the rules of a file, of a line, or of a FOLDER/\n"
    "  --threads=N         prove N rules at a time; the default is one for each processor\n"
    "  -mcpu=P             check or prove for one processor only\n"
    "  --dump-json         print the expanded description\n"
    "  --dump-tables       print the decision trees\n"
    "  --dump-coverage     print an lcov file for weir's --coverage to add to\n"
    "  --lsp               be a language server on standard input and output; TARGET.wtd may be left out\n"
    "  --version, --help\n"
    "\n"
    "Examples:\n"
    "  weir-gen --check toy.wtd -o toy.c\n"
    "  weir-gen --prove --only=integers.wtd:40 toy.wtd\n";

typedef struct Options {
  const char *input, *output, *dependencies, *only, *processor, *threads;
  bool checks, lists_unsupported, proves, dumps_json, dumps_tables, dumps_coverage, serves;
} Options;

static int bad_usage(const char *problem, const char *argument) {
  print_complaint("weir-gen", "%s%s\nTry 'weir-gen --help'.", problem, argument);
  return EXIT_BAD_USAGE;
}

static int print_and_stop(const char *text) {
  return fputs(text, stdout) < 0 || fflush(stdout) ? EXIT_BAD_INPUT : EXIT_OK;
}

// A long flag takes one dash or two. Returns whether this is one.
static bool read_long_option(Options *options, const char *argument, Suggestion *suggestion) {
  const struct {
    const char *name, **value;
    bool *is_set;
  } flags[] = {{"check", NULL, &options->checks},
               {"list-unsupported", NULL, &options->lists_unsupported},
               {"prove", NULL, &options->proves},
               {"dump-json", NULL, &options->dumps_json},
               {"dump-tables", NULL, &options->dumps_tables},
               {"dump-coverage", NULL, &options->dumps_coverage},
               {"lsp", NULL, &options->serves},
               {"only", &options->only, NULL},
               {"threads", &options->threads, NULL},
               {"mcpu", &options->processor, NULL}};
  const char *name = argument + 1 + (argument[1] == '-'), *equals = strchr(name, '=');
  *suggestion = (Suggestion){.wrong = {name, strcspn(name, "=")}};
  for (size_t index = 0; index < COUNT_OF(flags); index++) {
    if (!weir_text_is(suggestion->wrong, flags[index].name) || !equals != !flags[index].value) {
      weir_consider(suggestion, flags[index].name);
      continue;
    }
    if (equals) *flags[index].value = equals + 1;
    if (!equals) *flags[index].is_set = true;
    return true;
  }
  return false;
}

static int check_options(Options *options) {
  options->checks |= options->lists_unsupported;
  if (options->serves) return -1;
  if (!options->input) return bad_usage("no description is given", "");
  if (options->dependencies && !options->output) return bad_usage("-d needs -o", "");
  if (options->only && !options->proves) return bad_usage("--only needs --prove", "");
  bool has_work = options->output || options->checks || options->proves || options->dumps_json ||
                  options->dumps_tables || options->dumps_coverage;
  return has_work ? -1 : bad_usage("no output is given; use -o", "");
}

// Returns an exit status, or -1 to go on.
static int read_options(Generator *generator, Options *options, char **arguments) {
  for (const char *argument; (argument = *arguments++) != NULL;) {
    Suggestion suggestion;
    if (weir_is_one_of(weir_text(argument), "--help -help -h")) return print_and_stop(usage);
    if (weir_is_one_of(weir_text(argument), "--version -version")) return print_and_stop("weir-gen " WEIR_VERSION "\n");
    if (argument[0] != '-' || !argument[1]) {
      if (options->input) return bad_usage("a second description: ", argument);
      options->input = argument;
      continue;
    }
    if (read_long_option(options, argument, &suggestion)) continue;
    if (!strchr("Iod", argument[1]) || (argument[2] && argument[1] != 'I'))
      return bad_usage(
          "unknown option ",
          suggestion.best ? format_text(generator, "%s; did you mean --%s?", argument, suggestion.best) : argument);
    const char *value = argument[2] ? argument + 2 : *arguments++;
    if (!value) return bad_usage("a value must follow ", argument);
    if (argument[1] == 'I') PUSH(&generator->arena, generator->include_directories, value);
    if (argument[1] != 'I') *(argument[1] == 'o' ? &options->output : &options->dependencies) = value;
  }
  return check_options(options);
}

static void put_make_path(Buffer *out, const char *path) {
  for (; *path; path++) {
    if (strchr(" #\\\t", *path)) put(out, "\\");
    if (*path == '$') put(out, "$");
    put_text(out, (Text){*path == '\n' ? "?" : path, 1});
  }
}

static bool write_output(Generator *generator, const char *path, const Buffer *contents) {
  const char *problem = weir_write_file(&generator->arena, path, buffer_text(contents));
  if (problem) weir_put_format(&generator->diagnostics, "weir-gen: error: cannot write '%s': %s\n", path, problem);
  return !problem;
}

static bool write_dependencies(Generator *generator, const Options *options) {
  Buffer rule = {.arena = &generator->arena};
  put_make_path(&rule, options->output);
  put(&rule, ":");
  FOR_EACH_ITEM (const Source *, source, generator->sources) {
    put(&rule, " \\\n  ");
    put_make_path(&rule, (*source)->path);
  }
  put(&rule, "\n");
  return write_output(generator, options->dependencies, &rule);
}

// A description with no meanings at all is not meant for the simulator, and gets no warning.
static void list_meaningless(const Model *model) {
  const Records *instructions = &model->generator->records[RECORD_INSTRUCTION];
  bool has_meanings = false;
  bool *has_meaning = NEW_ARRAY(model->arena, bool, model->signatures.count);
  FOR_EACH_ITEM (Record *, record, *instructions) has_meanings |= field_of(*record, "means") != NULL;
  FOR_EACH_ITEM (Rule *, rule, model->meaning_program.candidates)
    has_meaning[(*rule)->opcode] |= !(*rule)->clause->is_derived;
  FOR_EACH_ITEM (Record *, record, *instructions) {
    bool needs_none = (*record)->index < WEIR_KNOWN_OPCODE_COUNT || field_of(*record, "returns") ||
                      !strcmp((*record)->name, "INLINEASM");
    bool is_standard = weir_is_one_of(weir_text((*record)->name),
                                      "IMPLICIT_DEF REG_SEQUENCE INSERT_SUBREG LIFETIME_START LIFETIME_END");
    if (has_meanings && !needs_none && !is_standard && !has_meaning[(*record)->index])
      warn(model->generator, (*record)->location, "%s has no meaning, so weir-sim cannot run it", (*record)->name);
  }
}

static bool has_processor(Model *model, const char *name) {
  Suggestion suggestion = {.wrong = weir_text(name)};
  if (!name || FIND_RECORD(&model->target, processors, suggestion.wrong) != NOT_FOUND) return true;
  FOR_EACH_ITEM (const WeirFeatureSet, processor, model->processors)
    weir_consider(&suggestion, target_string(&model->target, processor->name));
  weir_put_format(&model->generator->diagnostics, "weir-gen: error: unknown processor '%s'", name);
  if (suggestion.best) weir_put_format(&model->generator->diagnostics, "; did you mean '%s'?", suggestion.best);
  put(&model->generator->diagnostics, "\n");
  return false;
}

static uint32_t thread_count(const Options *options) {
  long count = options->threads ? strtol(options->threads, NULL, 10) : sysconf(_SC_NPROCESSORS_ONLN);
  return count < 1 ? 1 : count > MOST_THREADS ? MOST_THREADS : (uint32_t)count;
}

// The checks, or else the proofs. Each has a survey of its own, so that neither changes what the other finds. What they
// have to say besides errors goes to `out`.
static bool examine(Model *model, const Options *options, bool proves, Buffer *out) {
  Survey survey;
  if (!has_processor(model, options->processor)) return false;
  uint32_t errors = !open_survey(&survey, model, options->processor);
  if (!proves && !errors)
    errors = check_ambiguity(model) + check_declarations(model) +
             check_completeness(&survey, options->lists_unsupported ? out : NULL);
  if (proves && !errors) errors = prove_rules(&survey, options->only, thread_count(options), out);
  close_survey(&survey);
  return !errors;
}

// Returns whether an output is one of the files that were read, under any name.
static bool would_overwrite_source(Generator *generator, const char *output) {
  struct stat wanted, read;
  if (!output || !strcmp(output, "-") || stat(output, &wanted) || !S_ISREG(wanted.st_mode)) return false;
  FOR_EACH_ITEM (const Source *, source, generator->sources) {
    if (stat((*source)->path, &read) || read.st_dev != wanted.st_dev || read.st_ino != wanted.st_ino) continue;
    weir_put_format(&generator->diagnostics, "weir-gen: error: writing '%s' would overwrite the source '%s'\n", output,
                    (*source)->path);
    return true;
  }
  return false;
}

static bool generate(Generator *generator, const Options *options) {
  Source *root = NEW(&generator->arena, Source);
  const char *problem = weir_read_source(&generator->arena, options->input, root);
  if (problem) {
    weir_put_format(&generator->diagnostics, "weir-gen: error: cannot read '%s': %s\n", options->input, problem);
    return false;
  }
  expand_source(generator, root);
  if (options->checks || options->proves) expand_domain(generator);
  if (would_overwrite_source(generator, options->output) || would_overwrite_source(generator, options->dependencies))
    return false;
  Model *model = build_model(generator, root);
  if (!model) return false;
  list_meaningless(model);
  report_warnings(generator);
  Buffer printed = {.arena = &generator->arena}, tables = printed;
  if (options->dumps_json && !dump_json(model, &printed)) return false;
  if (options->dumps_tables) dump_tables(model, &printed);
  if (options->dumps_coverage) dump_coverage(model, &printed);
  bool is_sound = (!options->checks || examine(model, options, false, &printed)) &&
                  (!options->proves || examine(model, options, true, &printed));
  print_diagnostics(buffer_text(&generator->diagnostics));
  generator->diagnostics.length = 0;
  if ((printed.length && !write_output(generator, "-", &printed)) || !is_sound) return false;
  if (!options->output) return true;
  write_tables(model, &tables);
  return (!options->dependencies || write_dependencies(generator, options)) &&
         write_output(generator, options->output, &tables);
}

static int serve(const Generator *generator, const Options *options) {
#ifdef WEIR_HAS_SERVER
  return serve_editor(options->input, generator->include_directories.items, generator->include_directories.count);
#else
  (void)generator, (void)options;
  print_complaint("weir-gen",
                  "this weir-gen was built without Jansson, which --lsp needs; on Debian it is libjansson-dev");
  return EXIT_BAD_USAGE;
#endif
}

static int run(Generator *generator, char **arguments) {
  if (setjmp(*generator->arena.escape)) {
    (void)fputs("weir-gen: error: out of memory\n", stderr);
    return EXIT_BAD_INPUT;
  }
  Options options = {0};
  int status = read_options(generator, &options, arguments + (*arguments != NULL));
  const char *library = library_directory(&generator->arena, *arguments);
  if (library) PUSH(&generator->arena, generator->include_directories, library);
  if (status < 0 && options.serves) status = serve(generator, &options);
  if (status < 0) status = generate(generator, &options) ? EXIT_OK : EXIT_BAD_INPUT;
  print_diagnostics(buffer_text(&generator->diagnostics));
  return status;
}

int main(int count, char **arguments) {
  jmp_buf escape;
  Generator generator = {.arena.escape = &escape, .diagnostics.arena = &generator.arena};
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  (void)count;
  int status = run(&generator, arguments);
  weir_arena_free(&generator.arena);
  return status;
}
