// Writes declarations for some of LLVM's instructions, and for the classes and registers that they need.
#ifndef WEIR_TOOLS_WEIR_IMPORT_DECLARE_H
#define WEIR_TOOLS_WEIR_IMPORT_DECLARE_H

#include "text/buffer.h"
#include "tools/weir-import/peer.h"

// `patterns` are names, in which `*` stands for any text. Returns one that fits no instruction, or NULL.
const char *write_declarations(Buffer *out, const Peer *peer, const char *const *patterns, size_t count);

#endif
