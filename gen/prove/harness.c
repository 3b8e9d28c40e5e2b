// Turns one use of a rule into two functions that the simulator can compare.
//
// A selection rule is run with all else that its draft needs, since a value has its form in a register only once its
// definition and its users are selected. At the edges each bank's `holds` translates: a mask to a bit for each lane,
// and so on. Any other rule is applied once.
#include "gen/prove/harness.h"
#include "gen/model/model.h"
#include "gen/probe/drafts.h"
#include "gen/probe/probes.h"
#include "gen/probe/survey.h"
#include "gen/prove/terms.h"

enum { PREDICATE_EQUAL = 32 };

typedef struct Edges {
  Harness *harness;
  Function *function;
  const Application *application;
  uint64_t *const *values;
  bool is_selected;
  ARRAY(Operand) observed;
} Edges;

static uint32_t opcode_named(const Function *function, const char *name) {
  return (uint32_t)weir_find_instruction(function->target, weir_text(name));
}

static bool is_input(const Application *application, uint32_t value) {
  return !application->draft->values.items[value].definition;
}

static bool has_any(const Function *function, uint32_t properties) {
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    if (has_property(function, instruction, properties)) return true;
  }
  return false;
}

// ---- Applying the rule

// The copy's values have the draft's numbers. Its inputs come from, and its results go to, instructions that say
// nothing.
static Instruction *open_copy(Harness *harness, uint32_t side, const Application *application) {
  enum { ALL = 16 };
  Function *function = harness->functions[side] = new_probe(harness->survey, &harness->contexts[side]);
  Instruction *root = copy_instruction(function, application->draft, application->root, (Reach){ALL, NULL, side == 1});
  Builder first = {function, block_at(function, 0)->sentinel->next, 0, 0}, last = at_end(function);
  for (uint32_t index = 1; index < function->values.count; index++) {
    if (is_input(application, index)) weir_emit(&first, FOREIGN_TARGET, 1, (Operand[]){value_operand(index)}, 1);
  }
  for (uint32_t index = 0; index < root->result_count; index++)
    weir_emit(&last, FOREIGN_TARGET, 0, &root->operands[index], 1);
  if (has_property(function, root, WEIR_IS_TERMINATOR)) add_probe_blocks(function, root);
  return root;
}

typedef struct Selecting {
  Harness *harness;
  const Application *application;
  const Instruction *root;
  uint32_t depth;  // of the root, whose memory a deeper instruction may take over
  Rule *tried;
  bool has_fired, is_at_root;
} Selecting;

static void on_rule_tried(void *user, const Rewriter *rewriter, uint32_t set, uint32_t rule) {
  Selecting *selecting = user;
  selecting->is_at_root = rewriter->root == selecting->root && rewriter->root->depth == selecting->depth;
  selecting->tried = rule_in_hand(selecting->harness->survey, rewriter, set, rule);
}

static void on_rule_applied(void *user, const Function *function, const Match *match) {
  Selecting *selecting = user;
  (void)function, (void)match;
  selecting->has_fired |= selecting->is_at_root && selecting->tried == selecting->application->rule;
  if (selecting->tried && selecting->tried != selecting->application->rule)
    PUSH(selecting->harness->arena, selecting->harness->others, selecting->tried);
}

static bool select_copy(Harness *harness, const Application *application, Instruction *root) {
  Selecting selecting = {harness, application, root, root->depth, NULL, false, false};
  Function *function = harness->functions[1];
  function->stage = STAGE_BANKED;
  function->context->observer =
      (Observer){.rule_tried = on_rule_tried, .rule_applied = on_rule_applied, .user = &selecting};
  bool is_selected = weir_run_stage(function, STAGE_SELECTED);
  function->context->observer = (Observer){0};
  return is_selected && selecting.has_fired;
}

typedef struct Applying {
  Function *function;
  const Application *application;
  Instruction *root;
  bool is_applied;
} Applying;

static void apply_rule(void *argument) {
  Applying *applying = argument;
  const Rule *rule = applying->application->rule;
  Rewriter rewriter = weir_rewriter(applying->function, &applying->function->target->program, WHILE_LEGALIZING);
  rewriter.root = applying->root;
  rewriter.slots[WEIR_SLOT_ARGUMENT] = applying->application->argument;
  applying->is_applied = passes_tests(rule, &rewriter) && weir_try_rule(&rewriter, rule->leaf) == REWRITTEN;
}

