/* Tokens of a .wtd file.
 *
 * Space matters in three places, because a dag has no comma after its operator: `f(x)` and `list[i]` are a call and an
 * index only without a space, `-1` after a space starts a new operand, and `Name<` without a space opens template
 * arguments. */
%top{
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "gen/syntax/parse.h"
#include "gen/syntax/reader.h"
#include "wtd_parser.h"
}

%option reentrant bison-bridge bison-locations prefix="wtd_" extra-type="Reader *"
%option noyywrap nounput noinput nodefault never-interactive 8bit warn

%{
#include <errno.h>

#define YYSTYPE WTD_STYPE
#define YYLTYPE WTD_LTYPE
#define YY_USER_ACTION advance(yyextra, yylloc, yytext, (size_t)yyleng);
#define TEXT(start, trim) \
  find_name(yyextra->generator, (Text){yytext + (start), (size_t)yyleng - (start) - (trim)})->text
#define NODE(kind, text) (*yylval = new_node(yyextra->generator, kind, *yylloc, text))
#define TOKEN(token) return note_token(yyextra, token, false)
#define OPERAND(token) return note_token(yyextra, token, true)
#define TOUCHES (yyextra->operand_end == yylloc->offset && yylloc->offset)
#define BAD(message) report(yyextra->generator, *yylloc, message)

static void advance(Reader *reader, Location *location, const char *text, size_t length) {
  *location = reader->place;
  reader->place.offset += (uint32_t)length;
  for (size_t index = 0; index < length; index++) reader->place.line += text[index] == '\n';
}

static int note_token(Reader *reader, int token, bool ends_operand) {
  reader->previous_token = token;
  reader->operand_end = ends_operand ? reader->place.offset : 0;
  return token;
}

static bool closes_arguments(const Reader *reader) {
  const Numbers *depths = &reader->angle_depths;
  return depths->count && depths->items[depths->count - 1] == reader->bracket_depth;
}

static int64_t read_integer(Reader *reader, Location location, const char *digits, int base) {
  errno = 0;
  uint64_t number = strtoull(digits, NULL, base);
  if (errno) report(reader->generator, location, "this number does not fit in 64 bits");
  return (int64_t)number;
}

static const char *unescape(Generator *generator, Text quoted) {
  Buffer text = {.arena = &generator->arena};
  for (size_t index = 1; index + 1 < quoted.length; index++) {
    index += quoted.start[index] == '\\';
    put_character(&text, quoted.start[index]);
  }
  return intern(generator, weir_buffer_string(&text));
}
%}

NAME [A-Za-z_][A-Za-z0-9_]*

%%

[ \t\r\n\f]+                    ;
"//".*                          ;
"/*"([^*]|\*+[^*/])*\*+"/"      ;
"/*"                            { BAD("this comment does not end"); yyterminate(); }

"class"                         TOKEN(CLASS);
"copy"                          TOKEN(COPY_);
"cost"                          TOKEN(COST);
"defm"                          TOKEN(DEFM);
"defvar"                        TOKEN(DEFVAR);
"else"                          TOKEN(ELSE);
"for"                           TOKEN(FOR);
"foreach"                       TOKEN(FOREACH);
"function"                      TOKEN(FUNCTION);
"if"                            TOKEN(IF);
"impossible"                    TOKEN(IMPOSSIBLE);
"in"                            TOKEN(IN);
"include"                       TOKEN(INCLUDE);
"is"                            TOKEN(IS);
"legalize"                      TOKEN(LEGALIZE);
"let"                           TOKEN(LET);
"multiclass"                    TOKEN(MULTICLASS);
"not"                           TOKEN(NOT);
"ordered"                       TOKEN(ORDERED);
"priority"                      TOKEN(PRIORITY);
"reject"                        TOKEN(REJECT_);
"repair"                        TOKEN(REPAIR);
"return"                        TOKEN(RETURN);
"while"                         TOKEN(WHILE);
"yield"                         TOKEN(YIELD);

