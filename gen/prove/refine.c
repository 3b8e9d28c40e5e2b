// In a draft, VALUE_ALWAYS_UNIFORM marks a value that is the same in all lanes although its bank allows more.
#include "gen/prove/refine.h"

#include "gen/compile/trees.h"
#include "gen/probe/drafts.h"
#include "gen/probe/probes.h"
#include "runtime/ir/emit.h"
#include "sim/internal.h"

enum { MOST_DRAFTS = 1000, MOST_VALUES = 72, DEEPEST = 6 };

static Instruction *copy_whole(Function *to, const Function *from, const Instruction *root) {
  return copy_instruction(to, from, root, (Reach){2 * DEEPEST, NULL, true});
}

Instruction *copy_draft(const Refiner *refiner, Function *to, Draft draft) {
  return copy_whole(to, refiner->kept, draft.root);
}

// ---- Keeping drafts

static void settle_divergence(Function *draft) {
  for (uint32_t index = 1; index < draft->values.count; index++) {
    Value *value = &draft->values.items[index];
    if (!value->bank) continue;
    bool is_uniform = draft->target->banks[value->bank].is_uniform || value->flags & VALUE_ALWAYS_UNIFORM ||
                      is_rematerializable(draft, value) || draft->subtarget->lanes == 1;
    value->flags = (uint8_t)(VALUE_ANALYSED | (is_uniform ? value->flags & VALUE_ALWAYS_UNIFORM : VALUE_DIVERGENT));
  }
}

static void add_draft(Refiner *refiner, const Function *changed, const Instruction *root, uint64_t argument) {
  Function *ordered = new_probe(refiner->survey, &refiner->ordering);
  root = copy_whole(ordered, changed, root);
  settle_divergence(ordered);
  if (count_key(refiner->kept->arena, &refiner->seen, hash_more(hash_probe(ordered), argument))) return;
  if (refiner->drafts.count >= MOST_DRAFTS ||
      (ordered->values.count > MOST_VALUES && root->previous->opcode != SENTINEL)) {
    refiner->gap = "its inputs can have too many forms";
    return;
  }
  PUSH(refiner->kept->arena, refiner->drafts, (Draft){copy_whole(refiner->kept, ordered, root), argument});
}

// ---- Shapes

// A proof for a value that may differ between lanes holds for one that does not, unless the rule asks which it is.
static uint32_t general_banks(const Function *draft, uint32_t banks) {
  const WeirBankInfo *all = draft->target->banks;
  uint32_t general = banks;
  for (uint32_t rest = banks; rest && draft->subtarget->lanes > 1; rest &= rest - 1) {
    for (uint32_t others = banks; others; others &= others - 1) {
      const WeirBankInfo *bank = &all[trailing_zeros(rest)], *other = &all[trailing_zeros(others)];
      if (bank->is_uniform && !other->is_uniform && bank->holds == other->holds) general &= ~(rest & (0 - rest));
    }
  }
  return general;
}

static uint32_t variant_count(const Function *draft, const Shape *shape) {
  uint32_t count = 1;
  for (uint32_t index = shape->example->result_count; index < shape->example->operand_count; index++)
    count = larger(count, (uint32_t)__builtin_popcount(general_banks(draft, shape->banks[index])));
  return count;
}

// Each variant has its inputs in other banks.
static Instruction *add_shape(const Refiner *refiner, Function *draft, const Shape *shape, uint32_t variant,
                              bool is_uniform) {
  Instruction *added = copy_whole(draft, refiner->catalog->examples, shape->example);
  for (uint32_t index = 0; index < added->operand_count; index++) {
    if (!is_value(added->operands[index])) continue;
    Value *value = value_of(draft, added->operands[index]);
    uint32_t banks = general_banks(draft, shape->banks[index]);
    for (uint32_t skipped = 0; skipped < variant && banks & (banks - 1); skipped++) banks &= banks - 1;
    if (index >= added->result_count) value->bank = banks ? (uint8_t)trailing_zeros(banks) : 0;
    bool is_never_divergent = refiner->rule->set == WEIR_SET_ADAPT && !(shape->divergent >> smaller(index, 63) & 1);
    if (value->bank) value->flags = is_uniform || is_never_divergent ? VALUE_ALWAYS_UNIFORM : 0;
  }
  return added;
}

static bool may_fit(const Refiner *refiner, const Shape *shape) {
  const Function *examples = refiner->catalog->examples;
  FOR_EACH_ITEM (const Test, test, refiner->rule->tests) {
    const Value *value =
        value_or_none(examples, test->node == WEIR_NODE_FEATURE ? 0 : tested_operand(shape->example, test->place));
    if (value == examples->values.items) continue;
    if (test->node == WEIR_NODE_TYPE && !has_key(test, value->type_index)) return false;
    if (test->node == WEIR_NODE_BANK && !(test->place & 1) && !has_key(test, value->bank)) return false;
  }
  return true;
}

