"""The engine's releases, and what each added to the commands."""

from enum import IntEnum
from functools import cache


class Release(IntEnum):
    """Each is numbered by its last command, since the engine gives out ids in order.

    None before Callipygous can read the scripts that any compiler writes today.
    """

    CALLIPYGOUS = 618
    DWIMMERCRAFTY = 649
    ETHELDREME = 659
    FUFLUNS = 690
    GORGONZOLA = 702
    HRODVITNIR = 726
    ICHORESCENT = 775
    NIGHTLY = 2**31 - 1

    def __str__(self) -> str:
        return "a nightly build" if self is Release.NIGHTLY else self.name.capitalize()


LATEST = Release.ICHORESCENT

#: `running on web` had its id set aside long before it was written.
_LATE = {770: Release.NIGHTLY}

#: The commands that gained arguments in each release, and how many each had before it.
_GAINED_ARGUMENTS = {
    Release.DWIMMERCRAFTY: {154: 1, 174: 1, 234: 1, 438: 0, 521: 1, 522: 1, 523: 1, 524: 1, 525: 1},
    Release.ETHELDREME: {241: 1, 270: 1, 623: 6, 624: 6, 625: 3},
    Release.FUFLUNS: {15: 1, 30: 1, 120: 2, 145: 0, 213: 2, 280: 1, 594: 2},
    Release.HRODVITNIR: {78: 3, 120: 3, 123: 1, 124: 2, 125: 4, 182: 2},
    Release.ICHORESCENT: {77: 1, 248: 1},
}


@cache
def first_release(id: int, arguments: int = 0) -> Release:
    """The first to have the command with this id, and to heed so many of its arguments."""
    since = _LATE.get(id) or min(each for each in Release if id <= each)
    grown = (each for each, had in _GAINED_ARGUMENTS.items() if arguments > had.get(id, arguments))
    return max([since, *grown])
