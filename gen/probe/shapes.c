// Drafts that are aimed at one rule: its pattern, filled in at random with what the rule and its functions look for.
// NOLINTBEGIN(misc-no-recursion): expansion has limited the depth of nodes, and MAX_DEPTH that of drafts.
#include "gen/probe/shapes.h"
#include "gen/model/model.h"
#include "gen/probe/banking.h"
#include "gen/probe/drafts.h"
#include "gen/probe/survey.h"
#include "gen/syntax/nodes.h"
#include "runtime/engine/builtins.h"
#include "runtime/ir/crossing.h"

enum { MAX_DEPTH = 4, MAX_NAMES = 32 };

// ---- What a rule looks for

typedef struct Miner {
  Survey *survey;
  Interest *interest;
  ARRAY(const Record *) functions;
} Miner;

static const Node *opcodes_of(const Node *dag) {
  const Node *whole = dag_operator(dag);
  return unqualified(whole);
}

static void note_number(Miner *miner, int64_t number) {
  FOR_EACH_ITEM (const int64_t, known, miner->interest->numbers) {
    if (*known == number) return;
  }
  PUSH(miner->survey->arena, miner->interest->numbers, number);
}

static void mine_pattern(Miner *miner, const Node *node);

static void note_shape(Miner *miner, uint32_t opcode) {
  Generator *generator = miner->survey->generator;
  Record *record = miner->survey->model->signatures.items[opcode].record;
  if (opcode >= miner->survey->generic_count || miner->interest->opcodes[opcode]) return;
  miner->interest->opcodes[opcode] = true;
  PUSH(miner->survey->arena, miner->interest->shapes,
       add_child(generator, new_node(generator, NODE_DAG, record->location, NULL),
                 new_record_node(generator, record->location, record)));
}

// Known bits come from masks, extensions and shifts.
static void note_known_bits(Miner *miner) {
  static const uint32_t opcodes[] = {G_CONSTANT, G_AND, G_LSHR, G_ASHR, G_ZEXT, G_SEXT, G_SEXT_INREG, G_SHL};
  for (size_t index = 0; index < COUNT_OF(opcodes); index++) note_shape(miner, opcodes[index]);
}

static void mine(Miner *miner, const Node *node) {
  if (!node) return;
  if (node->kind == NODE_INTEGER) note_number(miner, node->number);
  if (is_record(node, RECORD_FACT)) PUSH(miner->survey->arena, miner->interest->facts, node->record->index);
  if (is_record(node, RECORD_FEATURE)) add_feature(&miner->interest->features, node->record->index);
  if (is_named(node, NODE_OPERATOR, "flags")) miner->interest->reads_flags = true;
  if (is_named(node, NODE_OPERATOR, "known_zeros") || is_named(node, NODE_OPERATOR, "sign_bits"))
    note_known_bits(miner);
  bool compares = is_named(node, NODE_OPERATOR, "eq") || is_named(node, NODE_OPERATOR, "ne");
  if (compares && is_instruction(child_at(node, 1))) note_shape(miner, child_at(node, 1)->record->index);
  if (node->kind == NODE_IS) {
    PUSH(miner->survey->arena, miner->interest->shapes, child_at(node, 1));
    mine_pattern(miner, child_at(node, 1));
  }
  FOR_EACH_CHILD (child, node) mine(miner, child);
  if (node->kind != NODE_CALL || !node->record) return;
  FOR_EACH_ITEM (const Record *, function, miner->functions) {
    if (*function == node->record) return;
  }
  PUSH(miner->survey->arena, miner->functions, node->record);
  mine(miner, node->record->body);
}

static void mine_pattern(Miner *miner, const Node *node) {
  if (!node || node->kind == NODE_GUARD) return;
  if (is_instruction(node) && node->record->index < miner->survey->generic_count)
    miner->interest->opcodes[node->record->index] = true;
  if (node->kind <= NODE_FLOAT || is_named(node, NODE_WORD, "constant")) miner->interest->opcodes[G_CONSTANT] = true;
  miner->interest->reads_constants |= is_named(node, NODE_WORD, "constant");
  FOR_EACH_CHILD (child, node) mine_pattern(miner, child);
}

