// The banks that values of each type can be in, and drafts with their inputs in all of them.
#include "gen/probe/banking.h"
#include "gen/probe/drafts.h"
#include "gen/probe/probes.h"
#include "gen/probe/survey.h"

// Where an input comes from, besides a bank. The last is a flag on a bank that has no uniform form: such a bank holds
// uniform values too.
enum { FROM_CONSTANT = WEIR_MAX_BANKS + 1, FROM_UNDEFINED, AS_UNIFORM = 0x40 };
enum { MOST_COMBINATIONS = 36, MAX_VARIED = 24, VARIED_PARTS = 2 };

// An input, or the result on a machine with one lane, whose users may ask for a bank.
typedef struct Varied {
  uint32_t value;
  uint32_t count, chosen;
  uint8_t sources[2 * WEIR_MAX_BANKS];
  uint8_t other_source;  // an instruction that is made anew in whichever bank is asked for, or 0
} Varied;

typedef struct Variation {
  Survey *survey;
  const Function *function;
  const Instruction *legal;
  DraftVisitor *visit;
  void *user;
  uint32_t count;
  Varied varied[MAX_VARIED];
} Variation;

// ---- Learning

static uint32_t lowest_bit(uint32_t bits) { return bits & (0 - bits); }

static uint32_t result_banks(const WeirTarget *target, int64_t first, uint32_t result) {
  uint32_t banks = 0;
  for (const WeirMapping *mapping = first < 0 ? NULL : &target->mappings[first]; mapping;
       mapping = mapping->is_last ? NULL : mapping + 1) {
    if (!mapping->result_count) continue;
    banks |=
        lowest_bit(target->mapping_entries[mapping->first_entry + smaller(result, mapping->result_count - 1)].banks);
  }
  return banks;
}

typedef struct Question {
  Function *probe;
  Instruction *legal;
  int64_t first_mapping;
} Question;

static void ask_for_mapping(void *argument) {
  Question *question = argument;
  Rewriter rewriter = weir_rewriter(question->probe, &question->probe->target->program, WHILE_ASSIGNING);
  rewriter.observer = NULL;
  question->first_mapping = apply_rules(&rewriter, WEIR_SET_ASSIGN, question->legal);
}

static int64_t first_mapping(Function *probe, Instruction *legal) {
  Question question = {probe, legal, NO_RULE};
  weir_guard(probe->context, ask_for_mapping, &question);
  return question.first_mapping;
}

void learn_banks(Survey *survey, Function *probe, Instruction *legal) {
  int64_t first = first_mapping(probe, legal);
  for (uint32_t index = 0; index < legal->result_count; index++) {
    if (!is_value(legal->operands[index])) continue;
    uint32_t *known = &survey->banks.by_type[value_of(probe, legal->operands[index])->type_index];
    for (uint32_t banks = result_banks(survey->target, first, index); banks; banks &= banks - 1) {
      const WeirBankInfo *bank = &survey->target->banks[trailing_zeros(banks)];
      if (bank->holds != WEIR_HOLDS_LANE_MASK || type_of(probe, legal->operands[index]) == weir_scalar(1))
        *known |= 1U << trailing_zeros(banks) | 1U << bank->uniform_form;
    }
  }
}

uint32_t banks_of_type(const Survey *survey, WeirType type) {
  const WeirTarget *target = survey->target;
  uint32_t index = named_type_index(target, is_register_type(target, type) ? type : weir_scalar(target->word_bits));
  return survey->banks.by_type[index] ? survey->banks.by_type[index] : 1U << 1;
}

uint32_t uniform_source(const WeirTarget *target, uint32_t bank) {
  const WeirBankInfo *info = &target->banks[bank];
  for (uint32_t source = 1; source < target->count.banks && !info->is_uniform && info->uniform_form == bank; source++) {
    if (target->banks[source].is_uniform && !target->banks[source].holds == !info->holds &&
        crossing_between(target, source, bank)->kind != WEIR_IMPOSSIBLE)
      return source;
  }
  return 0;
}

// ---- Varying

static Instruction *start_draft(const Variation *variation, Function **draft) {
  *draft = new_probe(variation->survey, &variation->survey->drafting);
  return copy_instruction(*draft, variation->function, variation->legal, (Reach){0, NULL, false});
}

static void visit_chosen(const Variation *variation) {
  Function *draft = NULL;
  const Instruction *root = start_draft(variation, &draft);
  Builder first = {draft, block_at(draft, 0)->sentinel->next, 0, 0};
  for (const Varied *varied = variation->varied; varied < variation->varied + variation->count; varied++) {
    uint32_t source = varied->sources[varied->chosen];
    Operand operands[] = {value_operand(varied->value), small_immediate(-1)};
    if (source == FROM_CONSTANT) weir_emit(&first, G_CONSTANT, 1, operands, 2);
    if (source == FROM_UNDEFINED) weir_emit(&first, G_IMPLICIT_DEF, 1, operands, 1);
    if (source % AS_UNIFORM < FROM_CONSTANT) draft->values.items[varied->value].bank = source % AS_UNIFORM;
    if (source & AS_UNIFORM) draft->values.items[varied->value].flags = VALUE_ALWAYS_UNIFORM;
  }
  variation->visit(variation->user, draft, root);
}

