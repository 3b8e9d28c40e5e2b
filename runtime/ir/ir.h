// Machine IR in SSA form: functions, blocks, instructions and values, at every stage from generic to selected.
//
// Everything lives in the context's arena. Values know their definition and how many uses they have, but not where
// those are: a value is replaced by leaving a forwarding address, which each user follows when a pass reaches it.
#ifndef WEIR_IR_IR_H
#define WEIR_IR_IR_H

#include <string.h>

#include "runtime/ir/operand.h"
#include "runtime/ir/subtarget.h"
#include "runtime/support/arena.h"
#include "runtime/support/inline.h"
#include "runtime/support/numbers.h"
#include "weir/opcodes.h"

#define DECLARE_SHORT_OPCODE(name) name = WEIR_##name,
enum { WEIR_KNOWN_OPCODES(DECLARE_SHORT_OPCODE) };

_Static_assert(FOREIGN_TARGET == 0 && FOREIGN_GENERIC + 1 == COPY, "the foreign opcodes come first");
_Static_assert(G_JOIN - G_MERGE_VALUES == 3 && G_PTRTOINT - G_BITCAST == 2 && G_JOIN + 1 == G_BITCAST &&
                   G_SLICE + 1 == G_IMPLICIT_DEF && G_CONSTANT + 1 == G_FCONSTANT,
               "the joins, the casts and the artifacts are ranges");

static inline bool is_foreign_opcode(uint32_t opcode) { return opcode <= FOREIGN_GENERIC; }

typedef enum Stage { STAGE_INPUT, STAGE_LEGALIZED, STAGE_BANKED, STAGE_SELECTED } Stage;

enum { MAX_OPERANDS = UINT16_MAX, SENTINEL = UINT16_MAX, SPARE_SIZES = 8 };

enum {
  STATE_PINNED = 1 << 0,  // stays although nothing uses its results
  STATE_ERASED = 1 << 1,
  STATE_EDITED = 1 << 2,      // an operand is no longer the one that it was built with
  STATE_LEGAL = 1 << 3,       // the legalizer has passed it
  STATE_RESOLVED = 1 << 4,    // an artifact that the resolver has built, and does not trace again
  STATE_MERGED = 1 << 5,      // a phi of lane masks whose inputs keep the other lanes' bits
  STATE_PLAIN_COPY = 1 << 6,  // a COPY that is meant as it stands, and is no crossing to be repaired
};

// An instruction's flags from this bit up are the host's, and no rule hands them on.
enum { FIRST_HOST_FLAG = 24 };
_Static_assert((int)WEIR_FLAG_COUNT <= (int)FIRST_HOST_FLAG, "the flags leave room");

typedef struct Instruction {
  struct Instruction *next, *previous;  // a ring through the block's sentinel
  uint16_t opcode, operand_count, result_count;
  uint8_t state;
  uint8_t depth;  // how many rewrites lie between the input and the instruction
  uint32_t flags, block;
  uint32_t memory;     // 0 for none
  uint32_t origin;     // the builder's mark, which is handed down to whatever replaces the instruction
  Operand operands[];  // results first; there is room for at least four, and what is not used of that is 0
} Instruction;

enum {
  VALUE_DIVERGENT = 1 << 0,
  VALUE_ALWAYS_UNIFORM = 1 << 1,
  VALUE_WHOLE_WAVE = 1 << 2,  // belongs to the wave, so it stays uniform even where lanes leave a loop
  VALUE_ANALYSED = 1 << 3,
};

typedef struct Value {
  Instruction *definition;
  WeirType type;
  uint32_t uses;
  uint32_t forward;        // the value that replaced this one, or 0
  uint32_t foreign_class;  // the text of a class that the target does not declare
  union {
    struct {
      uint8_t bank, type_index;
    };
    uint16_t shape;  // both at once
  };
  uint8_t register_class, flags;
} Value;

typedef struct Edge {
  uint32_t block, probability;
} Edge;

