// Makes a piece of code faster without laying it out anew. Mostly an operation is swapped for a variant
// with the same words, which knows more about its sources or about the operation that follows.
#include "optimizer.h"

static const char *format_of(const uint16_t *at) {
#define LIST_FORMAT(name, format) format,
  static const char *const formats[] = {WEIR_OPERATIONS(LIST_FORMAT)};
  return formats[*at];
}

static size_t length_of(const uint16_t *at) {
  size_t length = 1;
  for (const char *letter = format_of(at); *letter; letter++) length += *letter == '*' ? 1U + at[length] : 1;
  return length;
}

static bool is_slot(uint16_t source) { return source < WEIR_FROM_CONSTANT; }
static bool is_known_source(uint16_t source) { return (source & ~WEIR_SOURCE_INDEX) == WEIR_FROM_CONSTANT; }

// ---- Immediates that a pattern names and the rule does not use

static bool is_read(uint16_t slot, const uint16_t *at, const uint16_t *end) {
  for (; at < end; at += length_of(at)) {
    const uint16_t *word = at + 1;
    for (const char *letter = format_of(at); *letter; letter++, word++) {
      if (*letter == 's' && *word == slot) return true;
      for (uint32_t count = *letter == '*' ? *word : 0; count; count--) {
        if (*++word == slot) return true;
      }
    }
  }
  return false;
}

// Only at the start, where no jump spans them.
static void drop_unused_immediates(Compiler *compiler) {
  uint16_t *at = compiler->code.items;
  for (uint16_t *end; at < (end = compiler->code.items + compiler->code.count) && *at == WEIR_OP_TO_INTEGER;) {
    uint16_t *next = at + length_of(at);
    if (is_slot(at[2]) || is_read(at[1], next, end)) {
      at = next;
    } else {
      compiler->code.count -= (uint32_t)(next - at);
      memmove(at, next, (size_t)(end - next) * sizeof *at);
    }
  }
}

// ---- Jumps

// One that lands on another goes straight to where that leads. Only a REPEAT leads back, so this ends.
static void shorten_jump(uint16_t *at, const uint16_t *end) {
  const char *format = format_of(at), *letter = strchr(format, 'j');
  if (!letter || *at == WEIR_OP_REPEAT) return;
  uint16_t *distance = at + 1 + (letter - format);
  for (const uint16_t *target; (target = distance + *distance) < end && *target == WEIR_OP_JUMP;) {
    if (*distance + 1 + target[1] > INT16_MAX) return;
    *distance = (uint16_t)(*distance + 1 + target[1]);
  }
}

// ---- Variants

static bool is_selection(const Compiler *compiler) { return compiler->rule && compiler->rule->set == WEIR_SET_SELECT; }

static bool tests_slot(const uint16_t *at) {
  return *at >= WEIR_OP_JUMP_IF_EQUAL && *at <= WEIR_OP_JUMP_UNLESS_LESS && is_slot(at[1]) && is_known_source(at[2]);
}

static bool is_test_of(const uint16_t *at, uint16_t slot) {
  return *at == WEIR_OP_JUMP_UNLESS_EQUAL && tests_slot(at) && at[1] == slot;
}

// The operands are written over the root's from the first to the last, so none may come from an earlier place.
static bool can_take_place_of_root(const Compiler *compiler, const uint16_t *emit) {
  const Signature *root = compiler->root;
  uint32_t results = emit[4], count = emit[5];
  if (!is_known_source(emit[1]) || results != root->result_count || root->properties & WEIR_IS_VARIADIC_RESULTS)
    return false;
  const WeirInstructionInfo *info =
      &compiler->model->instructions.items[compiler->program->constants.items[emit[1] & WEIR_SOURCE_INDEX]];
  if (info->properties & (WEIR_IS_GENERIC | WEIR_IS_FAMILY | WEIR_IS_VARIADIC) || info->operand_count != count ||
      count + info->implicit_count > WEIR_LEAST_ROOM || !is_known_source(emit[2]))
    return false;
  for (uint32_t index = 0; index < count; index++) {
    uint32_t source = emit[6 + index];
    if (index < results ? source != (WEIR_FROM_RESULT | index)
                        : source >= WEIR_FROM_RESULT && source < (WEIR_FROM_INPUT | (index - results)))
      return false;
  }
  return true;
}

