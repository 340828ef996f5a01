"""A cycle of waits gets one warning as it closes, and nothing else gets any (rule 4.4)."""

import re
from itertools import pairwise
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.support import play

#: The line of script 0. Each of the others is on the next.
FIRST_LINE = 4


class Member(NamedTuple):
    """A script that sleeps until `tick`, may then turn blocking, and then waits for good."""

    parent: int | None
    tick: int
    blocking: bool
    #: Another script's number, "children", "descendants" or "nobody".
    awaits: int | str


@st.composite
def casts(draw):
    numbers = range(draw(st.integers(2, 5)))
    cast = []
    for me, tick in enumerate(draw(st.permutations(numbers))):
        parent = draw(st.integers(0, me - 1)) if me else None
        others = [each for each in numbers if each != me]
        awaits = draw(st.sampled_from(["children", "descendants", *others, "nobody"]))
        cast.append(Member(parent, tick + 1, draw(st.booleans()), awaits))
    return cast


def script(cast, me):
    member = cast[me]
    starts = [f"new script(s{each})" for each in offspring(cast, me, descendants=False)]
    wait = {
        "children": "wait for child scripts",
        "descendants": "wait for child scripts(true)",
        "nobody": "wait(99)",
    }.get(member.awaits, f"wait for script(read global(10 + {member.awaits}))")
    steps = [f"write global(10 + {me}, current script)", *starts, f"wait({member.tick})"]
    steps += ["blocking script"] * member.blocking
    return f"script, s{me} ({', '.join(steps)}, {wait}, wait(99))"


def offspring(cast, parent, descendants):
    for child, member in enumerate(cast):
        if member.parent == parent:
            yield child
            yield from offspring(cast, child, descendants) if descendants else ()


def who_awaits_whom(cast, tick):
    begun = sorted((member.tick, me) for me, member in enumerate(cast) if member.tick <= tick)
    stack = [me for _, me in begun if cast[me].blocking]
    pairs = {(held, stack[-1]) for held in stack[:-1]}
    for _, me in begun:
        if isinstance(awaits := cast[me].awaits, int):
            pairs.add((me, awaits))
        elif awaits != "nobody":
            pairs |= {(me, child) for child in offspring(cast, me, awaits == "descendants")}
    return pairs


def is_in_a_cycle(me, pairs):
    reached = set()
    for _ in pairs:
        reached |= {other for one, other in pairs if one == me or one in reached}
    return me in reached


@settings(max_examples=settings().max_examples // 2)
@given(casts())
def test_a_cycle_gets_one_error_that_names_its_scripts_and_their_lines(cast):
    rest = "\n".join(script(cast, me) for me in range(len(cast)))
    run = play("new script(s0)", rest=rest, ticks=len(cast) + 2, faults=True)
    closing = [
        member.tick
        for me, member in enumerate(cast)
        if is_in_a_cycle(me, who_awaits_whom(cast, member.tick))
    ]
    errors = [(fault.tick, fault.code, fault.is_error, fault.count) for fault in run.faults]
    assert errors == [(tick, "deadlock", True, 1) for tick in sorted(closing)]
    for fault in run.faults:
        named = re.findall(r"s(\d) #\d \(.*?main\.hss:(\d+)\)", fault.message)
        cycle = [int(me) for me, _ in named]
        assert [int(line) - FIRST_LINE for _, line in named] == cycle
        assert set(pairwise([*cycle, cycle[0]])) <= who_awaits_whom(cast, fault.tick)
