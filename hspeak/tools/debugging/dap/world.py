"""The game's tags, NPCs, party and slices, as rows that an editor can unfold."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from compat.core.values import shown
from compat.data.maps import DIRECTIONS
from compat.data.slices import KIND_NAMES, TEXT, Lookup
from compat.data.things import Thing, Things
from compat.world import npcs
from compat.world.slices.slice import Slice
from compat.world.state import Member, World
from compat.world.walkers import Npc, Walker
from hspeak.tools.debugging.dap.rows import Row

_ENGINES_SLICES = {
    code: name.lower().replace("_", " ") for name, code in vars(Lookup).items() if name.isupper()
}


def _rows(values: Mapping[str, object]) -> Iterator[Row]:
    return (Row(name, str(value)) for name, value in values.items())


def _tags(world: World) -> Iterator[Row]:
    """Those that are on, or have names."""
    names = world.data.tag_names
    for tag in sorted({*world.tags, *names}):
        state = "on" if tag in world.tags else "off"
        yield Row(
            f"{tag} {names.get(tag, '')}".strip(), state, setter=f"set tag({tag}, {{}})".format
        )


def _npcs(world: World) -> Iterator[Row]:
    for npc in sorted(world.map.npcs.values(), key=lambda each: (each.pool, each.type, each.slot)):
        title = f"{'global ' * npc.pool}NPC {npc.type} {npcs.type_of(world, npc).name}".strip()
        state = _whereabouts(npc) if npc.visible else "hidden by tags"
        yield Row(f"{title} (reference {npc.reference})", state, partial(_npc, world, npc))


def _npc(world: World, npc: Npc) -> Iterator[Row]:
    kind = npcs.type_of(world, npc)
    yield from _rows({"pixel x": npc.x, "pixel y": npc.y, "speed": kind.speed, "box": kind.box})
    yield from _rows({"usable": int(npc.usable), "obstructs": int(npc.obstructs)})
    yield Row("extra", _extra(npc))


def _whereabouts(walker: Walker) -> str:
    doing = "walking" if walker.is_on_its_way else "facing"
    return f"at {walker.tile[0]},{walker.tile[1]}, {doing} {DIRECTIONS[walker.direction % 4]}"


def _party(world: World) -> Iterator[Row]:
    things = Things(world.data)
    yield Row("map", things.describe(Thing("map", world.map_id)).removeprefix("map "))
    yield Row("leader", _whereabouts(world.heroes.leader))
    yield Row("money", str(world.money), setter="set money({})".format)
    for slot, member in enumerate(world.party.slots):
        if member:
            hero = f"hero {member.id} {member.name}".strip()
            yield Row(
                f"slot {slot}", f"{hero}, level {member.level}", partial(_hero, things, member)
            )
    stacks = {
        f"slot {slot}": f"{count} of {things.describe(Thing('item', item))}"
        for slot, (item, count) in sorted(world.party.inventory.items())
    }
    yield Row("inventory", f"{len(stacks)} in use", partial(_rows, stacks) if stacks else None)


def _hero(things: Things, member: Member) -> Iterator[Row]:
    names = things.data.party.stat_names or ("HP", "MP")
    for stat, name in enumerate(names):
        yield Row(name or f"stat {stat}", f"{member.current[stat]} of {member.maximum[stat]}")
    for slot, item in enumerate(member.equipment, 1):
        if item >= 0:
            yield Row(f"equip slot {slot}", things.describe(Thing("item", item)))


def _slices(world: World) -> Iterator[Row]:
    root = world.slices.special.get(Lookup.ROOT)
    yield from _children(world, root) if root else ()


def _children(world: World, parent: Slice) -> Iterator[Row]:
    names = world.data.slices.lookup_names
    for index, each in enumerate(parent.children()):
        own = names[each.lookup] if 0 < each.lookup < len(names) else ""
        name = own or _ENGINES_SLICES.get(each.lookup) or KIND_NAMES[each.kind]
        text = f" {shown(each.text, 40)}" * (each.kind == TEXT)
        size = f"at {each.x},{each.y}, {each.width} by {each.height}"
        summary = f"{KIND_NAMES[each.kind]}{text} {size}" + ", hidden" * (not each.visible)
        yield Row(f"{index}: {name}", summary, partial(_slice, world, each))


def _slice(world: World, slice: Slice) -> Iterator[Row]:
    """Looking must not give it a handle, or the next that a script is given would differ."""
    yield from _rows({"handle": slice.handle or "none yet", "lookup": slice.lookup})
    yield Row("extra", _extra(slice))
    yield from _rows({name.replace("_", " "): value for name, value in slice.traits.items()})
    yield from _children(world, slice)


def _extra(owner: Npc | Slice, most: int = 20) -> str:
    return ", ".join(map(str, owner.extra[:most])) + ", ..." * (len(owner.extra) > most)


SCOPES: dict[str, Callable[[World], Iterator[Row]]] = {
    "Tags": _tags,
    "NPCs": _npcs,
    "Party": _party,
    "Slices": _slices,
}
