// Reading a function. Nothing here allocates, formats or fails.
#include "runtime/api/context.h"
#include "runtime/ir/families.h"

_Static_assert((int)WEIR_NAME_SIZE == (int)MAX_NAME_SIZE, "a view holds any member's name");

static const Block *find_block(const WeirContext *context, WeirBlock block) {
  return context->function && block < context->function->blocks.count ? block_at(context->function, block) : NULL;
}

WeirBlock weir_next_block(const WeirContext *context, WeirBlock block) {
  if (block == WEIR_NO_BLOCK) return find_block(context, 0) ? 0 : WEIR_NO_BLOCK;
  return find_block(context, block) ? find_block(context, block)->next_in_layout : WEIR_NO_BLOCK;
}

WeirEdge weir_view_edge(const WeirContext *context, WeirBlock block, size_t index) {
  const Block *from = find_block(context, block);
  if (!from || index >= from->successors.count) return (WeirEdge){WEIR_NO_BLOCK, 0};
  return (WeirEdge){from->successors.items[index].block, from->successors.items[index].probability};
}

WeirBlock weir_successor(const WeirContext *context, WeirBlock block, size_t index) {
  return weir_view_edge(context, block, index).block;
}

WeirTuple weir_view_live_in(const WeirContext *context, WeirBlock block, size_t index) {
  const Block *found = find_block(context, block);
  return tuple_of(found && index < found->live_ins.count ? found->live_ins.items[index] : 0);
}

const WeirInstruction *weir_next_instruction(const WeirContext *context, WeirBlock block,
                                             const WeirInstruction *instruction) {
  if (!find_block(context, block)) return NULL;
  const Instruction *next =
      (instruction ? (const Instruction *)instruction : find_block(context, block)->sentinel)->next;
  return next->opcode == SENTINEL ? NULL : (const WeirInstruction *)next;
}

// ---- Instructions. A family's choices are in its name, and a foreign instruction's name is no operand either.

static inline uint32_t choice_count(const Function *function, const Instruction *instruction) {
  if (LIKELY(!has_property(function, instruction, WEIR_IS_FAMILY))) return 0;
  return smaller(input_count(instruction), weir_choice_count(function->target, instruction->opcode));
}

static inline const Foreign *foreign_name(const Function *function, const Instruction *instruction) {
  if (LIKELY(!is_foreign_opcode(instruction->opcode))) return NULL;
  return &function->texts.items[operand_index(instruction->operands[instruction->operand_count - 1])];
}

ALWAYS_INLINE WeirPlainInstruction read_head(const Function *function, const Instruction *instruction) {
  const Foreign *foreign = foreign_name(function, instruction);
  uint32_t accesses = 0;
  while (instruction->memory && function->memories.items[instruction->memory + accesses++].has_next) continue;
  return (WeirPlainInstruction){
      .opcode = foreign ? 0 : instruction->opcode,
      .identity = foreign ? foreign->identity : 0,
      .result_count = instruction->result_count,
      .operand_count = instruction->operand_count - choice_count(function, instruction) - (foreign != NULL),
      .access_count = accesses,
      .flags = instruction->flags & ((1U << FIRST_HOST_FLAG) - 1),
      .mark = instruction->origin,
      .is_original = !instruction->depth};
}

// NOLINTBEGIN(bugprone-macro-parentheses): a function that took the view's address would make the compiler copy it
#define FILL_VIEW(view, target, head)               \
  view.opcode = head.opcode;                        \
  view.encoding = encoding_of(target, head.opcode); \
  view.result_count = head.result_count;            \
  view.operand_count = head.operand_count;          \
  view.access_count = head.access_count;            \
  view.flags = head.flags;                          \
  view.mark = head.mark
// NOLINTEND(bugprone-macro-parentheses)

static inline int32_t encoding_of(const WeirTarget *target, uint32_t opcode) {
  bool has_one = opcode < target->count.placements && target->placements[opcode].encoding != WEIR_NO_ENCODING;
  return has_one ? (int32_t)target->placements[opcode].encoding : -1;
}

