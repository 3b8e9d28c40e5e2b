// Dags in a rule's body, which build instructions: checks their operands against the declaration, and works out the
// types that they leave unsaid.
// NOLINTBEGIN(misc-no-recursion): the depth is limited by enter().
#include "gen/compile/emission.h"
#include "gen/compile/assembler.h"
#include "gen/compile/compiler.h"
#include "gen/compile/expressions.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

typedef struct Argument {
  Item item;
  const DeclaredOperand *declared;  // NULL for an extra, implicit operand
  Location location;
  bool is_relocation;  // it is written as !relocate(...), so the linker fills it in
} Argument;

typedef struct Emission {
  Compiler *compiler;
  const Node *dag;
  const Signature *signature;
  bool is_same;
  Item opcode;
  Item type, bank;  // as the operator's qualifiers give them; else of no kind
  ARRAY(Argument) inputs;
  Items results;
} Emission;

static bool is_register_role(const DeclaredOperand *operand) { return operand->role <= WEIR_ROLE_TUPLES; }
static bool is_typed_role(const DeclaredOperand *operand) { return operand && operand->role <= WEIR_ROLE_FIXED_TYPE; }
static bool is_number(Item item) { return item.kind == KIND_INTEGER || item.kind == KIND_FLOAT; }
static bool has_default(const DeclaredOperand *operand) { return operand->initial && !is_typed_role(operand); }

static bool is_variadic(const Signature *signature, const DeclaredOperand *operand) {
  return signature->properties & WEIR_IS_VARIADIC &&
         operand == &signature->operands.items[signature->operands.count - 1];
}

void require_same_form(Compiler *compiler, const Node *first, const Node *second) {
  const Signature *a = signature_of(compiler->model, first), *b = signature_of(compiler->model, second);
  bool is_same = a->result_count == b->result_count && a->operands.count == b->operands.count;
  for (uint32_t index = 0; is_same && index < a->operands.count; index++) {
    const DeclaredOperand *x = &a->operands.items[index], *y = &b->operands.items[index];
    is_same = is_register_role(x) == is_register_role(y) && is_typed_role(x) == is_typed_role(y) &&
              nodes_equal(x->initial, y->initial);
  }
  if (!is_same)
    fail(compiler->generator, second->location, "%s does not take its operands as %s does", b->record->name,
         a->record->name);
}

// ---- The operator

static void read_qualifier(Emission *emission, Node *node) {
  Item item = compile_value(emission->compiler, node);
  if (item.kind == KIND_INTEGER) {
    if (item.known && !is_record(item.known, RECORD_BANK))
      fail(emission->compiler->generator, node->location, "expected a type or a bank");
    emission->bank = item;
  } else {
    emission->type = coerce(emission->compiler, item, KIND_TYPE, node->location);
  }
}

static void read_operator(Emission *emission) {
  Compiler *compiler = emission->compiler;
  Node *whole = dag_operator(emission->dag), *name = unqualified(whole);
  emission->is_same = is_named(name, NODE_WORD, "same");
  if (emission->is_same) {
    if (!compiler->root)
      fail(compiler->generator, name->location, "'same' is the root's opcode, which a function does not know");
    Item root = coerce(compiler, (Item){.kind = KIND_INSTRUCTION, .is_root = true}, KIND_INSTRUCTION, name->location);
    emission->opcode = call_builtin(compiler, WEIR_BUILTIN_opcode, &root, name->location);
    emission->signature = compiler->root;
  } else {
    emission->opcode = compile_value(compiler, name);
    emission->signature = signature_of(compiler->model, emission->opcode.known ? emission->opcode.known : name);
  }
  for (uint32_t index = 1; whole->kind == NODE_QUALIFIED && index < whole->children.count; index++)
    read_qualifier(emission, child_at(whole, index));
}

// ---- Inputs

static Node *named_argument(const Emission *emission, const char *name) {
  for (uint32_t index = 1; index < emission->dag->children.count; index++) {
    const Node *argument = child_at(emission->dag, index);
    if (argument->kind == NODE_NAMED && is_named(named_left(argument), NODE_NAME, name)) return named_right(argument);
  }
  return NULL;
}

static void check_argument_name(const Emission *emission, const Node *name) {
  if (name->kind != NODE_NAME)
    fail(emission->compiler->generator, name->location, "expected the name of an operand, without its $");
  if (weir_is_one_of(weir_text(name->text), "memory flags implicit")) return;
  Suggestion suggestion = {.wrong = weir_text(name->text)};
  FOR_EACH_ITEM (const DeclaredOperand, operand, emission->signature->operands) {
    if (!has_default(operand)) continue;
    if (!strcmp(operand->name + 1, name->text)) return;
    weir_consider(&suggestion, operand->name + 1);
  }
  fail_unknown(emission->compiler->generator, name->location, "optional operand", &suggestion);
}

