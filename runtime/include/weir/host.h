// The rest of weir's runtime, for a host that has a back end of its own around it: all that machine IR can say going
// in, all that a register allocator needs coming out, and calls that deal in small numbers where weir.h has names.
//
// What weir.h says of contexts and failures holds here too. An id holds for every context of its target.
#ifndef WEIR_HOST_H
#define WEIR_HOST_H

#include "weir/weir.h"

// ---- The target's names

typedef uint32_t WeirId;
#define WEIR_NO_ID UINT32_MAX

// In the tables from WEIR_REGISTERS on, id 0 means "none" and has an empty name.
typedef enum WeirTable {
  WEIR_PROCESSORS,
  WEIR_FEATURES,
  WEIR_FACTS,
  WEIR_OPCODES,  // an id is a WeirOpcode
  WEIR_MASKS,
  WEIR_REGISTERS,
  WEIR_BANKS,
  WEIR_CLASSES,
  WEIR_SUBREGISTERS,
  WEIR_MODIFIERS,
} WeirTable;

WEIR_API uint32_t weir_count(const WeirTarget *target, WeirTable table);
// NULL for an id that is not below the count.
WEIR_API const char *weir_name(const WeirTarget *target, WeirTable table, WeirId id);
// WEIR_NO_ID if there is no such name.
WEIR_API WeirId weir_find(const WeirTarget *target, WeirTable table, const char *name);
// What weir_open would not accept: the processor, or an item within `features`. NULL if it would accept all.
WEIR_API const char *weir_unknown_setting(const WeirTarget *target, const char *processor, const char *features,
                                          size_t *length);

// ---- Instructions. An id or an index must be below its count.

typedef struct WeirOpcodeView {
  uint32_t properties;                   // WEIR_IS_*
  uint32_t result_count, operand_count;  // as declared; the results are among the operands
  uint32_t size;                         // in bytes, or 0 if it declares no bits
} WeirOpcodeView;

typedef struct WeirDeclaredOperand {
  const char *name;
  WeirId register_class;  // that a register here must be in; 0 if it has none, or several to choose from
  int32_t tied_to;        // the operand that must have the same register, or -1
  bool is_early_clobber;  // a result that must not share a register with an input
} WeirDeclaredOperand;

WEIR_API WeirOpcodeView weir_view_opcode(const WeirContext *context, WeirOpcode opcode);
WEIR_API WeirDeclaredOperand weir_view_declared_operand(const WeirContext *context, WeirOpcode opcode, size_t index);
// Writes the instruction's bytes, lowest first, and returns how many they are. `numbers` has one for each declared
// operand: a register's `encoding`, or an immediate. Each is cut to its fields.
WEIR_API size_t weir_encode(const WeirContext *context, WeirOpcode opcode, const int64_t *numbers, uint8_t *bytes);

// ---- Registers

// One register, or several in a row. A count of 0 is none.
typedef struct WeirTuple {
  WeirId first;
  uint32_t count;
} WeirTuple;

typedef struct WeirRegisterView {
  WeirId bank;
  uint32_t bits;
  int32_t encoding;  // or -1
  bool is_constant;  // it always holds `constant`
  uint64_t constant;
} WeirRegisterView;

typedef struct WeirClassView {
  WeirId bank;
  uint32_t bits, member_count;
} WeirClassView;

typedef struct WeirSubregisterView {
  uint32_t offset, bits;
} WeirSubregisterView;

// By a name such as "r0" or "r0_r1".
WEIR_API WeirTuple weir_find_tuple(const WeirTarget *target, const char *name);
WEIR_API WeirRegisterView weir_view_register(const WeirContext *context, WeirId id);
WEIR_API WeirClassView weir_view_class(const WeirContext *context, WeirId id);
// In the order of the declaration, which is the order in which to allocate them.
WEIR_API WeirTuple weir_class_member(const WeirContext *context, WeirId id, size_t index);
WEIR_API WeirSubregisterView weir_view_subregister(const WeirContext *context, WeirId id);
WEIR_API bool weir_overlap(const WeirContext *context, WeirTuple a, WeirTuple b);
// Whether a call with this register mask may change any bit of the registers.
WEIR_API bool weir_clobbers(const WeirContext *context, WeirId mask, WeirTuple registers);

// ---- Facts

typedef enum WeirFactForm { WEIR_HOLDS_NUMBER, WEIR_HOLDS_REGISTER, WEIR_HOLDS_STACK_OBJECT } WeirFactForm;

