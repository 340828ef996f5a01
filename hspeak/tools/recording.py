"""Writes what was played as an input file of plain key presses, which replays it exactly."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from compat.data.player import Player
from compat.files.atomic import write_atomically
from compat.files.inputs import as_key_presses
from hspeak.api.machine import Machine
from hspeak.play.setup import OptionError, Options
from hspeak.tools.overwriting import make_way

_HEADING = "# Recorded by hspeak"


@contextmanager
def recording(path: Path, game: Callable[[], Machine], options: Options) -> Iterator[None]:
    """Enter it before the first tick. If `game` later gives another, that must keep a history."""

    def player() -> Player:
        if (engine := game().run.engine) is None:
            raise OptionError("--record: a Python game has no keys to record")
        return engine.player

    player().keep_history(options.seed)
    sources = (it.name for it in game().run.program.sources)
    make_way(path, rb"\A" + _HEADING.encode(), options, sources)
    try:
        yield
    finally:
        write_atomically(path, f"{_HEADING}\n{as_key_presses(player())}".encode())
