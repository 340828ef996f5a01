"""An editor, at the other end of `hspeak dap`'s pipes."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
ADAPTER = [sys.executable, "-m", "hspeak", "dap"]
SOURCE = """global variable(1, Party Gold)
plotscript, main, begin
  variable(Lamp)
  new script(patrol)
  for (Lamp, 1, 3) do, begin
    Party Gold += price(Lamp)
    wait(2)
  end
  trace value(Party Gold)
end
script, price, item, begin
  return(item * 2)
end
script, patrol, begin
  wait(20)
end
"""


@cache
def schema():
    return json.loads(Path(os.environ["DAP_SCHEMA"]).read_text(encoding="utf-8"))


def check_against_schema(message):
    import jsonschema

    name = message.get("event") or (message["command"] if message["success"] else "error")
    definition = f"#/definitions/{name[0].upper()}{name[1:]}{message['type'].title()}"
    jsonschema.Draft4Validator(schema() | {"$ref": definition}).validate(message)


class Editor:
    def __init__(self, folder):
        self.path = folder / "main.hss"
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.adapter = subprocess.Popen(ADAPTER, cwd=ROOT, **pipes)
        self.events, self.sent, self.received, self.output = [], 0, 0, ""
        self.threads = set()

    def _read(self):
        length = int(self.adapter.stdout.readline().removeprefix(b"Content-Length: "))
        assert self.adapter.stdout.readline() == b"\r\n"
        message = json.loads(self.adapter.stdout.read(length))
        self.received += 1
        assert message["seq"] == self.received
        if "DAP_SCHEMA" in os.environ:
            check_against_schema(message)
        if message.get("event") == "output":
            self.output += message["body"]["output"]
        elif message.get("event") == "thread":
            id, has_started = message["body"]["threadId"], message["body"]["reason"] == "started"
            assert (id not in self.threads) == has_started
            self.threads ^= {id}
        elif message["type"] == "event":
            self.events.append(message)
        return message

    def request(self, command, **arguments):
        self.sent += 1
        message = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        body = json.dumps(message, ensure_ascii=False).encode()
        self.adapter.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.adapter.stdin.flush()
        while (response := self._read())["type"] != "response":
            pass
        assert (response["request_seq"], response["command"]) == (self.sent, command)
        return response

    def ask(self, command, **arguments):
        response = self.request(command, **arguments)
        assert response["success"], response["message"]
        return response["body"]

    def refusal(self, command, **arguments):
        response = self.request(command, **arguments)
        assert not response["success"]
        return response["message"]

    def event(self, name):
        while not self.events:
            self._read()
        event = self.events.pop(0)
        assert event["event"] == name
        return event["body"]

    def event_name(self):
        while not self.events:
            self._read()
        return self.events.pop(0)["event"]

    def launch(self, source=SOURCE, client=None, **arguments):
        self.path.write_text(source, encoding="utf-8")
        self.ask("initialize", adapterID="hspeak", **client or {})
        self.ask("launch", **{"program": "main.hss", "cwd": str(self.path.parent)} | arguments)
        self.event("initialized")

    def break_at(self, *breakpoints):
        source = {"path": str(self.path)}
        return self.ask("setBreakpoints", source=source, breakpoints=breakpoints)["breakpoints"]

    def go(self, command, **arguments):
        """Return why it stopped, and the line."""
        self.ask(command, **arguments)
        return self.stop()

    def stop(self):
        self.stopped = self.event("stopped")
        assert self.threads == {each["id"] for each in self.ask("threads")["threads"]}
        self.frames = self.ask("stackTrace", threadId=self.stopped["threadId"])["stackFrames"]
        return self.stopped["reason"], self.frames[0]["line"]

    def scope(self, name, depth=0):
        scopes = self.ask("scopes", frameId=self.frames[depth]["id"])["scopes"]
        return next(each["variablesReference"] for each in scopes if each["name"] == name)

    def variables(self, name, depth=0):
        listed = self.ask("variables", variablesReference=self.scope(name, depth))["variables"]
        return {each["name"]: each["value"] for each in listed}

    def evaluate(self, expression, context="repl"):
        frame = self.frames[0]["id"]
        return self.ask("evaluate", expression=expression, frameId=frame, context=context)["result"]

    def finish(self):
        status = self.event("exited")["exitCode"]
        self.event("terminated")
        return status
