"""The commands for slices."""

from compat.data.slices import CONTAINER, TEXT, BoxStyle, SlicePlan, SpriteSet
from tests.commands.support import table_test

KINDS = {
    "slice is container": ("create container(3, 4)", "container"),
    "slice is rect": ("create rect(3, 4)", "rect"),
    "slice is grid": ("create grid(3, 4)", "grid"),
    "slice is ellipse": ("create ellipse(3, 4)", "ellipse"),
    "slice is select": ("create select(3, 4)", "select"),
    "slice is scroll": ("create scroll(3, 4)", "scroll"),
    "slice is panel": ("create panel(3, 4)", "panel"),
    "slice is line": ("create line(3, 4)", "line"),
    "slice is text": ("create text", "text"),
    "slice is sprite": ("load hero sprite(0)", "sprite"),
    "slice is map layer": ("lookup slice(sl:map layer 0)", "map"),
}

test_kinds = table_test(
    {
        test: f"""
            s := {maker}, assert(slice type(s) == slicetype:{kind})
            assert({test}(s) == 1), assert({test}(sprite layer) == 0)
            """
        + "assert(slice width(s) == 3 && slice height(s) == 4)" * maker.endswith("(3, 4)")
        for test, (maker, kind) in KINDS.items()
    }
)

#: A setter, its getter, the kind of slice, the value at first, another, and one that is refused.
SETTINGS = [
    ("set horiz align", "get horiz align", "container", 0, 2, 3),
    ("set vert align", "get vert align", "container", 0, 1, -1),
    ("set horiz anchor", "get horiz anchor", "container", 0, 1, 3),
    ("set vert anchor", "get vert anchor", "container", 0, 2, 3),
    ("set top padding", "get top padding", "container", 0, -5, None),
    ("set left padding", "get left padding", "container", 0, 6, None),
    ("set bottom padding", "get bottom padding", "container", 0, 7, None),
    ("set right padding", "get right padding", "container", 0, 8, None),
    ("set sort order", "get sort order", "container", 0, -9, None),
    ("set slice clipping", "get slice clipping", "container", 0, 1, None),
    ("set child autosort", "get child autosort", "container", 0, 5, 6),
    ("set slice lookup", "get slice lookup", "container", 0, 12, -1),
    ("set slice visible", "get slice visible", "container", 1, 0, None),
    ("set sprite visible", "get slice visible", "container", 1, 0, None),
    ("set slice x", "slice x", "container", 0, -3, None),
    ("set slice y", "slice y", "container", 0, 4, None),
    ("set slice width", "slice width", "container", 0, 5, None),
    ("set slice height", "slice height", "container", 0, 6, None),
    ("set slice velocity x", "get slice velocity x", "container", 0, 7, None),
    ("set slice velocity y", "get slice velocity y", "container", 0, -8, None),
    ("fill parent", "is filling parent", "container", 0, 1, None),
    ("set rect style", "get rect style", "rect", 0, 14, 15),
    ("set rect border", "get rect border", "rect", 0, -2, -99),
    ("set rect trans", "get rect trans", "rect", 0, 3, 4),
    ("set rect fuzzy zoom", "get rect fuzzy zoom", "rect", 1, 4, 0),
    ("set rect stationary pattern", "get rect stationary pattern", "rect", 0, 1, None),
    ("set text color", "get text color", "text", 0, -54, -55),
    ("set text bg", "get text bg", "text", 0, 255, 256),
    ("set outline", "get outline", "text", 0, 1, None),
    ("set wrap", "get wrap", "text", 0, 1, None),
    ("set ellipse border col", "get ellipse border col", "ellipse", 0, 9, 256),
    ("set ellipse fill col", "get ellipse fill col", "ellipse", 0, -2, 256),
    ("set line color", "get line color", "line", 0, 17, 256),
    ("set grid columns", "get grid columns", "grid", 1, 3, None),
    ("set grid rows", "get grid rows", "grid", 1, 4, None),
    ("show grid", "grid is shown", "grid", 0, 1, None),
    ("set select slice index", "get select slice index", "select", 0, 7, None),
    ("set scroll bar style", "get scroll bar style", "scroll", 0, 14, 15),
    ("set scroll check depth", "get scroll check depth", "scroll", 0, 2, None),
    ("set panel is vertical", "get panel is vertical", "panel", 0, 1, None),
    ("set panel primary index", "get panel primary index", "panel", 0, 1, 2),
    ("set panel percent", "get panel percent as int", "panel", 50, 29, None),
    ("set panel pixels", "get panel pixels", "panel", 0, 11, None),
    ("set panel padding", "get panel padding", "panel", 0, 12, None),
    ("set sprite trans", "get sprite trans", "sprite", 1, 0, None),
    ("horiz flip sprite", "sprite is horiz flipped", "sprite", 0, 1, None),
    ("vert flip sprite", "sprite is vert flipped", "sprite", 0, 1, None),
    ("set sprite palette", "get sprite palette", "sprite", -1, 6, None),
    ("set sprite set number", "get sprite set number", "sprite", 0, 5, None),
    ("set sprite frame", "get sprite frame", "sprite", 0, 7, None),
    ("set blending enabled", "get blending enabled", "sprite", 0, 1, None),
    ("set opacity", "get opacity", "sprite", 100, 35, None),
    ("set blend mode", "get blend mode", "sprite", 0, 2, 3),
]


