// What the parts of the MIR library share.
#ifndef WEIR_HOSTS_MIR_INTERNAL_H
#define WEIR_HOSTS_MIR_INTERNAL_H

#include "hosts/mir/mir.h"

// ---- scan.c: a Text is consumed from its front

static inline const char *text_end(Text text) { return text.start + text.length; }
static inline Text text_between(const char *start, const char *end) { return (Text){start, (size_t)(end - start)}; }
static inline Text text_after(Text text, size_t count) { return (Text){text.start + count, text.length - count}; }
static inline bool texts_equal(Text a, Text b) {
  return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length));
}
static inline bool is_digit(char character) { return character >= '0' && character <= '9'; }

// These are inline so that the length of a literal is known.
static inline bool weir_starts_with(Text text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && (!length || !memcmp(text.start, prefix, length));
}

static inline void weir_skip_spaces(Text *text) {
  while (text->length && (*text->start == ' ' || *text->start == '\t')) *text = text_after(*text, 1);
}

static inline bool take_exactly(Text *text, const char *prefix) {
  if (!weir_starts_with(*text, prefix)) return false;
  *text = text_after(*text, strlen(prefix));
  return true;
}

// Skips spaces, and then the prefix if it is there.
static inline bool weir_take(Text *text, const char *prefix) {
  weir_skip_spaces(text);
  return take_exactly(text, prefix);
}

// What follows the first `needle`; the start is NULL if there is none.
Text weir_find_text(Text text, const char *needle);
// As weir_take, for a whole word.
bool weir_take_word(Text *text, const char *word);
Text weir_take_line(Text *text);
// An identifier, with its sigil and any quotes.
Text weir_take_name(Text *text);
// Decimal or 0x hexadecimal, with an optional sign. Saturates.
bool weir_take_integer(Text *text, int64_t *number);
// Up to the first of `stops` that is outside all brackets and quotes.
Text weir_take_until(Text *text, const char *stops);

// ---- yaml.c

struct YamlNode {
  Text key;    // in a mapping
  Text value;  // of a scalar, unquoted
  const char *key_start, *start, *end;
  const YamlNode *first, *next;
};

// NULL if there is an error. A final literal `body` is located but not copied. If all `registers` are plain, that
// node has their lines as its value, and no items.
const YamlNode *weir_yaml_read(Arena *arena, const Source *source, Text document, MirError *error);
// A line such as `  - { id: 1, class: _ }`, whose other fields are empty.
bool weir_take_plain_register(Text *lines, Text *id, Text *class_name);
// Follows a path of keys separated by dots; NULL where it leads nowhere.
const YamlNode *weir_yaml_find(const YamlNode *node, const char *path);
Text weir_yaml_text(const YamlNode *node, const char *path);

// ---- module.c

void weir_index_module(Arena *arena, MirFile *file);
Text weir_module_line(const MirFile *file, Text key);
// The value of a function's attribute; the start is NULL if it has none.
Text weir_function_attribute(const MirFile *file, Text definition, const char *name);
// The operands of the metadata attached to a definition.
Text weir_attached_metadata(const MirFile *file, Text definition, const char *name);
Text weir_module_flag(const MirFile *file, const char *name);
// The bytes that the IR type at the front of the text takes in memory, or 0 if that is not known.
uint64_t weir_type_size(const MirFile *file, const WeirTarget *target, Text type);
void weir_describe_global(const MirFile *file, const WeirTarget *target, Symbol *symbol);

// ---- reader.c, operands.c, memory.c

typedef struct NamedEntry {
  Text name;
  uint32_t index;
} NamedEntry;

typedef struct Reader {
  MirFunction *result;
  Function *function;
  const WeirTarget *target;
  Arena *arena;
  MirError *error;
  Text body;
  size_t longest_line;
  size_t supplied, scanned;  // how much of the body the lexer has been given, and has made tokens of
  ARRAY(const YamlNode *) stack_objects;
  Text token;         // the last one that the lexer gave
  NamedEntry *names;  // a hash table of blocks, symbols and named values
  uint32_t name_count, name_capacity;
  uint32_t block;
  bool has_successors;    // the block lists them
  bool starts_arguments;  // there is a G_VASTART
  ARRAY(Operand) operands;
  uint32_t result_count, flags;
  Text trailer;
} Reader;

_Noreturn void weir_reject(Reader *reader, Text place, const char *format, ...) __attribute__((format(printf, 3, 4)));
// The entry for a name; its index is 0 if it is new. It moves when the next name is looked up.
NamedEntry *weir_named_entry(Reader *reader, Text name);
// Opens the function's subtarget, and reads the facts that the target declares.
void weir_read_facts(Reader *reader, const MirTarget *target);
// Those about a variadic function's arguments, which only its body tells.
void weir_read_frame_facts(Reader *reader);
void weir_parse_body(Reader *reader);

void weir_start_block(Reader *reader, Text label);
void weir_read_successor(Reader *reader, Text block, Text probability);
void weir_add_live_in(Reader *reader, Text place, Operand live_in);
void weir_finish_instruction(Reader *reader, Text opcode, Text memories);

WeirType weir_read_type(Reader *reader, Text text);
Operand weir_read_physical(Reader *reader, Text name);
// %name or %name.subregister
Operand weir_read_virtual(Reader *reader, Text name);
void weir_set_class(Reader *reader, Operand value, Text name);
void weir_set_type(Reader *reader, Operand value, Text type);
uint32_t weir_read_block(Reader *reader, Text name);
Operand weir_read_integer(Reader *reader, Text text);
Operand weir_read_typed_number(Reader *reader, Text text);
Operand weir_read_symbol(Reader *reader, Text modifier, Text name, Text offset);
Operand weir_read_keyword(Reader *reader, Text text);
Operand weir_read_opaque(Reader *reader, Text text);
// 0 if the word is no such flag.
Operand weir_register_flag(Text word);
uint32_t weir_instruction_flag(Text word);

// Returns the first of the accesses that follow `::`.
uint32_t weir_read_memories(Reader *reader, Text text);
void weir_print_memories(const Function *function, uint32_t first, Buffer *out);

void weir_print_body(const MirFunction *function, Buffer *out);
void weir_print_offset(int64_t offset, Buffer *out);
void weir_print_class(const Function *function, const Value *value, Buffer *out);

// Indexed by a predicate's number; NULL where there is none.
enum { FIRST_INTEGER_PREDICATE = 32, PREDICATE_LIMIT = 42 };
extern const char *const weir_predicate_names[PREDICATE_LIMIT];

#endif
