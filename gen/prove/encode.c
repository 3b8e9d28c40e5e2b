// Runs a lifted function on terms instead of numbers. It must be one straight line that leaves the execution mask as
// it is and does not touch memory.
#include "gen/probe/survey.h"
#include "gen/prove/terms.h"

enum { LANE_BITS = 8, MAX_OPAQUE_WORDS = 64 };

typedef struct RegisterWrite {
  uint32_t offset;
  Symbolic value;
} RegisterWrite;

typedef struct Effect {
  int64_t tag;
  ARRAY(Symbolic) parts;
} Effect;

typedef struct Encoder {
  Query *query;
  const WeirMeanings *meanings;
  const Lifted *lifted;
  const Function *function;
  Symbolic *values;
  ARRAY(RegisterWrite) writes;
  ARRAY(Effect) effects;
  Claim *claim;
  bool reads_inactive_lanes;
} Encoder;

static _Noreturn void give_up(const Encoder *encoder) { longjmp(encoder->query->stop, ENCODING_GIVES_UP); }

// ---- Lanes

static Symbolic active_mask(const Encoder *encoder) { return plain("active", encoder->query->lanes); }

static Symbolic own_bit(Query *query, Symbolic mask) {
  Term lane = resized(query, plain("$lane", LANE_BITS), mask.width, false).bits;
  mask.bits = term(query, mask.width, "(bvlshr %s %s)", mask.bits, lane);
  if (mask.undefined) mask.undefined = term(query, mask.width, "(bvlshr %s %s)", mask.undefined, lane);
  return bits_at(query, mask, 0, 1);
}

static Term is_set(Query *query, Symbolic bit) { return term(query, 0, "(= %s #b1)", bits_at(query, bit, 0, 1).bits); }

static Symbolic from_lane(Query *query, Symbolic value, Term lane) {
  return (Symbolic){in_lane(query, value.bits, value.width, lane), in_lane(query, value.undefined, value.width, lane),
                    value.width};
}

// Unless it has to be exact, the mask is one that has this lane's bit right, and none for inactive lanes.
static Term ballot(const Encoder *encoder, Term bit) {
  Query *query = encoder->query;
  Symbolic mask = {0};
  if (!varies(bit)) return term(query, query->lanes, "(ite (= %s #b1) active (_ bv0 %u))", bit, query->lanes);
  for (uint32_t lane = 0; lane < query->lanes && query->is_exact; lane++)
    mask = joined(query, mask, plain(in_lane(query, bit, 1, number_term(query, LANE_BITS, lane)), 1));
  if (!query->is_exact) {
    mask = plain(unknown(query, query->lanes, bit), query->lanes);
    assume(query, text_of(query, "(= %s %s)", own_bit(query, mask).bits, bit));
    query->has_abstracted = true;
  }
  return term(query, query->lanes, "(bvand %s active)", mask.bits);
}

// ---- Operands

// NOLINTNEXTLINE(misc-no-recursion): each level looks at fewer writes.
static Symbolic read_bits(const Encoder *encoder, uint32_t offset, uint32_t width, uint32_t writes, bool is_scalar) {
  Query *query = encoder->query;
  Symbolic result = {0};
  while (writes &&
         (encoder->writes.items[writes - 1].offset >= offset + width ||
          encoder->writes.items[writes - 1].offset + encoder->writes.items[writes - 1].value.width <= offset)) {
    writes--;
  }
  for (uint32_t word = offset / 32; !writes && 32 * word < offset + width; word++) {
    Term key = text_of(query, "register %u", word);
    result =
        joined(query, result, plain(is_scalar ? unknown(query, 32, key) : unknown_in_each_lane(query, 32, key), 32));
  }
  if (!writes) return bits_at(query, result, offset % 32, width);
  const RegisterWrite *last = &encoder->writes.items[writes - 1];
  uint32_t start = larger(offset, last->offset), end = smaller(offset + width, last->offset + last->value.width);
  if (offset < start) result = read_bits(encoder, offset, start - offset, writes - 1, is_scalar);
  result = joined(query, result, bits_at(query, last->value, start - last->offset, end - start));
  return end < offset + width
             ? joined(query, result, read_bits(encoder, end, offset + width - end, writes - 1, is_scalar))
             : result;
}

static const WeirRegisterInfo *register_of(const Encoder *encoder, Operand operand) {
  if (!is_physical(operand) || !operand_index(operand)) give_up(encoder);
  return &encoder->function->target->registers[operand_index(operand)];
}

