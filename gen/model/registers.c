// Banks, registers, and the crossings and mappings between banks.
#include "gen/model/registers.h"
#include "gen/model/classes.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { MAX_REGISTERS = 0xffff, MAX_REGISTER_BITS = 1 << 16, MAX_COST = 1000, UNDECLARED = 0xff };

uint32_t parent_bank(Model *model, const Record *record) {
  return record_from(model->generator, required_field(model, record, "parent"), RECORD_BANK)->index;
}

// The position of a word among the choices, counting from 1; 0 if there is no node.
static uint32_t choose_word(Model *model, const Node *node, const char *first, const char *second) {
  if (!node) return 0;
  if (is_named(node, NODE_WORD, first)) return 1;
  if (!is_named(node, NODE_WORD, second)) fail(model->generator, node->location, "expected %s or %s", first, second);
  return 2;
}

static uint32_t read_policy(Model *model, const Node *node) {
  return choose_word(model, node, "first_lane", "waterfall");
}

// ---- Banks

// A bank within another is either a kind of boolean, or that bank's uniform form.
static void add_bank(Model *model, Record *record) {
  if (model->banks.count > WEIR_MAX_BANKS)
    fail(model->generator, record->location, "a target has at most %d banks", WEIR_MAX_BANKS);
  uint32_t index = model->banks.count;
  WeirBankInfo bank = {
      .name = add_string(model, record->name), .storage = index, .plain = index, .uniform_form = index};
  bank.is_uniform = number_field(model, record, "uniform", 0, 1);
  bank.holds = choose_word(model, field_of(record, "holds"), "zero_or_one", "lane_mask");
  bank.policy = choose_word(model, field_of(record, "policy"), "first_lane", "first_lane");
  WeirBankInfo *parent = field_of(record, "parent") ? &model->banks.items[parent_bank(model, record)] : NULL;
  if (parent) bank.storage = parent->storage;
  if (parent && !bank.holds) {
    if (!bank.is_uniform || parent->is_uniform || parent->uniform_form != parent->plain) {
      fail(model->generator, record->location,
           "a bank within another must say what it 'holds', or be its one 'uniform' form");
    }
    bank.plain = parent->plain;
    bank.holds = parent->holds;
    parent->uniform_form = index;
  }
  record->index = index;
  PUSH(model->arena, model->banks, bank);
}

uint32_t bank_mask(Model *model, const Node *bank) {
  uint32_t index = record_from(model->generator, bank, RECORD_BANK)->index;
  return 1U << index | 1U << model->banks.items[index].uniform_form;
}

static void add_default_classes(Model *model, Record *record) {
  WeirBankInfo *bank = &model->banks.items[record->index];
  const Node *own = field_of(record, "regclass");
  if (!own && field_of(record, "parent")) {
    bank->first_class = model->banks.items[parent_bank(model, record)].first_class;
    bank->class_count = model->banks.items[parent_bank(model, record)].class_count;
    return;
  }
  bank->first_class = model->numbers.count;
  FOR_EACH_ITEM (Record *, class, model->generator->records[RECORD_CLASS]) {
    const WeirClassInfo *info = &model->classes.items[(*class)->index];
    if (own ? *class != record_from(model->generator, own, RECORD_CLASS)
            : !field_of(*class, "default") || info->bank != record->index)
      continue;
    if (own && info->bank != bank->storage) fail(model->generator, own->location, "this class is in another bank");
    uint32_t at = model->numbers.count;
    PUSH(model->arena, model->numbers, 0);
    for (; at > bank->first_class && model->classes.items[model->numbers.items[at - 1]].bits > info->bits; at--) {
      model->numbers.items[at] = model->numbers.items[at - 1];
    }
    model->numbers.items[at] = (*class)->index;
  }
  bank->class_count = model->numbers.count - bank->first_class;
}

// ---- Registers

static const WeirRegisterInfo *register_from(Model *model, const Node *node) {
  return &model->registers.items[record_from(model->generator, node, RECORD_REGISTER)->index];
}

