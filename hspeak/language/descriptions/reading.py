"""Reads `topics/`. Each file there has a title, and then entries such as this:

    set tag(sets tag, on: flag)
        Turns a tag on or off.

A parameter is `name: kind`. One word or phrase alone is both, or else the name of a plain number.
`sets` or `starts` before the kind says what is done to the thing, and `...` after it that any
number may be given. `-> kind` gives the result. Defaults come from the declarations.
"""

import re
from enum import StrEnum
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from compat.base.resources import files_in
from compat.base.text import fold
from compat.data import uses
from compat.data.constants import constants
from hspeak.language.descriptions.kinds import CONSTANTS, Kind

TOPICS = files(__package__) / "topics"

_ENTRY = re.compile(r"^(\S[^(\n]*?)(?:\((.*)\))?(?: -> (.+))?\n {4}(.+)$", re.MULTILINE)
_PARAMETER = re.compile(r"(?:(.+): )?(?:(sets|starts) )?(.+?)(\.\.\.)?")
_KINDS = {kind.value: kind for kind in Kind}


class Use(StrEnum):
    """What a command does to the thing that an argument names."""

    READS = uses.READS
    SETS = uses.SETS
    #: Runs, shows, plays, opens or goes to.
    STARTS = uses.STARTS


class Parameter(NamedTuple):
    name: str
    kind: Kind = Kind.NUMBER
    use: Use = Use.READS
    #: None if it must be given. A host's default is as Python writes it, unless it is a number.
    default: int | str | None = None
    #: Whether it takes all the remaining arguments.
    repeats: bool = False

    def __str__(self) -> str:
        is_plain = self.kind in (Kind.NUMBER, self.name)
        written = self.name if is_plain else f"{self.name}: {self.kind}"
        if self.repeats:
            return f"{written}..."
        if self.default is None:
            return written
        names = (it for it in CONSTANTS.get(self.kind, ()) if _value(it) == self.default)
        return f"{written} = {next(names, self.default)}"


class Description(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    help: str
    #: None if it gives nothing, or just a number.
    result: Kind | None = None
    topic: str = ""

    def __str__(self) -> str:
        listed = ", ".join(map(str, self.parameters))
        return f"{self.name}({listed})" if listed else self.name

    def parameter(self, position: int) -> Parameter | None:
        """The one that takes that argument."""
        if position < len(self.parameters):
            return self.parameters[position]
        return next((each for each in self.parameters if each.repeats), None)


@cache
def entries() -> dict[str, Description]:
    """By folded name, in the manual's order, and without defaults."""
    return _read(*files_in(TOPICS, ".txt"))


@cache
def array_entries() -> dict[str, Description]:
    """Only a Python game's scripts have these."""
    return _read(files(__package__) / "arrays.txt")


def _read(*paths: Traversable) -> dict[str, Description]:
    found = {}
    for path in paths:
        title, _, text = path.read_text("utf-8").partition("\n")
        for name, listed, result, help in _ENTRY.findall(text):
            parameters = tuple(_parameter(each) for each in listed.split(", ") if each)
            gives = Kind(result) if result else None
            found[fold(name)] = Description(name, parameters, help, gives, title)
    return found


def _parameter(written: str) -> Parameter:
    parts = _PARAMETER.fullmatch(written)
    assert parts
    name, use, kind, dots = parts.groups()
    meant = Kind(kind) if name or use else _KINDS.get(kind, Kind.NUMBER)
    return Parameter(name or kind, meant, Use(use or Use.READS), repeats=bool(dots))


@cache
def _value(constant: str) -> int | None:
    return next((it for name, it in constants().items() if fold(name) == fold(constant)), None)
