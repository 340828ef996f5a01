"""A machine with the OHRRPGCE's world in it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Self

from compat.base.text import FileError, fold
from compat.core.state import Listener
from compat.data.player import Player
from compat.engine import Engine, Scene
from compat.files.inputs import key_called, read_input
from compat.world import npcs
from hspeak.api.builds import Build
from hspeak.api.errors import LoadError, Problem, UsageError, reading, unknown
from hspeak.api.machine import Location, Machine
from hspeak.api.sources import Loaded, open_source
from hspeak.language.compiler.program import Library
from hspeak.language.syntax.files import is_url
from hspeak.play.mode import is_multitasking
from hspeak.play.project import (
    Compiled,
    Project,
    blank_project,
    is_game,
    open_project,
    without_scripts,
)
from hspeak.play.run import Run
from hspeak.play.setup import Setup
from hspeak.targets.python.linker import Linker
from scheduler.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

    from compat.drawing.screen import Screen


class Game(Machine):
    """Its new-game script starts with the first tick."""

    def __init__(
        self,
        game: Location | Project | None = None,
        *,
        multitasking: bool | None = None,
        input: Location | Player | None = None,
        auto_advance: bool = False,
        seed: int = 1,
        limits: Limits | None = None,
        include_folder: Location | None = None,
        on_trace: Callable[[str], object] | None = None,
        on_problem: Callable[[Problem], object] | None = None,
    ) -> None:
        """`game` is whatever `hspeak run` takes; without it, the world is blank."""
        with reading():
            self.project = game if isinstance(game, Project) else _open(game, include_folder)
            self._player = input if isinstance(input, Player) else _read(input, auto_advance)
        self._forced_mode, self._scene = multitasking, Scene()
        super().__init__(
            seed=seed,
            limits=limits,
            include_folder=include_folder,
            on_trace=on_trace,
            on_problem=on_problem,
        )
        loader, scripts = self.loader, self.project.scripts
        loader.after_switch.append(self._take_back_new_game)
        if isinstance(scripts, Compiled):
            loader.compiled = self.project.compile
        elif scripts.texts:
            name = scripts.texts[-1].name
            folders = loader.include_folders
            if isinstance(game, str | PathLike) and is_game(path := Path(game)):
                folders = [path if path.is_dir() else path.parent, *folders]
            loader.loaded[name] = (
                Loaded(name, scripts.files) if is_url(name) else open_source(name, None, folders)
            )

    @classmethod
    def from_setup(cls, setup: Setup, player: Player | None = None, *observers: Listener) -> Self:
        """For tools, which compile once, play many times, and report things for themselves.

        With no `player`, boxes and key waits advance by themselves.
        """
        game = cls(
            without_scripts(setup.data),
            multitasking=setup.multitasking,
            input=player,
            auto_advance=True,
            seed=setup.seed,
            limits=setup.limits,
        )
        game.silence()
        game._choose_scene(setup)
        game.add_listeners(*observers)
        game.loader.switch_to(Build(Linker(setup.image, game._engine)), {})
        return game

    def _choose_scene(self, setup: Setup) -> None:
        self._scene, engine = setup.scene, self._engine
        engine.strict, engine.clock.is_real = setup.strict, setup.real_clock

    def _begin_scene(self, setup: Setup, player: Player | None) -> None:
        self._choose_scene(setup)
        self._forced_mode = self._forced_mode if setup.multitasking is None else setup.multitasking
        # The rules hold on to the engine's own player.
        vars(self._engine.player).update(vars(player or Player(automatic=True)))

    def _new_run(self, seed: int, limits: Limits | None) -> Run:
        self._engine = Engine(self.project.data, player=self._player, seed=seed, limits=limits)
        return Run(self._engine, self._engine)

    def _library(self) -> Library:
        return self.project.library()

    def _prepare(self) -> None:
        """Put off until now, so that the host can first register commands and load sources."""
        if not (engine := self._engine).has_begun:
            with reading():
                if not self.moves.busy:
                    self.moves.follow(engine.player)
                build = self.loader.build
                tags = dict.fromkeys(engine.world.tags, True) | self._scene.tags
                engine.force_mode(is_multitasking(build.program, engine.data, self._forced_mode))
                engine.begin(build.linker, replace(self._scene, tags=tags))

    def _take_back_new_game(self) -> None:
        """If the host has only looked at the world, the new game is still to come."""
        engine = self._engine
        if engine.has_begun and not engine.ticks:
            engine.triggers.clear("other scripts were loaded")
            engine.wants.clear("other scripts were loaded")
            engine.has_begun = False

    def _tick_length(self) -> float:
        return self._engine.world.tick_length / 1000

    def _tick(self, seconds: float) -> None:
        try:
            self._run.tick(seconds)
        except FileError as error:
            self._engine.ending = str(error)
            raise LoadError("unreadable", str(error)) from None

    @property
    def engine(self) -> Engine:
        """For tools: all of the world, to be looked into."""
        self._prepare()
        return self._engine

    # Input

    def press(self, key: str) -> None:
        """Hold down a key or mouse button, named as in an input file."""
        self._engine.keys.press(_key(key))

    def let_go(self, key: str) -> None:
        self._engine.keys.release(_key(key))

    def move_mouse(self, x: float, y: float) -> None:
        """To the nearest pixel."""
        pixel = round(x), round(y)
        self._engine.keys.mouse_x, self._engine.keys.mouse_y = map(self._objects.number_for, pixel)

    # The world

    @property
    def multitasking(self) -> bool:
        return self.engine.multitasking

    @property
    def ending(self) -> str | None:
        """Why the game is over, once it is. Ticks then do nothing."""
        return self._engine.ending

    @property
    def map(self) -> int:
        return self.engine.world.map_id

    @property
    def hero_tile(self) -> tuple[int, int]:
        return self.engine.world.heroes.leader.tile

    @property
    def npc_tiles(self) -> list[tuple[int, int, int]]:
        """The type, x and y of each NPC that can be seen."""
        return [(npc.type, *npc.tile) for npc in self.engine.world.map.npcs.values() if npc.visible]

    @property
    def text_box(self) -> str | None:
        box = self.engine.world.box
        return box.text if box else None

    def picture(self) -> "Image":
        """The screen, as a Pillow image. Tiles are animated only from the first call on."""
        with reading():
            return self._screen.picture()

    @cached_property
    def _screen(self) -> "Screen":
        # Only a game that is drawn pays for this import.
        from compat.drawing.screen import Screen

        return Screen(self.engine)

    def check_tag(self, tag: int | str) -> bool:
        return self.engine.world.holds(self._tag(tag), False)

    def set_tag(self, tag: int | str, on: bool = True) -> None:
        world, number = self.engine.world, self._tag(tag)
        world.set_tag(number, on)
        if number <= 1 or world.holds(number, False) != bool(on):
            raise UsageError("bad-value", f"tag {number} cannot be set")
        npcs.refresh_visibility(world)

    def _tag(self, tag: int | str) -> int:
        constants = self._engine.data.constants
        if isinstance(tag, str) and f"tag:{fold(tag)}" not in constants:
            raise unknown("tag", tag, (name[4:] for name in constants if name.startswith("tag:")))
        return constants[f"tag:{fold(tag)}"] if isinstance(tag, str) else tag


def _open(game: Location | None, include_folder: Location | None) -> Project:
    if game is None:
        return blank_project()
    folders = [] if include_folder is None else [Path(include_folder)]
    return open_project(fspath(game), folders=folders, confined=True)


def _read(input: Location | None, automatic: bool) -> Player:
    player = Player() if input is None else read_input(Path(input))
    player.automatic |= automatic
    return player


def _key(name: str) -> int:
    if (key := key_called(name)) is None:
        raise UsageError("unknown-name", f"there is no key called `{name}`")
    return key
