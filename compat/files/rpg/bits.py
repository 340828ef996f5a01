"""Changes a game's preference bits, and nothing else in it."""

import struct
from collections.abc import Mapping
from pathlib import Path

from compat.base.text import FileError
from compat.data.words import BIT_WORDS, GENERAL_WORDS, write_bit
from compat.files.atomic import patch_atomically, unused_name
from compat.files.lumps import open_lumps
from compat.files.rpg.file import BSAVE_BYTES, Fix, RpgFile


def change_bits(game: Path, changes: Mapping[int, bool]) -> Path | None:
    """Return the backup of the file that changed; None if the bits were like that already."""
    file = RpgFile(open_lumps(game))
    words = list(file.general)
    for bit, on in changes.items():
        write_bit(words, bit, on)
    if words == file.general:
        return None
    holder, offset, size = file.lumps.place(file.full_name(".gen"))
    assert isinstance(holder, Path)
    count = min((size - BSAVE_BYTES) // 2, GENERAL_WORDS)
    last_word = max(BIT_WORDS[bit >> 4] for bit in changes)
    # The engine's upgrade of an old game clears the words that hold the newer bits.
    if last_word >= count or (last_word > BIT_WORDS[2] and not file.fixed(Fix.WIPED_GENERAL)):
        raise FileError(f"{game} is too old to hold that bit: open and save it in the editor first")
    # A backup inside an .rpgdir would become one of the game's lumps.
    backup = unused_name(game.with_name(game.name + ("" if holder == game else ".gen") + ".bak"))
    data = struct.pack(f"<{count}H", *(word & 0xFFFF for word in words[:count]))
    patch_atomically(holder, offset + BSAVE_BYTES, data, backup=backup)
    return backup
