"""Renames something everywhere, or says why that would not be safe."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from lsprotocol import types

from compat.base.text import fold, printable
from compat.core.scripts import trigger_key
from hspeak.language.compiler.naming import is_bad_name
from hspeak.language.compiler.program import MODE_CONSTANT
from hspeak.language.compiler.symbols import Constant, Scope, Symbol, describe, is_library
from hspeak.language.syntax.diagnostics import Report, TooManyErrors, counted
from hspeak.language.syntax.lexer import Lexer
from hspeak.language.syntax.source import Section, Source
from hspeak.language.syntax.tokens import NAME
from hspeak.tools.editor.analysis import Analysis, FieldSymbol
from hspeak.tools.editor.meanings import Meanings
from hspeak.tools.editor.navigation import Sighting, references

#: After one of these, some of the text has not been read.
_UNREAD = ("too-many-errors", "too-deep", "missing-include", "bad-include", "not-text")


class CannotRename(Exception):
    pass


def check_renamable(analysis: Analysis, symbol: Symbol) -> None:
    name = symbol.spelling
    if symbol.span is None and fold(name) in analysis.project.data.constants:
        raise CannotRename(f"`{name}` comes from the game, so it must be renamed there.")
    if is_library(symbol):
        raise CannotRename(f"`{name}` is part of HamsterSpeak, so it cannot be renamed.")
    if isinstance(symbol, Constant) and fold(name) == MODE_CONSTANT:
        raise CannotRename(f"`{name}` chooses the game's mode only under that name.")
    for each in analysis.program.diagnostics:
        if each.is_error and each.code in _UNREAD:
            raise CannotRename(
                f"Some uses could be missed. First mend {each.span}: {each.message}."
            )


def renamed(sightings: Sequence[Sighting], name: str) -> types.WorkspaceEdit:
    name = name.strip()
    if not _is_name(name):
        raise CannotRename(f"`{name}` cannot be a name.")
    for analysis, symbol in sightings:
        check_renamable(analysis, symbol)
        if taken := _clash(analysis, symbol, fold(name)):
            kind = "a field" if isinstance(taken, FieldSymbol) else describe(taken)
            raise CannotRename(f"`{taken.spelling}` is already {kind}.")
    changes = defaultdict[str, list[types.TextEdit]](list)
    for each in references(sightings, with_declaration=True):
        changes[each.uri].append(types.TextEdit(each.range, name))
    return types.WorkspaceEdit(changes=dict(changes))


def warning_for(meanings: Meanings, symbol: Symbol, name: str) -> str | None:
    """The game knows a plotscript by its name, and so would lose it."""
    uses = meanings.starters(symbol, by_name=True)
    if not uses or trigger_key(name) == trigger_key(symbol.spelling):
        return None
    first = meanings.analysis.game.things.describe(uses[0].user)
    places = f"{counted(len(uses), 'place')}, such as {first}" if len(uses) > 1 else first
    return printable(
        f"The game starts `{symbol.spelling}` by that name, from {places}. "
        "If you rename it, you will have to choose it there again."
    )


def _is_name(text: str) -> bool:
    with suppress(TooManyErrors):
        report = Report()
        tokens = Lexer(Section(Source("", text + "\n"), 0, text), report).tokens
        is_whole = [(each.kind, each.spelling) for each in tokens] == [(NAME, text)]
        # A last character such as `:` would join an `=` that follows it.
        is_plain = is_whole and text[0] != "@" and text[-1] not in "-:&|"
        return is_plain and not (report.notes or is_bad_name(text))
    return False


def _clash(analysis: Analysis, symbol: Symbol, name: str) -> Symbol | None:
    """Whatever has that name where `symbol` can be seen, unless it gives way and is not in use."""
    old = fold(symbol.spelling)
    if isinstance(symbol, FieldSymbol):
        return None if name == old else analysis.fields.get(name)
    scopes: list[Scope] = [analysis.program.scope, *(each.scope for each in analysis.outlines)]
    for taken in {each.find(name) for each in scopes if each.find(old) is symbol} - {symbol}:
        if taken and not taken.soft:
            return taken
        if taken and any(not each.source.library for each in analysis.mentions_of(taken)):
            return taken
    return None
