// Uniformity analysis: which values may differ between the lanes of a wave.
//
// A value is divergent if a rule says so, if an operand is, if it is a phi where lanes meet that a divergent branch
// parted, or if it uses a value from a loop that lanes leave at different times. Sweeps in reverse post-order repeat
// until nothing changes, which takes about as many as loops are deep.
#include <limits.h>

#include "runtime/engine/passes.h"
#include "runtime/engine/shortcuts.h"
#include "runtime/ir/cfg.h"

typedef struct BlockState {
  uint32_t label, label_stamp;  // which of a branch's paths reaches the block
  uint32_t left_stamp;          // of a header: the branch whose paths were found to leave the loop apart
  bool has_divergent_branch;
  bool is_divergent_loop;  // of a header: lanes leave at different times
  Numbers exits;           // of a header
} BlockState;

typedef struct Analysis {
  Function *function;
  BlockState *blocks;
  ARRAY(Instruction *) open;
  bool has_changed, has_loops, has_divergent_loop;
  // While the paths from one branch are followed:
  uint32_t branch, stamp;
  uint32_t pending;  // labelled blocks that lie ahead
  uint32_t parked;   // paths that have gone back to the header of a loop around the branch
} Analysis;

// ---- Where parted lanes meet

static void mark_join(Analysis *analysis, uint32_t block) {
  analysis->has_changed |= !block_at(analysis->function, block)->is_divergent_join;
  block_at(analysis->function, block)->is_divergent_join = true;
}

// Returns whether this is the first path to arrive.
static inline bool arrive(Analysis *analysis, uint32_t block, uint32_t label) {
  BlockState *state = &analysis->blocks[block];
  bool is_first = state->label_stamp != analysis->stamp;
  if (!is_first && state->label != label) mark_join(analysis, block);
  state->label = is_first || state->label == label ? label : block;
  state->label_stamp = analysis->stamp;
  return is_first;
}

// Lanes that stay in the loop may come out at any of its exits later.
OUT_OF_LINE void leave_apart(Analysis *analysis, uint32_t header, uint32_t position) {
  BlockState *loop = &analysis->blocks[header];
  if (loop->left_stamp == analysis->stamp) return;
  loop->left_stamp = analysis->stamp;
  analysis->has_changed |= !loop->is_divergent_loop;
  analysis->has_divergent_loop = loop->is_divergent_loop = true;
  if (loop->label_stamp == analysis->stamp) analysis->parked--;
  for (uint32_t index = 0; index < loop->exits.count; index++) {
    uint32_t exit = loop->exits.items[index];
    mark_join(analysis, exit);
    if (block_at(analysis->function, exit)->position > position) analysis->pending += arrive(analysis, exit, exit);
  }
}

static void follow_edge(Analysis *analysis, uint32_t from, uint32_t to, uint32_t label) {
  const Function *function = analysis->function;
  uint32_t position = block_at(function, from)->position;
  for (uint32_t loop = block_at(function, from)->loop; loop != NO_BLOCK && !loop_contains(function, loop, to);) {
    if (loop_contains(function, loop, analysis->branch)) leave_apart(analysis, loop, position);
    loop = block_at(function, loop)->outer_loop;
  }
  if (block_at(function, to)->position > position) {
    analysis->pending += arrive(analysis, to, label);
  } else if (loop_contains(function, to, analysis->branch)) {
    analysis->parked += arrive(analysis, to, label) && analysis->blocks[to].left_stamp != analysis->stamp;
  }
}

// Gives each path from the branch a label, and pushes the labels forward until only one is left.
OUT_OF_LINE void find_joins(Analysis *analysis, uint32_t branch) {
  const Function *function = analysis->function;
  analysis->branch = branch;
  analysis->stamp = branch + 1;
  analysis->pending = analysis->parked = 0;
  for (uint32_t position = block_at(function, branch)->position; position < function->order.count; position++) {
    uint32_t from = function->order.items[position];
    if (from != branch) {
      if (analysis->pending + analysis->parked <= 1 || !analysis->pending) return;
      if (analysis->blocks[from].label_stamp != analysis->stamp) continue;
      analysis->pending--;
    }
    for (uint32_t index = 0; index < block_at(function, from)->successors.count; index++) {
      uint32_t to = block_at(function, from)->successors.items[index].block;
      follow_edge(analysis, from, to, from == branch ? to : analysis->blocks[from].label);
    }
  }
}

