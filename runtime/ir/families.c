#include "runtime/ir/families.h"

#include <string.h>

#include "runtime/ir/classes.h"

// ---- Operands

static const WeirOperandInfo *family_operands(const WeirTarget *target, uint32_t opcode) {
  return &target->operands[target->instructions[opcode].first_operand];
}

static uint32_t explicit_count(const Instruction *instruction) {
  uint32_t count = instruction->operand_count;
  while (count && is_any_register(instruction->operands[count - 1]) &&
         instruction->operands[count - 1] & OPERAND_IMPLICIT) {
    count--;
  }
  return count;
}

uint32_t weir_family_span(const Function *function, const Instruction *instruction, uint32_t declared,
                          uint32_t *count) {
  const WeirOperandInfo *operands = family_operands(function->target, instruction->opcode);
  uint32_t given = explicit_count(instruction), fixed = info_of(function, instruction)->operand_count - 1;
  uint32_t repeats = given - smaller(given, fixed), first = 0;
  for (uint32_t index = 0; index < declared; index++) first += operands[index].role == WEIR_ROLE_TUPLES ? repeats : 1;
  first = smaller(first, given);
  *count = smaller(operands[declared].role == WEIR_ROLE_TUPLES ? repeats : 1, given - first);
  return first;
}

// Anything that is no register, such as a constant or a stack object, counts as a word.
static uint32_t tuple_bits(const Function *function, Operand operand) {
  const WeirTarget *target = function->target;
  if (is_physical(operand)) return target->registers[operand_index(operand)].bits * (1 + operand_detail(operand));
  if (!is_value(operand)) return target->word_bits;
  if (operand_detail(operand)) return target->subregisters[operand_detail(operand)].bits;
  const Value *value = value_of(function, operand);
  return value->register_class ? target->classes[value->register_class].bits : weir_bits(value->type);
}

static WeirOperandInfo with_class(const Function *function, WeirOperandInfo declared, Operand operand) {
  if (declared.role != WEIR_ROLE_TUPLE && declared.role != WEIR_ROLE_TUPLES) return declared;
  uint32_t register_class =
      weir_default_class(function->subtarget, declared.detail, weir_scalar(tuple_bits(function, operand)));
  return (WeirOperandInfo){register_class ? WEIR_ROLE_CLASS : WEIR_ROLE_OTHER, declared.name, register_class};
}

Declared weir_family_operands(const Function *function, const Instruction *instruction) {
  const WeirOperandInfo *declared = family_operands(function->target, instruction->opcode);
  uint32_t declared_count = info_of(function, instruction)->operand_count, given = explicit_count(instruction);
  WeirOperandInfo *spread = NEW_ARRAY(function->arena, WeirOperandInfo, declared_count + given);
  uint32_t count = 0;
  for (uint32_t index = 0; index < declared_count; index++) {
    uint32_t repeats = declared[index].role == WEIR_ROLE_TUPLES ? given - smaller(given, declared_count - 1) : 1;
    for (; repeats; repeats--, count++) {
      spread[count] = with_class(function, declared[index], count < given ? instruction->operands[count] : 0);
    }
  }
  return (Declared){spread, count};
}

uint32_t weir_choice_count(const WeirTarget *target, uint32_t opcode) {
  const WeirInstructionInfo *info = &target->instructions[opcode];
  uint32_t end = info->result_count;
  while (end < info->operand_count && family_operands(target, opcode)[end].role == WEIR_ROLE_SPELLED) end++;
  return end - info->result_count;
}

// ---- Names

// Takes the next of the choices, each of which ends in a bar.
static Text take_choice(const char **choices) {
  Text choice = {*choices, strcspn(*choices, "|")};
  *choices += choice.length + 1;
  return choice;
}

static uint32_t placeholder_operand(const char *spelling) { return (uint32_t)(spelling[1] - WEIR_FIRST_PLACEHOLDER); }

// What a placeholder stands for, or no text at all. `digits` holds a number.
static Text spell_operand(const Function *function, const Instruction *instruction, uint32_t index,
                          char digits[DECIMAL_SIZE]) {
  const WeirOperandInfo *declared = &family_operands(function->target, instruction->opcode)[index];
  uint32_t count = 0, first = weir_family_span(function, instruction, index, &count), words = 0;
  if (declared->role == WEIR_ROLE_SPELLED) {
    const char *choices = target_string(function->target, declared->detail);
    for (int64_t skipped = count ? integer_of(function, instruction->operands[first]) : -1; *choices; skipped--) {
      Text choice = take_choice(&choices);
      if (!skipped) return choice;
    }
    return (Text){NULL, 0};
  }
  for (uint32_t at = first; at < first + count; at++) {
    words += (tuple_bits(function, instruction->operands[at]) - 1) / function->target->word_bits + 1;
  }
  return weir_decimal(words, digits);
}

bool weir_member_name(const Function *function, const Instruction *instruction, char name[MAX_NAME_SIZE]) {
  const WeirFamily *family = function->target->families;
  size_t length = 0;
  while (family->opcode != instruction->opcode) family++;
  for (const char *at = target_string(function->target, family->spelling); *at; at += 1 + (*at == WEIR_PLACEHOLDER)) {
    char digits[DECIMAL_SIZE];
    Text part = {at, 1};
    if (*at == WEIR_PLACEHOLDER) part = spell_operand(function, instruction, placeholder_operand(at), digits);
    if (!part.start || length + part.length >= MAX_NAME_SIZE) return false;
    memcpy(name + length, part.start, part.length);
    length += part.length;
  }
  name[length] = '\0';
  return true;
}

static bool take_prefix(Text *text, Text prefix) {
  if (prefix.length > text->length || memcmp(text->start, prefix.start, prefix.length) != 0) return false;
  *text = (Text){text->start + prefix.length, text->length - prefix.length};
  return true;
}

static bool take_digits(Text *text) {
  size_t count = 0;
  while (count < text->length && text->start[count] >= '0' && text->start[count] <= '9') count++;
  return count && take_prefix(text, (Text){text->start, count});
}

// NOLINTNEXTLINE(misc-no-recursion): one level for each choice in the spelling.
static bool fits_spelling(const WeirTarget *target, uint32_t opcode, const char *at, Text name, Operand *choices) {
  for (; *at; at += 1 + (*at == WEIR_PLACEHOLDER)) {
    if (*at != WEIR_PLACEHOLDER) {
      if (!take_prefix(&name, (Text){at, 1})) return false;
      continue;
    }
    const WeirOperandInfo *declared = &family_operands(target, opcode)[placeholder_operand(at)];
    if (declared->role != WEIR_ROLE_SPELLED) {
      if (!take_digits(&name)) return false;
      continue;
    }
    const char *texts = target_string(target, declared->detail);
    for (int64_t number = 0; *texts; number++) {
      Text rest = name;
      choices[placeholder_operand(at) - target->instructions[opcode].result_count] = small_immediate(number);
      if (take_prefix(&rest, take_choice(&texts)) && fits_spelling(target, opcode, at + 2, rest, choices)) return true;
    }
    return false;
  }
  return !name.length;
}

int32_t weir_find_family(const WeirTarget *target, Text name, Operand choices[MAX_CHOICES]) {
  for (const WeirFamily *family = target->families; family < target->families + target->count.families; family++) {
    if (fits_spelling(target, family->opcode, target_string(target, family->spelling), name, choices)) {
      return (int32_t)family->opcode;
    }
  }
  return NOT_FOUND;
}
