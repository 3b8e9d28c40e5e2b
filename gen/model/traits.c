// What a description says of the features, attributes and other traits that a function may come with.
#include "gen/model/traits.h"
#include "gen/model/model.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"

static void add_patterns(Model *model, Record *record) {
#define LIST_FIELD(name, field, noun) field,
  static const char *const fields[] = {WEIR_TRAIT_KINDS(LIST_FIELD)};
  Generator *generator = model->generator;
  const Node *reason = field_of(record, "reason"), *host = field_of(record, "host");
  WeirTraitInfo trait = {.is_refused = record->kind == RECORD_REFUSED};
  if (reason) trait.reason = add_string(model, string_from(generator, reason));
  if (host) trait.host = add_string(model, string_from(generator, host));
  if (host && !weir_is_one_of(weir_text(host->text), "mir plugin"))
    fail(generator, host->location, "the host is \"mir\" or \"plugin\"");
  if (!trait.is_refused && field_of(record, "processors"))
    fail(generator, record->location, "a processor is handled by declaring it with 'processor'");
  for (trait.kind = 0; trait.kind < WEIR_TRAIT_KIND_COUNT; trait.kind++) {
    Node *given = field_of(record, fields[trait.kind]);
    const Node *patterns = flattened(generator, given);
    if (given) model->target.checked_traits |= 1U << trait.kind;
    FOR_EACH_CHILD (pattern, patterns) {
      trait.pattern = add_string(model, string_from(generator, pattern));
      PUSH(model->arena, model->traits, trait);
    }
  }
}

void build_traits(Model *model) {
  for (RecordKind kind = RECORD_HANDLED; kind <= RECORD_REFUSED; kind++) for_each_record(model, kind, add_patterns);
}
