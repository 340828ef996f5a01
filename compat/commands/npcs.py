"""NPCs. `who` is a reference, or a type whose first copy is meant.

The older commands pass over an NPC that is not there; the newer ones complain.
"""

from dataclasses import fields

from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, command
from compat.commands.heroes import nobody_can_move, set_frame, walk
from compat.core.until import awaiting
from compat.data.maps import DOWN, MAX_NPCS, NpcPlacement, NpcType
from compat.data.slices import LAST_SET_WORDS, WALKABOUT
from compat.engine import Engine
from compat.rules.wants import USE_NPC
from compat.world import npcs
from compat.world.npcs import Npc, find
from compat.world.slices import layers
from compat.world.walkers import STEPS, TILE, frame_of
from scheduler.waits import Wait

_STATS = [each.name for each in fields(NpcType) if each.name != "name"]
_COUNT = -1


def _tile_by_reference(axis: str) -> Inline:
    return Inline(f"u // {TILE}", when=f"{{0}} < 0 <= (u := core.world.map.npcs[~{{0}}].{axis})")


def existing(game: Engine, who: int) -> Npc:
    if npc := find(game.world, who):
        return npc
    raise ScriptError(
        f"there is no NPC {who}" + (" on this map" if who >= 0 else ": was it deleted?")
    )


def _pool(pool: int) -> int:
    return in_range(pool, 0, 1, "NPC pool")


def _pick(found: list[Npc], number: int) -> int:
    return (
        len(found)
        if number == _COUNT
        else found[number].reference
        if 0 <= number < len(found)
        else 0
    )


@command(52)
def walk_npc(game: Engine, who: int, direction: int = DOWN, tiles: int = 1) -> None:
    if npc := find(game.world, who):
        walk(game, npcs.name_of(game.world, npc), npc, direction, tiles)


@awaiting("NPC {} to stop walking", stalled=nobody_can_move)
def npc_has_stopped(game: Engine, who: int, map_id: int) -> bool:
    npc = find(game.world, who)
    return npc is None or map_id != game.world.map_id or not npc.is_on_its_way


@command(4, waits=True)
def wait_for_npc(game: Engine, who: int) -> Wait | None:
    # The engine's list of types always has at least one entry.
    known = -MAX_NPCS <= who < max(len(game.world.map.npc_types), 1)
    return npc_has_stopped(game, who, game.world.map_id) if known else None


@command(177)
def npc_is_walking(game: Engine, who: int) -> bool:
    npc = find(game.world, who)
    return npc is not None and npc.is_on_its_way


@command(35, waits=True, stops=True)
def use_npc(game: Engine, who: int) -> Wait | int:
    npc = find(game.world, who)
    if npc is None and not -MAX_NPCS <= who < 0:
        return 0
    return game.wants.ask(USE_NPC, npc.slot if npc else -1 - who, game.world.map_id)


@command(45, inline=_tile_by_reference("x"))
def npc_x(game: Engine, who: int) -> int:
    return npc.tile[0] if (npc := find(game.world, who)) else 0


@command(46, inline=_tile_by_reference("y"))
def npc_y(game: Engine, who: int) -> int:
    return npc.tile[1] if (npc := find(game.world, who)) else 0


@command(140)
def npc_pixel_x(game: Engine, who: int) -> int:
    return npc.x if (npc := find(game.world, who)) else 0


@command(141)
def npc_pixel_y(game: Engine, who: int) -> int:
    return npc.y if (npc := find(game.world, who)) else 0


@command(548)
def npc_z(game: Engine, who: int) -> int:
    return existing(game, who).z


@command(549)
def set_npc_z(game: Engine, who: int, z: int) -> None:
    existing(game, who).z = z


@command(88)
def set_npc_position(game: Engine, who: int, x: int, y: int) -> None:
    put_npc(game, who, *(each * TILE for each in game.world.map.confine(x, y)))


@command(136)
def put_npc(game: Engine, who: int, x: int, y: int) -> None:
    if npc := find(game.world, who):
        npc.x, npc.y = game.world.map.confine(x, y, TILE)
        layers.npc_changed(game, npc)


@command(101)
def npc_direction(game: Engine, who: int) -> int:
    return npc.direction if (npc := find(game.world, who)) else 0


@command(54)
def set_npc_direction(game: Engine, who: int, direction: int = DOWN) -> None:
    if npc := find(game.world, who):
        npc.direction = abs(direction) % 4


@command(192)
def npc_frame(game: Engine, who: int) -> int:
    return frame_of(game.world, npc) if (npc := find(game.world, who)) else 0


@command(26)
def set_npc_frame(game: Engine, who: int, frame: int) -> None:
    if npc := find(game.world, who):
        set_frame(game, npc, frame)


@command(259)
def check_npc_wall(game: Engine, who: int, direction: int) -> bool:
    npc = npcs.find_or_vacant(game.world, who)
    return (
        npc is not None
        and 0 <= direction < len(STEPS)
        and game.world.map.is_walled(npc.tile, direction)
    )


