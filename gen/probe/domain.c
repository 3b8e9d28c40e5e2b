// Domains: the types and immediates over which each opcode is checked. A `domain` rule gives a list of choices for each
// of them, and every combination is a case.
#include "gen/probe/domain.h"
#include "gen/compile/trees.h"
#include "gen/expand/evaluate.h"
#include "gen/expand/expand.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/probe/survey.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { MAX_CASES = 20000, MOST_GUESSES = 48 };

typedef struct Row {
  Survey *survey;
  const Clause *clause;
} Row;

void expand_domain(Generator *generator) {
  const Node *add = library_value(generator, "G_ADD");
  const Records *targets = &generator->records[RECORD_TARGET];
  if (generator->errors.count || !is_instruction(add) || !targets->count || !field_of(targets->items[0], "types"))
    return;
  Location library = add->record->location;
  Node *pointers = new_node(generator, NODE_LIST, library, NULL);
  FOR_EACH_ITEM (Record *, record, generator->records[RECORD_POINTER])
    add_child(generator, pointers, lookup(generator, NULL, (*record)->name, (*record)->location));
  const Scope *scope = bind(generator, NULL, intern(generator, "DeclaredPointers"), pointers);
  scope = bind(generator, scope, intern(generator, "DeclaredTypes"), field_of(targets->items[0], "types"));
  expand_library_file(generator, new_node(generator, NODE_INCLUDE, library, "domain.wtd"), scope);
}

// ---- Stated cases

static uint32_t type_count(const Signature *signature) {
  uint32_t count = 0;
  FOR_EACH_ITEM (const DeclaredOperand, operand, signature->operands) {
    if (operand->role == WEIR_ROLE_TYPE_INDEX) count = larger(count, operand->detail + 1);
  }
  return count;
}

static uint32_t detail_count(const Signature *signature) {
  uint32_t count = 0;
  for (uint32_t index = signature->result_count; index < signature->operands.count; index++)
    count += signature->operands.items[index].role >= WEIR_ROLE_IMMEDIATE && signature->opcode != G_PHI;
  return count;
}

static WeirType type_from(Generator *generator, const Node *node) {
  if (node->kind != NODE_TYPE) fail(generator, node->location, "expected a type, found %s", node_text(generator, node));
  return (WeirType)node->number;
}

// The columns are the types, the other inputs, and for memory the type that is accessed, the alignment and the
// ordering.
static void set_column(Generator *generator, const Signature *signature, Case *chosen, uint32_t column,
                       const Node *node) {
  uint32_t types = type_count(signature), details = types + detail_count(signature);
  bool has_memory = signature->properties & (WEIR_IS_LOADS | WEIR_IS_STORES);
  if (column < types) {
    chosen->types[column] = type_from(generator, node);
  } else if (column < details && column - types < MAX_CASE_DETAILS) {
    if (node->kind != NODE_STRING) integer_from(generator, node);
    chosen->details[column - types] = node;
  } else if (!has_memory || column > details + 2) {
    fail(generator, node->location, "this column is one too many: the row has given all that %s leaves open",
         signature->record->name);
  } else if (column == details) {
    chosen->accessed = type_from(generator, node);
  } else {
    *(column == details + 1 ? &chosen->align : &chosen->ordering) = (uint32_t)integer_from(generator, node);
  }
}

static void add_cases(Survey *survey, const Signature *signature, const Nodes *columns, Location location) {
  Generator *generator = survey->generator;
  Domain *domain = &survey->domains[signature->opcode];
  uint64_t count = 1;
  if (columns->count < type_count(signature))
    fail(generator, location, "%s needs choices for %u types", signature->record->name, type_count(signature));
  FOR_EACH_ITEM (Node *, column, *columns) count = count > MAX_CASES ? count : count * (*column)->children.count;
  if (domain->cases.count + count > MAX_CASES)
    fail(generator, location, "%s has more than %d cases", signature->record->name, MAX_CASES);
  for (uint32_t number = 0; number < count; number++) {
    Case chosen = {0};
    for (uint32_t column = 0, rest = number; column < columns->count; rest /= columns->items[column++]->children.count)
      set_column(generator, signature, &chosen, column,
                 child_at(columns->items[column], rest % columns->items[column]->children.count));
    PUSH(survey->arena, domain->cases, chosen);
  }
}

static void read_row(void *argument) {
  Survey *survey = ((Row *)argument)->survey;
  const Clause *clause = ((Row *)argument)->clause;
  Generator *generator = survey->generator;
  const Node *pattern = rule_pattern(clause->node), *choices = child_at(rule_body(clause->node), 0);
  generator->instantiation = clause->instantiation;
  if (pattern->kind != NODE_DAG || pattern->children.count != 1 || rule_guard(clause->node) || clause->conditions ||
      (choices && choices->kind != NODE_YIELD)) {
    fail(generator, clause->node->location, "write this as: domain (OPCODES) => choices, ...;");
  }
  Nodes columns = {0};
  for (uint32_t index = 0; choices && index < choices->children.count; index++)
    PUSH(survey->arena, columns, flattened(generator, child_at(choices, index)));
  const Node *opcodes = flattened(generator, dag_operator(pattern));
  FOR_EACH_CHILD (opcode, opcodes) {
    const Signature *signature = signature_of(survey->model, opcode);
    if (!(signature->properties & WEIR_IS_GENERIC))
      fail(generator, opcode->location, "%s is not generic", opcode->text);
    survey->domains[signature->opcode].is_stated = true;
    if (choices) add_cases(survey, signature, &columns, clause->node->location);
    survey->domains[signature->opcode].is_built =
        !survey->domains[signature->opcode].cases.count && (!choices || survey->domains[signature->opcode].is_built);
  }
}

