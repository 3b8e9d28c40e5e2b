// Opening and closing contexts, running the stages, and failures.
#include "runtime/api/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/engine/nearest.h"

_Static_assert((int)WEIR_SELECTED == (int)STAGE_SELECTED, "the stages are numbered alike");

const char *weir_status_text(WeirStatus status) {
  static const char *const texts[] = {"no error",
                                      "out of memory",
                                      "the target's tables are from another version of weir-gen; generate them again",
                                      "the target does not declare that name",
                                      "the function is ill-formed",
                                      "the target does not support this",
                                      "the target's rules have failed"};
  return (size_t)status < COUNT_OF(texts) ? texts[status] : "no such status";
}

// ---- Contexts

static bool declares_features(const WeirTarget *target, const char *features) {
  for (size_t length; *features; features += length + (features[length] == ',')) {
    length = strcspn(features, ",");
    if (length &&
        (!strchr("+-", *features) || FIND_RECORD(target, features, ((Text){features + 1, length - 1})) == NOT_FOUND))
      return false;
  }
  return true;
}

WeirStatus weir_open(WeirContext **context, const WeirTarget *target, const char *processor, const char *features,
                     const WeirAllocator *allocator) {
  Subtarget subtarget;
  *context = NULL;
  if (target->format != WEIR_TABLE_FORMAT) return WEIR_WRONG_FORMAT;
  if (!declares_features(target, weir_text(features).start) ||
      !weir_subtarget_open(&subtarget, target, weir_text(processor), weir_text(features)))
    return WEIR_UNKNOWN_NAME;
  WeirContext *opened = allocator ? allocator->allocate(allocator->user, sizeof *opened) : malloc(sizeof *opened);
  if (!opened) return WEIR_NO_MEMORY;
  memset(opened, 0, sizeof *opened);
  if (allocator) opened->core.arena.allocator = (Allocator){allocator->allocate, allocator->release, allocator->user};
  opened->core.arena.escape = &opened->escape;
  opened->subtarget = subtarget;
  *context = opened;
  return WEIR_OK;
}

void weir_close(WeirContext *context) {
  if (!context) return;
  Allocator allocator = context->core.arena.allocator;
  weir_arena_free(&context->core.arena);
  if (allocator.allocate) {
    allocator.release(allocator.user, context);
  } else {
    free(context);
  }
}

void weir_begin(WeirContext *context) {
  context->function = NULL;
  context->diagnostic = (WeirDiagnostic){WEIR_OK, WEIR_INPUT, NULL, NULL, 0};
  context->message[0] = '\0';
  context->mark = context->symbol_capacity = 0;
  context->is_building = true;
  if (setjmp(context->escape)) {
    weir_refuse(context, WEIR_NO_MEMORY, "out of memory");
    return;
  }
  context->function = weir_function_new(&context->core, &context->subtarget);
  weir_block_new(context->function, NO_BLOCK);
  for (uint32_t index = 0; index < context->subtarget.target->count.facts; index++)
    context->function->facts[index].is_missing = context->subtarget.target->facts[index].is_required;
}

// ---- Failures

__attribute__((format(printf, 2, 0))) static void add_formatted(WeirContext *context, const char *format,
                                                                va_list arguments) {
  size_t length = strlen(context->message);
  (void)vsnprintf(context->message + length, sizeof context->message - length, format, arguments);
}

__attribute__((format(printf, 2, 3))) static void add_to_message(WeirContext *context, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_formatted(context, format, arguments);
  va_end(arguments);
}

void weir_refuse(WeirContext *context, WeirStatus status, const char *format, ...) {
  if (context->diagnostic.status) return;
  va_list arguments;
  va_start(arguments, format);
  add_formatted(context, format, arguments);
  va_end(arguments);
  context->diagnostic = (WeirDiagnostic){status, WEIR_INPUT, NULL, NULL, context->mark};
  context->function = NULL;
}

