// What every part of weir-gen shares: syntax trees, records, and diagnostics.
//
// One node type serves as syntax and as value. Expansion replaces each name by its value and folds what it can; what is
// left of an expression is the part that depends on the instruction in hand, which the rule compiler turns into code.
#ifndef WEIR_GEN_SYNTAX_GENERATOR_H
#define WEIR_GEN_SYNTAX_GENERATOR_H

#include "runtime/ir/ir.h"
#include "text/source.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct Location {
  const Source *source;
  uint32_t offset, line;
} Location;

// The defm, class or loop through which something came to be.
typedef struct Instantiation {
  Location location;
  const char *what;
  const struct Instantiation *outer;
} Instantiation;

// The children of each kind are given where they are not obvious. A child that is left out is NULL.
typedef enum NodeKind {
  // Values
  NODE_INTEGER,
  NODE_FLOAT,  // the number is its binary64 encoding
  NODE_STRING,
  NODE_TYPE,
  NODE_RECORD,
  NODE_WORD,  // a predefined name that stands for itself, such as `imm`
  NODE_LIST,
  // Expressions
  NODE_NAME,
  NODE_VARIABLE,
  NODE_PASTE,
  NODE_OPERATOR,  // the text is its name
  NODE_FIELD,
  NODE_CALL,  // the arguments; the text, and after expansion the record, is the function
  NODE_PARENTHESES,
  NODE_DAG,        // the operator, then the arguments
  NODE_QUALIFIED,  // the parts between colons
  NODE_NAMED,      // what stands before and after `=` in a dag
  NODE_REST,       // what stands before `...`
  NODE_IS,         // subject, pattern
  NODE_GUARD,      // a function used as a qualifier: its condition on `$_`
  NODE_MAPPING,    // results, inputs, cost
  // Statements
  NODE_BLOCK,
  NODE_LET,     // variables, value
  NODE_ASSIGN,  // place, value
  NODE_IF,      // condition, then, else
  NODE_FOR,     // list, body; the text is the variable
  NODE_WHILE,
  NODE_YIELD,
  NODE_RETURN,
  NODE_REJECT,
  NODE_FOREACH,  // list, body; the text is the name
  NODE_DEFVAR,
  // Items
  NODE_INCLUDE,
  NODE_TEMPLATE,     // parameters, parents, members or items; the number is true for a multiclass
  NODE_DEFM,         // name, parents
  NODE_DECLARATION,  // name, parents, members; the text is the keyword
  NODE_MEMBER,       // the value; the text is the field
  NODE_PARAMETER,    // default, kind
  NODE_FUNCTION,     // parameters, body
  NODE_RULE,         // pattern, guard, body; the text is the rule set
  NODE_LEGALIZE,     // opcodes, steps
  NODE_STEP,         // arguments, types, guard; the text is the action
  NODE_CROSSING,     // from, to, cost, repair
  NODE_ORDERED,
  NODE_PRIORITY,  // number, item
} NodeKind;

typedef struct Record Record;
typedef struct Node Node;
typedef ARRAY(Node *) Nodes;

struct Node {
  NodeKind kind;
  Location location;
  const char *text;  // interned, so names compare with ==
  int64_t number;
  Record *record;
  Nodes children;
};

typedef struct Scope {
  const char *name;
  Node *value;
  const struct Scope *outer;
} Scope;

// Each keyword that declares something, with the fields that it may have. NULL allows any.
// clang-format off
#define INSTRUCTION_FIELDS                                                                                             \
  "outs ins uses defines clobbers reserves flags side_effects loads stores terminator barrier convergent "             \
  "rematerialize opens_call closes_call calls returns atomic means expands"
