"""NPCs. `who` is a reference, or a type whose first copy is meant.

The older commands pass over an NPC that is not there; the newer ones complain.
"""

from dataclasses import fields

from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, command
from compat.commands.heroes import nobody_can_move, set_frame, walk
from compat.core.state import Core
from compat.core.waits import awaiting
from compat.data.maps import DIRECTIONS, DOWN, MAX_NPCS, NpcPlacement, NpcType
from compat.data.slices import LAST_SET_WORDS, WALKABOUT
from compat.rules.references import References
from compat.rules.skipping import Skipping
from compat.rules.wants import USE_NPC, Wants
from compat.world import npcs, walkabouts
from compat.world.npcs import find
from compat.world.state import World
from compat.world.walkers import STEPS, TILE, Npc, frame_of, placed
from scheduler.waits import Wait

_STATS = [each.name for each in fields(NpcType) if each.name != "name"]
_COUNT = -1


def _tile_by_reference(axis: str) -> Inline:
    is_plain = f"{{0}} < 0 <= (u := W.map.npcs[~{{0}}].{axis}) and not W.references.may_be_stale"
    return Inline(f"u // {TILE}", when=is_plain)


def existing(world: World, who: int) -> Npc:
    if npc := find(world, who):
        return npc
    raise ScriptError(
        f"there is no NPC {who}" + (" on this map" if who >= 0 else ": was it deleted?")
    )


def _pool(pool: int) -> int:
    return in_range(pool, 0, 1, "NPC pool")


def _pick(references: References, found: list[Npc], number: int) -> int:
    if number == _COUNT:
        return len(found)
    return references.give(found[number].reference) if 0 <= number < len(found) else 0


@command(52)
def walk_npc(
    core: Core, world: World, skipping: Skipping, who: int, direction: int = DOWN, tiles: int = 1
) -> None:
    if (npc := find(world, who)) and walk(core, npcs.name_of(world, npc), npc, direction, tiles):
        skipping.note_walk(npc.reference, npc)


@awaiting("NPC {} to stop walking", stalled=nobody_can_move)
def npc_has_stopped(world: World, who: int, map_id: int) -> bool:
    npc = find(world, who) if map_id == world.map_id else None
    return npc is None or not npc.is_on_its_way


@command(4, waits=True)
def wait_for_npc(core: Core, world: World, who: int) -> Wait | None:
    # The engine's list of types always has at least one entry.
    known = -MAX_NPCS <= who < max(len(world.map.npc_types), 1)
    return npc_has_stopped(core, who, world.map_id) if known else None


@command(177)
def npc_is_walking(world: World, who: int) -> bool:
    npc = find(world, who)
    return npc is not None and npc.is_on_its_way


@command(35, waits=True, stops=True)
def use_npc(world: World, wants: Wants, who: int) -> Wait | int:
    npc = find(world, who)
    if npc is None and not -MAX_NPCS <= who < 0:
        return 0
    return wants.ask(USE_NPC, npc.slot if npc else -1 - who, world.map_id)


@command(45, inline=_tile_by_reference("x"))
def npc_x(world: World, who: int) -> int:
    return npc.tile[0] if (npc := find(world, who)) else 0


@command(46, inline=_tile_by_reference("y"))
def npc_y(world: World, who: int) -> int:
    return npc.tile[1] if (npc := find(world, who)) else 0


@command(140)
def npc_pixel_x(world: World, who: int) -> int:
    return npc.x if (npc := find(world, who)) else 0


@command(141)
def npc_pixel_y(world: World, who: int) -> int:
    return npc.y if (npc := find(world, who)) else 0


@command(548)
def npc_z(world: World, who: int) -> int:
    return existing(world, who).z


@command(549)
def set_npc_z(world: World, who: int, z: int) -> None:
    existing(world, who).z = z


@command(88, cost=5)
def set_npc_position(world: World, who: int, x: int, y: int) -> None:
    put_npc(world, who, *(each * TILE for each in world.map.confine(x, y)))


@command(136, cost=5)
def put_npc(world: World, who: int, x: int, y: int) -> None:
    if npc := find(world, who):
        npc.x, npc.y = world.map.confine(x, y, TILE)
        walkabouts.put_npc(world, npc)


@command(101)
def npc_direction(world: World, who: int) -> int:
    return npc.direction if (npc := find(world, who)) else 0


@command(54)
def set_npc_direction(world: World, who: int, direction: int = DOWN) -> None:
    if (npc := find(world, who)) and npc.direction != abs(direction) % 4:
        npc.direction = abs(direction) % 4
        _note(world, npc, "turns {way}", way=DIRECTIONS[npc.direction])


def _note(world: World, npc: Npc, deed: str, **details: object) -> None:
    details |= {"who": npcs.name_of(world, npc), "npc": npc.type, "reference": npc.reference}
    world.note("npc", f"{{who}} {deed}", **details)


@command(192)
def npc_frame(world: World, who: int) -> int:
    return frame_of(world.general, npc) if (npc := find(world, who)) else 0


@command(26)
def set_npc_frame(world: World, who: int, frame: int) -> None:
    if npc := find(world, who):
        set_frame(world, npc, frame)


@command(259, cost=12)
def check_npc_wall(world: World, who: int, direction: int) -> bool:
    npc = npcs.find_or_vacant(world, who)
    return (
        npc is not None and 0 <= direction < len(STEPS) and world.map.is_walled(npc.tile, direction)
    )


@command(120)
def npc_reference(
    world: World, references: References, type: int, copy: int, hidden_too: int, pool: int
) -> int:
    copies = npcs.copies(world, type, _pool(pool), bool(hidden_too))
    return _pick(references, copies, copy) if copy >= 0 else 0


