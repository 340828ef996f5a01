"""A game's art as images, each made once, with placeholders for what is missing."""

from functools import cache, lru_cache

from PIL import Image, ImageChops

from compat.base.arithmetic import clamp
from compat.data.game import GameData
from compat.data.slices import BACKDROP, SPRITE_TYPES, WALKABOUT
from compat.data.words import General
from compat.drawing import placeholders
from compat.drawing.canvas import Sprite, mask_of
from compat.world.slices.contents import LETTER_WIDTH, LINE_HEIGHT
from compat.world.walkers import TILE

TILES = 160
#: In a row of tiles, this stands for none.
NO_TILE = 255
#: The engine's own limit on a sprite's width and height.
LARGEST = 4096
_SHEET = 320, 200


class Sprites:
    def __init__(self, data: GameData) -> None:
        self._data, self._art = data, data.art
        colours = data.palette(data.general[General.PALETTE]).colours
        self.placeholders = placeholders.Placeholders(tuple(colours))
        self.has_font = bool(self._art.font())
        self.frame = lru_cache(1024)(self._frame)
        self.placeholder = lru_cache(64)(self._placeholder)
        self.tiles = lru_cache(32)(self._tiles)
        self.layer = lru_cache(32)(self._layer)
        self.words = lru_cache(512)(self._words)
        self._letter = cache(self._letter_on_its_side)

    def _frame(self, type: int, number: int, frame: int, palette: int = -1) -> Sprite | None:
        type = clamp(type, 0, len(SPRITE_TYPES) - 1)
        width, height, _, usual_palette, _ = self._data.slices.sprite_set(type, number)
        pixels = self._art.frame(type, number, frame)
        if not pixels or min(width, height) < 1 or len(pixels) != width * height:
            return None
        image = Image.frombytes("L", (width, height), pixels)
        if type == BACKDROP:
            return Sprite(image, mask_of(image))
        colours = self._art.sprite_palette(usual_palette if palette < 0 else palette)
        return Sprite(image.point(list(colours.ljust(256, b"\0"))), mask_of(image))

    def _placeholder(self, type: int, number: int, frame: int, size: tuple[int, int]) -> Sprite:
        if type == WALKABOUT:
            image = self.placeholders.walker(number, frame)
        else:
            image = self.placeholders.sprite(number, *(clamp(it, 1, LARGEST) for it in size))
        return Sprite(image, mask_of(image))

    def _tiles(self, tileset: int | None) -> list[bytes]:
        """Empty if the game lacks it. None is the placeholders'."""
        if tileset is None:
            return list(map(self.placeholders.tile, range(placeholders.DOOR + 1)))
        if not (pixels := self._art.tileset(tileset)):
            return []
        sheet = Image.frombytes("L", _SHEET, pixels)
        corners = ((x, y) for y in range(0, _SHEET[1], TILE) for x in range(0, _SHEET[0], TILE))
        return [sheet.crop((x, y, x + TILE, y + TILE)).tobytes() for x, y in corners]

    def _layer(self, tileset: int | None, columns: tuple[bytes, ...], is_solid: bool) -> Sprite:
        """Tiles that are joined end to end make a column, with no work on their pixels."""
        tiles, blank = self.tiles(tileset), bytes(TILE * TILE)
        image = Image.new("L", (TILE * len(columns), TILE * len(columns[0])))
        for at, column in enumerate(columns):
            pixels = b"".join([blank if tile == NO_TILE else tiles[tile] for tile in column])
            image.paste(Image.frombytes("L", (TILE, image.height), pixels), (TILE * at, 0))
        if not is_solid:
            return Sprite(image, mask_of(image))
        there = Image.frombytes("L", (len(columns[0]), len(columns)), b"".join(columns))
        there = there.point([255] * NO_TILE + [0]).transpose(Image.Transpose.TRANSPOSE)
        return Sprite(image, there.resize(image.size, Image.Resampling.NEAREST))

    def _words(self, text: str) -> tuple[Image.Image, Image.Image]:
        """The masks of a line and of its outline, both with a margin of a pixel."""
        columns = b"".join(map(self._letter, text.encode("latin-1", "replace")))
        line = Image.frombytes("L", (LINE_HEIGHT, LETTER_WIDTH * len(text)), columns)
        ink = line.transpose(Image.Transpose.TRANSPOSE).crop(
            (-1, -1, line.height + 1, line.width + 1)
        )
        outline = ink
        for step in (0, 1), (1, 0), (0, -1), (-1, 0):
            outline = ImageChops.lighter(outline, ImageChops.offset(ink, *step))
        return ink, outline

    def _letter_on_its_side(self, code: int) -> bytes:
        if not self.has_font:
            return placeholders.letter(code).transpose(Image.Transpose.TRANSPOSE).tobytes()
        columns = self._art.font()[LETTER_WIDTH * code :][:LETTER_WIDTH]
        return bytes(255 * (column >> row & 1) for column in columns for row in range(LINE_HEIGHT))
