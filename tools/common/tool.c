#include "tools/common/tool.h"

#include <signal.h>
#include <stdio.h>

#include "runtime/engine/nearest.h"
#include "text/terminal.h"

int bad_usage(const Tool *tool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_formatted_complaint(tool->name, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "Try '%s --help'.\n", tool->name);
  return EXIT_BAD_USAGE;
}

bool complain(const Tool *tool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_formatted_complaint(tool->name, format, arguments);
  va_end(arguments);
  return false;
}

bool complain_at(Tool *tool, const Source *source, size_t offset, const char *message) {
  Buffer text = {.arena = &tool->arena};
  weir_put_diagnostic(&text, source, offset, "error", message);
  print_diagnostics(buffer_text(&text));
  return false;
}

// ---- Flags

static int print_and_stop(Tool *tool, Buffer *text) {
  const char *problem = weir_write_file(&tool->arena, "-", buffer_text(text));
  return !problem || complain(tool, "cannot write: %s", problem) ? EXIT_OK : EXIT_BAD_INPUT;
}

static void put_names(Buffer *out, const WeirTarget *target, const char *title, const WeirFeatureSet *sets,
                      uint32_t count) {
  put(out, title);
  for (uint32_t index = 0; index < count; index++) weir_put_format(out, " %s", target_string(target, sets[index].name));
  put(out, "\n");
}

static int print_information(Tool *tool, Text flag) {
  Buffer text = {.arena = &tool->arena};
  if (weir_is_one_of(flag, "help h")) put(&text, tool->usage);
  if (weir_text_is(flag, "version")) weir_put_format(&text, "%s " WEIR_VERSION "\n", tool->name);
  for (const WeirTarget *const *at = tool->targets; *at && weir_text_is(flag, "list-targets"); at++) {
    const WeirTarget *target = *at;
    weir_put_format(&text, "%s\n  architectures: %s\n", target_string(target, target->name),
                    target_string(target, target->architectures));
    put_names(&text, target, "  processors:", target->processors, target->count.processors);
    put_names(&text, target, "  features:", target->features, target->count.features);
  }
  return text.length ? print_and_stop(tool, &text) : GO_ON;
}

static const Flag *find_flag(const Flag *flags, size_t count, Suggestion *suggestion) {
  for (size_t index = 0; index < count; index++) {
    if (weir_text_is(suggestion->wrong, flags[index].name)) return &flags[index];
    weir_consider(suggestion, flags[index].name);
  }
  return NULL;
}

// Takes the next argument too if the flag needs it.
static int read_flag(Tool *tool, const Flag *flags, size_t count, char ***arguments) {
  const Flag common[] = {{"mtriple", &tool->triple, NULL},
                         {"mcpu", &tool->processor, NULL},
                         {"mattr", &tool->features, NULL},
                         {"llc-flag", &tool->option, NULL}};
  const char *argument = **arguments, *name = argument + 1 + (argument[1] == '-'), *equals = strchr(name, '=');
  bool is_joined = name[0] == 'j' && name[1] >= '0' && name[1] <= '9';  // -j4, as make has it
  if (is_joined) equals = name;
  Suggestion suggestion = {.wrong = {name, is_joined ? 1 : strcspn(name, "=")}};
  const Flag *flag = find_flag(common, COUNT_OF(common), &suggestion);
  if (!flag) flag = find_flag(flags, count, &suggestion);
  int status = flag ? GO_ON : print_information(tool, suggestion.wrong);
  if (status != GO_ON) return status;
  if (!flag && suggestion.best)
    return bad_usage(tool, "unknown option '%s'; did you mean '-%s'?", argument, suggestion.best);
  if (!flag) return bad_usage(tool, "unknown option '%s'", argument);
  if (flag->is_set) *flag->is_set = true;
  if (!flag->value) return equals ? bad_usage(tool, "'-%s' takes no value", flag->name) : GO_ON;
  const char *value = equals ? equals + 1 : *++*arguments;
  if (!value) return bad_usage(tool, "'%s' needs a value", argument);
  Buffer joined = {.arena = &tool->arena};
  if (flag->value == &tool->option) PUSH(&tool->arena, tool->options, weir_text(value));
  if (flag->value == &tool->features && tool->features) weir_put_format(&joined, "%s,%s", tool->features, value);
  *flag->value = joined.length ? weir_buffer_string(&joined) : value;
  return GO_ON;
}

int read_flags(Tool *tool, const Flag *flags, size_t count, char **arguments) {
  for (; *arguments; arguments++) {
    bool is_flag = (*arguments)[0] == '-' && (*arguments)[1];
    int status = is_flag ? read_flag(tool, flags, count, &arguments) : GO_ON;
    if (status != GO_ON) return status;
    if (!is_flag) PUSH(&tool->arena, tool->inputs, *arguments);
  }
  return GO_ON;
}

// ---- Inputs

static bool check_processor(const Tool *tool, const MirTarget *target) {
  Suggestion suggestion = {.wrong = target->processor};
  if (!target->processor.length || FIND_RECORD(target->target, processors, target->processor) != NOT_FOUND) return true;
  if (tool->may_fall_back) return true;
  const WeirTraitInfo *refusal =
      weir_find_trait(target->target, (Trait){WEIR_TRAIT_PROCESSOR, target->processor, {"", 0}}, "mir");
  if (refusal && refusal->reason)
    return complain(tool, "the processor '%s' is refused: %s", tool->processor,
                    target_string(target->target, refusal->reason));
  for (uint32_t index = 0; index < target->target->count.processors; index++) {
    weir_consider(&suggestion, target_string(target->target, target->target->processors[index].name));
  }
  if (suggestion.best)
    return complain(tool, "unknown processor '%s'; did you mean '%s'?", tool->processor, suggestion.best);
  return complain(tool, "unknown processor '%s'; --list-targets names them", tool->processor);
}

