"""Calls for which the engine has an error or a warning, and what they do all the same."""

import pytest

from compat.data.words import General
from tests.commands.support import table_test
from tests.support import run_body

WORLD = """
maps.0 = { size = [10, 20], npcs.0 = { at = [1, 1], if = 2 }, npcs.1 = {} }
maps.1.size = [20, 10]
"""


def furnish(game):
    game.general[General.BACKDROP_COUNT] = 1


test_errors = table_test(
    {
        "a zone is counted from 0": """
            assert(zone at spot(0, 0, get count) == 0)
            assert(zone at spot(0, 0, -2) == 0)  # error""",
        "a look is reset only for a hero, and of a kind that there is": """
            set hero picture(0, 0, 2)
            reset hero picture(1)  # error
            reset hero picture(0, 3)  # error
            reset hero palette(41)  # error
            assert(get hero picture(0, 2) == 0)""",
        "screens that are left at once still check their arguments": """
            assert(pick hero(0) == 0), rename hero by slot(5), string color(0), dump slice tree
            set rich presence(0)
            assert(pick hero(256) == -1)  # error
            rename hero by slot(41)  # error
            string color(256)  # error
            dump slice tree(7)  # error
            set rich presence(0, 256)  # error""",
        "a backdrop takes no palette, even as it is replaced": """
            s := load backdrop sprite(0), replace backdrop sprite(s, 0)
            set sprite palette(s, 3)  # error
            replace walkabout sprite(s, 0, 3)  # error
            assert(get sprite type(s) == 4), assert(get sprite palette(s) <> 3)
            set sprite palette(s, 3), assert(get sprite palette(s) == 3)""",
        "enemy data has sixteen bits": """
            write enemy data(0, 1, -32768)
            write enemy data(0, 1, 32768)  # error
            assert(read enemy data(0, 1) == 32767)""",
        "a save slot must be one that there could be": """
            s := create text
            assert(expand strings in slices(s, 1001) == s)  # error""",
        "a pool and an index are checked even if there is no such NPC": """
            assert(npc extra(-9, 2) == 0)
            npc reference(0, -1, false, 2)  # error
            npc extra(-9, 3)  # error
            set npc extra(-9, 3, 1)  # error""",
        "a menu item's words are its extra data, however short that is": """
            i := add menu item(create menu), resize extra(i, 1), write menu item int(i, 29, 4)
            assert(get extra(i, 0) == 4)
            write menu item int(i, 30, 4)  # error
            read menu item int(i, 31)  # error""",
        "a timer with a bad string keeps its old one": """
            set timer(0, 5, 1, 0, 1)
            set timer(0, 7, 1, 0, 256)  # error
            assert(string equal(1, $2=" 0: 07"))""",
        "saved tiles fit only a map of the same shape": """
            write pass block(1, 0, 3), write zone(1, 1, 0), save map state(mapstate:all, 0)
            teleport to map(1, 0, 0), write zone(2, 1, 0)
            load map state(mapstate:npcs, 0)
            load map state(mapstate:passmap, 0)  # error
            assert(read pass block(1, 0) == 0), assert(read zone(2, 1, 0))
            load map state(mapstate:zonemap, 0)  # error
            assert(zone at spot(1, 0, get count) == 0)
            teleport to map(0, 0, 0), load map state(mapstate:all, 0)
            assert(read pass block(1, 0) == 3)""",
    },
    WORLD,
    data=furnish,
)


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        (
            """variable(s), s := load hero sprite(0, 3), replace backdrop sprite(s, 0)
            assert(get sprite palette(s) == -1)""",
            "has no palette",
        ),
        ("load tileset(0, 9)", "no map layer 9"),
        ("change tileset(0, 9)", "no map layer 9"),
        ("variable(i), for (i, 1, 300) do (assert(create npc(1)))", "one that a tag hides"),
    ],
)
def test_warnings(body, warning):
    (fault,) = run_body(body, WORLD, data=furnish, faults=True).faults
    assert (fault.is_error, fault.count, warning in fault.message) == (False, 1, True)
