// The order in which probes are made and run.
#include "gen/check/walk.h"
#include "gen/compile/trees.h"
#include "gen/model/model.h"
#include "gen/probe/banking.h"
#include "gen/probe/domain.h"
#include "gen/probe/drafts.h"
#include "gen/probe/probes.h"
#include "gen/probe/shapes.h"
#include "gen/probe/survey.h"

enum { LARGEST_TELLING_IMMEDIATE = 255 };

// ---- Legal instructions

// All that the rules for banks and selection are likely to tell apart.
static uint64_t hash_form(const Function *probe, const Instruction *instruction) {
  const Memory *memory = &probe->memories.items[instruction->memory];
  uint64_t hash = hash_more(instruction->opcode, (uint64_t)weir_bits(memory->type) << 8 | (memory->ordering != 0));
  hash = hash_more(hash, instruction->memory && 8 * weir_memory_align(memory) < weir_bits(memory->type));
  for (uint32_t index = 0; index < instruction->operand_count && (instruction->opcode != G_CONSTANT || !index);
       index++) {
    Operand operand = instruction->operands[index];
    int64_t number = 0;
    bool is_telling = operand_kind(operand) == OPERAND_IMMEDIATE && instruction->opcode != G_SEXT_INREG &&
                      (uint64_t)integer_of(probe, operand) <= LARGEST_TELLING_IMMEDIATE;
    hash = hash_more(hash, is_telling ? operand : (uint64_t)type_of(probe, operand) << 8 | operand_kind(operand));
    if (index == instruction->operand_count - 1U && index && is_constant(probe, operand, &number)) hash++;
  }
  return hash;
}

static void keep_forms(Walk *walk, Function *probe, Memo *memo) {
  Arena *arena = walk->survey->arena;
  for (uint32_t block = 0; block < probe->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(probe, block)) {
      if (!has_property(probe, instruction, WEIR_IS_GENERIC)) continue;
      uint32_t *number = key_count(arena, &walk->form_numbers, hash_form(probe, instruction));
      if (!*number) {
        PUSH(arena, walk->forms,
             (Form){.example = copy_instruction(walk->examples, probe, instruction, (Reach){0, NULL, false})});
        *number = walk->forms.count;
        learn_banks(walk->survey, probe, instruction);
      }
      if (!has_key(&(Test){.keys = memo->forms}, *number - 1)) PUSH(arena, memo->forms, *number - 1);
    }
  }
}

// ---- Sparing the probes that another processor has answered

static void on_rule_tried(void *user, const Rewriter *rewriter, uint32_t set, uint32_t rule) {
  Walk *walk = user;
  add_features(&walk->consulted, &walk->opcode_features[rewriter->root->opcode]);
  walk->observer.rule_tried(walk->observer.user, rewriter, set, rule);
}

static void on_rule_applied(void *user, const Function *function, const Match *match) {
  const Instruction *root = match->root;
  Walk *walk = user;
  add_features(&walk->consulted, &walk->opcode_features[root->opcode]);
  if (match->set == WEIR_SET_LEGALIZE && walk->survey->domains[root->opcode].is_built)
    learn_case(walk->survey, function, root);
  walk->observer.rule_applied(walk->observer.user, function, match);
}

// Returns false if the memo holds for the configuration in hand, and otherwise starts it anew.
static bool start_memo(Walk *walk, Memo *memo) {
  const Features *features = &walk->survey->configuration->subtarget.features;
  if (memo->features && !features_differ(memo->features, features, &memo->consulted)) return false;
  *memo = (Memo){.features = features};
  walk->consulted = (Features){0};
  return true;
}

static void consult_needs(Walk *walk, const Function *probe) {
  for (uint32_t block = 0; block < probe->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(probe, block)) {
      WeirList needs = probe->target->extras[info_of(probe, instruction)->extras].needs;
      for (uint32_t index = 0; index < needs.count; index++) {
        uint32_t item = list_numbers(probe->target, needs)[index];
        if (item >= WEIR_FIRST_NEED) add_feature(&walk->consulted, (item - WEIR_FIRST_NEED) / 2);
      }
    }
  }
}

// ---- Probes

static void finish_probe(Walk *walk, const Function *draft, const Instruction *root, Function *probe, Stage failed,
                         bool is_sure) {
  const Instruction *culprit = probe->context->failure.instruction;
  if (failed)
    add_features(&walk->consulted, culprit ? &walk->opcode_features[culprit->opcode] : &walk->survey->relevant);
  consult_needs(walk, probe);
  walk->after_probe(walk->observer.user, draft, root, probe, failed, is_sure);
}

static bool has_survived(const Function *probe, uint32_t opcode) {
  for (uint32_t block = 0; block < probe->blocks.count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(probe, block)) {
      if (instruction->opcode == opcode && !instruction->depth) return true;
    }
  }
  return false;
}

static void legalize_case(Walk *walk, uint32_t opcode, Case *chosen, Memo *memo) {
  Survey *survey = walk->survey;
  Function *draft = new_probe(survey, &survey->drafting);
  const Instruction *root = draft_instruction(survey, draft, opcode, chosen, NULL, NULL);
  Function *probe = runnable_copy(survey, draft, root);
  bool is_well_formed = survey->configuration != survey->configurations.items || weir_verify_form(probe);
  if (!is_well_formed) chosen->is_ill_formed = true;
  Stage failed = is_well_formed ? run_probe(probe, STAGE_LEGALIZED) : STAGE_LEGALIZED;
  if (!failed) keep_forms(walk, probe, memo);
  if (!failed) chosen->is_legal |= has_survived(probe, opcode);
  finish_probe(walk, draft, root, probe, failed, survey->domains[opcode].is_stated);
  memo->consulted = walk->consulted;
}

