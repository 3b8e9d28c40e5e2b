#include "runtime/ir/edges.h"

void weir_link_blocks(Function *function, uint32_t from, uint32_t to, uint32_t probability) {
  const Block *block = block_at(function, from);
  for (uint32_t index = 0; index < block->successors.count; index++) {
    if (block->successors.items[index].block == to) return;
  }
  weir_add_successor(function, from, to, probability);
}

void weir_infer_successors(Function *function, uint32_t block) {
  const Block *from = block_at(function, block);
  for (const Instruction *instruction = from->sentinel->next; from->names_blocks && instruction->opcode != SENTINEL;
       instruction = instruction->next) {
    for (uint32_t index = 0; index < instruction->operand_count && !is_phi(instruction); index++) {
      Operand operand = instruction->operands[index];
      if (operand_kind(operand) == OPERAND_BLOCK)
        weir_link_blocks(function, block, operand_index(operand), UNKNOWN_PROBABILITY);
    }
  }
  const Instruction *last = from->sentinel->previous;
  bool falls_through = last->opcode == SENTINEL || !has_property(function, last, WEIR_IS_BARRIER);
  if (falls_through && from->next_in_layout != NO_BLOCK)
    weir_link_blocks(function, block, from->next_in_layout, UNKNOWN_PROBABILITY);
}
