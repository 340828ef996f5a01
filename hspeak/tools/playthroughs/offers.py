"""The steps that are worth taking, from where a game stands."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from compat.core.faults import calls_of
from compat.core.scripts import ScriptThread, authors_place
from compat.data import menus as words
from compat.data.keys import ANY, CONTROLS
from compat.data.maps import USE
from compat.data.words import General, MapSetting
from compat.engine import Engine
from compat.files.inputs import name_of_key
from compat.player import menus
from compat.player.paths import Reach, is_wandering, open_doors
from compat.player.prompts import Prompt, awaited_keys
from compat.rules import screens
from compat.world import npcs
from compat.world.state import World

#: In place of lines: some keys that are made up afresh each time.
KEYS = ("keys",)
#: It takes no step to let a scene go on.
CARRY_ON = ()
_WAITS = (5, 30, 200)
_SPOTS = 8


class Offer(NamedTuple):
    #: Tells it from any other in the game.
    key: tuple[Hashable, ...]
    #: The lines of each way to do it, such as one for each copy of an NPC.
    ways: tuple[tuple[str, ...], ...]

    @property
    def varies(self) -> bool:
        """Whether it is worth doing twice from the same state."""
        return len(self.ways) > 1 or self.ways == (KEYS,)


class Outlook(NamedTuple):
    #: Equal for two states in which the player is in the same spot, or is asked the same thing.
    place: Hashable
    offers: list[Offer]


def _offer(key: tuple[Hashable, ...], *lines: str) -> Offer:
    return Offer(key, tuple((line,) for line in lines))


def _quoted(name: str, number: int, among: list[str]) -> str:
    """By name if a step can say that, and it means only this one."""
    key = name.lower().split()
    is_alone = sum(other.lower().split() == key for other in among) == 1
    can_be_said = key and name.isprintable() and '"' not in name and not name.strip().isdecimal()
    return f'"{name.strip()}"' if is_alone and can_be_said else str(number)


def outlook(engine: Engine, reads_keys: bool) -> Outlook:
    world, prompt = engine.world, engine.stepper.prompt()
    map = world.map_id
    scripts = frozenset(it.origin.name for it in engine.scheduler if isinstance(it, ScriptThread))
    keys = [Offer(("keys", map, scripts), (KEYS,))] * reads_keys
    if prompt is Prompt.CONTROL:
        reach, ride = Reach(world), world.ride and world.ride.id
        offers = [*_npcs(world, reach), *_doors(world, reach), *_others(engine, reach, scripts)]
        return Outlook((map, ride, reach.tile_at(0), reach.tile_at(1)), offers + keys)
    if prompt in (Prompt.CHOICE, Prompt.MENU):
        offers = answers(engine)
        return Outlook((map, *(each.key for each in offers)), offers)
    waiting = frozenset(str(authors_place(calls_of(it))) for it in engine.scheduler.due())
    offers = answers(engine) or [Offer(("carry on", map, waiting), (CARRY_ON,))]
    return Outlook((map, scripts, waiting), offers + keys)


def answers(engine: Engine) -> list[Offer]:
    """To a choice, a menu or a script that is asking for something."""
    world = engine.world
    match engine.stepper.prompt():
        case Prompt.CHOICE if world.box:
            texts = menus.choices_in(world)
            said = {at: _quoted(text, at, [*texts.values()]) for at, text in texts.items()}
            return [_offer(("choose", world.box.id, at), f"choose {it}") for at, it in said.items()]
        case Prompt.MENU:
            return list(_menu_items(engine))
        case Prompt.TEXT:
            return [_offer(("type", world.map_id), 'type "Kitt"')]
        case Prompt.KEY:
            codes = {CONTROLS.get(key, [key])[0] for key in awaited_keys(engine) if key != ANY}
            names = sorted(filter(None, map(name_of_key, codes))) or ["use"]
            where = str(authors_place(calls_of(next(iter(engine.scheduler.due())))))
            lines = ["read on" if name == "use" else f"press {name}" for name in names]
            return [_offer(("press", where, line), line) for line in lines]
    return []


def _menu_items(engine: Engine) -> Iterator[Offer]:
    menu, items = engine.world.menus.stack[-1], menus.items_in(engine, engine.world)
    captions = [caption for _, caption in items.values()]
    for at, (item, caption) in items.items():
        if not item.disabled and item.words[words.TYPE] != words.SPECIAL:
            key = "pick", menu.id, at, item.words[words.TYPE], item.words[words.SUBTYPE]
            yield _offer(key, f"pick {_quoted(caption, at, captions)}")
    if not menu.words[words.BITS] & words.NO_CLOSE:
        yield _offer(("close menu", menu.id), "close menu")


def _npcs(world: World, reach: Reach) -> Iterator[Offer]:
    tiles = defaultdict[tuple[int, int], list[tuple[int, int]]](list)
    seen = [npc for npc in world.map.npcs.values() if npc.visible]
    for npc in seen:
        kind = npcs.type_of(world, npc)
        acts = kind.script or kind.box or kind.item or kind.vehicle or kind.onetime_flag
        is_near = reach.comes_beside if kind.activation == USE else reach.enters
        is_ridden = world.ride and (world.ride.slot == npc.slot or kind.activation == USE)
        if acts and npc.usable and not is_ridden and is_near(npc.tile):
            tiles[npc.pool, npc.type].append(npc.tile)
    for (pool, type), found in tiles.items():
        copies = [npc for npc in seen if (npc.pool, npc.type) == (pool, type)]
        names = [each.name for each in npcs.types_in(world, pool)]
        who = f"global NPC {type}" if pool else _quoted(names[type], type, names).strip('"')
        is_one = len(copies) == 1 or is_wandering(world, copies[0])
        lines = [f"talk to {who}"] if is_one else [f"talk to {who} at {x},{y}" for x, y in found]
        yield _offer(("talk to", world.map_id, pool, type), *lines)


def _doors(world: World, reach: Reach) -> Iterator[Offer]:
    """Those that lead to the same door count as one."""
    doors = defaultdict[tuple[int, int], list[str]](list)
    for door, link in open_doors(world).items():
        if reach.enters(world.map_data.doors[door]):
            doors[link.to_map, link.to_door].append(f"enter door {door}")
    return (_offer(("enter door", world.map_id, *to), lines[0]) for to, lines in doors.items())


def _others(engine: Engine, reach: Reach, scripts: frozenset[str]) -> Iterator[Offer]:
    world, data = engine.world, engine.data
    map, general = world.map_id, world.general
    if scripts or any(timer.speed > 0 for timer in world.timers.by_id.values()):
        yield _offer(("wait", map, scripts), *(f"wait {ticks}" for ticks in _WAITS))
    spots = dict.fromkeys(
        "walk to {},{}".format(*reach.tile_at(at / _SPOTS)) for at in range(_SPOTS)
    )
    has_battles = world.map_data.formation_sets.strip(b"\0")
    steps_count = world.map_script(MapSetting.EACH_STEP_SCRIPT, General.EACH_STEP_SCRIPT) > 0
    if has_battles or steps_count:
        yield _offer(("walk to", map), *spots)
    if world.ride:
        yield Offer(("land", map), tuple((spot, "press use") for spot in spots))
        return
    if world.media.takes_text:
        yield _offer(("type", map), 'type "Kitt"')
    main = data.menus[0].items if data.menus else ()
    if general[General.MENU_KEY_SCRIPT] or any(
        it.words[words.TYPE] != words.SPECIAL for it in main
    ):
        yield _offer(("open menu",), "open menu")
    held = sorted({item for item, _ in world.party.inventory.values()})
    names = [data.party.item(item).name for item in held]
    for item, name in zip(held, names, strict=True):
        if data.party.item(item).box:
            yield _offer(("use item", item), f"use item {_quoted(name, item, names)}")


def purchases(world: World, shop: int) -> Iterator[tuple[tuple[Hashable, ...], str]]:
    """A key and a line for each ware that a tag would notice."""
    wares = screens.wares_of(world, shop)
    names = [screens.name_of_ware(world, ware) for ware in wares.values()]
    for (slot, ware), name in zip(wares.items(), names, strict=True):
        item = world.data.party.item(ware.number)
        if ware.is_hero or ware.set_on_buying or item.box or any(item.tags):
            yield ("buy", shop, slot), f"buy {_quoted(name, ware.number, names)}"
