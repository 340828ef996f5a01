"""What an editor shows of the game. Each part is worked out once, until the game is saved."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from compat.base.text import fold, printable
from compat.data.game import GameData
from compat.data.things import KINDS, PER_MAP, Thing
from compat.data.uses import READS, SETS, STARTS, Use
from hspeak.tools.checking.starting import KnownGame

_PASSIVES = {STARTS: "Started", SETS: "Set", READS: "Read"}


class Choice(NamedTuple):
    """Something that can be given to a command."""

    name: str
    #: That name, folded.
    key: str


class OpenGame(KnownGame):
    def __init__(self, data: GameData) -> None:
        super().__init__(data)
        self._choices: dict[str, dict[int, Choice]] = {}

    def read_all(self) -> None:
        """So that no answer has to wait for it."""
        for kind in KINDS:
            self.choices(kind)
        _ = self.uses

    @cached_property
    def uses(self) -> dict[Thing, list[Use]]:
        found = defaultdict(list)
        for use in self._uses:
            found[use.thing].append(use)
        return dict(found)

    def thing(self, kind: str, number: int) -> Thing | None:
        """None if there is no game, or it does not list things of that kind."""
        if self.data.is_stand_in or kind not in KINDS:
            return None
        return Thing(kind, number, 0 if kind in PER_MAP and len(self.data.maps) == 1 else None)

    def choices(self, kind: str) -> dict[int, Choice]:
        """Those of that kind that have a name, or some text."""
        if kind not in self._choices:
            first = self.thing(kind, 0)
            is_listed = first and (kind not in PER_MAP or first.map is not None)
            things = self.things.all(kind) if is_listed else ()
            named = ((each.number, printable(self.things.name(each))) for each in things)
            self._choices[kind] = {id: Choice(name, fold(name)) for id, name in named if name}
        return self._choices[kind]

    def sentence(self, use: Use) -> str:
        return printable(f"{_PASSIVES[use.verb]} by {self.things.describe(use.user)}: {use.how}")
