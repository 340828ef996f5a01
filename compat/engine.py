"""A game in play, and its tick. The steps are numbered as in docs/engine.md."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from compat.base.arithmetic import clamp
from compat.base.text import FileError
from compat.core.core import Core
from compat.core.scripts import Scripts
from compat.data.game import FIRST_NAMED_TRIGGER, GameData
from compat.data.words import Bit, General, Suspend, write_bit
from compat.input.keys import Keys
from compat.input.player import Player
from compat.rules.triggers import Trigger, Triggers
from compat.rules.wants import Wants
from compat.world import (
    battles,
    boxes,
    camera,
    controls,
    heroes,
    maps,
    menus,
    npcs,
    party,
    routes,
    saves,
    timers,
    vehicles,
)
from compat.world.saves import SavedGame
from compat.world.slices import layers, motion
from compat.world.slices.slice import Slice
from compat.world.state import World
from scheduler.limits import Limits


@dataclass(slots=True)
class Scene:
    """Where to begin, for whatever is not to be as in a new game."""

    #: The id of a script to run in place of the new-game script, and its arguments.
    script: int | None = None
    arguments: Sequence[int] = ()
    map: int | None = None
    at: tuple[int, int] | None = None
    tags: dict[int, bool] = field(default_factory=dict)
    globals: dict[int, int] = field(default_factory=dict)


class Engine(Core):
    def __init__(
        self,
        data: GameData,
        *,
        multitasking: bool | None = None,
        player: Player | None = None,
        seed: int = 1,
        limits: Limits | None = None,
    ) -> None:
        """`multitasking` overrides the game's own bit."""
        self.player = player = player or Player()
        super().__init__(seed=seed if player.seed is None else player.seed, limits=limits)
        self.data = data
        self.keys = Keys()
        self.saves: dict[int, SavedGame] = {}
        self.triggers = Triggers(self)
        self.wants = Wants(self)
        self.scheduler.observe(self.triggers)
        self.scheduler.observe(self.wants)
        self.no_implicit_waits = False
        #: The time that the ticks so far stand for, and whether clock commands ignore it.
        self.milliseconds = 0
        self.real_clock = False
        self.formation_cursor = 0
        #: Why the game is over, once it is.
        self.ending: str | None = None
        self.forced_mode = multitasking
        self.has_begun = False
        self._quitting: str | None = None
        self._restarting: Sequence[int] | None = None
        self._named_ids: list[int] = []
        self.world: World
        self._slices_by_handle: dict[int, Slice] = {}
        self.take_up(self._new_world())

    def begin(self, scripts: Scripts, scene: Scene | None = None) -> None:
        """Start a new game. Nothing runs until the first tick."""
        self.link(scripts)
        self.has_begun = True
        self._new_game(scene or Scene())

    def force_mode(self, multitasking: bool | None) -> None:
        """Override the game's own bit, before it has begun."""
        self.forced_mode = multitasking
        self.take_up(self._new_world())

    def link(self, scripts: Scripts) -> None:
        """Find each script that the game names, as the editor does on importing them."""
        ids = []
        for name, id, required_by in self.data.script_names:
            kept = scripts.find(id) if self.data.runs_own_scripts else None
            origin = kept or scripts.named(name)
            if origin is None and required_by:
                raise FileError(f"{required_by}: there is no script called `{name}`")
            ids.append(origin.id if origin else 0)
        self.scripts, self._named_ids = scripts, ids
        if self.player.disorder:
            self.player.disorder.link(self)

    def take_up(self, world: World) -> None:
        """Put another world in place of this one."""
        slices = dict(world.slices.by_handle)
        self._slices_by_handle.clear()
        self._slices_by_handle.update(slices)
        self.world, world.slices.by_handle = world, self._slices_by_handle

    def inline_names(self) -> dict[str, object]:
        return super().inline_names() | {"H": self._slices_by_handle}

    def decode_trigger(self, number: int) -> int:
        index = number - FIRST_NAMED_TRIGGER
        return self._named_ids[index] if 0 <= index < len(self._named_ids) else number

    def quit(self, reason: str) -> None:
        """End the game at the end of this tick."""
        self._quitting = self._quitting or reason

    def restart(self, arguments: Sequence[int]) -> None:
        """Start a new game at the end of this tick."""
        self._restarting = arguments if self._restarting is None else self._restarting

    def tick(self) -> None:
        world, keys = self.world, self.keys
        if self.ticks:
            length = world.general[General.TICK_MILLISECONDS]
            length = length if 5 <= length <= 200 else self.tick_length
            self.milliseconds += length
            if self.milliseconds % 1000 < length:
                timers.add_second(world.general)
        if self.player.actions:
            self.player.act(self.ticks, keys)
        pressing = not keys.at_rest
        if pressing:
            keys.sample(self.tick_length)
        if world.menus.stack:
            menus.take_input(self)
        if not world.menus.stack or world.menus.allow_gameplay:
            self._play(pressing)
        else:
            timers.step(self, timers.RUNS_IN_MENUS)
        if self.wants.slots.by_owner and (load := self.wants.take_load()):
            self._load(*load.arguments)
        if self.world.dying:
            self._die()
        self._draw()
        if self._restarting is not None:
            self._reset("the game is reset")
            self._new_game(Scene(arguments=self._restarting))
        elif self._quitting:
            self._drop_scripts(self._quitting)
            self.ending = self._quitting
        elif (delay := self.world.fade_delay) is not None:
            self.world.fade_delay = delay - 1 if delay else None
        self.ticks += 1

    @property
    def tick_length(self) -> int:
        return clamp(self.world.general[General.TICK_MILLISECONDS] or 55, 5, 200)

    def _play(self, pressing: bool) -> None:
        """Steps 4 to 12."""
        world, scheduler, wants = self.world, self.scheduler, self.wants
        if pressing:
            controls.raise_keypress(self)
        if self.player.disorder:
            self.player.disorder.start_triggers(self)
        elif self.triggers.queue:
            self.triggers.start_queued()
        scheduler.tick()
        while scheduler.uncovered_ready and not self.multitasking and world.bit(Bit.BUG_430):
            scheduler.tick()
        if wants.slots.by_owner or wants.floor.queue or wants.floor.taken_in is not None:
            wants.serve()
        if world.timers.by_id:
            timers.step(self)
        if pressing:
            controls.control_map(self)
        if astir := world.heroes.is_astir():
            routes.steer_heroes(world)
        if world.box:
            controls.control_box(self)
            astir = True
        if world.ride:
            vehicles.step(self, world.ride)
            astir = True
        if not world.general[General.SUSPENDED] & Suspend.WALKABOUTS:
            if astir or world.bit(Bit.HEROES_WALK_IN_PLACE):
                heroes.move(self)
            if world.map.npcs:
                npcs.move(self)
        if world.slices.moving:
            motion.move(world.slices)

    def _draw(self) -> None:
        """Step 15."""
        camera.move(self)
        if self.world.slices.special:
            layers.draw(self)
        if (box := self.world.box) and not box.revealed:
            box.lines_revealed += 1

    def _die(self) -> None:
        world = self.world
        world.dying = False
        boxes.close(self)
        if not self.triggers.fire(Trigger.GAME_OVER, world.general[General.GAME_OVER_SCRIPT]):
            self.quit("the heroes were defeated")

    def _new_world(self) -> World:
        general = list(self.data.general)
        if self.forced_mode is not None:
            write_bit(general, Bit.MULTITASKING, self.forced_mode)
        world = World(general, [copy(each) for each in self.data.global_npc_types])
        self.multitasking = world.bit(Bit.MULTITASKING)
        self.no_implicit_waits = self.multitasking and world.bit(Bit.NO_IMPLICIT_WAITS)
        return world

    def _drop_scripts(self, reason: str) -> None:
        self.note("reset", "{reason}", reason=reason)
        self.triggers.clear(reason)
        self.wants.clear(reason)
        self.scheduler.clear()

    def _reset(self, reason: str) -> None:
        self._drop_scripts(reason)
        self.globals[:] = [0] * len(self.globals)
        self.strings[:] = [""] * len(self.strings)
        self.take_up(self._new_world().after(self.world))

    def _new_game(self, scene: Scene) -> None:
        world, general = self.world, self.world.general
        self._restarting = self._quitting = None
        battles.restart_countdown(self)
        world.money = general[General.START_MONEY]
        for id, value in scene.globals.items():
            self.globals[id] = value
        for tag, on in scene.tags.items():
            world.set_tag(tag, on)
        at = scene.at or (general[General.START_X], general[General.START_Y])
        maps.put_leader(self, general[General.START_MAP] if scene.map is None else scene.map, *at)
        party.add_hero(self, general[General.START_HERO])
        if scene.script is None:
            self.wants.show_box(general[General.START_BOX], at_once=False)
        script = scene.script or general[General.NEW_GAME_SCRIPT]
        if self.decode_trigger(script) or not self.data.new_game_is_optional:
            self.triggers.fire(Trigger.NEW_GAME, script, *scene.arguments)
        maps.enter(self)
        world.fade_in_after(0)
        party.refresh_tags(self)
        heroes.arrive(self, by_walking=False)
        self.keys.forget_presses()

    def _load(self, slot: int, *arguments: int) -> None:
        if not saves.is_used(self, slot):
            self.complain(f"slot {slot} was deleted before it could be loaded")
            self.quit("there was no game to load")
            return
        before = self.world
        self._reset(f"the game in slot {slot} is loaded")
        battles.restart_countdown(self)
        saves.restore(self, slot)
        world = self.world
        # The engine puts these back only for a new game.
        world.enemy_words, world.enemy_names = before.enemy_words, before.enemy_names
        world.last_formation = before.last_formation
        world.fade_in_after(1, optional=True)
        self.triggers.fire(
            Trigger.LOAD_GAME, world.general[General.LOAD_GAME_SCRIPT], slot - 1, *arguments
        )
        maps.enter(self, after_load=True)
