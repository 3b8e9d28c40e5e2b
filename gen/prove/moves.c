// Moving bits about. Terms are kept in one normal form, so that most rules which only move bits need no solver.
// NOLINTBEGIN(misc-no-recursion): each level takes a concatenation apart, and the number of terms is limited.
#include <stdlib.h>

#include "gen/prove/terms.h"

// ---- Terms

static bool is_number(Term term, uint64_t *number) {
  if (strncmp(term, "(_ bv", 5) != 0) return false;
  *number = strtoull(term + 5, NULL, 10);
  return true;
}

// 0 for what is no name.
static uint32_t number_of(Term name) {
  name += *name == '(' && name[1] == '$';
  return *name == 't' || *name == '$' ? (uint32_t)strtoul(name + 1, NULL, 10) : 0;
}

static Makeup makeup_of(const Query *query, Term name) {
  return number_of(name) < query->makeups.count ? query->makeups.items[number_of(name)] : (Makeup){0};
}

static Term with_makeup(Query *query, Term name, Makeup makeup) {
  while (query->makeups.count <= number_of(name)) PUSH(query->arena, query->makeups, (Makeup){0});
  query->makeups.items[number_of(name)] = makeup;
  return name;
}

static Term concatenated(Query *query, Term low, uint32_t low_width, Term high, uint32_t high_width);

static Term extracted(Query *query, Term whole, uint32_t whole_width, uint32_t offset, uint32_t width) {
  Makeup makeup = makeup_of(query, whole);
  uint64_t number = 0;
  for (; makeup.low && offset + width <= makeup.low_width; makeup = makeup_of(query, whole)) {
    whole = makeup.low;
    whole_width = makeup.low_width;
  }
  if (width == whole_width) return whole;
  if (is_number(whole, &number)) return number_term(query, width, offset < 64 ? number >> offset : 0);
  if (makeup.whole) return extracted(query, makeup.whole, makeup.whole_width, makeup.offset + offset, width);
  if (!makeup.low) {
    return with_makeup(query, term(query, width, "((_ extract %u %u) %s)", offset + width - 1, offset, whole),
                       (Makeup){.whole = whole, .offset = offset, .whole_width = whole_width});
  }
  uint32_t below = makeup.low_width - smaller(offset, makeup.low_width);
  Term high =
      extracted(query, makeup.high, whole_width - makeup.low_width, offset + below - makeup.low_width, width - below);
  return below ? concatenated(query, extracted(query, makeup.low, makeup.low_width, offset, below), below, high,
                              width - below)
               : high;
}

// One term for two that are neighbours in a third, or are numbers; else NULL.
static Term merged(Query *query, Term low, uint32_t low_width, Term high, uint32_t high_width) {
  Makeup a = makeup_of(query, low), b = makeup_of(query, high);
  uint64_t x = 0, y = 0;
  if (is_number(low, &x) && is_number(high, &y) && (!y || low_width + high_width <= 64))
    return number_term(query, low_width + high_width, y ? x | y << low_width : x);
  if (!a.whole || !b.whole || strcmp(a.whole, b.whole) != 0 || a.offset + low_width != b.offset) return NULL;
  return extracted(query, a.whole, a.whole_width, a.offset, low_width + high_width);
}

// The high part of a concatenation is never another.
static Term concatenated(Query *query, Term low, uint32_t low_width, Term high, uint32_t high_width) {
  Makeup a = makeup_of(query, low), b = makeup_of(query, high);
  if (b.low)
    return concatenated(query, concatenated(query, low, low_width, b.low, b.low_width), low_width + b.low_width, b.high,
                        high_width - b.low_width);
  Term both = merged(query, a.low ? a.high : low, low_width - a.low_width, high, high_width);
  if (both) return a.low ? concatenated(query, a.low, a.low_width, both, low_width + high_width - a.low_width) : both;
  return with_makeup(query, term(query, low_width + high_width, "(concat %s %s)", high, low),
                     (Makeup){.low = low, .high = high, .low_width = low_width});
}
// NOLINTEND(misc-no-recursion)

// ---- Values

Symbolic plain(Term bits, uint32_t width) { return (Symbolic){bits, NULL, width}; }

Symbolic garbage(Query *query, uint32_t width) {
  return (Symbolic){unknown(query, width, NULL), query->is_reference ? ones_term(query, width) : NULL, width};
}

Term undefined_bits(Query *query, Symbolic value) {
  return value.undefined ? value.undefined : number_term(query, value.width, 0);
}

Symbolic joined(Query *query, Symbolic low, Symbolic high) {
  if (!low.width) return high;
  Symbolic both = plain(concatenated(query, low.bits, low.width, high.bits, high.width), low.width + high.width);
  if (low.undefined || high.undefined)
    both.undefined =
        concatenated(query, undefined_bits(query, low), low.width, undefined_bits(query, high), high.width);
  return both;
}

Symbolic bits_at(Query *query, Symbolic value, uint32_t offset, uint32_t width) {
  if (offset >= value.width) return garbage(query, width);
  uint32_t inside = smaller(width, value.width - offset);
  uint64_t undefined = 1;
  Symbolic part = plain(extracted(query, value.bits, value.width, offset, inside), inside);
  if (value.undefined) part.undefined = extracted(query, value.undefined, value.width, offset, inside);
  if (part.undefined && is_number(part.undefined, &undefined) && !undefined) part.undefined = NULL;
  return inside < width ? joined(query, part, garbage(query, width - inside)) : part;
}

Symbolic resized(Query *query, Symbolic value, uint32_t width, bool is_signed) {
  if (width <= value.width) return bits_at(query, value, 0, width);
  if (!is_signed) return joined(query, value, plain(number_term(query, width - value.width, 0), width - value.width));
  Term extension = text_of(query, "(_ sign_extend %u)", width - value.width);
  return (Symbolic){term(query, width, "(%s %s)", extension, value.bits),
                    value.undefined ? term(query, width, "(%s %s)", extension, value.undefined) : NULL, width};
}

Symbolic either(Query *query, Term condition, Symbolic a, Symbolic b) {
  Symbolic chosen = plain(term(query, a.width, "(ite %s %s %s)", condition, a.bits, b.bits), a.width);
  if (a.undefined || b.undefined)
    chosen.undefined =
        term(query, a.width, "(ite %s %s %s)", condition, undefined_bits(query, a), undefined_bits(query, b));
  return chosen;
}

Term is_vague(Query *query, Symbolic value) {
  return value.undefined ? term(query, 0, "(distinct %s %s)", value.undefined, number_term(query, value.width, 0))
                         : NULL;
}

Symbolic unless_vague(Query *query, Term condition, Symbolic value) {
  if (condition && query->is_reference)
    value.undefined = term(query, value.width, "(ite %s %s %s)", condition, ones_term(query, value.width),
                           undefined_bits(query, value));
  return value;
}

Symbolic unless_poison(Query *query, Term condition, Symbolic value) {
  value.bits =
      term(query, value.width, "(ite %s %s %s)", condition, unknown(query, value.width, value.bits), value.bits);
  return unless_vague(query, condition, value);
}
