"""A machine with the OHRRPGCE's world in it."""

from collections.abc import Callable
from os import fspath
from pathlib import Path

from compat import engine
from compat.base.text import FileError, fold
from compat.core.events import Event, Listener
from compat.files.inputs import key_called, read_input
from compat.input.player import Player
from compat.rules.rest import is_at_rest
from compat.world import npcs
from compat.world.state import World
from hspeak.api.errors import LoadError, Problem, UsageError, unknown
from hspeak.api.machine import Location, Machine
from hspeak.api.sources import Loaded, open_source
from hspeak.api.state import State
from hspeak.play.project import Compiled, blank_project, is_url, open_project
from scheduler.limits import Limits


class Game(Machine):
    """Its new-game script starts with the first tick."""

    def __init__(
        self,
        game: Location | None = None,
        *,
        multitasking: bool | None = None,
        input: Location | None = None,
        auto_advance: bool = False,
        seed: int = 1,
        limits: Limits | None = None,
        include_folder: Location | None = None,
        on_trace: Callable[[str], object] | None = None,
        on_problem: Callable[[Problem], object] | None = None,
    ) -> None:
        """`game` is whatever `hspeak run` takes; without it, the world is blank."""
        try:
            self._project = blank_project() if game is None else open_project(fspath(game))
            self._player = Player() if input is None else read_input(Path(input))
        except FileError as error:
            raise LoadError("unreadable", str(error)) from None
        self._player.automatic, self._forced_mode = auto_advance, multitasking
        super().__init__(
            seed=seed,
            limits=limits,
            include_folder=include_folder,
            on_trace=on_trace,
            on_problem=on_problem,
        )

    def _new_state(self, seed: int, limits: Limits | None) -> State:
        project = self._project
        self._game = engine.Engine(project.data, player=self._player, seed=seed, limits=limits)
        state = State(self._game, project.library)
        state.game = self._game
        self._game.listen(_Resets(state))
        if isinstance(project.scripts, Compiled):
            state.compiled = project.compile
        elif texts := project.scripts.texts:
            name = texts[-1].name
            state.loaded[name] = (
                Loaded(name, project.scripts.files)
                if is_url(name)
                else open_source(name, None, self._include_folder)
            )
        return state

    def _prepare(self) -> None:
        """Put off until now, so that the host can first register commands and load sources."""
        if not self._game.has_begun:
            try:
                build = self._state.build
                scene = engine.Scene(tags=dict.fromkeys(self._game.world.tags, True))
                self._game.force_mode(build.program.wants_multitasking(self._forced_mode))
                self._game.begin(build.linker, scene)
            except FileError as error:
                raise LoadError("unreadable", str(error)) from None

    def _switch_to(self, loaded: dict[str, Loaded]) -> None:
        super()._switch_to(loaded)
        game = self._game
        if game.has_begun and not game.ticks:
            # The host only looked at the world, so the new game is still to come.
            game.triggers.clear("other scripts were loaded")
            game.wants.clear("other scripts were loaded")
            game.has_begun = False

    @property
    def busy(self) -> bool:
        """Whether anything is left that could run a script without more input."""
        self._prepare()
        return not self.ending and (super().busy or not is_at_rest(self._game))

    def _run_tick(self) -> None:
        if not self._game.ending:
            try:
                self._game.tick()
            except FileError as error:
                self._game.ending = str(error)
                raise LoadError("unreadable", str(error)) from None

    def tick(self) -> None:
        """Run one tick, as long as the game's ticks are."""
        self.update(self._game.tick_length / 1000)

    # Input

    def press(self, key: str) -> None:
        """Hold down a key or mouse button, named as in an input file."""
        self._game.keys.press(_key(key))

    def let_go(self, key: str) -> None:
        self._game.keys.release(_key(key))

    def move_mouse(self, x: int, y: int) -> None:
        self._game.keys.mouse_x, self._game.keys.mouse_y = map(self._state.number_for, (x, y))

    # The world

    def _world(self) -> World:
        self._prepare()
        return self._game.world

    @property
    def multitasking(self) -> bool:
        self._prepare()
        return self._game.multitasking

    @property
    def ending(self) -> str | None:
        """Why the game is over, once it is. Ticks then do nothing."""
        return self._game.ending

    @property
    def map(self) -> int:
        return self._world().map_id

    @property
    def hero_tile(self) -> tuple[int, int]:
        return self._world().heroes.leader.tile

    @property
    def npc_tiles(self) -> list[tuple[int, int, int]]:
        """The type, x and y of each NPC that can be seen."""
        return [(npc.type, *npc.tile) for npc in self._world().map.npcs.values() if npc.visible]

    @property
    def text_box(self) -> str | None:
        box = self._world().box
        return box.text if box else None

    def check_tag(self, tag: int | str) -> bool:
        return self._world().holds(self._tag(tag), False)

    def set_tag(self, tag: int | str, on: bool = True) -> None:
        self._world().set_tag(self._tag(tag), on)
        npcs.refresh_visibility(self._game)

    def _tag(self, tag: int | str) -> int:
        constants = self._game.data.constants
        if isinstance(tag, str) and f"tag:{fold(tag)}" not in constants:
            raise unknown("tag", tag, (name[4:] for name in constants if name.startswith("tag:")))
        return constants[f"tag:{fold(tag)}"] if isinstance(tag, str) else tag


class _Resets(Listener):
    """Instances go when the game's scripts do."""

    def __init__(self, state: State) -> None:
        self._instances = state.instances

    def happened(self, event: Event) -> None:
        for placed in list(self._instances.placed.values()) if event.kind == "reset" else ():
            self._instances.remove(placed)


def _key(name: str) -> int:
    if (key := key_called(name)) is None:
        raise UsageError("unknown-name", f"there is no key called `{name}`")
    return key
