#include "gen/prove/instance.h"

#include "gen/prove/queries.h"
#include "runtime/ir/tracing.h"

enum { ALIGNMENT_CHOICES = 8 };

typedef struct Instance {
  Path *path;
  const Survey *survey;
  Function *function;
  uint32_t place;  // of the instruction in hand, from 1
  const char *gap;
} Instance;

static Term input_of(const Instance *instance, InputKind kind, uint32_t detail, uint32_t width, bool is_signed) {
  Term input = input_term(instance->path, input_name(kind, instance->place, detail), width);
  return resized_term(instance->path->terms, input, 64, is_signed);
}

static uint64_t shadowed(const Instance *instance, ShadowKind kind, uint32_t index, Term term) {
  set_shadow(instance->path, instance->function, kind, index, term);
  return witnessed(instance->path, term);
}

// A table, so that whatever is computed from it is one too.
static Term any_alignment(const Instance *instance, InputKind kind, uint64_t least) {
  Terms *terms = instance->path->terms;
  Term power = input_of(instance, kind, 0, trailing_zeros(ALIGNMENT_CHOICES), false),
       table = number_term(terms, 64, least);
  for (uint32_t choice = 1; choice < ALIGNMENT_CHOICES; choice++)
    table = choice_term(terms, equals_number(terms, power, choice), number_term(terms, 64, least << choice), table);
  return table;
}

static Term any_flags(const Instance *instance, InputKind kind, uint32_t flags, uint32_t open) {
  Terms *terms = instance->path->terms;
  Term input =
      both_terms(terms, input_of(instance, kind, 1, 64 - leading_zeros(open), false), number_term(terms, 64, open));
  return either_term(terms, input, number_term(terms, 64, flags & ~open));
}

// ---- Operands

static void open_number(Instance *instance, Instruction *instruction, uint32_t index, bool as_seen) {
  Function *function = instance->function;
  int64_t lowest = 0, highest = 0;
  Openness openness = immediate_bounds(instance->survey, function, instruction, index, &lowest, &highest);
  if (openness == AS_SEEN || (openness == OPEN_OR_SEEN && as_seen)) return;
  Term number = NULL;
  if (instruction->opcode == G_CONSTANT || instruction->opcode == G_FCONSTANT) {
    uint32_t bits = bits_of(function, instruction->operands[0]);
    if (bits > 64 && instruction->next->opcode == SENTINEL) instance->gap = "its constant has more than 64 bits";
    number = input_of(instance, INPUT_CONSTANT, 0, smaller(bits, 64), true);
  } else {
    number = input_between(instance->path, input_name(INPUT_IMMEDIATE, instance->place, index), lowest, highest);
  }
  instruction->operands[index] = shadowed_immediate(instance->path, function, number);
}

static void open_shuffle(const Instance *instance, const Instruction *shuffle, Operand mask) {
  Function *function = instance->function;
  int64_t length = weir_length(type_of(function, shuffle->operands[1]));
  for (uint32_t element = 0, first = operand_index(mask) + 1; element < function->words.items[first - 1]; element++) {
    Term source =
        input_between(instance->path, input_name(INPUT_SHUFFLE, instance->place, element), -1, 2 * length - 1);
    function->words.items[first + element] = shadowed(instance, SHADOW_SHUFFLE, first + element, source);
  }
}

// What kind of thing a symbol is belongs to the shape.
static void open_symbol(const Instance *instance, Operand operand) {
  enum {
    LINKAGE = WEIR_SYMBOL_FUNCTION | WEIR_SYMBOL_LOCAL | WEIR_SYMBOL_DECLARED | WEIR_SYMBOL_WEAK | WEIR_SYMBOL_ALIAS |
              WEIR_SYMBOL_EXPORTED
  };
  Reference *reference = &instance->function->references.items[operand_index(operand)];
  Symbol *symbol = &instance->function->symbols.items[reference->symbol];
  if (symbol->flags & WEIR_SYMBOL_POOLED) {
    uint64_t words[2];
    for (uint32_t half = 0; half < 2; half++)
      words[half] = shadowed(instance, half ? SHADOW_POOLED_HIGH : SHADOW_POOLED, reference->symbol,
                             input_of(instance, INPUT_SYMBOL, 4 + half, 64, false));
    symbol->address = weir_wide(instance->function, OPERAND_WIDE, words, 2);
    return;
  }
  symbol->align =
      (uint32_t)shadowed(instance, SHADOW_SYMBOL_ALIGN, reference->symbol, any_alignment(instance, INPUT_SYMBOL, 1));
  symbol->size =
      shadowed(instance, SHADOW_SYMBOL_SIZE, reference->symbol, input_of(instance, INPUT_SYMBOL, 2, 32, false));
  if (symbol->flags & WEIR_SYMBOL_STACK) return;
  symbol->flags = (uint32_t)shadowed(instance, SHADOW_SYMBOL_FLAGS, reference->symbol,
                                     any_flags(instance, INPUT_SYMBOL, symbol->flags, LINKAGE));
  reference->offset =
      (int64_t)shadowed(instance, SHADOW_OFFSET, operand_index(operand), input_of(instance, INPUT_SYMBOL, 3, 32, true));
}

