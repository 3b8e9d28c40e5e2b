// The dumps of a model, for people and for tools.
#ifndef WEIR_GEN_OUTPUT_DUMPS_H
#define WEIR_GEN_OUTPUT_DUMPS_H

#include "gen/model/model.h"

// Returns false if there were errors.
bool dump_json(const Model *model, Buffer *out);
void dump_tables(const Model *model, Buffer *out);
// An lcov file in which no rule has been used, with the files' full paths.
void dump_coverage(const Model *model, Buffer *out);

#endif
