// One sweep in reverse post-order finds nearly all. Only a loop can bring news to an instruction that the sweep has
// passed, so with loops the instructions that are still uniform then go through a worklist.
#include "runtime/banks/uniformity.h"

#include <limits.h>

#include "runtime/banks/joins.h"
#include "runtime/engine/cache.h"
#include "runtime/engine/interpreter.h"
#include "runtime/support/map.h"

// An instruction to be looked at again when a value turns out divergent, or a loop to be left at different times.
typedef struct Watcher {
  Instruction *instruction;
  uint32_t next;
} Watcher;

typedef struct Analysis {
  Function *function;
  const Loops *loops;
  Joins joins;
  ARRAY(Instruction *) open;  // what the sweep has left uniform
  ARRAY(Instruction *) work;
  ARRAY(Watcher) watchers;
  uint32_t *first_watchers;  // 1 + an index, for each value and then for each header; NULL until something changes
  Map lane_copies;           // by value
} Analysis;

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
  uint32_t loop = innermost_loop(analysis->loops, value->definition->block);
  if (loop == NO_BLOCK || is_rematerializable(function, value)) return false;
  for (; !loop_contains(analysis->loops, loop, block); loop = outer_loop(analysis->loops, loop)) {
    if (is_divergent_loop(&analysis->joins, loop)) return true;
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
  int64_t answer = tree ? weir_apply_tree(rewriter, WEIR_SET_UNIFORMITY, tree, instruction) : NO_RULE;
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

// Each of these returns whether it has found something new about the results.
static bool inherit_whole_wave(const Function *function, const Instruction *phi) {
  Value *result = value_of(function, phi->operands[0]);
  for (uint32_t index = 1; index < phi->operand_count && !(result->flags & VALUE_WHOLE_WAVE); index += 2) {
    if (!(value_of(function, phi->operands[index])->flags & VALUE_WHOLE_WAVE)) continue;
    result->flags = VALUE_ANALYSED | VALUE_ALWAYS_UNIFORM | VALUE_WHOLE_WAVE;
    return true;
  }
  return false;
}

static bool is_decided(const Function *function, const Instruction *instruction) {
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    Operand result = instruction->operands[index];
    if (is_value(result) && !(value_of(function, result)->flags & (VALUE_DIVERGENT | VALUE_ALWAYS_UNIFORM)))
      return false;
  }
  return true;
}

static bool propagate(Analysis *analysis, const Instruction *instruction) {
  const Function *function = analysis->function;
  bool is_branch = has_property(function, instruction, WEIR_IS_TERMINATOR);
  if (!is_branch && is_decided(function, instruction)) return false;
  bool is_at_join = is_phi(instruction) && block_at(function, instruction->block)->is_divergent_join;
  if (!has_divergent_input(function, instruction) && !(is_at_join && has_different_inputs(instruction)) &&
      !(analysis->joins.has_divergent_loop && has_temporal_input(analysis, instruction))) {
    return false;
  }
  bool is_new = !is_decided(function, instruction);
  if (is_branch) weir_part_lanes(&analysis->joins, instruction);
  mark_results(function, instruction, VALUE_DIVERGENT);
  return is_new;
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
  if (!map_get(&analysis->lane_copies, operand_index(operand))) {
    Instruction *definition = value_of(function, operand)->definition;
    Instruction *place = is_phi(definition) ? weir_after_phis(function, definition->block) : definition->next;
    Builder builder = builder_before(function, place, definition);
    Operand copy = weir_emit_value(&builder, G_LANE_COPY, type_of(function, operand), 0, as_use(operand), 0);
    value_of(function, copy)->flags = VALUE_ANALYSED | VALUE_DIVERGENT;
    map_set(function->arena, &analysis->lane_copies, operand_index(operand), operand_index(copy));
  }
  weir_set_use(function, user, &user->operands[index],
               with_index(operand, map_get(&analysis->lane_copies, operand_index(operand))));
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
}

// ---- The sweep

static bool visit(Analysis *analysis, const Instruction *instruction) {
  bool has_inherited = is_phi(instruction) && inherit_whole_wave(analysis->function, instruction);
  return propagate(analysis, instruction) || has_inherited;
}

// Whether there could still be something new to find about it.
static bool is_open(const Analysis *analysis, const Instruction *instruction) {
  const Function *function = analysis->function;
  if (is_phi(instruction)) return !(value_of(function, instruction->operands[0])->flags & VALUE_WHOLE_WAVE);
  return has_property(function, instruction, WEIR_IS_TERMINATOR) || !is_decided(function, instruction);
}

