"""Everything that a game's files say, whichever kind of file it came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from compat.core.scripts import FIRST_NAMED_TRIGGER
from compat.data.art import Art
from compat.data.maps import MapData, NpcType, TileAnimation, VehicleData, empty_map
from compat.data.menus import SPECIAL_CAPTIONS, MenuData
from compat.data.palettes import Palette, plain_palette
from compat.data.party import PartyData
from compat.data.slices import LAST_SET_WORDS, SliceData
from compat.data.words import GENERAL_WORDS, Bit, General, write_bit

#: The size of a text box.
LINES, LINE_LENGTH = 8, 38
#: The tag of a conditional that always holds.
ALWAYS: Final = -1

#: A game that describes no sprites, items or sounds lets scripts use any up to this.
_LAST_BLANK = 999
#: In milliseconds, for a sound whose length cannot be told.
USUAL_SOUND_LENGTH: Final = 1000
_NEW_GAME_BITS = (1, 11, 12, 18, 21, 24, 27, 28, 32, 34, 40, 41, 54, 58, Bit.MULTITASKING)


class BoxConditional(NamedTuple):
    """Something that a box does if a tag is on, or for a negative `tag` off. 0 is never."""

    tag: int = 0
    values: tuple[int, ...] = (0, 0, 0)


NEVER: Final = BoxConditional()


class BoxLook(NamedTuple):
    """How a box is drawn, which scripts can tell from its slices."""

    #: These two are in steps of four pixels. A negative `shrink` fits the box to its text.
    position: int = 0
    shrink: int = 0
    colour: int = 0
    style: int = 0
    #: Whether there is only the text, with no frame behind it.
    is_bare: bool = False
    is_opaque: bool = False
    backdrop_is_transparent: bool = False
    #: What `portrait` is: 0 nothing, 1 a picture, 2 a rank, 3 a party slot, 4 a hero.
    portrait_kind: int = 0
    portrait: int = 0
    portrait_palette: int = -1
    portrait_x: int = 0
    portrait_y: int = 0
    frames_portrait: bool = False


@dataclass(slots=True, repr=False)
class BoxData:
    """A text box, as its author made it."""

    lines: tuple[str, ...] = ()
    #: The two choices, each with the tag that it sets; empty if there are none.
    choices: tuple[tuple[str, int], ...] = ()
    #: The sound that it plays on opening, plus one, and whether advancing it stops that.
    sound: int = 0
    stops_sound: bool = False
    #: The song that it plays, plus one, or -1 for silence; and whether advancing it undoes that.
    music: int = 0
    restores_music: bool = False
    #: Plus one.
    backdrop: int = 0
    look: BoxLook = field(default_factory=BoxLook)

    # On opening. For `instead` and `after`, a negative value is a script's trigger.
    instead: BoxConditional = NEVER
    set_tags: BoxConditional = NEVER
    menu: BoxConditional = NEVER

    # On advancing, in this order.
    money: BoxConditional = NEVER
    battle: BoxConditional = NEVER
    #: An item plus one to give it, or the negative to take it.
    item: BoxConditional = NEVER
    #: A shop plus one; negative for an inn at that price, and 0 for a free rest.
    shop: BoxConditional = NEVER
    #: Heroes plus one to add, swap in and unlock; negative to remove, swap out and lock.
    heroes: BoxConditional = NEVER
    #: Slots to delete, save and load.
    saves: BoxConditional = NEVER
    door: BoxConditional = NEVER
    after: BoxConditional = NEVER


class ScriptName(NamedTuple):
    name: str
    #: The id that it had when the game's scripts were last imported; 0 if unknown.
    id: int = 0
    #: The file and key that name it, if it is a mistake for there to be no such script.
    required_by: str | None = None


class MouseOptions(NamedTuple):
    """What clicks do by themselves."""

    work_controls: bool = False
    advance_boxes: bool = False
    open_menu: bool = False
    walk: bool = False


class FormationSet(NamedTuple):
    frequency: int
    formations: tuple[int, ...]
    tag: int = 0


def new_game_words() -> list[int]:
    general = [0] * GENERAL_WORDS
    general[General.SCREEN_WIDTH], general[General.SCREEN_HEIGHT] = 320, 200
    general[General.TICK_MILLISECONDS] = 55
    general[General.ELEMENT_FORMULA], general[General.ELEMENTS] = 1, 16
    general[General.LEVEL_CAP] = general[General.LAST_LEVEL] = general[General.STACK_SIZE] = 99
    for word in (*LAST_SET_WORDS, General.LAST_ITEM, General.LAST_SOUND, General.LAST_SONG):
        general[word] = _LAST_BLANK
    for bit in _NEW_GAME_BITS:
        write_bit(general, bit, True)
    return general


@dataclass(slots=True, repr=False)
class GameData:
    """Left to its defaults, it is one empty map and a hero."""

    general: list[int] = field(default_factory=new_game_words)
    maps: Sequence[MapData] = field(default_factory=lambda: [empty_map()])
    boxes: Sequence[BoxData] = field(default_factory=lambda: [BoxData()])
    global_npc_types: list[NpcType] = field(default_factory=list)
    formation_sets: Mapping[int, FormationSet] = field(default_factory=dict)
    menus: Sequence[MenuData] = field(default_factory=list)
    party: PartyData = field(default_factory=PartyData)
    slices: SliceData = field(default_factory=SliceData)
    art: Art = field(default_factory=Art)
    vehicles: Sequence[VehicleData] = field(default_factory=list)
    last_tileset: int = _LAST_BLANK
    #: For each tileset, its two animations.
    tile_animations: Sequence[Sequence[TileAnimation]] = ()
    #: In milliseconds; 0 for a sound that the game has no recording of.
    sound_length: Callable[[int], int] = lambda sound: USUAL_SOUND_LENGTH
    palette: Callable[[int], Palette] = lambda number: plain_palette()
    song_names: Sequence[str] = ()
    global_text: Callable[[int], str] = lambda index: ""
    clicks: MouseOptions = field(default_factory=MouseOptions)
    saves_keep_strings: bool = True
    saves_keep_slices: bool = False
    #: Whether it is no mistake for the new-game script not to exist.
    new_game_is_optional: bool = False
    #: Whether it is only somewhere to run scripts that came with no game, and so sets no mode.
    is_stand_in: bool = False
    script_names: list[ScriptName] = field(default_factory=list)
    #: Whether the scripts being run are those that were last imported, so that their ids hold.
    runs_own_scripts: bool = False
    #: The game's own names for things, such as `tag:met the king`.
    constants: dict[str, int] = field(default_factory=dict)
    #: Those are folded. These are the same names as an author would write them.
    spellings: dict[str, str] = field(default_factory=dict)
    tag_names: dict[int, str] = field(default_factory=dict)
    #: Whether its menus say where they have built-in items, such as the one for saving.
    lists_built_in_items: bool = False
    #: What each built-in menu item is called.
    special_captions: Sequence[str] = SPECIAL_CAPTIONS

    def box(self, id: int) -> BoxData:
        """A box past the last is blank."""
        return self.boxes[id] if 0 <= id < len(self.boxes) else BoxData()

    def trigger_for(self, name: str, required_by: str | None = None) -> int:
        """The number by which the game can refer to a script."""
        self.script_names.append(ScriptName(name, 0, required_by))
        return FIRST_NAMED_TRIGGER + len(self.script_names) - 1
