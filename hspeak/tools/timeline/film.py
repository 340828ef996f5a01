"""Records the screen after each tick, in a form that is small and that a page can seek in."""

import zlib
from base64 import b64encode

from PIL import Image, ImageChops

from compat.commands.table import commands
from compat.core.state import Core
from compat.drawing.screen import Screen
from compat.engine import Engine

#: To show a frame, the page works through at most this many.
_FRAMES_IN_A_REEL = 64


def has_a_screen(engine: Engine) -> bool:
    """Scripts that came with no game, and never touch its world, have nothing to show."""
    touching = (id for id, it in commands().items() if not {Core}.issuperset(it.parts))
    return not engine.data.is_stand_in or engine.scripts.may_call(frozenset(touching))


class Film:
    """A frame is what differs from the one before, once that has been moved with the camera."""

    def __init__(self, engine: Engine) -> None:
        self._screen, self._world = Screen(engine), engine.world
        #: For each: its first tick, its palette, and how far the one before is moved.
        self._frames: list[tuple[int, int, int, int]] = []
        self._palettes: dict[bytes, int] = {}
        #: For each: its first frame, its width and height, and its frames, compressed together.
        self._reels: list[tuple[int, int, int, bytearray]] = []
        self._compressor = zlib.compressobj()
        self._last, self._seen, self._camera = Image.new("L", (0, 0)), (b"", b""), (0, 0)

    def look(self, tick: int) -> None:
        picture, camera = self._screen.picture(), (self._world.camera_x, self._world.camera_y)
        moved, self._camera = (self._camera[0] - camera[0], self._camera[1] - camera[1]), camera
        pixels, palette = seen = picture.tobytes(), bytes(picture.getpalette() or ())
        if seen == self._seen:
            return
        frame, count = Image.frombytes("L", picture.size, pixels), len(self._frames)
        if frame.size != self._last.size or count - self._reels[-1][0] == _FRAMES_IN_A_REEL:
            self._begin_reel(frame.size)
        changes = {
            by: ImageChops.subtract_modulo(frame, ImageChops.offset(self._last, *by))
            for by in ((0, 0), moved)
        }
        best = max(changes, key=lambda by: changes[by].histogram()[0])
        self._reels[-1][3].extend(self._compressor.compress(changes[best].tobytes()))
        self._frames.append((tick, self._palettes.setdefault(palette, len(self._palettes)), *best))
        self._last, self._seen = frame, seen

    def _begin_reel(self, size: tuple[int, int]) -> None:
        if self._reels:
            self._reels[-1][3].extend(self._compressor.flush())
        self._reels.append((len(self._frames), *size, bytearray()))
        self._compressor, self._last = zlib.compressobj(), Image.new("L", size)

    def as_json(self) -> dict[str, object]:
        """It can be recorded on afterwards."""
        endings = {len(self._reels) - 1: self._compressor.copy().flush()}
        return {
            "frames": self._frames,
            "palettes": [b64encode(each).decode() for each in self._palettes],
            "reels": [
                (*heading, b64encode(data + endings.get(at, b"")).decode())
                for at, (*heading, data) in enumerate(self._reels)
            ],
        }
