// Built-ins that add, change or remove instructions.
#include <stdio.h>
#include <string.h>

#include "runtime/banks/banks.h"
#include "runtime/engine/artifacts.h"
#include "runtime/engine/rewriter.h"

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
  uint32_t bank = weir_default_bank(rewriter);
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
  weir_split(BUILDER, as_use(A), type, list_items(rewriter, parts), list_size(parts), rewriter->may_coalesce);
  return parts;
}

BUILTIN(join) {
  for (uint32_t index = 0; index < list_size(B); index++) require_value(rewriter, list_items(rewriter, B)[index]);
  return weir_join(BUILDER, require_type(rewriter, A), weir_default_bank(rewriter), list_items(rewriter, B),
                   list_size(B));
}

// A phi for one part of the root, whose inputs are sliced at the ends of its predecessors.
static Operand phi_of_part(Rewriter *rewriter, uint32_t offset, WeirType type) {
  Function *function = FUNCTION;
  const Instruction *root = rewriter->root;
  Instruction *phi = weir_instruction_new(function, G_PHI, 1, root->operand_count);
  for (uint32_t index = 1; index < root->operand_count; index += 2) {
    uint32_t predecessor = operand_index(root->operands[index + 1]);
    Builder at_end = builder_before(function, weir_first_terminator(function, predecessor), root);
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
  return with_detail(require_value(rewriter, A), operand_index(B));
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
    if (operand_kind(branch->operands[index]) == OPERAND_BLOCK) branch->operands[index] = A;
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
    value = value_operand(weir_value_new(function, type, rewriter->may_coalesce ? bank_of(function, A) : 0));
    weir_emit(&at_entry, COPY, 1, (Operand[]){value, as_use(A)}, 2);
    live_in->entry_copy = operand_index(value);
    function->has_usual_banks = false;  // The legalizer has passed the copy.
  }
  return value;
}

BUILTIN(set_fact) {
  if (A < FUNCTION->target->count.facts) FUNCTION->facts[A] = (Fact){B, .is_changed = true};
  return 0;
}

static Operand new_symbol(Function *function, const char *prefix, const char *name, uint32_t flags) {
  size_t before = strlen(prefix), length = before + strlen(name);
  char *text = arena_allocate(function->arena, length + 1);
  memcpy(text, prefix, before);  // NOLINT(bugprone-not-null-terminated-result): the name follows
  memcpy(text + before, name, length - before + 1);
  uint32_t symbol = weir_symbol_new(function, (Text){text, length});
  function->symbols.items[symbol].flags = flags;
  return weir_reference(function, symbol, 0);
}

BUILTIN(external) {
  return new_symbol(FUNCTION, "&", target_string(FUNCTION->target, (uint32_t)A),
                    WEIR_SYMBOL_FUNCTION | WEIR_SYMBOL_DECLARED);
}

BUILTIN(stack_object) {
  Function *function = FUNCTION;
  char number[16];
  (void)snprintf(number, sizeof number, "%u", function->stack_object_count++);
  Operand object = new_symbol(function, "%stack.", number, WEIR_SYMBOL_STACK);
  function->symbols.items[function->symbols.count - 1].size = A;
  function->symbols.items[function->symbols.count - 1].align = (uint32_t)B;
  PUSH(function->arena, function->new_stack_objects, function->symbols.count - 1);
  return object;
}

// A pool holds each constant once: llc merges equal entries, and does not renumber the references to them.
BUILTIN(pool) {
  Function *function = FUNCTION;
  char number[16];
  if (A != 16 && A != 32 && A != 64 && A != 128)
    weir_fail(function, rewriter->root, "a pooled constant has 16, 32, 64 or 128 bits");
  uint64_t words[] = {(uint64_t)sign_extend(B, smaller((uint32_t)A, 64)), A == 128 ? arguments[2] : 0};
  for (uint32_t index = 0; index < function->symbols.count; index++) {
    const Symbol *known = &function->symbols.items[index];
    if (known->flags & WEIR_SYMBOL_POOLED && 8 * known->size == A &&
        weir_immediate_bits(function, known->address, 0) == words[0] &&
        weir_immediate_bits(function, known->address, 64) == words[1])
      return weir_reference(function, index, 0);
  }
  (void)snprintf(number, sizeof number, "%u", function->pooled_count++);
  Operand constant = new_symbol(function, "%const.", number, WEIR_SYMBOL_POOLED | WEIR_SYMBOL_LOCAL);
  Symbol *symbol = &function->symbols.items[function->symbols.count - 1];
  symbol->size = symbol->align = (uint32_t)A / 8;
  symbol->address = weir_wide(function, OPERAND_WIDE, words, 2);
  return constant;
}

BUILTIN(verbatim) {
  return make_operand(OPERAND_TEXT, weir_text_new(FUNCTION, weir_text(target_string(FUNCTION->target, (uint32_t)A))));
}

BUILTIN(error) {
  const Instruction *root = rewriter->root->opcode == SENTINEL ? NULL : rewriter->root;
  FUNCTION->context->failure.cause = CAUSE_DECLARED;
  weir_fail(FUNCTION, root, "%s", target_string(FUNCTION->target, (uint32_t)A));
}
