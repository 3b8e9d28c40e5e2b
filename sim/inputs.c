// What registers and memory hold before a run writes them. All of it follows from the seed, and from the hint that
// came with the first read of each word, so two runs see the same whatever they read and in whatever order.
#include "sim/internal.h"

// ---- Maps

// Neighbouring words are neighbours here too.
static Entry *probe(const Map *map, uint64_t key, uint64_t subkey) {
  for (uint64_t slot = mix(key / 4, subkey) + key % 4;; slot++) {
    Entry *entry = &map->entries[slot & (map->capacity - 1)];
    if (!entry->subkey || (entry->key == key && entry->subkey == subkey)) return entry;
  }
}

Entry *weir_find_entry(const Map *map, uint64_t key, uint64_t subkey) {
  Entry *entry = map->capacity ? probe(map, key, subkey) : NULL;
  return entry && entry->subkey ? entry : NULL;
}

Entry *weir_entry(Arena *arena, Map *map, uint64_t key, uint64_t subkey) {
  if (2 * map->count >= map->capacity) {
    Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 256;
    map->entries = NEW_ARRAY(arena, Entry, map->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
      if (old.entries[index].subkey)
        *probe(map, old.entries[index].key, old.entries[index].subkey) = old.entries[index];
    }
  }
  Entry *entry = probe(map, key, subkey);
  map->count += !entry->subkey;
  entry->key = key;
  entry->subkey = subkey;
  return entry;
}

// ---- Words

enum { ARGUMENT_WORDS = 1024 };

typedef enum Style { STYLE_SPARSE, STYLE_TINY, STYLE_SMALL, STYLE_FLOAT, STYLE_EDGE, STYLE_RANDOM, STYLE_COUNT } Style;

// The further kinds of run: one favours the function's constants, one mixes all styles, one does so over memory
// that is mostly zero, where searches end, and one has small numbers in registers and pairs of tiny ones in memory.
enum { KIND_CONSTANTS = STYLE_COUNT, KIND_MIXED, KIND_FIELDS, KIND_BLANK_MEMORY };
_Static_assert(KIND_BLANK_MEMORY + 1 == RUN_KINDS, "each kind of run has a name");

// Integers, and the encodings of singles, pairs of halves and the high words of doubles.
static const uint32_t edges[] = {0,          0,          1,          2,          31,         32,         63,
                                 64,         0x7f,       0x80,       0xff,       0x7fff,     0x8000,     0xffff,
                                 0x10000,    0x7fffffff, 0x80000000, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff,
                                 0xffffffff, 0x3f800000, 0xbf800000, 0x7f800000, 0xff800000, 0x7fc00000, 0x00800000,
                                 0x7f7fffff, 0x3c00bc00, 0x7c00fc00, 0x3ff00000, 0x7ff00000, 0x00100000};

static uint32_t styled_word(Style style, uint64_t random) {
  switch (style) {
    case STYLE_SPARSE: return random % 3 ? 0 : (uint32_t)(random / 3 % 40);
    case STYLE_TINY: return (uint32_t)(random % 6);
    case STYLE_SMALL: return (uint32_t)(random % 150) - 20;
    case STYLE_FLOAT:
      return ((uint32_t)random & (random >> 40 & 1 ? 0x81ffffff : 0x81f00000)) +
             (random >> 41 & 1 ? 0x3e000000 : 0x40000000);
    case STYLE_EDGE: return edges[random % COUNT_OF(edges)];
    default: return (uint32_t)random;
  }
}

// Far from any other, and now and then just below a boundary that adding to it must carry across.
static uint32_t address_word(uint64_t random) {
  return random >> 62 ? ((uint32_t)random & 0x3fffff00) | 0x400000 : 0xfffffff0 - ((uint32_t)random & 0x70);
}

// One of the function's own constants or a neighbour, which is where its comparisons change their minds.
static uint32_t telling_word(const Numbers *constants, uint64_t random) {
  return constants->items[random % constants->count] +
         (uint32_t)(random >> 32) % 4 / 2 * (random >> 40 & 1 ? 1 : UINT32_MAX);
}

// Each run favours one style, so that some have short loops and others reach the corners of the arithmetic. A wide load
// may bring numbers along with an address, so some runs take no notice of that hint.
static uint32_t initial_word(const Inputs *inputs, uint64_t place, uint32_t hint) {
  uint64_t random = mix(inputs->seed, place), kind = inputs->seed % RUN_KINDS;
  if (hint == HINT_ADDRESS && inputs->seed / RUN_KINDS % 3 != 2) return address_word(random);
  bool is_modest = kind <= STYLE_SMALL || kind == KIND_FIELDS;
  if (hint == HINT_HIGH_WORD && is_modest && inputs->seed / RUN_KINDS % 4 != 3) return 0;
  if (kind == KIND_FIELDS && hint < HINT_ZERO_EXTENDED) return (uint32_t)(random % 64);
  bool follows_run = kind < STYLE_COUNT && random >> 60 > (kind <= STYLE_SMALL ? 0 : 4);
  uint32_t word = styled_word((Style)(follows_run ? kind : (random >> 48) % STYLE_COUNT), mix(random, 0));
  if (kind == KIND_CONSTANTS && inputs->constants->count && random >> 62)
    word = telling_word(inputs->constants, mix(random, 1));
  if (hint & HINT_ZERO_EXTENDED) return word & (uint32_t)low_mask(hint & HINT_BITS);
  return hint & HINT_SIGN_EXTENDED ? (uint32_t)sign_extend(word, hint & HINT_BITS) : word;
}

