// Takes a function out of SSA form, and colours the graph of what is live at the same time. It knows the machine only
// through weir/host.h, apart from the registers that it must leave alone.
//
// The graph's nodes are weir's values, then a temporary for each phi, and then the physical registers.
#include <stdlib.h>
#include <string.h>

#include "pebble.h"

enum { MOST_NODES = 1 << 14 };

typedef struct Allocator {
  const WeirContext *context;
  Allocation result;
  WeirOpcode copy, phi;
  uint32_t value_count, node_count, block_count;
  bool *live_in, *clashes;  // a row of nodes for each block, and one for each node
  uint32_t *partners;       // one more than a node that a copy joins this one to
} Allocator;

static bool *row(const Allocator *allocator, bool *rows, size_t index) { return rows + index * allocator->node_count; }

// ---- Out of SSA form: each predecessor copies a phi's input to a temporary, and the phi becomes a copy of that.

static void add_step(Allocator *allocator, const Step *step) {
  Allocation *result = &allocator->result;
  if (!(result->step_count & (result->step_count - 1))) {  // full at each power of two
    result->steps = realloc(result->steps, (2 * (size_t)result->step_count + 1) * sizeof(Step));  // NOLINT: fail exits
    if (!result->steps) fail("out of memory");
  }
  result->steps[result->step_count++] = *step;
}

static void add_copy(Allocator *allocator, WeirBlock block, WeirPlainOperand to, WeirPlainOperand from) {
  to.flags = WEIR_OPERAND_WRITTEN;
  from.flags = 0;
  add_step(allocator, &(Step){allocator->copy, block, 2, {to, from}});
}

static Step read_step(const Allocator *allocator, WeirBlock block, const WeirInstruction *instruction) {
  Step step = {.block = block};
  WeirPlainInstruction read = weir_read_instruction(allocator->context, instruction, step.operands, MOST_OPERANDS);
  if (read.operand_count > MOST_OPERANDS) fail("an instruction has too many operands");
  step.opcode = read.opcode;
  step.operand_count = read.operand_count;
  for (uint32_t index = 0; index < read.result_count; index++) step.operands[index].flags |= WEIR_OPERAND_WRITTEN;
  return step;
}

static WeirPlainOperand temporary_of(const Allocator *allocator, const Step *phi) {
  return (WeirPlainOperand){.kind = WEIR_VALUE, .id = allocator->value_count + phi->operands[0].id};
}

static void feed_phis(Allocator *allocator, WeirBlock block) {
  const WeirContext *context = allocator->context;
  WeirBlock next = 0;
  for (size_t edge = 0; (next = weir_successor(context, block, edge)) != WEIR_NO_BLOCK; edge++) {
    for (const WeirInstruction *at = NULL; (at = weir_next_instruction(context, next, at)) != NULL;) {
      Step phi = read_step(allocator, next, at);
      if (phi.opcode != allocator->phi) break;
      for (uint32_t index = 1; index < phi.operand_count; index += 2) {
        if (phi.operands[index + 1].id == block)
          add_copy(allocator, block, temporary_of(allocator, &phi), phi.operands[index]);
      }
    }
  }
}

// An input that is tied to a result is copied to it first.
static void untie(Allocator *allocator, Step *step) {
  for (uint32_t index = 0; index < weir_view_opcode(allocator->context, step->opcode).result_count; index++) {
    int32_t tied = weir_view_declared_operand(allocator->context, step->opcode, index).tied_to;
    if (tied < 0) continue;
    add_copy(allocator, step->block, step->operands[index], step->operands[tied]);
    step->operands[tied] = step->operands[index];
    step->operands[tied].flags = 0;
  }
}

