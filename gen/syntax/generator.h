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
  bool is_alone;  // a variable that its rule or function names only once
  bool is_used;   // the name that it binds is
  Location location;
  const char *text;  // interned, so names compare with ==
  int64_t number;
  Record *record;  // for a row of a table, one whose fields are the numbers of its columns
  Nodes children;
};

typedef struct Scope {
  const char *name;
  Node *value;
  const struct Scope *outer;
  const Location *location;  // where the name is bound, or NULL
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
  X(LIMIT, "limit", "value") X(OPERAND, "operand", "value signed unsigned scale accepts")                                 \
  X(GENERIC, "generic", INSTRUCTION_FIELDS " commutative")                                                             \
  X(INTRINSIC, "intrinsic", INSTRUCTION_FIELDS " commutative")                                                         \
  X(LAYOUT, "layout", NULL)                                                                                            \
  X(INSTRUCTION, "instruction", INSTRUCTION_FIELDS \
    " spelling encoding section infers requires needs ties early_clobber size bits selects ordering")                       \
  X(FACT, "fact", "key item default register one_of present required") X(MODIFIER, "modifier", "value")                \
  X(ACTION, "action", "")                                                                                              \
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
  bool is_mentioned;       // in some expression, or as the outcome of a paste
  Node *binder;            // while a file is searched for unused names
} Name;

typedef struct Warning {
  Location location;
  const char *message;
} Warning;

// A use of a name, or its definition.
typedef struct Mention {
  Location location;
  const char *name;
  Location definition;  // with no source for what is predefined
  const Node *value;    // NULL for a $variable
  const char *kind;     // of that, in words
  bool is_local, is_definition;
} Mention;

// Follows the front end's work for an editor. With a listener, expansion goes on with what a syntax error has left.
typedef struct Listener {
  // Reads a file as weir_read_source does.
  const char *(*read)(void *user, const char *path, Source *source);
  void (*parsed)(void *user, const Source *source, const Node *items);
  void (*diagnostic)(void *user, Location location, const char *severity, const char *message);
  void (*mention)(void *user, const Mention *mention);
  void *user;
} Listener;

typedef struct Generator {
  Arena arena;
  Buffer diagnostics;
  jmp_buf *recovery;
  const Instantiation *instantiation;
  ARRAY(Location) errors;
  ARRAY(Warning) warnings;
  Nodes lone_variables;  // that some pattern, `let` or parameter binds
  ARRAY(const char *) include_directories;
  ARRAY(const Source *) sources;
  Name *names;  // a hash table
  uint32_t name_count, name_capacity;
  uint32_t depth;
  uint64_t work;
  uint32_t repeat_count;  // of errors that were not shown again
  bool has_given_up, is_expanded, is_parsing;
  const Listener *listener;  // or NULL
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

// The parts of the nodes that have fixed ones, as rule_guard(node) and the like. `!if` has those of an `if`, a template
// those of a declaration, and a defvar that of a member.
// clang-format off
#define NODE_PARTS(X) \
  X(dag_operator, 0) X(rule_pattern, 0) X(rule_guard, 1) X(rule_body, 2) \
  X(step_arguments, 0) X(step_types, 1) X(step_guard, 2) X(legalize_opcodes, 0) X(legalize_steps, 1) \
  X(crossing_from, 0) X(crossing_to, 1) X(crossing_cost, 2) X(crossing_repair, 3) \
  X(mapping_results, 0) X(mapping_inputs, 1) X(mapping_cost, 2) X(if_condition, 0) X(if_then, 1) X(if_else, 2) \
  X(loop_range, 0) X(loop_body, 1) X(test_subject, 0) X(test_pattern, 1) X(named_left, 0) X(named_right, 1) \
  X(let_variables, 0) X(let_value, 1) X(assignment_place, 0) X(assignment_value, 1) X(definition_parameters, 0) \
  X(function_body, 1) X(declaration_name, 0) X(declaration_parents, 1) X(declaration_members, 2) \
  X(parameter_default, 0) X(parameter_annotation, 1) X(operation_left, 0) X(operation_right, 1) X(member_value, 0) \
  X(guard_condition, 0) X(rest_name, 0)
// clang-format on
#define DEFINE_PART(name, index) \
  static inline Node *name(const Node *node) { return child_at(node, index); }
NODE_PARTS(DEFINE_PART)

// What stands before the first colon.
static inline Node *unqualified(const Node *node) {
  return node->kind == NODE_QUALIFIED ? child_at(node, 0) : (Node *)node;
}

#endif
