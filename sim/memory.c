// Memory: one 64-bit space in which the smaller address spaces have windows, kept in 32-bit words.
//
// Besides its contents, a history records each byte that each lane stores, numbered by how often that lane has stored
// there. Comparing histories compares every store, even where lanes overwrite each other.
#include "sim/internal.h"

enum { LARGEST_FILL = 1 << 12, MAX_ENTRIES = 1 << 15, SHARED = 1 };

static const WeirSpaceInfo *space_info(const Machine *machine, int32_t space, uint64_t window) {
  const WeirMeanings *meanings = machine->module->meanings;
  for (uint32_t index = 0; index < meanings->space_count; index++) {
    const WeirSpaceInfo *info = &meanings->spaces[index];
    if (info->window && (space < 0 ? info->window == window : info->space == (uint32_t)space)) return info;
  }
  return NULL;
}

static uint64_t thread_number(const Machine *machine, uint64_t lane) {
  return machine->wave->index * (uint64_t)MAX_LANES + lane;
}

static uint64_t owner_of(const Machine *machine, uint64_t address, uint64_t lane) {
  const WeirSpaceInfo *info = space_info(machine, -1, address >> 32);
  if (!info || info->sharing == WEIR_SHARED_BY_ALL) return SHARED;
  return ((uint64_t)machine->group + 1) << 32 |
         (info->sharing == WEIR_SHARED_BY_GROUP ? 0 : 1 + thread_number(machine, lane));
}

// An operand that holds an address for each lane.
typedef struct Pointer {
  const Cell *cell;
  uint64_t window;
} Pointer;

static Pointer pointer_at(Machine *machine, uint32_t index) {
  Operand operand = machine->instruction->operands[index];
  int32_t space = weir_space(type_of(running_function(machine), operand));
  const WeirSpaceInfo *info = space < 0 ? NULL : space_info(machine, space, 0);
  return (Pointer){weir_read(machine, operand, 0), info ? (uint64_t)info->window << 32 : 0};
}

static uint64_t address_in(Machine *machine, Pointer pointer, uint64_t lane) {
  const uint64_t *data = lane_data(pointer.cell, lane), mask = low_mask(smaller(pointer.cell->bits, 64));
  if (data[pointer.cell->words] & mask) {
    weir_doubt(machine, active_lanes(machine) & (pointer.cell->is_uniform ? UINT64_MAX : UINT64_C(1) << lane),
               "an address is undefined");
  }
  return (data[0] & mask) | pointer.window;
}

// An address wraps around at the width of its pointer.
static uint64_t advance(Pointer pointer, uint64_t address, uint64_t bytes) {
  return pointer.cell->bits <= 32 ? (address & ~(uint64_t)UINT32_MAX) | (uint32_t)(address + bytes) : address + bytes;
}

// What a word held at first is not worked out if that is about to be overwritten.
static Entry *word_at(Machine *machine, uint64_t address, uint64_t lane, uint32_t hint) {
  uint64_t owner = owner_of(machine, address, lane);
  Entry *entry = weir_entry(machine->arena, &machine->memory, address / 4, owner);
  machine->accesses++;
  if (entry->stamp) return entry;
  uint32_t bits = hint == HINT_OVERWRITTEN ? 0 : weir_initial_memory(machine, address / 4, owner, hint);
  *entry = (Entry){address / 4, owner, bits, 0, UINT32_MAX, {0}};
  if (!machine->inputs->launch && machine->memory.count + machine->history.count >
                                      MAX_ENTRIES * machine->wave_count * (machine->is_reference ? 1U : 16U)) {
    weir_stop(machine, ENDING_EXHAUSTED, "it touches too much memory");
  }
  return entry;
}

// How many of these bits lie in the word that an address is in.
static uint32_t bits_in_word(uint64_t address, uint32_t bits) { return smaller(bits, 32 - (uint32_t)address % 4 * 8); }

// From an address to the end of its word.
static Number load_part(Machine *machine, uint64_t address, uint64_t lane, uint32_t hint) {
  const Entry *entry = word_at(machine, address, lane, hint);
  return (Number){entry->bits >> address % 4 * 8, entry->undefined >> address % 4 * 8};
}

// Some bytes of one word, each in its place.
typedef struct Bytes {
  uint32_t bits, undefined, first, end;
} Bytes;

static void set_bytes(Entry *entry, Bytes bytes) {
  uint32_t mask = (uint32_t)(low_mask(8 * bytes.end) & ~low_mask(8 * bytes.first));
  entry->bits = (entry->bits & ~mask) | (bytes.bits & mask);
  entry->undefined = (entry->undefined & ~mask) | (bytes.undefined & mask);
  for (uint32_t byte = bytes.first; byte < bytes.end; byte++) entry->counts[byte] = 1;
}

