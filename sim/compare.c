// Whole runs: a plain one, and the comparison of two forms of a function.
#include "sim/differences.h"

// A selected function takes more steps than its generic form, and a waterfall loop one round for each lane.
enum { REFERENCE_STEPS = 30000, CANDIDATE_FACTOR = 40, CANDIDATE_EXTRA_STEPS = 200000, ATTEMPTS_PER_RUN = 4 };

// A function that is slow to run gets fewer runs than were wanted: operations for each lane, summed over the runs.
enum { ENOUGH_RUNS = 14, ENOUGH_WORK = 20000000, MOST_WORK = 200000000, WORK_OF_ACCESS = 20 };
// A kind of run that never ends is given up, once another kind has.
enum { MOST_ENDLESS_RUNS = 2 };

// So many ways of settling what G_FREEZE finds undefined are tried before the function counts as blind to them.
enum { FREEZINGS = 24 };

// ---- Comparing

static Machine new_machine(Module *module, const Lifted *entry, Inputs *inputs, uint32_t waves, Arena *wide_arena) {
  uint32_t lanes = entry->function ? entry->function->subtarget->lanes : 1;
  return (Machine){.arena = inputs->arena,
                   .wide_arena = wide_arena,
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

// The reference once more from its start, with other choices.
static Machine run_again(const Pair *pair, Text symbol, bool heeds_flags, uint32_t freezing) {
  const Machine *old = &pair->reference;
  const Lifted *entry = weir_lifted(old->module, symbol);
  Machine machine = new_machine(old->module, entry, old->inputs, old->wave_count, old->wide_arena);
  machine.is_reference = true;
  machine.heeds_flags = heeds_flags;
  machine.freezing = freezing;
  machine.step_limit = old->step_limit;
  machine.garbage = mix(old->inputs->seed, 1);
  place_group(&machine);
  weir_run_group(&machine, entry);
  return machine;
}

static bool agree_quietly(Machine reference, Machine candidate) {
  Buffer report = {.arena = reference.arena};
  return weir_runs_agree(&(Pair){reference, candidate, &report, false, &(Comparison){.report = &report}});
}

// Most random inputs break the promise of some `nsw`, and code seldom relies on one. So flags are heeded only to
// excuse a difference.
static bool is_excused_by_flags(const Pair *pair, Text symbol) {
  if (!pair->reference.has_flags || pair->reference.heeds_flags) return false;
  Machine heeding = run_again(pair, symbol, true, 0);
  return heeding.ending != ENDING_DONE || heeding.doubt.reason || agree_quietly(heeding, pair->candidate);
}

// What G_FREEZE makes of undefined bits is any value, but the same wherever it is used. If the reference does the
// same however they are settled, the candidate must do that too.
static bool agree_when_frozen(Pair *pair, Text symbol) {
  if (!pair->reference.has_frozen) return true;
  Machine settled = run_again(pair, symbol, pair->reference.heeds_flags, 1);
  if (settled.ending != ENDING_DONE || settled.doubt.reason || agree_quietly(settled, pair->candidate)) return true;
  for (uint32_t freezing = 2; freezing <= FREEZINGS; freezing++) {
    if (!agree_quietly(settled, run_again(pair, symbol, settled.heeds_flags, freezing))) return true;
  }
  pair->reference = settled;
  return weir_runs_agree(pair);
}

// Where lanes have depended on undefined bits, the two may well agree, but a difference shows nothing.
static Verdict judge(Pair *pair, Text symbol, Comparison *comparison) {
  size_t length = pair->report->length;
  bool agree = weir_runs_agree(pair) && agree_when_frozen(pair, symbol);
  if (agree || (!pair->reference.doubt.reason && !is_excused_by_flags(pair, symbol))) {
    comparison->runs++;
    return agree ? VERDICT_SAME : VERDICT_DIFFERENT;
  }
  pair->report->length = length;
  comparison->words[0].count = comparison->words[1].count = 0;
  pair->is_in_doubt = pair->reference.doubt.reason != NULL;
  comparison->obstacle = pair->is_in_doubt ? pair->reference.doubt : (Obstacle){NULL, NULL, "its flags make poison"};
  return VERDICT_SAME;
}

// Returns VERDICT_SAME also for a run that does not count; the reference's ending tells.
static Verdict compare_once(Pair *pair, Text symbol, Comparison *comparison) {
  Machine *reference = &pair->reference, *candidate = &pair->candidate;
  reference->is_reference = true;
  reference->heeds_flags = candidate->heeds_flags = comparison->heeds_flags;
  candidate->own_objects = weir_lifted(reference->module, symbol)->function->stack_object_count;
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
  return judge(pair, symbol, comparison);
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
  Arena arena = {.allocator = reference->arena->allocator, .escape = reference->arena->escape}, wide = arena;
  Verdict verdict = VERDICT_SAME;
  uint64_t work = 0;
  int32_t endless[RUN_KINDS] = {0};  // runs of each kind that did not end; negative once one has
  for (uint32_t attempt = 0; !verdict && (comparison->runs < comparison->wanted_runs || !comparison->is_observed) &&
                             attempt < ATTEMPTS_PER_RUN * comparison->wanted_runs;
       attempt++) {
    Inputs inputs = {.arena = &arena, .seed = comparison->first_seed + attempt, .constants = &first->constants};
    int32_t *misses = &endless[inputs.seed % RUN_KINDS];
    if (*misses >= MOST_ENDLESS_RUNS && comparison->runs) continue;
    uint32_t waves = has_barrier(reference) ? (attempt % 8 == 5 ? MOST_WAVES : 2) : 1;
    Pair pair = {new_machine(reference, first, &inputs, waves, &wide),
                 new_machine(candidate, second, &inputs, waves, &wide), comparison->report, false, comparison};
    verdict = compare_seed(&pair, symbol, comparison, &work);
    comparison->is_observed |= verdict || (pair.reference.ending == ENDING_DONE && weir_is_observed(&pair.reference));
    *misses = pair.reference.ending == ENDING_DONE || *misses < 0
                  ? -1
                  : *misses + (pair.reference.ending == ENDING_EXHAUSTED);
    weir_arena_reset(&arena);
    if (work > ENOUGH_WORK && (comparison->runs >= ENOUGH_RUNS || (comparison->runs && work > MOST_WORK))) break;
  }
  weir_arena_free(&arena);
  weir_arena_free(&wide);
  bool is_blind = first->sets_results && !comparison->is_observed;
  if (comparison->runs && is_blind)
    comparison->obstacle = (Obstacle){first->function, NULL, "no run has returned, stored or done anything to compare"};
  return comparison->runs && !is_blind ? verdict : VERDICT_NOT_RUN;
}

// ---- A plain run

static void report_events(const Machine *machine, Buffer *out) {
  for (uint32_t thread = 0; thread < machine->wave_count * machine->lanes; thread++) {
    const Lane *lane = &machine->waves[thread / machine->lanes].lanes[thread % machine->lanes];
    for (uint32_t index = 0; index < lane->events.count; index++) {
      if (lane->events.items[index].tag == TAG_RETURN && !lane->events.items[index].count) continue;
      weir_put_format(out, "lane %u ", machine->group * machine->wave_count * machine->lanes + thread);
      weir_put_event(out, lane, index);
      put(out, "\n");
    }
  }
}

static bool launch_groups(Module *module, Text symbol, Launch *launch, Arena *wide_arena) {
  const Lifted *entry = weir_lifted(module, symbol);
  Inputs inputs = {.arena = module->arena, .seed = launch->seed, .launch = launch};
  Machine machine = new_machine(module, entry, &inputs, launch->waves, wide_arena);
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

bool weir_sim_run(Module *module, Text symbol, Launch *launch) {
  Arena wide = {.allocator = module->arena->allocator, .escape = module->arena->escape};
  bool has_ended = launch_groups(module, symbol, launch, &wide);
  weir_arena_free(&wide);
  return has_ended;
}
