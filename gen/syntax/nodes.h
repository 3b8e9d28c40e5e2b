// Making syntax nodes, looking at them and printing them.
#ifndef WEIR_GEN_SYNTAX_NODES_H
#define WEIR_GEN_SYNTAX_NODES_H

#include "gen/syntax/generator.h"

Name *find_name(Generator *generator, Text text);
const char *intern(Generator *generator, const char *text);
Node *new_node(Generator *generator, NodeKind kind, Location location, const char *text);
Node *new_number(Generator *generator, NodeKind kind, Location location, int64_t number);
Node *new_record_node(Generator *generator, Location location, Record *record);
Node *add_child(Generator *generator, Node *parent, Node *child);
Node *new_operator(Generator *generator, Location location, const char *name, Node *first, Node *second);
bool is_named(const Node *node, NodeKind kind, const char *text);
bool is_record(const Node *node, RecordKind kind);
bool is_instruction(const Node *node);
// Whether the value is known at generation time. A feature or a fact is not, although its record is.
bool is_known(const Node *node);
bool nodes_equal(const Node *a, const Node *b);
// The sign that an operator is written with between its two arguments, or NULL.
const char *infix_sign(const Node *node);
// As it would be written. A variable that the scope binds is shown as its value.
void put_node(Buffer *out, const Node *node, const Scope *variables);
const char *node_text(Generator *generator, const Node *node);
void put_type(Buffer *out, WeirType type);
const char *record_keyword(RecordKind kind);
Node *field_of(const Record *record, const char *name);
const Scope *bind(Generator *generator, const Scope *outer, const char *name, Node *value);
// The same for the name that a parameter, a loop or a defvar has as its text.
const Scope *bind_written(Generator *generator, const Scope *outer, const Node *binder, Node *value);
int64_t integer_from(Generator *generator, const Node *node);
const char *string_from(Generator *generator, const Node *node);
Record *record_from(Generator *generator, const Node *node, RecordKind kind);
// The items of a list, with those of lists within it; anything else counts as a list of itself, and NULL as empty.
Node *flattened(Generator *generator, Node *node);

#endif
