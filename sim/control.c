// Where the lanes are: branches, calls, returns and barriers.
//
// In generic code each lane follows its own path, and the earliest block that any lane waits at runs next, which
// brings lanes together again wherever structured control flow does. Selected code branches as a whole wave, and
// changes the execution mask instead. A lane is active if it is at the running block and in the mask.
#include "sim/internal.h"

enum { MAX_CALL_DEPTH = 32 };

_Noreturn void weir_stop(Machine *machine, Ending ending, const char *reason) {
  machine->ending = ending;
  machine->obstacle = (Obstacle){machine->frame ? running_function(machine) : NULL, machine->instruction, reason};
  longjmp(machine->stop, 1);
}

void weir_doubt(Machine *machine, uint64_t lanes, const char *reason) {
  if (!machine->is_reference || !lanes) return;
  if (machine->inputs->launch) weir_stop(machine, ENDING_UNDEFINED, reason);
  if (!machine->doubt.reason) machine->doubt = (Obstacle){running_function(machine), machine->instruction, reason};
  machine->wave->doubtful |= lanes;
  if (!machine->has_floats && !(weir_initial_mask(machine) & ~machine->wave->doubtful))
    weir_stop(machine, ENDING_UNDEFINED, reason);
}

// One instruction means both the call and the return.
static bool is_outermost_tail_call(const Frame *caller, const Instruction *call) {
  return caller->is_outermost && caller->lifted->primitives[call->next->opcode] == DO_RETURN &&
         call->next->origin == call->origin;
}

static void enter_function(Machine *machine, const Lifted *lifted, uint32_t block, uint64_t lanes) {
  Wave *wave = machine->wave;
  if (!lifted->is_ready) {
    machine->ending = ENDING_OBSTACLE;
    machine->obstacle = lifted->obstacle;
    longjmp(machine->stop, 1);
  }
  const Function *function = lifted->function;
  machine->steps += function->values.count / 4;
  if (wave->frames.count == MAX_CALL_DEPTH) weir_stop(machine, ENDING_EXHAUSTED, "calls nest too deeply");
  Frame frame = {.lifted = lifted, .cells = NEW_ARRAY(machine->arena, Cell, function->values.count)};
  frame.waiting = NEW_ARRAY(machine->arena, uint64_t, function->blocks.count);
  frame.waiting[block] = lanes;
  frame.is_outermost =
      !wave->frames.count || is_outermost_tail_call(&wave->frames.items[wave->frames.count - 1], machine->instruction);
  PUSH(machine->arena, wave->frames, frame);
}

static void send_to(Machine *machine, Operand block, uint64_t lanes) {
  machine->frame->waiting[operand_index(block)] |= lanes;
  machine->frame->threads &= ~lanes;
}

// ---- Calls

static const Lifted *function_at(Machine *machine, uint64_t address) {
  for (uint32_t index = machine->symbols.count; index--;) {
    if (weir_symbol_address(machine->symbols.items[index]) != address) continue;
    const Lifted *lifted = weir_lifted(machine->module, machine->symbols.items[index]);
    return lifted->function ? lifted : NULL;
  }
  return NULL;
}

// A call to a function that is not here is an effect, and its results are new inputs.
static void call_outside(Machine *machine, uint64_t lanes) {
  const Instruction *call = machine->instruction;
  const Function *function = running_function(machine);
  weir_record_event(machine, lanes, TAG_CALL, call->operands, call->operand_count);
  FOR_EACH_LANE(lane, lanes) machine->wave->lanes[lane].calls++;
  for (uint32_t index = 1; index < call->operand_count; index++) {
    if (!(call->operands[index] & OPERAND_DEFINES)) continue;
    uint32_t first = function->target->registers[operand_index(call->operands[index])].offset / 32;
    for (uint32_t word = first; word < first + weir_operand_bits(function, call->operands[index]) / 32; word++) {
      machine->wave->unset[word] |= lanes | 1;
      machine->wave->clobbered[word] = true;
    }
  }
}

