// Parses by recursive descent, and builds generic instructions in SSA form as it goes. The language has no jumps but
// `if` and `while`, so phis are needed only where those end and begin. NOLINTBEGIN(misc-no-recursion): the grammar is
// recursive.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pebble.h"

enum { NAME_SIZE = 32, MOST_VARIABLES = 64, MOST_FUNCTIONS = 256, MOST_ARGUMENTS = 8, LONGEST_ARRAY = 1 << 16 };

// What every program has. Linux writes with call 64, and exits with call 93.
static const char prelude[] =
    "fn start() { syscall(93, main(), 0, 0); }"
    "fn put(character) { array byte[1]; byte[0] = character; syscall(64, 1, byte, 1); }"
    "fn put_digits(negated) { if negated < -9 { put_digits(negated / 10); } put(48 - negated % 10); }"
    "fn print(number) { if number < 0 { put(45); put_digits(number); } else { put_digits(-number); } put(10); }";

typedef struct Name {
  char text[NAME_SIZE];
} Name;

typedef struct Routine {
  Name name;
  size_t arity;
  bool is_defined;
} Routine;

// The value that each variable has at some point.
typedef struct Variables {
  WeirOperand values[MOST_VARIABLES];
  size_t count;
} Variables;

typedef struct Parser {
  WeirContext *context;
  Program *program;
  const char *path, *rest;
  uint32_t line;
  Name token;
  Routine routines[MOST_FUNCTIONS];
  uint32_t routine_count;
  // Of the function in hand:
  WeirBlock block;
  Name names[MOST_VARIABLES];
  Variables variables;
} Parser;

// ---- Tokens

static _Noreturn void reject(const Parser *parser, const char *message, const char *subject) {
  fail("%s:%u: %s '%s'", parser->path, parser->line, message, subject);
}

static bool is_in_word(char character) { return isalnum((unsigned char)character) || character == '_'; }

// Returns the token that was current. At the end of the text a token is empty.
static Name advance(Parser *parser) {
  Name taken = parser->token;
  const char *at = parser->rest;
  for (; isspace((unsigned char)*at) || *at == '#'; at += *at == '#' ? strcspn(at, "\n") : 1)
    parser->line += *at == '\n';
  size_t length = 0;
  while (is_in_word(at[length])) length++;
  if (!length && *at) length = strchr("<>=!", *at) && (at[1] == '=' || at[1] == *at) ? 2 : 1;
  if (length >= NAME_SIZE) reject(parser, "a word is too long after", taken.text);
  (void)snprintf(parser->token.text, NAME_SIZE, "%.*s", (int)length, at);
  parser->rest = at + length;
  weir_set_mark(parser->context, parser->line);
  return taken;
}

static bool sees(const Parser *parser, const char *text) { return !strcmp(parser->token.text, text); }

static bool accept(Parser *parser, const char *text) {
  if (!sees(parser, text)) return false;
  advance(parser);
  return true;
}

static void expect(Parser *parser, const char *text) {
  if (!accept(parser, text)) reject(parser, "expected", text);
}

static bool sees_number(const Parser *parser) { return isdigit((unsigned char)parser->token.text[0]); }

static Name name(Parser *parser) {
  if (!is_in_word(parser->token.text[0]) || sees_number(parser))
    reject(parser, "expected a name at", parser->token.text);
  return advance(parser);
}

static int64_t number(Parser *parser) {
  char *end = NULL;
  uint64_t found = strtoull(parser->token.text, &end, 0);
  if (!sees_number(parser) || *end) reject(parser, "expected a number at", parser->token.text);
  advance(parser);
  return (int64_t)found;
}

// ---- Building

#define LIST(...) (WeirOperand[]){__VA_ARGS__}, sizeof((WeirOperand[]){__VA_ARGS__}) / sizeof(WeirOperand)

static WeirInstruction *append(Parser *parser, const char *opcode, size_t results, const WeirOperand *operands,
                               size_t count) {
  return weir_append(parser->context, parser->block, weir_opcode(parser->context, opcode), results, operands, count);
}

// An instruction with one result, which is returned.
static WeirOperand compute(Parser *parser, const char *opcode, WeirType type, const WeirOperand *inputs, size_t count) {
  WeirOperand operands[MOST_OPERANDS] = {weir_value(parser->context, type)};
  for (size_t index = 0; index < count; index++) operands[index + 1] = inputs[index];
  append(parser, opcode, 1, operands, count + 1);
  return operands[0];
}

static WeirType integer(void) { return weir_scalar(64); }
static WeirType pointer(void) { return weir_pointer(0, 64); }

