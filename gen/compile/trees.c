// Puts each opcode's rules in their order of precedence, and builds its decision tree.
//
// The tree for a list of candidates makes a test that the first still needs, and goes on with those that each outcome
// leaves. Equal subtrees are stored once.
#include <stdlib.h>

#include "gen/compile/trees.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"

enum { MAX_TESTS = 64, MAX_TREE_DEPTH = 2 * WEIR_MAX_FEATURES };
#define OTHERWISE UINT32_MAX

typedef struct Candidate {
  Rule *rule;
  uint64_t untested;  // a bit for each of its tests
} Candidate;

typedef ARRAY(Candidate) Candidates;

typedef struct TreeBuilder {
  Model *model;
  ProgramBuilder *program;
  Rule **rules;
  uint32_t count;
  uint32_t *roots;  // of the set, by opcode
  uint32_t depth;   // of the switches above the node in hand
} TreeBuilder;

// ---- Precedence

bool has_key(const Test *test, uint32_t key) {
  FOR_EACH_ITEM (const uint32_t, at, test->keys) {
    if (*at == key) return true;
  }
  return false;
}

const Test *find_test(const Rule *rule, const Test *like) {
  FOR_EACH_ITEM (const Test, test, rule->tests) {
    if (test->node == like->node && test->place == like->place) return test;
  }
  return NULL;
}

static bool has_condition(const Rule *rule, const Condition *condition) {
  FOR_EACH_ITEM (const Condition, at, rule->conditions) {
    if (at->key == condition->key && at->is_negated == condition->is_negated) return true;
  }
  return false;
}

bool is_within(const Rule *a, const Rule *b) {
  FOR_EACH_ITEM (const Test, wide, b->tests) {
    const Test *narrow = find_test(a, wide);
    if (!narrow) return false;
    FOR_EACH_ITEM (const uint32_t, key, narrow->keys) {
      if (!has_key(wide, *key)) return false;
    }
  }
  FOR_EACH_ITEM (const Condition, condition, b->conditions) {
    if (!has_condition(a, condition)) return false;
  }
  return true;
}

bool precedes(const Rule *a, const Rule *b) {
  if (a->clause->priority != b->clause->priority) return a->clause->priority > b->clause->priority;
  if (a->clause->group && a->clause->group == b->clause->group) return a->sequence < b->sequence;
  return is_within(a, b) && !is_within(b, a);
}

// Takes the earliest rule that no other precedes, again and again.
static void order_rules(const TreeBuilder *builder) {
  Rule **rules = builder->rules;
  uint32_t *waiting = NEW_ARRAY(builder->model->arena, uint32_t, builder->count);
  spend(builder->model->generator, rules[0]->location, (uint64_t)builder->count * builder->count / 256);
  for (uint32_t pair = 0; pair < builder->count * builder->count; pair++) {
    waiting[pair % builder->count] += precedes(rules[pair / builder->count], rules[pair % builder->count]);
  }
  for (uint32_t done = 0; done < builder->count; done++) {
    uint32_t next = done;
    while (next < builder->count && waiting[next]) next++;
    if (next == builder->count)
      fail(builder->model->generator, rules[done]->location,
           "an 'ordered' block puts a rule before a narrower one, and another rule lies between the two");
    Rule *chosen = rules[next];
    memmove(rules + done + 1, rules + done, (next - done) * sizeof(Rule *));
    memmove(waiting + done + 1, waiting + done, (next - done) * sizeof *waiting);
    rules[done] = chosen;
    for (uint32_t later = done + 1; later < builder->count; later++) waiting[later] -= precedes(chosen, rules[later]);
  }
}

// ---- Trees

static uint32_t add_node(const TreeBuilder *builder, const uint32_t *words, uint32_t count) {
  ProgramBuilder *program = builder->program;
  uint32_t start = program->tree.count;
  for (uint32_t index = 0; index < count; index++) PUSH(builder->model->arena, program->tree, words[index]);
  SHARE_TAIL(builder->model->arena, &program->tree_spans, program->tree, start, start);
  return start;
}

static bool is_certain(const Candidate *candidate) { return !candidate->untested && !candidate->rule->may_reject; }

