#include "tools/common/library.h"

#include <stdlib.h>

#include "text/buffer.h"

const char *library_directory(Arena *arena, const char *program) {
  char *path = realpath("/proc/self/exe", NULL);
  if (!path && program) path = realpath(program, NULL);
  if (!path) return NULL;
  for (int level = 0; level < 2 && strrchr(path, '/'); level++) *strrchr(path, '/') = '\0';
  Buffer directory = {.arena = arena};
  weir_put_format(&directory, "%s/share/weir%c", path, '\0');
  free(path);
  return buffer_text(&directory).start;
}