static uint32_t width_of(const Encoder *encoder, Operand operand) {
  uint32_t width = weir_operand_bits(encoder->function, operand);
  if (!width) give_up(encoder);
  return width;
}

static Symbolic read(const Encoder *encoder, Operand operand) {
  const WeirTarget *target = encoder->function->target;
  if (!is_value(operand)) {
    const WeirRegisterInfo *info = register_of(encoder, operand);
    return read_bits(encoder, info->offset, width_of(encoder, operand), encoder->writes.count,
                     target->banks[info->bank].is_uniform);
  }
  Symbolic *whole = &encoder->values[operand_index(operand)];
  if (!whole->width) *whole = garbage(encoder->query, width_of(encoder, value_operand(operand_index(operand))));
  const WeirSubregisterInfo *part = &target->subregisters[operand_detail(operand)];
  return operand_detail(operand) ? bits_at(encoder->query, *whole, part->offset, part->bits) : *whole;
}

static void write_register(Encoder *encoder, Operand physical, Symbolic value) {
  const WeirTarget *target = encoder->function->target;
  const WeirRegisterInfo *info = register_of(encoder, physical),
                         *mask = &target->registers[encoder->meanings->target->execution_mask];
  uint32_t width = width_of(encoder, physical);
  if (encoder->meanings->target->execution_mask && info->offset < mask->offset + mask->bits &&
      mask->offset < info->offset + width)
    give_up(encoder);
  if (target->banks[info->bank].is_uniform) value = from_lane(encoder->query, value, "first");
  PUSH(encoder->query->arena, encoder->writes, (RegisterWrite){info->offset, bits_at(encoder->query, value, 0, width)});
}

// A scalar register takes the first active lane's value, and a vector register nothing in inactive lanes. What a
// meaning computes on its way is in neither.
static void write(Encoder *encoder, Operand destination, Symbolic value) {
  Query *query = encoder->query;
  if (!is_value(destination)) {
    write_register(encoder, destination, value);
    return;
  }
  const WeirBankInfo *banks = encoder->function->target->banks,
                     *bank = &banks[value_of(encoder->function, destination)->bank];
  uint32_t width = width_of(encoder, destination);
  if (operand_detail(destination)) give_up(encoder);
  value = value.width == 1 ? resized(query, value, width, false) : bits_at(query, value, 0, width);
  if (operand_index(destination) < encoder->lifted->original_values && bank->holds != WEIR_HOLDS_LANE_MASK) {
    if (banks[bank->storage].is_uniform) {
      value = from_lane(query, value, "first");
    } else if (encoder->reads_inactive_lanes) {
      value = either(query, is_set(query, own_bit(query, active_mask(encoder))), value, garbage(query, width));
    }
  }
  encoder->values[operand_index(destination)] = value;
}

// ---- Primitives

static Symbolic compute_elements(const Encoder *encoder, const Instruction *instruction, Primitive primitive,
                                 uint32_t result_index) {
  const Function *function = encoder->function;
  WeirType type = type_of(function, instruction->operands[result_index]);
  Operation operation = {.primitive = primitive,
                         .width = weir_element_bits(type),
                         .is_from_input = !instruction->depth,
                         .result = result_index};
  Symbolic result = {0};
  if (!type) give_up(encoder);
  for (uint32_t element = 0; element < weir_length(type); element++) {
    Symbolic inputs[3] = {{0}};
    for (uint32_t index = 0, count = 0; index < input_count(instruction); index++) {
      Operand input = inputs_of(instruction)[index];
      uint32_t width = weir_element_bits(type_of(function, input));
      if (!is_value(input)) operation.immediate = integer_of(function, input);
      if (is_value(input) && count < 3)
        inputs[count++] =
            bits_at(encoder->query, read(encoder, input), element * width % width_of(encoder, input), width);
    }
    if (!inputs[0].width) give_up(encoder);
    result = joined(encoder->query, result,
                    (primitive < DO_FADD ? encode_integer : encode_float)(encoder->query, &operation, inputs));
  }
  return result;
}

static Symbolic constant(const Encoder *encoder, Operand number, uint32_t width) {
  Symbolic result = {0};
  for (uint32_t at = 0; at < width; at += 64) {
    uint32_t step = smaller(64, width - at);
    result = joined(encoder->query, result,
                    plain(number_term(encoder->query, step, weir_immediate_bits(encoder->function, number, at)), step));
  }
  return result;
}

