"""Reads numbers in text, and fills in codes such as `${V7}`."""

from collections.abc import Callable
from functools import partial

from compat.base.strings import check_length, parse_number
from compat.core.meter import BYTES_IN_A_PASS
from compat.core.state import GLOBALS, Core
from compat.world.state import SLOTS, Party, SavedGame, World

_CODE_COST = 40
#: What a new game calls its buttons on a keyboard. A game's own names for them are not read.
_BUTTON_NAMES = ("Arrow Keys", "ENTER", "ESC")


def expand(core: Core, world: World, text: str) -> str:
    return _fill_in(core, text, partial(_filling, core, world))


def expand_saved(core: Core, world: World, text: str, saved: SavedGame | None) -> str:
    """An empty slot fills in only the names of buttons."""
    return _fill_in(core, text, partial(_saved_filling, world, saved) if saved else lambda *_: None)


def _fill_in(core: Core, text: str, look_up: Callable[[str, int], str | None]) -> str:
    """What is put in is not searched for further codes."""
    core.meter.pay(len(text) // 4 + _CODE_COST * text.count("${"))
    pieces, done, length = [], 0, 0
    while (start := text.find("${", done)) >= 0 and (end := text.find("}", start + 4)) >= 0:
        letter, digits = text[start + 2], text[start + 3 : end]
        number = parse_number(digits)
        if number is None or number < 0 or (number == 0 and digits.strip("0")):
            filling = text[start : end + 1]
        elif letter.upper() == "B":
            filling = "".join(_BUTTON_NAMES[number : number + 1])
        else:
            found = look_up(letter.upper(), number)
            filling = f"${{{letter}{number}}}" if found is None else found
        pieces += [text[done:start], filling]
        done, length = end + 1, length + len(filling)
        check_length(length)
    core.meter.pay(length // BYTES_IN_A_PASS)
    return "".join(pieces) + text[done:]


def _filling(core: Core, world: World, letter: str, number: int) -> str | None:
    match letter:
        case "V":
            return "".join(map(str, core.globals[number : number + 1]))
        case "S":
            return "".join(core.strings[number : number + 1])
        case "P" if number >= SLOTS:
            return None
    return _name(world, world.party, letter, number)


def _saved_filling(world: World, saved: SavedGame, letter: str, number: int) -> str | None:
    match letter:
        case "V":
            return str(saved.globals.get(number, 0)) if number < GLOBALS else ""
        case "S":
            return "".join(saved.strings[number : number + 1])
    return _name(world, saved.world.party if saved.world else Party(), letter, number)


def _name(world: World, party: Party, letter: str, number: int) -> str | None:
    match letter:
        case "H":
            named = [member.name for member in party.members if member.id == number]
            return named[0] if named else world.data.party.hero(number).name
        case "P":
            return "".join(member.name for member in party.slots[number : number + 1] if member)
        case "C":
            return "".join(member.name for member in party.active[number : number + 1])
    return None
