// Turns each clause into rules, one for each opcode that it names: plain rules, legalization steps, repairs, meanings.
#include "gen/compile/rules.h"
#include "gen/compile/assembler.h"
#include "gen/compile/commutation.h"
#include "gen/compile/compiler.h"
#include "gen/compile/derivation.h"
#include "gen/compile/expressions.h"
#include "gen/compile/patterns.h"
#include "gen/compile/statements.h"
#include "gen/expand/evaluate.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/model/registers.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

// Steps come after every `expand` rule.
static const int64_t step_priority = INT64_MIN;

typedef struct Job {
  Model *model;
  const Clause *clause;
} Job;

const char *rule_set_name(const Model *model, uint32_t set) {
#define LIST_SET_KEYWORD(name, keyword) keyword,
  static const char *const keywords[] = {WEIR_RULE_SETS(LIST_SET_KEYWORD)};
  return set < WEIR_BUILT_IN_SET_COUNT
             ? keywords[set]
             : model->generator->records[RECORD_ACTION].items[set - WEIR_BUILT_IN_SET_COUNT]->name;
}

static uint32_t set_count(const Model *model) {
  return WEIR_BUILT_IN_SET_COUNT + model->generator->records[RECORD_ACTION].count;
}

static uint32_t find_set(Model *model, const Node *node, uint32_t first, const char *what) {
  Suggestion suggestion = {.wrong = weir_text(node->text)};
  const Node *named = lookup(model->generator, NULL, node->text, node->location);
  for (uint32_t set = first; set < set_count(model); set++) {
    // The description and the library may each have an action of this name.
    bool is_meant = set < WEIR_BUILT_IN_SET_COUNT || !is_record(named, RECORD_ACTION) ||
                    named->record == model->generator->records[RECORD_ACTION].items[set - WEIR_BUILT_IN_SET_COUNT];
    if (is_meant && !strcmp(rule_set_name(model, set), node->text)) return set;
    weir_consider(&suggestion, rule_set_name(model, set));
  }
  if (first) weir_consider(&suggestion, "legal");
  fail_unknown(model->generator, node->location, what, &suggestion);
}

static Compiler start_rule(Model *model, const Clause *clause, uint32_t set, const Signature *root, Location location) {
  ProgramBuilder *program = set == WEIR_SET_MEANING ? &model->meaning_program : &model->program;
  Rule *rule = NEW(model->arena, Rule);
  *rule = (Rule){.clause = clause, .location = location, .set = set, .opcode = root->opcode, .answer = -1};
  rule->sequence = program->candidates.count;
  spend(model->generator, location, 4);
  return (Compiler){.model = model, .generator = model->generator, .program = program, .rule = rule, .root = root};
}

static void compile_guards(Compiler *compiler, Node *guard) {
  for (const Scope *outer = compiler->rule->clause->conditions; outer; outer = outer->outer)
    compile_guard(compiler, outer->value);
  compile_guard(compiler, guard);
}

const char *short_path(const Source *source) {
  const char *slash = strrchr(source->path, '/');
  while (slash && slash > source->path && slash[-1] != '/') slash--;
  return slash ? slash + (*slash == '/') : source->path;
}

static WeirRule place_of_rule(Model *model, Location location) {
  uint32_t file = model->files.count;
  PUSH(model->arena, model->files, add_string(model, short_path(location.source)));
  SHARE_TAIL(model->arena, &model->file_spans, model->files, file, file);
  if (file >= WEIR_MAX_FILES || location.line > WEIR_MAX_LINE)
    fail(model->generator, location, "rules lie in at most %d files, of at most %d lines", WEIR_MAX_FILES,
         WEIR_MAX_LINE);
  return (WeirRule){file & WEIR_MAX_FILES, location.line & WEIR_MAX_LINE};
}

static void finish_rule(Compiler *compiler) {
  Model *model = compiler->model;
  ProgramBuilder *program = compiler->program;
  Rule *rule = compiler->rule;
  compile_rejections(compiler);
  rule->leaf[WEIR_HEAD] = WEIR_NODE_TRY;
  rule->leaf[WEIR_CODE] = rule->answer < 0 ? finish_code(compiler, rule->location) : 0;
  WeirRule entry = place_of_rule(model, rule->location);
  PUSH(model->arena, program->rule_keys, (RuleKey){entry, rule->leaf[WEIR_CODE], rule->leaf[WEIR_HEAD]});
  SHARE_TAIL(model->arena, &program->rule_spans, program->rule_keys, program->rules.count, rule->index);
  if (rule->index == program->rules.count) PUSH(model->arena, program->rules, entry);
  rule->leaf[WEIR_RULE] = rule->index;
  PUSH(model->arena, program->candidates, rule);
}

