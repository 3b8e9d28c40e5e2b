// What the parts of the simulator share.
#ifndef WEIR_SIM_INTERNAL_H
#define WEIR_SIM_INTERNAL_H

#include "sim/basics.h"
#include "sim/sim.h"

// The generic opcodes that the simulator runs itself, without their G_, by the part that runs them.
// clang-format off
#define INTEGER_PRIMITIVES(X)                                                                                          \
  X(ADD) X(PTR_ADD) X(SUB) X(MUL) X(UMULH) X(SMULH) X(UDIV) X(SDIV) X(UREM) X(SREM) X(AND) X(OR) X(XOR) X(PTRMASK)     \
  X(SHL) X(LSHR) X(ASHR) X(FSHL) X(FSHR) X(UMIN) X(UMAX) X(SMIN) X(SMAX) X(ABS) X(CTLZ) X(CTTZ) X(CTLZ_ZERO_UNDEF)     \
  X(CTTZ_ZERO_UNDEF) X(CTPOP) X(BSWAP) X(BITREVERSE) X(ICMP) X(TRUNC) X(ANYEXT) X(ZEXT) X(SEXT) X(INTTOPTR)            \
  X(PTRTOINT) X(SEXT_INREG) X(ASSERT_ZEXT) X(ASSERT_SEXT) X(FNEG) X(FABS) X(FCOPYSIGN)
#define FLOAT_PRIMITIVES(X)                                                                                            \
  X(FADD) X(FSUB) X(FMUL) X(FDIV) X(FREM) X(FMA) X(FMA_SCALED) X(FSQRT) X(FMINNUM) X(FMAXNUM) X(FCANONICALIZE)         \
  X(FCEIL) X(FFLOOR) X(INTRINSIC_TRUNC) X(INTRINSIC_ROUND) X(INTRINSIC_ROUNDEVEN) X(FEXP) X(FEXP2) X(FEXP10) X(FLOG)   \
  X(FLOG2) X(FLOG10) X(FPOW) X(FSIN) X(FCOS) X(FLDEXP) X(FPEXT) X(FPTRUNC) X(FFREXP) X(FCMP) X(IS_FPCLASS) X(FPTOSI)   \
  X(FPTOUI) X(FPTOSI_SAT) X(FPTOUI_SAT) X(SITOFP) X(UITOFP)
#define MOVE_PRIMITIVES(X)                                                                                             \
  X(CONSTANT) X(FCONSTANT) X(IMPLICIT_DEF) X(BITCAST) X(FREEZE) X(LANE_COPY) X(MERGE_VALUES) X(BUILD_VECTOR)           \
  X(CONCAT_VECTORS) X(JOIN) X(UNMERGE_VALUES) X(SLICE) X(SELECT) X(EXTRACT_VECTOR_ELT) X(INSERT_VECTOR_ELT)            \
  X(FRAME_INDEX) X(GLOBAL_VALUE) X(TABLE_ENTRY) X(WHOLE_WAVE) X(OPAQUE)
#define WAVE_PRIMITIVES(X)                                                                                             \
  X(LANE_ID) X(WAVE_ID) X(GROUP_ID) X(GROUP_SIZE) X(GROUP_COUNT) X(ARGUMENTS) X(BALLOT) X(LANE_BIT) X(READ_LANE)       \
  X(FIRST_LANE) X(ASSUME_UNIFORM) X(MASK_MERGE) X(MASK_SAVE) X(MASK_NARROW) X(MASK_RESTORE) X(EFFECT) X(ASSUME)     \
  X(FLUSH)
#define MEMORY_PRIMITIVES(X)                                                                                           \
  X(LOAD) X(ZEXTLOAD) X(SEXTLOAD) X(STORE) X(ATOMICALLY) X(END_ATOMICALLY) X(MEMMOVE) X(MEMSET)
#define CONTROL_PRIMITIVES(X) X(BR) X(BRCOND) X(MASK_RETIRE) X(CALL) X(RETURN) X(TRAP) X(BARRIER) X(KILL)
#define PRIMITIVES(X)                                                                                                  \
  INTEGER_PRIMITIVES(X) FLOAT_PRIMITIVES(X) MOVE_PRIMITIVES(X) WAVE_PRIMITIVES(X) MEMORY_PRIMITIVES(X)                 \
  CONTROL_PRIMITIVES(X)
// clang-format on

#define DECLARE_PRIMITIVE(name) DO_##name,
typedef enum Primitive { DO_NOTHING, DO_COPY, PRIMITIVES(DECLARE_PRIMITIVE) PRIMITIVE_COUNT } Primitive;

