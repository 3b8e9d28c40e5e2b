// Running the primitives that compute: arithmetic element by element, moves of bits, and operations across lanes.
#include "sim/internal.h"

#define OPERAND(index) (machine->instruction->operands[index])

static uint32_t bits_of(const Machine *machine, Operand operand) {
  return weir_operand_bits(running_function(machine), operand);
}
static int64_t immediate_at(const Machine *machine, uint32_t index) {
  return integer_of(running_function(machine), OPERAND(index));
}
static Number low_bits(const Cell *cell, uint64_t lane) {
  return weir_get(cell, lane, 0, smaller(cell->bits, MAX_ELEMENT_BITS));
}

static bool has_uniform_inputs(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    if (bits_of(machine, OPERAND(index)) && !weir_read(machine, OPERAND(index), 0)->is_uniform) return false;
  }
  return true;
}

// The lanes in which to compute a result: one if all inputs are uniform.
static uint64_t lanes_to_compute(const Machine *machine, uint32_t result, bool is_uniform) {
  return is_uniform ? 1 : weir_written_lanes(machine, OPERAND(result));
}

// ---- Arithmetic

static uint32_t widest_of(const Operation *operation) {
  return larger(larger(operation->width, operation->widths[0]), larger(operation->widths[1], operation->widths[2]));
}

static bool is_float_width(uint32_t width) { return width == 16 || width == 32 || width == 64; }

static void check_widths(Machine *machine, const Operation *operation) {
  Primitive primitive = operation->primitive;
  if (!operation->width) weir_stop(machine, ENDING_OBSTACLE, "this needs a result with a type");
  if (primitive < DO_FADD) return;
  if ((primitive < DO_SITOFP && !is_float_width(operation->widths[0])) ||
      ((primitive < DO_FFREXP || primitive >= DO_SITOFP) && !is_float_width(operation->width))) {
    weir_stop(machine, ENDING_OBSTACLE, "floating point is simulated on 16, 32 and 64 bits");
  }
  if (widest_of(operation) > MAX_ELEMENT_BITS)
    weir_stop(machine, ENDING_OBSTACLE, "floating point is converted to and from up to 128 bits");
}

static void sweep_scalars(const Operation *operation, const Cell *const inputs[3], Cell *result, uint64_t lanes) {
  Sweep sweep = {.operation = *operation, .result = result->data, .lanes = lanes};
  for (uint32_t index = 0; index < 3; index++) {
    const Cell *input = inputs[index] ? inputs[index] : result;
    sweep.inputs[index] = input->data;
    sweep.strides[index] = input->is_uniform ? 0 : 2;
  }
  weir_sweep(&sweep);
}

// An input that is no vector serves every element.
static void compute_element(const Machine *machine, Operation *operation, const Cell *const inputs[3], Cell *result,
                            uint32_t element, uint64_t lanes) {
  uint32_t offsets[3] = {0};
  bool is_wide = widest_of(operation) > MAX_ELEMENT_BITS;
  for (uint32_t index = 0; index < 3 && inputs[index]; index++)
    offsets[index] = element * operation->widths[index] % inputs[index]->bits;
  FOR_EACH_LANE(lane, lanes) {
    operation->garbage = mix(operation->garbage, lane);
    if (is_wide) {
      weir_wide_operation(machine->wide_arena, operation, inputs, offsets, lane, result, element * operation->width);
      continue;
    }
    for (uint32_t index = 0; index < 3 && inputs[index]; index++)
      operation->inputs[index] = weir_get(inputs[index], lane, offsets[index], operation->widths[index]);
    weir_set(result, lane, element * operation->width, operation->width,
             (operation->primitive < DO_FADD ? weir_integer_operation : weir_float_operation)(operation));
  }
}

