// Changes to single bytes seldom get past a parser, so most mutations here are of words and lines.
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
// NOLINTEND(readability-identifier-naming)

enum { LONGEST_PIECE = 300, TRIES = 30 };

typedef struct Span {
  size_t start, length;
} Span;

typedef struct Sample {
  char *text;
  size_t size, most;
  uint64_t random;
} Sample;

static size_t below(Sample *sample, size_t limit) {
  sample->random = sample->random * UINT64_C(6364136223846793005) + 1;
  return (size_t)(sample->random >> 33) % limit;
}

// The run around a random place, up to any of the stops. Of MIR, mostly the body is taken.
static Span random_span(Sample *sample, const char *stops) {
  size_t first = 0;
  for (size_t at = 0; at + 6 < sample->size && !first; at++) first = memcmp(sample->text + at, "body:", 5) ? 0 : at;
  if (!below(sample, 8)) first = 0;
  size_t start = first + below(sample, sample->size - first), end = start;
  while (start && !strchr(stops, sample->text[start - 1])) start--;
  while (end < sample->size && !strchr(stops, sample->text[end])) end++;
  return (Span){start, end - start};
}

static void replace(Sample *sample, Span old, const char *with, size_t length) {
  char piece[LONGEST_PIECE];
  if (length > sizeof piece || sample->size - old.length + length > sample->most) return;
  memcpy(piece, with, length);
  memmove(sample->text + old.start + length, sample->text + old.start + old.length,
          sample->size - old.start - old.length);
  memcpy(sample->text + old.start, piece, length);
  sample->size += length - old.length;
}

// Another word of the same text, most often one that starts alike.
static void swap_word(Sample *sample) {
  static const char stops[] = " \n,()[]{}<>:;=";
  Span old = random_span(sample, stops), other = random_span(sample, stops);
  for (size_t tries = below(sample, 4) ? TRIES : 0; tries && old.length; tries--) {
    if (other.length && sample->text[other.start] == sample->text[old.start]) break;
    other = random_span(sample, stops);
  }
  replace(sample, old, sample->text + other.start, other.length);
}

// The same change wherever the word stands, which keeps types in step.
static void change_everywhere(Sample *sample) {
  static const char *const olds[] = {"s32", "s64", "s16", "s1)", "p0", "p1", "4 x", "2 x"};
  static const char *const news[] = {"s1", "s3",       "s8",       "s33",      "s128", "s200", "p3",
                                     "p1", "<2 x s1>", "<3 x s8>", "<2 x p0>", "3 x",  "33 x"};
  const char *old = olds[below(sample, sizeof olds / sizeof *olds)],
             *with = news[below(sample, sizeof news / sizeof *news)];
  for (size_t at = 0; at + strlen(old) < sample->size; at++) {
    if (memcmp(sample->text + at, old, strlen(old)) != 0) continue;
    replace(sample, (Span){at, strcspn(old, ")")}, with, strlen(with));
    at += strlen(with);
  }
}

static void set_number(Sample *sample) {
  static const char *const numbers[] = {"0",  "1",   "-1",   "2",     "3",          "31",
                                        "64", "255", "8191", "65536", "4294967295", "-9223372036854775808"};
  const char *number = numbers[below(sample, sizeof numbers / sizeof *numbers)];
  size_t start = random_span(sample, " ").start, length = 0;
  while (start < sample->size && (sample->text[start] < '0' || sample->text[start] > '9')) start++;
  while (start + length < sample->size && sample->text[start + length] >= '0' && sample->text[start + length] <= '9')
    length++;
  replace(sample, (Span){start, length}, number, strlen(number));
}

// NOLINTNEXTLINE(readability-identifier-naming)
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  Sample sample = {(char *)data, size, most, seed};
  size_t kind = size ? below(&sample, 12) : 0;
  if (kind < 2) return LLVMFuzzerMutate(data, size, most);
  Span line = random_span(&sample, "\n"), other = random_span(&sample, "\n");
  if (kind == 2) replace(&sample, line, "", 0);
  if (kind == 3) replace(&sample, line, sample.text + other.start, other.length);
  if (kind == 4) replace(&sample, random_span(&sample, ",\n"), "", 0);
  if (kind == 5) change_everywhere(&sample);
  if (kind == 6 || kind == 7) set_number(&sample);
  if (kind > 7) swap_word(&sample);
  return sample.size;
}
