"""Menus."""

from compat.commands.declare import command
from compat.errors import ScriptError
from compat.game import Game
from compat.rules.triggers import Trigger
from compat.world.menus import ALLOW_GAMEPLAY, BITS, ON_CLOSE, Menu


def _menu(game: Game, handle: int) -> Menu:
    for menu in game.world.menus.stack:
        if menu.handle == handle:
            return menu
    raise ScriptError(f"{handle} is not the handle of an open menu")


@command(275)
def read_menu_int(game: Game, menu: int, word: int) -> int:
    return _menu(game, menu).words.get(word, 0)


@command(276)
def write_menu_int(game: Game, menu: int, word: int, value: int) -> None:
    _menu(game, menu).words[word] = value


@command(279)
def create_menu(game: Game) -> int:
    menus = game.world.menus
    menus.opened += 1
    menus.stack.append(Menu(menus.opened, {BITS: ALLOW_GAMEPLAY}))
    return menus.opened


@command(280, stops=True)
def close_menu(game: Game, handle: int, run_script: int) -> None:
    menu = _menu(game, handle)
    game.world.menus.stack.remove(menu)
    if run_script:
        game.triggers.fire(Trigger.MENU_CLOSE, menu.words.get(ON_CLOSE, 0))
