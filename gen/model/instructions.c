// Instructions and their operands. Generic opcodes are numbered first, so that the rule sets' root tables stay short.
#include "gen/model/instructions.h"
#include "gen/expand/evaluate.h"
#include "gen/model/encodings.h"
#include "gen/model/families.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { MAX_INSTRUCTIONS = 0xfffe, NAME_BITS = 0xffffff };

const Signature *signature_of(Model *model, const Node *node) {
  if (!is_instruction(node)) record_from(model->generator, node, RECORD_INSTRUCTION);
  return &model->signatures.items[node->record->index];
}

// ---- Operands with alternatives

// A limit that is named twice is listed once, with two units.
static WeirList read_limits(Model *model, const Node *limits, uint32_t first) {
  uint32_t start = model->numbers.count, units[WEIR_MAX_LIMITS] = {0};
  for (uint32_t index = first; index < limits->children.count; index++)
    units[record_from(model->generator, child_at(limits, index), RECORD_LIMIT)->index]++;
  for (uint32_t limit = 0; limit < WEIR_MAX_LIMITS; limit++) {
    if (units[limit]) PUSH(model->arena, model->numbers, limit | smaller(units[limit], INT8_MAX) << WEIR_UNITS_SHIFT);
  }
  return finish_list(model, start);
}

Node *alternative_kind(Model *model, Node *alternative) {
  Node *kind = unqualified(alternative);
  return kind->kind == NODE_GUARD ? lookup(model->generator, NULL, kind->text, kind->location) : kind;
}

// A function that tests a constant is compiled later.
static WeirAlternative read_alternative(Model *model, Node *node) {
  WeirAlternative alternative = {0};
  if (node->kind == NODE_QUALIFIED) alternative.limits = read_limits(model, node, 1);
  node = alternative_kind(model, node);
  if (is_record(node, RECORD_CLASS)) {
    alternative.register_class = node->record->index;
  } else if (!is_record(node, RECORD_FUNCTION) && !is_named(node, NODE_WORD, "imm")) {
    fail(model->generator, node->location, "an alternative is a class, a function that tests a constant, or imm");
  }
  return alternative;
}

uint32_t operand_range(Model *model, const Record *record) {
  enum { WIDEST = 63 };
  bool is_signed = field_of(record, "signed");
  if (!is_signed && !field_of(record, "unsigned") && !field_of(record, "scale") && !field_of(record, "accepts"))
    return 0;
  uint32_t bits = number_field(model, record, is_signed ? "signed" : "unsigned", 0, WIDEST),
           scale = number_field(model, record, "scale", 1, UINT32_MAX);
  if (!bits || field_of(record, "value") || (is_signed && field_of(record, "unsigned")))
    fail(model->generator, record->location,
         "a range has a number of bits, either 'signed' or 'unsigned', and no alternatives");
  if (!scale || scale & (scale - 1) || bits + trailing_zeros(scale) > WIDEST)
    fail(model->generator, record->location, "a range's scale is a power of two, and its numbers have at most %d bits",
         WIDEST);
  return bits | trailing_zeros(scale) << WEIR_RANGE_SCALE_SHIFT | (is_signed ? WEIR_RANGE_SIGNED : 0);
}

static void add_choice(Model *model, Record *record) {
  if (operand_range(model, record)) return;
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
  } else if (is_record(node, RECORD_OPERAND) && operand_range(model, node->record)) {
    *operand = (DeclaredOperand){.role = WEIR_ROLE_IMMEDIATE, .detail = operand_range(model, node->record)};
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
  operand.kind = child_at(node, parts - 2);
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
  if (signature->properties & WEIR_IS_REMATERIALIZE &&
      (signature->result_count != 1 || signature->properties & WEIR_IS_VARIADIC_RESULTS))
    fail(model->generator, record->location, "only an instruction with one result can be made anew");
  if (record->kind == RECORD_INSTRUCTION) add_family(model, signature);
}

// ---- Tables

