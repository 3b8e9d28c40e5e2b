#include "runtime/support/map.h"

#include <string.h>

void weir_map_grow(Arena *arena, Map *map, uint32_t index) {
  uint32_t size = map->size;
  map->numbers = weir_array_grow(arena, map->numbers, size, &map->size, index + 64, sizeof *map->numbers);
  memset(map->numbers + size, 0, (map->size - size) * sizeof *map->numbers);
}