def setting(setter, getter, kind, first, other, refused):
    return f"""
        s := {"load hero sprite(0)" if kind == "sprite" else f"create {kind}"}
        assert({getter}(s) == {first}), {setter}(s, {other})
        {"" if refused is None else f"{setter}(s, {refused})  # error"}
        assert({getter}(s) == {other})
        {"" if kind == "container" else f"{setter}(create container, {other})  # error"}"""


test_settings = table_test({each[0]: setting(*each) for each in SETTINGS})

#: In the order of their types, with their sizes and numbers of frames.
SPRITES = [
    ("load hero sprite", "replace hero sprite", 32, 40, 8),
    ("load small enemy sprite", "replace small enemy sprite", 34, 34, 1),
    ("load medium enemy sprite", "replace medium enemy sprite", 50, 50, 1),
    ("load large enemy sprite", "replace large enemy sprite", 80, 80, 1),
    ("load walkabout sprite", "replace walkabout sprite", 20, 20, 8),
    ("load weapon sprite", "replace weapon sprite", 24, 24, 2),
    ("load attack sprite", "replace attack sprite", 50, 50, 3),
    ("load border sprite", "replace border sprite", 16, 16, 16),
    ("load portrait sprite", "replace portrait sprite", 50, 50, 1),
    ("load backdrop sprite", "replace backdrop sprite", 320, 200, 1),
]


def sprite(type, load, replace, width, height, frames):
    # To ask for a backdrop's palette is a warning.
    painted, given = (1, "") if "backdrop" in load else ("get sprite palette(s) == 4", ", 4")
    is_so = f"""
        assert(get sprite type(s) == {type}), assert(get sprite set number(s) == 2)
        assert({painted}), assert(sprite frame count(s) == {frames})
        assert(slice width(s) == {width} && slice height(s) == {height})"""
    return f"""
        s := {load}(2{given}), assert(parent slice(s) == sprite layer)
        {is_so}
        s := load sprite({(type + 1) % 9}, 0), {replace}(s, 2{given})
        {replace}(s, -1)  # error
        {is_so}
        assert({load}(-1) == 0)  # error"""


test_sprites = table_test({each[0]: sprite(type, *each) for type, each in enumerate(SPRITES)})

FAMILY = """
    p := create container(100, 60), put slice(p, 10, 20)
    a := create container(8, 6), b := create container(8, 6), c := create container(8, 6)
    set parent(a, p), set parent(b, p), set parent(c, p)
"""
BOX = "s := create container(10, 20), put slice(s, 30, 40)\n"

