// Making operands.
#include "runtime/api/context.h"
#include "runtime/ir/emit.h"

static const WeirOperand no_operand = {0};

COLD static WeirOperand refused(WeirContext *context, WeirStatus status, const char *problem, const char *name) {
  weir_refuse(context, status, "%s%s", problem, name);
  return no_operand;
}

// ---- Values

static inline WeirOperand push_value(Function *function, WeirType type, uint32_t type_index, uint32_t bank) {
  function->values.items[function->values.count] =
      (Value){.type = type, .bank = (uint8_t)bank, .type_index = (uint8_t)type_index};
  return (WeirOperand){value_operand(function->values.count++)};
}

OUT_OF_LINE WeirOperand add_value(WeirContext *context, WeirType type, uint32_t bank, bool has_class) {
  if (!HAS_ROOM_IN(context, values, 1)) return no_operand;
  if ((type || !has_class) && !is_valid_type(context->subtarget.target, type))
    return refused(context, WEIR_ILL_FORMED, "a type has no bits, or is a pointer that the target does not declare",
                   "");
  return push_value(context->function, type, named_type_index(context->subtarget.target, type), bank);
}

// A type that the description names needs no check.
WeirOperand weir_value(WeirContext *context, WeirType type) {
  Function *function = context->building;
  uint32_t type_index = named_type_index(context->subtarget.target, type);
  if (UNLIKELY(!function || !type_index || function->values.count == function->values.capacity))
    return add_value(context, type, 0, false);
  return push_value(function, type, type_index, 0);
}

WeirOperand weir_placed_value(WeirContext *context, WeirType type, WeirId bank, WeirId register_class) {
  const WeirTarget *target = context->subtarget.target;
  if (bank >= target->count.banks || register_class >= target->count.classes)
    return refused(context, WEIR_UNKNOWN_NAME, "a value has a bank or a class that the target does not declare", "");
  WeirOperand value =
      add_value(context, type, register_class ? target->classes[register_class].bank : bank, register_class != 0);
  if (value.opaque)
    value_of(context->function, value.opaque)->register_class = context->subtarget.classes[register_class];
  return value;
}

WeirOperand weir_foreign_value(WeirContext *context, WeirType type, WeirForeign register_class) {
  WeirOperand name = weir_foreign_operand(context, register_class, false), value = add_value(context, type, 0, true);
  if (value.opaque) value_of(context->function, value.opaque)->foreign_class = operand_index(name.opaque);
  return value;
}

// ---- Registers

WeirOperand weir_tuple(WeirTuple registers) {
  if (!registers.count) return no_operand;
  return (WeirOperand){
      with_detail(make_operand(OPERAND_REGISTER, registers.first), smaller(registers.count - 1, UINT16_MAX))};
}

WeirOperand weir_register(WeirContext *context, const char *name) {
  Operand found = weir_find_physical(context->subtarget.target, weir_text(name));
  return found ? (WeirOperand){found}
               : refused(context, WEIR_UNKNOWN_NAME, "there is no register ", weir_text(name).start);
}

WeirOperand weir_implicit(WeirOperand physical, bool is_written) {
  if (is_physical(physical.opaque)) physical.opaque |= OPERAND_IMPLICIT | (is_written ? OPERAND_DEFINES : 0);
  return physical;
}

WeirOperand weir_with_flags(WeirOperand operand, uint32_t flags, uint32_t detail) {
  if (!is_any_register(operand.opaque)) return operand;
  operand.opaque |= (flags & PUBLIC_OPERAND_FLAGS) << OPERAND_FLAG_SHIFT;
  if (is_value(operand.opaque) || flags & WEIR_OPERAND_TIED)
    operand.opaque = with_detail(operand.opaque, smaller(detail, UINT16_MAX));
  return operand;
}

WeirOperand weir_mask(WeirId mask) { return (WeirOperand){make_operand(OPERAND_MASK, mask)}; }
WeirOperand weir_subregister(WeirId subregister) {
  return (WeirOperand){make_operand(OPERAND_SUBREGISTER, subregister)};
}

WeirOperand weir_foreign_operand(WeirContext *context, WeirForeign operand, bool is_register) {
  if (!HAS_ROOM_IN(context, texts, 1)) return no_operand;
  Function *function = context->function;
  function->texts.items[function->texts.count] = (Foreign){weir_text(operand.text), operand.identity, true};
  return (WeirOperand){make_operand(is_register ? OPERAND_FOREIGN : OPERAND_TEXT, function->texts.count++)};
}

// ---- Numbers

WeirOperand weir_number(WeirContext *context, int64_t number) {
  if (fits_immediate(number)) return (WeirOperand){small_immediate(number)};
  return weir_long_number(context, (const uint64_t[]){(uint64_t)number}, 1);
}

