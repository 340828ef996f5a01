"""What the party has, and the tags that follow it. Follow a change with `refresh_tags`."""

from itertools import chain, compress

from compat.data.party import CONSUMED, HP, NEVER_PARTED_WITH, ItemData
from compat.data.words import Bit, General
from compat.world import npcs, stats
from compat.world.state import ACTIVE_SLOTS, Member, World

_MOST_SLOTS = 600
_BY_KIND, _BY_USE, _BY_NAME, _BY_ID = range(4)


def slot_count(world: World) -> int:
    last = world.general[General.LAST_INVENTORY_SLOT]
    return min((last + 3) // 3 * 3, _MOST_SLOTS) if last > 0 else _MOST_SLOTS


def stack_size(world: World, item: int) -> int:
    return world.data.party.item(item).stack_size or world.general[General.STACK_SIZE]


def count_of(world: World, item: int) -> int:
    world.meter.charge(len(world.party.inventory))
    return sum(count for id, count in world.party.inventory.values() if id == item)


def set_money(world: World, amount: int) -> None:
    if change := amount - world.money:
        world.money = amount
        template = (
            f"the party {'gets' if change > 0 else 'loses'} {{change}} money, and has {{money}}"
        )
        world.note("money", template, change=abs(change), money=amount)


def name_of_item(world: World, item: int) -> str:
    name = world.data.party.item(item).name.strip()
    return f"item {item} ({name})" if name else f"item {item}"


def _note_items(world: World, item: int, change: int) -> None:
    if change:
        template = f"the party {'gets' if change > 0 else 'loses'} {{count}} of {{name}}"
        world.note("item", template, item=item, name=name_of_item(world, item), count=abs(change))


def fill_slot(world: World, slot: int, item: int, count: int) -> None:
    """With a count of 0 it is empty."""
    inventory = world.party.inventory
    old, had = inventory.get(slot, (item, 0))
    if count:
        inventory[slot] = item, count
    else:
        inventory.pop(slot, None)
    _note_items(world, old, count - had if old == item else -had)
    _note_items(world, item, 0 if old == item else count)


def give(world: World, item: int, count: int = 1) -> None:
    """Whatever there is no room for is lost."""
    inventory, size = world.party.inventory, stack_size(world, item)
    world.meter.charge(
        50 + 2 * len(inventory) + 8 * min(max(count, 0) // max(size, 1), _MOST_SLOTS)
    )
    begun = [slot for slot in sorted(inventory) if inventory[slot][0] == item]
    empty = (slot for slot in range(slot_count(world)) if slot not in inventory)
    left = count
    for slot in chain(begun, empty):
        if left <= 0:
            break
        held = inventory.get(slot, (item, 0))[1]
        inventory[slot] = item, max(held, min(held + left, size))
        left -= inventory[slot][1] - held
    _note_items(world, item, count - left)


def take(world: World, item: int, count: int = 1) -> None:
    inventory = world.party.inventory
    world.meter.charge(30 + 2 * len(inventory))
    left = count
    for slot, (id, held) in sorted(inventory.items()):
        if id == item and left > 0:
            inventory[slot] = item, held - left
            if held <= left:
                del inventory[slot]
            left = max(left - held, 0)
    _note_items(world, item, left - count)


def sort_inventory(world: World) -> None:
    """Close up the gaps, and put the stacks in the game's own order."""
    inventory, order, count = (
        world.party.inventory,
        world.general[General.ITEM_ORDER],
        slot_count(world),
    )
    world.meter.pay(20 * len(inventory))

    def key(stack: tuple[int, int]) -> tuple[str, int]:
        item = world.data.party.item(stack[0])
        if order == _BY_NAME:
            return item.name.ljust(8), stack[1]
        return "", stack[0] if order == _BY_ID else _rank(item, order)

    stacks = [inventory.pop(slot) for slot in sorted(inventory) if slot < count]
    inventory.update(enumerate(sorted(stacks, key=key)))


def _rank(item: ItemData, order: int) -> int:
    if order == _BY_USE:
        return -2 * bool(item.teaches or item.attack or item.box) - (item.battle_attack > 0)
    uses = [item.battle_attack, item.attack, item.box, item.teaches, item.slots, True]
    kind = next(at for at, use in enumerate(uses) if use)
    first_slot = (item.slots & -item.slots).bit_length() - 1 if kind == 4 else 0
    lasting = {NEVER_PARTED_WITH: 0, CONSUMED: 1}.get(item.lasting, 2)
    return 10 * kind + first_slot + lasting if order == _BY_KIND else 0


def equip(world: World, member: Member, slot: int, item: int) -> None:
    """-1 takes off what is there. A hero's default weapon never goes into the inventory."""
    own = member.default_weapon if slot == 0 else -1
    if member.equipment[slot] not in (own, -1):
        give(world, member.equipment[slot])
    if member.equipment[slot] >= 0:
        # For a moment it has neither, which can cost it HP and MP.
        member.equipment[slot] = -1
        stats.settle(world, member)
    member.equipment[slot] = own if item < 0 else item
    if item not in (own, -1):
        take(world, item)
    stats.settle(world, member)


def heal_party(world: World, revives: bool | None = None) -> None:
    revives = not world.bit(Bit.INNS_LEAVE_THE_DEAD) if revives is None else revives
    for member in world.party.active:
        if revives or member.current[HP] > 0:
            stats.heal(member)
    refresh_tags(world)


def is_defeated(world: World) -> bool:
    """Outside a battle, a hero who has no HP to lose is never dead."""
    return all(each.current[HP] <= 0 < each.maximum[HP] for each in world.party.active)


def refresh_tags(world: World) -> None:
    """Set the tags that follow heroes and items, and update whatever follows tags."""
    set_hero_tags(world)
    set_item_tags(world)
    follow_tags(world)


def follow_tags(world: World) -> None:
    """Show, hide and disable the NPCs and menu items that depend on tags."""
    npcs.refresh_visibility(world)
    world.menus.review(world)


def set_hero_tags(world: World) -> None:
    data, party = world.data.party, world.party
    if not data.hero_tags:
        return
    world.meter.charge(5 * len(data.hero_tags) + 50 * len(party.members))
    on: set[int] = set()
    front = [member.id for member in party.active[:1]]
    for slot, member in enumerate(party.slots):
        if member:
            hero = data.hero(member.id)
            facts = True, member.current[HP] > 0, member.id in front, slot < ACTIVE_SLOTS
            on.update(compress(hero.tags, facts))
            on.update(tag for tag, low, high in hero.level_tags if low <= member.level <= high)
    for tag in data.hero_tags:
        world.set_tag(tag, tag in on)


def set_item_tags(world: World) -> None:
    data, party = world.data.party, world.party
    if not data.item_tags:
        return
    world.meter.charge(5 * (len(party.inventory) + len(data.item_tags)) + 50 * len(party.members))
    on = {tag for item, _ in party.inventory.values() for tag in data.item(item).tags[:2]}
    for slot, member in enumerate(party.slots):
        for item in member.equipment if member else ():
            on.update(compress(data.item(item).tags, (True, False, True, slot < ACTIVE_SLOTS)))
    for tag in data.item_tags:
        world.set_tag(tag, tag in on)
