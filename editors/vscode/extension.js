// Tells VS Code how to start the debugger. All else is in package.json.

const vscode = require("vscode");

function createDebugAdapterDescriptor() {
  const command = vscode.workspace.getConfiguration("hspeak").get("command");
  return new vscode.DebugAdapterExecutable(command, ["dap"]);
}

exports.activate = (context) => {
  const factory = { createDebugAdapterDescriptor };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("hspeak", factory));
};
