"""Finds the objects and ended scripts that nothing can name any more, and lets go of them.

A handle is only a number, so any number that equals one counts as it. The search covers all that a
save holds, so a feature that saves its state needs to do nothing more to keep its handles good.
"""

import re
from array import array
from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

from compat.core.values import HeldRecord
from hspeak.api.handles import Handles
from hspeak.api.saving.contents import classes, world_of
from hspeak.language.compiler.garbage import collection_paused
from hspeak.targets.python.thread import CompiledFinally, CompiledThread

# A handle that a script has written into a string, whatever digits are beside it. Only so much of
# each string is searched, since a script that filled them all with digits could stall its host.
_IN_TEXT, _TEXT_SEARCHED = re.compile(r"(?=([4-9][0-9]{8}|[12][0-9]{9}))"), 10_000
_CHARACTERS_IN_A_STEP, _STEPS_FOR_AN_ANCESTOR = 8, 32


@collection_paused()
def sweep(handles: Handles) -> None:
    """Only between ticks, when no variable is on Python's stack."""
    run, objects = handles.instances.run, handles.instances.objects
    ancestors = run.scheduler.family.forgettable()
    unreached, steps = objects.collectable() | ancestors, 0
    if unreached:
        state = {key: it for each in run.features.values() for key, it in each.saved().items()}
        roots = [world_of(run), state, handles.readable()]
        scripts = (each for each in run.scheduler if isinstance(each, CompiledThread))
        held = chain.from_iterable(map(attrgetter("result", "wait", "frame", "callers"), scripts))
        blocks = (it.call for stack in run.scheduler.tidying.armed.values() for it in stack)
        armed = (it.frame for it in blocks if isinstance(it, CompiledFinally))
        steps = _strike_off(unreached, [roots, armed, held], bool(run.engine))
    run.scheduler.family.forget(unreached & ancestors, steps // _STEPS_FOR_AN_ANCESTOR)
    objects.let_go(unreached - ancestors, steps)


def _strike_off(unreached: set[int], pending: list[Iterable[Any]], has_world: bool) -> int:
    """Remove each handle that can be reached. Return how much work that was."""
    seen: set[int] = set()
    steps = 0
    while pending and unreached:
        for value in pending.pop():
            steps += 1
            kind: type = type(value)
            if kind is int:
                unreached.discard(value)
            elif kind is tuple:
                if value:
                    pending.append(value)
            elif kind is array:
                steps += len(value)
                pending.append(unreached.intersection(value))
            elif kind is str:
                if len(value) > 8 and id(value) not in seen:
                    seen.add(id(value))
                    steps += min(len(value), _TEXT_SEARCHED) // _CHARACTERS_IN_A_STEP
                    pending.append(map(int, _IN_TEXT.findall(value, 0, _TEXT_SEARCHED)))
            elif (contents := _contents_of(kind, has_world)) and id(value) not in seen:
                seen.add(id(value))
                pending.append(contents(value))
    return steps


@lru_cache
def _contents_of(kind: type, has_world: bool) -> Callable[[Any], Iterable[Any]] | None:
    """None for whatever cannot hold a script's number."""
    if issubclass(kind, list | tuple | set | frozenset | deque):
        return iter
    if kind is HeldRecord:
        return lambda record: record.fields.values()
    if issubclass(kind, dict):
        return lambda table: chain(table, table.values())
    for saved in classes(has_world).values():
        if saved.kind is kind and not issubclass(kind, Enum):
            # With one name it would not give a tuple.
            return attrgetter("__class__", *saved.fields.values())
    return None
