"""Sprites, backdrops, tilesets and the font, from `.rgfx` lumps or the older ones."""

from functools import cache

from compat.data.slices import BACKDROP, SPRITE_TYPES, SpriteSet
from compat.files.reload import ABSENT, ReloadNode
from compat.files.rpg.file import BSAVE_BYTES, GRAPHICS, RpgFile
from compat.files.rpg.records import Record

#: The three sizes of enemy share one file, which has a table from this times the type.
_ENEMY_KEYS = 1_000_000
_SHEET, _PLANES = 320 * 200, 4
#: A lump of sprite palettes starts with this, unless it is from when there were always 100.
_PALETTES_MARK, _PALETTE = 4444, 16


class LumpArt:
    """Nothing is read until it is asked for."""

    def __init__(self, file: RpgFile) -> None:
        self._file = file
        self._document, self._read = cache(file.document), cache(file.read)

    def sprite_set(self, type: int, number: int) -> SpriteSet:
        usual, lump = SPRITE_TYPES[type][1], f"defpal{type}.bin"
        palette = self._file.record(lump, 1 << 16, 0)[number]
        if not self._graphics(type):
            return usual._replace(palette=palette)
        if not (node := self._set(type, number)):
            return usual
        frames = node["frameset"]
        ids = tuple(it["id"].integer(at) for at, it in enumerate(frames.each("frame")))
        size = frames["w"].integer(), frames["h"].integer()
        palette = palette if lump in self._file else node["defpal"].integer(-1)
        return SpriteSet(*size, len(ids), palette, ids)

    def frame(self, type: int, number: int, frame: int) -> bytes:
        if self._graphics(type):
            frames = self._set(type, number)["frameset"].each("frame")
            return frames[frame]["image"].blob() if 0 <= frame < len(frames) else b""
        if type == BACKDROP:
            return self._sheet(".mxs", number)
        width, height, frames_in_set, *_ = SPRITE_TYPES[type][1]
        size = width * height // 2
        packed = self._part(f".pt{type}", size * (number * frames_in_set + frame), size)
        # They are kept column by column, with two pixels to a byte.
        columns = bytes(pixel for byte in packed for pixel in (byte >> 4, byte & 15))
        return b"".join(columns[row::height] for row in range(height))

    def sprite_palette(self, number: int) -> bytes:
        header = _PALETTE if Record(self._read(".pal"))[0] == _PALETTES_MARK else BSAVE_BYTES
        return self._part(".pal", header + _PALETTE * number, _PALETTE) if number >= 0 else b""

    def tileset(self, number: int) -> bytes:
        return self._sheet(".til", number)

    def font(self) -> bytes:
        return self._part(".fnt", BSAVE_BYTES, 256 * 8)

    def _graphics(self, type: int) -> ReloadNode:
        return self._document(f"{GRAPHICS[type]}.rgfx")

    def _set(self, type: int, number: int) -> ReloadNode:
        root = self._graphics(type)
        if GRAPHICS[type] == "enemies":
            key = type * _ENEMY_KEYS + number
            entries = (each for each in root["backcompat_ids"] if each.integer() == key)
            number = next((each["idx"].integer() for each in entries), -1)
        return next(
            (it for it in root["spritesets"].each("spriteset") if it.integer() == number), ABSENT
        )

    def _sheet(self, lump: str, number: int) -> bytes:
        """As in the VGA's memory, each quarter of it has every fourth pixel."""
        planes = self._part(lump, number * _SHEET, _SHEET)
        pixels, size = bytearray(len(planes)), len(planes) // _PLANES
        for plane in range(_PLANES):
            pixels[plane::_PLANES] = planes[plane * size : (plane + 1) * size]
        return bytes(pixels)

    def _part(self, lump: str, start: int, size: int) -> bytes:
        """Empty unless all of it is there."""
        part = self._read(lump)[start : start + size]
        return part if start >= 0 and len(part) == size else b""