static bool apply_once(Function *function, const Application *application, Instruction *root) {
  Applying applying = {function, application, root, false};
  return weir_guard(function->context, apply_rule, &applying) && applying.is_applied;
}

// ---- Inputs

// An address is kept aligned and far from the ends of its space and from the others, as that of a real object is.
static Operand as_address(const Builder *builder, Operand number, WeirType type, uint32_t index) {
  Function *function = builder->function;
  WeirType bits = type_of(function, number);
  number = weir_emit_value(builder, G_AND, bits, 0, number, weir_emit_constant(builder, bits, 0, 0xffff00));
  number = weir_emit_value(builder, G_OR, bits, 0, number,
                           weir_emit_constant(builder, bits, 0, 0x10000000 + index % 8 * 0x2000000));
  return weir_emit_value(builder, G_BITCAST, type, 0, number, 0);
}

// A branch that the whole wave takes, and a value in a uniform bank, are the same in all lanes.
static Operand make_input(const Edges *edges, const Builder *builder, uint32_t index) {
  Function *function = edges->function;
  const Function *draft = edges->application->draft;
  const Value *value = &draft->values.items[index];
  WeirType bits = weir_scalar(weir_bits(value->type));
  Operand operands[] = {free_input(function, bits, 0), small_immediate(PROBE_TAG + 1 + index), 0};
  if (edges->values) {
    operands[1] = weir_wide(function, OPERAND_WIDE, edges->values[index], weir_bits(bits) / 64 + 1);
    weir_emit(builder, G_CONSTANT, 1, operands, 2);
  } else {
    bool is_uniform = function->target->banks[value->bank].is_uniform || function->subtarget->lanes == 1 ||
                      function->blocks.count > 1 ||
                      edges->application->root->opcode == opcode_named(function, "G_ASSUME_UNIFORM");
    if (!is_uniform)
      operands[2] = weir_emit_value(builder, opcode_named(function, "G_LANE_ID"), weir_scalar(32), 0, 0, 0);
    weir_emit(builder, opcode_named(function, "G_OPAQUE"), 1, operands, 2U + !is_uniform);
  }
  if (weir_is_pointer(value->type) && has_any(draft, WEIR_IS_LOADS | WEIR_IS_STORES))
    return as_address(builder, operands[0], value->type, index);
  return weir_emit_value(builder, G_BITCAST, value->type, 0, operands[0], 0);
}

// A mask's bits for inactive lanes may be anything.
static Operand as_mask(const Builder *builder, Operand bit, WeirType type) {
  Function *function = builder->function;
  uint32_t ballot = opcode_named(function, "G_BALLOT");
  Operand active = weir_emit_value(builder, ballot, type, 0, weir_emit_constant(builder, weir_scalar(1), 0, 1), 0);
  Operand inactive = weir_emit_value(builder, G_XOR, type, 0, active, weir_emit_constant(builder, type, 0, -1));
  Operand rest =
      weir_emit_value(builder, G_AND, type, 0, inactive, weir_emit_value(builder, G_IMPLICIT_DEF, type, 0, 0, 0));
  return weir_emit_value(builder, G_OR, type, 0, weir_emit_value(builder, ballot, type, 0, bit, 0), rest);
}

static WeirHolds held_in(const Edges *edges, uint32_t value) {
  bool has_banks = edges->application->rule->set == WEIR_SET_SELECT;
  const Value *drafted = &edges->application->draft->values.items[value];
  return has_banks ? edges->function->target->banks[drafted->bank].holds : WEIR_HOLDS_BITS;
}

static void supply_input(Edges *edges, Instruction *source) {
  Function *function = edges->function;
  Builder builder = {function, source->next, 0, 0};
  Operand operands[] = {source->operands[0], 0, small_immediate(0)};
  uint32_t index = operand_index(operands[0]);
  WeirType type = type_of(function, operands[0]);
  weir_erase(function, source);
  operands[1] = make_input(edges, &builder, index);
  PUSH(function->arena, edges->observed, operands[1]);
  if (edges->is_selected && held_in(edges, index) == WEIR_HOLDS_LANE_MASK)
    operands[1] = as_mask(&builder, operands[1], type);
  if (edges->is_selected && held_in(edges, index) == WEIR_HOLDS_ZERO_OR_ONE)
    operands[1] = weir_emit_value(&builder, G_ZEXT, type, 0, operands[1], 0);
  weir_emit(&builder, G_SLICE, 1, operands, 3);
}