OUT_OF_LINE WeirInstructionView view_any_instruction(const Function *function, const Instruction *instruction) {
  WeirPlainInstruction head = read_head(function, instruction);
  WeirInstructionView view = {0};
  FILL_VIEW(view, function->target, head);
  if (has_property(function, instruction, WEIR_IS_FAMILY) && weir_member_name(function, instruction, view.name))
    return view;
  const char *name = head.opcode ? target_string(function->target, info_of(function, instruction)->name)
                                 : foreign_name(function, instruction)->text.start;
  strncpy(view.name, name, sizeof view.name - 1);
  return view;
}

static inline bool has_zero_byte(uint64_t word) {
  return (word - UINT64_C(0x0101010101010101)) & ~word & UINT64_C(0x8080808080808080);
}

// Nearly every name is short, and is copied in a few words with whatever follows it in the table.
WeirInstructionView weir_view_instruction(const WeirContext *context, const WeirInstruction *instruction) {
  const Function *function = context->function;
  const Instruction *seen = (const Instruction *)instruction;
  uint64_t words[WEIR_STRING_PADDING / sizeof(uint64_t)];
  memcpy(words, target_string(function->target, info_of(function, seen)->name), sizeof words);
  bool is_short =
      has_zero_byte(words[0]) || has_zero_byte(words[1]) || has_zero_byte(words[2]) || has_zero_byte(words[3]);
  if (UNLIKELY(!is_short || is_foreign_opcode(seen->opcode) || has_property(function, seen, WEIR_IS_FAMILY)))
    return view_any_instruction(function, seen);
  WeirPlainInstruction head = read_head(function, seen);
  WeirInstructionView view;
  FILL_VIEW(view, function->target, head);
  memcpy(view.name, words, sizeof words);
  return view;
}

// ---- Operands, by number

static const uint8_t public_kinds[] = {[OPERAND_REGISTER] = WEIR_REGISTER,
                                       [OPERAND_FOREIGN] = WEIR_TEXT,
                                       [OPERAND_IMMEDIATE] = WEIR_NUMBER,
                                       [OPERAND_WIDE] = WEIR_NUMBER,
                                       [OPERAND_BLOCK] = WEIR_LABEL,
                                       [OPERAND_SYMBOL] = WEIR_SYMBOL,
                                       [OPERAND_SUBREGISTER] = WEIR_SUBREGISTER,
                                       [OPERAND_OPCODE] = WEIR_TEXT,
                                       [OPERAND_SHUFFLE] = WEIR_SHUFFLE,
                                       [OPERAND_TEXT] = WEIR_TEXT,
                                       [OPERAND_MASK] = WEIR_TEXT,
                                       [OPERAND_NAME] = WEIR_TEXT,
                                       [OPERAND_VALUE] = WEIR_VALUE};

static inline uint16_t public_flags(Operand operand) {
  return (uint16_t)(operand >> OPERAND_FLAG_SHIFT & PUBLIC_OPERAND_FLAGS);
}

OUT_OF_LINE void read_other(const Function *function, Operand operand, WeirPlainOperand *plain) {
  OperandKind kind = operand_kind(operand);
  *plain = (WeirPlainOperand){kind == OPERAND_MASK ? WEIR_MASK : public_kinds[kind], 0, operand_index(operand),
                              operand_detail(operand), 0};
  if (is_any_register(operand)) plain->flags = public_flags(operand);
  if (plain->flags & WEIR_OPERAND_TIED) {
    plain->number = plain->detail;
    plain->detail = 0;
  }
  if (kind == OPERAND_VALUE) {
    plain->id = operand_index(operand = resolve(function, operand)) - 1;
    if (operand & OPERAND_DEBUG && !value_of(function, operand)->definition)
      *plain = (WeirPlainOperand){.kind = WEIR_REGISTER, .flags = plain->flags};
  } else if (kind == OPERAND_REGISTER) {
    plain->detail = tuple_of(operand).count;
  } else if (kind == OPERAND_WIDE) {
    *plain = (WeirPlainOperand){.kind = WEIR_NUMBER, .number = integer_of(function, operand)};
  } else if (kind == OPERAND_SYMBOL) {
    plain->number = function->references.items[plain->id].offset;
    plain->id = function->references.items[plain->id].symbol;
  } else if ((kind == OPERAND_TEXT || kind == OPERAND_FOREIGN) && function->texts.items[plain->id].has_identity) {
    plain->kind = WEIR_FOREIGN;
    plain->id = function->texts.items[plain->id].identity;
  }
}