// ---- Memory

// Where instructions declare what they order, the two sides are compared for each ordering by itself.
static uint8_t open_ordering(const Instance *instance, const Memory *memory) {
  static const uint8_t orderings[][4] = {
      {UNORDERED, MONOTONIC, ACQUIRE}, {UNORDERED, MONOTONIC, RELEASE}, {MONOTONIC, ACQUIRE, RELEASE, ACQUIRE_RELEASE}};
  const uint8_t *weaker = orderings[!(memory->flags & WEIR_MEMORY_STORE) ? 0
                                    : memory->flags & WEIR_MEMORY_LOAD   ? 2
                                                                         : 1];
  Terms *terms = instance->path->terms;
  Term choice = input_of(instance, INPUT_ORDERING, 0, 3, false), table = number_term(terms, 64, SEQUENTIAL);
  for (uint32_t index = 0; index < COUNT_OF(*orderings) && weaker[index]; index++)
    table = choice_term(terms, equals_number(terms, choice, index + 1), number_term(terms, 64, weaker[index]), table);
  if (instance->survey->model->meanings.declares_orderings) fix_number(instance->path, table);
  return (uint8_t)shadowed(instance, SHADOW_ORDERING, memory->identity, table);
}

// Whether an access is volatile decides what the runtime allows, so that is a path of its own, unless it is atomic
// anyway. An intrinsic is volatile by one of its operands, if at all.
static void open_access(const Instance *instance, Instruction *instruction) {
  enum {
    HINTS = WEIR_MEMORY_NON_TEMPORAL | WEIR_MEMORY_DEREFERENCEABLE | WEIR_MEMORY_INVARIANT | WEIR_MEMORY_UNCLOBBERED
  };
  Function *function = instance->function;
  Memory memory = function->memories.items[instruction->memory];
  if (memory.has_next) return;
  uint32_t bytes = (weir_bits(memory.type) + 7) / 8,
           least = memory.ordering && bytes ? 1U << (63 - leading_zeros(bytes)) : 1;
  bool is_volatile =
      !memory.ordering && !has_property(function, instruction, WEIR_IS_INTRINSIC) &&
      decide(instance->path, input_term(instance->path, input_name(INPUT_ACCESS_FLAGS, instance->place, 0), 1));
  memory.identity = instance->place;
  memory.offset = 0;
  memory.base_align_log2 = (uint8_t)trailing_zeros(
      shadowed(instance, SHADOW_ALIGNMENT, memory.identity, any_alignment(instance, INPUT_ALIGNMENT, least)));
  memory.flags = (memory.flags & ~(uint32_t)WEIR_MEMORY_VOLATILE) | (is_volatile ? WEIR_MEMORY_VOLATILE : 0U);
  memory.flags = (uint32_t)shadowed(
      instance, SHADOW_ACCESS_FLAGS, memory.identity,
      any_flags(instance, INPUT_ACCESS_FLAGS, memory.flags, HINTS | (memory.ordering ? WEIR_MEMORY_VOLATILE : 0)));
  if (memory.ordering) memory.ordering = open_ordering(instance, &memory);
  weir_set_memory(function, instruction, weir_memory_new(function, memory));
}

// ---- The whole

// A fact becomes an input when a rule reads it.
static void set_facts(const Instance *instance) {
  Function *function = instance->function;
  for (uint32_t fact = 0; fact < function->target->count.facts; fact++) function->facts[fact].is_missing = false;
  FOR_EACH_ITEM (const Assignment, assignment, instance->path->fork.witness) {
    uint32_t fact = (uint32_t)(assignment->name >> 24);
    if (assignment->name == input_name(INPUT_FACT, fact, 0))
      function->facts[fact].number = witnessed(instance->path, initial_fact(instance->path, function->target, fact));
  }
}

const char *instantiate(Path *path, const Survey *survey, Function *draft, bool as_seen) {
  Instance instance = {path, survey, draft, 0, NULL};
  set_facts(&instance);
  FOR_EACH_INSTRUCTION (instruction, block_at(draft, 0)) {
    instance.place++;
    if (instruction->memory) open_access(&instance, instruction);
    for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
      OperandKind kind = operand_kind(instruction->operands[index]);
      if (kind == OPERAND_IMMEDIATE || kind == OPERAND_WIDE) open_number(&instance, instruction, index, as_seen);
      if (kind == OPERAND_SHUFFLE) open_shuffle(&instance, instruction, instruction->operands[index]);
      if (kind == OPERAND_SYMBOL) open_symbol(&instance, instruction->operands[index]);
    }
  }
  return instance.gap;
}