static void compute_elements(Machine *machine, uint32_t result_index) {
  const Function *function = running_function(machine);
  const Instruction *instruction = machine->instruction;
  WeirType type = type_of(function, OPERAND(result_index));
  Operation operation = {.primitive = running_primitive(machine),
                         .width = weir_element_bits(type),
                         .garbage = next_garbage(machine),
                         .flags = instruction->flags,
                         .promises = machine->heeds_flags ? promises_of(instruction, machine->is_reference) : 0,
                         .is_reference = machine->is_reference,
                         .is_from_input = !instruction->depth || running_primitive(machine) == DO_FPOW,
                         .result = result_index};
  const Cell *inputs[3] = {0};
  uint32_t count = 0, most_bits = weir_bits(type);
  bool is_uniform = true;
  for (uint32_t index = instruction->result_count;
       index < instruction->operand_count && count < 3U + !is_value(OPERAND(index)); index++) {
    if (!is_value(OPERAND(index))) operation.immediate = immediate_at(machine, index);
    if (!is_value(OPERAND(index))) continue;
    operation.widths[count] = weir_element_bits(type_of(function, OPERAND(index)));
    inputs[count] = weir_read(machine, OPERAND(index), 0);
    most_bits = larger(most_bits, inputs[count]->bits);
    is_uniform &= inputs[count++]->is_uniform;
  }
  check_widths(machine, &operation);
  machine->has_floats |= operation.primitive >= DO_FADD;
  machine->has_flags |= promises_of(instruction, true) != 0;
  operation.flushes_inputs = machine->wave->flushed_widths & operation.widths[0];
  operation.flushes_result = machine->wave->flushed_widths & operation.width;
  uint64_t lanes = lanes_to_compute(machine, result_index, is_uniform);
  Cell *result = weir_blank_scratch(machine, 0, weir_bits(type), is_uniform);
  if (most_bits <= 64 && result->bits == operation.width) {
    sweep_scalars(&operation, inputs, result, lanes);
  } else {
    for (uint32_t element = 0; element < weir_length(type); element++)
      compute_element(machine, &operation, inputs, result, element, lanes);
  }
  weir_write(machine, OPERAND(result_index), result);
}

// ---- Moves

static void make_undefined(Cell *cell, uint64_t lane, uint32_t offset, uint32_t width) {
  for (uint32_t done = 0; done < width; done += 64) {
    uint32_t step = smaller(64, width - done);
    weir_set(cell, lane, offset + done, step, (Number){weir_get(cell, lane, offset + done, step).bits, ~(Bits)0});
  }
}

// The lanes in which a bit is set. Those in which it is undefined go to `undefined`.
static uint64_t lanes_with_bit(const Cell *cell, uint32_t offset, uint64_t lanes, uint64_t *undefined) {
  uint64_t set = 0, vague = 0;
  FOR_EACH_LANE(lane, lanes) {
    const uint64_t *word = lane_data(cell, lane) + offset / 64;
    set |= (word[0] >> offset % 64 & 1) << lane;
    vague |= (word[cell->words] >> offset % 64 & 1) << lane;
  }
  *undefined = vague;
  return set;
}

static void select_bits(Machine *machine, Cell *result, uint64_t lanes) {
  uint32_t length = weir_length(type_of(running_function(machine), OPERAND(1))), width = result->bits / length;
  for (uint32_t element = 0; element < length; element++) {
    const Cell *condition = weir_read(machine, OPERAND(1), 0);
    uint64_t vague = 0, chosen = lanes_with_bit(condition, element * (condition->bits / length), lanes, &vague);
    weir_move_bits(result, element * width, weir_read(machine, OPERAND(2), 0), element * width, width, chosen);
    weir_move_bits(result, element * width, weir_read(machine, OPERAND(3), 0), element * width, width, lanes & ~chosen);
    FOR_EACH_LANE(lane, vague) make_undefined(result, lane, element * width, width);
  }
}