static void add_implicits(Model *model, const Record *record, const char *field, Operand flags) {
  const Node *registers = flattened(model->generator, field_of(record, field));
  FOR_EACH_CHILD (node, registers)
    PUSH(model->arena, model->implicits,
         make_operand(OPERAND_REGISTER, record_from(model->generator, node, RECORD_REGISTER)->index) |
             OPERAND_IMPLICIT | flags);
}

static void add_placement(Model *model, const Signature *signature) {
  const Record *record = signature->record;
  bool has_bits = field_of(record, "bits") || field_of(record, "size");
  if (!field_of(record, "encoding") && !field_of(record, "section") && !has_bits) return;
  while (model->placements.count < model->instructions.count)
    PUSH(model->arena, model->placements, (WeirPlacement){.encoding = WEIR_NO_ENCODING});
  WeirPlacement *placement = &model->placements.items[record->index];
  placement->encoding = number_field(model, record, "encoding", WEIR_NO_ENCODING, WEIR_NO_ENCODING - 1);
  placement->section = number_field(model, record, "section", 0, WEIR_MAX_SECTION);
  model->target.has_sections |= placement->section != 0;
  if (has_bits) add_encoding(model, signature, placement);
}

uint32_t operand_named(Model *model, const Signature *signature, const Node *name) {
  if (name->kind != NODE_VARIABLE) fail(model->generator, name->location, "expected the $name of an operand");
  Suggestion suggestion = {.wrong = weir_text(name->text)};
  for (uint32_t index = 0; index < signature->operands.count; index++) {
    if (signature->operands.items[index].name == name->text) return index;
    weir_consider(&suggestion, signature->operands.items[index].name);
  }
  fail_unknown(model->generator, name->location, "operand", &suggestion);
}

static uint32_t result_named(Model *model, const Signature *signature, const Node *name) {
  uint32_t index = operand_named(model, signature, name);
  if (index >= signature->result_count) fail(model->generator, name->location, "%s is no result", name->text);
  return index;
}

static WeirList read_ties(Model *model, const Signature *signature) {
  const Node *names = flattened(model->generator, field_of(signature->record, "ties"));
  uint32_t first = model->numbers.count;
  if (names->children.count % 2) fail(model->generator, names->location, "'ties' has pairs of a result and an input");
  for (uint32_t index = 0; index < names->children.count; index++) {
    const Node *name = child_at(names, index);
    uint32_t operand = (index % 2 ? operand_named : result_named)(model, signature, name);
    bool is_input = operand >= signature->result_count && signature->operands.items[operand].role <= WEIR_ROLE_TUPLE;
    if (index % 2 && !is_input && signature->operands.items[operand].role != WEIR_ROLE_OTHER)
      fail(model->generator, name->location, "a result is tied to an input that is a register");
    for (uint32_t earlier = first; earlier < model->numbers.count; earlier++) {
      if (model->numbers.items[earlier] == operand)
        fail(model->generator, name->location, "%s is tied twice", name->text);
    }
    PUSH(model->arena, model->numbers, operand);
  }
  return finish_list(model, first);
}

// Puts the condition, or with `truth` false its opposite, in postfix form. A list needs all its items.
static void put_need(Model *model, const Node *need, bool truth, uint32_t depth) {  // NOLINT(misc-no-recursion)
  bool is_both = need->kind == NODE_LIST || is_named(need, NODE_OPERATOR, "all");
  if (depth > WEIR_MAX_NEED_DEPTH) fail(model->generator, need->location, "this condition nests too deeply");
  if (is_named(need, NODE_OPERATOR, "not")) {
    put_need(model, child_at(need, 0), !truth, depth + 1);
  } else if (need->kind == NODE_INTEGER) {
    PUSH(model->arena, model->numbers, (need->number != 0) == truth ? WEIR_NEED_ALWAYS : WEIR_NEED_NEVER);
  } else if (is_both || is_named(need, NODE_OPERATOR, "any")) {
    if (!need->children.count) PUSH(model->arena, model->numbers, truth ? WEIR_NEED_ALWAYS : WEIR_NEED_NEVER);
    for (uint32_t index = 0; index < need->children.count; index++) {
      put_need(model, child_at(need, index), truth, depth + 1);
      if (index) PUSH(model->arena, model->numbers, is_both == truth ? WEIR_NEED_BOTH : WEIR_NEED_EITHER);
    }
  } else {
    uint32_t feature = record_from(model->generator, need, RECORD_FEATURE)->index;
    add_feature(&model->read_features, feature);
    PUSH(model->arena, model->numbers, WEIR_FIRST_NEED + 2 * feature + truth);
  }
}

