// The target's tables while they are built from records and clauses.
#ifndef WEIR_GEN_MODEL_MODEL_H
#define WEIR_GEN_MODEL_MODEL_H

#include "gen/syntax/generator.h"

typedef struct DeclaredOperand {
  const char *name;
  WeirOperandRole role;
  uint32_t detail;
  Node *kind;     // as it is written
  Node *initial;  // an input's default value, or the type of a result or a literal that nothing else decides; or NULL
  Node *bank;     // of a layout's input, with its policy; or NULL
} DeclaredOperand;

typedef struct Signature {
  Record *record;
  uint32_t opcode, properties, result_count;
  ARRAY(DeclaredOperand) operands;  // results first
} Signature;

// What the rule compiler knows of an expression's value. The letters are those of the built-ins' table.
typedef enum Kind {
  KIND_INTEGER = 'i',
  KIND_FLOAT = 'f',
  KIND_TYPE = 't',
  KIND_VALUE = 'v',
  KIND_INSTRUCTION = 'n',
  KIND_LIST = 'l',
  KIND_MEMORY = 'm',
  KIND_STRING = 's',
} Kind;

enum { MAX_RESULTS = 8 };

typedef struct Subroutine {
  const Record *instance;
  uint32_t index, end;  // the end of its slots
  bool has_effects, has_returned;
  bool is_pure;  // its results follow from the numbers that it is given, and from features
  uint32_t result_count;
  Kind results[MAX_RESULTS];
} Subroutine;

// A test that a decision tree can make: the key at a place is one of these.
typedef struct Test {
  uint32_t node, place;
  Numbers keys;
} Test;

// Something that a rule's code tests.
typedef struct Condition {
  const char *text;     // interned, with variables named by their places, so that equal tests have equal texts
  const char *negates;  // the text of the opposite test, or NULL
  const char *aspect;  // interned: a place and a property, such as its opcode, that must be one of the choices; or NULL
  ARRAY(int64_t) choices;
} Condition;

// A rule for one opcode.
typedef struct Rule {
  const Clause *clause;
  Location location;
  uint32_t set, opcode, sequence;
  uint32_t index;                  // in the program
  uint32_t leaf[WEIR_TRY_LENGTH];  // its TRY node, with nothing to go on with
  int64_t answer;                  // negative unless the rule is its tests and an answer, with no code
  bool may_reject;
  bool may_give_up;  // it may reject although all its tests and conditions hold
  bool is_reached;   // it is in the decision tree
  bool is_swapped;   // its pattern is a written one, with the operands of commutative operations exchanged
  bool is_step;      // of a `legalize` block
  const Node *pattern, *guard, *body;  // a step has no pattern, and is its own body
  uint32_t action;                     // the rule set that a step applies, or 0
  ARRAY(Test) tests;
  ARRAY(Condition) conditions;
} Rule;

typedef ARRAY(Rule *) Rules;

// A hash table of runs of words in a growing table, so that equal runs are stored once.
typedef struct Span {
  uint32_t start, length, hash;
} Span;

typedef struct SpanSet {
  Span *spans;
  uint32_t count, capacity;
} SpanSet;

// A rule's or a function's code.
typedef struct Piece {
  Location location;  // with the piece's start as the offset
  bool is_function;
} Piece;

// Rules share an entry in the program if they are alike in all this.
typedef struct RuleKey {
  WeirRule entry;
  uint32_t code, parameter;
} RuleKey;

typedef struct ProgramBuilder {
  ARRAY(WeirRuleSet) sets;
  Numbers pages, roots, tree, functions;
  ARRAY(WeirRule) rules;
  ARRAY(uint16_t) code;
  ARRAY(uint64_t) constants;
  ARRAY(Subroutine *) subroutines;
  ARRAY(Piece) pieces;
  ARRAY(RuleKey) rule_keys;
  SpanSet page_spans, code_spans, tree_spans, rule_spans, constant_spans;
  Rules candidates;  // by set, opcode and precedence, once the trees are built
} ProgramBuilder;

#define DECLARE_GROWING_TABLE(Record, name) ARRAY(Record) name;  // NOLINT(bugprone-macro-parentheses)