static void index_vector(Machine *machine, Cell *result, uint64_t lane) {
  bool inserts = running_primitive(machine) == DO_INSERT_VECTOR_ELT;
  const Cell *vector = weir_read(machine, OPERAND(1), 0);
  Number index = low_bits(weir_read(machine, OPERAND(inserts ? 3 : 2), 0), lane);
  uint32_t width = bits_of(machine, OPERAND(inserts ? 2 : 0)), offset = (uint32_t)index.bits * width;
  if (index.bits >= vector->bits / width) return;
  weir_move_bits(result, 0, vector, inserts ? 0 : offset, result->bits, UINT64_C(1) << lane);
  if (inserts) weir_move_bits(result, offset, weir_read(machine, OPERAND(2), 0), 0, width, UINT64_C(1) << lane);
  if (index.undefined) make_undefined(result, lane, 0, result->bits);
}

static void concatenate(Machine *machine, Cell *result, uint64_t lanes) {
  for (uint32_t index = 1, offset = 0; index < machine->instruction->operand_count; index++) {
    const Cell *part = weir_read(machine, OPERAND(index), 0);
    weir_move_bits(result, offset, part, 0, part->bits, lanes);
    offset += part->bits;
  }
}

// Settles the undefined bits in one of the ways that are tried: as they stand, as zeros, as ones, or at random.
static void freeze(Machine *machine, Cell *result, uint64_t lane) {
  for (uint32_t at = 0; at < result->bits; at += 64) {
    Number part = weir_get(result, lane, at, smaller(64, result->bits - at));
    Bits ways[] = {part.bits, part.bits, 0, ~(Bits)0, mix(next_garbage(machine), machine->freezing)};
    Bits choice = ways[smaller(machine->freezing, COUNT_OF(ways) - 1)];
    machine->has_frozen |= part.undefined != 0;
    if (machine->freezing)
      weir_set(result, lane, at, smaller(64, result->bits - at),
               (Number){(part.bits & ~part.undefined) | (choice & part.undefined), 0});
  }
}

static uint64_t number_for_text(Text text) {
  uint64_t hash = 0;
  for (size_t index = 0; index < text.length; index++) hash = mix(hash, (uint8_t)text.start[index]);
  return hash;
}

uint64_t weir_symbol_address(Text name) { return (number_for_text(name) >> 36 | UINT64_C(1) << 28) << 28; }

// A stack object's address depends on its number and on the depth of calls, so it is the same in both forms.
static uint64_t address_of(Machine *machine) {
  const Function *function = running_function(machine);
  if (operand_kind(OPERAND(1)) != OPERAND_SYMBOL) weir_stop(machine, ENDING_OBSTACLE, "this needs a symbol");
  const Reference *reference = &function->references.items[operand_index(OPERAND(1))];
  const Symbol *symbol = &function->symbols.items[reference->symbol];
  uint64_t number = symbol->number, address = weir_symbol_address(symbol->name) + (symbol->is_made ? number << 8 : 0);
  if (symbol->flags & WEIR_SYMBOL_STACK)
    address = ((uint64_t)machine->wave->frames.count << FRAME_SHIFT) + (number << OBJECT_SHIFT);
  if (symbol->flags & WEIR_SYMBOL_ABSOLUTE) address = symbol->address;
  if (symbol->flags & WEIR_SYMBOL_FUNCTION && machine->symbols.count < 1 << 16)
    PUSH(machine->arena, machine->symbols, symbol->name);
  address += (uint64_t)reference->offset;
  if (running_primitive(machine) != DO_TABLE_ENTRY) return address;
  uint64_t entry = mix(address, 0) >> 8 << 3;
  weir_poke_word(machine, entry, (uint32_t)address);
  weir_poke_word(machine, entry + 4, (uint32_t)(address >> 32));
  return entry;
}

static uint64_t hash_operand(const Function *function, Operand operand) {
  if (operand_kind(operand) == OPERAND_TEXT) return number_for_text(function->texts.items[operand_index(operand)].text);
  if (operand_kind(operand) != OPERAND_SYMBOL) return (uint64_t)integer_of(function, operand);
  return number_for_text(symbol_of(function, operand)->name);
}

