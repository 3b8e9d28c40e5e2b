#include "runtime/support/arena.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_CHUNK = 256 * 1024 };

struct Chunk {
  Chunk *next;
  size_t size;
};

static Chunk *take_spare(Arena *arena, size_t size) {
  for (Chunk **link = &arena->spare; *link; link = &(*link)->next) {
    Chunk *chunk = *link;
    if (chunk->size < size || chunk->size > 2 * size) continue;
    *link = chunk->next;
    return chunk;
  }
  return NULL;
}

static Chunk *new_chunk(Arena *arena, size_t size) {
  const Allocator *allocator = &arena->allocator;
  size_t total = sizeof(Chunk) + size;
  Chunk *chunk = allocator->allocate ? allocator->allocate(allocator->user, total) : malloc(total);
  if (!chunk) longjmp(*arena->escape, ESCAPE_NO_MEMORY);
  chunk->size = size;
  return chunk;
}

static Chunk *add_chunk(Arena *arena, size_t size) {
  size_t wanted = size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size;
  arena->size += wanted;
  if (arena->limit && arena->size > arena->limit) longjmp(*arena->escape, ESCAPE_NO_MEMORY);
  Chunk *chunk = take_spare(arena, wanted);
  if (!chunk) chunk = new_chunk(arena, wanted);
  chunk->next = arena->used;
  arena->used = chunk;
  ASAN_POISON_MEMORY_REGION(chunk + 1, chunk->size);
  return chunk;
}

void weir_arena_reserve(Arena *arena, size_t size) {
  Chunk *chunk = add_chunk(arena, size + 1);
  arena->next = (char *)(chunk + 1);
  arena->end = arena->next + chunk->size;
}

// A large block has its chunk to itself, and the current chunk stays in use.
void *weir_arena_refill(Arena *arena, size_t size) {
  if (size >= SMALLEST_CHUNK) return add_chunk(arena, size) + 1;
  weir_arena_reserve(arena, size);
  arena->next += size;
  return arena->next - size;
}

void weir_arena_reset(Arena *arena) {
  while (arena->used) {
    Chunk *chunk = arena->used;
    arena->used = chunk->next;
    ASAN_POISON_MEMORY_REGION(chunk + 1, chunk->size);
    chunk->next = arena->spare;
    arena->spare = chunk;
  }
  arena->next = arena->end = NULL;
  arena->size = 0;
}

static void release_chunk(const Arena *arena, Chunk *chunk) {
  ASAN_UNPOISON_MEMORY_REGION(chunk + 1, chunk->size);
  if (arena->allocator.allocate) {
    arena->allocator.release(arena->allocator.user, chunk);
  } else {
    free(chunk);
  }
}

static void release_kept(Arena *arena) {
  if (arena->kept) release_chunk(arena, arena->kept);
  arena->kept = NULL;
}

void weir_arena_free(Arena *arena) {
  weir_arena_reset(arena);
  release_kept(arena);
  while (arena->spare) {
    Chunk *chunk = arena->spare;
    arena->spare = chunk->next;
    release_chunk(arena, chunk);
  }
}

void *weir_arena_keep(Arena *arena, size_t size) {
  if (arena->kept && arena->kept->size < size) release_kept(arena);
  if (!arena->kept) arena->kept = new_chunk(arena, size);
  return memset(arena->kept + 1, 0, size);
}

void *weir_arena_kept(const Arena *arena) { return arena->kept ? arena->kept + 1 : NULL; }

void *weir_arena_zeroed(Arena *arena, size_t size) { return memset(arena_allocate(arena, size), 0, size); }

char *weir_arena_string(Arena *arena, const char *start, size_t length) {
  char *copy = arena_allocate(arena, length + 1);
  if (length) memcpy(copy, start, length);
  copy[length] = '\0';
  return copy;
}

void *weir_array_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, uint32_t needed, size_t size) {
  if (needed > UINT32_MAX / 4) longjmp(*arena->escape, ESCAPE_NO_MEMORY);
  uint32_t wanted = *capacity ? 2 * *capacity : 4;
  if (wanted < needed) wanted = needed;
  void *grown = arena_allocate(arena, wanted * size);
  if (count) memcpy(grown, items, count * size);
  *capacity = wanted;
  return grown;
}
