"""A game's lumps, by the names and in the shapes that the engine reads them."""

from enum import Enum, IntEnum
from functools import cached_property

from compat.base.text import FileError
from compat.data.words import GENERAL_WORDS
from compat.files.lumps import Lumps
from compat.files.reload import ABSENT, ReloadNode, parse_reload
from compat.files.rpg.records import Lazy, Record

#: Some lumps start with what QuickBASIC's BSAVE wrote: this byte, two words and a length.
BSAVE_MARK, BSAVE_BYTES = b"\xfd", 7
#: Things are numbered in signed 16-bit words.
MAX_RECORDS = 32768
#: By sprite type, the `.rgfx` lump that holds it in a newer game.
GRAPHICS = (
    *("heroes", "enemies", "enemies", "enemies", "walkabouts", "weapons", "attacks"),
    *("boxborders", "portraits", "backdrops"),
)

_FORMAT_WORD = 95
_GLOBAL_TEXT_BYTES = 11


class Size(Enum):
    """Records that have grown: their word of `binsize.bin`, and their size in games without it."""

    ATTACK = 0, 0
    SHOP_STOCK = 1, 64
    SONG = 2, 0
    SOUND = 3, 0
    MAP = 4, 40
    MENU = 5, 0
    MENU_ITEM = 6, 0
    UI_COLOURS = 7, 96
    BOX = 8, 400
    NPC = 9, 30
    HERO = 10, 636
    ENEMY = 11, 320
    ITEM = 12, 200
    SCRIPT_NAME = 14, 40


class Fix(IntEnum):
    """Bits of `fixbits.bin`. One that is clear means that the data still needs that upgrade."""

    HANDS = 1
    DISSOLVES = 3
    ENEMY_DISSOLVES = 4
    NPC_PUSHING = 5
    BLANK_DOOR_LINKS = 7
    SHOP_SOUNDS = 8
    EXTENDED_NPCS = 9
    HERO_PORTRAITS = 10
    DAMAGE_DISPLAY = 13
    LEVEL_CAP = 14
    HERO_ELEMENTS = 15
    ELEMENT_FAILURE = 16
    ATTACK_FAILURES = 17
    ENEMY_ELEMENTS = 18
    ITEM_ELEMENTS = 19
    ELEMENT_COUNT = 20
    MAX_LEVEL = 22
    #: This one is the other way round: a game that has it set needs a word cleared.
    ABANDONED = 23
    WIPED_GENERAL = 24
    ATTACK_POSITIONS = 25
    CROPPED_MAPS = 26
    VOLUMES = 28
    ATTACK_WEIGHTS = 29
    DIRECTION_ORDER = 31


class RpgFile:
    """A lump's name that starts with a dot, such as `.say`, stands for the game's stem and that."""

    def __init__(self, lumps: Lumps) -> None:
        self.lumps = lumps
        self.name = lumps.name
        self._stem = _find_stem(lumps)
        self._records: dict[tuple[str, int | Size], Lazy[Record]] = {}
        self._sizes = Record(lumps.get("binsize.bin", b""))
        self._fixes = Record(lumps.get("fixbits.bin", b""))
        saved = self.require(".gen")
        # The oldest games have 105 words, the last of which is the starting map.
        if not saved.startswith(BSAVE_MARK) or len(saved) < BSAVE_BYTES + 2 * 105:
            raise self.damage(".gen", "it does not hold a game's general settings")
        #: The general words as they were saved. `GameData.general` has them upgraded.
        self.general = Record(saved[BSAVE_BYTES:]).words(0, GENERAL_WORDS)
        self.format = self.general[_FORMAT_WORD]
        #: Then maps had no settings but a tileset, which was among the general words.
        self.is_from_1997 = self.format == 0 and ".map" not in self

    def full_name(self, lump: str) -> str:
        return self._stem + lump if lump.startswith(".") else lump

    def __contains__(self, lump: str) -> bool:
        return self.full_name(lump) in self.lumps

    def read(self, lump: str) -> bytes:
        """Empty if there is no such lump."""
        return self.lumps.get(self.full_name(lump), b"")

    def length(self, lump: str) -> int:
        """In bytes, without reading it."""
        return self.lumps.place(self.full_name(lump)).size if lump in self else 0

    def require(self, lump: str) -> bytes:
        return self.lumps.require(self.full_name(lump))

    def document(self, lump: str) -> ReloadNode:
        """The root of a RELOAD lump; an absent node if there is no such lump."""
        return parse_reload(self.read(lump), self.describe(lump)) if lump in self else ABSENT

    def records(self, lump: str, size: int | Size, header: int = 0) -> Lazy[Record]:
        """Sizes are in bytes. As in the engine, a last record that is cut short still counts."""
        data, step = self.read(lump)[header:], self.size(size) if isinstance(size, Size) else size
        if data and (step <= 0 or step % 2):
            raise self.damage("binsize.bin", f"no record of {lump} can be {step} bytes long")
        count = -(-len(data) // step) if data else 0
        if count > MAX_RECORDS:
            raise self.damage(lump, f"it has {count} records, and the limit is {MAX_RECORDS}")
        return Lazy(count, lambda index: Record(data[index * step : (index + 1) * step]))

    def record(self, lump: str, size: int | Size, index: int) -> Record:
        """Blank if there is no such record."""
        if (lump, size) not in self._records:
            self._records[lump, size] = self.records(lump, size)
        records = self._records[lump, size]
        return records[index] if 0 <= index < len(records) else Record()

    def size(self, kind: Size) -> int:
        word, oldest = kind.value
        return self._sizes[word] if 2 * word + 2 <= len(self._sizes.data) else oldest

    def fixed(self, bit: int) -> bool:
        return self._fixes.bit(0, bit)

    def global_text(self, index: int, default: str, longest: int = 10) -> str:
        """One of the editor's global text strings."""
        at = index * _GLOBAL_TEXT_BYTES
        if at + 2 > len(self._global_text):
            return default
        return self._global_text[at + 1 :][: min(self._global_text[at], longest)].decode("latin-1")

    @cached_property
    def _global_text(self) -> bytes:
        return self.read(".stt")

    def describe(self, lump: str) -> str:
        return f"the lump {self.full_name(lump)} in {self.name}"

    def damage(self, lump: str, cause: str) -> FileError:
        return FileError(f"{self.describe(lump)} is damaged: {cause}")


def map_lump(kind: str, id: int) -> str:
    return f".{kind}{id:02}" if id < 100 else f"{id}.{kind}"


def _find_stem(lumps: Lumps) -> str:
    if lines := lumps.get("archinym.lmp", b"")[:100].splitlines():
        return lines[0].decode("latin-1").lower()
    stems = [name.removesuffix(".gen") for name in lumps if name.endswith(".gen")]
    if len(stems) != 1:
        raise FileError(f"{lumps.name} is not a whole game: it has no lump called archinym.lmp")
    return stems[0]
