#include "runtime/banks/lane_masks.h"

#include <stdlib.h>

#include "runtime/ir/dominators.h"

typedef struct Slot {
  uint32_t stamp;    // the phi's result, while the block is in its region
  Operand incoming;  // what the phi takes from the block, or 0
  Operand at_end;    // the variable's value; 0 while it has none
  Instruction *phi;  // the phi made for the block, or NULL
} Slot;

typedef struct Merger {
  Function *function;
  const Loops *loops;
  Predecessors predecessors;
  const uint32_t *dominators;
  Slot *slots;
  Numbers region;  // positions
  Instruction *phi;
  uint32_t root, stamp;
} Merger;

// The variable must outlive every loop that lanes leave on their way to the phi.
static uint32_t find_root(const Merger *merger, uint32_t block) {
  uint32_t root = merger->dominators[block];
  while (!loop_contains(merger->loops, innermost_loop(merger->loops, root), block))
    root = merger->dominators[innermost_loop(merger->loops, root)];
  return root;
}

static void add_to_region(Merger *merger, uint32_t block) {
  if (merger->slots[block].stamp == merger->stamp || !block_at(merger->function, block)->is_reachable) return;
  merger->slots[block] = (Slot){.stamp = merger->stamp};
  PUSH(merger->function->arena, merger->region, block_at(merger->function, block)->position);
}

static int compare_positions(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void collect_region(Merger *merger) {
  const Function *function = merger->function;
  const Instruction *phi = merger->phi;
  merger->region.count = 0;
  for (uint32_t index = 1; index < phi->operand_count; index += 2) {
    add_to_region(merger, operand_index(phi->operands[index + 1]));
    merger->slots[operand_index(phi->operands[index + 1])].incoming = phi->operands[index];
  }
  for (uint32_t done = 0; done < merger->region.count; done++) {
    uint32_t block = function->order.items[merger->region.items[done]];
    if (block == merger->root || block == phi->block) continue;
    for (uint32_t index = 0; index < predecessor_count(&merger->predecessors, block); index++) {
      add_to_region(merger, predecessors_of(&merger->predecessors, block)[index]);
    }
  }
  if (merger->region.count) qsort(merger->region.items, merger->region.count, sizeof(uint32_t), compare_positions);
}

static Operand new_mask(const Merger *merger, const Builder *builder, uint32_t opcode, Operand first, Operand second) {
  return weir_emit_value(builder, opcode, weir_scalar(1), bank_of(merger->function, merger->phi->operands[0]), first,
                         second);
}

// Whether all predecessors have been seen, and agree.
static bool has_one_value(const Merger *merger, uint32_t block) {
  const uint32_t *from = predecessors_of(&merger->predecessors, block);
  for (uint32_t index = 0; index < predecessor_count(&merger->predecessors, block); index++) {
    if (block_at(merger->function, from[index])->position >= block_at(merger->function, block)->position) return false;
    if (merger->slots[from[index]].at_end != merger->slots[from[0]].at_end) return false;
  }
  return true;
}

static Operand value_at_start(Merger *merger, uint32_t index) {
  Function *function = merger->function;
  if (index == merger->root) return 0;
  if (index == merger->phi->block) return as_use(merger->phi->operands[0]);
  if (has_one_value(merger, index)) return merger->slots[*predecessors_of(&merger->predecessors, index)].at_end;
  merger->slots[index].phi =
      weir_instruction_new(function, G_PHI, 1, 1 + 2 * predecessor_count(&merger->predecessors, index));
  uint32_t result = weir_value_new(function, weir_scalar(1), bank_of(function, merger->phi->operands[0]));
  merger->slots[index].phi->operands[0] = value_operand(result) | OPERAND_DEFINES;
  return value_operand(result);
}

static void update_variable(Merger *merger, uint32_t block) {
  Slot *slot = &merger->slots[block];
  Operand before = value_at_start(merger, block);
  Builder builder = builder_before(merger->function, weir_first_terminator(merger->function, block), merger->phi);
  slot->at_end = slot->incoming ? slot->incoming : before;
  if (slot->incoming && before && before != slot->incoming) {
    slot->at_end = new_mask(merger, &builder, G_MASK_MERGE, before, slot->incoming);
  }
}

static Operand value_at_end(const Merger *merger, uint32_t block) {
  if (merger->slots[block].stamp == merger->stamp && merger->slots[block].at_end) return merger->slots[block].at_end;
  Builder builder = builder_before(merger->function, weir_first_terminator(merger->function, block), merger->phi);
  return new_mask(merger, &builder, G_IMPLICIT_DEF, 0, 0);
}

static void complete_phi(const Merger *merger, uint32_t block, Instruction *phi) {
  const Block *home = block_at(merger->function, block);
  for (uint32_t index = 0; index < predecessor_count(&merger->predecessors, block); index++) {
    phi->operands[1 + 2 * index] = value_at_end(merger, predecessors_of(&merger->predecessors, block)[index]);
    phi->operands[2 + 2 * index] = make_operand(OPERAND_BLOCK, predecessors_of(&merger->predecessors, block)[index]);
  }
  Builder builder = builder_before(merger->function, home->sentinel->next, merger->phi);
  weir_insert(&builder, phi);
  phi->state |= STATE_MERGED;
}

static void merge_phi(Merger *merger, Instruction *phi) {
  Function *function = merger->function;
  merger->phi = phi;
  merger->stamp = operand_index(phi->operands[0]);
  merger->root = find_root(merger, phi->block);
  collect_region(merger);
  for (uint32_t index = 0; index < merger->region.count; index++) {
    update_variable(merger, function->order.items[merger->region.items[index]]);
  }
  for (uint32_t index = 0; index < merger->region.count; index++) {
    uint32_t block = function->order.items[merger->region.items[index]];
    if (merger->slots[block].phi) complete_phi(merger, block, merger->slots[block].phi);
  }
  for (uint32_t index = 1; index < phi->operand_count; index += 2) {
    weir_set_use(function, phi, &phi->operands[index], value_at_end(merger, operand_index(phi->operands[index + 1])));
  }
}

void weir_merge_lane_masks(Function *function, const Loops *loops) {
  Merger merger = {.function = function,
                   .loops = loops,
                   .predecessors = weir_find_predecessors(function),
                   .slots = NEW_ARRAY(function->arena, Slot, function->blocks.count)};
  merger.dominators = weir_find_dominators(function, &merger.predecessors);
  for (uint32_t index = 0; index < function->blocks.count; index++) {
    const Block *block = block_at(function, index);
    if (!block->is_divergent_join || !block->is_reachable) continue;
    for (Instruction *phi = block->sentinel->next; is_phi(phi); phi = phi->next) {
      const WeirBankInfo *bank = &function->target->banks[bank_of(function, phi->operands[0])];
      // A uniform one needs this too: each predecessor may have made its mask for its own lanes alone.
      if (bank->holds == WEIR_HOLDS_LANE_MASK && !(phi->state & STATE_MERGED)) merge_phi(&merger, phi);
    }
  }
}
