// Patterns. What a rule asks of its root's own operands becomes tests for the decision tree; the rest becomes code.
// Each thing that the code tests is also noted as text, so that rules can be compared.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by enter().
#include "gen/compile/patterns.h"
#include "gen/compile/assembler.h"
#include "gen/compile/compiler.h"
#include "gen/compile/conditions.h"
#include "gen/compile/emission.h"
#include "gen/compile/expressions.h"
#include "gen/compile/trees.h"
#include "gen/expand/evaluate.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/model/registers.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { NOT_IN_TREE = -1, LARGEST_TREE_KEY = 255 };

// Something that a pattern is matched against.
typedef struct Subject {
  Item item;
  const char *path;  // where it is, from the root; NULL outside a rule's own pattern
  int32_t place;     // for the tree, or NOT_IN_TREE
  Label *mismatch;
} Subject;

static void match(Compiler *compiler, Subject subject, Node *pattern);

Item root_operand(const Compiler *compiler, uint32_t operand) {
  uint32_t results = compiler->root->result_count;
  return (Item){.kind = KIND_VALUE,
                .source = (uint32_t)(operand < results ? FROM_RESULT | operand : FROM_INPUT | (operand - results))};
}

static int32_t tree_place(const Compiler *compiler, uint32_t operand) {
  uint32_t results = compiler->root->result_count;
  return (int32_t)(operand < results ? 2 * operand : 2 * (operand - results) + 1);
}

// ---- What a rule's code tests

// Names the test for the jumps to the rule's rejection that have been made since the last call.
static void explain_rejections(Compiler *compiler, const char *test) {
  enum { LONGEST = 100 };
  if (compiler->rule->set == WEIR_SET_MEANING) test = "";
  if (strlen(test) > LONGEST) test = format_text(compiler->generator, "%.*s...", LONGEST, test);
  while (compiler->reasons.count < compiler->rejection.count)
    PUSH(compiler->model->arena, compiler->reasons, add_string(compiler->model, test));
}

static Condition *add_condition(Compiler *compiler, const char *text) {
  PUSH(compiler->model->arena, compiler->rule->conditions,
       (Condition){.text = text, .key = intern(compiler->generator, text)});
  return &compiler->rule->conditions.items[compiler->rule->conditions.count - 1];
}

static void note_condition(Compiler *compiler, const Subject *subject, const char *what) {
  if (!subject->path) return;
  explain_rejections(compiler,
                     add_condition(compiler, format_text(compiler->generator, "%s is %s", subject->path, what))->text);
}

// A condition that holds if one aspect of the subject is among the choices.
static void note_choices(Compiler *compiler, const Subject *subject, const char *what, const char *aspect,
                         const uint64_t *choices, uint32_t count) {
  if (!subject->path) return;
  note_condition(compiler, subject, what);
  Condition *condition = &compiler->rule->conditions.items[compiler->rule->conditions.count - 1];
  condition->aspect = intern(compiler->generator, format_text(compiler->generator, "%s %s", subject->path, aspect));
  for (uint32_t index = 0; index < count; index++)
    PUSH(compiler->model->arena, condition->choices, (int64_t)choices[index]);
}

void compile_rejections(Compiler *compiler) {
  compiler->rule->may_give_up |= compiler->reasons.count < compiler->rejection.count;
  compiler->rule->may_reject |= compiler->rejection.count != 0;
  explain_rejections(compiler, "a test in its body");
  for (uint32_t first = 0, end = 0; first < compiler->reasons.count; first = end) {
    uint32_t reason = compiler->reasons.items[first];
    while (end < compiler->reasons.count && compiler->reasons.items[end] == reason) end++;
    place_label(compiler, &(Label){compiler->rejection.items + first, end - first, 0}, compiler->rule->location);
    PUT(compiler, WEIR_OP_REJECT, constant_item(compiler, KIND_STRING, reason, compiler->rule->location).source);
  }
}

