// Copying, closing, running and printing probes.
#include "gen/probe/probes.h"
#include "gen/probe/banking.h"
#include "gen/probe/drafts.h"
#include "gen/probe/survey.h"
#include "hosts/mir/internal.h"

enum { MAX_COPIED_VALUES = 160 };

// ---- Copying

typedef struct Copier {
  Function *to;
  const Function *from;
  Reach reach;
  uint32_t count, originals[MAX_COPIED_VALUES], copies[MAX_COPIED_VALUES];
} Copier;

static Instruction *copy_with_inputs(Copier *copier, const Instruction *original, uint32_t depth);

static uint32_t find_copy(const Copier *copier, uint32_t original) {
  for (uint32_t index = 0; index < copier->count; index++) {
    if (copier->originals[index] == original) return copier->copies[index];
  }
  return 0;
}

static uint32_t copy_value(Copier *copier, uint32_t original) {
  const Value *value = &copier->from->values.items[original];
  uint32_t copy = find_copy(copier, original);
  if (copy) return copy;
  copy = weir_value_new(copier->to, value->type, copier->reach.keeps_banks ? value->bank : 0);
  if (copier->reach.keeps_banks) copier->to->values.items[copy].flags = value->flags;
  if (copier->count == MAX_COPIED_VALUES) return copy;
  copier->originals[copier->count] = original;
  return copier->copies[copier->count++] = copy;
}

static bool reads_values(const Instruction *instruction) {
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    if (is_any_register(instruction->operands[index])) return true;
  }
  return false;
}

static bool is_in_reach(const Copier *copier, const Instruction *definition, uint32_t depth) {
  if (!definition || !has_property(copier->from, definition, WEIR_IS_GENERIC) || is_phi(definition)) return false;
  if (copier->reach.opcodes && !copier->reach.opcodes[definition->opcode]) return false;
  if (copier->count + definition->operand_count > MAX_COPIED_VALUES / 2) return false;
  return depth < copier->reach.depth || !reads_values(definition);
}

static Operand copy_symbol(const Copier *copier, Operand operand) {
  Function *to = copier->to;
  Reference reference = copier->from->references.items[operand_index(operand)];
  Symbol symbol = copier->from->symbols.items[reference.symbol];
  symbol.name.start = weir_arena_string(to->arena, symbol.name.start, symbol.name.length);
  if (symbol.flags & WEIR_SYMBOL_POOLED) {
    uint64_t words[] = {weir_immediate_bits(copier->from, symbol.address, 0),
                        weir_immediate_bits(copier->from, symbol.address, 64)};
    symbol.address = weir_wide(to, OPERAND_WIDE, words, 2);
  }
  to->stack_object_count += !!(symbol.flags & WEIR_SYMBOL_STACK);
  PUSH(to->arena, to->symbols, symbol);
  return with_index(operand, operand_index(weir_reference(to, to->symbols.count - 1, reference.offset)));
}

