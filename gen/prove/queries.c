#include "gen/prove/queries.h"

#include "gen/expand/operators.h"
#include "runtime/ir/tracing.h"

#define PATH (executor->path)
#define TERMS (executor->path->terms)
#define FUNCTION (executor->rewriter->function)

// ---- Integers, as runtime/engine/builtins_pure.c has them

static Term word(Terms *terms, uint64_t number) { return number_term(terms, 64, number); }
static Term widened(Terms *terms, Term term) { return resized_term(terms, term, 64, false); }

static Term low_ones(Terms *terms, Term count) {
  return not_term(terms, basic_term(terms, BASIC_SHL, word(terms, UINT64_MAX), count));
}

static Term extended_from(Terms *terms, Term a, Term bits) {
  Term others = basic_term(terms, BASIC_SUB, word(terms, 64), bits);
  Term extended = basic_term(terms, BASIC_ASHR, basic_term(terms, BASIC_SHL, a, others), others);
  return choice_term(terms, basic_term(terms, BASIC_BELOW, bits, word(terms, 64)), extended, a);
}

static Term negated_if(Terms *terms, Term condition, Term a) {
  return choice_term(terms, condition, basic_term(terms, BASIC_SUB, word(terms, 0), a), a);
}

static Term divided(Terms *terms, Basic basic, Term a, Term b) {
  Term signs[] = {part_term(terms, a, 63, 1), part_term(terms, b, 63, 1)};
  Term result = basic_term(terms, basic, negated_if(terms, signs[0], a), negated_if(terms, signs[1], b));
  result = negated_if(terms, basic == BASIC_UDIV ? basic_term(terms, BASIC_XOR, signs[0], signs[1]) : signs[0], result);
  Term overflows = both_terms(terms, equals_number(terms, a, UINT64_C(1) << 63), equals_number(terms, b, UINT64_MAX));
  return choice_term(terms, either_term(terms, equals_number(terms, b, 0), overflows), word(terms, 0), result);
}

static Term aligned_to(Terms *terms, Term a, Term b) {
  Term above = basic_term(terms, BASIC_ADD, basic_term(terms, BASIC_ADD, a, b), word(terms, UINT64_MAX));
  return choice_term(terms, equals_number(terms, b, 0), a,
                     basic_term(terms, BASIC_MUL, basic_term(terms, BASIC_UDIV, above, b), b));
}

Term arithmetic_on_terms(Terms *terms, uint32_t operation, Term a, Term b) {
  switch (operation) {
    case WEIR_OP_ADD: return basic_term(terms, BASIC_ADD, a, b);
    case WEIR_OP_SUBTRACT: return basic_term(terms, BASIC_SUB, a, b);
    case WEIR_OP_AND: return basic_term(terms, BASIC_AND, a, b);
    case WEIR_OP_OR: return basic_term(terms, BASIC_OR, a, b);
    case WEIR_OP_multiply: return basic_term(terms, BASIC_MUL, a, b);
    case WEIR_OP_divide: return divided(terms, BASIC_UDIV, a, b);
    case WEIR_OP_remainder: return divided(terms, BASIC_UREM, a, b);
    case WEIR_OP_exclusive_or: return basic_term(terms, BASIC_XOR, a, b);
    case WEIR_OP_shift_left: return basic_term(terms, BASIC_SHL, a, b);
    case WEIR_OP_shift_right: return basic_term(terms, BASIC_ASHR, a, b);
    case WEIR_OP_shift_right_logical: return basic_term(terms, BASIC_LSHR, a, b);
    case WEIR_OP_minimum: return choice_term(terms, basic_term(terms, BASIC_LESS, a, b), a, b);
    case WEIR_OP_maximum: return choice_term(terms, basic_term(terms, BASIC_LESS, b, a), a, b);
    case WEIR_OP_below: return widened(terms, basic_term(terms, BASIC_BELOW, a, b));
    case WEIR_OP_align_to: return aligned_to(terms, a, b);
    case WEIR_OP_low_mask: return low_ones(terms, a);
    case WEIR_OP_sign_extend: return extended_from(terms, a, b);
    case WEIR_OP_zero_extend: return both_terms(terms, a, low_ones(terms, b));
    case WEIR_OP_log2: return basic_term(terms, BASIC_SUB, word(terms, 63), basic_term(terms, BASIC_CTLZ, a, a));
    case WEIR_OP_trailing_zeros: return basic_term(terms, BASIC_CTTZ, a, a);
    case WEIR_OP_population: return basic_term(terms, BASIC_CTPOP, a, a);
    default: return NULL;
  }
}

