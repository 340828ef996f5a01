"""Keeps a lowered game's calls within the engine's own stack.

The scheduler uses some of the engine's 128 frames, and a child's first run lies on top of its
parent's calls. So a script under which calls can pile up checks how full the stack is, and may
stop, to begin again from the bottom. runtime/frames.hss has the other limits.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from hspeak.language.compiler.symbols import ScriptSymbol

#: How many frames may be taken between one check and the next.
TALLEST = 48

Callees = Mapping[ScriptSymbol, Collection[ScriptSymbol]]


def needing_checks(callees: Callees, by_any_id: Collection[ScriptSymbol]) -> set[ScriptSymbol]:
    """`by_any_id` are the scripts that work out the id of one to call, and so might call any."""
    order = TopologicalSorter(callees)
    # What is left out is whatever can reach a circle of calls.
    with suppress(CycleError):
        order.prepare()
    heights: dict[ScriptSymbol, int] = {}
    checking = set(by_any_id)
    while ready := order.get_ready():
        for script in ready:
            # A call by id takes two frames.
            height = 2 + max((heights[each] for each in callees[script]), default=0)
            if height > TALLEST or script in checking:
                checking.add(script)
                height = 0
            heights[script] = height
        order.done(*ready)
    return checking | (callees.keys() - heights.keys())
