#include "gen/prove/edges.h"

#include "gen/probe/drafts.h"
#include "gen/prove/encode.h"
#include "gen/prove/forms.h"
#include "gen/prove/queries.h"
#include "runtime/ir/tracing.h"

#define PATH (harness->executor->path)

static Operand emit_number(const Harness *harness, const Builder *builder, WeirType type, Term number) {
  return weir_emit_value(builder, G_CONSTANT, type, 0, shadowed_immediate(PATH, builder->function, number), 0);
}

static Operand as_integer(const Builder *builder, Operand value) {
  return weir_emit_value(builder, G_BITCAST, weir_scalar(bits_of(builder->function, value)), 0, value, 0);
}

static Operand emit_binary(const Builder *builder, uint32_t opcode, Operand a, Operand b) {
  return weir_emit_value(builder, opcode, type_of(builder->function, a), 0, a, b);
}

static void emit_assumption(const Builder *builder, Operand holds) {
  weir_emit(builder, opcode_named(builder->function, "G_ASSUME"), 0, &holds, 1);
}

// ---- Assumptions

// The nearest integer to `bits` of which the knowledge is true.
static Operand made_true(const Harness *harness, const Builder *builder, const Knowledge *knowledge, Operand bits) {
  Terms *terms = PATH->terms;
  WeirType type = type_of(builder->function, bits);
  Term answer = resized_term(terms, knowledge->answer, 64, true);
  if (!knowledge->is_of_signs)
    return emit_binary(builder, G_AND, bits, emit_number(harness, builder, type, not_term(terms, answer)));
  Operand copies = emit_number(harness, builder, type, basic_term(terms, BASIC_SUB, answer, number_term(terms, 64, 1)));
  return emit_binary(builder, G_ASHR, emit_binary(builder, G_SHL, bits, copies), copies);
}

static void assume_aligned(const Harness *harness, const Builder *builder, const Instruction *instruction) {
  const Signature *signature = &harness->survey->model->signatures.items[instruction->opcode];
  const Function *function = builder->function;
  for (uint32_t index = 0; index < smaller(signature->operands.count, instruction->operand_count); index++) {
    if (strcmp(signature->operands.items[index].name, "$address") != 0 ||
        !weir_is_pointer(type_of(function, instruction->operands[index])))
      continue;
    Operand bits = as_integer(builder, instruction->operands[index]);
    Term kept = basic_term(PATH->terms, BASIC_SUB, number_term(PATH->terms, 64, 0),
                           alignment_of(PATH, function, &function->memories.items[instruction->memory]));
    Operand aligned = emit_binary(builder, G_AND, bits, emit_number(harness, builder, type_of(function, bits), kept));
    emit_assumption(builder, emit_comparison(builder, PREDICATE_EQ, aligned, bits));
  }
}

// Poison leaves all of the root's results open, where undefined bits would not. It is told from those by having both
// ends undefined, and comparing a bit with itself tells whether it is. A choice or a freeze may stop poison.
// NOLINTNEXTLINE(misc-no-recursion): a draft is shallow.
static void assume_no_poison(const Builder *builder, const Instruction *user) {
  const Function *function = builder->function;
  uint32_t count = user->opcode == G_SELECT                             ? 1
                   : user->opcode == opcode_named(function, "G_FREEZE") ? 0
                                                                        : input_count(user);
  for (const Operand *input = inputs_of(user); input < inputs_of(user) + count; input++) {
    const Instruction *inner = is_value(*input) ? value_of(function, *input)->definition : NULL;
    if (!inner || inner->opcode == FOREIGN_TARGET || weir_is_vector(type_of(function, *input))) continue;
    assume_no_poison(builder, inner);
    bool is_shift = (inner->opcode >= G_SHL && inner->opcode <= G_ASHR) || inner->opcode == G_UBFX ||
                    inner->opcode == opcode_named(function, "G_SBFX");
    if (!is_shift && inner->opcode != G_ASSERT_ZEXT && inner->opcode != G_ASSERT_SEXT && !promises_of(inner, true))
      continue;
    Operand ends[2];
    for (uint32_t end = 0; end < 2; end++) {
      Operand bit = weir_emit_value(builder, G_SLICE, weir_scalar(1), 0, *input,
                                    small_immediate(end ? bits_of(function, *input) - 1 : 0));
      ends[end] = emit_comparison(builder, PREDICATE_EQ, bit, bit);
    }
    emit_assumption(builder, emit_binary(builder, G_OR, ends[0], ends[1]));
  }
}

