"""The enemies, backdrop and song of each battle."""

from collections.abc import Sequence

from compat.base.arithmetic import clamp
from compat.base.errors import giving, in_range
from compat.commands.declare import command
from compat.commands.enemies import check_enemy, size_of_enemy
from compat.data.game import FormationSet
from compat.data.party import FORMATION_SLOTS, FormationWord
from compat.data.words import Bit, General
from compat.world.state import World

_ANY = _COUNT = _EMPTY = -1
_SAME_AS_THE_MAP = -2
#: The most of the screen that a battle takes up.
_FIELD = (320, 200)
_SET_SLOTS = 20


def _exists(world: World, formation: int) -> bool:
    return 0 <= formation <= world.general[General.LAST_FORMATION]


def _words(world: World, formation: int) -> Sequence[int]:
    in_range(formation, 0, world.general[General.LAST_FORMATION], "formation")
    return world.formation(formation)


def _to_change(world: World, formation: int) -> list[int]:
    return world.formations.setdefault(formation, list(_words(world, formation)))


def _word_of(slot: int) -> int:
    return FormationWord.PER_SLOT * in_range(slot, 0, FORMATION_SLOTS - 1, "formation slot")


def _enemies(world: World, formation: int) -> list[int]:
    step = FormationWord.PER_SLOT
    return [each - 1 for each in _words(world, formation)[: step * FORMATION_SLOTS : step]]


def _foot(world: World, enemy: int) -> tuple[int, int]:
    """Scripts place an enemy by the middle of its bottom edge, and formations by its corner."""
    width, height = size_of_enemy(world, enemy) if enemy >= 0 else (0, 0)
    return width // 2, height


def _in_view(world: World, axis: int, corner: int, size: int) -> int:
    """An enemy can be off the screen, but only just."""
    screen = world.general[General.SCREEN_WIDTH + axis]
    field = min(screen, _FIELD[axis])
    shown = screen if world.bit(Bit.BATTLES_FILL_THE_SCREEN) else field
    start = -((shown - field) // 2)
    return clamp(corner, start - size, start + shown)


@command(308, cost=50)
def add_enemy_to_formation(
    world: World, formation: int, enemy: int, x: int = 85, y: int = 95, slot: int = _ANY
) -> int:
    """Stand an enemy at a point of a formation, and give its slot, or -1 if there is no room."""
    with giving(_EMPTY):
        enemies, _ = _enemies(world, formation), check_enemy(world, enemy)
    if not (free := [at for at, each in enumerate(enemies) if each == _EMPTY]):
        return _EMPTY
    slot = slot if slot in free else free[0]
    size, foot = size_of_enemy(world, enemy), _foot(world, enemy)
    corner = [_in_view(world, axis, (x, y)[axis] - foot[axis], size[axis]) for axis in (0, 1)]
    word = _word_of(slot)
    _to_change(world, formation)[word : word + 3] = enemy + 1, *corner
    return slot


@command(309, cost=20)
def find_enemy_in_formation(world: World, formation: int, enemy: int, copy: int) -> int:
    """Give the slot of one copy of an enemy in a formation, or -1, or with `get count` how many."""
    enemies = enumerate(_enemies(world, formation))
    slots = [slot for slot, each in enemies if each >= 0 and enemy in (each, _ANY)]
    return len(slots) if copy == _COUNT else slots[copy] if 0 <= copy < len(slots) else _EMPTY


@command(310)
def delete_enemy_from_formation(world: World, formation: int, slot: int) -> None:
    """Empty one slot of a formation."""
    _to_change(world, formation)[_word_of(slot)] = 0


@command(311, cost=15)
def formation_slot_enemy(world: World, formation: int, slot: int) -> int:
    """Give the enemy in one slot of a formation, or -1 if it is empty."""
    with giving(_EMPTY):
        return _words(world, formation)[_word_of(slot)] - 1


def _place(world: World, formation: int, slot: int, axis: int) -> int:
    words, word = _words(world, formation), _word_of(slot)
    return words[word + 1 + axis] + _foot(world, words[word] - 1)[axis]


@command(312, cost=20)
def formation_slot_x(world: World, formation: int, slot: int) -> int:
    """Give how far across the middle of an enemy in a formation is."""
    return _place(world, formation, slot, 0)


@command(313, cost=20)
def formation_slot_y(world: World, formation: int, slot: int) -> int:
    """Give how far down the feet of an enemy in a formation are."""
    return _place(world, formation, slot, 1)


@command(653)
def reset_formation(world: World, formation: int) -> None:
    """Undo all that scripts have done to a formation."""
    _words(world, formation)
    world.formations.pop(formation, None)


@command(654)
def reset_formation_slot(world: World, formation: int, slot: int) -> None:
    """Undo all that scripts have done to one slot of a formation."""
    part = slice(_word_of(slot), _word_of(slot) + FormationWord.PER_SLOT)
    _to_change(world, formation)[part] = world.data.party.formation(formation)[part]


@command(315)
def get_formation_background(world: World, formation: int) -> int:
    """Give the backdrop that a formation is fought against."""
    return _words(world, formation)[FormationWord.BACKDROP]


@command(314)
def set_formation_background(
    world: World, formation: int, backdrop: int, frames: int = 1, ticks_per_frame: int = 0
) -> None:
    """Choose the backdrop that a formation is fought against, or the first of an animation."""
    words = _to_change(world, formation)
    if 0 <= backdrop < world.general[General.BACKDROP_COUNT]:
        words[FormationWord.BACKDROP] = backdrop


@command(307)
def get_formation_song(world: World, formation: int) -> int:
    """Give the song that plays during a formation's battle."""
    return world.formation(formation)[FormationWord.SONG] - 1 if _exists(world, formation) else 0


@command(190)
def set_formation_song(world: World, formation: int, song: int) -> int:
    """Choose the song that plays during a formation's battle, or give -1 if either is unknown."""
    last = world.general[General.LAST_SONG]
    if not (_exists(world, formation) and _SAME_AS_THE_MAP <= song <= last):
        return -1
    _to_change(world, formation)[FormationWord.SONG] = song + 1
    return 0


@command(319, cost=15)
def formation_probability(world: World, formation_set: int, formation: int) -> int:
    """Give the percentage of a formation set's battles that are with one formation."""
    listed = world.data.formation_sets.get(formation_set, FormationSet(0, ())).formations
    slots = [*listed, *[_EMPTY] * (_SET_SLOTS - len(listed))]
    filled = sum(each >= 0 for each in listed)
    share = 100 / filled if filled else 1
    return round(slots.count(formation) * share) if 1 <= formation_set <= 255 else 0
