import pytest

from compat.world.slices import tree
from scheduler.limits import Limits
from tests.support import run_body
from tests.world.support import check, complaints

ONE_NPC = "[maps.0.npcs.0]\nat = [3, 4]\n[maps.1]\n"

CASES = {
    "anchors, alignment and padding place a child": """
        p := create container(100, 50), put slice(p, 10, 20), set padding(p, 5)
        c := create container(10, 10), set parent(c, p)
        realign slice(c, edge:right, edge:middle, edge:right, edge:top)
        assert(slice screen x(c) == 105), assert(slice screen y(c) == 45)
        assert(slice edge x(c, edge:left) == -10)
        assert(slice contains(p, c)), assert(slice at pixel(sprite layer, 100, 46, 1) == c)""",
    "filling takes effect when it is drawn": """
        p := create container(30, 40), c := create container, set parent(c, p), fill parent(c)
        assert(slice width(c) == 0), wait, assert(slice height(c) == 40)
        set slice width(p, 7), wait, assert(slice width(c) == 7)""",
    "a grid and a panel share out their room": """
        g := create grid(60, 40, 2, 3), p := create panel(100, 10), set panel percent(p, 30)
        i := 0, for (i, 0, 4) do (c := create container, set parent(c, g))
        assert(slice screen x(c) == 20), assert(slice screen y(c) == 20)
        set parent(first child(g), p), set parent(c, p), assert(slice screen x(c) == 30)
        """,
    "a select shows one child": """
        s := create select, a := create container, b := create container
        set parent(a, s), set parent(b, s), set selected child(s, b), wait
        assert(not(get slice visible(a))), assert(get slice visible(b))""",
    "sorting is stable, and can be automatic": """
        p := create container, a := create container, b := create container
        set parent(a, p), set parent(b, p), sort children(p), assert(first child(p) == a)
        set slice y(a, 5), set child autosort(p, autosort:y), wait, assert(first child(p) == b)""",
    "freeing takes the descendants, and handles are not reused": """
        p := create container, c := create text, set parent(c, p), free slice(p), free slice(p)
        assert(not(slice is valid(c))), assert(create container > c)""",
    "a clone has its own extra data, and goes below the original": """
        p := create rect(1, 2), set parent(create text, p), set slice extra(p, 0, 5)
        c := clone slice(p), set slice extra(c, 0, 6)
        assert(get slice extra(p, 0) == 5), assert(next sibling(c) == p)
        assert(slice is text(first text child(c)))""",
    "text takes its size from its lines": """
        t := create text, set slice text(t, $0="one two three")
        assert(slice width(t) == 104), set wrap(t), set slice width(t, 60)
        wait, assert(slice height(t) == 20)""",
    "a dissolve comes to an end": """
        s := load walkabout sprite(0), assert(sprite frame count(s) == 8)
        dissolve sprite(s, 0, 3), t := milliseconds, wait for dissolve(s)
        assert(milliseconds -- t == 4 * 55), assert(not(sprite is dissolving(s)))""",
    "an NPC's slice follows it, and goes with the map": """
        s := get npc slice(0), put npc(0, 31, 41), assert(slice x(s) == 31)
        assert(npc reference from slice(s) == npc reference(0))
        h := get hero slice(0), teleport to map(1, 2, 2)
        assert(not(slice is valid(s))), assert(slice y(h) == 40)""",
    "a moving slice stops at a wall, or slides along it": """
        write pass block(2, 0, west wall), put camera(0, 0)
        s := create container(10, 10)
        assert(move slice with wallchecking(s, 100, 0) == east wall), assert(slice x(s) == 30)
        move slice with wallchecking(s, 10, 8, 50), assert(slice y(s) == 4)""",
    "NPCs and zones have extra data too": """
        n := npc reference(0), append extra(n, 7), assert(npc extra(0, -1) == 7)
        z := get zone(4), insert extra(z, 0, 9), assert(find extra(z, 9) == 0)
        assert(delete extra range(z, 0, 2) == 9), assert(extra length(z) == 2)""",
}


@pytest.mark.parametrize("body", CASES.values(), ids=CASES)
def test_slices(body):
    check(body, ONE_NPC)


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("slice x(5)", "5 is not a slice handle"),
        ("variable(s), s := create text, free slice(s), slice x(s)", "has been deleted"),
        ("free slice(sprite layer)", "belongs to the engine"),
        ("set sprite frame(create text, 1)", "needs a sprite slice, not a text"),
        ("variable(s), s := create text, set parent(s, s)", "inside itself"),
        ("get slice extra(create text, 3)", "no extra 3"),
    ],
)
def test_mistakes_are_named(body, says):
    (message,) = complaints(body)
    assert says in message


def test_a_very_deep_tree_needs_no_recursion():
    check("""
        p := create container, r := p, i := 0
        for (i, 1, 3000) do (c := create container, put slice(c, 1, 0), set parent(c, p), p := c)
        assert(slice screen x(p) == 3000), free slice(clone slice(r)), free slice(r)""")


def test_limits(monkeypatch):
    monkeypatch.setattr(tree, "MAX_SLICES", 8)
    body = """
        variable(i, s)
        for (i, 1, 9) do (s := create container, resize extra(s, 600), free slice(s))
        resize extra(create container, 600), resize extra(create container, 600)
        for (i, 1, 9) do (create container)"""
    assert complaints(body, limits=Limits(memory=8192)) == [
        "text, lists and extra data cannot take over 8,192 bytes in all",
        "there cannot be more than 8 slices at once",
    ]


def test_saves_keep_slices_if_the_game_asks():
    rest = """
        global variable(1, kept)
        plotscript, loaded (trace value(slice width(kept)))"""

    def data(game):
        game.saves_keep_slices, game.general[57] = True, game.trigger_for("loaded")

    body = "kept := create container(15, 1), save in slot(1), free slice(kept), load from slot(1)"
    assert run_body(body, rest=rest, data=data).traces == ["slice width(kept) = 15"]
