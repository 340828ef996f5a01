"""Input files: what they can say, and their mistakes."""

import pytest

from compat.base.text import FileError
from compat.files.inputs import parse_input
from hspeak import LoadError
from tests.rules.support import story


def held(test, keys):
    """The ticks, of the first nine, in which a test holds."""
    found = story(f"for (g, 0, 8) do (if ({test}) then (say(g)), wait)", keys=keys)
    return [int(each.partition(":")[0]) for each in found.split(" | ") if each]


@pytest.mark.parametrize(
    ("keys", "ticks"),
    [
        ("", []),
        ("2 press a\n+3 press key:a", [2, 5]),
        ("5 press a\n2 press a", [2, 5]),
        ("2 hold a for 3", [2, 3, 4]),
        ("2 hold a\n4 release a", [2, 3]),
        ("2 tap a for 5", [2, 4, 6]),
        ("7 hold a", [7, 8]),
        ("  Tick 2:\tHOLD  A, for 2 ticks  # wave", [2, 3]),
    ],
)
def test_when_a_key_is_down(keys, ticks):
    assert held("key is pressed(key:a)", keys) == ticks


def test_presses_in_a_row_are_each_new():
    assert held("new keypress(use key)", "2 press use\n3 press use\n5 hold space for 3") == [
        2,
        3,
        5,
    ]


def test_the_mouse():
    keys = "2 mouse 16, 10\n3 click\n4 click right\n5 mouse 0 0"
    assert held("mouse pixel x == 16 && mouse pixel y == 10", keys) == [2, 3, 4]
    assert held("mouse click(left button)", keys) == [3]
    assert held("mouse click(right button)", keys) == [4]


def test_battles_turn_out_in_order_and_the_rest_are_won():
    body = "for (g, 1, 3) do (say(fight formation(0)))"
    assert story(body, keys="battle win\nBattle: flee") == "1: 1 | 2: 0 | 3: 1"


def test_its_seed_comes_before_the_runs():
    body = "say(random(0, 99999))"
    assert story(body, keys="seed 5", seed=6) == story(body, seed=5) != story(body, seed=6)


CROWD = (
    "new script(wait, say(2)), new script(blocking script, wait, say(3)), new script(wait, say(4))"
)


@pytest.mark.parametrize(
    ("keys", "order"),
    [("", "2 3 4 1"), ("order oldest first", "1 3 2 4"), ("order newest first", "4 3 2 1")],
)
def test_an_order_moves_only_free_scripts(keys, order):
    assert story(f"{CROWD}, wait, say(1)", keys=keys) == f"1: {order}"


def test_each_shuffle_is_repeatable():
    first, again = ([story(CROWD, keys=f"order shuffled {n}") for n in range(8)] for _ in "12")
    assert first == again
    assert set(first) == {"1: 2 3 4", "1: 4 3 2"}


def test_a_delay_makes_one_scripts_triggers_late():
    body, rest = "soon(@say, 1), soon(@ring, 2)", 'script, ring ("ring")'
    assert story(body, rest=rest, keys="delay Ring by 3") == "1: 1 | 4: ring"
    assert (
        story(f"{body}, wait(2), reset game", rest=rest, keys="delay ring by 3", ticks=5)
        == "1: 1 | 4: 1"
    )
    with pytest.raises(LoadError, match="delays `rung`, but there is no such script"):
        story(body, rest=rest, keys="delay rung by 3")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("push use", "`push use` is not understood"),
        ("-1 press use", "is not understood"),
        ("1.5 press use", "is not understood"),
        ("1 press", "there is no key called ``"),
        ("1 press spcae", "did you mean `space`?"),
        ("1 press use for 3", "`for` goes with `hold`"),
        ("1 mouse 5", "needs a pixel position"),
        ("1 tap a for 999999999", "at most 100,000 ticks"),
        ("order backwards", "oldest first, newest first or shuffled"),
        ("battle draw", "win, lose or flee"),
    ],
)
def test_a_mistake_names_its_line(line, message):
    with pytest.raises(FileError, match=r"^keys:3: ") as raised:
        parse_input(f"# first\n\n{line}", "keys")
    assert message in str(raised.value)


def test_on_the_command_line(hspeak):
    files = {"main_hss": "plotscript, main (trace value(wait for key))"}
    files["play_input"] = "# café\r\n3 press a\r\n".encode("utf-16")
    assert hspeak("run", "main.hss", "--input", "play.input", **files).out == "wait for key = 30\n"
    missing = hspeak("run", "main.hss", "--input", "lost")
    assert missing == (1, "", "error: there is no file called lost\n")