// A rule that builds target instructions cares about constants, which become immediates.
const Interest *interest_of(Survey *survey, const Rule *rule) {
  Interest **known = &survey->interests[rule->sequence];
  if (*known) return *known;
  Miner miner = {survey, *known = NEW(survey->arena, Interest), {0}};
  miner.interest->opcodes = NEW_ARRAY(survey->arena, uint8_t, survey->generic_count);
  miner.interest->opcodes[G_CONSTANT] = rule->set == WEIR_SET_SELECT;
  for (uint32_t index = 1; rule->pattern && index < rule->pattern->children.count; index++)
    mine_pattern(&miner, child_at(rule->pattern, index));
  for (const Scope *outer = rule->clause->conditions; outer; outer = outer->outer) mine(&miner, outer->value);
  mine(&miner, rule->pattern);
  mine(&miner, rule->guard);
  mine(&miner, rule->body);
  return *known;
}

// ---- Reading a pattern

// What the parts between an operand's colons ask for.
typedef struct Wishes {
  const Node *dag, *numbers, *types, *banks, *name;
  bool is_constant;
} Wishes;

static const Node *first_choice(const Node *node) {
  while (node && node->kind == NODE_LIST) node = child_at(node, 0);
  return node;
}

static void read_wishes(Wishes *wishes, const Node *part) {
  const Node *first = first_choice(part);
  if (!first) return;
  if (part->kind == NODE_QUALIFIED)
    FOR_EACH_CHILD (child, part) read_wishes(wishes, child);
  if (part->kind == NODE_DAG) wishes->dag = part;
  if (part->kind == NODE_VARIABLE) wishes->name = part;
  if (first->kind <= NODE_FLOAT) wishes->numbers = part;
  if (first->kind == NODE_TYPE) wishes->types = part;
  if (is_record(first, RECORD_BANK)) wishes->banks = part;
  wishes->is_constant |= is_named(part, NODE_WORD, "constant");
}

static Wishes wishes_of(const Node *pattern) {
  Wishes wishes = {0};
  if (pattern) read_wishes(&wishes, pattern);
  return wishes;
}

static bool is_among(const Node *choices, WeirType type) {
  FOR_EACH_CHILD (choice, choices) {
    if (is_among(choice, type)) return true;
  }
  return choices->kind == NODE_TYPE && choices->number == type;
}

static bool takes_type(const Node *pattern, WeirType type) {
  Wishes wishes = wishes_of(pattern);
  if (wishes.types && type && !is_among(wishes.types, type)) return false;
  return !wishes.dag || takes_type(dag_operator(wishes.dag), type);
}

// ---- Drafting

typedef struct Drafter {
  Survey *survey;
  Function *draft;
  const Rule *rule;
  const Interest *interest;
  uint32_t depth, liveliness;  // the second is how many in eight open inputs are more than free
  uint32_t bank_place;         // which of its type's banks an input is in, or else each is at random
  bool is_in_shape;            // which has names of its own
  uint32_t name_count;
  const char *names[MAX_NAMES];
  Operand named[MAX_NAMES];
  bool has_small_numbers;  // so that several amounts or positions are all in range
} Drafter;

typedef struct Matching {
  Drafter *drafter;
  const Node *dag;
  bool is_guessed;  // its immediates are open
} Matching;

static const Node *random_choice(Survey *survey, const Node *node) {
  while (node->kind == NODE_LIST && node->children.count)
    node = child_at(node, random_below(survey, node->children.count));
  return node;
}

