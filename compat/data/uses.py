"""What each thing in a game does with the others, without any script's help."""

import re
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from compat.data import menus
from compat.data.game import GameData
from compat.data.maps import NpcType
from compat.data.party import FORMATION_SLOTS, FormationWord
from compat.data.things import Thing, Things
from compat.data.words import GAME_TRIGGERS, MAP_TRIGGERS, General, MapSetting

READS, SETS, STARTS = "reads", "sets", "starts"
GAME: Final = Thing("game")

_HERO_TAGS = ("in the party", "alive", "the leader", "in the active party")
_ITEM_TAGS = ("owned", "in the inventory", "equipped", "equipped by an active hero")
#: An enemy's words that hold an item, each followed by its chance.
_ENEMY_ITEMS = {18: "to steal", 20: "to steal, rarely", 58: "as a reward", 60: "as a rare reward"}
_GLOBAL_CODE = re.compile(r"\$\{V([0-9]{1,5})\}", re.IGNORECASE)


class Use(NamedTuple):
    user: Thing
    #: Whatever opens, shows, plays or leads to a thing starts it. Giving or taking one sets it.
    verb: str
    thing: Thing
    #: The rest of the sentence, such as "on, when it opens".
    how: str


_Found = Iterator[tuple[str, Thing, str]]


def uses_in(things: Things) -> Iterator[Use]:
    """This reads every map and box, so keep what it gives."""
    yield from (Use(GAME, *found) for found in _game(things.data))
    for kind, find in _FINDERS.items():
        for user in things.all(kind):
            yield from (Use(user, *found) for found in find(things.data, user))


def _script(trigger: int, how: str) -> _Found:
    if trigger > 0:
        yield STARTS, Thing("script", trigger), how


def _plus_one(verb: str, kind: str, stored: int, how: str) -> _Found:
    if stored > 0:
        yield verb, Thing(kind, stored - 1), how


def _box_or_script(value: int, how: str) -> _Found:
    yield from _script(-value, how)
    if value > 0:
        yield STARTS, Thing("box", value), how


def _needs(how: str, *tags: int) -> _Found:
    """Tags 0 and 1 stand for never and always."""
    for tag in tags:
        if abs(tag) > 1:
            yield READS, Thing("tag", abs(tag)), f"{how} if it is {'on' if tag > 0 else 'off'}"


def _sets(how: str, *tags: int) -> _Found:
    for tag in tags:
        if abs(tag) > 1:
            yield SETS, Thing("tag", abs(tag)), f"{'on' if tag > 0 else 'off'}, {how}"


def _game(data: GameData) -> _Found:
    general = data.general
    defaults = {f"default {name}": word for name, (_, word) in MAP_TRIGGERS.items()}
    for name, word in (GAME_TRIGGERS | defaults).items():
        yield from _script(general[word], f"as its {name} script")
    yield STARTS, Thing("map", general[General.START_MAP]), "in a new game"
    yield SETS, Thing("hero", general[General.START_HERO]), "as the first in the party"
    yield from _box_or_script(max(general[General.START_BOX], 0), "in a new game")
    yield from _plus_one(STARTS, "song", general[General.VICTORY_SONG], "after a victory")


def _map(data: GameData, user: Thing) -> _Found:
    map = data.maps[user.number]
    for name, (setting, _) in MAP_TRIGGERS.items():
        yield from _script(map.settings[setting], f"as its {name} script")
    yield from _plus_one(STARTS, "song", map.settings[MapSetting.MUSIC], "as its music")
    for number in sorted(set(map.formation_sets) - {0}):
        yield STARTS, Thing("formation set", number), "for random battles"


def _door(data: GameData, user: Thing) -> _Found:
    for link in data.maps[user.map or 0].links:
        if link.door == user.number:
            yield STARTS, Thing("map", link.to_map), f"by leading to its door {link.to_door}"
            yield READS, Thing("door", link.to_door, link.to_map), "by leading to it"
            yield from _needs(f"to lead to map {link.to_map}", link.first_tag, link.second_tag)


