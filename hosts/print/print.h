// Printing blocks, instructions and operands as MIR, and the spellings that its reader needs too.
#ifndef WEIR_HOSTS_PRINT_PRINT_H
#define WEIR_HOSTS_PRINT_PRINT_H

#include "runtime/ir/ir.h"
#include "text/buffer.h"

// Which of the four opcodes that call an intrinsic the text had.
enum {
  FLAG_SPELLED = 1 << FIRST_HOST_FLAG,
  FLAG_SIDE_EFFECTS = FLAG_SPELLED << 1,
  FLAG_CONVERGENT = FLAG_SPELLED << 2
};

// What follows an instruction's operands, such as its debug location.
typedef struct Trailer {
  uint32_t origin;
  Text text;
} Trailer;

// A function with the text that it was read from, in which origins are offsets. One that was built has none.
typedef struct Listing {
  const Function *function;
  Text source;
  const Trailer *trailers;  // by origin
  uint32_t trailer_count;
} Listing;

void weir_print_body(const Listing *listing, Buffer *out);
void weir_print_instruction(const Listing *listing, const Instruction *instruction, Buffer *out);
void weir_mir_print_operand(const Function *function, Operand operand, Buffer *out);
void weir_mir_print_type(WeirType type, Buffer *out);
void weir_print_symbol(const Symbol *symbol, Buffer *out);
void weir_print_offset(int64_t offset, Buffer *out);
void weir_print_class(const Function *function, const Value *value, Buffer *out);
void weir_print_memories(const Function *function, uint32_t first, Buffer *out);
// As a constant of LLVM's.
void weir_print_pooled(const Function *function, const Symbol *constant, Buffer *out);

// Indexed by a predicate's number; NULL where there is none.
enum { FIRST_INTEGER_PREDICATE = 32, PREDICATE_LIMIT = 42 };
extern const char *const weir_predicate_names[PREDICATE_LIMIT];

typedef struct Spelling {
  const char *word;
  uint32_t flag;
} Spelling;

enum { MEMORY_WORD_COUNT = 7 };
extern const Spelling weir_memory_words[MEMORY_WORD_COUNT];
extern const char *const weir_ordering_names[SEQUENTIAL + 1];

#endif
