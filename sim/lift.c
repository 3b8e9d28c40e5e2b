// Lifting: applies a target's `means` rules until only primitives are left, and turns phis into copies.
#include "runtime/engine/interpreter.h"
#include "runtime/ir/cfg.h"
#include "runtime/ir/families.h"
#include "sim/internal.h"

typedef struct Lifter {
  Rewriter rewriter;
  Function *function;
  const Module *module;
  Lifted *lifted;
  uint32_t opcodes[PRIMITIVE_COUNT];
} Lifter;

static void find_primitives(Lifter *lifter) {
#define LIST_PRIMITIVE_NAME(name) "G_" #name,
  static const char *const names[] = {"", "COPY", PRIMITIVES(LIST_PRIMITIVE_NAME)};
  const WeirTarget *target = lifter->function->target;
  lifter->lifted->primitives = NEW_ARRAY(lifter->function->arena, uint8_t, target->count.instructions);
  for (uint32_t primitive = DO_COPY; primitive < PRIMITIVE_COUNT; primitive++) {
    int32_t opcode = weir_find_instruction(target, weir_text(names[primitive]));
    if (opcode == NOT_FOUND) weir_fail(lifter->function, NULL, "the target does not declare %s", names[primitive]);
    lifter->lifted->primitives[opcode] = (uint8_t)primitive;
    lifter->opcodes[primitive] = (uint32_t)opcode;
  }
}

// A selected value is as many plain bits as its class holds.
static void give_types(Function *function) {
  for (uint32_t index = 1; index < function->values.count; index++) {
    const Value *value = &function->values.items[index];
    if (value->foreign_class && value->definition)
      weir_fail(function, value->definition, "the target does not declare this register's class");
    if (!value->type && value->register_class)
      weir_value_set_type(function, index, weir_scalar(function->target->classes[value->register_class].bits));
  }
}

// ---- Phis. Each becomes a variable that every predecessor sets before its terminators, and the phi's block reads.

static bool is_masked(const Function *function, Operand value) {
  const WeirBankInfo *banks = function->target->banks;
  return !banks[banks[bank_of(function, value)].storage].is_uniform;
}

static void eliminate_phi(Function *function, Instruction *phi, Instruction *place) {
  Operand result = phi->operands[0],
          variable = value_operand(weir_value_new(function, type_of(function, result), bank_of(function, result)));
  value_of(function, variable)->flags = VALUE_ANALYSED;  // It is stored as the result is, and not as a temporary.
  for (uint32_t index = 1; index < phi->operand_count; index += 2) {
    Builder at_end =
        builder_before(function, weir_first_terminator(function, operand_index(phi->operands[index + 1])), phi);
    weir_emit(&at_end, COPY, 1, (Operand[]){variable, phi->operands[index]}, 2);
  }
  Builder at_start = builder_before(function, place, phi);
  weir_emit(&at_start, COPY, 1, (Operand[]){result, variable}, 2);
  weir_erase(function, phi);
}

// A masked value is copied under the mask of the code around it, so that is placed before lifting moves changes of the
// mask to the block's ends. A scalar is copied afterwards, since those changes may give or need it.
static void eliminate_phis(Function *function, bool masked) {
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    for (Instruction *phi = block_at(function, block)->sentinel->next, *next; is_phi(phi); phi = next) {
      next = phi->next;
      if (is_masked(function, phi->operands[0]) == masked)
        eliminate_phi(function, phi, weir_after_phis(function, block));
    }
  }
}

// ---- Operands. A rule sees each register operand of a target instruction as a value as wide as its class.

static uint32_t declared_bits(const Function *function, const WeirOperandInfo *declared) {
  const WeirTarget *target = function->target;
  uint32_t register_class = declared->role == WEIR_ROLE_CLASS ? declared->detail : 0;
  for (uint32_t at = declared->detail; declared->role == WEIR_ROLE_CHOICE && !register_class; at++)
    register_class = target->alternatives[at].register_class;
  return target->classes[function->subtarget->classes[register_class]].bits;
}

