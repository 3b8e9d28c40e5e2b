#include "runtime/engine/artifacts.h"

// Some bits of a value. A width of 0 means that all are undefined.
typedef struct Place {
  Operand value;
  uint32_t offset, width;
} Place;

typedef struct Resolver {
  Builder builder;
  Function *function;
  const Instruction *unmerge;  // the last one made for the artifact in hand
} Resolver;

// Never 0, so that it is safe to divide by even for a value with no type.
static uint32_t size_of(WeirType type) { return larger(1, weir_bits(type)); }

static uint32_t bits_of(const Function *function, Operand value) { return size_of(type_of(function, value)); }

static const Instruction *definition_of(const Function *function, Operand value) {
  return value_of(function, value)->definition;
}

static bool is_defined_by(const Function *function, Operand value, uint32_t opcode) {
  return definition_of(function, value) && definition_of(function, value)->opcode == opcode;
}

static bool is_join(uint32_t opcode) { return opcode >= G_MERGE_VALUES && opcode <= G_JOIN; }
// Whether the result is made of pieces, as a join's is of its inputs and a vector of booleans of a mask's elements.
static bool has_pieces(uint32_t opcode) { return is_join(opcode) || opcode == G_FROM_MASK; }
static bool is_cast(uint32_t opcode) { return opcode >= G_BITCAST && opcode <= G_PTRTOINT; }

// Extensions and truncations of vectors work on each element, and a pointer cast may change the width.
static inline bool only_moves_bits(const Function *function, const Instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  if (opcode == G_ANYEXT || opcode == G_TRUNC) return !weir_is_vector(type_of(function, instruction->operands[0]));
  if (is_cast(opcode))
    return bits_of(function, instruction->operands[0]) == bits_of(function, instruction->operands[1]);
  return (opcode >= G_MERGE_VALUES && opcode <= G_SLICE) || opcode == G_FROM_MASK;
}

// ---- Tracing bits back

static uint32_t result_number(const Instruction *instruction, Operand value) {
  uint32_t index = operand_index(value) - operand_index(instruction->operands[0]);
  if (index < instruction->result_count && operand_index(instruction->operands[index]) == operand_index(value)) {
    return index;
  }
  for (index = 0; operand_index(instruction->operands[index]) != operand_index(value);) index++;
  return index;
}

// The input of a join that holds bit `offset`, with the width that it has left from there.
static Place piece_at(const Function *function, const Instruction *join, uint32_t offset) {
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
  return join->opcode == G_JOIN && !piece_at(function, join, offset + piece->width).width;
}

