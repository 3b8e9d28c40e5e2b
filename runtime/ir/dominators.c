#include "runtime/ir/dominators.h"

// A block in the depth-first tree. Vertices are numbered from 1 in the order in which the search finds them.
typedef struct Vertex {
  uint32_t block, parent, next_edge;
  uint32_t semidominator, dominator;
  uint32_t ancestor, best;  // in the forest of those that are done: the way up, and the least semidominator on it
  uint32_t bucket, next_in_bucket;
} Vertex;

typedef struct DominatorSearch {
  Vertex *vertices;
  uint32_t *numbers;  // by block; 0 for one that is not reached
  uint32_t *path, count;
} DominatorSearch;

static void number_vertices(const Function *function, DominatorSearch *search) {
  Vertex *vertices = search->vertices;
  vertices[search->numbers[0] = search->count = 1] = (Vertex){.semidominator = 1, .best = 1};
  for (uint32_t at = 1; at;) {
    const Block *block = block_at(function, vertices[at].block);
    if (vertices[at].next_edge == block->successors.count) {
      at = vertices[at].parent;
      continue;
    }
    uint32_t to = block->successors.items[vertices[at].next_edge++].block;
    if (search->numbers[to]) continue;
    uint32_t number = search->numbers[to] = ++search->count;
    vertices[number] = (Vertex){.block = to, .parent = at, .semidominator = number, .best = number};
    at = number;
  }
}

// The vertex with the least semidominator on the way from this one up to the root of its tree.
static uint32_t least_above(const DominatorSearch *search, uint32_t start) {
  Vertex *vertices = search->vertices;
  uint32_t length = 0;
  for (uint32_t at = start; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
    search->path[length++] = at;
  while (length--) {
    Vertex *vertex = &vertices[search->path[length]];
    const Vertex *above = &vertices[vertex->ancestor];
    if (vertices[above->best].semidominator < vertices[vertex->best].semidominator) vertex->best = above->best;
    vertex->ancestor = above->ancestor;
  }
  return vertices[start].best;
}

static void find_semidominator(const DominatorSearch *search, const Predecessors *predecessors, uint32_t number) {
  Vertex *vertices = search->vertices, *vertex = &vertices[number];
  for (uint32_t index = 0; index < predecessor_count(predecessors, vertex->block); index++) {
    uint32_t from = search->numbers[predecessors_of(predecessors, vertex->block)[index]];
    if (from) vertex->semidominator = smaller(vertex->semidominator, vertices[least_above(search, from)].semidominator);
  }
  vertex->next_in_bucket = vertices[vertex->semidominator].bucket;
  vertices[vertex->semidominator].bucket = number;
  vertex->ancestor = vertex->parent;
  for (uint32_t at = vertices[vertex->parent].bucket; at; at = vertices[at].next_in_bucket) {
    uint32_t least = least_above(search, at);
    vertices[at].dominator = vertices[least].semidominator < vertices[at].semidominator ? least : vertex->parent;
  }
  vertices[vertex->parent].bucket = 0;
}

uint32_t *weir_find_dominators(const Function *function, const Predecessors *predecessors) {
  uint32_t count = function->blocks.count, *dominators = arena_allocate(function->arena, count * sizeof(uint32_t));
  DominatorSearch search = {NEW_ARRAY(function->arena, Vertex, count + 1), NEW_ARRAY(function->arena, uint32_t, count),
                            dominators, 0};
  Vertex *vertices = search.vertices;
  number_vertices(function, &search);
  for (uint32_t number = search.count; number > 1; number--) find_semidominator(&search, predecessors, number);
  for (uint32_t block = 0; block < count; block++) dominators[block] = block ? NO_BLOCK : 0;
  for (Vertex *vertex = vertices + 2; vertex <= vertices + search.count; vertex++) {
    if (vertex->dominator != vertex->semidominator) vertex->dominator = vertices[vertex->dominator].dominator;
    dominators[vertex->block] = vertices[vertex->dominator].block;
  }
  return dominators;
}
