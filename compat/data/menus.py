"""Menus. Scripts reach most of their settings by the numbers of the words that hold them."""

from dataclasses import dataclass, field
from typing import Final

# A menu's words, and the masks of its bits.
BITS, TEXT_ALIGN, MOST_CHARACTERS, ON_CLOSE, CANCEL_MENU = 15, 20, 22, 24, 25
ALIGN_RIGHT = 1
MENU_WORDS: Final = (*range(12, 26), 27, 28)
ALLOWS_GAMEPLAY, SUSPENDS_PLAYER, NO_CLOSE, NO_CONTROLS, NO_MAIN_MENU = 4, 8, 32, 64, 128
ADVANCES_BOX, REMEMBERS_SELECTION = 256, 1024

# An item's words, and the masks of its bits.
TYPE, SUBTYPE, FIRST_TAG, SECOND_TAG, SET_TAG, TOGGLE_TAG, ITEM_BITS, FIRST_EXTRA = range(22, 30)
ITEM_WORDS: Final = range(22, 34)
HIDES, CLOSES_MENU, SKIPS_CLOSE_SCRIPT = 1, 2, 4

LABEL, SPECIAL, MENU, BOX, SCRIPT = range(5)
#: What each built-in item is called, unless the game renames it.
SPECIAL_CAPTIONS: Final = (
    *("Items", "Spells", "Status", "Equip", "Order", "Team", "Order", "Map", "Save", "Load"),
    *("Quit", "Volume", "Map", "Save", "Margins", "Purchases", "Windowed", "Fullscreen"),
    *("Music", "Sound"),
)


@dataclass(slots=True, repr=False)
class MenuItemData:
    """A menu item, as its author made it."""

    caption: str = ""
    words: dict[int, int] = field(default_factory=dict)


@dataclass(slots=True, repr=False)
class MenuData:
    """A menu, as its author made it."""

    name: str = ""
    words: dict[int, int] = field(default_factory=dict)
    items: list[MenuItemData] = field(default_factory=list)
