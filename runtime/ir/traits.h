// What a description says of a function's traits: its features, calling convention, attributes and the like.
// A trait is a name, and perhaps a value. A feature's value is its sign.
#ifndef WEIR_IR_TRAITS_H
#define WEIR_IR_TRAITS_H

#include "runtime/ir/subtarget.h"

typedef struct Trait {
  WeirTraitKind kind;
  Text name, value;
} Trait;

// In the pattern, `*` stands for any text.
bool weir_fits_pattern(Text text, Text pattern);
// The most specific of the description's patterns that fits, of those that hold for the host; or NULL.
const WeirTraitInfo *weir_find_trait(const WeirTarget *target, Trait trait, const char *host);
// Takes the next item of a list such as "+a,-b" that no later item overrides. Returns false at the end.
bool weir_take_feature(Text *features, Trait *feature);

#endif
