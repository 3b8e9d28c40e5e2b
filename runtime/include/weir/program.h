// The form of compiled rules, which weir-gen writes and the interpreter runs. Not for use by hand.
//
// A rule set has a decision tree for each opcode. A tree's inner nodes switch on something discrete, and its leaves
// either answer at once or try a rule's code: a program for a small register machine with 64-bit slots.
#ifndef WEIR_PROGRAM_H
#define WEIR_PROGRAM_H

#include <stdint.h>

#include "weir/flags.h"

// The rule sets that passes consult, with the keyword that starts a rule. A description's own actions follow them.
#define WEIR_RULE_SETS(X)     \
  X(LEGALIZE, "expand")       \
  X(COMBINE, "combine")       \
  X(UNIFORMITY, "uniformity") \
  X(ADAPT, "adapt")           \
  X(ASSIGN, "assign")         \
  X(SELECT, "select")         \
  X(INFER, "infer")           \
  X(REQUIRE, "require")       \
  X(MEANING, "means")

#define WEIR_DECLARE_RULE_SET(name, keyword) WEIR_SET_##name,
enum { WEIR_RULE_SETS(WEIR_DECLARE_RULE_SET) WEIR_BUILT_IN_SET_COUNT };

// Tree nodes, in 32-bit words. Offset 0 means that no rule fits. The low byte of the first word is the kind.
//   TYPE, BANK, IMMEDIATE, FEATURE:  kind and place, count, otherwise, lowest key, count targets
//   DEFINITION:                      kind and place, count, otherwise, filter, count pairs of opcode and target
//   TRY:                             kind and parameter, rule, the node to go on with if the code rejects, code
//   ANSWER:                          kind, rule, answer
// A place is a feature, or 2 * index for a result, or 2 * index + 1 for an input. Above it, the top byte is 1 + the
// number of that operand, if it is among the first WEIR_LEAST_ROOM of every instruction that comes to the node.
#define WEIR_NODES(X) X(TYPE) X(BANK) X(IMMEDIATE) X(FEATURE) X(DEFINITION) X(TRY) X(ANSWER)

#define WEIR_DECLARE_NODE(name) WEIR_NODE_##name,
enum { WEIR_NODES(WEIR_DECLARE_NODE) };

_Static_assert(WEIR_NODE_ANSWER == WEIR_NODE_TRY + 1 && WEIR_NODE_DEFINITION < WEIR_NODE_TRY, "the leaves come last");

// The words of a node.
enum { WEIR_HEAD, WEIR_COUNT, WEIR_OTHERWISE, WEIR_LOWEST_KEY, WEIR_FIRST_TARGET };
enum { WEIR_FILTER = WEIR_LOWEST_KEY, WEIR_FIRST_PAIR };
enum { WEIR_RULE = 1, WEIR_NEXT, WEIR_CODE, WEIR_ANSWER = WEIR_NEXT, WEIR_TRY_LENGTH = WEIR_CODE + 1 };

static inline uint32_t weir_node_head(uint32_t kind, uint32_t place, uint32_t operand) {
  return kind | place << 8 | operand << 24;
}
static inline uint32_t weir_node_kind(const uint32_t *node) { return node[WEIR_HEAD] & 0xff; }
static inline uint32_t weir_node_place(const uint32_t *node) { return node[WEIR_HEAD] >> 8 & 0xffff; }
static inline uint32_t weir_node_operand(const uint32_t *node) { return node[WEIR_HEAD] >> 24; }
static inline uint32_t weir_leaf_parameter(const uint32_t *leaf) { return leaf[WEIR_HEAD] >> 8; }
static inline int weir_is_leaf(const uint32_t *node) { return weir_node_kind(node) >= WEIR_NODE_TRY; }
static inline int weir_is_sparse(const uint32_t *node) { return weir_node_kind(node) == WEIR_NODE_DEFINITION; }

// The filter of a sparse switch has this bit for each of its keys.
static inline uint32_t weir_filter_bit(uint32_t key) { return 1U << key % 32; }

