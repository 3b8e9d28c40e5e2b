// The form of a compiled target description, which weir-gen writes and the runtime reads. Not for use by hand.
//
// Names are offsets into one string table, and lists are ranges of other tables, so that a target needs almost no
// relocation when it is loaded.
#ifndef WEIR_TABLES_H
#define WEIR_TABLES_H

#include "weir/flags.h"
#include "weir/program.h"
#include "weir/type.h"

enum { WEIR_TABLE_FORMAT = 2 };
enum { WEIR_MAX_FEATURES = 64, WEIR_MAX_BANKS = 31, WEIR_MAX_CLASSES = 255, WEIR_MAX_NAMED_TYPES = 127 };
enum { WEIR_MAX_LIMITS = 4, WEIR_TYPE_SLOTS = 256 };

// clang-format off
#define WEIR_PROPERTIES(X)                                                                                             \
  X(GENERIC, "generic") X(INTRINSIC, "intrinsic") X(SIDE_EFFECTS, "side_effects") X(LOADS, "loads")                    \
  X(STORES, "stores") X(TERMINATOR, "terminator") X(BARRIER, "barrier") X(CONVERGENT, "convergent")                    \
  X(REMATERIALIZE, "rematerialize") X(OPENS_CALL, "opens_call") X(CLOSES_CALL, "closes_call") X(CALL, "calls")         \
  X(RETURN, "returns") X(VARIADIC, "variadic") X(VARIADIC_RESULTS, "variadic_results") X(FAMILY, "family")             \
  X(MODULE_LEVEL, "module_level")
// clang-format on

#define WEIR_NUMBER_PROPERTY(name, text) WEIR_PROPERTY_NUMBER_##name,
#define WEIR_DECLARE_PROPERTY(name, text) WEIR_IS_##name = 1 << WEIR_PROPERTY_NUMBER_##name,
enum { WEIR_PROPERTIES(WEIR_NUMBER_PROPERTY) };
enum { WEIR_PROPERTIES(WEIR_DECLARE_PROPERTY) };

typedef enum WeirOperandRole {
  WEIR_ROLE_TYPE_INDEX,  // a register whose type is the same as others' with this index
  WEIR_ROLE_FIXED_TYPE,
  WEIR_ROLE_CLASS,
  WEIR_ROLE_CHOICE,  // a range of alternatives, which starts at `detail`
  WEIR_ROLE_TUPLE,   // in a family: a register of any size in the bank `detail`
  WEIR_ROLE_TUPLES,  // any number of those
  WEIR_ROLE_IMMEDIATE,
  WEIR_ROLE_PREDICATE,
  WEIR_ROLE_SPELLED,  // in a family: picks part of the name from the string `detail`, in which a bar ends each
  WEIR_ROLE_OTHER,    // a block, a symbol, or anything else that is passed along as it is
} WeirOperandRole;

typedef struct WeirOperandInfo {
  uint32_t role : 8, name : 24, detail;
} WeirOperandInfo;

// One way to supply an operand: a register of a class, or a constant that a function accepts.
typedef struct WeirAlternative {
  uint32_t register_class;  // 0 for a constant
  uint32_t function;        // for a constant: 1 + the function that tests it, or 0 to take any
  uint32_t is_pure;         // the function asks about nothing else but features
  uint32_t needs;           // a byte for each limit
  uint32_t is_last;
} WeirAlternative;

// An implicit operand is a register number with these flags.
enum { WEIR_IMPLICIT_DEFINED = 1 << 16, WEIR_IMPLICIT_DEAD = 1 << 17 };

// What few instructions have, and many share.
typedef struct WeirExtras {
  uint32_t flags;
  uint32_t reserves;  // a byte for each limit
} WeirExtras;

typedef struct WeirInstructionInfo {
  uint32_t name, properties;
  uint16_t first_operand;
  uint16_t first_implicit;  // in `numbers`
  uint8_t result_count, implicit_count;
  uint8_t operand_count;  // with the results
  uint8_t extras;
} WeirInstructionInfo;

// An instruction's number in a binary format, and its section of the module, or 0. The table is indexed by opcode, and
// is empty where no instruction has either.
typedef struct WeirPlacement {
  uint32_t encoding, section;
} WeirPlacement;

enum { WEIR_NO_ENCODING = INT32_MAX, WEIR_MAX_SECTION = 63 };

// In a spelling, a placeholder and then a character for an operand stand for its choice, or for its size in words.
enum { WEIR_PLACEHOLDER = '%', WEIR_FIRST_PLACEHOLDER = 'A' };

typedef struct WeirFamily {
  uint32_t opcode, spelling;
} WeirFamily;

// What to do when lanes may disagree about an operand that the hardware takes once for the wave.
typedef enum WeirPolicy { WEIR_POLICY_ERROR, WEIR_POLICY_FIRST_LANE, WEIR_POLICY_WATERFALL } WeirPolicy;

typedef enum WeirHolds { WEIR_HOLDS_BITS, WEIR_HOLDS_ZERO_OR_ONE, WEIR_HOLDS_LANE_MASK } WeirHolds;

typedef struct WeirBankInfo {
  uint32_t name, is_uniform, holds;
  uint32_t storage;                   // the real bank whose registers it uses
  uint32_t plain;                     // the bank that it is the uniform form of, or itself
  uint32_t uniform_form;              // where a uniform value goes instead, or itself
  uint32_t first_class, class_count;  // in `numbers`: the default classes, smallest first
  uint32_t policy;                    // for a copy into one of its physical registers
} WeirBankInfo;

