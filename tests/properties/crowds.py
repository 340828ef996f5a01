"""A Hypothesis strategy for games in which a few scripts get in one another's way at once.

Rules that need two or three things to happen in one tick are seldom met in `programs`.
"""

from hypothesis import strategies as st

from tests.properties import tree
from tests.properties.tree import Assign, Call, NewScript

_WAIT, _READ = Call("wait", (1,)), Call("wait for text box")
_WANTS = [
    *((Call("show text box", (box,)), *then) for box in (1, 2) for then in ([], [_READ])),
    (Call("advance text box"),),
    (Call("say", (0, Call("fight formation", (0,)))),),
    *((Call("teleport to map", (map, 3, 3)),) for map in (0, 1)),
    (Call("use door", (0,)),),
    (Call("use npc", (0,)),),
]
_WAITS = [(_WAIT,), (Call("wait", (2,)),), (Call("blocking script"),)]
_FAMILY = [(NewScript((Call("wait", (4,)), Call("say", (0, 0)))),)]
_MEDDLING = [
    deed
    for handle in tree.HANDLES
    for deed in [
        (Call("pause script", (handle,)),),
        (Call("pause script", (handle,)), _WAIT, Call("resume script", (handle,))),
        (Call("kill script", (handle, 1)),),
    ]
]
_MAP = tree.Map(npcs=(tree.Npc(box=2),))


@st.composite
def crowds(draw):
    """A `tree.Program`."""

    def body(number, deeds):
        blocks = draw(st.booleans()) and draw(st.booleans())
        statements = [Call("blocking script")] * blocks
        for deed in draw(st.lists(st.sampled_from(deeds), min_size=1, max_size=3)):
            statements += [*deed, Call("say", (number, Call("current text box")))]
        return tuple(statements)

    deeds = _WANTS + _WAITS + _FAMILY * 2
    starts = [
        Assign(handle, ":=", NewScript(body(number, deeds)))
        for number, handle in enumerate(tree.HANDLES, 1)
    ]
    meddling = body(4, _MEDDLING + _WAITS) + body(5, deeds + _MEDDLING)
    return tree.Program(
        (tree.Script("main", (*starts, *meddling)), tree.Script("s1", (Call("say", (6, 0)),))),
        maps=(_MAP, _MAP),
        boxes=(tree.Box(), tree.Box()),
        game_over="s1",
        bits={34: draw(st.booleans()), 110: draw(st.sampled_from([False, False, False, True]))},
        presses=tuple(range(0, tree.Program.ticks, 2)),
        battles=tuple(draw(st.lists(st.sampled_from(["lose", "win"]), min_size=2, max_size=2))),
    )