// ---- Constants

static Term signed_part(Terms *terms, Term number, uint32_t offset, uint32_t width) {
  Term whole = resized_term(terms, number, larger(64, offset + width), true);
  return resized_term(terms, part_term(terms, whole, offset, width), 64, true);
}

Term constant_shadow(Path *path, const Function *function, Operand value) {
  if (!is_value(value) || !is_defined_by(function, value, G_CONSTANT)) return NULL;
  Term number = immediate_shadow(path, function, definition_of(function, value)->operands[1]);
  return number ? signed_part(path->terms, number, 0, smaller(64, bits_of(function, value))) : NULL;
}

static void set_constant(const Executor *executor, Operand value, Term number) {
  number = signed_part(TERMS, number, 0, smaller(64, bits_of(FUNCTION, value)));
  value_of(FUNCTION, value)->definition->operands[1] = shadowed_immediate(PATH, FUNCTION, number);
}

// The runtime makes a new constant of a slice of one, from the witness's bits.
static void shadow_slice(const Executor *executor, const Call *call, Operand whole, uint32_t offset, Operand part) {
  if (operand_index(part) < call->first_value || !is_defined_by(FUNCTION, part, G_CONSTANT)) return;
  uint32_t bits = bits_of(FUNCTION, whole);
  Place place = {as_use(whole), offset, smaller(bits_of(FUNCTION, part), bits - smaller(offset, bits))};
  weir_trace(FUNCTION, executor->rewriter->builder.before->block, &place, type_of(FUNCTION, part));
  Term number = constant_shadow(PATH, FUNCTION, place.value);
  if (number && place.width) set_constant(executor, part, signed_part(TERMS, number, place.offset, place.width));
}

static void shadow_built(const Executor *executor, const Call *call) {
  const Rewriter *rewriter = executor->rewriter;
  const uint64_t *arguments = call->arguments;
  if (call->builtin == WEIR_BUILTIN_constant)
    set_constant(executor, value_operand(call->first_value), call->slots[1].term);
  if (call->builtin == WEIR_BUILTIN_slice)
    shadow_slice(executor, call, arguments[0], (uint32_t)arguments[1], call->result);
  if (call->builtin == WEIR_BUILTIN_join && list_size(arguments[1]) == 1)
    shadow_slice(executor, call, list_items(rewriter, arguments[1])[0], 0, call->result);
  for (uint32_t index = 0; call->builtin == WEIR_BUILTIN_split && index < list_size(call->result); index++)
    shadow_slice(executor, call, arguments[0], index * weir_bits((WeirType)arguments[1]),
                 list_items(rewriter, call->result)[index]);
}

// ---- Values

static Term exactly_known(Terms *terms, Term number, uint32_t bits, bool is_of_signs) {
  if (!is_of_signs) return either_term(terms, not_term(terms, number), word(terms, ~low_mask(bits)));
  Term others = basic_term(terms, BASIC_XOR, number, basic_term(terms, BASIC_ASHR, number, word(terms, 63)));
  return basic_term(terms, BASIC_SUB, basic_term(terms, BASIC_CTLZ, others, others), word(terms, 64 - bits));
}

