#include "gen/compile/build.h"
#include "gen/compile/layouts.h"
#include "gen/compile/rules.h"
#include "gen/compile/statements.h"
#include "gen/compile/trees.h"
#include "gen/model/instructions.h"
#include "gen/model/model.h"
#include "gen/model/registers.h"
#include "gen/model/traits.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

// ---- The functions that the runtime calls by itself

static void compile_alternatives(Model *model, Record *record) {
  if (operand_range(model, record)) return;
  WeirAlternative *alternative = &model->alternatives.items[record->index];
  const Node *written = flattened(model->generator, field_of(record, "value"));
  FOR_EACH_CHILD (node, written) {
    const Node *test = alternative_kind(model, node);
    if (is_record(test, RECORD_FUNCTION)) {
      alternative->function = 1 + compile_hook(model, &model->program, test, 1);
      alternative->is_pure = model->program.subroutines.items[alternative->function - 1]->is_pure;
    }
    alternative++;
  }
}

static void compile_target_hooks(Model *model, Record *record) {
  Node *check = field_of(record, "check"), *start = field_of(record, "start");
  if (check) model->target.check_function = 1 + compile_hook(model, &model->program, check, 0);
  if (start) model->meanings.start_function = 1 + compile_hook(model, &model->meaning_program, start, 0);
}

static void build_alternatives(Model *model) { for_each_record(model, RECORD_OPERAND, compile_alternatives); }
static void build_hooks(Model *model) { for_each_record(model, RECORD_TARGET, compile_target_hooks); }

// ---- The whole

static void build_all_trees(Model *model) {
  build_trees(model, &model->program);
  build_trees(model, &model->meaning_program);
}

static void *allocate_in(void *arena, size_t size) { return arena_allocate(arena, size); }

// Each step relies on the tables of those before it, so the first with errors is the last to run.
Model *build_model(Generator *generator, const Source *root) {
  static void (*const steps[])(Model *) = {build_settings,     build_traits,  build_registers, build_instructions,
                                           build_alternatives, build_layouts, build_rules,     build_hooks,
                                           build_all_trees,    finish_model};
  Model *model = NEW(&generator->arena, Model);
  *model = (Model){.generator = generator, .arena = &generator->arena, .strings.arena = &generator->arena};
  generator->is_expanded = !generator->errors.count;
  model->scratch = (Arena){.allocator = {allocate_in, NULL, model->arena}, .escape = model->arena->escape};
  if (!generator->errors.count && !generator->records[RECORD_TARGET].count) {
    report(generator, (Location){root, 0, 1}, "the description has no 'target' declaration");
  }
  for (size_t index = 0; index < COUNT_OF(steps) && !generator->errors.count; index++) steps[index](model);
  return generator->errors.count ? NULL : model;
}
