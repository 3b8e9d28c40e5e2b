// Each path from a divergent branch gets a label, and the labels are pushed forward until only one is left. A block
// that two labels reach is a join, and goes on with a label of its own.
#include "runtime/banks/joins.h"

static void mark_join(Joins *joins, uint32_t block) {
  if (!block_at(joins->function, block)->is_divergent_join && joins->loops->blocks)
    PUSH(joins->function->arena, joins->new_joins, block);
  block_at(joins->function, block)->is_divergent_join = true;
}

// Returns whether this is the first path to arrive.
static inline bool arrive(Joins *joins, uint32_t block, uint32_t label) {
  BlockState *state = &joins->blocks[block];
  bool is_first = state->label_stamp != joins->stamp;
  if (!is_first && state->label != label) mark_join(joins, block);
  state->label = is_first || state->label == label ? label : block;
  state->label_stamp = joins->stamp;
  return is_first;
}

static inline void arrive_ahead(Joins *joins, uint32_t block, uint32_t label) {
  uint32_t position = block_at(joins->function, block)->position;
  if (!arrive(joins, block, label)) return;
  joins->ahead[position / 64] |= UINT64_C(1) << position % 64;
  joins->pending++;
}

// There must be one, at or after this position.
static uint32_t take_next_ahead(Joins *joins, uint32_t position) {
  uint32_t word = position / 64;
  while (!joins->ahead[word]) word++;
  position = 64 * word + trailing_zeros(joins->ahead[word]);
  joins->ahead[word] &= joins->ahead[word] - 1;
  joins->pending--;
  return position;
}

// Lanes that stay in the loop may come out at any of its exits later.
OUT_OF_LINE void leave_apart(Joins *joins, uint32_t header, uint32_t position) {
  BlockState *loop = &joins->blocks[header];
  if (loop->left_stamp == joins->stamp) return;
  loop->left_stamp = joins->stamp;
  if (!loop->is_divergent_loop) PUSH(joins->function->arena, joins->new_loops, header);
  joins->has_divergent_loop = loop->is_divergent_loop = true;
  if (loop->label_stamp == joins->stamp) joins->parked--;
  for (uint32_t index = 0; index < loop->exits.count; index++) {
    uint32_t exit = loop->exits.items[index];
    mark_join(joins, exit);
    if (block_at(joins->function, exit)->position > position) arrive_ahead(joins, exit, exit);
  }
}

static void follow_edge(Joins *joins, uint32_t from, uint32_t to, uint32_t label) {
  const Loops *loops = joins->loops;
  uint32_t position = block_at(joins->function, from)->position;
  for (uint32_t loop = innermost_loop(loops, from); !loop_contains(loops, loop, to); loop = outer_loop(loops, loop)) {
    if (loop_contains(loops, loop, joins->branch)) leave_apart(joins, loop, position);
  }
  if (block_at(joins->function, to)->position > position) {
    arrive_ahead(joins, to, label);
  } else if (loops->blocks && loop_contains(loops, to, joins->branch)) {
    joins->parked += arrive(joins, to, label) && joins->blocks[to].left_stamp != joins->stamp;
  }
}

static void find_joins(Joins *joins, uint32_t branch) {
  const Function *function = joins->function;
  uint32_t position = block_at(function, branch)->position;
  joins->branch = branch;
  joins->stamp = branch + 1;
  joins->parked = 0;
  for (;; position = take_next_ahead(joins, position)) {
    uint32_t from = function->order.items[position];
    for (uint32_t index = 0; index < block_at(function, from)->successors.count; index++) {
      uint32_t to = block_at(function, from)->successors.items[index].block;
      follow_edge(joins, from, to, from == branch ? to : joins->blocks[from].label);
    }
    if (joins->pending + joins->parked <= 1 || !joins->pending) break;
  }
  while (joins->pending) position = take_next_ahead(joins, position);
}

void weir_part_lanes(Joins *joins, const Instruction *branch) {
  BlockState *state = &joins->blocks[branch->block];
  if (state->has_divergent_branch || block_at(joins->function, branch->block)->successors.count < 2) return;
  if (joins->loops->is_irreducible)
    weir_fail(joins->function, branch, "lanes part at this branch, in a function with a loop that has two entries");
  state->has_divergent_branch = true;
  find_joins(joins, branch->block);
}

static void collect_exits(Joins *joins) {
  const Function *function = joins->function;
  const Loops *loops = joins->loops;
  for (uint32_t from = 0; from < function->blocks.count; from++) {
    const Block *block = block_at(function, from);
    for (uint32_t index = 0; index < block->successors.count; index++) {
      uint32_t to = block->successors.items[index].block;
      for (uint32_t loop = innermost_loop(loops, from); !loop_contains(loops, loop, to); loop = outer_loop(loops, loop))
        PUSH(function->arena, joins->blocks[loop].exits, to);
    }
  }
}

Joins weir_start_joins(Function *function, const Loops *loops) {
  Joins joins = {
      .function = function, .loops = loops, .blocks = NEW_ARRAY(function->arena, BlockState, function->blocks.count)};
  joins.ahead = NEW_ARRAY(function->arena, uint64_t, function->blocks.count / 64 + 1);
  if (loops->blocks) collect_exits(&joins);
  return joins;
}
