// Reading operands and types.
#include <stdlib.h>

#include "hosts/mir/internal.h"
#include "runtime/ir/symbols.h"

enum { MAX_WORDS = (WEIR_MAX_SCALAR_BITS + 64) / 64 + 1 };

Operand weir_register_flag(Text word) {
  static const struct {
    const char *word;
    Operand flags;
  } table[] = {{"implicit", OPERAND_IMPLICIT}, {"implicit-def", OPERAND_IMPLICIT | OPERAND_DEFINES},
               {"def", OPERAND_DEFINES},       {"dead", OPERAND_DEAD},
               {"killed", OPERAND_KILLED},     {"undef", OPERAND_UNDEFINED},
               {"internal", OPERAND_INTERNAL}, {"early-clobber", OPERAND_EARLY_CLOBBER},
               {"debug-use", OPERAND_DEBUG},   {"renamable", OPERAND_RENAMABLE}};
  for (size_t index = 0; index < COUNT_OF(table); index++) {
    if (weir_text_is(word, table[index].word)) return table[index].flags;
  }
  return 0;
}

uint32_t weir_instruction_flag(Text word) {
  if (*word.start < 'a') return 0;
#define MATCH_FLAG(name, spelling) \
  if (texts_equal(word, (Text){spelling, sizeof(spelling) - 1})) return WEIR_FLAG_##name;
  WEIR_FLAGS(MATCH_FLAG)
  return 0;
}

Operand weir_read_opaque(Reader *reader, Text text) {
  return make_operand(OPERAND_TEXT, weir_text_new(reader->function, text));
}

// ---- Types

static WeirType read_element(Reader *reader, Text *text) {
  Text place = *text;
  int64_t number = 0;
  bool is_pointer = weir_take(text, "p");
  if ((!is_pointer && !weir_take(text, "s")) || !weir_take_integer(text, &number))
    weir_reject(reader, place, "expected a type such as s32 or p1");
  if (!is_pointer && (number < 1 || number > WEIR_MAX_SCALAR_BITS))
    weir_reject(reader, place, "a scalar has 1 to %d bits", WEIR_MAX_SCALAR_BITS);
  if (!is_pointer) return weir_scalar((uint32_t)number);
  WeirType type =
      (uint64_t)number <= WEIR_MAX_ADDRESS_SPACE ? weir_pointer_type(reader->target, (uint32_t)number) : WEIR_NO_TYPE;
  if (!type) weir_reject(reader, place, "the target has no address space %lld", (long long)number);
  return type;
}

// The text is in parentheses.
WeirType weir_read_type(Reader *reader, Text text) {
  int64_t length = 0;
  weir_take(&text, "(");
  if (!weir_take(&text, "<")) return read_element(reader, &text);
  if (weir_take(&text, "vscale")) weir_reject(reader, text, "scalable vectors are not supported");
  if (!weir_take_integer(&text, &length) || length < 1 || length > WEIR_MAX_VECTOR_LENGTH) {
    weir_reject(reader, text, "a vector has 1 to %d elements", WEIR_MAX_VECTOR_LENGTH);
  }
  weir_take(&text, "x");
  return weir_vector((uint32_t)length, read_element(reader, &text));
}

// ---- Registers

Operand weir_read_physical(Reader *reader, Text name) {
  Text bare = text_after(name, weir_starts_with(name, "$"));
  if (!bare.length || weir_text_is(bare, "noreg")) return 0;
  Operand known = weir_find_physical(reader->target, bare);
  return known ? known : make_operand(OPERAND_FOREIGN, weir_text_new(reader->function, name));
}

static uint32_t read_subregister(Reader *reader, Text name) {
  int32_t index = FIND_RECORD(reader->target, subregisters, name);
  if (index == NOT_FOUND) weir_reject(reader, name, "the target has no sub-register '%.*s'", TEXT_ARGUMENTS(name));
  return (uint32_t)index;
}

// %N is value N + 1, which exists already. A named register gets the next free number.
Operand weir_read_virtual(Reader *reader, Text name) {
  Text rest = name, whole = weir_take_until(&rest, "."), digits = text_after(whole, whole.length != 0);
  int64_t number = 0;
  if (!digits.length || !is_digit(*digits.start) || !weir_take_integer(&digits, &number) || digits.length) {
    NamedEntry *entry = weir_named_entry(reader, whole);
    if (!entry->index) entry->index = weir_value_new(reader->function, WEIR_NO_TYPE, 0);
    number = entry->index - 1;
  }
  if ((uint64_t)number >= reader->function->values.count - 1)
    weir_reject(reader, name, "this register's number is too large");
  Operand operand = value_operand((uint32_t)number + 1);
  return weir_take(&rest, ".") ? with_detail(operand, read_subregister(reader, rest)) : operand;
}

