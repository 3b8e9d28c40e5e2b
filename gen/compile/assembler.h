// Putting words of code, labels and slots.
#ifndef WEIR_GEN_COMPILE_ASSEMBLER_H
#define WEIR_GEN_COMPILE_ASSEMBLER_H

#include "gen/compile/compiler.h"
#include "gen/model/model.h"

void put_words(Compiler *compiler, const uint32_t *words, size_t count);

#define PUT(compiler, ...) \
  put_words(compiler, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

// Ends the operation that is being put with a jump to the label.
void put_jump(Compiler *compiler, Label *label);
uint32_t jump_distance(Compiler *compiler, uint32_t from, uint32_t to, Location location);
void place_label(Compiler *compiler, const Label *label, Location location);
void put_repeat(Compiler *compiler, uint32_t target, Location location);
Item new_slot(Compiler *compiler, Kind kind, Location location);
Item constant_item(Compiler *compiler, Kind kind, uint64_t bits, Location location);
Item call_builtin(Compiler *compiler, uint32_t builtin, const Item *arguments, Location location);
void note_effect(Compiler *compiler, Location location);
void define_variable(Compiler *compiler, const char *name, Item item, bool is_assignable);
// The same for one that the description names, and is warned of if it is not used.
void define_written_variable(Compiler *compiler, Node *binder, Item item, bool is_assignable);
// Whether a rule's body does nothing but raise an error.
bool only_refuses(const Node *body);
static inline bool only_answers(uint32_t set) { return set == WEIR_SET_ASSIGN || set == WEIR_SET_UNIFORMITY; }
// Adds the code to the program, unless it is there already, and returns where it starts.
uint32_t finish_code(Compiler *compiler, Location location);

#endif