static WeirRegisterInfo join_parts(Model *model, Node *list) {
  const Node *parts = flattened(model->generator, list);
  WeirRegisterInfo whole = {0};
  FOR_EACH_CHILD (part, parts) {
    const WeirRegisterInfo *info = register_from(model, part);
    if (!whole.bits) whole = (WeirRegisterInfo){.bank = info->bank, .offset = info->offset};
    if (info->offset != whole.offset + whole.bits)
      fail(model->generator, part->location, "a register's parts must be declared one after another");
    whole.bits += info->bits;
  }
  return whole;
}

static WeirRegisterInfo place_within(Model *model, const Record *record, const Node *outer, uint32_t bits) {
  WeirRegisterInfo info = *register_from(model, outer);
  uint32_t offset = number_field(model, record, "offset", 0, MAX_REGISTER_BITS);
  if (offset + bits > info.bits) fail(model->generator, outer->location, "the register does not fit within this one");
  WeirRegisterInfo part = {.bank = info.bank, .offset = info.offset + offset, .bits = bits};
  if (info.constant)
    part.constant =
        1 + add_constant(model, (uint64_t)((int64_t)model->constants.items[info.constant - 1] >> smaller(offset, 63)));
  return part;
}

// Register 0, which is none, keeps the end of the space that is in use.
static void add_register(Model *model, Record *record) {
  if (model->registers.count >= MAX_REGISTERS)
    fail(model->generator, record->location, "a target has at most %d registers", MAX_REGISTERS - 1);
  WeirRegisterInfo info = {.bits = number_field(model, record, "bits", 0, MAX_REGISTER_BITS)};
  if (field_of(record, "parts")) {
    info = join_parts(model, field_of(record, "parts"));
  } else if (field_of(record, "within")) {
    info = place_within(model, record, field_of(record, "within"), info.bits);
  } else {
    info.bank = parent_bank(model, record);
    info.offset = model->registers.items[0].offset;
    model->registers.items[0].offset += (info.bits + 31) / 32 * 32;
  }
  if (!info.bits) fail(model->generator, record->location, "a register needs 'bits' or 'parts'");
  const Node *constant = field_of(record, "constant");
  info.name = add_string(model, record->name + 1);
  info.encoding = number_field(model, record, "encoding", WEIR_NO_ENCODING, WEIR_NO_ENCODING - 1);
  if (constant) info.constant = 1 + add_constant(model, (uint64_t)integer_from(model->generator, constant));
  record->index = model->registers.count;
  PUSH(model->arena, model->registers, info);
}

static void add_subregister(Model *model, Record *record) {
  required_field(model, record, "bits");
  WeirSubregisterInfo info = {add_string(model, record->name),
                              number_field(model, record, "offset", 0, MAX_REGISTER_BITS),
                              number_field(model, record, "bits", 0, MAX_REGISTER_BITS)};
  record->index = model->subregisters.count;
  PUSH(model->arena, model->subregisters, info);
}

void build_registers(Model *model) {
  PUSH(model->arena, model->banks, (WeirBankInfo){0});
  PUSH(model->arena, model->registers, (WeirRegisterInfo){0});
  PUSH(model->arena, model->subregisters, (WeirSubregisterInfo){0});
  for_each_record(model, RECORD_BANK, add_bank);
  for_each_record(model, RECORD_REGISTER, add_register);
  for_each_record(model, RECORD_SUBREGISTER, add_subregister);
  build_classes(model);
  if (model->generator->errors.count) return;
  for_each_record(model, RECORD_BANK, add_default_classes);
  for (uint32_t pair = 0; pair < model->banks.count * model->banks.count; pair++) {
    PUSH(model->arena, model->crossings, (WeirCrossing){UNDECLARED, 0});
  }
}

// ---- Crossings

static uint32_t read_cost(Model *model, const Node *node) {
  if ((uint64_t)integer_from(model->generator, node) > MAX_COST)
    fail(model->generator, node->location, "a cost is from 0 to %d", MAX_COST);
  return (uint32_t)node->number;
}

