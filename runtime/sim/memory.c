// Memory: one 64-bit space in which the smaller address spaces have windows, kept in 32-bit words.
//
// Besides its contents, a history records each byte that each lane stores, numbered by how often that lane has stored
// there. Comparing histories compares every store, even where lanes overwrite each other.
#include "sim/internal.h"

enum { LARGEST_FILL = 1 << 12, MAX_ENTRIES = 1 << 19, SHARED = 1 };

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

static uint64_t address_in(Machine *machine, Operand pointer, uint64_t lane) {
  const Cell *cell = weir_read(machine, pointer, 0);
  Number address = weir_get(cell, lane, 0, smaller(cell->bits, 64));
  int32_t space = weir_space(type_of(running_function(machine), pointer));
  const WeirSpaceInfo *info = space < 0 ? NULL : space_info(machine, space, 0);
  if (active_lanes(machine) >> lane & 1) weir_require_defined(machine, address, "an address is undefined");
  return (uint64_t)address.bits | (info ? (uint64_t)info->window << 32 : 0);
}

// An address wraps around at the width of the pointer that is the instruction's operand.
static uint64_t advance(const Machine *machine, uint32_t operand, uint64_t address, uint64_t bytes) {
  bool is_narrow = weir_operand_bits(running_function(machine), machine->instruction->operands[operand]) <= 32;
  return is_narrow ? (address & ~(uint64_t)UINT32_MAX) | (uint32_t)(address + bytes) : address + bytes;
}

static Entry *word_at(Machine *machine, uint64_t address, uint64_t lane, uint32_t hint) {
  uint64_t owner = owner_of(machine, address, lane);
  Entry *entry = weir_entry(machine->arena, &machine->memory, address / 4, owner);
  if (!entry->stamp)
    *entry = (Entry){address / 4, owner, weir_initial_memory(machine, address / 4, owner, hint), 0, UINT32_MAX, {0}};
  if (!machine->inputs->launch &&
      machine->memory.count + machine->history.count > MAX_ENTRIES * (machine->is_reference ? 1U : 2U)) {
    weir_stop(machine, ENDING_EXHAUSTED, "it touches too much memory");
  }
  return entry;
}

static Number load_byte(Machine *machine, uint64_t address, uint64_t lane, uint32_t hint) {
  const Entry *entry = word_at(machine, address, lane, hint);
  return (Number){entry->bits >> address % 4 * 8 & 0xff, entry->undefined >> address % 4 * 8 & 0xff};
}

static void set_byte(Entry *entry, uint64_t address, Number byte) {
  uint32_t shift = address % 4 * 8, keep = ~(0xffU << shift);
  entry->bits = (entry->bits & keep) | (uint32_t)byte.bits << shift;
  entry->undefined = (entry->undefined & keep) | (uint32_t)byte.undefined << shift;
}

// A history's entries have the lane and the store's number in the subkey; number 0 holds the counts.
static void record_store(Machine *machine, uint64_t address, uint64_t lane, Number byte) {
  uint64_t thread = (thread_number(machine, lane) + 1) << 32;
  uint16_t *count = &weir_entry(machine->arena, &machine->history, address / 4, thread)->counts[address % 4];
  if (*count == UINT16_MAX) weir_stop(machine, ENDING_EXHAUSTED, "it stores to one place too often");
  Entry *entry = weir_entry(machine->arena, &machine->history, address / 4, thread | ++*count);
  set_byte(entry, address, byte);
  entry->counts[address % 4] = 1;
  entry->stamp = machine->instruction->origin;
}

// Sums up which lanes made atomic updates where, and apart from that in what order.
static void record_atomic(Machine *machine, uint64_t address, uint64_t lane) {
  Entry *entry = weir_entry(machine->arena, &machine->atomic_chains, address, 1);
  entry->bits = (uint32_t)mix(entry->bits, thread_number(machine, lane));
  machine->atomic_updates += mix(address, thread_number(machine, lane));
  machine->atomic_order += mix(address, entry->bits);
}

// Where lanes race to store different bytes with one instruction, the result is undefined.
static void store_byte(Machine *machine, uint64_t address, uint64_t lane, Number byte) {
  if (!machine->inputs->launch) record_store(machine, address, lane, byte);
  Number old = load_byte(machine, address, lane, 0);
  Entry *entry = word_at(machine, address, lane, 0);
  if (entry->stamp != (uint32_t)machine->steps) memset(entry->counts, 0, sizeof entry->counts);
  if (entry->counts[address % 4] && (old.bits != byte.bits || old.undefined)) byte.undefined = 0xff;
  entry->stamp = (uint32_t)machine->steps;
  entry->counts[address % 4] = 1;
  set_byte(entry, address, byte);
}

uint8_t weir_peek(Machine *machine, uint64_t address) { return (uint8_t)load_byte(machine, address, 0, 0).bits; }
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

// A load whose address all lanes share runs even if no lane is active, as a scalar unit's does.
static void load(Machine *machine) {
  const Operand *operands = machine->instruction->operands;
  uint32_t result_bits = weir_operand_bits(running_function(machine), operands[0]),
           bits = access_bits(machine, result_bits);
  uint64_t first = trailing_zeros(active_lanes(machine)) % MAX_LANES;
  uint64_t shared = address_in(machine, operands[1], first);
  bool is_uniform =
      weir_read(machine, operands[1], 0)->is_uniform && owner_of(machine, shared, 0) == owner_of(machine, shared, 1);
  Cell *result = weir_scratch(machine, 0, result_bits, is_uniform);
  FOR_EACH_LANE(lane, is_uniform ? UINT64_C(1) << first : active_lanes(machine)) {
    uint64_t address = address_in(machine, operands[1], lane);
    for (uint32_t at = 0; at < bits; at += 8) {
      weir_set(result, lane, at, smaller(8, bits - at),
               load_byte(machine, advance(machine, 1, address, at / 8), lane,
                         machine->frame->lifted->hints[operand_index(operands[0])]));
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
  FOR_EACH_LANE(lane, active_lanes(machine)) {
    uint64_t address = address_in(machine, operands[1], lane);
    for (uint32_t at = 0; at < bits; at += 8) {
      if (machine->frame->atomic_start) record_atomic(machine, advance(machine, 1, address, at / 8), lane);
      Number byte = weir_get(value, lane, at, smaller(8, bits - at));
      store_byte(machine, advance(machine, 1, address, at / 8), lane,
                 (Number){byte.bits, byte.undefined | (0xff & ~ones(bits - at))});
    }
  }
}

static void fill_or_copy(Machine *machine, uint64_t lane) {
  const Operand *operands = machine->instruction->operands;
  Number size = weir_get(weir_read(machine, operands[2], 0), lane, 0,
                         smaller(64, weir_operand_bits(running_function(machine), operands[2])));
  weir_require_defined(machine, size, "a size is undefined");
  if (size.bits > LARGEST_FILL) weir_stop(machine, ENDING_EXHAUSTED, "it copies or fills too much memory");
  bool is_fill = running_primitive(machine) == DO_MEMSET;
  uint64_t to = address_in(machine, operands[0], lane), from = is_fill ? 0 : address_in(machine, operands[1], lane);
  for (uint64_t done = 0; done < size.bits; done++) {
    uint64_t at = to > from ? (uint64_t)size.bits - 1 - done : done;
    store_byte(machine, advance(machine, 0, to, at), lane,
               is_fill ? weir_get(weir_read(machine, operands[1], 0), lane, 0, 8)
                       : load_byte(machine, advance(machine, 1, from, at), lane, 0));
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
