// The commands that run the script under the cursor, and draw its timeline.

const fs = require("node:fs/promises");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { Hspeak } = require("./hspeak");

function registerRunning(hspeak) {
  const messages = vscode.window.createOutputChannel("HamsterSpeak timeline");

  async function run() {
    const target = await hspeak.targetAtCursor();
    if (!target) return;
    const { options, program, cwd } = target;
    const process = new vscode.ProcessExecution(Hspeak.command(), ["run", ...options, program], {
      cwd,
    });
    const scope = vscode.TaskScope.Workspace;
    const task = new vscode.Task({ type: "hspeak" }, scope, nameOf(target), "hspeak", process);
    task.presentationOptions = { clear: true, echo: false };
    await vscode.tasks.executeTask(task);
  }

  async function timeline() {
    const target = await hspeak.targetAtCursor();
    if (!target) return;
    const title = `Timeline of ${nameOf(target)}`;
    const progress = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    const page = await vscode.window.withProgress(progress, (_, cancel) => draw(target, cancel));
    if (!page) return messages.show(true);
    const view = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("hspeak", title, vscode.ViewColumn.Active, view);
    panel.webview.html = page;
  }

  /** There is no page if the scripts have errors. */
  async function draw({ options, program, cwd }, cancellation) {
    const folder = await fs.mkdtemp(path.join(os.tmpdir(), "hspeak-"));
    const page = path.join(folder, "timeline.html");
    try {
      const args = ["timeline", ...options, `--output=${page}`, program];
      messages.replace(await hspeak.call(args, cwd, cancellation));
      return await fs.readFile(page, "utf8").catch(() => undefined);
    } finally {
      await fs.rm(folder, { recursive: true });
    }
  }

  return [
    messages,
    vscode.commands.registerCommand("hspeak.run", run),
    vscode.commands.registerCommand("hspeak.timeline", timeline),
  ];
}

function nameOf(target) {
  return target.script ?? path.basename(target.program);
}

module.exports = { registerRunning, nameOf };
