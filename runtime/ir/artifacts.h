// Artifacts: the instructions that only rearrange bits, such as merges, unmerges, truncations and casts.
//
// A value whose type fits no register is defined by an artifact, which records where its bits are. Such artifacts are
// never rewritten; they die with their last use. An artifact whose result does fit a register is resolved: its bits are
// traced back to the registers that hold them, and fetched from there. So no pair of artifacts has to cancel, and a
// target sees only these:
//   - casts between register types of one size;
//   - G_TRUNC and G_ANYEXT between scalars no wider than a word;
//   - merges and unmerges whose parts are whole words, or the elements of a vector.
// Bits are numbered as on a little-endian machine, and those past the end of a value are undefined.
#ifndef WEIR_ENGINE_ARTIFACTS_H
#define WEIR_ENGINE_ARTIFACTS_H

#include "runtime/ir/ir.h"

static inline bool is_artifact_opcode(uint32_t opcode) { return opcode >= G_MERGE_VALUES && opcode <= G_FCONSTANT; }

// The bits of `value` from `offset` on, as a `type`.
Operand weir_slice(const Builder *builder, Operand value, uint32_t offset, WeirType type);
// Consecutive slices. While selecting, a word that is a sub-register is simply copied.
void weir_split(const Builder *builder, Operand value, WeirType type, Operand *parts, uint32_t count,
                bool is_selecting);
// The low bits of the parts' concatenation, lowest part first.
Operand weir_join(const Builder *builder, WeirType type, uint32_t bank, const Operand *parts, uint32_t count);

#endif