#define NO_BLOCK UINT32_MAX
#define UNKNOWN_PROBABILITY UINT32_MAX

typedef struct Block {
  Instruction *sentinel;
  ARRAY(Edge) successors;
  ARRAY(Operand) live_ins;
  uint32_t next_in_layout, number;
  Text suffix;        // the name and attributes that follow the number in its label
  uint32_t position;  // in the function's order
  bool is_reachable;
  bool is_divergent_join;  // lanes that took different paths meet here
  bool is_landing_pad;     // see weir_mark_landing_pad
  bool lists_successors;   // the host has, and none are to be inferred
  bool names_blocks;       // an operand that the host built does
  bool needs_revisit;      // a rule has added to it since the legalizer passed it
} Block;

// Orderings, as LLVM numbers them.
enum { NOT_ATOMIC, UNORDERED, MONOTONIC, ACQUIRE = 4, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL };

typedef struct Memory {
  WeirType type;  // WEIR_NO_TYPE where the size is unknown
  uint32_t space, flags;
  uint8_t base_align_log2, ordering, failure_ordering;
  bool has_next;  // the instruction also makes the next access in the table
  int64_t offset;
  uint32_t qualifiers, base, metadata;  // texts
  uint32_t scope, identity;             // numbers of the host's
  uint64_t summary;                     // the type, flags, ordering and alignment, all in one; weir_memory_new sets it
} Memory;

// Of those that rules make, only a routine has a name. How they are spelt is up to the host.
typedef struct Symbol {
  Text name;
  uint32_t number;         // of a stack object or a pooled constant, among its kind
  uint32_t identity;       // a number of the host's
  bool is_bare;            // its name has no sigil of MIR
  bool is_made;            // by a rule
  uint64_t size, address;  // a pooled constant has its contents, as an operand, in place of an address
  uint32_t align, flags;
  int64_t note;  // what a rule remembered; -1 at first
} Symbol;

typedef struct Reference {
  uint32_t symbol;
  int64_t offset;
} Reference;

typedef struct LiveIn {
  Operand physical;
  uint32_t value;       // the one that the input paired with it, or 0
  uint32_t entry_copy;  // the one that rules use, or 0
} LiveIn;

// Something that only the host understands: an operand, a physical register, a class or an opcode.
typedef struct Foreign {
  Text text;
  uint32_t identity;
  bool has_identity;
} Foreign;

typedef struct Fact {
  uint64_t number;
  bool is_changed;  // by a rule
  bool is_missing;  // it is required, and the host has not set it
} Fact;

typedef struct Function Function;

struct Rewriter;

// A rule that has fitted an instruction.
typedef struct Match {
  uint32_t set, rule;
  const Instruction *root;  // a copy of it from before the rule ran, which lasts as long as the function
  bool is_rewritten;        // and not just answered for
} Match;

// Listens to the passes, for explanations and checks, and changes nothing that they do. Each hook may be NULL, but
// `rule_tried` is heard only along with `rule_applied`.
typedef struct Observer {
  void (*rule_tried)(void *user, const struct Rewriter *rewriter, uint32_t set, uint32_t rule);  // before its code runs
  void (*rule_applied)(void *user, const Function *function, const Match *match);
  void (*loop_built)(void *user, const Function *function, const Instruction *user_of_operand, uint32_t operand);
  void *user;
} Observer;

typedef enum Cause {
  CAUSE_OTHER,
  CAUSE_DECLARED,  // the description says that it does not support this
  CAUSE_ENDLESS,   // its rules go round in circles
  CAUSE_NO_MEMORY,
  CAUSE_MISSING_FACT,
} Cause;

typedef struct Failure {
  char message[400];
  const Instruction *instruction;  // NULL where none is to blame
  int32_t rule_set;                // the set that had no rule for it, or NOT_FOUND
  const Instruction *other;        // the one that it conflicts with, or NULL
  Cause cause;
} Failure;

