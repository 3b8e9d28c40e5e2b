// weir's runtime, for a compiler of your own: build a function in generic instructions, run the stages on it, and walk
// the target's instructions that come out.
//
// A context holds one function at a time, and is for one thread at a time. Contexts share nothing that changes.
// Nothing here prints or exits. The first thing to go wrong with a function is remembered, and later calls that build
// it do nothing, so it is enough to look at the status of weir_run.
#ifndef WEIR_WEIR_H
#define WEIR_WEIR_H

#include <stddef.h>

#include "weir/flags.h"
#include "weir/type.h"

#ifdef __cplusplus
#define WEIR_EXTERN extern "C"
#else
#define WEIR_EXTERN extern
#endif
#define WEIR_API WEIR_EXTERN __attribute__((visibility("default")))

// The tables that weir-gen has made for `target NAME`, as weir_target_NAME.
typedef struct WeirTarget WeirTarget;
#define WEIR_DECLARE_TARGET(name) WEIR_EXTERN const WeirTarget weir_target_##name

typedef enum WeirStatus {
  WEIR_OK,
  WEIR_NO_MEMORY,
  WEIR_WRONG_FORMAT,  // the tables are from another version of weir-gen
  WEIR_UNKNOWN_NAME,  // of a processor, a feature, an opcode, a register or a fact
  WEIR_ILL_FORMED,    // the function breaks a rule of the IR, or a call comes at the wrong time
  WEIR_UNSUPPORTED,   // the description says that it cannot do this
  WEIR_FAILED,        // no rule fits, or a rule has gone wrong
} WeirStatus;

WEIR_API const char *weir_status_text(WeirStatus status);

// ---- Contexts

typedef struct WeirContext WeirContext;

// `allocate` returns memory that is aligned as malloc's is, or NULL.
typedef struct WeirAllocator {
  void *(*allocate)(void *user, size_t size);
  void (*release)(void *user, void *memory);
  void *user;
} WeirAllocator;

// Makes a context for one processor, with features such as "+a,-b". NULL stands for the first processor, no further
// features, and malloc. Unless the status is WEIR_OK the context is set to NULL.
WEIR_API WeirStatus weir_open(WeirContext **context, const WeirTarget *target, const char *processor,
                              const char *features, const WeirAllocator *allocator);
// Takes NULL too.
WEIR_API void weir_close(WeirContext *context);

// ---- Building a function

typedef uint32_t WeirOpcode;
typedef uint32_t WeirBlock;  // numbered from 0, the entry, in the order in which they are added
#define WEIR_NO_BLOCK UINT32_MAX

typedef struct WeirInstruction WeirInstruction;

typedef struct WeirOperand {
  uint64_t opaque;
} WeirOperand;

// The predicates of G_ICMP. That of G_FCMP is a sum of the outcomes that make it true.
enum { WEIR_EQ = 32, WEIR_NE, WEIR_UGT, WEIR_UGE, WEIR_ULT, WEIR_ULE, WEIR_SGT, WEIR_SGE, WEIR_SLT, WEIR_SLE };
enum { WEIR_IF_EQUAL = 1, WEIR_IF_GREATER = 2, WEIR_IF_LESS = 4, WEIR_IF_UNORDERED = 8 };

// A global, a function or an object on the stack. The same name is the same symbol.
typedef struct WeirSymbol {
  const char *name;
  uint64_t size;
  uint32_t align;
  uint32_t flags;  // WEIR_SYMBOL_*
  int64_t offset;  // of the place that an operand refers to
} WeirSymbol;

typedef struct WeirAccess {
  WeirType type;  // WEIR_NO_TYPE if the size is not known
  uint32_t space, align;
  uint32_t flags;     // WEIR_MEMORY_*
  uint32_t ordering;  // 0 is not atomic; 2 monotonic, 4 acquire, 5 release, 6 both, 7 sequentially consistent
} WeirAccess;

// Starts a function with an empty block 0. All that came from the context's previous function ends here, and so does
// its failure. The memory is used again.
WEIR_API void weir_begin(WeirContext *context);
// Sets a `fact` of the description. One that is a register takes the `opaque` of weir_register's result.
WEIR_API void weir_set_fact(WeirContext *context, const char *name, uint64_t number);

// The block comes last in the layout.
WEIR_API WeirBlock weir_add_block(WeirContext *context);
// A block leads to those that its instructions name, and to the next unless it ends in a `barrier`. This adds another,
// for an indirect branch.
WEIR_API void weir_add_edge(WeirContext *context, WeirBlock from, WeirBlock to);

// A generic opcode ("G_ADD"), an intrinsic ("@toy.sample") or a target's instruction, by its name in the description.
// It holds for every context of the target, so look it up once. Returns 0 if there is none, which is no failure yet.
WEIR_API WeirOpcode weir_opcode(const WeirContext *context, const char *name);