static void collect_exits(Analysis *analysis) {
  const Function *function = analysis->function;
  for (uint32_t from = 0; from < function->blocks.count; from++) {
    const Block *block = block_at(function, from);
    for (uint32_t index = 0; index < block->successors.count; index++) {
      uint32_t to = block->successors.items[index].block;
      for (uint32_t loop = block->loop; !loop_contains(function, loop, to);
           loop = block_at(function, loop)->outer_loop) {
        PUSH(function->arena, analysis->blocks[loop].exits, to);
      }
    }
  }
}

// ---- Values

static bool is_divergent_operand(const Function *function, Operand operand) {
  if (is_value(operand)) return value_of(function, operand)->flags & VALUE_DIVERGENT;
  if (is_physical(operand) && !operand_index(operand)) return false;
  return is_any_register(operand) && !function->target->banks[bank_of(function, operand)].is_uniform;
}

static bool has_divergent_input(const Function *function, const Instruction *instruction) {
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    if (!(operand & OPERAND_DEFINES) && is_divergent_operand(function, operand)) return true;
  }
  return false;
}

// Whether lanes bring the value to `block` from different iterations of a loop.
static inline bool leaves_divergent_loop(const Analysis *analysis, Operand operand, uint32_t block) {
  const Function *function = analysis->function;
  if (!is_value_use(operand)) return false;
  const Value *value = value_of(function, operand);
  if (!value->definition || value->flags & VALUE_WHOLE_WAVE) return false;
  if (value->definition->block == block) return false;
  uint32_t loop = block_at(function, value->definition->block)->loop;
  if (loop == NO_BLOCK || has_property(function, value->definition, WEIR_IS_REMATERIALIZE)) return false;
  for (; !loop_contains(function, loop, block); loop = block_at(function, loop)->outer_loop) {
    if (analysis->blocks[loop].is_divergent_loop) return true;
  }
  return false;
}

static bool has_temporal_input(const Analysis *analysis, const Instruction *instruction) {
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    if (leaves_divergent_loop(analysis, instruction->operands[index], instruction->block)) return true;
  }
  return false;
}

static bool has_different_inputs(const Instruction *phi) {
  for (uint32_t index = 3; index < phi->operand_count; index += 2) {
    if (operand_index(phi->operands[index]) != operand_index(phi->operands[1])) return true;
  }
  return false;
}

static void mark_results(const Function *function, const Instruction *instruction, uint8_t flags) {
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    if (!is_value(instruction->operands[index])) continue;
    Value *value = value_of(function, instruction->operands[index]);
    if (!(value->flags & VALUE_ALWAYS_UNIFORM)) value->flags |= flags;
  }
}

// What holds whatever the operands are: what a rule says, or what follows from a class that is already given.
static void seed(Rewriter *rewriter, Instruction *instruction, uint32_t tree) {
  static const uint8_t flags[] = {0, VALUE_DIVERGENT, VALUE_ALWAYS_UNIFORM, VALUE_ALWAYS_UNIFORM | VALUE_WHOLE_WAVE};
  const Function *function = rewriter->function;
  int64_t answer = tree ? apply_tree(rewriter, WEIR_SET_UNIFORMITY, tree, instruction) : NO_RULE;
  uint32_t count = instruction->opcode == COPY || has_property(function, instruction, WEIR_IS_GENERIC)
                       ? instruction->result_count
                       : instruction->operand_count;
  for (uint32_t index = 0; index < count; index++) {
    if (!is_value_definition(instruction->operands[index])) continue;
    Value *value = value_of(function, instruction->operands[index]);
    if (value->flags & VALUE_ANALYSED) continue;
    value->flags |= VALUE_ANALYSED | (answer > 0 ? flags[answer >> 2 * smaller(index, 15) & 3] : 0);
    if (value->bank && function->target->banks[value->bank].is_uniform) {
      value->flags = VALUE_ANALYSED | VALUE_ALWAYS_UNIFORM | (value->flags & VALUE_WHOLE_WAVE);
    } else if (value->bank && instruction->opcode != COPY) {
      value->flags |= VALUE_DIVERGENT;
    }
  }
}

void weir_analyse_instruction(Rewriter *rewriter, Instruction *instruction) {
  seed(rewriter, instruction, tree_root(rewriter->program, WEIR_SET_UNIFORMITY, instruction->opcode));
  if (has_divergent_input(rewriter->function, instruction))
    mark_results(rewriter->function, instruction, VALUE_DIVERGENT);
}