typedef struct WeirFactView {
  const char *key;  // where LLVM keeps it
  WeirFactForm form;
  bool is_required;  // a rule that reads it fails unless it has been set
  bool is_changed;   // a rule has set it in this function
  uint64_t number;   // its default, if there is no function
} WeirFactView;

WEIR_API WeirFactView weir_view_fact(const WeirContext *context, WeirId id);
WEIR_API void weir_set_fact_by_id(WeirContext *context, WeirId id, uint64_t number);

// ---- Building

// From now on, weir_run does not check the form of a function, nor weir_append that operands belong to it. An
// ill-formed function may then give wrong code, or crash.
WEIR_API void weir_trust_input(WeirContext *context, bool is_trusted);

// An edge's probability is its share of 1 << 31.
#define WEIR_UNKNOWN_PROBABILITY UINT32_MAX

typedef struct WeirEdge {
  WeirBlock block;
  uint32_t probability;
} WeirEdge;

// The block's successors are these and no others, whatever its instructions name.
WEIR_API void weir_set_successors(WeirContext *context, WeirBlock block, const WeirEdge *edges, size_t count);
WEIR_API void weir_add_live_in(WeirContext *context, WeirBlock block, WeirTuple registers);
// The block is entered from the middle of its predecessors, at their G_INVOKE_REGION_START. Its first instruction
// after the phis is its label, and stays first.
WEIR_API void weir_mark_landing_pad(WeirContext *context, WeirBlock block);

// Something that only the host understands. weir hands the identity back. The text is how MIR spells it, for printing;
// it may be NULL, and is not copied.
typedef struct WeirForeign {
  const char *text;
  uint32_t identity;
} WeirForeign;

// A value that already has a bank or a class, or 0 for each. With a class, the type may be WEIR_NO_TYPE.
WEIR_API WeirOperand weir_placed_value(WeirContext *context, WeirType type, WeirId bank, WeirId register_class);
// One in a class that the description does not declare. It keeps that class.
WEIR_API WeirOperand weir_foreign_value(WeirContext *context, WeirType type, WeirForeign register_class);
WEIR_API WeirOperand weir_tuple(WeirTuple registers);
WEIR_API WeirOperand weir_mask(WeirId mask);
WEIR_API WeirOperand weir_subregister(WeirId subregister);
// With `is_register`, it is a physical register, and takes flags.
WEIR_API WeirOperand weir_foreign_operand(WeirContext *context, WeirForeign operand, bool is_register);

enum {
  WEIR_OPERAND_WRITTEN = 1 << 0,
  WEIR_OPERAND_IMPLICIT = 1 << 1,
  WEIR_OPERAND_DEAD = 1 << 2,
  WEIR_OPERAND_KILLED = 1 << 3,
  WEIR_OPERAND_UNDEFINED = 1 << 4,
  WEIR_OPERAND_EARLY_CLOBBER = 1 << 5,
  WEIR_OPERAND_INTERNAL = 1 << 6,
  WEIR_OPERAND_DEBUG = 1 << 7,  // a use that keeps nothing alive
  WEIR_OPERAND_RENAMABLE = 1 << 8,
  WEIR_OPERAND_TIED = 1 << 9,
};

// A value or a register with flags, which only weir_append_exactly and weir_append_foreign keep in full. For a value
// `detail` is the sub-register that is meant, or 0. With WEIR_OPERAND_TIED it is the operand that this one is tied to.
WEIR_API WeirOperand weir_with_flags(WeirOperand operand, uint32_t flags, uint32_t detail);

// A symbol that is different from all others, whatever its name, which may be NULL and is not copied. A jump table and
// the address of a block are symbols too. `address` is for one with WEIR_SYMBOL_ABSOLUTE.
WEIR_API WeirOperand weir_new_symbol(WeirContext *context, const WeirSymbol *symbol, uint64_t address,
                                     uint32_t identity);
// The same symbol at another offset from its start, with a modifier or 0.
WEIR_API WeirOperand weir_relocate(WeirContext *context, WeirOperand symbol, int64_t offset, WeirId modifier);

// As weir_append, but the operands keep their flags, and no implicit ones are added.
WEIR_API WeirInstruction *weir_append_exactly(WeirContext *context, WeirBlock block, WeirOpcode opcode,
                                              size_t result_count, const WeirOperand *operands, size_t operand_count);
// The same for an instruction that the description does not declare. It stays where it is, and only its values change.
WEIR_API WeirInstruction *weir_append_foreign(WeirContext *context, WeirBlock block, WeirForeign opcode,
                                              bool is_terminator, size_t result_count, const WeirOperand *operands,
                                              size_t operand_count);
