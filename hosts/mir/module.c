// The little that weir needs from the embedded IR module: the triple, attributes, metadata, and globals' sizes.
// Lines are indexed once, and read when they are asked for.
#include <stdlib.h>

#include "hosts/mir/internal.h"

enum { MAX_TYPE_DEPTH = 64, MAX_TYPE_STEPS = 1 << 20 };

// A name without its sigil and quotes.
static Text bare_name(Text key) {
  return key.length > 2 && key.start[1] == '"' ? (Text){key.start + 2, key.length - 3} : text_after(key, 1);
}

static int hexadecimal(char digit) { return is_digit(digit) ? digit - '0' : (digit | ' ') - 'a' + 10; }

// The next byte of a name, with \\ and \XX undone; -1 at its end.
static int take_byte(Text *name) {
  if (!name->length) return -1;
  const char *at = name->start;
  size_t length = *at != '\\' || name->length < 2 ? 1 : at[1] == '\\' ? 2 : name->length < 3 ? 1 : 3;
  *name = text_after(*name, length);
  return length == 3 ? (16 * hexadecimal(at[1]) + hexadecimal(at[2])) & UINT8_MAX : (unsigned char)*at;
}

static int compare_lines(const void *first, const void *second) {
  Text a = ((const ModuleLine *)first)->key, b = ((const ModuleLine *)second)->key;
  int order = *a.start - *b.start;
  for (a = bare_name(a), b = bare_name(b); !order && (a.length || b.length);) order = take_byte(&a) - take_byte(&b);
  return order;
}

Text weir_unquoted(Text text) {
  if (!weir_take(&text, "\"")) return (Text){"", 0};
  const char *close = memchr(text.start, '"', text.length);
  return close ? text_between(text.start, close) : text;
}

static Text line_key(Text line) {
  if (weir_take_word(&line, "define") || weir_take_word(&line, "declare")) {
    weir_take_until(&line, "@");
    return weir_take_name(&line);
  }
  weir_take_word(&line, "attributes");
  Text key = weir_take_name(&line);
  bool is_definition = key.length > 1 && strchr("@%#!", *key.start) && weir_take(&line, "=");
  return is_definition && (*key.start != '%' || weir_take_word(&line, "type")) ? key : (Text){NULL, 0};
}

// Most lines are instructions, which this tells quickly. It may say yes to any line.
static bool may_define(Text line) {
  weir_skip_spaces(&line);
  if (!line.length) return false;
  if (*line.start == '%') return memchr(line.start, 'y', line.length);  // the rarest letter of `type`
  return strchr("@#!adt", *line.start);                                 // attributes, define, declare, target
}

void weir_index_module(Arena *arena, MirFile *file) {
  for (Text rest = file->module; rest.length;) {
    Text line = weir_take_line(&rest), triple = line;
    if (!may_define(line)) continue;
    if (weir_take(&triple, "target triple") && weir_take(&triple, "=")) file->triple = weir_unquoted(triple);
    Text key = line_key(line);
    if (key.length) PUSH(arena, file->lines, (ModuleLine){key, line});
  }
  if (file->lines.count) qsort(file->lines.items, file->lines.count, sizeof(ModuleLine), compare_lines);
}

Text weir_module_line(const MirFile *file, Text key) {
  if (!file->lines.count || !key.length) return (Text){NULL, 0};
  const ModuleLine *found =
      bsearch(&(ModuleLine){.key = key}, file->lines.items, file->lines.count, sizeof(ModuleLine), compare_lines);
  return found ? found->line : (Text){NULL, 0};
}

Text weir_function_line(Arena *arena, const MirFile *file, Text name) {
  Buffer key = {.arena = arena};
  put(&key, "@\"");
  for (const char *at = name.start; at < text_end(name); at++) {
    if (*at == '\\' || *at == '"') weir_put_format(&key, "\\%02X", *at);
    if (*at != '\\' && *at != '"') put_character(&key, *at);
  }
  put(&key, "\"");
  return weir_module_line(file, buffer_text(&key));
}

// ---- Metadata