static bool is_never(const Node *guard) { return guard && guard->kind == NODE_INTEGER && !guard->number; }

// ---- Plain rules and repairs

static Rule *add_rule(Model *model, const Clause *clause, uint32_t set, const Signature *root, const Node *pattern,
                      Node *guard, Node *body) {
  Compiler compiler = start_rule(model, clause, set, root, clause->node->location);
  compiler.rule->pattern = pattern;
  compiler.rule->guard = guard;
  compiler.rule->body = body;
  compile_root_pattern(&compiler, pattern);
  compile_guards(&compiler, guard);
  compile_rule_body(&compiler, body);
  finish_rule(&compiler);
  return compiler.rule;
}

static void add_rules(Model *model, const Clause *clause, uint32_t set, const Node *pattern, Node *guard, Node *body) {
  if (pattern->kind != NODE_DAG)
    fail(model->generator, pattern->location, "a pattern starts with an opcode, as in (G_ADD $a, $b)");
  Node *whole = dag_operator(pattern);
  const Node *opcodes = flattened(model->generator, unqualified(whole));
  FOR_EACH_CHILD (opcode, opcodes) {
    const Signature *root = signature_of(model, opcode);
    if (keeps_root(set) && root->properties & WEIR_IS_GENERIC)
      fail(model->generator, opcode->location, "%s is generic, so no such rule is ever tried on it", opcode->text);
    bool takes_any = keeps_root(set) || set == WEIR_SET_MEANING || set == WEIR_SET_UNIFORMITY ||
                     (set == WEIR_SET_SELECT && root->opcode == COPY);
    if (!(root->properties & WEIR_IS_GENERIC) && !takes_any)
      fail(model->generator, opcode->location, "%s is not generic, so no such rule is ever tried on it", opcode->text);
    add_rule(model, clause, set, root, pattern, guard, body);
    Nodes others = set == WEIR_SET_SELECT ? swapped_patterns(model, root, pattern, guard, body) : (Nodes){0};
    FOR_EACH_ITEM (Node *, other, others) add_rule(model, clause, set, root, *other, guard, body)->is_swapped = true;
  }
}

// `repair from:$v -> to` is `select (COPY:to from:$v)`.
static void add_repair(Model *model, const Clause *clause) {
  Generator *generator = model->generator;
  const Node *node = clause->node;
  Node *copy = new_node(generator, NODE_QUALIFIED, node->location, NULL),
       *pattern = new_node(generator, NODE_DAG, node->location, NULL);
  add_child(
      generator,
      add_child(generator, copy, new_record_node(generator, node->location, model->signatures.items[COPY].record)),
      crossing_to(node));
  add_child(generator, add_child(generator, pattern, copy), crossing_from(node));
  add_rules(model, clause, WEIR_SET_SELECT, pattern, NULL, crossing_repair(node));
}

// ---- Legalization steps

// The first operand with the type index, or NOT_FOUND.
static int32_t operand_of_type(const Signature *signature, uint32_t type_index) {
  for (uint32_t index = 0; index < signature->operands.count; index++) {
    const DeclaredOperand *operand = &signature->operands.items[index];
    if (operand->role == WEIR_ROLE_TYPE_INDEX && operand->detail == type_index) return (int32_t)index;
  }
  return NOT_FOUND;
}

static void test_step_types(Compiler *compiler, const Node *types) {
  Generator *generator = compiler->generator;
  for (uint32_t index = 0; index < 8; index++) {
    int32_t operand = operand_of_type(compiler->root, index);
    Node *wanted = types ? child_at(types, index) : NULL;
    if (wanted && operand == NOT_FOUND)
      fail(generator, wanted->location, "%s has no type%u", compiler->root->record->name, index);
    if (operand == NOT_FOUND) continue;
    define_variable(compiler, intern(generator, format_text(generator, "$type%u", index)),
                    root_operand(compiler, (uint32_t)operand), false);
    if (wanted && !is_named(wanted, NODE_WORD, "other"))
      add_type_test(compiler, (uint32_t)operand, as_qualifier(generator, wanted));
  }
}

