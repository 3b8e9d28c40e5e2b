// A function's traits, as the text of the IR module gives them.
#include <stdio.h>

#include "hosts/mir/internal.h"

static void list_group(const MirFile *file, Text text, LlvmFunction *function, bool may_have_groups);

// `"name"="value"`, `name=value`, `name(value)`, or a name alone.
static void take_attribute(Text *text, Text word, LlvmFunction *function) {
  Text value = {"", 0};
  if (take_exactly(text, "=")) {
    value = weir_take_name(text);
  } else if (take_exactly(text, "(")) {
    value = weir_take_until(text, ")");
  }
  if (weir_starts_with(value, "\"")) value = weir_unquoted(value);
  weir_llvm_add_trait(function, WEIR_TRAIT_ATTRIBUTE, *word.start == '"' ? weir_unquoted(word) : word, value);
}

// NOLINTBEGIN(misc-no-recursion): a group holds no other.
static void take_word(const MirFile *file, Text *text, Text word, LlvmFunction *function, bool may_have_groups) {
  if (*word.start == '#') {
    if (may_have_groups) list_group(file, weir_find_text(weir_module_line(file, word), "{"), function, false);
  } else if (*word.start == '!') {
    Text operands = weir_metadata_operands(file, weir_take_name(text));
    weir_llvm_add_trait(function, WEIR_TRAIT_METADATA, text_after(word, 1), operands);
  } else if (weir_is_one_of(word, "section partition align gc")) {
    Text value = weir_take_name(text);
    if (weir_text_is(word, "gc")) weir_llvm_add_trait(function, WEIR_TRAIT_ATTRIBUTE, word, weir_unquoted(value));
  } else if (weir_is_one_of(word, "prefix prologue personality")) {
    weir_take_until(text, "!");
  } else if (weir_is_one_of(word, "unnamed_addr local_unnamed_addr comdat addrspace")) {
    if (take_exactly(text, "(")) weir_take_until(text, ")");
  } else {
    take_attribute(text, word, function);
  }
}

static void list_group(const MirFile *file, Text text, LlvmFunction *function, bool may_have_groups) {
  while (text.length) {
    Text word = weir_take_name(&text);
    if (word.length) {
      take_word(file, &text, word, function, may_have_groups);
    } else if (weir_starts_with(text, "{") || weir_starts_with(text, ";")) {
      return;
    } else if (text.length) {
      text = text_after(text, 1);
    }
  }
}
// NOLINTEND(misc-no-recursion)

void weir_list_attributes(const MirFile *file, Text definition, LlvmFunction *function) {
  list_group(file, weir_definition_tail(definition), function, true);
}

// Each is !{i32 BEHAVIOUR, !"name", VALUE}. The value is given without its type or its quotes.
void weir_list_module_flags(const MirFile *file, LlvmFunction *function) {
  Text flags = weir_metadata_operands(file, weir_text("!llvm.module.flags"));
  for (; flags.length; weir_take(&flags, ",")) {
    Text item = weir_take_until(&flags, ","), flag = weir_metadata_operands(file, weir_take_name(&item));
    weir_take_until(&flag, ",");
    if (!weir_take(&flag, ",") || !weir_take(&flag, "!")) continue;
    Text name = weir_unquoted(weir_take_until(&flag, ","));
    weir_take(&flag, ",");
    if (weir_take(&flag, "i")) weir_take_name(&flag);
    weir_skip_spaces(&flag);
    weir_llvm_add_trait(function, WEIR_TRAIT_MODULE_FLAG, name,
                        weir_starts_with(flag, "!\"") ? weir_unquoted(text_after(flag, 1)) : flag);
  }
}

// LLVM's conventions are `ccN`, or end in `cc`, or start with the name of their target.
static bool is_convention(Text word) {
  static const char *const patterns[] = {"*cc",    "cc*",   "aarch64_*", "amdgpu_*", "arm_*",
                                         "spir_*", "ptx_*", "riscv_*",   "x86_*",    "cheriot_*"};
  for (size_t index = 0; index < COUNT_OF(patterns); index++) {
    if (weir_fits_pattern(word, weir_text(patterns[index]))) return *word.start != '%';
  }
  return false;
}

Text weir_calling_convention(Text definition) {
  for (Text words = weir_take_until(&definition, "@"); weir_skip_spaces(&words), words.length;) {
    Text word = weir_take_until(&words, " ");
    if (is_convention(word)) return word;
  }
  return weir_text("ccc");
}

bool weir_mir_accept(const MirFunction *mir) {
  Failure *failure = &mir->function->context->failure;
  Buffer refusal = {.arena = mir->function->arena};
  if (weir_llvm_check_traits(&mir->llvm, &refusal) && !mir->loss) return true;
  *failure = (Failure){.rule_set = NOT_FOUND, .cause = CAUSE_DECLARED};
  (void)snprintf(failure->message, sizeof failure->message, "%s",
                 refusal.length ? weir_buffer_string(&refusal) : mir->loss);
  return false;
}
