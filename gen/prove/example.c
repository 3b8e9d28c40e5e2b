#include "gen/prove/example.h"

#include "gen/probe/drafts.h"
#include "gen/prove/instance.h"
#include "gen/prove/queries.h"
#include "sim/internal.h"

enum { MOST_WORDS = WEIR_MAX_SCALAR_BITS / 64 + 1 };

// Each of the words has 32 bits, and above them their undefined bits.
static void put_value(Buffer *out, const uint64_t *words, uint32_t width) {
  uint64_t bits[MOST_WORDS] = {0}, undefined[MOST_WORDS] = {0};
  width = smaller(width, WEIR_MAX_SCALAR_BITS);
  for (uint32_t word = 0; 32 * word < width; word++) {
    bits[word / 2] |= (words[word] & UINT32_MAX) << word % 2 * 32;
    undefined[word / 2] |= words[word] >> 32 << word % 2 * 32;
  }
  weir_put_bits(out, bits, undefined, width);
}

static void put_answers(Buffer *out, const Harness *harness) {
  Path *path = harness->executor->path;
  const WeirTarget *target = harness->survey->target;
  FOR_EACH_ITEM (const Knowledge, knowledge, harness->executor->knowledge) {
    weir_put_format(out, knowledge->is_of_signs ? "  if %%%u.sign_bits is %llu\n" : "  if %%%u.known_zeros is 0x%llx\n",
                    knowledge->value - 1, (unsigned long long)witnessed(path, knowledge->answer));
  }
  FOR_EACH_ITEM (const Assignment, assignment, path->fork.witness) {
    uint32_t fact = (uint32_t)(assignment->name >> 24);
    if (assignment->name == input_name(INPUT_FACT, fact, 0) && assignment->value)
      weir_put_format(out, "  if the fact %s is %llu\n", target_string(target, target->facts[fact].name),
                      (unsigned long long)witnessed(path, initial_fact(path, target, fact)));
  }
}

static void put_given_inputs(Buffer *out, const Harness *harness, const Function *draft) {
  for (uint32_t index = 1; index < draft->values.count && harness->has_registers; index++) {
    uint64_t bits[MOST_WORDS] = {0}, undefined[MOST_WORDS] = {0};
    uint32_t width = smaller(weir_bits(draft->values.items[index].type), WEIR_MAX_SCALAR_BITS);
    if (draft->values.items[index].definition) continue;
    for (uint32_t word = 0; 64 * word < width; word++)
      bits[word] = value_in(&harness->executor->path->fork.witness, input_name(INPUT_REGISTER, index, word));
    weir_put_format(out, "  if %%%u is ", index - 1);
    weir_put_bits(out, bits, undefined, width);
    put(out, "\n");
  }
}

// Whether the words are those of the harness's own effect: a block, the inputs and the results.
static bool is_last_effect(const Comparison *comparison, const Function *draft, const Instruction *root) {
  uint32_t count = 1;
  for (const Value *value = draft->values.items + 1; value < draft->values.items + draft->values.count; value++)
    count += !value->definition || value->definition == root ? (weir_bits(value->type) + 31) / 32 : 0;
  return comparison->words[0].count == count && comparison->words[1].count == count;
}

static void put_words(Buffer *out, const Comparison *comparison, const Function *draft, const Instruction *root) {
  const uint64_t *expected = comparison->words[0].items, *actual = comparison->words[1].items;
  for (uint32_t index = 1, at = 1; index < draft->values.count; index++) {
    const Value *value = &draft->values.items[index];
    if (value->definition && value->definition != root) continue;
    weir_put_format(out, "  %s %%%u %s ", value->definition ? "then" : "if", index - 1,
                    value->definition ? "should be" : "is");
    put_value(out, expected + at, weir_bits(value->type));
    if (value->definition) put(out, ", and is ");
    if (value->definition) put_value(out, actual + at, weir_bits(value->type));
    put(out, "\n");
    at += (weir_bits(value->type) + 31) / 32;
  }
  if (expected[0] != actual[0])
    weir_put_format(out, "  then it should go to bb.%u, and goes to bb.%u\n", (uint32_t)expected[0],
                    (uint32_t)actual[0]);
}

void put_counter_example(Buffer *out, const Harness *harness, const Comparison *comparison, const char *fault) {
  Function *draft = new_probe(harness->survey, &harness->survey->drafting);
  const Instruction *root = copy_draft(harness->refiner, draft, harness->draft);
  put_answers(out, harness);
  if (!fault && is_last_effect(comparison, draft, root)) {
    put_words(out, comparison, draft, root);
    return;
  }
  put_given_inputs(out, harness, draft);
  if (fault) weir_put_format(out, "  then %s\n", fault);
  if (!fault) put_text(out, buffer_text(comparison->report));
}