// ---- Results

// Poison in what the root is made from leaves all of its results open, where the simulator's undefined bits would not.
// Comparing a value with itself tells whether it has any.
static Operand unless_poisoned(const Edges *edges, const Builder *builder, Operand result) {
  Function *function = edges->function;
  const Function *draft = edges->application->draft;
  FOR_EACH_INSTRUCTION (inner, block_at(draft, 0)) {
    bool may_be_poison = (inner->opcode >= G_SHL && inner->opcode <= G_ASHR) || inner->opcode == G_ASSERT_ZEXT ||
                         inner->opcode == G_ASSERT_SEXT || inner->opcode == G_UBFX;
    if (inner == edges->application->root || !may_be_poison || !weir_is_scalar(type_of(draft, inner->operands[0])))
      continue;
    Operand test[] = {free_input(function, weir_scalar(1), 0), small_immediate(PREDICATE_EQUAL), inner->operands[0],
                      inner->operands[0]};
    Operand choice[] = {free_input(function, type_of(function, result), 0), test[0], result, result};
    weir_emit(builder, G_ICMP, 1, test, 4);
    weir_emit(builder, G_SELECT, 1, choice, 4);
    result = choice[0];
  }
  return result;
}

// A bank that holds 0 or 1 is held to that in a whole word.
static void observe_result(Edges *edges, Instruction *user, uint32_t drafted) {
  Function *function = edges->function;
  Builder builder = {function, user, 0, 0};
  WeirType type = edges->application->draft->values.items[drafted].type, word = weir_scalar(32);
  Operand result = as_use(resolve(function, user->operands[0]));
  WeirHolds holds = held_in(edges, drafted);
  if (holds == WEIR_HOLDS_ZERO_OR_ONE && !edges->is_selected) {
    Operand operands[] = {free_input(function, word, 0), result, weir_emit_constant(&builder, word, 0, 1),
                          weir_emit_constant(&builder, word, 0, 0)};
    weir_emit(&builder, G_SELECT, 1, operands, 4);
    result = operands[0];
  } else if (holds == WEIR_HOLDS_LANE_MASK && edges->is_selected) {
    result = weir_emit_value(&builder, opcode_named(function, "G_LANE_BIT"), type, 0, result, 0);
  } else {
    result = weir_emit_value(&builder, G_SLICE, holds == WEIR_HOLDS_ZERO_OR_ONE ? word : type, 0, result,
                             small_immediate(0));
  }
  if (function == edges->harness->functions[0]) result = unless_poisoned(edges, &builder, result);
  PUSH(function->arena, edges->observed, result);
  weir_erase(function, user);
}

// Where there are several blocks, the effect says which of them the branch has led to.
static void end_block(Edges *edges, uint32_t block) {
  Function *function = edges->function;
  Builder builder = {function, block_at(function, block)->sentinel, 0, 0};
  edges->observed.items[1] = small_immediate(block);
  weir_emit(&builder, opcode_named(function, "G_EFFECT"), 0, edges->observed.items, edges->observed.count);
  weir_emit(&builder, opcode_named(function, "G_RETURN"), 0, NULL, 0);
}

static void close_edges(Edges *edges) {
  Function *function = edges->function;
  uint32_t results = 0;
  for (uint32_t index = 1; index < function->values.count && edges->is_selected; index++) {
    uint32_t register_class = function->values.items[index].register_class;
    if (register_class)
      weir_value_set_type(function, index, weir_scalar(function->target->classes[register_class].bits));
  }
  PUSH(function->arena, edges->observed, small_immediate(PROBE_TAG));
  PUSH(function->arena, edges->observed, 0);
  for (Instruction *at = block_at(function, 0)->sentinel->next, *next; at->opcode != SENTINEL; at = next) {
    next = at->next;
    if (at->opcode != FOREIGN_TARGET) continue;
    if (at->result_count) supply_input(edges, at);
    if (!at->result_count) observe_result(edges, at, operand_index(edges->application->root->operands[results++]));
  }
  for (uint32_t block = function->blocks.count > 1; block < function->blocks.count; block++) end_block(edges, block);
}

// ---- The whole

static void put_instructions(Buffer *out, Function *function) {
  out->length = 0;
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    if (instruction->opcode == FOREIGN_TARGET && instruction->result_count) continue;
    put(out, "    ");
    if (instruction->opcode == FOREIGN_TARGET) put(out, "giving ");
    if (instruction->opcode == FOREIGN_TARGET) put_operand(out, function, instruction->operands[0]);
    if (instruction->opcode != FOREIGN_TARGET) put_instruction(out, function, instruction);
    put(out, "\n");
  }
}

