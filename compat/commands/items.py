"""Money, items, equipment and shops."""

from compat.base.arithmetic import clamp, wrap
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.commands.party import in_slot
from compat.commands.strings import set_string
from compat.core.state import Core
from compat.data.party import EQUIPMENT_SLOTS, STATS, ItemData
from compat.data.words import General
from compat.rules import heroes, screens
from compat.rules.triggers import Triggers
from compat.world import party
from compat.world.state import World


@command(249)
def party_money(world: World) -> int:
    return world.money


@command(250)
def set_money(world: World, amount: int) -> None:
    if amount >= 0:
        party.set_money(world, amount)


@command(20)
def get_money(world: World, amount: int) -> None:
    party.set_money(world, wrap(world.money + amount))


@command(21)
def lose_money(world: World, amount: int) -> None:
    party.set_money(world, max(wrap(world.money - amount), 0))


@command(22)
def pay_money(world: World, amount: int) -> bool:
    left = wrap(world.money - amount)
    set_money(world, left)
    return left >= 0


def _item(world: World, id: int) -> int:
    return in_range(id, 0, world.general[General.LAST_ITEM], "item")


def item_data(world: World, id: int) -> ItemData:
    return world.data.party.item(_item(world, id))


def _inventory_changed(world: World) -> None:
    party.set_item_tags(world)
    party.follow_tags(world)


@command(17)
def get_item(world: World, id: int, count: int = 1) -> None:
    party.give(world, _item(world, id), count)
    if count > 0:
        _inventory_changed(world)


@command(18)
def delete_item(world: World, id: int, count: int = 1) -> None:
    party.take(world, _item(world, id), count)
    if count > 0:
        _inventory_changed(world)


@command(82)
def inventory(world: World, id: int) -> int:
    return party.count_of(world, id)


@command(206)
def get_item_name(core: Core, world: World, string: int, id: int) -> bool:
    set_string(core, string, item_data(world, id).name)
    return True


@command(557)
def get_item_description(core: Core, world: World, string: int, id: int) -> bool:
    set_string(core, string, item_data(world, id).description)
    return True


@command(547)
def get_item_maximum_stack_size(world: World, id: int) -> int:
    return party.stack_size(world, _item(world, id))


@command(782)
def get_item_value(world: World, item: int) -> int:
    """Give an item's usual price."""
    return item_data(world, item).value


@command(783)
def get_item_teach_spell(world: World, item: int) -> int:
    """Give the attack that an item teaches, or 0."""
    return item_data(world, item).teaches


@command(784)
def get_item_attack_outside_battle(world: World, item: int) -> int:
    """Give the attack that an item has when it is used outside a battle, or 0."""
    return item_data(world, item).attack


@command(785)
def get_item_textbox(world: World, item: int) -> int:
    """Give the text box that an item shows when it is used, or 0."""
    return item_data(world, item).box


@command(788)
def get_item_attack_in_battle(world: World, item: int) -> int:
    """Give the attack that an item has when it is used in a battle, or 0."""
    return item_data(world, item).battle_attack


@command(789)
def get_item_attack_as_weapon(world: World, item: int) -> int:
    """Give the attack of a hero who has an item as its weapon, or 0."""
    return item_data(world, item).weapon_attack


@command(797)
def get_item_weapon_pic(world: World, item: int) -> int:
    """Give the weapon sprite set that an item is drawn with."""
    return item_data(world, item).weapon_picture


@command(798)
def get_item_weapon_pal(world: World, item: int) -> int:
    """Give the palette that an item is drawn with as a weapon."""
    return item_data(world, item).weapon_palette


@command(786)
def get_item_equip_stat_bonus(world: World, item: int, stat: int) -> int:
    """Give what an item adds to a stat of the hero who wears it."""
    return item_data(world, item).bonuses[in_range(stat, 0, STATS - 1, "stat")]


@command(787)
def equippable_in_slot(world: World, item: int, where: int) -> bool:
    """Give whether an item can be worn in one of the places for equipment."""
    place = in_range(where, 1, EQUIPMENT_SLOTS, "equipment slot") - 1
    return bool(item_data(world, item).slots >> place & 1)


