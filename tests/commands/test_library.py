"""The library's scripts do what the engine's manual says of them."""

from tests.commands.support import table_test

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
        "autosave uses the last slot, and otherwise asks": """
            assert(autosave == 0), set last save slot(3), assert(not(save slot used(3)))
            assert(autosave == 3), assert(save slot used(3))""",
    }
)
