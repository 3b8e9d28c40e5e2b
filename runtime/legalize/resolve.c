#include "runtime/legalize/resolve.h"

#include "runtime/ir/tracing.h"

typedef struct Resolver {
  Builder builder;
  Function *function;
  Map *unmerges;
  const Instruction *unmerge;  // the last one made for the artifact in hand
} Resolver;

// ---- Fetching bits into a register

// Marks a new artifact as one that is not to be traced again.
static Operand mark_resolved(const Resolver *resolver, Operand value) {
  value_of(resolver->function, value)->definition->state |= STATE_RESOLVED;
  return value;
}

static Operand convert_once(const Resolver *resolver, Operand value, WeirType type) {
  WeirType from = type_of(resolver->function, value);
  if (from == type) return value;
  return mark_resolved(resolver,
                       weir_emit_value(&resolver->builder, weir_conversion_opcode(from, type), type, 0, value, 0));
}

// Between register types of one size, or of a word at most. A typed target's rules do it in one step, since it may
// have a vector for which it has no scalar of the same size.
static Operand convert(const Resolver *resolver, Operand value, WeirType type) {
  const WeirTarget *target = resolver->function->target;
  uint32_t bits = bits_of(resolver->function, value);
  if (target->is_typed && is_in_register(resolver->function, value) && is_register_type(target, type))
    return type_of(resolver->function, value) == type ? value : weir_emit_slice(&resolver->builder, value, 0, type);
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

static bool is_unmerge_of(const Function *function, const Instruction *unmerge, Operand value, WeirType type) {
  return unmerge && unmerge->opcode == G_UNMERGE_VALUES && type_of(function, unmerge->operands[0]) == type &&
         operand_index(inputs_of(unmerge)[0]) == operand_index(value);
}

// An unmerge of the value that the walk has passed in this block, or NULL.
static const Instruction *earlier_unmerge(const Resolver *resolver, uint32_t block, Operand value, WeirType type) {
  const Function *function = resolver->function;
  const Instruction *unmerge = function->values.items[map_get(resolver->unmerges, operand_index(value))].definition;
  return is_unmerge_of(function, unmerge, value, type) && unmerge->block == block ? unmerge : NULL;
}

static Operand unmerged_part(Resolver *resolver, Operand value, WeirType type, uint32_t index) {
  const Instruction *unmerge = earlier_unmerge(resolver, resolver->builder.before->block, value, type);
  if (!unmerge && !is_unmerge_of(resolver->function, resolver->unmerge, value, type)) {
    Instruction *fresh = weir_emit_unmerge(&resolver->builder, value, type);
    fresh->state |= STATE_RESOLVED;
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
    width = smaller(place.width - done,
                    join ? weir_piece_at(resolver->function, join, offset).width : word - offset % word);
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
  return mark_resolved(resolver, weir_join(builder, type, 0, parts, count));
}

static Operand gather_from_join(Resolver *resolver, Place place, WeirType type, const Instruction *join) {
  const WeirTarget *target = resolver->function->target;
  WeirType piece = type_of(resolver->function, weir_piece_at(resolver->function, join, place.offset).value);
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
  return convert(resolver, weir_constant_slice(&resolver->builder, place, weir_scalar(size_of(type)), 0), type);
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
  Operand ready = weir_trace(function, artifact->block, &place, type);
  if (ready || (ready = weir_constant_slice(&resolver->builder, place, type, 0)) != 0) return ready;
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
static bool try_replace_redundant(const Resolver *resolver, const Instruction *artifact) {
  Function *function = resolver->function;
  WeirType type = type_of(function, artifact->operands[0]);
  if (is_join(artifact->opcode)) {
    Operand whole = rejoined_value(function, artifact);
    if (whole) replace_result(resolver, artifact->operands[0], convert(resolver, whole, type));
    return whole != 0;
  }
  if (artifact->opcode != G_UNMERGE_VALUES) return false;
  const Instruction *earlier = earlier_unmerge(resolver, artifact->block, inputs_of(artifact)[0], type);
  if (!earlier || earlier == artifact) {
    map_set(function->arena, resolver->unmerges, operand_index(inputs_of(artifact)[0]),
            operand_index(artifact->operands[0]));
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

// Whether fetching its result has only built the artifact again, as it does for one that an earlier run resolved.
static bool is_built_again(const Function *function, const Instruction *artifact, Operand fetched) {
  const Instruction *again = definition_of(function, fetched);
  return again == artifact->previous && again->opcode == artifact->opcode && artifact->operand_count == 2 &&
         again->operand_count == 2 && again->operands[1] == artifact->operands[1] &&
         !value_of(function, fetched)->uses && again->state & STATE_RESOLVED && !(again->state & STATE_LEGAL);
}

Resolution weir_resolve_artifact(Function *function, Map *unmerges, Instruction *artifact) {
  if (artifact->opcode == G_CONSTANT && bits_of(function, artifact->operands[0]) <= 64) {
    return is_in_register(function, artifact->operands[0]) ? ARTIFACT_STAYS : ARTIFACT_WAITS;
  }
  if (artifact->opcode < G_IMPLICIT_DEF && !only_moves_bits(function, artifact)) return ARTIFACT_STAYS;
  if (!is_in_register(function, artifact->operands[0])) return ARTIFACT_WAITS;
  Resolver resolver = {builder_before(function, artifact, artifact), function, unmerges, NULL};
  if (artifact->state & STATE_RESOLVED || is_in_final_form(function, artifact)) {
    if (!try_replace_redundant(&resolver, artifact)) return ARTIFACT_STAYS;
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