enum { MAX_LANES = 64 };
enum {
  PREDICATE_EQ = 32,
  PREDICATE_NE,
  PREDICATE_UGT,
  PREDICATE_UGE,
  PREDICATE_ULT,
  PREDICATE_ULE,
  PREDICATE_SGT,
  PREDICATE_SGE,
  PREDICATE_SLT,
  PREDICATE_SLE
};

// The flags that make a result poison, or leave some of it open, where the operands break their promise.
enum {
  INTEGER_PROMISES = WEIR_FLAG_NUW | WEIR_FLAG_NSW | WEIR_FLAG_EXACT | WEIR_FLAG_NNEG | WEIR_FLAG_DISJOINT |
                     WEIR_FLAG_NUSW | WEIR_FLAG_SAMESIGN | WEIR_FLAG_INBOUNDS,
  FLOAT_PROMISES = WEIR_FLAG_NNAN | WEIR_FLAG_NINF | WEIR_FLAG_NSZ
};

// Some bits, and which of them are undefined. Undefined bits still hold something, which is what is computed with.
typedef struct Number {
  Bits bits, undefined;
} Number;

// One element's worth of an operation.
typedef struct Operation {
  Primitive primitive;
  uint32_t width, widths[3];  // of the result and of the register inputs
  Number inputs[3];
  int64_t immediate;
  uint64_t garbage;
  uint32_t flags, promises;  // the second are those among the first that are heeded
  bool flushes_inputs, flushes_result;
  bool is_reference;
  bool is_from_input;  // so it allows every result that the IR allows; a meaning's are exact, but for a power
  uint32_t result;     // which one is wanted
} Operation;

static inline uint32_t fraction_bits(uint32_t width) {
  return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 112;
}

// These two are for the primitives of floating point.
static inline bool takes_float(const Operation *operation, uint32_t input) {
  return operation->primitive < DO_SITOFP && !(operation->primitive == DO_FLDEXP && input);
}
static inline bool gives_float(const Operation *operation) {
  return (operation->primitive < DO_FCMP && !operation->result) || operation->primitive >= DO_SITOFP;
}

// A rule that builds floats hands on the root's flags without thought, so only the reference's count.
static inline uint32_t promises_of(const Instruction *instruction, bool is_reference) {
  return instruction->flags & (is_reference ? INTEGER_PROMISES | FLOAT_PROMISES : INTEGER_PROMISES);
}

// ---- narrow.c, floats.c

Number weir_integer_operation(const Operation *operation);
Number weir_float_operation(const Operation *operation);
// See float_result in primitives.h.
Bits weir_host_float(const Operation *operation, const Bits inputs[3]);
// Leaves open what the IR allows an approximation to get wrong.
Number weir_loosened(const Operation *operation, Number exact);

// An operation on scalars of up to 64 bits, in many lanes at once. Each lane has its bits and then its undefined bits.
typedef struct Sweep {
  Operation operation;
  const uint64_t *inputs[3];
  uint32_t strides[3];  // 0 for an input that all lanes share
  uint64_t *result, lanes;
} Sweep;

void weir_sweep(const Sweep *sweep);

// ---- lift.c

// What the reference does with an input tells what would make a useful value for it.
enum {
  HINT_NONE = 1,
  HINT_ADDRESS = 2,
  HINT_OVERWRITTEN = 3,
  HINT_HIGH_WORD = 4,
  HINT_ZERO_EXTENDED = 0x40,
  HINT_SIGN_EXTENDED = 0x80,
  HINT_BITS = 0x3f
};

// Marks an instruction that runs in every lane.
enum { FLAG_IN_ALL_LANES = 1 << 30 };

// How a write treats lanes that are not active.
typedef enum Storage { STORAGE_LANES, STORAGE_SCALAR, STORAGE_UNMASKED } Storage;

struct Lifted {
  Text symbol;
  Function *function;   // NULL if the module does not define it
  uint8_t *primitives;  // by opcode
  uint8_t *hints;       // by value
  Numbers constants;    // that the function had before lifting
  uint32_t original_values;
  bool is_ready, is_generic, has_barrier;
  bool sets_results;  // it copies to a physical register in a block that ends it
  Obstacle obstacle;  // if it is not ready
};

const Lifted *weir_lifted(Module *module, Text symbol);

// ---- A run

// A value in every lane: for each, `words` of bits and then `words` of undefined bits. A uniform cell has only lane 0.
typedef struct Cell {
  uint64_t *data;
  uint32_t bits, words;
  bool is_uniform;
} Cell;

typedef struct Entry {
  uint64_t key, subkey;  // the subkey is never 0
  uint32_t bits, undefined;
  uint32_t stamp;
  uint16_t counts[4];
} Entry;

typedef struct Map {
  Entry *entries;
  uint32_t count, capacity;
} Map;

