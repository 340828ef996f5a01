"""The whole screen, as one picture."""

from copy import copy

from PIL import Image

from compat.core.meter import Meter
from compat.data.palettes import COLOURS
from compat.data.words import General
from compat.drawing.canvas import with_colours
from compat.drawing.map_slices import MapSlices
from compat.drawing.menus import draw_menu
from compat.drawing.painter import TEXT, Painter
from compat.drawing.slices import SliceDrawing
from compat.drawing.sprites import Sprites
from compat.engine import Engine
from compat.world.slices.contents import LINE_HEIGHT, wrapped
from scheduler.core import Scheduler

_IS_SHOWN, _IS_FLAT = 1, 2
#: More than any screen has room for.
_MOST_IN_THE_CORNER = 20_000


class Screen:
    def __init__(self, engine: Engine) -> None:
        """Tiles are animated from now on, so make it before the first tick."""
        engine.world.animates_tiles = True
        self.engine, self._sprites, self._map_slices = engine, Sprites(engine.data), MapSlices()
        self._meter = Meter(Scheduler())

    def picture(self) -> Image.Image:
        """At the game's own resolution, with the master palette as the player sees it."""
        # What drawing costs must not come out of any script's budget.
        core, world = copy(self.engine), copy(self.engine.world)
        core.meter = world.meter = self._meter
        painter, media = Painter(world, self._sprites, core.ticks), world.media
        if media.faded_to is not None:
            return with_colours(painter.canvas.image, [media.faded_to] * COLOURS)
        SliceDrawing(painter, self._map_slices.of(world)).draw()
        for menu in world.menus.stack:
            draw_menu(painter, core, menu)
        _draw_corner(painter, media.corner)
        for id, shown in sorted(media.strings.items()):
            if shown.bits & _IS_SHOWN:
                lines, colour = (
                    core.strings[id].split("\n"),
                    TEXT if shown.colour < 0 else shown.colour,
                )
                background = shown.background if shown.bits & _IS_FLAT else None
                painter.write(lines, shown.x, shown.y, colour, background)
        usual = world.data.palette(world.data.general[General.PALETTE])
        return with_colours(painter.canvas.image, media.shown_colours or usual.colours)


def _draw_corner(painter: Painter, text: str) -> None:
    _, _, width, height = painter.canvas.whole
    text, colour = text[-_MOST_IN_THE_CORNER:], TEXT
    lines = text.split("\n") if "${" in text else list(wrapped(text, width))
    for row, line in enumerate(lines, -len(lines)):
        colour = painter.write_with_codes(line, 0, height + row * LINE_HEIGHT - 1, colour)
