#include "runtime/ir/subtarget.h"

#include <string.h>

// Every named record starts with its name.
static const char *record_name(const WeirTarget *target, const void *table, size_t size, size_t index) {
  return target_string(target, *(const uint32_t *)((const char *)table + index * size));
}

int32_t weir_find_record(const WeirTarget *target, const void *table, size_t count, size_t size, Text name) {
  for (size_t index = 0; index < count && name.length; index++) {
    const char *candidate = record_name(target, table, size, index);
    if (*candidate == *name.start && weir_text_is(name, candidate)) return (int32_t)index;
  }
  return NOT_FOUND;
}

static int32_t find_sorted(const WeirTarget *target, const void *table, size_t size, const uint16_t *sorted,
                           uint32_t count, Text name) {
  for (uint32_t low = 0, high = count; low < high;) {
    uint32_t middle = (low + high) / 2;
    int order = weir_compare_text(name, record_name(target, table, size, sorted[middle]));
    if (!order) return (int32_t)sorted[middle];
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return NOT_FOUND;
}

int32_t weir_find_instruction(const WeirTarget *target, Text name) {
  return find_sorted(target, target->instructions, sizeof *target->instructions, target->instructions_by_name,
                     target->count.instructions_by_name, name);
}

int32_t weir_find_register(const WeirTarget *target, Text name) {
  return find_sorted(target, target->registers, sizeof *target->registers, target->registers_by_name,
                     target->count.registers_by_name, name);
}

Operand weir_find_physical(const WeirTarget *target, Text name) {
  int32_t first = weir_find_register(target, name);
  uint32_t count = 0;
  if (first != NOT_FOUND) return make_operand(OPERAND_REGISTER, (uint32_t)first);
  for (size_t start = 0, end = 0; start < name.length; start = ++end, count++) {
    while (end < name.length && name.start[end] != '_') end++;
    int32_t part = weir_find_register(target, (Text){name.start + start, end - start});
    if (!count) first = part;
    if (part == NOT_FOUND || part != first + (int32_t)count) return 0;
  }
  return count && count <= UINT16_MAX ? with_detail(make_operand(OPERAND_REGISTER, (uint32_t)first), count - 1) : 0;
}

uint32_t weir_find_subregister(const WeirTarget *target, uint64_t offset, uint64_t bits) {
  for (uint32_t index = 1; index < target->count.subregisters; index++) {
    if (target->subregisters[index].offset == offset && target->subregisters[index].bits == bits) return index;
  }
  return 0;
}

WeirType weir_pointer_type(const WeirTarget *target, uint32_t space) {
  for (uint32_t index = 1; index < target->count.types; index++) {
    WeirType type = target->types[index];
    if (weir_is_pointer(type) && (uint32_t)weir_space(type) == space) return type;
  }
  return WEIR_NO_TYPE;
}

static bool implies(const WeirTarget *target, uint32_t feature, uint32_t implied) {
  WeirList list = target->features[feature].features;
  for (uint32_t index = 0; index < list.count; index++) {
    if (list_numbers(target, list)[index] == implied) return true;
  }
  return false;
}

// A feature brings those that it implies along, and takes those that imply it away.
static void apply_feature(const WeirTarget *target, Features *features, Text item) {
  int32_t found =
      item.length < 2 ? NOT_FOUND : FIND_RECORD(target, features, ((Text){item.start + 1, item.length - 1}));
  if (found == NOT_FOUND) return;
  if (*item.start != '-') add_listed_features(features, target->numbers, target->features[found].features);
  for (uint32_t index = 0; index < target->count.features && *item.start == '-'; index++) {
    if (implies(target, index, (uint32_t)found)) remove_feature(features, index);
  }
}

static uint32_t decide(const Subtarget *subtarget, uint32_t feature, uint32_t with, uint32_t without) {
  return has_feature(&subtarget->features, feature) ? with : without;
}

static void decide_settings(Subtarget *subtarget) {
  const WeirTarget *target = subtarget->target;
  subtarget->lanes =
      decide(subtarget, target->lanes.feature, target->lanes.with_feature, target->lanes.without_feature);
  for (uint32_t index = 0; index < target->count.limits; index++) {
    const WeirSetting *limit = &target->limits[index];
    subtarget->limits[index] = (uint8_t)decide(subtarget, limit->feature, limit->with_feature, limit->without_feature);
  }
  for (uint32_t index = 0; index < target->count.classes; index++) {
    const WeirClassInfo *info = &target->classes[index];
    subtarget->classes[index] = (uint8_t)decide(subtarget, info->feature, info->with_feature, info->without_feature);
  }
}

COLD bool weir_subtarget_open(Subtarget *subtarget, const WeirTarget *target, Text processor, Text features) {
  int32_t index = processor.length ? FIND_RECORD(target, processors, processor) : 0;
  if (index == NOT_FOUND) return false;
  *subtarget = (Subtarget){.target = target};
  add_listed_features(&subtarget->features, target->numbers, target->processors[index].features);
  for (size_t start = 0, end = 0; start < features.length; start = ++end) {
    while (end < features.length && features.start[end] != ',') end++;
    apply_feature(target, &subtarget->features, (Text){features.start + start, end - start});
  }
  decide_settings(subtarget);
  return true;
}

// The stack holds a bit for each truth, with the top lowest.
bool weir_meets_needs(const Subtarget *subtarget, const WeirExtras *extras) {
  WeirList needs = extras->needs;
  uint64_t stack = 1;
  for (uint32_t index = 0; index < needs.count; index++) {
    uint32_t item = list_numbers(subtarget->target, needs)[index], test = item - WEIR_FIRST_NEED;
    if (item == WEIR_NEED_BOTH) {
      stack = stack >> 1 & (stack | ~UINT64_C(1));
    } else if (item == WEIR_NEED_EITHER) {
      stack = stack >> 1 | (stack & 1);
    } else {
      stack = stack << 1 | (item < WEIR_FIRST_NEED ? item : has_feature(&subtarget->features, test / 2) == (test & 1));
    }
  }
  return stack & 1;
}