void state_assumptions(const Harness *harness, Instruction *root) {
  Function *function = harness->functions[0];
  Builder builder = {function, root, 0, 1};
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    if (instruction->memory) assume_aligned(harness, &(Builder){function, instruction, 0, 1}, instruction);
  }
  assume_no_poison(&builder, root);
  FOR_EACH_ITEM (const Knowledge, knowledge, harness->executor->knowledge) {
    builder.before = function->values.items[knowledge->value].definition == root ? root->next : root;
    Operand bits = as_integer(&builder, value_operand(knowledge->value));
    emit_assumption(&builder,
                    emit_comparison(&builder, PREDICATE_EQ, made_true(harness, &builder, knowledge, bits), bits));
  }
}

// ---- Inputs

static bool has_accesses(const Function *function) { return function->memories.count > 1; }

static Operand given_input(const Harness *harness, const Builder *builder, uint32_t index, WeirType type) {
  uint32_t count = weir_bits(type) / 64 + 1;
  uint64_t *words = NEW_ARRAY(builder->function->arena, uint64_t, count);
  for (uint32_t word = 0; word < count; word++)
    words[word] = value_in(&PATH->fork.witness, input_name(INPUT_REGISTER, index, word));
  return weir_emit_value(builder, G_CONSTANT, type, 0, weir_wide(builder->function, OPERAND_WIDE, words, count), 0);
}

// A branch that the whole wave takes, and a value in a uniform bank, are the same in all lanes.
static Operand open_input(const Harness *harness, const Builder *builder, uint32_t index, WeirType type) {
  Function *function = builder->function;
  const Value value = harness->functions[0]->values.items[index];
  bool is_uniform = (value.bank && !(value.flags & VALUE_DIVERGENT)) || function->subtarget->lanes == 1 ||
                    function->blocks.count > 1 ||
                    harness->draft.root->opcode == opcode_named(function, "G_ASSUME_UNIFORM");
  Operand operands[] = {free_input(function, type, 0), small_immediate(PROBE_TAG + index), 0};
  if (!is_uniform)
    operands[2] = weir_emit_value(builder, opcode_named(function, "G_LANE_ID"), weir_scalar(32), 0, 0, 0);
  weir_emit(builder, opcode_named(function, "G_OPAQUE"), 1, operands, 2U + !is_uniform);
  return operands[0];
}

// Random numbers would seldom be as the reference assumes. An address is kept aligned, and far from the others.
static Operand made_likely(const Harness *harness, const Builder *builder, uint32_t index, Operand bits) {
  WeirType type = type_of(builder->function, bits);
  if (weir_is_pointer(harness->functions[0]->values.items[index].type) && has_accesses(harness->functions[0])) {
    bits = emit_binary(builder, G_AND, bits, weir_emit_constant(builder, type, 0, 0xffff00));
    bits = emit_binary(builder, G_OR, bits, weir_emit_constant(builder, type, 0, 0x10000000 + index % 8 * 0x2000000));
  }
  FOR_EACH_ITEM (const Knowledge, knowledge, harness->executor->knowledge) {
    if (knowledge->value == index) bits = made_true(harness, builder, knowledge, bits);
  }
  return bits;
}

// Returns the input's bits.
static Operand supply_input(const Harness *harness, Function *function, Instruction *source) {
  Builder builder = {function, source->next, 0, 1};
  Operand input = source->operands[0];
  uint32_t index = operand_index(input);
  WeirType type = weir_scalar(bits_of(function, input));
  weir_erase(function, source);
  Operand bits = (harness->has_registers ? given_input : open_input)(harness, &builder, index, type);
  if (PATH->is_concrete && !harness->has_registers) bits = made_likely(harness, &builder, index, bits);
  weir_emit(&builder, G_BITCAST, 1, (Operand[]){input, bits}, 2);
  return bits;
}

// ---- Results

// Where there are several blocks, the effect says which of them the branch has led to.
void close_edges(const Harness *harness, uint32_t side) {
  Function *function = harness->functions[side];
  ARRAY(Operand) observed = {0};
  PUSH(function->arena, observed, small_immediate(PROBE_TAG));
  PUSH(function->arena, observed, 0);
  for (Instruction *at = block_at(function, 0)->sentinel->next, *next; at->opcode != SENTINEL; at = next) {
    next = at->next;
    if (at->opcode != FOREIGN_TARGET) continue;
    Operand value = at->result_count ? supply_input(harness, function, at) : as_use(resolve(function, at->operands[0]));
    PUSH(function->arena, observed, value);
    if (!at->result_count) weir_erase(function, at);
  }
  for (uint32_t block = function->blocks.count > 1; block < function->blocks.count; block++) {
    Builder builder = {function, block_at(function, block)->sentinel, 0, 1};
    observed.items[1] = small_immediate(block);
    weir_emit(&builder, opcode_named(function, "G_EFFECT"), 0, observed.items, observed.count);
    weir_emit(&builder, opcode_named(function, "G_RETURN"), 0, NULL, 0);
  }
  function->order.count = 0;
}
