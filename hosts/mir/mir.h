// LLVM's MIR text, in and out. Whatever weir does not interpret is written back as it came.
//
// A file is an optional IR module followed by one YAML document for each function. Functions are read one at a time,
// and independently of each other.
#ifndef WEIR_HOSTS_MIR_MIR_H
#define WEIR_HOSTS_MIR_MIR_H

#include "hosts/llvm/traits.h"
#include "hosts/print/print.h"
#include "text/source.h"

typedef struct ModuleLine {
  Text key;   // @global, %type, #attributes or !metadata
  Text line;  // the whole line that defines it
} ModuleLine;

typedef struct MirFile {
  const Source *source;
  Text module;              // from the start of the file to the first function
  ARRAY(ModuleLine) lines;  // sorted by key
  Text triple;
  bool has_module;
  ARRAY(Text) documents;
} MirFile;

// Where a problem is, and what.
typedef struct MirError {
  size_t offset;
  char message[300];
} MirError;

// What the command line says about the subtarget.
typedef struct MirTarget {
  const WeirTarget *target;
  Text triple, processor, features;
  Texts options;  // llc's flags
} MirTarget;

typedef struct YamlNode YamlNode;

// A function with what is needed to print it. An instruction's origin is the offset of its opcode in the file.
typedef struct MirFunction {
  const MirFile *file;
  Text document;
  const YamlNode *yaml;
  LlvmFunction llvm;        // its traits, and those of the symbols that it names
  const char *loss;         // why llc could not go on rightly from its text, or NULL
  uint32_t pooled_in_text;  // the constants that its pool came with
  bool has_failed;          // it is marked failedISel, and is for llc to compile
  Subtarget subtarget;
  Function *function;
  ARRAY(Trailer) trailers;  // by origin
} MirFunction;

// Finds the documents, and indexes the module. On false, `error` says why not.
bool weir_mir_open(Arena *arena, const Source *source, MirFile *file, MirError *error);
// Reads one function into the context. `function` must stay where it is while the result is in use.
bool weir_mir_read(Context *context, const MirFile *file, uint32_t index, const MirTarget *target,
                   MirFunction *function, MirError *error);

// Whether the description handles all the function's traits, and its text has lost nothing that matters. On false the
// function's context holds the refusal.
bool weir_mir_accept(const MirFunction *function);

void weir_mir_print(const MirFunction *function, Buffer *out);
// The function's text as it came, marked for llc to compile by itself. Only its YAML need have been read.
void weir_mir_print_failed(const MirFunction *function, Buffer *out);
void weir_mir_print_instruction(const MirFunction *function, const Instruction *instruction, Buffer *out);
// The offset in the file to blame for a failure.
size_t weir_mir_offset(const MirFunction *function, const Instruction *instruction);

#endif
