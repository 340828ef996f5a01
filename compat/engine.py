"""A game in play, and its tick. The steps are numbered as in docs/engine.md."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from compat.base.text import FileError
from compat.core.scripts import FIRST_NAMED_TRIGGER, Scripts
from compat.core.state import Core
from compat.core.waits import Until
from compat.data.game import GameData
from compat.data.maps import TOUCH
from compat.data.menus import BITS, NO_CONTROLS
from compat.data.player import OrderChanges, Player
from compat.data.words import Bit, General, Suspend, read_bit, write_bit
from compat.rules import boxes, heroes, map_changes, timers, vehicles, walking
from compat.rules.battles import Battles
from compat.rules.claims import Claims
from compat.rules.controls import PlayerControls
from compat.rules.saves import SaveSlots
from compat.rules.skipping import Skipping
from compat.rules.timers import GameClock
from compat.rules.triggers import Trigger, Triggers
from compat.rules.wants import LOAD, Served, Wants
from compat.world import layers, npcs, party, routes, screen, wandering
from compat.world.keys import Keys
from compat.world.slices import motion
from compat.world.state import Ride, World, WorldState
from scheduler.limits import Limits
from scheduler.waits import Wait

if TYPE_CHECKING:
    from compat.player.steps import Stepper
    from compat.world.rsav import EngineSave

#: The commands that give a script the engine's own slices, and `camera follows slice`.
_FIND_MAP_SLICES = frozenset({437, 519, 520, 569, 693, 733, 734})
_READ_TILE_ANIMATION = frozenset({254})
#: The engine puts these parts of the world back only for a new game.
_KEPT_BY_A_LOAD = (
    *("enemy_words", "enemy_names", "formations", "last_formation"),
    *("loaded_palette", "colours", "interface_colours", "tick_override", "sound_slots"),
)


@dataclass(slots=True, repr=False)
class Scene:
    """Where to begin, for whatever is not to be as in a new game."""

    #: The id of a script to run in place of the new-game script, and its arguments.
    script: int | None = None
    arguments: Sequence[int] = ()
    map: int | None = None
    at: tuple[int, int] | None = None
    facing: int | None = None
    #: A game to load, in place of beginning a new one.
    saved: "EngineSave | None" = None
    tags: dict[int, bool] = field(default_factory=dict)
    globals: dict[int, int] = field(default_factory=dict)
    #: Globals that hold text or a fraction, by name.
    values: dict[str, str | float] = field(default_factory=dict)


class Engine(Core):
    last_character = 255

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
        self.world = world = World(data, self.meter, self.note)
        self.keys = keys = Keys()
        self.clock = GameClock()
        self.triggers = triggers = Triggers(self, world)
        self.battles = battles = Battles(self, world, triggers, player)
        self.claims = Claims(self, world, triggers)
        skipping = Skipping(self, world)
        #: Observers that listen only once a script has used them, or a save may have.
        self.late_observers = self.claims, skipping, triggers.references
        self.wants = wants = Wants(self, world, keys, triggers, battles, skipping)
        self.saves = saves = SaveSlots(self, world, triggers, wants)
        self.controls = PlayerControls(self, world, keys, triggers, battles, saves)
        rules = (
            triggers,
            battles,
            wants,
            wants.box_turns,
            saves,
            self.controls,
            *self.late_observers,
        )
        self.parts |= {type(it): it for it in (world, world.slices, keys, self.clock, *rules)}
        self.parts[Player] = player
        self.scheduler.observe(triggers)
        self.scheduler.observe(wants)
        self.forced_mode = multitasking
        self.has_begun = False
        #: Called once a reset has cleared the variables, for a host to put back its own.
        self.after_reset: list[Callable[[], None]] = []
        self._named_ids: list[int] = []
        world.take_up(self._new_world())

    def begin(self, scripts: Scripts, scene: Scene | None = None) -> None:
        """Start a new game. Nothing runs until the first tick."""
        self.link(scripts)
        # Whatever an earlier beginning raised, if that was cut short, is raised again.
        self.triggers.queue.clear()
        if scene and scene.saved:
            self.saves.by_slot[scene.saved.slot] = scene.saved.game
            self._take_up_saved(scene.saved.slot, (), scene)
        else:
            self._new_game(scene or Scene())
        self.has_begun = True

    def force_mode(self, multitasking: bool | None) -> None:
        """Override the game's own bit, before it has begun."""
        self.forced_mode = multitasking
        self.world.take_up(self._new_world())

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
        self.world.animates_tiles |= scripts.may_call(_READ_TILE_ANIMATION)
        if self.player.order_changes:
            self.player.order_changes.link(scripts.named)

    def inline_names(self) -> dict[str, object]:
        return super().inline_names() | {"W": self.world, "H": self.world.slices.by_handle}

    def decode_trigger(self, number: int) -> int:
        index = number - FIRST_NAMED_TRIGGER
        return self._named_ids[index] if 0 <= index < len(self._named_ids) else number

    @cached_property
    def stepper(self) -> "Stepper":
        # Only a player who takes steps pays for this import.
        from compat.player.steps import Stepper

        return Stepper(self, self.world, self.triggers, self.wants, self.player, self.is_still)

    def tick(self) -> None:
        world, keys = self.world, self.keys
        if self.ticks:
            length = world.tick_override or world.general[General.TICK_MILLISECONDS]
            length = length if 5 <= length <= 200 else world.tick_length
            self.clock.milliseconds += length
            if self.clock.milliseconds % 1000 < length:
                timers.add_second(world.general)
        if self.player.takes_steps or self.player.timed_steps:
            self.stepper.act()
        if self.player.actions:
            keys.follow(self.player, self.ticks)
        pressing = not keys.at_rest
        if pressing:
            keys.sample(world.tick_length)
        if world.menus.stack:
            self.controls.control_menu()
        if not world.menus.stack or world.menus.allow_gameplay:
            self._play(pressing)
        else:
            timers.step(self, world, self.triggers, timers.RUNS_IN_MENUS)
        if self.wants.slots.by_owner and (load := self.wants.take_load()):
            self._load(*load.arguments)
        if world.checks_death:
            world.checks_death, world.dying = False, world.dying or party.is_defeated(world)
        if world.dying:
            self._die()
        screen.draw(world)
        if world.restarting is not None:
            self._reset("the game is reset")
            self._new_game(Scene(arguments=world.restarting))
        elif world.quitting:
            self._drop_scripts(world.quitting)
            self.ending = world.quitting
            if self.player.steps:
                self.stepper.game_ended()
        elif (delay := world.fade_delay) is not None:
            world.fade_delay = delay - 1 if delay else None
            if not delay:
                world.show_colours()
        self.ticks += 1

    def _play(self, pressing: bool) -> None:
        """Steps 4 to 12."""
        world, scheduler, wants = self.world, self.scheduler, self.wants
        if pressing:
            self.controls.raise_keypress()
        if self.player.order_changes:
            self._start_out_of_order(self.player.order_changes)
        elif self.triggers.queue:
            self.triggers.start_queued()
        scheduler.tick()
        while scheduler.uncovered_ready and not self.multitasking and world.bit(Bit.BUG_430):
            scheduler.tick()
        if self.ending:
            return
        if wants.slots.by_owner or wants.box_turns.queue or wants.box_turns.taken_in is not None:
            wants.serve()
        if world.timers.by_id:
            timers.step(self, world, self.triggers)
        if pressing:
            self.controls.control_map()
        if astir := world.heroes.is_astir():
            routes.steer_heroes(world)
        if world.box:
            self.controls.control_box(self.player)
            astir = True
        if world.ride:
            vehicles.step(self, world, self.keys, self.triggers, world.ride)
            astir = True
        if not world.general[General.SUSPENDED] & Suspend.WALKABOUTS:
            if astir or world.bit(Bit.HEROES_WALK_IN_PLACE):
                walking.move_heroes(self, world, self.triggers, self.battles)
            if world.map.npcs:
                walking.move_npcs(self, world, self.triggers)
        if world.slices.moving:
            motion.move(world.slices)

    def _start_out_of_order(self, changes: OrderChanges) -> None:
        self.triggers.hold_back(changes.delay_of)
        self.triggers.start_queued()
        changes.reorder(self.scheduler, self.ticks)

    def _die(self) -> None:
        world = self.world
        world.dying = False
        boxes.close(world)
        if not self.triggers.fire(Trigger.GAME_OVER, world.general[General.GAME_OVER_SCRIPT]):
            world.quit("the heroes were defeated")

    def _new_world(self) -> WorldState:
        general = list(self.data.general)
        if self.forced_mode is not None:
            write_bit(general, Bit.MULTITASKING, self.forced_mode)
        self.multitasking = on = read_bit(general, Bit.MULTITASKING)
        self.wants.no_implicit_waits = on and read_bit(general, Bit.NO_IMPLICIT_WAITS)
        return WorldState(general, [copy(each) for each in self.data.global_npc_types])

    def _drop_scripts(self, reason: str) -> None:
        self.note("reset", "{reason}", reason=reason)
        self.triggers.clear(reason)
        self.wants.clear(reason)
        self.scheduler.clear()

    def _reset(self, reason: str) -> None:
        self._drop_scripts(reason)
        self.globals[:] = [0] * len(self.globals)
        self.strings[:] = [""] * len(self.strings)
        self.values.reset()
        self.world.reset(self._new_world())
        for callback in self.after_reset:
            callback()

    def _make_slices(self) -> None:
        """The map's slices take time to keep up, so they are made only if they may be needed."""
        if self.world.general[General.CAMERA_FOCUS] or self.scripts.may_call(_FIND_MAP_SLICES):
            layers.root(self.world)

    def _new_game(self, scene: Scene) -> None:
        world, general = self.world, self.world.general
        world.restarting = world.quitting = None
        self._make_slices()
        world.restart_battle_countdown(self.random)
        world.money = general[General.START_MONEY]
        self._set_up(scene)
        at = scene.at or (general[General.START_X], general[General.START_Y])
        map_id = general[General.START_MAP] if scene.map is None else scene.map
        map_changes.put_leader(world, map_id, *at)
        heroes.add_hero(world, self.triggers, general[General.START_HERO])
        if scene.script is None:
            self.wants.show_box(general[General.START_BOX], at_once=False)
        script = scene.script or general[General.NEW_GAME_SCRIPT]
        if self.decode_trigger(script) or not self.data.new_game_is_optional:
            self.triggers.fire(Trigger.NEW_GAME, script, *scene.arguments)
        map_changes.enter(self, world, self.triggers)
        world.fade_in_after(0)
        party.refresh_tags(world)
        walking.move_heroes(self, world, self.triggers, self.battles, is_new_game=True)
        self.keys.forget_presses()

    def _set_up(self, scene: Scene) -> None:
        for id, value in scene.globals.items():
            self.globals[id] = value
        self.values.globals.update(scene.values)
        for tag, on in scene.tags.items():
            self.world.set_tag(tag, on)
        if scene.facing is not None:
            self.world.heroes.leader.direction = scene.facing

    def _load(self, slot: int, *arguments: int) -> None:
        world = self.world
        if not self.saves.is_used(slot):
            self.complain(f"slot {slot} was deleted before it could be loaded")
            world.quit("there was no game to load")
            return
        kept = {name: getattr(world, name) for name in _KEPT_BY_A_LOAD}
        sounds = world.media.sound_ends, world.media.paused_sounds
        self._reset(f"the game in slot {slot} is loaded")
        for name, value in kept.items():
            setattr(world, name, value)
        world.media.sound_ends, world.media.paused_sounds = sounds
        self._take_up_saved(slot, arguments, Scene())

    def _take_up_saved(self, slot: int, arguments: Sequence[int], scene: Scene) -> None:
        world = self.world
        self._make_slices()
        world.restart_battle_countdown(self.random)
        self.saves.restore(slot)
        self._set_up(scene)
        if scene.at:
            map_changes.put_leader(
                world, world.map_id if scene.map is None else scene.map, *scene.at
            )
        world.fade_in_after(1, optional=True)
        if scene.script is None:
            script = world.general[General.LOAD_GAME_SCRIPT]
            self.triggers.fire(Trigger.LOAD_GAME, script, slot - 1, *arguments)
        else:
            self.triggers.fire(Trigger.LOAD_GAME, scene.script, *scene.arguments)
        map_changes.enter(self, world, self.triggers, after_load=not scene.at)

    def is_at_rest(self, scripts_are_idle: bool = False) -> bool:
        """Whether nothing is left that could ever run a script.

        `scripts_are_idle` vouches for threads that only seem busy.
        """
        return not (self.player.steps or self.player.timed_steps) and self.is_still(
            scripts_are_idle
        )

    def is_still(self, scripts_are_idle: bool = False) -> bool:
        """The same, but for any steps that the player has yet to take."""
        world = self.world
        polls = self.polls
        if self.scheduler.has_sleeper and not (
            scripts_are_idle or world.menus.stack or polls.by_thread
        ):
            return False
        paused = not world.menus.allow_gameplay
        waits = map(polls.wait_of, self.scheduler.due())
        if not (paused or scripts_are_idle or all(map(_is_stalled, waits))):
            return False
        if self.player.actions or not self.keys.at_rest or world.dying or world.checks_death:
            return False
        if any(
            timer.trigger > 0 or timer.trigger == timers.QUITS
            for _, timer in timers.running(world, timers.RUNS_IN_MENUS * paused)
        ):
            return False
        triggered = self.triggers.queue or self.triggers.delayed
        return paused or not (triggered or _wants_can_move(self) or _world_can_act(self))


