// Calls hspeak, and works out what to give it for a file.

const { spawn } = require("node:child_process");
const path = require("node:path");
const { createInterface } = require("node:readline");
const vscode = require("vscode");

const LANGUAGE = "hamsterspeak";

class Hspeak {
  /** `client` promises the language server's client, or nothing if it could not be started. */
  constructor(client) {
    this.client = client;
  }

  static command() {
    return vscode.workspace.getConfiguration("hspeak").get("command");
  }

  /** The main source that a file belongs to, the options for its game, and the script there. */
  async target(uri, position = { line: 0, character: 0 }) {
    const textDocument = { uri: uri.toString() };
    const client = await this.client;
    const found = await client?.sendRequest("hspeak/target", { textDocument, position });
    const { program = uri.fsPath, script, parameters = [] } = found ?? {};
    const options = ["game", "plotscr", "host"]
      .filter((it) => found?.[it])
      .map((it) => `--${it}=${found[it]}`);
    return { program, options, script, parameters, cwd: found?.cwd ?? path.dirname(program) };
  }

  /** Like `target`, but it starts in the script under the cursor. Nothing if the user backs out. */
  async targetAtCursor() {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.languageId !== LANGUAGE || editor.document.uri.scheme !== "file") {
      throw new Error("Open a saved HamsterSpeak file first, and put the cursor in a script.");
    }
    await vscode.workspace.saveAll(false);
    const target = await this.target(editor.document.uri, editor.selection.active);
    if (!target.script) return target;
    const prompt = `Give "${target.script}" its ${target.parameters.join(", ")}`;
    const given = target.parameters.length ? await vscode.window.showInputBox({ prompt }) : "";
    if (given === undefined) return undefined;
    target.options.push(`--start=${[target.script, given.trim()].filter(Boolean).join(",")}`);
    return target;
  }

  /** Gives what it wrote on stderr. `onLine` is told each line of stdout. */
  call(args, cwd, cancellation, onLine = () => {}) {
    return new Promise((resolve, reject) => {
      const child = spawn(Hspeak.command(), args, { cwd, stdio: ["ignore", "pipe", "pipe"] });
      const listening = cancellation?.onCancellationRequested(() => child.kill());
      let messages = "";
      createInterface(child.stdout).on("line", onLine);
      child.stderr.setEncoding("utf8").on("data", (text) => (messages += text));
      child.on("error", reject).on("close", () => {
        listening?.dispose();
        resolve(messages);
      });
    });
  }
}

module.exports = { Hspeak, LANGUAGE };
