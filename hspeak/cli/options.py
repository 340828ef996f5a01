"""The options that the commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import NoReturn

from compat.base.text import fold
from compat.commands.releases import Release
from hspeak.language.compiler.program import Program
from hspeak.play.project import Project
from hspeak.play.setup import OptionError, Options, Setup
from hspeak.reports.console import tell
from hspeak.reports.diagnostics import errors_in, tally, tell_diagnostics
from hspeak.reports.progress import progress


class RaisingParser(ArgumentParser):
    """For options whose mistakes are not argparse's to report."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise OptionError(message)


def add_target_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="TARGET", help="a source file, a .hs, a game, or the URL of a source"
    )
    add_target_options(parser)


def add_target_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--game", type=Path, help="take the world and its constants from this game")
    add("--plotscr", type=Path, metavar="FILE", help="use this plotscr.hsd as the library")
    add("--include", type=Path, metavar="FILE", action="append", default=[], help="read this first")


def add_host_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        metavar="FILE.py[:NAME]",
        help="use a Python game's commands: NAME, by default make_machine, gives a machine",
    )


def add_run_arguments(parser: ArgumentParser, takes_host: bool = True) -> None:
    add_target_arguments(parser)
    add_run_options(parser)
    if takes_host:
        add_host_option(parser)


def add_mode_options(parser: ArgumentParser) -> None:
    mode = parser.add_mutually_exclusive_group().add_argument
    mode(
        "--legacy",
        dest="multitasking",
        action="store_const",
        const=False,
        help="run one script at a time, as the engine does",
    )
    mode(
        "--threads",
        dest="multitasking",
        action="store_const",
        const=True,
        help="run scripts side by side",
    )


def add_shipping_arguments(parser: ArgumentParser) -> None:
    add_target_arguments(parser)
    add_mode_options(parser)
    parser.add_argument(
        "--engine",
        type=_release,
        metavar="RELEASE",
        help="the oldest OHRRPGCE that the scripts must run in, or `nightly`",
    )


def _release(text: str) -> Release:
    names = {each.name.lower(): each for each in Release}
    if (name := fold(text).replace("óð", "od")) not in names:
        raise ArgumentTypeError(f"expected one of {', '.join(names)}, not {text!r}")
    return names[name]


def add_run_options(parser: ArgumentParser) -> None:
    add_mode_options(parser)
    add = parser.add_argument
    add("--start", metavar="NAME[,ARGS]", help="run this in place of the new-game script")
    add("--map", metavar="N", help="begin on this map; or with `auto`, where --start belongs")
    add("--at", metavar="X,Y", help="begin on this tile")
    add(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set a global, or a tag such as tag:5=on",
    )
    add("--save", type=Path, metavar="FILE.rsav", help="begin from a game that the engine saved")
    add(
        "--input", type=Path, metavar="FILE", help="the player's steps or keys, and battle outcomes"
    )
    add("--ticks", type=count, metavar="N", help="stop after this many ticks")
    add("--seed", type=int, default=1, metavar="N", help="seed the random numbers (default: 1)")
    add("--strict", action="store_true", help="stop the run at an unmodelled command")
    add("--quiet", action="store_true", help="leave out the account of what happens")
    add("--real-clock", action="store_true", help="let clock commands read the wall clock")


def count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise ArgumentTypeError(f"expected a whole number, 0 or more, not {text!r}")
    return int(text)


def minutes(text: str) -> float:
    if not re.fullmatch(r"[0-9]{0,6}\.?[0-9]{1,6}", text) or not float(text):
        raise ArgumentTypeError(f"expected some minutes, such as 5 or 0.5, not {text!r}")
    return float(text)


def options_of(given: Namespace, folder: Path = Path()) -> Options:
    """A host is looked for in `folder`."""
    shared = {each.name for each in fields(Options)} - {"host"}
    options = Options(**{name: value for name, value in vars(given).items() if name in shared})
    if getattr(given, "host", None):
        from hspeak.api.hosts import PythonHost

        options.host = PythonHost(given.host, folder)
    return options


def check_ticks(given: Namespace) -> None:
    """For the commands that check something."""
    if given.ticks == 0:
        raise OptionError("--ticks: give at least 1, or nothing would be run")


def check_search_options(given: Namespace) -> None:
    """For the commands that leave an input file to replay."""
    check_ticks(given)
    if given.real_clock:
        raise OptionError("runs on the real clock cannot be repeated: leave out --real-clock")
    if not given.out.is_dir():
        raise OptionError(f"--out: there is no folder called {given.out}")


def prepare(
    options: Options,
    sources: set[Path] | None = None,
    compile: Callable[[Project], Program] = Project.compile_with_cache,
) -> Setup | None:
    """Compile the target, and report on that. Return None if it has errors.

    The files that were read are added to `sources`.
    """
    project = options.open()
    with progress(lambda: "Compiling"):
        program = compile(project)
    if sources is not None:
        sources |= {Path(each.name) for each in program.sources if not each.library}
    tell_diagnostics(errors_in(program) if options.quiet else program.diagnostics)
    if not program.ok:
        tell(f"{options.target}: {tally(program.diagnostics)}")
        return None
    setup = options.set_up(project.data, program)
    if (saved := setup.scene.saved) and saved.left_out:
        tell(f"{options.save}: not modelled, and so left out: {' and '.join(saved.left_out)}")
    return setup
