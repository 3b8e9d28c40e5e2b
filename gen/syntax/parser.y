/* The grammar of a .wtd file. It only builds nodes; what they mean, and which words may start a declaration or a rule,
 * is for expand.c to say. */
%define api.pure full
%define api.prefix {wtd_}
%define api.value.type {Node *}
%define api.location.type {Location}
%define parse.error detailed
%define parse.lac full
%locations
%expect 0
%param {void *scanner}
%parse-param {Reader *reader}

%code requires {
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/nodes.h"
#include "gen/syntax/reader.h"
}

%code {
int wtd_lex(WTD_STYPE *value, WTD_LTYPE *location, void *scanner);

#define YYLLOC_DEFAULT(result, parts, count) ((result) = YYRHSLOC(parts, (count) ? 1 : 0))
#define ADD(parent, child) add_child(reader->generator, parent, child)
#define MAKE(kind, at, text, ...) \
  with_children(reader, new_node(reader->generator, NODE_##kind, at, text), (Node *[]){__VA_ARGS__}, \
                COUNT_OF(((Node *[]){__VA_ARGS__})))
#define EMPTY(kind, at) new_node(reader->generator, NODE_##kind, at, NULL)
#define INTEGER(at, number) new_number(reader->generator, NODE_INTEGER, at, number)
#define APPLY(name, at, first, second) new_operator(reader->generator, at, name, first, second)
#define WORD(text) intern(reader->generator, text)

static void wtd_error(const Location *location, void *scanner, Reader *reader, const char *message) {
  (void)scanner;
  const char *prefix = "syntax error, ";
  if (!strcmp(message, "memory exhausted")) message = "this is nested too deeply";
  report(reader->generator, *location, "%s", message + (strncmp(message, prefix, strlen(prefix)) ? 0 : strlen(prefix)));
}

static Node *with_children(Reader *reader, Node *node, Node *const *children, size_t count) {
  for (size_t index = 0; index < count; index++) ADD(node, children[index]);
  return node;
}

static Node *relabel(Node *list, NodeKind kind, Location location, const char *text) {
  list->kind = kind;
  list->location = location;
  list->text = text;
  return list;
}

static Node *prepend(Reader *reader, Node *first, const Node *rest) {
  return with_children(reader, ADD(EMPTY(LIST, first->location), first), rest->children.items, rest->children.count);
}

static Node *chain(Reader *reader, NodeKind kind, Node *left, Node *right) {
  return ADD(left->kind == kind ? left : ADD(new_node(reader->generator, kind, left->location, NULL), left), right);
}

/* `(outs ...) (ins ...)` after a name are fields like any other. */
static Node *with_signature(Reader *reader, Node *signature, const Node *members) {
  return with_children(reader, signature, members->children.items, members->children.count);
}
}

%token NAME "name" VARIABLE "variable" FIELD "field" BANG "operator" STRING "string" NUMBER "number"
%token CLASS "class" COPY_ "copy" COST "cost" DEFM "defm" DEFVAR "defvar" ELSE "else" FOR "for" FOREACH "foreach"
%token FUNCTION "function" IF "if" IMPOSSIBLE "impossible" IN "in" INCLUDE "include" IS "is" LEGALIZE "legalize"
%token LET "let" MULTICLASS "multiclass" NOT "not" ORDERED "ordered" PRIORITY "priority" REJECT_ "reject"
%token REPAIR "repair" RETURN "return" WHILE "while" YIELD "yield"
%token CALL "'(' without a space" INDEX "'[' without a space" NEGATE "sign"
%token OPEN_ARGUMENTS "'<' without a space" CLOSE_ARGUMENTS "closing '>'"
%token GIVES "=>" TO "->" FROM "<-" EQUAL "==" UNEQUAL "!=" AT_MOST "<=" AT_LEAST ">=" SHIFT_LEFT "<<" SHIFT_RIGHT ">>"
%token BOTH "&&" EITHER "||" ADD_TO "+=" ELLIPSIS "..." RANGE ".."

%left EITHER
%left BOTH
%precedence NOT
%nonassoc EQUAL UNEQUAL '<' '>' AT_MOST AT_LEAST IS
%nonassoc RANGE
%left '|'
%left '^'
%left '&'
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'
%left ':'
%precedence NEGATE '~'
%left '#'

%%

file: items

/* ---- Items */

/* The first list is the file's, and is kept even if the parser gives up. */
items: %empty {
      $$ = EMPTY(BLOCK, reader->place);
      if (!reader->result) reader->result = $$;
    }
  | items item                                          { $$ = ADD($1, $2); }
  | items error ';'                                     { $$ = $1; yyerrok; }

item_block: '{' items '}'                               { $$ = $2; }

item: item_block
  | item_if
  | defvar
  | INCLUDE STRING                                      { $$ = relabel($2, NODE_INCLUDE, @2, $2->text); }
  | FOREACH NAME '=' expression IN item                 { $$ = MAKE(FOREACH, @1, $2->text, $4, $6); }
  | ORDERED item_block                                  { $$ = MAKE(ORDERED, @1, NULL, $2); }
  | PRIORITY priority item                              { $$ = MAKE(PRIORITY, @1, NULL, $2, $3); }
  | CLASS NAME template signature parents body {
      $$ = MAKE(TEMPLATE, @2, $2->text, $3, $5, with_signature(reader, $4, $6));
    }
  | MULTICLASS NAME template item_block {
      $$ = MAKE(TEMPLATE, @2, $2->text, $3, NULL, $4);
      $$->number = 1;
    }
  | DEFM name ':' parent_list ';'                       { $$ = MAKE(DEFM, @1, NULL, $2, $4); }
  | DEFM ':' parent_list ';'                            { $$ = MAKE(DEFM, @1, NULL, NULL, $3); }
  | NAME name signature parents body {
      $$ = MAKE(DECLARATION, @1, $1->text, $2, $4, with_signature(reader, $3, $5));
    }
  | FUNCTION NAME CALL parameters ')' function_body     { $$ = MAKE(FUNCTION, @2, $2->text, $4, $6); }
  | NAME parenthesized guard rule_body                  { $$ = MAKE(RULE, @1, $1->text, $2, $3, $4); }
  | LEGALIZE expressions '{' steps '}'                  { $$ = MAKE(LEGALIZE, @1, NULL, $2, $4); }
  | COPY_ expression TO expression IMPOSSIBLE ';'       { $$ = MAKE(CROSSING, @1, NULL, $2, $4, NULL, NULL); }
  | COPY_ expression TO expression COST expression ';'  { $$ = MAKE(CROSSING, @1, NULL, $2, $4, $6, NULL); }
  | REPAIR expression TO expression COST expression rule_body { $$ = MAKE(CROSSING, @1, NULL, $2, $4, $6, $7); }

priority: NUMBER
  | NEGATE NUMBER                                       { $$ = APPLY("neg", @1, $2, NULL); }

item_if: IF expression item_block                       { $$ = MAKE(IF, @1, NULL, $2, $3, NULL); }
  | IF expression item_block ELSE item_block            { $$ = MAKE(IF, @1, NULL, $2, $3, $5); }
  | IF expression item_block ELSE item_if               { $$ = MAKE(IF, @1, NULL, $2, $3, $5); }

defvar: DEFVAR NAME '=' expression ';'                  { $$ = MAKE(DEFVAR, @2, $2->text, $4); }

name: NAME
  | STRING
  | name '#' postfix                                    { $$ = chain(reader, NODE_PASTE, $1, $3); }

signature: %empty                                       { $$ = EMPTY(LIST, reader->place); }
  | signature '(' NAME arguments ')'                    { $$ = ADD($1, MAKE(MEMBER, @3, $3->text, $4)); }

template: %empty                                        { $$ = EMPTY(LIST, reader->place); }
  | OPEN_ARGUMENTS parameters CLOSE_ARGUMENTS           { $$ = $2; }

parameters: %empty                                      { $$ = EMPTY(LIST, reader->place); }
  | parameter_list

parameter_list: parameter                               { $$ = MAKE(LIST, @1, NULL, $1); }
  | parameter_list ',' parameter                        { $$ = ADD($1, $3); }

parameter: NAME                                         { $$ = MAKE(PARAMETER, @1, $1->text, NULL, NULL); }
  | NAME '=' expression                                 { $$ = MAKE(PARAMETER, @1, $1->text, $3, NULL); }
  | VARIABLE                                            { $$ = MAKE(PARAMETER, @1, $1->text, NULL, NULL); }
  | NAME VARIABLE                                       { $$ = MAKE(PARAMETER, @2, $2->text, NULL, $1); }

parents: %empty                                         { $$ = EMPTY(LIST, reader->place); }
  | ':' parent_list                                     { $$ = $2; }

parent_list: parent                                     { $$ = MAKE(LIST, @1, NULL, $1); }
  | parent_list ',' parent                              { $$ = ADD($1, $3); }

parent: NAME                                            { $$ = relabel($1, NODE_CALL, @1, $1->text); }
  | NAME OPEN_ARGUMENTS expressions CLOSE_ARGUMENTS     { $$ = relabel($3, NODE_CALL, @1, $1->text); }

body: ';'                                               { $$ = EMPTY(LIST, @1); }
  | '=' expression ';' {
      $$ = MAKE(LIST, @1, NULL, MAKE(MEMBER, @1, WORD("value"), $2));
    }
  | '{' members '}'                                     { $$ = $2; }

members: %empty                                         { $$ = EMPTY(LIST, reader->place); }
  | members member                                      { $$ = ADD($1, $2); }
  | members error ';'                                   { $$ = $1; yyerrok; }

member: defvar
  | NAME ';'                                            { $$ = MAKE(MEMBER, @1, $1->text, INTEGER(@1, 1)); }
  | NAME '=' expression ';'                             { $$ = MAKE(MEMBER, @1, $1->text, $3); }
  | LET NAME '=' expression ';'                         { $$ = MAKE(MEMBER, @2, $2->text, $4); }
  | NAME GIVES expressions ';' {
      $$ = MAKE(MEMBER, @1, $1->text, MAKE(BLOCK, @2, NULL, relabel($3, NODE_YIELD, @2, NULL)));
    }
  | NAME block                                          { $$ = MAKE(MEMBER, @1, $1->text, $2); }

steps: %empty                                           { $$ = EMPTY(LIST, reader->place); }
  | steps NAME optional_expressions types guard ';'     { $$ = ADD($1, MAKE(STEP, @2, $2->text, $3, $4, $5)); }
  | steps error ';'                                     { $$ = $1; yyerrok; }

types: %empty                                           { $$ = NULL; }
  | FOR expressions                                     { $$ = $2; }

guard: %empty                                           { $$ = NULL; }
  | IF expression                                       { $$ = $2; }

rule_body: block
  | GIVES expressions ';' {
      $$ = MAKE(BLOCK, @1, NULL, relabel($2, NODE_YIELD, @1, NULL));
    }

function_body: block
  | '=' expression ';'                                  { $$ = $2; }

/* ---- Statements */

block: '{' statements '}'                               { $$ = $2; }

statements: %empty                                      { $$ = EMPTY(BLOCK, reader->place); }
  | statements statement                                { $$ = ADD($1, $2); }
  | statements error ';'                                { $$ = $1; yyerrok; }

statement: defvar
  | statement_if
  | expression ';'
  | LET variables '=' expression ';'                    { $$ = MAKE(LET, @1, NULL, $2, $4); }
  | expression '=' expression ';'                       { $$ = MAKE(ASSIGN, @2, NULL, $1, $3); }
  | expression ADD_TO expression ';'                    { $$ = MAKE(ASSIGN, @2, NULL, $1, APPLY("add", @2, $1, $3)); }
  | FOR VARIABLE IN expression block                    { $$ = MAKE(FOR, @1, $2->text, $4, $5); }
  | WHILE expression block                              { $$ = MAKE(WHILE, @1, NULL, $2, $3); }
  | FOREACH NAME '=' expression IN block                { $$ = MAKE(FOREACH, @1, $2->text, $4, $6); }
  | YIELD optional_expressions ';'                      { $$ = relabel($2, NODE_YIELD, @1, NULL); }
  | RETURN optional_expressions ';'                     { $$ = relabel($2, NODE_RETURN, @1, NULL); }
  | REJECT_ ';'                                         { $$ = EMPTY(REJECT, @1); }

statement_if: IF expression block                       { $$ = MAKE(IF, @1, NULL, $2, $3, NULL); }
  | IF expression block ELSE block                      { $$ = MAKE(IF, @1, NULL, $2, $3, $5); }
  | IF expression block ELSE statement_if               { $$ = MAKE(IF, @1, NULL, $2, $3, $5); }

variables: VARIABLE                                     { $$ = MAKE(LIST, @1, NULL, $1); }
  | variables ',' VARIABLE                              { $$ = ADD($1, $3); }

/* ---- Expressions */

expressions: expression                                 { $$ = MAKE(LIST, @1, NULL, $1); }
  | expressions ',' expression                          { $$ = ADD($1, $3); }

optional_expressions: %empty                            { $$ = EMPTY(LIST, reader->place); }
  | expressions

expression: postfix
  | expression '#' expression                           { $$ = chain(reader, NODE_PASTE, $1, $3); }
  | expression ':' expression                           { $$ = chain(reader, NODE_QUALIFIED, $1, $3); }
  | expression IS expression                            { $$ = MAKE(IS, @2, NULL, $1, $3); }
  | NEGATE expression                                   { $$ = APPLY("neg", @1, $2, NULL); }
  | '~' expression                                      { $$ = APPLY("xor", @1, $2, INTEGER(@1, -1)); }
  | NOT expression                                      { $$ = APPLY("not", @1, $2, NULL); }
  | expression '*' expression                           { $$ = APPLY("mul", @2, $1, $3); }
  | expression '/' expression                           { $$ = APPLY("div", @2, $1, $3); }
  | expression '%' expression                           { $$ = APPLY("rem", @2, $1, $3); }
  | expression '+' expression                           { $$ = APPLY("add", @2, $1, $3); }
  | expression '-' expression                           { $$ = APPLY("sub", @2, $1, $3); }
  | expression SHIFT_LEFT expression                    { $$ = APPLY("shl", @2, $1, $3); }
  | expression SHIFT_RIGHT expression                   { $$ = APPLY("sra", @2, $1, $3); }
  | expression '&' expression                           { $$ = APPLY("and", @2, $1, $3); }
  | expression '^' expression                           { $$ = APPLY("xor", @2, $1, $3); }
  | expression '|' expression                           { $$ = APPLY("or", @2, $1, $3); }
  | expression RANGE expression                         { $$ = APPLY("range", @2, $1, $3); }
  | expression EQUAL expression                         { $$ = APPLY("eq", @2, $1, $3); }
  | expression UNEQUAL expression                       { $$ = APPLY("ne", @2, $1, $3); }
  | expression '<' expression                           { $$ = APPLY("lt", @2, $1, $3); }
  | expression '>' expression                           { $$ = APPLY("gt", @2, $1, $3); }
  | expression AT_MOST expression                       { $$ = APPLY("le", @2, $1, $3); }
  | expression AT_LEAST expression                      { $$ = APPLY("ge", @2, $1, $3); }
  | expression BOTH expression                          { $$ = APPLY("all", @2, $1, $3); }
  | expression EITHER expression                        { $$ = APPLY("any", @2, $1, $3); }

postfix: NAME
  | VARIABLE
  | STRING
  | NUMBER
  | parenthesized
  | postfix FIELD                                       { $$ = ADD($2, $1); }
  | postfix INDEX expression ']'                        { $$ = APPLY("item", @2, $1, $3); }
  | NAME CALL optional_expressions ')'                  { $$ = relabel($3, NODE_CALL, @1, $1->text); }
  | BANG CALL optional_expressions ')'                  { $$ = relabel($3, NODE_OPERATOR, @1, $1->text); }
  | '[' arguments ']'                                   { $$ = relabel($2, NODE_LIST, @1, NULL); }
  | '[' argument_list ',' ']'                           { $$ = relabel($2, NODE_LIST, @1, NULL); }
  | '{' optional_expressions FROM optional_expressions cost '}' { $$ = MAKE(MAPPING, @1, NULL, $2, $4, $5); }

cost: %empty                                            { $$ = INTEGER(reader->place, 0); }
  | COST expression                                     { $$ = $2; }

parenthesized: '(' expression arguments ')' {
      $$ = relabel(prepend(reader, $2, $3), $3->children.count ? NODE_DAG : NODE_PARENTHESES, @1, NULL);
    }

arguments: %empty                                       { $$ = EMPTY(LIST, reader->place); }
  | argument_list

argument_list: argument                                 { $$ = MAKE(LIST, @1, NULL, $1); }
  | argument_list ',' argument                          { $$ = ADD($1, $3); }

argument: expression
  | expression '=' expression                           { $$ = MAKE(NAMED, @1, NULL, $1, $3); }
  | expression ELLIPSIS                                 { $$ = MAKE(REST, @1, NULL, $1); }
  | ELLIPSIS                                            { $$ = EMPTY(REST, @1); }
