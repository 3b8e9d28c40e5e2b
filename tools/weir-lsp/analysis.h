// One run of the front end over a description, and all that the server learns from it.
#ifndef WEIR_TOOLS_WEIR_LSP_ANALYSIS_H
#define WEIR_TOOLS_WEIR_LSP_ANALYSIS_H

#include "gen/probe/survey.h"
#include "tools/weir-lsp/documents.h"

typedef struct AnalysedFile {
  const Source *source;
  const char *path;   // the real one
  const Node *items;  // or NULL
} AnalysedFile;

typedef struct Finding {
  Location location;
  const char *severity, *message;  // a note belongs to what is before it
  bool is_of_syntax;
} Finding;

typedef struct Analysis {
  Generator generator;
  Listener listener;
  const Documents *documents;
  const char *root;  // NULL before the first run
  ARRAY(AnalysedFile) files;
  ARRAY(Finding) findings;
  ARRAY(Mention) mentions;
  HashSet known;  // of those
} Analysis;

// Forgets the last run, and keeps its memory. With `checks` it does the work of --check too.
void analyse(Analysis *analysis, const char *root, const json_t *directories, bool checks);
const AnalysedFile *analysed_file(const Analysis *analysis, const char *path);
// An object with an array of diagnostics for the URI of each file that has some.
json_t *diagnostics_by_file(Analysis *analysis);
// A protocol Location that covers the name which is defined or used there.
json_t *place_to_json(Analysis *analysis, Location location, const char *name);
// Where the name stands, if that is later on the line, as after `foreach`.
Location name_location(Location location, const char *name);

static inline bool is_same_place(Location a, Location b) { return a.source == b.source && a.offset == b.offset; }

#endif
