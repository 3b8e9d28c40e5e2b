// What must hold of any function, and what each stage adds.
#include "runtime/ir/verify.h"

#include "runtime/ir/classes.h"
#include "runtime/ir/dominators.h"
#include "runtime/ir/families.h"

enum { MAX_TYPE_INDICES = 8 };

// What the walk has met of a value.
typedef struct Seen {
  uint32_t uses;
  uint32_t place;  // 1 + the block of its definition, or 0
} Seen;

typedef struct Verifier {
  Function *function;
  const WeirTarget *target;
  Stage stage;
  const Instruction *instruction;
  Seen *seen;
  Predecessors predecessors;
  uint32_t *listed;  // by block: the stamp of the last list of blocks that had it
  uint32_t stamp;
  uint32_t *entered, *left;  // each block's interval in a walk of the dominator tree
} Verifier;

#define REQUIRE(condition, ...) \
  (LIKELY(condition) ? (void)0 : weir_fail(verifier->function, verifier->instruction, __VA_ARGS__))

// ---- Operands against the declaration

static const char *name_of(const Verifier *verifier) {
  return target_string(verifier->target, info_of(verifier->function, verifier->instruction)->name);
}

OUT_OF_LINE const WeirOperandInfo *declared_operand(const Verifier *verifier, uint32_t index) {
  const Instruction *instruction = verifier->instruction;
  const WeirInstructionInfo *info = info_of(verifier->function, instruction);
  const WeirOperandInfo *declared = &verifier->target->operands[info->first_operand];
  if (index < instruction->result_count)
    return info->result_count ? &declared[smaller(index, info->result_count - 1)] : NULL;
  index += info->result_count - instruction->result_count;
  if (index < info->operand_count) return &declared[index];
  return info->properties & WEIR_IS_VARIADIC ? &declared[info->operand_count - 1] : NULL;
}

OUT_OF_LINE void check_counts(const Verifier *verifier) {
  const Instruction *instruction = verifier->instruction;
  const WeirInstructionInfo *info = info_of(verifier->function, instruction);
  uint32_t inputs = info->operand_count - info->result_count, given = 0;
  for (uint32_t index = 0; index < input_count(instruction); index++) {
    Operand input = inputs_of(instruction)[index];
    given += !is_any_register(input) || !(input & OPERAND_IMPLICIT);
  }
  REQUIRE(info->properties & WEIR_IS_VARIADIC_RESULTS || instruction->result_count == info->result_count,
          "%s has %u results here, and should have %u", name_of(verifier), instruction->result_count,
          info->result_count);
  REQUIRE(info->properties & WEIR_IS_VARIADIC ? given + 1 >= inputs : given == inputs,
          "%s has %u inputs here, and should have %u", name_of(verifier), given, inputs);
}

// For one that is not a register with a type index.
OUT_OF_LINE void check_other_operand(const Verifier *verifier, const WeirOperandInfo *declared, uint32_t index) {
  Operand operand = verifier->instruction->operands[index];
  WeirType type = type_of(verifier->function, operand);
  if (declared->role == WEIR_ROLE_OTHER) return;
  if (declared->role >= WEIR_ROLE_IMMEDIATE) {
    bool is_relocation = operand_kind(operand) == OPERAND_SYMBOL &&
                         !has_property(verifier->function, verifier->instruction, WEIR_IS_GENERIC);
    REQUIRE(operand_kind(operand) == OPERAND_IMMEDIATE || operand_kind(operand) == OPERAND_WIDE || is_relocation,
            "'%s' of %s must be an immediate", target_string(verifier->target, declared->name), name_of(verifier));
    return;
  }
  REQUIRE(type, "operand %u must be a virtual register with a type", index);
  if (declared->role == WEIR_ROLE_FIXED_TYPE) REQUIRE(type == declared->detail, "operand %u has the wrong type", index);
}

ALWAYS_INLINE void check_type(const Verifier *verifier, const WeirOperandInfo *declared, size_t index, WeirType type,
                              WeirType types[MAX_TYPE_INDICES]) {
  if (UNLIKELY(declared->role != WEIR_ROLE_TYPE_INDEX || !type)) {
    check_other_operand(verifier, declared, (uint32_t)index);
    return;
  }
  WeirType *expected = &types[declared->detail % MAX_TYPE_INDICES], earlier = *expected;
  *expected = type;
  REQUIRE(earlier == type || !earlier || verifier->instruction->opcode == G_JOIN,
          "the type of operand %u differs from an earlier one's", (unsigned)index);
}

