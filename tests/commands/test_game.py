"""The commands for the game as a whole: numbers, scripts, flags, saves, clocks and the screen."""

import pytest

from tests.commands.support import table_test
from tests.support import run_body
from tests.world.support import check

WORLD = """
maps.0.npcs.0 = { at = [1, 1], onetime-flag = 9 }
triggers.load-game = "After Loading"
"""

test_game = table_test(
    {
        "multdiv rounds halves up, and does not overflow": """
            assert(multdiv(7, 1, 2) == 4), assert(multdiv(-7, 1, 2) == -3)
            assert(multdiv(2000000000, 3, 4) == 1500000000)
            assert(multdiv(2000000000, 3, 1) == 2147483647)
            assert(multdiv(1, 1, 0) == 0)  # error""",
        "one number is chosen from several": """
            assert(min(4, -2, 9) == -2), assert(max(4, -2, 9) == 9), seed random(5)
            i := 0, for (i, 1, 30) do (s := s, or, random choice(1, 2, 4)), assert(s == 7)
            seed random(5), s := random(0, 9999), seed random(5), assert(random(0, 9999) == s)""",
        "a script has a name, and a trigger stands for it": """
            get script name(1, @after loading), assert(string equal(1, $0="afterloading"))
            assert(read general(57) >= 16384), assert(decode trigger(77) == 77)
            assert(decode trigger(read general(57)) == @after loading)
            assert(get calling script id == @main)
            get script name(1, 9999)  # error""",
        "a one-time flag hides its NPC": """
            assert(check onetime(9) == 0), set onetime(9, on), assert(check onetime(9) == 1)
            assert(npc copy count(0) == 0), assert(check tag(9) == 0)
            set onetime(9, off), assert(npc copy count(0) == 1)
            set onetime(16000, on)  # error""",
        "the pause for battle menus is bit 13": """
            write preference bit(13, on), assert(get active battle pause on all menus == 1)
            set active battle pause on all menus(off), assert(read preference bit(13) == 0)""",
        "a timer is stopped, and there can be more of them": """
            set timer(0, 9, 1), wait, stop timer(0), wait(2), assert(read timer(0) == 8)
            set timer(16, 5)  # error
            allocate timers(17), set timer(16, 5), assert(read timer(16) == 5)""",
        "extra data is an array": """
            set npc extra(0, 1, 5), n := npc reference(0), append extra(n, 6), insert extra(n, 0, 7)
            assert(npc extra(0, 2) == 5), assert(find extra(n, 6) == 4), delete extra(n, 0)
            delete extra range(n, 0, 2), assert(get extra(n, 1) == 6), resize extra(n, 1)
            set extra(n, -1, 8), assert(extra length(n) == 1), assert(get extra(n, 0) == 8)
            s := create text, set slice extra(s, 2, 9), assert(get slice extra(s, 2) == 9)""",
        "a save is deleted, with its globals": """
            write global(5, 8), assert(read global(5) == 8), save in slot(2)
            assert(import globals(2, 5) == 8)
            delete save(2), assert(not(save slot used(2))), assert(import globals(2, 5) == 0)
            export globals(2, 5, 5), assert(import globals(2, 5) == 8)""",
        "the last slot can be set, or cleared": """
            set last save slot(1000), assert(last save slot == 1000)
            set last save slot(1001)  # error
            set last save slot(0), assert(last save slot == 0)""",
        "colours are packed with full alpha": """
            assert(rgb(1, 2, 300) == 0x0102ff -- 0x1000000), c := rgb(10, 20, 30)
            assert(extract color(c, color:red) == 10), assert(extract color(c, color:green) == 20)
            assert(extract color(c, color:blue) == 30), assert(extract color(c, 3) == 255)""",
        "the map is shown in place of a backdrop": """
            show backdrop(4), assert(read general(50) == 5), show map
            assert(read general(50) == 0)""",
        "it runs on a Linux desktop, in front": """
            assert(running on desktop == 1 && running on linux == 1 && window is focused == 1)
            assert(not(running on windows || running on mac || running on web))
            assert(not(running on mobile || running on console || running on ouya))""",
    },
    WORLD,
    rest="plotscript, After Loading ()",
)


def test_clocks_follow_the_ticks_from_noon_on_the_first_day_of_2000():
    body = """
        assert(system year == 2000), assert(system month == 1), assert(system day == 1)
        wait(310), assert(milliseconds == 62000), assert(microseconds == 62000000)
        assert(system hour == 12), assert(system minute == 1), assert(system second == 2)"""
    check(body, "tick-milliseconds = 200")


def test_strings_and_fades_are_told():
    played = run_body('show string($3="Hello"), fade screen out, wait, fade screen in')
    assert played.told("string", "fade") == [
        (0, 'the screen shows "Hello"'),
        (0, "the screen fades out"),
        (1, "the screen fades in"),
    ]


#: Commands that only the compiler writes: a source that needs each, and what it traces.
WRITTEN_BY_THE_COMPILER = {
    "set string from table": ('$1="a", $1="b", trace(1)', "", "b"),
    "append string from table": ('$1="a", $1+"b", trace(1)', "", "ab"),
    "trace value internal": ("trace value(2 + 3, leader)", "", "2 + 3 = 5, leader = 0"),
    "_assert": ('$1="one", assert(leader == 0), $1="two", assert(leader > 4)', "", "two"),
    "_asserteq": (
        "assert(leader == 0), assert(leader == 4)",
        "define constant(1, assert expression string)",
        "leader == 4 [actual values were 0 == 4]",
    ),
}


@pytest.mark.parametrize("name", WRITTEN_BY_THE_COMPILER)
def test_what_the_compiler_s_own_forms_stand_for(name):
    body, constants, ending = WRITTEN_BY_THE_COMPILER[name]
    played = run_body(body, rest=f"{constants}\nscript, assert failure (trace(1))", faults=True)
    [line] = played.traces
    assert line.rpartition(": ")[2] == ending


test_the_machine = table_test(
    {
        "a desktop has no console's settings or gamepads": """
            $1="old", assert(read environment(1, $2="sys") == 0), assert(string length(1) == 0)
            assert(playstation controller + xbox controller + nintendo controller == 0)""",
        "a script can choose the length of a tick": """
            override tick milliseconds(20), t := milliseconds, wait(2)
            assert(milliseconds -- t == 40), cancel override tick milliseconds, wait
            assert(milliseconds -- t == 95)
            override tick milliseconds(4)  # error""",
        "the mouse is kept in its region": """
            put mouse(5, 150), mouse region(10, 20, 30, 999), assert(mouse pixel x == 10)
            put mouse(99, 0), assert(mouse pixel x == 20), assert(mouse pixel y == 30)
            mouse region, put mouse(99, 0), assert(mouse pixel x == 99)
            mouse region(1, 2, 1, 2), show mouse cursor, put mouse(9, 0)
            assert(mouse pixel x == 9)""",
    }
)
