/* The grammar of a function's body. Operands collect in the reader until their instruction's line ends. */
%define api.pure full
%define api.prefix {weir_mir_}
%define parse.error detailed
%expect 0
%param {void *scanner}
%parse-param {Reader *reader}

%code requires {
#include "hosts/mir/internal.h"
}

%union {
  Text text;
  Operand operand;
}

%code {
int weir_mir_lex(WEIR_MIR_STYPE *value, void *scanner);

/* The stack never moves to the heap, so a rejection needs no clean-up. */
#define YYINITDEPTH 256
#define YYMAXDEPTH 256
#define NOTHING ((Text){NULL, 0})
#define SPAN(first, last) text_between((first).start, text_end(last))
#define ADD(operand) PUSH(reader->arena, reader->operands, operand)

static void weir_mir_error(void *scanner, Reader *reader, const char *message) {
  (void)scanner;
  Text text = weir_text(strcmp(message, "memory exhausted") ? message : "this is nested too deeply");
  weir_take(&text, "syntax error, ");
  weir_reject(reader, reader->token, "%s", text.start);
}

static Operand tie(Reader *reader, Operand operand, Text text) {
  int64_t index = 0;
  weir_take(&text, "(tied-def");
  weir_take_integer(&text, &index);
  if (operand_detail(operand) || index > UINT16_MAX) {
    weir_reject(reader, text, "a tied operand must be a whole register");
  }
  return with_detail(operand, (uint32_t)index) | OPERAND_TIED;
}

/* LLVM prints `mmra` and cannot read it back. */
static void add_trailer(Reader *reader, Text keyword, Text value) {
  if (weir_text_is(keyword, "mmra")) return;
  reader->is_marked |= !weir_starts_with(keyword, "debug-");
  Buffer text = {.arena = reader->arena};
  weir_put_format(&text, "%.*s%s%.*s", TEXT_ARGUMENTS(reader->trailer), reader->trailer.length ? ", " : "",
                  TEXT_ARGUMENTS(SPAN(keyword, value)));
  reader->trailer = buffer_text(&text);
}
}

%token <text> NEWLINE "end of line" LABEL "block label" SUCCESSORS "successors:" LIVE_INS "liveins:" MEMORIES "::"
%token <text> BLOCK "block" SYMBOL "symbol" KEYWORD "operand" MODIFIER "target flags" VIRTUAL "virtual register"
%token <text> PHYSICAL "physical register" TYPE "type" TIE "tied-def" OFFSET "offset" INTEGER "integer"
%token <text> NUMBER "constant"
%token <text> REGISTER_FLAG "register flag" FLAG "instruction flag" TRAILER "attachment" WORD "name" OTHER "text"
%token <text> '(' ')' ',' ':' '='
%type <text> memories modifier offset opaque group inside inner
%type <operand> register plain_register virtual operand

%%

lines: %empty
  | lines line NEWLINE

line: %empty
  | LABEL                                       { weir_start_block(reader, $1); }
  | SUCCESSORS                                  { weir_read_successor(reader, NOTHING, $1); }
  | SUCCESSORS successors
  | LIVE_INS
  | LIVE_INS live_ins
  | results flags WORD inputs memories          { weir_finish_instruction(reader, $3, $5); }

successors: successor
  | successors ',' successor

successor: BLOCK                                { weir_read_successor(reader, $1, NOTHING); }
  | BLOCK '(' INTEGER ')'                       { weir_read_successor(reader, $1, $3); }

live_ins: live_in
  | live_ins ',' live_in

live_in: PHYSICAL                               { weir_record_live_in(reader, $1, weir_read_physical(reader, $1)); }
  | PHYSICAL ':' INTEGER {
      weir_record_live_in(reader, $1, weir_read_opaque(reader, SPAN($1, $3)));
    }

results: %empty
  | result_list '='                             { reader->result_count = reader->operands.count; }

result_list: register                           { ADD($1 | OPERAND_DEFINES); }
  | result_list ',' register                    { ADD($3 | OPERAND_DEFINES); }

flags: %empty
  | flags FLAG                                  { reader->flags |= weir_instruction_flag($2); }

inputs: %empty
  | input_list

input_list: input
  | input_list ',' input

input: operand                                  { ADD($1); }
  | TRAILER opaque                              { add_trailer(reader, $1, $2); }
  | TRAILER INTEGER                             { add_trailer(reader, $1, $2); }
  | TRAILER SYMBOL                              { add_trailer(reader, $1, $2); }

memories: %empty                                { $$ = NOTHING; }
  | MEMORIES

operand: register
  | INTEGER                                     { $$ = weir_read_integer(reader, $1); }
  | NUMBER                                      { $$ = weir_read_typed_number(reader, $1); }
  | BLOCK                                       { $$ = make_operand(OPERAND_BLOCK, weir_read_block(reader, $1)); }
  | KEYWORD                                     { $$ = weir_read_keyword(reader, $1); }
  | modifier SYMBOL offset                      { $$ = weir_read_symbol(reader, $1, $2, $3); }
  | modifier opaque                             { $$ = weir_read_opaque(reader, $1.start ? SPAN($1, $2) : $2); }

modifier: %empty                                { $$ = NOTHING; }
  | MODIFIER

offset: %empty                                  { $$ = NOTHING; }
  | OFFSET

register: plain_register
  | virtual TIE                                 { $$ = tie(reader, $1, $2); }
  | virtual TYPE TIE                            { weir_set_type(reader, $1, $2); $$ = tie(reader, $1, $3); }
  | PHYSICAL TIE                                { $$ = tie(reader, weir_read_physical(reader, $1), $2); }
  | virtual TIE TYPE                            { weir_set_type(reader, $1, $3); $$ = tie(reader, $1, $2); }
  | REGISTER_FLAG register                      { $$ = $2 | weir_register_flag($1); }

plain_register: virtual
  | virtual TYPE                                { weir_set_type(reader, $1, $2); $$ = $1; }
  | PHYSICAL                                    { $$ = weir_read_physical(reader, $1); }

virtual: VIRTUAL                                { $$ = weir_read_virtual(reader, $1); }
  | VIRTUAL ':' WORD                            { $$ = weir_read_virtual(reader, $1); weir_set_class(reader, $$, $3); }

/* Register masks, metadata and the like, which pass through as text. */
opaque: WORD
  | OTHER
  | opaque WORD                                 { $$ = SPAN($1, $2); }
  | opaque OTHER                                { $$ = SPAN($1, $2); }
  | opaque PHYSICAL                             { $$ = SPAN($1, $2); }
  | opaque INTEGER                              { $$ = SPAN($1, $2); }
  | opaque OFFSET                               { $$ = SPAN($1, $2); }
  | opaque group                                { $$ = SPAN($1, $2); }

group: '(' inside ')'                           { $$ = SPAN($1, $3); }

inside: %empty                                  { $$ = NOTHING; }
  | inside inner                                { $$ = $2; }

inner: WORD | OTHER | PHYSICAL | VIRTUAL | INTEGER | NUMBER | SYMBOL | BLOCK | REGISTER_FLAG | FLAG | group | ',' | ':'