ALWAYS_INLINE void read_operand(const Function *function, Operand operand, WeirPlainOperand *plain) {
  if ((operand & (OPERAND_VALUE | OPERAND_DEBUG | OPERAND_TIED)) == OPERAND_VALUE) {
    *plain = (WeirPlainOperand){WEIR_VALUE, public_flags(operand), operand_index(resolve(function, operand)) - 1,
                                operand_detail(operand), 0};
  } else if (operand_kind(operand) == OPERAND_IMMEDIATE) {
    *plain = (WeirPlainOperand){.kind = WEIR_NUMBER, .number = small_number(operand)};
  } else {
    read_other(function, operand, plain);
  }
}

static bool is_unchanged(const Function *function, const Instruction *instruction) {
  if (instruction->state & STATE_EDITED) return false;
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    Operand operand = instruction->operands[index];
    if (!is_value(operand)) continue;
    if (value_of(function, operand)->forward || (operand & OPERAND_DEBUG && !value_of(function, operand)->definition))
      return false;
  }
  return true;
}

WeirPlainInstruction weir_read_instruction(const WeirContext *context, const WeirInstruction *instruction,
                                           WeirPlainOperand *operands, size_t room) {
  const Function *function = context->function;
  const Instruction *seen = (const Instruction *)instruction;
  WeirPlainInstruction head = read_head(function, seen);
  size_t choices = choice_count(function, seen), count = room < head.operand_count ? room : head.operand_count;
  for (size_t index = 0; index < count; index++)
    read_operand(function, seen->operands[index < head.result_count ? index : index + choices], &operands[index]);
  head.is_unchanged = head.is_original && is_unchanged(function, seen);
  return head;
}

uint32_t weir_value_count(const WeirContext *context) {
  return context->function ? context->function->values.count - 1 : 0;
}

WeirValueView weir_view_value(const WeirContext *context, WeirId value) {
  const Value *seen = &context->function->values.items[value + 1];
  return (WeirValueView){seen->type, seen->bank, seen->register_class, seen->definition && !seen->forward,
                         seen->flags & VALUE_DIVERGENT};
}

WeirSymbolView weir_view_symbol(const WeirContext *context, WeirId symbol) {
  const Symbol *seen = &context->function->symbols.items[symbol];
  WeirSymbolView view = {
      {seen->name.start, seen->size, seen->align, seen->flags, 0}, seen->is_made, seen->identity, {0, 0}};
  for (uint32_t word = 0; word < COUNT_OF(view.contents) && seen->flags & WEIR_SYMBOL_POOLED; word++)
    view.contents[word] = weir_immediate_bits(context->function, seen->address, 64 * word);
  return view;
}

// ---- Operands, by name

static const char *name_or_null(const WeirTarget *target, uint32_t index, uint32_t name) {
  return index ? target_string(target, name) : NULL;
}

static void view_physical(const WeirTarget *target, Operand operand, WeirOperandView *view) {
  const WeirRegisterInfo *info = &target->registers[operand_index(operand)];
  view->bank = name_or_null(target, info->bank, target->banks[info->bank].name);
  view->name = name_or_null(target, operand_index(operand), info->name);
  view->number = tuple_of(operand).count;
}

ALWAYS_INLINE WeirOperandView view_value(const Function *function, Operand operand, uint32_t part) {
  const WeirTarget *target = function->target;
  const Value *value = value_of(function, operand);
  // With every field named, the compiler does not clear the whole first.
  return (WeirOperandView){
      .kind = WEIR_VALUE,
      .is_written = operand & OPERAND_DEFINES,
      .is_implicit = operand & OPERAND_IMPLICIT,
      .number = operand_index(operand) - 1,
      .name = value->register_class ? target_string(target, target->classes[value->register_class].name) : NULL,
      .type = value->type,
      .bank = value->bank ? target_string(target, target->banks[value->bank].name) : NULL,
      .subregister = UNLIKELY(part) ? target_string(target, target->subregisters[part].name) : NULL,
      .is_divergent = value->flags & VALUE_DIVERGENT,
      .symbol = {NULL, 0, 0, 0, 0},
      .words = NULL,
      .word_count = 0};
}

