"""What passes between a game and its window. It is plain data, since they can be two processes."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple, Protocol

from PIL.Image import Image

from compat.core.faults import calls_of
from compat.core.scripts import Place, authors_place
from compat.core.waits import explain
from compat.data.player import OUTCOMES, Action
from compat.drawing.screen import Screen
from compat.engine import Engine
from compat.world.state import World
from compat.world.walkers import TILE

_MOST_SCRIPTS = 30


class Hands(NamedTuple):
    """What the player is doing, and has done since they were last asked."""

    #: The game's own keys, by their codes.
    held: frozenset[int] = frozenset()
    struck: frozenset[int] = frozenset()
    mouse: tuple[int, int] | None = None
    #: The window's own keys, by what they do.
    holding: frozenset[str] = frozenset()
    commands: tuple[str, ...] = ()
    wants_overlay: bool = False

    def actions(self, engine: Engine, worked: set[int]) -> list[Action]:
        """What brings the game's keys into line. `worked` gathers those that are the player's."""
        keys, tick = engine.keys, engine.ticks
        worked |= self.held | self.struck
        let_go = keys.down & worked - (self.held - self.struck)
        actions = [Action(tick, "release", (key,)) for key in sorted(let_go)]
        actions += [
            Action(tick, "press", (it,)) for it in sorted(self.struck | self.held - keys.down)
        ]
        return actions + ([Action(tick, "mouse", self.mouse)] if self.mouse else [])


class Mark(NamedTuple):
    """A part of the overlay, in the screen's pixels."""

    kind: str
    area: tuple[int, int, int, int]
    label: str = ""


class View(NamedTuple):
    picture: Image
    status: str
    #: For each, a heading and what it is doing.
    scripts: Sequence[tuple[str, str]]
    marks: Sequence[Mark] = ()
    #: Lines to show over the picture.
    card: Sequence[str] = ()


class AnyWindow(Protocol):
    def show(self, view: View) -> None: ...

    def hands(self, milliseconds: int) -> Hands:
        """First wait until it is this long since the last time."""


def view_of(screen: Screen, status: str, overlay: bool, card: Sequence[str] = ()) -> View:
    engine = screen.engine
    marks = list(_marks(engine.world)) if overlay else []
    status = f"Tick {engine.ticks:,}" + f": {status}" * bool(status)
    return View(screen.picture(), status, list(_scripts(engine)), marks, card)


def ask_about_battle(window: AnyWindow, screen: Screen, formation: int) -> str | None:
    """None if the window is closed instead."""
    card = (
        f"A battle with formation {formation}",
        "How does it end?",
        "W: win    L: lose    F: flee",
    )
    window.show(view_of(screen, "in a battle", False, card))
    while "close" not in (commands := window.hands(20).commands):
        if answers := [each for each in commands if each in OUTCOMES]:
            return answers[0]
    return None


def short(place: Place) -> str:
    return f"{Path(place.file).name}:{place.line}" if place.line else f"in {place.script}"


def _scripts(engine: Engine) -> Iterator[tuple[str, str]]:
    scheduler = engine.scheduler
    for thread in islice(scheduler, _MOST_SCRIPTS):
        place = authors_place(calls_of(thread))
        doing = "running" if thread is scheduler.current else explain(engine, thread)
        yield f"{thread}  {short(place) if place else ''}", doing
    if (rest := scheduler.thread_count - _MOST_SCRIPTS) > 0:
        yield f"and {rest:,} more", ""


def _marks(world: World) -> Iterator[Mark]:
    map, (width, height), left, top = world.map, world.screen_size, world.camera_x, world.camera_y
    doors = {tile: id for id, tile in world.map_data.doors.items()}
    across, down = (
        range(at // TILE, (at + size) // TILE + 1) for at, size in ((left, width), (top, height))
    )
    for column, row in product(across, down):
        tile, x, y = map.confine(column, row), column * TILE - left, row * TILE - top
        if not map.wraps and tile != (column, row):
            continue
        if zones := [str(id) for id, zone in map.zones.items() if tile in zone.tiles]:
            yield Mark("zone", (x, y, TILE, TILE), ",".join(zones[:3]))
        if tile in doors:
            yield Mark("door", (x, y, TILE, TILE), f"door {doors[tile]}")
        sides = (
            (x, y, TILE, 1),
            (x + TILE - 1, y, 1, TILE),
            (x, y + TILE - 1, TILE, 1),
            (x, y, 1, TILE),
        )
        yield from (
            Mark("wall", it) for way, it in enumerate(sides) if map.walls_at(*tile) >> way & 1
        )
    for npc in map.npcs.values():
        x, y = npc.x - left, npc.y - top
        if map.wraps:
            x, y = (x + TILE) % (map.width * TILE) - TILE, (y + TILE) % (map.height * TILE) - TILE
        if npc.visible:
            yield Mark("npc", (x, y, TILE, TILE), f"NPC {npc.type}")