Text weir_definition_tail(Text definition) {
  Text rest = definition;
  weir_take_until(&rest, "@");
  weir_take_name(&rest);
  if (!weir_take(&rest, "(")) return definition;
  weir_take_until(&rest, ")");
  return rest;
}

Text weir_metadata_operands(const MirFile *file, Text reference) {
  Text operands = weir_find_text(weir_module_line(file, reference), "!{");
  return operands.start ? weir_take_until(&operands, "}") : operands;
}

Text weir_attached_metadata(const MirFile *file, Text definition, const char *name) {
  for (Text rest = weir_definition_tail(definition); weir_take_until(&rest, "!"), rest.length;) {
    if (weir_text_is(text_after(weir_take_name(&rest), 1), name))
      return weir_metadata_operands(file, weir_take_name(&rest));
  }
  return (Text){NULL, 0};
}

// ---- Sizes of IR types, with natural alignment

typedef struct Layout {
  uint64_t bits, size, align;
} Layout;

typedef struct Measurer {
  const MirFile *file;
  const WeirTarget *target;
  uint32_t steps;
} Measurer;

static Layout natural_layout(uint64_t bits, uint64_t largest_align) {
  uint64_t bytes = bits / 8 + (bits % 8 != 0), align = 1;
  while (align < bytes && align < largest_align) align *= 2;
  return (Layout){bits, (bytes + align - 1) / align * align, align};
}

// NOLINTBEGIN(misc-no-recursion): the depth is limited
static Layout measure(Measurer *measurer, Text *text, uint32_t depth);

static Layout measure_struct(Measurer *measurer, Text *text, bool is_packed, uint32_t depth) {
  Layout whole = {0, 0, 1};
  for (bool has_more = !weir_take(text, "}"); has_more;
       has_more = weir_take(text, ",") || (weir_take(text, "}"), false)) {
    Layout member = measure(measurer, text, depth + 1);
    uint64_t align = is_packed ? 1 : member.align;
    whole.size = (whole.size + align - 1) / align * align + member.size;
    if (align > whole.align) whole.align = align;
  }
  if (is_packed) weir_take(text, ">");
  whole.size = (whole.size + whole.align - 1) / whole.align * whole.align;
  return whole;
}

static Layout measure_sequence(Measurer *measurer, Text *text, bool is_vector, uint32_t depth) {
  int64_t count = 0;
  weir_take_integer(text, &count);
  weir_take(text, "x");
  Layout element = measure(measurer, text, depth + 1);
  weir_take(text, is_vector ? ">" : "]");
  return is_vector ? natural_layout(element.bits * (uint64_t)count, 1 << 12)
                   : (Layout){0, element.size * (uint64_t)count, element.align};
}

static Layout measure_scalar(const Measurer *measurer, Text name, Text *text) {
  int64_t number = 0;
  if (weir_text_is(name, "ptr")) {
    if (weir_take(text, "addrspace(") && weir_take_integer(text, &number)) weir_take(text, ")");
    uint32_t bits = weir_bits(weir_pointer_type(measurer->target, (uint32_t)number));
    return natural_layout(bits ? bits : 64, 16);
  }
  if (weir_is_one_of(name, "target typedptr") && weir_take(text, "(")) {
    do weir_take_until(text, ",)");
    while (weir_take(text, ","));
    weir_take(text, ")");
    return natural_layout(64, 8);
  }
  if (weir_take(&name, "i") && weir_take_integer(&name, &number))
    return natural_layout((uint64_t)number, number > 64 ? 16 : 8);
  if (weir_is_one_of(name, "half bfloat")) return natural_layout(16, 2);
  if (weir_is_one_of(name, "float double")) return natural_layout(*name.start == 'f' ? 32 : 64, 8);
  return weir_text_is(name, "fp128") ? natural_layout(128, 16) : (Layout){0, 0, 1};
}