void weir_set_class(Reader *reader, Operand operand, Text name) {
  const WeirTarget *target = reader->target;
  Value *value = value_of(reader->function, operand);
  if (!name.length || weir_text_is(name, "_")) return;
  if (value->register_class && weir_text_is(name, target_string(target, target->classes[value->register_class].name)))
    return;
  int32_t bank = FIND_RECORD(target, banks, name), register_class = FIND_RECORD(target, classes, name);
  if (register_class != NOT_FOUND) {
    value->register_class = reader->function->subtarget->classes[register_class];
    bank = (int32_t)target->classes[register_class].bank;
  }
  if (bank == NOT_FOUND) value->foreign_class = weir_text_new(reader->function, name);
  if (bank != NOT_FOUND) value->bank = (uint8_t)bank;
}

void weir_set_type(Reader *reader, Operand operand, Text text) {
  WeirType type = weir_read_type(reader, text), earlier = type_of(reader->function, operand);
  if (earlier && earlier != type) weir_reject(reader, text, "this register has another type elsewhere");
  if (!earlier) weir_value_set_type(reader->function, operand_index(operand), type);
}

// ---- Numbers

static void negate(uint64_t *words, uint32_t count) {
  for (uint32_t index = 0, carry = 1; index < count; index++) {
    words[index] = ~words[index] + carry;
    carry &= !words[index];
  }
}

// A decimal number as a signed one of this many bits.
static Operand read_decimal(Reader *reader, Text text, uint32_t bits) {
  uint64_t words[MAX_WORDS];
  uint32_t count = (bits + 63) / 64;
  bool is_negative = weir_take(&text, "-");
  memset(words, 0, count * sizeof *words);
  for (size_t at = 0; at < text.length; at++) {
    uint64_t carry = (uint64_t)(text.start[at] - '0');
    for (uint32_t index = 0; index < count; index++) {
      uint64_t low = (words[index] & UINT32_MAX) * 10 + carry, high = (words[index] >> 32) * 10 + (low >> 32);
      words[index] = high << 32 | (low & UINT32_MAX);
      carry = high >> 32;
    }
    if (carry) weir_reject(reader, text, "this number does not fit in %u bits", bits);
  }
  if (is_negative) negate(words, count);
  words[count - 1] = (uint64_t)sign_extend(words[count - 1], bits - 64 * (count - 1));
  while (count > 1 && words[count - 1] == (uint64_t)((int64_t)words[count - 2] >> 63)) count--;
  return count == 1 ? weir_immediate(reader->function, (int64_t)words[0])
                    : weir_wide(reader->function, OPERAND_WIDE, words, count);
}

Operand weir_read_integer(Reader *reader, Text text) {
  int64_t number = 0;
  if (!weir_starts_with(text, "0x")) return read_decimal(reader, text, 64);
  weir_take_integer(&text, &number);
  return weir_immediate(reader->function, number);
}

static uint64_t read_hexadecimal(Reader *reader, Text digits) {
  char *end = NULL, *copy = weir_arena_string(reader->arena, digits.start, digits.length);
  uint64_t number = strtoull(copy, &end, 16);
  if (*end || !digits.length || digits.length > 16) weir_reject(reader, digits, "expected up to 16 hexadecimal digits");
  return number;
}

// Floats are held as their encodings. LLVM writes a float as the double of equal value, and fp128's low word first.
static Operand read_float(Reader *reader, Text type, Text text) {
  uint32_t bits = weir_text_is(type, "float") ? 32 : 16;
  if (weir_is_one_of(type, "double fp128")) bits = 64;
  if (weir_text_is(type, "fp128")) {
    if (!weir_take(&text, "0xL") || text.length != 32)
      weir_reject(reader, text, "expected 0xL and 32 hexadecimal digits");
    uint64_t words[] = {read_hexadecimal(reader, (Text){text.start, 16}),
                        read_hexadecimal(reader, text_after(text, 16))};
    return weir_wide(reader->function, OPERAND_WIDE, words, 2);
  }
  if (weir_take(&text, "0xH") || weir_take(&text, "0xR"))
    return small_immediate(sign_extend(read_hexadecimal(reader, text), 16));
  uint64_t encoding = 0;
  if (weir_take(&text, "0x")) {
    encoding = read_hexadecimal(reader, text);
  } else {
    char *end = NULL;
    double real = strtod(weir_arena_string(reader->arena, text.start, text.length), &end);
    if (*end || weir_text_is(type, "bfloat")) weir_reject(reader, text, "expected a floating-point number");
    memcpy(&encoding, &real, sizeof real);
  }
  return weir_immediate(reader->function,
                        sign_extend(bits == 64 ? encoding : weir_convert_float(encoding, 64, bits), bits));
}