def _npc(npc: NpcType) -> _Found:
    how = "when it is used"
    yield from _needs("to appear", npc.first_tag, npc.second_tag)
    yield from _script(npc.script, how)
    yield from _box_or_script(max(npc.box, 0), how)
    yield from _plus_one(SETS, "item", npc.item, f"by giving it {how}")
    yield from _plus_one(STARTS, "vehicle", npc.vehicle, how)


def _box(data: GameData, user: Thing) -> _Found:
    box = data.boxes[user.number]
    for id in dict.fromkeys(_GLOBAL_CODE.findall("\n".join(box.lines))):
        yield READS, Thing("global", int(id)), "to show it"
    for text, tag in box.choices:
        yield from _sets(f'when "{text.strip()}" is chosen', tag)
    yield from _plus_one(STARTS, "song", box.music, "when it opens")
    yield from _plus_one(STARTS, "sound", box.sound, "when it opens")
    conditionals = {
        "to do something instead": box.instead,
        "to set tags": box.set_tags,
        "to open a menu": box.menu,
        "to change the money": box.money,
        "to start a battle": box.battle,
        "to give or take an item": box.item,
        "to open a shop or an inn": box.shop,
        "to change the party": box.heroes,
        "to save or load": box.saves,
        "to use a door": box.door,
        "to go on": box.after,
    }
    for how, conditional in conditionals.items():
        yield from _needs(how, conditional.tag)
    # Tag 1 is always off.
    instead, tags, menu, _, battle, item, shop, heroes, _, door, after = (
        () if each.tag in (0, 1) else each.values for each in conditionals.values()
    )
    for values, how in ((instead, "instead of showing"), (after, "when it is advanced")):
        yield from _box_or_script(values[0], how) if values else ()
    yield from _sets("when it opens", *tags[:2])
    yield from ((STARTS, Thing("menu", id), "when it opens") for id in menu[:1])
    yield from ((STARTS, Thing("formation", id), "when it is advanced") for id in battle[:1])
    yield from ((STARTS, Thing("door", id), "when it is advanced") for id in door[:1])
    for id in shop[:1]:
        yield from _plus_one(STARTS, "shop", id, "when it is advanced")
    for id in item[:1]:
        yield from _plus_one(SETS, "item", abs(id), "by giving it" if id > 0 else "by taking it")
    changes = ("adding", "removing"), ("swapping in", "swapping out"), ("unlocking", "locking")
    for id, words in zip(heroes, changes, strict=False):
        yield from _plus_one(SETS, "hero", abs(id), f"by {words[id < 0]}")


def _item(data: GameData, user: Thing) -> _Found:
    item = data.party.items[user.number]
    for tag, when in zip(item.tags, _ITEM_TAGS, strict=True):
        yield from _sets(f"while it is {when}", tag)
    yield from _box_or_script(item.box, "when it is used")
    attacks = item.teaches, item.attack, item.battle_attack, item.weapon_attack
    ways = "by teaching it", "when it is used", "in battle", "as a weapon"
    yield from (
        (STARTS, Thing("attack", id), how) for id, how in zip(attacks, ways, strict=True) if id > 0
    )


def _hero(data: GameData, user: Thing) -> _Found:
    hero = data.party.heroes[user.number]
    for tag, when in zip(hero.tags, _HERO_TAGS, strict=True):
        yield from _sets(f"while the hero is {when}", tag)
    for tag, first, last in hero.level_tags:
        yield from _sets(f"from level {first} to {last}", tag)
    yield READS, Thing("item", hero.weapon), "as the default weapon"
    yield from ((STARTS, Thing("attack", it.attack), "as a spell") for it in hero.spells.values())