static int64_t random_number(const Drafter *drafter, uint32_t bits) {
  static const int64_t edges[] = {
      0,      1,   -1,  2,    3,          7,          8,          16,     24,
      31,     32,  33,  63,   64,         65,         255,        4095,   4096,
      0xffff, -16, -17, -256, 0x7fffffff, 0xffffffff, 0x3f800000, 0x3c00, 0x3ff0000000000000};
  Survey *survey = drafter->survey;
  uint32_t mined = drafter->interest->numbers.count;
  uint64_t ones = low_mask(1 + random_below(survey, smaller(bits, 64))),
           shift = random_below(survey, smaller(bits, 64));
  if (drafter->has_small_numbers) return random_below(survey, bits / 2 + 2);
  switch (random_below(survey, 10)) {
    case 0: return (int64_t)(UINT64_C(1) << shift);
    case 1: return (int64_t)ones;
    case 2: return (int64_t)(random_below(survey, 2) ? ones << shift : ~(ones << shift));
    case 3:
      return (int64_t)((uint64_t)random_below(survey, UINT32_MAX) << 32 | random_below(survey, UINT32_MAX)) >>
             (63 - shift);
    case 4: return random_below(survey, bits);
    case 5: return (int64_t)random_below(survey, 64) * 8;
    case 6:
    case 7:
      if (mined)
        return (int64_t)((uint64_t)drafter->interest->numbers.items[random_below(survey, mined)] +
                         random_below(survey, 4) / 2 * (random_below(survey, 2) ? 1 : UINT64_MAX));
      return random_below(survey, 8);
    default: return edges[random_below(survey, COUNT_OF(edges))];
  }
}

static int64_t wished_number(const Drafter *drafter, const Node *numbers, uint32_t bits) {
  const Node *choice = numbers ? random_choice(drafter->survey, numbers) : NULL;
  if (!choice) return random_number(drafter, bits);
  return choice->kind == NODE_FLOAT
             ? (int64_t)weir_builtin_float_bits(NULL, (uint64_t[]){(uint64_t)choice->number, bits})
             : choice->number;
}

static Operand draft_constant(const Drafter *drafter, WeirType type, const Node *numbers) {
  enum { LONGEST = 32 };
  Builder builder = at_end(drafter->draft);
  Operand operands[1 + LONGEST] = {
      0, weir_emit_constant(&builder, weir_element(type), 0, wished_number(drafter, numbers, weir_element_bits(type)))};
  if (!weir_is_vector(type)) return operands[1];
  operands[0] = free_input(drafter->draft, type, 0);
  for (uint32_t index = 2; index <= LONGEST; index++) operands[index] = operands[1];
  if (weir_length(type) <= LONGEST) weir_emit(&builder, G_BUILD_VECTOR, 1, operands, 1 + weir_length(type));
  return operands[0];
}

static uint32_t nth_bank(uint32_t banks, uint32_t place) {
  for (place %= (uint32_t)__builtin_popcount(banks); place; place--) banks &= banks - 1;
  return trailing_zeros(banks);
}

static Operand draft_free_input(const Drafter *drafter, WeirType type, const Node *wished) {
  uint32_t banks = banks_of_type(drafter->survey, type);
  uint32_t both = wished ? banks & 1U << random_choice(drafter->survey, wished)->record->index : 0;
  uint32_t place = drafter->bank_place < 2 ? drafter->bank_place : random_below(drafter->survey, 60);
  return free_input(drafter->draft, type, nth_bank(both ? both : banks, place));
}

static bool comes_after_legalizing(const Rule *rule) {
  return rule->set >= WEIR_SET_UNIFORMITY && rule->set <= WEIR_SET_SELECT;
}

static bool suits_dag(const Signature *signature, const Case *candidate, const Node *dag) {
  if (signature->result_count && !takes_type(dag_operator(dag), case_type(signature, candidate, 0))) return false;
  for (uint32_t index = 1; index < dag->children.count && signature->operands.count; index++) {
    if (!takes_type(child_at(dag, index), case_type(signature, candidate, signature->result_count + index - 1)))
      return false;
  }
  return true;
}

// A result of WEIR_NO_TYPE allows any. For a rule that sees only legal instructions, legal cases come first.
static const Case *choose_case(const Drafter *drafter, uint32_t opcode, const Node *dag, WeirType result) {
  const Signature *signature = &drafter->survey->model->signatures.items[opcode];
  const Domain *domain = &drafter->survey->domains[opcode];
  const Case *fallback = NULL;
  uint32_t count = domain->cases.count, start = random_below(drafter->survey, count);
  for (uint32_t step = 0; step < count; step++) {
    const Case *candidate = &domain->cases.items[(start + step * UINT64_C(1000003)) % count];
    if (result && (!signature->result_count || case_type(signature, candidate, 0) != result)) continue;
    if ((fallback && !candidate->is_legal) || !suits_dag(signature, candidate, dag)) continue;
    if (candidate->is_legal || !comes_after_legalizing(drafter->rule)) return candidate;
    fallback = candidate;
  }
  return fallback;
}

