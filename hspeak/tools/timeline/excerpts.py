"""What a page may show of the author's files, given that pages are shared."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator

from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import nodes_of, place_of
from hspeak.language.syntax.source import Source

#: The rest of a script's last statement, and any lines that only close its brackets.
_ENDING = re.compile(r".*(?:\n[ \t]*(?:(?:\)|end\b)[ \t,]*)+(?=#|$))*", re.I | re.M)
#: A word such as `plotscript`, read backwards from a script's name.
_ROLE = re.compile(r"[ \t]*,?[\w \t:]*")


def excerpts(program: Program, ids: Collection[int]) -> Iterator[tuple[str, str]]:
    """The name and text of each file, with every line emptied but those of these scripts."""
    shown = {each for script in program.scripts if script.id in ids for each in script.lineage}
    # A variant has the same text as its original.
    places = {each.span for each in shown}
    shown = {each for each in program.scripts if each.span in places}
    by_source = defaultdict[Source, list[ScriptSymbol]](list)
    for script in program.scripts:
        if script.span and not script.is_variant:
            by_source[script.span.source].append(script)
    for source in program.sources:
        if not shown.isdisjoint(by_source[source]):
            yield source.name, _excerpt(source, by_source[source], shown)


def _excerpt(source: Source, scripts: list[ScriptSymbol], shown: set[ScriptSymbol]) -> str:
    text, starts = source.text, sorted(map(_start, scripts))
    kept = bytearray(len(text))
    # A subscript lies within its script, and so has the last word.
    for script in sorted(scripts, key=lambda each: len(each.lineage)):
        if script in shown or script.parent in shown:
            spans = place_of(script), *(node.span for node in nodes_of(script.body))
            last = max(span.start for span in spans if span.source is source)
            # Another script can begin on the same line.
            [limit] = starts[(at := bisect_right(starts, last)) : at + 1] or [len(text)]
            ending = _ENDING.match(text, last, limit)
            start, end = _start(script), ending.end() if ending else last
            kept[start:end] = bytes([script in shown]) * (end - start)
    return "".join(it for it, keep in zip(text, kept, strict=True) if keep or it == "\n")


def _start(script: ScriptSymbol) -> int:
    name = place_of(script)
    role = _ROLE.match(name.source.text[max(name.start - 200, 0) : name.start][::-1])
    return name.start - (role.end() if role else 0)
