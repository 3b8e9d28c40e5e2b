// Layouts, and the rules that they stand for.
#ifndef WEIR_GEN_COMPILE_LAYOUTS_H
#define WEIR_GEN_COMPILE_LAYOUTS_H

#include "gen/model/model.h"

void build_layouts(Model *model);

#endif
