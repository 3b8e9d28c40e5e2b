#include "runtime/ir/cfg.h"

static void link_predecessors(Function *function) {
  Block *blocks = function->blocks.items;
  uint32_t count = function->blocks.count;
  for (uint32_t index = 0; index < count; index++) blocks[index].predecessor_count = 0;
  for (uint32_t index = 0; index < count; index++) {
    for (uint32_t edge = 0; edge < blocks[index].successors.count; edge++) {
      blocks[blocks[index].successors.items[edge].block].predecessor_count++;
    }
  }
  for (uint32_t index = 0; index < count; index++) {
    blocks[index].predecessors = arena_allocate(function->arena, blocks[index].predecessor_count * sizeof(uint32_t));
    blocks[index].predecessor_count = 0;
  }
  for (uint32_t index = 0; index < count; index++) {
    for (uint32_t edge = 0; edge < blocks[index].successors.count; edge++) {
      Block *successor = &blocks[blocks[index].successors.items[edge].block];
      successor->predecessors[successor->predecessor_count++] = index;
    }
  }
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

// ---- Dominators, by Cooper, Harvey and Kennedy's iteration

static uint32_t common_dominator(const Block *blocks, uint32_t a, uint32_t b) {
  while (a != b) {
    while (blocks[a].position > blocks[b].position) a = blocks[a].dominator;
    while (blocks[b].position > blocks[a].position) b = blocks[b].dominator;
  }
  return a;
}

static bool update_dominator(Block *blocks, Block *block) {
  uint32_t dominator = NO_BLOCK, old = block->dominator;
  for (uint32_t index = 0; index < block->predecessor_count; index++) {
    uint32_t predecessor = block->predecessors[index];
    if (blocks[predecessor].dominator == NO_BLOCK) continue;
    dominator = dominator == NO_BLOCK ? predecessor : common_dominator(blocks, dominator, predecessor);
  }
  block->dominator = dominator;
  return dominator != old;
}

void weir_find_dominators(Function *function) {
  link_predecessors(function);
  Block *blocks = function->blocks.items;
  for (uint32_t index = 0; index < function->blocks.count; index++) blocks[index].dominator = index ? NO_BLOCK : 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t position = 1; position < function->order.count; position++) {
      Block *block = &blocks[function->order.items[position]];
      if (block->is_reachable) changed |= update_dominator(blocks, block);
    }
  }
}

// ---- Loops, innermost first

static void push_predecessors(Function *function, Numbers *work, const Block *block, uint32_t from_position) {
  for (uint32_t index = 0; index < block->predecessor_count; index++) {
    const Block *predecessor = block_at(function, block->predecessors[index]);
    if (predecessor->is_reachable && predecessor->position >= from_position) {
      PUSH(function->arena, *work, block->predecessors[index]);
    }
  }
}

static void collect_loop(Function *function, uint32_t header, Numbers *work) {
  Block *blocks = function->blocks.items;
  push_predecessors(function, work, &blocks[header], blocks[header].position);
  if (work->count) blocks[header].loop = header;
  while (work->count) {
    uint32_t member = work->items[--work->count];
    if (blocks[member].position < blocks[header].position) {
      function->is_irreducible = true;
    } else if (blocks[member].loop == NO_BLOCK) {
      blocks[member].loop = header;
      push_predecessors(function, work, &blocks[member], 0);
    } else {
      uint32_t outermost = blocks[member].loop;
      while (blocks[outermost].outer_loop != NO_BLOCK) outermost = blocks[outermost].outer_loop;
      if (outermost == header) continue;
      blocks[outermost].outer_loop = header;
      push_predecessors(function, work, &blocks[outermost], 0);
    }
  }
}

bool weir_find_loops(Function *function) {
  Numbers work = {0};
  bool goes_back = false;
  for (Block *block = function->blocks.items, *end = block + function->blocks.count; block < end; block++) {
    block->loop = block->outer_loop = NO_BLOCK;
    for (uint32_t index = 0; index < block->successors.count; index++)
      goes_back |=
          block->is_reachable & (block_at(function, block->successors.items[index].block)->position <= block->position);
  }
  if (!goes_back) return false;
  link_predecessors(function);
  for (uint32_t position = function->order.count; position--;) {
    uint32_t block = function->order.items[position];
    if (block_at(function, block)->is_reachable) collect_loop(function, block, &work);
  }
  return true;
}
