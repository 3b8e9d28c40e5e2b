-- Does what a user would in parts/rules.wtd, and prints what the server answers, for editor.test.
local PATIENCE = 600000 -- milliseconds; only a server that hangs needs them all

local function say(label, words)
  io.stdout:write(label, ": ", table.concat(words, " "), "\n")
end

local published = 0
local show_diagnostics = vim.lsp.handlers["textDocument/publishDiagnostics"]
vim.lsp.handlers["textDocument/publishDiagnostics"] = function(failure, result, ...)
  show_diagnostics(failure, result, ...)
  if result.uri == vim.uri_from_bufnr(0) then
    published = published + 1
    vim.b.latest = result.diagnostics
  end
end

local function say_diagnostics(label, lists, action)
  local wanted = published + lists
  action()
  assert(vim.wait(PATIENCE, function() return published >= wanted end))
  say(label, vim.tbl_map(function(one)
    return ("%d:%d %s"):format(one.range.start.line + 1, one.range.start.character + 1, one.message)
  end, vim.b.latest))
end

local function ask(method, line, column)
  local parameters = vim.lsp.util.make_position_params()
  parameters.position = { line = line - 1, character = column }
  parameters.context = { includeDeclaration = false }
  return vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, PATIENCE)[1].result
end

local function ask_at(method, line, text)
  return ask(method, line, vim.fn.getline(line):find(text, 1, true) - 1)
end

local function say_places(label, method, line, text)
  say(label, vim.tbl_map(function(place)
    return ("%s:%d"):format(place.uri:match("[^/]*$"), place.range.start.line + 1)
  end, ask_at(method, line, text)))
end

local function append(...)
  vim.api.nvim_buf_set_lines(0, 13, -1, false, { ... })
end

local function say_completions(label, typed)
  append(typed)
  local labels = vim.tbl_map(function(item) return item.label end, ask("completion", 14, #typed).items)
  table.sort(labels)
  say(label, labels)
end

local function navigate()
  say_places("definition of a pasted name", "definition", 7, "_32")
  say_places("definition of a name from a defm", "definition", 11, "SUB_32")
  say_places("definition of a variable", "definition", 7, "$b);")
  say_places("definition in another file", "definition", 4, "word")
  say_places("definition of a column", "definition", 13, "unit)")
  say_places("references", "references", 9, "SUB :")
  say("outline", vim.tbl_map(function(symbol) return symbol.name end, ask("documentSymbol", 1, 0)))
  for _, place in ipairs({ { 11, "SUB_32" }, { 11, "ctpop" }, { 11, "$n) ==" }, { 7, "select" }, { 10, "Binary" } }) do
    io.stdout:write(ask_at("hover", place[1], place[2]).contents.value, "\n")
  end
end

local function complete()
  say_completions("opcodes", "select (G_FSH")
  say_completions("banks", "assign (G_AND ...) => {gen")
  say_completions("built-ins", "defvar n = !ct")
  say_completions("properties", "select (G_AND $a, $b) if $a.kn")
  say_completions("columns", "foreach row = Units in select (row.")
  say_completions("fields", "instruction JUMP (ins other:$to) { barrier; t")
  say_completions("variables", "select (G_AND $first, 1) => $")
end

-- Waits until the diagnostics of all earlier edits have come.
local function settle()
  append("defvar last = marker;")
  assert(vim.wait(PATIENCE, function() return vim.b.latest[1] and vim.b.latest[1].message:find("marker") end))
end

local function edit()
  say_diagnostics("mistyped", 1, function() append("/* \240\159\153\130 */ select (G_OR ...) => (SUB_23);") end)
  say_diagnostics("two slips", 1, function() append("defvar a = ;", "defvar b = 1 2;") end)
  say_diagnostics("a gap, as typed", 1, function()
    append("legalize G_AND { legal s32; unsupported; }", "assign (G_AND ...) => {general <- general};")
    vim.fn.setline(14, "select (G_AND $a, 0) => $a; " .. vim.fn.getline(14))
  end)
  say_diagnostics("a gap, once saved", 2, function() vim.cmd("silent write") end)
  say_diagnostics("mended", 1, append)
end

local function main()
  require("weir").setup()
  say_diagnostics("opened", 1, function() vim.cmd("silent edit parts/rules.wtd") end)
  navigate()
  complete()
  settle()
  edit()
  local client, status = vim.lsp.get_active_clients()[1], nil
  client.config.on_exit = function(code) status = code end
  client.stop()
  vim.wait(PATIENCE, function() return status end)
  io.stdout:write("exit status ", status, "\n")
end

local has_succeeded, problem = xpcall(main, debug.traceback)
io.stderr:write(problem or "")
vim.cmd(has_succeeded and "qall!" or "cquit")
