// Drafting an instruction from a case of its domain.
#include "gen/probe/drafts.h"
#include "gen/model/model.h"
#include "gen/probe/survey.h"

enum { MAX_DRAFTED_OPERANDS = 96, MAX_PARTS = 40 };

Function *new_probe(const Survey *survey, Context *context) {
  Function *probe = weir_function_new(context, &survey->configuration->subtarget);
  probe->name = weir_text("probe");
  weir_block_new(probe, NO_BLOCK);
  return probe;
}

Builder at_end(Function *probe) { return (Builder){probe, block_at(probe, 0)->sentinel, 0, 0}; }

Operand free_input(Function *probe, WeirType type, uint32_t bank) {
  return value_operand(weir_value_new(probe, type, bank));
}

WeirType case_type(const Signature *signature, const Case *chosen, uint32_t operand) {
  const DeclaredOperand *declared = &signature->operands.items[smaller(operand, signature->operands.count - 1)];
  if (signature->opcode == G_PHI) return chosen->types[0];
  if (declared->role == WEIR_ROLE_FIXED_TYPE) return declared->detail;
  return declared->role == WEIR_ROLE_TYPE_INDEX ? chosen->types[declared->detail] : WEIR_NO_TYPE;
}

// ---- Inputs that are no registers

// Each element comes from the one that is `step` further on than its neighbour's.
static Operand shuffle_mask(Function *draft, const Case *chosen, uint64_t step) {
  uint32_t length = weir_length(chosen->types[0]);
  uint64_t *elements = NEW_ARRAY(draft->arena, uint64_t, length);
  for (uint32_t index = 0; index < length; index++)
    elements[index] = (step / 2 + index * step) % (2 * (uint64_t)weir_length(chosen->types[1]));
  return weir_wide(draft, OPERAND_SHUFFLE, elements, length);
}

// The text is as MIR has it.
static Operand named_operand(Function *draft, const char *text) {
  if (!strncmp(text, "%bb.", 4)) return make_operand(OPERAND_BLOCK, 2);
  if (*text != '@' && *text != '%') return make_operand(OPERAND_TEXT, weir_text_new(draft, weir_text(text)));
  uint32_t symbol = weir_symbol_new(draft, weir_text(text));
  if (!strncmp(text, "%stack.", 7)) draft->symbols.items[symbol].flags = WEIR_SYMBOL_STACK;
  return weir_reference(draft, symbol, 0);
}

static Operand detail_operand(Function *draft, const Signature *signature, const DeclaredOperand *declared,
                              const Case *chosen, const Node *detail) {
  int64_t number = detail ? detail->number : 0;
  if (detail && detail->kind == NODE_STRING) return named_operand(draft, detail->text);
  if (declared->role == WEIR_ROLE_OTHER && detail) return shuffle_mask(draft, chosen, (uint64_t)number);
  if (signature->opcode == G_CONSTANT || signature->opcode == G_FCONSTANT)
    number = sign_extend((uint64_t)number, weir_bits(chosen->types[0]));
  return weir_immediate(draft, number);
}

// ---- Memory

static uint32_t add_access(Function *draft, const Case *chosen, WeirType type, WeirType address, uint32_t flags) {
  uint32_t bytes = (weir_bits(type) + 7) / 8, natural = 64 - leading_zeros(bytes - 1);
  Memory memory = {.type = type, .flags = flags, .space = weir_space(address) < 0 ? 0 : (uint32_t)weir_space(address)};
  memory.base_align_log2 = (uint8_t)(chosen->align ? trailing_zeros(chosen->align) : natural);
  memory.ordering = (uint8_t)chosen->ordering;
  return weir_memory_new(draft, memory);
}

static WeirType type_of_named(const Signature *signature, const Case *chosen, const char *name) {
  for (uint32_t index = signature->result_count; index < signature->operands.count; index++) {
    if (!strcmp(signature->operands.items[index].name, name)) return case_type(signature, chosen, index);
  }
  return WEIR_NO_TYPE;
}