"%"/"#"                         |
%?{NAME}|@[A-Za-z0-9_.]+        { NODE(NODE_NAME, TEXT(0, 0)); OPERAND(NAME); }
"$"{NAME}                       { NODE(NODE_VARIABLE, TEXT(0, 0)); OPERAND(VARIABLE); }
"."{NAME}                       { NODE(NODE_FIELD, TEXT(1, 0)); OPERAND(FIELD); }
"!"{NAME}                       { NODE(NODE_OPERATOR, TEXT(1, 0)); OPERAND(BANG); }
\"([^"\\\n]|\\.)*\" {
      NODE(NODE_STRING, unescape(yyextra->generator, (Text){yytext, (size_t)yyleng}));
      OPERAND(STRING);
    }
\"                              BAD("this string does not end");
[0-9]+ {
      NODE(NODE_INTEGER, NULL)->number = read_integer(yyextra, *yylloc, yytext, 10);
      OPERAND(NUMBER);
    }
0x[0-9A-Fa-f]+ {
      NODE(NODE_INTEGER, NULL)->number = read_integer(yyextra, *yylloc, yytext + 2, 16);
      OPERAND(NUMBER);
    }
0b[01]+ {
      NODE(NODE_INTEGER, NULL)->number = read_integer(yyextra, *yylloc, yytext + 2, 2);
      OPERAND(NUMBER);
    }
[0-9]+"."[0-9]+(e[-+]?[0-9]+)?|0x[0-9A-Fa-f]+("."[0-9A-Fa-f]+)?p[-+]?[0-9]+ {
                                  double real = strtod(yytext, NULL);
                                  memcpy(&NODE(NODE_FLOAT, NULL)->number, &real, sizeof real);
                                  OPERAND(NUMBER);
                                }

"("                             { yyextra->bracket_depth++; TOKEN(TOUCHES ? CALL : '('); }
"["                             { yyextra->bracket_depth++; TOKEN(TOUCHES ? INDEX : '['); }
[)\]]                           { yyextra->bracket_depth--; OPERAND(*yytext); }
"-"/[ \t\r\n]                   TOKEN('-');
"-"                             TOKEN(TOUCHES ? '-' : NEGATE);
"<"                             {
                                  if (!TOUCHES || yyextra->previous_token != NAME) TOKEN('<');
                                  PUSH(&yyextra->generator->arena, yyextra->angle_depths, yyextra->bracket_depth);
                                  TOKEN(OPEN_ARGUMENTS);
                                }
">"                             {
                                  if (!closes_arguments(yyextra)) TOKEN('>');
                                  yyextra->angle_depths.count--;
                                  TOKEN(CLOSE_ARGUMENTS);
                                }
";"                             { yyextra->angle_depths.count = 0; TOKEN(';'); }
"=>"                            TOKEN(GIVES);
"->"                            TOKEN(TO);
"<-"                            TOKEN(FROM);
"=="                            TOKEN(EQUAL);
"!="                            TOKEN(UNEQUAL);
"<="                            TOKEN(AT_MOST);
">="                            TOKEN(AT_LEAST);
"<<"                            TOKEN(SHIFT_LEFT);
">>"                            TOKEN(SHIFT_RIGHT);
"&&"                            TOKEN(BOTH);
"||"                            TOKEN(EITHER);
"+="                            TOKEN(ADD_TO);
"..."                           TOKEN(ELLIPSIS);
".."                            TOKEN(RANGE);
[{},:=#+*/%&|^~]                TOKEN(*yytext);
[\x80-\xff]+|.                  BAD("this character has no meaning here");
<<EOF>>                         { *yylloc = yyextra->place; yyterminate(); }

%%

Node *parse_source(Generator *generator, const Source *source) {
  Reader reader = {.generator = generator, .place = {source, 0, 1}};
  uint32_t errors = generator->errors.count;
  yyscan_t scanner = NULL;
  if (wtd_lex_init_extra(&reader, &scanner)) longjmp(*generator->arena.escape, ESCAPE_NO_MEMORY);
  wtd__scan_bytes(source->text.start, (int)source->text.length, scanner);
  generator->is_parsing = true;
  int status = wtd_parse(scanner, &reader);
  generator->is_parsing = false;
  wtd_lex_destroy(scanner);
  if (generator->listener) generator->listener->parsed(generator->listener->user, source, reader.result);
  if (generator->listener) return reader.result;
  return status || generator->errors.count > errors ? NULL : reader.result;
}
