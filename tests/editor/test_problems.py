"""Diagnostics as you type, and their quick fixes."""

import pytest
from lsprotocol import types


def test_a_mistake_comes_and_goes_as_it_is_typed(editor):
    file = editor.open_body("  wait(1)")
    assert file.problems() == []
    [found] = file.replace("wait", "wiat").diagnostics()
    assert (found.code, found.severity) == ("unknown-name", types.DiagnosticSeverity.Error)
    assert "`wait`" in found.message
    assert file.replace("wiat", "wait").problems() == []


def test_an_edit_shows_mistakes_in_a_file_that_is_not_open(editor):
    editor.save("other.hss", "script, other (helper)\n")
    file = editor.open("include, other.hss\nscript, helper ()\n")
    assert file.problems() == []
    file.replace("helper", "assistant")
    editor.until(lambda: editor.codes("other.hss") == ["unknown-name"])
    file.replace("assistant", "helper")
    editor.until(lambda: editor.codes("other.hss") == [])


def test_unsaved_text_counts_until_its_file_is_closed(editor):
    editor.save("main.hss", "include, other.hss\nplotscript, main (helper)\n")
    other = editor.open("script, helper ()\n", "other.hss")
    main = editor.open("include, other.hss\nplotscript, main (helper)\n")
    other.replace("helper", "assistant")
    editor.until(lambda: editor.codes("main.hss") == ["unknown-name"])
    other.close()
    editor.until(lambda: not main.problems())


def test_closing_the_last_file_clears_its_diagnostics(editor):
    file = editor.open_body("wiat")
    assert file.problems()
    file.close()
    editor.until(lambda: not editor.codes("main.hss"))


def test_a_missing_include_is_noticed_when_it_arrives(editor):
    file = editor.open("include, parts/other.hss\n")
    assert file.problems() == [("missing-include", "parts/other.hss")]
    editor.save("parts/other.hss", "script, other ()\n")
    editor.until(lambda: not file.problems())


def test_a_classic_mistake_is_found_at_once_and_moves_with_its_line(editor):
    file = editor.open("script, first (wait)\n\nscript, second, begin\n  walk hero(me, 7)\nend\n")
    assert file.problems() == [("out-of-range", "7")]
    assert file.replace("(wait)", "(\n  wait\n)").problems() == [("out-of-range", "7")]
    assert file.replace("7)", "7)  # ignore: out-of-range").problems() == []


def test_an_edit_cures_a_mistake_in_another_script(editor):
    file = editor.open("plotscript, main (suspend player, scene)\n\nscript, scene (wait)\n")
    assert file.problems() == [("never-resumed", "suspend player")]
    file.replace("(wait)", "(resume player)")
    editor.until(lambda: not file.problems())


def test_saving_the_game_cures_what_it_lacked(editor):
    editor.save(
        "game.toml", 'boxes.1.text = "Hi"\nmaps.0.npcs.0 = { at = [1, 1], script = "gone" }'
    )
    file = editor.open_body("  show text box(2)")
    assert sorted(code for code, _ in file.problems()) == ["dead-trigger", "not-in-game"]
    editor.save("game.toml", 'boxes.2.text = "Hi"')
    editor.until(lambda: not file.problems())


def test_what_the_engine_lacks_is_reported_as_by_check(editor):
    editor.configure(engine="fufluns")
    file = editor.open_body("  resize extra(sprite layer, 5)")
    assert "Fufluns" in editor.until(file.diagnostics)[0].message
    editor.configure(engine="nightly")
    editor.until(lambda: not file.diagnostics())


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("  wiat(1)", "  wait(1)"),
        ("  wait(5 - party money)", "  wait(5 -- party money)"),
        ("  wait\n  zebras := 5", "  variable(zebras)\n  wait\n  zebras := 5"),
        ("  walk hero(me, 2, up)", "  walk hero(me, up, 2)"),
    ],
)
def test_a_quick_fix_mends_the_mistake(editor, wrong, right):
    file = editor.open_body(wrong)
    [mended] = file.fixes().values()
    assert mended == file.text.replace(wrong, right)
    assert file.replace(wrong, right).problems() == []


def test_text_that_has_never_been_saved(editor):
    file = editor.open_unsaved("script, a (wiat)", "untitled:Untitled-1")
    assert file.problems() == [("unknown-name", "wiat")]