uint32_t weir_opaque_word(const Inputs *inputs, uint64_t hash) {
  if (inputs->launch) return (uint32_t)hash;
  return inputs->seed % RUN_KINDS == KIND_BLANK_MEMORY && hash >> 62 ? 0 : initial_word(inputs, hash, HINT_NONE);
}

static uint32_t first_hint(Inputs *inputs, uint64_t key, uint64_t subkey, uint32_t hint) {
  Entry *entry = weir_entry(inputs->arena, &inputs->hints, key, subkey);
  if (!entry->bits) entry->bits = hint ? hint : HINT_NONE;
  entry->stamp |= hint != HINT_OVERWRITTEN;
  return entry->bits;
}

// Lanes are all equal, in a few groups or all different. Most registers of a run are grouped alike.
static uint64_t lane_group(uint64_t seed, uint32_t word, uint64_t lane) {
  uint64_t pattern = mix(seed, word) % 4 ? mix(seed, 1000) : mix(seed, word + 1001);
  if (pattern % 5 == 0) return 0;
  return pattern % 5 < 3 ? mix(pattern, lane) % (2 + pattern / 5 % 3) : lane;
}

static uint32_t launched_register(const Machine *machine, uint32_t word, uint64_t lane) {
  const Launch *launch = machine->inputs->launch;
  for (uint32_t index = 0; index < launch->registers.count; index++) {
    const RegisterSetting *setting = &launch->registers.items[index];
    uint32_t part = word - machine->module->meanings->target->registers[operand_index(setting->physical)].offset / 32;
    if (part < 2 && 32 * part < weir_operand_bits(running_function(machine), setting->physical)) {
      return (uint32_t)(setting->lanes.items[lane % setting->lanes.count] >> 32 * part);
    }
  }
  return 0;
}

// The stack starts at address 0. After a call that is not followed, its results are inputs too.
uint32_t weir_initial_register(const Machine *machine, uint32_t word, uint64_t lane, bool is_scalar, uint32_t hint) {
  const WeirMeanings *meanings = machine->module->meanings;
  const WeirRegisterInfo *stack = &meanings->target->registers[meanings->stack_pointer];
  Inputs *inputs = machine->inputs;
  if (word - stack->offset / 32 < stack->bits / 32) return 0;
  if (inputs->launch) return launched_register(machine, word, lane);
  uint64_t place = mix(word, machine->wave->clobbered[word] ? 1 + machine->wave->lanes[lane].calls : 0);
  hint = first_hint(inputs, place, 1, hint);
  return initial_word(
      inputs,
      is_scalar ? place
                : mix(place, lane_group(inputs->seed, word, lane + (uint64_t)machine->lanes * machine->wave->index)),
      hint);
}

uint32_t weir_initial_memory(const Machine *machine, uint64_t word, uint64_t owner, uint32_t hint) {
  Inputs *inputs = machine->inputs;
  uint32_t bits = 0;
  if (!inputs->launch) {
    bool is_argument = word - SIM_ARGUMENTS_ADDRESS / 4 < ARGUMENT_WORDS;
    hint = first_hint(inputs, word, 2, hint);
    if (inputs->seed % RUN_KINDS == KIND_FIELDS && hint == HINT_NONE && !is_argument)
      return 0x10001 + ((uint32_t)mix(mix(inputs->seed, word), owner) & 0x30003);
    bool is_blank =
        inputs->seed % RUN_KINDS == KIND_BLANK_MEMORY && hint == HINT_NONE && mix(inputs->seed, word / 4) % 4;
    return is_blank && !is_argument ? 0 : initial_word(inputs, mix(~word, owner), hint);
  }
  for (uint32_t index = 0; index < inputs->launch->regions.count; index++) {
    const Region *region = &inputs->launch->regions.items[index];
    for (uint64_t byte = 0; byte < 4; byte++) {
      uint64_t at = 4 * word + byte - region->address;
      if (at < region->size) bits |= (uint32_t)region->bytes[at] << 8 * byte;
    }
  }
  return bits;
}

uint64_t weir_initial_mask(const Machine *machine) {
  uint64_t random = mix(machine->inputs->seed, 2000 + machine->wave->index);
  uint64_t partial = mix(random, 0) & (random & 8 ? mix(random, 1) : UINT64_MAX) & all_lanes(machine);
  if (machine->inputs->launch) return all_lanes(machine);
  return (random % 3 || !partial ? all_lanes(machine) : partial) & ~machine->inputs->left_out[machine->wave->index];
}