// Which word of a switch holds the target of the branch with this index.
static inline uint32_t weir_target_word(const uint32_t *node, uint32_t index) {
  return weir_is_sparse(node) ? WEIR_FIRST_PAIR + 2 * index + 1 : WEIR_FIRST_TARGET + index;
}

static inline uint32_t weir_branch_target(const uint32_t *node, uint32_t index) {
  return node[weir_target_word(node, index)];
}

static inline uint32_t weir_branch_key(const uint32_t *node, uint32_t index) {
  return weir_is_sparse(node) ? node[WEIR_FIRST_PAIR + 2 * index] : node[WEIR_LOWEST_KEY] + index;
}

// Where a switch that is not sparse leads for a key.
static inline uint32_t weir_dense_target(const uint32_t *node, uint64_t key) {
  uint64_t index = key - node[WEIR_LOWEST_KEY];
  return node[index < node[WEIR_COUNT] ? WEIR_FIRST_TARGET + index : WEIR_OTHERWISE];
}

static inline uint32_t weir_node_length(const uint32_t *node) {
  if (weir_is_leaf(node)) return weir_node_kind(node) == WEIR_NODE_TRY ? WEIR_TRY_LENGTH : WEIR_ANSWER + 1;
  return weir_target_word(node, node[WEIR_COUNT] - 1) + 1;
}

enum { WEIR_LEAST_ROOM = 4 };  // for operands, in every instruction
enum { WEIR_MAX_SLOTS = 1024, WEIR_MAX_SOURCES = 32, WEIR_MAX_OPERANDS = 255 };

// Code is in 16-bit words, and all that it reads or writes is in one array of slots. No function calls itself, so each
// has its own, above those of its callees. Code with effects keeps clear of code without, which the runtime may call
// while it builds an instruction.
enum {
  WEIR_SLOT_ROOT,
  WEIR_SLOT_OPCODE,     // the root's
  WEIR_SLOT_ARGUMENT,   // of the running action
  WEIR_SLOT_PARAMETER,  // of the TRY node: the opcode that the rule builds last, so that more rules have equal code
  WEIR_SLOT_OPERANDS,   // the root's first WEIR_LEAST_ROOM, or those that OPERANDS asks for
  WEIR_PURE_SLOTS = WEIR_SLOT_OPERANDS + WEIR_MAX_OPERANDS + 1,
  WEIR_EFFECT_SLOTS = WEIR_PURE_SLOTS + WEIR_MAX_SLOTS,
  WEIR_CONSTANT_SLOTS = WEIR_EFFECT_SLOTS + WEIR_MAX_SLOTS,
  WEIR_NEAR_CONSTANTS = 0x4000,  // how many have slots
};

// The options of an EMIT: the number of its results, and what it takes from the root. Above those, a REPLACE_ROOT
// has the number of its first operands that are the root's, in the same places.
enum {
  WEIR_EMIT_RESULTS = 0xff,
  WEIR_EMIT_ROOT_MEMORY = 0x100,
  WEIR_EMIT_FLOAT_FLAGS = 0x200,
  WEIR_EMIT_KEPT_SHIFT = 10
};
enum {
  WEIR_FLOAT_FLAGS = WEIR_FLAG_NNAN | WEIR_FLAG_NINF | WEIR_FLAG_NSZ | WEIR_FLAG_ARCP | WEIR_FLAG_CONTRACT |
                     WEIR_FLAG_AFN | WEIR_FLAG_REASSOC | WEIR_FLAG_NOFPEXCEPT
};
#define WEIR_ROOT_MEMORY UINT64_MAX  // as the memory of an EMIT_LIST

