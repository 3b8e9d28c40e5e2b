// The form of compiled rules, which weir-gen writes and the interpreter runs. Not for use by hand.
//
// A rule set has a decision tree for each opcode. A tree's inner nodes switch on something discrete, and its leaves
// either answer at once or try a rule's code: a program for a small register machine with 64-bit slots.
#ifndef WEIR_PROGRAM_H
#define WEIR_PROGRAM_H

#include <stdint.h>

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

// Tree nodes, in 32-bit words. Offset 0 means that no rule fits. The first word is the kind, with the operand or the
// feature that is tested above its low byte; an operand is 2 * index for a result, and 2 * index + 1 for an input.
//   TYPE, BANK, IMMEDIATE, FEATURE:  kind, count, otherwise, lowest key, count targets
//   DEFINITION:                      kind, count, otherwise, count pairs of opcode and target
//   TRY:                             kind, rule, the node to go on with if the rule's code rejects
//   ANSWER:                          kind, rule, answer
#define WEIR_NODES(X) X(TYPE) X(BANK) X(IMMEDIATE) X(FEATURE) X(DEFINITION) X(TRY) X(ANSWER)

#define WEIR_DECLARE_NODE(name) WEIR_NODE_##name,
enum { WEIR_NODES(WEIR_DECLARE_NODE) };

// Code is in 16-bit words. A source names one of four spaces in its top two bits, and an index in the rest.
enum { WEIR_FROM_SLOT = 0, WEIR_FROM_CONSTANT = 0x4000, WEIR_FROM_RESULT = 0x8000, WEIR_FROM_INPUT = 0xc000 };
enum { WEIR_SOURCE_INDEX = 0x3fff, WEIR_MAX_SLOTS = 1024, WEIR_MAX_SOURCES = 32 };
enum { WEIR_LEAST_ROOM = 4 };        // for operands, in every instruction
enum { WEIR_RENAME_LENGTH = 18 };    // from a RENAME to its EMIT_LIST
#define WEIR_ROOT_MEMORY UINT64_MAX  // as the memory of an EMIT

// Each operation with the words that follow it: d a destination slot, s a source, j a signed distance from that word,
// n a plain number, o an opcode, b a built-in, * a count and that many sources.
// clang-format off
#define WEIR_OPERATIONS(X)                                                                                             \
  X(MOVE, "ds") X(ADD, "dss") X(SUBTRACT, "dss") X(AND, "dss") X(OR, "dss")                                            \
  X(JUMP, "j") X(REPEAT, "j") X(JUMP_IF_EQUAL, "ssj") X(JUMP_UNLESS_EQUAL, "ssj") X(JUMP_IF_LESS, "ssj")               \
  X(JUMP_UNLESS_LESS, "ssj")                                                                                           \
  X(MATCH_DEFINITION, "dsoj") /* the instruction that defines a value, if it has this opcode and may be folded */      \
  X(MATCH_CONSTANT, "dsj")    /* the number that a value is known to be */                                             \
  X(INPUT, "dsn") X(TYPE_OF, "ds") X(BITS_OF, "ds") X(TO_INTEGER, "ds") X(TO_IMMEDIATE, "ds") X(ROOT, "d")             \
  X(ROOT_MEMORY, "d") X(BITS_OF_TYPE, "ds") X(ARGUMENT, "d") X(FEATURE, "dn")                                          \
  X(LIST, "d*") X(BUILTIN, "db*")                                                                                      \
  X(CALL, "dn*")              /* a function, whose slots start at d: its arguments, and then its results */            \
  X(RETURN, "*")                                                                                                       \
  X(FRESH, "dss")             /* a new value of a type and a bank */                                                   \
  X(FRESH_IN_CLASS, "dns")    /* a new value of a class, and of a type or else the class's size */                     \
  X(EMIT, "sssn*")            /* opcode, memory, mask of the root's flags to keep, number of results, operands */      \
  X(EMIT_LIST, "sssns")       /* the same with the operands in a list */                                               \
  X(YIELD, "ns") X(YIELD_LIST, "s")                                                                                    \
  X(REJECT, "s")              /* with the string that names the test which has failed */                               \
  X(DONE, "") X(ANSWER, "s")                                                                                           \
  X(APPLY, "ns")              /* hand the root to an action, with an argument */                                       \
  X(PICK, "ds*")              /* the source with this index, or the last */                                            \
  X(BY_SHAPE, "")             /* starts a rule that asks only about the root's types and its memory access */          \
  /* Faster variants: the four comparisons for a slot and a constant, and operations that go on to do the next. */     \
  X(IF_SLOT_EQUAL, "ssj") X(UNLESS_SLOT_EQUAL, "ssj") X(IF_SLOT_LESS, "ssj") X(UNLESS_SLOT_LESS, "ssj")                \
  X(MOVE_AND_JUMP, "ds")                                                                                               \
  X(MATCH_NUMBER, "dsj")      /* a MATCH_CONSTANT before an UNLESS_SLOT_EQUAL on its number */                         \
  X(DONE_IN_PLACE, "")        /* follows an EMIT whose instruction can be made of the root itself */                   \
  X(RENAME, "d")              /* the ROOT that starts a rule which only gives the root another opcode */               \
  X(AND_TEST, "dss")          /* an AND of a slot and a constant, before an UNLESS_SLOT_EQUAL on its result */         \
  X(MATCHED_INPUT, "dsn")     /* an INPUT that the MATCH_DEFINITION before it does itself */
// clang-format on

#define WEIR_DECLARE_OPERATION(name, format) WEIR_OP_##name,
enum { WEIR_OPERATIONS(WEIR_DECLARE_OPERATION) };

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
  X(family_inputs, "family inputs", "lni")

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

// What a uniformity rule answers: two bits for each result, of which 0 means "as the operands are".
enum { WEIR_DIVERGENT = 1, WEIR_UNIFORM = 2, WEIR_WHOLE_WAVE = 3 };

typedef struct WeirRuleSet {
  uint32_t name, first_root, root_count;  // the roots are indexed by opcode
} WeirRuleSet;

typedef struct WeirRule {
  uint32_t code, file, line;
} WeirRule;

typedef struct WeirProgram {
  const WeirRuleSet *sets;
  const uint32_t *roots;
  const uint32_t *tree;
  const WeirRule *rules;
  const uint32_t *functions;  // where each starts in the code
  const uint16_t *code;
  const uint64_t *constants;
  uint32_t set_count, rule_count, slot_count;
} WeirProgram;

#endif