// The address of a stack object is made of the depth of its frame and its number.
enum { FRAME_SHIFT = 26, OBJECT_SHIFT = 16 };

// A seed, modulo this, decides what sort of numbers a run favours.
enum { RUN_KINDS = 10, MOST_WAVES = 5 };

// What the two runs of a comparison share.
typedef struct Inputs {
  Arena *arena;
  uint64_t seed;
  const Numbers *constants;
  Map hints;                      // the first that was given for each word
  const Launch *launch;           // for a plain run, which has no seed
  uint64_t left_out[MOST_WAVES];  // lanes that do not start
} Inputs;

typedef struct Frame {
  const Lifted *lifted;
  Cell *cells;
  uint64_t *waiting;  // the lanes at the start of each block
  uint64_t threads;   // the lanes that are running
  uint64_t calling;   // of those, the ones that have yet to make the call in hand
  const Instruction *next;
  const Instruction *atomic_start;  // of the sequence that is being run for one lane at a time
  uint64_t atomic_lanes, atomic_threads;
  uint32_t traced_origin;
  bool is_outermost;  // it is the first, or only tail calls have led to it
} Frame;

typedef struct Event {
  int64_t tag;
  uint32_t first, count;  // in the lane's words, each of which has 32 bits and above them their undefined bits
  uint32_t origin;
} Event;

// A load or store that is volatile or atomic.
typedef struct Access {
  uint64_t address;
  uint32_t bytes;
  uint8_t ordering;
  bool stores, is_volatile;
  bool is_private;  // no other lane can see the memory
} Access;

typedef struct Lane {
  ARRAY(Access) blocks;  // of fills and copies
  ARRAY(Access) accesses;
  ARRAY(Event) events;
  ARRAY(uint64_t) words;
  uint32_t calls;  // that were not followed
} Lane;

typedef struct Wave {
  uint32_t index;
  uint64_t mask;
  uint64_t doubtful;  // the lanes whose course has depended on undefined bits
  uint64_t killed;
  uint32_t flushed_widths;  // a sum of those among 16, 32 and 64 whose subnormals become zeros
  Cell registers;           // all physical registers, end to end
  uint64_t *unset;          // for each of their 32-bit words, the lanes in which it is still an input
  bool *clobbered;          // and whether a call has made it one again
  ARRAY(Frame) frames;
  Lane lanes[MAX_LANES];
} Wave;

// The last is generic/meanings.wtd's FenceTag. With two words, an ordering and a scope, it is compared by strength.
enum { TAG_RETURN = -1, TAG_CALL = -2, TAG_TRAP = -3, TAG_KILL = -4, TAG_FENCE = 3 };
enum { SCOPE_THREAD, SCOPE_SYSTEM };

// Whether the first ordering promises all that the second does.
static inline bool is_as_strong(uint64_t given, uint64_t needed) {
  return given >= needed && !(given == RELEASE && needed == ACQUIRE);
}

static inline bool is_as_wide(uint64_t given, uint64_t needed) {
  return given == needed || given == SCOPE_SYSTEM || needed == SCOPE_THREAD;
}

typedef enum Ending { ENDING_NONE, ENDING_DONE, ENDING_UNDEFINED, ENDING_EXHAUSTED, ENDING_OBSTACLE } Ending;

typedef struct Machine {
  Arena *arena;
  Module *module;
  Inputs *inputs;
  bool is_reference;     // it is the one whose undefined bits count
  bool has_floats;       // whose undefined bits are mostly the same in both forms, or lead to results that are not used
  bool heeds_flags;      // so `nsw` and its like make poison
  bool has_flags;        // it has run an instruction with such a flag
  bool has_frozen;       // a G_FREEZE has met undefined bits
  uint32_t freezing;     // how it settles them; 0 leaves them undefined
  uint32_t own_objects;  // the stack objects from this number on are the function's own affair
  Arena *wide_arena;
  Obstacle doubt;  // why the first lane became doubtful
  uint32_t lanes, wave_count, group, group_count, group_size;
  uint64_t steps, step_limit, garbage, accesses;
  uint64_t round_lanes, round_start;  // the lanes that last went round a loop, and the step at which they did
  Map memory, history, atomic_chains;
  uint64_t atomic_updates, atomic_order;
  Wave *waves, *wave;
  Frame *frame;
  const Instruction *instruction;
  Cell scratch[3];
  uint32_t scratch_words[3];
  ARRAY(Text) symbols;  // whose addresses have been taken
  Ending ending;
  Obstacle obstacle;
  jmp_buf stop;
} Machine;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define FOR_EACH_LANE(lane, mask)                                                                      \
  for (uint64_t lane##_rest = (mask), lane; lane##_rest && (lane = trailing_zeros(lane##_rest), true); \
       lane##_rest &= lane##_rest - 1)

// NOLINTEND(bugprone-macro-parentheses)

static inline uint64_t all_lanes(const Machine *machine) { return low_mask(machine->lanes); }
static inline uint64_t active_lanes(const Machine *machine) { return machine->wave->mask & machine->frame->threads; }
static inline const Function *running_function(const Machine *machine) { return machine->frame->lifted->function; }
static inline Primitive running_primitive(const Machine *machine) {
  return machine->frame->lifted->primitives[machine->instruction->opcode];
}
static inline uint64_t *lane_data(const Cell *cell, uint64_t lane) {
  return cell->data + (cell->is_uniform ? 0 : lane * 2 * cell->words);
}

static inline uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t hash = (a ^ a >> 29) * UINT64_C(0xbf58476d1ce4e5b9) + (b + 1) * UINT64_C(0x9e3779b97f4a7c15);
  hash = (hash ^ hash >> 32) * UINT64_C(0x94d049bb133111eb);
  return hash ^ hash >> 31;
}

