// Instructions and their operands. Generic opcodes are numbered first, so that the rule sets' root tables stay short.
#include "gen/compile/compiler.h"

enum { MAX_INSTRUCTIONS = 0xfffe, NAME_BITS = 0xffffff };

const Signature *signature_of(Model *model, const Node *node) {
  if (!is_instruction(node)) record_from(model->generator, node, RECORD_INSTRUCTION);
  return &model->signatures.items[node->record->index];
}

// ---- Operands with alternatives

static uint32_t limit_bytes(Model *model, const Node *limits, uint32_t first) {
  uint32_t bytes = 0;
  for (uint32_t index = first; index < limits->children.count; index++) {
    bytes += 1U << 8 * record_from(model->generator, child_at(limits, index), RECORD_LIMIT)->index;
  }
  return bytes;
}

static WeirAlternative read_alternative(Model *model, Node *node) {
  WeirAlternative alternative = {0};
  if (node->kind == NODE_QUALIFIED) {
    alternative.needs = limit_bytes(model, node, 1);
    node = child_at(node, 0);
  }
  if (node->kind == NODE_GUARD) node = lookup(model->generator, NULL, node->text, node->location);
  if (is_record(node, RECORD_CLASS)) {
    alternative.register_class = node->record->index;
  } else if (is_record(node, RECORD_FUNCTION)) {
    alternative.function = 1 + compile_hook(model, &model->program, node, 1);
    alternative.is_pure = model->program.subroutines.items[alternative.function - 1]->is_pure;
  } else if (!is_named(node, NODE_WORD, "imm")) {
    fail(model->generator, node->location, "an alternative is a class, a function that tests a constant, or imm");
  }
  return alternative;
}

static void add_choice(Model *model, Record *record) {
  const Node *alternatives = flattened(model->generator, required_field(model, record, "value"));
  bool has_class = false;
  record->index = model->alternatives.count;
  FOR_EACH_CHILD (node, alternatives) {
    WeirAlternative alternative = read_alternative(model, node);
    has_class |= alternative.register_class != 0;
    PUSH(model->arena, model->alternatives, alternative);
  }
  if (!has_class) fail(model->generator, record->location, "an operand needs a class among its alternatives");
  model->alternatives.items[model->alternatives.count - 1].is_last = true;
}

// ---- Signatures

static void read_role(Model *model, const Signature *signature, Node *node, DeclaredOperand *operand) {
  bool is_generic = signature->properties & WEIR_IS_GENERIC;
  if (node->kind == NODE_WORD && !strncmp(node->text, "type", 4) && is_generic) {
    *operand = (DeclaredOperand){.role = WEIR_ROLE_TYPE_INDEX, .detail = (uint32_t)(node->text[4] - '0')};
  } else if (node->kind == NODE_TYPE && is_generic) {
    *operand = (DeclaredOperand){.role = WEIR_ROLE_FIXED_TYPE, .detail = (uint32_t)node->number};
  } else if ((is_record(node, RECORD_CLASS) || is_record(node, RECORD_OPERAND)) && !is_generic) {
    *operand = (DeclaredOperand){.role = node->record->kind == RECORD_CLASS ? WEIR_ROLE_CLASS : WEIR_ROLE_CHOICE,
                                 .detail = node->record->index};
  } else if (is_record(node, RECORD_BANK) && !is_generic) {
    *operand = (DeclaredOperand){.role = WEIR_ROLE_TUPLE, .detail = node->record->index};
  } else if (node->kind == NODE_LIST && !is_generic) {
    *operand = (DeclaredOperand){.role = WEIR_ROLE_SPELLED, .detail = add_choices(model, node)};
  } else if (is_named(node, NODE_WORD, "imm") || is_named(node, NODE_WORD, "predicate")) {
    operand->role = node->text[0] == 'i' ? WEIR_ROLE_IMMEDIATE : WEIR_ROLE_PREDICATE;
  } else if (is_named(node, NODE_WORD, "other")) {
    operand->role = WEIR_ROLE_OTHER;
  } else {
    if (node->kind == NODE_STRING && node->number)
      fail_unknown_name(model->generator, NULL, node->text, node->location);
    fail(model->generator, node->location, "expected %s, imm, predicate or other",
         is_generic ? "a type, type0 to type7" : "a class, an operand");
  }
}

// The bank, or the bank and the policy, before the kind of a layout's input.
static Node *stated_bank(Generator *generator, const Node *node) {
  if (node->children.count < 4) return node->children.count == 3 ? child_at(node, 0) : NULL;
  Node *both = new_node(generator, NODE_QUALIFIED, node->location, NULL);
  return add_child(generator, add_child(generator, both, child_at(node, 0)), child_at(node, 1));
}

