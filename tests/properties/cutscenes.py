"""A Hypothesis strategy for short games of nested branches that all contend for one thing.

The rules on claims, the floor, skipping and maps need several scripts to meet, as in `scenes`.
"""

from itertools import count, product

from hypothesis import strategies as st

from tests.properties import tree
from tests.properties.tree import Assign, Call, Do, Finally, NewScript, Scope

_TICKS = 24
_WAIT, _READ, _BLOCK = Call("wait", (1,)), Call("wait for text box"), Call("blocking script")
_SUSPEND, _RESUME = Call("suspend player"), Call("resume player")
_SUSPENDED = Call("read general", (tree.WORD_OF_SUSPENSIONS,))
_WAITS = [(_WAIT,), (Call("wait", (2,)),), (Call("wait", (4,)),)]
_KILLS = [(Call("kill script", each),) for each in product(("h0", "h1"), (0, 1))]
_SHOWS = [(Call("show text box", (box,)),) for box in (1, 2, 3)]
_TALK = [*_SHOWS, *((*show, _READ) for show in _SHOWS), (_READ,)]
_WALKS = [(Call("walk npc", (npc, "right", 1)), Call("wait for npc", (npc,))) for npc in (0, 1)]
_PAUSES = [
    (Call(f"{verb} script", (handle, all)),)
    for verb in ("pause", "resume")
    for handle, all in (("h0", 1), ("h1", 0))
]
_TRAVEL = [(Call("use door", (0,)),), *((Call("teleport to map", (it, 3, 3)),) for it in (0, 1))]

#: For each theme: what is traced after every deed, the deeds, and the deeds of a `finally`.
THEMES = {
    "killing": (0, [*_KILLS, (Call("exit thread"),)], [*_KILLS, (Call("exit thread"),)]),
    "pausing": (
        0,
        [*_PAUSES, (Call("pause all scripts"), _WAIT, Call("resume all scripts"))],
        _PAUSES,
    ),
    "blocking": (0, [(_BLOCK,), (Call("s1", (0, 0)),), (Call("s1", (0, 0)),), _KILLS[0]], _KILLS),
    "ordering": (
        Call("next script", ("h0",)),
        [
            *(
                (Call(f"move script {where}", pair),)
                for where in ("before", "after")
                for pair in (("h0", "h1"), ("h1", "h0"))
            ),
            (Call("wait for child scripts", (0,)),),
            (Call("wait for script", ("h0",)),),
        ],
        [()],
    ),
    "claiming": (
        _SUSPENDED,
        [*[(_SUSPEND,), (_SUSPEND,), (_RESUME,)] * 3, *_KILLS, (Call("exit thread"),), (_BLOCK,)],
        [(_RESUME,), (_RESUME,), (_SUSPEND,), (NewScript((_WAIT, _RESUME)),)],
    ),
    "talking": (Call("current text box"), [*_TALK, (Call("advance text box"),), _KILLS[0]], _SHOWS),
    "skipping": (Call("current text box"), _TALK + _WALKS, _SHOWS),
    "leaving": (
        Call("current map"),
        [*[(Call("this map only"),)] * 3, *_TRAVEL, (_BLOCK,), (_SUSPEND,)],
        [(Call("say", (0, _SUSPENDED)),)],
    ),
}


@st.composite
def cutscenes(draw, theme):
    """A `tree.Program` in which `main` and two children draw their deeds from one theme."""
    watched, deeds, chores = THEMES[theme]
    forms = [
        "together",
        "first of",
        "new script",
        "finally",
        *["skippable"] * 3 * (theme == "skipping"),
    ]
    numbers = count(1)

    def pick(options):
        return options[draw(st.integers(0, len(options) - 1))]

    def said(value=watched):
        return Call("say", (next(numbers), value))

    def step(depth):
        form = pick(["deed", "wait", "deed", "deed", *(forms if depth < 2 else ["finally"])])
        if form in ("deed", "wait"):
            return (*pick(deeds if form == "deed" else _WAITS), said())
        if form == "finally":
            return (Finally((said(), *pick(chores), said())),)
        if form == "new script":
            return NewScript(body(depth + 1)), said()
        branches = [Do(body(depth + 1)) for _ in range(1 if form == "skippable" else 2)]
        return Assign("x", ":=", Scope(form, tuple(branches))), said("x"), said()

    def body(depth):
        return tuple(each for _ in range(pick([2, 1, 3])) for each in step(depth))

    def ticks():
        return tuple(sorted(draw(st.sets(st.integers(1, _TICKS), min_size=2, max_size=6))))

    starts = [Assign(handle, ":=", NewScript(body(0))) for handle in ("h0", "h1")]
    autorun = (Call("this map only"), Finally((said(),)), said(), Call("wait", (9,)))
    return tree.Program(
        (
            tree.Script("main", (*starts, *body(1), Call("wait", (9,)), said()), ("x",)),
            tree.Script("s1", (_BLOCK, *pick(_WAITS), said())),
            tree.Script("s2", (said(),)),
            tree.Script("s3", autorun),
        ),
        maps=(tree.Map(autorun="s3" if theme == "leaving" else None), tree.Map()),
        boxes=(tree.Box(), tree.Box(after=3), tree.Box(after="s2")),
        bits={34: draw(st.booleans()), 110: theme == "leaving" and draw(st.booleans())},
        presses=ticks(),
        cancels=ticks() if theme == "skipping" else (),
        ticks=_TICKS,
    )