def _is_stalled(wait: Wait | None) -> bool:
    if isinstance(wait, Served):
        return wait.want.pending
    return isinstance(wait, Until) and wait.is_stalled()


def _wants_can_move(engine: Engine) -> bool:
    wants, turns = engine.wants, engine.wants.box_turns
    if turns.taken_in is not None and not turns.is_in_use():
        return True
    if turns.next_up():
        return True
    return any(want.kind == LOAD or not wants.needs_a_turn(want) for want in wants.slots)


def _menu_has_keys(world: World) -> bool:
    return any(not menu.words[BITS] & NO_CONTROLS for menu in world.menus.stack[-1:])


def _world_can_act(engine: Engine) -> bool:
    world = engine.world
    if world.box and not world.suspended(Suspend.BOX_ADVANCE):
        player, has_choice = engine.player, bool(boxes.last_loaded(world).choices)
        is_read = player.takes_steps and not (has_choice and player.waits_at_choices)
        if player.advances(has_choice) or (is_read and not _menu_has_keys(world)):
            return True
    if world.ride and world.ride.stage != Ride.RIDING:
        return True
    if world.suspended(Suspend.WALKABOUTS):
        return False
    if any(hero.moving or hero.route for hero in world.heroes.ranks):
        return True
    for npc in world.map.npcs.values():
        kind = npcs.type_of(world, npc)
        wanders = npc.moves and not world.suspended(Suspend.NPCS) and kind.speed > 0
        wanders = wanders and kind.movement not in (wandering.STAND_STILL, wandering.WALK_IN_PLACE)
        if npc.visible and npc.usable and kind.activation == TOUCH and (npc.moving or wanders):
            return True
    return False