// The first step of each block has no opcode, so that no block is empty.
static void read_block(Allocator *allocator, WeirBlock block) {
  bool has_fed = false;
  add_step(allocator, &(Step){.block = block});
  for (const WeirInstruction *at = NULL; (at = weir_next_instruction(allocator->context, block, at)) != NULL;) {
    Step step = read_step(allocator, block, at);
    if (!has_fed && weir_view_opcode(allocator->context, step.opcode).properties & WEIR_IS_TERMINATOR) {
      feed_phis(allocator, block);
      has_fed = true;
    }
    if (step.opcode == allocator->phi) {
      add_copy(allocator, block, step.operands[0], temporary_of(allocator, &step));
    } else {
      untie(allocator, &step);
      add_step(allocator, &step);
    }
  }
  if (!has_fed) feed_phis(allocator, block);
}

// ---- What is live, and what clashes

static bool is_node(const WeirPlainOperand *operand) {
  return operand->kind == WEIR_VALUE || (operand->kind == WEIR_REGISTER && operand->detail);
}

static uint32_t node_of(const Allocator *allocator, const WeirPlainOperand *operand) {
  return operand->id + (operand->kind == WEIR_REGISTER ? allocator->result.place_count : 0);
}

static bool is_written(const WeirPlainOperand *operand) { return operand->flags & WEIR_OPERAND_WRITTEN; }

static void clash_with_live(Allocator *allocator, uint32_t node, const bool *live) {
  for (uint32_t other = 0; other < allocator->node_count; other++) {
    if (!live[other] || other == node) continue;
    row(allocator, allocator->clashes, node)[other] = row(allocator, allocator->clashes, other)[node] = true;
  }
}

static void clash_with_call(Allocator *allocator, WeirId mask, const bool *live) {
  for (WeirId physical = 1; physical < weir_count(TARGET, WEIR_REGISTERS); physical++) {
    if (weir_clobbers(allocator->context, mask, (WeirTuple){physical, 1}))
      clash_with_live(allocator, allocator->result.place_count + physical, live);
  }
}

// Turns what is live after the step into what is live before it.
static void step_back(Allocator *allocator, const Step *step, bool *live) {
  const WeirPlainOperand *operands = step->operands, *end = operands + step->operand_count;
  if (step->opcode == allocator->copy) live[node_of(allocator, &operands[1])] = false;  // the two may share
  for (const WeirPlainOperand *operand = operands; operand < end; operand++) {
    if (operand->kind == WEIR_MASK) clash_with_call(allocator, operand->id, live);
    if (!is_node(operand) || !is_written(operand)) continue;
    live[node_of(allocator, operand)] = false;
    clash_with_live(allocator, node_of(allocator, operand), live);
  }
  for (const WeirPlainOperand *operand = operands; operand < end; operand++) {
    if (is_node(operand) && !is_written(operand)) live[node_of(allocator, operand)] = true;
  }
  for (uint32_t index = 0; index < weir_view_opcode(allocator->context, step->opcode).result_count; index++) {
    if (weir_view_declared_operand(allocator->context, step->opcode, index).is_early_clobber)
      clash_with_live(allocator, node_of(allocator, &operands[index]), live);
  }
}

static void find_live_out(const Allocator *allocator, WeirBlock block, bool *live) {
  memset(live, 0, allocator->node_count);
  WeirBlock next = 0;
  for (size_t edge = 0; (next = weir_successor(allocator->context, block, edge)) != WEIR_NO_BLOCK; edge++) {
    for (uint32_t node = 0; node < allocator->node_count; node++)
      live[node] |= row(allocator, allocator->live_in, next)[node];
  }
}

// One walk from the end of the function to its start. Returns whether it learnt of more that is live.
static bool sweep(Allocator *allocator, bool *live) {
  bool has_news = false, is_at_end = true;
  for (uint32_t index = allocator->result.step_count; index--;) {
    const Step *step = &allocator->result.steps[index];
    if (is_at_end) find_live_out(allocator, step->block, live);
    is_at_end = !step->opcode;
    if (step->opcode) {
      step_back(allocator, step, live);
    } else {
      has_news |= memcmp(row(allocator, allocator->live_in, step->block), live, allocator->node_count) != 0;
      memcpy(row(allocator, allocator->live_in, step->block), live, allocator->node_count);
    }
  }
  return has_news;
}

// ---- Colouring

