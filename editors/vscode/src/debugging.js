// Starts the debugger, with or without a launch.json, and tells it which name is pointed at.

const vscode = require("vscode");
const { Hspeak, LANGUAGE } = require("./hspeak");
const { nameOf } = require("./running");

// Names can hold spaces, so one runs from one piece of punctuation to the next.
const LETTER = String.raw`(?:[^\s,()\[\]#"$+*/^<>=:&|-]|:(?!=))`;
const NAME = new RegExp(String.raw`\$\d+|${LETTER}+(?:[ \t]+${LETTER}+)*`);

function launching(target) {
  const { program, options: args, cwd } = target;
  return { type: "hspeak", request: "launch", name: nameOf(target), program, args, cwd };
}

function debug(target, options) {
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(target.program));
  return vscode.debug.startDebugging(folder, launching(target), options);
}

function registerDebugging(hspeak) {
  async function debugScript() {
    const target = await hspeak.targetAtCursor();
    if (target) await debug(target);
  }

  /** With no launch.json, F5 gives an empty configuration. */
  async function resolveDebugConfiguration(_folder, given) {
    const document = vscode.window.activeTextEditor?.document;
    if (given.request || document?.languageId !== LANGUAGE) return given;
    // A file of tests has no new-game script to start in.
    const isOfTests = /[\\/]test_[^\\/]*$/i.test(document.fileName);
    const target = await (isOfTests ? hspeak.targetAtCursor() : hspeak.target(document.uri));
    return (
      target && { ...given, ...launching({ ...target, script: isOfTests ? target.script : null }) }
    );
  }

  function provideEvaluatableExpression(document, position) {
    const range = document.getWordRangeAtPosition(position, NAME);
    return range && new vscode.EvaluatableExpression(range);
  }

  return [
    vscode.commands.registerCommand("hspeak.debug", debugScript),
    vscode.debug.registerDebugConfigurationProvider("hspeak", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("hspeak", {
      createDebugAdapterDescriptor: () =>
        new vscode.DebugAdapterExecutable(Hspeak.command(), ["dap"]),
    }),
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGE, {
      provideEvaluatableExpression,
    }),
  ];
}

module.exports = { registerDebugging, debug };
