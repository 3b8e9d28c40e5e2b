// The opcodes that the passes know by number. Every target has them first, in this order. Their operands are declared
// with those of all other generic opcodes, in generic/opcodes.wtd.
#ifndef WEIR_OPCODES_H
#define WEIR_OPCODES_H

// clang-format off
#define WEIR_KNOWN_OPCODES(X)                                                                                          \
  /* What the description does not declare, and then what every target has. */ \
  X(FOREIGN_TARGET) X(FOREIGN_TERMINATOR) X(FOREIGN_GENERIC) \
  X(COPY) X(PHI) X(DBG_VALUE) X(INLINEASM) X(IMPLICIT_DEF) X(INSERT_SUBREG) X(G_PHI)           \
  /* Artifacts, which only rearrange bits: the joins, then the views. */                                               \
  X(G_MERGE_VALUES) X(G_BUILD_VECTOR) X(G_CONCAT_VECTORS) X(G_JOIN) X(G_BITCAST) X(G_INTTOPTR) X(G_PTRTOINT)           \
  X(G_ANYEXT) X(G_TRUNC) X(G_UNMERGE_VALUES) X(G_SLICE) X(G_IMPLICIT_DEF) X(G_CONSTANT) X(G_FCONSTANT)                 \
  /* What the artifact resolver emits, and what known bits are derived from. */                                        \
  X(G_AND) X(G_OR) X(G_XOR) X(G_ADD) X(G_MUL) X(G_SHL) X(G_LSHR) X(G_ASHR) X(G_ZEXT) X(G_SEXT) X(G_SEXT_INREG)         \
  X(G_ASSERT_ZEXT) X(G_ASSERT_SEXT) X(G_ZEXTLOAD) X(G_SEXTLOAD) X(G_SELECT) X(G_ICMP) X(G_UMIN) X(G_UBFX) X(G_CTPOP)   \
  X(G_FRAME_INDEX) X(G_PTR_ADD) X(G_BR) X(G_BRCOND) X(G_FROM_MASK)                                                     \
  /* Lanes and masks. */                                                                                               \
  X(G_FIRST_LANE) X(G_LANE_COPY) X(G_WATERFALL) X(G_MASK_MERGE) X(G_MASK_SAVE) X(G_MASK_NARROW) X(G_MASK_RETIRE)       \
  X(G_MASK_RESTORE)                                                                                                    \
  /* What the verifier checks the immediates of. */                                                                    \
  X(G_FCMP) X(G_SHUFFLE_VECTOR) X(G_LOAD) X(G_STORE)
// clang-format on

#define WEIR_DECLARE_OPCODE(name) WEIR_##name,
enum { WEIR_KNOWN_OPCODES(WEIR_DECLARE_OPCODE) WEIR_KNOWN_OPCODE_COUNT };

#endif