@command(120)
def npc_reference(game: Engine, type: int, copy: int, hidden_too: int, pool: int) -> int:
    return (
        _pick(npcs.copies(game.world, type, _pool(pool), bool(hidden_too)), copy)
        if copy >= 0
        else 0
    )


@command(123)
def npc_copy_count(game: Engine, type: int, pool: int) -> int:
    return len(npcs.copies(game.world, type, _pool(pool)))


@command(598)
def next_npc_reference(game: Engine, reference: int) -> int:
    if reference > 0:
        raise ScriptError(f"{reference} is not an NPC reference")
    later = (
        npc for npc in game.world.map.npcs.values() if npc.visible and npc.reference < reference
    )
    return next((npc.reference for npc in later), 0)


@command(121)
def npc_at_spot(game: Engine, x: int, y: int, number: int) -> int:
    all = game.world.map.npcs.values()
    return _pick(
        [npc for npc in all if npc.x // TILE == x and npc.y // TILE == y and npc.visible], number
    )


@command(165)
def npc_at_pixel(game: Engine, x: int, y: int, number: int) -> int:
    all = (npc for npc in game.world.map.npcs.values() if npc.visible)
    return _pick([npc for npc in all if 0 <= x - npc.x < TILE and 0 <= y - npc.y < TILE], number)


@command(
    122,
    inline=Inline("u[w].type if (w := ~{0}) in (u := core.world.map.npcs) else -1", when="{0} < 0"),
)
def get_npc_id(game: Engine, who: int) -> int:
    npc = game.world.map.npcs.get(-1 - who) if who < 0 else find(game.world, who)
    return npc.type if npc else -1


@command(709)
def get_npc_pool(game: Engine, reference: int) -> int:
    if reference >= 0:
        raise ScriptError(f"{reference} is not an NPC reference")
    return existing(game, reference).pool


@command(560)
def npc_is_disabled(game: Engine, who: int) -> bool:
    npc = find(game.world, who)
    return not npc.visible if npc else not -MAX_NPCS <= who < 0


@command(124)
def change_npc_id(game: Engine, who: int, type: int, pool: int = -1) -> None:
    if npc := find(game.world, who, 0 if pool == -1 else _pool(pool)):
        pool = npc.pool if pool == -1 else pool
        npc.type, npc.pool = (
            in_range(type, 0, len(npcs.types_in(game.world, pool)) - 1, "NPC type"),
            pool,
        )
        npcs.refresh_visibility(game)
        layers.npc_changed(game, npc)


@command(125)
def create_npc(
    game: Engine, type: int, x: int = 0, y: int = 0, direction: int = DOWN, pool: int = 0
) -> int:
    world = game.world
    if not 0 <= type < len(npcs.types_in(world, _pool(pool))):
        return 0
    slot = npcs.free_slot(world)
    if slot is None:
        raise ScriptError(f"a map cannot have more than {MAX_NPCS} NPCs")
    npc = npcs.placed(NpcPlacement(slot, type, *world.map.confine(x, y), abs(direction) % 4, pool))
    world.map.npcs = dict(sorted((world.map.npcs | {slot: npc}).items()))
    return npc.reference


@command(126, "destroy npc", "delete npc")
def destroy_npc(game: Engine, who: int) -> None:
    if npc := find(game.world, who):
        del game.world.map.npcs[npc.slot]
        layers.npc_changed(game, npc)


def _type(game: Engine, who: int, pool: int) -> NpcType:
    if who < 0:
        if pool != -1:
            raise ScriptError("a pool can be given only with an NPC's id, not with a reference")
        npc = existing(game, who)
        who, pool = npc.type, npc.pool
    types = npcs.types_in(game.world, 0 if pool == -1 else _pool(pool))
    return types[in_range(who, 0, len(types) - 1, "NPC type")]


@command(182)
def read_npc(game: Engine, who: int, stat: int, pool: int = -1) -> int:
    name = _STATS[in_range(stat, 0, len(_STATS) - 1, "NPC stat")]
    value: int = getattr(_type(game, who, pool), name)
    return game.decode_trigger(value) if name == "script" else value


@command(78)
def alter_npc(game: Engine, who: int, stat: int, value: int, pool: int = -1) -> None:
    name = _STATS[in_range(stat, 0, len(_STATS) - 1, "NPC stat")]
    kind = _type(game, who, pool)
    if name != "picture" or 0 <= value <= game.world.general[LAST_SET_WORDS[WALKABOUT]]:
        setattr(kind, name, value)
    for npc in game.world.map.npcs.values() if name in ("picture", "palette") else ():
        layers.npc_changed(game, npc)


def _flag(first_id: int, name: str) -> None:
    field = name.replace(" ", "_")

    @command(first_id, f"set npc {name}")
    def set_flag(game: Engine, who: int, on: int = 1) -> None:
        setattr(existing(game, who), field, bool(on))

    @command(first_id + 1, f"get npc {name}")
    def get_flag(game: Engine, who: int) -> bool:
        return bool(getattr(existing(game, who), field))


_flag(472, "ignores walls")
_flag(474, "obstructs")
_flag(476, "usable")
_flag(478, "moves")
