#include "tools/weir-import/declare.h"

#include "gen/syntax/generator.h"
#include "runtime/ir/traits.h"

enum { MOST_NUMBERS = 1 << 16, LINE_LENGTH = 110 };

// How far each of LLVM's registers has got.
typedef enum Standing { UNWANTED, WANTED, DECLARED } Standing;

typedef struct Declarer {
  Buffer *out;
  const Peer *peer;
  uint8_t *registers, *classes;  // the standing of each
  ARRAY(uint32_t) opcodes, wanted;
  ARRAY(const char *) banks;
} Declarer;

// ---- What is needed

static void want_registers(Declarer *declarer, PeerRegisters registers) {
  for (const uint16_t *at = registers.items; at < registers.items + registers.count; at++) {
    if (!declarer->registers[*at]) PUSH(declarer->out->arena, declarer->wanted, *at);
    declarer->registers[*at] = WANTED;
  }
}

static void want_instruction(Declarer *declarer, uint32_t opcode) {
  PeerInstruction instruction = peer_instruction(declarer->peer, opcode);
  PUSH(declarer->out->arena, declarer->opcodes, opcode);
  for (uint32_t index = 0; index < instruction.operand_count; index++) {
    int32_t class = peer_operand(declarer->peer, opcode, index).register_class;
    if (class < 0 || declarer->classes[class]) continue;
    declarer->classes[class] = WANTED;
    want_registers(declarer, peer_class(declarer->peer, (uint32_t) class).members);
  }
  want_registers(declarer, instruction.uses);
  want_registers(declarer, instruction.defines);
}

// ---- Registers and classes

static void put_registers(const Declarer *declarer, PeerRegisters registers) {
  size_t start = declarer->out->length;
  put(declarer->out, "[");
  for (uint32_t index = 0; index < registers.count; index++) {
    bool is_full = declarer->out->length - start > LINE_LENGTH - 32;
    if (index) put(declarer->out, is_full ? ",\n  " : ", ");
    if (is_full) start = declarer->out->length;
    weir_put_format(declarer->out, "%%%s", peer_register(declarer->peer, registers.items[index]).name);
  }
  put(declarer->out, "]");
}

static const char *declared_bank(Declarer *declarer, const char *name) {
  FOR_EACH_ITEM (const char *, bank, declarer->banks) {
    if (!strcmp(*bank, name)) return name;
  }
  PUSH(declarer->out->arena, declarer->banks, name);
  weir_put_format(declarer->out, "bank %s_bank;\n", name);
  return name;
}

// For a register in no class, a guess.
static PeerClass class_of(const Declarer *declarer, uint32_t number) {
  int32_t class = peer_register(declarer->peer, number).smallest_class;
  return class < 0 ? (PeerClass){.bank = "", .bits = 32} : peer_class(declarer->peer, (uint32_t) class);
}

// The wanted register that this one is a part of, or 0.
static uint32_t whole_of(const Declarer *declarer, uint32_t number) {
  FOR_EACH_ITEM (uint32_t, whole, declarer->wanted) {
    if (peer_part_offset(declarer->peer, number, *whole) >= 0) return *whole;
  }
  return 0;
}

// One that LLVM puts in no bank, such as a pair, is in that of its parts.
static const char *bank_name(const Declarer *declarer, uint32_t number) {
  const char *bank = class_of(declarer, number).bank;
  FOR_EACH_ITEM (uint32_t, part, declarer->wanted) {
    if (!*bank && peer_part_offset(declarer->peer, *part, number) >= 0) bank = class_of(declarer, *part).bank;
  }
  return *bank ? bank : "other";
}

// NOLINTNEXTLINE(misc-no-recursion): each whole is larger than its part.
static void declare_register(Declarer *declarer, uint32_t number) {
  if (declarer->registers[number] == DECLARED) return;
  declarer->registers[number] = DECLARED;
  PeerRegister own = peer_register(declarer->peer, number);
  PeerClass class = class_of(declarer, number);
  uint32_t whole = whole_of(declarer, number);
  if (whole) {
    declare_register(declarer, whole);
    weir_put_format(declarer->out, "register %%%s { within = %%%s; offset = %d; ", own.name,
                    peer_register(declarer->peer, whole).name, peer_part_offset(declarer->peer, number, whole));
  } else {
    weir_put_format(declarer->out, "register %%%s : %s_bank { ", own.name,
                    declared_bank(declarer, bank_name(declarer, number)));
  }
  weir_put_format(declarer->out, "bits = %u; encoding = %u; }\n", class.bits, own.encoding);
}

