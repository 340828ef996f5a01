"""Money, items, equipment and shops."""

from compat.base.arithmetic import clamp, wrap
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.commands.party import in_slot
from compat.commands.strings import set_string
from compat.data.party import EQUIPMENT_SLOTS
from compat.data.words import General
from compat.engine import Engine
from compat.world import items, party


@command(249)
def party_money(game: Engine) -> int:
    return game.world.money


@command(250)
def set_money(game: Engine, amount: int) -> None:
    if amount >= 0:
        game.world.money = amount


@command(20)
def get_money(game: Engine, amount: int) -> None:
    game.world.money = wrap(game.world.money + amount)


@command(21)
def lose_money(game: Engine, amount: int) -> None:
    game.world.money = max(wrap(game.world.money - amount), 0)


@command(22)
def pay_money(game: Engine, amount: int) -> bool:
    left = wrap(game.world.money - amount)
    set_money(game, left)
    return left >= 0


def _item(game: Engine, id: int) -> int:
    return in_range(id, 0, game.world.general[General.LAST_ITEM], "item")


@command(17)
def get_item(game: Engine, id: int, count: int = 1) -> None:
    items.give(game, _item(game, id), count)
    party.refresh_tags(game)


@command(18)
def delete_item(game: Engine, id: int, count: int = 1) -> None:
    items.take(game, _item(game, id), count)
    party.refresh_tags(game)


@command(82)
def inventory(game: Engine, id: int) -> int:
    return items.count_of(game, id)


@command(206)
def get_item_name(game: Engine, string: int, id: int) -> bool:
    set_string(game, string, game.data.party.item(_item(game, id)).name)
    return True


@command(557)
def get_item_description(game: Engine, string: int, id: int) -> bool:
    set_string(game, string, game.data.party.item(_item(game, id)).description)
    return True


@command(547)
def get_item_maximum_stack_size(game: Engine, id: int) -> int:
    return items.stack_size(game, _item(game, id))


def _stack(game: Engine, slot: int) -> tuple[int, int]:
    in_range(slot, 0, items.slot_count(game) - 1, "inventory slot")
    return game.world.party.inventory.get(slot, (-1, 0))


@command(440)
def item_in_slot(game: Engine, slot: int) -> int:
    return _stack(game, slot)[0]


@command(442)
def item_count_in_slot(game: Engine, slot: int) -> int:
    return _stack(game, slot)[1]


@command(441)
def set_item_in_slot(game: Engine, slot: int, id: int) -> None:
    inventory, count = game.world.party.inventory, max(_stack(game, slot)[1], 1)
    if id == -1:
        inventory.pop(slot, None)
    else:
        size = items.stack_size(game, _item(game, id))
        inventory[slot] = id, min(count, size)
        items.give(game, id, count - size)
    party.refresh_tags(game)


@command(443)
def set_item_count_in_slot(game: Engine, slot: int, count: int) -> None:
    id = _stack(game, slot)[0]
    if count == 0:
        set_item_in_slot(game, slot, -1)
    elif id < 0:
        raise ScriptError(f"inventory slot {slot} is empty, so it has no count to set")
    else:
        game.world.party.inventory[slot] = (
            id,
            in_range(count, 1, items.stack_size(game, id), "count"),
        )


def _where(number: int) -> int:
    """Scripts number the places for equipment from 1."""
    return clamp(number - 1, 0, EQUIPMENT_SLOTS - 1)


@command(91)
def check_equipment(game: Engine, slot: int, where: int = 1) -> int:
    return in_slot(game, slot).equipment[_where(where)]


@command(24)
def force_equip(game: Engine, slot: int, where: int = 1, id: int = 0) -> None:
    items.equip(game, in_slot(game, slot), _where(where), _item(game, id))
    party.refresh_tags(game)


@command(23)
def unequip(game: Engine, slot: int, where: int = 1) -> None:
    items.equip(game, in_slot(game, slot), _where(where), -1)
    party.refresh_tags(game)


@command(60)
def equip_where(game: Engine, slot: int, id: int) -> int:
    item, hero = game.data.party.item(_item(game, id)), in_slot(game, slot).id
    return item.slots.bit_length() if hero >= 0 and item.wearers >> hero & 1 else 0


@command(55)
def get_default_weapon(game: Engine, slot: int) -> int:
    member = in_slot(game, slot)
    return member.default_weapon if member.id >= 0 else -1


@command(56)
def set_default_weapon(game: Engine, slot: int, id: int) -> None:
    member, id = in_slot(game, slot), _item(game, id)
    if member.equipment[0] == member.default_weapon:
        member.default_weapon = member.equipment[0] = id
        unequip(game, slot)
    member.default_weapon = id


@command(37, stops=True)
def use_shop(game: Engine, id: int) -> None:
    if 0 <= id <= game.world.general[General.LAST_SHOP]:
        items.visit_shop(game, id)
