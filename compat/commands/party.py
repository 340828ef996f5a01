"""Who is in the party. Some commands take a hero's id, and others its slot in the party."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, giving, in_range
from compat.base.text import engine_text
from compat.commands.declare import checked, command, recorded
from compat.commands.strings import peek_string, set_string, string_to_keep
from compat.core.state import Core
from compat.data.party import ON_THE_MAP
from compat.data.words import General
from compat.rules import heroes, screens
from compat.rules.triggers import Triggers
from compat.world import walkabouts
from compat.world.state import ACTIVE_SLOTS, SLOTS, Member, World

recorded(150, "status screen", defaults=[0])
recorded(151, "show mini map")
recorded(152, "spells menu", defaults=[0])
recorded(153, "items menu")
recorded(154, "equip menu", defaults=[-1, 1])
recorded(157, "order menu")
recorded(158, "team menu")


def in_slot(world: World, slot: int) -> Member:
    """An empty slot gives a blank, on which nothing has any effect."""
    return world.party.slots[in_range(slot, 0, SLOTS - 1, "party slot")] or Member()


def hero_in(world: World, slot: int) -> Member:
    """For the commands to which an empty slot is an error."""
    if (member := in_slot(world, slot)).id < 0:
        raise ScriptError(f"party slot {slot} is empty")
    return member


def near_slot(world: World, slot: int) -> Member:
    """The oldest commands take the nearest slot to one that does not exist."""
    return in_slot(world, clamp(slot, 0, SLOTS - 1))


def _slots_of(core: Core, world: World, id: int) -> list[int]:
    found = world.party.find(id) if id >= 0 else []
    if not found:
        core.warn(f"hero {id} is not in the party")
    return found


@command(66, stops=True, cost=150)
def add_hero(world: World, triggers: Triggers, id: int) -> int:
    return heroes.add_hero(
        world, triggers, in_range(id, 0, world.general[General.LAST_HERO], "hero")
    )


@command(67, stops=True)
def delete_hero(core: Core, world: World, triggers: Triggers, id: int) -> None:
    if id >= 0 and world.party.can_spare_one and (found := _slots_of(core, world, id)):
        heroes.remove_hero(world, triggers, found[0])


@command(715, stops=True)
def delete_hero_by_slot(world: World, triggers: Triggers, slot: int) -> int:
    if hero_by_slot(world, slot) < 0:
        return -1
    heroes.remove_hero(world, triggers, slot)
    return 0


@command(68, stops=True, cost=50)
def swap_out_hero(core: Core, world: World, triggers: Triggers, id: int) -> None:
    if found := _slots_of(core, world, id):
        heroes.swap_out(world, triggers, found[0])


@command(69, stops=True, cost=50)
def swap_in_hero(core: Core, world: World, triggers: Triggers, id: int) -> None:
    if found := _slots_of(core, world, id):
        heroes.swap_in(world, triggers, found[-1])


@command(89, "swap by position", "swap by slot", stops=True)
def swap_by_position(world: World, triggers: Triggers, one: int, other: int) -> None:
    heroes.swap(world, triggers, clamp(one, 0, SLOTS - 1), clamp(other, 0, SLOTS - 1))


@command(71, cost=20)
def lock_hero(core: Core, world: World, id: int) -> None:
    for slot in _slots_of(core, world, id)[:1]:
        in_slot(world, slot).locked = True


@command(72, cost=20)
def unlock_hero(core: Core, world: World, id: int) -> None:
    for slot in _slots_of(core, world, id)[:1]:
        in_slot(world, slot).locked = False


@command(793, stops=True, cost=50)
def swap_in_hero_by_slot(world: World, triggers: Triggers, slot: int = -1) -> None:
    """Bring a hero from the reserve into the active party, if there is room."""
    if hero_in(world, slot) and slot >= ACTIVE_SLOTS:
        heroes.swap_in(world, triggers, slot)


@command(794, stops=True, cost=50)
def swap_out_hero_by_slot(world: World, triggers: Triggers, slot: int = -1) -> None:
    """Send a hero from the active party to the reserve."""
    if hero_in(world, slot) and slot < ACTIVE_SLOTS:
        heroes.swap_out(world, triggers, slot)


@command(795)
def lock_hero_by_slot(world: World, slot: int = -1) -> None:
    """Stop the player from moving a hero in or out of the active party."""
    hero_in(world, slot).locked = True


@command(796)
def unlock_hero_by_slot(world: World, slot: int = -1) -> None:
    """Let the player move a hero in and out of the active party again."""
    hero_in(world, slot).locked = False


@command(780)
def hero_is_locked(world: World, slot: int) -> bool:
    """Give whether the player is kept from moving a hero in or out of the active party."""
    return in_slot(world, slot).locked


@command(90, cost=20)
def find_hero(world: World, id: int) -> int:
    return next(iter(world.party.find(id)), -1)


@command(133, cost=10)
def hero_by_slot(world: World, slot: int) -> int:
    with giving(-1):
        return in_slot(world, slot).id


@command(134)
def hero_by_rank(world: World, rank: int) -> int:
    active = world.party.active
    return active[rank].id if 0 <= rank < len(active) else -1


@command(19)
def leader(world: World) -> int:
    return hero_by_rank(world, 0)


@command(31)
def rank_in_caterpillar(world: World, id: int) -> int:
    ranks = (rank for rank, member in enumerate(world.party.active) if member.id == id)
    return max(ranks, default=-1)


@command(70)
def room_in_active_party(world: World) -> int:
    return ACTIVE_SLOTS - len(world.party.active)


@command(145)
def pick_hero(core: Core, world: World, prompt: int = -1, skip_if_alone: int = 0) -> int:
    """Nobody is there to choose, so it is the leader."""
    if prompt != -1:
        with giving(-1):
            peek_string(core, prompt)
    slots = world.party.slots[:ACTIVE_SLOTS]
    return next((slot for slot, member in enumerate(slots) if member), -1)


#: That can be typed.
_LONGEST_NAME = 16


@checked(146)
def rename_hero_by_slot(core: Core, world: World, slot: int) -> None:
    member = in_slot(world, slot)
    if step := screens.answer(core, "type"):
        member.name = engine_text(step.what)[:_LONGEST_NAME] or member.name


@command(204)
def get_hero_name(core: Core, world: World, string: int, slot: int) -> bool:
    peek_string(core, string)
    set_string(core, string, in_slot(world, slot).name)
    return True


@command(205)
def set_hero_name(core: Core, world: World, string: int, slot: int) -> bool:
    peek_string(core, string)
    member = in_slot(world, slot)
    member.name = string_to_keep(core, string, member.name)
    return True


#: The general words for the last picture in battle, on the map and as a portrait.
_LAST_PICTURE_WORDS = (26, 30, 84)


def _show_look(world: World, slot: int, which: int) -> None:
    if which == ON_THE_MAP and slot < ACTIVE_SLOTS:
        walkabouts.party_changed(world)


def _look(field: str, get_id: int, set_id: int, reset_id: int, lowest: int) -> None:
    name = f"hero {field[:-1]}"

    @command(get_id, f"get {name}")
    def get(world: World, slot: int, which: int = ON_THE_MAP) -> int:
        looks: list[int] = getattr(near_slot(world, slot), field)
        return looks[which] if 0 <= which < len(looks) else 0

    @command(set_id, f"set {name}")
    def set(world: World, slot: int, number: int, which: int = ON_THE_MAP) -> None:
        which = clamp(which, 0, 2)
        last = world.general[_LAST_PICTURE_WORDS[which]] if field == "pictures" else 32767
        number = clamp(number, -1 if which == 2 else lowest, last)
        getattr(in_slot(world, slot), field)[which] = number
        _show_look(world, slot, which)

    @command(reset_id, f"reset {name}")
    def reset(world: World, slot: int, which: int = ON_THE_MAP) -> None:
        member, which = hero_in(world, slot), in_range(which, 0, 2, "kind of picture")
        getattr(member, field)[which] = getattr(world.data.party.hero(member.id), field)[which]
        _show_look(world, slot, which)


_look("pictures", 112, 110, 449, 0)
_look("palettes", 113, 111, 450, -1)