static WeirOperand constant(Parser *parser, int64_t value) {
  WeirOperand immediate = weir_number(parser->context, value);
  return compute(parser, "G_CONSTANT", integer(), &immediate, 1);
}

static WeirOperand compare(Parser *parser, int predicate, WeirOperand a, WeirOperand b) {
  return compute(parser, "G_ICMP", weir_scalar(1), LIST(weir_number(parser->context, predicate), a, b));
}

static void jump(Parser *parser, WeirBlock to) { append(parser, "G_BR", 0, LIST(weir_label(to))); }

static void touch_word(Parser *parser, WeirInstruction *instruction, uint32_t flags) {
  weir_set_accesses(parser->context, instruction, &(WeirAccess){integer(), 0, WORD, flags, 0}, 1);
}

// ---- Names

static WeirOperand *variable(Parser *parser, const Name *wanted) {
  for (size_t index = parser->variables.count; index--;) {
    if (!strcmp(parser->names[index].text, wanted->text)) return &parser->variables.values[index];
  }
  reject(parser, "there is no variable", wanted->text);
}

static void declare(Parser *parser, const Name *declared, WeirOperand value) {
  if (parser->variables.count == MOST_VARIABLES) reject(parser, "there are too many variables at", declared->text);
  parser->names[parser->variables.count] = *declared;
  parser->variables.values[parser->variables.count++] = value;
}

// A function may be called before it is defined.
static uint32_t routine(Parser *parser, const Name *wanted, size_t arity) {
  uint32_t index = 0;
  while (index < parser->routine_count && strcmp(parser->routines[index].name.text, wanted->text) != 0) index++;
  if (index == MOST_FUNCTIONS) reject(parser, "there are too many functions at", wanted->text);
  if (index == parser->routine_count) parser->routines[parser->routine_count++] = (Routine){*wanted, arity, false};
  if (parser->routines[index].arity != arity) reject(parser, "the number of arguments differs for", wanted->text);
  return index;
}

// ---- Calls. Arguments go in x10 to x17, and the result in x10. The system takes its call's number in x17.

static WeirOperand argument_register(Parser *parser, size_t index) {
  static const char *const names[MOST_ARGUMENTS] = {"x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17"};
  if (index == MOST_ARGUMENTS) reject(parser, "there are too many arguments at", parser->token.text);
  return weir_register(parser->context, names[index]);
}

static WeirOperand expression(Parser *parser);

static WeirOperand call(Parser *parser, const Name *callee) {
  bool is_system = !strcmp(callee->text, "syscall");
  WeirOperand arguments[MOST_ARGUMENTS], registers[MOST_ARGUMENTS], operands[MOST_OPERANDS];
  size_t arity = 0, count = 0;
  for (; !accept(parser, ")"); arity++) {
    if (arity) expect(parser, ",");
    registers[arity] = argument_register(parser, arity);
    if (is_system) registers[arity] = argument_register(parser, arity ? arity - 1 : MOST_ARGUMENTS - 1);
    arguments[arity] = expression(parser);
  }
  if (!is_system) {
    WeirSymbol symbol = {.flags = WEIR_SYMBOL_FUNCTION};
    operands[count++] = weir_new_symbol(parser->context, &symbol, 0, routine(parser, callee, arity));
    operands[count++] = weir_mask(weir_find(TARGET, WEIR_MASKS, CALL_MASK));
  }
  for (size_t index = 0; index < arity; index++) {
    append(parser, "COPY", 1, LIST(registers[index], arguments[index]));
    operands[count++] = weir_implicit(registers[index], false);
  }
  WeirOperand result = argument_register(parser, 0);
  operands[count++] = weir_implicit(result, true);
  append(parser, is_system ? "ECALL" : "PseudoCALL", 0, operands, count);
  return compute(parser, "COPY", integer(), &result, 1);
}

static void leave(Parser *parser, WeirOperand value) {
  WeirOperand result = argument_register(parser, 0);
  append(parser, "COPY", 1, LIST(result, value));
  append(parser, "PseudoRET", 0, LIST(weir_implicit(result, false)));
}

// ---- Expressions

// The address of an array's item, after the bracket.
static WeirOperand item(Parser *parser, WeirOperand array) {
  WeirOperand index = expression(parser), size = constant(parser, WORD);
  expect(parser, "]");
  WeirOperand base = compute(parser, "G_INTTOPTR", pointer(), &array, 1);
  WeirOperand offset = compute(parser, "G_MUL", integer(), LIST(index, size));
  return compute(parser, "G_PTR_ADD", pointer(), LIST(base, offset));
}

