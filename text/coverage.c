#include "text/coverage.h"

#include <stdlib.h>

#include "text/source.h"

typedef struct LineCount {
  const char *file;
  uint32_t line;
  uint64_t count;
} LineCount;

typedef ARRAY(LineCount) LineCounts;

static int compare_places(const void *first, const void *second) {
  const LineCount *a = first, *b = second;
  int order = strcmp(a->file, b->file);
  return order ? order : (a->line > b->line) - (a->line < b->line);
}

static int compare_counts(const void *first, const void *second) {
  const LineCount *a = first, *b = second;
  return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : compare_places(a, b);
}

// Leaves one entry for each line, in order.
static void merge_lines(LineCounts *lines) {
  uint32_t kept = 0;
  if (lines->count) qsort(lines->items, lines->count, sizeof(LineCount), compare_places);
  for (uint32_t index = 0; index < lines->count; index++) {
    if (kept && !compare_places(&lines->items[kept - 1], &lines->items[index])) {
      lines->items[kept - 1].count += lines->items[index].count;
    } else {
      lines->items[kept++] = lines->items[index];
    }
  }
  lines->count = kept;
}

// The tables name a file from its last directory on. A known path that ends so is used instead.
static const char *full_path(const LineCount *known, uint32_t count, const char *file) {
  for (uint32_t index = 0; index < count; index++) {
    const char *other = known[index].file;
    if (index && other == known[index - 1].file) continue;
    size_t extra = strlen(other) - strlen(file);
    if (strlen(other) > strlen(file) && other[extra - 1] == '/' && !strcmp(other + extra, file)) return other;
  }
  return file;
}

static void add_lines(Arena *arena, LineCounts *lines, const WeirTarget *target, const uint64_t *counts) {
  const WeirRule *rules = target->program.rules;
  const char *path = NULL;
  for (uint32_t index = 0, known = lines->count; index < target->program.rule_count; index++) {
    if (!index || rules[index].file != rules[index - 1].file)
      path = full_path(lines->items, known, rule_file(target, &rules[index]));
    PUSH(arena, *lines, (LineCount){path, rules[index].line, counts[index]});
  }
  merge_lines(lines);
}

void weir_put_statistics(Buffer *out, const WeirTarget *target, const uint64_t *counts) {
  LineCounts lines = {0};
  uint64_t total = 0;
  uint32_t used = 0;
  add_lines(out->arena, &lines, target, counts);
  if (lines.count) qsort(lines.items, lines.count, sizeof(LineCount), compare_counts);
  for (; used < lines.count && lines.items[used].count; total += lines.items[used++].count)
    weir_put_format(out, "%10llu  %s:%u\n", (unsigned long long)lines.items[used].count, lines.items[used].file,
                    lines.items[used].line);
  weir_put_format(out, "%10llu  in all, on %u of the %u lines that have rules\n", (unsigned long long)total, used,
                  lines.count);
}

// ---- lcov

static void read_lcov(Arena *arena, const char *text, LineCounts *lines) {
  const char *file = NULL;
  for (size_t length; *text; text += length + (text[length] != 0)) {
    char *rest = NULL;
    length = strcspn(text, "\n");
    if (!strncmp(text, "SF:", 3)) file = weir_arena_string(arena, text + 3, length - 3);
    if (strncmp(text, "DA:", 3) != 0 || !file) continue;
    uint32_t line = (uint32_t)strtoul(text + 3, &rest, 10);
    PUSH(arena, *lines, (LineCount){file, line, *rest == ',' ? strtoull(rest + 1, NULL, 10) : 0});
  }
}

static void put_lcov(Buffer *out, const LineCounts *lines) {
  for (uint32_t index = 0, first = 0, hits = 0; index < lines->count; index++) {
    const LineCount *entry = &lines->items[index];
    if (index == first) weir_put_format(out, "SF:%s\n", entry->file);
    weir_put_format(out, "DA:%u,%llu\n", entry->line, (unsigned long long)entry->count);
    hits += entry->count != 0;
    if (index + 1 < lines->count && !strcmp(entry[1].file, entry->file)) continue;
    weir_put_format(out, "LF:%u\nLH:%u\nend_of_record\n", index + 1 - first, hits);
    first = index + 1;
    hits = 0;
  }
}

typedef struct Coverage {
  const WeirTarget *target;
  const uint64_t *counts;
} Coverage;

static void update_lcov(void *user, const char *old, Buffer *out) {
  const Coverage *coverage = user;
  LineCounts lines = {0};
  read_lcov(out->arena, old, &lines);
  add_lines(out->arena, &lines, coverage->target, coverage->counts);
  put_lcov(out, &lines);
}

const char *weir_add_coverage(Arena *arena, const char *path, const WeirTarget *target, const uint64_t *counts) {
  return weir_update_file(arena, path, update_lcov, &(Coverage){target, counts});
}
