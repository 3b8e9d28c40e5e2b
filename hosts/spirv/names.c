#include "hosts/spirv/names.h"

static TextEntry *find_slot(const TextTable *table, Text key) {
  for (uint32_t hash = hash_text(key);; hash++) {
    TextEntry *entry = &table->entries[hash & (table->capacity - 1)];
    if (!entry->key.start || texts_equal(entry->key, key)) return entry;
  }
}

TextEntry *weir_text_entry(Arena *arena, TextTable *table, Text key) {
  if (2 * table->count >= table->capacity) {
    TextTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 64;
    table->entries = NEW_ARRAY(arena, TextEntry, table->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
      if (old.entries[index].key.start) *find_slot(table, old.entries[index].key) = old.entries[index];
    }
  }
  TextEntry *entry = find_slot(table, key);
  table->count += !entry->key.start;
  entry->key = key.start ? key : weir_text("");
  return entry;
}
