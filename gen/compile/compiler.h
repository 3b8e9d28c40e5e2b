// The rule compiler: checks the kinds in an expanded rule or function, and turns it into code for the interpreter.
#ifndef WEIR_GEN_COMPILE_COMPILER_H
#define WEIR_GEN_COMPILE_COMPILER_H

#include "gen/model/model.h"

// Until code is linked, a source names one of these spaces, and an index in it. The special ones are WEIR_SLOT_ROOT and
// those that follow it.
enum { FROM_SLOT = 0, FROM_CONSTANT = 1 << 28, FROM_RESULT = 2 << 28, FROM_INPUT = 3 << 28, FROM_SPECIAL = 4 << 28 };

static inline bool is_known_source(uint32_t source) { return source >= FROM_CONSTANT && source < FROM_RESULT; }

// Where an expression's value is at run time.
typedef struct Item {
  Kind kind;
  uint32_t source;
  bool is_root;
  bool has_operands;  // of an instruction: the slots after its own hold its operands 1 to 3
  const Node *known;  // its value if that is known now; or, for an opcode, one that it may be; else NULL
} Item;

typedef struct Items {
  uint32_t count;
  Item items[MAX_RESULTS];
} Items;

typedef struct Variable {
  const char *name;
  Item item;
  bool is_assignable;
  const struct Variable *outer;
} Variable;

// The places in the code that jump to a point that is still to come.
typedef Numbers Label;

typedef struct Compiler {
  Model *model;
  Generator *generator;
  ProgramBuilder *program;
  ARRAY(uint32_t) code;
  const Variable *variables;
  const Variable *outside;  // the innermost variable from before the pattern of an `is` that is in hand
  uint32_t top, slots;      // the first free slot, and the most that were in use
  Rule *rule;               // NULL in a function
  const Signature *root;    // NULL in a function
  Subroutine *subroutine;   // NULL in a rule
  const Scope *paths;       // each of the root pattern's variables, named by its place
  Label rejection;
  Numbers reasons;  // for each of its first jumps, the string that names the test
  bool is_testing;  // in a guard or a qualifier, which must have no effects
  bool has_effects;
} Compiler;

// ---- assembler.c

void put_words(Compiler *compiler, const uint32_t *words, size_t count);
#define PUT(compiler, ...) \
  put_words(compiler, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
// Ends the operation that is being put with a jump to the label.
void put_jump(Compiler *compiler, Label *label);
uint32_t jump_distance(Compiler *compiler, uint32_t from, uint32_t to, Location location);
void place_label(Compiler *compiler, const Label *label, Location location);
void put_repeat(Compiler *compiler, uint32_t target, Location location);
Item new_slot(Compiler *compiler, Kind kind, Location location);
Item constant_item(Compiler *compiler, Kind kind, uint64_t bits, Location location);
Item call_builtin(Compiler *compiler, uint32_t builtin, const Item *arguments, Location location);
void note_effect(Compiler *compiler, Location location);
void define_variable(Compiler *compiler, const char *name, Item item, bool is_assignable);
// Adds the code to the program, unless it is there already, and returns where it starts.
uint32_t finish_code(Compiler *compiler, Location location);

// ---- expressions.c

const char *kind_name(Kind kind);
Item coerce(Compiler *compiler, Item item, Kind kind, Location location);
// All the results of a call or of an instruction.
Items compile_results(Compiler *compiler, Node *node);
// The first of them.
Item compile_value(Compiler *compiler, Node *node);
Item compile_as(Compiler *compiler, Node *node, Kind kind);
// Jumps to the label if the condition's truth is `when`, and falls through otherwise.
void compile_branch(Compiler *compiler, Node *node, bool when, Label *label);
// A scalar, or a vector of equal elements.
Item make_constant(Compiler *compiler, Item number, Item type, Location location);
// One list of the items, with the items of any that are lists.
Item make_list(Compiler *compiler, const Item *items, uint32_t count, Location location);
Item append_item(Compiler *compiler, Item list, Item item, Location location);

// ---- emission.c

// Builds an instruction. Its first results go to the `destinations` where that is sound; the rest are fresh.
Items compile_dag(Compiler *compiler, const Node *dag, const Items *destinations);

// The options of an EMIT that stand for this memory access and this mask of flags, or NOT_FOUND.
int32_t emit_options(const Compiler *compiler, uint32_t memory, uint32_t flags);
// Fails unless the second is an instruction whose operands are given as those of the first are.
void require_same_form(Compiler *compiler, const Node *first, const Node *second);

// ---- patterns.c

// Jumps to `mismatch` unless the subject fits the pattern, and binds the pattern's variables.
void compile_match(Compiler *compiler, Item subject, Node *pattern, Label *mismatch);
// The same for a rule's root. What a decision tree can test becomes a test of the rule instead of code.
void compile_root_pattern(Compiler *compiler, const Node *pattern);
void add_type_test(Compiler *compiler, uint32_t operand, Node *types);
void compile_guard(Compiler *compiler, Node *guard);
// Ends a rule's code with the places that its failed tests lead to.
void compile_rejections(Compiler *compiler);
// Where the root's declared operand is.
Item root_operand(const Compiler *compiler, uint32_t operand);

// ---- statements.c

// Whether the set's rules work on target instructions, which stay where they are.
static inline bool keeps_root(uint32_t set) { return set == WEIR_SET_INFER || set == WEIR_SET_REQUIRE; }
void compile_rule_body(Compiler *compiler, Node *body);
const Subroutine *compile_subroutine(Model *model, ProgramBuilder *program, const Record *instance);
Kind parameter_kind(Generator *generator, const Node *parameter);
// A function that the runtime calls by itself, with this many integers. Returns its index.
uint32_t compile_hook(Model *model, ProgramBuilder *program, const Node *function, uint32_t argument_count);

#endif
