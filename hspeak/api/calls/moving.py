"""Moves running scripts to other code, by the rule that finds saved ones their places."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

from compat.core.fitting import Fitter
from hspeak.api.calls.finding import Finder
from hspeak.api.calls.frames import CallReader, CodeChanged
from hspeak.api.calls.writing import FIRST_SLOT, CallWriter
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import closure
from hspeak.targets.python.linker import LinkedRoutine, Linker
from hspeak.targets.python.thread import CompiledFinally, CompiledThread, Frame
from hspeak.targets.resumable.places import Wording
from scheduler.core import Scheduler
from scheduler.thread import RunningScript

#: A thread, or one of its armed blocks.
Holder = CompiledThread | CompiledFinally


def move_to(linker: Linker, follows_edits: bool = True) -> None:
    """Between ticks. A script moves only with all its branches, and any that share its variables.

    Unless it `follows_edits`, only a script whose text is just as it was can move.
    """
    held = {holder: (script, _frames(holder)) for script, holder in _holders(linker.core.scheduler)}
    writer = CallWriter(_same)
    rows = {holder: [*map(writer.row, frames)] for holder, (_, frames) in held.items()}
    finder = Finder(writer.as_json(), linker, lambda _: None)
    fitter = Fitter(linker.core.values.records, lists_are_in_use=True)
    reader = CallReader(writer.places, finder, _same, fitter, copies_lists=True)
    is_unedited = cache(partial(_is_unedited, linker))
    moved, stuck, ties = {}, set[Any](), defaultdict[Any, set[Any]](set)
    for holder, (script, frames) in held.items():
        for identity in (id(it) for frame in frames for it in _shared_lists(frame)):
            ties[script].add(identity)
            ties[identity].add(script)
        if follows_edits or all(is_unedited(frame[0]) for frame in frames):
            with suppress(CodeChanged):
                moved[holder] = reader.frames(
                    rows[holder], holder, getattr(holder, "branch_of", None)
                )
        if holder not in moved:
            stuck.add(script)
    reader.finish()
    stuck = closure(stuck, ties)
    for holder, (*callers, frame) in moved.items():
        if held[holder][0] not in stuck:
            _put(holder, callers, frame)


def rebuild_calls(old: Linker, new: Linker) -> None:
    """Move each call that is in `old` to `new`, which has the same program in other code."""
    writer, holders = CallWriter(_same), [it for _, it in _holders(old.core.scheduler)]
    # It keeps the old frames alive, and so their identities apart.
    before = list(map(_frames, holders))
    rows = {id(it): writer.row(it) for each in before for it in each if it[0].linker is old}
    finder = Finder(writer.as_json(), new, lambda _: None)
    fitter = Fitter(new.core.values.records, lists_are_in_use=True)
    reader = CallReader(writer.places, finder, _same, fitter)
    for holder, frames in zip(holders, before, strict=True):
        *callers, frame = (
            reader.frame(rows[id(it)], {}) if id(it) in rows else it for it in frames
        )
        _put(holder, callers, frame)


def _put(holder: Holder, callers: list[Frame], frame: Frame) -> None:
    holder.frame = frame
    if isinstance(holder, CompiledThread):
        holder.callers, holder.step = tuple(callers), frame[0].resume


def _is_unedited(linker: Linker, routine: LinkedRoutine) -> bool:
    """Its subscripts count, since a call that stays in old code keeps the old ones."""
    old, new = routine.linker.image, linker.image
    script = routine.image.unit.script.lineage[0]
    if (number := new.by_id.get(script.id)) is None:
        return False
    now = new.units.all[number].script
    return now is script or _text_of(now, new.program) == _text_of(script, old.program)


def _text_of(script: ScriptSymbol, program: Program) -> list[tuple[str, str]]:
    family = (each for each in program.scripts if each.lineage[0] is script)
    return [(each.spelling, Wording(each, each.body, whole=True).text) for each in family]


def linkers_in_use(scheduler: Scheduler) -> set[Linker]:
    return {frame[0].linker for _, holder in _holders(scheduler) for frame in _frames(holder)}


def _holders(scheduler: Scheduler) -> Iterator[tuple[RunningScript, Holder]]:
    for thread in sorted(scheduler, key=lambda each: len(each.branch_numbers)):
        armed = (each.call for each in scheduler.tidying.armed.get(thread, ()))
        yield from ((thread.script, it) for it in (thread, *armed) if isinstance(it, Holder))


def _frames(holder: Holder) -> list[Frame]:
    return [*getattr(holder, "callers", ()), holder.frame]


def _shared_lists(frame: Frame) -> Iterator[list[Any]]:
    """An instance's variables never change places, so old code and new can share those."""
    for owner, (slot, _) in frame[0].image.form.meanings.lists.items():
        if not owner.layout and isinstance(values := frame[FIRST_SLOT + slot], list):
            yield values


def _same(value: Any) -> Any:
    return value