static Operand as_value(const Lifter *lifter, const Builder *builder, Operand operand, WeirType type) {
  const Function *function = lifter->function;
  switch (operand_kind(operand)) {
    case OPERAND_IMMEDIATE: return weir_emit_constant(builder, type, 0, integer_of(function, operand));
    case OPERAND_WIDE: return weir_emit_value(builder, G_CONSTANT, type, 0, operand, 0);
    case OPERAND_SYMBOL: return weir_emit_value(builder, lifter->opcodes[DO_GLOBAL_VALUE], type, 0, operand, 0);
    default:
      if (is_value(operand) && !operand_detail(operand) && type_of(function, operand) == type) return operand;
      return operand ? weir_emit_value(builder, COPY, type, 0, operand, 0) : weir_emit_constant(builder, type, 0, 0);
  }
}

static void normalize_operands(const Lifter *lifter, Instruction *instruction) {
  Function *function = lifter->function;
  const WeirInstructionInfo *info = info_of(function, instruction);
  Builder before = builder_before(function, instruction, instruction),
          after = builder_before(function, instruction->next, instruction);
  uint32_t explicit_count = instruction->operand_count;
  while (explicit_count && is_any_register(instruction->operands[explicit_count - 1]) &&
         instruction->operands[explicit_count - 1] & OPERAND_IMPLICIT)
    explicit_count--;
  Declared declared = declared_operands(function, instruction);
  bool has_enough =
      info->properties & WEIR_IS_VARIADIC ? explicit_count + 1 >= declared.count : explicit_count == declared.count;
  if (!has_enough || instruction->result_count != info->result_count)
    weir_fail(function, instruction, "the operands are not those that the target declares");
  for (uint32_t index = 0; index < smaller(declared.count, explicit_count); index++) {
    WeirType type = weir_scalar(declared_bits(function, &declared.operands[index]));
    Operand *operand = &instruction->operands[index];
    bool is_relocation = operand_kind(*operand) == OPERAND_SYMBOL || operand_kind(*operand) == OPERAND_TEXT;
    if (declared.operands[index].role == WEIR_ROLE_IMMEDIATE && is_relocation)
      weir_fail(function, instruction, "the simulator does not know what a linker makes of this relocation");
    if (type && index >= instruction->result_count) {
      weir_set_use(function, instruction, operand, as_value(lifter, &before, *operand, type));
    } else if (type && type_of(function, *operand) != type && !has_property(function, instruction, WEIR_IS_CALL)) {
      Operand temporary = value_operand(weir_value_new(function, type, 0));
      weir_emit(&after, COPY, 1, (Operand[]){*operand, temporary}, 2);
      *operand = temporary | OPERAND_DEFINES;
    }
  }
}

// ---- Instructions that need no rule

// Emits a primitive whose operands are `first`, if it is not 0, and the instruction's implicit registers.
static void emit_with_registers(const Lifter *lifter, Instruction *place, Primitive primitive, Operand first,
                                const Instruction *from) {
  Operand *operands = NEW_ARRAY(lifter->function->arena, Operand, from->operand_count + 1);
  uint32_t count = first != 0;
  operands[0] = first;
  for (uint32_t index = 0; index < from->operand_count; index++) {
    Operand operand = from->operands[index];
    bool is_passed = primitive == DO_CALL || !has_property(lifter->function, from, WEIR_IS_CALL);
    if (is_physical(operand) && operand & OPERAND_IMPLICIT && is_passed) operands[count++] = operand;
  }
  Builder builder = builder_before(lifter->function, place, from);
  weir_emit(&builder, lifter->opcodes[primitive], 0, operands, count);
}

// Whether the text is empty or one comment, as in what serves only to keep optimisations away.
static bool does_nothing(const Function *function, Operand template) {
  if (operand_kind(template) != OPERAND_SYMBOL) return false;
  Text text = symbol_of(function, template)->name;
  size_t at = 0;
  while (at < text.length && strchr("&\" ", text.start[at])) at++;
  return at == text.length || (strchr(";#/", text.start[at]) && !memchr(text.start, '\\', text.length));
}

