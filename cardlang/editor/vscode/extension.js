// Starts `cardlang lsp` for VS Code, which does all of the work.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("cardlang").get("command"), args: ["lsp"] };
  client = new LanguageClient("cardlang", server, { documentSelector: [{ scheme: "file", language: "cardlang" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
