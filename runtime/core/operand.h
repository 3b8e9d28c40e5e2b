// An operand is one 64-bit word, so that rules hold operands in the same slots as numbers.
//
// Bits 0-3 are the kind. An immediate has its number in the other 60. Every other kind has flags in bits 4-15, a
// detail in bits 16-31 and an index in bits 32-63.
#ifndef WEIR_CORE_OPERAND_H
#define WEIR_CORE_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Operand;

typedef enum OperandKind {
  OPERAND_REGISTER,   // physical: index is the register, or 0 for none; detail is how many follow it in a tuple
  OPERAND_VALUE,      // virtual: index is the value; detail is a sub-register
  OPERAND_IMMEDIATE,  // also a predicate
  OPERAND_WIDE,       // index is a place in the function's words: a count, then the words, lowest first
  OPERAND_BLOCK,
  OPERAND_SYMBOL,       // index is a reference; detail is a modifier
  OPERAND_SUBREGISTER,  // index is a sub-register
  OPERAND_OPCODE,       // index is an intrinsic
  OPERAND_SHUFFLE,      // as WIDE, with an element number or -1 in each word
  OPERAND_TEXT,         // index is a text that weir does not interpret
  OPERAND_FOREIGN,      // index is the text of a physical register that the target does not declare
} OperandKind;

enum {
  OPERAND_KIND = 0xf,
  OPERAND_DEFINES = 1 << 4,
  OPERAND_IMPLICIT = 1 << 5,
  OPERAND_DEAD = 1 << 6,
  OPERAND_KILLED = 1 << 7,
  OPERAND_UNDEFINED = 1 << 8,
  OPERAND_EARLY_CLOBBER = 1 << 9,
  OPERAND_INTERNAL = 1 << 10,
  OPERAND_DEBUG = 1 << 11,  // a use that keeps nothing alive
  OPERAND_RENAMABLE = 1 << 12,
  OPERAND_TIED = 1 << 13,  // the detail is the operand that it is tied to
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

static inline bool fits_immediate(int64_t number) { return (int64_t)((uint64_t)number << 4) >> 4 == number; }
static inline Operand small_immediate(int64_t number) { return (uint64_t)number << 4 | OPERAND_IMMEDIATE; }

static inline bool is_value(Operand operand) { return operand_kind(operand) == OPERAND_VALUE; }
static inline bool is_physical(Operand operand) { return operand_kind(operand) == OPERAND_REGISTER; }

static inline bool is_any_register(Operand operand) {
  return operand_kind(operand) <= OPERAND_VALUE || operand_kind(operand) == OPERAND_FOREIGN;
}

static inline bool is_value_use(Operand operand) {
  return (operand & (OPERAND_KIND | OPERAND_DEFINES | OPERAND_DEBUG)) == OPERAND_VALUE;
}

static inline bool is_value_definition(Operand operand) {
  return (operand & (OPERAND_KIND | OPERAND_DEFINES)) == (OPERAND_VALUE | OPERAND_DEFINES);
}

#endif