// Each operation with the words that follow it: d a slot to write, s one to read, * a count and that many to read,
// j a signed distance from that word, n a plain number, o an opcode,
// w a number in two words, the low one first. The built-ins follow as operations of their own.
// clang-format off
#define WEIR_OPERATIONS(X)                                                                                             \
  X(MOVE, "ds") X(ADD, "dss") X(SUBTRACT, "dss") X(AND, "dss") X(OR, "dss")                                            \
  X(TYPE_OF, "ds") X(BITS_OF, "ds") X(TO_INTEGER, "ds") X(TO_IMMEDIATE, "ds") X(FEATURE, "dn") X(ROOT_MEMORY, "d")     \
  X(PICK, "ds*")              /* the source with this index, or the last */                                            \
  X(INPUT, "dsn") X(LIST, "d*")                                                                                        \
  X(FAR_CONSTANT, "dw")       /* one that has no slot of its own */                                                    \
  X(JUMP, "j") X(REPEAT, "j") X(JUMP_IF_EQUAL, "ssj") X(JUMP_UNLESS_EQUAL, "ssj") X(JUMP_IF_LESS, "ssj")               \
  X(JUMP_UNLESS_LESS, "ssj") X(JUMP_UNLESS_OVERLAP, "ssj") X(JUMP_IF_OVERLAP, "ssj") X(MOVE_AND_JUMP, "dsj")           \
  X(DEFINITION, "ds")         /* the instruction that defines a value, and then its operands 1 to 3 */                 \
  X(MATCH_DEFINITION, "dsoj") /* the same, if it has this opcode and may be folded */                                  \
  X(MATCH_CONSTANT, "dsj")    /* the number that a value is known to be */                                             \
  X(CALL, "n*d")              /* a function, whose code starts with the slot to return by; the arguments follow it */  \
  X(SHORT_CALL, "nsssd")      /* the same with up to three */                                                          \
  X(RETURN, "s*") X(RETURN_ONE, "ss")                                                                                  \
  X(FRESH, "dss")             /* a new value of a type and a bank */                                                   \
  X(FRESH_IN_CLASS, "dns")    /* a new value of a class, and of a type or else the class's size */                     \
  X(EMIT, "sn*")              /* opcode, options, operands */                                                          \
  X(EMIT_LIST, "sssns")       /* opcode, memory, mask of the root's flags to keep, number of results, operands */      \
  X(REPLACE_ROOT, "sn*")      /* an EMIT that gives the root's results, and a DONE */                                  \
  X(YIELD, "ns") X(YIELD_LIST, "s")                                                                                    \
  X(APPLY, "ns")              /* hand the root to an action, with an argument */                                       \
  X(REJECT, "s")              /* with the string that names the test which has failed */                               \
  X(DONE, "") X(ANSWER, "s")                                                                                           \
  X(OPERANDS, "n")            /* fetches as many of the root's results as the low byte says, and then inputs */        \
  X(BY_SHAPE, "")             /* starts a rule that asks only about the root's types and its memory access */

// Common runs of operations: a name, the first operation, and the operation or run that follows it. A run stands in
// place of its first operation, and goes on to the rest without looking.
#define WEIR_RUNS(X)                                                                                                   \
  X(NUMBER_IN_ROOT, TO_IMMEDIATE, REPLACE_ROOT) X(SCALED_IN_ROOT, shift_right, NUMBER_IN_ROOT)                         \
  X(SMALL_IN_ROOT, JUMP_IF_OVERLAP, NUMBER_IN_ROOT) X(MOVED_IN_ROOT, MOVE, REPLACE_ROOT)                               \
  X(MOVED_AND_SCALED, MOVE, SCALED_IN_ROOT) X(FOLDED_IN_ROOT, DEFINITION, REPLACE_ROOT)                                \
  X(MATCH_NUMBER, MATCH_CONSTANT, JUMP_UNLESS_EQUAL) X(MATCH_SMALL, MATCH_CONSTANT, JUMP_IF_OVERLAP)                   \
  X(MATCH_SMALL_IN_ROOT, MATCH_CONSTANT, SMALL_IN_ROOT) X(FOLD_NUMBER, DEFINITION, MATCH_NUMBER)                       \
  X(FOLD_SMALL, DEFINITION, MATCH_SMALL) X(FOLD_TWICE, DEFINITION, MATCH_DEFINITION)                                   \
  X(MOVE_AND_MATCH, MOVE, MATCH_DEFINITION) X(READ_AND_MATCH, TO_INTEGER, MATCH_CONSTANT)                              \
  X(EMIT_AND_RETURN, EMIT, RETURN_ONE) X(EMIT_LAST, EMIT, DONE) X(YIELD_LAST, YIELD, DONE)                             \
  X(EMIT_FRESH, FRESH, EMIT) X(EMIT_IN_CLASS, FRESH_IN_CLASS, EMIT) X(EMIT_ALIKE, TYPE_OF, EMIT_FRESH)                 \
  X(EMIT_NUMBER, TO_IMMEDIATE, EMIT) X(TEST_NEXT, is_next, JUMP_IF_EQUAL) X(TEST_BITS, BITS_OF, JUMP_UNLESS_EQUAL)     \
  X(TEST_USES, uses, JUMP_UNLESS_EQUAL) X(TEST_VECTOR, is_vector, JUMP_IF_EQUAL) X(TEST_TYPE, TYPE_OF, TEST_VECTOR)    \
  X(ROOT_MEMORY_BITS, ROOT_MEMORY, memory_bits) X(COUNT_ON, ADD, REPEAT) X(APPEND_AND_COUNT, append, COUNT_ON)         \
  X(TWO_ITEMS, list_item, list_item)