@command(781, cost=15)
def sort_inventory(world: World) -> None:
    """Sort the inventory as the items menu does."""
    party.sort_inventory(world)


def _stack(world: World, slot: int) -> tuple[int, int]:
    in_range(slot, 0, party.slot_count(world) - 1, "inventory slot")
    return world.party.inventory.get(slot, (-1, 0))


@command(440)
def item_in_slot(world: World, slot: int) -> int:
    return _stack(world, slot)[0]


@command(442)
def item_count_in_slot(world: World, slot: int) -> int:
    return _stack(world, slot)[1]


@command(441)
def set_item_in_slot(world: World, slot: int, id: int) -> None:
    count = max(_stack(world, slot)[1], 1)
    if id == -1:
        party.fill_slot(world, slot, -1, 0)
    else:
        size = party.stack_size(world, _item(world, id))
        party.fill_slot(world, slot, id, min(count, size))
        party.give(world, id, count - size)
    _inventory_changed(world)


@command(443)
def set_item_count_in_slot(world: World, slot: int, count: int) -> None:
    id = _stack(world, slot)[0]
    if count == 0:
        set_item_in_slot(world, slot, -1)
    elif id < 0:
        raise ScriptError(f"inventory slot {slot} is empty, so it has no count to set")
    else:
        party.fill_slot(world, slot, id, in_range(count, 1, party.stack_size(world, id), "count"))
        _inventory_changed(world)


def _where(number: int) -> int:
    """Scripts number the places for equipment from 1."""
    return clamp(number - 1, 0, EQUIPMENT_SLOTS - 1)


@command(91)
def check_equipment(world: World, slot: int, where: int = 1) -> int:
    return in_slot(world, slot).equipment[_where(where)]


@command(24)
def force_equip(world: World, slot: int, where: int = 1, id: int = 0) -> None:
    party.equip(world, in_slot(world, slot), _where(where), _item(world, id))
    party.refresh_tags(world)


@command(23)
def unequip(world: World, slot: int, where: int = 1) -> None:
    party.equip(world, in_slot(world, slot), _where(where), -1)
    party.refresh_tags(world)


@command(60)
def equip_where(world: World, slot: int, id: int) -> int:
    item, hero = item_data(world, id), in_slot(world, slot).id
    return item.slots.bit_length() if hero >= 0 and item.wearers >> hero & 1 else 0


@command(55)
def get_default_weapon(world: World, slot: int) -> int:
    member = in_slot(world, slot)
    return member.default_weapon if member.id >= 0 else -1


@command(56)
def set_default_weapon(world: World, slot: int, id: int) -> None:
    member, id = in_slot(world, slot), _item(world, id)
    old, held = member.default_weapon, member.equipment[0]
    member.default_weapon = id
    if member.id >= 0:
        # The old one is by now an ordinary item, so if it is taken off it goes to the inventory.
        party.equip(world, member, 0, id if held == old else held)
        party.refresh_tags(world)


@command(37, stops=True)
def use_shop(core: Core, world: World, triggers: Triggers, id: int) -> None:
    if 0 <= id <= world.general[General.LAST_SHOP]:
        heroes.visit_shop(core, world, triggers, id)


def _has_none(world: World, shop: int, of_heroes: bool) -> bool:
    in_range(shop, 0, world.general[General.LAST_SHOP], "shop")
    world.meter.pay(5 * len(world.data.party.shop(shop).wares))
    return not any(each.is_hero == of_heroes for each in screens.wares_of(world, shop).values())


@command(761)
def is_shop_buy_menu_empty(world: World, shop: int) -> bool:
    """Give whether a shop has no items to offer just now."""
    return _has_none(world, shop, of_heroes=False)


@command(762)
def is_shop_hire_menu_empty(world: World, shop: int) -> bool:
    """Give whether a shop has no heroes to offer just now."""
    return _has_none(world, shop, of_heroes=True)


@command(763, cost=30)
def inn_screen(core: Core, world: World, price: int, skips_fade: int) -> bool:
    """Offer the party a night at an inn, and give whether it stayed."""
    stays = heroes.stay_at_inn(core, world, price)
    if stays and not skips_fade:
        world.fade_in_after(1, optional=True)
    return stays
