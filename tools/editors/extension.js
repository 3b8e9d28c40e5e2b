// The extension for VS Code. It only starts `weir-gen --lsp`.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
function activate() {
  const settings = vscode.workspace.getConfiguration("weir");
  const server = { command: settings.get("generator", "weir-gen"), args: ["--lsp"] };
  client = new LanguageClient("weir", "weir", server, {
    documentSelector: [{ language: "wtd" }],
    initializationOptions: {
      includeDirectories: settings.get("includeDirectories"),
      root: settings.get("root") || undefined,
    },
  });
  return client.start();
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
  return client && client.stop();
}

module.exports = { activate, deactivate };