// kind:$name, with `= default` or `...` after it.
static void add_operand(Model *model, Signature *signature, const Node *node, uint32_t variadic_property) {
  if (signature->properties & variadic_property)
    fail(model->generator, node->location, "nothing can follow an operand with '...'");
  Node *initial = node->kind == NODE_NAMED ? child_at(node, 1) : NULL;
  bool repeats = node->kind == NODE_REST, is_result = variadic_property == WEIR_IS_VARIADIC_RESULTS;
  if ((initial || repeats) && child_at(node, 0)) node = child_at(node, 0);
  uint32_t parts = node->children.count, most = signature->record->kind == RECORD_LAYOUT && !is_result ? 4 : 2;
  if (node->kind != NODE_QUALIFIED || parts < 2 || parts > most || child_at(node, parts - 1)->kind != NODE_VARIABLE) {
    fail(model->generator, node->location, "an operand is declared as kind:$name");
  }
  DeclaredOperand operand = {0};
  read_role(model, signature, child_at(node, parts - 2), &operand);
  operand.name = child_at(node, parts - 1)->text;
  operand.initial = initial;
  operand.bank = stated_bank(model->generator, node);
  if (repeats && operand.role == WEIR_ROLE_TUPLE) {
    operand.role = WEIR_ROLE_TUPLES;
  } else if (repeats) {
    signature->properties |= variadic_property;
  }
  if (is_result && operand.role > WEIR_ROLE_CLASS && operand.role != WEIR_ROLE_TUPLE &&
      operand.role != WEIR_ROLE_OTHER) {
    fail(model->generator, node->location, "a result must be a register of one kind");
  }
  FOR_EACH_ITEM (const DeclaredOperand, earlier, signature->operands) {
    if (earlier->name == operand.name)
      fail(model->generator, node->location, "two operands are called %s", operand.name);
  }
  PUSH(model->arena, signature->operands, operand);
}

static void read_signature(Model *model, Record *record) {
  Signature *signature = &model->signatures.items[record->index];
#define READ_PROPERTY(name, text) \
  if (number_field(model, record, text, 0, 1)) signature->properties |= WEIR_IS_##name;
  WEIR_PROPERTIES(READ_PROPERTY)
  if (number_field(model, record, "section", 0, WEIR_MAX_SECTION)) signature->properties |= WEIR_IS_MODULE_LEVEL;
  if (record->kind != RECORD_INSTRUCTION) signature->properties |= WEIR_IS_GENERIC;
  if (record->kind == RECORD_INTRINSIC || record->kind == RECORD_LAYOUT) signature->properties |= WEIR_IS_INTRINSIC;
  const Node *results = flattened(model->generator, field_of(record, "outs")),
             *inputs = flattened(model->generator, field_of(record, "ins"));
  if (results->children.count > MAX_RESULTS)
    fail(model->generator, results->location, "an instruction has at most %d results", MAX_RESULTS);
  FOR_EACH_CHILD (result, results) add_operand(model, signature, result, WEIR_IS_VARIADIC_RESULTS);
  signature->result_count = signature->operands.count;
  FOR_EACH_CHILD (input, inputs) add_operand(model, signature, input, WEIR_IS_VARIADIC);
  if (record->kind == RECORD_INSTRUCTION) add_family(model, signature);
}

// ---- Tables

static void add_implicits(Model *model, const Record *record, const char *field, uint32_t flags) {
  const Node *registers = flattened(model->generator, field_of(record, field));
  FOR_EACH_CHILD (node, registers)
    PUSH(model->arena, model->numbers, record_from(model->generator, node, RECORD_REGISTER)->index | flags);
}

static void add_placement(Model *model, const Record *record) {
  if (!field_of(record, "encoding") && !field_of(record, "section")) return;
  while (model->placements.count < model->instructions.count)
    PUSH(model->arena, model->placements, (WeirPlacement){WEIR_NO_ENCODING, 0});
  model->placements.items[record->index] =
      (WeirPlacement){number_field(model, record, "encoding", WEIR_NO_ENCODING, WEIR_NO_ENCODING - 1),
                      number_field(model, record, "section", 0, WEIR_MAX_SECTION)};
}

