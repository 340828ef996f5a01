"""What decides a run: the options that choose it, and the game and scene that they come to."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.base.kinds import FRACTION, NUMBER, TEXT, in_words
from compat.base.text import decode, engine_text, fold, nearest
from compat.commands.releases import Release
from compat.commands.table import commands
from compat.data.game import GameData
from compat.data.maps import MapData
from compat.data.player import Player
from compat.data.words import General
from compat.engine import Scene
from hspeak.language.compiler.program import Program, Sources
from hspeak.language.compiler.symbols import Constant, Global, ScriptSymbol
from hspeak.language.scripts import can_play
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source
from hspeak.play.project import (
    Host,
    Project,
    is_game,
    open_game,
    open_project,
    stand_in_game,
    without_scripts,
)
from hspeak.targets.python.image import Image
from hspeak.targets.python.linker import first_value
from scheduler.limits import Limits

#: A game that has the process to itself can spend longer on one turn than one in a host's frame.
LIMITS = Limits(budget=100_000_000)

_NUMBER = re.compile(r"-?[0-9]{1,10}")
_NUMBERED = re.compile(r"(tag|global):?([0-9]{1,5})")
_TRUTHS = {"on": 1, "true": 1, "off": 0, "false": 0}
_LAST = {"tag": 15999, "global": 50000}


class OptionError(Exception):
    """A command was called wrongly."""


@dataclass(slots=True, eq=False, repr=False)
class Setup:
    """Everything that decides a run, apart from the player. `launch` begins one."""

    data: GameData
    #: The program, with the code that earlier runs have generated for it.
    image: Image
    scene: Scene = field(default_factory=Scene)
    #: Overrides the source's `multitasking` constant, which overrides the game's own bit.
    multitasking: bool | None = None
    seed: int = 1
    strict: bool = False
    real_clock: bool = False
    limits: Limits = LIMITS
    host: Host | None = None

    @property
    def program(self) -> Program:
        return self.image.program


@dataclass(slots=True, eq=False, repr=False)
class Options:
    """The options that the commands share, as docs/running.md lists them."""

    target: str = ""
    game: Path | None = None
    plotscr: Path | None = None
    include: Sequence[Path] = ()
    incdir: Sequence[Path] = ()
    engine: Release | None = None
    multitasking: bool | None = None
    start: str | None = None
    map: str | None = None
    at: str | None = None
    set: Sequence[str] = ()
    save: Path | None = None
    input: Path | None = None
    ticks: int | None = None
    seed: int = 1
    strict: bool = False
    quiet: bool = False
    real_clock: bool = False
    host: Host | None = None
    #: A source that is in no file. The target is then only its name.
    text: str | None = None

    @property
    def has_game(self) -> bool:
        return bool(self.game) or is_game(Path(self.target))

    def open(self) -> Project:
        if self.host:
            return self._open_for(self.host)
        if self.text is not None:
            source = Source(self.target, decode(self.text.encode(errors="replace"), self.target))
            data = open_game(self.game) if self.game else stand_in_game()
            return Project(data, Sources([source], LocalFiles(Path(self.target))))
        return open_project(
            self.target,
            game=self.game,
            plotscr=self.plotscr,
            includes=self.include,
            folders=self.incdir[::-1],
        )

    def _open_for(self, host: Host) -> Project:
        needless: dict[str, object] = {
            "game": self.game,
            "plotscr": self.plotscr,
            "engine": self.engine,
        }
        if not host.has_world:
            needless |= {
                "map": self.map,
                "at": self.at,
                "save": self.save,
                "legacy": self.multitasking is False,
            }
        if given := [name for name, value in needless.items() if value]:
            raise OptionError(f"--{given[0]} is for the OHRRPGCE's games: it cannot go with --host")
        sources = [(str(each), None) for each in self.include]
        named = [*sources, (self.target, self.text)] if self.target else sources
        return replace(without_scripts(host.data), host=host, for_host=named)

    def player(self) -> Player | None:
        if self.input is None:
            return None
        from compat.files.inputs import read_input

        return read_input(self.input)

    def set_up(self, data: GameData, program: Program) -> Setup:
        flags = self.multitasking, self.seed, self.strict, self.real_clock
        return Setup(
            data, self.image(program), self._scene(data, program), *flags, LIMITS, self.host
        )

    def image(self, program: Program) -> Image:
        if self.host:
            return self.host.image(program)
        if not can_play(program):
            return Image(program, commands())
        from hspeak.play.player_commands import declarations

        return Image(program, ChainMap(declarations(), cast(Any, commands())))

    def _scene(self, data: GameData, program: Program) -> Scene:
        names, scene = NameFinder(program, data), Scene()
        map_id, is_auto = data.general[General.START_MAP], fold(self.map or "") == "auto"
        tile = data.general[General.START_X], data.general[General.START_Y]
        if self.save:
            from compat.world.rsav import read_rsav

            scene.saved = read_rsav(self.save, data)
            world = scene.saved.game.world
            assert world is not None
            map_id, tile = world.map_id, world.heroes.leader.tile
        if is_auto and self.start is None:
            raise OptionError("--map auto goes with --start, and begins where that script belongs")
        if self.start is not None:
            name, *given = self.start.split(",")
            found = names.script("--start", name)
            arguments = [names.value("--start", each) for each in given]
            if is_auto:
                usual = _begin_at_home(scene, found, program, data)
                arguments = arguments or list(usual[: len(found.parameters)])
            if len(arguments) > len(found.parameters):
                raise OptionError(
                    f"--start: `{found.spelling}` takes only {len(found.parameters)} arguments"
                )
            for each in found.parameters[: len(arguments)]:
                if each.kind not in (NUMBER, FRACTION):
                    problem = f"`{each.spelling}` holds {in_words(each.kind)}"
                    raise OptionError(f"--start can give only numbers, but {problem}")
            # A list is made anew for each run, so it is left to be filled in then.
            rest = found.parameters[len(arguments) :]
            arguments += [first_value(it) if it.kind in (NUMBER, FRACTION) else 0 for it in rest]
            scene.script, scene.arguments = found.id, arguments
        if self.map is not None and not is_auto:
            scene.map, last = names.value("--map", self.map, "map:"), len(data.maps) - 1
            if not 0 <= scene.map <= last:
                raise OptionError(f"--map: there is no map {scene.map}; they go from 0 to {last}")
            scene.at = _somewhere_to_stand(data, scene.map, tile)
        if self.at is not None:
            scene.at = _tile(self.at, data.maps[map_id if scene.map is None else scene.map])
        for setting in self.set:
            names.assign(setting, scene)
        return scene


def _begin_at_home(
    scene: Scene, script: ScriptSymbol, program: Program, data: GameData
) -> Sequence[int]:
    """Give the arguments that the script has there. One that is of no map begins as usual."""
    from hspeak.play.scenes import begin_at, homes

    if home := homes(program, data).get(script):
        begin_at(scene, home, data)
    return home.arguments if home else ()


def _somewhere_to_stand(data: GameData, map: int, usual: tuple[int, int]) -> tuple[int, int]:
    from hspeak.play.scenes import Ground

    ground = Ground(data, map)
    return usual if ground.bears(usual) else ground.any_tile()


def _tile(text: str, map: MapData) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", fold(text))
    if not match or int(match[1]) >= map.width or int(match[2]) >= map.height:
        raise OptionError(
            f"--at: expected a tile from 0,0 to {map.width - 1},{map.height - 1}, not {text}"
        )
    return int(match[1]), int(match[2])


def _text_or_fraction(variable: Global, text: str) -> str | float:
    if variable.kind is TEXT:
        return engine_text(text)
    if variable.kind is FRACTION and re.fullmatch(r"-?[0-9]*\.?[0-9]+", text.strip()):
        return float(text)
    problem = f"`{variable.spelling}` holds {in_words(variable.kind)}"
    raise OptionError(f"--set: {problem}, so it cannot be set to {text}")


class NameFinder:
    def __init__(self, program: Program, data: GameData) -> None:
        self._scripts = {
            fold(each.spelling): each
            for each in program.scripts
            if not (each.parent or each.original)
        }
        symbols = dict(program.scope.items())
        self._globals = {name: each for name, each in symbols.items() if isinstance(each, Global)}
        self._constants = _TRUTHS | {fold(name): value for name, value in data.constants.items()}
        self._constants |= {
            name: each.value for name, each in symbols.items() if isinstance(each, Constant)
        }

    def script(self, option: str, name: str) -> ScriptSymbol:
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
        written, equals, text = setting.partition("=")
        if equals and (found := self._globals.get(fold(written))) and found.kind is not NUMBER:
            scene.values[fold(written)] = _text_or_fraction(found, text)
            return
        if not equals:
            raise OptionError(f"--set: expected NAME=VALUE, not {setting}")
        name, value = fold(written), self.value("--set", text)
        numbered = _NUMBERED.fullmatch(name)
        if name in self._globals:
            scene.globals[self._globals[name].id] = value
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
