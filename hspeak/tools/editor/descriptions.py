"""Says what a name is and how it is called, and what a number stands for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compat.base.kinds import NUMBER, in_words
from compat.base.text import fold, printable
from compat.data.things import PER_MAP
from compat.data.uses import Use
from hspeak.language.compiler.symbols import (
    Callee,
    Constant,
    Effect,
    Global,
    HostCommand,
    Local,
    RecordSymbol,
    ScriptSymbol,
    Symbol,
    describe,
    is_library,
)
from hspeak.language.descriptions.lookup import description_of, entry_of
from hspeak.language.syntax.source import Span
from hspeak.tools.editor.analysis import FieldSymbol
from hspeak.tools.editor.game import OpenGame
from hspeak.tools.editor.meanings import Meaning, Meanings

_HEADING = re.compile(r"[^,#]*script\s*,", re.IGNORECASE)
_MOST_USES = 8


class ShownParameter(NamedTuple):
    #: Its name, and any default.
    label: str
    #: What it takes, in words.
    takes: str = ""


def parameters_of(symbol: Symbol, meanings: Meanings | None = None) -> list[ShownParameter]:
    """With `meanings`, it also looks at what a script of the author's does with each."""
    if described := description_of(symbol):
        return [ShownParameter(str(each)) for each in described.parameters]
    if isinstance(symbol, RecordSymbol):
        fields = symbol.kind.fields.values()
        return [ShownParameter(each.spelling, in_words(each.kind)) for each in fields]
    if not isinstance(symbol, ScriptSymbol):
        return []
    kinds = dict(enumerate(meanings.kinds_of(symbol) if meanings else ()))
    return [
        ShownParameter(
            _with_default(each, default),
            (kinds.get(at) or "") if each.kind is NUMBER else in_words(each.kind),
        )
        for at, (each, default) in enumerate(
            zip(symbol.parameters, symbol.defaults or (), strict=False)
        )
    ]


def heading(symbol: Symbol) -> str:
    """One line of HamsterSpeak."""
    if isinstance(symbol, Constant):
        return f"{symbol.spelling} = {symbol.value}"
    labels = ", ".join(each.label for each in parameters_of(symbol))
    return f"{spelling_of(symbol)}({labels})" if labels else spelling_of(symbol)


def spelling_of(symbol: Symbol) -> str:
    """The engine's own library writes its names without blanks."""
    entry = entry_of(symbol)
    return entry.name if entry and fold(entry.name) == fold(symbol.spelling) else symbol.spelling


def summary(symbol: Symbol) -> str:
    """In Markdown: a command's help, or the author's comment. It can be empty."""
    if entry := entry_of(symbol):
        return entry.help
    if isinstance(symbol, HostCommand) and (described := description_of(symbol)):
        return described.help and quoted(described.help)
    note = comment_on(symbol) if not is_library(symbol) else ""
    return note and quoted(note)


def paragraphs(meanings: Meanings, symbol: Symbol) -> Iterator[str]:
    """In Markdown. The kinds of values are worked out only while the scripts have no errors."""
    yield from filter(None, [summary(symbol)])
    yield " ".join(_facts(symbol, meanings.analysis.program.ok))
    if takes := [each for each in parameters_of(symbol, meanings) if each.takes]:
        yield "\n".join(f"- {code(each.label)}: {each.takes}" for each in takes)


def about_number(meanings: Meanings, meaning: Meaning, is_bare: bool) -> Iterator[str]:
    """In Markdown."""
    game, (kind, number) = meanings.analysis.game, meaning
    title = f"{kind[0].upper()}{kind[1:]} {number}"
    if is_bare and (constant := meanings.constants.get(meaning)):
        title += f", or {code(constant.spelling)}"
    if not (thing := game.thing(kind, number)):
        yield from [title] if is_bare else ()
        return
    yield title
    if kind == "box" and game.things.has(thing):
        box = game.data.box(number)
        lines = [*box.lines, *(f"> {text}" for text, _ in box.choices)]
        yield quoted("\n".join(map(printable, lines)).strip("\n"))
    elif name := game.things.name(thing):
        yield quoted(printable(name))
    if kind not in PER_MAP or thing.map is not None:
        yield from listed_uses(game, game.uses.get(thing, []))


def listed_uses(game: OpenGame, uses: list[Use]) -> Iterator[str]:
    if lines := list(dict.fromkeys(map(game.sentence, uses[:_MOST_USES]))):
        more = [f"and {len(uses) - _MOST_USES} more"] * (len(uses) > _MOST_USES)
        yield quoted("\n".join(lines + more))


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
        if (entry := entry_of(symbol)) and entry.result:
            yield f"The kind of its result is {entry.result}."
        elif symbol.result is not NUMBER:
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
