// What stands behind the public interface.
#ifndef WEIR_API_CONTEXT_H
#define WEIR_API_CONTEXT_H

#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"
#include "weir/host.h"

enum { MESSAGE_SIZE = 1200, MOST_WORDS = WEIR_MAX_SCALAR_BITS / 64 + 1 };

struct WeirContext {
  Context core;
  Subtarget subtarget;
  Function *function;  // NULL if there is none, or it has failed
  Function *building;  // the same until it has been run, and then NULL
  bool is_trusted;
  uint32_t mark;
  uint32_t label_limit;                     // every block that an operand names is below this
  uint32_t *symbol_slots, symbol_capacity;  // a hash table of 1 + the index of each symbol that goes by its name
  uint32_t named_count;
  uint32_t value_room;  // that the last function took, which the next is given at once
  WeirListener listener;
  WeirDiagnostic diagnostic;
  char message[MESSAGE_SIZE];
  char unknown_opcode[WEIR_NAME_SIZE];  // the last name that weir_opcode did not find
};

// Each makes the failure the function's, unless it has one. This one takes that which the core has recorded.
COLD void weir_adopt_failure(WeirContext *context, WeirStatus status, WeirStage stage);
COLD void weir_refuse(WeirContext *context, WeirStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
COLD void weir_refuse_building(WeirContext *context);
// Adds the edges that follow from the instructions. The argument is the context.
void weir_finish_building(void *argument);

// ---- Room. A call that builds first makes sure of all the memory that it will take, so that nothing jumps out of it.
// Each of these returns false, with the function failed, if it is not being built or memory has run out.

COLD bool weir_reserve_bytes(WeirContext *context, size_t size);
// `items` is the address of the array's pointer.
COLD bool weir_has_grown(WeirContext *context, void *items, uint32_t count, uint32_t *capacity, uint32_t needed,
                         size_t size);

static inline bool may_build(WeirContext *context) {
  if (UNLIKELY(!context->building)) weir_refuse_building(context);
  return context->building != NULL;
}

// For up to two allocations.
static inline bool has_room(WeirContext *context, size_t size) {
  const Arena *arena = &context->core.arena;
  size += 2 * (ARENA_GAP + sizeof(uint64_t));
  return may_build(context) &&
         (LIKELY((uintptr_t)arena->end - (uintptr_t)arena->next > size) || weir_reserve_bytes(context, size));
}

// `array` is a member of the function.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HAS_ROOM_IN(context, array, extra) \
  (may_build(context) && HAS_ROOM_FOR(context, (context)->building->array, extra))
#define HAS_ROOM_FOR(context, array, extra)                                                             \
  (LIKELY(array.count + (extra) <= array.capacity) ||                                                   \
   weir_has_grown(context, &array.items, array.count, &array.capacity, array.count + (uint32_t)(extra), \
                  sizeof *array.items))
// NOLINTEND(bugprone-macro-parentheses)

// Whether the target can have a value of the type.
static inline bool is_valid_type(const WeirTarget *target, WeirType type) {
  if (!weir_element_bits(type) || type >> 21 == 1) return false;
  return weir_space(type) < 0 || weir_pointer_type(target, (uint32_t)weir_space(type)) == weir_element(type);
}

bool weir_has_block(WeirContext *context, WeirBlock block);

// The public flags of an operand are its own, shifted down.
enum { OPERAND_FLAG_SHIFT = OPERAND_KIND_BITS, PUBLIC_OPERAND_FLAGS = 2 * WEIR_OPERAND_TIED - 1 };
_Static_assert(WEIR_OPERAND_WRITTEN << OPERAND_FLAG_SHIFT == OPERAND_DEFINES &&
                   WEIR_OPERAND_DEBUG << OPERAND_FLAG_SHIFT == OPERAND_DEBUG &&
                   WEIR_OPERAND_TIED << OPERAND_FLAG_SHIFT == OPERAND_TIED,
               "the flags are in the same order");

static inline WeirTuple tuple_of(Operand physical) {
  bool is_tuple = is_physical(physical) && operand_index(physical);
  return (WeirTuple){is_tuple ? operand_index(physical) : 0,
                     is_tuple ? 1 + (physical & OPERAND_TIED ? 0 : operand_detail(physical)) : 0};
}

#endif