def _menu(data: GameData, user: Thing) -> _Found:
    menu = data.menus[user.number]
    yield from _script(menu.words.get(menus.ON_CLOSE, 0), "when it closes")
    yield from _plus_one(STARTS, "menu", menu.words.get(menus.CANCEL_MENU, 0), "on cancelling")
    for place, item in enumerate(menu.items):
        name = f'"{item.caption.strip()}"' if item.caption.strip() else f"item {place}"
        how = f"when {name} is chosen"
        kind, subject, *tags, set_tag, toggled = (
            item.words.get(word, 0) for word in range(menus.TYPE, menus.ITEM_BITS)
        )
        yield from _needs(f"to enable {name}", *tags)
        yield from _sets(how, set_tag)
        if toggled > 1:
            yield SETS, Thing("tag", toggled), f"on or off, {how}"
        if kind == menus.MENU:
            yield STARTS, Thing("menu", subject), how
        elif kind in (menus.BOX, menus.SCRIPT) and subject > 0:
            yield STARTS, Thing("box" if kind == menus.BOX else "script", subject), how


def _shop(data: GameData, user: Thing) -> _Found:
    shop = data.party.shops[user.number]
    if shop.inn_price is not None:
        yield from _script(shop.inn_script, "at its inn")
    for ware in shop.wares:
        thing = Thing("hero" if ware.is_hero else "item", ware.number)
        name = f"{thing.kind} {thing.number}"
        if ware.stock:
            yield SETS, thing, "by offering it"
        yield from _needs(f"to sell {name}", ware.tag)
        yield from _needs(f"to buy {name} back", ware.tag_to_sell)
        yield from _sets(f"when it sells {name}", ware.set_on_buying)
        yield from _sets(f"when it buys {name} back", ware.set_on_selling)


def _vehicle(data: GameData, user: Thing) -> _Found:
    vehicle = data.vehicles[user.number]
    yield from _script(vehicle.use_button, "on the use key")
    yield from _script(vehicle.menu_button, "on the menu key")
    yield from _box_or_script(vehicle.on_mount, "on mounting")
    yield from _box_or_script(vehicle.on_dismount, "on dismounting")
    yield from _sets("while it is ridden", vehicle.riding_tag)
    if vehicle.formation_set > 0:
        yield STARTS, Thing("formation set", vehicle.formation_set), "for random battles"


def _formation(data: GameData, user: Thing) -> _Found:
    words = data.party.formations[user.number]
    enemies = words[: FORMATION_SLOTS * FormationWord.PER_SLOT : FormationWord.PER_SLOT]
    for enemy in dict.fromkeys(enemies):
        yield from _plus_one(STARTS, "enemy", enemy, "in its battle")
    yield from _plus_one(STARTS, "song", words[FormationWord.SONG], "in its battle")
    yield from _sets("when its battle is won", words[FormationWord.VICTORY_TAG])


def _formation_set(data: GameData, user: Thing) -> _Found:
    group = data.formation_sets[user.number]
    yield from _needs("to start battles", group.tag)
    for id in dict.fromkeys(group.formations):
        yield from _plus_one(STARTS, "formation", id + 1, "at random")


def _enemy(data: GameData, user: Thing) -> _Found:
    words = data.party.enemies[user.number].words
    for word, how in _ENEMY_ITEMS.items():
        if words[word + 1] > 0:
            yield SETS, Thing("item", words[word]), how


def _attack(data: GameData, user: Thing) -> _Found:
    attack = data.party.attacks[user.number - 1]
    yield from _plus_one(STARTS, "sound", attack.sound, "when it is used")
    for tag, needed in attack.tags:
        yield from _sets("when it is used", tag)
        yield from _needs("to set a tag", needed)


def _tileset(data: GameData, user: Thing) -> _Found:
    for animations in data.tile_animations[user.number : user.number + 1]:
        yield from _needs("to stop an animation", *(each.stopped_by for each in animations))


_FINDERS: dict[str, Callable[[GameData, Thing], _Found]] = {
    "map": _map,
    "NPC": lambda data, user: _npc(data.maps[user.map or 0].npc_types[user.number]),
    "global NPC": lambda data, user: _npc(data.global_npc_types[user.number]),
    "door": _door,
    "box": _box,
    "item": _item,
    "hero": _hero,
    "menu": _menu,
    "shop": _shop,
    "vehicle": _vehicle,
    "formation": _formation,
    "formation set": _formation_set,
    "enemy": _enemy,
    "attack": _attack,
    "tileset": _tileset,
}