// A second test of the same thing narrows the first.
static void add_test(Compiler *compiler, uint32_t node, uint32_t place, Numbers keys) {
  FOR_EACH_ITEM (Test, test, compiler->rule->tests) {
    if (test->node != node || test->place != place) continue;
    Numbers common = {0};
    FOR_EACH_ITEM (uint32_t, key, keys) {
      if (has_key(test, *key)) PUSH(compiler->model->arena, common, *key);
    }
    test->keys = common;
    return;
  }
  PUSH(compiler->model->arena, compiler->rule->tests, (Test){node, place, keys});
}

static void jump_unless_among(Compiler *compiler, Item item, const uint64_t *choices, uint32_t count, Label *mismatch,
                              Location at) {
  Label found = {0};
  for (uint32_t index = 0; index < count; index++) {
    bool is_last = index + 1 == count;
    PUT(compiler, is_last ? WEIR_OP_JUMP_UNLESS_EQUAL : WEIR_OP_JUMP_IF_EQUAL, item.source,
        constant_item(compiler, item.kind, choices[index], at).source);
    put_jump(compiler, is_last ? mismatch : &found);
  }
  place_label(compiler, &found, at);
}

// ---- Types, banks and numbers

static uint64_t choice_value(Compiler *compiler, const Node *choice, const Node *first) {
  if (choice->kind != first->kind || is_instruction(choice) != is_instruction(first)) {
    fail(compiler->generator, choice->location, "the choices in a pattern must be of one kind");
  }
  if (choice->kind != NODE_RECORD) return (uint64_t)choice->number;
  return is_instruction(choice) ? choice->record->index : record_from(compiler->generator, choice, RECORD_BANK)->index;
}

// Returns false if the tree cannot make the test.
static bool add_choice_test(Compiler *compiler, const Subject *subject, const Node *choices) {
  const Node *first = child_at(choices, 0);
  Numbers keys = {0};
  bool is_number = first->kind == NODE_INTEGER;
  if (subject->place == NOT_IN_TREE || is_number != (subject->item.kind == KIND_INTEGER) || first->kind == NODE_FLOAT)
    return false;
  FOR_EACH_CHILD (choice, choices) {
    uint64_t value = choice_value(compiler, choice, first);
    if (is_number && value > LARGEST_TREE_KEY) return false;
    uint32_t banks = choice->kind == NODE_RECORD ? bank_mask(compiler->model, choice) : 0;
    if (!banks) PUSH(compiler->model->arena, keys, is_number ? (uint32_t)value : type_index(compiler->model, choice));
    for (; banks; banks &= banks - 1) PUSH(compiler->model->arena, keys, trailing_zeros(banks));
  }
  uint32_t node = first->kind == NODE_TYPE ? WEIR_NODE_TYPE : WEIR_NODE_BANK;
  add_test(compiler, is_number ? WEIR_NODE_IMMEDIATE : node, (uint32_t)subject->place, keys);
  return true;
}

static void require_definition(Compiler *compiler, const Subject *subject, const uint64_t *opcodes, uint32_t count) {
  Numbers keys = {0};
  for (uint32_t index = 0; index < count; index++) PUSH(compiler->model->arena, keys, (uint32_t)opcodes[index]);
  if (subject->place != NOT_IN_TREE) add_test(compiler, WEIR_NODE_DEFINITION, (uint32_t)subject->place, keys);
}

// From here on the subject is the number that the value is.
static void match_constant(Compiler *compiler, Subject *subject, Location at) {
  if (subject->item.kind == KIND_INTEGER) return;
  Item value = coerce(compiler, subject->item, KIND_VALUE, at);
  require_definition(compiler, subject, (uint64_t[]){G_CONSTANT}, 1);
  subject->item = new_slot(compiler, KIND_INTEGER, at);
  subject->place = NOT_IN_TREE;
  PUT(compiler, WEIR_OP_MATCH_CONSTANT, subject->item.source, value.source);
  put_jump(compiler, subject->mismatch);
  note_choices(compiler, subject, "constant", "opcode", (uint64_t[]){G_CONSTANT}, 1);
}