static void view_words(const Function *function, Operand operand, uint32_t first, WeirOperandView *view) {
  if (operand_kind(operand) == OPERAND_IMMEDIATE) return;
  view->words = &function->words.items[operand_index(operand) + 1 + first];
  view->word_count = function->words.items[operand_index(operand)] - first;
}

static void view_symbol(const Function *function, Operand operand, WeirOperandView *view) {
  const Reference *reference = &function->references.items[operand_index(operand)];
  const Symbol *symbol = &function->symbols.items[reference->symbol];
  view->symbol = (WeirSymbol){symbol->name.start, symbol->size, symbol->align, symbol->flags, reference->offset};
  view->name =
      name_or_null(function->target, operand_detail(operand), function->target->modifiers[operand_detail(operand)]);
  if (symbol->flags & WEIR_SYMBOL_POOLED) view_words(function, symbol->address, 0, view);
}

OUT_OF_LINE WeirOperandView view_other(const Function *function, Operand operand) {
  const WeirTarget *target = function->target;
  WeirOperandView view = {.kind = public_kinds[operand_kind(operand)]};
  view.is_written = is_any_register(operand) && operand & OPERAND_DEFINES;
  view.is_implicit = is_any_register(operand) && operand & OPERAND_IMPLICIT;
  switch (operand_kind(operand)) {
    case OPERAND_REGISTER: view_physical(target, operand, &view); break;
    case OPERAND_IMMEDIATE:
    case OPERAND_WIDE:
      view.number = integer_of(function, operand);
      view_words(function, operand, 1, &view);
      break;
    case OPERAND_BLOCK: view.number = operand_index(operand); break;
    case OPERAND_SYMBOL: view_symbol(function, operand, &view); break;
    case OPERAND_SUBREGISTER:
      view.name = target_string(target, target->subregisters[operand_index(operand)].name);
      break;
    case OPERAND_OPCODE: view.name = target_string(target, target->instructions[operand_index(operand)].name); break;
    case OPERAND_MASK: view.name = target_string(target, target->masks[operand_index(operand)].name); break;
    case OPERAND_SHUFFLE: view_words(function, operand, 0, &view); break;
    default: view.name = function->texts.items[operand_index(operand)].text.start;
  }
  return view;
}

OUT_OF_LINE WeirOperandView view_any_operand(const Function *function, const Instruction *instruction, size_t index) {
  Operand operand =
      instruction->operands[index < instruction->result_count ? index : index + choice_count(function, instruction)];
  if (!is_value(operand)) return view_other(function, operand);
  return view_value(function, resolve(function, operand), operand & OPERAND_TIED ? 0 : operand_detail(operand));
}

WeirOperandView weir_view_operand(const WeirContext *context, const WeirInstruction *instruction, size_t index) {
  const Function *function = context->function;
  const Instruction *seen = (const Instruction *)instruction;
  Operand operand = seen->operands[index];
  bool is_whole_value =
      ((uint32_t)operand & ~(uint32_t)OPERAND_DEFINES) == OPERAND_VALUE && !value_of(function, operand)->forward;
  if (UNLIKELY(!is_whole_value || has_property(function, seen, WEIR_IS_FAMILY)))
    return view_any_operand(function, seen, index);
  return view_value(function, operand & ~(Operand)OPERAND_IMPLICIT, 0);
}

// ---- Accesses and facts

WeirPlacedAccess weir_read_access(const WeirContext *context, const WeirInstruction *instruction, size_t index) {
  const Memory *memory = &context->function->memories.items[((const Instruction *)instruction)->memory + index];
  WeirAccess access = {memory->type, memory->space, 1U << smaller(memory->base_align_log2, 31), memory->flags,
                       memory->ordering};
  return (WeirPlacedAccess){access, memory->scope, memory->identity, memory->offset};
}

WeirAccess weir_view_access(const WeirContext *context, const WeirInstruction *instruction, size_t index) {
  const Memory *memory = &context->function->memories.items[((const Instruction *)instruction)->memory + index];
  return (WeirAccess){memory->type, memory->space, weir_memory_align(memory), memory->flags, memory->ordering};
}

uint64_t weir_fact(const WeirContext *context, const char *name) {
  int32_t index = FIND_RECORD(context->subtarget.target, facts, weir_text(name));
  return index == NOT_FOUND || !context->function ? 0 : context->function->facts[index].number;
}
