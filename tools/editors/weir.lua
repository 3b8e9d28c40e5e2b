-- Starts weir's language server for .wtd files in Neovim 0.7 or later. Copy this to ~/.config/nvim/lua/, and add to
-- init.lua:
--   require("weir").setup()
local weir = {}

-- `options` may have `command`, a list; `include_directories`, a list; and `root`, the description's first file.
function weir.setup(options)
  options = options or {}
  local client = nil
  vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
    pattern = "*.wtd",
    callback = function(event)
      vim.bo[event.buf].filetype = "wtd"
      vim.bo[event.buf].commentstring = "// %s"
      vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
      if not client or vim.lsp.client_is_stopped(client) then
        client = vim.lsp.start_client({
          name = "weir",
          cmd = options.command or { "weir-gen", "--lsp" },
          root_dir = vim.fn.getcwd(),
          init_options = { includeDirectories = options.include_directories, root = options.root },
        })
      end
      if client then
        vim.lsp.buf_attach_client(event.buf, client)
      end
    end,
  })
end

return weir