// A history's entries have the lane and the store's number in the subkey; number 0 holds the counts.
static void record_store(Machine *machine, uint64_t word, uint64_t lane, Bytes bytes) {
  uint64_t thread = (thread_number(machine, lane) + 1) << 32;
  uint16_t numbers[4] = {0}, *counts = weir_entry(machine->arena, &machine->history, word, thread)->counts;
  for (uint32_t byte = bytes.first; byte < bytes.end; byte++) {
    if (counts[byte] == UINT16_MAX) weir_stop(machine, ENDING_EXHAUSTED, "it stores to one place too often");
    numbers[byte] = ++counts[byte];
  }
  for (uint32_t first = bytes.first, end = first; first < bytes.end; first = end) {
    while (end < bytes.end && numbers[end] == numbers[first]) end++;
    Entry *entry = weir_entry(machine->arena, &machine->history, word, thread | numbers[first]);
    set_bytes(entry, (Bytes){bytes.bits, bytes.undefined, first, end});
    entry->stamp = machine->instruction->origin;
  }
}

// Sums up which lanes made atomic updates where, and apart from that in what order.
static void record_atomic(Machine *machine, uint64_t word, uint64_t lane) {
  Entry *entry = weir_entry(machine->arena, &machine->atomic_chains, word, 1);
  entry->bits = (uint32_t)mix(entry->bits, thread_number(machine, lane));
  machine->atomic_updates += mix(word, thread_number(machine, lane));
  machine->atomic_order += mix(word, entry->bits);
}

// Whether the address lies in a stack object that selection has added to the first frame.
static bool is_own_object(const Machine *machine, uint64_t address) {
  uint32_t number = ((uint32_t)address - (1U << FRAME_SHIFT)) >> OBJECT_SHIFT;
  return !machine->is_reference && number >= machine->own_objects &&
         number < machine->wave->frames.items[0].lifted->function->stack_object_count;
}

// Stores bytes that lie in one word. Where lanes race to store different ones with one instruction, those are
// undefined.
static void store_part(Machine *machine, uint64_t address, uint64_t lane, Number part, uint32_t count) {
  uint32_t first = address % 4;
  Bytes bytes = {(uint32_t)part.bits << 8 * first, (uint32_t)part.undefined << 8 * first, first, first + count};
  if (machine->frame->atomic_start) record_atomic(machine, address / 4, lane);
  if (!machine->inputs->launch && !is_own_object(machine, address)) record_store(machine, address / 4, lane, bytes);
  Entry *entry = word_at(machine, address, lane, count == 4 ? HINT_OVERWRITTEN : 0);
  if (entry->stamp != (uint32_t)machine->steps) memset(entry->counts, 0, sizeof entry->counts);
  for (uint32_t byte = bytes.first; byte < bytes.end; byte++) {
    if (entry->counts[byte] && ((entry->bits ^ bytes.bits) | entry->undefined) >> 8 * byte & 0xff)
      bytes.undefined |= 0xffU << 8 * byte;
  }
  entry->stamp = (uint32_t)machine->steps;
  set_bytes(entry, bytes);
}

uint8_t weir_peek(Machine *machine, uint64_t address) { return (uint8_t)load_part(machine, address, 0, 0).bits; }
void weir_poke_word(Machine *machine, uint64_t address, uint32_t bits) { word_at(machine, address, 0, 0)->bits = bits; }

// ---- Instructions

static uint32_t access_bits(Machine *machine, uint32_t value_bits) {
  uint32_t bits = weir_bits(running_function(machine)->memories.items[machine->instruction->memory].type);
  return bits ? smaller(bits, value_bits) : value_bits;
}

static void extend(Cell *result, uint64_t lane, uint32_t bits, bool is_signed) {
  Number sign = is_signed ? weir_get(result, lane, bits - 1, 1) : (Number){0, 0};
  for (; bits < result->bits; bits += 64)
    weir_set(result, lane, bits, smaller(64, result->bits - bits), (Number){0 - sign.bits, 0 - sign.undefined});
}

// Such an access is compared even if nothing depends on it.
static void record_access(Machine *machine, Pointer pointer, uint32_t bits, bool stores) {
  const Memory *memory = &running_function(machine)->memories.items[machine->instruction->memory];
  bool is_volatile = memory->flags & WEIR_MEMORY_VOLATILE;
  FOR_EACH_LANE(lane, (is_volatile || memory->ordering) && !machine->inputs->launch ? active_lanes(machine) : 0) {
    uint64_t address = address_in(machine, pointer, lane);
    PUSH(machine->arena, machine->wave->lanes[lane].accesses,
         (Access){address, (bits + 7) / 8, memory->ordering, stores, is_volatile,
                  owner_of(machine, address, 0) != owner_of(machine, address, 1)});
  }
}

