"""The live slices, and the handles by which scripts know them."""

from dataclasses import dataclass, field, replace
from typing import Final

from compat.base.arithmetic import HIGHEST
from compat.base.errors import ScriptError
from compat.base.extra import extra_data
from compat.data.slices import CONTAINER, KIND_NAMES, MAP_LAYER, SELECT, SPECIAL
from compat.world.slices.slice import Slice

MAX_SLICES: Final = 1_000_000
#: The engine's slice handles start here, clear of every other kind of handle.
FIRST_HANDLE: Final = 0x6020_0001
# The bits of a handle above these count resets.
_SERIAL: Final = (1 << 21) - 1


@dataclass(slots=True, repr=False)
class SliceTree:
    """The live slices, by the handles that scripts know."""

    #: The engine's own slices, by lookup code. Those of the map are made when first asked for.
    special: dict[int, Slice] = field(default_factory=dict)
    by_handle: dict[int, Slice] = field(default_factory=dict)
    last_handle: int = FIRST_HANDLE - 1
    size: int = 0
    #: The slices of NPCs by reference, and of heroes by serial number.
    walkabouts: dict[int, Slice] = field(default_factory=dict)

    # A tick looks at only these: slices on the move, and slices that drawing changes.
    moving: dict[Slice, None] = field(default_factory=dict)
    lively: dict[Slice, None] = field(default_factory=dict)
    fitted: dict[Slice, None] = field(default_factory=dict)
    #: Whether something has happened that could change the `fitted` ones.
    disturbed: bool = False
    #: Text and sprites whose sizes will be put right when they are next drawn.
    unmeasured: dict[Slice, None] = field(default_factory=dict)

    def find(self, handle: int, kind: int = 0) -> Slice:
        found = self.by_handle.get(handle)
        if found is None:
            if FIRST_HANDLE <= handle <= self.last_handle:
                raise ScriptError(f"the slice with the handle {handle} has been deleted")
            raise ScriptError(f"{handle} is not a slice handle")
        if kind and found.kind != kind:
            raise ScriptError(
                f"this needs a {KIND_NAMES[kind]} slice, not a {KIND_NAMES[found.kind]}"
            )
        return found

    def handle_of(self, slice: Slice | None) -> int:
        if slice is None:
            return 0
        while not slice.handle:
            self.last_handle = self.last_handle + 1 if self.last_handle < HIGHEST else FIRST_HANDLE
            if self.by_handle.setdefault(self.last_handle, slice) is slice:
                slice.handle = self.last_handle
        return slice.handle

    def handle_after_reset(self) -> int:
        """Where the next tree counts from, so that the handles in a saved game mean nothing."""
        last = self.last_handle
        if last & _SERIAL:
            last = (last | _SERIAL) + 1 if last | _SERIAL < HIGHEST else FIRST_HANDLE - 1
        return last

    def add(self, slice: Slice, parent: Slice | None) -> Slice:
        if self.size >= MAX_SLICES and not slice.protected:
            raise ScriptError(f"there cannot be more than {MAX_SLICES:,} slices at once")
        self.size += 1
        if parent:
            slice.attach(parent)
        if slice.traits or slice.kind == SELECT:
            self.review(slice)
        self.disturbed = True
        return slice

    def review(self, slice: Slice) -> None:
        """Call this after changing a slice's traits."""
        traits = slice.traits.get
        for group, belongs in (
            (self.moving, traits("ticks_x") or traits("ticks_y") or slice["target_ticks"] > 0),
            (self.lively, traits("cover") or traits("autosort") or traits("dissolves_itself")),
            (self.fitted, traits("fills") or slice.kind == SELECT),
        ):
            if belongs:
                group[slice] = None
            else:
                group.pop(slice, None)
        self.disturbed = True

    def set_visible(self, slice: Slice, visible: bool) -> None:
        if slice.visible != visible:
            slice.visible, self.disturbed = visible, True

    def measure_when_drawn(self, slice: Slice) -> None:
        self.unmeasured[slice], self.disturbed = None, True

    def move(self, slice: Slice, parent: Slice, before: Slice | None = None) -> None:
        """It must not be put inside itself."""
        if slice is not before:
            slice.attach(parent, before)
        self.disturbed = True

    def free(self, slice: Slice) -> None:
        slice.detach()
        for each in slice.walk():
            self.size -= 1
            self.by_handle.pop(each.handle, None)
            for group in (self.moving, self.lively, self.fitted, self.unmeasured):
                group.pop(each, None)
            if self.special.get(each.lookup) is each:
                del self.special[each.lookup]
        self.disturbed = True

    def clone(self, original: Slice, children_too: bool) -> Slice:
        """The copy has no parent yet, and nothing in it is special."""
        twins: dict[Slice | None, Slice] = {}
        sources = list(original.walk()) if children_too else [original]
        if self.size + len(sources) > MAX_SLICES:
            raise ScriptError(f"there cannot be more than {MAX_SLICES:,} slices at once")
        for each in sources:
            if each is original or (each.parent in twins and each.kind != MAP_LAYER):
                twins[each] = self.add(_plain_copy(each), twins.get(each.parent))
                if each in self.unmeasured:
                    self.unmeasured[twins[each]] = None
        return twins[original]


def _plain_copy(slice: Slice) -> Slice:
    twin = replace(slice, extra=extra_data(slice.extra), traits=dict(slice.traits), protected=False)
    twin.kind = CONTAINER if slice.kind == SPECIAL else slice.kind
    twin.lookup, twin.handle, twin.count = max(slice.lookup, 0), 0, 0
    twin.parent = twin.previous = twin.next = twin.first = twin.last = None
    return twin