typedef struct Model {
  Generator *generator;
  Arena *arena;
  Arena scratch;   // for one piece of code at a time; its memory comes from the other
  Record *record;  // the `target` declaration
  Buffer strings;
  WEIR_TABLES(DECLARE_GROWING_TABLE)
  ARRAY(Signature) signatures;
  ARRAY(WeirSpaceInfo) spaces;
  ProgramBuilder program, meaning_program;
  ARRAY(Numbers) class_members;  // the offsets of their registers, sorted
  Features read_features;        // by any rule, or as an instruction's `needs`
  SpanSet extra_spans, file_spans, operand_spans, number_spans, implicit_spans, entry_spans, mapping_spans;
  WeirTarget target;  // complete once build_model succeeds
  WeirMeanings meanings;
} Model;

// ---- model.c

// Returns NULL if there were errors.
Model *build_model(Generator *generator, const Source *root);
// Runs the action on each record of a kind. An error in one does not stop the next.
void for_each_record(Model *model, RecordKind kind, void (*action)(Model *, Record *));
uint32_t add_string(Model *model, const char *text);
// The numbers from `first` to the table's end, which are stored once however often they are listed.
WeirList finish_list(Model *model, uint32_t first);
// Returns its index in the table `constants`.
uint32_t add_constant(Model *model, uint64_t number);
uint32_t type_index(Model *model, const Node *type);
Node *required_field(Model *model, const Record *record, const char *name);
uint32_t number_field(Model *model, const Record *record, const char *name, uint32_t otherwise, uint32_t largest);
// Reads a number, or `!if(feature, a, b)` of two, with `read`.
WeirSetting read_setting(Model *model, const Node *node, uint32_t (*read)(Model *, const Node *));
// Where an earlier copy of the table's last `length` items starts; `start` itself if they are the first such.
uint32_t find_span(Arena *arena, SpanSet *set, const void *table, size_t size, uint32_t start, uint32_t length);

// Drops the items from `first` on if the table has them already, and gives their start either way.
#define SHARE_TAIL(arena, set, table, first, result)                                                                \
  do {                                                                                                              \
    uint32_t tail_start = (first);                                                                                  \
    (result) = find_span(arena, set, (table).items, sizeof *(table).items, tail_start, (table).count - tail_start); \
    if ((result) != tail_start) (table).count = tail_start;                                                         \
  } while (0)

// ---- registers.c, instructions.c, families.c, layouts.c, rules.c, trees.c, writer.c

void build_registers(Model *model);
// The bank after a declaration's colon.
uint32_t parent_bank(Model *model, const Record *record);
// Classes, how they lie within each other, and register masks.
void build_classes(Model *model);
// The bank's bit, and that of its uniform form.
uint32_t bank_mask(Model *model, const Node *bank);
// The index of the first of a mapping or a list of them.
uint32_t add_mappings(Model *model, Node *mappings);
void add_crossing(Model *model, const Node *crossing);
void complete_crossings(Model *model);

// What the `handled`, `ignored` and `refused` declarations say.
void build_traits(Model *model);
// Checks an instruction's `size` and `bits`, and notes them in the placement.
void add_encoding(Model *model, const Signature *signature, WeirPlacement *placement);
// The position of the operand that a `$name` stands for.
uint32_t operand_named(Model *model, const Signature *signature, const Node *name);
// The WEIR_ROLE_IMMEDIATE detail of an `operand` that is a range, or 0 for one that has alternatives.
uint32_t operand_range(Model *model, const Record *record);
void build_instructions(Model *model);
const Signature *signature_of(Model *model, const Node *instruction);

// The string of a family's choice, from a list of texts.
uint32_t add_choices(Model *model, Node *list);
// Makes an instruction with a spelling a family, and checks that no other has a family's operands.
void add_family(Model *model, Signature *signature);
void build_layouts(Model *model);
// A rule whose pattern is the instruction's own inputs. NULL for a body adds none.
void add_own_rule(Model *model, Record *record, Node *body, uint32_t set);
void build_rules(Model *model);
// A file and its directory, so that the tables do not depend on where the description was built.
const char *short_path(const Source *source);
const char *rule_set_name(const Model *model, uint32_t set);
// Whether every instruction that `a` fits is one that `b` fits too, as far as their texts show.
bool is_within(const Rule *a, const Rule *b);
bool precedes(const Rule *a, const Rule *b);
// The rule's test of the same thing, or NULL.
const Test *find_test(const Rule *rule, const Test *like);
bool has_key(const Test *test, uint32_t key);
void build_trees(Model *model, ProgramBuilder *program);

void write_tables(const Model *model, Buffer *out);

// ---- dumps.c

// Returns false if there were errors.
bool dump_json(const Model *model, Buffer *out);
void dump_tables(const Model *model, Buffer *out);
// An lcov file in which no rule has been used, with the files' full paths.
void dump_coverage(const Model *model, Buffer *out);

#endif