// A new virtual register, which exactly one instruction must define.
WEIR_API WeirOperand weir_value(WeirContext *context, WeirType type);
// A physical register, named without a sigil: "r0", or "r0_r1" for several in a row.
WEIR_API WeirOperand weir_register(WeirContext *context, const char *name);
// The same register as an implicit operand, which the instruction reads or, with `is_written`, writes.
WEIR_API WeirOperand weir_implicit(WeirOperand physical, bool is_written);
// An immediate: a number, a predicate, or the encoding of a G_FCONSTANT.
WEIR_API WeirOperand weir_number(WeirContext *context, int64_t number);
// One of more than 64 bits, lowest word first.
WEIR_API WeirOperand weir_long_number(WeirContext *context, const uint64_t *words, size_t count);
WEIR_API WeirOperand weir_label(WeirBlock block);
WEIR_API WeirOperand weir_symbol(WeirContext *context, const WeirSymbol *symbol);
// For G_SHUFFLE_VECTOR; -1 is an undefined element.
WEIR_API WeirOperand weir_shuffle_mask(WeirContext *context, const int32_t *elements, size_t count);

// A number of your own for the instructions that are appended from now on, such as a source line. Whatever replaces an
// instruction inherits it.
WEIR_API void weir_set_mark(WeirContext *context, uint32_t mark);
// Adds an instruction to the end of a block. The first operands are its results. It gets the implicit operands that
// its declaration has. Returns NULL after a failure, which the next two take as well.
WEIR_API WeirInstruction *weir_append(WeirContext *context, WeirBlock block, WeirOpcode opcode, size_t result_count,
                                      const WeirOperand *operands, size_t operand_count);
WEIR_API void weir_set_flags(WeirInstruction *instruction, uint32_t flags);
// A generic instruction that loads or stores needs one access; a copy of memory has its store and then its load.
WEIR_API void weir_set_accesses(WeirContext *context, WeirInstruction *instruction, const WeirAccess *accesses,
                                size_t count);

// ---- Running

typedef enum WeirStage { WEIR_INPUT, WEIR_LEGALIZED, WEIR_BANKED, WEIR_SELECTED } WeirStage;

// Ends the building, checks the function's form, and runs the stages that it has not been through, up to this one.
WEIR_API WeirStatus weir_run(WeirContext *context, WeirStage stage);
// Checks all that must hold after the last stage that ran. It is for testing a description.
WEIR_API WeirStatus weir_check(WeirContext *context);

// The texts last until the next weir_begin.
typedef struct WeirDiagnostic {
  WeirStatus status;
  WeirStage stage;      // that was being made; WEIR_INPUT while building
  const char *message;  // one line, and then a line for each rule that came near to fitting; "" if all is well
  const char *opcode;   // of the instruction to blame, or NULL
  uint32_t mark;        // of that
} WeirDiagnostic;

WEIR_API WeirDiagnostic weir_diagnostic(const WeirContext *context);

// ---- Walking a function, at any stage. After a failure it has no blocks. Texts last until the next weir_begin.

// In the layout; WEIR_NO_BLOCK starts the walk and ends it.
WEIR_API WeirBlock weir_next_block(const WeirContext *context, WeirBlock block);
// WEIR_NO_BLOCK past the last.
WEIR_API WeirBlock weir_successor(const WeirContext *context, WeirBlock block, size_t index);
// NULL starts the walk and ends it. Running a stage ends the life of all instructions.
WEIR_API const WeirInstruction *weir_next_instruction(const WeirContext *context, WeirBlock block,
                                                      const WeirInstruction *instruction);

enum { WEIR_NAME_SIZE = 160 };

typedef struct WeirInstructionView {
  WeirOpcode opcode;
  char name[WEIR_NAME_SIZE];  // for a family, that of the member
  int32_t encoding;           // from its declaration, or -1
  uint32_t result_count, operand_count, access_count;
  uint32_t flags, mark;
} WeirInstructionView;

typedef enum WeirOperandKind {
  WEIR_VALUE,        // `number` is unique in the function; `name` is its class, or NULL before selection
  WEIR_REGISTER,     // `name`, or NULL for none, and `number` registers in a row
  WEIR_NUMBER,       // `number`, and above it any further `words`
  WEIR_LABEL,        // `number` is the block
  WEIR_SYMBOL,       // `symbol`, with its modifier in `name` or NULL; a pooled constant has its contents in `words`
  WEIR_SUBREGISTER,  // `name`, as REG_SEQUENCE has them
  WEIR_SHUFFLE,      // `words`
  WEIR_TEXT,         // `name` is an intrinsic's, or what a rule gave to !verbatim
} WeirOperandKind;

typedef struct WeirOperandView {
  WeirOperandKind kind;
  bool is_written, is_implicit;
  int64_t number;
  const char *name;
  WeirType type;            // of a value
  const char *bank;         // of a value or a register, or NULL
  const char *subregister;  // if only that part of a value is meant, or NULL
  bool is_divergent;        // lanes may disagree about the value
  WeirSymbol symbol;
  const uint64_t *words;  // lowest first; they last until the next stage runs
  size_t word_count;
} WeirOperandView;

WEIR_API WeirInstructionView weir_view_instruction(const WeirContext *context, const WeirInstruction *instruction);
// The index must be below the instruction's count.
WEIR_API WeirOperandView weir_view_operand(const WeirContext *context, const WeirInstruction *instruction,
                                           size_t index);
WEIR_API WeirAccess weir_view_access(const WeirContext *context, const WeirInstruction *instruction, size_t index);
// As rules have left it; 0 if there is no such fact.
WEIR_API uint64_t weir_fact(const WeirContext *context, const char *name);

#endif
