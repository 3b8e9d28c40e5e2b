#include "tools/weir-import/compare.h"

#include "gen/syntax/diagnostics.h"
#include "runtime/ir/traits.h"

typedef struct Pair {
  const Model *model;
  const Subtarget *subtarget;
  const Peer *peer;
  const char *trusted;
  const Record *record;
  const WeirInstructionInfo *own;
  PeerInstruction theirs;
  uint32_t opcode;  // LLVM's
} Pair;

#define DIFFERS(format, ...) \
  report(pair->model->generator, pair->record->location, "%s: " format, pair->record->name, __VA_ARGS__)

// The description may ask for a smaller class than LLVM does.
static void compare_class(const Pair *pair, const char *operand, uint32_t declared, PeerOperand theirs) {
  const WeirTarget *target = pair->subtarget->target;
  const char *name = target_string(target, target->classes[pair->subtarget->classes[declared]].name);
  int32_t own = peer_find_class(pair->peer, name);
  if (own < 0) {
    DIFFERS("LLVM has no class %s, which %s is in", name, operand);
  } else if (theirs.kind == PEER_IMMEDIATE) {
    DIFFERS("%s is a register, and in LLVM an immediate", operand);
  } else if (theirs.register_class >= 0 &&
             !peer_is_subclass(pair->peer, (uint32_t)own, (uint32_t)theirs.register_class)) {
    DIFFERS("%s is in %s, which is not within LLVM's %s", operand, name,
            peer_class(pair->peer, (uint32_t)theirs.register_class).name);
  }
}

static bool is_trusted(const Pair *pair) {
  for (const char *at = pair->trusted; *at; at += *at == ',') {
    Text pattern = {at, strcspn(at, ",")};
    if (weir_fits_pattern(weir_text(pair->record->name), pattern)) return true;
    at += pattern.length;
  }
  return false;
}

static void compare_constant(const Pair *pair, const char *operand, bool is_choice, PeerOperand theirs) {
  if (theirs.kind == PEER_REGISTER) DIFFERS("%s may be a constant, and in LLVM is a register", operand);
  if (is_choice && pair->theirs.is_inserted && !is_trusted(pair))
    DIFFERS("%s may be a constant, which LLVM's code for this pseudo-instruction may not expect; see --trust", operand);
}

static int32_t tied_result(const Pair *pair, uint32_t input) {
  const WeirTarget *target = pair->subtarget->target;
  WeirList ties = target->extras[pair->own->extras].ties;
  for (uint32_t at = 0; at < ties.count; at += 2) {
    if (list_numbers(target, ties)[at + 1] == input) return (int32_t)list_numbers(target, ties)[at];
  }
  return -1;
}

static void compare_operand(const Pair *pair, uint32_t index) {
  const WeirTarget *target = pair->subtarget->target;
  const WeirOperandInfo *own = &target->operands[pair->own->first_operand + index];
  const char *name = target_string(target, own->name);
  PeerOperand theirs = peer_operand(pair->peer, pair->opcode, index);
  if (own->role == WEIR_ROLE_CLASS) compare_class(pair, name, own->detail, theirs);
  if (own->role == WEIR_ROLE_IMMEDIATE) compare_constant(pair, name, false, theirs);
  for (const WeirAlternative *at = own->role == WEIR_ROLE_CHOICE ? &target->alternatives[own->detail] : NULL; at;
       at = at->is_last ? NULL : at + 1) {
    if (at->register_class) compare_class(pair, name, at->register_class, theirs);
    if (!at->register_class) compare_constant(pair, name, true, theirs);
  }
  if (tied_result(pair, index) != theirs.tied_to)
    DIFFERS("%s is %s", name, theirs.tied_to < 0 ? "not tied in LLVM" : "tied to a result in LLVM");
  bool is_early = index < pair->own->result_count && target->extras[pair->own->extras].early_clobbers >> index & 1;
  if (is_early != theirs.is_early_clobber) DIFFERS("%s is %san early clobber in LLVM", name, is_early ? "not " : "");
}

// A part will do, since LLVM narrows a lane mask's register to the wave's size.
static bool has_implicit(const Pair *pair, uint32_t wanted, bool is_written) {
  const WeirTarget *target = pair->subtarget->target;
  for (uint32_t index = 0; index < pair->own->implicit_count; index++) {
    Operand operand = target->implicits[pair->own->first_implicit + index];
    int32_t own = peer_find_register(pair->peer, target_string(target, target->registers[operand_index(operand)].name));
    if (own > 0 && !!(operand & OPERAND_DEFINES) == is_written &&
        ((uint32_t)own == wanted || peer_part_offset(pair->peer, (uint32_t)own, wanted) == 0))
      return true;
  }
  return false;
}

static void compare_implicits(const Pair *pair, PeerRegisters theirs, bool is_written) {
  for (uint32_t index = 0; index < theirs.count; index++) {
    if (!has_implicit(pair, theirs.items[index], is_written))
      DIFFERS("in LLVM it also %s %%%s", is_written ? "writes" : "reads",
              peer_register(pair->peer, theirs.items[index]).name);
  }
}

static void compare_pair(const Pair *pair) {
  bool is_open = pair->own->properties & WEIR_IS_VARIADIC;
  uint32_t count = pair->own->operand_count - is_open, wanted = pair->theirs.operand_count;
  if (pair->own->result_count != pair->theirs.result_count) {
    DIFFERS("it has %u results, and in LLVM %u", pair->own->result_count, pair->theirs.result_count);
  } else if (count < wanted ? !is_open : count > wanted && !(pair->theirs.properties & WEIR_IS_VARIADIC)) {
    DIFFERS("it has %u operands, and in LLVM %u", count, wanted);
  } else {
    for (uint32_t index = 0; index < smaller(count, wanted); index++) compare_operand(pair, index);
  }
  compare_implicits(pair, pair->theirs.uses, false);
  compare_implicits(pair, pair->theirs.defines, true);
}

Tally compare_instructions(const Model *model, const Subtarget *subtarget, const Peer *peer, const char *trusted) {
  const WeirTarget *target = subtarget->target;
  Tally tally = {0};
  FOR_EACH_ITEM (Record *, record, model->generator->records[RECORD_INSTRUCTION]) {
    Pair *pair = &(Pair){model, subtarget, peer, trusted, *record, &target->instructions[(*record)->index], {0}, 0};
    if ((*record)->location.source->is_library || !weir_meets_needs(subtarget, &target->extras[pair->own->extras]))
      continue;
    int32_t opcode = peer_find_instruction(peer, (*record)->name);
    if (pair->own->properties & WEIR_IS_FAMILY) {
      tally.families++;
    } else if (opcode < 0) {
      DIFFERS("%s", "LLVM has no such instruction");
    } else {
      pair->opcode = (uint32_t)opcode;
      pair->theirs = peer_instruction(peer, pair->opcode);
      compare_pair(pair);
      tally.compared++;
    }
  }
  return tally;
}