// clang-format on

// Built-ins: identifier, name in descriptions, and the kinds of the result and the arguments.
// Kinds: i integer, t type, v value or other operand, n instruction, l list of operands, m memory access, s string,
// - nothing. Pure ones depend on their arguments alone, so weir-gen folds them.
// clang-format off
#define WEIR_PURE_BUILTINS(X)                                                                                          \
  X(multiply, "mul", "iii") X(divide, "div", "iii") X(remainder, "rem", "iii") X(exclusive_or, "xor", "iii")           \
  X(shift_left, "shl", "iii") X(shift_right, "sra", "iii") X(shift_right_logical, "srl", "iii")                        \
  X(minimum, "min", "iii") X(maximum, "max", "iii") X(below, "ult", "iii") X(align_to, "align_to", "iii")              \
  X(low_mask, "mask", "ii") X(sign_extend, "sext", "iii") X(zero_extend, "zext", "iii") X(log2, "log2", "ii")          \
  X(trailing_zeros, "cttz", "ii") X(population, "ctpop", "ii") X(float_bits, "float_bits", "iii")                      \
  X(type_bits, "bits", "it") X(type_length, "length", "it") X(type_element, "element", "tt")                           \
  X(type_space, "space", "it") X(is_scalar, "is_scalar", "it") X(is_vector, "is_vector", "it")                         \
  X(is_pointer, "is_pointer", "it") X(scalar_type, "scalar_type", "ti") X(vector_type, "vector_type", "tit")

#define WEIR_QUERY_BUILTINS(X)                                                                                         \
  X(previous, "previous", "nn") X(is_next, "is_next", "iv") X(pooled_word, "pooled_word", "ivi")                       \
  X(bank, "bank", "iv") X(uses, "uses", "iv") X(is_divergent, "is_divergent", "iv") X(is_virtual, "is_virtual", "iv")  \
  X(known_zeros, "known_zeros", "iv") X(sign_bits, "sign_bits", "iv") X(is_register_type, "is_register_type", "it")    \
  X(definition, "definition", "nv") X(opcode, "opcode", "in") X(flags, "flags", "in") X(result, "result", "vni")       \
  X(results, "results", "ln") X(inputs, "inputs", "lni") X(input_count, "input_count", "in") X(memory, "memory", "mn") \
  X(memory_bits, "bits", "im") X(memory_type, "type", "tm") X(memory_align, "align", "im")                             \
  X(memory_space, "space", "im") X(memory_flags, "flags", "im") X(memory_ordering, "ordering", "im")                   \
  X(memory_next, "next", "mm") X(memory_part, "part", "mmii") X(new_memory, "new_memory", "miiii")                     \
  X(symbol_size, "symbol_size", "iv") X(symbol_align, "symbol_align", "iv") X(symbol_flags, "symbol_flags", "iv")      \
  X(symbol_address, "symbol_address", "iv") X(symbol_offset, "symbol_offset", "iv") X(relocate, "relocate", "vvii")    \
  X(shuffle_index, "shuffle_index", "ivi") X(fact, "fact", "ii") X(recall, "recall", "iv") X(list_size, "size", "il")  \
  X(list_item, "item", "vli") X(append, "append", "llv") X(concatenate, "listconcat", "lll")                           \
  X(implicit, "implicit", "vv") X(implicit_def, "implicit_def", "vv") X(subregister, "subregister", "vii")             \
  X(other_successor, "other_successor", "vv") X(opcode_operand, "opcode_operand", "vi")                                \
  X(modifier, "modifier", "iv") X(sequence, "sequence", "ll")                                                          \
  X(instruction_next, "next", "nn") X(is_ahead, "is_ahead", "iv")                                                      \
  X(subregister_offset, "subregister_offset", "iv") X(subregister_bits, "subregister_bits", "iv")                      \
  X(family_inputs, "family inputs", "lni") X(is_routine, "is_routine", "ivs")