static Layout measure(Measurer *measurer, Text *text, uint32_t depth) {
  if (depth > MAX_TYPE_DEPTH || ++measurer->steps > MAX_TYPE_STEPS) return (Layout){0, 0, 1};
  if (weir_take(text, "<{")) return measure_struct(measurer, text, true, depth);
  if (weir_take(text, "{")) return measure_struct(measurer, text, false, depth);
  if (weir_take(text, "<")) return measure_sequence(measurer, text, true, depth);
  if (weir_take(text, "[")) return measure_sequence(measurer, text, false, depth);
  Text name = weir_take_name(text);
  if (!weir_starts_with(name, "%")) return measure_scalar(measurer, name, text);
  Text body = weir_find_text(weir_module_line(measurer->file, name), "= type");
  return measure(measurer, &body, depth + 1);
}

// NOLINTEND(misc-no-recursion)

uint64_t weir_type_size(const MirFile *file, const WeirTarget *target, Text type) {
  return measure(&(Measurer){file, target, 0}, &type, 0).size;
}

// ---- Globals

// A global while its line is read.
typedef struct Global {
  Symbol *symbol;
  LlvmFunction *user;
} Global;

static void add_word(Global global, Text word, Text value) {
  global.symbol->flags |= weir_llvm_symbol_flags(word);
  if (global.user) weir_llvm_add_trait(global.user, WEIR_TRAIT_SYMBOL, word, value);
}

// Before a function's name stand its convention, its type and that type's attributes too.
static bool qualifies_symbol(Text word) {
  return weir_llvm_symbol_flags(word) ||
         weir_is_one_of(word, "localdynamic dllimport dllexport externally_initialized ifunc");
}

// Reads the words before a global's type or a function's name.
static void read_linkage(Text *text, Global global) {
  for (Text word = {"", 0};
       text->length && !weir_is_one_of(word, "global constant alias ifunc") && !weir_starts_with(word, "@");) {
    word = weir_take_name(text);
    if (qualifies_symbol(word)) add_word(global, word, weir_text(""));
    if (!word.length && text->length) *text = text_after(*text, 1);
  }
}

// Reads what follows a global's type and its initial value.
static void read_placement(const MirFile *file, Text line, Text rest, Global global) {
  int64_t number = 0;
  while (weir_take_until(&rest, ","), weir_take(&rest, ",")) {
    Text word = weir_take_name(&rest);
    if (weir_text_is(word, "align") && weir_take_integer(&rest, &number) && number > 0)
      global.symbol->align = (uint32_t)number;
    if (weir_is_one_of(word, "code_model sanitize_memtag")) add_word(global, word, weir_unquoted(rest));
  }
  Text range = weir_attached_metadata(file, line, "absolute_symbol");
  if (weir_take_name(&range).length && weir_take_integer(&range, &number)) {
    global.symbol->flags |= WEIR_SYMBOL_ABSOLUTE;
    global.symbol->address = (uint64_t)number;
  }
}

static void read_callee_attributes(const MirFile *file, Text line, Global global) {
  if (!global.user) return;
  LlvmFunction callee = {.arena = global.user->arena};
  weir_list_attributes(file, line, &callee);
  if (weir_llvm_trait_text(&callee, "attribute.nonlazybind").start)
    add_word(global, weir_text("nonlazybind"), weir_text(""));
}

void weir_describe_global(const MirFile *file, const WeirTarget *target, Symbol *symbol, LlvmFunction *user) {
  Text line = weir_module_line(file, symbol->name), rest = line;
  Global global = {symbol, user};
  bool is_function = line.start && !weir_take(&(Text){line.start, line.length}, "@");
  if (!line.start) symbol->flags |= WEIR_SYMBOL_DECLARED;
  if (line.start && !is_function) weir_take_name(&rest);
  read_linkage(&rest, global);
  if (is_function) {
    symbol->flags |= WEIR_SYMBOL_FUNCTION;
    read_callee_attributes(file, line, global);
  } else if (line.start) {
    Layout layout = measure(&(Measurer){file, target, 0}, &rest, 0);
    symbol->size = layout.size;
    symbol->align = symbol->flags & WEIR_SYMBOL_ALIAS ? 1 : (uint32_t)layout.align;  // It may point anywhere.
    read_placement(file, line, rest, global);
  }
  symbol->flags = weir_llvm_complete_symbol_flags(symbol->flags);
}
