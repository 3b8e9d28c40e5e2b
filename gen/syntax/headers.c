// Reads numbers from a C header, so that a description can name an encoding as the header of its format does.
#include <stdlib.h>

#include "gen/syntax/headers.h"
#include "gen/syntax/nodes.h"

// A line such as `Name = 12,` as a defvar, or NULL for any other line.
static Node *read_enumerator(Generator *generator, const char *line, Location location) {
  const char *name = line + strspn(line, " \t");
  size_t length = strspn(name, NAME_CHARACTERS);
  const char *equals = name + length + strspn(name + length, " \t");
  if (!length || *equals != '=') return NULL;
  const char *digits = equals + 1 + strspn(equals + 1, " \t");
  if (*digits < '0' || *digits > '9') return NULL;
  char *end = NULL;
  int64_t number = (int64_t)strtoull(digits, &end, 0);
  end += strspn(end, " \t");
  if (!strchr(",\n", *end)) return NULL;
  location.offset += (uint32_t)(name - line);
  Node *defvar = new_node(generator, NODE_DEFVAR, location, find_name(generator, (Text){name, length})->text);
  return add_child(generator, defvar, new_number(generator, NODE_INTEGER, location, number));
}

Node *parse_enumerators(Generator *generator, const Source *source) {
  Location location = {source, 0, 1};
  Node *block = new_node(generator, NODE_BLOCK, location, NULL);
  for (; location.offset < source->text.length; location.line++) {
    const char *line = source->text.start + location.offset;
    Node *defvar = read_enumerator(generator, line, location);
    if (defvar) add_child(generator, block, defvar);
    location.offset += (uint32_t)strcspn(line, "\n") + 1;
  }
  return block;
}