OUT_OF_LINE void check_irregular(const Verifier *verifier) {
  const Instruction *instruction = verifier->instruction;
  WeirType types[MAX_TYPE_INDICES] = {0};
  if (instruction->opcode == FOREIGN_GENERIC) return;
  check_counts(verifier);
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    const WeirOperandInfo *declared = declared_operand(verifier, index);
    if (declared)
      check_type(verifier, declared, index, type_of(verifier->function, instruction->operands[index]), types);
  }
}

OUT_OF_LINE void check_sizes(const Verifier *verifier) {
  const Instruction *instruction = verifier->instruction;
  uint32_t opcode = instruction->opcode;
  REQUIRE(instruction->result_count && input_count(instruction), "this needs a result and an input");
  WeirType to = type_of(verifier->function, instruction->operands[0]),
           from = type_of(verifier->function, inputs_of(instruction)[0]);
  if (opcode <= G_CONCAT_VECTORS || opcode == G_UNMERGE_VALUES || opcode == G_BITCAST) {
    REQUIRE(weir_bits(to) * instruction->result_count == weir_bits(from) * input_count(instruction),
            "the sizes of the two sides differ");
  } else if (opcode != G_JOIN && opcode != G_SLICE) {
    REQUIRE(weir_length(to) == weir_length(from), "the two sides have different numbers of elements");
    bool is_cast = opcode == G_INTTOPTR || opcode == G_PTRTOINT;
    REQUIRE(is_cast || (opcode == G_TRUNC ? weir_bits(to) < weir_bits(from) : weir_bits(to) > weir_bits(from)),
            "the result must be %s than the input", opcode == G_TRUNC ? "narrower" : "wider");
  }
}

OUT_OF_LINE void check_predicate(const Verifier *verifier) {
  int64_t predicate = integer_of(verifier->function, verifier->instruction->operands[1]);
  bool is_integer = verifier->instruction->opcode == G_ICMP;
  REQUIRE(
      is_integer ? predicate >= WEIR_EQ && predicate <= WEIR_SLE : predicate >= 0 && predicate < 2 * WEIR_IF_UNORDERED,
      "%lld is no predicate of %s", (long long)predicate, name_of(verifier));
  REQUIRE(weir_length(type_of(verifier->function, verifier->instruction->operands[0])) ==
              weir_length(type_of(verifier->function, verifier->instruction->operands[2])),
          "the result and the operands have different numbers of elements");
}

OUT_OF_LINE void check_shuffle(const Verifier *verifier) {
  const Operand *operands = verifier->instruction->operands;
  WeirType to = type_of(verifier->function, operands[0]), from = type_of(verifier->function, operands[1]);
  REQUIRE(operand_kind(operands[3]) == OPERAND_SHUFFLE, "the last operand must be a shuffle mask");
  REQUIRE(weir_element(to) == weir_element(from), "the two sides have different types of elements");
  const uint64_t *mask = &verifier->function->words.items[operand_index(operands[3])];
  REQUIRE(mask[0] == weir_length(to), "the mask has %u elements, and the result %u", (unsigned)mask[0],
          weir_length(to));
  for (uint32_t index = 0; index < mask[0]; index++)
    REQUIRE(mask[1 + index] + 1 <= 2 * weir_length(from), "element %u of the mask lies outside the inputs", index);
}

OUT_OF_LINE void check_width(const Verifier *verifier) {
  const Operand *operands = verifier->instruction->operands;
  uint32_t bits = weir_element_bits(type_of(verifier->function, operands[0]));
  REQUIRE((uint64_t)integer_of(verifier->function, operands[2]) - 1 < bits, "the width must be from 1 to %u", bits);
}