@command(123)
def npc_copy_count(world: World, type: int, pool: int) -> int:
    return len(npcs.copies(world, type, _pool(pool)))


@command(598)
def next_npc_reference(world: World, references: References, reference: int) -> int:
    if reference > 0:
        raise ScriptError(f"{reference} is not an NPC reference")
    world.meter.pay(len(world.map.npcs))
    later = (npc for npc in world.map.npcs.values() if npc.visible and npc.reference < reference)
    return references.give(next((npc.reference for npc in later), 0))


@command(121)
def npc_at_spot(world: World, references: References, x: int, y: int, number: int) -> int:
    all = world.map.npcs.values()
    world.meter.pay(len(all) // 2)
    found = [npc for npc in all if npc.x // TILE == x and npc.y // TILE == y and npc.visible]
    return _pick(references, found, number)


@command(165)
def npc_at_pixel(world: World, references: References, x: int, y: int, number: int) -> int:
    world.meter.pay(len(world.map.npcs))
    all = (npc for npc in world.map.npcs.values() if npc.visible)
    found = [npc for npc in all if 0 <= x - npc.x < TILE and 0 <= y - npc.y < TILE]
    return _pick(references, found, number)


@command(
    122, inline=Inline("u[w].type if (w := ~{0}) in (u := W.map.npcs) else -1", when="{0} < 0")
)
def get_npc_id(world: World, who: int) -> int:
    npc = world.map.npcs.get(-1 - who) if who < 0 else find(world, who)
    return npc.type if npc else -1


@command(709)
def get_npc_pool(world: World, reference: int) -> int:
    if reference >= 0:
        raise ScriptError(f"{reference} is not an NPC reference")
    return existing(world, reference).pool


@command(560)
def npc_is_disabled(world: World, who: int) -> bool:
    npc = find(world, who)
    return not npc.visible if npc else not -MAX_NPCS <= who < 0


@command(124)
def change_npc_id(world: World, who: int, type: int, pool: int = -1) -> None:
    """It can even bring an empty slot to life."""
    if npc := npcs.find_or_vacant(world, who, 0 if pool == -1 else _pool(pool)):
        pool = npc.pool if pool == -1 else pool
        npc.type, npc.pool = (
            in_range(type, 0, len(npcs.types_in(world, pool)) - 1, "NPC type"),
            pool,
        )
        npcs.add(world, npc)
        kind = npcs.type_of(world, npc)
        walkabouts.dress(world, npc.reference, kind.picture, kind.palette)
        npcs.refresh_visibility(world)


@command(125)
def create_npc(
    core: Core,
    world: World,
    references: References,
    type: int,
    x: int = 0,
    y: int = 0,
    direction: int = DOWN,
    pool: int = 0,
) -> int:
    if not 0 <= type < len(npcs.types_in(world, _pool(pool))):
        return 0
    slot = npcs.free_slot(world)
    if slot is None:
        raise ScriptError(f"a map cannot have more than {MAX_NPCS} NPCs")
    if slot in world.map.npcs:
        core.warn(f"the map has {MAX_NPCS} NPCs already, so this replaces one that a tag hides")
    npc = placed(NpcPlacement(slot, type, *world.map.confine(x, y), abs(direction) % 4, pool))
    npcs.add(world, npc)
    walkabouts.add_npc(world, npc, npcs.type_of(world, npc))
    walkabouts.put_npc(world, npc)
    _note(world, npc, "is created at {x},{y}", x=npc.tile[0], y=npc.tile[1])
    return references.give(npc.reference)


@command(126, "destroy npc", "delete npc", cost=150)
def destroy_npc(world: World, who: int) -> None:
    if npc := find(world, who):
        _note(world, npc, "is removed")
        del world.map.npcs[npc.slot]
        walkabouts.remove(world.slices, npc.reference)


def _type(world: World, who: int, pool: int) -> NpcType:
    if who < 0:
        if pool != -1:
            raise ScriptError("a pool can be given only with an NPC's id, not with a reference")
        npc = existing(world, who)
        who, pool = npc.type, npc.pool
    types = npcs.types_in(world, 0 if pool == -1 else _pool(pool))
    return types[in_range(who, 0, len(types) - 1, "NPC type")]


@command(182)
def read_npc(core: Core, world: World, who: int, stat: int, pool: int = -1) -> int:
    name = _STATS[in_range(stat, 0, len(_STATS) - 1, "NPC stat")]
    value: int = getattr(_type(world, who, pool), name)
    return core.decode_trigger(value) if name == "script" else value


@command(78)
def alter_npc(world: World, who: int, stat: int, value: int, pool: int = -1) -> None:
    name = _STATS[in_range(stat, 0, len(_STATS) - 1, "NPC stat")]
    kind = _type(world, who, pool)
    if name == "picture" and not 0 <= value <= world.general[LAST_SET_WORDS[WALKABOUT]]:
        return
    setattr(kind, name, value)
    if name in ("picture", "palette") and world.slices.walkabouts:
        world.meter.pay(2 * len(world.map.npcs))
        for npc in world.map.npcs.values():
            if npcs.type_of(world, npc) is kind:
                walkabouts.dress(world, npc.reference, **{name: value})


def _flag(first_id: int, name: str) -> None:
    field = name.replace(" ", "_")

    @command(first_id, f"set npc {name}")
    def set_flag(world: World, who: int, on: int = 1) -> None:
        setattr(existing(world, who), field, bool(on))

    @command(first_id + 1, f"get npc {name}")
    def get_flag(world: World, who: int) -> bool:
        return bool(getattr(existing(world, who), field))


_flag(472, "ignores walls")
_flag(474, "obstructs")
_flag(476, "usable")
_flag(478, "moves")
