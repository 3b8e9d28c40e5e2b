// Copying drafts, closing them and running them.
#ifndef WEIR_GEN_PROBE_PROBES_H
#define WEIR_GEN_PROBE_PROBES_H

#include "gen/probe/survey.h"

// Which definitions are copied along with an instruction.
typedef struct Reach {
  uint32_t depth;
  const uint8_t *opcodes;  // a flag for each; NULL allows any
  bool keeps_banks;        // and uniformity
} Reach;

Instruction *copy_instruction(Function *to, const Function *from, const Instruction *root, Reach reach);
uint64_t hash_probe(const Function *probe);
// Gives each free input a source in its bank, or in `bank` if it has none, and each of the root's results a user.
void close_probe(Function *probe, Instruction *root, uint32_t bank);
// For a phi or a branch: the first block leads to the second and the third, and the second to the third.
void add_probe_blocks(Function *probe, Instruction *root);
// A closed copy of a draft, in the running context.
Function *runnable_copy(Survey *survey, const Function *draft, const Instruction *root);
// Runs the stages up to the last, and returns the one that failed, or STAGE_INPUT.
Stage run_probe(Function *probe, Stage last);
void put_instruction(Buffer *out, Function *probe, const Instruction *instruction);
void put_operand(Buffer *out, const Function *probe, Operand operand);
// As a file for weir.
void put_probe(Buffer *out, Function *probe);

#endif
