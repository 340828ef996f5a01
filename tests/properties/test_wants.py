"""No free thread's want is lost, overwritten or served twice."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tests.properties.programs import play
from tests.properties.tree import Box, Call, Map, NewScript, Npc, Program, Script

KINDS = ("box", "aside", "battle", "teleport", "door", "npc", "rest")
plans = st.lists(st.lists(st.sampled_from(KINDS), min_size=1, max_size=4), min_size=2, max_size=5)


def statements(kind, number):
    """Wants that can carry a number of their own do, and so can be told apart when served."""
    return {
        "box": [Call("show text box", (number,)), Call("wait for text box")],
        "aside": [Call("show text box", (number,)), Call("wait", (1,))],
        "battle": [Call("say", (number, Call("fight formation", (number,))))],
        "teleport": [Call("teleport to map", (number % 2, number, 0))],
        "door": [Call("use door", (0,))],
        "npc": [Call("use npc", (0,))],
        "rest": [Call("wait", (1,))],
    }[kind]


@given(plans, st.lists(st.sampled_from(["win", "flee"])), st.booleans(), st.booleans())
def test_each_want_is_served_once_or_reported_as_stale(plans, outcomes, immediate, no_waits):
    asked, children = [], []
    for plan in plans:
        numbered = list(enumerate(plan, len(asked) + 1))
        asked += numbered
        body = [each for number, kind in numbered for each in statements(kind, number)]
        children.append(NewScript(tuple(body)))
    program = Program(
        (Script("main", tuple(children)),),
        maps=(Map(npcs=(Npc(),)),) * 2,
        boxes=(Box(),) * len(asked),
        bits={34: immediate, 110: no_waits},
        presses=tuple(range(0, 300, 2)),
        battles=tuple(outcomes),
        ticks=300,
    )
    played = play(program)

    def numbers(kind):
        return [number for number, each in asked if each == kind]

    def details(kind, key):
        return [event.details[key] for event in played.events if event.kind == kind]

    assert not played.game.scheduler.scripts
    assert sorted(details("box", "box")) == sorted(numbers("box") + numbers("aside"))
    assert set(numbers("box")) <= set(details("box-closed", "box"))
    assert sorted(details("battle", "formation")) == numbers("battle")
    results = zip(details("battle", "formation"), details("battle", "outcome"), strict=True)
    assert set(played.traces) == {f"at = {at}, value = {int(how == 'win')}" for at, how in results}

    arrivals = list(zip(details("map", "x"), details("map", "y"), strict=True))[1:]
    assert sorted(x for x, y in arrivals if y == 0) == numbers("teleport")
    dropped = Counter(
        "door" if "door" in want else "npc" for want in details("dropped-want", "want")
    )
    assert arrivals.count((9, 9)) + dropped["door"] == len(numbers("door"))
    assert len(played.told("npc-used")) + dropped["npc"] == len(numbers("npc"))
    assert sum(fault.count for fault in played.faults) == dropped.total()
    if not no_waits:
        ticks = [tick for tick, _ in played.told("map")[1:]]
        assert len(set(ticks)) == len(ticks)
