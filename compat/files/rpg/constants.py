"""The constants that the editor makes of a game's names, such as `tag:met the king`."""

import re
from collections.abc import Iterable, Iterator

from compat.base.text import fold
from compat.data.game import GameData
from compat.data.words import General
from compat.files.rpg.file import RpgFile, Size
from compat.files.rpg.maps import map_name

_LEFT_OUT = re.compile(r"""[`!@#$%^&*()\-+=\[\]{}\\|<>,.;/"]|[^ -~]""")


def read_constants(file: RpgFile, data: GameData) -> dict[str, int]:
    party, text = data.party, file.global_text
    slots = [text(38, "Weapon"), *(text(25 + at, f"Armor{at + 1}") for at in range(4))]
    groups: dict[str, Iterable[tuple[int, str]]] = {
        "tag": data.tag_names.items(),
        "song": enumerate(data.song_names),
        "sfx": enumerate(each.text(0, 30) for each in file.records("sfxdata.bin", Size.SOUND)),
        "hero": enumerate(hero.name for hero in party.heroes),
        "item": enumerate(item.name for item in party.items),
        "stat": enumerate(party.stat_names),
        "element": enumerate(
            _element(file, at) for at in range(min(data.general[General.ELEMENTS], 64))
        ),
        "slot": [(1, "Weapon")] * (fold(slots[0]) != "weapon") + list(enumerate(slots, 1)),
        "map": ((id, map_name(file, id)) for id in range(len(data.maps))),
        "atk": enumerate(party.attack_names, 1),
        "shop": enumerate(shop.name for shop in party.shops[: data.general[General.LAST_SHOP] + 1]),
        "menu": enumerate(menu.name for menu in data.menus),
        "enemy": enumerate(enemy.name for enemy in party.enemies),
        "sli": enumerate(data.slices.lookup_names[1:], 1),
    }
    return {
        f"{prefix}:{name}": id for prefix, names in groups.items() for id, name in _unique(names)
    }


def _unique(names: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A name that is used again gets a number after it."""
    taken: set[str] = set()
    next_number: dict[str, int] = {}
    for id, written in names:
        spelling = " ".join(_LEFT_OUT.sub("", written).split())
        name = stem = fold(spelling)
        while name in taken:
            next_number[stem] = next_number.get(stem, 1) + 1
            name = f"{stem}{next_number[stem]}"
        if name:
            taken.add(name)
            yield id, spelling if name == stem else f"{spelling} {next_number[stem]}"


def _element(file: RpgFile, index: int) -> str:
    name = f"Element{index + 1}"
    if index < 8:
        name = file.global_text(17 + index, name)
    elif index < 16:
        name = f"{file.global_text(1 + index, f'EnemyType{index}')}-killer"[:14]
    return file.global_text(174 + 2 * index, name, 14)