// Lanes with different callees call one group after another; the instruction is run again for each.
static void call(Machine *machine) {
  Frame *frame = machine->frame;
  const Cell *callee = weir_read(machine, machine->instruction->operands[0], 0);
  if (!frame->calling) frame->calling = active_lanes(machine);
  if (!frame->calling) return;
  Number address = weir_get(callee, trailing_zeros(frame->calling), 0, smaller(callee->bits, 64));
  uint64_t lanes = 0;
  if (address.undefined) weir_doubt(machine, frame->calling, "a callee is undefined");
  FOR_EACH_LANE(lane, frame->calling)
  lanes |= (uint64_t)(weir_get(callee, lane, 0, smaller(callee->bits, 64)).bits == address.bits) << lane;
  frame->calling &= ~lanes;
  if (frame->calling) frame->next = machine->instruction;
  const Lifted *lifted = function_at(machine, (uint64_t)address.bits);
  if (lifted) enter_function(machine, lifted, 0, lanes | (frame->threads & ~machine->wave->mask));
  if (!lifted) call_outside(machine, lanes);
}

// ---- One instruction

// A waterfall loop goes round once for each lane at most, with fewer lanes each time. The second of two forms is not
// charged for such rounds, since the first has no need of them.
static void forgive_round(Machine *machine, Operand target, uint64_t lanes) {
  const Function *function = running_function(machine);
  uint32_t here = block_at(function, machine->instruction->block)->position;
  if (machine->is_reference || !lanes || block_at(function, operand_index(target))->position > here) return;
  bool has_fewer = lanes != machine->round_lanes && !(lanes & ~machine->round_lanes);
  if (has_fewer) machine->step_limit += machine->steps - machine->round_start;
  machine->round_lanes = lanes;
  machine->round_start = machine->steps;
}

// Lanes that are masked off have no say, and go where the first active one does.
static void branch(Machine *machine) {
  const Operand *operands = machine->instruction->operands;
  uint64_t active = active_lanes(machine), deciding = active ? active : 1;
  uint64_t taken = weir_true_lanes(machine, weir_read(machine, operands[0], 0), deciding);
  bool first_goes = taken >> trailing_zeros(deciding) & 1;
  forgive_round(machine, operands[1], taken & active);
  send_to(machine, operands[1], (taken & active) | (first_goes ? machine->frame->threads & ~active : 0));
}

static void retire_lanes(Machine *machine) {
  const Operand *operands = machine->instruction->operands;
  machine->wave->mask =
      weir_true_lanes(machine, weir_read(machine, operands[0], 0), all_lanes(machine)) & ~active_lanes(machine);
  forgive_round(machine, operands[1], machine->wave->mask);
  if (machine->wave->mask) send_to(machine, operands[1], machine->frame->threads);
}

// A killed lane leaves every frame. The lanes that are masked off go on only where they may be switched on again.
static void kill_lanes(Machine *machine) {
  Wave *wave = machine->wave;
  uint64_t lanes =
      weir_true_lanes(machine, weir_read(machine, machine->instruction->operands[0], 0), active_lanes(machine));
  weir_record_event(machine, lanes, TAG_KILL, NULL, 0);
  wave->killed |= lanes;
  bool ends = !(weir_initial_mask(machine) & ~wave->killed);
  for (uint32_t index = 0; index < wave->frames.count; index++) wave->frames.items[index].threads &= ~lanes;
  if (machine->frame->lifted->is_generic && !active_lanes(machine)) machine->frame->threads = 0;
  if (ends) wave->frames.count = 0;
}

static void trace_instruction(Machine *machine) {
  const Launch *launch = machine->inputs->launch;
  const Instruction *instruction = machine->instruction;
  if (!launch || !launch->tracer.instruction || !instruction->origin ||
      instruction->origin == machine->frame->traced_origin)
    return;
  machine->frame->traced_origin = instruction->origin;
  launch->tracer.instruction(launch->tracer.user, running_function(machine), instruction->origin, machine->wave->index,
                             active_lanes(machine));
}

static void execute_in_all_lanes(Machine *machine) {
  uint64_t mask = machine->wave->mask, threads = machine->frame->threads;
  machine->wave->mask = machine->frame->threads = all_lanes(machine);
  weir_execute(machine);
  machine->wave->mask = mask;
  machine->frame->threads = threads;
}

