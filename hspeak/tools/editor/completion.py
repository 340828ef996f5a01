"""Offers what could come next.

An editor takes a word to end at a blank, and a name does not. So the matching is all done here:
each answer replaces the whole name so far, and is marked as one to ask for again.
"""

import heapq
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from compat.base.text import fold
from hspeak.language.compiler.symbols import (
    DEFINITIONS,
    Constant,
    Global,
    Keyword,
    Local,
    Operator,
    RecordSymbol,
    Role,
    ScriptSymbol,
    Symbol,
    Word,
    is_library,
)
from hspeak.language.descriptions.kinds import Kind
from hspeak.language.descriptions.lookup import entry_of
from hspeak.language.syntax.tokens import NUMBER, OPEN
from hspeak.language.syntax.tokens import Kind as TokenKind
from hspeak.tools.editor.analysis import Analysis, FieldSymbol
from hspeak.tools.editor.cursor import Cursor
from hspeak.tools.editor.descriptions import heading, spelling_of, summary
from hspeak.tools.editor.documents import identity
from hspeak.tools.editor.game import Choice
from hspeak.tools.editor.hover import markdown
from hspeak.tools.editor.meanings import Meanings

_MOST = 100
_LONGEST = 50
_ICONS: dict[type, types.CompletionItemKind] = {
    **dict.fromkeys([Keyword, Role, Operator], types.CompletionItemKind.Keyword),
    **dict.fromkeys([Global, Local], types.CompletionItemKind.Variable),
    Constant: types.CompletionItemKind.Constant,
    RecordSymbol: types.CompletionItemKind.Struct,
    FieldSymbol: types.CompletionItemKind.Field,
}
_SOURCES = (".hss", ".hsi", ".txt")


class _Offer(NamedTuple):
    #: What it is matched by, folded.
    key: str
    text: str
    symbol: Symbol | None = None
    icon: types.CompletionItemKind = types.CompletionItemKind.Keyword
    #: What it stands for in the game.
    choice: Choice | None = None


def completions(meanings: Meanings, cursor: Cursor, is_asked: bool) -> types.CompletionList:
    """Unless it `is_asked`, a blank or a sign has been typed, and often nothing should pop up."""
    if cursor.is_in_text:
        return types.CompletionList(True, [])
    typed, others = _offers(meanings.analysis, cursor)
    slot = cursor.calls()[1] if typed == cursor.typed else None
    kind = meanings.kind_in(slot) if slot else None
    name, words = fold(typed), [fold(each) for each in typed.split()]
    fitting = _of_kind(meanings, kind, typed) if kind else ()
    ranked = [
        (match, 0, at, "", each)
        for at, each in enumerate(fitting if name else islice(fitting, _MOST))
        if (match := _fit(each, name, words)) is not None
    ]
    if name or (len(ranked) < _MOST and (is_asked or cursor.typed)):
        taken = {each[-1].key for each in ranked}
        ranked += (
            (match, _distance(each.symbol, kind), len(each.key), each.key, each)
            for each in others
            if (match := _match(each.key, name, words)) is not None and each.key not in taken
        )
    best = heapq.nsmallest(_MOST, ranked, key=itemgetter(0, 1, 2, 3))
    if not is_asked and typed[-1:].isspace() and best and best[0][0] == 0:
        # A blank after a whole name is far more often the end of it.
        best = []
    width, line = meanings.analysis.documents.width, cursor.line
    end = width(cursor.before)
    place = types.Range(types.Position(line, end - width(typed)), types.Position(line, end))
    items = [_item(each[-1], rank, typed, place) for rank, each in enumerate(best)]
    return types.CompletionList(True, items)


def _of_kind(meanings: Meanings, kind: Kind, typed: str) -> Iterator[_Offer]:
    """The game's things and the constants of that kind, by number if a number is being typed."""
    choices, part = meanings.analysis.game.choices(kind).copy(), _last_word(typed)
    value = types.CompletionItemKind.Value
    is_number = part == typed and part.isdigit()
    for each in () if is_number else meanings.constants_by_kind.get(kind, ()):
        choice = choices.pop(each.value, None)
        yield _Offer(fold(each.spelling), each.spelling, each, value, choice)
    for id, choice in choices.items():
        if str(id).startswith(part) if is_number else part in choice.key:
            yield _Offer(str(id), str(id), None, value, choice)


def _last_word(typed: str) -> str:
    """Whatever matches has this in it, which rules most names out quickly."""
    return fold(re.split(r"[\s.@]", typed.rstrip())[-1])