static void select_draft(void *user, const Function *draft, const Instruction *root) {
  Walk *walk = user;
  Function *probe = runnable_copy(walk->survey, draft, root);
  Stage failed = run_probe(probe, STAGE_SELECTED);
  finish_probe(walk, draft, root, probe, failed, true);
}

// A target's own generic operations are probed only as its rules build them. Operations on lanes need several.
static bool is_probed(const Survey *survey, uint32_t opcode) {
  const Signature *signature = &survey->model->signatures.items[opcode];
  if (survey->domains[opcode].is_built || !(signature->properties & WEIR_IS_GENERIC)) return false;
  bool is_for_lanes = opcode >= G_FIRST_LANE && opcode <= G_MASK_RESTORE;
  return !is_for_lanes || survey->configuration->subtarget.lanes > 1;
}

void walk_domains(Walk *walk) {
  Survey *survey = walk->survey;
  for (uint32_t opcode = 0; opcode < survey->generic_count; opcode++) {
    for (uint32_t index = 0; is_probed(survey, opcode) && index < survey->domains[opcode].cases.count; index++) {
      Case *chosen = &survey->domains[opcode].cases.items[index];
      Memo *memo = &walk->case_memos[opcode][index];
      if (!chosen->is_ill_formed && start_memo(walk, memo)) legalize_case(walk, opcode, chosen, memo);
      FOR_EACH_ITEM (const uint32_t, form, memo->forms) walk->forms.items[*form].last_seen = survey->configuration;
    }
  }
  FOR_EACH_ITEM (Form, form, walk->forms) {
    if (form->last_seen != survey->configuration || !start_memo(walk, &form->memo)) continue;
    vary_banks(survey, walk->examples, form->example, select_draft, walk);
    form->memo.consulted = walk->consulted;
    add_features(&form->memo.consulted, &survey->settings);
  }
}

static bool is_legal_as_it_is(const Walk *walk, const Function *probe) {
  FOR_EACH_INSTRUCTION (instruction, block_at(probe, 0)) {
    if (has_property(probe, instruction, WEIR_IS_GENERIC) &&
        !counted(&walk->form_numbers, hash_form(probe, instruction)))
      return false;
  }
  return true;
}

// Combines take most of what some selection rules are for, but other selection rules may still build it.
static void skip_legalizing(Function *probe) {
  FOR_EACH_INSTRUCTION (instruction, block_at(probe, 0)) instruction->state |= STATE_LEGAL;
  probe->stage = STAGE_LEGALIZED;
}

void walk_to_rule(Walk *walk, const Rule *rule, bool is_daring) {
  Survey *survey = walk->survey;
  Function *draft = new_probe(survey, &survey->drafting);
  bool is_banked =
      is_daring && rule->set == WEIR_SET_SELECT &&
      (rule->opcode == COPY || rule->opcode == G_MASK_MERGE || (rule->opcode == G_CONSTANT && random_below(survey, 2)));
  const Instruction *root =
      is_banked ? draft_banked(survey, draft, rule) : draft_for_rule(survey, draft, rule, is_daring);
  Function *probe = root ? runnable_copy(survey, draft, root) : NULL;
  if (!probe || !weir_verify_form(probe)) return;
  if (is_daring && rule->set == WEIR_SET_SELECT && !random_below(survey, 4) && is_legal_as_it_is(walk, probe))
    skip_legalizing(probe);
  if (is_banked) probe->stage = STAGE_BANKED;
  Stage failed = run_probe(probe, STAGE_SELECTED);
  bool is_sure = true;
  FOR_EACH_INSTRUCTION (instruction, block_at(draft, 0))
    is_sure &= survey->domains[instruction->opcode].is_stated && is_probed(survey, instruction->opcode);
  finish_probe(walk, draft, root, probe, failed, is_sure);
}

void start_walk(Walk *walk) {
  Survey *survey = walk->survey;
  walk->keeping.arena.escape = survey->arena->escape;
  walk->examples = new_probe(survey, &walk->keeping);
  walk->case_memos = NEW_ARRAY(survey->arena, Memo *, survey->generic_count);
  for (uint32_t opcode = 0; opcode < survey->generic_count; opcode++)
    walk->case_memos[opcode] = NEW_ARRAY(survey->arena, Memo, survey->domains[opcode].cases.count);
  walk->opcode_features = NEW_ARRAY(survey->arena, Features, survey->target->count.instructions);
  FOR_EACH_ITEM (Rule *, rule, survey->model->program.candidates)
    add_features(&walk->opcode_features[(*rule)->opcode], &interest_of(survey, *rule)->features);
  survey->running.observer = (Observer){.rule_tried = on_rule_tried, .rule_applied = on_rule_applied, .user = walk};
}

void end_walk(Walk *walk) {
  walk->survey->running.observer = (Observer){0};
  weir_arena_free(&walk->keeping.arena);
}