// Most instructions are divergent just if an operand is. Returns whether this is one, in which case it is dealt with.
ALWAYS_INLINE bool try_follow_operands(Analysis *analysis, const OpcodeEntry *entry, Instruction *instruction) {
  if (!(entry->plain_counts >> smaller(instruction->operand_count, CHAR_BIT) & 1)) return entry->has_no_say;
  Firsts firsts = first_values(analysis->function->values.items, instruction);
  if (UNLIKELY(firsts.values[0]->bank)) return false;
  uint8_t flags = firsts.values[1]->flags | firsts.values[2]->flags | firsts.values[3]->flags;
  firsts.values[0]->flags |= VALUE_ANALYSED | (flags & VALUE_DIVERGENT);
  if (analysis->loops->blocks && flags && !(flags & VALUE_DIVERGENT))
    PUSH(analysis->function->arena, analysis->open, instruction);
  return true;
}

OUT_OF_LINE void analyse_in_full(Analysis *analysis, Rewriter *rewriter, Instruction *instruction) {
  const Dispatch *dispatch = rewriter->dispatch;
  uint32_t opcode = instruction->opcode;
  seed(rewriter, instruction,
       opcode < dispatch->generic_end ? dispatch->opcodes[opcode].uniformity
                                      : tree_root(rewriter->program, WEIR_SET_UNIFORMITY, opcode));
  visit(analysis, instruction);
  if (analysis->loops->blocks && is_open(analysis, instruction))
    PUSH(analysis->function->arena, analysis->open, instruction);
}

OUT_OF_LINE void sweep(Analysis *analysis, Rewriter *rewriter) {
  const Function *function = analysis->function;
  const Dispatch *dispatch = rewriter->dispatch;
  for (uint32_t position = 0; position < function->order.count; position++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, function->order.items[position])) {
      if (instruction->opcode >= dispatch->generic_end ||
          !try_follow_operands(analysis, &dispatch->opcodes[instruction->opcode], instruction))
        analyse_in_full(analysis, rewriter, instruction);
    }
  }
}

// ---- The worklist

static void watch(Analysis *analysis, uint32_t key, Instruction *instruction) {
  PUSH(analysis->function->arena, analysis->watchers, (Watcher){instruction, analysis->first_watchers[key]});
  analysis->first_watchers[key] = analysis->watchers.count;
}

static void watch_inputs(Analysis *analysis, Instruction *user) {
  const Function *function = analysis->function;
  for (const Operand *at = inputs_of(user), *end = at + input_count(user); at < end; at++) {
    const Instruction *definition = value_or_none(function, *at)->definition;
    if (!definition) continue;
    watch(analysis, operand_index(*at), user);
    uint32_t loop = innermost_loop(analysis->loops, definition->block);
    for (; !loop_contains(analysis->loops, loop, user->block); loop = outer_loop(analysis->loops, loop))
      watch(analysis, function->values.count + loop, user);
  }
}

static void wake_watchers(Analysis *analysis, uint32_t key) {
  Function *function = analysis->function;
  if (!analysis->first_watchers) {
    analysis->first_watchers = NEW_ARRAY(function->arena, uint32_t, function->values.count + function->blocks.count);
    for (uint32_t index = 0; index < analysis->open.count; index++) watch_inputs(analysis, analysis->open.items[index]);
  }
  for (uint32_t link = analysis->first_watchers[key]; link; link = analysis->watchers.items[link - 1].next)
    PUSH(function->arena, analysis->work, analysis->watchers.items[link - 1].instruction);
}

static void take_news(Analysis *analysis) {
  Function *function = analysis->function;
  Joins *joins = &analysis->joins;
  while (joins->new_joins.count) {
    Instruction *phi = block_at(function, joins->new_joins.items[--joins->new_joins.count])->sentinel->next;
    for (; is_phi(phi); phi = phi->next) PUSH(function->arena, analysis->work, phi);
  }
  while (joins->new_loops.count)
    wake_watchers(analysis, function->values.count + joins->new_loops.items[--joins->new_loops.count]);
}

// A phi is visited again in any case, since the sweep has met it before some of its inputs.
static void work_to_the_end(Analysis *analysis) {
  Function *function = analysis->function;
  for (uint32_t index = analysis->open.count; index--;) {
    if (is_phi(analysis->open.items[index])) PUSH(function->arena, analysis->work, analysis->open.items[index]);
  }
  for (take_news(analysis); analysis->work.count; take_news(analysis)) {
    const Instruction *instruction = analysis->work.items[--analysis->work.count];
    if (!visit(analysis, instruction)) continue;
    for (uint32_t index = 0; index < instruction->result_count; index++) {
      if (is_value(instruction->operands[index])) wake_watchers(analysis, operand_index(instruction->operands[index]));
    }
  }
}

void weir_analyse_uniformity(Rewriter *rewriter, const Loops *loops) {
  Analysis analysis = {
      .function = rewriter->function, .loops = loops, .joins = weir_start_joins(rewriter->function, loops)};
  sweep(&analysis, rewriter);
  if (loops->blocks) work_to_the_end(&analysis);
  if (analysis.joins.has_divergent_loop) keep_values_that_leave_loops(&analysis);
}