Operand weir_read_typed_number(Reader *reader, Text text) {
  PUSH(reader->arena, reader->typed_numbers, (TypedNumber){reader->operands.count, text});
  Text type = weir_take_name(&text), width = type;
  int64_t bits = 0;
  weir_skip_spaces(&text);
  if (!weir_take(&width, "i")) return read_float(reader, type, text);
  weir_take_integer(&width, &bits);
  if (bits < 1 || bits > WEIR_MAX_SCALAR_BITS)
    weir_reject(reader, type, "a scalar has 1 to %d bits", WEIR_MAX_SCALAR_BITS);
  if (*text.start == 't' || *text.start == 'f') return small_immediate(*text.start == 't' ? -1 : 0);
  return read_decimal(reader, text, (uint32_t)bits);
}

// ---- Symbols

// %stack.0.name and %stack.0 are one object.
static Text without_label(Text name) {
  Text rest = name;
  weir_take_until(&rest, ".");
  weir_take(&rest, ".");
  weir_take_until(&rest, ".");
  return *name.start == '%' ? text_between(name.start, rest.start) : name;
}

uint32_t weir_read_block(Reader *reader, Text name) {
  uint32_t index = weir_named_entry(reader, text_after(without_label(name), 1))->index;
  if (!index) weir_reject(reader, name, "there is no such block");
  return index - 1;
}

static const YamlNode *stack_object_at(const Reader *reader, Text place) {
  int64_t index = 0;
  weir_take_integer(&place, &index);
  return (uint64_t)index < reader->stack_objects.count ? reader->stack_objects.items[index] : NULL;
}

// One with no name is only declared: llc cannot find its alloca again.
static void describe_stack_object(Reader *reader, Symbol *symbol) {
  Text number = symbol->name;
  bool is_fixed = weir_take(&number, "%fixed-stack.");
  if (!is_fixed && !weir_take(&number, "%stack.")) return;
  const YamlNode *objects = weir_yaml_find(reader->result->yaml, is_fixed ? "fixedStack" : "stack");
  const YamlNode *object = objects ? objects->first : NULL;
  const YamlNode *likely = is_fixed ? NULL : stack_object_at(reader, number);
  if (likely && texts_equal(weir_yaml_text(likely, "id"), number)) object = likely;
  while (object && !texts_equal(weir_yaml_text(object, "id"), number)) object = object->next;
  if (!object)
    weir_reject(reader, symbol->name,
                "there is no such stack object; the function's 'stack:' or 'fixedStack:' must list it");
  Text texts[] = {weir_yaml_text(object, "size"), weir_yaml_text(object, "alignment"),
                  weir_yaml_text(object, "offset")};
  int64_t numbers[3] = {0};
  for (size_t index = 0; index < COUNT_OF(texts); index++) weir_take_integer(&texts[index], &numbers[index]);
  symbol->flags = WEIR_SYMBOL_STACK | (is_fixed ? WEIR_SYMBOL_ABSOLUTE : 0);
  symbol->size = (uint64_t)numbers[0];
  symbol->align = larger(1, (uint32_t)numbers[1]);
  symbol->address = (uint64_t)numbers[2];
  weir_take_integer(&number, &numbers[0]);
  symbol->number = (uint32_t)numbers[0];
  if (!is_fixed && !weir_yaml_text(object, "name").length) symbol->flags |= WEIR_SYMBOL_DECLARED;
}

// Only the forms that weir itself writes are understood: `i64 N` and `<2 x i64> <i64 N, i64 M>`.
static void describe_pooled_constant(Reader *reader, Symbol *symbol) {
  Text number = symbol->name;
  if (!weir_take(&number, "%const.")) return;
  const YamlNode *pool = weir_yaml_find(reader->result->yaml, "constants"), *entry = pool ? pool->first : NULL;
  while (entry && !texts_equal(weir_yaml_text(entry, "id"), number)) entry = entry->next;
  if (!entry) weir_reject(reader, symbol->name, "there is no such constant");
  Text text = weir_yaml_text(entry, "value");
  int64_t bits = 0, low = 0, high = 0;
  bool is_pair = weir_take(&text, "<2 x i64> <");
  if (!weir_take(&text, "i") || !weir_take_integer(&text, &bits) || bits > 64 || !weir_take_integer(&text, &low))
    return;
  if (is_pair && (!weir_take(&text, ", i64") || !weir_take_integer(&text, &high))) return;
  symbol->flags = WEIR_SYMBOL_POOLED | WEIR_SYMBOL_LOCAL;
  symbol->size = symbol->align = is_pair ? 16 : (uint32_t)bits / 8;
  symbol->address = weir_wide(reader->function, OPERAND_WIDE, (uint64_t[]){(uint64_t)low, (uint64_t)high}, 2);
  weir_add_to_pool(reader->function, (uint32_t)(symbol - reader->function->symbols.items));
}

