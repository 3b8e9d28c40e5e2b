#include "runtime/engine/dispatch.h"

#include "runtime/engine/cache.h"
#include "runtime/ir/classes.h"

size_t weir_slots_size(const WeirProgram *program) {
  return (WEIR_CONSTANT_SLOTS + smaller(program->constant_count, WEIR_NEAR_CONSTANTS)) * sizeof(uint64_t);
}

void weir_load_constants(uint64_t *slots, const WeirProgram *program) {
  size_t count = smaller(program->constant_count, WEIR_NEAR_CONSTANTS);
  if (count) memcpy(slots + WEIR_CONSTANT_SLOTS, program->constants, count * sizeof *slots);
}

// ---- Trees

static uint32_t past_features(const Dispatch *dispatch, uint32_t offset) {
  for (const uint32_t *node; offset && weir_node_kind(node = dispatch->tree + offset) == WEIR_NODE_FEATURE;)
    offset = weir_dense_target(node, has_feature(&dispatch->features, weir_node_place(node)));
  return offset;
}

static void resolve_features(const Dispatch *dispatch, const WeirProgram *program) {
  memcpy(dispatch->tree, program->tree, program->tree_size * sizeof *program->tree);
  for (uint32_t *node = dispatch->tree + 1; node < dispatch->tree + program->tree_size;
       node += weir_node_length(node)) {
    _Static_assert((int)WEIR_OTHERWISE == (int)WEIR_NEXT, "a switch and a TRY node go on from the same word");
    if (weir_node_kind(node) != WEIR_NODE_ANSWER) node[WEIR_NEXT] = past_features(dispatch, node[WEIR_NEXT]);
    for (uint32_t index = 0; !weir_is_leaf(node) && index < node[WEIR_COUNT]; index++)
      node[weir_target_word(node, index)] = past_features(dispatch, weir_branch_target(node, index));
  }
}

// ---- Opcodes and operands

static bool takes_only_values_and_numbers(const WeirTarget *target, const WeirInstructionInfo *info) {
  for (uint32_t index = 0; index < info->operand_count; index++) {
    if (target->operands[info->first_operand + index].role == WEIR_ROLE_OTHER) return false;
  }
  return true;
}

static OpcodeEntry describe_opcode(const Dispatch *dispatch, uint32_t opcode) {
  const WeirTarget *target = dispatch->target;
  const WeirInstructionInfo *info = &target->instructions[opcode];
  OpcodeEntry entry = {.combine = past_features(dispatch, tree_root(&target->program, WEIR_SET_COMBINE, opcode)),
                       .uniformity = past_features(dispatch, tree_root(&target->program, WEIR_SET_UNIFORMITY, opcode)),
                       .select = past_features(dispatch, tree_root(&target->program, WEIR_SET_SELECT, opcode))};
  const uint32_t others = WEIR_IS_TERMINATOR | WEIR_IS_VARIADIC_RESULTS;
  bool is_plain = !entry.uniformity && (info->properties & (WEIR_IS_GENERIC | others)) == WEIR_IS_GENERIC;
  entry.has_no_say = opcode == G_BR || (is_plain && !info->result_count);
  if (is_plain && info->result_count == 1 && info->operand_count <= WEIR_LEAST_ROOM && opcode != G_PHI &&
      takes_only_values_and_numbers(target, info))
    entry.plain_counts =
        (uint8_t)(info->properties & WEIR_IS_VARIADIC ? low_mask(WEIR_LEAST_ROOM + 1) : 1U << info->operand_count);
  return entry;
}

void weir_describe_operands(const Subtarget *subtarget, const WeirOperandInfo *declared, uint32_t count,
                            OperandEntry *entries) {
  for (uint32_t index = count, step = WEIR_MAX_OPERANDS; index--;) {
    uint32_t role = declared[index].role, wanted = role == WEIR_ROLE_CLASS ? declared[index].detail : 0;
    const WeirAlternative *first =
        role == WEIR_ROLE_CHOICE ? &subtarget->target->alternatives[declared[index].detail] : NULL;
    bool is_choice = first != NULL;
    if (first && !first->limits.count) wanted = first->register_class;
    entries[index] = (OperandEntry){narrowing_row(subtarget->target, subtarget->classes[wanted]),
                                    subtarget->classes[wanted], is_choice, (uint16_t)step};
    step = wanted || is_choice ? 1 : smaller(step + 1, UINT16_MAX);
  }
}