OUT_OF_LINE void check_access(const Verifier *verifier) {
  const Instruction *instruction = verifier->instruction;
  const Memory *memory = &verifier->function->memories.items[instruction->memory];
  uint32_t properties = info_of(verifier->function, instruction)->properties;
  uint32_t flags =
      (properties & WEIR_IS_LOADS ? WEIR_MEMORY_LOAD : 0) | (properties & WEIR_IS_STORES ? WEIR_MEMORY_STORE : 0);
  uint32_t bytes = (weir_bits(type_of(verifier->function, instruction->operands[0])) + 7) / 8;
  REQUIRE(instruction->memory && !memory->has_next, "%s needs one memory access", name_of(verifier));
  REQUIRE(memory->flags & flags, "the access of %s must be a %s", name_of(verifier),
          properties & WEIR_IS_LOADS ? "load" : "store");
  REQUIRE(memory->type || 8 * bytes > WEIR_MAX_SCALAR_BITS, "the access of %s needs a size", name_of(verifier));
  // LLVM splits a pointer that is passed on the stack, and gives each part an access of the whole.
  REQUIRE(weir_bits(memory->type) <= 8 * bytes || weir_space(memory->type) >= 0, "the access is larger than the value");
  REQUIRE(properties & WEIR_IS_ATOMIC || (memory->ordering != ACQUIRE_RELEASE &&
                                          memory->ordering != (properties & WEIR_IS_LOADS ? RELEASE : ACQUIRE)),
          "a %s cannot have this ordering", properties & WEIR_IS_LOADS ? "load" : "store");
}

// What the declaration cannot say.
ALWAYS_INLINE void check_meaning(const Verifier *verifier, uint32_t opcode, uint32_t properties) {
  if (opcode >= G_MERGE_VALUES && opcode <= G_SLICE) check_sizes(verifier);
  switch (opcode) {
    case G_ZEXT:
    case G_SEXT: check_sizes(verifier); break;
    case G_ICMP:
    case G_FCMP: check_predicate(verifier); break;
    case G_SHUFFLE_VECTOR: check_shuffle(verifier); break;
    case G_SEXT_INREG:
    case G_ASSERT_SEXT:
    case G_ASSERT_ZEXT: check_width(verifier); break;
    case G_LOAD:
    case G_ZEXTLOAD:
    case G_SEXTLOAD:
    case G_STORE: check_access(verifier); break;
    default:
      if (properties & WEIR_IS_ATOMIC) check_access(verifier);
  }
}

// What the input came with is the host's affair.
static void check_range(const Verifier *verifier, const WeirOperandInfo *declared, Operand operand) {
  int64_t number = integer_of(verifier->function, operand);
  bool is_number = operand_kind(operand) == OPERAND_IMMEDIATE || operand_kind(operand) == OPERAND_WIDE;
  REQUIRE(!is_number || !verifier->instruction->depth ||
              !(((uint64_t)number - weir_range_lowest(declared->detail)) & ~weir_range_mask(declared->detail)),
          "a rule gives %lld for '%s', which is outside its range", (long long)number,
          target_string(verifier->target, declared->name));
}

OUT_OF_LINE void check_classes(const Verifier *verifier) {
  const WeirTarget *target = verifier->target;
  Declared all = declared_operands(verifier->function, verifier->instruction);
  for (uint32_t index = 0; index < smaller(all.count, verifier->instruction->operand_count); index++) {
    Operand operand = verifier->instruction->operands[index];
    const WeirOperandInfo *declared = &all.operands[index];
    if (declared->role == WEIR_ROLE_IMMEDIATE && declared->detail) check_range(verifier, declared, operand);
    if (declared->role != WEIR_ROLE_CLASS || !is_value(operand) || operand_detail(operand)) continue;
    uint32_t actual = value_of(verifier->function, operand)->register_class;
    uint32_t wanted = verifier->function->subtarget->classes[declared->detail];
    REQUIRE(common_class(target, actual, wanted) == actual, "operand %u is not in class %s", index,
            target_string(target, target->classes[wanted].name));
  }
}

