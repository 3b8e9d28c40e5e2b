// Only the reference's undefined bits matter. The candidate has garbage in their place, which the solver may choose.
#include "gen/prove/encode.h"

#include "gen/prove/accesses.h"
#include "gen/prove/queries.h"

#define WAVE (&encoder->encoding->wave)
#define TERMS (encoder->encoding->wave.terms)
#define PATH (encoder->encoding->path)
#define TRACE (&encoder->encoding->traces[encoder->side])

enum { WIDEST = 4096, TAG_BARRIER = TAG_KILL - 1, TAG_DESTINATION = TAG_KILL - 2 };

typedef struct RegisterWrite {
  uint32_t offset;
  Element value;
} RegisterWrite;

// Where the table of addresses holds one.
typedef struct TableEntry {
  Term place, address;
} TableEntry;

typedef struct Encoder {
  Encoding *encoding;
  uint32_t side;
  const Lifted *lifted;
  const Function *function;
  Element *values;
  ARRAY(RegisterWrite) writes;
  ARRAY(TableEntry) entries;
  Term flushes[MAX_ELEMENT_BITS / 16 + 1];  // by a sixteenth of a float's width
  Term has_left, destination;               // of the block
  bool is_updating;
  jmp_buf *stop;
} Encoder;

static _Noreturn void give_up(const Encoder *encoder) { longjmp(*encoder->stop, 1); }

static Element plain(const Encoder *encoder, Term bits) { return defined(WAVE, bits); }

static Element garbage(const Encoder *encoder, uint32_t width, bool varies) {
  uint64_t name = hash_more(NAME_OF_GARBAGE, ++encoder->encoding->garbage_count);
  return (Element){wave_unknown(WAVE, width, name, varies), all_ones(WAVE, width)};
}

static Element appended(const Encoder *encoder, Element low, Element high) {
  return low.bits ? joined(WAVE, low, high) : high;
}

// What lies beyond the end is garbage.
static Element bits_at(const Encoder *encoder, Element whole, uint32_t offset, uint32_t width) {
  if (offset >= whole.bits->width) return garbage(encoder, width, whole.bits->flags & TERM_VARIES);
  return any_extended(WAVE, field(WAVE, whole, offset, smaller(width, whole.bits->width - offset)), width);
}

static Element from_lane(const Encoder *encoder, Element value, Term lane) {
  return (Element){in_lane(WAVE, value.bits, lane), in_lane(WAVE, value.undefined, lane)};
}

static Element in_active_lanes(const Encoder *encoder, Element value) {
  if (!WAVE->reads_any_lane) return value;
  return chosen(WAVE, plain(encoder, lane_bit(WAVE, WAVE->active)), value, garbage(encoder, value.bits->width, true));
}

// ---- Operands

static uint32_t width_of(const Encoder *encoder, Operand operand) {
  uint32_t width = weir_operand_bits(encoder->function, operand);
  if (!width || width > WIDEST) give_up(encoder);
  return width;
}

static Term immediate_term(const Encoder *encoder, Operand number, uint32_t width) {
  Term result = immediate_shadow(PATH, encoder->function, number);
  if (result) return resized_term(TERMS, result, width, true);
  if (operand_kind(number) != OPERAND_IMMEDIATE && operand_kind(number) != OPERAND_WIDE) give_up(encoder);
  for (uint32_t at = 0; at < width; at += 64)
    result = pair_term(TERMS, result,
                       number_term(TERMS, smaller(64, width - at), weir_immediate_bits(encoder->function, number, at)));
  return result;
}

static int64_t fixed_immediate(const Encoder *encoder, Operand number) {
  return (int64_t)fix_number(PATH, immediate_term(encoder, number, 64));
}

static bool overlaps(const RegisterWrite *write, uint32_t offset, uint32_t width) {
  return write->offset < offset + width && offset < write->offset + write->value.bits->width;
}

