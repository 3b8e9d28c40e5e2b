// The state that the lexer and the parser of one file share.
#ifndef WEIR_GEN_SYNTAX_READER_H
#define WEIR_GEN_SYNTAX_READER_H

#include "gen/syntax/generator.h"

typedef struct Reader {
  Generator *generator;
  Location place;        // of the next character
  uint32_t operand_end;  // the offset just after the last token, if that could end an operand
  int previous_token;
  uint32_t bracket_depth;
  Numbers angle_depths;  // the bracket depth at each open list of template arguments
  Node *result;
} Reader;

#endif
