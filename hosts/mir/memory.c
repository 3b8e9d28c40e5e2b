// Memory operands, such as
//   (volatile load syncscope("x") acquire (s32) from %ir.p + 4, align 4, basealign 8, !tbaa !1, addrspace 1)
#include "hosts/mir/internal.h"

static void read_qualifier(Text word, Memory *memory) {
  for (size_t index = 0; index < COUNT_OF(weir_memory_words); index++) {
    if (weir_text_is(word, weir_memory_words[index].word)) memory->flags |= weir_memory_words[index].flag;
  }
  for (size_t index = 1; index < COUNT_OF(weir_ordering_names); index++) {
    if (word.length && weir_text_is(word, weir_ordering_names[index]))
      *(memory->ordering ? &memory->failure_ordering : &memory->ordering) = (uint8_t)index;
  }
}

// Everything before the size is kept as text, and looked at for what rules may ask about.
static void read_qualifiers(Reader *reader, Text *text, Memory *memory) {
  weir_skip_spaces(text);
  const char *start = text->start, *end = start;
  while (weir_skip_spaces(text),
         text->length && *text->start != '(' && !is_digit(*text->start) && !weir_starts_with(*text, "unknown-size")) {
    read_qualifier(weir_take_until(text, " \t"), memory);
    end = text->start;
  }
  if (!(memory->flags & (WEIR_MEMORY_LOAD | WEIR_MEMORY_STORE)))
    weir_reject(reader, (Text){start, 0}, "expected 'load' or 'store'");
  // An exchange is as strongly ordered as its success and its failure together.
  if (memory->failure_ordering == ACQUIRE && memory->ordering == RELEASE) memory->ordering = ACQUIRE_RELEASE;
  memory->ordering = (uint8_t)larger(memory->ordering, memory->failure_ordering);
  memory->qualifiers = weir_text_new(reader->function, text_between(start, end));
}

static void read_size(Reader *reader, Text *text, Memory *memory) {
  int64_t bytes = 0;
  if (weir_take_word(text, "unknown-size")) return;
  if (weir_take_integer(text, &bytes)) {
    memory->type = (uint64_t)bytes <= WEIR_MAX_SCALAR_BITS / 8 ? weir_scalar(8 * (uint32_t)bytes) : WEIR_NO_TYPE;
    return;
  }
  Text type = weir_take_until(text, " \t,"), bits = type;
  // A copy of memory has a size as large as the copy, which is not needed, and may be no type that weir can hold.
  bool is_huge = weir_take(&bits, "(s") && weir_take_integer(&bits, &bytes) && (bytes > WEIR_MAX_SCALAR_BITS || !bytes);
  if (!is_huge) memory->type = weir_read_type(reader, type);
}

static void read_base(Reader *reader, Text *text, Memory *memory) {
  if (!weir_take_word(text, "from") && !weir_take_word(text, "into") && !weir_take_word(text, "on")) return;
  weir_skip_spaces(text);
  Text base = weir_take_until(text, ",");
  size_t at = base.length;
  while (at && is_digit(base.start[at - 1])) at--;
  if (at >= 3 && at < base.length && base.start[at - 1] == ' ' && strchr("+-", base.start[at - 2])) {
    Text offset = text_after(base, at - 2);
    weir_take(&offset, "+");
    weir_take_integer(&offset, &memory->offset);
    base.length = at - 3;
  }
  memory->base = weir_text_new(reader->function, base);
}

static uint32_t natural_align(const Memory *memory) {
  uint32_t bytes = (weir_bits(memory->type) + 7) / 8;
  return bytes > 1 ? 1U << (64 - leading_zeros(bytes - 1)) : 1;
}

// Copies them only if they are not neighbours in the file.
static Text joined(Reader *reader, Text first, Text second) {
  if (!first.length) return second;
  if (text_end(first) == second.start) return text_between(first.start, text_end(second));
  Buffer both = {.arena = reader->arena};
  put_text(&both, first);
  put_text(&both, second);
  return buffer_text(&both);
}

static void read_attributes(Reader *reader, Text text, Memory *memory) {
  Text metadata = {NULL, 0};
  int64_t align = natural_align(memory), number = 0;
  while (weir_take(&text, ",")) {
    const char *comma = text.start - 1;
    Text item = weir_take_until(&text, ",");
    if (weir_take_word(&item, "align") || weir_take_word(&item, "basealign")) {
      if (!weir_take_integer(&item, &align) || align < 1 || align & (align - 1))
        weir_reject(reader, item, "an alignment is a power of two");
    } else if (weir_take_word(&item, "addrspace")) {
      weir_take_integer(&item, &number);
      memory->space = (uint32_t)number;
    } else {
      metadata = joined(reader, metadata, text_between(comma, text_end(item)));
    }
  }
  if (text.length) weir_reject(reader, text, "expected ',' or ')'");
  memory->base_align_log2 = (uint8_t)trailing_zeros((uint64_t)align);
  memory->metadata = weir_text_new(reader->function, metadata);
}

uint32_t weir_read_memories(Reader *reader, Text text) {
  uint32_t first = reader->function->memories.count;
  weir_take(&text, "::");
  for (bool has_next = true; has_next;) {
    Memory memory = {0};
    if (!weir_take(&text, "(")) weir_reject(reader, text, "expected '('");
    Text inside = weir_take_until(&text, ")");
    if (!weir_take(&text, ")")) weir_reject(reader, text, "expected ')'");
    read_qualifiers(reader, &inside, &memory);
    read_size(reader, &inside, &memory);
    read_base(reader, &inside, &memory);
    read_attributes(reader, inside, &memory);
    has_next = memory.has_next = weir_take(&text, ",");
    weir_memory_new(reader->function, memory);
  }
  if (text.length) weir_reject(reader, text, "expected ',' or the end of the line");
  return first;
}