static void match_float(Compiler *compiler, Subject subject, Node *number) {
  Item bits = new_slot(compiler, KIND_INTEGER, number->location);
  PUT(compiler, WEIR_OP_BITS_OF, bits.source, coerce(compiler, subject.item, KIND_VALUE, number->location).source);
  Item wanted = call_builtin(compiler, WEIR_BUILTIN_float_bits, (Item[]){compile_value(compiler, number), bits},
                             number->location);
  match_constant(compiler, &subject, number->location);
  PUT(compiler, WEIR_OP_JUMP_UNLESS_EQUAL, subject.item.source, wanted.source);
  put_jump(compiler, subject.mismatch);
  note_choices(compiler, &subject, node_text(compiler->generator, number), "float",
               (uint64_t[]){(uint64_t)number->number}, 1);
}

static void test_condition(Compiler *compiler, Node *condition, Label *mismatch) {
  bool was_testing = compiler->is_testing;
  compiler->is_testing = true;
  compile_branch(compiler, condition, false, mismatch);
  compiler->is_testing = was_testing;
}

// Tests a condition that knows the subject by this name.
static void test_subject_as(Compiler *compiler, const Subject *subject, const char *name, Node *condition) {
  const Variable *variables = compiler->variables;
  define_variable(compiler, intern(compiler->generator, name), subject->item, false);
  test_condition(compiler, condition, subject->mismatch);
  compiler->variables = variables;
}

// From here on the subject is the number, as after `constant`.
static void match_range(Compiler *compiler, Subject *subject, const Node *operand) {
  uint32_t range = operand_range(compiler->model, operand->record);
  Location at = operand->location;
  if (!range)
    fail(compiler->generator, at, "%s has alternatives, and only a range is a pattern", operand->record->name);
  match_constant(compiler, subject, at);
  Item distance = subject->item;
  if (weir_range_lowest(range)) {
    distance = new_slot(compiler, KIND_INTEGER, at);
    PUT(compiler, WEIR_OP_SUBTRACT, distance.source, subject->item.source,
        constant_item(compiler, KIND_INTEGER, weir_range_lowest(range), at).source);
  }
  PUT(compiler, WEIR_OP_JUMP_IF_OVERLAP, distance.source,
      constant_item(compiler, KIND_INTEGER, ~weir_range_mask(range), at).source);
  put_jump(compiler, subject->mismatch);
  if (field_of(operand->record, "accepts"))
    test_subject_as(compiler, subject, "$value", field_of(operand->record, "accepts"));
  note_condition(compiler, subject, operand->record->name);
}

static const char *choices_text(Compiler *compiler, const Node *choices) {
  return node_text(compiler->generator, choices->children.count == 1 ? child_at(choices, 0) : choices);
}

static void match_choices(Compiler *compiler, Subject subject, Node *pattern) {
  const Node *choices = flattened(compiler->generator, pattern), *first = child_at(choices, 0);
  Location at = pattern->location;
  if (first && first->kind == NODE_STRING && first->number)
    fail_unknown_name(compiler->generator, NULL, first->text, at);
  if (!first || (first->kind != NODE_INTEGER && first->kind != NODE_TYPE && first->kind != NODE_RECORD)) {
    fail(compiler->generator, at, "%s is no pattern", node_text(compiler->generator, pattern));
  }
  if (add_choice_test(compiler, &subject, choices)) return;
  uint64_t *values = NEW_ARRAY(compiler->model->arena, uint64_t, choices->children.count);
  for (uint32_t index = 0; index < choices->children.count; index++)
    values[index] = choice_value(compiler, child_at(choices, index), first);
  if (first->kind == NODE_INTEGER) match_constant(compiler, &subject, at);
  Item item = first->kind == NODE_TYPE ? coerce(compiler, subject.item, KIND_TYPE, at) : subject.item;
  if (is_record(first, RECORD_BANK) && item.kind != KIND_INTEGER) {
    item = call_builtin(compiler, WEIR_BUILTIN_bank, (Item[]){coerce(compiler, item, KIND_VALUE, at)}, at);
  }
  if (is_instruction(first)) item = coerce(compiler, item, KIND_INTEGER, at);
  jump_unless_among(compiler, item, values, choices->children.count, subject.mismatch, at);
  note_choices(compiler, &subject, choices_text(compiler, choices),
               first->kind == NODE_INTEGER ? "number"
               : first->kind == NODE_TYPE  ? "type"
                                           : "record",
               values, choices->children.count);
}

