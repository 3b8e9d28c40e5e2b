// An entry is a row of a table: | `form` | description | `example` |
#include "tools/weir-lsp/manual.h"

#include "gen/syntax/generator.h"

static Text next_cell(const char **at) {
  const char *start = *at + strspn(*at, "| "), *end = start;
  while (*end && *end != '\n' && strncmp(end, " |", 2) != 0) end++;
  *at = end;
  return (Text){start, (size_t)(end - start)};
}

bool next_entry(const char **rest, ManualEntry *entry) {
  const char *at = strstr(*rest, "\n| `");
  if (!at) return false;
  at++;
  entry->form = next_cell(&at);
  entry->description = next_cell(&at);
  entry->example = next_cell(&at);
  const char *sign = entry->form.start + strcspn(entry->form.start, "!.");
  entry->is_field = *sign == '.';
  entry->name = (Text){sign + 1, strspn(sign + 1, NAME_CHARACTERS)};
  *rest = at;
  return true;
}

void put_entry(Buffer *out, const ManualEntry *entry) {
  weir_put_format(out, "%.*s\n\n%.*s\n\nExample: %.*s\n\n", TEXT_ARGUMENTS(entry->form),
                  TEXT_ARGUMENTS(entry->description), TEXT_ARGUMENTS(entry->example));
}
