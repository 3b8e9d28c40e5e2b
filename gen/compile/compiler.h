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
  bool has_operands;   // of an instruction: the slots after its own hold its operands 1 to 3
  bool may_be_number;  // of a value: it is a parameter, and the caller has given a number
  const Node *known;   // its value if that is known now; or, for an opcode, one that it may be; else NULL
} Item;

typedef struct Items {
  uint32_t count;
  Item items[MAX_RESULTS];
} Items;

typedef struct Variable {
  const char *name;
  Item item;
  bool is_assignable;
  Node *binder;  // where it is written, or NULL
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
  bool replaces;  // it gives values new definitions by itself, and not only by yielding
} Compiler;

#endif
