// Starts the language server, and joins the other parts to it.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { registerDebugging } = require("./debugging");
const { Hspeak, LANGUAGE } = require("./hspeak");
const { registerRunning } = require("./running");
const { registerTests } = require("./tests");

let client;

async function startServer() {
  const settings = () => vscode.workspace.getConfiguration("hspeak");
  client = new LanguageClient(
    "hspeak",
    "HamsterSpeak",
    { command: Hspeak.command(), args: ["lsp"] },
    {
      documentSelector: [{ language: LANGUAGE, scheme: "file" }],
      initializationOptions: settings,
      synchronize: { configurationSection: "hspeak" },
    },
  );
  try {
    await client.start();
    return client;
  } catch {
    const message = `Cannot start "${Hspeak.command()}". Install hspeak, or say where it is.`;
    vscode.window.showErrorMessage(message, "Say where").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "hspeak.command");
    });
    return undefined;
  }
}

async function stopServer() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  const hspeak = new Hspeak(startServer());
  const restart = () => {
    hspeak.client = stopServer().then(startServer, startServer);
  };
  context.subscriptions.push(
    vscode.commands.registerCommand("hspeak.restart", restart),
    vscode.commands.registerCommand("hspeak.showUses", (_file, _position, uses) =>
      vscode.window.showQuickPick(uses, { title: "In the game" }),
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("hspeak.command")) restart();
    }),
    ...registerRunning(hspeak),
    ...registerDebugging(hspeak),
    ...registerTests(hspeak),
  );
};

exports.deactivate = stopServer;
