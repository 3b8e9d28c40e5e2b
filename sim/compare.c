// Whole runs: a plain one, and the comparison of two forms of a function.
#include "sim/internal.h"

// A selected function takes more steps than its generic form, and a waterfall loop one round for each lane.
enum { REFERENCE_STEPS = 30000, CANDIDATE_FACTOR = 40, CANDIDATE_EXTRA_STEPS = 200000, ATTEMPTS_PER_RUN = 4 };

// A function that is slow to run gets fewer runs than were wanted: operations for each lane, summed over the runs.
enum { ENOUGH_RUNS = 14, ENOUGH_WORK = 20000000, MOST_WORK = 200000000, WORK_OF_ACCESS = 20 };
// A kind of run that never ends is given up, once another kind has.
enum { MOST_ENDLESS_RUNS = 2 };

static void put_words(Buffer *out, const Lane *lane, const Event *event) {
  for (uint32_t index = 0; index < event->count; index++) {
    uint64_t word = lane->words.items[event->first + index], undefined = word >> 32;
    put(out, " ");
    weir_put_bits(out, &word, &undefined, 32);
  }
}

static void put_event(Buffer *out, const Lane *lane, uint32_t index) {
  static const char *const names[] = {"traps", "calls", "returns"};
  if (index >= lane->events.count) {
    put(out, "does nothing more");
    return;
  }
  const Event *event = &lane->events.items[index];
  if (event->tag >= TAG_TRAP && event->tag < 0) put(out, names[event->tag - TAG_TRAP]);
  if (event->tag < TAG_TRAP || event->tag >= 0) weir_put_format(out, "has effect %lld with", (long long)event->tag);
  put_words(out, lane, event);
}

// ---- Differences

typedef struct Pair {
  Machine reference, candidate;
  Buffer *report;
  bool is_in_doubt;
  Comparison *comparison;
} Pair;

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

