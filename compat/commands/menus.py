"""Menus, and their items."""

from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command, recorded
from compat.commands.extras import get_extra, set_extra
from compat.commands.strings import get_string, set_string, string_to_keep
from compat.core.meter import WORD
from compat.core.state import Core
from compat.data import menus as data
from compat.data.menus import ALLOWS_GAMEPLAY, BITS, FIRST_EXTRA, MenuItemData
from compat.data.words import General
from compat.rules import boxes
from compat.rules.controls import PlayerControls
from compat.world.menus import ITEM_SIZE, Item, Menu
from compat.world.state import World

_MOST_MENUS, _MOST_ITEMS = 1000, 100_000
_CAPTION_COST = 20

recorded(618, "debug menu")


def _menu(world: World, handle: int) -> Menu:
    world.meter.pay(len(world.menus.stack))
    for menu in world.menus.stack:
        if menu.handle == handle:
            return menu
    raise ScriptError(f"{handle} is not the handle of an open menu")


def _item(world: World, handle: int, otherwise: int = 0) -> tuple[Menu, Item]:
    if handle and (found := world.menus.find_item(world.meter, handle)):
        return found
    raise ScriptError(f"{handle} is not the handle of an item in an open menu", otherwise)


def _nth(things: list[Menu] | list[Item], index: int) -> int:
    return things[index].handle if 0 <= index < len(things) else 0


def _id(world: World, id: int) -> int:
    return in_range(id, 0, world.general[General.LAST_MENU], "menu")


def _open(core: Core, world: World, id: int, again: bool = False) -> Menu:
    if len(world.menus.stack) >= _MOST_MENUS:
        raise ScriptError(f"there cannot be more than {_MOST_MENUS:,} menus open at once")
    return boxes.open_menu(core, world, id, again)


@command(274)
def open_menu(core: Core, world: World, id: int, again: int) -> int:
    return _open(core, world, _id(world, id), bool(again)).handle


@command(267)
def main_menu(core: Core, world: World) -> int:
    return _open(core, world, 0).handle


@command(279)
def create_menu(core: Core, world: World) -> int:
    menu = _open(core, world, -1)
    menu.words[BITS] = ALLOWS_GAMEPLAY
    return menu.handle


@command(280, stops=True)
def close_menu(world: World, controls: PlayerControls, handle: int, run_script: int) -> None:
    controls.close_menu(_menu(world, handle), bool(run_script))


@command(302)
def menu_is_open(world: World, handle: int) -> bool:
    world.meter.pay(len(world.menus.stack))
    return any(menu.handle == handle for menu in world.menus.stack)


@command(301)
def find_menu_id(world: World, id: int) -> int:
    id = _id(world, id)
    world.meter.pay(len(world.menus.stack))
    return _nth([menu for menu in reversed(world.menus.stack) if menu.id == id], 0)


@command(298)
def get_menu_id(world: World, handle: int) -> int:
    return _menu(world, handle).id


@command(281)
def top_menu(world: World) -> int:
    return _nth(world.menus.stack[-1:], 0)


@command(289)
def bottom_menu(world: World) -> int:
    return _nth(world.menus.stack, 0)


@command(290)
def previous_menu(world: World, handle: int) -> int:
    stack = world.menus.stack
    return _nth(stack, stack.index(_menu(world, handle)) - 1)


@command(291)
def next_menu(world: World, handle: int) -> int:
    stack = world.menus.stack
    return _nth(stack, stack.index(_menu(world, handle)) + 1)


@command(282)
def bring_menu_forward(world: World, handle: int) -> None:
    world.menus.bring_forward(_menu(world, handle))


def _word(word: int, words: tuple[int, ...] | range) -> int:
    if word not in words:
        raise ScriptError(f"there is no setting with the number {word}")
    return word


@command(275)
def read_menu_int(world: World, handle: int, word: int) -> int:
    return _menu(world, handle).words[_word(word, data.MENU_WORDS)]


@command(276)
def write_menu_int(world: World, handle: int, word: int, value: int) -> None:
    _menu(world, handle).words[_word(word, data.MENU_WORDS)] = value


# Items


@command(277)
def read_menu_item_int(world: World, handle: int, word: int) -> int:
    item, extra = _item(world, handle)[1], word - FIRST_EXTRA
    if 0 <= extra < 3:
        return get_extra(world, handle, extra)
    return item.words[_word(word, data.ITEM_WORDS)]


@command(278)
def write_menu_item_int(world: World, handle: int, word: int, value: int) -> None:
    item, extra = _item(world, handle)[1], word - FIRST_EXTRA
    if 0 <= extra < 3:
        set_extra(world, handle, extra, value)
    else:
        item.words[_word(word, data.ITEM_WORDS)] = value


