// Arenas and growing arrays.
#include "runtime/support/arena.h"

#include <stdlib.h>

#include "test/unit/suite.h"

// Counts down the allocations that are allowed.
static void *allocate_few(void *left, size_t size) { return (*(int *)left)-- > 0 ? malloc(size) : NULL; }

static void release(void *left, void *memory) {
  (void)left;
  free(memory);
}

START_TEST(arrays_keep_their_items_as_they_grow) {
  Arena arena = {0};
  Numbers numbers = {0};
  for (uint32_t number = 0; number < 200000; number++) PUSH(&arena, numbers, 3 * number);
  for (uint32_t index = 0; index < numbers.count; index += 997) ck_assert_uint_eq(numbers.items[index], 3 * index);
  ck_assert_uint_eq(numbers.count, 200000);
  weir_arena_free(&arena);
}
END_TEST

START_TEST(a_reset_arena_needs_no_new_memory) {
  int left = 1;
  Arena arena = {.allocator = {allocate_few, release, &left}};
  void *first = arena_allocate(&arena, 100);
  weir_arena_reset(&arena);
  ck_assert_ptr_eq(arena_allocate(&arena, 50), first);
  weir_arena_free(&arena);
}
END_TEST

START_TEST(the_kept_block_outlasts_resets_until_another_is_asked_for) {
  Arena arena = {0};
  *(char *)weir_arena_keep(&arena, 100) = 1;
  weir_arena_reset(&arena);
  ck_assert_int_eq(*(char *)weir_arena_kept(&arena), 1);
  ck_assert_int_eq(*(char *)weir_arena_keep(&arena, 200), 0);
  weir_arena_free(&arena);
}
END_TEST

START_TEST(running_out_jumps_to_the_escape) {
  int left = 0;
  jmp_buf escape;
  Arena arena = {.allocator = {allocate_few, release, &left}, .escape = &escape};
  if (setjmp(escape) == ESCAPE_NO_MEMORY) return;
  arena_allocate(&arena, 8);
  ck_abort_msg("the allocation succeeded");
}
END_TEST

RUN_TESTS(arrays_keep_their_items_as_they_grow, a_reset_arena_needs_no_new_memory,
          the_kept_block_outlasts_resets_until_another_is_asked_for, running_out_jumps_to_the_escape)
