import io
import sys
import threading

from hspeak.reports import console, progress


class Terminal(io.StringIO):
    shown = None

    def isatty(self):
        return True

    def flush(self):
        if "Working" in self.getvalue():
            self.shown.set()


def test_progress_shows_on_a_terminal_and_is_rubbed_out(monkeypatch):
    terminal = Terminal()
    terminal.shown = threading.Event()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress.progress(lambda: "Working"):
        assert terminal.shown.wait(30)
        console.tell("news")
    before = terminal.getvalue().partition("news")[0]
    assert "Working (" in before
    assert before.endswith("\x1b[2K")
    assert sys.stderr is terminal