// Every register of the value's class must have the sub-register that an operand names.
OUT_OF_LINE void check_subregisters(const Verifier *verifier) {
  const WeirTarget *target = verifier->target;
  for (uint32_t index = 0; index < verifier->instruction->operand_count; index++) {
    Operand operand = verifier->instruction->operands[index];
    uint32_t whole = is_value(operand) && !(operand & OPERAND_TIED)
                         ? value_of(verifier->function, resolve(verifier->function, operand))->register_class
                         : 0;
    if (!whole || !operand_detail(operand)) continue;
    REQUIRE(target->classes_with_part[whole * target->count.subregisters + operand_detail(operand)] == whole,
            "not every register of class %s has the sub-register %s",
            target_string(target, target->classes[whole].name),
            target_string(target, target->subregisters[operand_detail(operand)].name));
  }
}

// Where a sub-register could say which bits of the larger side are meant, a copy within a bank must use it. One
// that the input came with has LLVM's meaning.
static void check_copied_sizes(const Verifier *verifier) {
  const WeirClassInfo *sides[2];
  if (!verifier->instruction->depth) return;
  for (size_t index = 0; index < COUNT_OF(sides); index++) {
    Operand operand = verifier->instruction->operands[index];
    if (!is_value(operand) || operand_detail(operand)) return;
    sides[index] =
        &verifier->target->classes[value_of(verifier->function, resolve(verifier->function, operand))->register_class];
  }
  REQUIRE(sides[0]->bank != sides[1]->bank || sides[0]->bits == sides[1]->bits ||
              !weir_find_subregister(verifier->target, 0, smaller(sides[0]->bits, sides[1]->bits)),
          "this copies %u bits to %u, and names no sub-register", sides[1]->bits, sides[0]->bits);
}

OUT_OF_LINE void check_copy(const Verifier *verifier) {
  const Instruction *copy = verifier->instruction;
  REQUIRE(copy->result_count == 1 && input_count(copy) && is_any_register(copy->operands[1]),
          "a copy is from one register to another");
  uint32_t to = bank_of(verifier->function, copy->operands[0]), from = bank_of(verifier->function, copy->operands[1]);
  if (verifier->stage < STAGE_BANKED || !to || !from) return;
  if (verifier->stage == STAGE_SELECTED) {
    to = verifier->target->banks[to].storage;
    from = verifier->target->banks[from].storage;
    check_copied_sizes(verifier);
  }
  REQUIRE(crossing_between(verifier->target, from, to)->kind != WEIR_IMPOSSIBLE,
          "this copy between banks is impossible");
}

// ---- SSA form

static bool dominates(const Verifier *verifier, uint32_t a, uint32_t b) {
  if (!block_at(verifier->function, b)->is_reachable) return true;
  return verifier->entered[a] <= verifier->entered[b] && verifier->entered[b] < verifier->left[a];
}

// A dominator comes before what it dominates in the order, so sizes add up backwards and intervals nest forwards.
static void number_dominator_tree(Verifier *verifier) {
  const Function *function = verifier->function;
  const uint32_t *dominators = weir_find_dominators(function, &verifier->predecessors);
  uint32_t *size = NEW_ARRAY(function->arena, uint32_t, function->blocks.count);
  for (uint32_t position = function->order.count; position--;) {
    uint32_t block = function->order.items[position];
    if (!block_at(function, block)->is_reachable) continue;
    size[block]++;
    if (block) size[dominators[block]] += size[block];
  }
  for (uint32_t position = 0; position < function->order.count; position++) {
    uint32_t block = function->order.items[position];
    if (!size[block]) continue;
    uint32_t *next_free = &verifier->left[dominators[block]];
    verifier->entered[block] = *next_free;
    *next_free += size[block];
    verifier->left[block] = verifier->entered[block] + 1;
  }
}

// For a use that does not follow its definition in the same block.
OUT_OF_LINE void check_far_use(const Verifier *verifier, uint32_t index) {
  const Instruction *instruction = verifier->instruction;
  Operand operand = resolve(verifier->function, instruction->operands[index]);
  const Instruction *definition = value_of(verifier->function, operand)->definition;
  if (operand & OPERAND_UNDEFINED && !has_property(verifier->function, instruction, WEIR_IS_GENERIC)) return;
  REQUIRE(definition, "operand %u has no definition", index);
  if (has_property(verifier->function, instruction, WEIR_IS_MODULE_LEVEL) ||
      has_property(verifier->function, definition, WEIR_IS_MODULE_LEVEL)) {
    return;  // Such an instruction has no place in the function.
  }
  uint32_t block = is_phi(instruction) ? operand_index(instruction->operands[index + 1]) : instruction->block;
  bool is_earlier = is_phi(instruction) || definition->block != block ||
                    (verifier->seen[operand_index(operand)].place && definition != instruction);
  REQUIRE(is_earlier && dominates(verifier, definition->block, block),
          "operand %u is used where its definition may not have run", index);
}

