"""A Hypothesis strategy for short games in which every script does a few related things.

A rule that takes three particular commands to show is all but never met among all the commands.
"""

from itertools import permutations

from hypothesis import strategies as st

from tests.properties import tree
from tests.properties.tree import HANDLES, Assign, Call, Flow, NewScript

_TICKS = 12
_ME = Call("current script")
_BLOCK = Call("blocking script")
_WAIT, _SAY = Call("wait", (1,)), Call("say", (0, _ME))
_WAITS = [(_WAIT,), (Call("wait", (2,)),)]
_FIGHT = Call("say", (0, Call("fight formation", (0,))))
_SLEEPER = NewScript((Call("wait", (3,)), _SAY))


def _each(command, *more, handles=HANDLES):
    return [(Call(command, (handle, *more)),) for handle in handles]


#: The deeds of each kind of scene. A deed is a few statements.
THEMES = {
    "moving": [
        *(
            (Call(f"move script {where}", pair), _WAIT)
            for where in ("before", "after")
            for pair in permutations(HANDLES, 2)
        ),
        *_WAITS * 3,
    ],
    "joining": [
        *_each("wait for script", handles=(*HANDLES, _ME)),
        *_WAITS * 2,
        (Call("kill script", (_ME, 0)),),
        (Flow("exit returning", 0),),
    ],
    "descending": [
        *((NewScript((_SLEEPER, *then)),) for then in ((_SAY,), (_WAIT,)) * 2),
        *((Call("wait for child scripts", (descendants,)),) for descendants in (0, 1, 1)),
        *_each("kill script", 1),
        (_WAIT,),
    ],
    "pausing": [
        *_each("pause script"),
        *_each("resume script"),
        *_WAITS,
        (_BLOCK, _WAIT),
        (
            Assign("h2", ":=", NewScript((Call("say", (0, Assign("g0", "+=", 1))),), paused=True)),
            Call("say", (0, "g0")),
        ),
    ],
    "calling": [(Call("s1", (0, 0)),), (Call("s2", (0, 0)),), (_BLOCK,), *_WAITS],
    "leaving": [
        *((Call("walk npc", (npc, "right", 1)), Call("wait for npc", (npc,))) for npc in (0, 1)),
        *_each("kill script", 0),
        (Call("show text box", (1,)), Call("exit thread")),
        (_WAIT,),
    ],
    "typing": [(Call("wait for key", ("use key",)),), (_BLOCK,), (_WAIT,)],
    "triggering": [
        (Call("say", (0, Call("add hero", (0,)))),),
        (Call("use npc", (1,)),),
        (_FIGHT,),
        (_BLOCK,),
    ],
    "queuing": [
        (Call("teleport to map", (0, 3, 3)),),
        (_BLOCK, Call("use door", (0,))),
        (_BLOCK, _FIGHT),
        (_FIGHT,),
    ],
}


@st.composite
def scenes(draw, theme):
    """A `tree.Program` in which `main` and three children draw their deeds from one theme."""

    def body(number):
        deeds = draw(st.lists(st.sampled_from(THEMES[theme]), min_size=2, max_size=4))
        said = Call("say", (number, 0))
        return tuple(statement for deed in deeds for statement in (*deed, said))

    def triggered(number):
        opening = [_BLOCK] * draw(st.booleans())
        if theme == "calling":
            opening += [_WAIT, Call("s2", (0, 0)), _WAIT][: draw(st.integers(0, 5 - 2 * number))]
        return tree.Script(f"s{number}", (*opening, Call("say", (4 + number, "a"))))

    starts = [Assign(each, ":=", NewScript(body(number))) for number, each in enumerate(HANDLES, 1)]
    on_event = "s1" if theme == "triggering" else None
    on_key = "s1" if theme == "typing" else None
    # Using NPC 1 raises two triggers: its own, and that of its box.
    npcs = (tree.Npc(), tree.Npc("s1", box=2))
    outcomes = draw(st.permutations(["win", "flee", "win", "flee"]))
    return tree.Program(
        (tree.Script("main", (*starts, *body(4))), triggered(1), triggered(2)),
        maps=(tree.Map(after_battle=on_event, on_keypress=on_key, npcs=npcs),) * 2,
        boxes=(tree.Box(), tree.Box(instead_script="s2")),
        add_hero=on_event,
        bits={34: draw(st.booleans()), 110: theme == "triggering" and draw(st.booleans())},
        presses=tuple(range(0, _TICKS, 2)),
        battles=tuple(outcomes),
        ticks=_TICKS,
    )
