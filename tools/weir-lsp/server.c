#include "tools/weir-lsp/server.h"

#include "tools/weir-lsp/queries.h"
#include "tools/weir-lsp/roots.h"

enum { PARSE_ERROR = -32700, INVALID_REQUEST = -32600, METHOD_NOT_FOUND = -32601 };

void open_server(Server *server, jmp_buf *escape) {
  *server = (Server){.documents.open = json_object(),
                     .scratch.escape = escape,
                     .directories = json_array(),
                     .settings = json_object(),
                     .roots = json_object(),
                     .stale = json_object(),
                     .published = json_object(),
                     .outbox = json_array()};
  server->analysis.documents = &server->documents;
  server->analysis.generator.arena.escape = escape;
}

void close_server(Server *server) {
  json_t *owned[] = {server->documents.open, server->directories, server->settings, server->roots,
                     server->stale,          server->published,   server->saved,    server->outbox};
  for (size_t index = 0; index < COUNT_OF(owned); index++) json_decref(owned[index]);
  weir_arena_free(&server->scratch);
  weir_arena_free(&server->analysis.generator.arena);
}

static const char *string_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

// ---- Descriptions

static void analyse_if_needed(Server *server, const char *root) {
  if (!server->is_current || strcmp(server->analysis.root, root) != 0)
    analyse(&server->analysis, root, server->directories, false);
  server->is_current = true;
}

// The user's own choice holds for the files that it includes.
static const char *root_of(Server *server, const char *path) {
  const char *root = string_at(server->roots, path), *chosen = string_at(server->settings, "root");
  if (!root && chosen) analyse_if_needed(server, chosen);
  if (!root && chosen && analysed_file(&server->analysis, path)) root = chosen;
  if (!root)
    root = find_root(&server->scratch, &server->documents, path, string_at(server->settings, "workspace"),
                     server->directories);
  root = weir_arena_string(&server->scratch, root, strlen(root));
  json_object_set_new_nocheck(server->roots, path, json_string_nocheck(root));
  return root;
}

static void send_diagnostics(Server *server, const char *uri, json_t *list) {
  json_array_append_new(server->outbox,
                        json_pack("{sssss{ssso}}", "jsonrpc", "2.0", "method", "textDocument/publishDiagnostics",
                                  "params", "uri", uri, "diagnostics", list ? json_incref(list) : json_array()));
}

// Each open file of the description gets a list, even an empty one, so that the editor can tell that it is up to date.
void publish_diagnostics(Server *server, const char *root, json_t *files) {
  json_t *uris = json_copy(files), *value = NULL;
  const char *key = NULL;
  json_object_update_missing(uris, json_object_get(server->published, root));
  json_object_foreach(server->documents.open, key, value) {
    if (string_at(server->roots, key) && !strcmp(string_at(server->roots, key), root))
      json_object_set(uris, string_at(value, "uri"), value);
  }
  json_object_foreach(uris, key, value) send_diagnostics(server, key, json_object_get(files, key));
  json_object_set_new_nocheck(server->published, root, files);
  json_decref(uris);
}

void catch_up(Server *server) {
  const char *root = NULL;
  json_t *value = NULL;
  json_object_foreach(server->stale, root, value) {
    analyse_if_needed(server, root);
    publish_diagnostics(server, root, diagnostics_by_file(&server->analysis));
  }
  json_object_clear(server->stale);
}

// ---- Notifications

// An edit may change which description a file belongs to. That is looked into when a file is opened or saved.
static void forget_roots(Server *server) {
  const char *path = NULL;
  json_t *value = NULL, *old = server->roots;
  server->roots = json_object();
  json_object_foreach(server->documents.open, path, value) {
    const char *root = root_of(server, path), *before = string_at(old, path);
    if (!before || !strcmp(root, before)) continue;
    publish_diagnostics(server, before, json_object());
    json_object_set_nocheck(server->stale, root, json_true());
  }
  json_decref(old);
}

static void change_document(Server *server, const char *method, const json_t *parameters) {
  const json_t *document = json_object_get(parameters, "textDocument"),
               *changes = json_object_get(parameters, "contentChanges");
  const char *uri = string_at(document, "uri");
  if (!uri) return;
  const char *path = path_of_uri(&server->scratch, uri);
  json_t *text = json_object_get(changes ? json_array_get(changes, json_array_size(changes) - 1) : document, "text");
  if (json_is_string(text))
    json_object_set_new_nocheck(server->documents.open, path, json_pack("{sssO}", "uri", uri, "text", text));
  if (!strcmp(method, "didClose")) json_object_del(server->documents.open, path);
  server->is_current = false;
  json_decref(server->saved);
  server->saved = NULL;
  if (!strcmp(method, "didOpen") || !strcmp(method, "didSave")) forget_roots(server);
  const char *root = root_of(server, path);
  json_object_set_nocheck(server->stale, root, json_true());
  if (!strcmp(method, "didSave")) server->saved = json_string_nocheck(root);
}

