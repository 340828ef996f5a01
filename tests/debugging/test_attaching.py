"""An editor attaches to a game that goes on drawing its frames."""

import socket
import stat
import threading
import time
from queue import SimpleQueue

import pytest

import hspeak
from tests.debugging.editor import Editor

SOURCE = """global variable(1, laps)
script, patrol, speed, begin
  variable(steps)
  while (true) do, begin
    steps += stride(speed)
    laps += 1
    wait
  end
end
script, lamp, watts, begin
  subscript, on poke, begin
    watts += 1
  end
end
"""


class Host:
    """Its loop has a thread to itself, on which `do` runs things between frames."""

    def __init__(self, path):
        self.frames, self.threads, self._jobs = 0, set(), SimpleQueue()
        self.machine = machine = hspeak.Machine()
        machine.command(
            lambda speed: self.threads.add(threading.current_thread()) or speed, "stride"
        )
        machine.load(path)
        machine.start("patrol", 3)
        self.lamp = machine.place("lamp", watts=40)
        self.port = machine.listen(0)
        self.loop = threading.Thread(target=self._run, daemon=True)
        self.loop.start()

    def _run(self):
        while not self.machine.loader.run.closed:
            self.machine.update(1 / 60)
            self.frames += 1
            time.sleep(0.001)
            while not self._jobs.empty():
                job, done = self._jobs.get()
                done.put(job(self.machine))

    def do(self, job):
        self._jobs.put((job, done := SimpleQueue()))
        return done.get(timeout=20)

    def laps_in_some_frames(self):
        before = self.do(lambda it: it.globals["laps"])
        for _ in range(5):
            frame = self.frames
            while self.do(lambda _: self.frames) == frame:
                pass
        return self.do(lambda it: it.globals["laps"]) - before


@pytest.fixture
def editor(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    editor = Editor(tmp_path)
    editor.path.write_text(SOURCE)
    editor.ask("initialize", adapterID="hspeak")
    yield editor
    editor.adapter.communicate(timeout=20)
    assert editor.adapter.returncode == 0


@pytest.fixture
def host(editor):
    yield (host := Host(editor.path))
    assert host.do(lambda it: it.close() or it.problems) == []
    assert host.threads <= {host.loop}


def attach(editor, host, line):
    assert host.laps_in_some_frames()
    editor.ask("attach", port=host.port)
    editor.event("initialized")
    assert editor.break_at({"line": line})[0]["verified"]
    editor.ask("configurationDone")


def test_a_breakpoint_stops_the_scripts_but_not_the_frames(editor, host):
    attach(editor, host, 6)
    assert editor.stop() == ("breakpoint", 6)
    assert host.laps_in_some_frames() == 0
    laps = host.do(lambda it: it.globals["laps"])
    assert editor.variables("Variables") == {"speed": "3", "steps": str(3 * laps + 3)}
    assert editor.go("next", threadId=1) == ("step", 7)
    assert editor.variables("Globals") == {"laps": str(laps + 1)}
    frame = editor.frames[0]["id"]
    assert editor.ask("evaluate", expression="stride(speed + 1)", frameId=frame)["result"] == "4"
    assert "no going back" in editor.refusal("stepBack", threadId=1)

    editor.ask("disconnect")
    assert host.laps_in_some_frames()
    assert host.do(lambda it: it.loader.tool) is None


def test_the_host_carries_on_at_a_breakpoint(editor, host):
    attach(editor, host, 6)
    editor.stop()
    host.do(lambda it: host.lamp.send("poke"))
    # A save cannot be made in the middle of a tick, so that is finished first.
    data = host.do(lambda it: it.save())
    assert editor.stop()[0] == "pause" and "finished the tick" in editor.output
    editor.break_at({"line": 12})
    assert editor.go("continue", threadId=1) == ("breakpoint", 12)
    assert editor.variables("Variables") == {"watts": "40"}
    editor.break_at()
    assert host.do(lambda it: it.restore(data)) == []
    editor.stop()
    editor.ask("continue", threadId=1)
    assert host.laps_in_some_frames() and host.lamp["watts"] == 41


@pytest.mark.parametrize(("old", "new"), [("watts += 1", "watts += 2"), ("laps += 1", "laps += 5")])
def test_breakpoints_outlast_a_reload(editor, host, old, new):
    attach(editor, host, 6)
    editor.stop()
    editor.path.write_text(SOURCE.replace(old, new))
    assert host.do(lambda it: it.reload(move_running="laps" in old))
    editor.stop()
    assert editor.go("continue", threadId=1) == ("breakpoint", 6)
    assert editor.frames[0]["source"]["path"] == str(editor.path)


def test_the_scripts_go_on_if_the_editor_dies(editor, host):
    attach(editor, host, 5)
    editor.stop()
    editor.adapter.stdin.close()
    editor.adapter.wait(20)
    editor.adapter.stdin = None
    assert any(host.laps_in_some_frames() for _ in range(200))


def test_the_editor_hears_that_the_game_has_closed(editor):
    attach(editor, host := Host(editor.path), 5)
    editor.stop()
    host.do(lambda it: it.close())
    while editor.event_name() != "terminated":
        pass
    editor.ask("disconnect")


def test_nobody_gets_in_without_the_secret(editor, host, tmp_path):
    (secrets,) = (it for it in (tmp_path / "state").rglob("*") if it.is_file())
    assert stat.S_IMODE(secrets.stat().st_mode) == 0o600
    with socket.create_connection(("127.0.0.1", host.port), 20) as page:
        page.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"[:32])
        assert page.recv(1) == b""
    secrets.write_bytes(secrets.read_bytes()[:32] + bytes(32))
    assert "no game of yours" in editor.refusal("attach", port=host.port)
    assert any(host.laps_in_some_frames() for _ in range(200))


def test_a_port_is_for_one_machine(editor, host):
    with pytest.raises(hspeak.UsageError, match=f"cannot listen on port {host.port}"):
        hspeak.Machine().listen(host.port)
