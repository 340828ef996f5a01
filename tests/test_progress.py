import io
import sys
import threading

from hspeak.reports import progress


class Terminal(io.StringIO):
    shown = None

    def isatty(self):
        return True

    def flush(self):
        self.shown.set()


def test_progress_shows_on_a_terminal_and_is_rubbed_out(monkeypatch):
    terminal = Terminal()
    terminal.shown = threading.Event()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress.progress(lambda: "Working"):
        assert terminal.shown.wait(30)
        sys.stderr.write("news\n")
    before = terminal.getvalue().partition("news")[0].split("\r")
    assert before[1].startswith("Working (")
    assert before[-2].isspace()
    assert sys.stderr is terminal
