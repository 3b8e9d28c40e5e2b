#include "runtime/engine/module.h"

#include <string.h>

#include "runtime/engine/builtins.h"

typedef struct Annotation {
  const Instruction *instruction;
  const struct Annotation *next;
} Annotation;

// A hash table of module-level instructions. One that has been erased stays in it, and equals no other.
struct ModuleSet {
  Function *function;
  Instruction **slots;
  uint32_t count, capacity;
  const Annotation **annotations;  // by value, for those that there were at the start
  uint32_t annotated_count;
};

static bool is_module_level(const Function *function, const Instruction *instruction) {
  return instruction && has_property(function, instruction, WEIR_IS_MODULE_LEVEL);
}

// ---- Equality

// Equal operands have equal keys. Two symbols are one if the host or the rules gave them the very same string.
static uint64_t operand_key(const Function *function, Operand operand) {
  if (is_value(operand)) return value_operand(operand_index(resolve(function, operand)));
  if (operand_kind(operand) == OPERAND_WIDE) return weir_immediate_bits(function, operand, 0);
  if (operand_kind(operand) != OPERAND_SYMBOL) return operand;
  const Symbol *symbol = symbol_of(function, operand);
  return mix_hash(
      (uint64_t)function->references.items[operand_index(operand)].offset,
      symbol->name.length ? (uintptr_t)symbol->name.start : (uintptr_t)symbol - (uintptr_t)function->symbols.items);
}

static bool operands_equal(const Function *function, Operand a, Operand b) {
  if (operand_kind(a) != operand_kind(b) || operand_key(function, a) != operand_key(function, b)) return false;
  if (operand_kind(a) == OPERAND_WIDE) {
    const uint64_t *x = &function->words.items[operand_index(a)], *y = &function->words.items[operand_index(b)];
    return *x == *y && !memcmp(x + 1, y + 1, *x * sizeof *x);
  }
  return operand_kind(a) != OPERAND_SYMBOL ||
         (symbol_of(function, a)->name.start == symbol_of(function, b)->name.start &&
          symbol_of(function, a)->name.length == symbol_of(function, b)->name.length);
}

static bool agree_from(const Function *function, const Instruction *a, const Instruction *b, uint32_t first) {
  if (a->opcode != b->opcode || a->operand_count != b->operand_count) return false;
  for (uint32_t index = first; index < a->operand_count; index++) {
    if (!operands_equal(function, a->operands[index], b->operands[index])) return false;
  }
  return true;
}

static uint64_t hash_from(const Function *function, const Instruction *instruction, uint32_t first) {
  uint64_t hash = instruction->opcode;
  for (uint32_t index = first; index < instruction->operand_count; index++)
    hash = mix_hash(hash, operand_key(function, instruction->operands[index]));
  return hash;
}

static const Annotation *annotations_of(const ModuleSet *set, const Instruction *instruction) {
  uint32_t value = instruction->result_count ? operand_index(instruction->operands[0]) : 0;
  return value < set->annotated_count ? set->annotations[value] : NULL;
}

static bool instructions_equal(const ModuleSet *set, const Instruction *a, const Instruction *b) {
  if (a->state & STATE_ERASED || !agree_from(set->function, a, b, a->result_count)) return false;
  const Annotation *x = annotations_of(set, a), *y = annotations_of(set, b);
  for (; x && y; x = x->next, y = y->next) {
    if (!agree_from(set->function, x->instruction, y->instruction, 1)) return false;
  }
  return !x && !y;
}

// ---- Merging

static Instruction **set_slot(const ModuleSet *set, const Instruction *instruction) {
  uint64_t hash = hash_from(set->function, instruction, instruction->result_count);
  for (const Annotation *at = annotations_of(set, instruction); at; at = at->next)
    hash = mix_hash(hash, hash_from(set->function, at->instruction, 1));
  for (uint32_t index = (uint32_t)(mix_hash(hash, 0) >> 32);; index++) {
    Instruction **slot = &set->slots[index & (set->capacity - 1)];
    if (!*slot || instructions_equal(set, *slot, instruction)) return slot;
  }
}

static void grow_set(ModuleSet *set) {
  Instruction **old = set->slots;
  uint32_t capacity = set->capacity;
  set->capacity = capacity ? 2 * capacity : 128;
  set->slots = NEW_ARRAY(set->function->arena, Instruction *, set->capacity);
  for (uint32_t index = 0; index < capacity; index++) {
    if (old[index] && !(old[index]->state & STATE_ERASED)) *set_slot(set, old[index]) = old[index];
  }
}

// Returns the instruction, or the equal one that has replaced it.
static Instruction *merge_instruction(ModuleSet *set, Instruction *instruction) {
  if (2 * set->count >= set->capacity) grow_set(set);
  Instruction **slot = set_slot(set, instruction);
  set->count += !*slot;
  if (!*slot) *slot = instruction;
  if (*slot == instruction) return instruction;
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    weir_value_forward(set->function, operand_index(instruction->operands[index]),
                       operand_index((*slot)->operands[index]));
  }
  weir_erase(set->function, instruction);
  return *slot;
}