static void declare_class(Declarer *declarer, uint32_t number) {
  PeerClass class = peer_class(declarer->peer, number);
  uint32_t root = class.members.count ? class.members.items[0] : 0;
  while (whole_of(declarer, root)) root = whole_of(declarer, root);
  weir_put_format(declarer->out, "regclass %s : %s_bank = ", class.name,
                  declared_bank(declarer, bank_name(declarer, root)));
  put_registers(declarer, class.members);
  put(declarer->out, ";\n");
}

// ---- Instructions. LLVM keeps no names for operands, so they are numbered.

static void put_operands(const Declarer *declarer, uint32_t opcode, const char *heading, uint32_t first, uint32_t end) {
  for (uint32_t index = first; index < end; index++) {
    PeerOperand operand = peer_operand(declarer->peer, opcode, index);
    const char *kind = operand.kind == PEER_IMMEDIATE ? "imm" : "other";
    if (operand.register_class >= 0) kind = peer_class(declarer->peer, (uint32_t)operand.register_class).name;
    weir_put_format(declarer->out, "%s%s:$op%u%s", index == first ? heading : ", ", kind, index,
                    index + 1 == end ? ")" : "");
  }
}

static void put_constraints(const Declarer *declarer, uint32_t opcode, uint32_t count) {
  Buffer ties = {.arena = declarer->out->arena}, early = ties;
  for (uint32_t index = 0; index < count; index++) {
    PeerOperand operand = peer_operand(declarer->peer, opcode, index);
    if (operand.tied_to >= 0) weir_put_format(&ties, "%s$op%d, $op%u", ties.length ? ", " : "", operand.tied_to, index);
    if (operand.is_early_clobber) weir_put_format(&early, "%s$op%u", early.length ? ", " : "", index);
  }
  if (ties.length) weir_put_format(declarer->out, " ties = [%.*s];", (int)ties.length, buffer_text(&ties).start);
  if (early.length)
    weir_put_format(declarer->out, " early_clobber = [%.*s];", (int)early.length, buffer_text(&early).start);
}

static void put_implicits(const Declarer *declarer, const char *field, PeerRegisters registers) {
  if (!registers.count) return;
  weir_put_format(declarer->out, " %s = ", field);
  put_registers(declarer, registers);
  put(declarer->out, ";");
}

static void declare_instruction(const Declarer *declarer, uint32_t opcode) {
#define LIST_PROPERTY(name, text) {WEIR_IS_##name, text},
  static const struct {
    uint32_t bit;
    const char *field;
  } properties[] = {WEIR_PROPERTIES(LIST_PROPERTY)};
  PeerInstruction instruction = peer_instruction(declarer->peer, opcode);
  weir_put_format(declarer->out, "instruction %s", instruction.name);
  put_operands(declarer, opcode, " (outs ", 0, instruction.result_count);
  put_operands(declarer, opcode, " (ins ", instruction.result_count, instruction.operand_count);
  put(declarer->out, " {");
  for (size_t index = 0; index < COUNT_OF(properties); index++) {
    if (instruction.properties & properties[index].bit & ~(uint32_t)WEIR_IS_VARIADIC)
      weir_put_format(declarer->out, " %s;", properties[index].field);
  }
  put_constraints(declarer, opcode, instruction.operand_count);
  put_implicits(declarer, "uses", instruction.uses);
  put_implicits(declarer, "defines", instruction.defines);
  put(declarer->out, " }\n");
}

const char *write_declarations(Buffer *out, const Peer *peer, const char *const *patterns, size_t count) {
  Declarer declarer = {.out = out,
                       .peer = peer,
                       .registers = NEW_ARRAY(out->arena, uint8_t, MOST_NUMBERS),
                       .classes = NEW_ARRAY(out->arena, uint8_t, MOST_NUMBERS)};
  bool *is_used = NEW_ARRAY(out->arena, bool, count);
  const char *name = NULL;
  for (uint32_t opcode = 0; (name = peer_instruction(peer, opcode).name) != NULL; opcode++) {
    bool fits = false;
    for (size_t index = 0; index < count; index++) {
      if (weir_fits_pattern(weir_text(name), weir_text(patterns[index]))) fits = is_used[index] = true;
    }
    if (fits) want_instruction(&declarer, opcode);
  }
  for (size_t index = 0; index < count; index++) {
    if (!is_used[index]) return patterns[index];
  }
  FOR_EACH_ITEM (uint32_t, number, declarer.wanted) declare_register(&declarer, *number);
  put(out, "\n");
  for (uint32_t class = 0; peer_class(peer, class).name; class ++) {
    if (declarer.classes[class]) declare_class(&declarer, class);
  }
  put(out, "\n");
  FOR_EACH_ITEM (uint32_t, opcode, declarer.opcodes) declare_instruction(&declarer, *opcode);
  return NULL;
}
