// pebble: a compiler from a small language to RISC-V executables, with weir and no LLVM. README.md describes both.
//
//   parser.c     text -> generic instructions, in weir
//   (weir)       -> RISC-V instructions on virtual registers
//   allocator.c  -> a list of instructions, and a register or a stack slot for each value
//   emitter.c    -> bytes
#ifndef PEBBLE_H
#define PEBBLE_H

#include <weir/host.h>

WEIR_DECLARE_TARGET(riscv);
#define TARGET (&weir_target_riscv)

// The registers that a call keeps.
#define CALL_MASK "csr_ilp32d_lp64d"

enum { MOST_OPERANDS = 16, WORD = 8, SCRATCH_COUNT = 3 };

// These end the program on failure.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *zeroed(size_t count, size_t size);

// The allocator leaves these alone. The scratch registers hold spilled values and far addresses for a moment.
WeirId stack_pointer(void);
WeirId return_address(void);
WeirId scratch(size_t index);

// ---- The allocator's result

typedef struct Step {
  WeirOpcode opcode;
  WeirBlock block;
  uint32_t operand_count;
  WeirPlainOperand operands[MOST_OPERANDS];  // a value's id counts in `places`
} Step;

typedef struct Place {
  WeirId physical;  // 0 for a value on the stack
  uint32_t slot;
} Place;

typedef struct Allocation {
  Step *steps;
  Place *places;
  uint32_t step_count, place_count, slot_count;
} Allocation;

// For the selected function in the context. The caller frees both arrays.
Allocation allocate(const WeirContext *context);

// ---- The program. Functions are numbered from 0, and the first is the entry.

typedef struct Program Program;

Program *new_program(const WeirContext *context);
void emit_function(Program *program, uint32_t function, const Allocation *allocation);
// Writes the executable, and frees the program.
void finish_program(Program *program, const char *path);

// Builds, selects and emits each function of the text, and those that every program has.
void compile(WeirContext *context, Program *program, const char *path, const char *text);

#endif
