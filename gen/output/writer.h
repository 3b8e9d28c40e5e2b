// Writing the tables as C.
#ifndef WEIR_GEN_OUTPUT_WRITER_H
#define WEIR_GEN_OUTPUT_WRITER_H

#include "gen/model/model.h"

void write_tables(const Model *model, Buffer *out);

#endif