// The input that shares a register with an operand, or 0.
static Operand tied_input(const Instruction *assembly, uint32_t result) {
  for (uint32_t index = 0; index < assembly->operand_count; index++) {
    Operand operand = assembly->operands[index];
    if (is_any_register(operand) && operand & OPERAND_TIED && operand_detail(operand) == result)
      return with_detail(operand, 0) & ~(Operand)OPERAND_TIED;
  }
  return 0;
}

// Inline assembly is an effect, and each of its results some function of its text and its inputs.
static void lift_assembly(const Lifter *lifter, Instruction *assembly) {
  Function *function = lifter->function;
  Builder builder = builder_before(function, assembly, assembly);
  Operand *operands = NEW_ARRAY(function->arena, Operand, assembly->operand_count + 2);
  uint32_t count = 2;
  for (uint32_t index = 0; index < assembly->operand_count; index++) {
    Operand operand = assembly->operands[index];
    if (is_any_register(operand) && operand & OPERAND_TIED) operand = with_detail(operand, 0) & ~(Operand)OPERAND_TIED;
    if (is_any_register(operand) ? !(operand & (OPERAND_DEFINES | OPERAND_IMPLICIT)) : !index)
      operands[count++] = operand;
  }
  operands[1] = small_immediate(0);
  weir_emit(&builder, lifter->opcodes[DO_EFFECT], 0, operands + 1, count - 1);
  for (uint32_t index = 0; index < assembly->operand_count; index++) {
    operands[0] = assembly->operands[index] & ~(Operand)OPERAND_IMPLICIT;
    operands[1] = small_immediate(index);
    if (!is_any_register(operands[0]) || !(operands[0] & OPERAND_DEFINES)) continue;
    Operand kept = does_nothing(function, assembly->operands[0]) ? tied_input(assembly, index) : 0;
    if (kept) weir_emit(&builder, COPY, 1, (Operand[]){operands[0], kept}, 2);
    if (!kept) weir_emit(&builder, lifter->opcodes[DO_OPAQUE], 1, operands, count);
  }
  weir_erase(function, assembly);
}

static bool is_called(const Function *function, const Instruction *instruction, const char *name) {
  return weir_text_is(weir_text(target_string(function->target, info_of(function, instruction)->name)), name);
}

// ---- The walk

// An access that a meaning makes is as volatile and as atomic as the instruction's memory operand says, unless the
// target declares what each instruction orders. The first is at the operand's own address, and so as aligned.
static void inherit_access(const Lifter *lifter, Instruction *built, const Instruction *root, bool is_first) {
  Function *function = lifter->function;
  const Memory whole = function->memories.items[root->memory];
  Memory access = function->memories.items[built->memory];
  if (built->memory == root->memory && has_property(function, root, WEIR_IS_GENERIC)) return;
  access.flags |= whole.flags & WEIR_MEMORY_VOLATILE;
  access.ordering = whole.ordering;
  if (whole.ordering && lifter->module->meanings->declares_orderings && !has_property(function, root, WEIR_IS_GENERIC))
    access.ordering = (uint8_t)larger(MONOTONIC, function->target->extras[info_of(function, root)->extras].ordering);
  if (is_first && !access.base_align_log2 && !access.identity) {
    access.base_align_log2 = whole.base_align_log2;
    access.offset = whole.offset;
    access.identity = whole.identity;
  }
  if (!access.has_next) weir_set_memory(function, built, weir_memory_new(function, access));
}

static bool writes_part_of(const Function *function, const Instruction *first, const Instruction *end,
                           Operand physical) {
  const WeirRegisterInfo *all = function->target->registers, *whole = &all[operand_index(physical)];
  for (const Instruction *at = first; at != end; at = at->next) {
    if (!at->result_count || !is_physical(at->operands[0])) continue;
    const WeirRegisterInfo *written = &all[operand_index(at->operands[0])];
    if (written->offset < whole->offset + whole->bits && whole->offset < written->offset + written->bits) return true;
  }
  return false;
}

