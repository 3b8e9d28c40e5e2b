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