OUT_OF_LINE void check_result(const Verifier *verifier, uint32_t index) {
  const Value *value = value_of(verifier->function, verifier->instruction->operands[index]);
  Stage stage = verifier->stage;
  if (!value->uses || value->foreign_class) return;
  REQUIRE(stage != STAGE_LEGALIZED || !has_property(verifier->function, verifier->instruction, WEIR_IS_GENERIC) ||
              is_register_type(verifier->target, value->type),
          "the type of result %u fits no register", index);
  REQUIRE(stage != STAGE_SELECTED || value->register_class, "result %u has no class", index);
}

OUT_OF_LINE void check_use(const Verifier *verifier, uint32_t index) {
  if (!is_value_use(verifier->instruction->operands[index])) return;
  verifier->seen[operand_index(resolve(verifier->function, verifier->instruction->operands[index]))].uses++;
  check_far_use(verifier, index);
}

// With `declared`, it checks the types too.
ALWAYS_INLINE void check_operands(const Verifier *verifier, const Instruction *instruction,
                                  const WeirOperandInfo *declared) {
  Value *values = verifier->function->values.items;
  const uint32_t here = is_phi(instruction) ? UINT32_MAX : 1 + instruction->block;
  Seen *seen = verifier->seen;
  WeirType types[MAX_TYPE_INDICES] = {0};
  for (size_t index = 0, count = instruction->operand_count; index < count; index++) {
    Operand operand = instruction->operands[index];
    const Value *value = value_among(values, operand);
    if (declared) check_type(verifier, &declared[index], index, value->type, types);
    if ((uint32_t)operand == OPERAND_VALUE && seen[operand_index(operand)].place == here && !value->forward &&
        value->definition != instruction) {
      seen[operand_index(operand)].uses++;
    } else if (is_value_definition(operand)) {
      REQUIRE(!seen[operand_index(operand)].place && value->definition == instruction,
              "result %u has another definition", (unsigned)index);
      seen[operand_index(operand)].place = 1 + instruction->block;
      if (UNLIKELY(verifier->stage)) check_result(verifier, (uint32_t)index);
    } else if (is_any_register(operand)) {
      if (declared && operand & OPERAND_IMPLICIT) check_counts(verifier);
      check_use(verifier, (uint32_t)index);
    }
  }
}

OUT_OF_LINE void check_phi(Verifier *verifier) {
  const Instruction *phi = verifier->instruction;
  verifier->stamp++;
  REQUIRE(phi->previous->opcode == SENTINEL || is_phi(phi->previous), "a phi must come before all else in its block");
  REQUIRE(phi->result_count == 1 && is_value(phi->operands[0]) && phi->operand_count % 2 == 1,
          "a phi has a result, and pairs of a value and a block");
  for (uint32_t index = 1; index < phi->operand_count; index += 2) {
    REQUIRE(is_value(phi->operands[index]) && operand_kind(phi->operands[index + 1]) == OPERAND_BLOCK,
            "a phi's inputs are pairs of a value and a block");
    REQUIRE(phi->opcode == PHI ||
                type_of(verifier->function, phi->operands[index]) == type_of(verifier->function, phi->operands[0]),
            "the type of operand %u differs from the result's", index);
    verifier->listed[operand_index(phi->operands[index + 1])] = verifier->stamp;
  }
  for (uint32_t index = 0; index < predecessor_count(&verifier->predecessors, phi->block); index++) {
    uint32_t from = predecessors_of(&verifier->predecessors, phi->block)[index];
    REQUIRE(verifier->listed[from] == verifier->stamp, "this phi has no input for bb.%u",
            block_at(verifier->function, from)->number);
  }
}