// All mutable state. One thread uses a context at a time, for one function at a time.
typedef struct Context {
  Arena arena;
  Observer observer;
  Failure failure;
  bool forgoes_caches;  // for the tests that show that they change nothing
} Context;

struct Function {
  Context *context;
  Arena *arena;
  const Subtarget *subtarget;
  const WeirTarget *target;
  Text name;
  Stage stage;
  ARRAY(Value) values;  // value 0 is none, and has a shape that no other has
  ARRAY(Block) blocks;  // block 0 is the entry
  ARRAY(Memory) memories;
  ARRAY(Symbol) symbols;
  ARRAY(Reference) references;
  ARRAY(uint64_t) words;
  ARRAY(Foreign) texts;  // text 0 is empty
  ARRAY(LiveIn) live_ins;
  Numbers new_stack_objects;                       // symbols
  uint32_t *pool_slots, pool_capacity, pool_size;  // a hash table of 1 + the index of each pooled constant's symbol
  Numbers order;                                   // blocks in reverse post-order, then the unreachable ones
  Numbers unused;                                  // values that have lost their last use, while `notes_unused`
  Fact *facts;
  Instruction *spare[SPARE_SIZES];  // lists of erased ones, by their number of operands
  uint32_t last_in_layout, next_block_number, stack_object_count, pooled_count;
  bool has_forwards;  // some operand may name a value that has been replaced
  bool notes_unused;
  bool has_temporal_divergence;  // some uniform value differs between lanes once they have left its loop
};

// Where instructions are added, and what they inherit.
typedef struct Builder {
  Function *function;
  Instruction *before;
  uint32_t origin;
  uint8_t depth;
} Builder;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define FOR_EACH_INSTRUCTION(instruction, block)                                              \
  for (Instruction *instruction = (block)->sentinel->next; (instruction)->opcode != SENTINEL; \
       (instruction) = (instruction)->next)

// NOLINTEND(bugprone-macro-parentheses)

// For a walk from last to first. Each pass lays out what it makes in the order of the program, so what lies a little
// lower in memory comes up soon. In a function that outgrows the cache, each step would otherwise wait for memory.
ALWAYS_INLINE void prefetch_earlier(const void *item) {
  enum { DISTANCE = 1024 };
  __builtin_prefetch((const void *)((uintptr_t)item - DISTANCE));  // NOLINT(performance-no-int-to-ptr): never read
}

