#include "runtime/ir/tracing.h"

static uint32_t result_number(const Instruction *instruction, Operand value) {
  uint32_t index = operand_index(value) - operand_index(instruction->operands[0]);
  if (index < instruction->result_count && operand_index(instruction->operands[index]) == operand_index(value)) {
    return index;
  }
  for (index = 0; operand_index(instruction->operands[index]) != operand_index(value);) index++;
  return index;
}

Place weir_piece_at(const Function *function, const Instruction *join, uint32_t offset) {
  const Operand *pieces = inputs_of(join);
  uint32_t index = 0;
  if (join->opcode == G_FROM_MASK) {
    WeirType mask = type_of(function, pieces[0]);
    return (Place){resolve(function, pieces[0]), offset * weir_element_bits(mask), offset < weir_length(mask)};
  }
  if (join->opcode != G_JOIN) {
    uint32_t bits = bits_of(function, pieces[0]);
    index = offset / bits;
    if (index < input_count(join))
      return (Place){resolve(function, pieces[index]), offset % bits, bits - offset % bits};
  }
  while (index < input_count(join) && offset >= bits_of(function, pieces[index])) {
    offset -= bits_of(function, pieces[index++]);
  }
  if (index >= input_count(join)) return (Place){pieces[0], 0, 0};
  return (Place){resolve(function, pieces[index]), offset, bits_of(function, pieces[index]) - offset};
}

static bool is_last_piece(const Function *function, const Instruction *join, uint32_t offset, const Place *piece) {
  return join->opcode == G_JOIN && !weir_piece_at(function, join, offset + piece->width).width;
}

// Steps to the one operand that holds all of the place. Where uniform values may differ between lanes after a loop, an
// artifact in another block is not looked through: its operands may have changed since it ran for these lanes.
static bool descend(const Function *function, uint32_t block, Place *place) {
  const Instruction *definition = definition_of(function, place->value);
  if (!definition || !place->width || !only_moves_bits(function, definition)) return false;
  if (function->has_temporal_divergence && definition->block != block) return false;
  Place next = {resolve(function, inputs_of(definition)[0]), place->offset, 0};
  if (has_pieces(definition->opcode)) {
    next = weir_piece_at(function, definition, place->offset);
    if (next.width && next.width < place->width && !is_last_piece(function, definition, place->offset, &next))
      return false;
  } else {
    if (definition->opcode == G_SLICE) next.offset += (uint32_t)integer_of(function, inputs_of(definition)[1]);
    if (definition->opcode == G_UNMERGE_VALUES) {
      next.offset += result_number(definition, place->value) * bits_of(function, place->value);
    }
    next.width = bits_of(function, next.value) - smaller(next.offset, bits_of(function, next.value));
  }
  *place = (Place){as_use(next.value), next.offset, smaller(next.width, place->width)};
  return true;
}

Operand weir_trace(const Function *function, uint32_t block, Place *place, WeirType wanted) {
  Operand exact = 0;
  while (may_descend(function, place->value) && descend(function, block, place)) {
    if (place->width && !place->offset && can_serve(function, place->value, wanted)) exact = place->value;
  }
  return exact;
}
