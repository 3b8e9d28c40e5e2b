/* Tokens of a function's body. A token's value is its place in the file; operands.c and memory.c read what is there. */
%top{
#include "hosts/mir/internal.h"
#include "mir_parser.h"
}

%option reentrant bison-bridge prefix="weir_mir_" extra-type="Reader *"
%option noyywrap nounput noinput nodefault never-interactive 8bit warn full
%option noyyalloc noyyrealloc noyyfree

%{
#define YYSTYPE WEIR_MIR_STYPE
#define YY_FATAL_ERROR(message) \
  weir_reject(weir_mir_get_extra(yyscanner), weir_mir_get_extra(yyscanner)->body, "%s", message)
#define YY_USER_ACTION \
  yyextra->token = yylval->text = (Text){yyextra->body.start + yyextra->scanned, (size_t)yyleng}; \
  yyextra->scanned += (size_t)yyleng;
#define YY_INPUT(buffer, result, size) ((result) = supply(yyextra, buffer, (size_t)(size)))

static int supply(Reader *reader, char *buffer, size_t size) {
  Text rest = text_after(reader->body, reader->supplied);
  if (rest.length < size) size = rest.length;
  memcpy(buffer, rest.start, size);
  reader->supplied += size;
  return (int)size;
}
%}

SPACE   [ \t]
NAME    [A-Za-z0-9_.$-]
QUOTED  \"[^"\n]*\"
ELEMENT [spif][0-9]+
TYPE    {ELEMENT}|"<"{SPACE}*("vscale x ")?[0-9]+{SPACE}+x{SPACE}+{ELEMENT}{SPACE}*">"
COMMENT "/*"([^*\n]|\*+[^*/\n])*\*+"/"

%%

{SPACE}+|";".*|{COMMENT}                                ;
\n                                                      return NEWLINE;
"bb."[0-9]+("."({NAME}+|{QUOTED}))?({SPACE}*"("([^"\n;]|{QUOTED})*")")?{SPACE}*":" return LABEL;
"successors:"                                           return SUCCESSORS;
"liveins:"                                              return LIVE_INS;
"::"([^"`;\n]|{QUOTED}|`[^`\n]*`)*                      return MEMORIES;
"%bb."[0-9]+("."({NAME}+|{QUOTED}))?                    return BLOCK;
"%"("stack"|"fixed-stack"|"const"|"jump-table")"."[0-9]+("."{NAME}+)? return SYMBOL;
"blockaddress("([^")\n]|{QUOTED})*")"                   return SYMBOL;
[@&]({NAME}+|{QUOTED})                                  return SYMBOL;
"%subreg."{NAME}+                                       return KEYWORD;
("intrinsic"|"intpred"|"floatpred"|"shufflemask")"("[^)\n]*")" return KEYWORD;
"target-flags("[^)\n]*")"                               return MODIFIER;
("%ir."|"%ir-block.")({NAME}+|{QUOTED})                 return OTHER;
"%"{NAME}+                                              return VIRTUAL;
"$"[A-Za-z0-9_]+                                        return PHYSICAL;
"("{SPACE}*({TYPE}){SPACE}*")"                          return TYPE;
"(tied-def"{SPACE}+[0-9]+")"                            return TIE;
[+-]{SPACE}+[0-9]+                                      return OFFSET;
-?[0-9]+{SPACE}*{COMMENT}                               return OTHER;
-?[0-9]+|0x[0-9A-Fa-f]+                                 return INTEGER;
i[0-9]+{SPACE}+(-?[0-9]+|"true"|"false")                return NUMBER;
("half"|"bfloat"|"float"|"double"|"fp128"){SPACE}+[-+0-9A-Za-z.]+ return NUMBER;
"implicit"|"implicit-def"|"def"|"dead"|"killed"          |
"undef"|"internal"|"early-clobber"|"debug-use"|"renamable" return REGISTER_FLAG;
"debug-location"|"debug-instr-number"|"pre-instr-symbol"|"post-instr-symbol" |
"heap-alloc-marker"|"pcsections"|"cfi-type"|"mmra"|"deactivation-symbol" return TRAILER;
[A-Za-z_][A-Za-z0-9_.-]*                                return weir_instruction_flag(yylval->text) ? FLAG : WORD;
"!"{NAME}*|{QUOTED}|"<mcsymbol"[^>\n]*">"|"|"           return OTHER;
[=,:()]                                                 return *yytext;
.       weir_reject(yyextra, yylval->text, "this character has no meaning here");

%%

// The scanner lives in the arena, so a rejection needs no clean-up. Its buffer holds any line, so it never grows.
void *weir_mir_alloc(yy_size_t size, yyscan_t scanner) {
  return arena_allocate(weir_mir_get_extra(scanner)->arena, size);
}
void *weir_mir_realloc(void *memory, yy_size_t size, yyscan_t scanner) {
  return memory ? NULL : weir_mir_alloc(size, scanner);
}
void weir_mir_free(void *memory, yyscan_t scanner) { (void)memory, (void)scanner; }

void weir_parse_body(Reader *reader) {
  yyscan_t scanner = NULL;
  if (reader->longest_line > INT32_MAX / 2) weir_reject(reader, reader->body, "a line of this function is too long");
  reader->token = reader->body;
  weir_mir_lex_init_extra(reader, &scanner);
  weir_mir__switch_to_buffer(weir_mir__create_buffer(NULL, (int)reader->longest_line + 4096, scanner), scanner);
  weir_mir_parse(scanner, reader);
}