// What weir_print has put in place of a module.
static void describe_printed_symbol(const Reader *reader, Symbol *symbol) {
  const YamlNode *list = weir_yaml_find(reader->result->yaml, "weirSymbols"), *entry = list ? list->first : NULL;
  while (entry && !texts_equal(weir_yaml_text(entry, "name"), symbol->name)) entry = entry->next;
  if (!entry) return;
  static const char *const keys[] = {"size", "alignment", "flags", "address"};
  int64_t numbers[COUNT_OF(keys)] = {0};
  for (size_t index = 0; index < COUNT_OF(keys); index++) {
    Text text = weir_yaml_text(entry, keys[index]);
    weir_take_integer(&text, &numbers[index]);
  }
  symbol->size = (uint64_t)numbers[0];
  symbol->align = larger(1, (uint32_t)numbers[1]);
  symbol->flags = (uint32_t)numbers[2] & ~(uint32_t)(WEIR_SYMBOL_POOLED | WEIR_SYMBOL_STACK);
  symbol->address = (uint64_t)numbers[3];
}

static uint32_t find_symbol(Reader *reader, Text name) {
  Function *function = reader->function;
  NamedEntry *entry = weir_named_entry(reader, without_label(name));
  if (entry->index) return entry->index - 1;
  uint32_t index = weir_symbol_new(function, without_label(name));
  entry->index = index + 1;
  if (*name.start == '@')
    weir_describe_global(reader->result->file, reader->target, &function->symbols.items[index], &reader->result->llvm);
  if (*name.start == '@') describe_printed_symbol(reader, &function->symbols.items[index]);
  if (*name.start == '&')
    function->symbols.items[index].flags = WEIR_SYMBOL_ROUTINE | WEIR_SYMBOL_FUNCTION | WEIR_SYMBOL_DECLARED;
  if (*name.start == '%') describe_stack_object(reader, &function->symbols.items[index]);
  if (*name.start == '%') describe_pooled_constant(reader, &function->symbols.items[index]);
  return index;
}

Operand weir_read_symbol(Reader *reader, Text modifier, Text name, Text offset) {
  Text flags =
      modifier.start ? text_between(modifier.start + strlen("target-flags("), text_end(modifier) - 1) : modifier;
  int32_t index = modifier.start ? FIND_RECORD(reader->target, modifiers, flags) : 0;
  if (index == NOT_FOUND)
    return weir_read_opaque(reader, text_between(modifier.start, text_end(offset.start ? offset : name)));
  int64_t distance = 0;
  weir_take(&offset, "+");
  weir_take_integer(&offset, &distance);
  return with_detail(weir_reference(reader->function, find_symbol(reader, name), distance), (uint32_t)index);
}

// ---- Operands that start with a keyword

static Operand read_predicate(Reader *reader, Text name, uint32_t first) {
  for (uint32_t index = first; index < PREDICATE_LIMIT && weir_predicate_names[index]; index++) {
    if (weir_text_is(name, weir_predicate_names[index])) return small_immediate(index);
  }
  weir_reject(reader, name, "there is no such predicate");
}

static Operand read_shuffle(Reader *reader, Text list) {
  ARRAY(uint64_t) indices = {0};
  do {
    int64_t index = -1;
    if (!weir_take(&list, "undef") && !weir_take_integer(&list, &index))
      weir_reject(reader, list, "expected an element's number or undef");
    PUSH(reader->arena, indices, (uint64_t)index);
  } while (weir_take(&list, ","));
  return weir_wide(reader->function, OPERAND_SHUFFLE, indices.items, indices.count);
}

Operand weir_read_keyword(Reader *reader, Text text) {
  Text inside = text;
  if (weir_take(&inside, "%subreg.")) return make_operand(OPERAND_SUBREGISTER, read_subregister(reader, inside));
  Text keyword = weir_take_until(&inside, "(");
  inside = (Text){inside.start + 1, inside.length - 2};
  if (weir_text_is(keyword, "shufflemask")) return read_shuffle(reader, inside);
  if (!weir_text_is(keyword, "intrinsic"))
    return read_predicate(reader, inside, *keyword.start == 'i' ? FIRST_INTEGER_PREDICATE : 0);
  int32_t opcode = weir_starts_with(inside, "@") ? weir_find_instruction(reader->target, inside) : NOT_FOUND;
  return opcode == NOT_FOUND ? weir_read_opaque(reader, text) : make_operand(OPERAND_OPCODE, (uint32_t)opcode);
}