static WeirId register_of(const Allocator *allocator, uint32_t node) {
  const Allocation *result = &allocator->result;
  return node < result->place_count ? result->places[node].physical : node - result->place_count;
}

static bool is_reserved(const Allocator *allocator, WeirId physical) {
  const char *name = weir_name(TARGET, WEIR_REGISTERS, physical);
  bool is_scratch = false, is_the_systems = !strcmp(name, "x3") || !strcmp(name, "x4");
  for (size_t index = 0; index < SCRATCH_COUNT; index++) is_scratch |= physical == scratch(index);
  return is_scratch || is_the_systems || physical == stack_pointer() || physical == return_address() ||
         weir_view_register(allocator->context, physical).is_constant;
}

static bool is_free_for(const Allocator *allocator, uint32_t node, WeirTuple candidate) {
  for (uint32_t other = 0; other < allocator->node_count; other++) {
    WeirId taken = row(allocator, allocator->clashes, node)[other] ? register_of(allocator, other) : 0;
    if (taken && weir_overlap(allocator->context, candidate, (WeirTuple){taken, 1})) return false;
  }
  return !is_reserved(allocator, candidate.first);
}

// The register of a copy's other side if that is free, or else the first that is free, or else a slot on the stack.
static void colour(Allocator *allocator, uint32_t node) {
  Place *place = &allocator->result.places[node];
  WeirId class = weir_view_value(allocator->context, node % allocator->value_count).register_class;
  WeirId wanted = allocator->partners[node] ? register_of(allocator, allocator->partners[node] - 1) : 0;
  for (uint32_t index = 0; index < weir_view_class(allocator->context, class).member_count; index++) {
    WeirTuple member = weir_class_member(allocator->context, class, index);
    if ((!place->physical || member.first == wanted) && is_free_for(allocator, node, member))
      place->physical = member.first;
  }
  if (!place->physical) place->slot = allocator->result.slot_count++;
}

static void colour_all(Allocator *allocator) {
  const Step *steps = allocator->result.steps, *end = steps + allocator->result.step_count;
  bool *is_done = zeroed(allocator->node_count, 1);
  for (const Step *step = steps; step < end; step++) {
    if (step->opcode != allocator->copy) continue;
    uint32_t to = node_of(allocator, &step->operands[0]), from = node_of(allocator, &step->operands[1]);
    allocator->partners[to] = from + 1;
    if (!allocator->partners[from]) allocator->partners[from] = to + 1;
  }
  for (const Step *step = steps; step < end; step++) {
    for (const WeirPlainOperand *operand = step->operands; operand < step->operands + step->operand_count; operand++) {
      if (operand->kind != WEIR_VALUE || is_done[operand->id]) continue;
      is_done[operand->id] = true;
      colour(allocator, operand->id);
    }
  }
  free(is_done);
}

Allocation allocate(const WeirContext *context) {
  Allocator allocator = {.context = context,
                         .copy = weir_opcode(context, "COPY"),
                         .phi = weir_opcode(context, "PHI"),
                         .value_count = weir_value_count(context)};
  allocator.result.place_count = 2 * allocator.value_count;
  allocator.node_count = allocator.result.place_count + weir_count(TARGET, WEIR_REGISTERS);
  if (allocator.node_count > MOST_NODES) fail("a function is too long");
  for (WeirBlock block = WEIR_NO_BLOCK; (block = weir_next_block(context, block)) != WEIR_NO_BLOCK;) {
    read_block(&allocator, block);
    if (block >= allocator.block_count) allocator.block_count = block + 1;
  }
  allocator.result.places = zeroed(allocator.result.place_count, sizeof(Place));
  allocator.partners = zeroed(allocator.node_count, sizeof(uint32_t));
  allocator.live_in = zeroed(allocator.block_count, allocator.node_count);
  allocator.clashes = zeroed(allocator.node_count, allocator.node_count);
  bool *live = zeroed(allocator.node_count, 1);
  while (sweep(&allocator, live)) continue;
  colour_all(&allocator);
  free(live);
  free(allocator.clashes);
  free(allocator.live_in);
  free(allocator.partners);
  return allocator.result;
}
