// The entries of docs/builtins.md, which the build puts into the program.
#ifndef WEIR_TOOLS_WEIR_LSP_MANUAL_H
#define WEIR_TOOLS_WEIR_LSP_MANUAL_H

#include "text/buffer.h"

extern const char builtin_manual[];

typedef struct ManualEntry {
  Text name;  // without its `!` or its dot
  Text form, description, example;
  bool is_field;  // it is written after its operand, with a dot
} ManualEntry;

// Reads the next entry at or after `*rest`, and moves that on. Returns false if there is none.
bool next_entry(const char **rest, ManualEntry *entry);
// As Markdown.
void put_entry(Buffer *out, const ManualEntry *entry);

#endif
