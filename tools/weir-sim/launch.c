#include "tools/weir-sim/launch.h"

#include <stdlib.h>

typedef ARRAY(uint64_t) Words;

// Numbers separated by commas or white space. One with a point is a single-precision float.
static bool read_numbers(Arena *arena, const char *text, Words *numbers) {
  const char *separators = ", \t\n";
  for (char *end = NULL; *(text += strspn(text, separators)); text = end) {
    uint64_t number = strtoull(text, &end, 0);
    if (*end == '.') {
      float real = strtof(text, &end);
      uint32_t encoding = 0;
      memcpy(&encoding, &real, sizeof real);
      number = encoding;
    }
    if (end == text || !strchr(separators, *end)) return false;
    PUSH(arena, *numbers, number);
  }
  return numbers->count != 0;
}

static void put_aligned(Buffer *out, uint64_t number, size_t size) {
  while (out->length % size) put_character(out, '\0');
  for (size_t byte = 0; byte < size; byte++) put_character(out, (char)(number >> 8 * byte));
}

static bool read_scalar(const char *argument, Buffer *arguments) {
  const char *colon = strchr(argument, ':');
  if (!colon || !weir_is_one_of((Text){argument, (size_t)(colon - argument)}, "i8 i16 i32 i64 f16 f32 f64"))
    return false;
  char *end = NULL;
  uint32_t bits = (uint32_t)strtoul(argument + 1, NULL, 10);
  uint64_t number = strtoull(colon + 1, &end, 0);
  if (*argument == 'f') {
    double real = strtod(colon + 1, &end);
    memcpy(&number, &real, sizeof real);
    if (bits < 64) number = weir_convert_float(number, 64, bits);
  }
  put_aligned(arguments, number, bits / 8);
  return end != colon + 1 && !*end;
}

static bool read_buffer(Tool *tool, const char *text, Launch *launch, Buffer *arguments) {
  Source file;
  const char *problem = *text == '@' ? weir_read_source(&tool->arena, text + 1, &file) : NULL;
  if (problem) return complain(tool, "cannot read '%s': %s", text + 1, problem);
  Words words = {0};
  Buffer bytes = {.arena = &tool->arena};
  if (!read_numbers(&tool->arena, *text == '@' ? file.text.start : text, &words)) return false;
  for (uint32_t index = 0; index < words.count; index++) put_aligned(&bytes, words.items[index], 4);
  uint64_t address = (uint64_t)launch->regions.count << 36;
  PUSH(&tool->arena, launch->regions, (Region){address, (uint8_t *)bytes.start, bytes.length});
  put_aligned(arguments, address, 8);
  return true;
}

static bool read_register(Tool *tool, const WeirTarget *target, const char *text, Launch *launch) {
  size_t length = strcspn(text, "=");
  int32_t index = weir_find_register(target, (Text){text, length});
  Words lanes = {0};
  if (index == NOT_FOUND || !text[length] || !read_numbers(&tool->arena, text + length + 1, &lanes)) return false;
  PUSH(&tool->arena, launch->registers,
       (RegisterSetting){make_operand(OPERAND_REGISTER, (uint32_t)index), {lanes.items, lanes.count, lanes.capacity}});
  return true;
}

int read_launch(Tool *tool, const WeirTarget *target, Launch *launch) {
  Buffer arguments = {.arena = &tool->arena};
  PUSH(&tool->arena, launch->regions, (Region){0});
  for (uint32_t index = 1; index < tool->inputs.count; index++) {
    const char *argument = tool->inputs.items[index];
    bool is_buffer = !strncmp(argument, "buffer:", strlen("buffer:"));
    bool is_read = *argument == '$' ? read_register(tool, target, argument + 1, launch)
                   : is_buffer      ? read_buffer(tool, argument + strlen("buffer:"), launch, &arguments)
                                    : read_scalar(argument, &arguments);
    if (!is_read) return bad_usage(tool, "cannot make sense of the argument '%.60s'", argument);
  }
  launch->regions.items[0] = (Region){SIM_ARGUMENTS_ADDRESS, (uint8_t *)arguments.start, arguments.length};
  return GO_ON;
}
