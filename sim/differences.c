#include "sim/differences.h"

static void put_words(Buffer *out, const Lane *lane, const Event *event) {
  for (uint32_t index = 0; index < event->count; index++) {
    uint64_t word = lane->words.items[event->first + index], undefined = word >> 32;
    put(out, " ");
    weir_put_bits(out, &word, &undefined, 32);
  }
}

void weir_put_event(Buffer *out, const Lane *lane, uint32_t index) {
  static const char *const names[] = {"is killed", "traps", "calls", "returns"};
  if (index >= lane->events.count) {
    put(out, "does nothing more");
    return;
  }
  const Event *event = &lane->events.items[index];
  if (event->tag >= TAG_KILL && event->tag < 0) put(out, names[event->tag - TAG_KILL]);
  if (event->tag < TAG_KILL || event->tag >= 0) weir_put_format(out, "has effect %lld with", (long long)event->tag);
  put_words(out, lane, event);
}

// The registers that the reference read as inputs, as this lane had them.
static void put_inputs(Pair *pair, uint32_t wave, uint64_t lane) {
  Machine *machine = &pair->reference;
  const WeirTarget *target = machine->module->meanings->target;
  machine->wave = &machine->waves[wave];
  weir_put_format(pair->report,
                  "  seed %llu, wave %u, lane %u, mask 0x%llx\n  inputs:", (unsigned long long)machine->inputs->seed,
                  wave, (unsigned)lane, (unsigned long long)weir_initial_mask(machine));
  memset(machine->wave->clobbered, 0, machine->wave->registers.bits / 32);
  for (uint32_t index = 1; index < target->count.registers; index++) {
    const WeirRegisterInfo *info = &target->registers[index];
    const Entry *hint = weir_find_entry(&machine->inputs->hints, mix(info->offset / 32, 0), 1);
    if (!hint || !hint->stamp || (info->bits != 32 && info->bits != 1)) continue;
    weir_put_format(pair->report, " $%s=0x%x", target_string(target, info->name),
                    weir_initial_register(machine, info->offset / 32, lane, target->banks[info->bank].is_uniform,
                                          HINT_OVERWRITTEN));
  }
  put(pair->report, "\n");
}

// ---- Events

static bool is_fence(const Lane *lane, uint32_t index) {
  return index < lane->events.count && lane->events.items[index].tag == TAG_FENCE &&
         lane->events.items[index].count == 2;
}

static bool events_agree(const Lane *expected, uint32_t first, const Lane *actual, uint32_t second) {
  if (first >= expected->events.count || second >= actual->events.count) return false;
  const Event *a = &expected->events.items[first], *b = &actual->events.items[second];
  if (a->tag != b->tag || a->count != b->count) return false;
  if (is_fence(expected, first))
    return is_as_strong(actual->words.items[b->first], expected->words.items[a->first]) &&
           is_as_wide(actual->words.items[b->first + 1], expected->words.items[a->first + 1]);
  for (uint32_t at = 0; at < a->count; at++) {
    uint64_t word = expected->words.items[a->first + at];
    if ((uint32_t)((word ^ actual->words.items[b->first + at]) & ~(word >> 32))) return false;
  }
  return true;
}

static void keep_words(Comparison *comparison, uint32_t side, const Lane *lane, uint32_t index) {
  for (uint32_t at = 0; index < lane->events.count && at < lane->events.items[index].count; at++)
    PUSH(comparison->report->arena, comparison->words[side], lane->words.items[lane->events.items[index].first + at]);
}

// The second may have more fences.
static bool lanes_agree(Pair *pair, uint32_t wave, uint64_t lane) {
  const Lane *expected = &pair->reference.waves[wave].lanes[lane], *actual = &pair->candidate.waves[wave].lanes[lane];
  for (uint32_t first = 0, second = 0; first < expected->events.count || second < actual->events.count; second++) {
    bool agree = events_agree(expected, first, actual, second);
    first += agree;
    if (agree || (is_fence(actual, second) && (!is_fence(expected, first) || is_fence(actual, second + 1)))) continue;
    keep_words(pair->comparison, 0, expected, first);
    keep_words(pair->comparison, 1, actual, second);
    put_inputs(pair, wave, lane);
    put(pair->report, "  the first ");
    weir_put_event(pair->report, expected, first);
    put(pair->report, "\n  the second ");
    weir_put_event(pair->report, actual, second);
    put(pair->report, "\n");
    return false;
  }
  return true;
}

// ---- Volatile and atomic accesses

static void put_access(Buffer *out, const char *who, const Lane *lane, uint32_t index) {
  static const char *const orderings[] = {"",         "unordered ", "monotonic ", "",
                                          "acquire ", "release ",   "acq_rel ",   "seq_cst "};
  if (index >= lane->accesses.count) {
    weir_put_format(out, "  the %s makes no further volatile or atomic access\n", who);
    return;
  }
  const Access *access = &lane->accesses.items[index];
  weir_put_format(out, "  the %s makes the %s%s%s of %u bytes at 0x%llx\n", who, access->is_volatile ? "volatile " : "",
                  orderings[access->ordering % COUNT_OF(orderings)], access->stores ? "store" : "load", access->bytes,
                  (unsigned long long)access->address);
}

