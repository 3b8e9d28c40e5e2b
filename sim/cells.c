// Where values are kept, and reading and writing operands.
#include "sim/internal.h"

static Bits get_bits(const uint64_t *words, uint32_t count, uint32_t offset, uint32_t width) {
  uint32_t first = offset / 64, shift = offset % 64;
  Bits bits = first < count ? words[first] >> shift : 0;
  if (shift + width > 64 && first + 1 < count) bits |= (Bits)words[first + 1] << (64 - shift);
  if (shift + width > 128 && first + 2 < count) bits |= (Bits)words[first + 2] << (128 - shift);
  return bits & ones(width);
}

static void set_bits(uint64_t *words, uint32_t offset, uint32_t width, Bits bits) {
  for (uint32_t step; width; offset += step, width -= step, bits >>= step) {
    step = smaller(width, 64 - offset % 64);
    uint64_t mask = low_mask(step) << offset % 64;
    words[offset / 64] = (words[offset / 64] & ~mask) | ((uint64_t)bits << offset % 64 & mask);
  }
}

Number weir_get(const Cell *cell, uint64_t lane, uint32_t offset, uint32_t width) {
  const uint64_t *data = lane_data(cell, lane);
  return (Number){get_bits(data, cell->words, offset, width), get_bits(data + cell->words, cell->words, offset, width)};
}

void weir_set(Cell *cell, uint64_t lane, uint32_t offset, uint32_t width, Number number) {
  uint64_t *data = lane_data(cell, lane);
  set_bits(data, offset, width, number.bits);
  set_bits(data + cell->words, offset, width, number.undefined);
}

void weir_move_bits(Cell *to, uint32_t to_offset, const Cell *from, uint32_t from_offset, uint32_t width,
                    uint64_t lanes) {
  uint64_t to_words = to->words, from_words = from->words;
  uint64_t to_stride = to->is_uniform ? 0 : 2 * to_words, from_stride = from->is_uniform ? 0 : 2 * from_words;
  width =
      smaller(width, smaller(to->bits - smaller(to_offset, to->bits), from->bits - smaller(from_offset, from->bits)));
  for (uint32_t step; width; width -= step, to_offset += step, from_offset += step) {
    uint32_t up = to_offset % 64, down = from_offset % 64;
    step = smaller(width, 64 - larger(up, down));
    uint64_t mask = low_mask(step) << up, *targets = to->data + to_offset / 64;
    const uint64_t *sources = from->data + from_offset / 64;
    FOR_EACH_LANE(lane, lanes) {
      uint64_t *target = targets + lane * to_stride;
      const uint64_t *source = sources + lane * from_stride;
      target[0] = (target[0] & ~mask) | (source[0] >> down << up & mask);
      target[to_words] = (target[to_words] & ~mask) | (source[from_words] >> down << up & mask);
    }
  }
}

static void fill_with_garbage(Machine *machine, Cell *cell) {
  uint64_t words = cell->words, lanes = cell->is_uniform ? 1 : machine->lanes;
  for (uint64_t word = 0; word < words; word++) {
    uint64_t garbage = next_garbage(machine), step = garbage >> 7 ^ garbage << 23, *data = cell->data + word;
    for (uint64_t lane = 0; lane < lanes; lane++, data += 2 * words, garbage += step) {
      data[0] = garbage;
      data[words] = UINT64_MAX;
    }
  }
}

Cell *weir_blank_scratch(Machine *machine, uint32_t which, uint32_t bits, bool is_uniform) {
  Cell *cell = &machine->scratch[which];
  *cell = (Cell){cell->data, bits, (bits + 63) / 64, is_uniform};
  if (cell->words > machine->scratch_words[which]) {
    machine->scratch_words[which] = 2 * cell->words;
    cell->data = NEW_ARRAY(machine->arena, uint64_t, 4 * cell->words * machine->lanes);
  }
  return cell;
}

Cell *weir_scratch(Machine *machine, uint32_t which, uint32_t bits, bool is_uniform) {
  Cell *cell = weir_blank_scratch(machine, which, bits, is_uniform);
  fill_with_garbage(machine, cell);
  return cell;
}

static Cell *value_cell(Machine *machine, Operand value) {
  Cell *cell = &machine->frame->cells[operand_index(value)];
  if (cell->data) return cell;
  uint32_t bits = weir_bits(type_of(running_function(machine), value));
  if (!bits) weir_stop(machine, ENDING_OBSTACLE, "a register has neither a type nor a class");
  uint32_t words = (bits + 63) / 64;
  *cell = (Cell){arena_allocate(machine->arena, sizeof(uint64_t) * 2 * words * machine->lanes), bits, words, true};
  fill_with_garbage(machine, cell);
  return cell;
}

