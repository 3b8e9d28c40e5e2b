// Instruction families: their choices, and the spelling from which their members' names are made.
#include "runtime/ir/families.h"

#include "gen/model/families.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { MAX_SPELLED_OPERAND = '~' - WEIR_FIRST_PLACEHOLDER };

static const char *name_part(Generator *generator, const Node *node) {
  const char *text = string_from(generator, node);
  if (text[strspn(text, NAME_CHARACTERS)]) fail(generator, node->location, "a name has only letters, digits and _");
  return text;
}

uint32_t add_choices(Model *model, Node *list) {
  Buffer text = {.arena = model->arena};
  const Node *choices = flattened(model->generator, list);
  if (!choices->children.count) fail(model->generator, list->location, "a choice needs at least one text");
  FOR_EACH_CHILD (choice, choices) weir_put_format(&text, "%s|", name_part(model->generator, choice));
  return add_string(model, weir_buffer_string(&text));
}

static bool is_family_role(WeirOperandRole role) {
  return role == WEIR_ROLE_SPELLED || role == WEIR_ROLE_TUPLE || role == WEIR_ROLE_TUPLES;
}

static uint32_t spelled_operand(Model *model, const Signature *signature, const Node *name) {
  uint32_t index = 0;
  while (index < signature->operands.count && signature->operands.items[index].name != name->text) index++;
  if (index == signature->operands.count || index > MAX_SPELLED_OPERAND ||
      !is_family_role(signature->operands.items[index].role)) {
    fail(model->generator, name->location, "%s is no choice or tuple of this instruction", name->text);
  }
  return index;
}

static void check_operands(Model *model, const Signature *signature, uint64_t spelled) {
  const Record *record = signature->record;
  uint32_t choices = 0, repeated = 0;
  for (uint32_t index = 0; index < signature->operands.count; index++) {
    const DeclaredOperand *operand = &signature->operands.items[index];
    if (is_family_role(operand->role) && !(signature->properties & WEIR_IS_FAMILY))
      fail(model->generator, record->location, "%s belongs in a family, which needs a 'spelling'", operand->name);
    repeated += operand->role == WEIR_ROLE_TUPLES;
    if (operand->role != WEIR_ROLE_SPELLED) continue;
    if (index != signature->result_count + choices || ++choices > MAX_CHOICES)
      fail(model->generator, record->location, "a family's choices are its first inputs, and at most %d", MAX_CHOICES);
    if (!(spelled >> index & 1)) fail(model->generator, record->location, "the spelling leaves out %s", operand->name);
  }
  if (signature->properties & WEIR_IS_FAMILY && (repeated > 1 || signature->properties & WEIR_IS_VARIADIC))
    fail(model->generator, record->location, "in a family, only one tuple can have '...'");
}

void add_family(Model *model, Signature *signature) {
  const Node *parts = flattened(model->generator, field_of(signature->record, "spelling"));
  Buffer spelling = {.arena = model->arena};
  uint64_t spelled = 0;
  FOR_EACH_CHILD (part, parts) {
    if (part->kind != NODE_VARIABLE) {
      put(&spelling, name_part(model->generator, part));
      continue;
    }
    uint32_t index = spelled_operand(model, signature, part);
    spelled |= UINT64_C(1) << index;
    weir_put_format(&spelling, "%c%c", WEIR_PLACEHOLDER, WEIR_FIRST_PLACEHOLDER + (int)index);
  }
  if (spelling.length) {
    signature->properties |= WEIR_IS_FAMILY;
    PUSH(model->arena, model->families,
         (WeirFamily){signature->opcode, add_string(model, weir_buffer_string(&spelling))});
  }
  check_operands(model, signature, spelled);
}
