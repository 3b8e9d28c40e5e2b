#include "gen/prove/claims.h"

#include "gen/prove/accesses.h"

#define TERMS (claims->encoding->wave.terms)
#define PATH (claims->encoding->path)
#define REFERENCE (&claims->encoding->traces[0])
#define CANDIDATE (&claims->encoding->traces[1])

// Something that holds only where the rule is wrong.
typedef struct Objection {
  Term holds;
  const char *fault;
} Objection;

typedef struct Claims {
  const Encoding *encoding;
  ARRAY(Objection) objections;
} Claims;

static void object(Claims *claims, Term holds, const char *fault) {
  holds = on_path(PATH, holds);
  FOR_EACH_ITEM (const Objection, earlier, claims->objections) {
    if (earlier->holds == holds) return;
  }
  if (!is_zero_term(holds)) PUSH(PATH->arena, claims->objections, (Objection){holds, fault});
}

static void object_always(Claims *claims) { object(claims, truth_term(TERMS, true), NULL); }

// ---- Values

// Where the two are put together from parts, as vectors are, each part is a question of its own.
static void compare_values(Claims *claims, Element expected, Term actual) {
  Term bits = on_path(PATH, expected.bits), open = on_path(PATH, expected.undefined);
  actual = on_path(PATH, actual);
  for (uint32_t end = bits->width, start; end; end = start) {
    Term low = part_term(TERMS, bits, 0, end), other = part_term(TERMS, actual, 0, end);
    start = low->kind == TERM_PAIR && other->kind == TERM_PAIR && low->operands[0]->width == other->operands[0]->width
                ? low->operands[0]->width
                : 0;
    Term a = part_term(TERMS, bits, start, end - start), b = part_term(TERMS, actual, start, end - start),
         ignored = part_term(TERMS, open, start, end - start);
    if (a == b) continue;
    object(
        claims,
        not_term(TERMS, basic_term(TERMS, BASIC_EQUAL, either_term(TERMS, a, ignored), either_term(TERMS, b, ignored))),
        NULL);
  }
}

// ---- Effects

static bool is_fence(const Trace *trace, uint32_t index) {
  return index < trace->effects.count && trace->effects.items[index].tag == TAG_FENCE &&
         trace->effects.items[index].parts.count == 2;
}

static bool is_strong_enough(const Claims *claims, const TracedEffect *given, const TracedEffect *needed) {
  return is_as_strong(fix_number(PATH, given->parts.items[0].bits), fix_number(PATH, needed->parts.items[0].bits)) &&
         is_as_wide(fix_number(PATH, given->parts.items[1].bits), fix_number(PATH, needed->parts.items[1].bits));
}

// The candidate may have more fences, and stronger ones.
static void compare_effects(Claims *claims) {
  uint32_t first = 0;
  for (uint32_t second = 0; second < CANDIDATE->effects.count; second++) {
    const TracedEffect *actual = &CANDIDATE->effects.items[second], *expected = &REFERENCE->effects.items[first];
    if (is_fence(CANDIDATE, second)) {
      first += is_fence(REFERENCE, first) && is_strong_enough(claims, actual, expected);
    } else if (first < REFERENCE->effects.count && expected->tag == actual->tag &&
               expected->parts.count == actual->parts.count) {
      for (uint32_t index = 0; index < expected->parts.count; index++)
        compare_values(claims, expected->parts.items[index], actual->parts.items[index].bits);
      first++;
    } else {
      object_always(claims);
    }
  }
  if (first < REFERENCE->effects.count) object_always(claims);
}

// ---- Memory

static Term is_misaligned(const Claims *claims, Term address, Term alignment) {
  Term low_bits = basic_term(TERMS, BASIC_SUB, alignment, number_term(TERMS, 64, 1));
  return not_term(TERMS, equals_number(TERMS, both_terms(TERMS, address, low_bits), 0));
}

// A load may go on to the end of the aligned block in which the original ends, since that cannot fault. One that
// only a meaning describes, as from a buffer, is taken to have its bounds checked.
static void check_extent(Claims *claims, const TracedAccess *original, const TracedAccess *access) {
  int64_t end = (int64_t)access->distance + access->bytes;
  if (access->distance >= 0 && end <= original->bytes) return;
  if (access->stores || original->is_volatile || original->ordering) object_always(claims);
  if (!original->is_described) return;
  Term low_bits = basic_term(TERMS, BASIC_SUB, original->alignment, number_term(TERMS, 64, 1));
  Term last = either_term(TERMS, number_term(TERMS, 64, original->bytes - 1), low_bits);
  object(claims,
         access->distance < 0 ? truth_term(TERMS, true)
                              : basic_term(TERMS, BASIC_BELOW, last, number_term(TERMS, 64, (uint64_t)end - 1)),
         "it touches bytes beyond those of the access, which may be in another page");
}

// These are the rules of sim/differences.c.
static bool keeps_attributes(const TracedAccess *original, const TracedAccess *access) {
  if (original->is_update != access->is_update && !original->is_private) return false;
  if (!original->is_volatile && !original->ordering) return !access->is_volatile && !access->ordering;
  return access->is_volatile >= original->is_volatile && is_as_strong(access->ordering, original->ordering) &&
         (access->bytes == original->bytes || !original->ordering || original->is_private);
}