static Operand copy_detail(const Copier *copier, Operand operand) {
  const Function *from = copier->from;
  const uint64_t *words = from->words.items;
  switch (operand_kind(operand)) {
    case OPERAND_WIDE:
    case OPERAND_SHUFFLE:
      return weir_wide(copier->to, operand_kind(operand), words + operand_index(operand) + 1,
                       (uint32_t)words[operand_index(operand)]);
    case OPERAND_SYMBOL: return copy_symbol(copier, operand);
    case OPERAND_TEXT:
    case OPERAND_FOREIGN:
      return with_index(operand, weir_text_new(copier->to, from->texts.items[operand_index(operand)].text));
    default: return operand;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the reach bounds the depth.
static Operand copy_input(Copier *copier, Operand operand, uint32_t depth) {
  if (!is_value(operand)) return copy_detail(copier, operand);
  operand = resolve(copier->from, operand);
  const Instruction *definition = value_of(copier->from, operand)->definition;
  if (!find_copy(copier, operand_index(operand)) && is_in_reach(copier, definition, depth))
    copy_with_inputs(copier, definition, depth + 1);
  return with_index(operand, copy_value(copier, operand_index(operand)));
}

// NOLINTNEXTLINE(misc-no-recursion)
static Instruction *copy_with_inputs(Copier *copier, const Instruction *original, uint32_t depth) {
  Function *to = copier->to;
  Instruction *copy = weir_instruction_new(to, original->opcode, original->result_count, original->operand_count);
  for (uint32_t index = original->result_count; index < original->operand_count; index++)
    copy->operands[index] = copy_input(copier, original->operands[index], depth);
  for (uint32_t index = 0; index < original->result_count; index++) {
    Operand result = original->operands[index];
    copy->operands[index] = is_value(result) ? with_index(result, copy_value(copier, operand_index(result))) : result;
  }
  copy->flags = original->flags;
  Builder builder = at_end(to);
  weir_insert(&builder, copy);
  for (uint32_t memory = original->memory; memory;
       memory = copier->from->memories.items[memory].has_next ? memory + 1 : 0) {
    uint32_t added = weir_memory_new(to, copier->from->memories.items[memory]);
    if (memory == original->memory) weir_set_memory(to, copy, added);
  }
  return copy;
}

Instruction *copy_instruction(Function *to, const Function *from, const Instruction *root, Reach reach) {
  Copier copier;
  copier.to = to;
  copier.from = from;
  copier.reach = reach;
  copier.count = 0;
  for (uint32_t index = 0; index < from->target->count.facts; index++)
    to->facts[index].number = from->facts[index].number;
  return copy_with_inputs(&copier, root, 0);
}

static uint64_t hash_operand(const Function *probe, Operand operand) {
  if (is_value(operand)) {
    const Value *value = value_of(probe, operand);
    return hash_more(operand, (uint64_t)value->type << 32 | (uint64_t)value->bank << 16 | (uint64_t)value->flags << 8 |
                                  (value->uses > 1));
  }
  return operand;
}

uint64_t hash_probe(const Function *probe) {
  uint64_t hash = 0;
  FOR_EACH_INSTRUCTION (instruction, block_at(probe, 0)) {
    const Memory *memory = &probe->memories.items[instruction->memory];
    hash = hash_more(hash, (uint64_t)instruction->opcode << 32 | instruction->flags);
    hash = hash_more(hash, (uint64_t)memory->type << 32 | (uint64_t)memory->ordering << 24 |
                               (uint64_t)memory->flags << 16 | weir_memory_align(memory));
    for (uint32_t index = 0; index < instruction->operand_count; index++)
      hash = hash_more(hash, hash_operand(probe, instruction->operands[index]));
  }
  for (uint32_t index = 0; index < probe->words.count; index++) hash = hash_more(hash, probe->words.items[index]);
  for (uint32_t index = 0; index < probe->target->count.facts; index++)
    hash = hash_more(hash, probe->facts[index].number);
  return hash;
}

// ---- Closing

static uint32_t word_count(const Function *probe, WeirType type) {
  return (weir_bits(type) + probe->target->word_bits - 1) / probe->target->word_bits;
}

// Sources and users are instructions that nothing can see through. A typed target takes none that it does not declare.
static uint32_t opaque_opcode(const Function *probe, const char *declared) {
  return probe->target->is_typed ? (uint32_t)weir_find_instruction(probe->target, weir_text(declared)) : FOREIGN_TARGET;
}

// What fits no register comes in words.
static void define_input(const Builder *builder, Operand input, uint32_t bank) {
  Function *probe = builder->function;
  if (value_of(probe, input)->bank) bank = value_of(probe, input)->bank;
  bool is_whole = is_in_register(probe, input);
  value_of(probe, input)->bank = (uint8_t)(is_whole ? bank : 0);
  if (is_whole && value_of(probe, input)->flags & VALUE_ALWAYS_UNIFORM && uniform_source(probe->target, bank)) {
    Operand source =
        weir_emit_value(builder, FOREIGN_TARGET, type_of(probe, input), uniform_source(probe->target, bank), 0, 0);
    weir_emit(builder, COPY, 1, (Operand[]){input, source}, 2);
    return;
  }
  if (is_whole) {
    weir_emit(builder, opaque_opcode(probe, "IMPLICIT_DEF"), 1, &input, 1);
    return;
  }
  uint32_t count = word_count(probe, type_of(probe, input));
  Operand *operands = NEW_ARRAY(probe->arena, Operand, 1 + count);
  operands[0] = input;
  for (uint32_t index = 1; index <= count; index++)
    operands[index] = weir_emit_value(builder, opaque_opcode(probe, "IMPLICIT_DEF"),
                                      weir_scalar(probe->target->word_bits), bank, 0, 0);
  weir_emit(builder, G_JOIN, 1, operands, 1 + count);
}

static void use_result(const Builder *builder, Operand result) {
  Function *probe = builder->function;
  if (!is_value(result)) return;
  bool is_whole = is_in_register(probe, result);
  for (uint32_t index = 0; index < (is_whole ? 1 : word_count(probe, type_of(probe, result))); index++) {
    Operand part = as_use(result), offset = small_immediate((int64_t)index * probe->target->word_bits);
    if (!is_whole) part = weir_emit_value(builder, G_SLICE, weir_scalar(probe->target->word_bits), 0, part, offset);
    weir_emit(builder, opaque_opcode(probe, "LIFETIME_END"), 0, &part, 1);
  }
}

void add_probe_blocks(Function *probe, Instruction *root) {
  for (uint32_t block = 1; block < 3; block++)
    weir_add_successor(probe, 0, weir_block_new(probe, NO_BLOCK), UNKNOWN_PROBABILITY);
  weir_add_successor(probe, 1, 2, UNKNOWN_PROBABILITY);
  if (is_phi(root)) weir_move_before(root, block_at(probe, 2)->sentinel);
}

void close_probe(Function *probe, Instruction *root, uint32_t bank) {
  Builder first = {probe, block_at(probe, 0)->sentinel->next, 0, 0};
  for (uint32_t index = 1, count = probe->values.count; index < count; index++) {
    if (!probe->values.items[index].definition) define_input(&first, value_operand(index), bank);
  }
  if (is_phi(root) || has_property(probe, root, WEIR_IS_TERMINATOR)) add_probe_blocks(probe, root);
  Builder last = {probe, root->next, 0, 0};
  for (uint32_t index = 0; index < root->result_count; index++) use_result(&last, root->operands[index]);
}

Function *runnable_copy(Survey *survey, const Function *draft, const Instruction *root) {
  enum { DEEPEST = 16 };
  Function *probe = new_probe(survey, &survey->running);
  close_probe(probe, copy_instruction(probe, draft, root, (Reach){DEEPEST, NULL, true}),
              trailing_zeros(banks_of_type(survey, weir_scalar(survey->target->word_bits))));
  return probe;
}

// A typed target's last steps need to know what made each value, and a probe's sources are made up.
Stage run_probe(Function *probe, Stage last) {
  for (Stage stage = probe->stage + 1; stage <= last; stage++) {
    if (weir_run_stage(probe, stage)) continue;
    const Instruction *culprit = probe->context->failure.instruction;
    bool is_generic = culprit && has_property(probe, culprit, WEIR_IS_GENERIC);
    return stage == STAGE_SELECTED && probe->target->is_typed && !is_generic ? STAGE_INPUT : stage;
  }
  return STAGE_INPUT;
}

// ---- Printing. The printer takes the name of an undeclared instruction from the file that it came from.

static const Source foreign_name = {.path = "", .text = {"OPAQUE\n", 7}};

void put_instruction(Buffer *out, Function *probe, const Instruction *instruction) {
  weir_mir_print_instruction(&(MirFunction){.file = &(MirFile){.source = &foreign_name}, .function = probe},
                             instruction, out);
}

void put_operand(Buffer *out, const Function *probe, Operand operand) { weir_mir_print_operand(probe, operand, out); }

void put_probe(Buffer *out, Function *probe) {
  put(out, "---\nname:            probe\n");
  if (probe->stack_object_count) put(out, "stack:           [{id: 0, size: 0, alignment: 1}]\n");
  weir_print_body(&(Listing){.function = probe, .source = foreign_name.text}, out);
  put(out, "...\n");
}
