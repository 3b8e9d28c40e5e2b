// The form of a compiled target description, which weir-gen writes and the runtime reads. Not for use by hand.
//
// Names are offsets into one string table, and lists are ranges of other tables, so that a target needs almost no
// relocation when it is loaded.
#ifndef WEIR_TABLES_H
#define WEIR_TABLES_H

#include "weir/flags.h"
#include "weir/program.h"
#include "weir/traits.h"
#include "weir/type.h"

enum { WEIR_TABLE_FORMAT = 3 };
enum { WEIR_MAX_FEATURES = 1024, WEIR_MAX_BANKS = 31, WEIR_MAX_CLASSES = 255, WEIR_MAX_NAMED_TYPES = 127 };
enum { WEIR_MAX_LIMITS = 64, WEIR_TYPE_SLOTS = 256 };

// So many bytes can be read from the start of any string.
enum { WEIR_STRING_PADDING = 32 };

// A list of numbers: where it starts in the table `numbers`, and its length.
typedef struct WeirList {
  uint32_t first, count;
} WeirList;

typedef enum WeirOperandRole {
  WEIR_ROLE_TYPE_INDEX,  // a register whose type is the same as others' with this index
  WEIR_ROLE_FIXED_TYPE,
  WEIR_ROLE_CLASS,
  WEIR_ROLE_CHOICE,     // a range of alternatives, which starts at `detail`
  WEIR_ROLE_TUPLE,      // in a family: a register of any size in the bank `detail`
  WEIR_ROLE_TUPLES,     // any number of those
  WEIR_ROLE_IMMEDIATE,  // `detail` is its range, or 0
  WEIR_ROLE_PREDICATE,
  WEIR_ROLE_SPELLED,  // in a family: picks part of the name from the string `detail`, in which a bar ends each
  WEIR_ROLE_OTHER,    // a block, a symbol, or anything else that is passed along as it is
} WeirOperandRole;

typedef struct WeirOperandInfo {
  uint32_t role : 8, name : 24, detail;
} WeirOperandInfo;

// A range has the number of its bits, above that the logarithm of the step between its numbers, and then a sign.
enum { WEIR_RANGE_BITS = 0xff, WEIR_RANGE_SCALE_SHIFT = 8, WEIR_RANGE_SIGNED = 1 << 16 };

// A number is in the range if its distance from the lowest has no bits outside the mask.
static inline uint64_t weir_range_mask(uint32_t range) {
  return ((UINT64_C(1) << (range & WEIR_RANGE_BITS)) - 1) << (range >> WEIR_RANGE_SCALE_SHIFT & WEIR_RANGE_BITS);
}

static inline uint64_t weir_range_lowest(uint32_t range) {
  uint64_t mask = weir_range_mask(range);
  return range & WEIR_RANGE_SIGNED ? 0 - (mask & ~(mask >> 1)) : 0;
}

// In a list of limits, each is its index, and above that a number of units.
enum { WEIR_UNITS_SHIFT = 8 };

// One way to supply an operand: a register of a class, or a constant that a function accepts.
typedef struct WeirAlternative {
  uint32_t register_class;  // 0 for a constant
  uint32_t function;        // for a constant: 1 + the function that tests it, or 0 to take any
  uint32_t is_pure;         // the function asks about nothing else but features
  WeirList limits;          // what it uses up of them
  uint32_t is_last;
} WeirAlternative;

// The items of a condition. The test of a feature is WEIR_FIRST_NEED + twice the feature, and 1 more if it must be on.
enum { WEIR_NEED_NEVER, WEIR_NEED_ALWAYS, WEIR_NEED_BOTH, WEIR_NEED_EITHER, WEIR_FIRST_NEED, WEIR_MAX_NEED_DEPTH = 60 };

// What few instructions have, and many share.
typedef struct WeirExtras {
  uint32_t flags;
  uint32_t early_clobbers;  // a bit for each result
  WeirList reserves;        // what it always uses up of the limits
  WeirList needs;           // a condition on features, in postfix form
  uint32_t needs_text;      // the same as it is written
  WeirList ties;            // pairs of a result and an input, by their positions among the operands
  uint32_t ordering;        // the strongest that it gives an atomic access, or 0
} WeirExtras;

typedef struct WeirInstructionInfo {
  uint32_t name, properties;
  uint32_t first_operand;
  uint16_t first_implicit;  // in `implicits`, which holds them as an instruction does
  uint16_t extras;
  uint8_t result_count, implicit_count;
  uint8_t operand_count;  // with the results
  uint8_t is_pinned;      // it stays although nothing uses its results
} WeirInstructionInfo;

