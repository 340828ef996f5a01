"""Gets further into a game than blind input does: by watching it, or by beginning further in."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from random import Random
from typing import NamedTuple

from compat.data.game import GameData
from compat.data.maps import DIRECTIONS
from compat.data.words import MapSetting, Suspend
from compat.engine import Engine, Scene
from compat.world import npcs
from compat.world.routes import hero_obstacles
from compat.world.state import World
from compat.world.walkers import TILE, Tile
from hspeak.api.game import Game
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import by_trigger, is_authors, triggerable
from hspeak.play.setup import Setup
from hspeak.tools.playthroughs.inventing import Controls, habits_of, luck, random_burst
from hspeak.tools.playthroughs.playthrough import HOLD, Move, Playthrough

_MOST_TRIES = 5
_MOST_TILES_SEARCHED = 2000
#: How strongly each kind of place draws a player who has not been there yet.
_SCRIPTED_NPC, _DOOR, _TALKING_NPC = 8, 4, 1


class _Step(NamedTuple):
    start: Tile
    direction: int


def explore(setup: Setup, controls: Controls, ticks: int, seed: int) -> Playthrough:
    """A player who quits or dies early shows little, so they get a few more tries."""
    random, tries = Random(seed), dict[int, Playthrough]()
    for _ in range(_MOST_TRIES):
        playthrough, length = _try(setup, controls, ticks, random)
        tries[length] = playthrough
        if length >= ticks / 2:
            break
    return tries[max(tries)]


def _try(setup: Setup, controls: Controls, ticks: int, random: Random) -> tuple[Playthrough, int]:
    playthrough, moves = luck(random), list[Move]()
    game = Game.from_setup(setup, playthrough.player())
    bursts = _Explorer(game.engine, controls, random).bursts()
    while game.ticks < ticks and not game.ending:
        moves += (burst := next(bursts))
        game.engine.player.actions += Playthrough(tuple(burst)).player().actions
        # The extra tick lets go of the keys, so that the next press is a new one.
        end = min(max((move.tick + move.length for move in burst), default=game.ticks) + 1, ticks)
        while game.ticks < end and not game.ending:
            game.advance()
    return playthrough._replace(moves=tuple(moves)), game.ticks


class _Explorer:
    def __init__(self, game: Engine, controls: Controls, random: Random) -> None:
        self._game, self._controls, self._random = game, controls, random
        self._habits = habits_of(random, controls)
        self._visits = Counter[tuple[int | None, Tile]]()

    def bursts(self) -> Iterator[list[Move]]:
        """Each is played before the next is chosen. An empty one lets a tick go by."""
        game, random = self._game, self._random
        # Some players only wander, which is what finds the races with a key press in them.
        purpose = random.choice((0.1, 0.5, 0.9, 0.9))
        while True:
            if game.world.menus.stack and random.random() < 0.9:
                yield self._press(random.choice(("menu", "menu", "down", "use")))
            elif game.world.box and random.random() < 0.95:
                yield self._press(random.choice(("use", "use", "use", "down")))
            elif self._is_free() and random.random() < purpose:
                yield from self._visit()
            else:
                yield self._anything()

    def _press(self, key: str) -> list[Move]:
        return [Move(self._game.ticks, HOLD, key)]

    def _anything(self) -> list[Move]:
        return random_burst(self._random, self._controls, self._habits, self._game.ticks)

    def _is_free(self) -> bool:
        world = self._game.world
        is_busy = world.box or world.menus.stack or world.heroes.leader.moving
        return not (is_busy or world.suspended(Suspend.PLAYER))

    def _visit(self) -> Iterator[list[Move]]:
        """Walk to a door or an NPC, unless something happens on the way."""
        world, steps = self._game.world, _steps_within_reach(self._game.world)
        places = {tile: draw for tile, draw in _places(self._game).items() if tile in steps}
        if not places:
            # The search is slow, so it is not worth making again at once.
            yield from (self._anything() for _ in range(10))
            return
        map = world.map.id
        weights = [draw / (1 + self._visits[map, tile]) ** 3 for tile, draw in places.items()]
        [tile], way = self._random.choices(list(places), weights), []
        self._visits[map, tile] += 1
        while step := steps.get(tile):
            way.append(step)
            tile = step.start
        for step in reversed(way):
            if not self._is_free() or world.heroes.leader.tile != step.start:
                return
            yield self._press(DIRECTIONS[step.direction])
            # A step can last for ever, as when a script sets the leader's speed to 0.
            yield from takewhile(lambda _: world.heroes.leader.moving, [[]] * TILE)
        yield self._press("use")


def _places(game: Engine) -> dict[Tile, int]:
    places = dict.fromkeys(game.world.map_data.doors.values(), _DOOR)
    for npc in game.world.map.npcs.values():
        kind = npcs.type_of(game.world, npc)
        if npc.visible and (kind.script or kind.box):
            places[npc.tile] = _SCRIPTED_NPC if kind.script else _TALKING_NPC
    return places


def _steps_within_reach(world: World) -> dict[Tile, _Step]:
    """The last step to each tile near the leader. One into an NPC only turns the leader to it."""
    start, is_blocked = world.heroes.leader.tile, hero_obstacles(world)
    steps, facing, queue = dict[Tile, _Step](), dict[Tile, _Step](), [start]
    for tile in islice(queue, _MOST_TILES_SEARCHED):
        for direction in range(len(DIRECTIONS)):
            there = world.map.beside(tile, direction)
            if there == start or there in steps:
                continue
            if is_blocked(tile, direction):
                facing.setdefault(there, _Step(tile, direction))
            else:
                steps[there] = _Step(tile, direction)
                queue.append(there)
    return facing | steps


def openings(program: Program, data: GameData) -> dict[ScriptSymbol, Scene]:
    """For each script that can be triggered, a scene that starts in it, on its own map."""
    scripts = list(filter(is_authors, triggerable(program, data)))
    by_number = by_trigger(program, data)
    scenes = {}
    for number, arguments, map, tile in _uses(data):
        if (script := by_number.get(number)) and script not in scenes:
            scenes[script] = Scene(script.id, _fitted(script, arguments), map, tile)
    return {it: scenes.get(it) or Scene(it.id, _fitted(it, [])) for it in scripts}


def _uses(data: GameData) -> Iterator[tuple[int, list[int], int, tuple[int, int]]]:
    """Each trigger that belongs to a map, with its arguments and a tile for the leader."""
    for id, map in enumerate(data.maps):
        for npc in map.npcs:
            if npc.pool == 0 and npc.type < len(map.npc_types) and 0 <= npc.x < map.width:
                kind, below = map.npc_types[npc.type], max(min(npc.y + 1, map.height - 1), 0)
                yield kind.script, [kind.argument, -1 - npc.slot], id, (npc.x, below)
        argument, middle = (
            map.settings[MapSetting.AUTORUN_ARGUMENT],
            (map.width // 2, map.height // 2),
        )
        yield map.settings[MapSetting.AUTORUN_SCRIPT], [argument], id, middle


def _fitted(script: ScriptSymbol, arguments: list[int]) -> list[int]:
    count = len(script.parameters)
    return (arguments + [0] * count)[:count]