uint32_t weir_operand_bits(const Function *function, Operand operand) {
  if (is_physical(operand))
    return function->target->registers[operand_index(operand)].bits * (1 + operand_detail(operand));
  if (!is_value(operand)) return 0;
  return operand_detail(operand) ? function->target->subregisters[operand_detail(operand)].bits
                                 : weir_bits(type_of(function, operand));
}

// ---- Physical registers

static const WeirRegisterInfo *register_info(Machine *machine, Operand physical) {
  if (!is_physical(physical) || !operand_index(physical))
    weir_stop(machine, ENDING_OBSTACLE, "this needs a register that the target declares");
  return &running_function(machine)->target->registers[operand_index(physical)];
}

// The execution mask is kept in the wave, and shown in its register only while that is read or written.
static const WeirRegisterInfo *mask_register(const Machine *machine) {
  uint32_t index = machine->module->meanings->target->execution_mask;
  return index ? &machine->module->meanings->target->registers[index] : NULL;
}

static bool overlaps_mask(const Machine *machine, uint32_t offset, uint32_t bits) {
  const WeirRegisterInfo *mask = mask_register(machine);
  return mask && offset < mask->offset + mask->bits && mask->offset < offset + bits;
}

static void settle_register(Machine *machine, uint32_t offset, uint32_t bits, bool is_scalar, uint32_t hint) {
  Wave *wave = machine->wave;
  for (uint32_t word = offset / 32; word * 32 < offset + bits; word++) {
    FOR_EACH_LANE(lane, wave->unset[word] & (is_scalar ? 1 : all_lanes(machine))) {
      weir_set(&wave->registers, lane, 32 * word, 32,
               (Number){weir_initial_register(machine, word, lane, is_scalar, hint), 0});
    }
    wave->unset[word] = 0;
  }
  if (overlaps_mask(machine, offset, bits)) {
    weir_set(&wave->registers, 0, mask_register(machine)->offset, mask_register(machine)->bits,
             (Number){active_lanes(machine), 0});
  }
}

static const Cell *read_register(Machine *machine, Operand physical, uint32_t hint) {
  const Function *function = running_function(machine);
  const WeirRegisterInfo *info = register_info(machine, physical);
  bool is_scalar = function->target->banks[info->bank].is_uniform;
  Cell *cell = weir_scratch(machine, 1, weir_operand_bits(function, physical), is_scalar);
  settle_register(machine, info->offset, cell->bits, is_scalar, hint);
  weir_move_bits(cell, 0, &machine->wave->registers, info->offset, cell->bits, is_scalar ? 1 : all_lanes(machine));
  return cell;
}

static uint64_t first_active_lane(const Machine *machine) { return trailing_zeros(active_lanes(machine)) % MAX_LANES; }

// The value of one lane, as a uniform cell.
static Cell one_lane(const Cell *cell, uint64_t lane) {
  return (Cell){lane_data(cell, lane), cell->bits, cell->words, true};
}

static void write_register(Machine *machine, Operand physical, const Cell *value) {
  const Function *function = running_function(machine);
  const WeirRegisterInfo *info = register_info(machine, physical);
  bool is_scalar = function->target->banks[info->bank].is_uniform;
  uint32_t bits = weir_operand_bits(function, physical);
  Cell first = one_lane(value, first_active_lane(machine));
  const Cell *garbage = weir_scratch(machine, 2, bits, true);
  settle_register(machine, info->offset, bits, is_scalar, HINT_OVERWRITTEN);
  uint64_t lanes = is_scalar ? 1 : active_lanes(machine);
  if (value->bits < bits) weir_move_bits(&machine->wave->registers, info->offset, garbage, 0, bits, lanes);
  weir_move_bits(&machine->wave->registers, info->offset, is_scalar ? &first : value, 0, bits, lanes);
  if (!overlaps_mask(machine, info->offset, bits)) return;
  Number mask = weir_get(&machine->wave->registers, 0, mask_register(machine)->offset, machine->lanes);
  if (mask.undefined) weir_doubt(machine, all_lanes(machine), "the execution mask is undefined");
  machine->wave->mask = (uint64_t)mask.bits;
}

// ---- Operands

const Cell *weir_read(Machine *machine, Operand operand, uint32_t hint) {
  if (!is_value(operand)) return read_register(machine, operand, hint);
  const Cell *whole = value_cell(machine, operand);
  if (!operand_detail(operand)) return whole;
  const WeirSubregisterInfo *part = &running_function(machine)->target->subregisters[operand_detail(operand)];
  Cell *cell = weir_scratch(machine, 1, part->bits, whole->is_uniform);
  weir_move_bits(cell, 0, whole, part->offset, part->bits, whole->is_uniform ? 1 : all_lanes(machine));
  return cell;
}