static void compile_action(Compiler *compiler, const Node *step) {
  const Node *arguments = step_arguments(step);
  Node *argument = child_at(arguments, 0);
  if (arguments->children.count > 1)
    fail(compiler->generator, step->location, "an action takes one argument; types to apply it to follow 'for'");
  if (!strcmp(step->text, "unsupported")) {
    Item reason = argument
                      ? compile_as(compiler, argument, KIND_STRING)
                      : constant_item(compiler, KIND_STRING,
                                      add_string(compiler->model, "the target does not support this"), step->location);
    call_builtin(compiler, WEIR_BUILTIN_error, &reason, step->location);
    PUT(compiler, WEIR_OP_DONE);
    return;
  }
  uint32_t set = find_set(compiler->model, step, WEIR_BUILT_IN_SET_COUNT, "action");
  Item type = argument ? compile_as(compiler, argument, KIND_TYPE)
                       : constant_item(compiler, KIND_TYPE, WEIR_NO_TYPE, step->location);
  PUT(compiler, WEIR_OP_APPLY, set, type.source);
  compiler->rule->may_reject = compiler->rule->may_give_up = true;
  compiler->rule->action = set;
}

static void add_step(Model *model, const Clause *clause, const Signature *root, const Node *step) {
  Compiler compiler = start_rule(model, clause, WEIR_SET_LEGALIZE, root, step->location);
  bool is_legal = !strcmp(step->text, "legal");
  compiler.rule->is_step = true;
  compiler.rule->guard = step_guard(step);
  compiler.rule->body = step;
  test_step_types(&compiler, is_legal && !step_types(step) ? step_arguments(step) : step_types(step));
  compile_guards(&compiler, step_guard(step));
  if (!is_legal) {
    compile_action(&compiler, step);
  } else if (compiler.rejection.count) {
    PUT(&compiler, WEIR_OP_ANSWER, constant_item(&compiler, KIND_INTEGER, 0, step->location).source);
  } else {
    compiler.rule->answer = 0;
  }
  finish_rule(&compiler);
}

static bool is_for_the_rest(const Clause *clause) {
  const Node *opcodes = clause->node->kind == NODE_LEGALIZE ? legalize_opcodes(clause->node) : NULL;
  return opcodes && opcodes->children.count == 1 && is_named(child_at(opcodes, 0), NODE_WORD, "other");
}

// The generic opcodes that have no steps so far.
static Node *unmentioned_opcodes(Model *model, Location location) {
  Node *opcodes = new_node(model->generator, NODE_LIST, location, NULL);
  bool *has_steps = NEW_ARRAY(model->arena, bool, model->signatures.count);
  FOR_EACH_ITEM (Rule *, rule, model->program.candidates)
    has_steps[(*rule)->opcode] |= (*rule)->is_step && !(*rule)->clause->is_derived;
  FOR_EACH_ITEM (const Signature, signature, model->signatures) {
    if (signature->properties & WEIR_IS_GENERIC && !has_steps[signature->opcode])
      add_child(model->generator, opcodes, new_record_node(model->generator, location, signature->record));
  }
  return opcodes;
}

static void add_steps(Model *model, const Clause *clause) {
  Clause *last = NEW(model->arena, Clause);
  *last = *clause;
  last->priority = step_priority;
  last->group = UINT32_MAX;
  const Node *opcodes = flattened(model->generator, legalize_opcodes(clause->node));
  if (is_for_the_rest(clause)) opcodes = unmentioned_opcodes(model, opcodes->location);
  FOR_EACH_CHILD (opcode, opcodes) {
    const Signature *root = signature_of(model, opcode);
    if (!(root->properties & WEIR_IS_GENERIC))
      fail(model->generator, opcode->location, "%s is not generic", opcode->text);
    FOR_EACH_CHILD (step, legalize_steps(clause->node)) {
      if (!is_never(step_guard(step))) add_step(model, last, root, step);
    }
  }
}

// ---- Rules within declarations

// One that names each input as the declaration does.
static Node *own_pattern(Model *model, Record *record) {
  Generator *generator = model->generator;
  const Signature *signature = &model->signatures.items[record->index];
  Node *pattern = new_node(generator, NODE_DAG, record->location, NULL);
  add_child(generator, pattern, new_record_node(generator, record->location, record));
  for (uint32_t index = signature->result_count; index < signature->operands.count; index++) {
    Node *name = new_node(generator, NODE_VARIABLE, record->location, signature->operands.items[index].name);
    bool is_variadic = index + 1 == signature->operands.count && signature->properties & WEIR_IS_VARIADIC;
    add_child(generator, pattern,
              is_variadic ? add_child(generator, new_node(generator, NODE_REST, name->location, NULL), name) : name);
  }
  return pattern;
}