static void add_input(Emission *emission, Item item, const DeclaredOperand *declared, const Node *source) {
  PUSH(emission->compiler->model->arena, emission->inputs,
       (Argument){item, declared, source->location, is_named(source, NODE_OPERATOR, "relocate")});
}

// The next declared operand that has no default. Those with one are filled in on the way.
static const DeclaredOperand *next_required(Emission *emission, uint32_t *next) {
  const Signature *signature = emission->signature;
  for (; *next < signature->operands.count; ++*next) {
    const DeclaredOperand *operand = &signature->operands.items[*next];
    if (!has_default(operand)) {
      *next += !is_variadic(signature, operand);
      return operand;
    }
    Node *given = named_argument(emission, operand->name + 1), *value = given ? given : operand->initial;
    add_input(emission, compile_value(emission->compiler, value), operand, value);
  }
  return NULL;
}

// A call gives all its results, one operand each.
static void read_inputs(Emission *emission) {
  Compiler *compiler = emission->compiler;
  const Signature *signature = emission->signature;
  uint32_t next = signature->result_count;
  for (uint32_t index = 1; index < emission->dag->children.count; index++) {
    Node *argument = child_at(emission->dag, index);
    if (argument->kind == NODE_NAMED) check_argument_name(emission, named_left(argument));
    if (argument->kind == NODE_NAMED) continue;
    Items items = argument->kind == NODE_CALL ? compile_results(compiler, argument)
                                              : (Items){1, {compile_value(compiler, argument)}};
    for (uint32_t at = 0; at < items.count; at++) {
      const DeclaredOperand *declared = next_required(emission, &next);
      if (!declared) fail(compiler->generator, argument->location, "too many operands for %s", signature->record->name);
      add_input(emission, items.items[at], declared, argument);
    }
  }
  const DeclaredOperand *missing = next_required(emission, &next);
  if (missing && !is_variadic(signature, missing))
    fail(compiler->generator, emission->dag->location, "%s needs an operand for %s", signature->record->name,
         missing->name);
}

// A generic instruction takes only virtual registers, so a physical one is copied first.
static Item read_physical_register(Compiler *compiler, Item physical, Location location) {
  Item type = constant_item(
      compiler, KIND_TYPE, weir_scalar(compiler->model->registers.items[physical.known->record->index].bits), location);
  Item zero = constant_item(compiler, KIND_INTEGER, 0, location), value = new_slot(compiler, KIND_VALUE, location);
  PUT(compiler, WEIR_OP_FRESH, value.source, type.source, zero.source);
  PUT(compiler, WEIR_OP_EMIT, constant_item(compiler, KIND_INTEGER, COPY, location).source, 1, 2, value.source,
      physical.source);
  return value;
}

static void check_input(Emission *emission, Argument *input) {
  Compiler *compiler = emission->compiler;
  const Signature *signature = emission->signature;
  const DeclaredOperand *declared = input->declared;
  bool takes_list = is_variadic(signature, declared) || declared->role == WEIR_ROLE_TUPLES;
  if ((takes_list && input->item.kind == KIND_LIST) || (is_typed_role(declared) && is_number(input->item))) return;
  if (declared->role >= WEIR_ROLE_IMMEDIATE && declared->role <= WEIR_ROLE_SPELLED) {
    bool may_be_relocated = declared->role == WEIR_ROLE_IMMEDIATE && !(signature->properties & WEIR_IS_GENERIC);
    if (input->item.kind != KIND_INTEGER && !(may_be_relocated && input->is_relocation)) {
      fail(compiler->generator, input->location, "%s of %s is an integer, and this is %s", declared->name,
           signature->record->name, kind_name(input->item.kind));
    }
  }
  if (is_typed_role(declared) && is_record(input->item.known, RECORD_REGISTER)) {
    input->item = read_physical_register(compiler, input->item, input->location);
  }
  input->item = coerce(compiler, input->item, KIND_VALUE, input->location);
}

// ---- Types

static bool shares_type(const DeclaredOperand *a, const DeclaredOperand *b) {
  return a->role == WEIR_ROLE_TYPE_INDEX && b->role == WEIR_ROLE_TYPE_INDEX && a->detail == b->detail;
}

