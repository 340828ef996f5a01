"""Attacks. Each has a record in two lumps, which the engine numbers as one."""

from compat.data.attacks import ABOVE, BELOW, AttackData, Failure
from compat.data.party import HP, MOST_ELEMENTS, MP
from compat.files.rpg.file import Fix, RpgFile, Size
from compat.files.rpg.records import Record

FIRST_PART_BYTES = 80
_BITS, _MORE_BITS = 20, 65
_ALWAYS_SPREADS = 1
#: Up to this format, the stat and all but these bits held junk.
_LAST_WITH_JUNK, _OLDEST_BITS = 3, (1 << 21) - 1 & ~(1 << 2) | 1 << 59 | 1 << 60


def read_attack(file: RpgFile, id: int) -> AttackData:
    first = file.record(".dt6", FIRST_PART_BYTES, id).data.ljust(FIRST_PART_BYTES, b"\0")
    record = Record(first + file.record("attack.bin", Size.ATTACK, id).data)
    if file.format <= _LAST_WITH_JUNK:
        record = _cleaned(record)
    has_weights = file.fixed(Fix.ATTACK_WEIGHTS)
    elements = [record.bit(_BITS, 5 + each) for each in range(16)]
    elements += [record.bit(_MORE_BITS, 80 + each) for each in range(MOST_ELEMENTS - 16)]
    return AttackData(
        description=record.text(73, 38),
        extra=record.words(353, 3),
        tags=[(record[word], record[word + 2]) for word in (59, 62) if record[word + 1]],
        sound=record[99],
        targets=record[3],
        spreads=record[4] == _ALWAYS_SPREADS,
        stat=MP if record[18] <= HP and record.bit(_BITS, 60) else max(record[18], HP),
        formula=record[5],
        source=record[7],
        defence=record[58],
        weights=(record.real(329), record.real(331)) if has_weights else (1, 1),
        extra_damage=record[11],
        randomness=record[337] if has_weights else 0 if record.bit(_BITS, 61) else 20,
        elements=frozenset(each for each, has in enumerate(elements) if has),
        failures=_failures(record) if file.fixed(Fix.ATTACK_FAILURES) else _old_failures(record),
        cures=record.bit(_BITS, 0),
        divides_damage=record.bit(_BITS, 1),
        can_do_nothing=record.bit(_BITS, 62),
        only_shows_damage=record.bit(_BITS, 51),
        refills_first=record.bit(_BITS, 57),
        can_overfill=record.bit(_BITS, 58),
        stops_at_limits=record.bit(_MORE_BITS, 19),
        ignores_cap=record.bit(_MORE_BITS, 34),
        percentage_is_damage=record.bit(_MORE_BITS, 5),
    )


def _cleaned(record: Record) -> Record:
    data = bytearray(record.data)
    bits = int.from_bytes(data[40:48], "little") & _OLDEST_BITS
    data[36:38], data[40:48] = bytes(2), bits.to_bytes(8, "little")
    return Record(bytes(data))


def _failures(record: Record) -> list[Failure]:
    words = range(121, 121 + 3 * MOST_ELEMENTS, 3)
    return [Failure(record[word], record.real(word + 1)) for word in words]


def _old_failures(record: Record) -> list[Failure]:
    """It could fail on those who resist one of eight elements, or are one of eight types."""
    tests = enumerate([BELOW] * 8 + [ABOVE] * 8)
    return [Failure(test * record.bit(_BITS, 21 + each), 1) for each, test in tests]