// NOLINTNEXTLINE(misc-no-recursion): each level looks at fewer writes.
static Element read_bits(const Encoder *encoder, uint32_t offset, uint32_t width, uint32_t writes, bool varies) {
  Element result = {0};
  while (writes && !overlaps(&encoder->writes.items[writes - 1], offset, width)) writes--;
  for (uint32_t word = offset / 32; !writes && 32 * word < offset + width; word++)
    result =
        appended(encoder, result, plain(encoder, wave_unknown(WAVE, 32, hash_more(NAME_OF_REGISTER, word), varies)));
  if (!writes && !result.bits) give_up(encoder);
  if (!writes) return field(WAVE, result, offset % 32, width);
  const RegisterWrite *last = &encoder->writes.items[writes - 1];
  uint32_t start = larger(offset, last->offset), end = smaller(offset + width, last->offset + last->value.bits->width);
  if (offset < start) result = read_bits(encoder, offset, start - offset, writes - 1, varies);
  result = appended(encoder, result, field(WAVE, last->value, start - last->offset, end - start));
  return end < offset + width ? joined(WAVE, result, read_bits(encoder, end, offset + width - end, writes - 1, varies))
                              : result;
}

static const WeirRegisterInfo *register_of(const Encoder *encoder, Operand operand) {
  if (!is_physical(operand) || !operand_index(operand)) give_up(encoder);
  return &encoder->function->target->registers[operand_index(operand)];
}

static Element read_operand(const Encoder *encoder, Operand operand) {
  const WeirTarget *target = encoder->function->target;
  if (!is_value(operand)) {
    const WeirRegisterInfo *info = register_of(encoder, operand);
    return read_bits(encoder, info->offset, width_of(encoder, operand), encoder->writes.count,
                     !target->banks[info->bank].is_uniform);
  }
  Element *whole = &encoder->values[operand_index(operand)];
  if (!whole->bits) *whole = garbage(encoder, width_of(encoder, value_operand(operand_index(operand))), true);
  const WeirSubregisterInfo *part = &target->subregisters[operand_detail(operand)];
  return operand_detail(operand) ? bits_at(encoder, *whole, part->offset, part->bits) : *whole;
}

static Element read_bit(const Encoder *encoder, Operand operand) {
  return field(WAVE, read_operand(encoder, operand), 0, 1);
}

static void write_register(Encoder *encoder, Operand physical, Element value) {
  const WeirTarget *target = encoder->function->target;
  const WeirRegisterInfo *info = register_of(encoder, physical), *mask = &target->registers[target->execution_mask];
  if (target->banks[info->bank].is_uniform) value = from_lane(encoder, value, WAVE->first);
  RegisterWrite write = {info->offset, bits_at(encoder, value, 0, width_of(encoder, physical))};
  if (target->execution_mask && overlaps(&write, mask->offset, mask->bits)) give_up(encoder);
  PUSH(PATH->arena, encoder->writes, write);
}

// A scalar register takes the first active lane's value, and a vector register nothing in inactive lanes. What a
// meaning computes on its way is in neither.
static void write_operand(Encoder *encoder, Operand destination, Element value) {
  if (encoder->side) value = plain(encoder, value.bits);
  if (!is_value(destination)) {
    write_register(encoder, destination, value);
    return;
  }
  const WeirBankInfo *banks = encoder->function->target->banks,
                     *bank = &banks[value_of(encoder->function, destination)->bank];
  uint32_t width = width_of(encoder, destination);
  if (operand_detail(destination)) give_up(encoder);
  value = value.bits->width == 1 ? resized(WAVE, value, width, false) : bits_at(encoder, value, 0, width);
  if (operand_index(destination) < encoder->lifted->original_values && bank->holds != WEIR_HOLDS_LANE_MASK) {
    if (banks[bank->storage].is_uniform) {
      value = from_lane(encoder, value, WAVE->first);
    } else {
      value = in_active_lanes(encoder, value);
    }
  }
  encoder->values[operand_index(destination)] = encoder->side ? plain(encoder, value.bits) : value;
}

// ---- Arithmetic

static bool is_float_width(uint32_t width) { return width == 16 || width == 32 || width == 64 || width == 128; }

