// Built-ins that add, change or remove instructions.
#include "runtime/engine/builtins.h"
#include "runtime/ir/artifacts.h"
#include "runtime/ir/crossing.h"
#include "runtime/ir/symbols.h"

#define A (arguments[0])
#define B (arguments[1])
#define FUNCTION (rewriter->function)
#define BUILDER (&rewriter->builder)

static WeirType require_type(Rewriter *rewriter, uint64_t type) {
  if (!weir_bits((WeirType)type)) weir_fail(FUNCTION, rewriter->root, "a rule needs a type that is empty or too large");
  return (WeirType)type;
}

static Operand require_value(Rewriter *rewriter, Operand operand) {
  if (!is_value(operand)) weir_fail(FUNCTION, rewriter->root, "a rule needs a virtual register here");
  return as_use(operand);
}

static uint32_t part_count(WeirType whole, WeirType part) {
  return (weir_bits(whole) + weir_bits(part) - 1) / weir_bits(part);
}

// A vector type gets the number in every element.
BUILTIN(constant) {
  WeirType type = require_type(rewriter, A);
  uint32_t bank = default_bank(rewriter);
  Operand element = weir_emit_constant(BUILDER, weir_element(type), bank, (int64_t)B);
  if (!weir_is_vector(type)) return element;
  for (uint32_t index = 0; index < weir_length(type); index++) weir_list_new(rewriter, &element, 1);
  const Operand *elements = rewriter->lists.items + rewriter->lists.count - weir_length(type);
  return weir_join(BUILDER, type, bank, elements, weir_length(type));
}

BUILTIN(slice) {
  return weir_slice(BUILDER, require_value(rewriter, A), (uint32_t)B, require_type(rewriter, arguments[2]));
}

BUILTIN(split) {
  WeirType type = require_type(rewriter, B);
  uint64_t parts = weir_list_new(rewriter, NULL, part_count(type_of(FUNCTION, require_value(rewriter, A)), type));
  weir_split(BUILDER, as_use(A), type, list_items(rewriter, parts), list_size(parts), gives_classes(rewriter));
  return parts;
}

BUILTIN(join) {
  for (uint32_t index = 0; index < list_size(B); index++) require_value(rewriter, list_items(rewriter, B)[index]);
  return weir_join(BUILDER, require_type(rewriter, A), default_bank(rewriter), list_items(rewriter, B), list_size(B));
}

// A phi for one part of the root, whose inputs are sliced at the ends of its predecessors.
static Operand phi_of_part(Rewriter *rewriter, uint32_t offset, WeirType type) {
  Function *function = FUNCTION;
  const Instruction *root = rewriter->root;
  Instruction *phi = weir_instruction_new(function, G_PHI, 1, root->operand_count);
  for (uint32_t index = 1; index < root->operand_count; index += 2) {
    uint32_t predecessor = operand_index(root->operands[index + 1]);
    Builder at_end = builder_before(function, weir_end_towards(function, predecessor, root->block), root);
    phi->operands[index] = weir_slice(&at_end, resolve(function, root->operands[index]), offset, type);
    phi->operands[index + 1] = root->operands[index + 1];
    block_at(function, predecessor)->needs_revisit = true;
  }
  phi->operands[0] = value_operand(weir_value_new(function, type, 0)) | OPERAND_DEFINES;
  weir_insert(BUILDER, phi);
  return as_use(phi->operands[0]);
}

BUILTIN(split_phi) {
  const Instruction *root = rewriter->root;
  if (root->opcode != G_PHI) weir_fail(FUNCTION, root, "a rule splits something that is no phi");
  WeirType whole = type_of(FUNCTION, root->operands[0]), type = require_type(rewriter, A);
  uint64_t parts = weir_list_new(rewriter, NULL, part_count(whole, type));
  for (uint32_t index = 0; index < list_size(parts); index++) {
    list_items(rewriter, parts)[index] = phi_of_part(rewriter, index * weir_bits(type), type);
  }
  rewriter->builder.before = weir_after_phis(FUNCTION, root->block);
  weir_replace(rewriter, root->operands[0],
               weir_join(BUILDER, whole, 0, list_items(rewriter, parts), list_size(parts)));
  rewriter->wants_revisit = true;
  return 0;
}

BUILTIN(cross) { return weir_cross(BUILDER, require_value(rewriter, A), (uint32_t)B); }

BUILTIN(view) {
  if (operand_kind(B) != OPERAND_SUBREGISTER) weir_fail(FUNCTION, rewriter->root, "a rule needs a sub-register here");
  return weir_view(rewriter, require_value(rewriter, A), operand_index(B));
}

BUILTIN(replace) {
  rewriter->is_out_of_order |= value_of(FUNCTION, require_value(rewriter, A))->definition != rewriter->root;
  weir_replace(rewriter, as_use(A), B);
  return 0;
}

BUILTIN(erase) {
  Instruction *instruction = slot_instruction(A);
  if (instruction && instruction != rewriter->root && !(instruction->state & STATE_ERASED)) {
    weir_erase(FUNCTION, instruction);
  }
  return 0;
}

// Sends the unconditional branch that follows the root to a block, or adds one.
BUILTIN(branch_to) {
  Instruction *branch = rewriter->root->next;
  if (branch->opcode == SENTINEL) {
    Builder builder = builder_before(FUNCTION, branch, rewriter->root);
    weir_emit(&builder, G_BR, 0, &A, 1);
  }
  for (uint32_t index = 0; index < branch->operand_count; index++) {
    if (operand_kind(branch->operands[index]) == OPERAND_BLOCK)
      weir_set_use(FUNCTION, branch, &branch->operands[index], A);
  }
  return 0;
}