static bool sets_execution_mask(const Harness *harness, const Function *function) {
  const WeirRegisterInfo *registers = function->target->registers,
                         *mask = &registers[harness->survey->model->target.execution_mask];
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    for (uint32_t index = 0; index < instruction->operand_count && mask != registers; index++) {
      Operand operand = instruction->operands[index];
      if (is_physical(operand) && operand & OPERAND_DEFINES &&
          registers[operand_index(operand)].offset - mask->offset < mask->bits)
        return true;
    }
  }
  return false;
}

static Function *load_function(void *user, Text symbol) { return weir_text_is(symbol, "@probe") ? user : NULL; }

bool build_harness(Harness *harness, const Application *application, uint64_t *const *values) {
  bool selects = application->rule->set == WEIR_SET_SELECT;
  harness->others = (Rules){0};
  open_copy(harness, 0, application);
  Instruction *root = open_copy(harness, 1, application);
  Function *candidate = harness->functions[1];
  if (harness->shows) put_instructions(&harness->before, candidate);
  if (selects ? !select_copy(harness, application, root) : !apply_once(candidate, application, root)) return false;
  if (harness->shows) put_instructions(&harness->after, candidate);
  harness->has_new_effects = sets_execution_mask(harness, candidate) || has_any(candidate, WEIR_IS_CALL) ||
                             (has_any(candidate, WEIR_IS_STORES) && !has_any(application->draft, WEIR_IS_STORES));
  for (uint32_t side = 0; side < 2; side++) {
    close_edges(&(Edges){harness, harness->functions[side], application, values, side && selects, {0}});
    harness->functions[side]->order.count = 0;
    harness->modules[side] =
        (Module){&harness->survey->model->meanings, load_function, harness->functions[side], harness->arena, {0}};
  }
  return true;
}

// ---- Counter-examples

static void put_value(Buffer *out, const uint64_t *words, uint32_t width) {
  enum { MOST_WORDS = WEIR_MAX_SCALAR_BITS / 64 + 1 };
  uint64_t bits[MOST_WORDS] = {0}, undefined[MOST_WORDS] = {0};
  width = smaller(width, WEIR_MAX_SCALAR_BITS);
  for (uint32_t word = 0; 32 * word < width; word++) {
    bits[word / 2] |= (words[word] & UINT32_MAX) << word % 2 * 32;
    undefined[word / 2] |= words[word] >> 32 << word % 2 * 32;
  }
  weir_put_bits(out, bits, undefined, width);
}

static uint32_t observed_bits(const Application *application, uint32_t value) {
  const Value *drafted = &application->draft->values.items[value];
  bool is_word = application->draft->target->banks[drafted->bank].holds == WEIR_HOLDS_ZERO_OR_ONE &&
                 drafted->definition && application->rule->set == WEIR_SET_SELECT;
  return is_word ? 32 : weir_bits(drafted->type);
}

void put_counter_example(Buffer *out, const Application *application, const Comparison *comparison) {
  const uint64_t *expected = comparison->words[0].items, *actual = comparison->words[1].items;
  uint32_t count = 1, at = 1;
  for (uint32_t index = 1; index < application->draft->values.count; index++) {
    const Instruction *definition = application->draft->values.items[index].definition;
    if (!definition || definition == application->root) count += (observed_bits(application, index) + 31) / 32;
  }
  if (comparison->words[0].count != count || comparison->words[1].count != count) {
    put_text(out, buffer_text(comparison->report));
    return;
  }
  for (uint32_t index = 1; index < application->draft->values.count; index++) {
    const Instruction *definition = application->draft->values.items[index].definition;
    uint32_t width = observed_bits(application, index);
    if (definition && definition != application->root) continue;
    weir_put_format(out, "  %s %%%u %s ", definition ? "then" : "if", index - 1, definition ? "should be" : "is");
    put_value(out, expected + at, width);
    if (definition) put(out, ", and is ");
    if (definition) put_value(out, actual + at, width);
    put(out, "\n");
    at += (width + 31) / 32;
  }
  if (expected[0] != actual[0])
    weir_put_format(out, "  then it should go to bb.%u, and goes to bb.%u\n", (uint32_t)expected[0],
                    (uint32_t)actual[0]);
}
