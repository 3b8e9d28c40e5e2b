// A number for each of some indices, such as those of values, and 0 for the others. It starts as zeros.
#ifndef WEIR_SUPPORT_MAP_H
#define WEIR_SUPPORT_MAP_H

#include "runtime/support/arena.h"

typedef struct Map {
  uint32_t *numbers, size;
} Map;

void weir_map_grow(Arena *arena, Map *map, uint32_t index);

static inline uint32_t map_get(const Map *map, uint32_t index) { return index < map->size ? map->numbers[index] : 0; }

static inline void map_set(Arena *arena, Map *map, uint32_t index, uint32_t number) {
  if (index >= map->size) weir_map_grow(arena, map, index);
  map->numbers[index] = number;
}

#endif