static Symbolic select_elements(const Encoder *encoder, const Operand *operands) {
  Query *query = encoder->query;
  Symbolic conditions = read(encoder, operands[1]), result = {0};
  uint32_t length = weir_length(type_of(encoder->function, operands[1])),
           width = width_of(encoder, operands[0]) / length;
  for (uint32_t element = 0; element < length; element++) {
    Symbolic bit = bits_at(query, conditions, element * (conditions.width / length), 1);
    Symbolic chosen =
        either(query, is_set(query, bit), bits_at(query, read(encoder, operands[2]), element * width, width),
               bits_at(query, read(encoder, operands[3]), element * width, width));
    result = joined(query, result, unless_vague(query, is_vague(query, bit), chosen));
  }
  return result;
}

static Symbolic index_vector(const Encoder *encoder, const Operand *operands, bool inserts) {
  Query *query = encoder->query;
  Symbolic vector = read(encoder, operands[1]), index = read(encoder, operands[inserts ? 3 : 2]), updated = {0};
  uint32_t width = width_of(encoder, operands[inserts ? 2 : 0]);
  int64_t known = 0;
  if (!inserts && is_constant(encoder->function, operands[2], &known) && (uint64_t)known < vector.width / width)
    return bits_at(query, vector, (uint32_t)known * width, width);
  Symbolic found = garbage(query, width);
  index = resized(query, index, larger(index.width, 32), false);
  for (uint32_t element = 0; element < vector.width / width; element++) {
    Term is_here = term(query, 0, "(= %s %s)", index.bits, number_term(query, index.width, element));
    Symbolic old = bits_at(query, vector, element * width, width);
    if (inserts) updated = joined(query, updated, either(query, is_here, read(encoder, operands[2]), old));
    if (!inserts) found = either(query, is_here, old, found);
  }
  if (inserts)
    found = unless_poison(
        query, term(query, 0, "(bvuge %s %s)", index.bits, number_term(query, index.width, vector.width / width)),
        updated);
  return unless_vague(query, is_vague(query, index), found);
}

static Symbolic asserted(const Encoder *encoder, const Operand *operands, bool is_signed) {
  Query *query = encoder->query;
  Symbolic value = read(encoder, operands[1]);
  uint32_t kept = larger(1, smaller(value.width, (uint32_t)integer_of(encoder->function, operands[2])));
  Term extended = resized(query, bits_at(query, value, 0, kept), value.width, is_signed).bits;
  return unless_vague(query, term(query, 0, "(distinct %s %s)", extended, value.bits), value);
}

static Symbolic probe_input(const Encoder *encoder, const Instruction *source, uint32_t width) {
  Query *query = encoder->query;
  uint64_t number = (uint64_t)integer_of(encoder->function, source->operands[1]) - PROBE_TAG - 1;
  Term key = text_of(query, "input %llu", (unsigned long long)number);
  Symbolic input =
      plain(source->operand_count > 2 ? unknown_in_each_lane(query, width, key) : unknown(query, width, key), width);
  while (encoder->claim->inputs.count <= number) PUSH(query->arena, encoder->claim->inputs, (Symbolic){0});
  return encoder->claim->inputs.items[number] = input;
}

// As in the simulator, it is a function of 64-bit words, and of each of its result's words apart.
static Symbolic opaque_function(const Encoder *encoder, const Instruction *instruction, uint32_t width) {
  Query *query = encoder->query;
  Symbolic words[MAX_OPAQUE_WORDS], all = {0}, result = {0};
  uint32_t count = 0;
  if (integer_of(encoder->function, instruction->operands[1]) > PROBE_TAG)
    return probe_input(encoder, instruction, width);
  for (uint32_t index = 1; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    Symbolic input =
        operand_kind(operand) == OPERAND_IMMEDIATE ? constant(encoder, operand, 64) : read(encoder, operand);
    if (input.undefined) all = joined(query, all, input);
    for (uint32_t at = 0; at < input.width; at += 64) {
      if (count == MAX_OPAQUE_WORDS) give_up(encoder);
      words[count++] = resized(query, bits_at(query, input, at, smaller(64, input.width - at)), 64, false);
    }
  }
  for (uint32_t at = 0; at < width; at += 32)
    result = joined(query, result, plain(some_function(query, 32, text_of(query, "opaque %u", at), words, count), 32));
  return unless_vague(query, is_vague(query, all), bits_at(query, result, 0, width));
}