static Operand draft_input(void *user, uint32_t index, WeirType type, Operand usual);

static Instruction *draft_dag(Drafter *drafter, uint32_t opcode, const Node *dag, WeirType result) {
  const Case *chosen = opcode < drafter->survey->generic_count ? choose_case(drafter, opcode, dag, result) : NULL;
  if (!chosen) return NULL;
  drafter->depth++;
  const Domain *domain = &drafter->survey->domains[opcode];

  Matching matching = {drafter, dag, !(domain->is_stated || domain->is_built) || opcode == G_CONSTANT};
  Instruction *instruction = draft_instruction(drafter->survey, drafter->draft, opcode, chosen, draft_input, &matching);
  drafter->depth--;
  if (instruction && opcode == G_CONSTANT && operand_kind(instruction->operands[1]) == OPERAND_IMMEDIATE) {
    uint32_t bits = weir_bits(type_of(drafter->draft, instruction->operands[0]));
    instruction->operands[1] = small_immediate(sign_extend((uint64_t)small_number(instruction->operands[1]), bits));
  }
  return instruction;
}

// An input about which the pattern says nothing may be what the rule's code looks for.
static Wishes lively_wishes(const Drafter *drafter, WeirType type) {
  const Interest *interest = drafter->interest;
  Survey *survey = drafter->survey;
  if (random_below(survey, 8) >= drafter->liveliness) return (Wishes){0};
  if (!interest->shapes.count || drafter->depth >= MAX_DEPTH || !random_below(survey, 3))
    return (Wishes){.is_constant = interest->opcodes[G_CONSTANT] && weir_space(type) < 0};
  return wishes_of(interest->shapes.items[random_below(survey, interest->shapes.count)]);
}

static Operand draft_value(Drafter *drafter, WeirType type, Wishes wishes) {
  const Node *banks = wishes.banks;
  if (!wishes.dag && !wishes.numbers && !wishes.is_constant) wishes = lively_wishes(drafter, type);
  if (wishes.numbers || wishes.is_constant) return draft_constant(drafter, type, wishes.numbers);
  const Node *opcode = wishes.dag ? random_choice(drafter->survey, opcodes_of(wishes.dag)) : NULL;
  bool can_stand_here = opcode && is_instruction(opcode) && opcode->record->index != G_PHI;
  const Instruction *definition = can_stand_here ? draft_dag(drafter, opcode->record->index, wishes.dag, type) : NULL;
  return definition ? as_use(definition->operands[0]) : draft_free_input(drafter, type, banks);
}

static Operand draft_input(void *user, uint32_t index, WeirType type, Operand usual) {
  const Matching *matching = user;
  Drafter *drafter = matching->drafter;
  Wishes wishes = wishes_of(child_at(matching->dag, 1 + index));
  if (!type) {
    bool is_open = matching->is_guessed && random_below(drafter->survey, 8) < drafter->liveliness;
    if (operand_kind(usual) != OPERAND_IMMEDIATE || !(wishes.numbers || is_open)) return usual;
    return weir_immediate(
        drafter->draft, wishes.numbers ? wished_number(drafter, wishes.numbers, 32) : random_below(drafter->survey, 2));
  }
  if (drafter->is_in_shape) wishes.name = NULL;
  for (uint32_t at = 0; wishes.name && at < drafter->name_count; at++) {
    if (drafter->names[at] == wishes.name->text && type_of(drafter->draft, drafter->named[at]) == type)
      return drafter->named[at];
  }
  bool was_in_shape = drafter->is_in_shape;
  drafter->is_in_shape |= !wishes.dag;
  Operand value = draft_value(drafter, type, wishes);
  drafter->is_in_shape = was_in_shape;
  if (wishes.name && drafter->name_count < MAX_NAMES) {
    drafter->names[drafter->name_count] = wishes.name->text;
    drafter->named[drafter->name_count++] = value;
  }
  return value;
}