// Something that has the operand's type, or an item of no kind.
static Item implied_type(Emission *emission, const DeclaredOperand *operand) {
  Compiler *compiler = emission->compiler;
  const DeclaredOperand *declared = emission->signature->operands.items;
  if (operand->role == WEIR_ROLE_FIXED_TYPE)
    return constant_item(compiler, KIND_TYPE, operand->detail, emission->dag->location);
  if (emission->type.kind && (operand == declared || shares_type(operand, declared))) return emission->type;
  FOR_EACH_ITEM (const Argument, input, emission->inputs) {
    if (input->item.kind == KIND_VALUE && !input->item.may_be_number && shares_type(input->declared, operand))
      return input->item;
  }
  for (uint32_t index = 0; index < emission->results.count; index++) {
    if (shares_type(&declared[index], operand)) return emission->results.items[index];
  }
  return operand->initial ? compile_as(compiler, operand->initial, KIND_TYPE) : (Item){0};
}

// The function may have given its parameter another value since, so only the run can tell.
static Item constant_unless_register(Compiler *compiler, Item given, Item type, Location at) {
  Item result = new_slot(compiler, KIND_VALUE, at),
       is_register = call_builtin(compiler, WEIR_BUILTIN_is_virtual, &given, at);
  Label done = {0};
  PUT(compiler, WEIR_OP_MOVE, result.source, given.source);
  PUT(compiler, WEIR_OP_JUMP_UNLESS_EQUAL, is_register.source, constant_item(compiler, KIND_INTEGER, 0, at).source);
  put_jump(compiler, &done);
  Item number = new_slot(compiler, KIND_INTEGER, at);
  PUT(compiler, WEIR_OP_TO_INTEGER, number.source, given.source);
  Item constant = make_constant(compiler, number, type, at);
  PUT(compiler, WEIR_OP_MOVE, result.source, constant.source);
  place_label(compiler, &done, at);
  return result;
}

// A number where a register belongs becomes a constant. With nothing else to go by, it has the first input's type.
static void make_constants(Emission *emission) {
  FOR_EACH_ITEM (Argument, input, emission->inputs) {
    if (!is_typed_role(input->declared) || !(is_number(input->item) || input->item.may_be_number)) continue;
    Item type = implied_type(emission, input->declared);
    if (!type.kind && emission->inputs.items[0].item.kind == KIND_VALUE &&
        !emission->inputs.items[0].item.may_be_number && is_typed_role(emission->inputs.items[0].declared))
      type = emission->inputs.items[0].item;
    if (!type.kind && emission->results.count) type = emission->results.items[0];
    if (!type.kind && input->item.may_be_number) continue;
    if (!type.kind) fail(emission->compiler->generator, input->location, "this number needs a type, as in s32:1");
    input->item = (is_number(input->item) ? make_constant : constant_unless_register)(emission->compiler, input->item,
                                                                                      type, input->location);
  }
}

static Item fresh_result(Emission *emission, const DeclaredOperand *declared) {
  Compiler *compiler = emission->compiler;
  Location at = emission->dag->location;
  Item zero = constant_item(compiler, KIND_INTEGER, 0, at);
  if (declared->role == WEIR_ROLE_CLASS && is_instruction(emission->opcode.known) &&
      emission->opcode.source >= FROM_CONSTANT) {
    Item result = new_slot(compiler, KIND_VALUE, at);
    PUT(compiler, WEIR_OP_FRESH_IN_CLASS, result.source, declared->detail,
        emission->type.kind && !emission->results.count ? emission->type.source : zero.source);
    return result;
  }
  Item type = implied_type(emission, declared), bank = emission->bank.kind ? emission->bank : zero;
  if (declared->role == WEIR_ROLE_CLASS) {  // The opcode is chosen at run time, and constrains its result later.
    bank = constant_item(compiler, KIND_INTEGER, compiler->model->classes.items[declared->detail].bank, at);
    if (!type.kind)
      type = constant_item(compiler, KIND_TYPE, weir_scalar(compiler->model->classes.items[declared->detail].bits), at);
  }
  if (declared->role == WEIR_ROLE_TUPLE) bank = constant_item(compiler, KIND_INTEGER, declared->detail, at);
  if (!type.kind && emission->signature->opcode == COPY && emission->inputs.count)
    type = emission->inputs.items[0].item;
  if (!type.kind)
    fail(compiler->generator, at, "the result of %s needs a type, as in (%s:s32 ...)",
         emission->signature->record->name, emission->signature->record->name);
  type = coerce(compiler, type, KIND_TYPE, at);
  Item result = new_slot(compiler, KIND_VALUE, at);
  PUT(compiler, WEIR_OP_FRESH, result.source, type.source, bank.source);
  return result;
}

