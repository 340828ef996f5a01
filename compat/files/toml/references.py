"""How one part of a `game.toml` refers to another: by number, or by the name that it was given."""

from collections.abc import Mapping
from typing import Any

from compat.base.text import fold, nearest
from compat.data.game import GameData
from compat.files.toml.table import Table, plain

LAST_TAG, LAST_NUMBER = 15999, 32766


class References:
    def __init__(self, data: GameData) -> None:
        self.data = data
        #: For each kind of thing, the numbers that exist, and those that have names.
        self._numbers: dict[str, set[int]] = {}
        self._names: dict[str, dict[str, int]] = {}

    def survey(self, kind: str, group: object) -> None:
        """Note what a group of numbered tables holds, so that order in the file does not matter."""
        tables: Mapping[str, Any] = group if isinstance(group, dict) else {}
        self._numbers[kind], self._names[kind] = set(), {}
        for key, table in tables.items():
            if key.isascii() and key.isdigit() and len(key) < 10:
                self._numbers[kind].add(int(key))
                entries = table.items() if isinstance(table, dict) else [("name", table)]
                for name in (value for word, value in entries if plain(word) == "name"):
                    self._names[kind][fold(str(name))] = int(key)

    def allow(self, kind: str, number: int) -> None:
        """Let something be referred to that exists even if the file leaves it out."""
        self._numbers[kind].add(number)

    def name(self, kind: str, number: int, table: Table, key: str = "name") -> str:
        """Read something's name, which gives scripts a constant such as `map:town`."""
        name = table.text(key)
        kept = "".join(each for each in name if each.isalnum() or each in "_'? ")
        constant = fold(spelling := f"{kind}:{' '.join(kept.split())}")
        self.data.spellings.setdefault(constant, spelling)
        if name and self.data.constants.setdefault(constant, number) != number:
            other = f"{kind} {self.data.constants[constant]}" + " on some map" * (kind == "npc")
            raise table.error(key, f"is also the name of {other}")
        return name

    def resolve(self, kind: str, table: Table, key: str, value: object) -> int:
        names = self._names[kind]
        if isinstance(value, str):
            if fold(value) in names:
                return names[fold(value)]
            meant = nearest(fold(value), names)
            hint = f": did you mean `{meant}`?" if meant else ""
            raise table.error(key, f"names the {kind} `{value}`, but there is none{hint}")
        number = table.as_number(key, value)
        if number not in self._numbers[kind]:
            raise table.error(key, f"names {kind} {number}, but there is none")
        return number

    def one(self, kind: str, table: Table, key: str, default: int = 0) -> int:
        if (value := table.get(key)) is not None:
            with table.carrying_on():
                return self.resolve(kind, table, key, value)
        return default

    def any_one(self, kind: str, table: Table, key: str, default: int = 0) -> int:
        """Like `one`, but a number need not be of something that the file describes."""
        if isinstance(table.get(key), str):
            return self.one(kind, table, key, default)
        return table.number(key, default, 0, LAST_NUMBER)

    def script(self, table: Table, key: str) -> int:
        """A trigger for the script that `key` names; 0 if it is left out."""
        name = table.text(key)
        return self.data.trigger_for(name, table.where(key)) if name else 0

    def tag(self, table: Table, key: str, value: object) -> int:
        """A tag's number or name. A minus sign or `not` before it means off."""
        with table.carrying_on():
            if not isinstance(value, str):
                return table.as_number(key, value, -LAST_TAG, LAST_TAG)
            if value.lower().startswith("not ") and fold(value) not in self._names["tag"]:
                return -self.resolve("tag", table, key, value[4:])
            return self.resolve("tag", table, key, value)
        return 0

    def two_tags(self, table: Table, key: str) -> tuple[int, int]:
        first, second, *_ = [*(self.tag(table, key, each) for each in table.items(key, 2)), 0, 0]
        return first, second
