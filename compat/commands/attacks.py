"""The data of attacks, and using an attack or an item outside a battle."""

from compat.base.errors import in_range
from compat.commands.declare import command
from compat.commands.items import item_data, item_in_slot
from compat.commands.party import in_slot
from compat.commands.strings import peek_string, set_string
from compat.core.state import Core
from compat.data.attacks import AttackData
from compat.data.words import Bit
from compat.rules import attacks
from compat.rules.wants import Wants
from compat.world.state import World

_THE_PARTY = -1


def _index(world: World, attack: int) -> int:
    """Scripts number attacks from 1, as the `atk:` constants do."""
    return in_range(attack, 1, len(world.data.party.attacks), "attack") - 1


def _data(world: World, attack: int) -> AttackData:
    return world.data.party.attacks[_index(world, attack)]


@command(468)
def read_attack_name(core: Core, world: World, string: int, attack: int) -> bool:
    """Put an attack's name into a string."""
    set_string(core, string, world.data.party.attack_names[_index(world, attack)])
    return True


@command(208)
def get_attack_name(core: Core, world: World, string: int, attack_less_two: int) -> bool:
    """The older form of `read attack name`, which numbers attacks from -1."""
    peek_string(core, string)
    exists = 0 < attack_less_two + 2 <= len(world.data.party.attacks)
    return exists and read_attack_name(core, world, string, attack_less_two + 2)


@command(526)
def get_attack_caption(core: Core, world: World, string: int, attack: int) -> bool:
    """Put the description that the spells menu shows for an attack into a string."""
    set_string(core, string, _data(world, attack).description)
    return True


@command(755)
def get_attack_extra(world: World, attack: int, index: int) -> int:
    """Give one of the three numbers that an attack keeps for scripts."""
    return _data(world, attack).extra[in_range(index, 0, 2, "extra number")]


@command(467, cost=20)
def map_cure(
    core: Core, world: World, attack: int, target_slot: int, user_slot: int = _THE_PARTY
) -> bool:
    """Use an attack on a hero, and give whether that hero is one whom it can be aimed at."""
    data, target = _data(world, attack), in_slot(world, target_slot)
    user = None if user_slot == _THE_PARTY else in_slot(world, user_slot)
    is_aimed = attacks.can_target(data, user, target)
    attacks.use_attack(core, world, data, user, [target] * is_aimed)
    return is_aimed


@command(304, cost=20)
def outside_battle_cure(
    core: Core, world: World, attack_less_one: int, target_slot: int, user_slot: int = _THE_PARTY
) -> bool:
    """The older form of `map cure`, which numbers attacks from 0."""
    return map_cure(core, world, attack_less_one + 1, target_slot, user_slot)


def _use(core: Core, world: World, wants: Wants, item: int, slot: int | None = None) -> bool:
    item_data(world, item)
    if box := attacks.use_up(core, world, item, slot):
        wants.show_box(box, at_once=world.bit(Bit.IMMEDIATE_BOXES))
    return box is not None


@command(490, stops=True, cost=30)
def use_item(core: Core, world: World, wants: Wants, item: int) -> bool:
    """Do what an item does, whether or not the party has one, and give whether it was of use."""
    return _use(core, world, wants, item)


@command(491, stops=True, cost=30)
def use_item_in_slot(core: Core, world: World, wants: Wants, slot: int) -> bool:
    """Do as `use item` with what is in a slot of the inventory, and perhaps use one up."""
    item = item_in_slot(world, slot)
    return item >= 0 and _use(core, world, wants, item, slot)