static inline uint64_t next_garbage(Machine *machine) {
  return machine->garbage = machine->garbage * UINT64_C(0x5851f42d4c957f2d) + (machine->garbage >> 33) + 1;
}

// ---- wide.c

// One element of an integer operation on more than 128 bits, whose operands start at these offsets of these cells.
void weir_wide_operation(Arena *scratch, const Operation *operation, const Cell *const inputs[3],
                         const uint32_t offsets[3], uint64_t lane, Cell *result, uint32_t result_offset);

// ---- cells.c

Number weir_get(const Cell *cell, uint64_t lane, uint32_t offset, uint32_t width);
void weir_set(Cell *cell, uint64_t lane, uint32_t offset, uint32_t width, Number number);
// In each of these lanes, and as far as both cells reach.
void weir_move_bits(Cell *to, uint32_t to_offset, const Cell *from, uint32_t from_offset, uint32_t width,
                    uint64_t lanes);
// A cell to build a result in, filled with undefined garbage.
Cell *weir_scratch(Machine *machine, uint32_t which, uint32_t bits, bool is_uniform);
// The same, for a caller that will write every bit.
Cell *weir_blank_scratch(Machine *machine, uint32_t which, uint32_t bits, bool is_uniform);
uint32_t weir_operand_bits(const Function *function, Operand operand);
// A sub-register or a physical register is read into scratch cell 1.
const Cell *weir_read(Machine *machine, Operand operand, uint32_t hint);
void weir_write(Machine *machine, Operand destination, const Cell *value);
// The lanes of a value that a write to this may take.
uint64_t weir_written_lanes(const Machine *machine, Operand destination);
void weir_put_lanes(Buffer *out, const Cell *cell, uint64_t lanes);
void weir_put_bits(Buffer *out, const uint64_t *bits, const uint64_t *undefined, uint32_t width);

// ---- inputs.c, memory.c

Entry *weir_find_entry(const Map *map, uint64_t key, uint64_t subkey);
// Adds a zeroed one if there is none.
Entry *weir_entry(Arena *arena, Map *map, uint64_t key, uint64_t subkey);
uint32_t weir_initial_register(const Machine *machine, uint32_t word, uint64_t lane, bool is_scalar, uint32_t hint);
uint32_t weir_initial_memory(const Machine *machine, uint64_t word, uint64_t owner, uint32_t hint);
// What a function with no model gives: numbers of the sort that the run favours, so that loops over them may end.
uint32_t weir_opaque_word(const Inputs *inputs, uint64_t hash);
uint64_t weir_initial_mask(const Machine *machine);
void weir_run_memory(Machine *machine);
uint8_t weir_peek(Machine *machine, uint64_t address);
void weir_poke_word(Machine *machine, uint64_t address, uint32_t bits);

// ---- execute.c, control.c

// Runs any primitive that does not change where the lanes are.
void weir_execute(Machine *machine);
void weir_record_event(Machine *machine, uint64_t lanes, int64_t tag, const Operand *operands, uint32_t count);
uint64_t weir_symbol_address(Text name);
_Noreturn void weir_stop(Machine *machine, Ending ending, const char *reason);
// Notes that what these lanes do next depends on undefined bits. That ends a plain run.
void weir_doubt(Machine *machine, uint64_t lanes, const char *reason);
// The lanes among `lanes` where a condition holds.
uint64_t weir_true_lanes(Machine *machine, const Cell *condition, uint64_t lanes);
// Runs one work-group from the start, and sets the machine's ending.
void weir_run_group(Machine *machine, const Lifted *entry);

#endif
