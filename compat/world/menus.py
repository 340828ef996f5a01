"""The menus that are open."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from compat.game import Game


@dataclass(slots=True)
class Menus:
    #: From the bottom up.
    stack: list[object] = field(default_factory=list)

    @property
    def allow_gameplay(self) -> bool:
        return True

    @property
    def allow_player(self) -> bool:
        return True


def take_input(game: Game) -> None:
    """Step 2 of the tick. Called only while a menu is open."""


def open_menu(game: Game, id: int) -> None:
    game.note("menu", "menu {menu} opens", menu=id)


def open_main_menu(game: Game) -> None:
    open_menu(game, 0)