static uint8_t add_extras(Model *model, const Record *record) {
  uint32_t index = model->extras.count;
  WeirExtras extras = {number_field(model, record, "flags", 0, UINT32_MAX),
                       limit_bytes(model, flattened(model->generator, field_of(record, "reserves")), 0)};
  PUSH(model->arena, model->extras, extras);
  SHARE_TAIL(model->arena, &model->extra_spans, model->extras, index, index);
  if (index > UINT8_MAX)
    fail(model->generator, record->location, "instructions have at most %d combinations of 'flags' and 'reserves'",
         UINT8_MAX + 1);
  return (uint8_t)index;
}

// Returns where they start.
static uint32_t add_operands(Model *model, const Signature *signature) {
  uint32_t first = model->operands.count;
  FOR_EACH_ITEM (const DeclaredOperand, operand, signature->operands) {
    // No message names a register that a layout packs away, and without names many layouts have the same operands.
    bool is_named = signature->record->kind != RECORD_LAYOUT || operand->role == WEIR_ROLE_IMMEDIATE;
    uint32_t name = add_string(model, is_named ? operand->name + 1 : "");
    PUSH(model->arena, model->operands, (WeirOperandInfo){(uint8_t)operand->role, name & NAME_BITS, operand->detail});
  }
  SHARE_TAIL(model->arena, &model->operand_spans, model->operands, first, first);
  return first;
}

static void describe_instruction(Model *model, Record *record) {
  const Signature *signature = &model->signatures.items[record->index];
  WeirInstructionInfo *info = &model->instructions.items[record->index];
  *info = (WeirInstructionInfo){.name = add_string(model, record->name), .properties = signature->properties};
  add_placement(model, record);
  info->extras = add_extras(model, record);
  info->result_count = (uint8_t)signature->result_count;
  info->operand_count = (uint8_t)signature->operands.count;
  uint32_t first_operand = add_operands(model, signature), first_implicit = model->numbers.count;
  add_implicits(model, record, "defines", WEIR_IMPLICIT_DEFINED);
  add_implicits(model, record, "clobbers", WEIR_IMPLICIT_DEFINED | WEIR_IMPLICIT_DEAD);
  add_implicits(model, record, "uses", 0);
  uint32_t implicit_count = model->numbers.count - first_implicit;
  SHARE_TAIL(model->arena, &model->number_spans, model->numbers, first_implicit, first_implicit);
  if (larger(signature->operands.count, implicit_count) > WEIR_MAX_OPERANDS)
    fail(model->generator, record->location, "an instruction declares at most %d operands, and as many implicit ones",
         WEIR_MAX_OPERANDS);
  if (larger(first_operand, first_implicit) > UINT16_MAX || model->strings.length > NAME_BITS)
    fail(model->generator, record->location, "the instructions have too many different operands");
  info->first_operand = (uint16_t)first_operand;
  info->first_implicit = (uint16_t)first_implicit;
  info->implicit_count = (uint8_t)implicit_count;
}

static void number_instruction(Model *model, Record *record) {
  if (record->index < model->signatures.count && model->signatures.items[record->index].record == record) return;
  if (model->signatures.count >= MAX_INSTRUCTIONS)
    fail(model->generator, record->location, "a target has at most %d instructions", MAX_INSTRUCTIONS);
  record->index = model->signatures.count;
  PUSH(model->arena, model->signatures, (Signature){.record = record, .opcode = record->index});
  PUSH(model->arena, model->instructions, (WeirInstructionInfo){0});
}

static bool number_known_opcodes(Model *model) {
#define LIST_OPCODE_NAME(name) #name,
  static const char *const names[] = {WEIR_KNOWN_OPCODES(LIST_OPCODE_NAME)};
  for (size_t index = 0; index < COUNT_OF(names); index++) {
    const Node *value = find_name(model->generator, weir_text(names[index]))->value;
    if (!is_instruction(value)) {
      report(model->generator, model->record->location, "%s is not declared: include \"generic/opcodes.wtd\"",
             names[index]);
      return false;
    }
    number_instruction(model, value->record);
  }
  return true;
}

void build_instructions(Model *model) {
  if (!number_known_opcodes(model)) return;
  for (RecordKind kind = RECORD_GENERIC; kind <= RECORD_INSTRUCTION; kind++)
    for_each_record(model, kind, number_instruction);
  if (model->generator->errors.count) return;
  for_each_record(model, RECORD_OPERAND, add_choice);
  for (RecordKind kind = RECORD_GENERIC; kind <= RECORD_INSTRUCTION; kind++)
    for_each_record(model, kind, read_signature);
  for (RecordKind kind = RECORD_GENERIC; kind <= RECORD_INSTRUCTION; kind++)
    for_each_record(model, kind, describe_instruction);
}
