// What a host can learn of a target. Nothing here allocates or fails.
#include "runtime/api/context.h"
#include "runtime/ir/families.h"

// ---- Names

// Every named record starts with its name.
typedef struct Records {
  const void *items;
  size_t size;
  uint32_t count;
} Records;

static Records records_of(const WeirTarget *target, WeirTable table) {
#define RECORDS(name) ((Records){target->name, sizeof *target->name, target->count.name})
  switch (table) {
    case WEIR_PROCESSORS: return RECORDS(processors);
    case WEIR_FEATURES: return RECORDS(features);
    case WEIR_FACTS: return RECORDS(facts);
    case WEIR_OPCODES: return RECORDS(instructions);
    case WEIR_MASKS: return RECORDS(masks);
    case WEIR_REGISTERS: return RECORDS(registers);
    case WEIR_BANKS: return RECORDS(banks);
    case WEIR_CLASSES: return RECORDS(classes);
    case WEIR_SUBREGISTERS: return RECORDS(subregisters);
    case WEIR_MODIFIERS: return RECORDS(modifiers);
  }
  return (Records){NULL, 0, 0};
}

uint32_t weir_count(const WeirTarget *target, WeirTable table) { return records_of(target, table).count; }

const char *weir_name(const WeirTarget *target, WeirTable table, WeirId id) {
  Records records = records_of(target, table);
  return id < records.count
             ? target_string(target, *(const uint32_t *)((const char *)records.items + id * records.size))
             : NULL;
}

WeirId weir_find(const WeirTarget *target, WeirTable table, const char *name) {
  _Static_assert((WeirId)NOT_FOUND == WEIR_NO_ID, "the two mean the same");
  Records records = records_of(target, table);
  if (table == WEIR_OPCODES) return (WeirId)weir_find_instruction(target, weir_text(name));
  if (table == WEIR_REGISTERS) return (WeirId)weir_find_register(target, weir_text(name));
  return (WeirId)weir_find_record(target, records.items, records.count, records.size, weir_text(name));
}

WeirRuleView weir_view_rule(const WeirTarget *target, uint32_t rule) {
  if (rule >= target->program.rule_count) return (WeirRuleView){NULL, 0};
  return (WeirRuleView){rule_file(target, &target->program.rules[rule]), target->program.rules[rule].line};
}

WeirFactView weir_view_fact(const WeirContext *context, WeirId id) {
  const WeirTarget *target = context->subtarget.target;
  const WeirFactInfo *info = &target->facts[id];
  Fact fact = context->function ? context->function->facts[id] : (Fact){.number = target->constants[info->initial]};
  WeirFactForm form = info->kind == WEIR_FACT_REGISTER       ? WEIR_HOLDS_REGISTER
                      : info->kind == WEIR_FACT_STACK_OBJECT ? WEIR_HOLDS_STACK_OBJECT
                                                             : WEIR_HOLDS_NUMBER;
  return (WeirFactView){target_string(target, info->key), form, info->is_required, fact.is_changed, fact.number};
}

// ---- Instructions. A family's choices are in its members' names, and are no operands.

WeirOpcodeView weir_view_opcode(const WeirContext *context, WeirOpcode opcode) {
  const WeirTarget *target = context->subtarget.target;
  const WeirInstructionInfo *info = &target->instructions[opcode];
  return (WeirOpcodeView){info->properties, info->result_count, info->operand_count - weir_choice_count(target, opcode),
                          opcode < target->count.placements ? target->placements[opcode].bits / 8 : 0};
}

WeirDeclaredOperand weir_view_declared_operand(const WeirContext *context, WeirOpcode opcode, size_t index) {
  const WeirTarget *target = context->subtarget.target;
  const WeirInstructionInfo *info = &target->instructions[opcode];
  const WeirExtras *extras = &target->extras[info->extras];
  uint32_t choices = weir_choice_count(target, opcode),
           place = (uint32_t)index + (index < info->result_count ? 0 : choices);
  const WeirOperandInfo *declared = &target->operands[info->first_operand + place];
  WeirDeclaredOperand view = {target_string(target, declared->name),
                              declared->role == WEIR_ROLE_CLASS ? context->subtarget.classes[declared->detail] : 0, -1,
                              index < smaller(info->result_count, 32) && extras->early_clobbers >> index & 1};
  const uint32_t *ties = list_numbers(target, extras->ties);
  for (uint32_t at = 0; at < extras->ties.count; at++) {
    if (ties[at] == place) view.tied_to = (int32_t)(at % 2 ? ties[at - 1] : ties[at + 1] - choices);
  }
  return view;
}

