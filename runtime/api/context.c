// Opening and closing contexts, running the stages, and failures.
#include "runtime/api/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/banks/causes.h"
#include "runtime/engine/nearest.h"
#include "runtime/ir/traits.h"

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

// A feature that the description does not declare may still be one that it knows to make no difference.
static bool accepts_feature(const WeirTarget *target, Trait feature) {
  if (!feature.value.length) return false;
  const WeirTraitInfo *info = weir_find_trait(target, feature, "");
  bool is_declared = FIND_RECORD(target, features, feature.name) != NOT_FOUND;
  if (!info || !info->is_refused) return info || is_declared;
  return is_declared && strchr(target_string(target, info->pattern), '*');
}

const char *weir_unknown_setting(const WeirTarget *target, const char *processor, const char *features,
                                 size_t *length) {
  Text rest = weir_text(features);
  *length = weir_text(processor).length;
  if (*length && FIND_RECORD(target, processors, weir_text(processor)) == NOT_FOUND) return processor;
  for (Trait feature; weir_take_feature(&rest, &feature);) {
    *length = feature.value.length + feature.name.length;
    if (!accepts_feature(target, feature)) return feature.value.start;
  }
  return NULL;
}

WeirStatus weir_open(WeirContext **context, const WeirTarget *target, const char *processor, const char *features,
                     const WeirAllocator *allocator) {
  Subtarget subtarget;
  *context = NULL;
  if (target->format != WEIR_TABLE_FORMAT) return WEIR_WRONG_FORMAT;
  if (weir_unknown_setting(target, processor, features, &(size_t){0}) ||
      !weir_subtarget_open(&subtarget, target, weir_text(processor), weir_text(features)))
    return WEIR_UNKNOWN_NAME;
  WeirContext *opened = allocator ? allocator->allocate(allocator->user, sizeof *opened) : malloc(sizeof *opened);
  if (!opened) return WEIR_NO_MEMORY;
  memset(opened, 0, sizeof *opened);
  if (allocator) opened->core.arena.allocator = (Allocator){allocator->allocate, allocator->release, allocator->user};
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

static void start_function(void *argument) {
  WeirContext *context = argument;
  const WeirTarget *target = context->subtarget.target;
  Function *function = weir_function_new(&context->core, &context->subtarget);
  RESERVE(function->arena, function->values, context->value_room);
  weir_block_new(function, NO_BLOCK);
  for (uint32_t index = 0; index < target->count.facts; index++)
    function->facts[index].is_missing = target->facts[index].is_required;
  context->function = context->building = function;
}

static bool try_allocating(WeirContext *context, void (*action)(void *), void *argument) {
  bool has_succeeded = weir_guard(&context->core, action, argument);
  if (!has_succeeded) weir_refuse(context, WEIR_NO_MEMORY, "out of memory");
  return has_succeeded;
}

void weir_begin(WeirContext *context) {
  context->value_room = context->function ? context->function->values.count : 0;
  context->diagnostic = (WeirDiagnostic){WEIR_OK, WEIR_INPUT, NULL, NULL, 0};
  context->message[0] = '\0';
  context->mark = context->label_limit = context->symbol_capacity = context->named_count = 0;
  try_allocating(context, start_function, context);
}

void weir_trust_input(WeirContext *context, bool is_trusted) { context->is_trusted = is_trusted; }

// ---- Room

typedef struct Request {
  Arena *arena;
  void *items;
  uint32_t count, *capacity, needed;
  size_t size;
} Request;

static void reserve_bytes(void *request) {
  weir_arena_reserve(((Request *)request)->arena, ((Request *)request)->size);
}

static void grow_array(void *argument) {
  Request *request = argument;
  void *items = NULL;
  memcpy(&items, request->items, sizeof items);
  items = weir_array_grow(request->arena, items, request->count, request->capacity, request->needed, request->size);
  memcpy(request->items, &items, sizeof items);
}

bool weir_reserve_bytes(WeirContext *context, size_t size) {
  return try_allocating(context, reserve_bytes, &(Request){.arena = &context->core.arena, .size = size});
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the request
bool weir_has_grown(WeirContext *context, void *items, uint32_t count, uint32_t *capacity, uint32_t needed,
                    size_t size) {
  return try_allocating(context, grow_array, &(Request){&context->core.arena, items, count, capacity, needed, size});
}

// ---- Listening

static void tell_rule(void *user, const Function *function, const Match *match) {
  const WeirListener *listener = user;
  (void)function;
  listener->rule_applied(listener->user, match->rule);
}

static void tell_loop(void *user, const Function *function, const Instruction *instruction, uint32_t operand) {
  const WeirListener *listener = user;
  const Instruction *source =
      function->values.items[weir_trace_divergence(function, instruction, operand).items[0]].definition;
  if (!source) source = instruction;
  listener->loop_built(listener->user,
                       &(WeirWaterfall){instruction->origin, weir_operand_name(function, instruction, operand),
                                        source->origin, weir_divergence_reason(source)});
}

void weir_listen(WeirContext *context, WeirListener listener) {
  context->listener = listener;
  context->core.observer = (Observer){NULL, listener.rule_applied ? tell_rule : NULL,
                                      listener.loop_built ? tell_loop : NULL, &context->listener};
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
  context->function = context->building = NULL;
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

void weir_refuse_building(WeirContext *context) {
  if (has_function(context))
    weir_refuse(context, WEIR_ILL_FORMED, "nothing can be added to a function once it has been run");
}

// ---- Running

// A view gives every symbol a name, as MIR would.
static void name_made_symbols(void *argument) {
  Function *function = argument;
  for (Symbol *symbol = function->symbols.items; symbol < function->symbols.items + function->symbols.count; symbol++) {
    enum { SIZE = sizeof "%stack." + DECIMAL_SIZE };
    if (!symbol->is_made || symbol->name.length) continue;
    char digits[DECIMAL_SIZE], *name = weir_arena_zeroed(function->arena, SIZE);
    Text number = weir_decimal(symbol->number, digits);
    memcpy(name, symbol->flags & WEIR_SYMBOL_STACK ? "%stack." : "%const.", sizeof "%stack.");
    memcpy(name + strlen(name), number.start, number.length);
    symbol->name = weir_text(name);
  }
}

WeirStatus weir_run(WeirContext *context, WeirStage stage) {
  if (!has_function(context)) return context->diagnostic.status;
  Function *function = context->function;
  if (context->building &&
      !(weir_guard(&context->core, weir_finish_building, context) && (context->is_trusted || weir_verify(function))))
    weir_adopt_failure(context, WEIR_ILL_FORMED, WEIR_INPUT);
  context->building = NULL;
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
