// Layouts: intrinsics whose operands are packed into registers, as their declarations say.
//
// A layout becomes an `expand` rule that builds its wrapper, with the help of generic/layouts.wtd, and the layouts of
// a wrapper together give its legality and its banks. Each rule only calls a function, with whatever varies as
// arguments, so that layouts of one class share their code.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by enter().
#include "gen/compile/layouts.h"
#include "gen/compile/rules.h"
#include "gen/expand/evaluate.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

// The bank of each of a wrapper's inputs, and the layout that said so.
typedef struct Wrapper {
  const Signature *signature;
  const Record *first;
  Node **banks;
  const Record **sources;
} Wrapper;

typedef struct Layouts {
  Model *model;
  ARRAY(Wrapper) wrappers;
  Record *record;
} Layouts;

typedef struct Layout {
  Model *model;
  Generator *generator;
  Record *record;
  const Signature *signature, *wrapper;
  Node *parameters, *call, *body;  // of the function that builds the wrapper
  uint32_t *placed;                // how often each operand is packed or passed on
  bool *is_read;
} Layout;

#define NODE(kind, text, ...) \
  node_with(layout, NODE_##kind, text, (Node *[]){__VA_ARGS__}, COUNT_OF(((Node *[]){__VA_ARGS__})))

static Node *node_with(const Layout *layout, NodeKind kind, const char *text, Node *const *children, size_t count) {
  Generator *generator = layout->generator;
  Node *node = new_node(generator, kind, layout->record->location, text ? intern(generator, text) : NULL);
  for (size_t index = 0; index < count; index++) add_child(generator, node, children[index]);
  return node;
}

static Node *leaf(const Layout *layout, NodeKind kind, const char *text) {
  return node_with(layout, kind, text, NULL, 0);
}

static Node *number(const Layout *layout, NodeKind kind, int64_t value) {
  return new_number(layout->generator, kind, layout->record->location, value);
}

static Node *predefined(const Layout *layout, const char *name) {
  Node *value = library_value(layout->generator, name);
  if (!value) fail(layout->generator, layout->record->location, "a layout needs: include \"generic/layouts.wtd\"");
  Node *here = NEW(&layout->generator->arena, Node);
  *here = *value;
  here->location = layout->record->location;
  return here;
}

static Node *call_library(const Layout *layout, Node *call) {
  Record *function = record_from(layout->generator, predefined(layout, call->text), RECORD_FUNCTION);
  return apply_function(layout->generator, function, call);
}

static int32_t input_named(const Signature *signature, const char *name) {
  for (uint32_t index = signature->result_count; index < signature->operands.count; index++) {
    if (!strcmp(signature->operands.items[index].name, name)) return (int32_t)index;
  }
  return NOT_FOUND;
}

// ---- Parameters

// One that is not an input has a space in its name, which keeps it apart from those.
static Node *parameter(Layout *layout, const char *name, const char *kind, Node *argument) {
  Node *variable = leaf(layout, NODE_VARIABLE, name);
  FOR_EACH_CHILD (earlier, layout->parameters) {
    if (earlier->text == variable->text) return variable;
  }
  add_child(layout->generator, layout->parameters, NODE(PARAMETER, name, NULL, leaf(layout, NODE_NAME, kind)));
  add_child(layout->generator, layout->call, argument);
  return variable;
}

// The function fetches an immediate itself, counting from the end unless it is the first input. Layouts of one class
// then agree on where it is, and that saves each of their rules the code to pass it.
static void fetch_immediate(Layout *layout, Node *variable, uint32_t index) {
  const Signature *signature = layout->signature;
  Node *root = leaf(layout, NODE_VARIABLE, "$root"), *place = number(layout, NODE_INTEGER, 0);
  FOR_EACH_CHILD (earlier, layout->body) {
    if (child_at(child_at(earlier, 0), 0)->text == variable->text) return;
  }
  if (index > signature->result_count) {
    place = NODE(OPERATOR, "sub", NODE(OPERATOR, "input_count", root),
                 number(layout, NODE_INTEGER, signature->operands.count - index));
  }
  Node *item = NODE(OPERATOR, "item", NODE(OPERATOR, "inputs", root, place), number(layout, NODE_INTEGER, 0));
  add_child(layout->generator, layout->body,
            NODE(LET, NULL, NODE(LIST, NULL, variable), NODE(OPERATOR, "integer", item)));
}

// Notes each of the intrinsic's inputs that the expression reads, and makes it known in the function if asked to.
static void note_inputs(Layout *layout, Node *node, bool is_in_function) {
  if (!node) return;
  enter(layout->generator, node->location);
  int32_t index = node->kind == NODE_VARIABLE ? input_named(layout->signature, node->text) : NOT_FOUND;
  if (index != NOT_FOUND) {
    bool is_number = layout->signature->operands.items[index].role == WEIR_ROLE_IMMEDIATE;
    layout->is_read[index] = true;
    if (is_in_function && is_number) fetch_immediate(layout, node, (uint32_t)index);
    if (is_in_function && !is_number) parameter(layout, node->text, "value", node);
  }
  FOR_EACH_CHILD (child, node) note_inputs(layout, child, is_in_function);
  leave(layout->generator);
}

// The numbers that a field's function is called with vary between the layouts of a class, so they are passed in.
static Node *with_numbers_passed(Layout *layout, const char *name, const Node *original) {
  Node *call = leaf(layout, NODE_CALL, original->text);
  call->record = original->record;
  call->location = original->location;
  FOR_EACH_CHILD (argument, original) {
    const char *own = format_text(layout->generator, "$%s %u", name, call->children.count);
    add_child(layout->generator, call,
              argument->kind == NODE_INTEGER ? parameter(layout, own, "int", argument) : argument);
  }
  return call;
}

// A field's value for the function's body; NULL if there is neither the field nor a default.
static Node *field_value(Layout *layout, const char *name, Node *otherwise) {
  Node *value = field_of(layout->record, name);
  note_inputs(layout, value, true);
  if (value && value->kind == NODE_CALL) return with_numbers_passed(layout, name, value);
  return value ? value : otherwise;
}

// ---- The address

static void check_packed_input(Layout *layout, const Node *item, const DeclaredOperand **first_in_group) {
  int32_t index = item->kind == NODE_VARIABLE ? input_named(layout->signature, item->text) : NOT_FOUND;
  if (index == NOT_FOUND) return;
  const DeclaredOperand *operand = &layout->signature->operands.items[index];
  if (operand->role > WEIR_ROLE_FIXED_TYPE) fail(layout->generator, item->location, "%s is no register", item->text);
  if (layout->placed[index]++) fail(layout->generator, item->location, "the layout places %s twice", item->text);
  if (!*first_in_group) *first_in_group = operand;
  if (operand->role != (*first_in_group)->role || operand->detail != (*first_in_group)->detail) {
    fail(layout->generator, item->location, "%s is in a group with %s, so they must be declared with one type",
         item->text, (*first_in_group)->name);
  }
}

// The groups in one list, with an immediate after each.
static Node *address_list(Layout *layout) {
  Node *list = leaf(layout, NODE_LIST, NULL), *groups = required_field(layout->model, layout->record, "address");
  if (groups->kind != NODE_LIST) fail(layout->generator, groups->location, "an address is a list of groups");
  FOR_EACH_CHILD (group, groups) {
    const DeclaredOperand *first = NULL;
    const Node *items = flattened(layout->generator, group);
    FOR_EACH_CHILD (item, items) {
      check_packed_input(layout, item, &first);
      note_inputs(layout, item, false);
      add_child(layout->generator, list, item);
    }
    if (items->children.count) add_child(layout->generator, list, number(layout, NODE_INTEGER, 0));
  }
  return list;
}

// ---- The wrapper's inputs

static Node *passed_input(Layout *layout, const DeclaredOperand *wanted, uint32_t index) {
  const DeclaredOperand *given = &layout->signature->operands.items[index];
  Node *variable = leaf(layout, NODE_VARIABLE, given->name);
  bool sizes_differ = given->role == WEIR_ROLE_FIXED_TYPE && wanted->role == WEIR_ROLE_FIXED_TYPE &&
                      weir_bits(given->detail) != weir_bits(wanted->detail);
  if (sizes_differ || (given->role == WEIR_ROLE_IMMEDIATE) != (wanted->role == WEIR_ROLE_IMMEDIATE)) {
    fail(layout->generator, layout->record->location, "%s is not of the kind or size that %s takes", given->name,
         layout->wrapper->record->name);
  }
  if (layout->placed[index]++)
    fail(layout->generator, layout->record->location, "the layout places %s twice", given->name);
  note_inputs(layout, variable, true);
  if (wanted->role != WEIR_ROLE_FIXED_TYPE) return variable;
  return NODE(OPERATOR, "slice", variable, number(layout, NODE_INTEGER, 0), number(layout, NODE_TYPE, wanted->detail));
}

static Node *packed_input(Layout *layout, const char *name) {
  Node *zero = number(layout, NODE_INTEGER, 0);
  if (!strcmp(name, "$address")) {
    Node *list = parameter(layout, "$address ", "list", address_list(layout));
    Node *registers = field_value(layout, "registers", number(layout, NODE_INTEGER, 1));
    return call_library(layout, NODE(CALL, "packed_address", list, registers));
  }
  Node *data = field_value(layout, "data", NULL);
  if (!data) required_field(layout->model, layout->record, "data");
  return call_library(layout, NODE(CALL, "packed_data", data, field_value(layout, "stride", zero)));
}

// By its name: a packed operand, a field, one of the intrinsic's inputs, or else no register.
static Node *wrapper_input(Layout *layout, const DeclaredOperand *wanted) {
  if (!strcmp(wanted->name, "$intrinsic"))
    return NODE(OPERATOR, "opcode_operand", NODE(OPERATOR, "opcode", leaf(layout, NODE_VARIABLE, "$root")));
  if (weir_is_one_of(weir_text(wanted->name), "$address $data")) return packed_input(layout, wanted->name);
  Node *value = field_value(layout, wanted->name + 1, NULL);
  if (value && value->kind == NODE_INTEGER)
    return parameter(layout, format_text(layout->generator, "%s ", wanted->name), "int", value);
  if (value) return value;
  int32_t index = input_named(layout->signature, wanted->name);
  if (index != NOT_FOUND) return passed_input(layout, wanted, (uint32_t)index);
  if (wanted->role == WEIR_ROLE_OTHER) return predefined(layout, "%noreg");
  fail(layout->generator, layout->record->location, "the layout gives %s nothing for %s", layout->wrapper->record->name,
       wanted->name);
}

// ---- The rule

static Node *layout_body(Layout *layout) {
  Node *zero = number(layout, NODE_INTEGER, 0), *body = layout->body;
  Node *check = field_value(layout, "check", NULL),
       *length = NODE(OPERATOR, "length", leaf(layout, NODE_VARIABLE, "$root"));
  Node *opcode = new_record_node(layout->generator, layout->record->location, layout->wrapper->record);
  Node *built = NODE(DAG, NULL, opcode), *channels = field_value(layout, "channels", length);
  Node *stride = field_value(layout, "stride", zero), *status = field_value(layout, "status", zero);
  for (uint32_t index = layout->wrapper->result_count; index < layout->wrapper->operands.count; index++)
    add_child(layout->generator, built, wrapper_input(layout, &layout->wrapper->operands.items[index]));
  if (check) add_child(layout->generator, body, check);
  if (!layout->wrapper->result_count) return add_child(layout->generator, body, built);
  Node *type =
      call_library(layout, NODE(CALL, "packed_type", channels, stride, status, field_value(layout, "words", zero)));
  built->children.items[0] = NODE(QUALIFIED, NULL, opcode, type);
  Node *results = call_library(layout, NODE(CALL, "unpacked_results", built, channels, stride, status));
  return add_child(layout->generator, body, NODE(RETURN, NULL, results));
}

static void check_all_is_used(const Layout *layout) {
  for (uint32_t index = layout->signature->result_count; index < layout->signature->operands.count; index++) {
    if (layout->is_read[index]) continue;
    fail(layout->generator, layout->record->location, "the layout has no place for %s",
         layout->signature->operands.items[index].name);
  }
  FOR_EACH_ITEM (const Field, field, layout->record->fields) {
    if (weir_is_one_of(weir_text(field->name), INSTRUCTION_FIELDS " " LAYOUT_FIELDS)) continue;
    if (input_named(layout->wrapper, format_text(layout->generator, "$%s", field->name)) == NOT_FOUND)
      fail(layout->generator, field->location, "'%s' is no field of a layout, and no input of %s", field->name,
           layout->wrapper->record->name);
  }
}

static void add_expansion(Layout *layout) {
  Record *instance = NEW(layout->model->arena, Record);
  *instance = (Record){.kind = RECORD_FUNCTION, .name = layout->record->name, .location = layout->record->location};
  instance->body = layout_body(layout);
  instance->definition = NODE(FUNCTION, NULL, layout->parameters);
  layout->call->record = instance;
  check_all_is_used(layout);
  Node *statement = layout->wrapper->result_count ? NODE(YIELD, NULL, layout->call) : layout->call;
  add_own_rule(layout->model, layout->record, NODE(BLOCK, NULL, statement), WEIR_SET_LEGALIZE);
}

// ---- Banks

// What is written before the input's type, such as sgpr:waterfall, or else the layout's own bank.
static Node *bank_of_input(const Layout *layout, const char *name) {
  int32_t index = input_named(layout->signature, name);
  Node *stated = index == NOT_FOUND ? NULL : layout->signature->operands.items[index].bank;
  return stated ? stated : required_field(layout->model, layout->record, "bank");
}

static uint32_t storage_bank(const Layout *layout, const Node *bank) {
  const Node *name = unqualified(bank);
  return layout->model->banks.items[record_from(layout->generator, name, RECORD_BANK)->index].storage;
}

static bool takes_bank(const Model *model, const DeclaredOperand *operand, uint32_t bank) {
  if (operand->role == WEIR_ROLE_CLASS) return model->classes.items[operand->detail].bank == bank;
  if (operand->role != WEIR_ROLE_CHOICE) return operand->role > WEIR_ROLE_TUPLES || operand->detail == bank;
  for (const WeirAlternative *at = &model->alternatives.items[operand->detail];; at++) {
    if (at->register_class && model->classes.items[at->register_class].bank == bank) return true;
    if (at->is_last) return false;
  }
}

// An instruction's operand takes what the wrapper has under the same name.
static void check_instruction(const Layout *layout, const Node *node) {
  const Signature *instruction = signature_of(layout->model, node);
  FOR_EACH_ITEM (const DeclaredOperand, operand, instruction->operands) {
    int32_t index = input_named(layout->signature, operand->name);
    if (input_named(layout->wrapper, operand->name) == NOT_FOUND || operand->role > WEIR_ROLE_TUPLES) continue;
    const DeclaredOperand *given = index == NOT_FOUND ? NULL : &layout->signature->operands.items[index];
    const Node *bank = bank_of_input(layout, operand->name);
    if (!takes_bank(layout->model, operand, storage_bank(layout, bank))) {
      fail(layout->generator, layout->record->location, "the layout has %s in %s, where %s does not take it",
           operand->name, node_text(layout->generator, bank), instruction->record->name);
    }
    if (given && given->role == WEIR_ROLE_FIXED_TYPE && operand->role == WEIR_ROLE_CLASS &&
        weir_bits(given->detail) != layout->model->classes.items[operand->detail].bits) {
      fail(layout->generator, layout->record->location, "%s has %u bits in the layout, and %u in %s", operand->name,
           weir_bits(given->detail), layout->model->classes.items[operand->detail].bits, instruction->record->name);
    }
  }
}

static Wrapper *wrapper_for(Layouts *layouts, const Layout *layout) {
  FOR_EACH_ITEM (Wrapper, wrapper, layouts->wrappers) {
    if (wrapper->signature == layout->wrapper) return wrapper;
  }
  Arena *arena = layout->model->arena;
  uint32_t count = layout->wrapper->operands.count;
  Wrapper fresh = {layout->wrapper, layout->record, NEW_ARRAY(arena, Node *, count),
                   NEW_ARRAY(arena, const Record *, count)};
  PUSH(arena, layouts->wrappers, fresh);
  return &layouts->wrappers.items[layouts->wrappers.count - 1];
}

static void agree_on_banks(const Layout *layout, Wrapper *wrapper) {
  for (uint32_t index = 0; index < layout->wrapper->operands.count; index++) {
    const DeclaredOperand *operand = &layout->wrapper->operands.items[index];
    bool is_left_out = operand->role == WEIR_ROLE_OTHER && strcmp(operand->name, "$address") != 0 &&
                       input_named(layout->signature, operand->name) == NOT_FOUND &&
                       !field_of(layout->record, operand->name + 1);
    if (operand->role == WEIR_ROLE_IMMEDIATE || is_left_out) continue;
    Node *bank = bank_of_input(layout, operand->name);
    if (wrapper->banks[index] && !nodes_equal(bank, wrapper->banks[index])) {
      fail(layout->generator, layout->record->location, "this has %s in %s, but %s has it in %s", operand->name,
           node_text(layout->generator, bank), wrapper->sources[index]->name,
           node_text(layout->generator, wrapper->banks[index]));
    }
    wrapper->banks[index] = bank;
    wrapper->sources[index] = layout->record;
  }
}

static void add_layout(void *argument) {
  Layouts *layouts = argument;
  Model *model = layouts->model;
  Layout *layout = &(Layout){.model = model, .generator = model->generator, .record = layouts->record};
  layout->signature = &model->signatures.items[layout->record->index];
  const Node *wrapper = required_field(model, layout->record, "wrapper");
  model->generator->instantiation = layout->record->instantiation;
  layout->wrapper = &model->signatures.items[record_from(model->generator, wrapper, RECORD_GENERIC)->index];
  if (layout->wrapper->result_count != (layout->signature->result_count != 0))
    fail(model->generator, wrapper->location, "a wrapper has one result if the intrinsic has any, and otherwise none");
  layout->parameters = leaf(layout, NODE_LIST, NULL);
  layout->body = leaf(layout, NODE_BLOCK, NULL);
  layout->call = leaf(layout, NODE_CALL, layout->record->name);
  layout->placed = NEW_ARRAY(model->arena, uint32_t, layout->signature->operands.count);
  layout->is_read = NEW_ARRAY(model->arena, bool, layout->signature->operands.count);
  add_expansion(layout);
  agree_on_banks(layout, wrapper_for(layouts, layout));
  const Node *instructions = flattened(model->generator, field_of(layout->record, "instructions"));
  FOR_EACH_CHILD (instruction, instructions) check_instruction(layout, instruction);
}

// `legalize WRAPPER { legal; }` and `assign (WRAPPER ...) => {results <- inputs};`
static void add_wrapper_clauses(Model *model, const Wrapper *wrapper) {
  const Layout *layout = &(Layout){.model = model, .generator = model->generator, .record = (Record *)wrapper->first};
  Node *opcode = new_record_node(model->generator, wrapper->first->location, wrapper->signature->record);
  Node *results = leaf(layout, NODE_LIST, NULL), *inputs = leaf(layout, NODE_LIST, NULL);
  for (uint32_t index = 0; index < wrapper->signature->operands.count; index++) {
    const DeclaredOperand *operand = &wrapper->signature->operands.items[index];
    if (operand->role == WEIR_ROLE_IMMEDIATE || !strcmp(operand->name, "$intrinsic")) continue;
    Node *bank = wrapper->banks[index] ? wrapper->banks[index] : field_of(wrapper->first, "bank");
    add_child(model->generator, index < wrapper->signature->result_count ? results : inputs, bank);
  }
  Node *mapping = NODE(MAPPING, NULL, results, inputs, number(layout, NODE_INTEGER, 0));
  Node *clauses[] = {NODE(LEGALIZE, NULL, opcode, NODE(LIST, NULL, NODE(STEP, "legal", leaf(layout, NODE_LIST, NULL)))),
                     NODE(RULE, "assign", NODE(DAG, NULL, opcode, leaf(layout, NODE_REST, NULL)), NULL,
                          NODE(BLOCK, NULL, NODE(YIELD, NULL, mapping)))};
  for (size_t index = 0; index < COUNT_OF(clauses); index++) {
    PUSH(model->arena, model->generator->clauses,
         (Clause){.node = clauses[index], .instantiation = wrapper->first->instantiation});
  }
}

void build_layouts(Model *model) {
  Layouts layouts = {.model = model};
  FOR_EACH_ITEM (Record *, record, model->generator->records[RECORD_LAYOUT]) {
    layouts.record = *record;
    attempt(model->generator, add_layout, &layouts);
  }
  if (model->generator->errors.count) return;
  FOR_EACH_ITEM (const Wrapper, wrapper, layouts.wrappers) add_wrapper_clauses(model, wrapper);
}
// NOLINTEND(misc-no-recursion)
