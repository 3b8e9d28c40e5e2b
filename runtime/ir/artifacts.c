#include "runtime/ir/artifacts.h"

#include "runtime/ir/tracing.h"

Operand weir_constant_slice(const Builder *builder, Place place, WeirType type, uint32_t bank) {
  const Function *function = builder->function;
  if (!place.width || is_defined_by(function, place.value, G_IMPLICIT_DEF)) {
    return weir_emit_value(builder, G_IMPLICIT_DEF, type, bank, 0, 0);
  }
  if (!is_defined_by(function, place.value, G_CONSTANT) || weir_is_vector(type) || size_of(type) > 64) return 0;
  uint64_t number = weir_immediate_bits(function, definition_of(function, place.value)->operands[1], place.offset);
  return weir_emit_constant(builder, type, bank, sign_extend(number, place.width));
}

// The slice, if it exists already or is a constant; else 0.
static Operand ready_slice(const Builder *builder, Operand value, uint32_t offset, WeirType type) {
  const Function *function = builder->function;
  uint32_t bits = bits_of(function, value);
  if (!offset && type_of(function, value) == type) return value;
  Place place = {value, offset, smaller(size_of(type), bits - smaller(offset, bits))};
  Operand exact = may_descend(function, value) ? weir_trace(function, builder->before->block, &place, type) : 0;
  return exact ? exact : weir_constant_slice(builder, place, type, bank_of(function, value));
}

Instruction *weir_emit_unmerge(const Builder *builder, Operand value, WeirType type) {
  Function *function = builder->function;
  uint32_t count = bits_of(function, value) / size_of(type);
  Instruction *unmerge = weir_instruction_new(function, G_UNMERGE_VALUES, count, count + 1);
  for (uint32_t index = 0; index < count; index++) {
    unmerge->operands[index] =
        value_operand(weir_value_new(function, type, bank_of(function, value))) | OPERAND_DEFINES;
  }
  unmerge->operands[count] = value;
  weir_insert(builder, unmerge);
  return unmerge;
}

uint32_t weir_conversion_opcode(WeirType from, WeirType to) {
  if (size_of(from) != size_of(to)) {
    if (!weir_is_scalar(from) || !weir_is_scalar(to)) return G_SLICE;
    return size_of(from) < size_of(to) ? G_ANYEXT : G_TRUNC;
  }
  if (weir_is_scalar(from) && weir_is_pointer(to)) return G_INTTOPTR;
  return weir_is_pointer(from) && weir_is_scalar(to) ? G_PTRTOINT : G_BITCAST;
}

Operand weir_emit_slice(const Builder *builder, Operand value, uint32_t offset, WeirType type) {
  const Function *function = builder->function;
  uint32_t bank = bank_of(function, value), bits = size_of(type);
  bool is_past_legalizing = function->stage >= STAGE_BANKED;
  // A bank of booleans holds nothing else.
  if (!is_past_legalizing && function->target->banks[bank].holds != WEIR_HOLDS_BITS) bank = 0;
  if (is_past_legalizing && divides(bits, bits_of(function, value)) && offset % bits == 0) {
    return as_use(weir_emit_unmerge(builder, value, type)->operands[offset / bits]);
  }
  uint32_t opcode = offset ? G_SLICE : weir_conversion_opcode(type_of(function, value), type);
  return weir_emit_value(builder, opcode, type, bank, value, opcode == G_SLICE ? small_immediate(offset) : 0);
}

Operand weir_slice(const Builder *builder, Operand value, uint32_t offset, WeirType type) {
  Operand ready = ready_slice(builder, value, offset, type);
  return ready ? ready : weir_emit_slice(builder, value, offset, type);
}

static Operand copy_subregister(const Builder *builder, Operand value, uint32_t offset, WeirType type) {
  uint32_t subregister = weir_find_subregister(builder->function->target, offset, size_of(type));
  if (!subregister) return 0;
  Operand part =
      weir_emit_value(builder, COPY, type, bank_of(builder->function, value), with_detail(value, subregister), 0);
  value_of(builder->function, part)->definition->state |= STATE_PLAIN_COPY;
  return part;
}

// The inputs of the value's join, if they have this type and may be used in the block; or else NULL.
static const Operand *equal_pieces(const Function *function, uint32_t block, Operand value, WeirType type,
                                   uint32_t count) {
  const Instruction *join = definition_of(function, value);
  if (!join || join->opcode < G_MERGE_VALUES || join->opcode >= G_JOIN || input_count(join) != count || count == 1)
    return NULL;
  if (function->has_temporal_divergence && join->block != block) return NULL;
  return type_of(function, inputs_of(join)[0]) == type ? inputs_of(join) : NULL;
}

// The same as ready_slice, from one of those on.
static inline Operand ready_piece(const Builder *builder, Operand piece, WeirType type) {
  const Function *function = builder->function;
  Place place = {as_use(resolve(function, piece)), 0, size_of(type)};
  Operand whole = can_serve(function, place.value, type) ? place.value : 0;
  Operand deeper = may_descend(function, place.value) ? weir_trace(function, builder->before->block, &place, type) : 0;
  return deeper ? deeper : whole;
}

void weir_split(const Builder *builder, Operand value, WeirType type, Operand *parts, uint32_t count,
                bool is_selecting) {
  const Instruction *unmerge = NULL;
  const Operand *pieces = equal_pieces(builder->function, builder->before->block, value, type, count);
  bool may_be_ready = count == 1 || is_from_artifact(builder->function, value);
  uint32_t bits = size_of(type);
  for (uint32_t index = 0; index < count; index++) {
    parts[index] = pieces ? ready_piece(builder, pieces[index], type) : 0;
    if (!parts[index] && may_be_ready) parts[index] = ready_slice(builder, value, index * bits, type);
    if (!parts[index] && is_selecting && count > 1 && bits == builder->function->target->word_bits) {
      parts[index] = copy_subregister(builder, value, index * bits, type);
    }
    if (parts[index]) continue;
    if (!unmerge && divides(bits, bits_of(builder->function, value))) unmerge = weir_emit_unmerge(builder, value, type);
    parts[index] = unmerge ? as_use(unmerge->operands[index]) : weir_emit_slice(builder, value, index * bits, type);
  }
}

static uint32_t join_opcode(const Function *function, WeirType type, const Operand *parts, uint32_t count) {
  WeirType part = type_of(function, parts[0]);
  for (uint32_t index = 1; index < count; index++) {
    if (type_of(function, parts[index]) != part) return G_JOIN;
  }
  if (size_of(part) * count != size_of(type)) return G_JOIN;
  if (!weir_is_vector(type) || weir_element(part) != weir_element(type)) return G_MERGE_VALUES;
  return weir_is_vector(part) ? G_CONCAT_VECTORS : G_BUILD_VECTOR;
}

Operand weir_join(const Builder *builder, WeirType type, uint32_t bank, const Operand *parts, uint32_t count) {
  Function *function = builder->function;
  if (!count) return weir_emit_value(builder, G_IMPLICIT_DEF, type, bank, 0, 0);
  if (count == 1) return weir_slice(builder, as_use(parts[0]), 0, type);
  Instruction *join = weir_instruction_new(function, join_opcode(function, type, parts, count), 1, count + 1);
  for (uint32_t index = 0; index < count; index++) join->operands[1 + index] = as_use(parts[index]);
  join->operands[0] = value_operand(weir_value_new(function, type, bank)) | OPERAND_DEFINES;
  weir_insert(builder, join);
  return as_use(join->operands[0]);
}