// ---- Requests

static void set_path(Server *server, const char *key, const char *path) {
  if (path) json_object_set_new(server->settings, key, json_string_nocheck(real_path(&server->scratch, path)));
}

static json_t *initialize(Server *server, const json_t *parameters) {
  enum { WHOLE_TEXT = 1 };
  const json_t *options = json_object_get(parameters, "initializationOptions"),
               *more = json_object_get(options, "includeDirectories");
  const char *workspace = string_at(parameters, "rootUri");
  set_path(server, "workspace", workspace ? path_of_uri(&server->scratch, workspace) : NULL);
  set_path(server, "root", string_at(options, "root"));
  for (size_t index = json_array_size(more); index--;) {
    if (json_is_string(json_array_get(more, index)))
      json_array_insert(server->directories, 0, json_array_get(more, index));
  }
  return json_pack("{s{s{sbsisb}sbsbsbsbs{s[sssss]}}s{ssss}}", "capabilities", "textDocumentSync", "openClose", true,
                   "change", WHOLE_TEXT, "save", true, "definitionProvider", true, "referencesProvider", true,
                   "hoverProvider", true, "documentSymbolProvider", true, "completionProvider", "triggerCharacters",
                   ".", "!", "$", "%", "@", "serverInfo", "name", "weir-gen", "version", WEIR_VERSION);
}

// NULL for a method that there is not.
static json_t *answer_query(Server *server, const char *method, const json_t *parameters) {
  static const struct {
    const char *method;
    json_t *(*find)(const Cursor *, const json_t *);
  } queries[] = {{"definition", find_definition},
                 {"references", find_references},
                 {"documentSymbol", find_outline},
                 {"hover", find_hover},
                 {"completion", find_completions}};
  const char *uri = string_at(json_object_get(parameters, "textDocument"), "uri");
  for (size_t index = 0; index < COUNT_OF(queries); index++) {
    if (strcmp(queries[index].method, method) != 0) continue;
    const char *path = uri ? path_of_uri(&server->scratch, uri) : NULL;
    if (path) analyse_if_needed(server, root_of(server, path));
    const AnalysedFile *file = path ? analysed_file(&server->analysis, path) : NULL;
    if (!file) return json_null();
    Cursor cursor = {&server->analysis, file, offset_of_position(file->source, json_object_get(parameters, "position")),
                     &server->scratch};
    return queries[index].find(&cursor, parameters);
  }
  return NULL;
}

static void send_error(Server *server, json_t *id, int code, const char *message) {
  json_array_append_new(server->outbox, json_pack("{sssO?s{siss}}", "jsonrpc", "2.0", "id", id, "error", "code", code,
                                                  "message", message));
}

void handle_message(Server *server, const json_t *message) {
  static const char prefix[] = "textDocument/";
  const json_t *parameters = json_object_get(message, "params");
  const char *method = string_at(message, "method");
  json_t *id = json_object_get(message, "id"), *result = NULL;
  weir_arena_reset(&server->scratch);
  if (!message) send_error(server, NULL, PARSE_ERROR, "this is no JSON");
  if (!method) return;
  const char *of_document = strncmp(method, prefix, strlen(prefix)) ? "" : method + strlen(prefix);
  server->has_exited |= !strcmp(method, "exit");
  if (!id && weir_is_one_of(weir_text(of_document), "didOpen didChange didSave didClose"))
    change_document(server, of_document, parameters);
  if (!id) return;
  if (server->is_shut_down) {
    send_error(server, id, INVALID_REQUEST, "the server has been shut down");
    return;
  }
  server->is_shut_down = !strcmp(method, "shutdown");
  result = server->is_shut_down            ? json_null()
           : !strcmp(method, "initialize") ? initialize(server, parameters)
                                           : answer_query(server, of_document, parameters);
  if (result)
    json_array_append_new(server->outbox, json_pack("{sssOso}", "jsonrpc", "2.0", "id", id, "result", result));
  if (!result) send_error(server, id, METHOD_NOT_FOUND, "there is no such method");
}