#define LIST_TRAIT_FIELD(name, field, noun) field " "
#define TRAIT_FIELDS WEIR_TRAIT_KINDS(LIST_TRAIT_FIELD)
#define LAYOUT_FIELDS "wrapper instructions bank address registers data stride channels status words check"
#define RECORD_KINDS(X)                                                                                                \
  X(DEF, "def", NULL)                                                                                                  \
  X(TARGET, "target", "architectures word types typed lanes localize execution_mask check stack_pointer start")        \
  X(FEATURE, "feature", "spelling implies") X(PROCESSOR, "processor", "value")                                         \
  X(POINTER, "pointer", "space bits per_lane per_group window")                                                        \
  X(BANK, "bank", "parent uniform holds regclass policy") X(REGISTER, "register", \
    "parent bits parts within offset encoding constant") \
  X(SUBREGISTER, "subregister", "offset bits")                                                                         \
  X(CLASS, "regclass", "parent value except tuple count align default unbounded")                                      \
  X(LIMIT, "limit", "value") X(OPERAND, "operand", "value signed unsigned scale") X(GENERIC, "generic", INSTRUCTION_FIELDS " commutative")                  \
  X(INTRINSIC, "intrinsic", INSTRUCTION_FIELDS " commutative") X(LAYOUT, "layout", NULL)                                              \
  X(INSTRUCTION, "instruction", INSTRUCTION_FIELDS \
    " spelling encoding section infers requires needs ties early_clobber size bits selects")                       \
  X(FACT, "fact", "key item default register one_of present required") X(MODIFIER, "modifier", "value") X(ACTION, "action", "") \
  X(MASK, "regmask", "value") X(HANDLED, "handled", TRAIT_FIELDS) X(IGNORED, "ignored", TRAIT_FIELDS) \
  X(REFUSED, "refused", TRAIT_FIELDS "reason host") \
  X(TEMPLATE, "class", NULL) X(MULTICLASS, "multiclass", NULL) X(FUNCTION, "function", NULL)
// clang-format on

#define DECLARE_RECORD_KIND(name, keyword, fields) RECORD_##name,
typedef enum RecordKind { RECORD_KINDS(DECLARE_RECORD_KIND) RECORD_KIND_COUNT } RecordKind;

typedef struct Field {
  const char *name;
  Node *value;
  Location location;
} Field;

typedef ARRAY(Record *) Records;

struct Record {
  RecordKind kind;
  const char *name;
  Location location;
  const Instantiation *instantiation;
  ARRAY(Field) fields;
  uint32_t index;  // in its table
  // Templates and functions:
  const Node *definition;
  const Scope *scope;
  Records instances;  // of a function: one for each set of arguments that are known at generation time
  Nodes arguments;    // of an instance
  Node *body;         // of an instance, expanded; NULL while that goes on
};

// A rule, legalization step or crossing after expansion, with what the items around it add.
typedef struct Clause {
  Node *node;
  const Instantiation *instantiation;
  const Scope *conditions;  // of the enclosing `if`s that features decide
  int64_t priority;
  uint32_t group;   // the `ordered` block, or 0
  bool is_derived;  // from an instruction's meaning
} Clause;

typedef struct Name {
  const char *text;
  // Its global meanings, or NULL. Each side sees its own, and the other's only where it has none.
  Node *value, *library_value;
  uint32_t string_offset;  // its place in the target's strings, or 0
} Name;

typedef struct Generator {
  Arena arena;
  Buffer diagnostics;
  jmp_buf *recovery;
  const Instantiation *instantiation;
  ARRAY(Location) errors;
  ARRAY(const char *) include_directories;
  ARRAY(const Source *) sources;
  Name *names;  // a hash table
  uint32_t name_count, name_capacity;
  uint32_t depth;
  uint64_t work;
  uint32_t repeat_count;  // of errors that were not shown again
  bool has_given_up, is_expanded;
  Records records[RECORD_KIND_COUNT];
  ARRAY(Clause) clauses;
} Generator;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared
#define FOR_EACH_ITEM(Item, item, array) \
  for (Item *item = (array).items; item && item != (array).items + (array).count; item++)
