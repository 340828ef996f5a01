"""What an editor draws among the text: names beside bare numbers, and starters above scripts."""

from collections.abc import Iterator
from textwrap import shorten

from lsprotocol import types

from compat.base.text import printable
from hspeak.language.descriptions.kinds import Kind
from hspeak.language.syntax.source import Source
from hspeak.language.syntax.tokens import NUMBER
from hspeak.tools.editor.meanings import Meaning, Meanings

#: An editor that has a command of this name is given a URI, a position, and lines of text.
SHOW_USES = "hspeak.showUses"
_LONGEST = 30
#: Everyone can read these as numbers.
_PLAIN = (Kind.FLAG, Kind.RANK)


def hints(meanings: Meanings, source: Source, start: int, end: int) -> Iterator[types.InlayHint]:
    analysis = meanings.analysis
    for block in analysis.blocks_in(source, start, end):
        analysis.give_way()
        for token, meaning in meanings.within(block):
            is_wanted = token.kind is NUMBER and token.source is source
            if is_wanted and start <= token.end <= end and (name := _name(meanings, meaning)):
                place = analysis.documents.range(token)
                hint = types.InlayHint(place.end, name, padding_left=True)
                if constant := meanings.constants.get(meaning):
                    hint.text_edits = [types.TextEdit(place, constant.spelling)]
                yield hint


def lenses(meanings: Meanings, source: Source) -> Iterator[types.CodeLens]:
    analysis = meanings.analysis
    for script in (each.script for each in analysis.outlines):
        if script.span and script.span.source is source and (uses := meanings.starters(script)):
            lines = list(dict.fromkeys(map(analysis.game.sentence, uses)))
            title = lines[0] + f" (and {len(lines) - 1} more)" * (len(lines) > 1)
            place = analysis.documents.range(script.span)
            given = [analysis.documents.uri_of(source), place.start, lines]
            yield types.CodeLens(place, types.Command(title, SHOW_USES, arguments=given))


def _name(meanings: Meanings, meaning: Meaning) -> str:
    game = meanings.analysis.game
    if (thing := game.thing(*meaning)) and (name := printable(game.things.name(thing))):
        return name if len(name) <= _LONGEST else shorten(name, _LONGEST, placeholder="…")
    constant = None if meaning.kind in _PLAIN else meanings.constants.get(meaning)
    return constant.spelling if constant else ""