// A fact that is a number or a flag is flipped between 0 and 1.
static void vary_facts(const Drafter *drafter) {
  FOR_EACH_ITEM (const uint32_t, fact, drafter->interest->facts) {
    uint64_t *number = &drafter->draft->facts[*fact].number;
    if (drafter->survey->target->facts[*fact].kind != WEIR_FACT_REGISTER &&
        random_below(drafter->survey, 16) < drafter->liveliness)
      *number = !*number;
  }
}

static Instruction *draft_banked_constant(const Drafter *drafter, WeirType type, uint32_t bank) {
  if (!drafter->survey->target->banks[bank].holds &&
      (weir_is_vector(type) || weir_bits(type) == 1 || !(banks_of_type(drafter->survey, type) >> bank & 1)))
    return NULL;
  Operand constant = draft_constant(drafter, type, NULL);
  value_of(drafter->draft, constant)->bank = (uint8_t)bank;
  return value_of(drafter->draft, constant)->definition;
}

// The passes build copies, merges of masks and constants in other banks after all that a probe could bring about by
// simple means, so these are drafted with their banks.
Instruction *draft_banked(Survey *survey, Function *draft, const Rule *rule) {
  Drafter drafter = {.survey = survey, .draft = draft, .rule = rule, .interest = interest_of(survey, rule)};
  uint32_t masks = weir_bank_holding(survey->target, WEIR_HOLDS_LANE_MASK),
           count = survey->model->signatures.items[rule->opcode].operands.count;
  uint32_t banks[3] = {masks, masks, masks};
  WeirType type = survey->target->types[1 + random_below(survey, survey->target->register_type_count)];
  Operand operands[3] = {0};
  FOR_EACH_ITEM (const Test, test, rule->tests) {
    if (test->node == WEIR_NODE_BANK && test->place < 2 && test->keys.count)
      banks[test->place] = test->keys.items[random_below(survey, test->keys.count)];
  }
  if (rule->opcode == G_CONSTANT) banks[1] = banks[0];
  if (survey->target->banks[banks[0]].holds || survey->target->banks[banks[1]].holds) type = weir_scalar(1);
  if (!banks[0] || !banks[1] || count > COUNT_OF(operands)) return NULL;
  if (rule->opcode == G_CONSTANT) return draft_banked_constant(&drafter, type, banks[0]);
  if (rule->opcode == COPY && crossing_between(survey->target, banks[1], banks[0])->kind != WEIR_BY_REPAIR) return NULL;
  for (uint32_t index = count; index--;) {
    const Node *numbers = index ? wishes_of(child_at(rule->pattern, index)).numbers : NULL;
    operands[index] = numbers ? draft_constant(&drafter, type, numbers) : free_input(draft, type, 0);
    value_of(draft, operands[index])->bank = (uint8_t)banks[index];
  }
  Builder builder = at_end(draft);
  return weir_emit(&builder, rule->opcode, 1, operands, count);
}

Instruction *draft_for_rule(Survey *survey, Function *draft, const Rule *rule, bool varies_facts) {
  Drafter drafter = {.survey = survey, .draft = draft, .rule = rule, .interest = interest_of(survey, rule)};
  drafter.liveliness = 2 * random_below(survey, 4);
  drafter.bank_place = random_below(survey, 4);
  drafter.has_small_numbers = !random_below(survey, 4);
  Instruction *root = rule->pattern ? draft_dag(&drafter, rule->opcode, rule->pattern, WEIR_NO_TYPE) : NULL;
  if (!root) return NULL;
  if (varies_facts) vary_facts(&drafter);
  if (drafter.interest->reads_flags && random_below(survey, 2)) root->flags |= WEIR_FLAG_AFN | WEIR_FLAG_ARCP;
  const Node *banks =
      root->result_count && draft->subtarget->lanes == 1 ? wishes_of(dag_operator(rule->pattern)).banks : NULL;
  uint32_t bank = banks && is_in_register(draft, root->operands[0]) ? random_choice(survey, banks)->record->index : 0;
  if (bank && weir_default_class(draft->subtarget, bank, type_of(draft, root->operands[0])))
    value_of(draft, root->operands[0])->bank = (uint8_t)bank;
  return root;
}
// NOLINTEND(misc-no-recursion)