static void inherit_whole_wave(Analysis *analysis, const Instruction *phi) {
  Value *result = value_of(analysis->function, phi->operands[0]);
  for (uint32_t index = 1; index < phi->operand_count && !(result->flags & VALUE_WHOLE_WAVE); index += 2) {
    if (!(value_of(analysis->function, phi->operands[index])->flags & VALUE_WHOLE_WAVE)) continue;
    result->flags = VALUE_ANALYSED | VALUE_ALWAYS_UNIFORM | VALUE_WHOLE_WAVE;
    analysis->has_changed = true;
  }
}

static bool is_settled(const Function *function, const Instruction *instruction) {
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    Operand result = instruction->operands[index];
    if (is_value(result) && !(value_of(function, result)->flags & (VALUE_DIVERGENT | VALUE_ALWAYS_UNIFORM)))
      return false;
  }
  return true;
}

static void note_divergent_branch(Analysis *analysis, const Instruction *branch) {
  BlockState *state = &analysis->blocks[branch->block];
  if (state->has_divergent_branch || block_at(analysis->function, branch->block)->successors.count < 2) return;
  if (analysis->function->is_irreducible) {
    weir_fail(analysis->function, branch, "lanes part at this branch, in a function with a loop that has two entries");
  }
  state->has_divergent_branch = true;
  find_joins(analysis, branch->block);
}

static void propagate(Analysis *analysis, const Instruction *instruction) {
  const Function *function = analysis->function;
  bool is_branch = has_property(function, instruction, WEIR_IS_TERMINATOR);
  if (!is_branch && is_settled(function, instruction)) return;
  bool is_at_join = is_phi(instruction) && block_at(function, instruction->block)->is_divergent_join;
  if (!has_divergent_input(function, instruction) && !(is_at_join && has_different_inputs(instruction)) &&
      !(analysis->has_divergent_loop && has_temporal_input(analysis, instruction))) {
    return;
  }
  if (is_branch) note_divergent_branch(analysis, instruction);
  analysis->has_changed |= !is_settled(function, instruction);
  mark_results(function, instruction, VALUE_DIVERGENT);
}

// ---- Values that leave loops

static bool is_exit_edge_input(const Analysis *analysis, const Instruction *user, uint32_t index) {
  return is_phi(user) &&
         !leaves_divergent_loop(analysis, user->operands[index], operand_index(user->operands[index + 1]));
}

// A scalar register, or a lane's bit in a mask, is overwritten while the lane waits for the others to leave the loop.
// So each lane keeps a copy of its own. A mask that a phi takes on the way out is merged there instead.
static void keep_for_each_lane(Analysis *analysis, Instruction *user, uint32_t index) {
  Function *function = analysis->function;
  Operand operand = user->operands[index];
  bool is_boolean = type_of(function, operand) == weir_scalar(1);
  function->has_temporal_divergence = true;
  if (is_boolean ? is_exit_edge_input(analysis, user, index) : is_divergent_operand(function, operand)) return;
  if (!type_of(function, operand)) return;
  if (!value_of(function, operand)->derived) {
    Instruction *definition = value_of(function, operand)->definition;
    Instruction *place = is_phi(definition) ? weir_after_phis(function, definition->block) : definition->next;
    Builder builder = builder_before(function, place, definition);
    Operand copy = weir_emit_value(&builder, G_LANE_COPY, type_of(function, operand), 0, as_use(operand), 0);
    value_of(function, copy)->flags = VALUE_ANALYSED | VALUE_DIVERGENT;
    value_of(function, operand)->derived = operand_index(copy);
  }
  weir_set_use(function, &user->operands[index], with_index(operand, value_of(function, operand)->derived));
}

static void keep_values_that_leave_loops(Analysis *analysis) {
  Function *function = analysis->function;
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (user, block_at(function, block)) {
      for (uint32_t index = user->result_count; index < user->operand_count; index++) {
        if (leaves_divergent_loop(analysis, user->operands[index], block)) keep_for_each_lane(analysis, user, index);
      }
    }
  }
  for (uint32_t index = 0; index < function->values.count; index++) function->values.items[index].derived = 0;
}

// ---- The whole analysis

static void visit(Analysis *analysis, const Instruction *instruction) {
  if (is_phi(instruction)) inherit_whole_wave(analysis, instruction);
  propagate(analysis, instruction);
}

// Whether a later sweep could still find something new about it.
static bool is_open(const Analysis *analysis, const Instruction *instruction) {
  if (is_phi(instruction)) return !(value_of(analysis->function, instruction->operands[0])->flags & VALUE_WHOLE_WAVE);
  if (has_property(analysis->function, instruction, WEIR_IS_TERMINATOR))
    return !analysis->blocks[instruction->block].has_divergent_branch;
  return !has_property(analysis->function, instruction, WEIR_IS_REMATERIALIZE) &&
         !is_settled(analysis->function, instruction);
}