static Term flushes(const Encoder *encoder, uint32_t width) {
  return is_float_width(width) && encoder->flushes[width / 16] ? encoder->flushes[width / 16]
                                                               : truth_term(TERMS, false);
}

static Element compute_element(const Encoder *encoder, Operands *operands) {
  const Operation *operation = operands->operation;
  if (operation->primitive < DO_FADD) return integer_primitive(operands);
  if ((takes_float(operation, 0) && !is_float_width(operation->widths[0])) ||
      (gives_float(operation) && !is_float_width(operation->width)))
    give_up(encoder);
  TRACE->has_floats = true;
  operands->flushes_inputs = flushes(encoder, operation->widths[0]);
  operands->flushes_result = flushes(encoder, operation->width);
  return float_primitive(operands);
}

// An input that is no vector serves every element.
static Element compute(const Encoder *encoder, const Instruction *instruction, Primitive primitive, uint32_t result) {
  const Function *function = encoder->function;
  WeirType type = type_of(function, instruction->operands[result]);
  Operation operation = {.primitive = primitive,
                         .width = weir_element_bits(type),
                         .promises = promises_of(instruction, !encoder->side),
                         .is_reference = !encoder->side,
                         .is_from_input = !instruction->depth,
                         .result = result};
  Operands operands = {WAVE, &operation, .immediate = number_term(TERMS, 64, 0)};
  Element wholes[3], all = {0};
  uint32_t count = 0;
  for (const Operand *input = inputs_of(instruction); input < instruction->operands + instruction->operand_count;
       input++) {
    if (!is_value(*input) && (primitive == DO_ICMP || primitive == DO_FMA_SCALED))
      operation.immediate = fixed_immediate(encoder, *input);
    if (!is_value(*input)) operands.immediate = on_path(PATH, immediate_term(encoder, *input, 64));
    if (!is_value(*input) || count == 3) continue;
    operation.widths[count] = weir_element_bits(type_of(function, *input));
    wholes[count++] = read_operand(encoder, *input);
  }
  if (primitive == DO_FMA_SCALED) operands.immediate = number_term(TERMS, 64, (uint64_t)operation.immediate);
  if (!type || !count) give_up(encoder);
  for (uint32_t element = 0; element < weir_length(type); element++) {
    for (uint32_t index = 0; index < 3; index++) {
      uint32_t at = index < count ? index : 0, width = operation.widths[at];
      operands.inputs[index] = bits_at(encoder, wholes[at], element * width % wholes[at].bits->width, width);
    }
    all = appended(encoder, all, compute_element(encoder, &operands));
  }
  return all;
}

// ---- Moves

static Element select_elements(const Encoder *encoder, const Operand *operands) {
  Element conditions = read_operand(encoder, operands[1]), all = {0};
  uint32_t length = weir_length(type_of(encoder->function, operands[1])),
           width = width_of(encoder, operands[0]) / length;
  for (uint32_t element = 0; element < length; element++) {
    all = appended(encoder, all,
                   chosen(WAVE, field(WAVE, conditions, element * (conditions.bits->width / length), 1),
                          bits_at(encoder, read_operand(encoder, operands[2]), element * width, width),
                          bits_at(encoder, read_operand(encoder, operands[3]), element * width, width)));
  }
  return all;
}

static Element index_vector(const Encoder *encoder, const Operand *operands, bool inserts) {
  Element vector = read_operand(encoder, operands[1]), index = read_operand(encoder, operands[inserts ? 3 : 2]),
          updated = {0};
  uint32_t width = width_of(encoder, operands[inserts ? 2 : 0]), length = vector.bits->width / width;
  if (!length) give_up(encoder);
  Term position = fitted(WAVE, on_path(PATH, index.bits), larger(index.bits->width, 32), false);
  Element found = field(WAVE, vector, 0, width);
  for (uint32_t element = 0; element < length; element++) {
    Element is_here = plain(encoder, equals_number(TERMS, position, element)),
            old = field(WAVE, vector, element * width, width);
    if (inserts) updated = appended(encoder, updated, chosen(WAVE, is_here, read_operand(encoder, operands[2]), old));
    if (!inserts) found = chosen(WAVE, is_here, old, found);
  }
  return depending_on(WAVE, index, poison_if(WAVE, reaches(WAVE, position, length), inserts ? updated : found));
}