test_tree = table_test(
    {
        "children are found in order": f"""{FAMILY}
            assert(first child(p) == a), assert(last child(p) == c), assert(child count(p) == 3)
            assert(next sibling(a) == b), assert(previous sibling(c) == b)
            assert(previous sibling(a) == 0 && last child(a) == 0), assert(parent slice(b) == p)
            assert(slice child(p, 1) == b), assert(slice child index(c) == 2)
            assert(slice child(p, 3) == 0 && slice child(p, -1) == 0)""",
        "parentage goes all the way up": f"""{FAMILY}
            assert(check parentage(a, sprite layer) == 1), assert(check parentage(p, a) == 0)
            assert(check parentage(a, a) == 0)""",
        "slices are moved among their siblings": f"""{FAMILY}
            slice to front(a), assert(last child(p) == a)
            slice to back(c), assert(first child(p) == c)
            move slice below(a, b), assert(slice child(p, 1) == a)
            move slice above(c, a), assert(slice child(p, 1) == c)
            move slice below(a, a)  # error
            move slice below(a, p), assert(next sibling(a) == p)""",
        "sorting by order wipes the orders, unless it is told not to": f"""{FAMILY}
            set sort order(a, 5), sort children(p, false)
            assert(last child(p) == a), assert(get sort order(a) == 5)
            set sort order(c, -1), sort children(p)
            assert(first child(p) == c), assert(get sort order(a) == 0)
            set slice y(c, 1), y sort children(p), assert(last child(p) == c)""",
        "a search goes through the tree, parents first": f"""{FAMILY}
            set parent(b, a), set slice lookup(b, 7), set slice lookup(c, 7)
            assert(lookup slice(7) == b), assert(lookup next slice(7, 0, p) == b)
            assert(lookup next slice(7, b, p) == c), assert(lookup next slice(7, b, a) == 0)
            assert(next slice in tree(0, p) == p), assert(next slice in tree(a, p) == b)
            assert(next slice in tree(a, p, false) == c), assert(next slice in tree(c, p) == 0)""",
        "the engine's lookup codes are fixed": """
            set slice lookup(sprite layer, 3)  # error
            assert(get slice lookup(sprite layer) == sl:script layer)
            get slice lookup name(1, 77), assert(string equal(1, $0="Lookup77"))""",
        "only a sprite can be freed or put as a sprite": f"""{BOX}
            free sprite(s)  # error
            put sprite(s, 1, 2)  # error
            assert(slice is valid(s) && slice x(s) == 30), free slice(s)
            t := load hero sprite(0), put sprite(t, 1, 2), assert(slice x(t) + slice y(t) == 3)
            free sprite(t), assert(not(slice is valid(s) || slice is valid(t)))""",
        "a clone is a copy": f"""{FAMILY}
            assert(child count(clone slice(p)) == 3), assert(child count(clone slice(p, 0)) == 0)
            s := load weapon sprite(3), vert flip sprite(s), t := clone sprite(s)
            assert(t <> s && get sprite set number(t) == 3 && sprite is vert flipped(t))""",
    }
)

test_places = table_test(
    {
        "each alignment, anchor and padding acts on its own side": f"""{FAMILY}
            set left padding(p, 1), set top padding(p, 2)
            set right padding(p, 4), set bottom padding(p, 8)
            assert(slice screen x(a) == 11), assert(slice screen y(a) == 22)
            set horiz align(a, edge:right), assert(slice screen x(a) == 106)
            set vert align(a, edge:bottom), assert(slice screen y(a) == 72)
            set horiz anchor(a, edge:center), assert(slice edge x(a, edge:left) == -4)
            set vert anchor(a, edge:bottom), assert(slice edge y(a, edge:top) == -6)""",
        "an edge is put in place whatever the anchor": f"""{BOX}
            assert(slice edge x(s, edge:right) == 40), assert(slice edge y(s, edge:middle) == 50)
            set horiz anchor(s, edge:center), set slice edge x(s, edge:right, 100)
            set slice edge y(s, edge:bottom, 100)
            assert(slice x(s) == 95), assert(slice y(s) == 80)
            set slice edge y(s, 3, 0)  # error""",
        "a velocity lasts for its ticks": f"""{BOX}
            set slice velocity(s, 2, -3, 2), assert(slice is moving(s))
            assert(get slice velocity x(s) == 2), assert(get slice velocity y(s) == -3)
            wait(4), assert(slice x(s) == 34), assert(slice y(s) == 34)
            set slice velocity(s, 1, 1), wait, stop slice(s), wait(2), assert(slice x(s) == 35)""",
        "a move can be waited for": f"""{BOX}
            move slice to(s, 0, 10, 3), wait for slice(s), assert(slice x(s) + slice y(s) == 10)
            move slice by(s, 5, 5, 2), wait for slice(s), assert(slice y(s) == 15)""",
        "a slice's far edges are outside it": f"""{BOX}
            assert(slice collide point(s, 30, 40) == 1 && slice collide point(s, 39, 59) == 1)
            assert(not(slice collide point(s, 40, 50) || slice collide point(s, 35, 60)))
            t := create container(5, 5), put slice(t, 39, 36), assert(slice collide(s, t) == 1)
            assert(slice contains(s, t) == 0), put slice(t, 35, 55), assert(slice contains(s, t))
            put slice(t, 40, 40), assert(slice collide(s, t) == 0)""",
        "a slice of no size collides only inside another": f"""{BOX}
            t := create container, put slice(t, 35, 45), assert(slice collide(s, t) == 1)
            put slice(t, 30, 45), assert(slice collide(s, t) == 0)""",
        "a slice is clamped inside another, at the top left if it is too big": f"""{BOX}
            t := create container(4, 30), put slice(t, 90, 0), clamp slice(t, s)
            assert(slice x(t) == 36), assert(slice y(t) == 40)""",
        "colliding slices are counted and picked": f"""{FAMILY}
            put slice(b, 7, 5), put slice(c, 8, 0), d := create container(2, 2), set parent(d, c)
            put slice(d, -1, 0), assert(find colliding slice(p, a, get count) == 2)
            assert(find colliding slice(p, a, 0) == b), assert(find colliding slice(p, a, 1) == d)
            assert(find colliding slice(p, a, get count, false) == 1)
            set slice visible(b, off), assert(find colliding slice(p, a, 0, true, true) == d)
            set slice clipping(c), assert(find colliding slice(p, a, get count) == 1)
            assert(slice at pixel(p, 19, 21) == c)""",
        "scrolling moves all the children": f"""{FAMILY}
            put slice(c, 0, 70), scroll to child(p, c), assert(slice y(a) == -16)""",
        "a wall stops a slice": f"""{BOX}
            write pass block(2, 2, west wall), put camera(0, 0), put slice(s, 25, 40)
            assert(move slice with wallchecking(s, 9, 0)), assert(slice x(s) == 30)""",
        "a panel's settings share out its room": """
            p := create panel(100, 60), a := create container, b := create container
            set parent(a, p), set parent(b, p), set panel percent(p, 0), set panel pixels(p, 15)
            set panel padding(p, 4), assert(slice screen x(b) == 19)
            set panel is vertical(p), assert(slice screen x(b) == 0 && slice screen y(b) == 19)
            set panel primary index(p, 1), assert(slice screen y(b) == 45)""",
        "a grid's rows and columns place its children": f"""{FAMILY}
            g := create grid(60, 40), set parent(a, g), set parent(b, g), set parent(c, g)
            set grid columns(g, 2), set grid rows(g, 4)
            assert(slice screen x(b) == 30), assert(slice screen y(c) == 10)""",
    }
)