static Term known_bits(Executor *executor, const Call *call, bool is_of_signs) {
  Operand operand = call->arguments[0];
  WeirType type = type_of(FUNCTION, operand);
  uint32_t bits = weir_bits(type), value = drafted_value(executor, operand);
  if (!bits || bits > 64 || weir_is_vector(type) || operand_detail(operand)) return word(TERMS, call->result);
  Term number = constant_shadow(PATH, FUNCTION, operand);
  if (number) return exactly_known(TERMS, number, bits, is_of_signs);
  if (!value || is_defined_by(FUNCTION, operand, G_CONSTANT)) {
    if (!is_defined_by(FUNCTION, operand, G_CONSTANT))
      executor->gap = "it asks for the known bits of what it has built";
    return word(TERMS, call->result);
  }
  Term answer = is_of_signs ? input_between(PATH, input_name(INPUT_SIGN_BITS, value, 0), 1, bits)
                            : input_term(PATH, input_name(INPUT_KNOWN_ZEROS, value, 0), bits);
  bool is_new = true;
  FOR_EACH_ITEM (const Knowledge, earlier, executor->knowledge)
    is_new &= earlier->value != value || earlier->is_of_signs != is_of_signs;
  if (is_new) PUSH(PATH->arena, executor->knowledge, (Knowledge){value, is_of_signs, answer});
  executor->has_pretended = true;
  return answer->width < 64 ? pair_term(TERMS, answer, number_term(TERMS, 64 - bits, ~(Bits)0)) : answer;
}

// The root's result that this is, if the root could stay although that has no user; else -1.
static int32_t optional_result(const Executor *executor, Operand operand) {
  const Instruction *root = executor->rewriter->root;
  if (!drafted_value(executor, operand) || (root->result_count == 1 && !(root->state & STATE_PINNED))) return -1;
  for (uint32_t index = 0; index < root->result_count; index++) {
    if (operand_index(root->operands[index]) == operand_index(operand)) return (int32_t)index;
  }
  return -1;
}

static void drop_user(const Executor *executor, Operand result) {
  for (Instruction *at = executor->rewriter->root->next; at->opcode != SENTINEL; at = at->next) {
    if (at->opcode != FOREIGN_TARGET || operand_index(at->operands[0]) != operand_index(result)) continue;
    weir_erase(FUNCTION, at);
    return;
  }
}

static Term use_count(Executor *executor, const Call *call) {
  enum { MOST_RESULTS = 8, EXTRA_BITS = 16 };
  Operand operand = call->arguments[0];
  uint32_t value = drafted_value(executor, operand);
  int32_t result = optional_result(executor, operand);
  if (!value) return word(TERMS, call->result);
  if (result >= MOST_RESULTS) executor->gap = "it asks which of many results are used";
  if (result >= 0 && result < MOST_RESULTS && decide(PATH, input_term(PATH, input_name(INPUT_USES, value, 1), 1))) {
    drop_user(executor, operand);
    executor->unused_results |= 1U << result;
    executor->has_pretended = true;
    return word(TERMS, value_of(FUNCTION, operand)->uses);
  }
  Term others = input_term(PATH, input_name(INPUT_USES, value, 0), EXTRA_BITS);
  executor->has_pretended |= witnessed(PATH, others) != 0;
  return basic_term(TERMS, BASIC_ADD, widened(TERMS, others), word(TERMS, call->result));
}

// ---- Instructions

static Slot about_instruction(Executor *executor, const Call *call) {
  const Instruction *instruction = slot_instruction(call->arguments[0]);
  Slot slot = number_slot(word(TERMS, call->result));
  if (!instruction || !executor->drafted) return slot;
  bool is_root = instruction == executor->rewriter->root;
  slot.subject = is_root || !instruction->result_count ? 0 : drafted_value(executor, instruction->operands[0]);
  if (call->builtin == WEIR_BUILTIN_flags && (is_root || slot.subject)) slot.kind = SLOT_FLAGS;
  if (instruction->opcode != FOREIGN_TARGET || call->builtin == WEIR_BUILTIN_flags) return slot;
  if (call->builtin == WEIR_BUILTIN_opcode) slot.kind = SLOT_OPCODE;
  if (call->builtin != WEIR_BUILTIN_opcode)
    executor->gap = "it looks into a definition whose opcode it has not asked for";
  return slot;
}

// ---- Memory, symbols and facts

