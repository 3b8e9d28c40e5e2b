#include "gen/prove/harness.h"

#include "gen/probe/drafts.h"
#include "gen/probe/probes.h"
#include "gen/prove/edges.h"
#include "gen/prove/forms.h"
#include "gen/prove/instance.h"
#include "runtime/select/constrain.h"
#include "sim/internal.h"

#define EXECUTOR (harness->executor)
#define RULE (harness->refiner->rule)

// The copy's values have the draft's numbers. Its inputs come from, and its results go to, instructions that say
// nothing.
static Instruction *open_copy(Harness *harness, uint32_t side) {
  Function *function = harness->functions[side] = new_probe(harness->survey, &harness->contexts[side]);
  Instruction *root = copy_draft(harness->refiner, function, harness->draft);
  const char *gap = instantiate(EXECUTOR->path, harness->survey, function, harness->level == LEVEL_COMBINED);
  if (gap) EXECUTOR->gap = gap;
  Builder first = {function, block_at(function, 0)->sentinel->next, 0, 0}, last = at_end(function);
  for (uint32_t index = 1; index < function->values.count; index++) {
    if (!function->values.items[index].definition)
      weir_emit(&first, FOREIGN_TARGET, 1, (Operand[]){value_operand(index)}, 1);
  }
  for (uint32_t index = 0; index < root->result_count; index++) {
    if (side || index >= 32 || !(EXECUTOR->unused_results >> index & 1))
      weir_emit(&last, FOREIGN_TARGET, 0, &root->operands[index], 1);
  }
  if (has_property(function, root, WEIR_IS_TERMINATOR)) add_probe_blocks(function, root);
  return root;
}

// ---- Whether the rule gets the draft

static int64_t dry_run(const Harness *harness, uint32_t set, Instruction *root, const Rule *sought) {
  EXECUTOR->is_dry = true;
  EXECUTOR->sought = sought;
  int64_t outcome = execute_rules(EXECUTOR, set, root);
  EXECUTOR->is_dry = false;
  EXECUTOR->sought = NULL;
  return outcome;
}

// What was never seen to be legal is made by rules that come after the legalizer.
static bool has_passed_legalizer(const Harness *harness, const Instruction *root) {
  Function *function = harness->functions[1];
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    const Shape *shape = find_shape(harness->refiner->catalog, WEIR_SET_LEGALIZE, function, instruction);
    if (!shape || !shape->is_legal || (instruction == root && !has_banks(RULE->set))) continue;
    if (dry_run(harness, WEIR_SET_LEGALIZE, instruction, NULL) < 0) return false;
    if (harness->level == LEVEL_COMBINED && dry_run(harness, WEIR_SET_COMBINE, instruction, NULL) != NO_RULE)
      return false;
  }
  return true;
}

// Each processor may get other forms of what only rules make.
static bool is_made_here(const Harness *harness, const Instruction *root) {
  const Shape *shape = find_shape(harness->refiner->catalog, RULE->set, harness->functions[1], root);
  const Survey *survey = harness->survey;
  bool is_own = !survey->model->signatures.items[root->opcode].record->location.source->is_library;
  if (!shape || !is_own || !survey->domains[root->opcode].is_built || shape->configurations & configuration_bit(survey))
    return true;
  add_features(&EXECUTOR->consulted, &survey->relevant);
  return false;
}

static bool comes_to_rule(const Harness *harness, Instruction *root) {
  bool is_action = RULE->set >= WEIR_BUILT_IN_SET_COUNT;
  if (!has_passed_legalizer(harness, root) || (harness->level == LEVEL_COMBINED && !is_made_here(harness, root)))
    return false;
  if (harness->level == LEVEL_COMBINED && !has_banks(RULE->set) && RULE->set != WEIR_SET_COMBINE &&
      dry_run(harness, WEIR_SET_COMBINE, root, NULL) != NO_RULE)
    return false;
  return dry_run(harness, is_action ? WEIR_SET_LEGALIZE : RULE->set, root, RULE) == COMES_TO_SOUGHT &&
         (!is_action || EXECUTOR->rewriter->slots[WEIR_SLOT_ARGUMENT] == harness->draft.argument);
}

// ---- Applying it

static void change_kinds(const Harness *harness, Instruction *instruction, OperandKind from, OperandKind to) {
  for (Operand *at = instruction->operands; at < instruction->operands + instruction->operand_count; at++) {
    Operand wide = (*at & ~(Operand)OPERAND_KIND) | OPERAND_WIDE;
    if (operand_kind(*at) == from && immediate_shadow(EXECUTOR->path, harness->functions[1], wide))
      *at = (*at & ~(Operand)OPERAND_KIND) | to;
  }
}

// The runtime would put the witness's number in a register for an immediate that is a term, so those are hidden.
static void constrain(const Harness *harness, Instruction *instruction) {
  change_kinds(harness, instruction, OPERAND_WIDE, OPERAND_SHUFFLE);
  weir_constrain(EXECUTOR->rewriter, instruction);
  change_kinds(harness, instruction, OPERAND_SHUFFLE, OPERAND_WIDE);
}

