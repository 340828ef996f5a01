"""Reads numbers in text, and fills in codes such as `${V7}`."""

import re

from compat.base.arithmetic import wrap
from compat.base.errors import ScriptError
from compat.core.meter import BYTES_IN_A_PASS
from compat.core.state import Core
from compat.world.state import SavedGame, World

MAX_STRING_LENGTH = 16 * 1024 * 1024
_CODE_COST = 40
_NUMBER = re.compile(r"\s*(-?)([0-9]+)", re.ASCII)
#: What a new game calls its buttons on a keyboard. A game's own names for them are not read.
_BUTTON_NAMES = ("Arrow Keys", "ENTER", "ESC")


def expand(core: Core, world: World, text: str, saved: SavedGame | None = None) -> str:
    """What is put in is not searched for further codes."""
    core.meter.pay(len(text) // 4 + _CODE_COST * text.count("${"))
    pieces, done, length = [], 0, 0
    while (start := text.find("${", done)) >= 0 and (end := text.find("}", start + 4)) >= 0:
        letter, digits = text[start + 2], text[start + 3 : end]
        number = parse_number(digits)
        if number is None or number < 0 or (number == 0 and digits.strip("0")):
            filling = text[start : end + 1]
        else:
            filling = _filling(core, world, saved, letter, number)
        pieces += [text[done:start], filling]
        done, length = end + 1, length + len(filling)
        check_length(length)
    core.meter.pay(length // BYTES_IN_A_PASS)
    return "".join(pieces) + text[done:]


def _filling(core: Core, world: World, saved: SavedGame | None, letter: str, number: int) -> str:
    party = (saved.world if saved and saved.world else world).party
    strings = saved.strings if saved else core.strings
    match letter.upper():
        case "V" if number < len(core.globals):
            return str(saved.globals.get(number, 0) if saved else core.globals[number])
        case "V":
            return ""
        case "B":
            return "".join(_BUTTON_NAMES[number : number + 1])
        case "S":
            return "".join(strings[number : number + 1])
        case "H":
            named = [member.name for member in party.members if member.id == number]
            return named[0] if named else world.data.party.hero(number).name
        case "P" if number < len(party.slots):
            return member.name if (member := party.slots[number]) else ""
        case "C":
            return "".join(member.name for member in party.active[number : number + 1])
    return f"${{{letter}{number}}}"


def check_length(length: int) -> None:
    if length > MAX_STRING_LENGTH:
        raise ScriptError(f"a string cannot be longer than {MAX_STRING_LENGTH:,} characters")


def parse_number(text: str) -> int | None:
    match = _NUMBER.fullmatch(text.partition("\0")[0])
    # Earlier digits than the last 32 cannot affect the low 32 bits.
    return wrap(int(match[1] + match[2][-32:])) if match else None
