#include "hosts/llvm/triples.h"

#include "runtime/support/numbers.h"
#include "text/scan.h"

enum { VENDOR, SYSTEM, ENVIRONMENT, FORMAT, PART_COUNT };

// A system or an environment may be followed by a version or a variant.
static const char *const known_starts[PART_COUNT] = {
    "amd apple csr fsl ibm img intel mesa meta mti nvidia oe pc scei sie suse",
    "aix amdhsa amdpal bridgeos chipstar cuda cygwin darwin dragonfly driverkit elfiamcu emscripten freebsd fuchsia "
    "haiku "
    "hermit hurd ios kfreebsd linux liteos macos managarm mesa3d mingw netbsd nvcl openbsd ps4 ps5 rtems serenity "
    "shadermodel solaris tvos uefi visionos vulkan wasi watchos win32 windows xros zos",
    "android code16 coreclr cygnus eabi gnu itanium llvm macabi mlibc msvc musl ohos opencl pauthtest simulator",
    "coff elf goff macho wasm xcoff"};

static bool is_known_as(Text part, uint32_t place) {
  if (place == VENDOR || place == FORMAT) return weir_is_one_of(part, known_starts[place]);
  for (size_t length = part.length; length; length--) {
    if (weir_is_one_of((Text){part.start, length}, known_starts[place])) return true;
  }
  return false;
}

// One that is not known goes in the first free place after the part before it.
static uint32_t place_of(Text part, uint32_t next) {
  for (uint32_t place = VENDOR; place < PART_COUNT; place++) {
    if (is_known_as(part, place)) return place;
  }
  return next;
}

void weir_normalize_triple(Text triple, Buffer *out) {
  Text parts[PART_COUNT] = {0};
  put_text(out, weir_take_until(&triple, "-"));
  for (uint32_t next = VENDOR; next < PART_COUNT && weir_take(&triple, "-");) {
    Text part = weir_take_until(&triple, "-");
    uint32_t place = place_of(part, next);
    parts[place] = part;
    next = larger(next, place + 1);
  }
  // In aarch64-none-elf it is the system that is none.
  if (weir_text_is(parts[VENDOR], "none") && !parts[SYSTEM].length)
    parts[SYSTEM] = parts[VENDOR], parts[VENDOR].length = 0;
  for (uint32_t place = VENDOR; place < PART_COUNT; place++) {
    if (place > SYSTEM && !parts[place].length) continue;
    put(out, "-");
    put_text(out, parts[place].length ? parts[place] : weir_text("unknown"));
  }
}

const WeirTarget *weir_target_for(const WeirTarget *const *targets, Text triple) {
  Text architecture = weir_take_until(&triple, "-");
  while (*targets && !weir_is_one_of(architecture, target_string(*targets, (*targets)->architectures))) targets++;
  return *targets;
}