def _offers(analysis: Analysis, cursor: Cursor) -> tuple[str, Iterator[_Offer]]:
    """The text that they would replace, and everything that could stand there."""
    typed, word = cursor.typed, cursor.word
    part = _last_word(typed)
    symbols = {name: it for name, it in cursor.scope.items() if part in name}
    if word and word.kind is TokenKind.INCLUDE:
        return typed, _files(analysis)
    if fold(cursor.before) in ("include,", 'include,"'):
        return "", _files(analysis)
    if word and (word.kind is NUMBER or typed[0].isdigit()):
        return typed, iter(())
    if _is_naming(cursor):
        return typed, _words("begin")
    if cursor.block is None:
        found = (it for it in symbols.items() if _starts_block(it[1]))
        return typed, chain(_named(found), _words("include"))
    if "." in typed:
        return typed.rpartition(".")[2].lstrip(), _named(analysis.fields.items())
    if typed.startswith("@"):
        found = (it for it in symbols.items() if _has_id(it[1]))
        return typed[1:], _named(found)
    found = (it for it in symbols.items() if _is_for_a_body(it[1]))
    return typed, chain(_named(found), _words("begin", "end"))


def _is_naming(cursor: Cursor) -> bool:
    """Whether what is typed here is a new name, or at least in a heading or a declaration."""
    word = cursor.calls()[0][-1].symbol
    if isinstance(word, Keyword) and (word.word is Word.VARIABLE or word.word in DEFINITIONS):
        return True
    for token in reversed(cursor.tokens[: -1 if cursor.word else None]):
        symbol = cursor.scope.find(token.text)
        if token.kind is OPEN:
            break
        if isinstance(symbol, Role) or token.is_name("subscript"):
            return True
    return False


def _starts_block(symbol: Symbol) -> bool:
    return isinstance(symbol, Role) or (isinstance(symbol, Keyword) and symbol.word in DEFINITIONS)


def _has_id(symbol: Symbol) -> bool:
    return isinstance(symbol, Global) or (isinstance(symbol, ScriptSymbol) and not symbol.parent)


def _is_for_a_body(symbol: Symbol) -> bool:
    is_hidden = is_library(symbol) and symbol.spelling.startswith(("#", "_", "@", "hsd:", "cfor"))
    return not (is_hidden or _starts_block(symbol) or getattr(symbol, "obsolete", None))


def _named(symbols: Iterable[tuple[str, Symbol]]) -> Iterator[_Offer]:
    return (_Offer(name, each.spelling, each) for name, each in symbols)


def _words(*words: str) -> Iterator[_Offer]:
    return (_Offer(each, each) for each in words)


def _files(analysis: Analysis) -> Iterator[_Offer]:
    """Those beside the main source that nothing includes yet."""
    for main in analysis.project.sources.texts:
        with suppress(OSError):
            for path in Path(main.name).parent.iterdir():
                if path.suffix.lower() in _SOURCES and not analysis.source_of(identity(path)):
                    yield _Offer(fold(path.name), path.name, None, types.CompletionItemKind.File)


def _match(key: str, name: str, words: list[str]) -> int | None:
    """Lower is better: all of it, its start, some of it, or each word somewhere."""
    if name in key:
        return 0 if key == name else 1 if key.startswith(name) else 2
    return 3 if len(words) > 1 and all(each in key for each in words) else None


def _fit(offer: _Offer, name: str, words: list[str]) -> int | None:
    """Like `_match`, for one of the right kind. Its prefix can be left out, or its text typed."""
    if offer.key.partition(":")[2].startswith(name) and offer.key != name:
        return 1
    match = _match(offer.key, name, words)
    if match is None and offer.choice:
        return None if _match(offer.choice.key, name, words) is None else 2
    return match


def _distance(symbol: Symbol | None, wanted: Kind | None) -> int:
    """The script's own names come first, and the game's constants of other kinds last."""
    if isinstance(symbol, Local):
        return 1
    if isinstance(symbol, Constant) and ":" in symbol.spelling:
        return 5
    if wanted and symbol and (entry := entry_of(symbol)) and entry.result is wanted:
        return 2
    return 3 if symbol and not is_library(symbol) else 4


def _item(offer: _Offer, rank: int, typed: str, place: types.Range) -> types.CompletionItem:
    text = spelling_of(offer.symbol) if offer.symbol else offer.text
    item = types.CompletionItem(
        text,
        kind=offer.icon,
        sort_text=f"{rank:03}",
        filter_text=typed or text,
        text_edit=types.TextEdit(place, text),
    )
    if symbol := offer.symbol:
        item.kind = _ICONS.get(type(symbol), types.CompletionItemKind.Function)
        item.detail, about = heading(symbol), summary(symbol)
        item.documentation = markdown([about]) if about else None
    if (choice := offer.choice) and choice.key not in offer.key:
        # Few editors show an item's detail until it is the chosen one.
        item.label, item.documentation = f"{text}  {choice.name[:_LONGEST]}", choice.name
    return item
