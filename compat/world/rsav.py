"""Reads a game that the real engine saved, as the contents of one of our save slots."""

from pathlib import Path
from typing import NamedTuple

from compat.base.arithmetic import clamp, wrap
from compat.base.text import MAX_TEXT_BYTES, FileError, read_bytes
from compat.core.state import GLOBALS, STRINGS
from compat.data.game import GameData
from compat.data.maps import MAX_NPCS
from compat.data.party import EQUIPMENT_SLOTS, LIST_LENGTH, MOST_ELEMENTS, SPELL_LISTS, STATS
from compat.data.words import General, MapSetting
from compat.files.reload import ReloadNode, parse_reload
from compat.files.rpg.slices import plans_of
from compat.world.state import (
    SAVE_SLOTS,
    SLOTS,
    Member,
    Ride,
    SavedGame,
    ShownString,
    WorldState,
)
from compat.world.walkers import TILE, Hero

VERSION = 7
_PARTS = ("state", "script", "tags", "party", "inventory")
#: In the order of their bits.
_SUSPENSIONS = (
    *("npcs", "player", "obstruction", "herowalls", "npcwalls", "caterpillar"),
    *("randomenemies", "boxadvance", "overlay", "ambientmusic"),
)
_TAGS, _INVENTORY_SLOTS = 16_000, 600


class EngineSave(NamedTuple):
    slot: int
    game: SavedGame
    #: What it holds that has no place in our world.
    left_out: list[str]


