// LLVM's target triples.
#ifndef WEIR_HOSTS_LLVM_TRIPLES_H
#define WEIR_HOSTS_LLVM_TRIPLES_H

#include "text/buffer.h"

// Puts the triple with its parts in their places, as arch-vendor-os[-environment]. A missing part is `unknown`.
void weir_normalize_triple(Text triple, Buffer *out);
// The first of the targets, which end in NULL, that names the triple's architecture; or NULL.
const WeirTarget *weir_target_for(const WeirTarget *const *targets, Text triple);

#endif