static Varied *add_varied(Variation *variation, uint32_t value, uint32_t banks) {
  Varied *varied = &variation->varied[variation->count++];
  *varied = (Varied){.value = value};
  for (uint32_t rest = banks; rest; rest &= rest - 1) varied->sources[varied->count++] = (uint8_t)trailing_zeros(rest);
  for (; banks && variation->survey->configuration->subtarget.lanes > 1; banks &= banks - 1) {
    uint32_t bank = trailing_zeros(banks);
    if (uniform_source(variation->survey->target, bank))
      varied->sources[varied->count++] = (uint8_t)(bank | AS_UNIFORM);
  }
  return varied;
}

// Returns the number of combinations of banks.
static uint64_t find_varied(Variation *variation) {
  Function *draft = NULL;
  Instruction *root = start_draft(variation, &draft);
  uint64_t combinations = 1;
  uint32_t most = root->opcode >= G_MERGE_VALUES && root->opcode <= G_JOIN ? VARIED_PARTS : MAX_VARIED - 1;
  for (uint32_t index = 1; index < draft->values.count && variation->count < most; index++) {
    const Value *value = &draft->values.items[index];
    if (value->definition) continue;
    Varied *input = add_varied(variation, index, banks_of_type(variation->survey, value->type));
    input->other_source = weir_is_scalar(value->type) && weir_bits(value->type) <= 64 ? FROM_CONSTANT : FROM_UNDEFINED;
    combinations *= input->count;
  }
  uint32_t banks = draft->subtarget->lanes == 1 && root->result_count == 1
                       ? result_banks(draft->target, first_mapping(draft, root), 0)
                       : 0;
  if (banks & (banks - 1)) combinations *= add_varied(variation, operand_index(root->operands[0]), banks)->count;
  return combinations;
}

static void visit_all(Variation *variation, uint64_t combinations) {
  for (uint64_t number = 0; number < combinations; number++) {
    for (uint64_t index = 0, rest = number; index < variation->count; rest /= variation->varied[index++].count)
      variation->varied[index].chosen = (uint32_t)(rest % variation->varied[index].count);
    visit_chosen(variation);
  }
}

// Puts all in the same place among their banks.
static void choose_place(Variation *variation, uint32_t place) {
  for (uint32_t index = 0; index < variation->count; index++)
    variation->varied[index].chosen = smaller(place, variation->varied[index].count - 1);
}

// Leaves the others as they are.
static void visit_with_source(Variation *variation, Varied *varied, uint32_t source) {
  uint8_t usual = varied->sources[varied->chosen];
  varied->sources[varied->chosen] = (uint8_t)source;
  if (source != usual) visit_chosen(variation);
  varied->sources[varied->chosen] = usual;
}

// Whether this processor has not yet had an instruction with this opcode and these types.
static bool is_first_of_its_types(Survey *survey, const Function *function, const Instruction *legal) {
  uint64_t key = hash_more((uintptr_t)survey->configuration, legal->opcode);
  for (uint32_t index = 0; index < legal->operand_count; index++)
    key = hash_more(key, type_of(function, legal->operands[index]));
  return !count_key(survey->arena, &survey->varied, key);
}

// Where there are too many combinations, one input at a time differs from the rest. An instruction that differs from an
// earlier one only in its immediates is then spared even that.
void vary_banks(Survey *survey, const Function *function, const Instruction *legal, DraftVisitor *visit, void *user) {
  Variation variation = {survey, function, legal, visit, user, 0, {{0}}};
  uint64_t combinations = find_varied(&variation);
  if (combinations <= MOST_COMBINATIONS) visit_all(&variation, combinations);
  bool is_spared = combinations > MOST_COMBINATIONS && !is_first_of_its_types(survey, function, legal);
  for (uint32_t place = 0; place < 2; place++) {
    choose_place(&variation, place);
    if (combinations > MOST_COMBINATIONS) visit_chosen(&variation);
    for (Varied *varied = variation.varied; varied < variation.varied + variation.count && !is_spared; varied++) {
      for (uint32_t index = 0; combinations > MOST_COMBINATIONS && index < varied->count; index++)
        visit_with_source(&variation, varied, varied->sources[index]);
      if (varied->other_source) visit_with_source(&variation, varied, varied->other_source);
    }
  }
}