// ---- Guessed cases

static uint32_t tested_type_index(const Signature *signature, const Test *test) {
  uint32_t operand = test->place / 2 + (test->place & 1 ? signature->result_count : 0);
  if (test->node != WEIR_NODE_TYPE || operand >= signature->operands.count) return MAX_CASE_TYPES;
  const DeclaredOperand *declared = &signature->operands.items[operand];
  return declared->role == WEIR_ROLE_TYPE_INDEX ? declared->detail : MAX_CASE_TYPES;
}

static void add_guess(Arena *arena, Test *guesses, WeirType type) {
  if (!has_key(guesses, type)) PUSH(arena, guesses->keys, type);
}

// The types that the opcode's rules name for a type index, or failing that some common ones.
static Numbers guess_types(const Survey *survey, const Signature *signature, uint32_t type_index) {
  Test guesses = {0};
  for (uint32_t set = 0; set < survey->model->program.sets.count; set++) {
    FOR_EACH_ITEM (Rule *, rule, *rules_for(survey, set, signature->opcode)) {
      FOR_EACH_ITEM (const Test, test, (*rule)->tests) {
        for (uint32_t index = 0; tested_type_index(signature, test) == type_index && index < test->keys.count; index++)
          add_guess(survey->arena, &guesses, survey->target->types[test->keys.items[index]]);
      }
    }
  }
  const WeirType common[] = {
      weir_scalar(32), weir_scalar(16),
      signature->record->kind == RECORD_LAYOUT ? weir_vector(4, weir_scalar(32)) : weir_scalar(64)};
  for (size_t index = 0, named = guesses.keys.count; index < COUNT_OF(common) && !named; index++)
    add_guess(survey->arena, &guesses, common[index]);
  return guesses.keys;
}

// Where there are too many combinations, they are sampled with a step that shares no factor with their number.
static void guess_cases(Survey *survey, const Signature *signature) {
  Numbers types[MAX_CASE_TYPES] = {{0}};
  uint64_t count = 1;
  for (uint32_t index = 0; index < type_count(signature); index++) {
    types[index] = guess_types(survey, signature, index);
    count *= types[index].count;
  }
  for (uint64_t number = 0; number < count && number < MOST_GUESSES; number++) {
    Case chosen = {0};
    uint64_t rest = number * 1000003 % count;
    for (uint32_t index = 0; index < MAX_CASE_TYPES && types[index].count; rest /= types[index++].count)
      chosen.types[index] = types[index].items[rest % types[index].count];
    PUSH(survey->arena, survey->domains[signature->opcode].cases, chosen);
  }
}

// ---- Cases that rules have built

void learn_case(Survey *survey, const Function *probe, const Instruction *instruction) {
  const Signature *signature = &survey->model->signatures.items[instruction->opcode];
  Case learnt = {.is_legal = true};
  uint64_t key = instruction->opcode;
  if (instruction->operand_count != signature->operands.count || instruction->memory) return;
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    if (is_value(operand) != (signature->operands.items[index].role < WEIR_ROLE_IMMEDIATE) ||
        (!is_value(operand) && operand_kind(operand) != OPERAND_IMMEDIATE))
      return;
    key = hash_more(key, is_value(operand) ? type_of(probe, operand) : operand);
  }
  if (count_key(survey->arena, &survey->learnt, key)) return;
  for (uint32_t index = 0, details = 0; index < instruction->operand_count; index++) {
    const DeclaredOperand *declared = &signature->operands.items[index];
    if (declared->role == WEIR_ROLE_TYPE_INDEX)
      learnt.types[declared->detail] = type_of(probe, instruction->operands[index]);
    if (declared->role >= WEIR_ROLE_IMMEDIATE && details < MAX_CASE_DETAILS)
      learnt.details[details++] = new_number(survey->generator, NODE_INTEGER, signature->record->location,
                                             integer_of(probe, instruction->operands[index]));
  }
  PUSH(survey->arena, survey->domains[instruction->opcode].cases, learnt);
}

void read_domains(Survey *survey) {
  Model *model = survey->model;
  survey->domains = NEW_ARRAY(survey->arena, Domain, survey->generic_count);
  FOR_EACH_ITEM (const Clause, clause, survey->generator->clauses) {
    if (is_named(clause->node, NODE_RULE, "domain")) attempt(survey->generator, read_row, &(Row){survey, clause});
  }
  survey->generator->instantiation = NULL;
  for (uint32_t opcode = G_PHI; opcode < survey->generic_count; opcode++) {
    const Signature *signature = &model->signatures.items[opcode];
    if (!(signature->properties & WEIR_IS_GENERIC) || survey->domains[opcode].is_stated) continue;
    // The library's domain has rows for pointers only where there are some.
    bool is_in_library = signature->record->location.source == model->signatures.items[G_ADD].record->location.source;
    survey->domains[opcode].is_stated = is_in_library;
    survey->domains[opcode].is_built = !is_in_library && !(signature->properties & WEIR_IS_INTRINSIC);
    if (!is_in_library && signature->properties & WEIR_IS_INTRINSIC) guess_cases(survey, signature);
    if (is_in_library && model->spaces.count)
      report(survey->generator, signature->record->location, "%s needs a domain in domain.wtd",
             signature->record->name);
  }
}
