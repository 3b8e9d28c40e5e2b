// Names in LLVM's spelling, and tables of things by their names.
#ifndef WEIR_HOSTS_SPIRV_NAMES_H
#define WEIR_HOSTS_SPIRV_NAMES_H

#include "runtime/ir/ir.h"
#include "text/scan.h"

// A symbol's name without its sigil and quotes.
static inline Text bare_name(Text name) {
  name = text_after(name, name.length != 0);
  return name.length > 1 && *name.start == '"' ? (Text){name.start + 1, name.length - 2} : name;
}

typedef struct TextEntry {
  Text key, text;
  Operand value;
  uint64_t size;
} TextEntry;

typedef struct TextTable {
  TextEntry *entries;
  uint32_t count, capacity;
} TextTable;

// The entry for a key, which is zeros if it is new. It moves when the next key is looked up.
TextEntry *weir_text_entry(Arena *arena, TextTable *table, Text key);

#endif
