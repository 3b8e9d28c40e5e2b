// Register classes and masks.
#ifndef WEIR_GEN_MODEL_CLASSES_H
#define WEIR_GEN_MODEL_CLASSES_H

#include "gen/model/model.h"

// Classes, how they lie within each other, and register masks.
void build_classes(Model *model);

#endif
