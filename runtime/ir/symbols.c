#include "runtime/ir/symbols.h"

static Symbol *make_symbol(Function *function, uint32_t flags, Operand *reference) {
  uint32_t index = weir_symbol_new(function, (Text){"", 0});
  *reference = weir_reference(function, index, 0);
  function->symbols.items[index].flags = flags;
  function->symbols.items[index].is_made = function->symbols.items[index].is_bare = true;
  return &function->symbols.items[index];
}

Operand weir_new_routine(Function *function, Text name) {
  Operand reference = 0;
  make_symbol(function, WEIR_SYMBOL_ROUTINE | WEIR_SYMBOL_FUNCTION | WEIR_SYMBOL_DECLARED, &reference)->name = name;
  return reference;
}

Operand weir_new_stack_object(Function *function, uint64_t size, uint32_t align) {
  Operand reference = 0;
  Symbol *object = make_symbol(function, WEIR_SYMBOL_STACK, &reference);
  object->number = function->stack_object_count++;
  object->size = size;
  object->align = align;
  PUSH(function->arena, function->new_stack_objects, function->symbols.count - 1);
  return reference;
}

// ---- The pool

static uint64_t pooled_word(const Function *function, const Symbol *constant, uint32_t index) {
  return weir_immediate_bits(function, constant->address, 64 * index);
}

static uint32_t *pool_slot(const Function *function, uint64_t size, uint64_t low, uint64_t high) {
  for (uint32_t slot = (uint32_t)(mix_hash(mix_hash(mix_hash(size, low), high), 0) >> 32);; slot++) {
    uint32_t *entry = &function->pool_slots[slot & (function->pool_capacity - 1)];
    const Symbol *known = *entry ? &function->symbols.items[*entry - 1] : NULL;
    if (!known ||
        (known->size == size && pooled_word(function, known, 0) == low && pooled_word(function, known, 1) == high))
      return entry;
  }
}

static void enter_in_pool(const Function *function, uint32_t symbol) {
  const Symbol *constant = &function->symbols.items[symbol];
  *pool_slot(function, constant->size, pooled_word(function, constant, 0), pooled_word(function, constant, 1)) =
      1 + symbol;
}

void weir_add_to_pool(Function *function, uint32_t symbol) {
  const uint32_t *old = function->pool_slots, capacity = function->pool_capacity;
  if (2 * ++function->pool_size >= capacity) {
    function->pool_capacity = larger(16, 4 * capacity);
    function->pool_slots = NEW_ARRAY(function->arena, uint32_t, function->pool_capacity);
    for (uint32_t slot = 0; slot < capacity; slot++) {
      if (old[slot]) enter_in_pool(function, old[slot] - 1);
    }
  }
  enter_in_pool(function, symbol);
}

Operand weir_pooled_constant(Function *function, uint32_t size, uint64_t low, uint64_t high) {
  uint32_t known = function->pool_size ? *pool_slot(function, size, low, high) : 0;
  if (known) return weir_reference(function, known - 1, 0);
  Operand reference = 0, contents = weir_wide(function, OPERAND_WIDE, (uint64_t[]){low, high}, 2);
  Symbol *constant = make_symbol(function, WEIR_SYMBOL_POOLED | WEIR_SYMBOL_LOCAL, &reference);
  constant->number = function->pooled_count++;
  constant->size = constant->align = size;
  constant->address = contents;
  weir_add_to_pool(function, function->symbols.count - 1);
  return reference;
}