// ---- Classes

static void relate_classes(Dispatch *dispatch, const Subtarget *subtarget) {
  const WeirTarget *target = dispatch->target;
  const WeirClassInfo *classes = target->classes;
  uint32_t count = target->count.classes;
  for (uint32_t wanted = 1; wanted < count; wanted++) {
    uint8_t *row = dispatch->narrowed + narrowing_row(target, wanted);
    for (uint32_t usual = 1; usual < count; usual++) {
      row[usual] = common_class(target, usual, wanted);  // Of two with the same registers, a value keeps its own.
      bool is_alike = classes[usual].bank == classes[wanted].bank && classes[usual].bits == classes[wanted].bits;
      row[count + usual] = is_alike ? (uint8_t)wanted : 0;
    }
  }
  for (uint32_t type = 1; type < target->count.types; type++) {
    for (uint32_t bank = 1; bank < target->count.banks; bank++) {
      dispatch->default_classes[type][bank] = (uint8_t)weir_default_class(subtarget, bank, target->types[type]);
      dispatch->default_columns[type][bank] = (uint16_t)(count + dispatch->default_classes[type][bank]);
    }
  }
}

// ---- The whole

// Places the tables one after another from `start` on, and returns their size.
static size_t lay_out(Dispatch *dispatch, const WeirTarget *target, uintptr_t start) {
  size_t size = sizeof *dispatch;
  // NOLINTBEGIN(performance-no-int-to-ptr)
#define PLACE(field, bytes) (dispatch->field = (void *)(start + (size = (size + 63) & ~(size_t)63)), size += (bytes))
  PLACE(caches, sizeof(Caches));
  PLACE(slots, weir_slots_size(&target->program));
  PLACE(tree, target->program.tree_size * sizeof *dispatch->tree);
  PLACE(opcodes, dispatch->generic_end * sizeof *dispatch->opcodes);
  PLACE(operands, target->count.operands * sizeof *dispatch->operands);
  PLACE(meets_needs, target->count.extras);
  PLACE(narrowed, 2 * target->count.classes * target->count.classes);
  // NOLINTEND(performance-no-int-to-ptr)
  return size;
}

COLD OUT_OF_LINE Dispatch *make_dispatch(Context *context, const Subtarget *subtarget) {
  const WeirTarget *target = subtarget->target;
  Dispatch measured = {.generic_end = target->count.instructions};
  while (!(target->instructions[measured.generic_end - 1].properties & WEIR_IS_GENERIC)) measured.generic_end--;
  Dispatch *dispatch = weir_arena_keep(&context->arena, lay_out(&measured, target, 0));
  *dispatch = (Dispatch){.target = target, .features = subtarget->features, .generic_end = measured.generic_end};
  lay_out(dispatch, target, (uintptr_t)dispatch);
  weir_load_constants(dispatch->slots, &target->program);
  resolve_features(dispatch, &target->program);
  for (uint32_t opcode = 0; opcode < dispatch->generic_end; opcode++)
    dispatch->opcodes[opcode] = describe_opcode(dispatch, opcode);
  weir_describe_operands(subtarget, target->operands, target->count.operands, dispatch->operands);
  for (uint32_t index = 0; index < target->count.extras; index++)
    dispatch->meets_needs[index] = weir_meets_needs(subtarget, &target->extras[index]);
  relate_classes(dispatch, subtarget);
  return dispatch;
}

Dispatch *weir_open_dispatch(Context *context, const Subtarget *subtarget) {
  Dispatch *dispatch = weir_arena_kept(&context->arena);
  bool is_current = dispatch && dispatch->target == subtarget->target &&
                    !memcmp(&dispatch->features, &subtarget->features, sizeof(Features));
  return is_current ? dispatch : make_dispatch(context, subtarget);
}
