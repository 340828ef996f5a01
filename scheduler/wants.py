"""Requests that are served after the walk (rules 6.1 and 6.2). What they mean is up to the host."""

from collections.abc import Iterator
from dataclasses import dataclass

from scheduler.thread import Thread

#: Whose slots a want is in: a free thread's, or with None those that blocking threads share.
Owner = Thread | None


@dataclass(slots=True, eq=False, repr=False)
class Want:
    #: Its slot. An owner's wants are served from the lowest up.
    kind: int
    arguments: tuple[int, ...]
    owner: Owner
    #: None if it was the host that asked.
    asker: Owner
    #: The numbers of the `skippable` scenes in which it was asked for.
    scenes: tuple[int, ...] = ()
    serial: int = 0
    pending: bool = True
    result: int = 0


class WantSlots:
    def __init__(self) -> None:
        #: Only owners with something pending are here.
        self.by_owner: dict[Owner, dict[int, Want]] = {}
        self._last_serial = 0

    def get(self, owner: Owner, kind: int) -> Want | None:
        slots = self.by_owner.get(owner)
        return slots.get(kind) if slots else None

    def add(self, want: Want) -> None:
        """The slot must be empty."""
        want.serial = self._last_serial = self._last_serial + 1
        self.by_owner.setdefault(want.owner, {})[want.kind] = want

    def remove(self, want: Want) -> None:
        want.pending = False
        slots = self.by_owner[want.owner]
        del slots[want.kind]
        if not slots:
            del self.by_owner[want.owner]

    def tidy(self) -> None:
        """Finish a change that was cut short."""
        wants = [want for want in self if want.pending]
        self.by_owner = {}
        for want in wants:
            self.by_owner.setdefault(want.owner, {})[want.kind] = want

    def of(self, owner: Owner) -> list[Want]:
        return [want for _, want in sorted(self.by_owner.get(owner, {}).items())]

    def owners(self) -> list[Owner]:
        """In the order of their oldest wants."""
        oldest = {
            owner: min(want.serial for want in slots.values())
            for owner, slots in self.by_owner.items()
        }
        return sorted(oldest, key=oldest.__getitem__)

    def __iter__(self) -> Iterator[Want]:
        return iter([want for slots in self.by_owner.values() for want in slots.values()])