static void opaque_function(Machine *machine, Cell *result, uint64_t lane) {
  uint64_t hash = machine->inputs->seed;
  Bits undefined = 0;
  for (uint32_t index = 1; index < machine->instruction->operand_count; index++) {
    const Cell *input = bits_of(machine, OPERAND(index)) ? weir_read(machine, OPERAND(index), 0) : NULL;
    if (!input) hash = mix(hash, hash_operand(running_function(machine), OPERAND(index)));
    for (uint32_t at = 0; input && at < input->bits; at += 64) {
      Number part = weir_get(input, lane, at, smaller(64, input->bits - at));
      hash = mix(hash, (uint64_t)part.bits);
      undefined |= part.undefined;
    }
  }
  for (uint32_t at = 0; at < result->bits; at += 32) {
    Number word = {weir_opaque_word(machine->inputs, mix(hash, at)), undefined ? ~(Bits)0 : 0};
    weir_set(result, lane, at, smaller(32, result->bits - at), word);
  }
}

static void move_lane(Machine *machine, Cell *result, uint64_t lane) {
  switch (running_primitive(machine)) {
    case DO_CONSTANT:
    case DO_FCONSTANT:
      for (uint32_t at = 0; at < result->bits; at += 64) {
        weir_set(result, lane, at, smaller(64, result->bits - at),
                 (Number){weir_immediate_bits(running_function(machine), OPERAND(1), at), 0});
      }
      break;
    case DO_EXTRACT_VECTOR_ELT:
    case DO_INSERT_VECTOR_ELT: index_vector(machine, result, lane); break;
    case DO_FRAME_INDEX:
    case DO_GLOBAL_VALUE:
    case DO_TABLE_ENTRY: weir_set(result, lane, 0, smaller(result->bits, 64), (Number){address_of(machine), 0}); break;
    default: opaque_function(machine, result, lane);
  }
}

static void move_bits(Machine *machine, uint32_t result_index) {
  Primitive primitive = running_primitive(machine);
  bool is_uniform = has_uniform_inputs(machine);
  uint64_t lanes = lanes_to_compute(machine, result_index, is_uniform);
  Cell *result = weir_scratch(machine, 0, bits_of(machine, OPERAND(result_index)), is_uniform);
  if (primitive == DO_UNMERGE_VALUES || primitive == DO_SLICE) {
    uint32_t offset = primitive == DO_SLICE ? (uint32_t)immediate_at(machine, 2) : result_index * result->bits;
    weir_move_bits(result, 0, weir_read(machine, inputs_of(machine->instruction)[0], 0), offset, result->bits, lanes);
  } else if (primitive == DO_SELECT) {
    select_bits(machine, result, lanes);
  } else if (primitive < DO_CONSTANT || (primitive >= DO_IMPLICIT_DEF && primitive <= DO_JOIN) ||
             primitive == DO_WHOLE_WAVE) {
    concatenate(machine, result, lanes);
    FOR_EACH_LANE(lane, primitive == DO_FREEZE ? lanes : 0) freeze(machine, result, lane);
  } else {
    FOR_EACH_LANE(lane, lanes) move_lane(machine, result, lane);
  }
  weir_write(machine, OPERAND(result_index), result);
}

// ---- Across lanes

uint64_t weir_true_lanes(Machine *machine, const Cell *condition, uint64_t lanes) {
  uint64_t vague = 0, mask = lanes_with_bit(condition, 0, lanes, &vague);
  weir_doubt(machine, vague & active_lanes(machine), "a branch depends on an undefined value");
  return mask;
}

static Number ballot(Machine *machine) {
  uint64_t vague = 0, mask = lanes_with_bit(weir_read(machine, OPERAND(1), 0), 0, active_lanes(machine), &vague);
  return (Number){mask, vague};
}