def furnish(game):
    game.slices.box_styles(0)[2] = BoxStyle(background=21, edge=22, border=4)
    game.slices.sprite_set = lambda type, number: SpriteSet(20, 20, 8 - number, palette=number + 5)
    plans = [SlicePlan(-1, CONTAINER, {"x": 9}, "", ()), SlicePlan(0, TEXT, {}, "Hi", ())]
    game.slices.collection = lambda number: plans if number == 3 else []


test_looks = table_test(
    {
        "a box style's colours and border can be read": """
            assert(get box style color(2) == 21), assert(get box style edge color(2) == 22)
            assert(get box style border(2) == 3)""",
        "a style sets a rect's colours and border, and changing one ends the style": """
            s := create rect(5, 5), set rect style(s, 2)
            assert(get rect bgcol(s) == 21), assert(get rect fgcol(s) == 22)
            assert(get rect border(s) == 2), assert(get rect raw border(s) == 3)
            set rect bgcol(s, 7), assert(get rect bgcol(s) == 7), assert(get rect style(s) == -1)
            set rect style(s, 2), set rect fgcol(s, -3), assert(get rect style(s) == -1)
            set rect fgcol(s, 256)  # error
            assert(get rect fgcol(s) == -3), assert(get rect bgcol(s) == 21)""",
        "a raw border lasts until a border or any style is set": """
            s := create rect(5, 5, 2), set rect raw border(s, 6), assert(get rect style(s) == -1)
            assert(get rect raw border(s) == 6), assert(get rect border(s) == border:raw)
            set rect raw border(s, border:none), assert(get rect border(s) == border:none)
            set rect raw border(s, 6), set rect style(s, -1)
            assert(get rect border(s) == border:none)""",
        "fuzziness and opacity are one number": """
            s := create rect(5, 5), assert(get rect opacity(s) == 100)
            set rect fuzziness(s, 30), assert(get rect trans(s) == trans:fuzzy)
            assert(get rect opacity(s) == 30)
            set rect opacity(s, 70), assert(get rect trans(s) == trans:blend)
            assert(get rect fuzziness(s) == 70)
            set rect opacity(s, -4), assert(get rect trans(s) == trans:hollow)
            assert(get rect fuzziness(s) == 0)
            set rect fuzziness(s, 101), assert(get rect trans(s) == trans:solid)
            set rect trans(s, trans:fuzzy), assert(get rect fuzziness(s) == 50)""",
        "ellipses and lines are made with their colours": """
            s := create ellipse(5, 5, 8, 9), assert(get line color(create line(1, 1, -2)) == -2)
            assert(get ellipse border col(s) == 8), assert(get ellipse fill col(s) == 9)
            assert(create line(1, 1, 256) == 0)  # error""",
        "codes are filled in throughout a tree": """
            p := create container, t := create text, set parent(t, p), write global(5, 42)
            set slice text(t, $1="${V5}!"), get slice text(2, t), assert(string equal(1, 2))
            assert(expand strings in slices(p) == p)
            get slice text(2, t), assert(string equal(2, $0="42!"))""",
        "a collection is loaded onto the sprite layer": """
            s := load slice collection(3), assert(parent slice(s) == sprite layer)
            assert(slice x(s) == 9), assert(slice is text(first child(s)))""",
        "another sprite set keeps the frame if it has it": """
            s := load walkabout sprite(0), set sprite frame(s, 6), set sprite set number(s, 1)
            assert(get sprite frame(s) == 6), assert(get sprite default pal(s) == 6)
            set sprite set number(s, 4), assert(get sprite frame(s) == 3)
            assert(get sprite type(create text) == -1)""",
        "the two flips are separate": """
            s := load hero sprite(0), horiz flip sprite(s, 5)
            assert(sprite is horiz flipped(s) == 1), assert(sprite is vert flipped(s) == 0)""",
        "blending is turned on by its settings, and hides them when it is off": """
            s := load hero sprite(0), set opacity(s, 100), assert(not(get blending enabled(s)))
            set opacity(s, -5), assert(get blending enabled(s) && get opacity(s) == 0)
            set blend mode(s, blend:add), set blending enabled(s, off)
            assert(get opacity(s) == 100), assert(get blend mode(s) == blend:normal)""",
        "a dissolve ends, or is cancelled": """
            s := load hero sprite(0), dissolve sprite(s, 0, 3), assert(sprite is dissolving(s))
            wait for dissolve(s), assert(not(sprite is dissolving(s)))
            dissolve sprite(s, 0, 50), cancel dissolve(s), assert(not(sprite is dissolving(s)))""",
        "a walker's slice leads back to it": """
            add hero(0), swap by position(1, 3), s := get hero slice(1)
            assert(get hero slice by slot(3) == s), assert(npc reference from slice(s) == 0)
            assert(hero rank from slice(s) == 1), assert(hero slot from slice(s) == 3)
            n := create npc(0), s := get npc slice(n), assert(npc reference from slice(s) == n)
            assert(hero rank from slice(s) == -1), assert(hero slot from slice(s) == -1)""",
        "a hero in the reserve ranks after those in earlier slots": """
            add hero(0), swap by position(1, 9)
            assert(hero rank from slice(get hero slice by slot(9)) == 1)""",
    },
    data=furnish,
)


