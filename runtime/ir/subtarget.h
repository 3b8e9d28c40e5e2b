// A target with its features decided, and look-ups in a target's tables.
#ifndef WEIR_IR_SUBTARGET_H
#define WEIR_IR_SUBTARGET_H

#include "runtime/ir/features.h"
#include "runtime/ir/operand.h"
#include "runtime/support/inline.h"
#include "runtime/support/text.h"
#include "weir/tables.h"

typedef struct Subtarget {
  const WeirTarget *target;
  Features features;
  uint8_t limits[WEIR_MAX_LIMITS];
  uint32_t lanes;
  uint8_t classes[WEIR_MAX_CLASSES + 1];  // what each class stands for here
} Subtarget;

enum { NOT_FOUND = -1 };

static inline const char *target_string(const WeirTarget *target, uint32_t offset) { return target->strings + offset; }

// Each returns an index in its table, or NOT_FOUND.
int32_t weir_find_instruction(const WeirTarget *target, Text name);
int32_t weir_find_register(const WeirTarget *target, Text name);
int32_t weir_find_record(const WeirTarget *target, const void *table, size_t count, size_t size, Text name);
#define FIND_RECORD(target, table, name) \
  weir_find_record(target, (target)->table, (target)->count.table, sizeof *(target)->table, name)

// A register, or several in a row as in "r0_r1", as an operand; 0 if there is none.
Operand weir_find_physical(const WeirTarget *target, Text name);
// 0 if there is none.
uint32_t weir_find_subregister(const WeirTarget *target, uint64_t offset, uint64_t bits);
// The pointer type of an address space, or WEIR_NO_TYPE.
WeirType weir_pointer_type(const WeirTarget *target, uint32_t space);

// `features` is a list such as "+a,-b". Those that the target does not declare are passed over;
// traits.h says whether they may be. Returns false if there is no such processor; an empty name picks the first.
bool weir_subtarget_open(Subtarget *subtarget, const WeirTarget *target, Text processor, Text features);

// A type's number in the target's tables; 0 for one that no rule names.
static inline uint32_t named_type_index(const WeirTarget *target, WeirType type) {
  for (uint32_t slot = weir_type_slot(type);; slot = (slot + 1) % WEIR_TYPE_SLOTS) {
    const WeirTypeSlot *entry = &target->type_slots[slot];
    if (entry->type == type || !entry->type) return entry->index;
  }
}

static inline bool is_register_type(const WeirTarget *target, WeirType type) {
  return named_type_index(target, type) - 1 < target->register_type_count;
}

static inline const uint32_t *list_numbers(const WeirTarget *target, WeirList list) {
  return target->numbers + list.first;
}

// Whether the subtarget has the features that an instruction with these extras `needs`.
bool weir_meets_needs(const Subtarget *subtarget, const WeirExtras *extras);

static inline const char *rule_file(const WeirTarget *target, const WeirRule *rule) {
  return target_string(target, target->files[rule->file]);
}

static inline const WeirCrossing *crossing_between(const WeirTarget *target, uint32_t from, uint32_t to) {
  return &target->crossings[from * target->count.banks + to];
}

#endif