// Steps to the one operand that holds all of the place. Where uniform values may differ between lanes after a loop, an
// artifact in another block is not looked through: its operands may have changed since it ran for these lanes.
static bool descend(const Function *function, uint32_t block, Place *place) {
  const Instruction *definition = definition_of(function, place->value);
  if (!definition || !place->width || !only_moves_bits(function, definition)) return false;
  if (function->has_temporal_divergence && definition->block != block) return false;
  Place next = {resolve(function, inputs_of(definition)[0]), place->offset, 0};
  if (has_pieces(definition->opcode)) {
    next = piece_at(function, definition, place->offset);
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

static inline bool is_from_artifact(const Function *function, Operand value) {
  const Instruction *definition = definition_of(function, value);
  return definition && (is_artifact_opcode(definition->opcode) || definition->opcode == G_FROM_MASK);
}

// The same, without constants and undefined values, which have nothing behind them.
static inline bool may_descend(const Function *function, Operand value) {
  const Instruction *definition = definition_of(function, value);
  return definition && ((definition->opcode >= G_MERGE_VALUES && definition->opcode < G_IMPLICIT_DEF) ||
                        definition->opcode == G_FROM_MASK);
}

// A value that waits has no index for its type, even if the type has one.
static inline bool can_serve(const Function *function, Operand value, WeirType wanted) {
  return type_of(function, value) == wanted &&
         (value_of(function, value)->type_index || !named_type_index(function->target, wanted));
}

// Follows the place as far as it goes. Returns the deepest value on the way that is just what is wanted, or 0.
static Operand trace(const Function *function, uint32_t block, Place *place, WeirType wanted) {
  Operand exact = 0;
  while (may_descend(function, place->value) && descend(function, block, place)) {
    if (place->width && !place->offset && can_serve(function, place->value, wanted)) exact = place->value;
  }
  return exact;
}

// ---- Building artifacts

static Operand constant_slice(const Builder *builder, Place place, WeirType type, uint32_t bank) {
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
  Operand exact = may_descend(function, value) ? trace(function, builder->before->block, &place, type) : 0;
  return exact ? exact : constant_slice(builder, place, type, bank_of(function, value));
}

static Instruction *emit_unmerge(const Builder *builder, Operand value, WeirType type) {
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

static bool divides(uint32_t part, uint32_t whole) { return whole > part && whole % part == 0; }

// The plainest opcode that takes the low bits of one type to another.
static uint32_t conversion_opcode(WeirType from, WeirType to) {
  if (size_of(from) != size_of(to)) {
    if (!weir_is_scalar(from) || !weir_is_scalar(to)) return G_SLICE;
    return size_of(from) < size_of(to) ? G_ANYEXT : G_TRUNC;
  }
  if (weir_is_scalar(from) && weir_is_pointer(to)) return G_INTTOPTR;
  return weir_is_pointer(from) && weir_is_scalar(to) ? G_PTRTOINT : G_BITCAST;
}

static Operand emit_slice(const Builder *builder, Operand value, uint32_t offset, WeirType type) {
  const Function *function = builder->function;
  uint32_t bank = bank_of(function, value), bits = size_of(type);
  bool is_past_legalizing = function->stage >= STAGE_BANKED;
  // A bank of booleans holds nothing else.
  if (!is_past_legalizing && function->target->banks[bank].holds != WEIR_HOLDS_BITS) bank = 0;
  if (is_past_legalizing && divides(bits, bits_of(function, value)) && offset % bits == 0) {
    return as_use(emit_unmerge(builder, value, type)->operands[offset / bits]);
  }
  uint32_t opcode = offset ? G_SLICE : conversion_opcode(type_of(function, value), type);
  return weir_emit_value(builder, opcode, type, bank, value, opcode == G_SLICE ? small_immediate(offset) : 0);
}

Operand weir_slice(const Builder *builder, Operand value, uint32_t offset, WeirType type) {
  Operand ready = ready_slice(builder, value, offset, type);
  return ready ? ready : emit_slice(builder, value, offset, type);
}

static Operand copy_subregister(const Builder *builder, Operand value, uint32_t offset, WeirType type) {
  uint32_t subregister = weir_find_subregister(builder->function->target, offset, size_of(type));
  if (!subregister) return 0;
  Operand part =
      weir_emit_value(builder, COPY, type, bank_of(builder->function, value), with_detail(value, subregister), 0);
  value_of(builder->function, part)->definition->state |= STATE_FINAL;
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
  Operand deeper = may_descend(function, place.value) ? trace(function, builder->before->block, &place, type) : 0;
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
    if (!unmerge && divides(bits, bits_of(builder->function, value))) unmerge = emit_unmerge(builder, value, type);
    parts[index] = unmerge ? as_use(unmerge->operands[index]) : emit_slice(builder, value, index * bits, type);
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

// ---- Fetching bits into a register

// Marks a new artifact as one that is not to be traced again.
static Operand settled(const Resolver *resolver, Operand value) {
  value_of(resolver->function, value)->definition->state |= STATE_FINAL;
  return value;
}

static Operand convert_once(const Resolver *resolver, Operand value, WeirType type) {
  WeirType from = type_of(resolver->function, value);
  if (from == type) return value;
  return settled(resolver, weir_emit_value(&resolver->builder, conversion_opcode(from, type), type, 0, value, 0));
}

// Between register types of one size, or of a word at most. A typed target's rules do it in one step, since it may
// have a vector for which it has no scalar of the same size.
static Operand convert(const Resolver *resolver, Operand value, WeirType type) {
  const WeirTarget *target = resolver->function->target;
  uint32_t bits = bits_of(resolver->function, value);
  if (target->is_typed && is_in_register(resolver->function, value) && is_register_type(target, type))
    return type_of(resolver->function, value) == type ? value : emit_slice(&resolver->builder, value, 0, type);
  if (bits != size_of(type)) {
    value = convert_once(resolver, convert_once(resolver, value, weir_scalar(bits)), weir_scalar(size_of(type)));
  }
  return convert_once(resolver, value, type);
}

static WeirType working_type(const WeirTarget *target, uint32_t bits) {
  return bits <= 32 && is_register_type(target, weir_scalar(32)) ? weir_scalar(32) : weir_scalar(target->word_bits);
}

static Operand shifted(const Resolver *resolver, uint32_t opcode, Operand value, uint32_t amount) {
  WeirType type = type_of(resolver->function, value);
  if (!amount) return value;
  Operand distance = weir_emit_constant(&resolver->builder, type, 0, amount);
  return weir_emit_value(&resolver->builder, opcode, type, 0, value, distance);
}

static bool unmerges(const Function *function, const Instruction *unmerge, Operand value, WeirType type) {
  return unmerge && unmerge->opcode == G_UNMERGE_VALUES && type_of(function, unmerge->operands[0]) == type &&
         operand_index(inputs_of(unmerge)[0]) == operand_index(value);
}

// An unmerge of the value that the walk has passed in this block, or NULL.
static const Instruction *earlier_unmerge(const Function *function, uint32_t block, Operand value, WeirType type) {
  const Instruction *unmerge = function->values.items[value_of(function, value)->derived].definition;
  return unmerges(function, unmerge, value, type) && unmerge->block == block ? unmerge : NULL;
}

static Operand unmerged_part(Resolver *resolver, Operand value, WeirType type, uint32_t index) {
  const Instruction *unmerge = earlier_unmerge(resolver->function, resolver->builder.before->block, value, type);
  if (!unmerge && !unmerges(resolver->function, resolver->unmerge, value, type)) {
    Instruction *fresh = emit_unmerge(&resolver->builder, value, type);
    fresh->state |= STATE_FINAL;
    resolver->unmerge = fresh;
  }
  return as_use((unmerge ? unmerge : resolver->unmerge)->operands[index]);
}

// Whether a target is expected to merge and unmerge between these register types.
static bool is_plain_part(const WeirTarget *target, WeirType part, WeirType whole) {
  bool is_element = weir_is_vector(whole) && weir_element(whole) == part;
  bool is_words =
      size_of(part) % size_of(weir_scalar(target->word_bits)) == 0 && divides(size_of(part), size_of(whole));
  return (is_element || is_words) && is_register_type(target, part);
}

// Builds a result no wider than a word from pieces: a join's inputs, or a register's words.
static Operand combine_pieces(Resolver *resolver, Place place, WeirType type, const Instruction *join) {
  const Builder *builder = &resolver->builder;
  uint32_t word = size_of(weir_scalar(resolver->function->target->word_bits));
  WeirType working = working_type(resolver->function->target, size_of(type));
  Operand combined = 0;
  for (uint32_t done = 0, width; done < place.width; done += width) {
    uint32_t offset = place.offset + done;
    width = smaller(place.width - done, join ? piece_at(resolver->function, join, offset).width : word - offset % word);
    if (!width) break;
    Operand piece = weir_slice(builder, place.value, offset, weir_scalar(width));
    piece = weir_emit_value(builder, done + width < place.width ? G_ZEXT : G_ANYEXT, working, 0, piece, 0);
    piece = shifted(resolver, G_SHL, piece, done);
    combined = combined ? weir_emit_value(builder, G_OR, working, 0, combined, piece) : piece;
  }
  return convert(resolver, combined, type);
}

// Builds the result from equal parts, each of which is resolved in its turn.
static Operand merge_parts(Resolver *resolver, Place place, WeirType type, WeirType part) {
  const Builder *builder = &resolver->builder;
  uint32_t bits = size_of(part), count = size_of(type) / bits;
  Operand *parts = arena_allocate(resolver->function->arena, count * sizeof(Operand));
  for (uint32_t index = 0; index < count; index++) {
    uint32_t done = index * bits, width = smaller(bits, place.width - smaller(done, place.width));
    parts[index] = width
                       ? weir_slice(builder, place.value, place.offset + done, width < bits ? weir_scalar(width) : part)
                       : weir_emit_value(builder, G_IMPLICIT_DEF, part, 0, 0, 0);
    if (width && width < bits) parts[index] = weir_slice(builder, parts[index], 0, part);
  }
  return settled(resolver, weir_join(builder, type, 0, parts, count));
}

static Operand gather_from_join(Resolver *resolver, Place place, WeirType type, const Instruction *join) {
  const WeirTarget *target = resolver->function->target;
  WeirType piece = type_of(resolver->function, piece_at(resolver->function, join, place.offset).value);
  if (join->opcode == G_FROM_MASK) piece = weir_scalar(1);
  bool is_wide = size_of(type) > target->word_bits;
  bool suits_elements = is_wide ? size_of(piece) <= weir_element_bits(type) : size_of(piece) == weir_element_bits(type);
  if (suits_elements && is_plain_part(target, weir_element(type), type) && weir_is_vector(type)) {
    return merge_parts(resolver, place, type, weir_element(type));
  }
  if (!is_wide) return combine_pieces(resolver, place, type, join);
  bool suits_pieces =
      join->opcode != G_JOIN && is_plain_part(target, piece, type) && place.offset % size_of(piece) == 0;
  return merge_parts(resolver, place, type, suits_pieces ? piece : weir_scalar(target->word_bits));
}

static Operand extract_from_register(Resolver *resolver, Place place, WeirType type) {
  const WeirTarget *target = resolver->function->target;
  WeirType from = type_of(resolver->function, place.value), word = weir_scalar(target->word_bits);
  uint32_t bits = size_of(type), element_bits = size_of(weir_element(from));
  if (!place.offset && bits == size_of(from)) return convert(resolver, place.value, type);
  if (place.offset % bits == 0 && is_plain_part(target, type, from)) {
    return unmerged_part(resolver, place.value, type, place.offset / bits);
  }
  if (bits > target->word_bits) return merge_parts(resolver, place, type, word);
  if (size_of(from) > target->word_bits) {
    bool is_in_element = place.offset % element_bits + place.width <= element_bits && element_bits <= target->word_bits;
    WeirType part = is_in_element && is_plain_part(target, weir_element(from), from) ? weir_element(from) : word;
    if (place.offset % size_of(part) + place.width > size_of(part)) return combine_pieces(resolver, place, type, NULL);
    place.value = unmerged_part(resolver, place.value, part, place.offset / size_of(part));
    place.offset %= size_of(part);
  }
  if (!place.offset) return convert(resolver, place.value, type);
  Operand whole = convert(resolver, place.value, working_type(target, bits_of(resolver->function, place.value)));
  return convert(resolver, shifted(resolver, G_LSHR, whole, place.offset), type);
}

static Operand fetch_constant(Resolver *resolver, Place place, WeirType type) {
  uint32_t word = size_of(weir_scalar(resolver->function->target->word_bits));
  if (size_of(type) > word) return merge_parts(resolver, place, type, weir_scalar(word));
  return convert(resolver, constant_slice(&resolver->builder, place, weir_scalar(size_of(type)), 0), type);
}

// The join that the place spans, if its pieces are a better source than the register that it fills.
static const Instruction *join_to_gather(const Function *function, const Instruction *artifact, Place place) {
  const Instruction *join = definition_of(function, place.value);
  if (!join || !has_pieces(join->opcode)) return NULL;
  if (!is_in_register(function, place.value)) return join;
  if (function->has_temporal_divergence && join->block != artifact->block) return NULL;
  return bits_of(function, inputs_of(join)[0]) >= function->target->word_bits ? join : NULL;
}

static Operand fetch(Resolver *resolver, const Instruction *artifact, Operand result) {
  Function *function = resolver->function;
  WeirType type = type_of(function, result);
  Place place = {as_use(result), 0, size_of(type)};
  Operand ready = trace(function, artifact->block, &place, type);
  if (ready || (ready = constant_slice(&resolver->builder, place, type, 0)) != 0) return ready;
  if (is_defined_by(function, place.value, G_CONSTANT)) return fetch_constant(resolver, place, type);
  const Instruction *join = join_to_gather(function, artifact, place);
  if (join) return gather_from_join(resolver, place, type, join);
  if (!is_in_register(function, place.value)) {
    weir_fail(function, artifact, "this takes bits from a value whose type fits no register");
  }
  return extract_from_register(resolver, place, type);
}

// ---- Deciding

// Whether tracing the value back would find nothing better than the value itself.
static bool is_source(const Function *function, const Instruction *artifact, Operand value) {
  const Instruction *definition = definition_of(function, value);
  if (!is_in_register(function, value)) return false;
  if (!definition || !is_artifact_opcode(definition->opcode)) return true;
  return function->has_temporal_divergence && definition->block != artifact->block &&
         definition->opcode < G_IMPLICIT_DEF;
}

static bool is_in_final_form(const Function *function, const Instruction *artifact) {
  const WeirTarget *target = function->target;
  WeirType type = type_of(function, artifact->operands[0]);
  if (artifact->opcode == G_IMPLICIT_DEF) return true;
  if (artifact->opcode == G_CONSTANT) return false;
  Operand input = inputs_of(artifact)[0];
  if (artifact->opcode == G_JOIN || artifact->opcode == G_SLICE) return false;
  if (is_join(artifact->opcode)) return is_plain_part(target, type_of(function, input), type);
  if (!is_source(function, artifact, input)) return false;
  if (artifact->opcode == G_UNMERGE_VALUES) return is_plain_part(target, type, type_of(function, input));
  return is_cast(artifact->opcode) || larger(size_of(type), bits_of(function, input)) <= target->word_bits;
}

// The value that a join puts together again from the results of one unmerge, or 0.
static Operand rejoined_value(const Function *function, const Instruction *join) {
  const Instruction *unmerge = definition_of(function, inputs_of(join)[0]);
  if (!unmerge || unmerge->opcode != G_UNMERGE_VALUES || unmerge->result_count != input_count(join)) return 0;
  if (function->has_temporal_divergence && unmerge->block != join->block) return 0;
  for (uint32_t index = 0; index < unmerge->result_count; index++) {
    if (operand_index(unmerge->operands[index]) != operand_index(inputs_of(join)[index])) return 0;
  }
  return resolve(function, inputs_of(unmerge)[0]);
}

static void replace_result(const Resolver *resolver, Operand result, Operand replacement) {
  if (value_of(resolver->function, result)->register_class) {
    weir_emit(&resolver->builder, COPY, 1, (Operand[]){result, replacement}, 2);
  } else {
    weir_value_forward(resolver->function, operand_index(result), operand_index(replacement));
  }
}

// An artifact in final form may still repeat an unmerge, or undo one.
static bool replace_if_redundant(const Resolver *resolver, const Instruction *artifact) {
  Function *function = resolver->function;
  WeirType type = type_of(function, artifact->operands[0]);
  if (is_join(artifact->opcode)) {
    Operand whole = rejoined_value(function, artifact);
    if (whole) replace_result(resolver, artifact->operands[0], convert(resolver, whole, type));
    return whole != 0;
  }
  if (artifact->opcode != G_UNMERGE_VALUES) return false;
  const Instruction *earlier = earlier_unmerge(function, artifact->block, inputs_of(artifact)[0], type);
  if (!earlier || earlier == artifact) {
    note_derived(function, inputs_of(artifact)[0], artifact->operands[0]);
    return false;
  }
  for (uint32_t index = 0; index < artifact->result_count; index++) {
    replace_result(resolver, artifact->operands[index], as_use(earlier->operands[index]));
  }
  return true;
}

// The new parts are slices of the old join or constant, which therefore stays, under a result that waits like one that
// fits no register.
static void rebuild(Resolver *resolver, Instruction *artifact) {
  Function *function = resolver->function;
  Operand result = artifact->operands[0],
          waiting = value_operand(weir_value_new(function, type_of(function, result), 0));
  value_of(function, waiting)->type_index = 0;
  value_of(function, waiting)->definition = artifact;
  value_of(function, result)->definition = NULL;
  artifact->operands[0] = waiting | OPERAND_DEFINES;
  resolver->builder.before = artifact->next;
  replace_result(resolver, result, fetch(resolver, artifact, waiting));
}

// Whether fetching its result has only built the artifact again, as it does for one that an earlier run settled.
static bool is_built_again(const Function *function, const Instruction *artifact, Operand fetched) {
  const Instruction *again = definition_of(function, fetched);
  return again == artifact->previous && again->opcode == artifact->opcode && artifact->operand_count == 2 &&
         again->operand_count == 2 && again->operands[1] == artifact->operands[1] &&
         !value_of(function, fetched)->uses && again->state & STATE_FINAL && !(again->state & STATE_LEGAL);
}

Resolution weir_resolve_artifact(Function *function, Instruction *artifact) {
  if (artifact->opcode == G_CONSTANT && bits_of(function, artifact->operands[0]) <= 64) {
    return is_in_register(function, artifact->operands[0]) ? ARTIFACT_STAYS : ARTIFACT_WAITS;
  }
  if (artifact->opcode < G_IMPLICIT_DEF && !only_moves_bits(function, artifact)) return ARTIFACT_STAYS;
  if (!is_in_register(function, artifact->operands[0])) return ARTIFACT_WAITS;
  Resolver resolver = {builder_before(function, artifact, artifact), function, NULL};
  if (artifact->state & STATE_FINAL || is_in_final_form(function, artifact)) {
    if (!replace_if_redundant(&resolver, artifact)) return ARTIFACT_STAYS;
  } else if (is_join(artifact->opcode) || artifact->opcode == G_CONSTANT) {
    rebuild(&resolver, artifact);
    return ARTIFACT_REPLACED;
  } else {
    for (uint32_t index = 0; index < artifact->result_count; index++) {
      Operand result = artifact->operands[index];
      if (!value_of(function, result)->uses) continue;
      Operand fetched = fetch(&resolver, artifact, result);
      if (is_built_again(function, artifact, fetched)) {
        weir_erase(function, artifact->previous);
        return ARTIFACT_STAYS;
      }
      replace_result(&resolver, result, fetched);
    }
  }
  weir_erase(function, artifact);
  return ARTIFACT_REPLACED;
}
