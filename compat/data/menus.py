"""Menus. Scripts reach most of their settings by the numbers of the words that hold them."""

from dataclasses import dataclass, field
from typing import Final

# A menu's words, and the masks of its bits.
MOST_ROWS, BITS, TEXT_ALIGN, FEWEST_CHARACTERS, MOST_CHARACTERS = 14, 15, 20, 21, 22
OFFSET_Y, ANCHOR_Y, BORDER, ON_CLOSE, CANCEL_MENU, SPACING = 17, 19, 23, 24, 25, 27
#: Its box style, text colour, text alignment and border.
STYLE_WORDS: Final = (12, 13, TEXT_ALIGN, BORDER)
ALIGN_RIGHT = 1
MENU_WORDS: Final = (*range(12, 26), 27, 28)
ALLOWS_GAMEPLAY, SUSPENDS_PLAYER, NO_CLOSE, NO_CONTROLS, NO_MAIN_MENU = 4, 8, 32, 64, 128
TRANSLUCENT, ADVANCES_BOX, REMEMBERS_SELECTION, STAYS_ON_SCREEN = 1, 256, 1024, 2048

# An item's words, and the masks of its bits.
TYPE, SUBTYPE, FIRST_TAG, SECOND_TAG, SET_TAG, TOGGLE_TAG, ITEM_BITS, FIRST_EXTRA = range(22, 30)
ITEM_WORDS: Final = range(22, 34)
HIDES, CLOSES_MENU, SKIPS_CLOSE_SCRIPT = 1, 2, 4

LABEL, SPECIAL, MENU, BOX, SCRIPT = range(5)
# The subtypes of a label, and of a built-in item.
DISABLED_LABEL, UNSELECTABLE_LABEL = 1, 2
TEAM, ORDER_OR_TEAM, VOLUME_MENU, MARGINS, MUSIC_VOLUME, SOUND_VOLUME = 5, 6, 11, 14, 18, 19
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