// A register that an instruction clobbers is undefined afterwards, unless its meaning says what is left there. The mask
// and the stack pointer are clobbered only by pseudo-instructions that the host expands.
static void spoil_clobbered(const Lifter *lifter, Instruction *anchor, Instruction *end, const Instruction *root) {
  enum { CLOBBERED = OPERAND_IMPLICIT | OPERAND_DEFINES | OPERAND_DEAD };
  Function *function = lifter->function;
  const WeirTarget *target = function->target;
  for (uint32_t index = 0; index < root->operand_count && !has_property(function, root, WEIR_IS_CALL); index++) {
    Operand operand = root->operands[index];
    if (!is_physical(operand) || (operand & CLOBBERED) != CLOBBERED) continue;
    const WeirRegisterInfo *info = &target->registers[operand_index(operand)];
    bool is_mask = target->execution_mask && info->offset == target->registers[target->execution_mask].offset;
    if (is_mask || operand_index(operand) == lifter->module->meanings->stack_pointer ||
        writes_part_of(function, resume_after(anchor), end, operand))
      continue;
    Builder builder = builder_before(function, end, root);
    Operand garbage = weir_emit_value(&builder, G_IMPLICIT_DEF, weir_scalar(info->bits), 0, 0, 0);
    weir_emit(&builder, COPY, 1, (Operand[]){make_operand(OPERAND_REGISTER, operand_index(operand)), garbage}, 2);
  }
}

// The simulator would read an immediate in a register's place as anything.
static void require_registers(Function *function, Instruction *primitive) {
  Declared declared = declared_operands(function, primitive);
  for (uint32_t index = 0; index < smaller(declared.count, primitive->operand_count); index++) {
    if (declared.operands[index].role <= WEIR_ROLE_FIXED_TYPE &&
        operand_kind(primitive->operands[index]) == OPERAND_IMMEDIATE)
      weir_fail(function, primitive, "operand %u is a number, and must be a register; give it a type, as in s32:$n",
                index);
  }
}

// A call passes the registers that its instruction lists, and a branch comes after all else that the instruction does.
static void finish_replacement(const Lifter *lifter, Instruction *first, const Instruction *end,
                               const Instruction *root) {
  Function *function = lifter->function;
  Instruction *branch = NULL;
  uint32_t accesses = 0;
  for (Instruction *at = first, *next; at != end; at = next) {
    next = at->next;
    if (root->memory && has_property(function, at, WEIR_IS_LOADS | WEIR_IS_STORES) && at->memory)
      inherit_access(lifter, at, root, !accesses++);
    if (at->opcode == lifter->opcodes[DO_CALL] && has_property(function, root, WEIR_IS_CALL)) {
      emit_with_registers(lifter, at, DO_CALL, at->operands[0], root);
      weir_erase(function, at);
    }
    if (at->opcode == G_BRCOND) branch = at;
  }
  if (branch) weir_move_before(branch, (Instruction *)end);
  if (has_property(function, root, WEIR_IS_RETURN)) emit_with_registers(lifter, (Instruction *)end, DO_RETURN, 0, root);
}

// Returns the instruction to go on with.
static Instruction *lift_instruction(Lifter *lifter, Instruction *root) {
  Function *function = lifter->function;
  Instruction *anchor = root->previous, *end = root->next;
  if (root->opcode == COPY || is_phi(root)) return end;
  resolve_operands(function, root);
  if (!has_property(function, root, WEIR_IS_GENERIC) && root->opcode != FOREIGN_TARGET)
    normalize_operands(lifter, root);
  const Module *module = lifter->module;
  if ((module->find_meaning ? module->find_meaning(module->finder, &lifter->rewriter, root)
                            : apply_rules(&lifter->rewriter, WEIR_SET_MEANING, root)) != REWRITTEN) {
    if (lifter->lifted->primitives[root->opcode]) {
      require_registers(function, root);
      return end;
    }
    if (has_property(function, root, WEIR_IS_RETURN)) {
      weir_erase(function, root);
    } else if (is_called(function, root, "INLINEASM")) {
      lift_assembly(lifter, root);
    } else {
      weir_fail(function, root,
                has_property(function, root, WEIR_IS_GENERIC)
                    ? "the library does not say what this means, and nor does the target"
                    : "the target's description does not say what this means");
    }
  }
  spoil_clobbered(lifter, anchor, end, root);
  finish_replacement(lifter, resume_after(anchor), end, root);
  return resume_after(anchor);
}

