"""The menus that are open."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from compat.data import menus as data
from compat.data.menus import BITS, ITEM_BITS, SUBTYPE, TYPE, MenuData, MenuItemData
from compat.data.words import MapSetting
from compat.input import keys
from compat.rules.triggers import Trigger
from compat.world import boxes, controls, party

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.state import World

FIRST_HANDLE, FIRST_ITEM_HANDLE = (1 << 27) + 1, (2 << 27) + 1

_DISABLED_LABEL, _UNSELECTABLE_LABEL = 1, 2
#: The built-in items that a map can forbid, and those that are of no use in a desktop window.
_MAP_ITEMS: Final = {7: MapSetting.ALLOWS_MINIMAP, 8: MapSetting.ALLOWS_SAVING}
_UNAVAILABLE: Final = range(14, 17)
_MOST_ARGUMENTS = 32


@dataclass(slots=True, eq=False, repr=False)
class Item:
    handle: int
    caption: str
    words: defaultdict[int, int]
    extra: list[int]
    #: As of the last tick or change of tags, which is when the engine sorts a menu.
    hidden: bool = False

    def is_disabled(self, world: World) -> bool:
        words = self.words
        if not all(world.holds(words[each], True) for each in (data.FIRST_TAG, data.SECOND_TAG)):
            return True
        if words[TYPE] == data.SPECIAL:
            setting = _MAP_ITEMS.get(words[SUBTYPE])
            return not world.map.settings[setting] if setting else words[SUBTYPE] in _UNAVAILABLE
        return (words[TYPE], words[SUBTYPE]) == (data.LABEL, _DISABLED_LABEL)

    def is_visible(self, world: World) -> bool:
        return not (self.words[ITEM_BITS] & data.HIDES and self.is_disabled(world))

    def is_selectable(self, world: World) -> bool:
        return self.is_visible(world) and not self.refuses_cursor

    @property
    def refuses_cursor(self) -> bool:
        return (self.words[TYPE], self.words[SUBTYPE]) == (data.LABEL, _UNSELECTABLE_LABEL)


@dataclass(slots=True, eq=False, repr=False)
class Menu:
    handle: int
    #: -1 for one that a script made.
    id: int
    words: defaultdict[int, int]
    items: list[Item] = field(default_factory=list)
    #: The index in `items` of the cursor, or -1.
    cursor: int = 0

    def shown(self) -> list[Item]:
        """In the order of their slots, which puts the hidden ones last."""
        return sorted(self.items, key=lambda item: item.hidden)

    @property
    def selected(self) -> Item | None:
        return self.items[self.cursor] if 0 <= self.cursor < len(self.items) else None

    def settle_cursor(self, world: World) -> None:
        """Move it on to an item that can have it, or failing that to the last one that can."""
        count = len(self.items)
        places = (*range(self.cursor if self.selected else count, count), *reversed(range(count)))
        self.cursor = next((at for at in places if self.items[at].is_selectable(world)), -1)


@dataclass(slots=True)
class Menus:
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

    def find_item(self, handle: int) -> tuple[Menu, Item] | None:
        pairs = ((menu, item) for menu in self.stack for item in menu.items)
        return next((pair for pair in pairs if pair[1].handle == handle), None)

    def add_item(self, menu: Menu, plan: MenuItemData) -> Item:
        words = defaultdict(int, plan.words)
        extra = [words.pop(data.FIRST_EXTRA + index, 0) for index in range(3)]
        menu.items.append(Item(self.next_item_handle, plan.caption, words, extra))
        self.next_item_handle += 1
        return menu.items[-1]

    def bring_forward(self, menu: Menu) -> None:
        self.stack.remove(menu)
        self.stack.append(menu)


def review(world: World) -> None:
    for menu in world.menus.stack:
        for item in menu.items:
            item.hidden = not item.is_visible(world)
        menu.settle_cursor(world)


def open_menu(game: Engine, id: int, again: bool = False) -> Menu:
    """-1 makes an empty one. One that is open already comes to the top, unless `again`."""
    menus = game.world.menus
    for menu in menus.stack if id >= 0 and not again else ():
        if menu.id == id:
            menus.bring_forward(menu)
            return menu
    plan = game.data.menus[id] if 0 <= id < len(game.data.menus) else MenuData()
    menu = Menu(menus.next_handle, id, defaultdict(int, plan.words))
    menus.next_handle += 1
    for item in plan.items:
        menus.add_item(menu, item)
    if menu.words[BITS] & data.REMEMBERS_SELECTION:
        menu.cursor = menus.cursors.get(id, 0)
    menus.stack.append(menu)
    review(game.world)
    game.note("menu", "menu {menu} opens" if id >= 0 else "a menu is made", menu=id)
    return menu


def open_main_menu(game: Engine) -> None:
    if not any(menu.words[BITS] & data.NO_MAIN_MENU for menu in game.world.menus.stack):
        open_menu(game, 0)


def close(game: Engine, menu: Menu, run_script: bool = True) -> None:
    menus = game.world.menus
    if menu.words[BITS] & data.ADVANCES_BOX:
        boxes.advance(game)
    menus.cursors[menu.id] = menu.cursor
    game.note(
        "menu-closed", "menu {menu} closes" if menu.id >= 0 else "a menu closes", menu=menu.id
    )
    menus.stack.remove(menu)
    if run_script:
        game.triggers.fire(Trigger.MENU_CLOSE, menu.words[data.ON_CLOSE])


def take_input(game: Engine) -> None:
    """Step 2 of the tick. Called only while a menu is open."""
    world, menu = game.world, game.world.menus.stack[-1]
    review(world)
    if menu.words[BITS] & data.NO_CONTROLS or not game.keys.values:
        return
    if controls.pressed(game, keys.MENU) and not menu.words[BITS] & data.NO_CLOSE:
        game.keys.forget_presses()
        close(game, menu)
        if menu.words[data.CANCEL_MENU] > 0:
            open_menu(game, menu.words[data.CANCEL_MENU] - 1)
    elif item := menu.selected:
        choices = [each for each in menu.items if each.is_selectable(world)]
        up, down = (bool(game.keys.value(key) & keys.TYPED) for key in (keys.UP, keys.DOWN))
        item = choices[(choices.index(item) + down - up) % len(choices)]
        menu.cursor = menu.items.index(item)
        if controls.pressed(game, keys.USE) and not item.is_disabled(world):
            activate(game, menu, item)


def activate(game: Engine, menu: Menu, item: Item) -> None:
    world, words = game.world, item.words
    kind, subject, closes = words[TYPE], words[SUBTYPE], words[ITEM_BITS] & data.CLOSES_MENU
    if kind == data.LABEL and subject in (_DISABLED_LABEL, _UNSELECTABLE_LABEL):
        return
    game.note("menu-item", 'the menu item "{caption}" is chosen', caption=item.caption)
    if kind == data.SCRIPT:
        handle = [0 if closes else item.handle] if world.menus.allow_gameplay else []
        arguments = [*handle, *item.extra[:_MOST_ARGUMENTS]][:_MOST_ARGUMENTS]
        game.triggers.fire(Trigger.MENU_ITEM, subject, *arguments)
    world.set_tag(abs(words[data.SET_TAG]), words[data.SET_TAG] > 0)
    if (toggled := words[data.TOGGLE_TAG]) > 1:
        world.set_tag(toggled, not world.holds(toggled, False))
    if closes:
        close(game, menu, not words[ITEM_BITS] & data.SKIPS_CLOSE_SCRIPT)
        if game.scheduler.current is None:
            game.keys.forget_presses()
    if kind == data.MENU and subject >= 0:
        open_menu(game, subject)
    elif kind == data.BOX and subject > 0:
        boxes.open_box(game, subject)
    if words[data.SET_TAG] or toggled:
        party.refresh_tags(game)
