"""Text boxes."""

from compat.data.boxes import LINE_LENGTH, LINES, BoxData, Conditional
from compat.data.game import GameData
from compat.files.rpg.file import RpgFile, Size
from compat.files.rpg.records import Lazy, Record

_CONDITIONALS_BYTE, _CHOICES_BYTE = 305, 349


def read_boxes(file: RpgFile, data: GameData) -> None:
    records = file.records(".say", Size.BOX)
    data.boxes = Lazy(len(records), lambda id: _box(records[id])) if records else [BoxData()]


def _box(record: Record) -> BoxData:
    words = Record(record.data[_CONDITIONALS_BYTE:])

    def conditional(source: Record, tag: int, *values: int) -> Conditional:
        return Conditional(source[tag], tuple(source[each] for each in values))

    choices = (
        (record.characters(_CHOICES_BYTE + 18 * which, 15), record[182 + 9 * which])
        for which in (0, 1)
    )
    return BoxData(
        lines=tuple(record.characters(line * LINE_LENGTH, LINE_LENGTH) for line in range(LINES)),
        choices=tuple(choices) if record.bit(174, 0) else (),
        instead=conditional(words, 0, 1),
        set_tags=conditional(words, 2, 3, 4),
        battle=conditional(words, 5, 6),
        shop=conditional(words, 7, 8),
        heroes=conditional(words, 9, 10, 19, 20),
        after=conditional(words, 11, 12),
        money=conditional(words, 13, 14),
        door=conditional(words, 15, 16),
        item=conditional(words, 17, 18),
        menu=conditional(record, 192, 199),
        saves=conditional(record, 207, 208, 209, 210),
    )
