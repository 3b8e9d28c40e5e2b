// Register classes and masks. Registers lie in one space of bits, so a class's members are compared by their offsets.
#include <stdlib.h>

#include "gen/model/classes.h"
#include "gen/model/model.h"
#include "gen/model/registers.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

enum { LONGEST_TUPLE = 1024 };

// ---- Registers as lists hold them; see WEIR_TUPLE_SHIFT

static const WeirRegisterInfo *first_register(const Model *model, uint32_t listed) {
  return &model->registers.items[listed & low_mask(WEIR_TUPLE_SHIFT)];
}

static uint32_t listed_bits(const Model *model, uint32_t listed) {
  return first_register(model, listed)->bits * (1 + (listed >> WEIR_TUPLE_SHIFT));
}

// Those that a list of registers and classes names, in its order.
static Numbers listed_registers(Model *model, Node *list) {
  Numbers listed = {0};
  const Node *items = flattened(model->generator, list);
  FOR_EACH_CHILD (item, items) {
    WeirList members =
        is_record(item, RECORD_CLASS) ? model->classes.items[item->record->index].members : (WeirList){0};
    spend(model->generator, item->location, 1 + members.count / 4);
    for (uint32_t index = 0; index < members.count; index++)
      PUSH(model->arena, listed, model->numbers.items[members.first + index]);
    if (!is_record(item, RECORD_CLASS))
      PUSH(model->arena, listed, record_from(model->generator, item, RECORD_REGISTER)->index);
  }
  return listed;
}

static WeirList add_list(Model *model, Numbers numbers) {
  uint32_t first = model->numbers.count;
  FOR_EACH_ITEM (const uint32_t, number, numbers) PUSH(model->arena, model->numbers, *number);
  return finish_list(model, first);
}

