"""A game's screen, and files of pictures of it."""

from collections.abc import Iterator
from io import BytesIO

from PIL import Image, PngImagePlugin

from compat.drawing.screen import Screen
from hspeak.api.machine import Machine
from hspeak.play.setup import OptionError

#: Each file says this near its start.
MARK = b"Drawn by hspeak"


def screen_of(game: Machine) -> Screen:
    """Ask before the first tick."""
    if game.run.engine is None:
        raise OptionError("a Python game draws its own screen, so hspeak has none to show")
    return Screen(game.run.engine)


def as_png(picture: Image.Image) -> bytes:
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Software", MARK.decode())
    picture.save(file := BytesIO(), "PNG", pnginfo=notes, optimize=True)
    return file.getvalue()


def as_gif(ticks: Iterator[tuple[Image.Image, int]]) -> bytes:
    """Each picture comes with its milliseconds. All are cut or padded to the size of the first."""

    def timed() -> Iterator[Image.Image]:
        elapsed, size = 0, None
        for picture, length in ticks:
            picture = picture.crop((0, 0, *(size := size or picture.size)))
            # A GIF counts in hundredths of a second, so what is left over is carried on.
            picture.info["duration"] = (elapsed + length) // 10 * 10 - elapsed // 10 * 10
            elapsed += length
            yield picture

    frames, file = timed(), BytesIO()
    next(frames).save(file, "GIF", save_all=True, append_images=frames, loop=0, comment=MARK)
    return file.getvalue()