static Symbolic read_lane(const Encoder *encoder, const Operand *operands) {
  Query *query = encoder->query;
  Symbolic lane = resized(query, read(encoder, operands[2]), 64, false);
  Symbolic value = from_lane(query, read(encoder, operands[1]), bits_at(query, lane, 0, LANE_BITS).bits);
  value = unless_poison(query, term(query, 0, "(bvuge %s %s)", lane.bits, number_term(query, 64, query->lanes)), value);
  return unless_vague(query, is_vague(query, lane), value);
}

static Symbolic across_lanes(const Encoder *encoder, const Instruction *instruction, Primitive primitive,
                             uint32_t width) {
  Query *query = encoder->query;
  const Operand *operands = instruction->operands;
  switch (primitive) {
    case DO_LANE_ID: return resized(query, plain("$lane", LANE_BITS), width, false);
    case DO_LANE_BIT: return own_bit(query, read(encoder, operands[1]));
    case DO_FIRST_LANE: return from_lane(query, read(encoder, operands[1]), "first");
    case DO_READ_LANE: return read_lane(encoder, operands);
    case DO_MASK_SAVE: return own_bit(query, active_mask(encoder));
    case DO_BALLOT: {
      Symbolic bit = bits_at(query, read(encoder, operands[1]), 0, 1);
      return resized(
          query,
          (Symbolic){ballot(encoder, bit.bits), bit.undefined ? ballot(encoder, bit.undefined) : NULL, query->lanes},
          width, false);
    }
    default:
      if (primitive > DO_ARGUMENTS) give_up(encoder);
      return plain(unknown(query, width, text_of(query, "launch %d", primitive)), width);
  }
}

static Symbolic move_bits(const Encoder *encoder, const Instruction *instruction, Primitive primitive,
                          uint32_t result_index) {
  Query *query = encoder->query;
  const Operand *operands = instruction->operands;
  uint32_t width = width_of(encoder, operands[result_index]);
  Symbolic all = {0};
  switch (primitive) {
    case DO_CONSTANT:
    case DO_FCONSTANT: return constant(encoder, operands[1], width);
    case DO_IMPLICIT_DEF: return garbage(query, width);
    case DO_UNMERGE_VALUES:
      return bits_at(query, read(encoder, inputs_of(instruction)[0]), result_index * width, width);
    case DO_SLICE:
      return bits_at(query, read(encoder, operands[1]), (uint32_t)integer_of(encoder->function, operands[2]), width);
    case DO_SELECT: return select_elements(encoder, operands);
    case DO_EXTRACT_VECTOR_ELT:
    case DO_INSERT_VECTOR_ELT: return index_vector(encoder, operands, primitive == DO_INSERT_VECTOR_ELT);
    case DO_ASSERT_ZEXT:
    case DO_ASSERT_SEXT: return asserted(encoder, operands, primitive == DO_ASSERT_SEXT);
    case DO_OPAQUE: return opaque_function(encoder, instruction, width);
    default:
      if (primitive < DO_BITCAST || primitive > DO_JOIN) give_up(encoder);
      for (uint32_t index = 1; index < instruction->operand_count; index++)
        all = joined(query, all, read(encoder, operands[index]));
      return bits_at(query, all, 0, width);
  }
}

static void record_effect(Encoder *encoder, const Instruction *instruction) {
  Effect effect = {.tag = integer_of(encoder->function, instruction->operands[0])};
  for (uint32_t index = 1; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    Symbolic part =
        operand_kind(operand) == OPERAND_IMMEDIATE ? constant(encoder, operand, 32) : read(encoder, operand);
    for (uint32_t at = 0; at < part.width; at += 32)
      PUSH(encoder->query->arena, effect.parts,
           resized(encoder->query, bits_at(encoder->query, part, at, smaller(32, part.width - at)), 32, false));
  }
  PUSH(encoder->query->arena, encoder->effects, effect);
}

static void encode_instruction(Encoder *encoder, const Instruction *instruction) {
  Primitive primitive = encoder->lifted->primitives[instruction->opcode];
  if (primitive == DO_RETURN) return;
  if (primitive == DO_EFFECT) record_effect(encoder, instruction);
  if (primitive > DO_EFFECT || primitive == DO_MASK_RESTORE || instruction->flags & FLAG_IN_ALL_LANES) give_up(encoder);
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    Operand result = instruction->operands[index];
    if (primitive == DO_COPY) {
      write(encoder, result, read(encoder, instruction->operands[1]));
    } else if (primitive >= DO_LANE_ID) {
      write(encoder, result, across_lanes(encoder, instruction, primitive, width_of(encoder, result)));
    } else {
      write(encoder, result,
            (primitive < DO_CONSTANT ? compute_elements : move_bits)(encoder, instruction, primitive, index));
    }
  }
}