static WeirOperand operand(Parser *parser) {
  if (sees_number(parser)) return constant(parser, number(parser));
  if (accept(parser, "-")) {
    WeirOperand zero = constant(parser, 0), value = operand(parser);
    return compute(parser, "G_SUB", integer(), LIST(zero, value));
  }
  if (accept(parser, "(")) {
    WeirOperand value = expression(parser);
    expect(parser, ")");
    return value;
  }
  Name used = name(parser);
  if (accept(parser, "(")) return call(parser, &used);
  if (!accept(parser, "[")) return *variable(parser, &used);
  WeirOperand address = item(parser, *variable(parser, &used)), value = weir_value(parser->context, integer());
  touch_word(parser, append(parser, "G_LOAD", 1, LIST(value, address)), WEIR_MEMORY_LOAD);
  return value;
}

enum { EQUAL = 32, NOT_EQUAL, GREATER = 38, AT_LEAST, LESS, AT_MOST };  // predicates have LLVM's numbers

typedef struct Operator {
  const char *text, *opcode;
  int level, predicate;
} Operator;

static const Operator operators[] = {
    {"==", NULL, 1, EQUAL},  {"!=", NULL, 1, NOT_EQUAL}, {"<", NULL, 1, LESS},  {"<=", NULL, 1, AT_MOST},
    {">", NULL, 1, GREATER}, {">=", NULL, 1, AT_LEAST},  {"+", "G_ADD", 2, 0},  {"-", "G_SUB", 2, 0},
    {"|", "G_OR", 2, 0},     {"^", "G_XOR", 2, 0},       {"*", "G_MUL", 3, 0},  {"/", "G_SDIV", 3, 0},
    {"%", "G_SREM", 3, 0},   {"&", "G_AND", 3, 0},       {"<<", "G_SHL", 3, 0}, {">>", "G_ASHR", 3, 0}};

static const Operator *operator_above(const Parser *parser, int level) {
  for (size_t index = 0; index < sizeof operators / sizeof *operators; index++) {
    if (sees(parser, operators[index].text) && operators[index].level > level) return &operators[index];
  }
  return NULL;
}

static WeirOperand operation(Parser *parser, int level) {
  WeirOperand left = operand(parser);
  for (const Operator *found = NULL; (found = operator_above(parser, level)) != NULL;) {
    advance(parser);
    WeirOperand right = operation(parser, found->level);
    if (found->opcode) {
      left = compute(parser, found->opcode, integer(), LIST(left, right));
    } else {
      WeirOperand truth = compare(parser, found->predicate, left, right);
      left = compute(parser, "G_ZEXT", integer(), &truth, 1);
    }
  }
  return left;
}

static WeirOperand expression(Parser *parser) { return operation(parser, 0); }

// ---- Statements

static void statement(Parser *parser);

static void body(Parser *parser) {
  size_t outer = parser->variables.count;
  expect(parser, "{");
  while (!accept(parser, "}")) statement(parser);
  parser->variables.count = outer;
}

// Goes on in a new block if the condition holds. Returns the block for when it does not.
static WeirBlock branch(Parser *parser) {
  WeirOperand value = expression(parser), zero = constant(parser, 0);
  WeirOperand holds = compare(parser, NOT_EQUAL, value, zero);
  WeirBlock taken = weir_add_block(parser->context), other = weir_add_block(parser->context);
  append(parser, "G_BRCOND", 0, LIST(holds, weir_label(taken)));
  jump(parser, other);
  parser->block = taken;
  return other;
}

static WeirOperand phi(Parser *parser, WeirOperand a, WeirBlock from_a, WeirOperand b, WeirBlock from_b) {
  return compute(parser, "G_PHI", integer(), LIST(a, weir_label(from_a), b, weir_label(from_b)));
}

static void if_statement(Parser *parser) {
  WeirBlock other = branch(parser), join = weir_add_block(parser->context);
  Variables before = parser->variables;
  body(parser);
  jump(parser, join);
  Variables first = parser->variables;
  WeirBlock first_end = parser->block;

  parser->variables = before;
  parser->block = other;
  if (accept(parser, "else")) body(parser);
  jump(parser, join);
  WeirBlock second_end = parser->block;

  parser->block = join;
  for (size_t index = 0; index < before.count; index++) {
    WeirOperand *value = &parser->variables.values[index];
    if (value->opaque != first.values[index].opaque)
      *value = phi(parser, first.values[index], first_end, *value, second_end);
  }
}

