// What the parts of the MIR library share.
#ifndef WEIR_HOSTS_MIR_INTERNAL_H
#define WEIR_HOSTS_MIR_INTERNAL_H

#include "hosts/mir/mir.h"
#include "text/scan.h"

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
// The line that defines the function with this name, which has no escapes; the start is NULL if there is none.
Text weir_function_line(Arena *arena, const MirFile *file, Text name);
// The operands of the metadata node with this name, such as !3.
Text weir_metadata_operands(const MirFile *file, Text reference);
// The operands of the metadata attached to a definition.
Text weir_attached_metadata(const MirFile *file, Text definition, const char *name);
// What follows the parameters of a function, or the whole line of a global.
Text weir_definition_tail(Text definition);
// What stands within the quotes at the front.
Text weir_unquoted(Text text);
// The bytes that the IR type at the front of the text takes in memory, or 0 if that is not known.
uint64_t weir_type_size(const MirFile *file, const WeirTarget *target, Text type);
// Unless `user` is NULL, the words of the definition become traits of that function.
void weir_describe_global(const MirFile *file, const WeirTarget *target, Symbol *symbol, LlvmFunction *user);

// ---- traits.c

// Adds a function's attributes and metadata, from its line in the module.
void weir_list_attributes(const MirFile *file, Text definition, LlvmFunction *function);
void weir_list_module_flags(const MirFile *file, LlvmFunction *function);
Text weir_calling_convention(Text definition);

// ---- reader.c, operands.c, memory.c

typedef struct NamedEntry {
  Text name;
  uint32_t index;
} NamedEntry;

// An operand such as `i128 5`, whose type only a constant has elsewhere.
typedef struct TypedNumber {
  uint32_t operand;
  Text text;
} TypedNumber;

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
  bool starts_arguments;  // there is a G_VASTART
  ARRAY(Operand) operands;
  uint32_t result_count, flags;
  Text trailer;
  bool is_marked;  // the instruction has an attachment that must not be lost
  ARRAY(TypedNumber) typed_numbers;
} Reader;

_Noreturn void weir_reject(Reader *reader, Text place, const char *format, ...) __attribute__((format(printf, 3, 4)));
// The entry for a name; its index is 0 if it is new. It moves when the next name is looked up.
NamedEntry *weir_named_entry(Reader *reader, Text name);
// Opens the function's subtarget, and reads the facts that the target declares.
void weir_read_facts(Reader *reader, const MirTarget *target);
// What weir_print has put in place of a module.
void weir_read_printed_facts(Reader *reader);
// Those about a variadic function's arguments, which only its body tells.
void weir_read_frame_facts(Reader *reader);
void weir_parse_body(Reader *reader);

void weir_start_block(Reader *reader, Text label);
void weir_read_successor(Reader *reader, Text block, Text probability);
void weir_record_live_in(Reader *reader, Text place, Operand live_in);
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

#endif
