#include "gen/prove/accesses.h"

enum { FURTHEST = 256 };

Term advanced(Terms *terms, const TracedAccess *access, int32_t bytes) {
  uint32_t width = access->pointer_bits <= 32 ? 32 : 64;
  Term low = basic_term(terms, BASIC_ADD, part_term(terms, access->address, 0, width),
                        number_term(terms, width, (Bits)(SignedBits)bytes));
  return width == 64 ? low : pair_term(terms, low, part_term(terms, access->address, 32, 32));
}

typedef struct Guess {
  const Path *path;
  uint64_t mask;  // of the bits that registers may have set
} Guess;

static Bits guessed_value(const void *user, Term unknown, Bits argument) {
  const Guess *guess = user;
  if (unknown->kind == TERM_UNKNOWN && unknown->inputs)
    return value_in(&guess->path->fork.witness, (uint64_t)unknown->number);
  uint64_t hash = hash_more((uint64_t)unknown->number, unknown->flags & TERM_VARIES ? 0 : (uint64_t)argument);
  return ((Bits)hash << 64 | hash) & ((Bits)guess->mask << 64 | guess->mask);
}

// The two addresses are compared for some values of the registers. The solver then checks that it is so for all.
static void find_original(const Encoding *encoding, TracedAccess *access) {
  static const uint64_t masks[] = {UINT64_MAX, 0xfff000, 0};
  const Trace *reference = &encoding->traces[0];
  int64_t nearest = FURTHEST;
  for (size_t turn = 0; turn < COUNT_OF(masks) && nearest == FURTHEST; turn++) {
    Guess guess = {encoding->path, masks[turn]};
    for (uint32_t index = 0; index < reference->accesses.count; index++) {
      const TracedAccess *original = &reference->accesses.items[index];
      if (original->stores != access->stores) continue;
      Term difference = basic_term(encoding->wave.terms, BASIC_SUB, access->address, original->address);
      int32_t distance = (int32_t)value_of_term(encoding->wave.terms, difference, guessed_value, &guess);
      int64_t gap = distance < 0 ? -(int64_t)distance : distance < (int32_t)original->bytes ? 0 : distance;
      if (access->original < 0) access->original = (int32_t)index;
      if (gap >= nearest) continue;
      nearest = gap;
      access->original = (int32_t)index;
      access->distance = distance;
    }
  }
}

// Lanes that update one place each find something else there.
static Term loaded(const Encoding *encoding, const TracedAccess *original, int32_t distance, uint32_t bytes) {
  Terms *terms = encoding->wave.terms;
  Term key = original->is_update || original->is_private ? pair_term(terms, original->address, encoding->wave.lane)
                                                         : original->address;
  uint32_t first = (uint32_t)(distance + FURTHEST);
  Term words = NULL;
  for (uint32_t word = first / 4; 4 * word < first + bytes; word++)
    words = pair_term(terms, words, function_term(terms, 32, hash_more(NAME_OF_MEMORY, word), key));
  return words ? part_term(terms, words, first % 4 * 8, 8 * bytes) : NULL;
}

Term trace_access(Encoding *encoding, uint32_t side, TracedAccess access) {
  Trace *trace = &encoding->traces[side];
  FOR_EACH_ITEM (const TracedAccess, earlier, trace->accesses) {
    if (earlier->stores && (!access.stores || !side)) return NULL;
  }
  access.original = -1;
  if (side) find_original(encoding, &access);
  if (side && access.original < 0) return NULL;
  PUSH(encoding->path->arena, trace->accesses, access);
  if (access.stores) return access.address;
  return loaded(encoding, side ? &encoding->traces[0].accesses.items[access.original] : &access, access.distance,
                access.bytes);
}