// A rule may have put instructions at the start of a block that was already passed, so the walk repeats.
static void lift_blocks(Lifter *lifter) {
  const Function *function = lifter->function;
  for (uint32_t round = 0; round < 2; round++) {
    for (uint32_t position = 0; position < function->order.count; position++) {
      Instruction *at = block_at(function, function->order.items[position])->sentinel->next;
      while (at->opcode != SENTINEL) at = lift_instruction(lifter, at);
    }
  }
}

// ---- Hints

static uint8_t hint_for_input(const Lifter *lifter, const Instruction *user, uint32_t index) {
  const Function *function = lifter->function;
  Primitive primitive = lifter->lifted->primitives[user->opcode];
  if (primitive == DO_ASSERT_ZEXT || primitive == DO_ASSERT_SEXT) {
    uint64_t bits = (uint64_t)integer_of(function, user->operands[2]);
    return bits < 32 ? (uint8_t)((primitive == DO_ASSERT_ZEXT ? HINT_ZERO_EXTENDED : HINT_SIGN_EXTENDED) | bits) : 0;
  }
  if (weir_space(type_of(function, user->operands[index])) >= 0 || primitive == DO_INTTOPTR) return HINT_ADDRESS;
  bool is_upper = primitive == DO_MERGE_VALUES && index > 1 && weir_is_scalar(type_of(function, user->operands[0]));
  bool passes_on = primitive == DO_COPY || (primitive >= DO_BITCAST && primitive <= DO_SLICE) ||
                   (primitive == DO_EXTRACT_VECTOR_ELT && index == 1);
  uint8_t hint = 0;
  for (uint32_t result = 0; passes_on && result < user->result_count && !hint; result++) {
    if (is_value(user->operands[result])) hint = lifter->lifted->hints[operand_index(user->operands[result])];
  }
  return hint == HINT_ADDRESS || primitive == DO_COPY ? hint : is_upper ? HINT_HIGH_WORD : 0;
}

static void find_hints(const Lifter *lifter) {
  const Function *function = lifter->function;
  uint8_t *hints = lifter->lifted->hints = NEW_ARRAY(function->arena, uint8_t, function->values.count);
  for (uint32_t position = function->order.count; position--;) {
    for (Instruction *at = block_at(function, function->order.items[position])->sentinel->previous;
         at->opcode != SENTINEL; at = at->previous) {
      resolve_operands(function, at);
      if (at->opcode == G_CONSTANT && !at->depth)
        PUSH(function->arena, lifter->lifted->constants, (uint32_t)integer_of(function, at->operands[1]));
      lifter->lifted->has_barrier |= at->opcode == lifter->opcodes[DO_BARRIER];
      for (uint32_t index = at->result_count; index < at->operand_count; index++) {
        if (is_value(at->operands[index]) && !hints[operand_index(at->operands[index])])
          hints[operand_index(at->operands[index])] = hint_for_input(lifter, at, index);
      }
    }
  }
}

// ---- Whole waves

// A phi's variable has several definitions, and is not followed.
static void spread_to_all_lanes(const Lifter *lifter, const Instruction *user) {
  const Function *function = lifter->function;
  for (uint32_t index = user->result_count; index < user->operand_count; index++) {
    const Value *value = is_value(user->operands[index]) ? value_of(function, user->operands[index]) : NULL;
    if (!value || !value->definition || value->flags & VALUE_ANALYSED) continue;
    Primitive primitive = lifter->lifted->primitives[value->definition->opcode];
    if (primitive != DO_LANE_COPY && primitive != DO_MASK_SAVE) value->definition->flags |= FLAG_IN_ALL_LANES;
  }
}