// ---- Functions

// The last block is the description's start of a wave. What it stores is left unknown, as all memory is.
static void encode_function(Encoder *encoder) {
  const Function *function = encoder->function = encoder->lifted->function;
  const WeirRegisterInfo *mask = &function->target->registers[encoder->meanings->target->execution_mask];
  if (function->blocks.count != 2) give_up(encoder);
  encoder->values = NEW_ARRAY(encoder->query->arena, Symbolic, function->values.count);
  if (encoder->meanings->target->execution_mask)
    PUSH(encoder->query->arena, encoder->writes,
         (RegisterWrite){mask->offset, resized(encoder->query, active_mask(encoder), mask->bits, false)});
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0))
    encoder->reads_inactive_lanes |= encoder->lifted->primitives[instruction->opcode] == DO_READ_LANE;
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 1)) {
    if (instruction->result_count) encode_instruction(encoder, instruction);
  }
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) encode_instruction(encoder, instruction);
}

static void declare_lanes(Query *query) {
  weir_put_format(
      &query->text,
      "(declare-const $lane (_ BitVec %d))(declare-const first (_ BitVec %d))(declare-const active (_ BitVec %u))\n",
      LANE_BITS, LANE_BITS, query->lanes);
}

// Most formulas have no need to know that the lane is active, or which is the first. They are then the same
// for any number of lanes.
static void constrain_lanes(Query *query, const char *conditions) {
  Term all = text_of(query, "%s%s", weir_buffer_string(&query->bindings), conditions);
  if (!strstr(all, "active") && !strstr(all, "$lane") && !query->reads_lanes) return;
  if (!query->reads_lanes) declare_lanes(query);
  Term lane = own_bit(query, plain("active", query->lanes)).bits,
       first = resized(query, plain("first", LANE_BITS), query->lanes, false).bits;
  assume(query,
         text_of(query, "(bvult $lane (_ bv%u %d)) (= %s #b1) (bvule first $lane)", query->lanes, LANE_BITS, lane));
  assume(query, text_of(query, "(= (bvand active (bvneg active)) (bvshl (_ bv1 %u) %s))", query->lanes, first));
}

static void compare_effects(const Encoder *first, const Encoder *second) {
  Query *query = first->query;
  Buffer differences = {.arena = query->arena};
  if (first->effects.count != second->effects.count) give_up(first);
  for (uint32_t index = 0; index < first->effects.count; index++) {
    const Effect *a = &first->effects.items[index], *b = &second->effects.items[index];
    if (a->tag != b->tag || a->parts.count != b->parts.count) give_up(first);
    for (const Symbolic *expected = a->parts.items, *actual = b->parts.items;
         expected != a->parts.items + a->parts.count; expected++, actual++) {
      if (!strcmp(expected->bits, actual->bits) || !strcmp(undefined_bits(query, *expected), ones_term(query, 32)))
        continue;
      Term open = undefined_bits(query, *expected);
      weir_put_format(&differences, " (distinct (bvor %s %s) (bvor %s %s))", expected->bits, open, actual->bits, open);
    }
  }
  if (!differences.length) return;
  constrain_lanes(query, weir_buffer_string(&differences));
  first->claim->text = claim_any(query, weir_buffer_string(&differences));
}

bool encode_difference(Query *query, const WeirMeanings *meanings, const Lifted *reference, const Lifted *candidate,
                       Claim *claim) {
  int stopped = setjmp(query->stop);
  if (stopped == ENCODING_GIVES_UP) return false;
  query->reads_lanes = stopped == ENCODING_NEEDS_LANES;
  query->text = query->bindings = (Buffer){.arena = query->arena};
  query->numbers = (HashSet){0};
  query->makeups.count = 0;
  query->count = query->depth = 0;
  query->lanes = reference->function->subtarget->lanes;
  *claim = (Claim){0};
  if (query->reads_lanes) declare_lanes(query);
  Encoder first = {.query = query, .meanings = meanings, .lifted = reference, .claim = claim}, second = first;
  second.lifted = candidate;
  query->is_reference = true;
  encode_function(&first);
  query->is_reference = false;
  encode_function(&second);
  compare_effects(&first, &second);
  return true;
}
