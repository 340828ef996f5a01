"""Heroes joining, leaving and changing places, and the party's visits to inns and shops."""

from compat.base.arithmetic import wrap
from compat.core.state import Core
from compat.data.words import General
from compat.rules import screens
from compat.rules.triggers import Trigger, Triggers
from compat.world import stats, walkabouts
from compat.world.party import give, heal_party, refresh_tags, set_money
from compat.world.state import ACTIVE_SLOTS, SLOTS, Member, Party, World


def add_hero(world: World, triggers: Triggers, id: int, level: int = -1) -> int:
    """Return the hero's slot, or -1 if there is no room."""
    party, data = world.party, world.data.party.hero(id)
    if len(party.members) >= SLOTS:
        return -1
    levels = [member.level for member in party.active]
    party.joined += 1
    member = Member(id, party.joined, data.name, False, list(data.pictures), list(data.palettes))
    level = data.level if level < 0 else level
    member.level = level if level >= 0 else round(sum(levels) / max(len(levels), 1))
    member.equipment[0] = member.default_weapon = data.weapon
    stats.begin(world, member)
    slot = party.find(-1)[0]
    party.slots[slot] = member
    if party.joined > 1:
        _note(world, member, "joins the party")
    walkabouts.party_changed(world)
    refresh_tags(world)
    triggers.fire(Trigger.ADD_HERO, world.general[General.ADD_HERO_SCRIPT], slot, id, 0)
    return slot


def _note(world: World, member: Member, deed: str, **details: int) -> None:
    who = f"hero {member.id} ({member.name})" if member.name else f"hero {member.id}"
    world.note("party", f"{{who}} {deed}", who=who, hero=member.id, **details)


def remove_hero(world: World, triggers: Triggers, slot: int) -> None:
    party = world.party
    if member := party.slots[slot]:
        script = world.general[General.REMOVE_HERO_SCRIPT]
        triggers.fire(Trigger.REMOVE_HERO, script, slot, member.id)
        party.slots[slot] = None
        _note(world, member, "leaves the party")
        walkabouts.party_changed(world)
        _keep_someone_active(world, triggers)
        refresh_tags(world)


def swap(world: World, triggers: Triggers, one: int, other: int) -> None:
    slots, script = world.party.slots, world.general[General.MOVE_HERO_SCRIPT]
    if one != other:
        slots[one], slots[other] = slots[other], slots[one]
        walkabouts.heroes_swapped(world, one, other)
        refresh_tags(world)
        for now, before in ((one, other), (other, one)):
            if member := slots[now]:
                _note(world, member, "moves to slot {slot}", slot=now)
                triggers.fire(Trigger.MOVE_HERO, script, now, before)


def swap_in(world: World, triggers: Triggers, slot: int) -> None:
    if (free := min(world.party.find(-1), default=SLOTS)) < ACTIVE_SLOTS:
        swap(world, triggers, slot, free)


def swap_out(world: World, triggers: Triggers, slot: int) -> None:
    if (free := max(world.party.find(-1), default=0)) >= ACTIVE_SLOTS:
        swap(world, triggers, slot, free)
        _keep_someone_active(world, triggers)


def _keep_someone_active(world: World, triggers: Triggers) -> None:
    party = world.party
    if party.members and not party.active:
        swap(world, triggers, party.slots.index(party.members[0]), 0)


def restore(world: World, triggers: Triggers, saved: Party) -> None:
    world.party = saved
    walkabouts.party_changed(world)
    for slot, member in enumerate(saved.slots):
        if member:
            script = world.general[General.ADD_HERO_SCRIPT]
            triggers.fire(Trigger.ADD_HERO, script, slot, member.id, 1)


def change_by_box(
    core: Core, world: World, triggers: Triggers, add: int, bring: int, unlock: int
) -> None:
    """Each is a hero plus one, or the negative of that to do the opposite."""
    party = world.party

    def slots_of(number: int) -> list[int]:
        id = abs(number) - 1
        if not (slots := party.find(id)):
            core.warn(f"a text box names hero {id}, who is not in the party")
        return slots

    if add > 0:
        add_hero(world, triggers, add - 1)
    elif add and not party.can_spare_one:
        core.warn(f"a text box cannot remove hero {-add - 1}: the party has only one")
    elif add and (found := slots_of(add)):
        remove_hero(world, triggers, found[0])
    if bring and (found := slots_of(bring)):
        swap_in(world, triggers, found[-1]) if bring > 0 else swap_out(world, triggers, found[0])
    if unlock and (found := slots_of(unlock)) and (member := party.slots[found[0]]):
        member.locked = unlock < 0
    refresh_tags(world)


def stay_at_inn(core: Core, world: World, price: int) -> bool:
    if world.money < price:
        refresh_tags(world)
        return False
    set_money(world, wrap(world.money - price))
    core.note("inn", "the party stays at an inn, for {price}", price=price)
    heal_party(world)
    return True


def visit_shop(core: Core, world: World, triggers: Triggers, id: int) -> None:
    """If the player's next steps buy nothing, the party stays at its inn if it can."""
    shop, inn = world.data.party.shop(id), True
    core.note("shop", "shop {shop} is visited", shop=id)
    while not core.ending and (step := screens.answer(core, "buy")):
        if (ware := screens.buy(core, world, id, step)) and ware.is_hero:
            add_hero(world, triggers, ware.number, ware.level)
        elif ware:
            give(world, ware.number)
        refresh_tags(world)
        inn = False
    if inn and shop.inn_price is not None and stay_at_inn(core, world, shop.inn_price):
        triggers.fire(Trigger.INN, shop.inn_script)
    refresh_tags(world)
