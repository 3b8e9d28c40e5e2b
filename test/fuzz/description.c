// The generator: parsing, expansion, compiling rules, writing and dumping tables, and the checks, which run the rules.
#include "gen/check/ambiguity.h"
#include "gen/check/completeness.h"
#include "gen/compile/build.h"
#include "gen/expand/expand.h"
#include "gen/model/model.h"
#include "gen/output/dumps.h"
#include "gen/output/writer.h"
#include "gen/probe/domain.h"
#include "gen/probe/survey.h"
#include "test/fuzz/fuzzer.h"

// The checks take far longer than the rest, so only an input that asks for them gets them.
static void generate(Generator *generator, const Source *source) {
  bool checks = !strncmp(source->text.start, "// check", 8);
  Buffer out = {.arena = &generator->arena};
  PUSH(&generator->arena, generator->include_directories, WEIR_LIBRARY_DIRECTORY);
  PUSH(&generator->arena, generator->include_directories, WEIR_LIBRARY_DIRECTORY "/../test/gen");
  expand_source(generator, source);
  if (checks) expand_domain(generator);
  Model *model = build_model(generator, source);
  if (!model) return;
  check_ambiguity(model);
  dump_tables(model, &out);
  if (source->text.length % 8 == 0) write_tables(model, &out);
  if (source->text.length % 8 == 1) dump_json(model, &out);
  if (!checks) return;
  Survey survey;
  if (open_survey(&survey, model, NULL)) check_completeness(&survey, &out);
  close_survey(&survey);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Arena kept;
  Generator generator = {.arena = kept, .diagnostics.arena = &generator.arena};
  Source source;
  if (adopt_input(&generator.arena, data, size, &source)) generate(&generator, &source);
  weir_arena_reset(&generator.arena);
  kept = generator.arena;
  return 0;
}
