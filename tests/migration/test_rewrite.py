"""`hspeak migrate`: where the lines go, and that nothing else changes."""

import codecs
from pathlib import Path

import pytest

from compat.commands.table import commands
from compat.files.lumps import pack_lumps
from hspeak.tools.migration import resources
from tests.rpg import games

MODE = "define constant(true, multitasking)\n\n"


def migrated(hspeak, source, *options, **files):
    outcome = hspeak("migrate", "main.hss", "--write", *options, main_hss=source, **files)
    assert outcome.status == 0, outcome.err
    return Path("main.hss").read_bytes()


@pytest.mark.parametrize(
    "marked",
    [
        "plotscript, a, begin\n«\tblocking script\n»\twait\nend",
        "plotscript, a, x, begin, # (why)\n«    blocking script\n»\n    # first\n    wait\nend\n",
        "plotscript, a\nbegin\n«blocking script\n»wait\nend",
        " plotscript, a, begin\n«   blocking script\n» end",
        "plotscript, a («blocking script, »wait)",
        "plotscript, a («blocking script»)  plotscript, b («blocking script, » wait)",
        "plotscript, a, B e g i n«, blocking script», wait, end",
        'plotscript, café, begin«, blocking script, » $0="é", end',
        "plotscript, a, begin\n«  blocking script()\n»  (wait)\nend",
        "plotscript, a, begin\n«  blocking script\n»  subscript, b (wait)\n  b\nend",
        "plotscript, a (variable(x), blocking script)\nplotscript, b («blocking script, »a)",
        "script, plain (wait)\nscript, main («blocking script, »plain)",
        "script, a (set timer(0, 0, 1, @b))\nscript, b («blocking script»)",
        "global variable(32766, g)\nscript, a (read global(@g))",
        "define script(7, a, 0, autonumber, b, 0)\nscript, a («blocking script»)\nscript, b ()",
        "define trigger(2, npc script)\nnpc script, a («blocking script»)",
    ],
)
def test_what_is_added(hspeak, marked):
    """The text in guillemets."""
    pieces = marked.replace("»", "«").split("«")
    assert migrated(hspeak, "".join(pieces[::2])).decode() == MODE + "".join(pieces)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "cp1252"),
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_encodings_and_line_ends_are_kept(hspeak, mark, encoding, newline):
    def saved(text):
        return mark + text.replace("\n", newline).encode(encoding)

    text = "{}plotscript, zoë ({}wait)\nplotscript, b, begin # €5\n{} wait\nend\n\n\x1a"
    after = text.format(MODE, "blocking script, ", " blocking script\n")
    assert migrated(hspeak, saved(text.format("", "", ""))) == saved(after)


def test_a_file_of_mixed_encodings_keeps_its_title_first(hspeak):
    text = b"# caf\xe9\r\n# caf\xc3\xa9 \x81\n\r\n%bplotscript, a\xe9 (%b)"
    added = MODE.replace("\n", "\r\n").encode(), b"blocking script"
    assert migrated(hspeak, text % (b"", b"")) == text % added


def test_without_write_it_only_prints_a_diff(hspeak):
    status, out, err = hspeak("migrate", "main.hss", main_hss="plotscript, a ()\n")
    assert (status, [path.name for path in Path().iterdir()]) == (0, ["main.hss"])
    assert out.splitlines() == [
        "--- main.hss",
        "+++ main.hss",
        "@@ -1 +1,3 @@",
        "-plotscript, a ()",
        "+define constant(true, multitasking)",
        "+",
        "+plotscript, a (blocking script)",
    ]
    assert "add --write" in err


def test_includes_are_followed_and_backed_up_and_a_second_run_changes_nothing(hspeak):
    files = {"town_txt": "plotscript, a ()", "names_hsi": "define constant(1, one)"}
    migrated(hspeak, "include, TOWN.txt\ninclude, names.hsi\n", **files)
    after = {path.name: path.read_text() for path in Path().iterdir()}
    assert sorted(after) == ["main.hss", "main.hss.bak", "names.hsi", "town.txt", "town.txt.bak"]
    assert (after["town.txt"], after["town.txt.bak"]) == (
        "plotscript, a (blocking script)",
        files["town_txt"],
    )
    assert hspeak("migrate", "main.hss", "--write")[:2] == (0, "")
    assert {path.name: path.read_text() for path in Path().iterdir()} == after


def test_a_script_that_has_been_freed_stays_free(hspeak):
    assert migrated(hspeak, MODE + "plotscript, a ()").decode() == MODE + "plotscript, a ()"


def test_a_game_toml_names_scripts_and_has_its_bit_set(hspeak):
    toml = '# multitasking = false\r\ntriggers.autorun = "A B"\r\nbits.multitasking = {} # old\r\n'
    hspeak("migrate", ".", "--write", main_hss="script, ab ()", game_toml=toml.format("false"))
    assert Path("main.hss").read_text() == MODE + "script, ab (blocking script)"
    assert Path("game.toml").read_bytes().decode() == toml.format("true")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("plotscript, a (wiat)", "1 error"),
        ("define constant(false, multitasking)", "remove that definition first"),
        (
            "global variable(1, Multi Tasking)",
            "`Multi Tasking` is needed to set the mode: rename it",
        ),
        ("script, blocking script ()", "main.hss:1: `blocking script` is a command now"),
        ("plotscript, exit all scripts (exit thread)", "`exit all scripts` is a command now"),
        ("plotscript, a, exit all scripts (exit thread)", "rename what has that name"),
        ("plotscript, a, blocking script ()", "cannot find where `blocking script` goes"),
        ("plotscript, a ()\n#".encode("utf-16") + b"x", "main.hss is damaged"),
    ],
)
def test_what_cannot_be_migrated_is_left_alone(hspeak, source, message):
    status, out, err = hspeak("migrate", "main.hss", "--write", main_hss=source)
    assert (status, out, [path.name for path in Path().iterdir()]) == (1, "", ["main.hss"])
    assert message in err