WeirOperand weir_long_number(WeirContext *context, const uint64_t *words, size_t count) {
  if (may_build(context) && (!count || count > MOST_WORDS))
    return refused(context, WEIR_ILL_FORMED, "a number has no words, or more than any type", "");
  if (!HAS_ROOM_IN(context, words, 1 + count)) return no_operand;
  return (WeirOperand){weir_wide(context->function, OPERAND_WIDE, words, (uint32_t)count)};
}

WeirOperand weir_label(WeirBlock block) { return (WeirOperand){make_operand(OPERAND_BLOCK, block)}; }

WeirOperand weir_shuffle_mask(WeirContext *context, const int32_t *elements, size_t count) {
  if (may_build(context) && (!count || count > WEIR_MAX_VECTOR_LENGTH))
    return refused(context, WEIR_ILL_FORMED, "a mask has no elements, or more than any vector", "");
  if (!HAS_ROOM_IN(context, words, 1 + count)) return no_operand;
  Function *function = context->function;
  Operand mask = make_operand(OPERAND_SHUFFLE, function->words.count);
  function->words.items[function->words.count++] = count;
  for (size_t index = 0; index < count; index++)
    function->words.items[function->words.count++] = elements[index] < 0 ? UINT64_MAX : (uint64_t)elements[index];
  return (WeirOperand){mask};
}

// ---- Symbols

WeirOperand weir_new_symbol(WeirContext *context, const WeirSymbol *symbol, uint64_t address, uint32_t identity) {
  if (!HAS_ROOM_IN(context, symbols, 1) || !HAS_ROOM_IN(context, references, 1)) return no_operand;
  if (symbol->flags & WEIR_SYMBOL_POOLED) return refused(context, WEIR_ILL_FORMED, "only rules pool constants", "");
  Function *function = context->function;
  uint32_t index = weir_symbol_new(function, weir_text(symbol->name));
  Symbol *added = &function->symbols.items[index];
  added->size = symbol->size;
  added->align = larger(1, symbol->align);
  added->flags = symbol->flags;
  added->address = address;
  added->identity = identity;
  added->is_bare = true;
  if (symbol->flags & WEIR_SYMBOL_STACK) added->number = function->stack_object_count++;
  return (WeirOperand){weir_reference(function, index, symbol->offset)};
}

WeirOperand weir_relocate(WeirContext *context, WeirOperand symbol, int64_t offset, WeirId modifier) {
  if (!HAS_ROOM_IN(context, references, 1)) return no_operand;
  Function *function = context->function;
  if (operand_kind(symbol.opaque) != OPERAND_SYMBOL || operand_index(symbol.opaque) >= function->references.count ||
      modifier >= function->target->count.modifiers)
    return refused(context, WEIR_ILL_FORMED,
                   "only a symbol of this function can be relocated, with a modifier of the target", "");
  return (WeirOperand){with_detail(
      weir_reference(function, function->references.items[operand_index(symbol.opaque)].symbol, offset), modifier)};
}

static uint32_t *symbol_slot(const WeirContext *context, const char *name) {
  for (uint32_t slot = hash_text(weir_text(name));; slot++) {
    uint32_t *entry = &context->symbol_slots[slot & (context->symbol_capacity - 1)];
    if (!*entry || weir_text_is(context->function->symbols.items[*entry - 1].name, name)) return entry;
  }
}

static bool has_room_for_name(WeirContext *context) {
  const uint32_t *old = context->symbol_slots, capacity = context->symbol_capacity, wanted = larger(64, 4 * capacity);
  if (2 * context->named_count < capacity) return true;
  if (!has_room(context, wanted * sizeof *old)) return false;
  context->symbol_slots = NEW_ARRAY(context->function->arena, uint32_t, wanted);
  context->symbol_capacity = wanted;
  for (uint32_t slot = 0; slot < capacity; slot++) {
    if (old[slot]) *symbol_slot(context, context->function->symbols.items[old[slot] - 1].name.start) = old[slot];
  }
  return true;
}

WeirOperand weir_symbol(WeirContext *context, const WeirSymbol *symbol) {
  if (may_build(context) && (!symbol->name || symbol->flags & WEIR_SYMBOL_POOLED))
    return refused(context, WEIR_ILL_FORMED, "a symbol needs a name, and only rules pool constants", "");
  if (!HAS_ROOM_IN(context, references, 1) || !has_room_for_name(context)) return no_operand;
  Function *function = context->function;
  uint32_t *slot = symbol_slot(context, symbol->name);
  if (*slot) return (WeirOperand){weir_reference(function, *slot - 1, symbol->offset)};
  WeirSymbol copy = *symbol;
  if (!has_room(context, strlen(copy.name) + 1)) return no_operand;
  copy.name = weir_arena_string(function->arena, copy.name, strlen(copy.name));
  *slot = 1 + function->symbols.count;
  context->named_count++;
  return weir_new_symbol(context, &copy, 0, 0);
}