// Only a volatile access may be made in pieces, since an atomic one is indivisible wherever others can see it.
static bool is_part_of(const Access *part, const Access *whole) {
  uint32_t offset = (uint32_t)(part->address - whole->address);
  return part->stores == whole->stores && part->is_volatile >= whole->is_volatile &&
         is_as_strong(part->ordering, whole->ordering) && offset < whole->bytes &&
         part->bytes <= whole->bytes - offset && (part->bytes == whole->bytes || !whole->ordering || whole->is_private);
}

// LLVM leaves open which accesses a volatile fill or copy is made of.
static bool is_in_block(const Lane *lane, const Access *access) {
  for (uint32_t index = 0; index < lane->blocks.count; index++) {
    if (!access->ordering && is_part_of(access, &lane->blocks.items[index])) return true;
  }
  return false;
}

static bool accesses_agree(Pair *pair, uint32_t wave, uint64_t lane) {
  const Lane *expected = &pair->reference.waves[wave].lanes[lane], *actual = &pair->candidate.waves[wave].lanes[lane];
  uint32_t first = 0, second = 0;
  for (uint32_t bytes = 0; second < actual->accesses.count; second++) {
    const Access *access = &actual->accesses.items[second];
    if (first < expected->accesses.count && is_part_of(access, &expected->accesses.items[first])) {
      bytes += access->bytes;
      if (bytes < expected->accesses.items[first].bytes) continue;
      bytes = 0;
      first++;
    } else if (!is_in_block(expected, access)) {
      break;
    }
  }
  if (first == expected->accesses.count && second == actual->accesses.count) return true;
  put_inputs(pair, wave, lane);
  put_access(pair->report, "first", expected, first);
  put_access(pair->report, "second", actual, second);
  return false;
}

// ---- Stores

static uint32_t stored_bytes(const Entry *entry) {
  uint32_t mask = 0;
  for (uint32_t byte = 0; entry && byte < 4; byte++) mask |= entry->counts[byte] ? 0xffU << 8 * byte : 0;
  return mask;
}

static void put_store(Buffer *out, const char *who, const Entry *entry) {
  uint64_t bits = entry ? entry->bits : 0, undefined = entry ? entry->undefined | ~stored_bytes(entry) : 0;
  weir_put_format(out, "  the %s stores ", who);
  if (entry) weir_put_bits(out, &bits, &undefined, 32);
  put(out, entry ? "\n" : "nothing\n");
}

// To store undefined bits is to store anything, which includes leaving what was there.
static bool is_allowed_store(const Entry *expected, const Entry *actual) {
  uint32_t needed = stored_bytes(expected) & ~expected->undefined, stored = stored_bytes(actual);
  return !(stored & ~stored_bytes(expected)) && !(needed & (~stored | (expected->bits ^ (actual ? actual->bits : 0))));
}

// Checks each store of one side against the other's.
static bool stores_agree(Pair *pair, const Map *history) {
  for (uint32_t index = 0; index < history->capacity; index++) {
    const Entry *entry = &history->entries[index];
    if (!(uint32_t)entry->subkey) continue;
    const Entry *expected = weir_find_entry(&pair->reference.history, entry->key, entry->subkey);
    const Entry *actual = weir_find_entry(&pair->candidate.history, entry->key, entry->subkey);
    if (expected && is_allowed_store(expected, actual)) continue;
    uint64_t thread = (entry->subkey >> 32) - 1;
    put_inputs(pair, (uint32_t)(thread / MAX_LANES), thread % MAX_LANES);
    weir_put_format(pair->report, "  in the lane's store %u to address 0x%llx:\n", (uint32_t)entry->subkey,
                    4 * (unsigned long long)entry->key);
    put_store(pair->report, "first", expected);
    put_store(pair->report, "second", actual);
    return false;
  }
  return true;
}

// ---- Runs

bool weir_runs_agree(Pair *pair) {
  if (pair->candidate.ending != ENDING_DONE) {
    put_inputs(pair, 0, 0);
    weir_put_format(pair->report, "  the first ends, but the second does not: %s\n", pair->candidate.obstacle.reason);
    return false;
  }
  for (uint32_t thread = 0; thread < pair->reference.wave_count * pair->reference.lanes; thread++) {
    uint32_t wave = thread / pair->reference.lanes, lane = thread % pair->reference.lanes;
    if (!lanes_agree(pair, wave, lane) || !accesses_agree(pair, wave, lane)) return false;
  }
  return stores_agree(pair, &pair->reference.history) && stores_agree(pair, &pair->candidate.history);
}

bool weir_is_observed(const Machine *machine) {
  for (uint32_t thread = 0; thread < machine->wave_count * machine->lanes; thread++) {
    const Lane *lane = &machine->waves[thread / machine->lanes].lanes[thread % machine->lanes];
    if (lane->words.count || lane->accesses.count || (lane->events.count && lane->events.items[0].tag != TAG_RETURN))
      return true;
  }
  return machine->history.count != 0;
}
