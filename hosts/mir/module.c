// The little that weir needs from the embedded IR module: the triple, attributes, metadata, and globals' sizes.
// Lines are indexed once, and read when they are asked for.
#include <stdlib.h>

#include "hosts/mir/internal.h"

enum { MAX_TYPE_DEPTH = 64, MAX_TYPE_STEPS = 1 << 20 };

static int compare_lines(const void *first, const void *second) {
  Text a = ((const ModuleLine *)first)->key, b = ((const ModuleLine *)second)->key;
  if (a.length != b.length) return a.length < b.length ? -1 : 1;
  return memcmp(a.start, b.start, a.length);
}

static Text quoted(Text text) {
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
    if (weir_take(&triple, "target triple") && weir_take(&triple, "=")) file->triple = quoted(triple);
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

// ---- Attributes and metadata

// What follows the parameters of a function, or the whole line of a global.
static Text definition_tail(Text definition) {
  Text rest = definition;
  weir_take_until(&rest, "@");
  weir_take_name(&rest);
  if (!weir_take(&rest, "(")) return definition;
  weir_take_until(&rest, ")");
  return rest;
}

static Text find_attribute(Text list, const char *name) {
  for (Text word; list.length;) {
    word = weir_take_name(&list);
    bool is_wanted = weir_text_is(word.length && *word.start == '"' ? quoted(word) : word, name);
    if (is_wanted) return weir_take(&list, "=") ? quoted(list) : (Text){"", 0};
    if (!word.length && list.length) list = text_after(list, 1);
  }
  return (Text){NULL, 0};
}

Text weir_function_attribute(const MirFile *file, Text definition, const char *name) {
  Text tail = definition_tail(definition), value = find_attribute(tail, name);
  while (!value.start && (weir_take_until(&tail, "#"), tail.length)) {
    value = find_attribute(weir_module_line(file, weir_take_name(&tail)), name);
  }
  return value;
}

static Text metadata_operands(const MirFile *file, Text reference) {
  Text operands = weir_find_text(weir_module_line(file, reference), "!{");
  return operands.start ? weir_take_until(&operands, "}") : operands;
}

Text weir_attached_metadata(const MirFile *file, Text definition, const char *name) {
  for (Text rest = definition_tail(definition); weir_take_until(&rest, "!"), rest.length;) {
    if (weir_text_is(text_after(weir_take_name(&rest), 1), name)) return metadata_operands(file, weir_take_name(&rest));
  }
  return (Text){NULL, 0};
}

Text weir_module_flag(const MirFile *file, const char *name) {
  for (Text flags = metadata_operands(file, weir_text("!llvm.module.flags")); flags.length; weir_take(&flags, ",")) {
    Text item = weir_take_until(&flags, ","), flag = metadata_operands(file, weir_take_name(&item));
    weir_take_until(&flag, "\"");
    if (!weir_text_is(quoted(flag), name)) continue;
    weir_take_until(&flag, ",");
    weir_take(&flag, ",");
    return flag;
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

static uint32_t linkage_flags(Text word) {
  if (weir_is_one_of(word, "internal private dso_local hidden protected")) return WEIR_SYMBOL_LOCAL;
  if (weir_is_one_of(word, "declare external")) return WEIR_SYMBOL_DECLARED;
  if (weir_text_is(word, "extern_weak")) return WEIR_SYMBOL_WEAK | WEIR_SYMBOL_DECLARED;
  if (weir_text_is(word, "initialexec")) return WEIR_SYMBOL_INITIAL_EXEC;
  if (weir_text_is(word, "localexec")) return WEIR_SYMBOL_LOCAL_EXEC;
  return weir_text_is(word, "thread_local") ? WEIR_SYMBOL_THREAD_LOCAL : 0;
}

// Reads the words before a global's type or a function's name.
static void read_linkage(Text *text, Symbol *symbol) {
  for (Text word = {"", 0};
       text->length && !weir_is_one_of(word, "global constant alias ifunc") && !weir_starts_with(word, "@");) {
    word = weir_take_name(text);
    symbol->flags |= linkage_flags(word);
    if (!word.length && text->length) *text = text_after(*text, 1);
  }
}

static void read_placement(const MirFile *file, Text line, Text rest, Symbol *symbol) {
  int64_t number = 0;
  while (weir_take_until(&rest, ","), weir_take(&rest, ",")) {
    if (weir_take_word(&rest, "align") && weir_take_integer(&rest, &number) && number > 0)
      symbol->align = (uint32_t)number;
  }
  Text range = weir_attached_metadata(file, line, "absolute_symbol");
  if (weir_take_name(&range).length && weir_take_integer(&range, &number)) {
    symbol->flags |= WEIR_SYMBOL_ABSOLUTE;
    symbol->address = (uint64_t)number;
  }
}

void weir_describe_global(const MirFile *file, const WeirTarget *target, Symbol *symbol) {
  Text line = weir_module_line(file, symbol->name), rest = line;
  if (!line.start) symbol->flags |= WEIR_SYMBOL_DECLARED;
  if (!line.start) return;
  bool is_function = !weir_take(&(Text){line.start, line.length}, "@");
  if (!is_function) weir_take_name(&rest);
  read_linkage(&rest, symbol);
  if (is_function) {
    symbol->flags |= WEIR_SYMBOL_FUNCTION;
    return;
  }
  Layout layout = measure(&(Measurer){file, target, 0}, &rest, 0);
  symbol->size = layout.size;
  symbol->align = (uint32_t)layout.align;
  read_placement(file, line, rest, symbol);
}