// A description that does not say which features it handles takes any, so a slip of the pen would go unseen.
static void check_features(Tool *tool, const WeirTarget *target) {
  const char *rest = weir_text(tool->features).start;
  for (size_t length; *rest; rest += length + (rest[length] == ',')) {
    length = strcspn(rest, ",");
    Suggestion suggestion = {
        .wrong = {rest + (length && strchr("+-", *rest)), length - (length && strchr("+-", *rest))}};
    if (FIND_RECORD(target, features, suggestion.wrong) != NOT_FOUND && suggestion.wrong.length < length) continue;
    for (uint32_t index = 0; index < target->count.features; index++)
      weir_consider(&suggestion, target_string(target, target->features[index].name));
    if (!suggestion.best) continue;
    Buffer text = {.arena = &tool->arena};
    weir_put_format(&text, "%s: warning: the feature '%.*s' changes nothing here; did you mean '%c%s'?\n", tool->name,
                    (int)length, rest, *rest == '-' ? '-' : '+', suggestion.best);
    print_diagnostics(buffer_text(&text));
  }
}

static const char *nearest_architecture(Tool *tool, Text wrong) {
  Suggestion suggestion = {.wrong = wrong};
  for (const WeirTarget *const *at = tool->targets; *at; at++) {
    const char *words = target_string(*at, (*at)->architectures);
    for (size_t length; *words; words += length + (words[length] == ' ')) {
      length = strcspn(words, " ");
      const char *word = weir_arena_string(&tool->arena, words, length);
      if (weir_text_is(wrong, target_string(*at, (*at)->name))) return word;
      weir_consider(&suggestion, word);
    }
  }
  return suggestion.best;
}

// A program that holds one target needs no triple.
static bool choose_target(Tool *tool, const MirFile *file, MirTarget *target) {
  *target = (MirTarget){NULL, tool->triple ? weir_text(tool->triple) : file->triple, weir_text(tool->processor),
                        weir_text(tool->features), tool->options};
  const char *dash = memchr(target->triple.start, '-', target->triple.length);
  Text architecture = {target->triple.start, dash ? (size_t)(dash - target->triple.start) : target->triple.length};
  for (const WeirTarget *const *at = tool->targets; *at; at++) {
    if ((*at)->format != WEIR_TABLE_FORMAT)
      return complain(tool, "a target's tables are from another version of weir-gen; generate them again");
    bool is_only = !architecture.length && !tool->targets[1];
    if (is_only || weir_is_one_of(architecture, target_string(*at, (*at)->architectures))) target->target = *at;
  }
  if (target->target && !(target->target->checked_traits >> WEIR_TRAIT_FEATURE & 1))
    check_features(tool, target->target);
  if (target->target) return check_processor(tool, target);
  if (!architecture.length)
    return complain(tool, "'%s' names no target triple; give one with -mtriple=", file->source->path);
  const char *nearest = nearest_architecture(tool, architecture);
  if (nearest)
    return complain(tool, "there is no target for '%.*s'; did you mean '%s'?", TEXT_ARGUMENTS(architecture), nearest);
  return complain(tool, "there is no target for '%.*s'; --list-targets names them", TEXT_ARGUMENTS(target->triple));
}

bool open_input(Tool *tool, const char *path, MirFile *file, MirTarget *target) {
  Source *source = NEW(&tool->arena, Source);
  MirError error;
  const char *problem = weir_read_source(&tool->arena, path, source);
  if (problem) return complain(tool, "cannot read '%s': %s", path, problem);
  if (!weir_mir_open(&tool->arena, source, file, &error)) return complain_at(tool, source, error.offset, error.message);
  return choose_target(tool, file, target);
}

void put_failure(Buffer *out, const MirFunction *mir, const char *severity, const char *stage) {
  const Failure *failure = &mir->function->context->failure;
  Buffer message = {.arena = out->arena};
  weir_put_format(&message, "%s: in function '%.*s': %s", stage, TEXT_ARGUMENTS(mir->function->name), failure->message);
  if (failure->instruction) put(&message, ": ");
  if (failure->instruction) weir_mir_print_instruction(mir, failure->instruction, &message);
  weir_put_diagnostic(out, mir->file->source, weir_mir_offset(mir, failure->instruction), severity,
                      weir_buffer_string(&message));
  NearRules nearest;
  weir_nearest_rules(mir->function, &nearest);
  for (const NearRule *rule = nearest.items; rule < nearest.items + nearest.count; rule++)
    weir_put_format(out, "%s:%u: note: this rule %s\n", rule->file, rule->line, rule->failure);
  if (!failure->other) return;
  message.length = 0;
  put(&message, "the operand comes from here: ");
  weir_mir_print_instruction(mir, failure->other, &message);
  weir_put_diagnostic(out, mir->file->source, weir_mir_offset(mir, failure->other), "note",
                      weir_buffer_string(&message));
}

int run_tool(Tool *tool, int (*main_part)(Tool *, char **), char **arguments) {
  jmp_buf escape;
  volatile int status = EXIT_BAD_INPUT;
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  tool->arena.escape = &escape;
  if (setjmp(escape)) {
    complain(tool, "out of memory");
  } else {
    status = main_part(tool, *arguments ? arguments + 1 : arguments);
  }
  weir_arena_free(&tool->arena);
  return status;
}
