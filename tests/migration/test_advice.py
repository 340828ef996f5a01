"""What `hspeak migrate` says about freeing each script."""

import pytest

HELPERS = """
global variable(1, gold)
script, stroll, who (walk npc(who, up), wait for npc(who))
script, nap (wait)
script, again (set timer(0, 9, 1, @mine))
"""


@pytest.fixture
def advice(hspeak):
    def on(mine, other="", toml=""):
        """Line 1 is `mine`, and line 2 is `other`."""
        source = f"plotscript, mine, a ({mine})\nplotscript, other, b ({other}){HELPERS}"
        outcome = hspeak("migrate", ".", "--explain", "mine", main_hss=source, game_toml=toml)
        return outcome.err.replace("main.hss", "")

    return on


@pytest.mark.parametrize(
    ("mine", "other", "what"),
    [
        ("a := gold, wait, gold := a", "gold += 1", "the global `gold`"),
        ("a := gold, wait, a := gold", "write global(@gold, 1)", "the global `gold`"),
        ("while (gold) do (wait)", "gold := 0", "the global `gold`"),
        ("gold := 1, run script by id(@nap), gold := 0", "b := gold", "the global `gold`"),
        ('$3="x", wait, trace(3)', "clear string(3)", "string 3"),
        ("set timer(2), wait, read timer(2)", "stop timer(2)", "timer 2"),
        ("wait until(gold)", "gold := 0", "the global `gold`"),
        ("a := gold, finally(gold := a), wait", "gold += 1", "the global `gold`"),
        ("stroll(4)", "stroll(4)", "NPC 4"),
        ("stroll(4)", "stroll(b)", "NPC 4"),
        ("stroll(a)", "put npc(4)", "whichever NPC it picks in play"),
        ("wait for text box", "show text box(1)", "the text box"),
        ("suspend player, wait", "resume player", "the `suspend player` flag"),
    ],
)
def test_what_is_held_and_shared_is_named_with_both_lines(advice, mine, other, what):
    assert advice(mine, other).splitlines()[1:] == [f"  - {what} (:1), shared with `other` (:2)"]


@pytest.mark.parametrize(
    ("mine", "other"),
    [
        ("gold += 1, wait", "gold += 1"),
        ("wait, gold := gold + 1", "gold += 1"),
        ("a := gold, wait, a := gold", "b := gold"),
        ("stroll(4)", "stroll(5)"),
        ("suspend player, wait, resume player", "suspend npcs"),
    ],
)
def test_nothing_is_said_of_what_is_not_both_held_and_shared(advice, mine, other):
    assert advice(mine, other).endswith("but holds nothing that another script uses.\n")


@pytest.mark.parametrize(
    ("mine", "verdict"),
    [
        ("gold += 1, if (a) then (mine(0))", "is safe to free, because it never waits."),
        ("new script(wait), game over", "is safe to free, because it never waits."),
        ("add hero(1)", "never waits, but `add hero` (:1) can start another script"),
        ("wait for menu(a)", "waits (:1)"),
        ("stroll(1)", "waits (:4)"),
        ("run script by id(a)", "waits (:1)"),
    ],
)
def test_verdict(advice, mine, verdict):
    assert advice(mine).startswith(f"mine (:1) {verdict}")


def test_a_call_to_a_blocking_script_stands_in_the_way(advice):
    assert "It calls `other` (:1), which is blocking" in advice("other(1)", "blocking script")


def test_old_workarounds_are_pointed_out(advice):
    assert "It sets a timer to run itself again (:6)" in advice("again")
    assert "timer" not in advice("set timer(0, 9, 1, @other)")
    loop = "while (gold) do (wait)"
    assert "It is a looping autorun script (:1)" in advice(loop, toml='maps.0.autorun = "mine"')
    assert "autorun" not in advice(loop, toml='maps.0.autorun = "other"')


def test_the_safe_scripts_are_listed_together_and_lines_are_those_of_the_new_file(hspeak):
    source = "plotscript, a b ()\nplotscript, c ()\nplotscript, d (while (true) do (wait))"
    err = hspeak("migrate", "main.hss", "--write", main_hss=source).err
    assert "Safe to free, because they never wait:\n  a b, c\n" in err
    assert "d (main.hss:5) waits" in err
    assert "It is a looping autorun script (main.hss:5)" in err
