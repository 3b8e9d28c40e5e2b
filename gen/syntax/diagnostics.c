// Errors, recovery from them, and the limits on expansion.
#include "gen/syntax/diagnostics.h"

enum { MAX_ERRORS = 20, MAX_REPEATS = 1000, MAX_NOTES = 8, MAX_DEPTH = 600 };
// For expansion, which a slip can make endless. Compiling what it has left may take several times as much.
enum { MAX_WORK = 4000000, MAX_MEGABYTES = 192, COMPILING_FACTOR = 8 };

static uint32_t limit_of(const Generator *generator, uint32_t for_expansion) {
  return generator->is_expanded ? COMPILING_FACTOR * for_expansion : for_expansion;
}

const char *format_text(Generator *generator, const char *format, ...) {
  Buffer text = {.arena = &generator->arena};
  va_list arguments;
  va_start(arguments, format);
  weir_put_formatted(&text, format, arguments);
  va_end(arguments);
  return weir_buffer_string(&text);
}

void add_diagnostic(Generator *generator, Location location, const char *severity, const char *message) {
  weir_put_diagnostic(&generator->diagnostics, location.source, location.offset, severity, message);
  if (generator->listener) generator->listener->diagnostic(generator->listener->user, location, severity, message);
}

void add_line_note(Generator *generator, Location location, const char *message) {
  weir_put_format(&generator->diagnostics, "%s:%u: note: %s\n", location.source->path, location.line, message);
  if (generator->listener) generator->listener->diagnostic(generator->listener->user, location, "note", message);
}

void add_note(Generator *generator, Location location, const char *message) {
  add_diagnostic(generator, location, "note", message);
}

// A loop or a multiclass would otherwise repeat its error for every instance.
static bool is_repeated(const Generator *generator, Location location) {
  FOR_EACH_ITEM (const Location, earlier, generator->errors) {
    if (earlier->source == location.source && earlier->offset == location.offset) return true;
  }
  return false;
}

__attribute__((format(printf, 3, 0))) static void report_formatted(Generator *generator, Location location,
                                                                   const char *format, va_list arguments) {
  if (is_repeated(generator, location)) {
    // Wording an error can take a search of all names, which the limit on steps does not count.
    generator->has_given_up |= ++generator->repeat_count >= MAX_REPEATS;
    return;
  }
  if (generator->errors.count >= MAX_ERRORS) return;
  PUSH(&generator->arena, generator->errors, location);
  Buffer message = {.arena = &generator->arena};
  weir_put_formatted(&message, format, arguments);
  add_diagnostic(generator, location, "error", weir_buffer_string(&message));
  const Instantiation *step = generator->instantiation;
  for (int count = 0; step && count < MAX_NOTES; step = step->outer, count++)
    add_note(generator, step->location, step->what);
}

void report(Generator *generator, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report_formatted(generator, location, format, arguments);
  va_end(arguments);
}

_Noreturn void fail(Generator *generator, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report_formatted(generator, location, format, arguments);
  va_end(arguments);
  longjmp(*generator->recovery, ESCAPE_FAILED);
}

_Noreturn void fail_unknown(Generator *generator, Location location, const char *what, const Suggestion *suggestion) {
  const char *hint = suggestion->best ? format_text(generator, "; did you mean '%s'?", suggestion->best) : "";
  fail(generator, location, "unknown %s '%.*s'%s", what, TEXT_ARGUMENTS(suggestion->wrong), hint);
}

bool attempt(Generator *generator, void (*action)(void *), void *argument) {
  if (generator->errors.count >= MAX_ERRORS || generator->work > limit_of(generator, MAX_WORK) ||
      generator->has_given_up)
    return false;
  jmp_buf recovery, *outer = generator->recovery;
  const Instantiation *instantiation = generator->instantiation;
  uint32_t depth = generator->depth;
  volatile bool has_succeeded = false;
  generator->recovery = &recovery;
  if (!setjmp(recovery)) {
    action(argument);
    has_succeeded = true;
  }
  generator->recovery = outer;
  generator->instantiation = instantiation;
  generator->depth = depth;
  return has_succeeded;
}

void spend(Generator *generator, Location location, uint64_t amount) {
  uint32_t steps = limit_of(generator, MAX_WORK), megabytes = limit_of(generator, MAX_MEGABYTES);
  generator->work += amount < steps && generator->arena.size >> 20 < megabytes ? amount : steps + 1;
  if (generator->work > steps)
    fail(generator, location, "the description expands to more than %u steps or %u MB", steps, megabytes);
}

void enter(Generator *generator, Location location) {
  if (++generator->depth <= MAX_DEPTH) return;
  generator->has_given_up = true;  // Recovering would only run into the limit again, on every other branch.
  fail(generator, location, "nesting or recursion is deeper than %d levels", MAX_DEPTH);
}

void leave(Generator *generator) { generator->depth--; }

_Noreturn void fail_unknown_name(Generator *generator, const Scope *scope, const char *name, Location location) {
  Suggestion suggestion = {.wrong = weir_text(name)};
  for (; scope; scope = scope->outer) weir_consider(&suggestion, scope->name);
  for (uint32_t index = 0; index < generator->name_capacity; index++) {
    if (generator->names[index].value || generator->names[index].library_value)
      weir_consider(&suggestion, generator->names[index].text);
  }
  fail_unknown(generator, location, "name", &suggestion);
}