// What a meaning computes on its way is kept for all lanes. A boolean in a lane mask is overwritten in all too.
static inline Storage storage_of(const Machine *machine, Operand operand) {
  const Function *function = running_function(machine);
  const Value *value = value_of(function, operand);
  const WeirBankInfo *bank = &function->target->banks[value->bank];
  bool is_temporary =
      operand_index(operand) >= machine->frame->lifted->original_values && !(value->flags & VALUE_ANALYSED);
  if (running_primitive(machine) == DO_LANE_COPY) return STORAGE_LANES;
  if (is_temporary || bank->holds == WEIR_HOLDS_LANE_MASK) return STORAGE_UNMASKED;
  return function->target->banks[bank->storage].is_uniform ? STORAGE_SCALAR : STORAGE_LANES;
}

static void copy_words(Cell *cell, const Cell *value, uint64_t lanes) {
  uint64_t size = 2 * (uint64_t)cell->words, stride = value->is_uniform ? 0 : size;
  for (uint64_t at = 0; at < size; at += 2) {
    FOR_EACH_LANE(lane, lanes) memmove(cell->data + lane * size + at, value->data + lane * stride + at, 16);
  }
}

static void copy_lanes(Machine *machine, Cell *cell, const Cell *value, uint64_t lanes) {
  if (lanes == all_lanes(machine)) {
    cell->is_uniform = value->is_uniform;
    memmove(cell->data, value->data, sizeof(uint64_t) * 2 * cell->words * (value->is_uniform ? 1 : machine->lanes));
  } else if (lanes) {
    if (cell->is_uniform) copy_words(cell, cell, all_lanes(machine) & ~lanes);
    copy_words(cell, value, lanes);
    cell->is_uniform = false;
  }
}

// A shorter value leaves garbage above it. A flag is the exception: it is copied as 0 or 1.
static const Cell *fitted(Machine *machine, const Cell *value, uint32_t bits) {
  if (value->bits == bits) return value;
  Cell *cell = weir_scratch(machine, 2, bits, value->is_uniform);
  uint64_t lanes = value->is_uniform ? 1 : all_lanes(machine);
  FOR_EACH_LANE(lane, value->bits == 1 ? lanes : 0) {
    weir_set(cell, lane, 0, smaller(bits, MAX_ELEMENT_BITS), (Number){0, 0});
  }
  weir_move_bits(cell, 0, value, 0, bits, lanes);
  return cell;
}

uint64_t weir_written_lanes(const Machine *machine, Operand destination) {
  return is_value(destination) && storage_of(machine, destination) == STORAGE_LANES ? active_lanes(machine)
                                                                                    : all_lanes(machine);
}

static void trace_result(Machine *machine, Operand destination, const Cell *value) {
  const Launch *launch = machine->inputs->launch;
  if (!launch || !launch->tracer.result || !machine->instruction->origin) return;
  if (is_value(destination) && operand_index(destination) >= machine->frame->lifted->original_values) return;
  Buffer lanes = {.arena = machine->arena};
  weir_put_lanes(&lanes, value, value->is_uniform ? 1 : active_lanes(machine));
  launch->tracer.result(launch->tracer.user, running_function(machine), as_use(destination), buffer_text(&lanes));
}

void weir_write(Machine *machine, Operand destination, const Cell *value) {
  trace_result(machine, destination, value);
  if (!is_value(destination)) {
    write_register(machine, destination, value);
    return;
  }
  if (operand_detail(destination)) weir_stop(machine, ENDING_OBSTACLE, "a write to a sub-register is not in SSA form");
  Cell *cell = value_cell(machine, destination);
  Storage storage = storage_of(machine, destination);
  value = fitted(machine, value, cell->bits);
  Cell first = one_lane(value, first_active_lane(machine));
  copy_lanes(machine, cell, storage == STORAGE_SCALAR ? &first : value,
             storage == STORAGE_LANES ? active_lanes(machine) : all_lanes(machine));
}

// ---- Showing values, in hexadecimal with ? for a digit that has undefined bits

void weir_put_bits(Buffer *out, const uint64_t *bits, const uint64_t *undefined, uint32_t width) {
  put(out, "0x");
  for (uint32_t digit = (width + 3) / 4; digit--;) {
    uint64_t mask = low_mask(smaller(4, width - 4 * digit));
    bool is_undefined = undefined[digit / 16] >> digit % 16 * 4 & mask;
    put_text(out, (Text){is_undefined ? "?" : &"0123456789abcdef"[bits[digit / 16] >> digit % 16 * 4 & mask], 1});
  }
}

void weir_put_lanes(Buffer *out, const Cell *cell, uint64_t lanes) {
  FOR_EACH_LANE(lane, lanes) {
    weir_put_bits(out, lane_data(cell, lane), lane_data(cell, lane) + cell->words, cell->bits);
    if (lanes >> lane > 1) put(out, " ");
  }
}
