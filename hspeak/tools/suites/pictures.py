"""Compares the screen with pictures that are kept beside a test."""

import re
from pathlib import Path

from PIL import Image, ImageChops

from compat.drawing.screen import Screen
from compat.engine import Engine
from compat.files.atomic import write_atomically
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.player_commands import shown_in
from hspeak.play.setup import Options
from hspeak.tools.overwriting import make_way
from hspeak.tools.pictures import MARK, as_png

_NAME = re.compile(r"\w[\w -]{0,99}")


class StoredPictures:
    def __init__(self, engine: Engine, folder: Path, update: bool) -> None:
        self._screen, self._folder, self._update = Screen(engine), folder, update
        self.updated = False
        shown_in(engine).compare_screen = self._compare

    def _compare(self, name: str) -> str | None:
        if not _NAME.fullmatch(name := name.removesuffix(".png")):
            return "a picture's name can have only letters, digits, spaces, - and _"
        path, now = self._folder / f"{name}.png", self._screen.picture().convert("RGB")
        stored = _read(path)
        if stored and stored.size == now.size and stored.tobytes() == now.tobytes():
            return None
        if self._update:
            _write(path, now)
            self.updated = True
            return None
        if stored is None:
            return f"there is no picture in {path}: `hspeak test --update` stores the screen there"
        if stored.size != now.size:
            return "the screen is {} by {}, but {} is {} by {}".format(
                *now.size, path, *stored.size
            )
        _write(shown := path.with_suffix(".difference.png"), _side_by_side(stored, now))
        count = _differing(stored, now).histogram()[255]
        return f"the screen differs from {path} in {counted(count, 'pixel')}: see {shown}"


def _read(path: Path) -> Image.Image | None:
    try:
        with Image.open(path, formats=["PNG"]) as picture:
            return picture.convert("RGB")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def _write(path: Path, picture: Image.Image) -> None:
    make_way(path, MARK, Options())
    write_atomically(path, as_png(picture))


def _differing(one: Image.Image, other: Image.Image) -> Image.Image:
    any_at_all = [0] + [255] * 255
    return ImageChops.difference(one, other).point(any_at_all * 3).convert("L").point(any_at_all)


def _side_by_side(stored: Image.Image, now: Image.Image) -> Image.Image:
    """The stored picture, the screen, and a dimmed screen with the difference in red."""
    marked = now.point([level // 4 for level in range(256)] * 3)
    marked.paste("red", mask=_differing(stored, now))
    sheet = Image.new("RGB", (3 * now.width, now.height))
    for at, picture in enumerate((stored, now, marked)):
        sheet.paste(picture, (at * now.width, 0))
    return sheet
