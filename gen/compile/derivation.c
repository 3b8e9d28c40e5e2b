// NOLINTBEGIN(misc-no-recursion): expansion has limited the depth.
#include "gen/compile/derivation.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

// A written mapping comes before a derived one.
static const int64_t mapping_priority = INT64_MIN + 1;

// What an instruction that is one generic operation on registers says of that operation's banks.
typedef struct Form {
  Record *instruction;
  Node *head;  // the opcode with the result's types
  Node *mapping, *needs;
} Form;

typedef struct Deriver {
  Model *model;
  Generator *generator;
  ARRAY(Clause) clauses;
  ARRAY(Form) forms;
  // Of the instruction in hand:
  Record *record;
  const Signature *signature;
  bool drops_masks, has_mask;
  uint64_t used;  // a bit for each operand that the pattern has
} Deriver;

static Node *make(const Deriver *deriver, NodeKind kind, const char *text, Node *const *children, size_t count) {
  Node *node =
      new_node(deriver->generator, kind, deriver->record->location, text ? intern(deriver->generator, text) : NULL);
  for (size_t index = 0; index < count; index++) add_child(deriver->generator, node, children[index]);
  return node;
}

#define MAKE(kind, text, ...) \
  make(deriver, NODE_##kind, text, (Node *[]){__VA_ARGS__}, COUNT_OF(((Node *[]){__VA_ARGS__})))
#define EMPTY(kind, text) make(deriver, NODE_##kind, text, NULL, 0)

static void add_derived(Deriver *deriver, Node *node, int64_t priority, uint32_t group) {
  PUSH(deriver->model->arena, deriver->clauses,
       (Clause){node, deriver->record->instantiation, NULL, priority, group, true});
}

// ---- Operands

// For a choice it is the first class among the alternatives; 0 for what is no register.
static uint32_t class_of(const Model *model, const DeclaredOperand *operand) {
  if (operand->role != WEIR_ROLE_CHOICE) return operand->role == WEIR_ROLE_CLASS ? operand->detail : 0;
  const WeirAlternative *alternative = &model->alternatives.items[operand->detail];
  while (!alternative->register_class) alternative++;
  return alternative->register_class;
}

static Node *bank_of_class(const Deriver *deriver, uint32_t register_class) {
  FOR_EACH_ITEM (Record *, bank, deriver->generator->records[RECORD_BANK]) {
    if ((*bank)->index == deriver->model->classes.items[register_class].bank)
      return new_record_node(deriver->generator, deriver->record->location, *bank);
  }
  return NULL;
}

static Node *banks_of(const Deriver *deriver, const DeclaredOperand *operand) {
  Node *banks = EMPTY(LIST, NULL);
  if (operand->role == WEIR_ROLE_CLASS) return bank_of_class(deriver, operand->detail);
  for (const WeirAlternative *at = &deriver->model->alternatives.items[operand->detail];; at++) {
    if (at->register_class) add_child(deriver->generator, banks, bank_of_class(deriver, at->register_class));
    if (at->is_last) return banks;
  }
}

// A meaning sees a register as a scalar of its size. Pointers of that size do as well.
static Node *types_of(const Deriver *deriver, const DeclaredOperand *operand) {
  const Model *model = deriver->model;
  uint32_t bits = model->classes.items[class_of(model, operand)].bits;
  Node *types =
      MAKE(LIST, NULL, new_number(deriver->generator, NODE_TYPE, deriver->record->location, weir_scalar(bits)));
  for (uint32_t index = 1; index <= model->target.register_type_count; index++) {
    WeirType type = model->types.items[index];
    if (weir_is_pointer(type) && weir_bits(type) == bits)
      add_child(deriver->generator, types, new_number(deriver->generator, NODE_TYPE, deriver->record->location, type));
  }
  return types;
}

static const DeclaredOperand *operand_for(const Deriver *deriver, const Node *node) {
  return node->kind == NODE_VARIABLE
             ? &deriver->signature->operands.items[operand_named(deriver->model, deriver->signature, node)]
             : NULL;
}

// ---- The pattern

static _Noreturn void refuse(const Deriver *deriver, const Node *place, const char *reason) {
  fail(deriver->generator, place->location, "no rule can be derived from the meaning of %s: %s", deriver->record->name,
       reason);
}

static Node *opcode_in(const Node *dag) {
  Node *whole = dag_operator(dag);
  return unqualified(whole);
}

static Node *leaf_pattern(Deriver *deriver, Node *name) {
  const DeclaredOperand *operand = operand_for(deriver, name);
  deriver->used |= UINT64_C(1) << smaller((uint32_t)(operand - deriver->signature->operands.items), 63);
  if (class_of(deriver->model, operand)) return name;
  if (operand->role != WEIR_ROLE_IMMEDIATE && operand->role != WEIR_ROLE_PREDICATE)
    refuse(deriver, name, "this is neither a register nor an immediate");
  return MAKE(QUALIFIED, NULL, operand->detail ? operand->kind : EMPTY(WORD, "constant"), name);
}

// A generic shift by its width or more has no defined result, so one that the machine masks serves for it too.
static Node *without_mask(Deriver *deriver, const Node *shift, Node *amount) {
  uint32_t opcode = opcode_in(shift)->record->index;
  if ((opcode != G_SHL && opcode != G_LSHR && opcode != G_ASHR) || amount->kind != NODE_DAG ||
      !is_instruction(opcode_in(amount)) || opcode_in(amount)->record->index != G_AND)
    return amount;
  const DeclaredOperand *shifted = operand_for(deriver, child_at(shift, 1));
  const Node *mask = child_at(amount, 2);
  if (!shifted || !mask || mask->kind != NODE_INTEGER ||
      mask->number + 1 != deriver->model->classes.items[class_of(deriver->model, shifted)].bits)
    return amount;
  deriver->has_mask = true;
  return deriver->drops_masks ? child_at(amount, 1) : amount;
}

static bool has_result_type(const Signature *generic, uint32_t input) {
  const DeclaredOperand *declared =
      &generic->operands.items[smaller(generic->result_count + input, generic->operands.count - 1)];
  return declared->role != WEIR_ROLE_TYPE_INDEX || !declared->detail;
}

// Those that an expression has from a register within it, or NULL.
static Node *implied_types(const Deriver *deriver, const Node *meaning) {
  const DeclaredOperand *operand = operand_for(deriver, meaning);
  if (operand) return class_of(deriver->model, operand) ? types_of(deriver, operand) : NULL;
  if (meaning->kind != NODE_DAG || !is_instruction(dag_operator(meaning))) return NULL;
  Node *types = NULL;
  for (uint32_t index = 1; !types && index < meaning->children.count; index++) {
    if (has_result_type(signature_of(deriver->model, dag_operator(meaning)), index - 1))
      types = implied_types(deriver, child_at(meaning, index));
  }
  return types;
}

// An input whose type does not follow from the result's is tested for it. A number has that of a register beside it.
static Node *with_types(const Deriver *deriver, const Node *dag, const Node *input, Node *pattern) {
  Node *types = implied_types(deriver, input);
  for (uint32_t index = 1;
       !types && input->kind != NODE_DAG && input->kind != NODE_QUALIFIED && index < dag->children.count; index++)
    types = implied_types(deriver, child_at(dag, index));
  return types ? MAKE(QUALIFIED, NULL, types, pattern) : pattern;
}

static Node *as_pattern(Deriver *deriver, Node *meaning) {
  if (meaning->kind == NODE_INTEGER || meaning->kind == NODE_FLOAT) return meaning;
  if (meaning->kind == NODE_VARIABLE) return leaf_pattern(deriver, meaning);
  if (meaning->kind == NODE_QUALIFIED && meaning->children.count == 2 && child_at(meaning, 0)->kind == NODE_TYPE)
    return MAKE(QUALIFIED, NULL, child_at(meaning, 0), as_pattern(deriver, child_at(meaning, 1)));
  if (meaning->kind != NODE_DAG || !is_instruction(opcode_in(meaning))) refuse(deriver, meaning, "this is no pattern");
  const Signature *generic = signature_of(deriver->model, opcode_in(meaning));
  uint32_t properties = generic->properties;
  if (!(properties & WEIR_IS_GENERIC) || properties & (WEIR_IS_LOADS | WEIR_IS_STORES))
    refuse(deriver, meaning, "this is no generic operation on values alone");
  Node *pattern = MAKE(DAG, NULL, child_at(meaning, 0));
  for (uint32_t index = 1; index < meaning->children.count; index++) {
    Node *input = child_at(meaning, index);
    if (index == 2) input = without_mask(deriver, meaning, input);
    Node *part = as_pattern(deriver, input);
    add_child(deriver->generator, pattern,
              has_result_type(generic, index - 1) ? part : with_types(deriver, meaning, input, part));
  }
  return pattern;
}

// ---- The clauses

// An operand that the meaning does not read must have a default.
static Node *building(const Deriver *deriver) {
  const Signature *signature = deriver->signature;
  Node *dag = MAKE(DAG, NULL, new_record_node(deriver->generator, deriver->record->location, deriver->record));
  for (uint32_t index = signature->result_count; index < signature->operands.count; index++) {
    const DeclaredOperand *operand = &signature->operands.items[index];
    Node *name = EMPTY(VARIABLE, operand->name);
    bool is_used = deriver->used >> smaller(index, 63) & 1;
    if (!is_used && !operand->initial)
      refuse(deriver, name,
             format_text(deriver->generator, "it does not read %s, which has no default", operand->name));
    if (is_used)
      add_child(deriver->generator, dag,
                operand->initial ? MAKE(NAMED, NULL, EMPTY(NAME, operand->name + 1), name) : name);
  }
  return MAKE(BLOCK, NULL, MAKE(YIELD, NULL, dag));
}

static Node *guard_for(const Deriver *deriver, Node *needs) {
  if (!needs || needs->kind != NODE_LIST) return needs;
  Node *guard = NULL;
  FOR_EACH_CHILD (need, needs)
    guard = guard ? MAKE(OPERATOR, "all", guard, guard_for(deriver, need)) : guard_for(deriver, need);
  return guard;
}

// That of the first operand with each type index, if the operation's inputs are all registers of the instruction; or
// NULL.
static Node *legal_types(Deriver *deriver, const Node *meaning, Node *result_types, Node *input_banks) {
  const Signature *generic = signature_of(deriver->model, opcode_in(meaning));
  Node *types = MAKE(LIST, NULL, result_types);
  if (generic->result_count != 1 || generic->operands.count != meaning->children.count) return NULL;
  for (uint32_t index = 1; index < meaning->children.count; index++) {
    const DeclaredOperand *declared = &generic->operands.items[index];
    Node *input = child_at(meaning, index);
    const DeclaredOperand *operand = operand_for(deriver, index == 2 ? without_mask(deriver, meaning, input) : input);
    if (declared->role != WEIR_ROLE_TYPE_INDEX || !operand || !class_of(deriver->model, operand)) return NULL;
    if (declared->detail == types->children.count) add_child(deriver->generator, types, types_of(deriver, operand));
    add_child(deriver->generator, input_banks, banks_of(deriver, operand));
  }
  return types;
}

static void derive_from(Deriver *deriver, Node *meaning) {
  const DeclaredOperand *result = &deriver->signature->operands.items[0];
  Node *whole = dag_operator(meaning), *opcode = opcode_in(meaning), *bank = banks_of(deriver, result),
       *input_banks = EMPTY(LIST, NULL);
  Node *types = whole->kind == NODE_QUALIFIED ? child_at(whole, 1) : types_of(deriver, result);
  Node *needs = guard_for(deriver, field_of(deriver->record, "needs"));
  deriver->has_mask = false;
  for (int round = 0; round <= deriver->has_mask; round++) {
    deriver->drops_masks = round;
    deriver->used = 0;
    Node *pattern = as_pattern(deriver, meaning);
    pattern->children.items[0] = MAKE(QUALIFIED, NULL, opcode, bank, types);
    add_derived(deriver, MAKE(RULE, "select", pattern, needs, building(deriver)), 0, 0);
  }
  Node *legal = legal_types(deriver, meaning, types, input_banks);
  if (!legal) return;
  add_derived(deriver,
              MAKE(LEGALIZE, NULL, MAKE(LIST, NULL, opcode), MAKE(LIST, NULL, MAKE(STEP, "legal", legal, NULL, needs))),
              0, 0);
  Node *mapping = MAKE(MAPPING, NULL, MAKE(LIST, NULL, bank), input_banks,
                       new_number(deriver->generator, NODE_INTEGER, deriver->record->location, 0));
  PUSH(deriver->model->arena, deriver->forms,
       (Form){deriver->record, MAKE(QUALIFIED, NULL, opcode, types), mapping, needs});
}

static void derive_instruction(void *argument) {
  Deriver *deriver = argument;
  const Node *body = field_of(deriver->record, "means"),
             *yield = body && body->children.count == 1 ? child_at(body, 0) : NULL;
  Node *meaning = yield && yield->kind == NODE_YIELD && yield->children.count == 1 ? child_at(yield, 0) : NULL;
  deriver->signature = &deriver->model->signatures.items[deriver->record->index];
  deriver->generator->instantiation = deriver->record->instantiation;
  if (!meaning || meaning->kind != NODE_DAG || !is_instruction(opcode_in(meaning)))
    refuse(deriver, EMPTY(LIST, NULL), "it must be 'means => (OPERATION ...);'");
  if (deriver->signature->result_count != 1 || deriver->signature->operands.items[0].role != WEIR_ROLE_CLASS)
    refuse(deriver, meaning, "the instruction must have one result, in a class");
  derive_from(deriver, meaning);
}

// An operation has the mappings of all its forms that need nothing or the same. Those that need something come first.
static void add_mappings_of(Deriver *deriver, const Form *form) {
  Node *mappings = EMPTY(YIELD, NULL);
  FOR_EACH_ITEM (const Form, other, deriver->forms) {
    if (!nodes_equal(other->head, form->head) || (other->needs && !nodes_equal(other->needs, form->needs))) continue;
    if (other < form && nodes_equal(other->needs, form->needs)) return;
    add_child(deriver->generator, mappings, other->mapping);
  }
  add_derived(
      deriver,
      MAKE(RULE, "assign", MAKE(DAG, NULL, form->head, EMPTY(REST, NULL)), form->needs, MAKE(BLOCK, NULL, mappings)),
      mapping_priority + (form->needs != NULL), UINT32_MAX);
}

void derive_clauses(Model *model) {
  Generator *generator = model->generator;
  Deriver deriver = {.model = model, .generator = generator};
  FOR_EACH_ITEM (Record *, record, generator->records[RECORD_INSTRUCTION]) {
    const Node *selects = field_of(deriver.record = *record, "selects");
    if (selects && selects->number) attempt(generator, derive_instruction, &deriver);
  }
  FOR_EACH_ITEM (const Form, form, deriver.forms) {
    deriver.record = form->instruction;
    add_mappings_of(&deriver, form);
  }
  FOR_EACH_ITEM (const Clause, clause, generator->clauses) PUSH(model->arena, deriver.clauses, *clause);
  generator->clauses.items = deriver.clauses.items;
  generator->clauses.count = generator->clauses.capacity = deriver.clauses.count;
}
// NOLINTEND(misc-no-recursion)
