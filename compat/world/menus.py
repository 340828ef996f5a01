"""The menus that are open."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from compat.game import Game


BITS, ON_CLOSE = 15, 24
ALLOW_GAMEPLAY, SUSPEND_PLAYER = 4, 8


@dataclass(slots=True)
class Menu:
    handle: int
    words: dict[int, int]


@dataclass(slots=True)
class Menus:
    #: From the bottom up.
    stack: list[Menu] = field(default_factory=list)
    opened: int = 0

    @property
    def allow_gameplay(self) -> bool:
        return not self.stack or bool(self.stack[-1].words[BITS] & ALLOW_GAMEPLAY)

    @property
    def allow_player(self) -> bool:
        return not (self.stack and self.stack[-1].words[BITS] & SUSPEND_PLAYER)


def take_input(game: Game) -> None:
    """Step 2 of the tick. Called only while a menu is open."""


def open_menu(game: Game, id: int) -> None:
    game.note("menu", "menu {menu} opens", menu=id)


def open_main_menu(game: Game) -> None:
    open_menu(game, 0)
