// What the libFuzzer targets share. Each input may be refused, but must not crash, leak or hang.
#ifndef WEIR_TEST_FUZZER_H
#define WEIR_TEST_FUZZER_H

#include <stdlib.h>

#include "hosts/mir/mir.h"
#include "weir/weir.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);  // NOLINT(readability-identifier-naming)

// Returns false if the bytes are no text.
static inline bool adopt_input(Arena *arena, const uint8_t *data, size_t size, Source *source) {
  char *text = arena_allocate(arena, size + 2);
  if (size) memcpy(text, data, size);
  return !weir_adopt_source("input", text, size, source);
}

WEIR_DECLARE_TARGET(amdgpu);
WEIR_DECLARE_TARGET(aarch64);
WEIR_DECLARE_TARGET(spirv);

// By what the text mentions, since most inputs have no module to give a triple.
static inline MirTarget target_for(const Source *source) {
  if (strstr(source->text.start, "spirv64"))
    return (MirTarget){&weir_target_spirv, weir_text("spirv64"), {0}, {0}, {0}};
  if (strstr(source->text.start, "aarch64"))
    return (MirTarget){&weir_target_aarch64, weir_text("aarch64"), {0}, {0}, {0}};
  const char *processor = strstr(source->text.start, "gfx11")   ? "gfx1101"
                          : strstr(source->text.start, "gfx10") ? "gfx1030"
                                                                : "gfx803";
  return (MirTarget){&weir_target_amdgpu, weir_text("amdgcn-amd-amdhsa"), weir_text(processor), weir_text(""), {0}};
}

// Calls `visit` for each function that can be read. Memory is kept between inputs, since getting it anew takes longer
// than all else.
static inline int for_each_function(const uint8_t *data, size_t size, void (*visit)(MirFunction *, Buffer *)) {
  static Arena arena;
  static Context kept;
  Context *context = &kept;
  Buffer out = {.arena = &arena};
  Source source;
  MirFile file;
  MirError error;
  if (adopt_input(&arena, data, size, &source) && weir_mir_open(&arena, &source, &file, &error)) {
    MirTarget target = target_for(&source);
    for (uint32_t index = 0; index < file.documents.count; index++) {
      MirFunction function;
      if (!weir_mir_read(context, &file, index, &target, &function, &error)) {
        weir_put_diagnostic(&out, &source, error.offset, "error", error.message);
      } else if (!function.has_failed) {
        visit(&function, &out);
      }
    }
  }
  weir_arena_reset(&arena);
  return 0;
}

#endif
