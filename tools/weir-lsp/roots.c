#include "tools/weir-lsp/roots.h"

#include <glob.h>

enum { FOLDERS_ABOVE = 3, WORKSPACE_DEPTH = 3, LONGEST_CHAIN = 64 };

typedef struct Search {
  Arena *arena;
  const Documents *documents;
  const json_t *directories;
  const char *wanted;
} Search;

static Text folder_of(Text path) {
  while (path.length && path.start[--path.length] != '/') continue;
  return path;
}

static bool leads_to_wanted(const Search *search, Text folder, Text name) {
  Buffer path = {.arena = search->arena};
  if (*name.start != '/') weir_put_format(&path, "%.*s/", TEXT_ARGUMENTS(folder));
  put_text(&path, name);
  return !strcmp(real_path(search->arena, weir_buffer_string(&path)), search->wanted);
}

// An include is taken to start its line, which spares parsing every file in sight.
static bool includes_wanted(const Search *search, const char *path) {
  Source source;
  if (read_document(search->arena, search->documents, path, &source)) return false;
  for (const char *line = source.text.start; *line; line += strcspn(line, "\n") + 1) {
    const char *at = line + strspn(line, " \t");
    if (strncmp(at, "include", strlen("include")) != 0) continue;
    at += strlen("include") + strspn(at + strlen("include"), " \t");
    if (*at != '"') continue;
    Text name = {at + 1, strcspn(at + 1, "\"\n")};
    if (leads_to_wanted(search, folder_of(weir_text(path)), name)) return true;
    for (size_t index = 0; index < json_array_size(search->directories); index++) {
      if (leads_to_wanted(search, weir_text(json_string_value(json_array_get(search->directories, index))), name))
        return true;
    }
  }
  return false;
}

// Among the files so many folders below this one.
static const char *includer_below(const Search *search, Text folder, uint32_t depth) {
  Buffer pattern = {.arena = search->arena};
  const char *found = NULL;
  glob_t files;
  for (size_t index = 0; index < folder.length; index++)
    weir_put_format(&pattern, "%s%c", strchr("*?[\\", folder.start[index]) ? "\\" : "", folder.start[index]);
  for (; depth; depth--) put(&pattern, "/*");
  put(&pattern, "/*.wtd");
  if (glob(weir_buffer_string(&pattern), 0, NULL, &files)) return NULL;
  for (size_t index = 0; index < files.gl_pathc && !found; index++) {
    if (includes_wanted(search, files.gl_pathv[index])) found = real_path(search->arena, files.gl_pathv[index]);
  }
  globfree(&files);
  return found;
}

static bool declares_target(const Search *search) {
  Source source;
  if (read_document(search->arena, search->documents, search->wanted, &source)) return false;
  return !strncmp(source.text.start, "target ", strlen("target ")) || strstr(source.text.start, "\ntarget ");
}

static const char *find_includer(const Search *search, const char *workspace) {
  const char *found = NULL;
  Text folder = folder_of(weir_text(search->wanted));
  for (uint32_t level = 0; level <= FOLDERS_ABOVE && folder.length && !found; level++, folder = folder_of(folder))
    found = includer_below(search, folder, 0);
  for (uint32_t depth = 0; depth <= WORKSPACE_DEPTH && workspace && !found; depth++)
    found = includer_below(search, weir_text(workspace), depth);
  return found;
}

// Above a `target` declaration only near files count, since tests elsewhere may include a whole description.
const char *find_root(Arena *arena, const Documents *documents, const char *path, const char *workspace,
                      const json_t *directories) {
  Search search = {arena, documents, directories, path};
  for (uint32_t link = 0; link < LONGEST_CHAIN; link++) {
    if (declares_target(&search)) workspace = NULL;
    const char *includer = find_includer(&search, workspace);
    if (!includer) return search.wanted;
    search.wanted = includer;
  }
  return path;
}
