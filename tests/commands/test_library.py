"""The library's scripts do what the engine's manual says of them."""

import re

from tests.commands.support import table_test
from tests.support import run_body

IN_A_FRAME = """
    p := create container(100, 60), put slice(p, 10, 20)
    s := create container(8, 6), set parent(s, p), put slice(s, 3, 4)
"""

test_library = table_test(
    {
        "a gentle realignment keeps the place on the screen": f"""{IN_A_FRAME}
            gently realign slice(s, edge:right, edge:middle)
            assert(slice screen x(s) == 13), assert(slice screen y(s) == 24)
            assert(slice x(s) == -97), assert(slice y(s) == -26)
            assert(get horiz anchor(s) == edge:left && get vert anchor(s) == edge:top)""",
        "a gentle realignment keeps the anchor's place, not the corner's": f"""{IN_A_FRAME}
            gently realign slice(s, edge:center, edge:bottom, edge:right, edge:middle)
            assert(get horiz anchor(s) == edge:right && get vert anchor(s) == edge:middle)
            assert(slice screen x(s) == 13), assert(slice screen y(s) == 24)
            assert(slice x(s) == -47), assert(slice y(s) == -56)""",
        "a gentle change of parent keeps the place on the screen": f"""{IN_A_FRAME}
            q := create container, put slice(q, 50, 5), gently reparent(s, q)
            assert(parent slice(s) == q), assert(slice x(s) == -37), assert(slice y(s) == 19)""",
        "a slice outlives its children": f"""{IN_A_FRAME}
            t := create text, set parent(t, p), free slice children(p)
            assert(child count(p) == 0), assert(not(slice is valid(s) || slice is valid(t)))""",
        "the engine's own children are stepped over": """
            p := lookup slice(sl:maproot), n := child count(p), set parent(create text, p)
            free slice children(p)  # error
            assert(child count(p) == n)""",
        "a string is centred on a point, or on the screen": """
            center string at($1="four", 50, 7), assert(string x(1) == 34 && string y(1) == 7)
            center string at(1, 50), assert(string x(1) == 34 && string y(1) == 100)
            center string at(1), assert(string x(1) == 144), assert(string is visible(1))""",
        "a gain in a stat stops at its cap": """
            set hero stat cap(0, 60), set hero stat(0, 0, 50, base stat)
            set hero stat(0, 0, 100)
            assert(gain hero stat(0, 0, 5) == 55), assert(get hero stat(0, 0) == 60)""",
        "an NPC that is not there is no copy": "assert(npc copy number(0) == -1)",
        "autosave uses the last slot, and otherwise asks": """
            assert(autosave == 0), set last save slot(3), assert(not(save slot used(3)))
            assert(autosave == 3), assert(save slot used(3))""",
    }
)

SHOWN = 'show string at($2="xy", 30, 40)'
AFTERWARDS = """
    trace value(input string({})), wait(2), trace(string sprintf(9, $8="%s|%s|%s", 2, 0, 1))
    trace value(string is visible(2), input text enabled, player is suspended, top menu)"""
LOOK = """plotscript, look (
    trace value(string is visible(2), string x(2), string y(2), string length(2)))"""


def typed(arguments, keys, before=""):
    """What the string looked like in tick 3, the result, the strings, and what was left on."""
    body = f'{before}\nset timer(0, 2, 1, @look), $0="zero", $1="one"\n' + AFTERWARDS.format(
        arguments
    )
    run = run_body(body, rest=LOOK, keys=keys, legacy=True)
    return [re.findall(r"= (-?\d+)", line) or line for line in run.traces]


def test_typing_is_shown_as_it_goes_and_hidden_afterwards():
    keys = "1 press a\n2 press b\n4 press backspace\n5 press c\n7 press enter"
    assert typed("2", keys) == [["1", "152", "110", "2"], ["1"], "ac|zero|one", ["0"] * 4]


def test_typing_is_added_to_a_string_where_it_is_shown():
    said = typed("2, 3, true, false", "1 press a\n2 press b\n5 press enter", SHOWN)
    assert said == [["1", "30", "40", "3"], ["1"], "xya|zero|one", ["1", "0", "0", "0"]]


def test_esc_cancels_typing_and_opens_no_menu():
    said = typed("2, 9, false, false, 5, 6", "1 press a\n4 hold esc for 3", SHOWN)
    assert said == [["1", "5", "6", "1"], ["0"], "a|zero|one", ["1", "0", "0", "0"]]


def test_typing_ends_by_itself_with_no_player_and_rests_when_the_keys_run_out():
    assert run_body("trace value(input string(0))").timed == [(1, "input string(0) = 1")]
    assert run_body("input string(0)", keys="1 press a").ending.startswith("nothing is left")


def test_the_numpad_has_characters():
    body = "for (i, 1, 4) do (wait, append ascii(0, last ascii)), trace(0)"
    keys = "1 press numpad 7\n2 press numpad plus\n3 press numpad 2\n4 press numpad period"
    assert run_body(f"variable(i), {body}", keys=keys).traces == ["7+2."]


def test_a_library_error_says_what_is_wrong_and_spoils_no_string():
    run = run_body('$0="a", $1="b", load sprite(12, 0), trace(0), trace(1)', faults=True)
    assert [fault.message for fault in run.faults] == ["there is no sprite type 12"]
    assert run.traces == ["a", "b"]
