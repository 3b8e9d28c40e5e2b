// The language server's state, and what it does with each message. It reads and writes no stream.
#ifndef WEIR_TOOLS_WEIR_LSP_SERVER_H
#define WEIR_TOOLS_WEIR_LSP_SERVER_H

#include "tools/weir-lsp/analysis.h"

typedef struct Server {
  Documents documents;
  Analysis analysis;    // of one description at a time
  Arena scratch;        // for one message
  bool is_current;      // the analysis has seen every edit
  json_t *directories;  // for includes
  json_t *settings;     // "workspace", and the "root" that the user has chosen
  json_t *roots;        // of the open files, by their paths
  json_t *stale;        // an object whose keys are the roots whose diagnostics are out of date
  json_t *published;    // by root: its diagnostics, by URI
  json_t *saved;        // the root that is to be checked, or NULL
  json_t *outbox;       // the messages to send
  bool is_shut_down, has_exited;
} Server;

void open_server(Server *server, jmp_buf *escape);
void close_server(Server *server);
// A message that is NULL was no JSON.
void handle_message(Server *server, const json_t *message);
// Brings all diagnostics up to date. This waits until the editor has nothing more to say.
void catch_up(Server *server);
// Sends the diagnostics of a description, as diagnostics_by_file gives them, in place of its earlier ones.
void publish_diagnostics(Server *server, const char *root, json_t *files);

#endif
