"""Reports when a run's text, lists and records would not fit in the real engine.

The figures mirror targets/values/runtime/memory.hss.
"""

import sys
from collections.abc import Iterator

from compat.core.faults import calls_of
from compat.core.scripts import Place
from compat.core.state import Core
from compat.core.values import HeldRecord
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import needs_python
from hspeak.targets.python.thread import CompiledThread
from hspeak.targets.values.layout import HeapRange, value_globals

_HEADER, _SPARE, _ENTRY, _BLOCK, _FEWEST_NEW_ENTRIES = 16, 36, 2, 2, 256
#: No value takes more of the engine's words than one for so many of the bytes that it claims here.
_BYTES_IN_A_WORD = 4


class RoomWatcher:
    def __init__(self, core: Core, program: Program) -> None:
        self._core = core
        self.watch(program)
        self._most_values = self._peak = 0
        #: Where they first grew too big, until that has been reported.
        self._calls: list[Place] | None = None
        core.values.reviewer = self._review

    def watch(self, program: Program) -> None:
        self._program, heap = program, HeapRange.of(program)
        reserved = range(0) if needs_python(program) else range(heap.first, heap.last + 1)
        self._core.values.reserved = reserved

    def _review(self, *newest: object) -> int:
        """Gives how many bytes can be claimed before it is worth looking again."""
        if not self._core.values.reserved:
            return sys.maxsize
        needed = self._words_needed(newest)
        if (left := len(self._core.values.reserved) - needed) >= 0:
            return _BYTES_IN_A_WORD * max(left, 2 * _SPARE)
        if self._calls is None and needed > self._peak:
            self._calls = calls_of(self._core.scheduler.current)
        self._peak = max(self._peak, needed)
        return _BYTES_IN_A_WORD * needed

    def end_tick(self) -> None:
        if self._calls is None:
            return
        self._review()
        calls, self._calls = self._calls, None
        message = (
            f"in the OHRRPGCE, text, lists and records would run out of room: they reach "
            f"{self._peak:,} globals here, and have {len(self._core.values.reserved):,}"
        )
        self._core.faults.report("too-big-for-engine", message, calls, is_error=False)

    def _words_needed(self, newest: tuple[object, ...]) -> int:
        records = self._program.records
        words = _HEADER + _SPARE + 2 * (len(value_globals(self._program)) + len(records))
        words += sum(1 + len(each.fields) for each in records)
        pending, seen = (
            [*newest, *self._core.values.globals.values(), *self._in_calls()],
            set[int](),
        )
        while pending:
            value = pending.pop()
            if id(value) in seen or value == "" or not isinstance(value, str | list | HeldRecord):
                continue
            seen.add(id(value))
            if isinstance(value, str):
                words += (len(value) + 3) // 4
                continue
            parts = value if isinstance(value, list) else [*value.fields.values()]
            words += len(parts)
            pending += () if parts is value and parts and type(parts[0]) is int else parts
        count = len(seen) + len(records)
        # The table of entries may stay as long as it has ever been.
        most = self._most_values = max(self._most_values, count)
        return words + _BLOCK * count + _ENTRY * (most + most // 4 + _FEWEST_NEW_ENTRIES)

    def _in_calls(self) -> Iterator[object]:
        for thread in self._core.scheduler:
            for routine, slots in thread.slots() if isinstance(thread, CompiledThread) else ():
                shared = {at for at, _ in routine.meanings.lists.values()}
                for at, held in enumerate(slots):
                    yield from held if at in shared and isinstance(held, list) else [held]
