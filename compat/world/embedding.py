"""Fills in codes such as `${V7}` in text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from compat.commands.strings import check_length, parse_number

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.saves import SavedGame


#: What a new game calls its buttons on a keyboard. A game's own names for them are not read.
_BUTTON_NAMES = ("Arrow Keys", "ENTER", "ESC")


def expand(game: Engine, text: str, save_slot: int = 0) -> str:
    """What is put in is not searched for further codes. An empty slot fills in nothing."""
    saved = game.saves.get(save_slot)
    if save_slot and not saved:
        return text
    pieces, done, length = [], 0, 0
    while (start := text.find("${", done)) >= 0 and (end := text.find("}", start + 4)) >= 0:
        letter, digits = text[start + 2], text[start + 3 : end]
        number = parse_number(digits)
        if number is None or number < 0 or (number == 0 and digits.strip("0")):
            filling = text[start : end + 1]
        else:
            filling = _filling(game, saved, letter, number)
        pieces += [text[done:start], filling]
        done, length = end + 1, length + len(filling)
        check_length(length)
    return "".join(pieces) + text[done:]


def _filling(game: Engine, saved: SavedGame | None, letter: str, number: int) -> str:
    party = (saved.world if saved and saved.world else game.world).party
    strings = saved.strings if saved else game.strings
    match letter.upper():
        case "V" if number < len(game.globals):
            return str(saved.globals.get(number, 0) if saved else game.globals[number])
        case "V":
            return ""
        case "B":
            return "".join(_BUTTON_NAMES[number : number + 1])
        case "S":
            return "".join(strings[number : number + 1])
        case "H":
            named = [member.name for member in party.members if member.id == number]
            return named[0] if named else game.data.party.hero(number).name
        case "P" if number < len(party.slots):
            return member.name if (member := party.slots[number]) else ""
        case "C":
            return "".join(member.name for member in party.active[number : number + 1])
    return f"${{{letter}{number}}}"
