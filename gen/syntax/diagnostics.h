// Reporting errors, and giving up on an item.
#ifndef WEIR_GEN_SYNTAX_DIAGNOSTICS_H
#define WEIR_GEN_SYNTAX_DIAGNOSTICS_H

#include "gen/syntax/generator.h"

void report(Generator *generator, Location location, const char *format, ...) __attribute__((format(printf, 3, 4)));
// Shows a message at a place, and counts no error. The severity is "error", "warning" or "note".
void add_diagnostic(Generator *generator, Location location, const char *severity, const char *message);
void add_note(Generator *generator, Location location, const char *message);
// The same without the text of the line.
void add_line_note(Generator *generator, Location location, const char *message);
// Reports, and gives up on the item in hand.
_Noreturn void fail(Generator *generator, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void fail_unknown(Generator *generator, Location location, const char *what, const Suggestion *suggestion);
_Noreturn void fail_unknown_name(Generator *generator, const Scope *scope, const char *name, Location location);
// Runs the action, and returns whether it ended without giving up. Nothing runs once there are too many errors.
bool attempt(Generator *generator, void (*action)(void *), void *argument);
// Counts work against the limit that stops a runaway description.
void spend(Generator *generator, Location location, uint64_t amount);
// Bracket each level of a recursion over the input.
void enter(Generator *generator, Location location);
void leave(Generator *generator);
const char *format_text(Generator *generator, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline void mention(const Generator *generator, Mention what) {
  if (generator->listener && what.location.source) generator->listener->mention(generator->listener->user, &what);
}

#endif
