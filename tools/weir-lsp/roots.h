// Finding the description that a file is part of.
#ifndef WEIR_TOOLS_WEIR_LSP_ROOTS_H
#define WEIR_TOOLS_WEIR_LSP_ROOTS_H

#include "tools/weir-lsp/documents.h"

// The file that includes this one, however indirectly, and that no other includes; or else the file itself. It looks in
// the file's folder and the few above, and in the workspace if that is not NULL. `directories` is an array of those in
// which includes are looked for.
const char *find_root(Arena *arena, const Documents *documents, const char *path, const char *workspace,
                      const json_t *directories);

#endif