// Runs the action, and returns whether it ended without a failure. If not, the context holds that.
bool weir_guard(Context *context, void (*action)(void *), void *argument);
// Records the failure in the context, and jumps to the arena's escape.
_Noreturn void weir_fail(Function *function, const Instruction *instruction, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

// Starts a function, and ends the life of the context's previous one.
Function *weir_function_new(Context *context, const Subtarget *subtarget);
// Adds an empty block to the layout after `previous`, or at the end for NO_BLOCK.
uint32_t weir_block_new(Function *function, uint32_t previous);
// Moves `first` and what follows it, and the successors, to a new block. Phis in the successors are updated.
uint32_t weir_block_split(Function *function, Instruction *first);
void weir_add_successor(Function *function, uint32_t from, uint32_t to, uint32_t probability);
Instruction *weir_first_terminator(const Function *function, uint32_t block);  // or the sentinel
// The place in `from` for what a phi of `to` takes from there.
Instruction *weir_end_towards(const Function *function, uint32_t from, uint32_t to);
Instruction *weir_after_phis(const Function *function, uint32_t block);

uint32_t weir_value_new(Function *function, WeirType type, uint32_t bank);
void weir_value_set_type(Function *function, uint32_t value, WeirType type);
// Every use of `old` becomes one of `replacement`.
void weir_value_forward(Function *function, uint32_t old, uint32_t replacement);

uint32_t weir_text_new(Function *function, Text text);
Operand weir_immediate(Function *function, int64_t number);
Operand weir_wide(Function *function, OperandKind kind, const uint64_t *words, uint32_t count);
// 64 bits of an immediate of any width, from bit `offset` on, with the sign extended.
uint64_t weir_immediate_bits(const Function *function, Operand operand, uint32_t offset);
uint32_t weir_symbol_new(Function *function, Text name);
Operand weir_reference(Function *function, uint32_t symbol, int64_t offset);
uint32_t weir_memory_new(Function *function, Memory memory);
uint32_t weir_memory_align(const Memory *memory);

// An instruction that is in no block yet, and whose operands the caller sets before weir_insert.
Instruction *weir_instruction_new(Function *function, uint32_t opcode, uint32_t result_count, uint32_t operand_count);
// Links it in, and records its definitions and uses.
void weir_insert(const Builder *builder, Instruction *instruction);
// Adds an instruction with the implicit operands and flags that its declaration gives it. Any other implicit
// operands follow those.
Instruction *weir_emit(const Builder *builder, uint32_t opcode, uint32_t result_count, const Operand *operands,
                       uint32_t operand_count);
// The same for one fresh result and up to two inputs, of which 0 means none. Returns the result.
Operand weir_emit_value(const Builder *builder, uint32_t opcode, WeirType type, uint32_t bank, Operand first,
                        Operand second);
Operand weir_emit_constant(const Builder *builder, WeirType type, uint32_t bank, int64_t number);
// Builds the value's definition again, with all its operands, for a new value in the bank.
Operand weir_emit_again(const Builder *builder, Operand value, uint32_t bank);
void weir_set_memory(Function *function, Instruction *instruction, uint32_t memory);
// An erased instruction keeps its `previous`, so that a walk can find its way back.
void weir_erase(Function *function, Instruction *instruction);
bool weir_writes_execution_mask(const Function *function, const Instruction *instruction);
void weir_move_before(Instruction *instruction, Instruction *place);
// `operand` is one of the user's.
void weir_set_use(Function *function, Instruction *user, Operand *operand, Operand replacement);
// Removes dead instructions, and follows all forwarding addresses. It needs the function's order.
void weir_tidy(Function *function);

static inline Value *value_of(const Function *function, Operand operand) {
  return &function->values.items[operand_index(operand)];
}

// Value 0 for an operand that is no value. A product takes no branch, which the processor would often guess wrong.
static inline Value *value_among(Value *values, Operand operand) {
  _Static_assert(sizeof(Value) % OPERAND_VALUE == 0, "the bit scales the index");
  return (Value *)((char *)values +
                   (operand & OPERAND_VALUE) * operand_index(operand) * (sizeof(Value) / OPERAND_VALUE));
}

// The same for one of an instruction's first operands, whose halves are cheaper to read than to take apart.
static inline Value *value_at(Value *values, const Instruction *instruction, size_t index) {
  const bool is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
  uint32_t halves[2];
  memcpy(&halves[0], (const char *)&instruction->operands[index], sizeof *halves);
  memcpy(&halves[1], (const char *)&instruction->operands[index] + sizeof *halves, sizeof *halves);
  return (Value *)((char *)values +
                   (size_t)(halves[!is_little] & OPERAND_VALUE) * halves[is_little] * (sizeof(Value) / OPERAND_VALUE));
}

static inline Value *value_or_none(const Function *function, Operand operand) {
  return value_among(function->values.items, operand);
}

static inline Block *block_at(const Function *function, uint32_t block) { return &function->blocks.items[block]; }

static inline const WeirInstructionInfo *info_of(const Function *function, const Instruction *instruction) {
  return &function->target->instructions[instruction->opcode];
}

static inline bool has_property(const Function *function, const Instruction *instruction, uint32_t properties) {
  return info_of(function, instruction)->properties & properties;
}

static inline Operand *inputs_of(const Instruction *instruction) {
  return (Operand *)instruction->operands + instruction->result_count;
}

static inline uint32_t input_count(const Instruction *instruction) {
  return (uint32_t)(instruction->operand_count - instruction->result_count);
}

static inline bool is_phi(const Instruction *instruction) {
  return instruction->opcode == G_PHI || instruction->opcode == PHI;
}

static inline Builder builder_before(Function *function, Instruction *place, const Instruction *cause) {
  return (Builder){function, place, cause->origin, (uint8_t)(cause->depth + 1)};
}

// The operand as a plain use, whatever it was before.
static inline Operand as_use(Operand operand) {
  return operand & ~(uint64_t)(OPERAND_DEFINES | OPERAND_DEAD | OPERAND_KILLED | OPERAND_EARLY_CLOBBER);
}

static inline Operand resolve(const Function *function, Operand operand) {
  for (uint32_t next; (next = value_of(function, operand)->forward) != 0;) operand = with_index(operand, next);
  return operand;
}

static inline void resolve_operands(const Function *function, Instruction *instruction) {
  const Value *values = function->values.items;
  for (size_t index = instruction->result_count, count = instruction->operand_count; index < count; index++) {
    Operand operand = instruction->operands[index];
    if (is_value(operand) && UNLIKELY(values[operand_index(operand)].forward)) {
      instruction->operands[index] = resolve(function, operand);
      instruction->state |= STATE_EDITED;
    }
  }
}

static inline WeirType type_of(const Function *function, Operand operand) {
  return value_or_none(function, operand)->type;
}

static inline uint32_t bank_of(const Function *function, Operand operand) {
  if (is_value(operand)) return value_of(function, operand)->bank;
  return is_physical(operand) ? function->target->registers[operand_index(operand)].bank : 0;
}

static inline const Symbol *symbol_of(const Function *function, Operand reference) {
  return &function->symbols.items[function->references.items[operand_index(reference)].symbol];
}

static inline bool is_rematerializable(const Function *function, const Value *value) {
  return value->definition && has_property(function, value->definition, WEIR_IS_REMATERIALIZE);
}

// Whether the value's type is one that registers hold as it is.
static inline bool is_in_register(const Function *function, Operand value) {
  return value_of(function, value)->type_index - 1U < function->target->register_type_count;
}

// False for nearly every instruction that is alive, with one branch. `first` is its first operand's.
static inline bool may_be_dead(const Instruction *instruction, const Value *first) {
  return !(first->uses * instruction->result_count | (instruction->state & STATE_PINNED));
}

static inline bool is_dead(const Function *function, const Instruction *instruction) {
  if (instruction->state & STATE_PINNED) return false;
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    if (value_of(function, instruction->operands[index])->uses) return false;
  }
  return true;
}

