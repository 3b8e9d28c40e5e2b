// A function's control flow for Graphviz.
#ifndef WEIR_CLI_DOT_H
#define WEIR_CLI_DOT_H

#include "mir/mir.h"

// One graph. Divergent values, the branches at which lanes part and the blocks where they meet are red.
void put_graph(Buffer *out, const MirFunction *function);

#endif
