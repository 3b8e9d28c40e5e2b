#include "tools/weir-lsp/analysis.h"

#include "gen/check/ambiguity.h"
#include "gen/check/completeness.h"
#include "gen/check/declarations.h"
#include "gen/compile/build.h"
#include "gen/expand/expand.h"
#include "gen/probe/domain.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/warnings.h"

#define ARENA (&analysis->generator.arena)

// So many values are kept of a name in a loop or a multiclass.
enum { MOST_VALUES = 12 };

// ---- Listening

static const char *on_read(void *user, const char *path, Source *source) {
  Analysis *analysis = user;
  return read_document(ARENA, analysis->documents, path, source);
}

static void on_parsed(void *user, const Source *source, const Node *items) {
  Analysis *analysis = user;
  PUSH(ARENA, analysis->files, (AnalysedFile){source, real_path(ARENA, source->path), items});
}

static void on_diagnostic(void *user, Location location, const char *severity, const char *message) {
  Analysis *analysis = user;
  PUSH(ARENA, analysis->findings,
       (Finding){location, severity, weir_arena_string(ARENA, message, strlen(message)),
                 analysis->generator.is_parsing});
}

static void on_mention(void *user, const Mention *what) {
  Analysis *analysis = user;
  uint64_t place = hash_more((uintptr_t)what->location.source + what->location.offset * UINT64_C(0x100000001),
                             (uintptr_t)what->name);
  place = hash_more(place, what->definition.offset);
  if (counted(&analysis->known, place) >= (what->is_local ? MOST_VALUES : 1)) return;
  const Node *value = what->value;
  uint64_t detail = !value                  ? (uintptr_t)what->kind
                    : value->children.count ? (uintptr_t)value->children.items
                                            : (uintptr_t)value->text + (uint64_t)value->number;
  if (what->is_local && count_key(ARENA, &analysis->known, hash_more(place, detail))) return;
  count_key(ARENA, &analysis->known, place);
  PUSH(ARENA, analysis->mentions, *what);
}

// ---- Running

static void check_model(Model *model) {
  Survey survey;
  if (open_survey(&survey, model, NULL)) {
    check_ambiguity(model);
    check_declarations(model);
    check_completeness(&survey, NULL);
  }
  close_survey(&survey);
}

static void run_front_end(Analysis *analysis, bool checks) {
  Generator *generator = &analysis->generator;
  Source *source = NEW(ARENA, Source);
  const char *problem = on_read(analysis, analysis->root, source);
  if (problem) {
    *source = (Source){analysis->root, weir_text(""), false};
    on_parsed(analysis, source, NULL);
    on_diagnostic(analysis, (Location){source, 0, 1}, "error",
                  format_text(generator, "cannot read this file: %s", problem));
    return;
  }
  expand_source(generator, source);
  if (checks) expand_domain(generator);
  Model *model = build_model(generator, source);
  if (model) report_warnings(generator);
  if (model && checks) check_model(model);
}

void analyse(Analysis *analysis, const char *root, const json_t *directories, bool checks) {
  Arena arena = *ARENA;
  weir_arena_reset(&arena);
  *analysis = (Analysis){.generator.arena = arena,
                         .documents = analysis->documents,
                         .listener = {on_read, on_parsed, on_diagnostic, on_mention, analysis}};
  analysis->generator.diagnostics.arena = ARENA;
  analysis->generator.listener = &analysis->listener;
  analysis->root = weir_arena_string(ARENA, root, strlen(root));
  for (size_t index = 0; index < json_array_size(directories); index++)
    PUSH(ARENA, analysis->generator.include_directories, json_string_value(json_array_get(directories, index)));
  run_front_end(analysis, checks);
  analysis->generator.listener = NULL;
}

const AnalysedFile *analysed_file(const Analysis *analysis, const char *path) {
  FOR_EACH_ITEM (const AnalysedFile, file, analysis->files) {
    if (!strcmp(file->path, path)) return file;
  }
  return NULL;
}

// ---- Places

Location name_location(Location location, const char *name) {
  Text first = token_at(location.source, location.offset);
  if (!name || !weir_is_one_of(first, "foreach for")) return location;
  location.offset += (uint32_t)(first.length + strspn(first.start + first.length, " \t"));
  return location;
}

static json_t *token_range(Location location) {
  Text token = paste_at(location.source, location.offset);
  uint32_t end = offset_in(location.source, token) + (uint32_t)token.length;
  return range_to_json(location, end > location.offset ? end - location.offset : 1);
}

json_t *place_to_json(Analysis *analysis, Location location, const char *name) {
  return json_pack("{ssso}", "uri", uri_of_path(ARENA, analysis->documents, location.source->path), "range",
                   token_range(name_location(location, name)));
}

// ---- Diagnostics

static bool is_note(const Analysis *analysis, const Finding *finding) {
  return finding < analysis->findings.items + analysis->findings.count && !strcmp(finding->severity, "note");
}

// An error in the library is shown where the description has led to it.
static void add_finding(Analysis *analysis, json_t *files, const Finding *finding) {
  enum { SEVERITY_ERROR = 1, SEVERITY_WARNING };
  json_t *notes = json_array();
  Location place = finding->location;
  for (const Finding *note = finding + 1; is_note(analysis, note); note++) {
    bool moves = place.source->is_library && !note->location.source->is_library;
    json_array_append_new(
        notes, json_pack("{soso}", "location", place_to_json(analysis, moves ? place : note->location, NULL), "message",
                         text_to_json(weir_text(moves ? "the library finds this here" : note->message))));
    if (moves) place = note->location;
  }
  const char *uri = uri_of_path(ARENA, analysis->documents, place.source->path);
  if (!json_object_get(files, uri)) json_object_set_new(files, uri, json_array());
  json_array_append_new(
      json_object_get(files, uri),
      json_pack("{sosisssoso}", "range", token_range(place), "severity",
                strcmp(finding->severity, "error") ? SEVERITY_WARNING : SEVERITY_ERROR, "source", "weir", "message",
                text_to_json(weir_text(finding->message)), "relatedInformation", notes));
}

// Whatever else follows a syntax error may come of what the parser has skipped.
json_t *diagnostics_by_file(Analysis *analysis) {
  json_t *files = json_object();
  bool has_bad_syntax = false;
  FOR_EACH_ITEM (const Finding, finding, analysis->findings) has_bad_syntax |= finding->is_of_syntax;
  FOR_EACH_ITEM (const Finding, finding, analysis->findings) {
    if (!is_note(analysis, finding) && finding->is_of_syntax == has_bad_syntax) add_finding(analysis, files, finding);
  }
  return files;
}