#define WEIR_EFFECT_BUILTINS(X)                                                                                        \
  X(at, "at", "-n") X(verbatim, "verbatim", "vs") X(pool, "pool", "viii")                                              \
  X(constant, "constant", "vti") X(slice, "slice", "vvit") X(split, "split", "lvt") X(join, "join", "vtl")             \
  X(split_phi, "split_phi", "-t") X(cross, "cross", "vvi") X(view, "view", "vvv") X(replace, "replace", "-vv")         \
  X(erase, "erase", "-n") X(branch_to, "branch_to", "-v") X(at_block_start, "at_block_start", "-")                     \
  X(in_place, "in_place", "-") X(live_in, "live_in", "vvt") X(set_fact, "set_fact", "-ii")                             \
  X(remember, "remember", "-vi") X(external, "external", "vs") X(stack_object, "stack_object", "vii")                  \
  X(unique, "unique", "vv") X(at_end_of, "at_end_of", "-v") X(set_inputs, "set inputs", "-l")                          \
  X(conflict, "error", "-sv") X(error, "error", "-s")
// clang-format on

#define WEIR_BUILTINS(X) WEIR_PURE_BUILTINS(X) WEIR_QUERY_BUILTINS(X) WEIR_EFFECT_BUILTINS(X)
#define WEIR_DECLARE_BUILTIN(identifier, name, kinds) WEIR_BUILTIN_##identifier,
enum { WEIR_BUILTINS(WEIR_DECLARE_BUILTIN) WEIR_BUILTIN_COUNT };

#define WEIR_DECLARE_OPERATION(name, format) WEIR_OP_##name,
#define WEIR_DECLARE_BUILTIN_OPERATION(identifier, name, kinds) WEIR_OP_##identifier,
enum { WEIR_OPERATIONS(WEIR_DECLARE_OPERATION) WEIR_BUILTINS(WEIR_DECLARE_BUILTIN_OPERATION) WEIR_OPERATION_COUNT };
#define WEIR_DECLARE_RUN(name, first, rest) WEIR_OP_##name,
enum { WEIR_BEFORE_RUNS = WEIR_OPERATION_COUNT - 1, WEIR_RUNS(WEIR_DECLARE_RUN) WEIR_END_OF_RUNS };
enum { WEIR_FIRST_BUILTIN = WEIR_OPERATION_COUNT - WEIR_BUILTIN_COUNT };

// What a uniformity rule answers: two bits for each result, of which 0 means "as the operands are".
enum { WEIR_DIVERGENT = 1, WEIR_UNIFORM = 2, WEIR_WHOLE_WAVE = 3 };

// The roots of a set's trees are indexed by opcode, in pages, of which equal ones are stored once.
enum { WEIR_PAGE_SIZE = 8 };

typedef struct WeirRuleSet {
  uint32_t name, first_page, page_count;
} WeirRuleSet;

enum { WEIR_MAX_FILES = 0xfff, WEIR_MAX_LINE = 0xfffff };

typedef struct WeirRule {
  uint32_t file : 12, line : 20;  // the file is one of the target's
} WeirRule;

typedef struct WeirProgram {
  const WeirRuleSet *sets;
  const uint32_t *pages;  // where each starts among the roots
  const uint32_t *roots;
  const uint32_t *tree;
  const WeirRule *rules;
  const uint32_t *functions;  // where each starts in the code
  const uint16_t *code;
  const uint64_t *constants;
  uint32_t set_count, rule_count, constant_count, tree_size;
} WeirProgram;

#endif
