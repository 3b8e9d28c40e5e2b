// Compiling expressions.
#ifndef WEIR_GEN_COMPILE_EXPRESSIONS_H
#define WEIR_GEN_COMPILE_EXPRESSIONS_H

#include "gen/compile/compiler.h"
#include "gen/model/model.h"

const char *kind_name(Kind kind);
Item coerce(Compiler *compiler, Item item, Kind kind, Location location);
// All the results of a call or of an instruction.
Items compile_results(Compiler *compiler, Node *node);
// The first of them.
Item compile_value(Compiler *compiler, Node *node);
Item compile_as(Compiler *compiler, Node *node, Kind kind);
// Jumps to the label if the condition's truth is `when`, and falls through otherwise.
void compile_branch(Compiler *compiler, Node *node, bool when, Label *label);
// A scalar, or a vector of equal elements.
Item make_constant(Compiler *compiler, Item number, Item type, Location location);
// One list of the items, with the items of any that are lists.
Item make_list(Compiler *compiler, const Item *items, uint32_t count, Location location);
Item append_item(Compiler *compiler, Item list, Item item, Location location);

#endif