static bool takes_only_values_and_numbers(const WeirTarget *target, const WeirInstructionInfo *info) {
  for (uint32_t index = 0; index < info->operand_count; index++) {
    if (target->operands[info->first_operand + index].role == WEIR_ROLE_OTHER) return false;
  }
  return true;
}

OUT_OF_LINE Flow find_flow(const Rewriter *rewriter, const Instruction *instruction) {
  const WeirInstructionInfo *info = info_of(rewriter->function, instruction);
  Flow flow = {instruction->opcode, .tree = tree_root(rewriter->program, WEIR_SET_UNIFORMITY, instruction->opcode)};
  const uint32_t others = WEIR_IS_TERMINATOR | WEIR_IS_VARIADIC_RESULTS;
  bool is_plain = !flow.tree && (info->properties & (WEIR_IS_GENERIC | others)) == WEIR_IS_GENERIC;
  flow.is_idle = instruction->opcode == G_BR || (is_plain && !info->result_count);
  if (!is_plain || info->result_count != 1 || info->operand_count > SHAPE_OPERANDS || is_phi(instruction) ||
      !takes_only_values_and_numbers(rewriter->function->target, info))
    return flow;
  flow.plain_counts =
      (uint8_t)(info->properties & WEIR_IS_VARIADIC ? low_mask(SHAPE_OPERANDS + 1) : 1U << info->operand_count);
  return flow;
}

// Most instructions are divergent just if an operand is. Returns whether this is one, in which case it has been dealt
// with.
ALWAYS_INLINE bool follow_operands(Analysis *analysis, const Flow *flow, Instruction *instruction) {
  if (!(flow->plain_counts >> smaller(instruction->operand_count, CHAR_BIT) & 1)) return flow->is_idle;
  Firsts firsts = first_values(analysis->function->values.items, instruction);
  if (UNLIKELY(firsts.values[0]->bank)) return false;
  uint8_t flags = firsts.values[1]->flags | firsts.values[2]->flags | firsts.values[3]->flags;
  firsts.values[0]->flags |= VALUE_ANALYSED | (flags & VALUE_DIVERGENT);
  if (analysis->has_loops && flags && !(flags & VALUE_DIVERGENT))
    PUSH(analysis->function->arena, analysis->open, instruction);
  return true;
}

OUT_OF_LINE void analyse_in_full(Analysis *analysis, Rewriter *rewriter, Instruction *instruction, uint32_t tree) {
  seed(rewriter, instruction, tree);
  visit(analysis, instruction);
  if (analysis->has_loops && is_open(analysis, instruction))
    PUSH(analysis->function->arena, analysis->open, instruction);
}

OUT_OF_LINE void sweep(Analysis *analysis, Rewriter *rewriter) {
  const Function *function = analysis->function;
  Flow *flows = rewriter->shortcuts->flows;
  analysis->has_changed = false;
  for (uint32_t position = 0; position < function->order.count; position++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, function->order.items[position])) {
      Flow *flow = &flows[instruction->opcode % FLOW_COUNT];
      if (UNLIKELY(flow->opcode != instruction->opcode)) *flow = find_flow(rewriter, instruction);
      if (!follow_operands(analysis, flow, instruction)) analyse_in_full(analysis, rewriter, instruction, flow->tree);
    }
  }
}

static void sweep_again(Analysis *analysis) {
  uint32_t kept = 0;
  analysis->has_changed = false;
  for (uint32_t index = 0; index < analysis->open.count; index++) {
    Instruction *instruction = analysis->open.items[index];
    visit(analysis, instruction);
    if (is_open(analysis, instruction)) analysis->open.items[kept++] = instruction;
  }
  analysis->open.count = kept;
}

void weir_analyse_uniformity(Rewriter *rewriter) {
  Function *function = rewriter->function;
  Analysis analysis = {.function = function, .blocks = NEW_ARRAY(function->arena, BlockState, function->blocks.count)};
  analysis.has_loops = weir_find_loops(function);
  if (analysis.has_loops) collect_exits(&analysis);
  sweep(&analysis, rewriter);
  if (analysis.has_loops) {
    do sweep_again(&analysis);
    while (analysis.has_changed);
  }
  if (analysis.has_divergent_loop) keep_values_that_leave_loops(&analysis);
}