static Clause *own_clause(Model *model, const Record *record, Node *body) {
  Clause *clause = NEW(model->arena, Clause);
  *clause = (Clause){.node = body, .instantiation = record->instantiation};
  return clause;
}

void add_own_rule(Model *model, Record *record, Node *body, uint32_t set) {
  if (!body) return;
  if (body->kind != NODE_BLOCK)
    fail(model->generator, body->location, "this is a rule: write '=> value;' or '{ ... }'");
  add_rules(model, own_clause(model, record, body), set, own_pattern(model, record), NULL, body);
}

// An instruction has no meaning with an immediate that its operand does not take. A rule that comes before all
// others says so:  means (ADDI $a, $i) if not ($i is simm12) { !error(OUTSIDE_RANGE); }
static void add_range_rule(Model *model, Record *record) {
  Generator *generator = model->generator;
  Location at = record->location;
  Node *fits = NULL;
  FOR_EACH_ITEM (const DeclaredOperand, operand, model->signatures.items[record->index].operands) {
    if (operand->role != WEIR_ROLE_IMMEDIATE || !operand->detail) continue;
    Node *test = new_node(generator, NODE_IS, at, NULL);
    add_child(generator, add_child(generator, test, new_node(generator, NODE_VARIABLE, at, operand->name)),
              operand->kind);
    fits = fits ? new_operator(generator, at, "all", fits, test) : test;
  }
  if (!fits) return;
  Node *reason = new_node(generator, NODE_STRING, at, intern(generator, OUTSIDE_RANGE));
  Node *body = add_child(generator, new_node(generator, NODE_BLOCK, at, NULL),
                         new_operator(generator, at, "error", reason, NULL));
  Clause *clause = own_clause(model, record, body);
  clause->priority = INT64_MAX;
  clause->is_derived = true;
  add_rules(model, clause, WEIR_SET_MEANING, own_pattern(model, record), new_operator(generator, at, "not", fits, NULL),
            body);
}

static void add_own_rules(Model *model, Record *record) {
  add_range_rule(model, record);
  add_own_rule(model, record, field_of(record, "means"), WEIR_SET_MEANING);
  add_own_rule(model, record, field_of(record, "expands"), WEIR_SET_LEGALIZE);
  add_own_rule(model, record, field_of(record, "infers"), WEIR_SET_INFER);
  add_own_rule(model, record, field_of(record, "requires"), WEIR_SET_REQUIRE);
}

// ---- All clauses

static void add_clause(void *argument) {
  Model *model = ((Job *)argument)->model;
  const Clause *clause = ((Job *)argument)->clause;
  const Node *node = clause->node;
  model->generator->instantiation = clause->instantiation;
  if (node->kind == NODE_LEGALIZE) {
    add_steps(model, clause);
  } else if (node->kind == NODE_CROSSING) {
    if (clause->conditions) fail(model->generator, node->location, "a crossing cannot depend on a feature");
    add_crossing(model, node);
    if (crossing_repair(node)) add_repair(model, clause);
  } else if (!is_never(rule_guard(node)) && strcmp(node->text, "domain") != 0) {
    add_rules(model, clause, find_set(model, node, 0, "kind of rule"), rule_pattern(node), rule_guard(node),
              rule_body(node));
  }
}

static void add_clauses(Model *model, bool are_for_the_rest) {
  FOR_EACH_ITEM (const Clause, clause, model->generator->clauses) {
    if (is_for_the_rest(clause) == are_for_the_rest) attempt(model->generator, add_clause, &(Job){model, clause});
  }
}

void build_rules(Model *model) {
  derive_clauses(model);
  add_clauses(model, false);
  add_clauses(model, true);
  for (RecordKind kind = RECORD_GENERIC; kind <= RECORD_INSTRUCTION; kind++)
    for_each_record(model, kind, add_own_rules);
  complete_crossings(model);
  for (uint32_t set = 0; set < set_count(model); set++) {
    WeirRuleSet empty = {add_string(model, rule_set_name(model, set)), 0, 0};
    PUSH(model->arena, model->program.sets, empty);
    PUSH(model->arena, model->meaning_program.sets, empty);
  }
}
