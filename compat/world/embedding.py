"""Fills in codes such as `${V7}` in text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from compat.commands.strings import check_length, parse_number
from compat.world import party

if TYPE_CHECKING:
    from compat.game import Game


def expand(game: Game, text: str) -> str:
    """What is put in is not searched for further codes."""
    pieces, done, length = [], 0, 0
    while (start := text.find("${", done)) >= 0 and (end := text.find("}", start + 4)) >= 0:
        letter, digits = text[start + 2], text[start + 3 : end]
        number = parse_number(digits)
        if number is None or number < 0 or (number == 0 and digits.strip("0")):
            filling = text[start : end + 1]
        else:
            filling = _filling(game, letter, number)
        pieces += [text[done:start], filling]
        done, length = end + 1, length + len(filling)
        check_length(length)
    return "".join(pieces) + text[done:]


def _filling(game: Game, letter: str, number: int) -> str:
    match letter.upper():
        case "V":
            return str(game.globals[number]) if number < len(game.globals) else ""
        case "S":
            return game.strings[number] if number < len(game.strings) else ""
        case "H" | "P" | "C" as kind if (
            name := party.embedded_name(game, kind, number)
        ) is not None:
            return name
    return f"${{{letter}{number}}}"
