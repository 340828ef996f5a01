"""Words diagnostics from `catalogue.toml`, whose opening comment says how to write an entry."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any, TypeAlias

#: A code, or `code.name` for one of several wordings. Write it out in the call, as the first
#: argument: the tests find every function that takes a `Key`, and check each call of it.
Key: TypeAlias = str

Table: TypeAlias = dict[str, Any]

_LONGEST_QUOTED = 60


class Hint(str):
    """Advice, and the text to put at the place reported if that is all there is to it."""

    fix: str | None = None


def hint_for(key: Key, **arguments: object) -> Hint:
    hint = Hint(worded(key, "hint", arguments))
    hint.fix = fix_for(key, arguments)
    return hint


def fix_for(key: str, arguments: Mapping[str, object]) -> str | None:
    code, _, name = key.partition(".")
    fixes = entries()[code].get("fix", {})
    return worded(key, "fix", arguments) if isinstance(fixes, str) or name in fixes else None


def worded(key: str, field: str, arguments: Mapping[str, object]) -> str:
    return _Filler().vformat(look_up(key, field), (), arguments)


def look_up(key: str, field: str) -> str:
    """The `severity`, `message`, `hint` or `fix` of one wording, or nothing if it has none."""
    code, _, name = key.partition(".")
    value: str | dict[str, str] = entries()[code].get(field, "")
    return value if isinstance(value, str) else value.get(name, "")


@cache
def topics() -> dict[str, Table]:
    # A source with nothing to report needs neither the parser nor the file.
    import tomllib

    return tomllib.loads((files(__package__) / "catalogue.toml").read_text("utf-8"))


@cache
def entries() -> dict[str, Table]:
    """All that can be said before a game runs, by code."""
    compiling = (topic for name, topic in topics().items() if name != "running")
    return {code: entry for topic in compiling for code, entry in entries_of(topic).items()}


def entries_of(topic: Table) -> dict[str, Table]:
    return {code: entry for code, entry in topic.items() if isinstance(entry, dict)}


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec != "quoted":
            return format(value, format_spec)
        is_short = len(value) <= _LONGEST_QUOTED
        return f"`{value if is_short else value[: _LONGEST_QUOTED - 3] + '...'}`"