static int compare_numbers(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static Numbers sorted_offsets(Model *model, Numbers listed) {
  Numbers offsets = {0};
  FOR_EACH_ITEM (const uint32_t, item, listed) PUSH(model->arena, offsets, first_register(model, *item)->offset);
  if (offsets.count) qsort(offsets.items, offsets.count, sizeof(uint32_t), compare_numbers);
  return offsets;
}

static const uint32_t *find_offset(const Numbers *offsets, uint32_t offset) {
  return offsets->count ? bsearch(&offset, offsets->items, offsets->count, sizeof offset, compare_numbers) : NULL;
}

// ---- Classes

// Also gives the class its size.
static Numbers collect_members(Model *model, WeirClassInfo *info, Node *list) {
  const Node *items = flattened(model->generator, list);
  Numbers members = {0};
  FOR_EACH_CHILD (item, items) {
    Numbers listed = listed_registers(model, item);
    FOR_EACH_ITEM (const uint32_t, member, listed) {
      if (info->bits && listed_bits(model, *member) != info->bits)
        fail(model->generator, item->location, "a class's registers must all have one size");
      if (first_register(model, *member)->bank != info->bank)
        fail(model->generator, item->location, "this is in another bank than the class");
      info->bits = listed_bits(model, *member);
      PUSH(model->arena, members, *member);
    }
  }
  return members;
}

// Runs of `count` neighbours, in the order of the space of bits.
static Numbers collect_tuples(Model *model, const Record *record, WeirClassInfo *info) {
  Numbers singles = collect_members(model, info, field_of(record, "tuple")), tuples = {0};
  Numbers offsets = sorted_offsets(model, singles);
  uint32_t *by_offset = NEW_ARRAY(model->arena, uint32_t, singles.count);
  FOR_EACH_ITEM (const uint32_t, single, singles)
    by_offset[find_offset(&offsets, first_register(model, *single)->offset) - offsets.items] = *single;
  required_field(model, record, "count");
  uint32_t count = larger(1, number_field(model, record, "count", 1, LONGEST_TUPLE)),
           align = larger(1, number_field(model, record, "align", 1, LONGEST_TUPLE));
  for (uint32_t index = 0; index + count <= singles.count; index += align) {
    uint32_t length = count * (1 + (by_offset[index] >> WEIR_TUPLE_SHIFT));
    if (by_offset[index] && offsets.items[index + count - 1] == offsets.items[index] + (count - 1) * info->bits)
      PUSH(model->arena, tuples, (uint16_t)by_offset[index] | (length - 1) << WEIR_TUPLE_SHIFT);
  }
  info->bits *= count;
  return tuples;
}

static Numbers class_members(Model *model, const Record *record, WeirClassInfo *info) {
  Numbers all = field_of(record, "tuple") ? collect_tuples(model, record, info)
                                          : collect_members(model, info, required_field(model, record, "value"));
  Numbers excepted = sorted_offsets(model, collect_members(model, info, field_of(record, "except")));
  Numbers offsets = sorted_offsets(model, all), members = {0};
  bool *is_taken = NEW_ARRAY(model->arena, bool, all.count);
  FOR_EACH_ITEM (const uint32_t, member, all) {
    uint32_t offset = first_register(model, *member)->offset;
    bool *taken = &is_taken[find_offset(&offsets, offset) - offsets.items];
    if (!*taken && !find_offset(&excepted, offset)) PUSH(model->arena, members, *member);
    *taken = true;
  }
  if (!members.count) fail(model->generator, record->location, "this class has no registers");
  return members;
}

static uint32_t read_class(Model *model, const Node *node) {
  uint32_t index = record_from(model->generator, node, RECORD_CLASS)->index;
  if (model->classes.items[index].with_feature != index)
    fail(model->generator, node->location, "this class itself depends on a feature");
  return index;
}

static void add_class(Model *model, Record *record) {
  if (model->classes.count > WEIR_MAX_CLASSES)
    fail(model->generator, record->location, "a target has at most %d classes", WEIR_MAX_CLASSES);
  uint32_t index = model->classes.count;
  WeirClassInfo info = {add_string(model, record->name), parent_bank(model, record), 0, 0, index, index, {0, 0}};
  Numbers members = {0};
  if (is_named(field_of(record, "value"), NODE_OPERATOR, "if")) {
    WeirSetting choice = read_setting(model, field_of(record, "value"), read_class);
    info = (WeirClassInfo){info.name,      info.bank,           model->classes.items[choice.without_feature].bits,
                           choice.feature, choice.with_feature, choice.without_feature,
                           {0, 0}};
  } else if (field_of(record, "unbounded")) {
    if (!model->target.is_typed) fail(model->generator, record->location, "only a typed target has unbounded classes");
  } else {
    members = class_members(model, record, &info);
  }
  info.members = add_list(model, members);
  record->index = index;
  PUSH(model->arena, model->classes, info);
  PUSH(model->arena, model->class_members, sorted_offsets(model, members));
}

// ---- Classes within classes

static bool is_subclass(const Model *model, uint32_t inner, uint32_t outer) {
  const Numbers *members = model->class_members.items;
  if (inner && inner == outer && !model->classes.items[inner].bits) return true;
  if (!members[inner].count || model->classes.items[inner].bits != model->classes.items[outer].bits) return false;
  FOR_EACH_ITEM (uint32_t, offset, members[inner]) {
    if (!find_offset(&members[outer], *offset)) return false;
  }
  return true;
}

static uint8_t largest_within_both(const Model *model, const bool *is_inside, uint32_t a, uint32_t b) {
  uint32_t count = model->classes.count, best = 0;
  if (is_inside[a * count + b]) return (uint8_t)a;
  if (is_inside[b * count + a]) return (uint8_t)b;
  for (uint32_t index = 1; index < count; index++) {
    bool is_larger = model->class_members.items[index].count > model->class_members.items[best].count;
    if (is_larger && is_inside[index * count + a] && is_inside[index * count + b]) best = index;
  }
  return (uint8_t)best;
}

// By the offset at which registers start: the offsets at which they end.
typedef struct Extents {
  Numbers starts;
  Numbers *ends;
} Extents;

static Extents find_extents(Model *model) {
  Numbers all = {0};
  for (uint32_t index = 1; index < model->registers.count; index++) PUSH(model->arena, all, index);
  Extents extents = {sorted_offsets(model, all), NEW_ARRAY(model->arena, Numbers, all.count)};
  FOR_EACH_ITEM (const uint32_t, index, all) {
    const WeirRegisterInfo *info = &model->registers.items[*index];
    PUSH(model->arena, extents.ends[find_offset(&extents.starts, info->offset) - extents.starts.items],
         info->offset + info->bits);
  }
  return extents;
}

// Whether a register, or several in a row, have just these bits.
static bool is_register(const Extents *extents, uint32_t start, uint32_t end) {
  for (const uint32_t *found; start < end && (found = find_offset(&extents->starts, start)) != NULL;) {
    uint32_t furthest = start;
    FOR_EACH_ITEM (const uint32_t, at, extents->ends[found - extents->starts.items])
      furthest = *at <= end ? larger(furthest, *at) : furthest;
    if (furthest == start) break;
    start = furthest;
  }
  return start == end;
}

static uint32_t count_with_part(const Model *model, const Extents *extents, uint32_t class,
                                const WeirSubregisterInfo *part) {
  uint32_t count = 0;
  if (part->offset + part->bits > model->classes.items[class].bits) return 0;
  FOR_EACH_ITEM (const uint32_t, offset, model->class_members.items[class])
    count += is_register(extents, *offset + part->offset, *offset + part->offset + part->bits);
  return count;
}

// A description need not declare the registers that a sub-register names. So where none of a class's registers is seen
// to have a part that would fit, all are taken to.
static void find_classes_with_part(Model *model, const Extents *extents, const bool *is_inside, uint32_t part) {
  const WeirSubregisterInfo *info = &model->subregisters.items[part];
  const Numbers *members = model->class_members.items;
  uint32_t count = model->classes.count, having[WEIR_MAX_CLASSES + 1] = {0};
  for (uint32_t class = 1; class < count; class ++) having[class] = count_with_part(model, extents, class, info);
  for (uint32_t class = 1; class < count; class ++) {
    bool fits = info->offset + info->bits <= model->classes.items[class].bits || !model->classes.items[class].bits;
    uint32_t best = fits && (!having[class] || having[class] == members[class].count) ? class : 0;
    for (uint32_t inner = 1; inner < count && having[class]; inner++) {
      bool is_larger = members[inner].count > members[best].count;
      if (is_larger && is_inside[inner * count + class] && having[inner] == members[inner].count) best = inner;
    }
    model->classes_with_part.items[class * model->subregisters.count + part] = (uint8_t)best;
  }
}

static void relate_classes(Model *model) {
  uint32_t count = model->classes.count;
  bool *is_inside = NEW_ARRAY(model->arena, bool, count *count);
  for (uint32_t pair = 0; pair < count * count; pair++)
    is_inside[pair] = is_subclass(model, pair / count, pair % count);
  for (uint32_t pair = 0; pair < count * count; pair++)
    PUSH(model->arena, model->common_classes, largest_within_both(model, is_inside, pair / count, pair % count));
  Extents extents = find_extents(model);
  for (uint32_t pair = 0; pair < count * model->subregisters.count; pair++)
    PUSH(model->arena, model->classes_with_part, 0);
  for (uint32_t part = 1; part < model->subregisters.count; part++)
    find_classes_with_part(model, &extents, is_inside, part);
}

// ---- Masks

static void add_mask(Model *model, Record *record) {
  WeirList registers = add_list(model, listed_registers(model, required_field(model, record, "value")));
  record->index = model->masks.count;
  PUSH(model->arena, model->masks, (WeirMaskInfo){add_string(model, record->name), registers});
}

void build_classes(Model *model) {
  PUSH(model->arena, model->classes, (WeirClassInfo){0});
  PUSH(model->arena, model->class_members, (Numbers){0});
  for_each_record(model, RECORD_CLASS, add_class);
  for_each_record(model, RECORD_MASK, add_mask);
  if (!model->generator->errors.count) relate_classes(model);
}
