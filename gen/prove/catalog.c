#include "gen/prove/catalog.h"

#include <stdlib.h>

#include "gen/check/walk.h"
#include "gen/probe/drafts.h"
#include "gen/probe/probes.h"

enum { DRAFTS_PER_RULE = 2, BANKED_DRAFTS = 24 };

// ---- Immediates

// The library's opcodes that the verifier, or LLVM's, allows more than their domains list.
static bool has_library_bounds(const Function *function, const Instruction *instruction, const char *name,
                               int64_t *lowest, int64_t *highest) {
  uint32_t bits = weir_element_bits(type_of(function, instruction->operands[0]));
  *lowest = 0;
  if (instruction->opcode >= G_SEXT_INREG && instruction->opcode <= G_ASSERT_SEXT) {
    *lowest = 1;
    *highest = larger(1, bits - 1);
  } else if (!strcmp(name, "G_IS_FPCLASS")) {
    *highest = 0x3ff;
  } else if (!strcmp(name, "G_EXTRACT") || !strcmp(name, "G_INSERT")) {
    *highest = llabs((int64_t)weir_bits(type_of(function, instruction->operands[0])) -
                     weir_bits(type_of(function, instruction->operands[instruction->operand_count - 2])));
  } else if (!strcmp(name, "G_UBSANTRAP") || strstr(name, "FIX")) {
    *highest = bits ? bits - 1 : UINT8_MAX;
  } else {
    return false;
  }
  return true;
}

Openness immediate_bounds(const Survey *survey, const Function *function, const Instruction *instruction,
                          uint32_t index, int64_t *lowest, int64_t *highest) {
  const Signature *signature = &survey->model->signatures.items[instruction->opcode];
  uint32_t place = index - instruction->result_count + signature->result_count;
  if (instruction->opcode == G_CONSTANT || instruction->opcode == G_FCONSTANT) return OPEN;
  if (place >= signature->operands.count || signature->operands.items[place].role != WEIR_ROLE_IMMEDIATE)
    return AS_SEEN;
  uint32_t range = signature->operands.items[place].detail;
  *lowest = range ? (int64_t)weir_range_lowest(range) : INT32_MIN;
  *highest = range ? (int64_t)(weir_range_lowest(range) + weir_range_mask(range)) : INT32_MAX;
  if (range) return OPEN;
  if (signature->record->location.source->is_library)
    return has_library_bounds(function, instruction, signature->record->name, lowest, highest) ? OPEN : AS_SEEN;
  const Domain *domain = &survey->domains[instruction->opcode];
  return domain->is_built ? OPEN_OR_SEEN : domain->is_stated ? AS_SEEN : OPEN;
}

// ---- Shapes

static uint32_t list_of(const Catalog *catalog, uint32_t set, uint32_t opcode) {
  return (set == WEIR_SET_COMBINE ? WEIR_SET_LEGALIZE : set) * catalog->survey->generic_count + opcode;
}

const Shapes *shapes_for(const Catalog *catalog, uint32_t set, uint32_t opcode) {
  static const Shapes none = {0};
  return opcode < catalog->survey->generic_count ? &catalog->shapes[list_of(catalog, set, opcode)] : &none;
}

static uint64_t operand_key(const Catalog *catalog, uint32_t set, const Function *function,
                            const Instruction *instruction, uint32_t index) {
  Operand operand = instruction->operands[index];
  int64_t lowest = 0, highest = 0;
  if (is_value(operand)) {
    const Value *value = value_of(function, resolve(function, operand));
    bool is_placed = index < instruction->result_count && has_banks(set);
    return (uint64_t)value->type << 16 |
           (is_placed ? (uint32_t)value->bank << 8 | (set == WEIR_SET_ADAPT && value->flags & VALUE_DIVERGENT) : 0);
  }
  if (operand_kind(operand) == OPERAND_SYMBOL)
    return (uint64_t)symbol_of(function, operand)->flags << 32 | (uint32_t)operand;
  if (operand_kind(operand) != OPERAND_IMMEDIATE && operand_kind(operand) != OPERAND_WIDE) return operand_kind(operand);
  bool is_open = immediate_bounds(catalog->survey, function, instruction, index, &lowest, &highest) == OPEN;
  return is_open ? 0 : hash_more(1, (uint64_t)integer_of(function, operand));
}

static uint64_t shape_key(const Catalog *catalog, uint32_t set, const Function *function,
                          const Instruction *instruction, uint64_t argument) {
  const Memory *memory = &function->memories.items[instruction->memory];
  uint64_t key = hash_more(hash_more(list_of(catalog, set, instruction->opcode), argument),
                           (uint64_t)memory->type << 1 | (memory->ordering != 0));
  for (uint32_t index = 0; index < instruction->operand_count; index++)
    key = hash_more(key, operand_key(catalog, set, function, instruction, index));
  return key;
}

const Shape *find_shape(const Catalog *catalog, uint32_t set, const Function *function,
                        const Instruction *instruction) {
  uint32_t number = counted(&catalog->known, shape_key(catalog, set, function, instruction, 0));
  return number ? &shapes_for(catalog, set, instruction->opcode)->items[number - 1] : NULL;
}

// A bank of booleans holds nothing else, but for what rules do with it on their way.
static bool is_self_contained(const Function *function, const Instruction *instruction) {
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    if (is_value(operand) ? operand_detail(operand) || !type_of(function, operand)
                          : is_any_register(operand) && operand_index(operand))
      return false;
    if (function->target->banks[bank_of(function, operand)].holds && type_of(function, operand) != weir_scalar(1))
      return false;
    if (operand_kind(operand) == OPERAND_BLOCK && operand_index(operand) != 2) return false;
  }
  return !is_phi(instruction);
}