Term alignment_of(Path *path, const Function *function, const Memory *access) {
  Terms *terms = path->terms;
  Term base = access->identity ? find_shadow(path, function, SHADOW_ALIGNMENT, access->identity) : NULL;
  if (!base) return word(terms, weir_memory_align(access));
  if (!access->offset) return base;
  return arithmetic_on_terms(terms, WEIR_OP_minimum, base,
                             word(terms, UINT64_C(1) << trailing_zeros((uint64_t)access->offset)));
}

Term initial_fact(Path *path, const WeirTarget *target, uint32_t fact) {
  const WeirFactInfo *info = &target->facts[fact];
  Term usual = word(path->terms, target->constants[info->initial]);
  uint64_t name = input_name(INPUT_FACT, fact, 0);
  if (info->kind == WEIR_FACT_REGISTER || info->kind == WEIR_FACT_STACK_OBJECT) return usual;
  return basic_term(path->terms, BASIC_XOR,
                    widened(path->terms, input_term(path, name, info->kind == WEIR_FACT_INTEGER ? 32 : 1)), usual);
}

static Term fact_value(const Executor *executor, uint32_t fact) {
  if (fact >= FUNCTION->target->count.facts) return word(TERMS, 0);
  Term changed = find_shadow(PATH, FUNCTION, SHADOW_FACT, fact);
  return changed ? changed : initial_fact(PATH, FUNCTION->target, fact);
}

static uint32_t symbol_index(const Executor *executor, Operand reference) {
  return FUNCTION->references.items[operand_index(reference)].symbol;
}

static Term offset_of(const Executor *executor, Operand reference) {
  uint32_t index = operand_index(reference);
  return shadow_of(PATH, FUNCTION, SHADOW_OFFSET, index, (uint64_t)FUNCTION->references.items[index].offset);
}

static Operand relocated(const Executor *executor, const Call *call) {
  Term offset = basic_term(TERMS, BASIC_ADD, offset_of(executor, call->arguments[0]), call->slots[2].term);
  Operand reference = weir_reference(FUNCTION, symbol_index(executor, call->result), (int64_t)witnessed(PATH, offset));
  set_shadow(PATH, FUNCTION, SHADOW_OFFSET, operand_index(reference), offset);
  return with_index(call->result, operand_index(reference));
}

// The runtime would give two constants one symbol where only their witnesses are equal.
static Operand pooled(const Executor *executor, const Call *call) {
  Symbol symbol = *symbol_of(FUNCTION, call->result);
  uint32_t index = FUNCTION->symbols.count, bits = (uint32_t)call->arguments[0];
  PUSH(FUNCTION->arena, FUNCTION->symbols, symbol);
  set_shadow(PATH, FUNCTION, SHADOW_POOLED, index, signed_part(TERMS, call->slots[1].term, 0, smaller(bits, 64)));
  if (bits > 64) set_shadow(PATH, FUNCTION, SHADOW_POOLED_HIGH, index, call->slots[2].term);
  return weir_reference(FUNCTION, index, 0);
}

static Term about_symbol(const Executor *executor, const Call *call) {
  ShadowKind kind = call->builtin == WEIR_BUILTIN_symbol_flags     ? SHADOW_SYMBOL_FLAGS
                    : call->builtin == WEIR_BUILTIN_symbol_align   ? SHADOW_SYMBOL_ALIGN
                    : call->builtin == WEIR_BUILTIN_symbol_size    ? SHADOW_SYMBOL_SIZE
                    : call->builtin == WEIR_BUILTIN_symbol_address ? SHADOW_SYMBOL_ADDRESS
                    : call->builtin == WEIR_BUILTIN_recall         ? SHADOW_NOTE
                    : call->arguments[1]                           ? SHADOW_POOLED_HIGH
                                                                   : SHADOW_POOLED;
  return shadow_of(PATH, FUNCTION, kind, symbol_index(executor, call->arguments[0]), call->result);
}

static Term shuffle_element(const Executor *executor, const Call *call) {
  Operand mask = call->arguments[0];
  if (operand_kind(mask) != OPERAND_SHUFFLE || call->arguments[1] >= FUNCTION->words.items[operand_index(mask)])
    return NULL;
  return find_shadow(PATH, FUNCTION, SHADOW_SHUFFLE, operand_index(mask) + 1 + (uint32_t)call->arguments[1]);
}

