// Drives `hspeak dap` with a client that we did not write. test_dap.py runs this, and has the source.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const [program, python, ...words] = process.argv.slice(2);

async function drive(client) {
  await client.hitBreakpoint({ program }, { path: program, line: 12 });
  const { threads } = (await client.threadsRequest()).body;
  assert.deepEqual(threads.slice(0, 2).map((thread) => thread.id), [2, 1]);

  const { stackFrames } = (await client.stackTraceRequest({ threadId: 1 })).body;
  const frameId = stackFrames[1].id;
  const { scopes } = (await client.scopesRequest({ frameId })).body;
  const { variables } = (await client.variablesRequest(scopes[0])).body;
  assert.deepEqual(variables.map(({ name, value }) => [name, value]), [["Lamp", "1"]]);
  assert.equal((await client.evaluateRequest({ expression: "Lamp + 41", frameId })).body.result, "42");

  const breakpoints = [{ line: 7, condition: "Lamp == 3" }];
  await client.setBreakpointsRequest({ source: { path: program }, breakpoints });
  const go = (request, reason, line) =>
    Promise.all([client.assertStoppedLocation(reason, { line }), client[request]({ threadId: 1 })]);
  await go("stepOutRequest", "step", 7);
  await go("nextRequest", "step", 5);
  await go("continueRequest", "breakpoint", 7);
  await Promise.all([client.waitForEvent("terminated"), client.continueRequest({ threadId: 1 })]);
  await client.disconnectRequest();
}

const adapter = spawn(python, words, { stdio: ["pipe", "pipe", "inherit"] });
const client = new DebugClient(python, "", "hspeak");
client.defaultTimeout = 60_000;
client.connect(adapter.stdout, adapter.stdin);
drive(client).then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
