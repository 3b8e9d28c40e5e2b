// What the parts of the import share.
#ifndef WEIR_HOSTS_SPIRV_IMPORT_INTERNAL_H
#define WEIR_HOSTS_SPIRV_IMPORT_INTERNAL_H

#include <spirv/unified1/spirv.h>

#include "hosts/mir/internal.h"
#include "hosts/spirv/import/import.h"
#include "hosts/spirv/names.h"
#include "runtime/engine/module.h"

static inline bool is_named(const Function *function, const Instruction *instruction, const char *name) {
  return instruction && !strcmp(target_string(function->target, info_of(function, instruction)->name), name);
}

// ---- import.c, widths.c, builtins.c

typedef ARRAY(Instruction *) Instructions;

// Those whose opcode is one of the space-separated names, in the order of the text.
Instructions weir_spirv_find_all(Function *function, const char *names);
// An argument of the call of an intrinsic on a line of IR, without the type if it is a pointer.
Text weir_spirv_call_argument(Text line, uint32_t index);
// `body` is the function's in the embedded module.
void weir_spirv_restore_widths(Function *function, Text body);
// Makes the call the target's intrinsic @opencl.NAME, if it has one. Its arguments are its inputs from `first` on.
bool weir_spirv_replace_builtin(Function *function, Instruction *call, Text symbol, uint32_t first);
// Whether a line of IR calls one of the `convert_` functions from integers to integers.
bool weir_spirv_is_conversion(Text line);
bool weir_spirv_is_group_copy(Text line);
void weir_spirv_replace_conversion(Function *function, Instruction *conversion, Text line);

// ---- variables.c

typedef struct Variables {
  Function *function;
  const MirFile *file;
  TextTable addresses;  // by name: the variable that it is the address of, and for a variable the size that it needs
} Variables;

// Takes the lines of the function's definition, in order.
void weir_spirv_note_variable_use(Variables *variables, Text line);
// How many of the type that LLVM gives the variable it must hold.
uint64_t weir_spirv_variable_length(Variables *variables, Text name, Text type);

// ---- declarations.c: the embedded module's types, constants and globals, as module-level instructions

typedef struct Importer {
  Function *function;
  const MirFile *file;
  const Instruction *cause;  // the instruction to blame
  TextTable made;            // types and globals, by their text
  uint32_t depth;
} Importer;

// Builds an instruction of the target by name, before `place` or for NULL at the function's start. Returns its result.
Operand weir_spirv_build(Importer *importer, Instruction *place, const char *name, const Operand *inputs,
                         uint32_t count);
#define BUILD(importer, name, ...) \
  weir_spirv_build(importer, NULL, name, (const Operand[]){__VA_ARGS__}, COUNT_OF(((const Operand[]){__VA_ARGS__})))

// Takes a type from the front of the text. What memory holds has no booleans, so they become bytes there.
Operand weir_spirv_memory_type(Importer *importer, Text *text);
Operand weir_spirv_pointer_type(Importer *importer, int64_t space, Operand pointee);
Operand weir_spirv_array_type(Importer *importer, Operand element, int64_t length);
Operand weir_spirv_global(Importer *importer, Text name);
// A function that the module only declares.
Operand weir_spirv_imported_function(Importer *importer, Text name);
// What the first parameter of the built-in that a line calls points to, or 0 if its name does not say. In builtins.c.
Operand weir_spirv_first_pointee(Importer *importer, Text line);

// ---- form.c

// Runs before the verifier.
void weir_spirv_mend_form(Function *function);
// Leaves each switch at most one way to any block that has phis.
void weir_spirv_separate_cases(Function *function);

#endif