// A load whose address all lanes share runs even if no lane is active, as a scalar unit's does.
static void load(Machine *machine) {
  const Operand *operands = machine->instruction->operands;
  uint32_t result_bits = weir_operand_bits(running_function(machine), operands[0]),
           bits = access_bits(machine, result_bits);
  uint64_t first = trailing_zeros(active_lanes(machine)) % MAX_LANES;
  Pointer pointer = pointer_at(machine, 1);
  record_access(machine, pointer, bits, false);
  uint64_t shared = address_in(machine, pointer, first);
  bool is_uniform = pointer.cell->is_uniform && owner_of(machine, shared, 0) == owner_of(machine, shared, 1);
  uint32_t hint = machine->frame->lifted->hints[operand_index(operands[0])];
  bool is_number = !hint && type_of(running_function(machine), operands[0]) == weir_scalar(64);
  Cell *result = weir_scratch(machine, 0, result_bits, is_uniform);
  FOR_EACH_LANE(lane, is_uniform ? UINT64_C(1) << first : active_lanes(machine)) {
    uint64_t start = address_in(machine, pointer, lane);
    for (uint32_t at = 0, step; at < bits; at += step) {
      uint64_t address = advance(pointer, start, at / 8);
      step = bits_in_word(address, bits - at);
      weir_set(result, lane, at, step, load_part(machine, address, lane, at && is_number ? HINT_HIGH_WORD : hint));
    }
    if (running_primitive(machine) != DO_LOAD) extend(result, lane, bits, running_primitive(machine) == DO_SEXTLOAD);
  }
  weir_write(machine, operands[0], result);
}

// The bits that pad a value to whole bytes are undefined.
static void store(Machine *machine) {
  const Operand *operands = machine->instruction->operands;
  const Cell *value = weir_read(machine, operands[0], 0);
  uint32_t bits = access_bits(machine, value->bits);
  Pointer pointer = pointer_at(machine, 1);
  record_access(machine, pointer, bits, true);
  FOR_EACH_LANE(lane, active_lanes(machine)) {
    uint64_t start = address_in(machine, pointer, lane);
    for (uint32_t at = 0, step; at < bits; at += step) {
      uint64_t address = advance(pointer, start, at / 8);
      step = bits_in_word(address, bits - at);
      Number part = weir_get(value, lane, at, step);
      store_part(machine, address, lane, (Number){part.bits, part.undefined | ~ones(step)}, (step + 7) / 8);
    }
  }
}

static void fill_or_copy(Machine *machine, uint64_t lane) {
  const Operand *operands = machine->instruction->operands;
  Number size = weir_get(weir_read(machine, operands[2], 0), lane, 0,
                         smaller(64, weir_operand_bits(running_function(machine), operands[2])));
  if (size.undefined) weir_doubt(machine, UINT64_C(1) << lane, "a size is undefined");
  if (size.bits > LARGEST_FILL) weir_stop(machine, ENDING_EXHAUSTED, "it copies or fills too much memory");
  bool is_fill = running_primitive(machine) == DO_MEMSET;
  Pointer target = pointer_at(machine, 0), source = pointer_at(machine, 1);
  uint64_t to = address_in(machine, target, lane), from = is_fill ? 0 : address_in(machine, source, lane);
  for (uint32_t reads = 0; reads <= !is_fill && !machine->inputs->launch; reads++) {
    PUSH(machine->arena, machine->wave->lanes[lane].blocks,
         (Access){.address = reads ? from : to, .bytes = (uint32_t)size.bits, .stores = !reads});
  }
  for (uint64_t done = 0; done < size.bits; done++) {
    uint64_t at = to > from ? (uint64_t)size.bits - 1 - done : done;
    Number byte = is_fill ? weir_get(source.cell, lane, 0, 8) : load_part(machine, advance(source, from, at), lane, 0);
    store_part(machine, advance(target, to, at), lane, byte, 1);
  }
}

// The instructions between the two marks run for one active lane after another.
static void step_atomically(Machine *machine) {
  Frame *frame = machine->frame;
  if (running_primitive(machine) == DO_ATOMICALLY) {
    frame->atomic_start = frame->next;
    frame->atomic_threads = frame->threads;
    frame->atomic_lanes = active_lanes(machine);
  } else if (frame->atomic_lanes) {
    frame->next = frame->atomic_start;
  }
  if (!frame->atomic_lanes && running_primitive(machine) == DO_END_ATOMICALLY) frame->atomic_start = NULL;
  frame->threads = frame->atomic_lanes ? frame->atomic_lanes & (0 - frame->atomic_lanes) : frame->atomic_threads;
  frame->atomic_lanes &= frame->atomic_lanes - 1;
}

void weir_run_memory(Machine *machine) {
  Primitive primitive = running_primitive(machine);
  if (primitive <= DO_SEXTLOAD) load(machine);
  if (primitive == DO_STORE) store(machine);
  if (primitive == DO_ATOMICALLY || primitive == DO_END_ATOMICALLY) step_atomically(machine);
  FOR_EACH_LANE(lane, primitive >= DO_MEMMOVE ? active_lanes(machine) : 0) fill_or_copy(machine, lane);
}
