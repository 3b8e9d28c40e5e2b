// A function's control flow for Graphviz.
#ifndef WEIR_TOOLS_WEIR_DOT_H
#define WEIR_TOOLS_WEIR_DOT_H

#include "hosts/mir/mir.h"

// One graph. Divergent values, the branches at which lanes part and the blocks where they meet are red.
void put_graph(Buffer *out, const MirFunction *function);

#endif
