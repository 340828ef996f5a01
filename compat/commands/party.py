"""Who is in the party. Some commands take a hero's id, and others its slot in the party."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command, recorded
from compat.commands.strings import get_string, set_string
from compat.data.party import ON_THE_MAP
from compat.data.words import General
from compat.engine import Engine
from compat.world import party
from compat.world.party import ACTIVE_SLOTS, SLOTS, Member

recorded(146, "rename hero by slot", defaults=[0])
recorded(150, "status screen", defaults=[0])
recorded(151, "show mini map")
recorded(152, "spells menu", defaults=[0])
recorded(153, "items menu")
recorded(154, "equip menu", defaults=[-1, 1])
recorded(157, "order menu")
recorded(158, "team menu")


def in_slot(game: Engine, slot: int) -> Member:
    """An empty slot gives a blank, on which nothing has any effect."""
    return game.world.party.slots[in_range(slot, 0, SLOTS - 1, "party slot")] or Member()


def near_slot(game: Engine, slot: int) -> Member:
    """The oldest commands take the nearest slot to one that does not exist."""
    return in_slot(game, clamp(slot, 0, SLOTS - 1))


def _slots_of(game: Engine, id: int) -> list[int]:
    found = game.world.party.find(id) if id >= 0 else []
    if not found:
        game.warn(f"hero {id} is not in the party")
    return found


@command(66, stops=True)
def add_hero(game: Engine, id: int) -> int:
    return party.add_hero(game, in_range(id, 0, game.world.general[General.LAST_HERO], "hero"))


@command(67, stops=True)
def delete_hero(game: Engine, id: int) -> None:
    if game.world.party.can_spare_one and (found := _slots_of(game, id)):
        party.remove_hero(game, found[0])


@command(715, stops=True)
def delete_hero_by_slot(game: Engine, slot: int) -> int:
    if not 0 <= slot < SLOTS:
        raise ScriptError(f"there is no party slot {slot}: they go from 0 to {SLOTS - 1}", -1)
    if in_slot(game, slot).id < 0:
        return -1
    party.remove_hero(game, slot)
    return 0


@command(68, stops=True)
def swap_out_hero(game: Engine, id: int) -> None:
    if found := _slots_of(game, id):
        party.swap_out(game, found[0])


@command(69, stops=True)
def swap_in_hero(game: Engine, id: int) -> None:
    if found := _slots_of(game, id):
        party.swap_in(game, found[-1])


@command(89, "swap by position", "swap by slot", stops=True)
def swap_by_position(game: Engine, one: int, other: int) -> None:
    party.swap(game, clamp(one, 0, SLOTS - 1), clamp(other, 0, SLOTS - 1))


@command(71)
def lock_hero(game: Engine, id: int) -> None:
    for slot in _slots_of(game, id)[:1]:
        in_slot(game, slot).locked = True


@command(72)
def unlock_hero(game: Engine, id: int) -> None:
    for slot in _slots_of(game, id)[:1]:
        in_slot(game, slot).locked = False


@command(90)
def find_hero(game: Engine, id: int) -> int:
    return next(iter(game.world.party.find(id)), -1)


@command(133)
def hero_by_slot(game: Engine, slot: int) -> int:
    if not 0 <= slot < SLOTS:
        raise ScriptError(f"there is no party slot {slot}: they go from 0 to {SLOTS - 1}", -1)
    return in_slot(game, slot).id


@command(134)
def hero_by_rank(game: Engine, rank: int) -> int:
    active = game.world.party.active
    return active[rank].id if 0 <= rank < len(active) else -1


@command(19)
def leader(game: Engine) -> int:
    return hero_by_rank(game, 0)


@command(31)
def rank_in_caterpillar(game: Engine, id: int) -> int:
    ranks = (rank for rank, member in enumerate(game.world.party.active) if member.id == id)
    return max(ranks, default=-1)


@command(70)
def room_in_active_party(game: Engine) -> int:
    return ACTIVE_SLOTS - len(game.world.party.active)


@command(145)
def pick_hero(game: Engine, prompt: int = -1, skip_if_alone: int = 0) -> int:
    """Nobody is there to choose, so it is the leader."""
    slots = game.world.party.slots[:ACTIVE_SLOTS]
    return next((slot for slot, member in enumerate(slots) if member), -1)


@command(204)
def get_hero_name(game: Engine, string: int, slot: int) -> bool:
    set_string(game, string, in_slot(game, slot).name)
    return True


@command(205)
def set_hero_name(game: Engine, string: int, slot: int) -> bool:
    in_slot(game, slot).name = get_string(game, string)
    return True


#: The general words for the last picture in battle, on the map and as a portrait.
_LAST_PICTURE_WORDS = (26, 30, 84)


def _look(field: str, get_id: int, set_id: int, reset_id: int, lowest: int) -> None:
    name = f"hero {field[:-1]}"

    @command(get_id, f"get {name}")
    def get(game: Engine, slot: int, which: int = ON_THE_MAP) -> int:
        looks: list[int] = getattr(near_slot(game, slot), field)
        return looks[which] if 0 <= which < len(looks) else 0

    @command(set_id, f"set {name}")
    def set(game: Engine, slot: int, number: int, which: int = ON_THE_MAP) -> None:
        which = clamp(which, 0, 2)
        last = game.world.general[_LAST_PICTURE_WORDS[which]] if field == "pictures" else 32767
        number = clamp(number, -1 if which == 2 else lowest, last)
        getattr(in_slot(game, slot), field)[which] = number

    @command(reset_id, f"reset {name}")
    def reset(game: Engine, slot: int, which: int = ON_THE_MAP) -> None:
        member, which = in_slot(game, slot), in_range(which, 0, 2, "kind of picture")
        getattr(member, field)[which] = getattr(game.data.party.hero(member.id), field)[which]


_look("pictures", 112, 110, 449, 0)
_look("palettes", 113, 111, 450, -1)