void add_first_drafts(Refiner *refiner, const Rule *rule) {
  refiner->rule = rule;
  refiner->kept = new_probe(refiner->survey, &refiner->keeping);
  refiner->seen = (HashSet){0};
  refiner->gap = NULL;
  memset(&refiner->drafts, 0, sizeof refiner->drafts);
  FOR_EACH_ITEM (const Shape, shape, *shapes_for(refiner->catalog, rule->set, rule->opcode)) {
    for (uint32_t variant = 0; may_fit(refiner, shape) && variant < variant_count(refiner->kept, shape); variant++) {
      Function *draft = new_probe(refiner->survey, &refiner->changing);
      add_draft(refiner, draft, add_shape(refiner, draft, shape, variant, false), shape->argument);
    }
  }
}

// ---- Changing a draft

typedef struct Change {
  Refiner *refiner;
  Draft original;
  uint32_t value;
  Function *draft;
  Instruction *root;
} Change;

static Value *start_change(Change *change) {
  change->draft = new_probe(change->refiner->survey, &change->refiner->changing);
  change->root = copy_draft(change->refiner, change->draft, change->original);
  return &change->draft->values.items[change->value];
}

static void finish_change(const Change *change) {
  add_draft(change->refiner, change->draft, change->root, change->original.argument);
}

// How many definitions lie between an instruction and the value, at most; 0 if it does not depend on the value.
// NOLINTNEXTLINE(misc-no-recursion)
static uint32_t distance_to(const Function *draft, const Instruction *user, uint32_t value) {
  uint32_t distance = 0;
  for (uint32_t index = 0; user && index < input_count(user); index++) {
    Operand input = inputs_of(user)[index];
    if (!is_value(input)) continue;
    uint32_t further = distance_to(draft, value_of(draft, input)->definition, value);
    distance = larger(distance, operand_index(input) == value ? 1 : further ? further + 1 : 0);
  }
  return distance;
}

// Those that every user of the value has been seen to take.
static uint32_t possible_banks(const Change *change) {
  uint32_t banks = UINT32_MAX;
  FOR_EACH_INSTRUCTION (user, block_at(change->draft, 0)) {
    const Shape *shape =
        find_shape(change->refiner->catalog, user == change->root ? change->refiner->rule->set : WEIR_SET_SELECT,
                   change->draft, user);
    for (uint32_t index = user->result_count; index < user->operand_count; index++) {
      if (is_value(user->operands[index]) && operand_index(user->operands[index]) == change->value)
        banks &= shape ? shape->banks[index] : 0;
    }
  }
  return banks;
}

// The value becomes a free input again, since its definition may not give that bank.
static void try_other_banks(Change *change) {
  const Value *value = start_change(change);
  if (!has_banks(change->refiner->rule->set) || value->definition == change->root) return;
  for (uint32_t banks = possible_banks(change) & ~(1U << value->bank); banks; banks &= banks - 1) {
    Value *moved = start_change(change);
    moved->bank = (uint8_t)trailing_zeros(banks);
    moved->definition = NULL;
    finish_change(change);
  }
}

static void try_uniform(Change *change) {
  Value *value = start_change(change);
  if (!(value->flags & VALUE_DIVERGENT) || !value->bank) return;
  value->flags = VALUE_ALWAYS_UNIFORM;
  if (value->definition != change->root) {
    value->definition = NULL;
  } else {
    const Shape *shape = find_shape(change->refiner->catalog, change->refiner->rule->set, change->draft, change->root);
    if (!shape || !shape->is_seen_uniform) return;
    for (uint32_t index = 1; index < change->draft->values.count; index++)
      change->draft->values.items[index].flags = VALUE_ALWAYS_UNIFORM;
  }
  finish_change(change);
}

// Returns whether some result of the shape can be the value.
static bool try_shape(Change *change, const Shape *shape, Value wanted, uint32_t flags) {
  const Function *examples = change->refiner->catalog->examples;
  bool is_uniform = wanted.flags & VALUE_ALWAYS_UNIFORM, has_fitted = false;
  for (uint32_t result = 0; result < shape->example->result_count; result++) {
    const Value *given = value_or_none(examples, shape->example->operands[result]);
    if (given->type != wanted.type || given->bank != wanted.bank || (is_uniform && !shape->is_seen_uniform)) continue;
    has_fitted = true;
    for (uint32_t variant = 0; variant < variant_count(change->draft, shape); variant++) {
      start_change(change);
      Instruction *definition = add_shape(change->refiner, change->draft, shape, variant, is_uniform);
      definition->flags = flags;
      set_result(change->draft->values.items, definition, result, value_operand(change->value));
      finish_change(change);
    }
  }
  return has_fitted;
}

// Any of a long vector's elements may be undefined, which is too many ways.
static bool has_enough_undefined(const Function *draft) {
  enum { LONG_VECTOR = 4 };
  bool has_undefined = false, has_long_vector = false;
  FOR_EACH_INSTRUCTION (instruction, block_at(draft, 0)) {
    has_undefined |= instruction->opcode == G_IMPLICIT_DEF;
    has_long_vector |= instruction->opcode == G_BUILD_VECTOR && input_count(instruction) > LONG_VECTOR;
  }
  return has_undefined && has_long_vector;
}

