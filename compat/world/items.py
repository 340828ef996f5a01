"""The inventory, equipment and shops. Follow a change with `party.refresh_tags`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from compat.data.party import HP, ShopData
from compat.data.words import Bit, General
from compat.rules.triggers import Trigger
from compat.world import party, stats

if TYPE_CHECKING:
    from compat.engine import Engine
    from compat.world.party import Member

_MOST_SLOTS = 600


def slot_count(game: Engine) -> int:
    last = game.world.general[General.LAST_INVENTORY_SLOT]
    return min((last + 3) // 3 * 3, _MOST_SLOTS) if last > 0 else _MOST_SLOTS


def stack_size(game: Engine, item: int) -> int:
    return game.data.party.item(item).stack_size or game.world.general[General.STACK_SIZE]


def count_of(game: Engine, item: int) -> int:
    return sum(count for id, count in game.world.party.inventory.values() if id == item)


def give(game: Engine, item: int, count: int = 1) -> None:
    """Whatever there is no room for is lost."""
    inventory, size = game.world.party.inventory, stack_size(game, item)
    begun = [slot for slot in sorted(inventory) if inventory[slot][0] == item]
    empty = (slot for slot in range(slot_count(game)) if slot not in inventory)
    for slots in (begun, empty):
        for slot in slots:
            if count <= 0:
                return
            held = inventory.get(slot, (item, 0))[1]
            inventory[slot] = item, max(held, min(held + count, size))
            count -= inventory[slot][1] - held


def take(game: Engine, item: int, count: int = 1) -> None:
    inventory = game.world.party.inventory
    for slot, (id, held) in sorted(inventory.items()):
        if id == item and count > 0:
            inventory[slot] = item, held - count
            if held <= count:
                del inventory[slot]
            count -= held


def equip(game: Engine, member: Member, slot: int, item: int) -> None:
    """-1 takes off what is there. A hero's default weapon never goes into the inventory."""
    own = member.default_weapon if slot == 0 else -1
    if member.equipment[slot] not in (own, -1):
        give(game, member.equipment[slot])
    member.equipment[slot] = own if item < 0 else item
    if item not in (own, -1):
        take(game, item)
    stats.settle(game, member)


def heal_party(game: Engine, revives: bool | None = None) -> None:
    revives = not game.world.bit(Bit.INNS_LEAVE_THE_DEAD) if revives is None else revives
    for member in game.world.party.active:
        if revives or member.current[HP] > 0:
            stats.heal(member)
    party.refresh_tags(game)


def stay_at_inn(game: Engine, price: int) -> bool:
    if game.world.money < price:
        return False
    game.world.money -= price
    game.note("inn", "the party stays at an inn, for {price}", price=price)
    heal_party(game)
    return True


def visit_shop(game: Engine, id: int) -> None:
    """Nobody is there to choose, so the party buys nothing, but stays at its inn if it can."""
    shops = game.data.party.shops
    shop = shops[id] if id < len(shops) else ShopData()
    game.note("shop", "shop {shop} is visited", shop=id)
    if shop.inn_price is not None and stay_at_inn(game, shop.inn_price):
        game.triggers.fire(Trigger.INN, shop.inn_script)
