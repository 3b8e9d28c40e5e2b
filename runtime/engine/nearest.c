#include "runtime/engine/nearest.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/engine/interpreter.h"

enum { MOST_MISSES = 3, MOST_CHOICES_SHOWN = 6 };

// A way through the tree that takes some wrong turns.
typedef struct Detour {
  uint32_t misses;
  const uint32_t *node;  // of the first wrong turn
  uint32_t taken;        // the subtree that it leads to
} Detour;

typedef struct Search {
  Rewriter rewriter;
  uint32_t set, allowed_misses;
  NearRules *nearest;
} Search;

__attribute__((format(printf, 2, 3))) static void add_words(NearRule *rule, const char *format, ...) {
  size_t length = strlen(rule->failure);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(rule->failure + length, sizeof rule->failure - length, format, arguments);
  va_end(arguments);
}

// ---- Saying what has failed

static void add_key(NearRule *rule, const WeirTarget *target, uint32_t kind, uint32_t key) {
  if (kind == WEIR_NODE_TYPE) {
    WeirType type = target->types[key];
    if (weir_is_vector(type)) add_words(rule, "v%u", weir_length(type));
    if (weir_space(type) < 0) add_words(rule, "s%u", weir_element_bits(type));
    if (weir_space(type) >= 0) add_words(rule, "p%d", weir_space(type));
  } else if (kind == WEIR_NODE_IMMEDIATE) {
    add_words(rule, "%u", key);
  } else {
    add_words(rule, "%s",
              target_string(target, kind == WEIR_NODE_BANK ? target->banks[key].name : target->instructions[key].name));
  }
}

static void describe_turn(NearRule *rule, const Rewriter *rewriter, Detour detour) {
  const Function *function = rewriter->function;
  static const char *const verbs[] = {[WEIR_NODE_TYPE] = "have type",
                                      [WEIR_NODE_BANK] = "be in bank",
                                      [WEIR_NODE_IMMEDIATE] = "be",
                                      [WEIR_NODE_DEFINITION] = "come from"};
  const uint32_t *node = detour.node, kind = weir_node_kind(node), place = weir_node_place(node);
  if (kind == WEIR_NODE_FEATURE) {
    add_words(rule, "needs feature %s to be %s",
              target_string(function->target, function->target->features[place].name),
              has_feature(&function->subtarget->features, place) ? "off" : "on");
    return;
  }
  add_words(rule, "needs %s %u to %s ", place & 1 ? "input" : "result", place >> 1, verbs[kind]);
  for (uint32_t index = 0, shown = 0; index < node[WEIR_COUNT] && shown <= MOST_CHOICES_SHOWN; index++) {
    if (weir_branch_target(node, index) != detour.taken) continue;
    add_words(rule, "%s%s", shown ? " or " : "", shown == MOST_CHOICES_SHOWN ? "..." : "");
    if (shown++ < MOST_CHOICES_SHOWN) add_key(rule, function->target, kind, weir_branch_key(node, index));
  }
  // An instruction's text shows a value's class once it has one, and two banks may share a class.
  uint32_t bank = kind == WEIR_NODE_BANK ? (uint32_t)weir_tested_key(rewriter, kind, place) : 0;
  if (bank) add_words(rule, ", not %s", target_string(function->target, function->target->banks[bank].name));
}

// A rule that has rejected once does so again, and before it changes anything.
static void describe_rejection(NearRule *rule, Search *search, const uint32_t *leaf) {
  Rewriter *rewriter = &search->rewriter;
  const WeirTarget *target = rewriter->function->target;
  rewriter->rejection = rewriter->action = 0;
  if (weir_node_kind(leaf) == WEIR_NODE_TRY) weir_try_rule(rewriter, leaf);
  if (rewriter->action) {
    add_words(rule, "applies '%s', which has no rule for this",
              target_string(target, target->program.sets[rewriter->action].name));
  } else {
    add_words(rule, "fails on: %s", target_string(target, rewriter->rejection));
  }
}

// ---- The search

static void add_rule(Search *search, const uint32_t *leaf, Detour detour) {
  const Function *function = search->rewriter.function;
  const WeirRule *found = &function->target->program.rules[leaf[WEIR_RULE]];
  NearRules *nearest = search->nearest;
  NearRule rule = {rule_file(function->target, found), found->line, ""};
  for (uint32_t earlier = 0; earlier < nearest->count; earlier++) {
    if (nearest->items[earlier].file == rule.file && nearest->items[earlier].line == rule.line) return;
  }
  if (detour.misses) describe_turn(&rule, &search->rewriter, detour);
  if (!detour.misses) describe_rejection(&rule, search, leaf);
  nearest->items[nearest->count++] = rule;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a tree, which the description decides.
COLD static void explore(Search *search, uint32_t offset, Detour detour) {
  const uint32_t *tree = search->rewriter.program->tree, *node = tree + offset;
  for (; node != tree && weir_is_leaf(node) && search->nearest->count < MAX_NEAR_RULES; node = tree + node[WEIR_NEXT]) {
    // The last step that applies is the one that was meant to take all that is left.
    if (search->set == WEIR_SET_LEGALIZE && !search->allowed_misses) {
      if (weir_node_kind(node) == WEIR_NODE_TRY) explore(search, node[WEIR_NEXT], detour);
      if (search->nearest->count < MAX_NEAR_RULES) add_rule(search, node, detour);
      return;
    }
    if (detour.misses == search->allowed_misses) add_rule(search, node, detour);
    if (weir_node_kind(node) == WEIR_NODE_ANSWER) return;
  }
  if (node == tree || search->nearest->count == MAX_NEAR_RULES) return;
  uint32_t right = weir_switch_target(&search->rewriter, node);
  explore(search, right, detour);
  for (uint32_t index = 0; index < node[WEIR_COUNT] && detour.misses < search->allowed_misses; index++) {
    uint32_t wrong = weir_branch_target(node, index);
    if (wrong == right || wrong == node[WEIR_OTHERWISE] || (index && wrong == weir_branch_target(node, index - 1)))
      continue;
    explore(search, wrong,
            detour.misses ? (Detour){detour.misses + 1, detour.node, detour.taken} : (Detour){1, node, wrong});
  }
}

static void search_nearest(void *argument) {
  Search *search = argument;
  Function *function = search->rewriter.function;
  const Instruction *root = function->context->failure.instruction;
  search->rewriter = weir_rewriter(function, &function->target->program,
                                   function->stage == STAGE_INPUT ? WHILE_LEGALIZING : WHILE_ASSIGNING);
  search->rewriter.root = (Instruction *)root;
  for (; search->allowed_misses <= MOST_MISSES; search->allowed_misses++)
    explore(search, tree_root(search->rewriter.program, search->set, root->opcode), (Detour){0});
}

COLD void weir_nearest_rules(Function *function, NearRules *nearest) {
  Failure failure = function->context->failure;
  nearest->count = 0;
  if (failure.rule_set == NOT_FOUND || !failure.instruction) return;
  weir_guard(function->context, search_nearest,
             &(Search){{.function = function}, (uint32_t)failure.rule_set, 0, nearest});
  function->context->failure = failure;
}
