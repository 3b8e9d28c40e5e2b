// Completing the MIR that LLVM's SPIR-V back end prints.
#ifndef WEIR_HOSTS_SPIRV_IMPORT_IMPORT_H
#define WEIR_HOSTS_SPIRV_IMPORT_IMPORT_H

#include "hosts/mir/mir.h"

// Adds to a function that has been through no stage what only the embedded module knows: the types of variables and of
// what addresses step over, initial values, and other modules' functions. Drops the classes that LLVM set by hand.
// It checks the function's form, which may be bad until then. On false the function's context holds the failure.
bool weir_spirv_import(MirFunction *function);

#endif
