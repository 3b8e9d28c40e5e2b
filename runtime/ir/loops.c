// Loops are collected innermost first, backwards from the edges that lead to their headers.
#include "runtime/ir/loops.h"

typedef struct LoopSearch {
  const Function *function;
  Predecessors predecessors;
  Loops loops;
  uint32_t *outermost;  // by header: a loop around it, or itself; following these finds the outermost one so far
  Numbers work;
} LoopSearch;

static bool has_back_edge(const Function *function) {
  bool goes_back = false;
  for (const Block *block = function->blocks.items, *end = block + function->blocks.count; block < end; block++) {
    for (uint32_t index = 0; index < block->successors.count; index++)
      goes_back |=
          block->is_reachable & (block_at(function, block->successors.items[index].block)->position <= block->position);
  }
  return goes_back;
}

static void push_predecessors(LoopSearch *search, uint32_t block, uint32_t from_position) {
  for (uint32_t index = 0; index < predecessor_count(&search->predecessors, block); index++) {
    uint32_t from = predecessors_of(&search->predecessors, block)[index];
    const Block *predecessor = block_at(search->function, from);
    if (predecessor->is_reachable && predecessor->position >= from_position)
      PUSH(search->function->arena, search->work, from);
  }
}

static uint32_t outermost_loop(const LoopSearch *search, uint32_t loop) {
  uint32_t *links = search->outermost;
  for (; links[loop] != loop; loop = links[loop]) links[loop] = links[links[loop]];
  return loop;
}

// A header's `end` counts the loops within it meanwhile.
static void collect_loop(LoopSearch *search, uint32_t header) {
  LoopPlace *places = search->loops.blocks;
  uint32_t position = block_at(search->function, header)->position;
  push_predecessors(search, header, position);
  if (!search->work.count) return;
  places[header].loop = search->outermost[header] = header;
  places[header].end = 1;
  while (search->work.count) {
    uint32_t member = search->work.items[--search->work.count];
    if (block_at(search->function, member)->position < position) {
      search->loops.is_irreducible = true;
    } else if (places[member].loop == NO_BLOCK) {
      places[member].loop = header;
      push_predecessors(search, member, 0);
    } else if ((member = outermost_loop(search, places[member].loop)) != header) {
      places[member].outer_loop = search->outermost[member] = header;
      places[header].end += places[member].end;
      push_predecessors(search, member, 0);
    }
  }
}

// A loop's header comes after that of the loop around it, whose `end` grows to make room.
static void number_loops(const Function *function, LoopPlace *places) {
  for (uint32_t position = 0, top_end = 0; position < function->order.count; position++) {
    uint32_t block = function->order.items[position];
    LoopPlace *place = &places[block];
    if (place->loop != block) continue;
    uint32_t *next_free = place->outer_loop == NO_BLOCK ? &top_end : &places[place->outer_loop].end;
    place->first = *next_free;
    *next_free += place->end;
    place->end = place->first + 1;
  }
}

Loops weir_find_loops(const Function *function) {
  if (!has_back_edge(function)) return (Loops){NULL, false};
  uint32_t count = function->blocks.count;
  LoopSearch search = {.function = function, .predecessors = weir_find_predecessors(function)};
  search.loops.blocks = arena_allocate(function->arena, count * sizeof(LoopPlace));
  search.outermost = arena_allocate(function->arena, count * sizeof(uint32_t));
  for (uint32_t block = 0; block < count; block++) search.loops.blocks[block] = (LoopPlace){NO_BLOCK, NO_BLOCK, 0, 0};
  for (uint32_t position = function->order.count; position--;) {
    uint32_t block = function->order.items[position];
    if (block_at(function, block)->is_reachable) collect_loop(&search, block);
  }
  number_loops(function, search.loops.blocks);
  return search.loops;
}
