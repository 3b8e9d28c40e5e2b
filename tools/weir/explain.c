#include "tools/weir/explain.h"

#include <stdlib.h>

#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"

static void on_rule_applied(void *user, const Function *function, const Match *match) {
  const Instruction *root = match->root;
  Listener *listener = user;
  if (listener->counts) listener->counts[match->rule]++;
  if (!listener->keeps_uses) return;
  RuleUse use = {root->origin,       listener->uses.count,
                 match->set,         match->rule,
                 root->opcode,       root->operand_count ? type_of(function, root->operands[0]) : 0,
                 function->stage + 1};
  PUSH(function->arena, listener->uses, use);
  // A step is heard of after the rule of its action, and is shown before it.
  RuleUse *last = &listener->uses.items[use.sequence];
  if (use.sequence && last[-1].set >= WEIR_BUILT_IN_SET_COUNT) last[-1].sequence = last->sequence--;
}

Observer listening_observer(Listener *listener, bool shows_remarks) {
  Observer observer = shows_remarks ? remark_observer(&listener->remarks) : (Observer){.user = listener};
  if (listener->keeps_uses || listener->counts) observer.rule_applied = on_rule_applied;
  return observer;
}

// ---- One function

static int compare_uses(const void *first, const void *second) {
  const RuleUse *a = first, *b = second;
  uint64_t x = (uint64_t)a->origin << 32 | a->sequence, y = (uint64_t)b->origin << 32 | b->sequence;
  return (x > y) - (x < y);
}

static Text line_around(const Source *source, size_t offset) {
  const char *start = source->text.start + offset;
  while (start > source->text.start && start[-1] != '\n') start--;
  start += strspn(start, " \t");
  return (Text){start, strcspn(start, "\n")};
}

static void put_use(Buffer *out, const WeirTarget *target, const RuleUse *use) {
  const WeirRule *rule = &target->program.rules[use->rule];
  const char *kind =
      use->set == WEIR_SET_LEGALIZE ? "legalize" : target_string(target, target->program.sets[use->set].name);
  size_t start = out->length;
  weir_put_format(out, "  %-18s  %-12s  %s ", weir_stage_name(use->stage), kind,
                  target_string(target, target->instructions[use->opcode].name));
  if (use->type) weir_mir_print_type(use->type, out);
  weir_put_format(out, "%*s  %s:%u\n", out->length - start < 64 ? (int)(64 - (out->length - start)) : 0, "",
                  rule_file(target, rule), (unsigned)rule->line);
}

void put_explanation(Buffer *out, const Listener *listener) {
  const MirFunction *mir = listener->remarks.function;
  const Source *source = mir->file->source;
  size_t counted = weir_mir_offset(mir, NULL);
  uint32_t line = weir_line_number(source, counted);
  if (listener->uses.count) qsort(listener->uses.items, listener->uses.count, sizeof(RuleUse), compare_uses);
  weir_put_format(out, "in function '%.*s':\n", TEXT_ARGUMENTS(mir->function->name));
  for (uint32_t index = 0; index < listener->uses.count; index++) {
    const RuleUse *use = &listener->uses.items[index];
    if (use->origin && (!index || use->origin != use[-1].origin)) {
      for (; counted < use->origin; counted++) line += source->text.start[counted] == '\n';
      weir_put_format(out, "%s:%u: %.*s\n", source->path, line, TEXT_ARGUMENTS(line_around(source, use->origin)));
    }
    put_use(out, mir->function->target, use);
  }
}

// ---- Counts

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

void put_statistics(Buffer *out, const WeirTarget *target, const uint64_t *counts) {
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

const char *add_coverage(Arena *arena, const char *path, const WeirTarget *target, const uint64_t *counts) {
  return weir_update_file(arena, path, update_lcov, &(Coverage){target, counts});
}
