"""The options of every command that runs a game."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.text import fold, nearest
from compat.data.game import GameData
from compat.data.words import General
from compat.engine import Scene
from compat.input.player import Player
from hspeak.cli import targets
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Constant, Global, Script
from hspeak.play.cache import compile_with_cache
from hspeak.play.session import Setup
from hspeak.reports.console import OptionError, tell
from hspeak.reports.diagnostics import as_lines, tally
from hspeak.reports.progress import progress

_NUMBER = re.compile(r"-?[0-9]{1,10}")
_NUMBERED = re.compile(r"(tag|global):?([0-9]{1,5})")
_TRUTHS = {"on": 1, "true": 1, "off": 0, "false": 0}
_LAST = {"tag": 15999, "global": 50000}


def add_arguments(parser: ArgumentParser) -> None:
    targets.add_arguments(parser)
    add_options(parser)


def add_options(parser: ArgumentParser) -> None:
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
    add = parser.add_argument
    add("--start", metavar="NAME[,ARGS]", help="run this in place of the new-game script")
    add("--map", metavar="N", help="begin on this map")
    add("--at", metavar="X,Y", help="begin on this tile")
    add(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set a global, or a tag such as tag:5=on",
    )
    add("--input", type=Path, metavar="FILE", help="key presses and battle outcomes")
    add("--ticks", type=count, metavar="N", help="stop after this many ticks")
    add("--seed", type=int, default=1, metavar="N", help="seed the random numbers (default: 1)")
    add("--strict", action="store_true", help="make it an error to call an unmodelled command")
    add("--quiet", action="store_true", help="leave out the account of what happens")
    add("--real-clock", action="store_true", help="let clock commands read the wall clock")


def count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise ArgumentTypeError(f"expected a whole number, 0 or more, not {text!r}")
    return int(text)


def prepare(options: Namespace) -> Setup | None:
    """Compile the target, and report on that. Return None if it has errors."""
    project = targets.open_target(options)
    with progress(lambda: "Compiling"):
        program = compile_with_cache(project)
    if "sources" in options:
        options.sources |= {Path(each.name) for each in program.sources if not each.library}
    for diagnostic in program.diagnostics:
        if diagnostic.is_error or not options.quiet:
            tell(*as_lines(diagnostic), "")
    if not program.ok:
        tell(f"{options.target}: {tally(program.diagnostics)}")
        return None
    return set_up(options, project.data, program)


def set_up(options: Namespace, data: GameData, program: Program) -> Setup:
    scene = _scene(options, program, data)
    flags = options.multitasking, options.seed, options.strict, options.real_clock
    return Setup(data, program, scene, *flags)


def player(options: Namespace) -> Player | None:
    if options.input is None:
        return None
    from compat.files.inputs import read_input

    return read_input(options.input)


def _scene(options: Namespace, program: Program, data: GameData) -> Scene:
    names = NameFinder(program, data)
    script, arguments = None, []
    if options.start is not None:
        name, *given = options.start.split(",")
        found = names.script("--start", name)
        arguments = [names.value("--start", each) for each in given]
        if len(arguments) > len(found.parameters):
            raise OptionError(
                f"--start: `{found.spelling}` takes only {len(found.parameters)} arguments"
            )
        script = found.id
        arguments += [default or 0 for default in (found.defaults or [])[len(arguments) :]]
    map = None if options.map is None else names.value("--map", options.map, "map:")
    if map is not None and not 0 <= map < len(data.maps):
        raise OptionError(f"--map: there is no map {map}; they go from 0 to {len(data.maps) - 1}")
    at = None if options.at is None else _tile(options.at, data, map)
    scene = Scene(script, arguments, map, at)
    for setting in options.set:
        names.assign(setting, scene)
    return scene


def _tile(text: str, data: GameData, map_id: int | None) -> tuple[int, int]:
    map = data.maps[data.general[General.START_MAP] if map_id is None else map_id]
    match = re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", fold(text))
    if not match or int(match[1]) >= map.width or int(match[2]) >= map.height:
        raise OptionError(
            f"--at: expected a tile from 0,0 to {map.width - 1},{map.height - 1}, not {text}"
        )
    return int(match[1]), int(match[2])


class NameFinder:
    def __init__(self, program: Program, data: GameData) -> None:
        self._scripts = {fold(each.spelling): each for each in program.scripts if not each.parent}
        symbols = dict(program.scope.items())
        self._globals = {
            name: each.id for name, each in symbols.items() if isinstance(each, Global)
        }
        self._constants = _TRUTHS | {fold(name): value for name, value in data.constants.items()}
        self._constants |= {
            name: each.value for name, each in symbols.items() if isinstance(each, Constant)
        }

    def script(self, option: str, name: str) -> Script:
        if fold(name) not in self._scripts:
            meant = nearest(fold(name), self._scripts)
            hint = f": did you mean `{self._scripts[meant].spelling}`?" if meant else ""
            raise OptionError(f"{option}: there is no script called `{name}`{hint}")
        return self._scripts[fold(name)]

    def value(self, option: str, text: str, prefix: str = "") -> int:
        word = fold(text)
        if _NUMBER.fullmatch(word) and LOWEST <= int(word) <= HIGHEST:
            return int(word)
        for name in (prefix + word, word):
            if name in self._constants:
                return self._constants[name]
        raise OptionError(f"{option}: `{text}` is not a 32-bit number or a constant")

    def assign(self, setting: str, scene: Scene) -> None:
        written, equals, text = setting.rpartition("=")
        if not equals:
            raise OptionError(f"--set: expected NAME=VALUE, not {setting}")
        name, value = fold(written), self.value("--set", text)
        numbered = _NUMBERED.fullmatch(name)
        if name in self._globals:
            scene.globals[self._globals[name]] = value
        elif name.startswith("tag:") and name in self._constants:
            scene.tags[self._constants[name]] = bool(value)
        elif not numbered or int(numbered[2]) > _LAST[numbered[1]]:
            tags = [each for each in self._constants if each.startswith("tag:")]
            meant = nearest(name, [*self._globals, *tags])
            hint = f": did you mean `{meant}`?" if meant else ""
            raise OptionError(f"--set: there is no global or tag called `{written}`{hint}")
        elif numbered[1] == "tag":
            scene.tags[int(numbered[2])] = bool(value)
        else:
            scene.globals[int(numbered[2])] = value
