"""The steps that answer a choice or work a menu. Each gives the key to press next."""

from compat.core.state import Core
from compat.data import menus as data
from compat.data.keys import DOWN, MENU, UP, USE
from compat.data.menus import BITS, SUBTYPE, TYPE
from compat.data.player import StepFailed
from compat.rules import boxes
from compat.rules.screens import SCREENS, listed, number_named
from compat.world.menus import Item, Menu
from compat.world.state import World


def choices_in(world: World) -> dict[int, str]:
    return {at: text for at, (text, _) in enumerate(boxes.last_loaded(world).choices, 1)}


def choose(world: World, what: str) -> int:
    if (choice := number_named(what, choices := choices_in(world))) is None:
        raise StepFailed(f'cannot choose "{what}": the choices are {listed(choices)}')
    return USE if world.box and world.box.choice == choice - 1 else DOWN


def items_in(core: Core, world: World) -> dict[int, tuple[Item, str]]:
    """Those of the top menu that the cursor can be on, by their place among them from 1."""
    menu = world.menus.stack[-1]
    items = (item for item in menu.items if item.selectable)
    return {at: (it, boxes.caption_of(core, world, menu, it)) for at, it in enumerate(items, 1)}


def pick(core: Core, world: World, what: str) -> int:
    items = items_in(core, world)
    captions = {at: caption for at, (_, caption) in items.items()}
    if (at := number_named(what, captions)) is None:
        raise StepFailed(f'cannot pick "{what}": the menu has {listed(captions)}')
    if items[at][0].disabled:
        raise StepFailed(f'cannot pick "{what}": it is disabled')
    return _towards(world.menus.stack[-1], items[at][0])


def _towards(menu: Menu, item: Item) -> int:
    at = menu.items.index(item)
    return USE if at == menu.cursor else DOWN if at > menu.cursor else UP


def towards_screen(world: World, verb: str) -> int | None:
    """Go for the top menu's item that opens the screen for a step; None if it has none."""
    menu = world.menus.stack[-1]
    for item in menu.items:
        is_it = item.words[TYPE] == data.SPECIAL and SCREENS.get(item.words[SUBTYPE]) == verb
        if is_it and not item.disabled:
            return _towards(menu, item)
    return None


def close(world: World) -> int:
    if world.menus.stack[-1].words[BITS] & data.NO_CLOSE:
        raise StepFailed("a menu is open that cannot be closed: `pick` something from it")
    return MENU