static bool events_agree(const Lane *expected, const Lane *actual, uint32_t index) {
  if (index >= expected->events.count || index >= actual->events.count) return false;
  const Event *a = &expected->events.items[index], *b = &actual->events.items[index];
  if (a->tag != b->tag || a->count != b->count) return false;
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

static bool lanes_agree(Pair *pair, uint32_t wave, uint64_t lane) {
  const Lane *expected = &pair->reference.waves[wave].lanes[lane], *actual = &pair->candidate.waves[wave].lanes[lane];
  for (uint32_t index = 0; index < larger(expected->events.count, actual->events.count); index++) {
    if (events_agree(expected, actual, index)) continue;
    keep_words(pair->comparison, 0, expected, index);
    keep_words(pair->comparison, 1, actual, index);
    put_inputs(pair, wave, lane);
    put(pair->report, "  the first ");
    put_event(pair->report, expected, index);
    put(pair->report, "\n  the second ");
    put_event(pair->report, actual, index);
    put(pair->report, "\n");
    return false;
  }
  return true;
}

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

static bool runs_agree(Pair *pair) {
  if (pair->candidate.ending != ENDING_DONE) {
    put_inputs(pair, 0, 0);
    weir_put_format(pair->report, "  the first ends, but the second does not: %s\n", pair->candidate.obstacle.reason);
    return false;
  }
  for (uint32_t thread = 0; thread < pair->reference.wave_count * pair->reference.lanes; thread++) {
    if (!lanes_agree(pair, thread / pair->reference.lanes, thread % pair->reference.lanes)) return false;
  }
  return stores_agree(pair, &pair->reference.history) && stores_agree(pair, &pair->candidate.history);
}

// ---- Comparing

static Machine new_machine(Module *module, const Lifted *entry, Inputs *inputs, uint32_t waves) {
  uint32_t lanes = entry->function ? entry->function->subtarget->lanes : 1;
  return (Machine){.arena = inputs->arena,
                   .module = module,
                   .inputs = inputs,
                   .lanes = larger(1, lanes),
                   .wave_count = waves,
                   .group_count = 1,
                   .group_size = waves * lanes};
}

static bool has_barrier(const Module *module) {
  for (uint32_t index = 0; index < module->functions.count; index++) {
    if (module->functions.items[index]->has_barrier) return true;
  }
  return false;
}

// The first group, an early one, or any of a large launch whose groups need not be whole waves.
static void place_group(Machine *machine) {
  uint64_t random = mix(machine->inputs->seed, 3000);
  machine->group =
      random % 4 < 2 ? (uint32_t)(random % 4 * (1 + random / 4 % 2)) : (uint32_t)(random >> 8) >> (random / 4 % 28 + 1);
  machine->group_count = machine->group + 2;
  if (random % 4 == 3) machine->group_size--;
}

// Whether some lane of each wave has run without depending on undefined bits.
static bool has_sure_lanes(Machine *reference) {
  for (uint32_t index = 0; index < reference->wave_count; index++) {
    reference->wave = &reference->waves[index];
    if (!(weir_initial_mask(reference) & ~reference->wave->doubtful)) return false;
  }
  return true;
}

// Where lanes have depended on undefined bits, the two may well agree, but a difference shows nothing.
static Verdict judge(Pair *pair, Comparison *comparison) {
  size_t length = pair->report->length;
  bool agree = runs_agree(pair);
  if (agree || !pair->reference.doubt.reason) {
    comparison->runs++;
    return agree ? VERDICT_SAME : VERDICT_DIFFERENT;
  }
  pair->report->length = length;
  pair->is_in_doubt = true;
  comparison->obstacle = pair->reference.doubt;
  return VERDICT_SAME;
}

// Returns VERDICT_SAME also for a run that does not count; the reference's ending tells.
static Verdict compare_once(Pair *pair, Text symbol, Comparison *comparison) {
  Machine *reference = &pair->reference, *candidate = &pair->candidate;
  reference->is_reference = true;
  reference->step_limit = (uint64_t)REFERENCE_STEPS * reference->wave_count +
                          2 * (uint64_t)weir_lifted(reference->module, symbol)->function->values.count;
  place_group(reference);
  place_group(candidate);
  reference->garbage = mix(reference->inputs->seed, 1);
  candidate->garbage = mix(reference->inputs->seed, 2);
  weir_run_group(reference, weir_lifted(reference->module, symbol));
  comparison->obstacle = reference->obstacle;
  if (reference->ending != ENDING_DONE) return reference->ending == ENDING_OBSTACLE ? VERDICT_NOT_RUN : VERDICT_SAME;
  candidate->step_limit = CANDIDATE_FACTOR * reference->steps + CANDIDATE_EXTRA_STEPS;
  weir_run_group(candidate, weir_lifted(candidate->module, symbol));
  comparison->obstacle = candidate->obstacle;
  if (candidate->ending == ENDING_OBSTACLE) return VERDICT_NOT_RUN;
  if (reference->atomic_updates == candidate->atomic_updates && reference->atomic_order != candidate->atomic_order) {
    comparison->obstacle =
        (Obstacle){NULL, NULL, "lanes race with atomic updates, which the two make in different orders"};
    return VERDICT_SAME;
  }
  return judge(pair, comparison);
}

static uint64_t work_of(const Machine *machine) {
  return machine->steps * machine->lanes + WORK_OF_ACCESS * machine->accesses;
}

// A run that ends in doubt is made again without the lanes that caused it.
static Verdict compare_seed(Pair *pair, Text symbol, Comparison *comparison, uint64_t *work) {
  Pair fresh = *pair;
  for (uint32_t round = 0;; round++, *pair = fresh) {
    Verdict verdict = compare_once(pair, symbol, comparison);
    *work += work_of(&pair->reference) + work_of(&pair->candidate);
    if (!pair->is_in_doubt || round == 2 || !has_sure_lanes(&pair->reference)) return verdict;
    for (uint32_t index = 0; index < fresh.reference.wave_count; index++)
      fresh.reference.inputs->left_out[index] |= pair->reference.waves[index].doubtful;
  }
}

Verdict weir_sim_compare(Module *reference, Module *candidate, Text symbol, Comparison *comparison) {
  const Lifted *first = weir_lifted(reference, symbol), *second = weir_lifted(candidate, symbol);
  comparison->obstacle = first->is_ready ? second->obstacle : first->obstacle;
  if (!first->is_ready || !second->is_ready) return VERDICT_NOT_RUN;
  if (first->function->subtarget->lanes != second->function->subtarget->lanes) {
    comparison->obstacle = (Obstacle){second->function, NULL, "the two have different numbers of lanes"};
    return VERDICT_NOT_RUN;
  }
  Arena arena = {.allocator = reference->arena->allocator, .escape = reference->arena->escape};
  Verdict verdict = VERDICT_SAME;
  uint64_t work = 0;
  int32_t endless[RUN_KINDS] = {0};  // runs of each kind that did not end; negative once one has
  for (uint32_t attempt = 0;
       !verdict && comparison->runs < comparison->wanted_runs && attempt < ATTEMPTS_PER_RUN * comparison->wanted_runs;
       attempt++) {
    Inputs inputs = {.arena = &arena, .seed = comparison->first_seed + attempt, .constants = &first->constants};
    int32_t *misses = &endless[inputs.seed % RUN_KINDS];
    if (*misses >= MOST_ENDLESS_RUNS && comparison->runs) continue;
    uint32_t waves = has_barrier(reference) ? (attempt % 8 == 5 ? MOST_WAVES : 2) : 1;
    Pair pair = {new_machine(reference, first, &inputs, waves), new_machine(candidate, second, &inputs, waves),
                 comparison->report, false, comparison};
    verdict = compare_seed(&pair, symbol, comparison, &work);
    *misses = pair.reference.ending == ENDING_DONE || *misses < 0
                  ? -1
                  : *misses + (pair.reference.ending == ENDING_EXHAUSTED);
    weir_arena_reset(&arena);
    if (work > ENOUGH_WORK && (comparison->runs >= ENOUGH_RUNS || (comparison->runs && work > MOST_WORK))) break;
  }
  weir_arena_free(&arena);
  return comparison->runs ? verdict : VERDICT_NOT_RUN;
}

// ---- A plain run

static void report_events(const Machine *machine, Buffer *out) {
  for (uint32_t thread = 0; thread < machine->wave_count * machine->lanes; thread++) {
    const Lane *lane = &machine->waves[thread / machine->lanes].lanes[thread % machine->lanes];
    for (uint32_t index = 0; index < lane->events.count; index++) {
      if (lane->events.items[index].tag == TAG_RETURN && !lane->events.items[index].count) continue;
      weir_put_format(out, "lane %u ", machine->group * machine->wave_count * machine->lanes + thread);
      put_event(out, lane, index);
      put(out, "\n");
    }
  }
}

bool weir_sim_run(Module *module, Text symbol, Launch *launch) {
  const Lifted *entry = weir_lifted(module, symbol);
  Inputs inputs = {.arena = module->arena, .launch = launch};
  Machine machine = new_machine(module, entry, &inputs, launch->waves);
  machine.is_reference = true;
  machine.step_limit = launch->step_limit;
  machine.group_count = launch->groups;
  for (; machine.group < launch->groups && !machine.obstacle.reason; machine.group++) {
    weir_run_group(&machine, entry);
    launch->obstacle = machine.obstacle;
    if (machine.ending != ENDING_DONE) return false;
    report_events(&machine, launch->report);
  }
  for (uint32_t index = 0; index < launch->regions.count; index++) {
    const Region *region = &launch->regions.items[index];
    for (size_t at = 0; at < region->size; at++) region->bytes[at] = weir_peek(&machine, region->address + at);
  }
  return true;
}
