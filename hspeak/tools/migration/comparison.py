"""Plays a game in both modes in step, until they part."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from compat.core.faults import Fault, calls_of
from compat.core.scripts import Place, authors_place
from compat.core.state import Core, Event, Listener
from compat.core.values import HeldRecord
from compat.data.player import Player
from compat.data.words import General
from compat.engine import Engine
from hspeak.api.game import Game
from hspeak.language.scripts import global_spellings
from hspeak.play.setup import Setup
from hspeak.tools.playthroughs.failure import Failure
from hspeak.tools.playthroughs.playing import Play
from hspeak.tools.playthroughs.ways_out import WaysOut
from scheduler.thread import Thread

#: Events that explain a difference, but that a player could not see.
_UNSEEN = frozenset({"dropped-trigger", "dropped-want", "queued-box", "asked-box"})


class Happening(NamedTuple):
    text: str
    script: str
    place: Place | None
    #: Whether the modes must agree on it.
    counts: bool = True


class Side(Listener):
    """One of the two runs, with what has happened in its latest tick."""

    watches_turns = True

    def __init__(self, setup: Setup, player: Player | None, *listeners: Listener) -> None:
        self.happenings: list[Happening] = []
        self.game = Game.from_setup(setup, deepcopy(player), self, *listeners)

    def attached(self, core: Core) -> None:
        self._core = core

    def turn_began(self, thread: Thread) -> None:
        self._add("runs", thread, counts=False)

    def traced(self, text: str) -> None:
        self._add(f"traces: {text}", self._core.scheduler.current)

    def happened(self, event: Event) -> None:
        self._add(event.text, event.thread, event.kind not in _UNSEEN)

    def faulted(self, fault: Fault) -> None:
        severity = "error" if fault.is_error else "warning"
        self._add(f"{severity}: {fault.message}", self._core.scheduler.current)

    def _add(self, text: str, thread: Thread | None, counts: bool = True) -> None:
        self.happenings.append(
            Happening(text, str(thread or ""), authors_place(calls_of(thread)), counts)
        )

    @property
    def seen(self) -> list[str]:
        return [each.text for each in self.happenings if each.counts]


class Value(NamedTuple):
    """What a global holds, if that is not a number."""

    held: object


class Difference(NamedTuple):
    what: str
    in_legacy: object
    in_threads: object


class Parting(NamedTuple):
    tick: int
    legacy: Side
    threads: Side
    #: In the state of the game, at the end of that tick.
    differences: list[Difference]


class Comparer:
    def __init__(self, setup: Setup, ticks: int) -> None:
        self.setup, self.ticks = setup, ticks
        self.ways_out = WaysOut(setup.program)
        #: Those on which the modes have agreed, each once.
        self.errors: dict[tuple[str, Place | None], Fault] = {}

    def begin(self, player: Player | None, *listeners: Listener) -> "BothModes":
        return BothModes(self, player, listeners)


class BothModes(Play):
    def __init__(
        self, comparer: Comparer, player: Player | None, listeners: Sequence[Listener]
    ) -> None:
        self._setup, self._errors = comparer.setup, comparer.errors
        self._sides = (
            Side(replace(self._setup, multitasking=False), player, *listeners),
            Side(replace(self._setup, multitasking=True), player),
        )
        super().__init__([side.game for side in self._sides], comparer.ways_out)
        self.parting: Parting | None = None
        self._engines = [side.game.engine for side in self._sides]

    @property
    def is_over(self) -> bool:
        return bool(self.parting) or super().is_over

    def advance(self) -> bool:
        (legacy, threads), tick = self._sides, self.ticks
        legacy.happenings.clear()
        threads.happenings.clear()
        endings = [side.game.advance() for side in self._sides]
        differences = list(self._differences(*self._engines))
        if differences or legacy.seen != threads.seen:
            self.parting = Parting(tick, legacy, threads, differences)
            failure = Failure("difference", "", tick, "the two modes part")
            self.failures[failure.identity] = failure
        return not (self.parting or all(endings))

    def conclude(self, stuck_since: int | None) -> None:
        for fault in () if self.parting else self._engines[1].faults.all:
            if fault.is_error:
                self._errors.setdefault((fault.code, authors_place(fault.calls)), fault)

    def _differences(self, legacy: Engine, threads: Engine) -> Iterator[Difference]:
        if legacy.globals != threads.globals:
            names = {id: f"`{name}`" for id, name in global_spellings(self._setup.program).items()}
            for id, pair in enumerate(zip(legacy.globals, threads.globals, strict=True)):
                if pair[0] != pair[1]:
                    yield Difference(f"global {names.get(id, id)}", *pair)
        for name, value in legacy.values.globals.items():
            if not _are_alike(value, other_way := threads.values.globals[name]):
                variable = self._setup.program.scope.find(name)
                assert variable is not None
                yield Difference(f"global `{variable.spelling}`", Value(value), Value(other_way))
        for (what, one), other in zip(
            _state(legacy).items(), _state(threads).values(), strict=True
        ):
            for key in sorted(one.keys() | other.keys()) if one != other else ():
                if one.get(key) != other.get(key):
                    yield Difference(what.format(key), one.get(key), other.get(key))


def _state(game: Engine) -> dict[str, Mapping[int, object]]:
    """What can differ with no event to show for it. Each name has `{}` for the thing's number."""
    world = game.world
    heroes, npcs, slices = enumerate(world.heroes.ranks), world.map.npcs, world.slices.by_handle
    return {
        "string {}": dict(enumerate(game.strings)),
        "tag {}": dict.fromkeys(world.tags, "on"),
        "the map": {0: world.map_id},
        "the party's money": {0: world.money},
        "the word of suspend flags": {0: world.general[General.SUSPENDED]},
        "the camera's position": {0: (world.camera_x, world.camera_y)},
        "the hero in party slot {}": {at: it.id for at, it in enumerate(world.party.slots) if it},
        "the item and count in inventory slot {}": world.party.inventory,
        "the count of timer {}": {id: timer.count for id, timer in world.timers.by_id.items()},
        "the x, y and facing of hero {}": {at: (it.x, it.y, it.direction) for at, it in heroes},
        "the x, y and facing of NPC reference {}": {
            npc.reference: (npc.x, npc.y, npc.direction) for npc in npcs.values()
        },
        "the x, y, size, visibility and text of slice {}": {
            at: (it.x, it.y, it.width, it.height, it.visible, it.text) for at, it in slices.items()
        },
    }


def _are_alike(one: object, other: object) -> bool:
    """As `==`, but that records are compared by their fields."""
    if isinstance(one, HeldRecord) and isinstance(other, HeldRecord):
        return _are_alike([*one.fields.values()], [*other.fields.values()])
    if one != other and isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_are_alike, one, other))
    return one == other or (one != one and other != other)