static Term symbol_address(const Encoder *encoder, Operand operand) {
  const Function *function = encoder->function;
  if (operand_kind(operand) != OPERAND_SYMBOL) give_up(encoder);
  const Reference *reference = &function->references.items[operand_index(operand)];
  const Symbol *symbol = &function->symbols.items[reference->symbol];
  uint64_t name =
      hash_more(hash_more(NAME_OF_SYMBOL, weir_symbol_address(symbol->name)), symbol->is_made ? 1 + symbol->number : 0);
  Term alignment = shadow_of(PATH, function, SHADOW_SYMBOL_ALIGN, reference->symbol, larger(1, symbol->align));
  Term flags = shadow_of(PATH, function, SHADOW_SYMBOL_FLAGS, reference->symbol, symbol->flags);
  Term base = choice_term(TERMS, part_term(TERMS, flags, trailing_zeros(WEIR_SYMBOL_ABSOLUTE), 1),
                          shadow_of(PATH, function, SHADOW_SYMBOL_ADDRESS, reference->symbol, symbol->address),
                          both_terms(TERMS, wave_unknown(WAVE, 64, name, false), negated(WAVE, alignment)));
  return basic_term(TERMS, BASIC_ADD, base,
                    shadow_of(PATH, function, SHADOW_OFFSET, operand_index(operand), (uint64_t)reference->offset));
}

static Term table_entry(Encoder *encoder, Operand symbol) {
  Term address = symbol_address(encoder, symbol);
  Term place = pair_term(TERMS, number_term(TERMS, 3, 0), function_term(TERMS, 61, NAME_OF_ENTRY, address));
  PUSH(PATH->arena, encoder->entries, (TableEntry){place, address});
  return place;
}

static Element probe_input(const Encoder *encoder, const Instruction *source, uint32_t value, uint32_t width) {
  Term input = wave_unknown(WAVE, width, hash_more(NAME_OF_INPUT, value), source->operand_count > 2);
  for (uint32_t at = 0; at < width && !encoder->side; at += 64)
    PUSH(PATH->arena, TRACE->inputs,
         (Wanted){input_name(INPUT_REGISTER, value, at / 64), part_term(TERMS, input, at, smaller(64, width - at))});
  return plain(encoder, input);
}

// As in the simulator, it is a function of 64-bit words, and of each of its result's words apart.
static Element opaque_function(const Encoder *encoder, const Instruction *instruction, uint32_t width) {
  uint64_t tag = (uint64_t)fixed_immediate(encoder, instruction->operands[1]);
  if (tag - PROBE_TAG < encoder->lifted->original_values)
    return probe_input(encoder, instruction, (uint32_t)(tag - PROBE_TAG), width);
  Element all = plain(encoder, number_term(TERMS, 64, tag));
  for (uint32_t index = 2; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    Element input = is_any_register(operand) && operand_index(operand)
                        ? read_operand(encoder, operand)
                        : plain(encoder, immediate_term(encoder, operand, 64));
    all = joined(WAVE, all, resized(WAVE, input, (input.bits->width + 63) / 64 * 64, false));
  }
  Term result = NULL;
  for (uint32_t at = 0; at < width; at += 32)
    result = pair_term(TERMS, result, function_term(TERMS, 32, hash_more(NAME_OF_OPAQUE, at), all.bits));
  return depending_on(WAVE, all, plain(encoder, part_term(TERMS, result, 0, width)));
}