static void mark_whole_waves(const Lifter *lifter) {
  const Function *function = lifter->function;
  for (uint32_t block = 0; block < function->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) instruction->flags &= ~(uint32_t)FLAG_IN_ALL_LANES;
  }
  for (uint32_t position = function->order.count; position--;) {
    const Instruction *at = block_at(function, function->order.items[position])->sentinel->previous;
    for (; at->opcode != SENTINEL; at = at->previous) {
      if (at->flags & FLAG_IN_ALL_LANES || at->opcode == lifter->opcodes[DO_WHOLE_WAVE])
        spread_to_all_lanes(lifter, at);
    }
  }
}

// ---- Functions

// The description's start of a wave goes in a block of its own, which only the first function of a run executes.
static void add_start(Lifter *lifter, const WeirMeanings *meanings) {
  Function *function = lifter->function;
  uint32_t block = weir_block_new(function, NO_BLOCK);
  weir_add_successor(function, block, 0, UNKNOWN_PROBABILITY);
  Builder builder = {function, block_at(function, block)->sentinel, 0, 1};
  set_root(&lifter->rewriter, weir_emit(&builder, G_BR, 0, (Operand[]){make_operand(OPERAND_BLOCK, 0)}, 1));
  builder.before = lifter->rewriter.root;
  lifter->rewriter.builder = builder;
  for (uint32_t index = 1; index < function->target->count.registers; index++) {
    const WeirRegisterInfo *info = &function->target->registers[index];
    if (!info->constant) continue;
    Operand number = weir_emit_constant(&builder, weir_scalar(info->bits), 0,
                                        (int64_t)function->target->constants[info->constant - 1]);
    weir_emit(&builder, COPY, 1, (Operand[]){make_operand(OPERAND_REGISTER, index), number}, 2);
  }
  if (meanings->start_function) weir_call(&lifter->rewriter, meanings->start_function - 1, 0);
}

static bool sets_results(const Function *function) {
  for (uint32_t position = 0; position < function->order.count; position++) {
    const Block *block = block_at(function, function->order.items[position]);
    FOR_EACH_INSTRUCTION (instruction, block) {
      if (instruction->opcode == COPY && is_physical(instruction->operands[0]) && !block->successors.count) return true;
    }
  }
  return false;
}

// Lifts the module's last function.
static void lift(void *argument) {
  const Module *module = argument;
  Lifted *lifted = module->functions.items[module->functions.count - 1];
  Function *function = lifted->function;
  Lifter lifter = {weir_rewriter(function, &module->meanings->program, WHILE_LIFTING), function, module, lifted, {0}};
  if (!function->blocks.count) weir_fail(function, NULL, "it has no body");
  bool is_generic = lifted->is_generic = function->stage < STAGE_SELECTED;
  function->stage = STAGE_INPUT;
  lifter.lifted->original_values = function->values.count;
  find_primitives(&lifter);
  give_types(function);
  weir_order_blocks(function);
  if (is_generic) weir_tidy(function);  // A value that nothing uses is not computed, so it cannot trap.
  lifted->sets_results = sets_results(function);
  eliminate_phis(function, true);
  add_start(&lifter, module->meanings);
  weir_order_blocks(function);
  lift_blocks(&lifter);
  eliminate_phis(function, false);
  find_hints(&lifter);
  mark_whole_waves(&lifter);
}

const Lifted *weir_lifted(Module *module, Text symbol) {
  for (uint32_t index = 0; index < module->functions.count; index++) {
    const Lifted *known = module->functions.items[index];
    if (known->symbol.length == symbol.length && !memcmp(known->symbol.start, symbol.start, symbol.length))
      return known;
  }
  Lifted *lifted = NEW(module->arena, Lifted);
  lifted->symbol = (Text){weir_arena_string(module->arena, symbol.start, symbol.length), symbol.length};
  PUSH(module->arena, module->functions, lifted);
  Function *function = lifted->function = module->load(module->user, symbol);
  lifted->obstacle.reason = "there is no such function";
  if (!function) return lifted;
  lifted->is_ready = weir_guard(function->context, lift, module);
  lifted->obstacle = (Obstacle){function, function->context->failure.instruction, function->context->failure.message};
  return lifted;
}
