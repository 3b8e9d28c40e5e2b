// The MIR reader, the verifier and the printer.
#include "runtime/api/pipeline.h"
#include "runtime/ir/verify.h"
#include "test/fuzz/fuzzer.h"

static void verify_and_print(MirFunction *mir, Buffer *out) {
  const Failure *failure = &mir->function->context->failure;
  if (weir_verify(mir->function)) weir_mir_print(mir, out);
  if (failure->instruction) weir_mir_print_instruction(mir, failure->instruction, out);
  weir_mir_print_failed(mir, out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return for_each_function(data, size, verify_and_print); }
