// Printing memory operands.
#include "hosts/llvm/quirks.h"
#include "hosts/print/print.h"

const Spelling weir_memory_words[MEMORY_WORD_COUNT] = {{"volatile", WEIR_MEMORY_VOLATILE},
                                                       {"non-temporal", WEIR_MEMORY_NON_TEMPORAL},
                                                       {"dereferenceable", WEIR_MEMORY_DEREFERENCEABLE},
                                                       {"invariant", WEIR_MEMORY_INVARIANT},
                                                       {"\"" WEIR_LLVM_UNCLOBBERED "\"", WEIR_MEMORY_UNCLOBBERED},
                                                       {"load", WEIR_MEMORY_LOAD},
                                                       {"store", WEIR_MEMORY_STORE}};

const char *const weir_ordering_names[SEQUENTIAL + 1] = {"",        "unordered", "monotonic", "",
                                                         "acquire", "release",   "acq_rel",   "seq_cst"};

static void print_qualifiers(const Function *function, const Memory *memory, Buffer *out) {
  put_text(out, function->texts.items[memory->qualifiers].text);
  for (size_t index = 0, printed = 0; index < COUNT_OF(weir_memory_words) && !memory->qualifiers; index++) {
    if (!(memory->flags & weir_memory_words[index].flag)) continue;
    put(out, printed++ ? " " : "");
    put(out, weir_memory_words[index].word);
  }
  if (!memory->qualifiers && memory->ordering) weir_put_format(out, " %s", weir_ordering_names[memory->ordering]);
}

static void print_base(const Function *function, const Memory *memory, Buffer *out) {
  static const char *const prepositions[] = {"", " from ", " into ", " on "};
  if (!memory->base && !memory->offset) return;
  put(out, prepositions[memory->flags & (WEIR_MEMORY_LOAD | WEIR_MEMORY_STORE)]);
  put_text(out, memory->base ? function->texts.items[memory->base].text : weir_text("unknown-address"));
  weir_print_offset(memory->offset, out);
}

static void print_number(Buffer *out, const char *prefix, int64_t number) {
  put(out, prefix);
  weir_put_integer(out, number);
}

static void print_memory(const Function *function, const Memory *memory, Buffer *out) {
  uint32_t align = weir_memory_align(memory), base_align = 1U << smaller(memory->base_align_log2, 31);
  put(out, "(");
  print_qualifiers(function, memory, out);
  put(out, memory->type ? " (" : " unknown-size");
  if (memory->type) weir_mir_print_type(memory->type, out);
  put(out, memory->type ? ")" : "");
  print_base(function, memory, out);
  if (!memory->type || align * 8 != weir_bits(memory->type)) print_number(out, ", align ", align);
  if (base_align != align) print_number(out, ", basealign ", base_align);
  put_text(out, function->texts.items[memory->metadata].text);
  if (memory->space) print_number(out, ", addrspace ", memory->space);
  put(out, ")");
}

void weir_print_memories(const Function *function, uint32_t first, Buffer *out) {
  put(out, " :: ");
  for (const Memory *memory = &function->memories.items[first];; memory++) {
    print_memory(function, memory, out);
    if (!memory->has_next) return;
    put(out, ", ");
  }
}