// A constant is made anew in whichever bank needs it.
static void try_definition(Change *change, uint32_t opcode, uint32_t flags) {
  Refiner *refiner = change->refiner;
  Value wanted = *start_change(change);
  bool has_fitted = false;
  if (distance_to(change->draft, change->root, change->value) > DEEPEST) {
    refiner->gap = "it follows chains of any length";
  } else if (opcode == G_IMPLICIT_DEF && has_enough_undefined(change->draft)) {
    refiner->gap = "its inputs can have too many forms";
  } else if (opcode == G_CONSTANT) {
    Builder builder = at_end(change->draft);
    weir_emit(&builder, G_CONSTANT, 1, (Operand[]){value_operand(change->value), small_immediate(0)}, 2);
    if (!weir_is_vector(wanted.type)) finish_change(change);
  } else if (opcode == G_PHI || opcode >= refiner->survey->generic_count ||
             (opcode < G_PHI && opcode != FOREIGN_TARGET)) {
    refiner->gap = "it looks for a definition that is a phi, or is not generic";
  } else {
    FOR_EACH_ITEM (
        const Shape, shape,
        *shapes_for(refiner->catalog, has_banks(refiner->rule->set) ? WEIR_SET_SELECT : WEIR_SET_LEGALIZE, opcode))
      has_fitted |= try_shape(change, shape, wanted, flags);
    if (!has_fitted) try_other_banks(change);
  }
}

// The one that is free gives way, and no value may come to depend on itself.
static void try_same(Change *change, uint32_t other) {
  const Value *first = start_change(change), *second = &change->draft->values.items[other];
  Function *draft = change->draft;
  if (first->type != second->type || first->definition == change->root || second->definition == change->root) return;
  if (distance_to(draft, first->definition, other) || distance_to(draft, second->definition, change->value)) return;
  if (first->bank != second->bank) {
    try_other_banks(change);
    change->value = other;
    try_other_banks(change);
    return;
  }
  uint32_t kept = first->definition ? change->value : other, dropped = first->definition ? other : change->value;
  draft->values.items[kept].flags |= draft->values.items[dropped].flags & VALUE_ALWAYS_UNIFORM;
  weir_value_forward(draft, dropped, kept);
  finish_change(change);
}

// Those that LLVM can put on it.
static uint32_t possible_flags(const Survey *survey, uint32_t opcode) {
  static const struct {
    const char *opcodes;
    uint32_t flags;
  } rows[] = {{"G_ADD G_SUB G_MUL G_SHL G_TRUNC", WEIR_FLAG_NUW | WEIR_FLAG_NSW},
              {"G_UDIV G_SDIV G_LSHR G_ASHR", WEIR_FLAG_EXACT},
              {"G_OR", WEIR_FLAG_DISJOINT},
              {"G_ZEXT G_UITOFP", WEIR_FLAG_NNEG},
              {"G_ICMP", WEIR_FLAG_SAMESIGN},
              {"G_PTR_ADD", WEIR_FLAG_NUW | WEIR_FLAG_NUSW | WEIR_FLAG_INBOUNDS}};
  const char *name = survey->model->signatures.items[opcode].record->name;
  uint32_t flags = WEIR_FLOAT_FLAGS | WEIR_FLAG_UNPREDICTABLE | WEIR_FLAG_NOMERGE | WEIR_FLAG_NOCONVERGENT;
  for (size_t index = 0; index < COUNT_OF(rows); index++)
    flags |= weir_is_one_of(weir_text(name), rows[index].opcodes) ? rows[index].flags : 0;
  return flags;
}

// One more flag at a time. A free input becomes each thing that can promise something of integers.
static void try_flags(Change *change, uint32_t asked) {
  const Survey *survey = change->refiner->survey;
  for (uint32_t rest = asked & (uint32_t)low_mask(WEIR_FLAG_COUNT); rest; rest &= rest - 1) {
    uint32_t flag = rest & (0 - rest);
    const Value *value = start_change(change);
    Instruction *flagged = change->value ? value->definition : change->root;
    if (flagged && flag & possible_flags(survey, flagged->opcode) & ~flagged->flags) {
      flagged->flags |= flag;
      finish_change(change);
    }
    for (uint32_t opcode = G_PHI; !flagged && opcode < survey->generic_count; opcode++) {
      bool stands_for_floats =
          !(flag & INTEGER_PROMISES) && !strcmp(survey->model->signatures.items[opcode].record->name, "G_FADD");
      if (flag & INTEGER_PROMISES & possible_flags(survey, opcode) || stands_for_floats)
        try_definition(change, opcode, flag);
    }
  }
}

void add_finer_drafts(Refiner *refiner, Draft draft, Inquiry inquiry) {
  Change change = {refiner, draft, inquiry.value, NULL, NULL};
  switch (inquiry.kind) {
    case ASKS_DEFINITION: try_definition(&change, inquiry.detail, 0); break;
    case ASKS_SAME: try_same(&change, inquiry.detail); break;
    case ASKS_BANK: try_other_banks(&change); break;
    case ASKS_UNIFORM: try_uniform(&change); break;
    case ASKS_FLAGS: try_flags(&change, inquiry.detail); break;
  }
}