static Instruction *copy_example(Catalog *catalog, const Function *function, const Instruction *instruction,
                                 bool keeps_banks) {
  Function *examples = catalog->examples;
  Instruction *example =
      copy_instruction(examples, function, instruction, (Reach){0, catalog->no_opcodes, keeps_banks});
  example->flags = 0;
  for (uint32_t index = example->result_count; index < example->operand_count; index++) {
    Operand *input = &example->operands[index];
    if (is_value(*input)) *input = free_input(examples, type_of(examples, *input), 0);
  }
  return example;
}

// Returns NULL for an instruction that cannot stand alone.
static Shape *add_shape(Catalog *catalog, uint32_t set, const Function *function, const Instruction *instruction,
                        uint64_t argument) {
  Arena *arena = catalog->survey->arena;
  if (instruction->opcode >= catalog->survey->generic_count || !is_self_contained(function, instruction)) return NULL;
  Shapes *shapes = &catalog->shapes[list_of(catalog, set, instruction->opcode)];
  uint32_t *number = key_count(arena, &catalog->known, shape_key(catalog, set, function, instruction, argument));
  if (!*number) {
    PUSH(arena, *shapes,
         (Shape){copy_example(catalog, function, instruction, has_banks(set)), argument,
                 NEW_ARRAY(arena, uint32_t, instruction->operand_count), 0, 0, false, false});
    *number = shapes->count;
  }
  Shape *shape = &shapes->items[*number - 1];
  shape->configurations |= configuration_bit(catalog->survey);
  for (uint32_t index = 0; index < instruction->operand_count && has_banks(set); index++) {
    if (!is_value(instruction->operands[index])) continue;
    const Value *value = value_of(function, resolve(function, instruction->operands[index]));
    shape->banks[index] |= 1U << value->bank;
    shape->divergent |= (uint64_t)(value->flags & VALUE_DIVERGENT) << smaller(index, 63);
    shape->is_seen_uniform |= !index && !(value->flags & VALUE_DIVERGENT);
  }
  return shape;
}

// ---- The walk

// Whatever is assigned its banks has been offered to the `adapt` rules.
static void on_rule_tried(void *user, const Rewriter *rewriter, uint32_t set, uint32_t rule) {
  (void)rule;
  if (set == WEIR_SET_ASSIGN) set = WEIR_SET_ADAPT;
  if (set <= WEIR_SET_COMBINE || has_banks(set) || set >= WEIR_BUILT_IN_SET_COUNT)
    add_shape(user, set, rewriter->function, rewriter->root,
              set >= WEIR_BUILT_IN_SET_COUNT ? rewriter->slots[WEIR_SLOT_ARGUMENT] : 0);
}

static void on_rule_applied(void *user, const Function *function, const Match *match) {
  Shape *legal = match->set == WEIR_SET_LEGALIZE && !match->is_rewritten
                     ? add_shape(user, match->set, function, match->root, 0)
                     : NULL;
  if (legal) legal->is_legal = true;
  if (match->set == WEIR_SET_ASSIGN) add_shape(user, WEIR_SET_ADAPT, function, match->root, 0);
}

// No legalization rule is tried on an artifact, but patterns may meet it.
static void after_probe(void *user, const Function *draft, const Instruction *root, Function *probe, Stage failed,
                        bool is_sure) {
  (void)probe;
  if (is_sure && !failed && root->opcode != COPY) add_shape(user, WEIR_SET_LEGALIZE, draft, root, 0);
}

// What rules build for one another comes only from drafts that fit those rules.
static void walk_to_rules(Walk *walk) {
  FOR_EACH_ITEM (Rule *, at, walk->survey->model->program.candidates) {
    const Rule *rule = *at;
    bool is_banked = rule->set == WEIR_SET_SELECT &&
                     (rule->opcode == COPY || rule->opcode == G_MASK_MERGE || rule->opcode == G_CONSTANT);
    if (rule->is_step || rule->is_swapped || rule->set == WEIR_SET_ASSIGN ||
        rule->opcode >= walk->survey->generic_count)
      continue;
    if (!is_banked && rule->set == WEIR_SET_SELECT && !rule->may_reject) continue;
    for (uint32_t count = 0; count < (is_banked ? BANKED_DRAFTS : DRAFTS_PER_RULE); count++)
      walk_to_rule(walk, rule, is_banked);
  }
}

void fill_catalog(Catalog *catalog, Survey *survey) {
  *catalog = (Catalog){.survey = survey, .keeping.arena.escape = survey->arena->escape};
  catalog->examples = new_probe(survey, &catalog->keeping);
  catalog->shapes = NEW_ARRAY(survey->arena, Shapes, survey->model->program.sets.count * survey->generic_count);
  catalog->no_opcodes = NEW_ARRAY(survey->arena, uint8_t, survey->generic_count);
  Walk walk = {.survey = survey, .after_probe = after_probe};
  walk.observer = (Observer){.rule_tried = on_rule_tried, .rule_applied = on_rule_applied, .user = catalog};
  start_walk(&walk);
  FOR_EACH_ITEM (const Configuration, configuration, survey->configurations) {
    survey->configuration = configuration;
    walk_domains(&walk);
    walk_to_rules(&walk);
  }
  end_walk(&walk);
}

void free_catalog(Catalog *catalog) { weir_arena_free(&catalog->keeping.arena); }
