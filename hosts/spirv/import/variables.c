// The sizes of private variables. LLVM keeps only a guess at what each holds, and where that has pointers or events in
// it, a later use may overwrite the guess with a part: an array of arrays becomes one row. So a variable is made as
// large as its lifetime marker says, and as any cast, copy or fill of it needs.
#include "hosts/spirv/import/internal.h"

// The name that ends an argument of a call.
static Text argument_name(Text line, uint32_t index) {
  Text argument = weir_spirv_call_argument(line, index);
  size_t start = argument.length;
  while (start && argument.start[start - 1] != '%') start--;
  return start ? text_after(argument, start - 1) : weir_text("");
}

static uint64_t argument_number(Text line, uint32_t index) {
  Text argument = weir_spirv_call_argument(line, index);
  int64_t number = 0;
  weir_take_name(&argument);
  weir_take_word(&argument, "noundef");
  return weir_take_integer(&argument, &number) && number > 0 ? (uint64_t)number : 0;
}

static TextEntry *entry_of(Variables *variables, Text name) {
  return weir_text_entry(variables->function->arena, &variables->addresses, name);
}

static void note_size(Variables *variables, Text address, uint64_t size) {
  Text variable = entry_of(variables, address)->text;
  if (variable.start && size > entry_of(variables, variable)->size) entry_of(variables, variable)->size = size;
}

static void note_alias(Variables *variables, Text alias, Text address) {
  Text variable = entry_of(variables, address)->text;
  entry_of(variables, alias)->text = variable;
}

static uint64_t size_of(const Variables *variables, Text type) {
  return weir_type_size(variables->file, variables->function->target, type);
}

void weir_spirv_note_variable_use(Variables *variables, Text line) {
  Text rest = line, result = weir_take_name(&rest), callee = weir_find_text(line, " @llvm.");
  if (weir_take(&rest, "= addrspacecast ptr ")) note_alias(variables, result, weir_take_name(&rest));
  if (!callee.start) return;
  if (weir_starts_with(callee, "spv.alloca.")) {
    entry_of(variables, result)->text = result;
  } else if (weir_starts_with(callee, "spv.lifetime.start.")) {
    note_size(variables, argument_name(line, 1), argument_number(line, 0));
  } else if (weir_starts_with(callee, "spv.ptrcast.")) {
    note_alias(variables, result, argument_name(line, 0));
    note_size(variables, result, size_of(variables, weir_find_text(line, ", metadata ")));
  } else if (weir_starts_with(callee, "mem")) {
    note_size(variables, argument_name(line, 0), argument_number(line, 2));
    note_size(variables, argument_name(line, 1), argument_number(line, 2));
  }
}

uint64_t weir_spirv_variable_length(Variables *variables, Text name, Text type) {
  uint64_t needed = entry_of(variables, name)->size, size = size_of(variables, type);
  return size && needed > size ? (needed - 1) / size + 1 : 1;
}
