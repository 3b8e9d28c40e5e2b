// What LLVM's library knows of one of its targets, in a form that C can read. Names are as MIR spells them.
#ifndef WEIR_TOOLS_WEIR_IMPORT_PEER_H
#define WEIR_TOOLS_WEIR_IMPORT_PEER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Peer Peer;

typedef struct PeerRegisters {
  const uint16_t *items;
  uint32_t count;
} PeerRegisters;

typedef struct PeerRegister {
  const char *name;
  uint32_t encoding;
  int32_t smallest_class;  // of those in a bank, if it has any; or -1
} PeerRegister;

typedef struct PeerClass {
  const char *name, *bank;  // the bank is empty for a class that lies in none
  uint32_t bits;
  PeerRegisters members;
} PeerClass;

typedef struct PeerInstruction {
  const char *name;
  uint32_t result_count, operand_count;
  uint32_t properties;  // WEIR_IS_*
  bool is_inserted;     // a pseudo-instruction that the target's own code replaces just after selection
  PeerRegisters uses, defines;
} PeerInstruction;

typedef enum PeerOperandKind { PEER_REGISTER, PEER_REGISTER_OR_CONSTANT, PEER_IMMEDIATE, PEER_OTHER } PeerOperandKind;

typedef struct PeerOperand {
  PeerOperandKind kind;
  int32_t register_class, tied_to;  // or -1
  bool is_early_clobber;
} PeerOperand;

// NULL if LLVM has no such target or processor.
Peer *peer_open(const char *triple, const char *processor, const char *features);
void peer_close(Peer *peer);

// Registers are numbered from 1, and the others from 0. Past the last the name is NULL.
PeerRegister peer_register(const Peer *peer, uint32_t number);
PeerClass peer_class(const Peer *peer, uint32_t number);
PeerInstruction peer_instruction(const Peer *peer, uint32_t opcode);
PeerOperand peer_operand(const Peer *peer, uint32_t opcode, uint32_t index);
// -1 if there is none.
int32_t peer_find_class(const Peer *peer, const char *name);
int32_t peer_find_instruction(const Peer *peer, const char *name);
int32_t peer_find_register(const Peer *peer, const char *name);
bool peer_is_subclass(const Peer *peer, uint32_t inner, uint32_t outer);
// The bit at which one register starts in another, or -1 if it is no part of that.
int32_t peer_part_offset(const Peer *peer, uint32_t part, uint32_t whole);

#ifdef __cplusplus
}
#endif

#endif
