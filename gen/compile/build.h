// Building a model, step by step.
#ifndef WEIR_GEN_COMPILE_BUILD_H
#define WEIR_GEN_COMPILE_BUILD_H

#include "gen/model/model.h"

// Returns NULL if there were errors.
Model *build_model(Generator *generator, const Source *root);

#endif