static Element move_bits(Encoder *encoder, const Instruction *instruction, Primitive primitive, uint32_t result) {
  const Operand *operands = instruction->operands;
  uint32_t width = width_of(encoder, operands[result]);
  Element all = {0};
  switch (primitive) {
    case DO_CONSTANT:
    case DO_FCONSTANT: return plain(encoder, immediate_term(encoder, operands[1], width));
    case DO_IMPLICIT_DEF: return garbage(encoder, width, true);
    case DO_UNMERGE_VALUES:
      return bits_at(encoder, read_operand(encoder, inputs_of(instruction)[0]), result * width, width);
    case DO_SLICE:
      return bits_at(encoder, read_operand(encoder, operands[1]), (uint32_t)fixed_immediate(encoder, operands[2]),
                     width);
    case DO_SELECT: return select_elements(encoder, operands);
    case DO_EXTRACT_VECTOR_ELT:
    case DO_INSERT_VECTOR_ELT: return index_vector(encoder, operands, primitive == DO_INSERT_VECTOR_ELT);
    case DO_FRAME_INDEX:
    case DO_GLOBAL_VALUE: return bits_at(encoder, plain(encoder, symbol_address(encoder, operands[1])), 0, width);
    case DO_TABLE_ENTRY: return bits_at(encoder, plain(encoder, table_entry(encoder, operands[1])), 0, width);
    case DO_LANE_COPY: return in_active_lanes(encoder, bits_at(encoder, read_operand(encoder, operands[1]), 0, width));
    case DO_OPAQUE: return opaque_function(encoder, instruction, width);
    default:
      for (uint32_t index = 1; index < instruction->operand_count; index++)
        all = appended(encoder, all, read_operand(encoder, operands[index]));
      if (primitive == DO_WHOLE_WAVE || !all.bits) give_up(encoder);
      return bits_at(encoder, all, 0, width);
  }
}

// ---- Across lanes

static Element read_lane(const Encoder *encoder, const Operand *operands) {
  Element lane = read_operand(encoder, operands[2]);
  Element value =
      from_lane(encoder, read_operand(encoder, operands[1]), fitted(WAVE, lane.bits, WAVE->lane->width, false));
  return depending_on(WAVE, lane, poison_if(WAVE, reaches(WAVE, lane.bits, WAVE->lanes), value));
}

static Element across_lanes(const Encoder *encoder, const Instruction *instruction, Primitive primitive) {
  const Operand *operands = instruction->operands;
  uint32_t width = width_of(encoder, operands[0]);
  Element input = instruction->operand_count > 1 ? read_operand(encoder, operands[1]) : plain(encoder, WAVE->active);
  switch (primitive) {
    case DO_LANE_ID: return resized(WAVE, plain(encoder, WAVE->lane), width, false);
    case DO_MASK_SAVE:
    case DO_LANE_BIT: return (Element){lane_bit(WAVE, input.bits), lane_bit(WAVE, input.undefined)};
    case DO_ASSUME_UNIFORM:
    case DO_FIRST_LANE: return from_lane(encoder, input, WAVE->first);
    case DO_READ_LANE: return read_lane(encoder, operands);
    case DO_BALLOT:
      input = field(WAVE, input, 0, 1);
      return resized(WAVE, (Element){ballot_term(WAVE, input.bits), ballot_term(WAVE, input.undefined)}, width, false);
    default:
      if (primitive > DO_ARGUMENTS) give_up(encoder);
      return resized(WAVE, plain(encoder, wave_unknown(WAVE, 64, hash_more(NAME_OF_LAUNCH, primitive), false)), width,
                     false);
  }
}

// ---- Memory

static void assume(const Encoder *encoder, Term holds) {
  if (!encoder->side) TRACE->assumed = both_terms(TERMS, TRACE->assumed, holds);
}

