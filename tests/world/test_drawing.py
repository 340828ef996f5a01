"""What changes when the screen is drawn, and not at the command."""

import pytest

from tests.world.support import check

WORLD = """
[maps.0]
npcs.0 = { at = [3, 4] }
npcs.1 = { at = [5, 2], vehicle = 1 }
[vehicles.0]
[vehicles.1]
[boxes.1]
text = "Hello"
choices = ["Yes", "No"]
"""

CASES = {
    "the camera stays put while the party is empty": """
        delete hero by slot(0), set hero position(0, 30, 30), wait, assert(camera pixel x == 0)
        add hero(0), wait, assert(camera pixel x == 450)""",
    "the root fills the screen, wherever it is put": """
        s := lookup slice(sl:root), put slice(s, 5, 5), wait, assert(slice screen x(s) == 0)""",
    "a walking hero's slice is a tick behind its script": """
        s := get hero slice(0), wait, walk hero(0, right), wait(2), assert(slice x(s) == 8)
        set hero position(0, 5, 5), assert(slice x(s) == 8)""",
    "an NPC that is put somewhere is there at once, but its height waits": """
        s := get npc slice(0), wait, put npc(0, 7, 9), assert(slice x(s) == 7)
        set npc z(0, 6), assert(slice y(get npc sprite(0)) == 0)
        wait, assert(slice y(get npc sprite(0)) == -6)""",
    "drawing undoes a script's move of a walker's slice": """
        s := get npc slice(0), put slice(s, 1, 1), assert(slice x(s) == 1)
        wait, assert(slice x(s) == 60)""",
    "a hero's sprite turns": """
        s := get hero sprite(0), wait, set hero direction(0, left), assert(get sprite frame(s) == 4)
        wait, assert(get sprite frame(s) == 6)""",
    "the map follows the camera": """
        s := lookup slice(sl:map root), put camera(30, 40), assert(slice x(s) == 0)
        wait, assert(slice x(s) == -30 && slice y(s) == -40)""",
    "the overlay is hidden": """
        s := lookup slice(sl:obsolete overhead), wait, suspend overlay
        assert(get slice visible(s)), wait, assert(not(get slice visible(s)))""",
    "the backdrop is shown": """
        s := lookup slice(sl:backdrop), wait, show backdrop(0)
        assert(not(get slice visible(s))), wait, assert(get slice visible(s))""",
    "a hero that leaves the active party goes out of sight": """
        add hero(0), s := get hero slice(1), wait, swap by position(1, 9)
        assert(get slice visible(s)), wait, assert(not(get slice visible(s)))
        assert(slice x(s) == -999), assert(parent slice(s) == lookup slice(sl:reserve))""",
    "a flying vehicle hides the party and has a shadow": """
        force mount vehicle(1), s := lookup slice(sl:walkabout shadow, get npc slice(1))
        assert(not(get slice visible(s))), wait(30), assert(get slice visible(s))
        assert(not(get slice visible(get hero slice(0))))""",
    "walkers that share a layer are sorted again as they move": """
        write gmap(16, 2), s := get hero slice(0), wait, assert(slice child index(s) == 0)
        put hero(0, 0, 200), assert(slice child index(s) == 0)
        wait, assert(slice child index(s) == 2)""",
    "on a map that wraps a walker is at its nearest copy": """
        write gmap(5, 1), set npc position(0, map width -- 1, 0), wait
        assert(slice x(get npc slice(0)) == -20)""",
    "a text box's text grows by a line": """
        show text box(1), wait, s := lookup slice(sl:textbox text), h := slice height(s)
        wait, assert(slice height(s) == h + 10)
        assert(slice width(lookup slice(sl:textbox choice0)) == 24)""",
    "what is hidden is neither sorted nor measured": """
        p := create container, a := create container, b := create text
        set parent(a, p), set parent(b, p), set slice y(a, 5), set child autosort(p, autosort:y)
        set slice visible(p, false), wait, assert(first child(p) == a && slice height(b) == 0)
        set slice visible(p, true), wait, assert(first child(p) == b && slice height(b) == 10)""",
    "nor is what is clipped away": """
        p := create container(0, 0), t := create text, set parent(t, p), put slice(p, 9, 9)
        set slice clipping(p, true), wait, assert(slice height(t) == 0)
        set slice width(p, 5), set slice height(p, 5), wait, assert(slice height(t) == 10)""",
    "a hidden sprite does not dissolve": """
        s := load hero sprite(0), dissolve sprite(s, 0, 2), set slice visible(s, false)
        wait(9), assert(sprite is dissolving(s))
        set slice visible(s, true), wait(3), assert(not(sprite is dissolving(s)))""",
}


def furnish(game):
    game.vehicles[1].elevation = 30


@pytest.mark.parametrize("body", CASES.values(), ids=CASES)
def test_drawing(body):
    check(body, WORLD, data=furnish)