static inline Operand immediate_for(Function *function, int64_t number) {
  return LIKELY(fits_immediate(number)) ? small_immediate(number) : weir_immediate(function, number);
}

static inline int64_t integer_of(const Function *function, Operand operand) {
  if (operand_kind(operand) == OPERAND_IMMEDIATE) return small_number(operand);
  return (int64_t)weir_immediate_bits(function, operand, 0);
}

// Whether the operand is a value that a G_CONSTANT defines, and the number fits in 64 bits.
static inline bool is_constant(const Function *function, Operand operand, int64_t *number) {
  const Instruction *definition = is_value(operand) ? value_of(function, operand)->definition : NULL;
  if (!definition || definition->opcode != G_CONSTANT) return false;
  Operand immediate = definition->operands[1];
  if (LIKELY(operand_kind(immediate) == OPERAND_IMMEDIATE)) {
    *number = small_number(immediate);
    return true;
  }
  if (operand_kind(immediate) == OPERAND_WIDE && function->words.items[operand_index(immediate)] > 1) return false;
  *number = integer_of(function, immediate);
  return true;
}

// The first instruction after `anchor`, which stood just before one that has been rewritten.
static inline Instruction *resume_after(Instruction *anchor) {
  while (anchor->state & STATE_ERASED) anchor = anchor->previous;
  return anchor->next;
}

#endif
