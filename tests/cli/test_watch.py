import signal

from hspeak.cli.main import main
from hspeak.reports.account import Printer
from hspeak.tools import watching


def test_watch_runs_again_on_each_change_even_after_a_mistake(tmp_path, monkeypatch, capsys):
    source, part = tmp_path / "main.hss", tmp_path / "part.hss"
    source.write_text("include, part.hss\nplotscript, main (trace value(n))")
    part.write_text("define constant(1, n)")
    edits = [None, "define constant(", "define constant(222, n)", None]

    def sleep(_seconds):
        if not edits:
            raise KeyboardInterrupt
        if text := edits.pop(0):
            part.write_text(text)

    monkeypatch.setattr(watching.time, "sleep", sleep)
    assert main(["run", str(source), "--watch", "--quiet"]) == 130
    out, err = capsys.readouterr()
    assert (out, err.count("Waiting")) == ("n = 1\nn = 222\n", 3)


def test_a_change_interrupts_a_game_that_never_ends(tmp_path, monkeypatch):
    source, lines = tmp_path / "main.hss", []
    source.write_text("plotscript, main (trace value(1), while (true) do (wait))")

    def traced(_printer, text):
        lines.append(text)
        if len(lines) == 1:
            source.write_text("plotscript, main (trace value(2))")

    def press_ctrl_c(_seconds):
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    monkeypatch.setattr(Printer, "traced", traced)
    monkeypatch.setattr(watching.time, "sleep", press_ctrl_c)
    main(["run", str(source), "--watch", "--quiet"])
    assert lines == ["1 = 1", "2 = 2"]
