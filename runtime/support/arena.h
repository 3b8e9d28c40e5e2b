// Memory that is freed all at once, and arrays that grow in it.
//
// Running out of memory jumps to the arena's escape, so that no caller checks for it. Whatever was allocated is still
// owned by the arena, so nothing leaks.
#ifndef WEIR_SUPPORT_ARENA_H
#define WEIR_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

// Under AddressSanitizer, only what has been allocated may be touched, and a gap follows each allocation.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_IS_SANITIZED
#endif
#endif
#if defined(ARENA_IS_SANITIZED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

// What setjmp returns at an escape.
enum { ESCAPE_FAILED = 1, ESCAPE_NO_MEMORY = 2 };

typedef struct Allocator {
  void *(*allocate)(void *user, size_t size);  // NULL selects malloc and free
  void (*release)(void *user, void *memory);
  void *user;
} Allocator;

typedef struct Chunk Chunk;

typedef struct Arena {
  char *next, *end;
  Chunk *used, *spare, *kept;
  Allocator allocator;
  jmp_buf *escape;
  size_t size, limit;  // the bytes in use, and those past which it acts as if memory had run out; a limit of 0 is none
} Arena;

void *weir_arena_refill(Arena *arena, size_t size);
// Sees to it that allocations of this many bytes in all need no further memory.
void weir_arena_reserve(Arena *arena, size_t size);
// Forgets everything allocated, and keeps the memory for reuse.
void weir_arena_reset(Arena *arena);
void weir_arena_free(Arena *arena);
// One block of zeros that outlasts resets. It takes the place of the last such block.
void *weir_arena_keep(Arena *arena, size_t size);
// That block, or NULL.
void *weir_arena_kept(const Arena *arena);
void *weir_arena_zeroed(Arena *arena, size_t size);
char *weir_arena_string(Arena *arena, const char *start, size_t length);
void *weir_array_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, uint32_t needed, size_t size);

// Uninitialised memory, aligned to 8 bytes.
static inline void *arena_allocate(Arena *arena, size_t size) {
  size_t room = (size + ARENA_GAP + 7) & ~(size_t)7;
  char *start = arena->next;
  if ((uintptr_t)arena->end - (uintptr_t)start <= room) {
    start = weir_arena_refill(arena, room);
  } else {
    arena->next += room;
  }
  ASAN_UNPOISON_MEMORY_REGION(start, size);
  return start;
}

#define NEW_ARRAY(arena, Item, count) ((Item *)weir_arena_zeroed(arena, sizeof(Item) * (size_t)(count)))
#define NEW(arena, Item) NEW_ARRAY(arena, Item, 1)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Growth moves the items: hold indices across a PUSH, not pointers.
#define ARRAY(Item)           \
  struct {                    \
    Item *items;              \
    uint32_t count, capacity; \
  }

#define RESERVE(arena, array, extra)                                                                    \
  ((array).count + (extra) > (array).capacity                                                           \
       ? (void)((array).items = weir_array_grow(arena, (array).items, (array).count, &(array).capacity, \
                                                (array).count + (extra), sizeof *(array).items))        \
       : (void)0)

// The item must not itself push onto the array.
#define PUSH(arena, array, ...) \
  (RESERVE(arena, array, 1), (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

typedef ARRAY(uint32_t) Numbers;

#endif