@pytest.mark.parametrize(
    ("body", "toml", "warning"),
    [
        ("", "bits.33 = true", "this game has bit 33 on"),
        ("write preference bit(33)", "", "main.hss:1: multitasking mode ignores bit 33"),
        ("write general(178, 2)", "", "main.hss:1: multitasking mode ignores bit 33"),
        ("write general(178, read general(178), or, 6)", "", "ignores bit 33"),
        ("write general(178, read global(1))", "", "ignores bit 33"),
        ("new script(wait)", "", "`new script` was skipped in legacy mode"),
        ("first of(wait, wait)", "", "`first of` was skipped in legacy mode"),
        ("move script after(1, 2)", "", "`move script after` was skipped in legacy mode"),
        ("wait(@wait for menu)", "", "`wait for menu` is the library's"),
    ],
)
def test_nothing_is_written_while_the_game_would_play_differently(hspeak, body, toml, warning):
    files = {"main_hss": f"plotscript, a ({body})", "game_toml": toml}
    assert warning in hspeak("migrate", ".", **files).err
    status, out, err = hspeak("migrate", ".", "--write")
    assert (status, out, warning in err) == (1, "", True)
    assert {path.name.replace(".", "_"): path.read_text() for path in Path().iterdir()} == files


@pytest.mark.parametrize(
    "body",
    [
        "pause script triggers, write preference bit(34)",
        "write preference bit(33, off)",
        "write general(178, read general(178), or, 4), write general(177, 2)",
        "write general(178, read global(1), and, -3)",
        "run script by id(@wait for menu)",
    ],
)
def test_what_makes_no_difference_does_not_stand_in_the_way(hspeak, body):
    assert b"blocking script" in migrated(hspeak, f"plotscript, a ({body})")


EXITS = """plotscript, main, begin
  set timer(0, 0, 1, @other), set timer(1, 0, 4, @later), wait(9), trace value(1)
end
plotscript, other, begin
  wait, trace value(2), show text box(1)
{}
end
plotscript, later (trace value(3, current text box))
"""


@pytest.mark.parametrize("exit", ["exit thread", "  Exit\xa0Thread, noop", "kill script()"])
def test_exit_thread_is_rewritten_so_that_it_still_ends_every_script(hspeak, exit):
    files = {"main_hss": EXITS.format(exit).encode(), "game_toml": "boxes.1.text = 'Hi'"}
    before = hspeak("run", ".", "--legacy", **files).out
    assert before.splitlines() == ["2 = 2", "3 = 3, current text box = 1"]
    assert hspeak("migrate", ".", "--write").status == 0
    assert "exit all scripts" in Path("main.hss").read_text("utf-8")
    assert hspeak("run", ".").out == before
    assert hspeak("compare", ".").status == 0
    assert hspeak("lower", ".", "-o", "plain.hss").status == 0
    assert hspeak("run", "plain.hss", "--game", "game.toml", "--legacy").out == before


def test_bit_110_matters_only_once_a_script_is_freed(hspeak):
    files = {"main_hss": "plotscript, a ()", "game_toml": "bits.110 = true"}
    status, _, err = hspeak("migrate", ".", "--write", **files)
    assert (status, "bit 110 on" in err) == (0, True)


def test_leaving_out_the_game_does_not_hide_its_bit_33(hspeak):
    files = {"main_hss": "plotscript, a ()", "game_toml": "bits.33 = true"}
    status, _, err = hspeak("migrate", "main.hss", "--write", **files)
    assert (status, "game.toml has bit 33 on" in err) == (1, True)


def test_the_advice_knows_its_commands_by_their_real_names():
    assert set(resources.TOUCHES) - {each.names[0] for each in commands().values()} == set()


def test_an_rpg_has_its_bit_set_only_with_write(hspeak):
    before = pack_lumps(games.lumps().items())
    arguments = ("migrate", "main.hss", "--game", "old.rpg")
    assert "would be set" in hspeak(*arguments, main_hss=games.SCRIPTS, old_rpg=before).err
    assert Path("old.rpg").read_bytes() == before
    hspeak(*arguments, "--write")
    assert "multitasking       on" in hspeak("bits", "old.rpg").out
    assert Path("old.rpg.bak").read_bytes() == before
    assert hspeak("compare", *arguments[1:]).status == 0


def test_text_that_looks_like_the_bit_is_left_alone(hspeak):
    toml = (
        'tags.2 = "multitasking = false"\nboxes.1.text = """\n111 = false"""\nbits.multitasking = '
    )
    hspeak("migrate", ".", "--write", main_hss="plotscript, main ()", game_toml=toml + "false")
    assert Path("game.toml").read_text() == toml + "true"


def test_setting_the_bit_later_still_warns_and_names_the_free_scripts(hspeak):
    source = "define constant(true, multitasking)\nscript, intro (wait)"
    toml = 'bits = { multitasking = false, bug-430 = true }\nmaps.0.autorun = "intro"'
    err = hspeak("migrate", ".", main_hss=source, game_toml=toml).err
    assert ("bit 33 on" in err, "are free already: intro." in err) == (True, True)


def test_what_works_in_both_modes_needs_no_decision(hspeak):
    source = "plotscript, main (finally(trace value(1)), wait until(true), wait)"
    assert hspeak("migrate", "main.hss", "--write", main_hss=source).status == 0
    assert hspeak("compare", "main.hss").status == 0
