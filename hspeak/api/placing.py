"""Scripts that can be placed: their settings, their handlers and their variables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import GenericAlias
from typing import Any, NamedTuple

from compat.base.kinds import FRACTION, NUMBER, TEXT, ListKind, Simple, ValueKind
from compat.base.text import fold
from hspeak.api.values import Record
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Effect, Local, ScriptSymbol
from hspeak.targets.python.linker import first_value

_SUBSCRIPT = -1
#: The name of the subscript that stands for a placed script's own statements.
BODY = "(body)"


@dataclass(frozen=True)
class Setting:
    """One of a script's parameters, as a level editor would show it."""

    name: str
    #: None if it has to be given.
    default: Any
    description: str
    #: `int`, `float`, `str`, `hspeak.Record`, or a list of one, such as `list[str]`.
    kind: Any = int


class Plan(NamedTuple):
    script: ScriptSymbol
    #: Where each variable is in an instance's list, and how long that list is.
    cells: dict[str, int]
    size: int
    #: Its subscripts whose names start with `on`, and `BODY`.
    handlers: dict[str, ScriptSymbol]

    def variable(self, cell: int) -> Local:
        assert self.script.layout is not None
        return self.script.layout[cell]


def prepare(
    program: Program, scripts: Sequence[ScriptSymbol], layouts: Mapping[str, Sequence[str]]
) -> dict[str, Plan]:
    """Share all the variables of each of those scripts that has handlers.

    A variable keeps its place in `layouts` for good, even once it has gone, so that threads from
    before a reload can go on sharing an instance with those from after.
    """
    handlers: dict[ScriptSymbol, dict[str, ScriptSymbol]] = {}
    for each in scripts:
        parent, name = each.parent, fold(each.spelling)
        if (
            parent
            and name.startswith("on")
            and not (parent.parent or parent.original or each.original)
        ):
            handlers.setdefault(parent, {})[name] = each
    plans = {}
    for script, found in handlers.items():
        variables = {fold(variable.spelling): variable for variable in script.locals}
        names = list(dict.fromkeys([*layouts.get(fold(script.spelling), ()), *variables]))
        script.layout = [variables.get(name) or Local(name, script) for name in names]
        for variable in script.layout:
            variable.shared = True
        if script.body:
            body = ScriptSymbol(
                BODY, 0, [], _SUBSCRIPT, script, span=script.span, effect=Effect.WAITS
            )
            body.body, body.result, found[BODY] = script.body, script.result, body
            program.scripts.append(body)
        cells = {name: at for at, name in enumerate(names) if name in variables}
        plans[fold(script.spelling)] = Plan(script, cells, len(names), found)
    return plans


def settings_of(script: ScriptSymbol) -> list[Setting]:
    settings = []
    for each, given in zip(script.parameters, script.defaults or (), strict=True):
        default = None if given is None else first_value(each)
        settings.append(
            Setting(each.spelling, default, _description(script, each), _type(each.kind))
        )
    return settings


def _type(kind: ValueKind) -> Any:
    if isinstance(kind, ListKind):
        return GenericAlias(list, _type(kind.item))
    return {NUMBER: int, FRACTION: float, TEXT: str}[kind] if isinstance(kind, Simple) else Record


def _description(script: ScriptSymbol, parameter: Local) -> str:
    """The comment on or above its own line, or else one above the script that starts `name:`."""
    place, heading = parameter.span, script.span
    if not (place and heading):
        return ""
    lines = [each.span.line for each in script.parameters if each.span]
    if lines.count(place.line) == 1 and (beside := _comment_on(place.line_text)):
        return beside
    has_own_line = lines.count(place.line) == 1 and place.line != heading.line
    if has_own_line and (above := _comments_above(script, place.line)):
        return " ".join(above)
    for comment in _comments_above(script, heading.line):
        name, *rest = re.split(r":\s", comment, maxsplit=1)
        if rest and fold(name) == fold(parameter.spelling):
            return rest[0].strip()
    return ""


def _comment_on(line: str) -> str:
    return re.sub(r'^(?:[^#"]|"(?:\\.|[^"\\])*"?)*#?', "", line).strip()


def _comments_above(script: ScriptSymbol, line: int) -> list[str]:
    assert script.span is not None
    comments: list[str] = []
    while (line := line - 1) and (text := script.span.source.line_text(line).strip()).startswith(
        "#"
    ):
        comments.insert(0, text.lstrip("#").strip())
    return comments
