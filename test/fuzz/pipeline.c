// All stages of all three targets, on whatever the verifier lets in.
#include "runtime/api/pipeline.h"
#include "hosts/spirv/import/import.h"
#include "hosts/spirv/write/module.h"
#include "runtime/engine/nearest.h"
#include "runtime/ir/verify.h"
#include "test/fuzz/fuzzer.h"

static void write_module(Function *function, Buffer *out) {
  SpirvModule *module = NEW(out->arena, SpirvModule);
  if (weir_spirv_add(module, function)) weir_spirv_write(module, out);
  weir_arena_free(&module->context.arena);
}

static void select_function(MirFunction *mir, Buffer *out) {
  Function *function = mir->function;
  bool is_module = weir_spirv_is_target(function->target);
  bool is_sound = is_module && !function->stage ? weir_spirv_import(mir) : weir_verify(function);
  while (is_sound && function->stage < STAGE_SELECTED) is_sound = weir_run_stage(function, function->stage + 1);
  if (is_sound) weir_mir_print(mir, out);
  if (is_sound && is_module) write_module(function, out);
  if (is_sound && weir_verify(function)) return;
  NearRules nearest;
  if (function->context->failure.instruction)
    weir_mir_print_instruction(mir, function->context->failure.instruction, out);
  weir_nearest_rules(function, &nearest);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return for_each_function(data, size, select_function); }