static void compare_access(Claims *claims, const TracedAccess *original, const TracedAccess *access) {
  Term expected = advanced(TERMS, original, access->distance);
  object(claims, not_term(TERMS, basic_term(TERMS, BASIC_EQUAL, access->address, expected)), NULL);
  if (!keeps_attributes(original, access)) object_always(claims);
  check_extent(claims, original, access);
  if (original->is_described && (access->distance || access->alignment != original->alignment))
    object(claims, is_misaligned(claims, expected, access->alignment),
           "it claims an alignment that the address need not have");
  if (access->stores && access->distance >= 0 && (uint32_t)access->distance + access->bytes <= original->bytes)
    compare_values(claims,
                   field((WaveTerms *)&claims->encoding->wave, original->stored, 8 * (uint32_t)access->distance,
                         8 * access->bytes),
                   access->stored.bits);
}

// Each byte of a store, and of a load that is volatile or atomic, is touched once. Undefined bytes need no storing.
static void check_coverage(Claims *claims, uint32_t index) {
  const TracedAccess *original = &REFERENCE->accesses.items[index];
  bool is_plain = !original->is_volatile && !original->ordering;
  for (uint32_t byte = 0; byte < original->bytes && (original->stores || !is_plain); byte++) {
    uint32_t count = 0;
    FOR_EACH_ITEM (const TracedAccess, access, CANDIDATE->accesses)
      count += access->original == (int32_t)index && byte - (uint32_t)access->distance < access->bytes;
    if (count != 1 && (count || !is_plain || !is_ones_term(part_term(TERMS, original->stored.undefined, 8 * byte, 8))))
      object_always(claims);
  }
}

// An access is as aligned as it says, and does not wrap around the end of its address space.
static Term assumed_of_accesses(const Claims *claims) {
  Term all = truth_term(TERMS, true);
  FOR_EACH_ITEM (const TracedAccess, access, REFERENCE->accesses) {
    Term low = part_term(TERMS, access->address, 0, 32);
    all = both_terms(TERMS, all, not_term(TERMS, is_misaligned(claims, access->address, access->alignment)));
    if (access->pointer_bits <= 32)
      all = both_terms(
          TERMS, all, not_term(TERMS, basic_term(TERMS, BASIC_BELOW, number_term(TERMS, 32, 0U - access->bytes), low)));
  }
  return all;
}

// ---- Asking

// What is assumed holds in every active lane.
static Reply ask(const Claims *claims, Term holds, bool is_exact, bool is_patient) {
  const WaveTerms *wave = &claims->encoding->wave;
  Term assumed = on_path(PATH, both_terms(TERMS, REFERENCE->assumed, assumed_of_accesses(claims)));
  Term claim = within_wave(
      wave, both_terms(TERMS, holds, both_terms(TERMS, assumed, in_lane(wave, assumed, wave->first))), is_exact);
  Question question = {
      both_terms(TERMS, claim, path_condition(PATH, claim->inputs | holds->inputs)), is_exact, is_patient, {0}};
  question.wanted = wanted_inputs(PATH, question.claim->inputs);
  FOR_EACH_ITEM (const Wanted, input, REFERENCE->inputs) PUSH(PATH->arena, question.wanted, *input);
  return solve(PATH->solver, TERMS, &question);
}

// What holds for any product, division, float arithmetic and ballot holds for the real ones, and is far easier to show.
static Ruling rule_on(const Claims *claims, Objection objection) {
  Reply reply = ask(claims, objection.holds, false, PATH->is_patient);
  if (reply.answer != ANSWER_NEVER && (objection.holds->flags | REFERENCE->assumed->flags) & TERM_ABSTRACT)
    reply = ask(claims, objection.holds, true, PATH->is_patient);
  Witness witness = reply.answer == ANSWER_SOMETIMES ? changed_witness(PATH, &reply.witness) : (Witness){0};
  return (Ruling){reply.answer, witness, objection.fault, objection.holds->inputs};
}

Ruling rule_on_traces(const Encoding *encoding) {
  Claims all = {encoding, {0}}, *claims = &all;
  FOR_EACH_ITEM (const TracedAccess, access, CANDIDATE->accesses)
    compare_access(claims, &REFERENCE->accesses.items[access->original], access);
  for (uint32_t index = 0; index < REFERENCE->accesses.count; index++) check_coverage(claims, index);
  compare_effects(claims);
  Term any = truth_term(TERMS, false);
  FOR_EACH_ITEM (const Objection, objection, claims->objections) any = either_term(TERMS, any, objection->holds);
  Ruling ruling = {.answer = ANSWER_NEVER};
  if (claims->objections.count > 1 && ask(claims, any, false, false).answer == ANSWER_NEVER) return ruling;
  for (uint32_t index = 0; index < claims->objections.count && ruling.answer == ANSWER_NEVER; index++)
    ruling = rule_on(claims, claims->objections.items[index]);
  return ruling;
}