// ---- The whole

uint32_t open_arguments(uint32_t builtin) {
  switch (builtin) {
    case WEIR_BUILTIN_constant:
    case WEIR_BUILTIN_set_fact:
    case WEIR_BUILTIN_remember: return 1 << 1;
    case WEIR_BUILTIN_relocate: return 1 << 2;
    case WEIR_BUILTIN_pool: return 1 << 1 | 1 << 2;
    default: return 0;
  }
}

bool needs_own_path(const Executor *executor, uint32_t builtin, const uint64_t *arguments) {
  return builtin == WEIR_BUILTIN_uses && optional_result(executor, arguments[0]) >= 0;
}

// NULL where the runtime's answer holds for all inputs.
static Term open_result(Executor *executor, const Call *call) {
  const uint64_t *arguments = call->arguments;
  switch (call->builtin) {
    case WEIR_BUILTIN_known_zeros:
    case WEIR_BUILTIN_sign_bits: return known_bits(executor, call, call->builtin == WEIR_BUILTIN_sign_bits);
    case WEIR_BUILTIN_uses: return use_count(executor, call);
    case WEIR_BUILTIN_memory_align: return alignment_of(PATH, FUNCTION, &FUNCTION->memories.items[arguments[0]]);
    case WEIR_BUILTIN_memory_flags:
      return find_shadow(PATH, FUNCTION, SHADOW_ACCESS_FLAGS, FUNCTION->memories.items[arguments[0]].identity);
    case WEIR_BUILTIN_memory_ordering:
      return find_shadow(PATH, FUNCTION, SHADOW_ORDERING, FUNCTION->memories.items[arguments[0]].identity);
    case WEIR_BUILTIN_symbol_offset: return offset_of(executor, arguments[0]);
    case WEIR_BUILTIN_symbol_flags:
    case WEIR_BUILTIN_symbol_align:
    case WEIR_BUILTIN_symbol_size:
    case WEIR_BUILTIN_symbol_address:
    case WEIR_BUILTIN_recall:
    case WEIR_BUILTIN_pooled_word: return about_symbol(executor, call);
    case WEIR_BUILTIN_shuffle_index: return shuffle_element(executor, call);
    case WEIR_BUILTIN_fact: return fact_value(executor, (uint32_t)arguments[0]);
    default: return NULL;
  }
}

Slot result_for_all(Executor *executor, const Call *call) {
  const uint64_t *arguments = call->arguments;
  switch (call->builtin) {
    case WEIR_BUILTIN_opcode:
    case WEIR_BUILTIN_flags:
    case WEIR_BUILTIN_memory:
    case WEIR_BUILTIN_input_count:
    case WEIR_BUILTIN_inputs: return about_instruction(executor, call);
    case WEIR_BUILTIN_relocate: return operand_slot(executor, relocated(executor, call));
    case WEIR_BUILTIN_pool: return operand_slot(executor, pooled(executor, call));
    case WEIR_BUILTIN_bank: inquire(executor, ASKS_BANK, drafted_value(executor, arguments[0]), 0); break;
    case WEIR_BUILTIN_is_divergent: inquire(executor, ASKS_UNIFORM, drafted_value(executor, arguments[0]), 0); break;
    case WEIR_BUILTIN_previous:
    case WEIR_BUILTIN_instruction_next: executor->gap = "it looks at the instructions around its root"; break;
    case WEIR_BUILTIN_set_fact:
      set_shadow(PATH, FUNCTION, SHADOW_FACT, (uint32_t)arguments[0], call->slots[1].term);
      break;
    case WEIR_BUILTIN_remember:
      set_shadow(PATH, FUNCTION, SHADOW_NOTE, symbol_index(executor, arguments[0]), call->slots[1].term);
      break;
    default: shadow_built(executor, call);
  }
  Term open = open_result(executor, call);
  if (open) return number_slot(open);
  return builtin_table[call->builtin].kinds[0] == 'v' ? operand_slot(executor, call->result)
                                                      : number_slot(word(TERMS, call->result));
}
