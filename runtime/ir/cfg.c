#include "runtime/ir/cfg.h"

Predecessors weir_find_predecessors(const Function *function) {
  const Block *blocks = function->blocks.items;
  uint32_t count = function->blocks.count, *starts = NEW_ARRAY(function->arena, uint32_t, count + 2);
  for (uint32_t from = 0; from < count; from++) {
    for (uint32_t edge = 0; edge < blocks[from].successors.count; edge++)
      starts[blocks[from].successors.items[edge].block + 2]++;
  }
  for (uint32_t block = 2; block < count + 2; block++) starts[block] += starts[block - 1];
  Predecessors all = {starts, arena_allocate(function->arena, starts[count + 1] * sizeof(uint32_t))};
  for (uint32_t from = 0; from < count; from++) {
    for (uint32_t edge = 0; edge < blocks[from].successors.count; edge++)
      all.blocks[starts[blocks[from].successors.items[edge].block + 1]++] = from;
  }
  return all;
}

// Appends the blocks that `start` newly reaches to the order, in reverse post-order. A block's `position` counts the
// successors that are left to visit meanwhile.
static void order_from(Function *function, uint32_t start, uint32_t *stack) {
  Block *blocks = function->blocks.items;
  uint32_t *order = function->order.items, first = function->order.count, depth = 0;
  for (uint32_t next = start; next != NO_BLOCK || depth;) {
    if (next != NO_BLOCK && !blocks[next].is_reachable) {
      blocks[next].is_reachable = true;
      blocks[next].position = blocks[next].successors.count;
      stack[depth++] = next;
    }
    Block *top = &blocks[stack[depth - 1]];
    next = top->position ? top->successors.items[--top->position].block : NO_BLOCK;
    if (next == NO_BLOCK) order[function->order.count++] = stack[--depth];
  }
  for (uint32_t low = first, high = function->order.count - 1; low < high; low++, high--) {
    uint32_t swapped = order[low];
    order[low] = order[high];
    order[high] = swapped;
  }
}

void weir_order_blocks(Function *function) {
  uint32_t count = function->blocks.count;
  function->order.count = 0;
  if (!count) return;
  RESERVE(function->arena, function->order, count);
  for (uint32_t index = 0; index < count; index++) block_at(function, index)->is_reachable = false;
  uint32_t *stack = arena_allocate(function->arena, count * sizeof(uint32_t));
  order_from(function, 0, stack);
  uint32_t reachable = function->order.count;
  for (uint32_t index = 1; function->order.count < count; index++) {
    if (!block_at(function, index)->is_reachable) order_from(function, index, stack);
  }
  for (uint32_t position = 0; position < count; position++) {
    Block *block = block_at(function, function->order.items[position]);
    block->position = position;
    block->is_reachable = position < reachable;
  }
}
