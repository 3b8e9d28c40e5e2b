// The syntax of each meaning is searched, with the functions that it calls. A register that is worked out while the
// meaning runs is not seen.
// NOLINTBEGIN(misc-no-recursion): the syntax has a limited depth, and no function calls itself.
#include "gen/check/declarations.h"

#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

typedef struct Search {
  Model *model;
  const Signature *signature;
  bool has_failed;
} Search;

static void complain(Search *search, const Node *cause, const char *deed, const char *remedy) {
  Generator *generator = search->model->generator;
  const Record *record = search->signature->record;
  search->has_failed = true;
  generator->instantiation = record->instantiation;
  report(generator, record->location, "the meaning of %s %s, which the instruction does not declare; %s", record->name,
         deed, remedy);
  add_note(generator, cause->location, "the meaning does so here");
  generator->instantiation = NULL;
}

static bool declares_write(const Search *search, uint32_t written) {
  const WeirTarget *target = &search->model->target;
  const WeirInstructionInfo *info = &target->instructions[search->signature->opcode];
  const WeirRegisterInfo *wanted = &target->registers[written];
  uint32_t covered = 0;
  for (uint32_t index = 0; index < info->implicit_count; index++) {
    Operand implicit = target->implicits[info->first_implicit + index];
    const WeirRegisterInfo *declared = &target->registers[operand_index(implicit)];
    uint32_t start = larger(wanted->offset, declared->offset),
             end = smaller(wanted->offset + wanted->bits, declared->offset + declared->bits);
    covered += implicit & OPERAND_DEFINES && start < end ? end - start : 0;
  }
  return covered >= wanted->bits;
}

static void check_place(Search *search, const Node *place) {
  if (place->kind == NODE_RECORD && place->record->kind == RECORD_REGISTER &&
      !declares_write(search, place->record->index))
    complain(search, place, format_text(search->model->generator, "writes %s", place->record->name),
             "add it to 'defines' or 'clobbers'");
  for (uint32_t index = 1; index < 3 && is_named(place, NODE_OPERATOR, "if") && !search->has_failed; index++)
    check_place(search, child_at(place, index));
}

// What an instruction with side effects does to memory is among them.
static void check_operation(Search *search, const Node *operation) {
  if (operation->kind != NODE_RECORD || !is_instruction(operation)) return;
  uint32_t own = search->signature->properties,
           missing = search->model->signatures.items[operation->record->index].properties & ~own;
  if (own & (WEIR_IS_SIDE_EFFECTS | WEIR_IS_CALL)) return;
  if (missing & WEIR_IS_STORES) {
    complain(search, operation, "stores", "add 'stores'");
  } else if (missing & WEIR_IS_LOADS && !(own & WEIR_IS_REMATERIALIZE)) {
    complain(search, operation, "loads", "add 'loads'");
  }
}

static void search_node(Search *search, const Node *node) {
  if (!node || search->has_failed) return;
  if (node->kind == NODE_ASSIGN) check_place(search, assignment_place(node));
  if (node->kind == NODE_DAG) check_operation(search, unqualified(dag_operator(node)));
  if (node->kind == NODE_CALL && node->record) search_node(search, node->record->body);
  if (node->kind != NODE_IS)
    FOR_EACH_CHILD (child, node) search_node(search, child);
}

uint32_t check_declarations(Model *model) {
  uint32_t errors = 0;
  FOR_EACH_ITEM (Rule *, rule, model->meaning_program.candidates) {
    Search search = {model, &model->signatures.items[(*rule)->opcode], false};
    if (search.signature->record->kind != RECORD_INSTRUCTION || search.signature->properties & WEIR_IS_CALL) continue;
    search_node(&search, (*rule)->body);
    errors += search.has_failed;
  }
  return errors;
}
// NOLINTEND(misc-no-recursion)