def read_rsav(path: Path, data: GameData) -> EngineSave:
    if len(contents := read_bytes(path)) > MAX_TEXT_BYTES:
        raise FileError(f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MiB")
    root = parse_reload(contents, str(path))
    if root.name != "rsav":
        raise FileError(f"{path} is not a saved game")
    if (version := root["ver"].integer()) > VERSION:
        raise FileError(
            f"{path} is a saved game of version {version}; this release reads {VERSION}"
        )
    if missing := [name for name in _PARTS if name not in root]:
        raise FileError(f"{path} is damaged: it has no `{missing[0]}`")
    map_id = root["state"]["current_map"].integer()
    if not 0 <= map_id < len(data.maps):
        raise FileError(f"{path} was saved on map {map_id}, which this game does not have")
    world = WorldState(_general(root, data), [], map_id)
    _read_position(root, data, world)
    _read_party(root, data, world)
    if not world.party.members:
        raise FileError(f"{path} is damaged: it has no heroes")
    saved, script = SavedGame(world), root["script"]
    numbers = _numbered(script["globals"], "global", GLOBALS)
    saved.globals = {id: node["int"].integer() for id, node in numbers.items()}
    if data.saves_keep_strings and "strings" in script:
        saved.strings = [""] * STRINGS
        for id, node in _numbered(script["strings"], "string", STRINGS).items():
            saved.strings[id], bits = node["str"].text(), node["visible"].flag()
            place = node["x"].integer(), node["y"].integer()
            world.media.strings[id] = ShownString(*place, bits | 2 * node["style"].flag())
    if data.saves_keep_slices:
        saved.slices = list(map(plans_of, root["slices"]["sprite_layer"]["children"]))
    # The engine counts its files from 0.
    slot = int(path.stem) + 1 if path.stem.isdecimal() else 1
    return EngineSave(clamp(slot, 1, SAVE_SLOTS), saved, _left_out(root, data))


def _numbered(node: ReloadNode, name: str, count: int) -> dict[int, ReloadNode]:
    """The engine passes over any that is out of range."""
    return {it.integer(): it for it in node.each(name) if 0 <= it.integer() < count}


def _general(root: ReloadNode, data: GameData) -> list[int]:
    general, state, script = list(data.general), root["state"], root["script"]
    camera = (state["camera"][name] for name in ("mode", "arg1", "arg2", "arg3", "arg4"))
    clock = (state["playtime"][name] for name in ("days", "hours", "minutes", "seconds"))
    caps = _numbered(state["stats"], "stat", STATS)
    nodes = {
        **dict(enumerate(camera, General.CAMERA_MODE)),
        **dict(enumerate(clock, General.DAYS)),
        **{General.STAT_CAP + stat: node["cap"] for stat, node in caps.items()},
        General.BACKDROP: script["backdrop"],
        General.DAMAGE_CAP: state["damage_cap"],
        General.LEVEL_CAP: state["level_cap"],
        General.LAST_INVENTORY_SLOT: root["inventory"]["size"],
        General.GAME_OVER_SCRIPT: script["gameover_script"]["id"],
        General.LOAD_GAME_SCRIPT: script["loadgame_script"]["id"],
    }
    for word, node in nodes.items():
        general[word] = node.integer(general[word])
    suspended = (bit for bit, name in enumerate(_SUSPENSIONS) if name in script["suspend"])
    general[General.SUSPENDED] = sum(1 << bit for bit in suspended)
    return general


def _read_position(root: ReloadNode, data: GameData, world: WorldState) -> None:
    state, vehicle = root["state"], root["vehicle"]
    # An author who has moved a map's contents says how far, so that old saves still fit.
    across, down = data.maps[world.map_id].settings[MapSetting.SAVE_OFFSET :][:2]
    for rank, node in _numbered(state["caterpillar"], "hero", len(world.heroes.ranks)).items():
        x, y = wrap(node["x"].integer() + across * TILE), wrap(node["y"].integer() + down * TILE)
        world.heroes.ranks[rank] = Hero(x, y, direction=node["d"].integer() % 4)
    world.camera_x, world.camera_y = (state["camera"][axis].integer() for axis in "xy")
    world.battle_countdown = state["random_battle_countdown"].integer()
    id, riding = vehicle["id"].integer(-1), vehicle["state"]
    if 0 <= id < len(data.vehicles) and riding["active"].flag():
        slot = riding["npc"].integer() % MAX_NPCS
        world.ride = Ride(id, data.vehicles[id], slot, riding["old_speed"].integer(), Ride.RIDING)
    world.tags, world.onetime_flags = _bits(root["tags"]), _bits(root["onetime"])


def _bits(node: ReloadNode) -> set[int]:
    bits = int.from_bytes(node["data"].blob()[: _TAGS // 8], "little")
    return {at for at in range(2, min(node["count"].integer(), _TAGS)) if bits >> at & 1}


def _read_party(root: ReloadNode, data: GameData, world: WorldState) -> None:
    party, world.money = world.party, root["state"]["gold"].integer()
    for slot, node in _numbered(root["party"], "slot", SLOTS).items():
        if "id" in node:
            party.joined += 1
            party.slots[slot] = _member(node, data, party.joined)
    for slot, node in _numbered(root["inventory"]["slots"], "slot", _INVENTORY_SLOTS).items():
        if node["num"].integer() > 0:
            party.inventory[slot] = node["item"].integer(), node["num"].integer()
    for shop, node in _numbered(root["shops"], "shop", len(data.party.shops)).items():
        wares = data.party.shop(shop).wares
        for slot, each in _numbered(node["slots"], "slot", len(wares)).items():
            # It is one more than what is left, or 0 if the shop has not been visited.
            if (left := each["stock"].integer() - 1) >= 0:
                world.bought[shop, slot] = max(wares[slot].stock - left, 0)


def _member(node: ReloadNode, data: GameData, serial: int) -> Member:
    hero = data.party.hero(id := node["id"].integer())
    looks = list(enumerate(node[name] for name in ("in_battle", "walkabout", "portrait")))
    member = Member(id, serial, node["name"].text(hero.name), "locked" in node)
    member.pictures = [look["pic"].integer(hero.pictures[at]) for at, look in looks]
    member.palettes = [look["pal"].integer(hero.palettes[at]) for at, look in looks]
    member.level, member.levels_gained = node["lev"].integer(), node["lev_gain"].integer()
    member.experience, member.default_weapon = node["exp"].integer(), node["def_wep"].integer()
    member.fights_by_itself = node["auto_battle"].flag()
    for slot, each in _numbered(node["equipment"], "equip", EQUIPMENT_SLOTS).items():
        member.equipment[slot] = each["item"].integer(-1)
    for stat, each in _numbered(node["stats"], "stat", STATS).items():
        member.current[stat], member.maximum[stat] = each["cur"].integer(), each["max"].integer()
        worn = sum(data.party.item(item).bonuses[stat] for item in member.equipment)
        member.base[stat] = each["base"].integer(wrap(member.maximum[stat] - worn))
    for level, each in _numbered(node["level_mp"], "lev", len(member.level_mp)).items():
        member.level_mp[level] = each["val"].integer()
    for number, spells in _numbered(node["spell_lists"], "list", SPELL_LISTS).items():
        for place, each in _numbered(spells["spells"], "spell", LIST_LENGTH).items():
            member.spells[number * LIST_LENGTH + place] = wrap(each["attack"].integer() + 1)
    for element, each in _numbered(node["elements"], "element", MOST_ELEMENTS).items():
        percentage = wrap(round(100 * min(max(each["damage"].real(1), -1e7), 1e7)))
        if percentage != round(100 * hero.resistances[element]):
            member.resistances[element] = percentage
    for frame, each in _numbered(node["hand"], "frame", 2).items():
        member.hand |= {2 * frame + at: each[axis].integer() for at, axis in enumerate("xy")}
    return member


def _left_out(root: ReloadNode, data: GameData) -> list[str]:
    heroes = [each for each in root["party"].each("slot") if "id" in each]
    usual = (data.party.hero(each["id"].integer()).experience_curve for each in heroes)
    parts = {
        "achievements": bool(root["achievements"].children),
        "a hero's own experience curve": any(
            abs(hero["exp_mult"].real(curve) - curve) > 1e-6
            for hero, curve in zip(heroes, usual, strict=True)
        ),
    }
    return [name for name, is_there in parts.items() if is_there]