BUILTIN(at_block_start) {
  rewriter->is_out_of_order = true;
  rewriter->builder.before = weir_after_phis(FUNCTION, rewriter->root->block);
  return 0;
}

BUILTIN(in_place) {
  rewriter->builder.before = rewriter->root;
  return 0;
}

BUILTIN(at) {
  Instruction *place = slot_instruction(A);
  if (!place || place->block != rewriter->root->block || place->state & STATE_ERASED || is_phi(place))
    weir_fail(FUNCTION, rewriter->root, "a rule can build only at an instruction of its own block that is no phi");
  rewriter->builder.before = place;
  rewriter->is_out_of_order = true;
  return 0;
}

static bool same_register(Operand a, Operand b) {
  return is_physical(a) && operand_index(a) == operand_index(b) && operand_detail(a) == operand_detail(b);
}

static LiveIn *declare_live_in(Function *function, Operand physical) {
  Block *entry = block_at(function, 0);
  bool is_listed = false;
  for (uint32_t index = 0; index < entry->live_ins.count; index++) {
    is_listed |= same_register(entry->live_ins.items[index], physical);
  }
  if (!is_listed) PUSH(function->arena, entry->live_ins, physical);
  for (uint32_t index = 0; index < function->live_ins.count; index++) {
    if (same_register(function->live_ins.items[index].physical, physical)) return &function->live_ins.items[index];
  }
  PUSH(function->arena, function->live_ins, (LiveIn){.physical = physical});
  return &function->live_ins.items[function->live_ins.count - 1];
}

// The value that a physical register has on entry. One copy at the top of the function serves every use.
BUILTIN(live_in) {
  Function *function = FUNCTION;
  if (!is_physical(A) || !operand_index(A)) weir_fail(function, rewriter->root, "the function is not given this input");
  LiveIn *live_in = declare_live_in(function, as_use(A));
  WeirType type = require_type(rewriter, B);
  Operand value = resolve(function, value_operand(live_in->entry_copy));
  if (!value_of(function, value)->definition || type_of(function, value) != type) {
    Builder at_entry = builder_before(function, block_at(function, 0)->sentinel->next, rewriter->root);
    value = value_operand(weir_value_new(function, type, gives_classes(rewriter) ? bank_of(function, A) : 0));
    weir_emit(&at_entry, COPY, 1, (Operand[]){value, as_use(A)}, 2);
    live_in->entry_copy = operand_index(value);
  }
  return value;
}

BUILTIN(set_fact) {
  if (A < FUNCTION->target->count.facts) FUNCTION->facts[A] = (Fact){B, .is_changed = true};
  return 0;
}

BUILTIN(external) { return weir_new_routine(FUNCTION, weir_text(target_string(FUNCTION->target, (uint32_t)A))); }
BUILTIN(stack_object) { return weir_new_stack_object(FUNCTION, A, (uint32_t)B); }

BUILTIN(pool) {
  if (A != 16 && A != 32 && A != 64 && A != 128)
    weir_fail(FUNCTION, rewriter->root, "a pooled constant has 16, 32, 64 or 128 bits");
  return weir_pooled_constant(FUNCTION, (uint32_t)A / 8, (uint64_t)sign_extend(B, smaller((uint32_t)A, 64)),
                              A == 128 ? arguments[2] : 0);
}

BUILTIN(verbatim) {
  return make_operand(OPERAND_TEXT, weir_text_new(FUNCTION, weir_text(target_string(FUNCTION->target, (uint32_t)A))));
}

BUILTIN(error) {
  const Instruction *root = rewriter->root->opcode == SENTINEL ? NULL : rewriter->root;
  FUNCTION->context->failure.cause = CAUSE_DECLARED;
  weir_fail(FUNCTION, root, "%s", target_string(FUNCTION->target, (uint32_t)A));
}

// ---- For `infer` and `require` rules

BUILTIN(set_inputs) {
  Instruction *root = rewriter->root;
  if (list_size(arguments[0]) > input_count(root)) weir_fail(rewriter->function, root, "a rule gives too many inputs");
  for (uint32_t index = 0; index < list_size(arguments[0]); index++) {
    Operand input = list_items(rewriter, arguments[0])[index];
    if (is_value(input)) input = as_use(resolve(rewriter->function, input));
    weir_set_use(rewriter->function, root, &inputs_of(root)[index], input);
  }
  return 0;
}

static uint32_t require_block(const Rewriter *rewriter, Operand operand) {
  if (operand_kind(operand) != OPERAND_BLOCK) weir_fail(rewriter->function, rewriter->root, "a block is needed here");
  return operand_index(operand);
}

BUILTIN(at_end_of) {
  uint32_t block = require_block(rewriter, arguments[0]);
  rewriter->builder.before = weir_end_towards(rewriter->function, block, rewriter->root->block);
  block_at(rewriter->function, block)->needs_revisit = rewriter->wants_revisit = true;
  return 0;
}

BUILTIN(is_ahead) {
  const Function *function = rewriter->function;
  return block_at(function, require_block(rewriter, arguments[0]))->position >=
         block_at(function, rewriter->root->block)->position;
}

BUILTIN(instruction_next) {
  const Instruction *instruction = slot_instruction(arguments[0]);
  return instruction && instruction->next->opcode != SENTINEL ? (uintptr_t)instruction->next : 0;
}

BUILTIN(conflict) {
  Function *function = rewriter->function;
  if (is_value(arguments[1]))
    function->context->failure.other = value_of(function, resolve(function, arguments[1]))->definition;
  return weir_builtin_error(rewriter, arguments);
}