typedef enum WeirCrossingKind { WEIR_IMPOSSIBLE, WEIR_BY_COPY, WEIR_BY_REPAIR } WeirCrossingKind;

typedef struct WeirCrossing {
  uint32_t kind, cost;
} WeirCrossing;

typedef struct WeirMappingEntry {
  uint32_t banks, policy;  // a bit for each bank that is accepted
} WeirMappingEntry;

// One assignment of banks to an instruction's register operands. The last entry of each side repeats.
typedef struct WeirMapping {
  uint32_t cost, first_entry, result_count, input_count, is_last;
} WeirMapping;

// Registers lie in one space of bits, so that overlap is a matter of arithmetic.
typedef struct WeirRegisterInfo {
  uint32_t name, bank, offset, bits;
} WeirRegisterInfo;

// A class with a feature stands for one of two others. One of 0 bits has no registers, and holds values of any size.
typedef struct WeirClassInfo {
  uint32_t name, bank, bits;
  uint32_t feature, with_feature, without_feature;
} WeirClassInfo;

typedef struct WeirSubregisterInfo {
  uint32_t name, offset, bits;
} WeirSubregisterInfo;

typedef struct WeirFeatureSet {
  uint32_t name, low, high;  // for a processor its features; for a feature itself and those it implies
} WeirFeatureSet;

// A number that a feature decides.
typedef struct WeirSetting {
  uint32_t feature, with_feature, without_feature;
} WeirSetting;

typedef enum WeirFactKind { WEIR_FACT_INTEGER, WEIR_FACT_REGISTER, WEIR_FACT_ONE_OF, WEIR_FACT_PRESENT } WeirFactKind;

// Something about a function that its file format or its builder supplies under a key.
typedef struct WeirFactInfo {
  uint32_t name, key, kind, item, initial;
  uint32_t choices;  // for ONE_OF: words separated by spaces
} WeirFactInfo;

typedef struct WeirTypeSlot {
  uint32_t type, index;
} WeirTypeSlot;

// The slot at which the search for a named type starts; it goes on with the next slots up to an empty one.
static inline uint32_t weir_type_slot(WeirType type) { return type * 0x9e3779b1U >> 24; }

// Tables whose index 0 means "none" have an empty first record: banks, registers, classes, sub-registers, modifiers.
// clang-format off
#define WEIR_TABLES(X)                                                                                                 \
  X(WeirInstructionInfo, instructions) X(WeirOperandInfo, operands) X(WeirAlternative, alternatives)                   \
  X(WeirBankInfo, banks) X(WeirCrossing, crossings) X(WeirMapping, mappings) X(WeirMappingEntry, mapping_entries)      \
  X(WeirRegisterInfo, registers) X(WeirClassInfo, classes) X(WeirSubregisterInfo, subregisters)                        \
  X(WeirFeatureSet, features) X(WeirFeatureSet, processors) X(WeirSetting, limits) X(WeirFactInfo, facts)              \
  X(WeirTypeSlot, type_slots) X(uint32_t, types) X(uint32_t, modifiers) X(uint32_t, numbers)                           \
  X(uint16_t, instructions_by_name) X(uint16_t, registers_by_name) X(WeirFamily, families)                             \
  X(WeirPlacement, placements) X(WeirExtras, extras) X(uint32_t, files)
// clang-format on

#define WEIR_DECLARE_TABLE(Record, name) const Record *name;
#define WEIR_DECLARE_COUNT(Record, name) uint32_t name;

typedef struct WeirTarget {
  uint32_t format;  // WEIR_TABLE_FORMAT of the generator; first in every version
  uint32_t name, architectures;
  uint32_t word_bits;            // the unit in which wide values are taken apart
  uint32_t register_type_count;  // types[1..count] fit in registers as they are; the rest are only named by rules
  uint32_t is_typed;             // registers are values with types, not bits
  WeirSetting lanes;
  uint32_t check_function;  // 1 + the function that may refuse a function before any pass, or 0
  uint32_t localizes;       // whether constants and addresses are made in the blocks that use them
  const char *strings;
  const uint8_t *common_classes;  // for each pair of classes, the largest class within both, or 0
  WEIR_TABLES(WEIR_DECLARE_TABLE)
  struct {
    WEIR_TABLES(WEIR_DECLARE_COUNT)
  } count;
  WeirProgram program;
} WeirTarget;

typedef enum WeirSharing { WEIR_SHARED_BY_ALL, WEIR_SHARED_BY_GROUP, WEIR_SHARED_BY_NONE } WeirSharing;

// Who shares an address space, and the high word of the 64-bit addresses through which its memory is also seen.
typedef struct WeirSpaceInfo {
  uint32_t space, sharing, window;
} WeirSpaceInfo;

// What a target's instructions mean. Only the simulator and the prover need this, so a compiler need not link it.
typedef struct WeirMeanings {
  const WeirTarget *target;
  uint32_t execution_mask, stack_pointer;  // registers, or 0
  uint32_t start_function;                 // 1 + the function that sets up a wave's registers, or 0
  uint32_t space_count;
  const WeirSpaceInfo *spaces;
  WeirProgram program;
} WeirMeanings;

#endif
