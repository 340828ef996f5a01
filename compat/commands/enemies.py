"""The data of enemies, which scripts can change until the game is reset."""

from compat.base.arithmetic import clamp, single, whole
from compat.base.errors import in_range
from compat.commands.declare import command
from compat.commands.stats import check_element
from compat.commands.strings import peek_string, set_string
from compat.core.state import Core
from compat.data.party import ENEMY_WORDS
from compat.data.words import General
from compat.world.state import World

_PICTURE, _SIZE = 53, 55
#: The first word is the length of its name, and this many after it are the characters.
_NAME_LENGTH = 16
_NAME_COST = 100
#: The sprite type of the smallest of the three sizes.
_SMALL_ENEMY = 1


def check_enemy(world: World, id: int) -> int:
    return in_range(id, 0, world.general[General.LAST_ENEMY], "enemy")


def _word(world: World, id: int, word: int) -> tuple[int, int]:
    return check_enemy(world, id), in_range(word, 0, ENEMY_WORDS - 1, "word of enemy data")


@command(230)
def read_enemy_data(world: World, id: int, word: int) -> int:
    key = _word(world, id, word)
    return world.enemy_words.get(key, world.data.party.enemy(id).words[word])


def _word_changed(world: World, id: int, word: int) -> None:
    if word <= _NAME_LENGTH:
        world.meter.charge(_NAME_COST)
        length = clamp(read_enemy_data(world, id, 0), 0, _NAME_LENGTH)
        codes = (read_enemy_data(world, id, 1 + each) for each in range(length))
        world.enemy_names[id] = "".join(chr(code) for code in codes if 0 <= code <= 255)


def _rename(world: World, id: int, name: str) -> None:
    world.meter.charge(_NAME_COST)
    world.enemy_names[id] = name
    for word, value in enumerate((len(name), *map(ord, name.ljust(_NAME_LENGTH, "\0")))):
        world.enemy_words[id, word] = value


@command(231)
def write_enemy_data(core: Core, world: World, id: int, word: int, value: int) -> None:
    kept = world.enemy_words[_word(world, id, word)] = clamp(value, -32768, 32767)
    _word_changed(world, id, word)
    if kept != value:
        core.complain(f"enemy data cannot hold {value}, so it is set to {kept}")


@command(737)
def reset_enemy_data(world: World, id: int, word: int) -> None:
    world.enemy_words.pop(_word(world, id, word), None)
    _word_changed(world, id, word)


@command(712)
def get_enemy_name(core: Core, world: World, id: int, string: int) -> None:
    set_string(core, string, "")
    name = world.data.party.enemy(check_enemy(world, id)).name
    set_string(core, string, world.enemy_names.get(id, name))


@command(713)
def set_enemy_name(core: Core, world: World, id: int, string: int) -> None:
    _rename(world, check_enemy(world, id), peek_string(core, string)[:_NAME_LENGTH])


@command(738)
def reset_enemy_name(world: World, id: int) -> None:
    _rename(world, id, world.data.party.enemy(check_enemy(world, id)).name)


@command(543)
def enemy_elemental_resist_as_int(world: World, enemy: int, element: int) -> int:
    """Give the percentage of an element's damage that an enemy takes."""
    resistances = world.data.party.enemy(check_enemy(world, enemy)).resistances
    return whole(single(100 * resistances[check_element(world, element)]))


def size_of_enemy(world: World, id: int) -> tuple[int, int]:
    words = world.data.party.enemy(id).words
    picture, size = (world.enemy_words.get((id, each), words[each]) for each in (_PICTURE, _SIZE))
    sprite = world.data.slices.sprite_set(_SMALL_ENEMY + clamp(size, 0, 2), picture)
    return sprite.width, sprite.height
