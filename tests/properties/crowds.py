"""Hypothesis strategies for games in which a few scripts get in one another's way at once.

Rules that need two or three things to happen in one tick are seldom met in `programs`.
"""

from hypothesis import strategies as st

from tests.properties import tree
from tests.properties.tree import Assign, Call, Id, NewScript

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
_ENDINGS = [
    *((Call("load from slot", (slot,)),) for slot in (1, 2, 1, 2)),
    *((Call("reset game", (argument,)),) for argument in (1, 2)),
    (Call("game over"),),
]
_BITS = [(Call("write general", (tree.WORD_OF_THE_BITS, both << 14)),) for both in range(4)]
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


@st.composite
def endings(draw):
    """A `tree.Program` whose scripts end, reset or load the game while others are busy."""
    by_id = (Call("new script by id", (Id("s1"), 7, Assign("g1", "+=", 1))),)
    others = [*_WANTS, *_WAITS, *_BITS, by_id, (Call("pause script triggers"),)]

    def body(number):
        deeds = draw(st.lists(st.sampled_from(others), max_size=2))
        deeds += draw(st.lists(st.sampled_from(_ENDINGS), max_size=1))
        said = Call("say", (number, Call("current script")))
        return (said, *(statement for deed in deeds for statement in (*deed, said)))

    saving = [
        each for slot in (1, 2) for each in (Assign("g0", "+=", 1), Call("save in slot", (slot,)))
    ]
    greeting = (Call("say", ("a", "b")), Call("say", ("g0", Call("current script"))))
    crowd = (*(NewScript(body(number)) for number in (1, 2, 3)), *body(4), _WAIT, *greeting)
    bits = st.fixed_dictionaries({}, optional=dict.fromkeys((34, 110, 111), st.booleans()))
    return tree.Program(
        (
            tree.Script("main", (*greeting, *saving, *crowd)),
            tree.Script("s1", (*greeting, _WAIT, *greeting)),
        ),
        maps=(_MAP, _MAP),
        boxes=(tree.Box(), tree.Box()),
        load_game="s1",
        bits=draw(bits),
        presses=tuple(range(0, 10, 2)),
        battles=(draw(st.sampled_from(["win", "lose"])),),
        ticks=10,
    )