// The instruction is neither dropped nor folded into another, so whatever replaces it has its mark.
WEIR_API void weir_pin(WeirInstruction *instruction);

// Here `access.align` is that of the address from which the offset counts. Each part that a rule makes of an access has
// its scope and identity. An access that a rule makes anew has 0 for both.
typedef struct WeirPlacedAccess {
  WeirAccess access;
  uint32_t scope, identity;
  int64_t offset;
} WeirPlacedAccess;

WEIR_API void weir_set_placed_accesses(WeirContext *context, WeirInstruction *instruction,
                                       const WeirPlacedAccess *accesses, size_t count);

// ---- Listening

typedef struct WeirWaterfall {
  uint32_t mark;        // of the instruction in the loop
  const char *operand;  // the name of the operand about which lanes may disagree, or NULL
  uint32_t source;      // the mark of the instruction from which the disagreement comes
  const char *reason;   // for that one, as in "because this gives each lane its own value"
} WeirWaterfall;

// Each hook may be NULL, and must not call weir. Listening changes no result.
typedef struct WeirListener {
  void (*rule_applied)(void *user, uint32_t rule);
  void (*loop_built)(void *user, const WeirWaterfall *loop);
  void *user;
} WeirListener;

typedef struct WeirRuleView {
  const char *file;  // NULL for a number past the last rule
  uint32_t line;
} WeirRuleView;

WEIR_API void weir_listen(WeirContext *context, WeirListener listener);
WEIR_API WeirRuleView weir_view_rule(const WeirTarget *target, uint32_t rule);

// ---- Reading

// The kinds of operands beyond those of WeirOperandKind.
enum { WEIR_MASK = WEIR_TEXT + 1, WEIR_FOREIGN };

//                    id                    detail        number
// WEIR_VALUE         the value             sub-register
// WEIR_REGISTER      the first register    their count
// WEIR_NUMBER                                            its lowest 64 bits
// WEIR_LABEL         the block
// WEIR_SYMBOL        the symbol            modifier      the offset
// WEIR_SUBREGISTER   the sub-register
// WEIR_MASK          the mask
// WEIR_FOREIGN       its identity
//
// A value or a foreign register with WEIR_OPERAND_TIED has its tie in `number`. A debug use of a value that is gone is
// a register with a count of 0. weir_view_operand tells the rest.
typedef struct WeirPlainOperand {
  uint16_t kind, flags;
  uint32_t id, detail;
  int64_t number;
} WeirPlainOperand;

typedef struct WeirPlainInstruction {
  WeirOpcode opcode;  // 0 for a foreign one
  uint32_t identity;  // of a foreign one
  uint32_t result_count, operand_count, access_count;
  uint32_t flags, mark;
  bool is_original;   // it is one that the host appended, though its operands may have changed
  bool is_unchanged;  // and they have not
} WeirPlainInstruction;

// Also writes the first `room` operands.
WEIR_API WeirPlainInstruction weir_read_instruction(const WeirContext *context, const WeirInstruction *instruction,
                                                    WeirPlainOperand *operands, size_t room);
WEIR_API WeirPlacedAccess weir_read_access(const WeirContext *context, const WeirInstruction *instruction,
                                           size_t index);

// Values are numbered from 0 in the order in which they were made, and so are symbols. The host's own come first.
typedef struct WeirValueView {
  WeirType type;
  uint8_t bank, register_class;  // 0 for none, or for a foreign class
  bool is_defined, is_divergent;
} WeirValueView;

typedef struct WeirSymbolView {
  WeirSymbol symbol;
  bool is_made;          // by a rule: a library routine, an object on the stack or a pooled constant
  uint32_t identity;     // of one that the host made
  uint64_t contents[2];  // of a pooled constant, lowest first
} WeirSymbolView;

WEIR_API uint32_t weir_value_count(const WeirContext *context);
WEIR_API WeirValueView weir_view_value(const WeirContext *context, WeirId value);
WEIR_API WeirSymbolView weir_view_symbol(const WeirContext *context, WeirId symbol);
// Past the last, the block is WEIR_NO_BLOCK, and the count 0. Rules may add live-ins to the entry block.
WEIR_API WeirEdge weir_view_edge(const WeirContext *context, WeirBlock block, size_t index);
WEIR_API WeirTuple weir_view_live_in(const WeirContext *context, WeirBlock block, size_t index);

#endif