// As the selector does, from last to first. Returns the instruction to go on with.
static Instruction *finish_instruction(const Harness *harness, Instruction *at) {
  Function *function = harness->functions[1];
  Instruction *after = at->next;
  if (at->opcode == FOREIGN_TARGET) return at->previous;
  resolve_operands(function, at);
  if (is_dead(function, at)) {
    weir_erase(function, at);
  } else if (!is_unselected(function, at)) {
    if (at->opcode >= EXECUTOR->rewriter->dispatch->generic_end) constrain(harness, at);
  } else if (harness->level >= (at->opcode == G_CONSTANT ? LEVEL_COMBINED : LEVEL_NEIGHBOURS)) {
    if (at->depth > MAX_REWRITE_DEPTH || execute_rules(EXECUTOR, WEIR_SET_SELECT, at) != REWRITTEN)
      weir_fail_no_rule(function, at, WEIR_SET_SELECT);
    while (after->state & STATE_ERASED) after = after->next;
    return after->previous;
  }
  return at->previous;
}

typedef struct Applying {
  Harness *harness;
  Instruction *root;
  bool is_applied;
} Applying;

// What the simulator gets is the work of the runtime's own interpreter, unless that would know less of the draft.
static void apply_rule(void *argument) {
  Applying *applying = argument;
  Harness *harness = applying->harness;
  Function *function = harness->functions[1];
  Phase phase = RULE->set == WEIR_SET_SELECT  ? WHILE_SELECTING
                : RULE->set == WEIR_SET_ADAPT ? WHILE_ASSIGNING
                                              : WHILE_LEGALIZING;
  Rewriter *rewriter = EXECUTOR->rewriter = NEW(function->arena, Rewriter);
  *rewriter = weir_rewriter(function, &function->target->program, phase);
  rewriter->set = RULE->set;
  if (!passes_tests_on_path(EXECUTOR, RULE, applying->root)) return;
  if (harness->level >= LEVEL_GATED && !comes_to_rule(harness, applying->root)) return;
  rewriter->root = applying->root;
  rewriter->slots[WEIR_SLOT_ARGUMENT] = harness->draft.argument;
  bool is_real = EXECUTOR->path->is_concrete && !EXECUTOR->has_pretended;
  if ((is_real ? weir_try_rule(rewriter, RULE->leaf) : execute_rule(EXECUTOR, RULE, applying->root)) != REWRITTEN)
    return;
  EXECUTOR->needs_features = true;
  for (Instruction *at = block_at(function, 0)->sentinel->previous;
       RULE->set == WEIR_SET_SELECT && at->opcode != SENTINEL;)
    at = finish_instruction(harness, at);
  EXECUTOR->needs_features = false;
  applying->is_applied = true;
}

// ---- The whole

static void put_instructions(Buffer *out, Function *function) {
  FOR_EACH_INSTRUCTION (instruction, block_at(function, 0)) {
    if (instruction->opcode == FOREIGN_TARGET && instruction->result_count) continue;
    if (instruction->opcode != FOREIGN_TARGET) resolve_operands(function, instruction);
    put(out, "    ");
    if (instruction->opcode == FOREIGN_TARGET) put(out, "giving ");
    if (instruction->opcode == FOREIGN_TARGET) put_operand(out, function, resolve(function, instruction->operands[0]));
    if (instruction->opcode != FOREIGN_TARGET) put_instruction(out, function, instruction);
    put(out, "\n");
  }
}

static Function *load_function(void *user, Text symbol) { return weir_text_is(symbol, "@probe") ? user : NULL; }

static int64_t find_meaning(void *user, Rewriter *rewriter, Instruction *root) {
  Executor *executor = user;
  executor->rewriter = rewriter;
  executor->drafted = 0;
  rewriter->set = WEIR_SET_MEANING;
  return execute_rules(executor, WEIR_SET_MEANING, root);
}

bool build_harness(Harness *harness) {
  Applying applying = {harness, open_copy(harness, 1), false};
  EXECUTOR->drafted = harness->functions[1]->values.count;
  EXECUTOR->knowledge.count = EXECUTOR->unused_results = 0;
  EXECUTOR->is_dry = EXECUTOR->needs_features = false;
  EXECUTOR->sought = NULL;
  if (harness->listing) put_instructions(harness->listing, harness->functions[1]);
  harness->has_failed = !weir_guard(&harness->contexts[1], apply_rule, &applying);
  if (!applying.is_applied) return false;
  if (harness->listing) put(harness->listing, "  into\n");
  if (harness->listing) put_instructions(harness->listing, harness->functions[1]);
  if (RULE->set == WEIR_SET_SELECT) separate_forms(EXECUTOR->rewriter);
  Instruction *root = open_copy(harness, 0);
  state_assumptions(harness, root);
  for (uint32_t side = 0; side < 2; side++) close_edges(harness, side);
  for (uint32_t side = 0; side < 2; side++) {
    harness->modules[side] = (Module){&harness->survey->model->meanings,
                                      load_function,
                                      harness->functions[side],
                                      harness->functions[side]->arena,
                                      {0},
                                      EXECUTOR->path->is_concrete ? NULL : find_meaning,
                                      EXECUTOR};
  }
  return true;
}

const Lifted *lifted_side(Harness *harness, uint32_t side) {
  return weir_lifted(&harness->modules[side], weir_text("@probe"));
}