static void spread_mask(Machine *machine) {
  Number mask = low_bits(weir_read(machine, OPERAND(1), 0), 0);
  Cell *result = weir_blank_scratch(machine, 0, 1, false);
  for (uint64_t lane = 0; lane < machine->lanes; lane++) {
    result->data[2 * lane] = (uint64_t)mask.bits >> lane;
    result->data[2 * lane + 1] = (uint64_t)mask.undefined >> lane;
  }
  weir_write(machine, OPERAND(0), result);
}

static void take_from_lane(Cell *result, uint64_t lane, const Cell *from, uint64_t source) {
  weir_move_bits(result, 0, &(Cell){lane_data(from, source), from->bits, from->words, true}, 0, result->bits,
                 UINT64_C(1) << lane);
}

static void check_promise(Machine *machine, const Cell *value, uint64_t first) {
  FOR_EACH_LANE(lane, active_lanes(machine)) {
    for (uint32_t at = 0; at < value->bits; at += 64) {
      Number a = weir_get(value, first, at, smaller(64, value->bits - at)),
             b = weir_get(value, lane, at, smaller(64, value->bits - at));
      if (machine->is_reference && (a.bits ^ b.bits) & ~(a.undefined | b.undefined))
        weir_stop(machine, ENDING_UNDEFINED, "lanes disagree about a value that is promised to be uniform");
    }
  }
}

static Number wave_number(Machine *machine, uint64_t lane) {
  switch (running_primitive(machine)) {
    case DO_LANE_ID: return (Number){lane, 0};
    case DO_WAVE_ID: return (Number){machine->wave->index, 0};
    case DO_GROUP_ID: return (Number){machine->group, 0};
    case DO_GROUP_SIZE: return (Number){machine->group_size, 0};
    case DO_GROUP_COUNT: return (Number){machine->group_count, 0};
    case DO_ARGUMENTS: return (Number){SIM_ARGUMENTS_ADDRESS, 0};
    case DO_BALLOT: return ballot(machine);
    case DO_LANE_BIT: return weir_get(weir_read(machine, OPERAND(1), 0), lane, (uint32_t)lane, 1);
    case DO_MASK_MERGE:
      return weir_get(weir_read(machine, OPERAND(1 + (active_lanes(machine) >> lane & 1)), 0), lane, 0, 1);
    default: return (Number){active_lanes(machine) >> lane & 1, 0};
  }
}

static void run_across_lanes(Machine *machine) {
  Primitive primitive = running_primitive(machine);
  bool takes_first = primitive == DO_FIRST_LANE || primitive == DO_ASSUME_UNIFORM;
  bool is_uniform = takes_first || (primitive >= DO_WAVE_ID && primitive <= DO_BALLOT) ||
                    (primitive == DO_READ_LANE && weir_read(machine, OPERAND(2), 0)->is_uniform);
  uint64_t first = trailing_zeros(active_lanes(machine)) % MAX_LANES;
  Cell *result = weir_scratch(machine, 0, bits_of(machine, OPERAND(0)), is_uniform);
  if (primitive == DO_ASSUME_UNIFORM) check_promise(machine, weir_read(machine, OPERAND(1), 0), first);
  FOR_EACH_LANE(lane, is_uniform ? 1 : all_lanes(machine)) {
    Number source = primitive == DO_READ_LANE ? low_bits(weir_read(machine, OPERAND(2), 0), lane) : (Number){first, 0};
    if (!takes_first && primitive != DO_READ_LANE) {
      weir_set(result, lane, 0, smaller(result->bits, MAX_ELEMENT_BITS), wave_number(machine, lane));
    } else if (source.bits < machine->lanes) {
      take_from_lane(result, lane, weir_read(machine, OPERAND(1), 0), (uint64_t)source.bits);
      if (source.undefined) make_undefined(result, lane, 0, result->bits);
    }
  }
  weir_write(machine, OPERAND(0), result);
  if (primitive == DO_MASK_NARROW)
    machine->wave->mask = weir_true_lanes(machine, weir_read(machine, OPERAND(1), 0), active_lanes(machine));
}

