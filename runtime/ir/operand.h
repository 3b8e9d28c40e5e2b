// An operand is one 64-bit word, so that rules hold operands in the same slots as numbers.
//
// Bits 0-4 are the kind. An immediate has its number in the other 59. Every other kind has flags in bits 5-15, a
// detail in bits 16-31 and an index in bits 32-63.
#ifndef WEIR_IR_OPERAND_H
#define WEIR_IR_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Operand;

typedef enum OperandKind {
  OPERAND_REGISTER,   // physical: index is the register, or 0 for none; detail is how many follow it in a tuple
  OPERAND_FOREIGN,    // index is the text of a physical register that the target does not declare
  OPERAND_IMMEDIATE,  // also a predicate
  OPERAND_WIDE,       // index is a place in the function's words: a count, then the words, lowest first
  OPERAND_BLOCK,
  OPERAND_SYMBOL,       // index is a reference; detail is a modifier
  OPERAND_SUBREGISTER,  // index is a sub-register
  OPERAND_OPCODE,       // index is an intrinsic
  OPERAND_SHUFFLE,      // as WIDE, with an element number or -1 in each word
  OPERAND_TEXT,         // index is a text that weir does not interpret
  OPERAND_MASK,         // index is a register mask of the target
  OPERAND_NAME,         // last of a foreign instruction; index is the text of its opcode
  OPERAND_VALUE = 16,   // virtual: index is the value; detail is a sub-register. No other kind has this bit.
} OperandKind;

enum {
  OPERAND_KIND_BITS = 5,
  OPERAND_KIND = (1 << OPERAND_KIND_BITS) - 1,
  OPERAND_DEFINES = 1 << 5,
  OPERAND_IMPLICIT = 1 << 6,
  OPERAND_DEAD = 1 << 7,
  OPERAND_KILLED = 1 << 8,
  OPERAND_UNDEFINED = 1 << 9,
  OPERAND_EARLY_CLOBBER = 1 << 10,
  OPERAND_INTERNAL = 1 << 11,
  OPERAND_DEBUG = 1 << 12,  // a use that keeps nothing alive
  OPERAND_RENAMABLE = 1 << 13,
  OPERAND_TIED = 1 << 14,  // the detail is the operand that it is tied to
};

static inline Operand make_operand(OperandKind kind, uint32_t index) { return (uint64_t)index << 32 | kind; }
static inline Operand value_operand(uint32_t value) { return make_operand(OPERAND_VALUE, value); }
static inline OperandKind operand_kind(Operand operand) { return (OperandKind)(operand & OPERAND_KIND); }
static inline uint32_t operand_index(Operand operand) { return (uint32_t)(operand >> 32); }
static inline uint32_t operand_detail(Operand operand) { return (uint16_t)(operand >> 16); }
static inline Operand with_index(Operand operand, uint32_t index) { return (uint32_t)operand | (uint64_t)index << 32; }

static inline Operand with_detail(Operand operand, uint32_t detail) {
  return (operand & ~UINT64_C(0xffff0000)) | (uint64_t)detail << 16;
}

static inline Operand small_immediate(int64_t number) {
  return (uint64_t)number << OPERAND_KIND_BITS | OPERAND_IMMEDIATE;
}

static inline int64_t small_number(Operand immediate) { return (int64_t)immediate >> OPERAND_KIND_BITS; }
static inline bool fits_immediate(int64_t number) { return small_number(small_immediate(number)) == number; }

static inline bool is_value(Operand operand) { return operand & OPERAND_VALUE; }
static inline bool is_physical(Operand operand) { return operand_kind(operand) == OPERAND_REGISTER; }

static inline bool is_any_register(Operand operand) {
  return !(operand & OPERAND_KIND & ~(Operand)(OPERAND_VALUE | OPERAND_FOREIGN));
}

static inline bool is_value_use(Operand operand) {
  return (operand & (OPERAND_VALUE | OPERAND_DEFINES | OPERAND_DEBUG)) == OPERAND_VALUE;
}

static inline bool is_value_definition(Operand operand) {
  return (operand & (OPERAND_VALUE | OPERAND_DEFINES)) == (OPERAND_VALUE | OPERAND_DEFINES);
}

#endif