test_frames_and_filling = table_test(
    {
        "frames have ids, in groups": """
            s := load hero sprite(0), set sprite frame id(s, 101), assert(get sprite frame(s) == 3)
            assert(sprite frame group size(s) == 2), assert(sprite frame group size(s, 4) == 1)
            set sprite frame id(s, 301, true), assert(get sprite frame id(s) == 101)
            set sprite frame id(s, 301), assert(get sprite frame id(s) == 300)
            assert(find sprite frame id(s, 500) == 7), assert(find sprite frame id(s, 2) == -1)
            assert(sprite frame group size(load attack sprite(0)) == 3)""",
        "a slice fills its parent in the directions that it is given": """
            s := create container(5, 6), set fill parent(s, fill:horiz), wait
            assert(slice width(s) == 320), assert(slice height(s) == 6)
            set fill parent(s, fill:none), assert(get fill parent(s) == fill:none)
            set fill parent(s), assert(get fill parent(s) == fill:horiz)
            set fill parent(s, 5)  # error""",
        "a slice covers its children in the directions that it is given": """
            s := create container(5, 6), set parent(create container(30, 40), s)
            set cover children(s, cover:vert), wait, assert(get cover children(s) == cover:vert)
            assert(slice width(s) == 5), assert(slice height(s) == 40)""",
    }
)