// The phis name what comes round the loop before it is known. Copies in the last block define it.
static void while_statement(Parser *parser) {
  WeirBlock before = parser->block, header = weir_add_block(parser->context), latch = weir_add_block(parser->context);
  Variables next = parser->variables;
  jump(parser, header);
  parser->block = header;
  for (size_t index = 0; index < next.count; index++) {
    next.values[index] = weir_value(parser->context, integer());
    parser->variables.values[index] = phi(parser, parser->variables.values[index], before, next.values[index], latch);
  }
  Variables at_header = parser->variables;
  WeirBlock after = branch(parser);
  body(parser);
  jump(parser, latch);

  parser->block = latch;
  for (size_t index = 0; index < next.count; index++)
    append(parser, "COPY", 1, LIST(next.values[index], parser->variables.values[index]));
  jump(parser, header);
  parser->variables = at_header;
  parser->block = after;
}

static void array_statement(Parser *parser) {
  Name declared = name(parser);
  expect(parser, "[");
  int64_t length = number(parser);
  if (length < 1 || length > LONGEST_ARRAY) reject(parser, "the length is out of range for", declared.text);
  expect(parser, "]");
  WeirSymbol symbol = {.size = (uint32_t)length * WORD, .align = WORD, .flags = WEIR_SYMBOL_STACK};
  WeirOperand object = weir_new_symbol(parser->context, &symbol, 0, 0);
  WeirOperand address = compute(parser, "G_FRAME_INDEX", pointer(), &object, 1);
  declare(parser, &declared, compute(parser, "G_PTRTOINT", integer(), &address, 1));
}

static void assignment_or_call(Parser *parser) {
  Name used = name(parser);
  if (accept(parser, "(")) {
    call(parser, &used);
  } else if (accept(parser, "[")) {
    WeirOperand address = item(parser, *variable(parser, &used));
    expect(parser, "=");
    WeirOperand value = expression(parser);
    touch_word(parser, append(parser, "G_STORE", 0, LIST(value, address)), WEIR_MEMORY_STORE);
  } else {
    expect(parser, "=");
    WeirOperand value = expression(parser);
    *variable(parser, &used) = value;
  }
}

static void simple_statement(Parser *parser) {
  if (accept(parser, "let")) {
    Name declared = name(parser);
    expect(parser, "=");
    declare(parser, &declared, expression(parser));
  } else if (accept(parser, "array")) {
    array_statement(parser);
  } else if (accept(parser, "return")) {
    leave(parser, expression(parser));
    parser->block = weir_add_block(parser->context);  // for whatever follows, which never runs
  } else {
    assignment_or_call(parser);
  }
  expect(parser, ";");
}

static void statement(Parser *parser) {
  if (accept(parser, "if")) {
    if_statement(parser);
  } else if (accept(parser, "while")) {
    while_statement(parser);
  } else {
    simple_statement(parser);
  }
}

// ---- Functions

static void select_and_emit(Parser *parser, uint32_t function) {
  if (weir_run(parser->context, WEIR_SELECTED) != WEIR_OK) {
    WeirDiagnostic diagnostic = weir_diagnostic(parser->context);
    fail("%s:%u: %s", parser->path, diagnostic.mark, diagnostic.message);
  }
  Allocation allocation = allocate(parser->context);
  emit_function(parser->program, function, &allocation);
  free(allocation.steps);
  free(allocation.places);
}

static void function(Parser *parser) {
  weir_begin(parser->context);
  parser->block = 0;
  parser->variables.count = 0;
  expect(parser, "fn");
  Name defined = name(parser);
  expect(parser, "(");
  while (!accept(parser, ")")) {
    if (parser->variables.count) expect(parser, ",");
    WeirOperand given = argument_register(parser, parser->variables.count);
    Name parameter = name(parser);
    declare(parser, &parameter, compute(parser, "COPY", integer(), &given, 1));
  }
  uint32_t index = routine(parser, &defined, parser->variables.count);
  if (parser->routines[index].is_defined) reject(parser, "there is already a function", defined.text);
  parser->routines[index].is_defined = true;
  body(parser);
  leave(parser, constant(parser, 0));
  select_and_emit(parser, index);
}

static void functions(Parser *parser, const char *text) {
  parser->rest = text;
  parser->line = 1;
  advance(parser);
  while (!sees(parser, "")) function(parser);
}

void compile(WeirContext *context, Program *program, const char *path, const char *text) {
  Parser parser = {.context = context, .program = program, .path = path};
  weir_begin(context);
  functions(&parser, prelude);
  functions(&parser, text);
  for (uint32_t index = 0; index < parser.routine_count; index++) {
    if (!parser.routines[index].is_defined)
      fail("%s: there is no function '%s'", path, parser.routines[index].name.text);
  }
}
// NOLINTEND(misc-no-recursion)
