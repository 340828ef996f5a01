"""The options that say which scripts, and which game, a command works on."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hspeak.play.project import Project, is_game, open_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="TARGET", help="a source file, a .hs, a game, or the URL of a source"
    )
    add_options(parser)


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--game", type=Path, help="take the world and its constants from this game")
    add("--plotscr", type=Path, metavar="FILE", help="use this plotscr.hsd as the library")
    add("--include", type=Path, metavar="FILE", action="append", default=[], help="read this first")


def is_same_file(path: Path, other: str) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


def has_game(options: Namespace) -> bool:
    return bool(options.game) or is_game(Path(options.target))


def open_target(options: Namespace) -> Project:
    return open_project(
        options.target, game=options.game, plotscr=options.plotscr, includes=options.include
    )
