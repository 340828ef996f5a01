"""Every command that scripts can call."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from importlib import import_module
from importlib.resources import files

from compat.base.resources import read_table
from compat.commands.declare import ENGINE, Declaration, Support

_WITHOUT_WORLD = ("basics", "threads", "strings")
#: The modules that declare commands. The commonest come first, since the rest may never be needed.
MODULES = (
    *(*_WITHOUT_WORLD, "engine", "time", "boxes", "heroes", "npcs", "maps", "input"),
    *("camera", "media", "extras", "party", "items", "stats", "menus", "saves", "travel", "zones"),
    *("colours", "enemies", "attacks", "formations", "scenes"),
    *(f"slices.{name}" for name in ("family", "position", "traits", "shapes", "sprites", "frames")),
    "retired",
)
UNMODELLED = files(__package__) / "unmodelled.tsv"


class _Table(Mapping[int, Declaration]):
    def __getitem__(self, id: int) -> Declaration:
        for module in () if "_whole" in vars(self) else MODULES:
            if id in ENGINE.declarations:
                return ENGINE.declarations[id]
            import_module(f"compat.commands.{module}")
        return self._whole[id]

    def __iter__(self) -> Iterator[int]:
        return iter(self._whole)

    def __len__(self) -> int:
        return len(self._whole)

    @cached_property
    def _whole(self) -> dict[int, Declaration]:
        for module in MODULES:
            import_module(f"compat.commands.{module}")
        return {each.id: each for each in _unmodelled()} | ENGINE.declarations


@cache
def commands() -> Mapping[int, Declaration]:
    return _Table()


def commands_without_world() -> list[Declaration]:
    """Those that a Python game's scripts have too."""
    modules = [import_module(f"compat.commands.{each}").__name__ for each in _WITHOUT_WORLD]
    declared = ENGINE.declarations.values()
    return [each for each in declared if each.function and each.function.__module__ in modules]


def _unmodelled() -> Iterator[Declaration]:
    for id, names, listed in read_table(UNMODELLED):
        numbers = [] if listed == "-" else listed.split(",")
        defaults = None if listed == "..." else tuple(map(int, numbers))
        yield Declaration(int(id), tuple(names.split(",")), defaults, Support.UNMODELLED)
