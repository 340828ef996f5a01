"""The things in a game that are known by number: which there are, and what each is called."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from compat.core.scripts import FIRST_NAMED_TRIGGER
from compat.data.game import GameData
from compat.data.maps import MapData, empty_map
from compat.data.words import General

#: These are numbered afresh on each map.
PER_MAP: Final = ("NPC", "door")
#: Each kind, with the prefix of the constants that name them.
KINDS: Final = {
    **{kind: kind for kind in ("tag", "box", "map", "item", "hero", "menu", "shop", "enemy")},
    "NPC": "npc",
    "attack": "atk",
    "sound": "sfx",
    "song": "song",
    **dict.fromkeys(("door", "global NPC", "formation", "formation set", "vehicle"), ""),
    **dict.fromkeys(("tileset", "slice collection"), ""),
}
#: A game.toml lets scripts use these up to the last, whether or not it describes them.
_LAST_WORDS = {
    "item": General.LAST_ITEM,
    "hero": General.LAST_HERO,
    "shop": General.LAST_SHOP,
    "enemy": General.LAST_ENEMY,
    "formation": General.LAST_FORMATION,
    "sound": General.LAST_SOUND,
    "song": General.LAST_SONG,
}


class Thing(NamedTuple):
    #: Such as one of `KINDS`, or "game", or "script", whose number is a trigger.
    kind: str
    #: As scripts give it.
    number: int = 0
    #: For a kind that is `PER_MAP`. None stands for whichever map the party is on.
    map: int | None = None


class Things:
    """It reads only as much of the game as a question needs."""

    def __init__(self, data: GameData) -> None:
        self.data = data
        self._named = {(name.partition(":")[0], id): name for name, id in data.constants.items()}

    def has(self, thing: Thing) -> bool:
        """One that is on no map in particular may be on any."""
        kind, number, map = thing
        data = self.data
        if kind in _LAST_WORDS and 0 <= number <= data.general[_LAST_WORDS[kind]]:
            return True
        if kind == "slice collection":
            return number >= 0 and bool(data.slices.collection(number))
        if kind in PER_MAP and map is None:
            return any(self.has(Thing(kind, number, id)) for id in range(len(data.maps)))
        return number in self._numbers(kind, map)

    def all(self, kind: str, map: int | None = None) -> Iterator[Thing]:
        """Those that the game describes; of tags, those with names. Collections are not listed."""
        for id in range(len(self.data.maps)) if kind in PER_MAP and map is None else [map]:
            yield from (Thing(kind, number, id) for number in self._numbers(kind, id))

    def name(self, thing: Thing) -> str:
        """What the author called it, or what a box says. It can be empty."""
        kind, number, map = thing
        data = self.data
        if kind == "script":
            index = number - FIRST_NAMED_TRIGGER
            return data.script_names[index].name if 0 <= index < len(data.script_names) else ""
        if kind == "tag":
            return data.tag_names.get(number, "")
        if number not in self._numbers(kind, map):
            return ""
        if kind == "box":
            return " ".join(" ".join(data.boxes[number].lines).split())
        if kind == "sound":
            return (self.constant(thing) or "").partition(":")[2]
        found = self._list(kind, map)
        named = found[number - (kind == "attack")] if found else ""
        return (named if isinstance(named, str) else getattr(named, "name", "")).strip()

    def constant(self, thing: Thing) -> str | None:
        """The game's own name for it in scripts, folded."""
        if thing.kind == "NPC" and not self.name(thing):
            return None
        return self._named.get((KINDS.get(thing.kind, ""), thing.number))

    def describe(self, thing: Thing, longest: int = 40) -> str:
        """Such as `NPC 3 on map 2 "Town"`."""
        if thing.kind == "game":
            return "the game"
        name = self.name(thing)
        shown = name if len(name) <= longest else name[: longest - 3].rstrip() + "..."
        place = "" if thing.map is None else f" on {self.describe(Thing('map', thing.map))}"
        return f"{thing.kind} {thing.number}" + f' "{shown}"' * bool(name) + place

    def _numbers(self, kind: str, map: int | None) -> Sequence[int]:
        data = self.data
        match kind:
            case "tag":
                return sorted(data.tag_names)
            case "door":
                return list(self._map(map).doors)
            case "formation set":
                return sorted(data.formation_sets)
            case "sound":
                return sorted(number for prefix, number in self._named if prefix == "sfx")
            case "tileset":
                return range(data.last_tileset + 1)
            case "attack":
                return range(1, len(data.party.attacks) + 1)
        count = len(self._list(kind, map))
        # A file can hold records past the last that the editor shows.
        last = data.general[_LAST_WORDS[kind]] if kind in _LAST_WORDS else count
        return range(min(count, last + 1))

    def _list(self, kind: str, map: int | None) -> Sequence[object]:
        data, party = self.data, self.data.party
        if kind == "NPC":
            return self._map(map).npc_types
        lists: dict[str, Sequence[object]] = {
            "box": data.boxes,
            "map": data.maps,
            "menu": data.menus,
            "vehicle": data.vehicles,
            "song": data.song_names,
            "global NPC": data.global_npc_types,
            "item": party.items,
            "hero": party.heroes,
            "shop": party.shops,
            "enemy": party.enemies,
            "attack": party.attack_names,
            "formation": party.formations,
        }
        return lists.get(kind, ())

    def _map(self, number: int | None) -> MapData:
        maps = self.data.maps
        return maps[number] if number is not None and 0 <= number < len(maps) else empty_map(1, 1)