void add_crossing(Model *model, const Node *node) {
  const Node *from =
      crossing_from(node)->kind == NODE_QUALIFIED ? child_at(crossing_from(node), 0) : crossing_from(node);
  uint32_t pair = record_from(model->generator, from, RECORD_BANK)->index * model->banks.count +
                  record_from(model->generator, crossing_to(node), RECORD_BANK)->index;
  WeirCrossing *crossing = &model->crossings.items[pair];
  if (crossing->kind != UNDECLARED) fail(model->generator, node->location, "this crossing is already declared");
  crossing->kind = crossing_cost(node) ? WEIR_BY_COPY : WEIR_IMPOSSIBLE;
  if (crossing_repair(node)) crossing->kind = WEIR_BY_REPAIR;
  if (crossing_cost(node)) crossing->cost = read_cost(model, crossing_cost(node));
}

// A uniform form crosses as its bank does, unless it says otherwise. Whatever is not declared is impossible.
void complete_crossings(Model *model) {
  const WeirBankInfo *banks = model->banks.items;
  WeirCrossing *crossings = model->crossings.items;
  uint32_t count = model->banks.count;
  for (uint32_t pair = 0; pair < count * count; pair++) {
    uint32_t from = pair / count, to = pair % count;
    if (crossings[pair].kind != UNDECLARED) continue;
    if (!from || !to || banks[from].plain == banks[to].plain) {
      crossings[pair] = (WeirCrossing){WEIR_BY_COPY, 0};
    } else if (banks[to].plain != to) {
      crossings[pair] = crossings[from * count + banks[to].plain];
    } else {
      crossings[pair] =
          banks[from].plain != from ? crossings[banks[from].plain * count + to] : (WeirCrossing){WEIR_IMPOSSIBLE, 0};
    }
  }
}

// ---- Mappings

static void add_mapping_entry(Model *model, Node *node, bool is_result) {
  bool has_policy = node->kind == NODE_QUALIFIED && node->children.count == 2 && !is_result;
  WeirMappingEntry entry = {0, has_policy ? read_policy(model, child_at(node, 1)) : WEIR_POLICY_ERROR};
  const Node *banks = flattened(model->generator, has_policy ? child_at(node, 0) : node);
  if (is_result ? banks->children.count != 1 : !banks->children.count) {
    fail(model->generator, node->location, is_result ? "a result has one bank" : "an input needs a bank");
  }
  FOR_EACH_CHILD (bank, banks) entry.banks |= bank_mask(model, bank);
  PUSH(model->arena, model->mapping_entries, entry);
}

static WeirMapping read_mapping(Model *model, const Node *node) {
  if (node->kind != NODE_MAPPING) fail(model->generator, node->location, "expected a mapping such as {bank <- bank}");
  WeirMapping mapping = {read_cost(model, mapping_cost(node)), 0, mapping_results(node)->children.count,
                         mapping_inputs(node)->children.count, false};
  uint32_t first = model->mapping_entries.count;
  FOR_EACH_CHILD (result, mapping_results(node)) add_mapping_entry(model, result, true);
  FOR_EACH_CHILD (input, mapping_inputs(node)) add_mapping_entry(model, input, false);
  SHARE_TAIL(model->arena, &model->entry_spans, model->mapping_entries, first, mapping.first_entry);
  return mapping;
}

uint32_t add_mappings(Model *model, Node *mappings) {
  const Node *list = flattened(model->generator, mappings);
  uint32_t first = model->mappings.count;
  if (!list->children.count) fail(model->generator, mappings->location, "expected a mapping such as {bank <- bank}");
  FOR_EACH_CHILD (mapping, list) PUSH(model->arena, model->mappings, read_mapping(model, mapping));
  model->mappings.items[model->mappings.count - 1].is_last = true;
  SHARE_TAIL(model->arena, &model->mapping_spans, model->mappings, first, first);
  return first;
}