// ---- Effects

static void record_operand_bits(Machine *machine, Lane *log, const Cell *cell, uint64_t lane) {
  for (uint32_t at = 0; at < cell->bits; at += 32) {
    Number word = weir_get(cell, lane, at, smaller(32, cell->bits - at));
    PUSH(machine->arena, log->words, (uint64_t)word.undefined << 32 | (uint64_t)word.bits);
  }
}

void weir_record_event(Machine *machine, uint64_t lanes, int64_t tag, const Operand *operands, uint32_t count) {
  Lane *logs = machine->wave->lanes;
  FOR_EACH_LANE(lane, lanes)
  PUSH(machine->arena, logs[lane].events, (Event){tag, logs[lane].words.count, 0, machine->instruction->origin});
  for (uint32_t index = 0; index < count; index++) {
    if (is_any_register(operands[index]) && operands[index] & OPERAND_DEFINES) continue;
    const Cell *cell = bits_of(machine, operands[index]) ? weir_read(machine, operands[index], 0) : NULL;
    FOR_EACH_LANE(lane, lanes) {
      if (cell) record_operand_bits(machine, &logs[lane], cell, lane);
      if (!cell)
        PUSH(machine->arena, logs[lane].words, (uint32_t)hash_operand(running_function(machine), operands[index]));
    }
  }
  FOR_EACH_LANE(lane, lanes) {
    Event *event = &logs[lane].events.items[logs[lane].events.count - 1];
    event->count = logs[lane].words.count - event->first;
  }
}

void weir_execute(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  Primitive primitive = running_primitive(machine);
  if (primitive == DO_COPY) {
    weir_write(machine, OPERAND(0),
               weir_read(machine, OPERAND(1),
                         is_value(OPERAND(0)) ? machine->frame->lifted->hints[operand_index(OPERAND(0))] : 0));
  } else if (primitive >= DO_LOAD) {
    weir_run_memory(machine);
  } else if (primitive == DO_EFFECT) {
    weir_record_event(machine, active_lanes(machine), immediate_at(machine, 0), instruction->operands + 1,
                      instruction->operand_count - 1U);
  } else if (primitive == DO_ASSUME) {
    uint64_t active = active_lanes(machine);
    weir_doubt(machine, active & ~weir_true_lanes(machine, weir_read(machine, OPERAND(0), 0), active),
               "its inputs are not as it assumes");
  } else if (primitive == DO_FLUSH) {
    uint32_t width = (uint32_t)immediate_at(machine, 0), *widths = &machine->wave->flushed_widths;
    *widths = low_bits(weir_read(machine, OPERAND(1), 0), 0).bits & 1 ? *widths | width : *widths & ~width;
  } else if (primitive == DO_MASK_RESTORE) {
    machine->wave->mask = weir_true_lanes(machine, weir_read(machine, OPERAND(0), 0), all_lanes(machine));
  } else if (primitive == DO_LANE_BIT && weir_read(machine, OPERAND(1), 0)->is_uniform) {
    spread_mask(machine);
  } else if (primitive >= DO_LANE_ID) {
    run_across_lanes(machine);
  } else if ((primitive == DO_TRUNC || primitive == DO_ANYEXT) &&
             bits_of(machine, OPERAND(0)) + bits_of(machine, OPERAND(1)) > 96 &&
             weir_is_scalar(type_of(running_function(machine), OPERAND(0)))) {
    move_bits(machine, 0);  // at any width
  } else {
    for (uint32_t index = 0; index < instruction->result_count; index++)
      (primitive < DO_CONSTANT ? compute_elements : move_bits)(machine, index);
  }
}
