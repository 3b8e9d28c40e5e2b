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
  uint32_t numbers;     // a bit for each parameter that is a value, and to which its callers give a number
  uint32_t index, end;  // the end of its slots
  bool has_effects, has_returned, replaces;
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
  const char *text;    // for messages, with variables named by their places
  const char *key;     // interned, and the same however the test is spelt
  bool is_negated;     // so it is the opposite of what the key says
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

// Features, processors, the target, pointers, limits, facts and modifiers.
void build_settings(Model *model);
// Fills in `target` and `meanings`.
void finish_model(Model *model);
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

#endif