// ---- The instruction

static Item memory_of(Emission *emission) {
  Compiler *compiler = emission->compiler;
  Node *given = named_argument(emission, "memory");
  if (given) return compile_as(compiler, given, KIND_MEMORY);
  bool accesses = emission->signature->properties & (WEIR_IS_LOADS | WEIR_IS_STORES);
  return constant_item(compiler, KIND_MEMORY, accesses ? WEIR_ROOT_MEMORY : 0, emission->dag->location);
}

// Flags such as `nuw` describe the root's result, and hold only for an instruction that selection gives that result.
static Item flags_of(Emission *emission, bool defines_root) {
  Compiler *compiler = emission->compiler;
  Node *given = named_argument(emission, "flags");
  if (given) return compile_as(compiler, given, KIND_INTEGER);
  bool is_selected = defines_root && compiler->rule && compiler->rule->set == WEIR_SET_SELECT;
  return constant_item(compiler, KIND_INTEGER, is_selected || emission->is_same ? WEIR_FLOAT_FLAGS : 0,
                       emission->dag->location);
}

int32_t emit_options(const Compiler *compiler, uint32_t memory, uint32_t flags) {
  if (!is_known_source(memory) || !is_known_source(flags)) return NOT_FOUND;
  const uint64_t *constants = compiler->program->constants.items;
  uint64_t access = constants[memory - FROM_CONSTANT], mask = constants[flags - FROM_CONSTANT];
  if ((access && access != WEIR_ROOT_MEMORY) || (mask && mask != WEIR_FLOAT_FLAGS)) return NOT_FOUND;
  return (access ? WEIR_EMIT_ROOT_MEMORY : 0) | (mask ? WEIR_EMIT_FLOAT_FLAGS : 0);
}

static void put_instruction(Emission *emission, bool defines_root) {
  Compiler *compiler = emission->compiler;
  Location at = emission->dag->location;
  Item memory = memory_of(emission), flags = flags_of(emission, defines_root);
  uint32_t results = emission->results.count, count = results + emission->inputs.count;
  int32_t options = emit_options(compiler, memory.source, flags.source);
  bool needs_list = count > WEIR_MAX_SOURCES || options == NOT_FOUND;
  FOR_EACH_ITEM (const Argument, input, emission->inputs) needs_list |= input->item.kind == KIND_LIST;
  Item *operands = NEW_ARRAY(compiler->model->arena, Item, count);
  for (uint32_t index = 0; index < count; index++) {
    operands[index] = index < results ? emission->results.items[index] : emission->inputs.items[index - results].item;
  }
  if (needs_list) {
    Item list = make_list(compiler, operands, count, at);
    PUT(compiler, WEIR_OP_EMIT_LIST, emission->opcode.source, memory.source, flags.source, results, list.source);
    return;
  }
  PUT(compiler, WEIR_OP_EMIT, emission->opcode.source, results | (uint32_t)options, count);
  for (uint32_t index = 0; index < count; index++) PUT(compiler, operands[index].source);
}

Items compile_dag(Compiler *compiler, const Node *dag, const Items *destinations) {
  Emission emission = {.compiler = compiler, .dag = dag};
  note_effect(compiler, dag->location);
  read_operator(&emission);
  read_inputs(&emission);
  FOR_EACH_ITEM (Argument, input, emission.inputs) check_input(&emission, input);
  const Signature *signature = emission.signature;
  bool is_qualified =
      (emission.type.kind || emission.bank.kind) && destinations->count && destinations->items[0].source >= FROM_RESULT;
  if (!is_qualified) emission.results = *destinations;
  emission.results.count = smaller(emission.results.count, signature->result_count);
  bool defines_root = emission.results.count != 0;
  make_constants(&emission);
  bool has_optional_result = signature->properties & WEIR_IS_VARIADIC_RESULTS && signature->result_count > 1;
  while (emission.results.count < signature->result_count - has_optional_result) {
    Item result = fresh_result(&emission, &signature->operands.items[emission.results.count]);
    emission.results.items[emission.results.count++] = result;
  }
  Node *implicit = named_argument(&emission, "implicit");
  if (implicit) add_input(&emission, compile_as(compiler, implicit, KIND_LIST), NULL, implicit);
  put_instruction(&emission, defines_root);
  return emission.results;
}
// NOLINTEND(misc-no-recursion)