static WeirType address_type(const Signature *signature, const Case *chosen) {
  WeirType address = type_of_named(signature, chosen, "$address");
  for (uint32_t index = signature->result_count; index < signature->operands.count && !address; index++) {
    if (weir_is_pointer(case_type(signature, chosen, index))) address = case_type(signature, chosen, index);
  }
  return address;
}

// An operation on a range of bytes writes where `$to` points, and reads where `$from` does.
static uint32_t add_accesses(Function *draft, const Signature *signature, const Case *chosen) {
  WeirType to = type_of_named(signature, chosen, "$to"), from = type_of_named(signature, chosen, "$from");
  if (!to) {
    uint32_t flags = (signature->properties & WEIR_IS_LOADS ? WEIR_MEMORY_LOAD : 0U) |
                     (signature->properties & WEIR_IS_STORES ? WEIR_MEMORY_STORE : 0U);
    WeirType type = chosen->accessed || !signature->operands.count ? chosen->accessed : case_type(signature, chosen, 0);
    return add_access(draft, chosen, type ? type : weir_scalar(32), address_type(signature, chosen), flags);
  }
  uint32_t first = add_access(draft, chosen, weir_scalar(8), to, WEIR_MEMORY_STORE);
  draft->memories.items[first].has_next = weir_is_pointer(from);
  if (weir_is_pointer(from)) add_access(draft, chosen, weir_scalar(8), from, WEIR_MEMORY_LOAD);
  return first;
}

// ---- Instructions

static uint32_t part_count(WeirType whole, WeirType part) {
  if (weir_is_vector(whole) && weir_is_scalar(part) && weir_bits(part) > weir_element_bits(whole))
    return weir_length(whole);
  return part ? larger(1, smaller(MAX_PARTS, weir_bits(whole) / weir_bits(part))) : 0;
}

// Inputs that repeat are the parts of the result, and results that repeat those of the input.
static uint32_t drafted_inputs(const Signature *signature, const Case *chosen) {
  uint32_t declared = signature->operands.count - signature->result_count;
  if (signature->opcode == G_PHI) return 2;
  if (!(signature->properties & WEIR_IS_VARIADIC)) return smaller(declared, MAX_PARTS);
  bool is_join = signature->result_count == 1 && declared == 1;
  return is_join ? part_count(case_type(signature, chosen, 0), case_type(signature, chosen, 1))
                 : smaller(declared - 1, MAX_PARTS);
}

Instruction *draft_instruction(const Survey *survey, Function *draft, uint32_t opcode, const Case *chosen,
                               InputMaker *maker, void *user) {
  const Signature *signature = &survey->model->signatures.items[opcode];
  Operand operands[MAX_DRAFTED_OPERANDS];
  uint32_t results = signature->result_count, details = 0;
  if (signature->properties & WEIR_IS_VARIADIC_RESULTS) results--;
  if (opcode == G_UNMERGE_VALUES)
    results = smaller(MAX_PARTS, weir_bits(chosen->types[1]) / weir_bits(chosen->types[0]));
  uint32_t count = results;
  for (uint32_t index = 0; index < drafted_inputs(signature, chosen); index++) {
    uint32_t place = smaller(signature->result_count + index, signature->operands.count - 1);
    WeirType type = case_type(signature, chosen, place);
    Operand usual = type ? 0
                         : detail_operand(draft, signature, &signature->operands.items[place], chosen,
                                          chosen->details[details++ % MAX_CASE_DETAILS]);
    operands[count++] = maker ? maker(user, index, type, usual) : type ? free_input(draft, type, 0) : usual;
    if (opcode == G_PHI) operands[count++] = make_operand(OPERAND_BLOCK, index);
  }
  for (uint32_t index = 0; index < results; index++) {
    WeirType type = case_type(signature, chosen, smaller(index, signature->result_count - 1));
    operands[index] = free_input(draft, type ? type : weir_scalar(survey->target->word_bits), 0);
  }
  Builder builder = at_end(draft);
  Instruction *instruction = weir_emit(&builder, opcode, results, operands, count);
  if (signature->properties & (WEIR_IS_LOADS | WEIR_IS_STORES))
    weir_set_memory(draft, instruction, add_accesses(draft, signature, chosen));
  return instruction;
}