// ---- Variables and guards

static const Variable *pattern_variable(const Compiler *compiler, const Node *name) {
  const Scope *path = compiler->paths;
  while (path && path->name != name->text) path = path->outer;
  const Variable *variable = path ? compiler->variables : NULL;
  while (variable && variable->name != name->text) variable = variable->outer;
  return variable;
}

static const Variable *variable_of_test(const Compiler *compiler, const Node *name) {
  const Variable *variable = compiler->variables;
  while (variable != compiler->outside && variable->name != name->text) variable = variable->outer;
  return variable == compiler->outside ? NULL : variable;
}

// A path's number is the subject's place.
static const Scope *with_path(const Compiler *compiler, const char *name, const Subject *subject, Location at) {
  Node *path = new_node(compiler->generator, NODE_STRING, at, subject->path);
  path->number = subject->place;
  return bind(compiler->generator, compiler->paths, name, path);
}

// A name that one pattern uses twice stands for the same thing in both places.
static void match_variable(Compiler *compiler, const Subject *subject, Node *name) {
  const Variable *earlier = subject->path ? pattern_variable(compiler, name) : variable_of_test(compiler, name);
  if (earlier) {
    if (earlier->binder) earlier->binder->is_used = true;
    PUT(compiler, WEIR_OP_JUMP_UNLESS_EQUAL, coerce(compiler, subject->item, earlier->item.kind, name->location).source,
        earlier->item.source);
    put_jump(compiler, subject->mismatch);
    Buffer other = {.arena = compiler->model->arena};
    put_node(&other, name, compiler->paths);
    note_condition(compiler, subject, weir_buffer_string(&other));
    return;
  }
  define_written_variable(compiler, name, subject->item, false);
  if (subject->path) compiler->paths = with_path(compiler, name->text, subject, name->location);
}

// It counts as the conditions that the function makes.
static void match_guard(Compiler *compiler, const Subject *subject, const Node *guard) {
  test_subject_as(compiler, subject, "$_", guard_condition(guard));
  if (!subject->path) return;
  const Scope *paths = with_path(compiler, intern(compiler->generator, "$_"), subject, guard->location);
  const char *text = format_text(compiler->generator, "%s is %s", subject->path, guard->text);
  const Node *parts = conjuncts(compiler->generator, guard_condition(guard));
  FOR_EACH_CHILD (part, parts) {
    Condition condition = condition_for(compiler->generator, part, paths);
    condition.text = text;
    PUSH(compiler->model->arena, compiler->rule->conditions, condition);
  }
  explain_rejections(compiler, text);
}

// ---- Instructions

static bool is_integer_role(const DeclaredOperand *operand) {
  return operand->role >= WEIR_ROLE_IMMEDIATE && operand->role <= WEIR_ROLE_SPELLED;
}

// A family's inputs have no fixed places. Those of the tuple that repeats are matched as one list.
static Item family_input(Compiler *compiler, Item instruction, const Signature *signature, uint32_t index,
                         Location at) {
  Item arguments[] = {coerce(compiler, instruction, KIND_INSTRUCTION, at),
                      constant_item(compiler, KIND_INTEGER, signature->result_count + index, at)};
  arguments[0] = call_builtin(compiler, WEIR_BUILTIN_family_inputs, arguments, at);
  if (signature->operands.items[signature->result_count + index].role == WEIR_ROLE_TUPLES) return arguments[0];
  arguments[1] = constant_item(compiler, KIND_INTEGER, 0, at);
  return call_builtin(compiler, WEIR_BUILTIN_list_item, arguments, at);
}