static TracedAccess access_of(const Encoder *encoder, const Instruction *instruction, uint32_t bits) {
  const Memory *memory = &encoder->function->memories.items[instruction->memory];
  const WeirMeanings *meanings = encoder->encoding->meanings;
  Element pointer = read_operand(encoder, instruction->operands[1]);
  TracedAccess access = {fitted(WAVE, pointer.bits, 64, false),
                         alignment_of(PATH, encoder->function, memory),
                         pointer.bits->width,
                         (bits + 7) / 8,
                         .ordering = memory->ordering,
                         .is_volatile = memory->flags & WEIR_MEMORY_VOLATILE,
                         .is_described = memory->identity != 0,
                         .is_update = encoder->is_updating};
  assume(encoder, is_zero(WAVE, pointer.undefined));
  for (const WeirSpaceInfo *info = meanings->spaces; info && info < meanings->spaces + meanings->space_count; info++) {
    if (!info->window || (int32_t)info->space != weir_space(type_of(encoder->function, instruction->operands[1])))
      continue;
    access.address = either_term(TERMS, access.address, number_term(TERMS, 64, (uint64_t)info->window << 32));
    access.is_private = info->sharing != WEIR_SHARED_BY_ALL && info->sharing != WEIR_SHARED_BY_GROUP;
  }
  return access;
}

static void access_memory(Encoder *encoder, const Instruction *instruction, Primitive primitive) {
  uint32_t width = width_of(encoder, instruction->operands[0]),
           bits = weir_bits(encoder->function->memories.items[instruction->memory].type);
  bits = bits ? smaller(bits, width) : width;
  TracedAccess access = access_of(encoder, instruction, bits);
  Term found = NULL;
  access.stores = primitive == DO_STORE;
  if (access.stores)
    access.stored =
        any_extended(WAVE, field(WAVE, read_operand(encoder, instruction->operands[0]), 0, bits), 8 * access.bytes);
  FOR_EACH_ITEM (const TableEntry, entry, encoder->entries)
    found = entry->place == access.address && !access.stores ? entry->address : found;
  if (!found) found = trace_access(encoder->encoding, encoder->side, access);
  if (!found) give_up(encoder);
  if (access.stores) return;
  Element value = bits_at(encoder, plain(encoder, found), 0, bits);
  write_operand(
      encoder, instruction->operands[0],
      primitive == DO_LOAD ? any_extended(WAVE, value, width) : resized(WAVE, value, width, primitive == DO_SEXTLOAD));
}

// ---- Effects

static void record_effect(const Encoder *encoder, int64_t tag, const Operand *operands, uint32_t count) {
  TracedEffect effect = {.tag = tag};
  for (uint32_t index = 0; index < count; index++) {
    Element part = is_any_register(operands[index]) ? read_operand(encoder, operands[index])
                                                    : plain(encoder, immediate_term(encoder, operands[index], 32));
    for (uint32_t at = 0; at < part.bits->width; at += 32)
      PUSH(PATH->arena, effect.parts,
           resized(WAVE, field(WAVE, part, at, smaller(32, part.bits->width - at)), 32, false));
  }
  PUSH(PATH->arena, TRACE->effects, effect);
}

static void leave_block(Encoder *encoder, Element condition, Operand block) {
  assume(encoder, inverted(WAVE, condition.undefined));
  Term leaves = both_terms(TERMS, not_term(TERMS, encoder->has_left), condition.bits);
  encoder->destination = choice_term(TERMS, leaves, number_term(TERMS, 32, operand_index(block)), encoder->destination);
  encoder->has_left = either_term(TERMS, encoder->has_left, leaves);
}

static void encode_effect(Encoder *encoder, const Instruction *instruction, Primitive primitive) {
  const Operand *operands = instruction->operands;
  switch (primitive) {
    case DO_EFFECT:
      record_effect(encoder, fixed_immediate(encoder, operands[0]), operands + 1, instruction->operand_count - 1U);
      break;
    case DO_KILL: record_effect(encoder, TAG_KILL, operands, 1); break;
    case DO_TRAP:
    case DO_BARRIER: record_effect(encoder, primitive == DO_TRAP ? TAG_TRAP : TAG_BARRIER, NULL, 0); break;
    case DO_ASSUME:
      assume(encoder, both_terms(TERMS, read_bit(encoder, operands[0]).bits,
                                 inverted(WAVE, read_bit(encoder, operands[0]).undefined)));
      break;
    case DO_FLUSH:
      encoder->flushes[smaller((uint32_t)fixed_immediate(encoder, operands[0]), MAX_ELEMENT_BITS) / 16] =
          read_bit(encoder, operands[1]).bits;
      break;
    case DO_ATOMICALLY:
    case DO_END_ATOMICALLY: encoder->is_updating = primitive == DO_ATOMICALLY; break;
    case DO_BR: leave_block(encoder, plain(encoder, truth_term(TERMS, true)), operands[0]); break;
    case DO_BRCOND: leave_block(encoder, read_bit(encoder, operands[0]), operands[1]); break;
    case DO_RETURN: break;
    default: give_up(encoder);
  }
}

