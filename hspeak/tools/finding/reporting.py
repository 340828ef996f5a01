"""What was found, for people and as JSON."""

from collections.abc import Iterator

from compat.data.things import Thing
from compat.data.uses import READS, SETS, STARTS
from hspeak.language.syntax.diagnostics import counted
from hspeak.tools.finding.finder import Finder, Found, kind_of
from hspeak.tools.finding.scripts import NAMES, ScriptUse, Subject

_HEADINGS = {STARTS: "Started by", SETS: "Set by", READS: "Read by", NAMES: "Named by"}
_GUESSES_SHOWN = 3


def as_lines(finder: Finder, found: Found) -> Iterator[str]:
    yield finder.describe(found.subject)
    if not (found.in_game or found.in_scripts):
        yield "  Nothing names it."
    for verb, heading in _HEADINGS.items():
        lines = [f"{finder.describe(it.user)}: {it.how}" for it in found.in_game if it.verb == verb]
        lines += [_line(it) for it in found.in_scripts if it.verb == verb]
        guesses = list(dict.fromkeys(_line(it) for it in found.perhaps if it.verb == verb))
        if lines:
            yield f"  {heading}:"
            yield from (f"    {line}" for line in dict.fromkeys(lines))
        if guesses:
            shown = ", such as" * (len(guesses) > _GUESSES_SHOWN)
            places = f"{counted(len(guesses), 'line')} where the number is worked out in play"
            yield f"  Perhaps {heading.lower()} {places}{shown}:"
            yield from (f"    {line}" for line in guesses[:_GUESSES_SHOWN])


def _line(use: ScriptUse) -> str:
    source, line = use.span.source, use.span.line
    text = source.line_text(line).strip()
    return f"script `{use.script.spelling}`, at {source.name}:{line}" + f": {text}" * bool(text)


def as_json(finder: Finder, found: Found) -> dict[str, object]:
    def identify(subject: Subject) -> dict[str, object]:
        number, map = subject[1:] if isinstance(subject, Thing) else (subject.id, None)
        name = finder.name_of(subject)
        return {"kind": kind_of(subject), "number": number, "name": name, "map": map}

    def in_script(use: ScriptUse) -> dict[str, object]:
        place = {"file": use.span.source.name, "line": use.span.line, "column": use.span.column}
        return {"verb": use.verb, "by": identify(use.script), **place}

    uses = [{"verb": it.verb, "by": identify(it.user), "how": it.how} for it in found.in_game]
    return identify(found.subject) | {
        "uses": [*uses, *map(in_script, found.in_scripts)],
        "perhaps": list(map(in_script, found.perhaps)),
    }
