from hspeak.cli import watching
from hspeak.cli.main import main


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