// `instruction` is the root if it says so.
static Subject input_subject(Compiler *compiler, const Subject *outer, Item instruction, const Signature *signature,
                             uint32_t index, Location at) {
  Subject subject = {.place = NOT_IN_TREE, .mismatch = outer->mismatch};
  if (outer->path)
    subject.path = format_text(compiler->generator, "input %u%s%s", index, instruction.is_root ? "" : " of ",
                               instruction.is_root ? "" : outer->path);
  if (signature->properties & WEIR_IS_FAMILY) {
    subject.item = family_input(compiler, instruction, signature, index, at);
  } else if (instruction.is_root) {
    subject.item = root_operand(compiler, signature->result_count + index);
    subject.place = tree_place(compiler, signature->result_count + index);
  } else if (instruction.has_operands && signature->result_count + index - 1 < WEIR_LEAST_ROOM - 1) {
    subject.item =
        (Item){.kind = KIND_VALUE, .source = (uint32_t)(instruction.source + signature->result_count + index)};
  } else {
    subject.item = new_slot(compiler, KIND_VALUE, at);
    PUT(compiler, WEIR_OP_INPUT, subject.item.source, instruction.source, index);
  }
  return subject;
}

// An immediate is matched as the integer that it holds. One that only the tree tests is never fetched.
static void match_input(Compiler *compiler, Subject subject, const DeclaredOperand *declared, Node *pattern) {
  if (is_integer_role(declared)) {
    Item operand = subject.item;
    subject.item = new_slot(compiler, KIND_INTEGER, pattern->location);
    bool is_choice = pattern->kind == NODE_INTEGER || (pattern->kind == NODE_LIST && pattern->children.count);
    if (is_choice && add_choice_test(compiler, &subject, flattened(compiler->generator, pattern))) return;
    PUT(compiler, WEIR_OP_TO_INTEGER, subject.item.source, operand.source);
  }
  match(compiler, subject, pattern);
}

static void match_input_count(Compiler *compiler, const Subject *subject, Item instruction, uint32_t count,
                              bool is_exact, Location at) {
  Item actual = call_builtin(compiler, WEIR_BUILTIN_input_count,
                             (Item[]){coerce(compiler, instruction, KIND_INSTRUCTION, at)}, at);
  PUT(compiler, is_exact ? WEIR_OP_JUMP_UNLESS_EQUAL : WEIR_OP_JUMP_IF_LESS, actual.source,
      constant_item(compiler, KIND_INTEGER, count, at).source);
  put_jump(compiler, subject->mismatch);
  const char *what = format_text(compiler->generator, "made from %u%s inputs", count, is_exact ? "" : " or more");
  if (is_exact) note_choices(compiler, subject, what, "inputs", (uint64_t[]){count}, 1);
  if (!is_exact) note_condition(compiler, subject, what);
}

static void match_inputs(Compiler *compiler, const Subject *subject, Item instruction, const Signature *signature,
                         const Node *dag) {
  const Node *last = child_at(dag, dag->children.count - 1),
             *rest = dag->children.count > 1 && last->kind == NODE_REST ? last : NULL;
  uint32_t given = dag->children.count - 1 - (rest != NULL),
           declared = signature->operands.count - signature->result_count;
  bool is_variadic = signature->properties & WEIR_IS_VARIADIC;
  if ((given > declared && !is_variadic) || (given + is_variadic < declared && !rest)) {
    fail(compiler->generator, dag->location, "%s has %u input%s, and the pattern has %u", signature->record->name,
         declared, declared == 1 ? "" : "s", given);
  }
  if (signature->result_count + given > WEIR_MAX_OPERANDS)
    fail(compiler->generator, dag->location, "a pattern names at most %d operands", WEIR_MAX_OPERANDS);
  if (is_variadic && (!rest || given >= declared))
    match_input_count(compiler, subject, instruction, given, !rest, dag->location);
  for (uint32_t index = 0; index < given; index++) {
    Node *pattern = child_at(dag, 1 + index);
    const DeclaredOperand *operand = &signature->operands.items[signature->result_count + smaller(index, declared - 1)];
    match_input(compiler, input_subject(compiler, subject, instruction, signature, index, pattern->location), operand,
                pattern);
  }
  Node *name = rest ? rest_name(rest) : NULL;
  if (!name) return;
  if (name->kind != NODE_VARIABLE) fail(compiler->generator, name->location, "only a variable can stand before '...'");
  Item arguments[] = {coerce(compiler, instruction, KIND_INSTRUCTION, name->location),
                      constant_item(compiler, KIND_INTEGER, given, name->location)};
  define_written_variable(compiler, name, call_builtin(compiler, WEIR_BUILTIN_inputs, arguments, name->location),
                          false);
}