size_t weir_encode(const WeirContext *context, WeirOpcode opcode, const int64_t *numbers, uint8_t *bytes) {
  const WeirTarget *target = context->subtarget.target;
  size_t size = weir_view_opcode(context, opcode).size;
  if (!size) return 0;
  const WeirField *field = &target->fields[target->placements[opcode].first_field];
  memset(bytes, 0, size);
  for (const WeirField *end = field + target->placements[opcode].field_count; field < end; field++) {
    uint64_t bits =
        field->operand == WEIR_CONSTANT_FIELD ? field->source : (uint64_t)numbers[field->operand] >> field->source;
    for (uint32_t bit = field->low; bit < field->low + field->width; bit++, bits >>= 1)
      bytes[bit / 8] |= (uint8_t)((bits & 1) << bit % 8);
  }
  return size;
}

// ---- Registers

WeirTuple weir_find_tuple(const WeirTarget *target, const char *name) {
  return tuple_of(weir_find_physical(target, weir_text(name)));
}

WeirRegisterView weir_view_register(const WeirContext *context, WeirId id) {
  const WeirTarget *target = context->subtarget.target;
  const WeirRegisterInfo *info = &target->registers[id];
  return (WeirRegisterView){info->bank, info->bits, info->encoding == WEIR_NO_ENCODING ? -1 : (int32_t)info->encoding,
                            info->constant != 0, info->constant ? target->constants[info->constant - 1] : 0};
}

static const WeirClassInfo *class_info(const WeirContext *context, WeirId id) {
  return &context->subtarget.target->classes[context->subtarget.classes[id]];
}

WeirClassView weir_view_class(const WeirContext *context, WeirId id) {
  const WeirClassInfo *info = class_info(context, id);
  return (WeirClassView){info->bank, info->bits, info->members.count};
}

static WeirTuple listed_tuple(const WeirTarget *target, WeirList list, size_t index) {
  uint32_t item = list_numbers(target, list)[index];
  return (WeirTuple){item & (uint32_t)low_mask(WEIR_TUPLE_SHIFT), 1 + (item >> WEIR_TUPLE_SHIFT)};
}

WeirTuple weir_class_member(const WeirContext *context, WeirId id, size_t index) {
  return listed_tuple(context->subtarget.target, class_info(context, id)->members, index);
}

WeirSubregisterView weir_view_subregister(const WeirContext *context, WeirId id) {
  const WeirSubregisterInfo *info = &context->subtarget.target->subregisters[id];
  return (WeirSubregisterView){info->offset, info->bits};
}

// The end of the last of the tuple's registers that holds the bit, or else the bit itself.
static uint32_t end_of_holder(const WeirTarget *target, WeirTuple tuple, uint32_t bit) {
  for (const WeirRegisterInfo *at = target->registers + tuple.first, *end = at + tuple.count; at < end; at++) {
    if (bit - at->offset < at->bits) bit = at->offset + at->bits;
  }
  return bit;
}

static bool holds_a_start(const WeirTarget *target, WeirTuple holder, WeirTuple other) {
  for (const WeirRegisterInfo *at = target->registers + other.first, *end = at + other.count; at < end; at++) {
    if (at->bits && end_of_holder(target, holder, at->offset) != at->offset) return true;
  }
  return false;
}

bool weir_overlap(const WeirContext *context, WeirTuple a, WeirTuple b) {
  return holds_a_start(context->subtarget.target, a, b) || holds_a_start(context->subtarget.target, b, a);
}

static bool is_preserved(const WeirTarget *target, WeirList preserved, const WeirRegisterInfo *info) {
  for (uint32_t bit = info->offset, before = UINT32_MAX; bit != before;) {
    before = bit;
    for (uint32_t index = 0; index < preserved.count; index++)
      bit = end_of_holder(target, listed_tuple(target, preserved, index), bit);
    if (bit >= info->offset + info->bits) return true;
  }
  return info->constant;
}

bool weir_clobbers(const WeirContext *context, WeirId mask, WeirTuple registers) {
  const WeirTarget *target = context->subtarget.target;
  for (uint32_t index = 0; index < registers.count; index++) {
    if (!is_preserved(target, target->masks[mask].registers, &target->registers[registers.first + index])) return true;
  }
  return false;
}
