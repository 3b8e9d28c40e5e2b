// Naming terms and unknowns.
#include "gen/prove/terms.h"
#include "gen/probe/survey.h"

enum { MOST_BINDINGS = 20000, MOST_DEFINITIONS = 600 };

__attribute__((format(printf, 2, 0)))

static Term
formatted(Query *query, const char *format, va_list arguments) {
  Buffer text = {.arena = query->arena};
  weir_put_formatted(&text, format, arguments);
  return weir_buffer_string(&text);
}

Term text_of(Query *query, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Term text = formatted(query, format, arguments);
  va_end(arguments);
  return text;
}

// Returns whether the text is new.
static bool number_text(Query *query, const char *text, uint32_t width, uint32_t *number) {
  uint64_t hash = width;
  for (; *text; text++) hash = hash_more(hash, (uint8_t)*text);
  uint32_t *known = key_count(query->arena, &query->numbers, hash);
  bool is_new = !*known;
  if (is_new) *known = ++query->count;
  *number = *known;
  return is_new;
}

static Term sort_of(Query *query, uint32_t width) { return width ? text_of(query, "(_ BitVec %u)", width) : "Bool"; }

static Term name_of(Query *query, uint32_t number, bool is_varying) {
  if (!is_varying) return text_of(query, "t%u", number);
  return query->reads_lanes ? text_of(query, "($%u $lane)", number) : text_of(query, "$%u", number);
}

Term term(Query *query, uint32_t width, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Term body = formatted(query, format, arguments);
  va_end(arguments);
  uint32_t number = 0;
  bool is_varying = varies(body);
  if (!number_text(query, body, width, &number)) return name_of(query, number, is_varying);
  if (number > (query->reads_lanes ? MOST_DEFINITIONS : MOST_BINDINGS)) longjmp(query->stop, ENCODING_GIVES_UP);
  if (query->reads_lanes) {
    weir_put_format(&query->text, "(define-fun %c%u (%s) %s %s)\n", is_varying ? '$' : 't', number,
                    is_varying ? "($lane (_ BitVec 8))" : "", sort_of(query, width), body);
  } else {
    weir_put_format(&query->bindings, "(let ((%c%u %s))\n", is_varying ? '$' : 't', number, body);
    query->depth++;
  }
  return name_of(query, number, is_varying);
}

void assume(Query *query, Term condition) {
  weir_put_format(&query->bindings, "(and %s\n", condition);
  query->depth++;
}

Text claim_any(Query *query, const char *conditions) {
  weir_put_format(&query->text, "(assert %s(or %s)", weir_buffer_string(&query->bindings), conditions);
  for (uint32_t level = 0; level <= query->depth; level++) put(&query->text, ")");
  return buffer_text(&query->text);
}

Term unknown(Query *query, uint32_t width, const char *key) {
  uint32_t number = 0;
  if (!key) number = ++query->count;
  if (!key || number_text(query, text_of(query, "?%s", key), width, &number))
    weir_put_format(&query->text, "(declare-const t%u %s)\n", number, sort_of(query, width));
  return name_of(query, number, false);
}

Term unknown_in_each_lane(Query *query, uint32_t width, const char *key) {
  uint32_t number = 0;
  if (query->lanes == 1) return unknown(query, width, key);
  if (number_text(query, text_of(query, "??%s", key), width, &number))
    weir_put_format(&query->text, "(declare-fun $%u (%s) %s)\n", number, query->reads_lanes ? "(_ BitVec 8)" : "",
                    sort_of(query, width));
  return name_of(query, number, true);
}

Term some_function(Query *query, uint32_t width, const char *name, const Symbolic *arguments, uint32_t count) {
  Buffer sorts = {.arena = query->arena}, values = sorts;
  uint32_t number = 0;
  if (!count) return unknown(query, width, name);
  for (uint32_t index = 0; index < count; index++) {
    put(&sorts, sort_of(query, arguments[index].width));
    weir_put_format(&values, " %s", arguments[index].bits);
  }
  if (number_text(query, text_of(query, "!%s%s", name, weir_buffer_string(&sorts)), width, &number))
    weir_put_format(&query->text, "(declare-fun f%u (%s) %s)\n", number, weir_buffer_string(&sorts),
                    sort_of(query, width));
  return term(query, width, "(f%u%s)", number, weir_buffer_string(&values));
}

Term number_term(Query *query, uint32_t width, uint64_t number) {
  return text_of(query, "(_ bv%llu %u)", (unsigned long long)(number & low_mask(width)), width);
}

Term ones_term(Query *query, uint32_t width) {
  return width <= 64 ? number_term(query, width, UINT64_MAX) : text_of(query, "(bvnot (_ bv0 %u))", width);
}

// The result varies only if the lane does.
Term in_lane(Query *query, Term varying, uint32_t width, Term lane) {
  if (!varies(varying)) return varying;
  if (!query->reads_lanes) longjmp(query->stop, ENCODING_NEEDS_LANES);
  Term read = term(query, width, "(let (($lane %s)) %s)", lane, varying);
  if (varies(lane)) return read;
  Term shared = unknown(query, width, read);
  assume(query, text_of(query, "(= %s %s)", shared, read));
  return shared;
}
