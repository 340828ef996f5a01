"""Says what a name is, and how it is called."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compat.base.kinds import NUMBER, in_words
from hspeak.language.compiler.symbols import (
    Callee,
    Constant,
    Effect,
    Global,
    Local,
    RecordSymbol,
    ScriptSymbol,
    Symbol,
    describe,
)
from hspeak.language.syntax.source import Span
from hspeak.tools.editor.analysis import FieldSymbol

_HEADING = re.compile(r"[^,#]*script\s*,", re.IGNORECASE)


class ShownParameter(NamedTuple):
    #: Its name, and any default.
    label: str
    #: What it takes, in words.
    takes: str = ""


def parameters_of(symbol: Symbol) -> list[ShownParameter]:
    if isinstance(symbol, RecordSymbol):
        fields = symbol.kind.fields.values()
        return [ShownParameter(each.spelling, in_words(each.kind)) for each in fields]
    if isinstance(symbol, ScriptSymbol):
        return [
            ShownParameter(
                _with_default(each, default), "" if each.kind is NUMBER else in_words(each.kind)
            )
            for each, default in zip(symbol.parameters, symbol.defaults or (), strict=False)
        ]
    return []


def heading(symbol: Symbol) -> str:
    """One line of HamsterSpeak."""
    if isinstance(symbol, Constant):
        return f"{symbol.spelling} = {symbol.value}"
    labels = ", ".join(each.label for each in parameters_of(symbol))
    return f"{symbol.spelling}({labels})" if labels else symbol.spelling


def paragraphs(symbol: Symbol, knows_kinds: bool) -> Iterator[str]:
    """In Markdown. Kinds are worked out only while the scripts have no errors."""
    if symbol.span and not symbol.span.source.library and (note := comment_on(symbol)):
        yield quoted(note)
    yield " ".join(_facts(symbol, knows_kinds))
    if takes := [each for each in parameters_of(symbol) if each.takes]:
        yield "\n".join(f"- {code(each.label)}: {each.takes}" for each in takes)


def comment_on(symbol: Symbol) -> str:
    """That on the line that declares it; or for a script, those just above or just inside."""
    assert symbol.span
    before, line, after = _lines_round(symbol.span)
    own = re.sub(r'^(?:[^"#]|"(?:[^"\\]|\\.)*")*', "", line)
    if isinstance(symbol, (Local, FieldSymbol)) and _HEADING.match(line):
        return ""
    is_block = isinstance(symbol, (ScriptSymbol, RecordSymbol))
    choices = (_comments(before)[::-1], _comments([own]), _comments(after))
    found = next(filter(None, choices), []) if is_block else choices[1]
    return "\n".join(each for each in found if any(map(str.isalnum, each)))


def quoted(text: str, language: str = "text") -> str:
    """A block of Markdown that shows `text` as it is."""
    fence = "```" + "`" * max(map(len, re.findall("`+", text)), default=0)
    return f"{fence}{language}\n{text}\n{fence}"


def code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _facts(symbol: Symbol, knows_kinds: bool) -> Iterator[str]:
    if isinstance(symbol, FieldSymbol):
        yield f"A field of {' and '.join(code(each.spelling) for each in symbol.records)}."
    elif isinstance(symbol, Global):
        yield f"Global variable {symbol.id}."
    elif isinstance(symbol, Local):
        role = "An argument" if symbol in symbol.script.parameters else "A variable"
        yield f"{role} of {code(symbol.script.spelling)}."
    else:
        yield describe(symbol).partition(" (")[0].capitalize() + "."
    if isinstance(symbol, (Global, Local)) and knows_kinds:
        yield f"It holds {in_words(symbol.kind)}."
    if isinstance(symbol, Callee):
        if symbol.result is not NUMBER:
            yield f"It gives {in_words(symbol.result)}."
        if symbol.effect is Effect.WAITS:
            yield "It can wait."
        elif isinstance(symbol, ScriptSymbol):
            yield "It never waits."


def _with_default(parameter: Local, default: int | None) -> str:
    """As its author wrote it, which may be a constant's name."""
    name, span = parameter.spelling.removeprefix("hsd:"), parameter.span
    if default is None:
        return name
    pattern = re.compile(r'\s*=\s*("(?:[^"\\\n]|\\.)*"|\[.*?\]+|[^,()#\n]+)')
    written = pattern.match(span.within.text, span.end_offset) if span else None
    return f"{name} = {written[1].strip() if written else default}"


def _lines_round(span: Span, most: int = 2000) -> tuple[list[str], str, list[str]]:
    """Those above it from the nearest, its own, and those below."""
    text, at = span.source.text, span.start
    *before, start = text[max(0, at - most) : at].split("\n")
    end, *after = text[at : at + most].split("\n")
    return before[::-1], start + end, after


def _comments(lines: list[str]) -> list[str]:
    """What they say, up to the first that is not a comment."""
    found = []
    for line in lines:
        if not line.lstrip().startswith("#"):
            break
        found.append(line.strip().strip("#").strip())
    return found
