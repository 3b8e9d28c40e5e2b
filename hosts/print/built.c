// Printing a function that was built through the C interface. It has no module, so what that would say of its facts and
// its symbols stands under two keys of weir's own.
#include "hosts/print/print.h"
#include "runtime/api/context.h"
#include "weir/print.h"

typedef struct Printing {
  const Function *function;
  const char *name;
  Buffer out;
} Printing;

static void print_head(const Function *function, const char *name, Buffer *out) {
  static const char *const keys[] = {"", "legalized", "regBankSelected", "selected"};
  put(out, "---\nname: '");
  for (const char *at = weir_text(name).length ? name : "function"; *at; at++) {
    if (*at == '\'') put(out, "'");
    put_text(out, (uint8_t)*at < ' ' ? weir_text(" ") : (Text){at, 1});
  }
  put(out, "'\ntracksRegLiveness: true\n");
  for (Stage stage = STAGE_LEGALIZED; stage <= function->stage && stage < COUNT_OF(keys); stage++)
    weir_put_format(out, "%s: true\n", keys[stage]);
}

static const char *section_of(const Symbol *symbol) {
  if (symbol->flags & WEIR_SYMBOL_POOLED) return "constants";
  if (symbol->flags & WEIR_SYMBOL_STACK) return symbol->flags & WEIR_SYMBOL_ABSOLUTE ? "fixedStack" : "stack";
  return symbol->is_made ? "" : "weirSymbols";
}

static void print_entry(const Function *function, const Symbol *symbol, Buffer *out) {
  if (symbol->flags & (WEIR_SYMBOL_POOLED | WEIR_SYMBOL_STACK)) weir_put_format(out, "  - { id: %u", symbol->number);
  if (symbol->flags & WEIR_SYMBOL_POOLED) {
    put(out, ", value: '");
    weir_print_pooled(function, symbol, out);
    put(out, "'");
  } else if (symbol->flags & WEIR_SYMBOL_STACK) {
    weir_put_format(out, ", offset: %lld", (long long)symbol->address);
  } else {
    put(out, "  - { name: '");
    weir_print_symbol(symbol, out);
    weir_put_format(out, "', flags: %u, address: %lld", symbol->flags, (long long)symbol->address);
  }
  if (!(symbol->flags & WEIR_SYMBOL_POOLED)) weir_put_format(out, ", size: %llu", (unsigned long long)symbol->size);
  weir_put_format(out, ", alignment: %u }\n", symbol->align);
}

static void print_section(const Function *function, const char *key, Buffer *out) {
  for (uint32_t index = 0, printed = 0; index < function->symbols.count; index++) {
    if (strcmp(section_of(&function->symbols.items[index]), key) != 0) continue;
    if (!printed++) weir_put_format(out, "%s:\n", key);
    print_entry(function, &function->symbols.items[index], out);
  }
}

static void print_facts(const Function *function, Buffer *out) {
  const WeirTarget *target = function->target;
  for (uint32_t index = 0, printed = 0; index < target->count.facts; index++) {
    const WeirFactInfo *info = &target->facts[index];
    uint64_t number = function->facts[index].number;
    if (number == target->constants[info->initial]) continue;
    weir_put_format(out, "%s  %s: '", printed++ ? "" : "weirFacts:\n", target_string(target, info->name));
    bool is_operand = info->kind == WEIR_FACT_REGISTER || info->kind == WEIR_FACT_STACK_OBJECT;
    if (is_operand) weir_mir_print_operand(function, number, out);
    if (!is_operand) weir_put_integer(out, (int64_t)number);
    put(out, "'\n");
  }
}

static void print_function(void *argument) {
  static const char *const sections[] = {"fixedStack", "stack", "constants", "weirSymbols"};
  Printing *printing = argument;
  print_head(printing->function, printing->name, &printing->out);
  for (size_t index = 0; index < COUNT_OF(sections); index++)
    print_section(printing->function, sections[index], &printing->out);
  print_facts(printing->function, &printing->out);
  weir_print_body(&(Listing){.function = printing->function}, &printing->out);
  put(&printing->out, "...\n");
}

WeirStatus weir_print(WeirContext *context, const char *name, WeirWriter *writer, void *user) {
  WeirStatus status = weir_run(context, WEIR_INPUT);
  Printing printing = {context->function, name, {.arena = &context->core.arena}};
  if (status != WEIR_OK) return status;
  if (!weir_guard(&context->core, print_function, &printing)) return WEIR_NO_MEMORY;
  writer(user, printing.out.start, printing.out.length);
  return WEIR_OK;
}