static ModuleSet *new_set(Function *function) {
  ModuleSet *set = NEW(function->arena, ModuleSet);
  set->function = function;
  return set;
}

BUILTIN(unique) {
  Function *function = rewriter->function;
  Instruction *definition =
      is_value(arguments[0]) ? value_of(function, resolve(function, arguments[0]))->definition : NULL;
  if (!is_module_level(function, definition) || definition->result_count != 1)
    weir_fail(function, rewriter->root, "a rule needs the one result of a module-level instruction here");
  if (!rewriter->module_set) rewriter->module_set = new_set(function);
  return as_use(merge_instruction(rewriter->module_set, definition)->operands[0]);
}

// ---- Hoisting

typedef ARRAY(Instruction *) InstructionList;

// An instruction that waits for those that it uses.
typedef struct Waiter {
  Instruction *instruction;
  uint32_t next_operand;
} Waiter;

enum { NOT_REACHED, WAITING, PLACED };

typedef struct Hoister {
  Function *function;
  ModuleSet *set;
  InstructionList placed;
  ARRAY(Waiter) stack;
  uint8_t *progress;  // by an instruction's first result
} Hoister;

static InstructionList find_module_level(ModuleSet *set) {
  Function *function = set->function;
  InstructionList found = {0};
  set->annotated_count = function->values.count;
  set->annotations = NEW_ARRAY(function->arena, const Annotation *, function->values.count);
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      if (!is_module_level(function, instruction)) continue;
      PUSH(function->arena, found, instruction);
      if (instruction->result_count || !instruction->operand_count || !is_value(instruction->operands[0])) continue;
      const Annotation **first = &set->annotations[operand_index(resolve(function, instruction->operands[0]))];
      Annotation *annotation = NEW(function->arena, Annotation);
      *annotation = (Annotation){instruction, *first};
      *first = annotation;
    }
  }
  return found;
}

static uint8_t *progress_of(const Hoister *hoister, const Instruction *instruction) {
  return &hoister->progress[instruction->result_count ? operand_index(instruction->operands[0]) : 0];
}

// The module-level instruction behind an operand, if it has yet to be placed.
static Instruction *unplaced_definition(const Hoister *hoister, const Instruction *user, Operand operand) {
  Function *function = hoister->function;
  Instruction *definition = is_value(operand) ? value_of(function, resolve(function, operand))->definition : NULL;
  bool is_shared = is_module_level(function, definition);
  if (definition && (is_shared ? *progress_of(hoister, definition) == WAITING : user->result_count)) {
    function->context->failure.other = definition;
    weir_fail(function, user,
              is_shared ? "this belongs to the module, and depends on itself"
                        : "this belongs to the module, and uses a value that a function computes");
  }
  return is_shared && *progress_of(hoister, definition) == NOT_REACHED ? definition : NULL;
}

static void place_after_operands(Hoister *hoister, Instruction *next) {
  Function *function = hoister->function;
  while (next || hoister->stack.count) {
    if (next) {
      *progress_of(hoister, next) = WAITING;
      PUSH(function->arena, hoister->stack, (Waiter){next, next->result_count});
    }
    Waiter *top = &hoister->stack.items[hoister->stack.count - 1];
    if (top->next_operand < top->instruction->operand_count) {
      next = unplaced_definition(hoister, top->instruction, top->instruction->operands[top->next_operand++]);
      continue;
    }
    next = NULL;
    hoister->stack.count--;
    *progress_of(hoister, top->instruction) = PLACED;
    resolve_operands(function, top->instruction);
    if (merge_instruction(hoister->set, top->instruction) == top->instruction)
      PUSH(function->arena, hoister->placed, top->instruction);
  }
}

// From the last to the first, each goes before all the others.
static void move_to_entry(const Function *function, const InstructionList *placed) {
  const WeirPlacement *placements = function->target->placements;
  Instruction *entry = block_at(function, 0)->sentinel;
  uint64_t sections = 0;
  for (uint32_t index = 0; index < placed->count; index++)
    sections |= UINT64_C(1) << placements[placed->items[index]->opcode].section;
  for (uint32_t section = WEIR_MAX_SECTION; section; section--) {
    for (uint32_t index = sections >> section & 1 ? placed->count : 0; index--;) {
      Instruction *instruction = placed->items[index];
      if (placements[instruction->opcode].section == section && instruction != entry->next)
        weir_move_before(instruction, entry->next);
    }
  }
}

ModuleSet *weir_hoist(Function *function) {
  Hoister hoister = {.function = function, .set = new_set(function)};
  hoister.progress = NEW_ARRAY(function->arena, uint8_t, function->values.count);
  InstructionList found = find_module_level(hoister.set);
  for (uint32_t index = 0; index < found.count; index++) {
    Instruction *instruction = found.items[index];
    if (!instruction->result_count || *progress_of(&hoister, instruction) == NOT_REACHED)
      place_after_operands(&hoister, instruction);
  }
  move_to_entry(function, &hoister.placed);
  return hoister.set;
}
