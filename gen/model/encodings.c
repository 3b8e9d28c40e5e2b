// An instruction's bits:
//
//   size = 32;  bits = [0 .. 7 = 0b0100011, 7 .. 12 = $offset, ..., 25 .. 32 = $offset >> 5];
#include "gen/model/encodings.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { WIDEST_CONSTANT = 32 };

// One bit, or a range of them.
static WeirField read_place(Generator *generator, Node *place, uint32_t size) {
  const Node *bits = flattened(generator, place);
  WeirField field = {.operand = WEIR_CONSTANT_FIELD};
  FOR_EACH_CHILD (bit, bits) {
    uint64_t number = (uint64_t)integer_from(generator, bit);
    if (number >= size) fail(generator, place->location, "the instruction has only %u bits", size);
    if (!field.width) field.low = (uint32_t)number;
    if (number != field.low + field.width++)
      fail(generator, place->location, "a field's bits are a range, as in 0 .. 7");
  }
  if (field.width - 1 >= 64) fail(generator, place->location, "a field has 1 to 64 bits");
  return field;
}

static void add_constant_field(Model *model, WeirField field, const Node *constant) {
  uint64_t number = (uint64_t)constant->number;
  if (number & ~low_mask(field.width))
    fail(model->generator, constant->location, "this does not fit in %u bits", field.width);
  for (uint32_t done = 0; done < field.width; done += WIDEST_CONSTANT) {
    PUSH(model->arena, model->fields,
         (WeirField){WEIR_CONSTANT_FIELD, (uint32_t)(number >> done), field.low + done,
                     smaller(WIDEST_CONSTANT, field.width - done)});
  }
}

static void add_field(Model *model, const Signature *signature, WeirField field, const Node *source) {
  if (source->kind == NODE_INTEGER) {
    add_constant_field(model, field, source);
    return;
  }
  if (is_named(source, NODE_OPERATOR, "sra")) {
    uint64_t shift = (uint64_t)integer_from(model->generator, operation_right(source));
    if (shift > 64 - field.width) fail(model->generator, source->location, "an operand has 64 bits");
    field.source = (uint32_t)shift;
    source = operation_left(source);
  }
  if (source->kind != NODE_VARIABLE)
    fail(model->generator, source->location, "a field holds a number, an $operand, or an $operand >> a number");
  field.operand = operand_named(model, signature, source);
  PUSH(model->arena, model->fields, field);
}

static void require_no_gap(Generator *generator, const Node *list, const bool *is_set, uint32_t size) {
  uint32_t first = 0, end = 0;
  while (first < size && is_set[first]) first++;
  for (end = first; end < size && !is_set[end];) end++;
  if (first < size) fail(generator, list->location, "no field has bits %u .. %u", first, end);
}

void add_encoding(Model *model, const Signature *signature, WeirPlacement *placement) {
  Generator *generator = model->generator;
  const Node *list = flattened(generator, required_field(model, signature->record, "bits"));
  const Node *stated = required_field(model, signature->record, "size");
  uint32_t size = number_field(model, signature->record, "size", 0, WEIR_MAX_ENCODED_BITS);
  bool is_set[WEIR_MAX_ENCODED_BITS] = {0};
  if (!size || size % 8) fail(generator, stated->location, "'size' is in bits, and makes whole bytes");
  if (signature->properties & WEIR_IS_FAMILY) fail(generator, list->location, "a family cannot declare its bits");
  placement->bits = size;
  placement->first_field = model->fields.count;
  FOR_EACH_CHILD (item, list) {
    if (item->kind != NODE_NAMED) fail(generator, item->location, "expected a field, as in 7 .. 12 = $result");
    WeirField field = read_place(generator, named_left(item), size);
    for (uint32_t bit = field.low; bit < field.low + field.width; bit++) {
      if (is_set[bit]) fail(generator, item->location, "bit %u is in an earlier field too", bit);
      is_set[bit] = true;
    }
    add_field(model, signature, field, named_right(item));
  }
  placement->field_count = model->fields.count - placement->first_field;
  require_no_gap(generator, list, is_set, size);
}