// ---- Functions

static void encode_instruction(Encoder *encoder, const Instruction *instruction) {
  Primitive primitive = encoder->lifted->primitives[instruction->opcode];
  if (instruction->flags & FLAG_IN_ALL_LANES) give_up(encoder);
  if (primitive >= DO_LOAD && primitive <= DO_STORE) {
    access_memory(encoder, instruction, primitive);
    return;
  }
  if (primitive == DO_COPY && is_physical(instruction->operands[1]) && !operand_index(instruction->operands[1])) {
    write_operand(encoder, instruction->operands[0],
                  garbage(encoder, width_of(encoder, instruction->operands[0]), false));
    return;
  }
  if (!instruction->result_count) encode_effect(encoder, instruction, primitive);
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    write_operand(encoder, instruction->operands[index],
                  primitive == DO_COPY      ? read_operand(encoder, instruction->operands[1])
                  : primitive < DO_CONSTANT ? compute(encoder, instruction, primitive, index)
                  : primitive < DO_LANE_ID  ? move_bits(encoder, instruction, primitive, index)
                                            : across_lanes(encoder, instruction, primitive));
  }
}

// The last block is the description's start of a wave. What it stores is left unknown, as all memory is.
static void encode_start(Encoder *encoder) {
  const Function *function = encoder->function;
  const WeirRegisterInfo *mask = &function->target->registers[function->target->execution_mask];
  if (function->target->execution_mask)
    PUSH(PATH->arena, encoder->writes,
         (RegisterWrite){mask->offset, resized(WAVE, plain(encoder, WAVE->active), mask->bits, false)});
  FOR_EACH_INSTRUCTION (instruction, block_at(function, function->blocks.count - 1)) {
    if (instruction->result_count || encoder->lifted->primitives[instruction->opcode] == DO_FLUSH)
      encode_instruction(encoder, instruction);
  }
}

// Where the harness branches, its other blocks differ only in the number that they report.
static void encode_function(Encoder *encoder) {
  const Function *function = encoder->function;
  encoder->values = NEW_ARRAY(PATH->arena, Element, function->values.count);
  *TRACE = (Trace){.assumed = truth_term(TERMS, true)};
  encoder->has_left = truth_term(TERMS, false);
  encoder->destination = number_term(TERMS, 32, 1);
  encode_start(encoder);
  uint32_t writes = encoder->writes.count;
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) encode_instruction(encoder, instruction);
  if (!encoder->side && encoder->writes.count > writes) give_up(encoder);
  if (function->blocks.count == 2) return;
  TracedEffect branch = {.tag = TAG_DESTINATION};
  PUSH(PATH->arena, branch.parts, plain(encoder, encoder->destination));
  PUSH(PATH->arena, TRACE->effects, branch);
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 1)) encode_instruction(encoder, instruction);
}

bool encode_both(Encoding *encoding, const Lifted *reference, const Lifted *candidate) {
  const Lifted *sides[] = {reference, candidate};
  jmp_buf stop;
  if (setjmp(stop)) return false;
  for (uint32_t side = 0; side < 2; side++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(sides[side]->function, 0))
      encoding->wave.reads_any_lane |= sides[side]->primitives[instruction->opcode] == DO_READ_LANE;
  }
  for (uint32_t side = 0; side < 2; side++) {
    // The reference's garbage may be anything, so it may be the candidate's. Then like code gives the same terms.
    encoding->garbage_count = 0;
    encode_function(&(Encoder){encoding, side, sides[side], sides[side]->function, .stop = &stop});
  }
  return true;
}