// The candidates that are left if the test finds the key. Those after one that is certain can never be reached.
static Candidates narrowed(const TreeBuilder *builder, Candidates candidates, const Test *asked, uint32_t key) {
  Candidates left = {0};
  RESERVE(builder->model->arena, left, candidates.count);
  FOR_EACH_ITEM (const Candidate, candidate, candidates) {
    const Test *test = find_test(candidate->rule, asked);
    if (test && !has_key(test, key)) continue;
    uint64_t bit = test ? UINT64_C(1) << (test - candidate->rule->tests.items) : 0;
    left.items[left.count++] = (Candidate){candidate->rule, candidate->untested & ~bit};
    if (is_certain(&left.items[left.count - 1])) break;
  }
  return left;
}

static int compare_keys(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static Numbers keys_asked(const TreeBuilder *builder, Candidates candidates, const Test *asked) {
  Test all = {0};
  FOR_EACH_ITEM (const Candidate, candidate, candidates) {
    const Test *test = find_test(candidate->rule, asked);
    for (uint32_t index = 0; test && index < test->keys.count; index++) {
      if (!has_key(&all, test->keys.items[index])) PUSH(builder->model->arena, all.keys, test->keys.items[index]);
    }
  }
  if (all.keys.count) qsort(all.keys.items, all.keys.count, sizeof(uint32_t), compare_keys);
  return all.keys;
}

// The top byte of a switch.
static uint32_t fixed_operand(const TreeBuilder *builder, const Test *test) {
  const Signature *root = &builder->model->signatures.items[builder->rules[0]->opcode];
  uint32_t operand = (test->place >> 1) + (test->place & 1 ? root->result_count : 0);
  bool moves = test->place && root->properties & WEIR_IS_VARIADIC_RESULTS;
  return test->node == WEIR_NODE_FEATURE || moves || operand >= WEIR_LEAST_ROOM ? 0 : 1 + operand;
}

static uint32_t build_node(const TreeBuilder *builder, Candidates candidates);

static bool are_equal(Candidates a, Candidates b) {
  return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

// NOLINTNEXTLINE(misc-no-recursion): each level makes a test or drops a rule.
static uint32_t build_switch(const TreeBuilder *builder, Candidates candidates, const Test *asked) {
  Arena *arena = builder->model->arena;
  Numbers keys = keys_asked(builder, candidates, asked), words = {0};
  Candidates previous = narrowed(builder, candidates, asked, OTHERWISE);
  uint32_t otherwise = build_node(builder, previous), target = otherwise, count = 0;
  bool is_sparse = asked->node == WEIR_NODE_DEFINITION;
  for (uint32_t index = 0; index < WEIR_FIRST_TARGET; index++)
    PUSH(arena, words, index == WEIR_OTHERWISE ? otherwise : 0);
  FOR_EACH_ITEM (const uint32_t, key, keys) {
    Candidates left = narrowed(builder, candidates, asked, *key);
    if (!are_equal(left, previous)) target = build_node(builder, left);
    previous = left;
    if (target == otherwise) continue;
    if (!is_sparse && !count) words.items[WEIR_LOWEST_KEY] = *key;
    for (; !is_sparse && words.items[WEIR_LOWEST_KEY] + count < *key; count++) PUSH(arena, words, otherwise);
    if (is_sparse) PUSH(arena, words, *key);
    if (is_sparse) words.items[WEIR_FILTER] |= weir_filter_bit(*key);
    PUSH(arena, words, target);
    count++;
  }
  words.items[WEIR_HEAD] = weir_node_head(asked->node, asked->place, fixed_operand(builder, asked));
  words.items[WEIR_COUNT] = count;
  return count ? add_node(builder, words.items, words.count) : otherwise;
}

// What follows the rules that are tried in turn: a switch, an answer, or nothing.
static uint32_t build_ending(const TreeBuilder *builder, Candidates candidates) {  // NOLINT(misc-no-recursion)
  if (!candidates.count) return 0;
  const Candidate *first = &candidates.items[0];
  Rule *rule = first->rule;
  spend(builder->model->generator, rule->location, 1 + candidates.count / 16);
  if (first->untested) {
    TreeBuilder deeper = *builder;
    if (++deeper.depth > MAX_TREE_DEPTH)
      fail(builder->model->generator, rule->location, "the rules for one opcode test more than %d things",
           MAX_TREE_DEPTH);
    return build_switch(&deeper, candidates, &rule->tests.items[trailing_zeros(first->untested)]);
  }
  rule->is_reached = true;
  return add_node(builder, (uint32_t[]){WEIR_NODE_ANSWER, rule->index, (uint32_t)rule->answer}, 3);
}

// The first candidates that need no more tests become a chain of TRY nodes, which is built from its end.
static uint32_t build_node(const TreeBuilder *builder, Candidates candidates) {  // NOLINT(misc-no-recursion)
  uint32_t tried = 0;
  bool goes_on = true;
  for (; goes_on && tried < candidates.count; tried++) {
    const Candidate *candidate = &candidates.items[tried];
    if (candidate->untested || candidate->rule->answer >= 0) break;
    goes_on = candidate->rule->may_reject;
  }
  bool has_rest = goes_on && tried < candidates.count;
  uint32_t node =
      has_rest ? build_ending(builder, (Candidates){candidates.items + tried, candidates.count - tried, 0}) : 0;
  while (tried--) {
    Rule *rule = candidates.items[tried].rule;
    spend(builder->model->generator, rule->location, 1);
    rule->is_reached = true;
    node = add_node(builder, (uint32_t[]){rule->leaf[WEIR_HEAD], rule->index, node, rule->leaf[WEIR_CODE]}, 4);
  }
  return node;
}

static void build_root(void *argument) {
  const TreeBuilder *builder = argument;
  Candidates candidates = {0};
  order_rules(builder);
  for (uint32_t index = 0; index < builder->count; index++) {
    Rule *rule = builder->rules[index];
    if (rule->tests.count > MAX_TESTS)
      fail(builder->model->generator, rule->location, "a rule makes at most %d tests", MAX_TESTS);
    PUSH(builder->model->arena, candidates, (Candidate){rule, low_mask(rule->tests.count)});
  }
  builder->roots[builder->rules[0]->opcode] = build_node(builder, candidates);
}

static void add_pages(Model *model, ProgramBuilder *program, WeirRuleSet *set, const uint32_t *roots, uint32_t count) {
  set->first_page = program->pages.count;
  set->page_count = count / WEIR_PAGE_SIZE;
  for (uint32_t opcode = 0; opcode < count;) {
    uint32_t start = program->roots.count;
    for (uint32_t index = 0; index < WEIR_PAGE_SIZE; index++, opcode++)
      PUSH(model->arena, program->roots, roots[opcode]);
    SHARE_TAIL(model->arena, &program->page_spans, program->roots, start, start);
    PUSH(model->arena, program->pages, start);
  }
}

// The rules are those of one set, by opcode.
static void build_set(Model *model, ProgramBuilder *program, Rule **rules, uint32_t total) {
  uint32_t count = (rules[total - 1]->opcode / WEIR_PAGE_SIZE + 1) * WEIR_PAGE_SIZE;
  uint32_t *roots = NEW_ARRAY(model->arena, uint32_t, count);
  for (uint32_t start = 0, end = 0; start < total; start = end) {
    while (end < total && rules[end]->opcode == rules[start]->opcode) end++;
    attempt(model->generator, build_root, &(TreeBuilder){model, program, rules + start, end - start, roots, 0});
  }
  add_pages(model, program, &program->sets.items[rules[0]->set], roots, count);
}

static int compare_rules(const void *first, const void *second) {
  const Rule *a = *(Rule *const *)first, *b = *(Rule *const *)second;
  if (a->set != b->set) return a->set < b->set ? -1 : 1;
  if (a->opcode != b->opcode) return a->opcode < b->opcode ? -1 : 1;
  if (a->is_swapped != b->is_swapped) return a->is_swapped - b->is_swapped;
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void build_trees(Model *model, ProgramBuilder *program) {
  Rule **rules = program->candidates.items;
  uint32_t total = program->candidates.count;
  PUSH(model->arena, program->tree, 0);
  if (total) qsort(rules, total, sizeof(Rule *), compare_rules);
  for (uint32_t start = 0, end = 0; start < total; start = end) {
    while (end < total && rules[end]->set == rules[start]->set) end++;
    build_set(model, program, rules + start, end - start);
  }
}

// The first that is not before those of the set and the opcode.
static uint32_t first_rule_from(const ProgramBuilder *program, uint32_t set, uint32_t opcode) {
  uint32_t low = 0;
  for (uint32_t high = program->candidates.count; low < high;) {
    const Rule *middle = program->candidates.items[(low + high) / 2];
    if (middle->set < set || (middle->set == set && middle->opcode < opcode)) {
      low = (low + high) / 2 + 1;
    } else {
      high = (low + high) / 2;
    }
  }
  return low;
}

Rules rules_of_opcode(const ProgramBuilder *program, uint32_t set, uint32_t opcode) {
  uint32_t first = first_rule_from(program, set, opcode), count = first_rule_from(program, set, opcode + 1) - first;
  return (Rules){count ? program->candidates.items + first : NULL, count, count};
}