static void add_types(WeirContext *context, const Function *function, const Instruction *instruction) {
  for (uint32_t index = 0, shown = 0; index < smaller(instruction->operand_count, 8); index++) {
    WeirType type = type_of(function, instruction->operands[index]);
    if (!type) continue;
    add_to_message(context, shown++ ? ", " : " of ");
    if (weir_is_vector(type)) add_to_message(context, "v%u", weir_length(type));
    add_to_message(context, "%c%d", weir_space(type) < 0 ? 's' : 'p',
                   weir_space(type) < 0 ? (int)weir_element_bits(type) : weir_space(type));
  }
}

void weir_adopt_failure(WeirContext *context, WeirStatus status, WeirStage stage) {
  Function *function = context->function;
  const Failure *failure = &context->core.failure;
  NearRules nearest;
  if (failure->cause == CAUSE_NO_MEMORY) status = WEIR_NO_MEMORY;
  if (failure->cause == CAUSE_MISSING_FACT) status = WEIR_ILL_FORMED;
  if (failure->cause == CAUSE_DECLARED) status = WEIR_UNSUPPORTED;
  weir_refuse(context, status, "%s", failure->message);
  context->diagnostic = (WeirDiagnostic){status, stage, NULL, NULL, 0};
  if (!failure->instruction) return;
  context->diagnostic.opcode = target_string(function->target, info_of(function, failure->instruction)->name);
  context->diagnostic.mark = failure->instruction->origin;
  add_to_message(context, ": %s", context->diagnostic.opcode);
  add_types(context, function, failure->instruction);
  weir_nearest_rules(function, &nearest);
  for (const NearRule *rule = nearest.items; rule < nearest.items + nearest.count; rule++)
    add_to_message(context, "\n%s:%u: this rule %s", rule->file, rule->line, rule->failure);
}

WeirDiagnostic weir_diagnostic(const WeirContext *context) {
  WeirDiagnostic diagnostic = context->diagnostic;
  diagnostic.message = context->message;
  return diagnostic;
}

static bool has_function(WeirContext *context) {
  if (!context->function) weir_refuse(context, WEIR_ILL_FORMED, "there is no function; weir_begin starts one");
  return context->function != NULL;
}

bool weir_may_build(WeirContext *context) {
  if (has_function(context) && !context->is_building)
    weir_refuse(context, WEIR_ILL_FORMED, "nothing can be added to a function once it has been run");
  return context->function != NULL;
}

// ---- Running

// A view gives every symbol a name, as MIR would.
static void name_made_symbols(void *argument) {
  Function *function = argument;
  for (Symbol *symbol = function->symbols.items; symbol < function->symbols.items + function->symbols.count; symbol++) {
    enum { SIZE = sizeof "%stack." + DECIMAL_SIZE };
    if (!symbol->is_made || symbol->name.length) continue;
    char *name = arena_allocate(function->arena, SIZE);
    (void)snprintf(name, SIZE, symbol->flags & WEIR_SYMBOL_STACK ? "%%stack.%u" : "%%const.%u", symbol->number);
    symbol->name = weir_text(name);
  }
}

WeirStatus weir_run(WeirContext *context, WeirStage stage) {
  if (!has_function(context)) return context->diagnostic.status;
  Function *function = context->function;
  if (context->is_building && !(weir_guard(&context->core, weir_finish_building, function) && weir_verify(function)))
    weir_adopt_failure(context, WEIR_ILL_FORMED, WEIR_INPUT);
  context->is_building = false;
  for (Stage next = function->stage + 1; context->function && next <= (Stage)stage && next <= STAGE_SELECTED; next++) {
    if (!weir_run_stage(function, next) ||
        (function->symbols.count && !weir_guard(&context->core, name_made_symbols, function)))
      weir_adopt_failure(context, WEIR_FAILED, (WeirStage)next);
  }
  return context->diagnostic.status;
}

WeirStatus weir_check(WeirContext *context) {
  if (weir_run(context, WEIR_INPUT) == WEIR_OK && !weir_verify(context->function))
    weir_adopt_failure(context, WEIR_FAILED, (WeirStage)context->function->stage);
  return context->diagnostic.status;
}