// Some bits of an instruction's encoding: `width` of them from `low` up. They are those of an operand from bit `source`
// up, or with WEIR_CONSTANT_FIELD those of `source` itself.
typedef struct WeirField {
  uint32_t operand, source, low, width;
} WeirField;

enum { WEIR_CONSTANT_FIELD = INT32_MAX, WEIR_MAX_ENCODED_BITS = 256 };

// An instruction's number in a binary format, its section of the module or 0, and its bits. The table is indexed by
// opcode, and is empty where no instruction has any of them.
typedef struct WeirPlacement {
  uint32_t encoding, section;
  uint32_t bits, first_field, field_count;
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
  uint32_t encoding;  // or WEIR_NO_ENCODING
  uint32_t constant;  // 1 + the index in `constants` of the number that it always holds, or 0
} WeirRegisterInfo;

// In a list of registers, each is its number, and above that how many more follow it in a tuple.
enum { WEIR_TUPLE_SHIFT = 16 };

// The registers that a call preserves.
typedef struct WeirMaskInfo {
  uint32_t name;
  WeirList registers;
} WeirMaskInfo;

// A class with a feature stands for one of two others. One of 0 bits has no registers, and holds values of any size.
typedef struct WeirClassInfo {
  uint32_t name, bank, bits;
  uint32_t feature, with_feature, without_feature;
  WeirList members;  // in the order of the declaration
} WeirClassInfo;

typedef struct WeirSubregisterInfo {
  uint32_t name, offset, bits;
} WeirSubregisterInfo;

typedef struct WeirFeatureSet {
  uint32_t name;
  WeirList features;  // for a processor its features; for a feature itself and those it implies
} WeirFeatureSet;

// A number that a feature decides.
typedef struct WeirSetting {
  uint32_t feature, with_feature, without_feature;
} WeirSetting;

typedef enum WeirFactKind {
  WEIR_FACT_INTEGER,
  WEIR_FACT_REGISTER,
  WEIR_FACT_ONE_OF,
  WEIR_FACT_PRESENT,
  WEIR_FACT_STACK_OBJECT,
} WeirFactKind;

// Something about a function that its file format or its builder supplies under a key.
typedef struct WeirFactInfo {
  uint32_t name, key, kind, item;
  uint32_t initial;      // in `constants`
  uint32_t choices;      // for ONE_OF: words separated by spaces
  uint32_t is_required;  // it is an error to read it unless the host has set it
} WeirFactInfo;

// What a description says of the traits of one kind that fit a pattern, in which `*` stands for anything.
typedef struct WeirTraitInfo {
  uint32_t kind;  // a WeirTraitKind
  uint32_t pattern;
  uint32_t is_refused, reason;
  uint32_t host;  // the only one for which this holds, or the empty string
} WeirTraitInfo;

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
  X(WeirPlacement, placements) X(WeirExtras, extras) X(uint32_t, files) X(uint64_t, implicits)                         \
  X(WeirField, fields) X(WeirMaskInfo, masks) X(WeirTraitInfo, traits) X(uint64_t, constants)                          \
  X(uint8_t, common_classes)    /* for each pair of classes, the largest class within both, or 0 */                    \
  X(uint8_t, classes_with_part) /* for each class and sub-register, the largest subclass that has it, or 0 */
// clang-format on

#define WEIR_DECLARE_TABLE(Record, name) const Record *name;
#define WEIR_DECLARE_COUNT(Record, name) uint32_t name;

typedef struct WeirTarget {
  uint32_t format;  // WEIR_TABLE_FORMAT of the generator; first in every version
  uint32_t name, architectures;
  uint32_t word_bits;            // the unit in which wide values are taken apart
  uint32_t register_type_count;  // types[1..count] fit in registers as they are; the rest are only named by rules
  uint32_t is_typed;             // registers are values with types, not bits
  uint32_t has_sections;         // some instructions belong to the module
  uint32_t execution_mask;       // a register, or 0
  WeirSetting lanes;
  uint32_t check_function;  // 1 + the function that may refuse a function before any pass, or 0
  uint32_t localizes;       // whether constants and addresses are made in the blocks that use them
  uint32_t checked_traits;  // a bit for each kind of which the description says what it handles
  const char *strings;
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
  uint32_t stack_pointer;       // a register, or 0
  uint32_t start_function;      // 1 + the function that sets up a wave's registers, or 0
  uint32_t declares_orderings;  // so an instruction that declares none orders nothing
  uint32_t space_count;
  const WeirSpaceInfo *spaces;
  WeirProgram program;
} WeirMeanings;

#endif