// Returns false at a barrier.
static bool run_instruction(Machine *machine) {
  Frame *frame = machine->frame;
  const Instruction *instruction = machine->instruction = frame->next;
  frame->next = instruction->next;
  if (++machine->steps > machine->step_limit)
    weir_stop(machine, ENDING_EXHAUSTED, "it does not end within the step budget");
  trace_instruction(machine);
  switch (running_primitive(machine)) {
    case DO_BR: send_to(machine, instruction->operands[0], frame->threads); break;
    case DO_BRCOND: branch(machine); break;
    case DO_MASK_RETIRE: retire_lanes(machine); break;
    case DO_CALL: call(machine); break;
    case DO_KILL: kill_lanes(machine); break;
    case DO_BARRIER: return false;
    case DO_TRAP:
      weir_record_event(machine, active_lanes(machine), TAG_TRAP, NULL, 0);
      weir_stop(machine, ENDING_DONE, "it traps");
    case DO_RETURN:
      if (frame->is_outermost)
        weir_record_event(machine, active_lanes(machine), TAG_RETURN, instruction->operands,
                          instruction->operand_count);
      frame->threads = 0;
      break;
    default: (instruction->flags & FLAG_IN_ALL_LANES ? execute_in_all_lanes : weir_execute)(machine);
  }
  return true;
}

// ---- Waves

static void fall_through(Machine *machine) {
  const Block *block = block_at(running_function(machine), machine->frame->next->block);
  if (!block->successors.count || block->next_in_layout == NO_BLOCK)
    weir_stop(machine, ENDING_UNDEFINED, "it reaches code that is marked unreachable");
  send_to(machine, make_operand(OPERAND_BLOCK, block->next_in_layout), machine->frame->threads);
}

static bool start_next_block(Frame *frame) {
  const Function *function = frame->lifted->function;
  for (uint32_t position = 0; position < function->order.count; position++) {
    uint32_t block = function->order.items[position];
    if (!frame->waiting[block]) continue;
    frame->threads = frame->waiting[block];
    frame->waiting[block] = 0;
    frame->next = block_at(function, block)->sentinel->next;
    return true;
  }
  return false;
}

// Up to the next barrier, or to its end.
static void run_wave(Machine *machine, Wave *wave) {
  machine->wave = wave;
  while (wave->frames.count) {
    Frame *frame = machine->frame = &wave->frames.items[wave->frames.count - 1];
    if (!frame->threads) {
      if (++machine->steps > machine->step_limit)
        weir_stop(machine, ENDING_EXHAUSTED, "it does not end within the step budget");
      if (!start_next_block(frame)) wave->frames.count--;
    } else if (frame->next->opcode == SENTINEL) {
      fall_through(machine);
    } else if (!run_instruction(machine)) {
      return;
    }
  }
}

static void start_wave(Machine *machine, const Lifted *entry, uint32_t index) {
  uint32_t bits = machine->module->meanings->target->registers[0].offset, words = (bits + 63) / 64;
  Wave *wave = machine->wave = &machine->waves[index];
  wave->index = index;
  wave->mask = weir_initial_mask(machine);
  wave->registers = (Cell){NEW_ARRAY(machine->arena, uint64_t, 2 * words * machine->lanes), bits, words, false};
  wave->unset = memset(NEW_ARRAY(machine->arena, uint64_t, 2 * words), 0xff, sizeof(uint64_t) * 2 * words);
  wave->clobbered = NEW_ARRAY(machine->arena, bool, 2 * words);
  enter_function(machine, entry, entry->is_ready ? entry->function->blocks.count - 1 : 0, all_lanes(machine));
}

void weir_run_group(Machine *machine, const Lifted *entry) {
  if (setjmp(machine->stop)) return;
  machine->frame = NULL;
  machine->waves = NEW_ARRAY(machine->arena, Wave, machine->wave_count);
  for (uint32_t index = 0; index < machine->wave_count; index++) start_wave(machine, entry, index);
  for (bool is_running = true; is_running;) {
    is_running = false;
    for (uint32_t index = 0; index < machine->wave_count; index++) {
      run_wave(machine, &machine->waves[index]);
      is_running |= machine->waves[index].frames.count != 0;
    }
  }
  machine->ending = ENDING_DONE;
  machine->obstacle.reason = NULL;
}