#define FOR_EACH_CHILD(child, node)                                                                   \
  for (Node * child, **child##_cursor = (node)->children.items,                                       \
                     **child##_end = child##_cursor ? child##_cursor + (node)->children.count : NULL; \
       child##_cursor != child##_end && (child = *child##_cursor, true); child##_cursor++)

// NOLINTEND(bugprone-macro-parentheses)

static inline Node *child_at(const Node *node, uint32_t index) {
  return index < node->children.count ? node->children.items[index] : NULL;
}

// ---- diagnostics.c

void report(Generator *generator, Location location, const char *format, ...) __attribute__((format(printf, 3, 4)));
void add_note(Generator *generator, Location location, const char *message);
// Reports, and gives up on the item in hand.
_Noreturn void fail(Generator *generator, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void fail_unknown(Generator *generator, Location location, const char *what, const Suggestion *suggestion);
// Runs the action, and returns whether it ended without giving up. Nothing runs once there are too many errors.
bool attempt(Generator *generator, void (*action)(void *), void *argument);
// Counts work against the limit that stops a runaway description.
void spend(Generator *generator, Location location, uint64_t amount);
// Bracket each level of a recursion over the input.
void enter(Generator *generator, Location location);
void leave(Generator *generator);
const char *format_text(Generator *generator, const char *format, ...) __attribute__((format(printf, 2, 3)));

// ---- nodes.c

Name *find_name(Generator *generator, Text text);
const char *intern(Generator *generator, const char *text);
Node *new_node(Generator *generator, NodeKind kind, Location location, const char *text);
Node *new_number(Generator *generator, NodeKind kind, Location location, int64_t number);
Node *new_record_node(Generator *generator, Location location, Record *record);
Node *add_child(Generator *generator, Node *parent, Node *child);
Node *new_operator(Generator *generator, Location location, const char *name, Node *first, Node *second);
bool is_named(const Node *node, NodeKind kind, const char *text);
bool is_record(const Node *node, RecordKind kind);
bool is_instruction(const Node *node);
// Whether the value is known at generation time. A feature or a fact is not, although its record is.
bool is_known(const Node *node);
bool nodes_equal(const Node *a, const Node *b);
// As it would be written. A variable that the scope binds is shown as its value.
void put_node(Buffer *out, const Node *node, const Scope *variables);
const char *node_text(Generator *generator, const Node *node);
void put_type(Buffer *out, WeirType type);
const char *record_keyword(RecordKind kind);
Node *field_of(const Record *record, const char *name);
const Scope *bind(Generator *generator, const Scope *outer, const char *name, Node *value);
int64_t integer_from(Generator *generator, const Node *node);
const char *string_from(Generator *generator, const Node *node);
Record *record_from(Generator *generator, const Node *node, RecordKind kind);
// The items of a list, with those of lists within it; anything else counts as a list of itself, and NULL as empty.
Node *flattened(Generator *generator, Node *node);

// ---- parser.y, evaluate.c, operators.c, expand.c

// NULL after a syntax error.
Node *parse_source(Generator *generator, const Source *source);
void define_predefined_names(Generator *generator);
// What the name means in the library, or NULL.
Node *library_value(Generator *generator, const char *name);
Node *lookup(Generator *generator, const Scope *scope, const char *name, Location location);
_Noreturn void fail_unknown_name(Generator *generator, const Scope *scope, const char *name, Location location);
Node *evaluate(Generator *generator, const Scope *scope, Node *node);
const char *evaluate_name(Generator *generator, const Scope *scope, Node *node);
// A function becomes a NODE_GUARD; anything else stays as it is.
Node *as_qualifier(Generator *generator, Node *part);
// Calls a function whose arguments are evaluated.
Node *apply_function(Generator *generator, Record *function, Node *call);
// The value of an operator whose arguments are evaluated, or the node itself if it has to wait for run time.
Node *fold_operator(Generator *generator, Node *node);
bool is_operator_name(const char *name);
void suggest_operator(Suggestion *suggestion);
// The `Name = number` lines of a C header, as a block of defvars.
Node *parse_enumerators(Generator *generator, const Source *source);
// Reads a description and all that it includes into records and clauses.
void expand_source(Generator *generator, const Source *source);
// Adds the clauses of one more file, whose `defvar`s are its own.
void expand_library_file(Generator *generator, Node *include, const Scope *scope);

#define COUNT_BUILTIN(identifier, name, kinds) +1  // NOLINT(bugprone-macro-parentheses)
enum { FIRST_EFFECT_BUILTIN = 0 WEIR_PURE_BUILTINS(COUNT_BUILTIN) WEIR_QUERY_BUILTINS(COUNT_BUILTIN) };

typedef struct BuiltinInfo {
  const char *name, *kinds;
} BuiltinInfo;

extern const BuiltinInfo builtin_table[WEIR_BUILTIN_COUNT];

#endif
