// Reading and writing whole files.
#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier): for madvise
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text/source.h"

enum { READ_SIZE = 1 << 16, HUGE_PAGE = 1 << 21, LARGEST_INPUT = INT32_MAX - 2 };

static size_t drop_carriage_returns(char *text, size_t length) {
  if (!memchr(text, '\r', length)) return length;
  size_t kept = 0;
  for (size_t index = 0; index < length; index++) {
    if (text[index] != '\r' || index + 1 == length || text[index + 1] != '\n') text[kept++] = text[index];
  }
  return kept;
}

static bool starts_with(const char *text, size_t length, const char *prefix) {
  return length >= strlen(prefix) && !memcmp(text, prefix, strlen(prefix));
}

const char *weir_adopt_source(const char *path, char *text, size_t length, Source *source) {
  if (starts_with(text, length, "\xff\xfe") || starts_with(text, length, "\xfe\xff"))
    return "it is UTF-16; save it as UTF-8";
  if (starts_with(text, length, "BC\xc0\xde")) return "it is LLVM bitcode, not text";
  if (memchr(text, '\0', length)) return "it holds a zero byte, so it is binary or UTF-16; weir reads UTF-8 text";
  size_t mark = starts_with(text, length, "\xef\xbb\xbf") ? 3 : 0;
  text += mark;
  length = drop_carriage_returns(text, length - mark);
  if (length && text[length - 1] != '\n') text[length++] = '\n';
  text[length] = '\0';
  *source = (Source){.path = path, .text = {text, length}};
  return NULL;
}

// Faulting a large file's buffer in, a small page at a time, takes longer than reading into it.
static void ask_for_huge_pages(const Buffer *buffer) {
#ifdef MADV_HUGEPAGE
  size_t skipped = -(uintptr_t)buffer->start % HUGE_PAGE;
  if (buffer->capacity >= skipped + HUGE_PAGE)
    (void)madvise(buffer->start + skipped, (buffer->capacity - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
  (void)buffer;
#endif
}

static const char *read_all(int file, Buffer *contents) {
  struct stat status;
  if (!fstat(file, &status) && status.st_size > 0 && status.st_size < LARGEST_INPUT) {
    weir_buffer_grow(contents, (size_t)status.st_size + READ_SIZE);
    ask_for_huge_pages(contents);
  }
  for (;;) {
    weir_buffer_grow(contents, READ_SIZE);
    ssize_t count = read(file, contents->start + contents->length, contents->capacity - contents->length - 2);
    if (count == 0) return NULL;
    if (count < 0 && errno != EINTR) return strerror(errno);
    if (count > 0) contents->length += (size_t)count;
    if (contents->length > LARGEST_INPUT) return "it is larger than 2 GB";
    if (count > 0 && memchr(contents->start + contents->length - count, '\0', (size_t)count)) return NULL;
  }
}

const char *weir_read_source(Arena *arena, const char *path, Source *source) {
  bool is_standard = !strcmp(path, "-");
  int file = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return strerror(errno);
  Buffer contents = {.arena = arena};
  const char *problem = read_all(file, &contents);
  if (!is_standard) close(file);
  return problem ? problem : weir_adopt_source(is_standard ? "<stdin>" : path, contents.start, contents.length, source);
}

// These return 0 or an errno value.
static int write_all(int file, Text text) {
  while (text.length) {
    ssize_t count = write(file, text.start, text.length);
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) text = (Text){text.start + count, text.length - (size_t)count};
  }
  return 0;
}

static int write_each(int file, Texts parts) {
  int problem = 0;
  for (uint32_t index = 0; index < parts.count && !problem; index++) problem = write_all(file, parts.items[index]);
  return problem;
}

static int write_and_close(int file, Texts parts) {
  if (file < 0) return errno;
  int problem = write_each(file, parts);
  return close(file) && !problem ? errno : problem;
}

// Writes beside the file and renames, so that the old contents survive any failure. Permissions are kept.
static int replace_file(Arena *arena, const char *path, Texts parts, const struct stat *old) {
  Buffer name = {.arena = arena};
  weir_put_format(&name, "%s.%ld.tmp", path, (long)getpid());
  int file = open(weir_buffer_string(&name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  if (old) (void)fchmod(file, old->st_mode & 0777);
  int problem = write_and_close(file, parts);
  if (!problem && rename(name.start, path)) problem = errno;
  if (problem) unlink(name.start);
  return problem;
}

static int write_path(Arena *arena, const char *path, Texts parts) {
  struct stat status;
  if (!strcmp(path, "-")) return write_each(STDOUT_FILENO, parts);
  if (stat(path, &status)) return replace_file(arena, path, parts, NULL);
  if (!S_ISREG(status.st_mode)) return write_and_close(open(path, O_WRONLY | O_CLOEXEC), parts);
  char *real = realpath(path, NULL);  // A link stays a link.
  if (!real) return errno;
  int problem = replace_file(arena, real, parts, &status);
  free(real);
  return problem;
}

const char *weir_write_parts(Arena *arena, const char *path, Text *parts, uint32_t count) {
  int problem = write_path(arena, path, (Texts){parts, count, count});
  return problem ? strerror(problem) : NULL;
}

const char *weir_write_file(Arena *arena, const char *path, Text text) {
  return weir_write_parts(arena, path, &text, 1);
}

// The lock belongs to the file itself, so the file is rewritten in place.
const char *weir_update_file(Arena *arena, const char *path, void (*update)(void *user, const char *old, Buffer *out),
                             void *user) {
  Buffer old = {.arena = arena}, contents = old;
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return strerror(errno);
  const char *problem =
      fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) ? strerror(errno) : read_all(file, &old);
  if (!problem) update(user, weir_buffer_string(&old), &contents);
  if (!problem &&
      (lseek(file, 0, SEEK_SET) || write_all(file, buffer_text(&contents)) || ftruncate(file, (off_t)contents.length)))
    problem = strerror(errno);
  close(file);
  return problem;
}