static void match_qualifiers(Compiler *compiler, Subject subject, const Node *qualified, uint32_t first) {
  for (uint32_t index = first; qualified->kind == NODE_QUALIFIED && index < qualified->children.count; index++) {
    Node *part = child_at(qualified, index);
    if (is_named(part, NODE_WORD, "constant")) {
      match_constant(compiler, &subject, part->location);
    } else if (is_record(part, RECORD_OPERAND)) {
      match_range(compiler, &subject, part);
    } else {
      match(compiler, subject, part);
    }
  }
}

// Whether its inputs have fixed places, and are never replaced after a walk has passed them, as a phi's may be.
static bool has_steady_operands(const Signature *signature) {
  return !(signature->properties & WEIR_IS_VARIADIC_RESULTS) && signature->opcode != G_PHI && signature->opcode != PHI;
}

// Leaves the definition in a slot.
static Item match_opcodes(Compiler *compiler, const Subject *subject, const Node *opcodes, Location at) {
  Item value = coerce(compiler, subject->item, KIND_VALUE, at), definition = new_slot(compiler, KIND_INSTRUCTION, at);
  uint64_t *numbers = NEW_ARRAY(compiler->model->arena, uint64_t, opcodes->children.count);
  Label found = {0};
  for (uint32_t index = 1; index < WEIR_LEAST_ROOM; index++) new_slot(compiler, KIND_VALUE, at);
  definition.has_operands = true;
  for (uint32_t index = 0; index < opcodes->children.count; index++) {
    Label next = {0};
    bool is_last = index + 1 == opcodes->children.count;
    require_same_form(compiler, child_at(opcodes, 0), child_at(opcodes, index));
    numbers[index] = child_at(opcodes, index)->record->index;
    definition.has_operands &= has_steady_operands(signature_of(compiler->model, child_at(opcodes, index)));
    if (is_last && subject->place != NOT_IN_TREE) {  // The tree leaves no other choice.
      PUT(compiler, WEIR_OP_DEFINITION, definition.source, value.source);
      break;
    }
    PUT(compiler, WEIR_OP_MATCH_DEFINITION, definition.source, value.source, (uint32_t)numbers[index]);
    put_jump(compiler, is_last ? subject->mismatch : &next);
    if (!is_last) PUT(compiler, WEIR_OP_JUMP);
    if (!is_last) put_jump(compiler, &found);
    place_label(compiler, &next, at);
  }
  place_label(compiler, &found, at);
  require_definition(compiler, subject, numbers, opcodes->children.count);
  if (subject->place == NOT_IN_TREE)
    note_choices(compiler, subject, choices_text(compiler, opcodes), "opcode", numbers, opcodes->children.count);
  if (subject->path) explain_rejections(compiler, "");  // The tree has made this test, or it has its name.
  return definition;
}

static void match_dag(Compiler *compiler, Subject subject, const Node *dag) {
  Node *whole = dag_operator(dag);
  const Node *opcodes = flattened(compiler->generator, unqualified(whole));
  if (!opcodes->children.count) fail(compiler->generator, dag->location, "the pattern has no opcode");
  Item definition = match_opcodes(compiler, &subject, opcodes, dag->location);
  match_qualifiers(compiler, subject, whole, 1);
  match_inputs(compiler, &subject, definition, signature_of(compiler->model, child_at(opcodes, 0)), dag);
}

