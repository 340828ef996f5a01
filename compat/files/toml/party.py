"""The `[heroes.N]`, `[items.N]` and `[shops.N]` tables."""

from collections.abc import Callable
from typing import TypeVar

from compat.data.party import STATS, HeroData, ItemData, ShopData
from compat.data.words import General
from compat.files.toml.references import References
from compat.files.toml.table import Table

T = TypeVar("T")

#: Any up to this can be used, whether or not the file describes it.
LAST = 999


def read_party(root: Table, references: References) -> None:
    party, general = references.data.party, references.data.general
    party.heroes = listed(root, references, "hero", "heroes", _hero, HeroData)
    party.items = listed(root, references, "item", "items", _item, ItemData)
    party.shops = listed(root, references, "shop", "shops", _shop, ShopData)
    general[General.LAST_HERO] = general[General.LAST_SHOP] = general[General.LAST_ENEMY] = LAST
    party.gather_tags()


def listed(
    root: Table,
    references: References,
    kind: str,
    key: str,
    read: Callable[[str, Table, References], T],
    blank: Callable[[], T],
) -> list[T]:
    """Numbered tables as a list, with blanks in the gaps."""
    things: list[T] = []
    for number, table in root.numbered(key, 0, LAST):
        things += [blank() for _ in range(number - len(things))]
        things.append(read(references.name(kind, number, table), table, references))
    return things


def _tags(table: Table, references: References, *keys: str) -> tuple[int, ...]:
    return tuple(references.tag(table, key, table.get(key, 0)) for key in keys)


def _hero(name: str, table: Table, references: References) -> HeroData:
    stats = (table.number("hp", 10, 0), table.number("mp", 0, 0), *[0] * (STATS - 2))
    tags = _tags(table, references, "in-party-tag", "alive-tag", "leader-tag", "active-tag")
    level = table.number("level", 0, 0, 99)
    return HeroData(name, level=level, first_stats=stats, last_stats=stats, tags=tags)


def _item(name: str, table: Table, references: References) -> ItemData:
    return ItemData(name, tags=(*_tags(table, references, "owned-tag"), 0, 0, 0))


def _shop(name: str, table: Table, references: References) -> ShopData:
    price, script = table.number("inn", -1, 0), references.script(table, "inn-script")
    return ShopData(name, max(price, 0) if price >= 0 or script else None, script)
