// `weir-gen --lsp`.
#ifndef WEIR_TOOLS_WEIR_LSP_SERVE_H
#define WEIR_TOOLS_WEIR_LSP_SERVE_H

#include <stddef.h>

// Speaks the Language Server Protocol on standard input and output until the editor ends it, and returns an exit
// status. `root` is the description that the user has named, or NULL.
int serve_editor(const char *root, const char *const *directories, size_t count);

#endif
