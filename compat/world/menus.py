"""The menus that are open."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Final, Protocol

from compat.base.extra import Extra, extra_data
from compat.core.meter import Meter
from compat.data import menus as data
from compat.data.menus import BITS, ITEM_BITS, SUBTYPE, TYPE, MenuItemData
from compat.data.words import MapSetting
from compat.world.maps import LoadedMap

FIRST_HANDLE, FIRST_ITEM_HANDLE = (1 << 27) + 1, (2 << 27) + 1

#: The bytes that an item takes, besides its caption and extra data.
ITEM_SIZE = 400

#: The built-in items that a map can forbid, and those that are of no use in a desktop window.
_MAP_ITEMS: Final = {7: MapSetting.ALLOWS_MINIMAP, 8: MapSetting.ALLOWS_SAVING}
_UNAVAILABLE: Final = range(14, 17)


class Conditions(Protocol):
    """What decides whether an item is disabled."""

    map: LoadedMap
    meter: Meter

    def holds(self, tag: int, if_zero: bool) -> bool: ...


@dataclass(slots=True, eq=False, repr=False)
class Item:
    """An item of a menu that is open."""

    handle: int
    caption: str
    words: defaultdict[int, int]
    extra: Extra
    #: Whether it was put after the others when its menu was last sorted.
    hidden: bool = False
    #: As of the last tick, change of tags, or question about it.
    disabled: bool = False

    def review(self, world: Conditions) -> None:
        self.disabled = self._is_ruled_out(world)

    def _is_ruled_out(self, world: Conditions) -> bool:
        words = self.words
        if not all(world.holds(words[each], True) for each in (data.FIRST_TAG, data.SECOND_TAG)):
            return True
        if words[TYPE] == data.SPECIAL:
            setting = _MAP_ITEMS.get(words[SUBTYPE])
            return not world.map.settings[setting] if setting else words[SUBTYPE] in _UNAVAILABLE
        return (words[TYPE], words[SUBTYPE]) == (data.LABEL, data.DISABLED_LABEL)

    @property
    def visible(self) -> bool:
        return not (self.disabled and self.words[ITEM_BITS] & data.HIDES)

    @property
    def selectable(self) -> bool:
        return self.visible and not self.refuses_cursor

    @property
    def refuses_cursor(self) -> bool:
        return (self.words[TYPE], self.words[SUBTYPE]) == (data.LABEL, data.UNSELECTABLE_LABEL)


@dataclass(slots=True, eq=False, repr=False)
class Menu:
    """A menu that is open."""

    handle: int
    #: -1 for one that a script made.
    id: int
    words: defaultdict[int, int]
    items: list[Item] = field(default_factory=list)
    #: The index in `items` of the cursor, or -1.
    cursor: int = 0

    def shown(self, meter: Meter) -> list[Item]:
        """In the order of their slots, which puts the hidden ones last."""
        meter.pay(2 * len(self.items))
        return sorted(self.items, key=lambda item: item.hidden)

    @property
    def selected(self) -> Item | None:
        return self.items[self.cursor] if 0 <= self.cursor < len(self.items) else None

    def rows_in_view(self, screen_height: int) -> int:
        words = self.words
        if words[data.MOST_ROWS] > 0:
            return words[data.MOST_ROWS]
        above = screen_height // 2 + words[data.OFFSET_Y]
        below = screen_height - above
        room = {-1: below, 1: above}.get(words[data.ANCHOR_Y], 2 * min(above, below))
        room = screen_height if words[BITS] & data.STAYS_ON_SCREEN else room
        room -= 2 * (8 + words[data.BORDER]) - words[data.SPACING]
        return max(room // max(10 + words[data.SPACING], 1), 1)

    def sort(self) -> None:
        for item in self.items:
            item.hidden = not item.visible

    @contextmanager
    def rearranging(self, meter: Meter) -> Iterator[None]:
        """Sort it after its items have changed. The cursor keeps to its slot, not to its item."""
        slot = self.shown(meter).index(self.selected) if self.selected else -1
        yield
        self.sort()
        shown = self.shown(meter)
        if slot >= 0:
            self.cursor = self.items.index(shown[slot]) if slot < len(shown) else slot

    def settle_cursor(self) -> None:
        """Move it on to an item that can have it, or failing that to the last one that can."""
        count = len(self.items)
        places = (*range(self.cursor if self.selected else count, count), *reversed(range(count)))
        self.cursor = next((at for at in places if self.items[at].selectable), -1)


@dataclass(slots=True, repr=False)
class Menus:
    """The stack of open menus."""

    #: From the bottom up.
    stack: list[Menu] = field(default_factory=list)
    next_handle: int = FIRST_HANDLE
    next_item_handle: int = FIRST_ITEM_HANDLE
    #: Where the cursor was when each of the game's menus last closed.
    cursors: dict[int, int] = field(default_factory=dict)

    @property
    def allow_gameplay(self) -> bool:
        return not self.stack or bool(self.stack[-1].words[BITS] & data.ALLOWS_GAMEPLAY)

    @property
    def allow_player(self) -> bool:
        return not (self.stack and self.stack[-1].words[BITS] & data.SUSPENDS_PLAYER)

    def find_item(self, meter: Meter, handle: int) -> tuple[Menu, Item] | None:
        for menu in meter.each(self.stack, 4):
            for item in meter.each(menu.items):
                if item.handle == handle:
                    return menu, item
        return None

    def add_item(self, menu: Menu, plan: MenuItemData) -> Item:
        words = defaultdict(int, plan.words)
        extra = extra_data(words.pop(data.FIRST_EXTRA + index, 0) for index in range(3))
        menu.items.append(Item(self.next_item_handle, plan.caption, words, extra))
        self.next_item_handle += 1
        return menu.items[-1]

    def bring_forward(self, menu: Menu) -> None:
        self.stack.remove(menu)
        self.stack.append(menu)

    def review(self, world: Conditions) -> None:
        for menu in self.stack:
            world.meter.charge(30 + 15 * len(menu.items))
            for item in menu.items:
                item.review(world)
            menu.sort()
            menu.settle_cursor()