@command(283)
def add_menu_item(world: World, handle: int) -> int:
    menu = _menu(world, handle)
    if len(menu.items) >= _MOST_ITEMS:
        raise ScriptError(f"a menu cannot have more than {_MOST_ITEMS:,} items")
    world.meter.claim(ITEM_SIZE + 3 * WORD)
    return world.menus.add_item(menu, MenuItemData()).handle


@command(284)
def delete_menu_item(world: World, handle: int) -> None:
    menu, item = _item(world, handle)
    with menu.rearranging(world.meter):
        menu.items.remove(item)


@command(299)
def swap_menu_items(world: World, one: int, other: int) -> None:
    (first, item), (second, partner) = _item(world, one), _item(world, other)
    here, there = first.items.index(item), second.items.index(partner)
    with first.rearranging(world.meter), second.rearranging(world.meter):
        first.items[here], second.items[there] = partner, item


@command(432, stops=True)
def use_menu_item(world: World, controls: PlayerControls, handle: int) -> None:
    controls.use_item(*_item(world, handle))


@command(285)
def get_menu_item_caption(core: Core, world: World, handle: int, string: int) -> None:
    set_string(core, string, boxes.caption_of(core, world, *_item(world, handle)))


@command(286)
def set_menu_item_caption(core: Core, world: World, handle: int, string: int) -> None:
    item = _item(world, handle)[1]
    item.caption = string_to_keep(core, string, item.caption)


@command(300)
def find_menu_item_caption(
    core: Core, world: World, handle: int, string: int, after: int, visible_only: int = True
) -> int:
    sought, menu = get_string(core, string), _menu(world, handle)
    items = menu.shown(world.meter)
    handles = [item.handle for item in items]
    if after and after not in handles:
        raise ScriptError("the item to search after is not in that menu")
    later = items[handles.index(after) + 1 :] if after else items
    later = [item for item in later if item.visible or not visible_only]
    tried = world.meter.each(later, _CAPTION_COST)
    return next((it.handle for it in tried if boxes.caption_of(core, world, menu, it) == sought), 0)


def _in_slot(world: World, menu: Menu, slot: int, visible_only: int) -> int:
    items = menu.shown(world.meter)
    found = 0 <= slot < len(items) and (items[slot].visible or not visible_only)
    return items[slot].handle if found else 0


@command(292)
def menu_item_by_slot(world: World, handle: int, slot: int, visible_only: int = True) -> int:
    return _in_slot(world, _menu(world, handle), slot, visible_only)


@command(303)
def menu_item_slot(world: World, handle: int) -> int:
    menu, item = _item(world, handle)
    return menu.shown(world.meter).index(item)


@command(517)
def menu_item_by_true_slot(world: World, handle: int, slot: int) -> int:
    return _nth(_menu(world, handle).items, slot)


@command(518)
def menu_item_true_slot(world: World, handle: int) -> int:
    menu, item = _item(world, handle)
    return menu.items.index(item)


@command(293)
def previous_menu_item(world: World, handle: int, visible_only: int = True) -> int:
    return _in_slot(world, _item(world, handle)[0], menu_item_slot(world, handle) - 1, visible_only)


@command(294)
def next_menu_item(world: World, handle: int, visible_only: int = True) -> int:
    return _in_slot(world, _item(world, handle)[0], menu_item_slot(world, handle) + 1, visible_only)


@command(297)
def parent_menu(world: World, handle: int) -> int:
    return _item(world, handle)[0].handle


@command(688)
def menu_item_count(world: World, handle: int) -> int:
    return len(_menu(world, handle).items)


@command(689)
def visible_menu_item_count(world: World, handle: int) -> int:
    return sum(item.visible for item in world.meter.each(_menu(world, handle).items, 2))


@command(295)
def selected_menu_item(world: World, handle: int = -1) -> int:
    if handle == -1 and not (handle := top_menu(world)):
        return 0
    item = _menu(world, handle).selected
    return item.handle if item and item.visible else 0


@command(296)
def select_menu_item(world: World, handle: int) -> bool:
    menu, item = _item(world, handle)
    item.review(world)
    # Even a hidden item can be selected, until the next tick.
    if selectable := not item.refuses_cursor:
        menu.cursor = menu.items.index(item)
    return selectable


def _reviewed(world: World, handle: int, otherwise: int = 0) -> Item:
    item = _item(world, handle, otherwise)[1]
    item.review(world)
    return item


@command(671)
def menu_item_selectable(world: World, handle: int) -> bool:
    return _reviewed(world, handle).selectable


@command(672)
def menu_item_disabled(world: World, handle: int) -> bool:
    return _reviewed(world, handle, otherwise=1).disabled


@command(673)
def menu_item_visible(world: World, handle: int) -> bool:
    return _reviewed(world, handle, otherwise=1).visible
