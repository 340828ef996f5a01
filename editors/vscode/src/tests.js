// Shows the tests that `hspeak test` finds in the test explorer, and runs them from there.

const path = require("node:path");
const vscode = require("vscode");
const { debug } = require("./debugging");

const FILES = "**/{test_*.hss,*.legacy.expected,*.threads.expected}";
const PLACE = /^(.+?):(\d+):(\d+): /;
const OF_A_SCRIPT = new vscode.TestTag("script");

function registerTests(hspeak) {
  const controller = vscode.tests.createTestController("hspeak", "HamsterSpeak");
  const watcher = vscode.workspace.createFileSystemWatcher(FILES);

  /** `onTest` is told of each test as it is found or run. Gives whatever else hspeak said. */
  async function call(file, extra, cancellation, onTest) {
    const { options, cwd } = isAccount(file) ? { options: [] } : await hspeak.target(file.uri);
    const args = ["test", "--json", ...options, ...extra, file.uri.fsPath];
    return hspeak.call(args, folderFor(file, options, cwd), cancellation, (line) => onTest(JSON.parse(line)));
  }

  function addFile(uri) {
    const label = vscode.workspace.asRelativePath(uri);
    const file =
      controller.items.get(uri.fsPath) ?? controller.createTestItem(uri.fsPath, label, uri);
    file.canResolveChildren = true;
    file.tags = isAccount(file) ? [] : [OF_A_SCRIPT];
    controller.items.add(file);
    return file;
  }

  async function findFiles() {
    return (await vscode.workspace.findFiles(FILES)).map(addFile);
  }

  async function list(file) {
    const tests = [];
    file.error = await call(file, ["--list"], undefined, (test) => {
      const item = controller.createTestItem(test.name, test.name, vscode.Uri.file(test.file));
      item.range = new vscode.Range(test.line - 1, 0, test.line - 1, 0);
      item.tags = file.tags;
      tests.push(item);
    });
    file.children.replace(tests);
  }

  /** Each file that is asked for, with its tests that are. */
  async function* chosen({ include, exclude = [] }) {
    for (const item of include ?? (await findFiles())) {
      if (exclude.includes(item)) continue;
      if (!item.parent) await list(item);
      const tests = item.parent ? [item] : [...item.children].map(([, test]) => test);
      yield [item.parent ?? item, tests.filter((test) => !exclude.some((it) => isSame(it, test)))];
    }
  }

  async function runTests(request, cancellation) {
    const run = controller.createTestRun(request);
    try {
      await vscode.workspace.saveAll(false);
      for await (const [file, tests] of chosen(request)) {
        if (cancellation.isCancellationRequested) break;
        const waiting = new Map(tests.map((test) => [test.id, test]));
        tests.forEach((test) => run.enqueued(test));
        const only = tests.length === 1 ? [`--only=${tests[0].id}`] : [];
        const messages = await call(file, only, cancellation, (result) => {
          const test = waiting.get(result.name);
          if (waiting.delete(result.name)) report(run, test, result);
          // Such as a file that no longer compiles.
          else if (!file.children.get(result.name)) report(run, file, result);
        });
        if (messages) run.errored(file, new vscode.TestMessage(messages));
      }
    } finally {
      run.end();
    }
  }

  async function debugTest(request) {
    for await (const [file, [test]] of chosen(request)) {
      if (!test) continue;
      const { options, cwd } = await hspeak.target(file.uri);
      const start = [...options, `--start=${test.id}`];
      return debug({
        program: file.uri.fsPath,
        options: start,
        cwd: folderFor(file, options, cwd),
        script: test.id,
      });
    }
  }

  controller.resolveHandler = (file) => (file ? list(file) : findFiles());
  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, runTests, true);
  controller.createRunProfile(
    "Debug",
    vscode.TestRunProfileKind.Debug,
    debugTest,
    true,
    OF_A_SCRIPT,
  );
  watcher.onDidCreate(addFile);
  watcher.onDidChange((uri) => list(addFile(uri)));
  watcher.onDidDelete((uri) => controller.items.delete(uri.fsPath));

  // An open file's tests get their buttons without a visit to the explorer.
  const opened = (document) => {
    if (vscode.languages.match({ scheme: "file", pattern: FILES }, document))
      list(addFile(document.uri));
  };
  vscode.workspace.textDocuments.forEach(opened);
  return [controller, watcher, vscode.workspace.onDidOpenTextDocument(opened)];
}

function report(run, test, { failure, output, seconds }) {
  run.appendOutput(output.map((line) => `${line}\r\n`).join(""), undefined, test);
  if (!failure.length) return run.passed(test, 1000 * seconds);
  const message = new vscode.TestMessage(failure.join("\n"));
  const [, name, line, column] = PLACE.exec(failure[0]) ?? [];
  if (name) {
    const file = vscode.Uri.file(path.resolve(folderOf(test.parent ?? test), name));
    message.location = new vscode.Location(file, new vscode.Position(line - 1, column - 1));
  }
  run.failed(test, message, 1000 * seconds);
}

const folderOf = (file) => path.dirname(file.uri.fsPath);
const isAccount = (file) => file.uri.fsPath.endsWith(".expected");
const isSame = (one, other) => one.id === other.id && one.parent?.id === other.parent?.id;

/** A host is named from the folder that is open. */
function folderFor(file, options, open) {
  return options.some((it) => it.startsWith("--host=")) ? open : folderOf(file);
}

module.exports = { registerTests };
