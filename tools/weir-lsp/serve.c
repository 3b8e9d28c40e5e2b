// The streams. The checks take seconds on a large description, so they run in a process of their own, which the next
// edit ends.
#include "tools/weir-lsp/serve.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/weir-lsp/server.h"

enum { LONGEST_HEADER = 256, LONGEST_MESSAGE = 256 << 20 };

typedef struct Session {
  Server server;
  json_t *checked;  // the root that the checking process has, or NULL if there is none
  pid_t checker;
  int results;  // the pipe from it
} Session;

// ---- Messages. Standard input has no buffer, so that poll sees all that has yet to be read.

// Returns false at the end of the input, or where its framing is broken.
static bool receive(Session *session) {
  static const char field[] = "Content-Length:";
  char line[LONGEST_HEADER];
  unsigned long length = 0;
  while (fgets(line, sizeof line, stdin) && *line != '\r' && *line != '\n') {
    if (!strncasecmp(line, field, strlen(field))) length = strtoul(line + strlen(field), NULL, 10);
  }
  char *text = length && length <= LONGEST_MESSAGE ? malloc(length) : NULL;
  bool is_whole = text && fread(text, 1, length, stdin) == length;
  json_t *message = is_whole ? json_loadb(text, length, JSON_ALLOW_NUL, NULL) : NULL;
  free(text);
  if (is_whole) handle_message(&session->server, message);
  json_decref(message);
  return is_whole;
}

static bool send_all(json_t *outbox) {
  bool is_sent = true;
  for (size_t index = 0; index < json_array_size(outbox); index++) {
    char *text = json_dumps(json_array_get(outbox, index), JSON_COMPACT);
    is_sent &= text && printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text) > 0;
    free(text);
  }
  json_array_clear(outbox);
  return !fflush(stdout) && is_sent;
}

// ---- The checks

static void end_check(Session *session) {
  if (!session->checked) return;
  kill(session->checker, SIGKILL);
  waitpid(session->checker, NULL, 0);
  close(session->results);
  json_decref(session->checked);
  session->checked = NULL;
}

static void start_check(Session *session) {
  Server *server = &session->server;
  int ends[2];
  if (pipe(ends)) return;
  session->checker = fork();
  if (!session->checker) {
    analyse(&server->analysis, json_string_value(server->saved), server->directories, true);
    _exit(json_dumpfd(diagnostics_by_file(&server->analysis), ends[1], JSON_COMPACT) != 0);
  }
  close(ends[1]);
  if (session->checker < 0) close(ends[0]);
  session->results = ends[0];
  session->checked = session->checker < 0 ? NULL : json_incref(server->saved);
}

static void finish_check(Session *session) {
  json_t *files = json_loadfd(session->results, 0, NULL);
  if (files) publish_diagnostics(&session->server, json_string_value(session->checked), files);
  json_decref(session->server.saved);
  session->server.saved = NULL;
}

// ---- The loop

// Returns false when there is nothing more to do.
static bool take_turn(Session *session) {
  Server *server = &session->server;
  if (session->checked != server->saved) end_check(session);
  bool has_work = json_object_size(server->stale) || (server->saved && !session->checked);
  struct pollfd streams[] = {{STDIN_FILENO, POLLIN, 0}, {session->checked ? session->results : -1, POLLIN, 0}};
  int ready = poll(streams, COUNT_OF(streams), has_work ? 0 : -1);
  if (ready < 0) return errno == EINTR;
  if (streams[0].revents) {
    if (!receive(session)) return false;
  } else if (streams[1].revents) {
    finish_check(session);
  } else if (json_object_size(server->stale)) {
    catch_up(server);
  } else {
    start_check(session);
    if (!session->checked) json_decref(server->saved);
    if (!session->checked) server->saved = NULL;
  }
  return send_all(server->outbox) && !server->has_exited;
}

static int run_session(Session *session, jmp_buf *escape) {
  if (setjmp(*escape)) {
    (void)fputs("weir-gen: error: out of memory\n", stderr);
    return EXIT_FAILURE;
  }
  while (take_turn(session)) continue;
  return session->server.is_shut_down ? EXIT_SUCCESS : EXIT_FAILURE;
}

int serve_editor(const char *root, const char *const *directories, size_t count) {
  jmp_buf escape;
  Session session = {0};
  char *real = root ? realpath(root, NULL) : NULL;
  open_server(&session.server, &escape);
  for (size_t index = 0; index < count; index++)
    json_array_append_new(session.server.directories, json_string_nocheck(directories[index]));
  if (real) json_object_set_new(session.server.settings, "root", json_string_nocheck(real));
  free(real);
  int status = setvbuf(stdin, NULL, _IONBF, 0) ? EXIT_FAILURE : run_session(&session, &escape);
  end_check(&session);
  close_server(&session.server);
  return status;
}