static void match(Compiler *compiler, Subject subject, Node *pattern) {
  enter(compiler->generator, pattern->location);
  switch (pattern->kind) {
    case NODE_VARIABLE: match_variable(compiler, &subject, pattern); break;
    case NODE_QUALIFIED: match_qualifiers(compiler, subject, pattern, 0); break;
    case NODE_GUARD: match_guard(compiler, &subject, pattern); break;
    case NODE_DAG: match_dag(compiler, subject, pattern); break;
    case NODE_FLOAT: match_float(compiler, subject, pattern); break;
    default:
      if (is_named(pattern, NODE_WORD, "constant")) {
        match_constant(compiler, &subject, pattern->location);
      } else if (is_record(pattern, RECORD_OPERAND)) {
        match_range(compiler, &subject, pattern);
      } else {
        match_choices(compiler, subject, pattern);
      }
  }
  leave(compiler->generator);
}

void compile_match(Compiler *compiler, Item subject, Node *pattern, Label *mismatch) {
  const Variable *outside = compiler->outside;
  compiler->outside = compiler->variables;
  match(compiler, (Subject){subject, NULL, NOT_IN_TREE, mismatch}, pattern);
  compiler->outside = outside;
}

// ---- A rule's own pattern and guard

void compile_root_pattern(Compiler *compiler, const Node *pattern) {
  const Node *whole = dag_operator(pattern);
  Subject result = {root_operand(compiler, 0), "the result", 0, &compiler->rejection};
  if (whole->kind == NODE_QUALIFIED && !compiler->root->result_count) {
    fail(compiler->generator, whole->location, "%s has no result to qualify", compiler->root->record->name);
  }
  match_qualifiers(compiler, result, whole, 1);
  match_inputs(compiler, &result, (Item){.kind = KIND_INSTRUCTION, .is_root = true}, compiler->root, pattern);
}

void add_type_test(Compiler *compiler, uint32_t operand, Node *types) {
  const char *path = format_text(compiler->generator, "operand %u", operand);
  match(compiler, (Subject){root_operand(compiler, operand), path, tree_place(compiler, operand), &compiler->rejection},
        types);
}

// As if the pattern stood where the variable does.
static void match_again(Compiler *compiler, const Node *test) {
  Subject subject = {root_operand(compiler, 0), "the result", 0, &compiler->rejection};
  for (const Scope *path = compiler->paths; path; path = path->outer) {
    if (path->name == test_subject(test)->text)
      subject = (Subject){compile_value(compiler, test_subject(test)), path->value->text, (int32_t)path->value->number,
                          &compiler->rejection};
  }
  match(compiler, subject, test_pattern(test));
}

// A feature is a test for the tree.
static void compile_conjunct(Compiler *compiler, Node *conjunct) {
  bool is_negated = is_named(conjunct, NODE_OPERATOR, "not");
  const Node *feature = is_negated ? child_at(conjunct, 0) : conjunct, *test = as_pattern_test(compiler, conjunct);
  if (is_record(feature, RECORD_FEATURE)) {
    Numbers keys = {0};
    PUSH(compiler->model->arena, keys, !is_negated);
    add_feature(&compiler->model->read_features, feature->record->index);
    add_test(compiler, WEIR_NODE_FEATURE, feature->record->index, keys);
  } else if (test) {
    match_again(compiler, test);
  } else {
    PUSH(compiler->model->arena, compiler->rule->conditions,
         condition_for(compiler->generator, conjunct, compiler->paths));
    test_condition(compiler, conjunct, &compiler->rejection);
    explain_rejections(compiler, node_text(compiler->generator, conjunct));
  }
}

void compile_guard(Compiler *compiler, Node *guard) {
  const Node *parts = guard ? conjuncts(compiler->generator, guard) : NULL;
  for (uint32_t index = 0; parts && index < parts->children.count; index++)
    compile_conjunct(compiler, child_at(parts, index));
}
// NOLINTEND(misc-no-recursion)
