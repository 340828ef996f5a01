"""One slice, and its links to the others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Final

from compat.base.extra import Extra, extra_data
from compat.core.meter import WORD, size_of
from compat.data.slices import CONTAINER, SlicePlan

#: The traits that do not start as 0.
_UNUSUAL: Final = {
    "clamp_x": 3,
    "clamp_y": 3,
    "palette": -1,
    "transparent": 1,
    "opacity": 100,
    "style": -1,
    "border": -1,
    "raw_border": -1,
    "fuzziness": 50,
    "fuzzy_zoom": 1,
    "most_lines": -1,
    "rows": 1,
    "columns": 1,
    "fraction": 0.5,
}
_FREE: Final = repeat(True)


@dataclass(slots=True, eq=False, repr=False)
class Slice:
    """One slice, and its links to the others."""

    kind: int = CONTAINER
    lookup: int = 0
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0
    visible: bool = True
    #: The engine's own slices cannot be freed or given another parent.
    protected: bool = False
    text: str = ""
    extra: Extra = field(default_factory=extra_data)
    #: The dozens of settings that most slices leave alone: `slice["padding_top"]`.
    traits: dict[str, float] = field(default_factory=dict)
    #: 0 until a script first hears of it.
    handle: int = 0

    parent: Slice | None = None
    previous: Slice | None = None
    next: Slice | None = None
    first: Slice | None = None
    last: Slice | None = None
    count: int = 0

    def __getitem__(self, trait: str) -> int:
        return int(self.traits.get(trait, _UNUSUAL.get(trait, 0)))

    def __setitem__(self, trait: str, value: float) -> None:
        self.traits[trait] = value

    def real(self, trait: str) -> float:
        return self.traits.get(trait, _UNUSUAL.get(trait, 0))

    def children(self) -> Iterator[Slice]:
        child = self.first
        while child is not None:
            yield child
            child = child.next

    def child(self, index: int) -> Slice | None:
        """It is counted to from the nearer end."""
        if 2 * index < self.count:
            child = self.first
            for _ in range(index):
                child = child and child.next
        else:
            child = self.last
            for _ in range(self.count - 1 - index):
                child = child and child.previous
        return child

    def index(self) -> int:
        """Its place among its parent's children."""
        index, sibling = 0, self
        while earlier := sibling.previous:
            index, sibling = index + 1, earlier
        return index

    def ancestors(self) -> Iterator[Slice]:
        ancestor = self.parent
        while ancestor is not None:
            yield ancestor
            ancestor = ancestor.parent

    def following(
        self, root: Slice, descend: bool = True, steps: Iterator[object] = _FREE
    ) -> Slice | None:
        """The next slice under `root`, parents first. Each level that it climbs takes a step."""
        if descend and self.first:
            return self.first
        at: Slice | None = self
        for _ in steps:
            if at is None or at is root:
                break
            if at.next:
                return at.next
            at = at.parent
        return None

    def walk(self) -> Iterator[Slice]:
        at: Slice | None = self
        while at is not None:
            yield at
            at = at.following(self)

    def attach(self, parent: Slice, before: Slice | None = None) -> None:
        """Become the last child of `parent`, or the one before another."""
        self.detach()
        self.parent, self.next = parent, before
        self.previous = before.previous if before else parent.last
        parent._link(self.previous, self)
        parent._link(self, before)
        parent.count += 1

    def detach(self) -> None:
        if self.parent:
            self.parent._link(self.previous, self.next)
            self.parent.count -= 1
            self.parent = self.previous = self.next = None

    def reorder(self, children: list[Slice]) -> None:
        for earlier, later in zip([None, *children], [*children, None], strict=True):
            self._link(earlier, later)

    def _link(self, earlier: Slice | None, later: Slice | None) -> None:
        if earlier:
            earlier.next = later
        else:
            self.first = later
        if later:
            later.previous = earlier
        else:
            self.last = earlier


def bytes_in(slice: Slice | SlicePlan) -> int:
    return size_of(slice.text) + WORD * len(slice.extra)