OUT_OF_LINE void check_branch_targets(Verifier *verifier) {
  const Instruction *branch = verifier->instruction;
  const Block *block = block_at(verifier->function, branch->block);
  if (branch->opcode == G_BR || branch->opcode == G_BRCOND)
    REQUIRE(operand_kind(branch->operands[branch->opcode == G_BRCOND]) == OPERAND_BLOCK, "a branch needs a block");
  verifier->stamp++;
  for (uint32_t edge = 0; edge < block->successors.count; edge++)
    verifier->listed[block->successors.items[edge].block] = verifier->stamp;
  for (uint32_t index = 0; index < branch->operand_count; index++) {
    Operand operand = branch->operands[index];
    REQUIRE(operand_kind(operand) != OPERAND_BLOCK || verifier->listed[operand_index(operand)] == verifier->stamp,
            "operand %u is not among the block's successors", index);
  }
}

OUT_OF_LINE void check_member(const Verifier *verifier) {
  char name[MAX_NAME_SIZE];
  REQUIRE(weir_member_name(verifier->function, verifier->instruction, name),
          "the operands name no member of this family");
}

OUT_OF_LINE void check_other_instruction(const Verifier *verifier, const Instruction *instruction,
                                         uint32_t properties) {
  if (properties & WEIR_IS_GENERIC) check_irregular(verifier);
  if (instruction->opcode == COPY) check_copy(verifier);
  if (properties & WEIR_IS_FAMILY) check_member(verifier);
  if (verifier->stage == STAGE_SELECTED) check_classes(verifier);
  if (verifier->stage == STAGE_SELECTED) check_subregisters(verifier);
  check_operands(verifier, instruction, NULL);
}

// Most are generic, and have just the operands that are declared.
ALWAYS_INLINE void check_instruction(Verifier *verifier, const Instruction *instruction) {
  const WeirInstructionInfo *info = &verifier->target->instructions[instruction->opcode];
  const uint32_t properties = info->properties;
  verifier->instruction = instruction;
  if (is_phi(instruction)) check_phi(verifier);
  REQUIRE(!(properties & WEIR_IS_GENERIC) || verifier->stage < STAGE_SELECTED,
          "a generic instruction is left after selection");
  if (properties & WEIR_IS_GENERIC && instruction->operand_count == info->operand_count &&
      instruction->result_count == info->result_count) {
    check_operands(verifier, instruction, &verifier->target->operands[info->first_operand]);
  } else {
    check_other_instruction(verifier, instruction, properties);
  }
  if (properties & WEIR_IS_GENERIC) check_meaning(verifier, instruction->opcode, properties);
  if (properties & WEIR_IS_TERMINATOR) check_branch_targets(verifier);
}

static void check_use_counts(Verifier *verifier) {
  const Value *values = verifier->function->values.items;
  for (uint32_t index = 1, count = verifier->function->values.count; index < count; index++) {
    if (values[index].uses == verifier->seen[index].uses) continue;
    weir_fail(verifier->function, values[index].definition, "a value has %u uses, and %u are recorded",
              verifier->seen[index].uses, values[index].uses);
  }
}

// The order is put back as it was, so that checking a function does no work for the passes.
static void verify(void *argument) {
  Verifier *verifier = argument;
  Function *function = verifier->function;
  uint32_t ordered = function->order.count, blocks = function->blocks.count;
  if (!blocks) return;
  verifier->seen = NEW_ARRAY(function->arena, Seen, function->values.count);
  verifier->listed = NEW_ARRAY(function->arena, uint32_t, blocks);
  verifier->entered = NEW_ARRAY(function->arena, uint32_t, blocks);
  verifier->left = NEW_ARRAY(function->arena, uint32_t, blocks);
  verifier->predecessors = weir_find_predecessors(function);
  weir_order_blocks(function);
  number_dominator_tree(verifier);
  for (uint32_t position = 0; position < blocks; position++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, function->order.items[position]))
      check_instruction(verifier, instruction);
  }
  check_use_counts(verifier);
  function->order.count = ordered;
}

static bool verify_at(Function *function, Stage stage) {
  return weir_guard(function->context, verify,
                    &(Verifier){.function = function, .target = function->target, .stage = stage});
}

bool weir_verify(Function *function) { return verify_at(function, function->stage); }
bool weir_verify_form(Function *function) { return verify_at(function, STAGE_INPUT); }