static void read_needs(Model *model, const Node *needs, WeirExtras *extras) {
  uint32_t first = model->numbers.count;
  put_need(model, needs, true, 0);
  extras->needs = finish_list(model, first);
  bool is_alone = needs->kind == NODE_LIST && needs->children.count == 1;
  extras->needs_text = add_string(model, node_text(model->generator, is_alone ? child_at(needs, 0) : needs));
}

static uint16_t add_extras(Model *model, const Signature *signature) {
  const Record *record = signature->record;
  const Node *early = flattened(model->generator, field_of(record, "early_clobber"));
  uint32_t index = model->extras.count;
  WeirExtras extras = {.flags = number_field(model, record, "flags", 0, UINT32_MAX)};
  FOR_EACH_CHILD (name, early) extras.early_clobbers |= 1U << result_named(model, signature, name);
  extras.reserves = read_limits(model, flattened(model->generator, field_of(record, "reserves")), 0);
  if (field_of(record, "needs")) read_needs(model, field_of(record, "needs"), &extras);
  extras.ties = read_ties(model, signature);
  extras.ordering = number_field(model, record, "ordering", NOT_ATOMIC, SEQUENTIAL);
  model->meanings.declares_orderings |= extras.ordering != NOT_ATOMIC;
  PUSH(model->arena, model->extras, extras);
  SHARE_TAIL(model->arena, &model->extra_spans, model->extras, index, index);
  return (uint16_t)index;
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
  add_placement(model, signature);
  info->extras = add_extras(model, signature);
  info->result_count = (uint8_t)signature->result_count;
  info->operand_count = (uint8_t)signature->operands.count;
  uint32_t first_operand = add_operands(model, signature), first_implicit = model->implicits.count;
  add_implicits(model, record, "defines", OPERAND_DEFINES);
  info->is_pinned = model->implicits.count > first_implicit ||
                    info->properties & (WEIR_IS_SIDE_EFFECTS | WEIR_IS_STORES | WEIR_IS_TERMINATOR);
  add_implicits(model, record, "clobbers", OPERAND_DEFINES | OPERAND_DEAD);
  add_implicits(model, record, "uses", 0);
  uint32_t implicit_count = model->implicits.count - first_implicit;
  SHARE_TAIL(model->arena, &model->implicit_spans, model->implicits, first_implicit, first_implicit);
  if (larger(signature->operands.count, implicit_count) > WEIR_MAX_OPERANDS)
    fail(model->generator, record->location, "an instruction declares at most %d operands, and as many implicit ones",
         WEIR_MAX_OPERANDS);
  if (first_implicit > UINT16_MAX || model->strings.length > NAME_BITS)
    fail(model->generator, record->location, "the instructions have too many different operands");
  info->first_operand = first_operand;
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
    const Node *value = library_value(model->generator, names[index]);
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
  PUSH(model->arena, model->extras, (WeirExtras){0});
  find_span(model->arena, &model->extra_spans, model->extras.items, sizeof(WeirExtras), 0, 1);
  for_each_record(model, RECORD_OPERAND, add_choice);
  for (RecordKind kind = RECORD_GENERIC; kind <= RECORD_INSTRUCTION; kind++)
    for_each_record(model, kind, read_signature);
  for (RecordKind kind = RECORD_GENERIC; kind <= RECORD_INSTRUCTION; kind++)
    for_each_record(model, kind, describe_instruction);
}
