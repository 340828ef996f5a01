"""Reads one TOML table, naming the key in every complaint."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.text import FileError, nearest


def plain(word: str) -> str:
    """Case is ignored, and so is the difference between `-`, `_` and a space."""
    return re.sub(r"[\s_-]+", "-", word.strip().lower())


class Table:
    def __init__(
        self, values: Mapping[str, Any], file: str, mistakes: list[FileError], path: str = ""
    ) -> None:
        #: The whole file's, of those that reading can go on past. Any other is raised.
        self.mistakes = mistakes
        self._file = file
        self._path = path
        self._asked: list[str] = []
        self._values: dict[str, Any] = {}
        self._spellings: dict[str, str] = {}
        for key, value in values.items():
            if plain(key) in self._values:
                raise self.error(plain(key), f"is given twice, the second time as `{key}`")
            self._values[plain(key)], self._spellings[plain(key)] = value, key

    def where(self, key: str) -> str:
        return f"{self._file}: {self._path}{self._spellings.get(key, key)}"

    def error(self, key: str, problem: str) -> FileError:
        return FileError(f"{self.where(key)} {problem}")

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        try:
            yield
        except FileError as mistake:
            self.mistakes.append(mistake)

    def names(self) -> list[str]:
        return list(self._values)

    def get(self, key: str, default: Any = None) -> Any:
        self._asked.append(key)
        return self._values.get(key, default)

    def require(self, key: str) -> None:
        if key not in self._values:
            # A slip in its spelling is the likelier mistake.
            slip = nearest(key, self._values.keys() - self._asked)
            raise (
                self.error(slip, f"is not a key here: did you mean `{key}`?")
                if slip
                else self.error(key, "is missing")
            )

    def finish(self) -> None:
        """Refuse any key that nothing has asked for."""
        for key in self._values:
            if key not in self._asked:
                meant = nearest(key, self._asked)
                known = ", ".join(dict.fromkeys(self._asked))
                hint = f"did you mean `{meant}`?" if meant else f"the keys are {known}"
                self.mistakes.append(self.error(key, f"is not a key here: {hint}"))

    def wrong(self, key: str, value: object, wanted: str) -> FileError:
        shown = str(value).lower() if isinstance(value, bool) else repr(value)
        shown = (
            "a table"
            if isinstance(value, dict)
            else shown
            if len(shown) < 50
            else f"{shown[:47]}..."
        )
        return self.error(key, f"must be {wanted}, not {shown}")

    def as_number(
        self, key: str, value: object, lowest: int = LOWEST, highest: int = HIGHEST
    ) -> int:
        if type(value) is not int or not lowest <= value <= highest:
            limits = "" if lowest == LOWEST else f" from {lowest} to {highest}"
            raise self.wrong(key, value, f"a whole number{limits}")
        return value

    def number(
        self, key: str, default: int = 0, lowest: int = LOWEST, highest: int = HIGHEST
    ) -> int:
        if (value := self.get(key)) is not None:
            with self.carrying_on():
                return self.as_number(key, value, lowest, highest)
        return default

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.get(key, default)
        if not isinstance(value, bool):
            self.mistakes.append(self.wrong(key, value, "true or false"))
            return default
        return value

    def text(self, key: str, default: str = "") -> str:
        value = self.get(key, default)
        if not isinstance(value, str):
            self.mistakes.append(self.wrong(key, value, "text in quotes"))
            return default
        return value

    def choice(self, key: str, choices: Sequence[str], default: int = 0) -> int:
        """The index of the word that was chosen."""
        value, words = self.get(key, choices[default]), [plain(each) for each in choices]
        if not isinstance(value, str) or plain(value) not in words:
            listed = ", ".join(f'"{each}"' for each in choices)
            self.mistakes.append(self.wrong(key, value, f"one of {listed}"))
            return default
        return words.index(plain(value))

    def items(self, key: str, most: int) -> list[Any]:
        """A list, for which a lone item will do."""
        value = self.get(key, [])
        values = value if isinstance(value, list) else [value]
        if len(values) > most:
            raise self.error(key, f"can have at most {most} items, not {len(values)}")
        return values

    def as_pair(
        self, key: str, value: object, lowest: int, ends: tuple[int, int]
    ) -> tuple[int, int]:
        match value:
            case [int(x), int(y)] if lowest <= x <= ends[0] and lowest <= y <= ends[1]:
                return int(x), int(y)
        raise self.wrong(key, value, f"[x, y], from [{lowest}, {lowest}] to [{ends[0]}, {ends[1]}]")

    @contextmanager
    def within(self, key: str, value: object) -> Iterator[Table]:
        """Read `value`, which stands at `key`, as a table."""
        if not isinstance(value, dict):
            raise self.wrong(key, value, "a table")
        table = Table(
            value, self._file, self.mistakes, f"{self._path}{self._spellings.get(key, key)}."
        )
        yield table
        table.finish()

    @contextmanager
    def table(self, key: str) -> Iterator[Table]:
        with self.within(key, self.get(key, {})) as table:
            yield table

    def own_number(self, key: str, lowest: int, highest: int) -> int:
        """The number that a key spells."""
        if not (re.fullmatch("0|[1-9][0-9]{0,8}", key) and lowest <= int(key) <= highest):
            raise self.error(key, f"must be named by a number from {lowest} to {highest}")
        return int(key)

    def numbered(self, key: str, lowest: int, highest: int) -> Iterator[tuple[int, Table]]:
        """The tables `[key.0]`, `[key.1]` and so on, in order."""
        if isinstance(self._values.get(key), list):
            raise self.error(key, f"must be numbered tables, such as [{self._path}{key}.{lowest}]")
        with self.table(key) as group:
            for number in sorted(group.own_number(name, lowest, highest) for name in group.names()):
                with group.table(str(number)) as table:
                    yield number, table
