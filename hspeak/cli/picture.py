"""`hspeak picture`: writes the last tick as a PNG, or every tick as a GIF."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path

from PIL.Image import Image

from compat.files.atomic import write_atomically
from hspeak.api.hosts import launch
from hspeak.cli.options import add_run_arguments, check_ticks, options_of, prepare
from hspeak.play.run import OUT_OF_TICKS
from hspeak.play.setup import OptionError
from hspeak.reports.account import Printer, stopped_line, tally_lines
from hspeak.reports.console import FAILED, SUCCEEDED, tell
from hspeak.reports.progress import progress
from hspeak.tools.overwriting import make_way
from hspeak.tools.pictures import MARK, as_gif, as_png, screen_of

#: Most real games never come to rest.
USUAL_TICKS = 1_000
#: A GIF's frames are all held in memory.
MOST_FRAMES = 5_000


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.set_defaults(ticks=USUAL_TICKS)
    parser.add_argument(
        "-o",
        "--output",
        type=_picture,
        default="picture.png",
        metavar="FILE",
        help="a .png of the last tick, or a .gif of them all (default: picture.png)",
    )


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".gif"):
        raise ArgumentTypeError("the name of a picture must end in .png or .gif")
    return Path(text)


def main(given: Namespace) -> int:
    check_ticks(given)
    is_gif = given.output.suffix.lower() == ".gif"
    if is_gif and given.ticks > MOST_FRAMES:
        raise OptionError(f"--ticks: a GIF can have at most {MOST_FRAMES:,}")
    if (setup := prepare(options := options_of(given))) is None:
        return FAILED
    game = launch(setup, options.player(), Printer())
    screen, ending = screen_of(game), None

    def ticks() -> Iterator[tuple[Image, int]]:
        nonlocal ending
        while game.ticks < given.ticks and not ending:
            ending = game.advance()
            yield screen.picture(), screen.engine.world.tick_length

    with progress(lambda: f"Tick {game.ticks:,}"):
        ending = None if is_gif else game.play(given.ticks)
        contents = as_gif(ticks()) if is_gif else as_png(screen.picture())
    make_way(given.output, MARK, options, (each.name for each in setup.program.sources))
    write_atomically(given.output, contents)
    core = game.run.core
    if not options.quiet:
        tell(stopped_line(core, ending or OUT_OF_TICKS), f"Wrote {given.output}.")
    tell(*tally_lines(core))
    return FAILED if core.faults.has_errors else SUCCEEDED
