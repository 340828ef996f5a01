"""The file as a whole, and its game-wide settings."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from compat.base.text import FileError, nearest, read_text
from compat.data.game import FormationSet, GameData
from compat.data.words import GAME_TRIGGERS, MAP_TRIGGERS, SCHEDULING_BITS, General, write_bit
from compat.files.toml.boxes import read_boxes
from compat.files.toml.lists import read_menus, read_party, read_vehicles
from compat.files.toml.maps import position, read_maps
from compat.files.toml.references import LAST_TAG, References
from compat.files.toml.table import Table

#: The version of the format. A file with no `format` key is version 1.
FORMAT = 1

_GROUPS = {
    "hero": "heroes",
    "item": "items",
    "shop": "shops",
    "attack": "attacks",
    "menu": "menus",
    "vehicle": "vehicles",
    "map": "maps",
    "box": "boxes",
    "tag": "tags",
    "formation set": "formation-sets",
}
_TRIGGERS = GAME_TRIGGERS | {name: word for name, (_, word) in MAP_TRIGGERS.items()}
_MOST_MISTAKES = 20
_LAST_BIT = 111
_LAST_FORMATION = 999


class TomlGame(NamedTuple):
    data: GameData
    #: The main source file, if the game names one.
    scripts: Path | None


def read_game(path: Path) -> TomlGame:
    root = Table(_parse(path), str(path), [])
    with root.carrying_on():
        game = _read_root(root, path)
    if root.mistakes:
        raise FileError("\n".join([*dict.fromkeys(map(str, root.mistakes))][:_MOST_MISTAKES]))
    return game


def _read_root(root: Table, path: Path) -> TomlGame:
    if root.number("format", 1, 1) > FORMAT:
        raise root.error("format", f"is newer than this release of hspeak, which reads {FORMAT}")
    data = GameData()
    references = References(data)
    for kind, key in _GROUPS.items():
        references.survey(kind, root.get(key))
    references.allow("map", 0)
    scripts = root.text("scripts").replace("\\", "/")
    with root.table("tags") as tags:
        for key in tags.names():
            number = tags.own_number(key, 2, LAST_TAG)
            data.tag_names[number] = references.name("tag", number, tags, key)
    data.maps, data.boxes = read_maps(root, references), read_boxes(root, references)
    data.formation_sets = dict(
        _formation_set(*each, references) for each in root.numbered("formation-sets", 1, 255)
    )
    general = data.general
    general[General.LAST_MAP], general[General.LAST_BOX] = len(data.maps) - 1, len(data.boxes) - 1
    general[General.LAST_FORMATION] = _LAST_FORMATION
    general[General.TICK_MILLISECONDS] = root.number("tick-milliseconds", 55, 5, 200)
    with root.table("bits") as bits:
        _read_bits(bits, general)
    with root.table("start") as start:
        _read_start(start, references)
    with root.table("triggers") as triggers:
        for key, word in _TRIGGERS.items():
            general[word] = references.script(triggers, key)
    read_party(root, references)
    read_menus(root, references)
    read_vehicles(root, references)
    root.finish()
    if scripts and not (path.parent / scripts).is_file():
        raise root.error("scripts", f"names {scripts}, but there is no such file in {path.parent}")
    return TomlGame(data, path.parent / scripts if scripts else None)


def _parse(path: Path) -> dict[str, object]:
    # Text pasted from a web page often has no-break spaces, which look like any other.
    text = read_text(path).replace("\xa0", " ")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        curly = any(quote in text for quote in "\u201c\u201d\u2018\u2019")
        hint = '; quotes must be straight ones, like "this"' if curly else ""
        raise FileError(f"{path} is not valid TOML: {problem}{hint}") from None


def _read_bits(table: Table, general: list[int]) -> None:
    for key in table.names():
        if key not in SCHEDULING_BITS and not key.isdigit():
            meant = nearest(key, SCHEDULING_BITS)
            hint = (
                f"did you mean `{meant}`?"
                if meant
                else f"use a number, or {', '.join(SCHEDULING_BITS)}"
            )
            raise table.error(key, f"is not a bit: {hint}")
        write_bit(
            general,
            SCHEDULING_BITS.get(key) or table.own_number(key, 0, _LAST_BIT),
            table.flag(key),
        )


def _read_start(table: Table, references: References) -> None:
    general = references.data.general
    map = general[General.START_MAP] = references.one("map", table, "map")
    at = position(table, "at", table.get("at", [0, 0]), references.data.maps[map])
    general[General.START_X], general[General.START_Y] = at
    general[General.START_BOX] = references.one("box", table, "box")
    general[General.START_MONEY] = table.number("money", 0, 0)


def _formation_set(number: int, table: Table, references: References) -> tuple[int, FormationSet]:
    references.name("formation set", number, table)
    formations = [
        table.as_number("formations", each, 0, _LAST_FORMATION)
        for each in table.items("formations", 20)
    ]
    tag = references.tag(table, "if", table.get("if", 0))
    return number, FormationSet(table.number("frequency", 10, 0, 200), tuple(formations), tag)