// What `(OLD $all...) => (NEW $all)` becomes. The words that are left out may be any.
static bool only_renames(const Compiler *compiler) {
  enum { ANY = UINT16_MAX };
  // clang-format off
  static const uint16_t words[] = {
      WEIR_OP_ROOT, 0,  WEIR_OP_BUILTIN, 1, WEIR_BUILTIN_inputs, 2, 0, ANY,  WEIR_OP_LIST, 2, 1, WEIR_FROM_RESULT,
      WEIR_OP_BUILTIN, 3, WEIR_BUILTIN_concatenate, 2, 2, 1,  WEIR_OP_EMIT_LIST, ANY, ANY, ANY, 1, 3,  WEIR_OP_DONE};
  // clang-format on
  const uint16_t *code = compiler->code.items;
  if (compiler->code.count != COUNT_OF(words) || words[WEIR_RENAME_LENGTH] != WEIR_OP_EMIT_LIST) return false;
  for (size_t index = 0; index < COUNT_OF(words); index++) {
    if (words[index] == ANY ? !is_known_source(code[index]) : code[index] != words[index]) return false;
  }
  return compiler->program->constants.items[code[7] & WEIR_SOURCE_INDEX] == 0;
}

static void choose_variant(const Compiler *compiler, uint16_t *at, uint16_t *end) {
  uint16_t *next = at + length_of(at);
  if (tests_slot(at)) *at = (uint16_t)(*at - WEIR_OP_JUMP_IF_EQUAL + WEIR_OP_IF_SLOT_EQUAL);
  if (next == end) return;
  if (*at == WEIR_OP_MOVE && *next == WEIR_OP_JUMP) *at = WEIR_OP_MOVE_AND_JUMP;
  if (*at == WEIR_OP_MATCH_CONSTANT && is_test_of(next, at[1])) *at = WEIR_OP_MATCH_NUMBER;
  if (*at == WEIR_OP_AND && is_slot(at[2]) && is_known_source(at[3]) && is_test_of(next, at[1])) *at = WEIR_OP_AND_TEST;
  if (*at == WEIR_OP_EMIT && *next == WEIR_OP_DONE && is_selection(compiler) && can_take_place_of_root(compiler, at))
    *next = WEIR_OP_DONE_IN_PLACE;
  if (*at != WEIR_OP_MATCH_DEFINITION) return;
  for (; next < end && *next == WEIR_OP_INPUT && next[2] == at[1] && next[1] != at[1]; next += length_of(next))
    *next = WEIR_OP_MATCHED_INPUT;
}

// ---- Rules that only ask about a shape

static bool asks_about_shape(const uint16_t *at) {
  if (*at == WEIR_OP_TYPE_OF || *at == WEIR_OP_BITS_OF) return at[2] >= WEIR_FROM_RESULT;
  if (*at == WEIR_OP_BUILTIN) {
    return at[2] <= WEIR_BUILTIN_vector_type || at[2] == WEIR_BUILTIN_is_register_type ||
           at[2] == WEIR_BUILTIN_memory_bits || at[2] == WEIR_BUILTIN_memory_type ||
           at[2] == WEIR_BUILTIN_memory_align || at[2] == WEIR_BUILTIN_memory_flags ||
           at[2] == WEIR_BUILTIN_memory_ordering;
  }
  if (*at == WEIR_OP_ROOT_MEMORY || *at == WEIR_OP_FEATURE || *at == WEIR_OP_BITS_OF_TYPE || *at == WEIR_OP_JUMP ||
      *at == WEIR_OP_ANSWER || *at == WEIR_OP_REJECT)
    return true;
  if (*at > WEIR_OP_JUMP_UNLESS_LESS || *at == WEIR_OP_REPEAT) return false;
  for (const char *format = format_of(at), *letter = format; *letter; letter++) {
    if (*letter == 's' && at[1 + (letter - format)] >= WEIR_FROM_RESULT) return false;
  }
  return true;
}

static bool goes_by_shape(const uint16_t *at, const uint16_t *end) {
  for (; at < end; at += length_of(at)) {
    if (!asks_about_shape(at)) return false;
  }
  return true;
}

void optimize_code(Compiler *compiler) {
  if (!compiler->code.count) return;
  if (compiler->rule) drop_unused_immediates(compiler);
  bool is_by_shape = compiler->rule && goes_by_shape(compiler->code.items, compiler->code.items + compiler->code.count);
  if (is_by_shape) {
    PUT(compiler, 0);
    memmove(compiler->code.items + 1, compiler->code.items, (compiler->code.count - 1) * sizeof(uint16_t));
    compiler->code.items[0] = WEIR_OP_BY_SHAPE;
  }
  if (is_selection(compiler) && only_renames(compiler)) compiler->code.items[0] = WEIR_OP_RENAME;
  uint16_t *start = compiler->code.items, *end = start + compiler->code.count;
  for (uint16_t *at = start; at < end; at += length_of(at)) shorten_jump(at, end);
  for (uint16_t *at = start; at < end; at += length_of(at)) choose_variant(compiler, at, end);
}
