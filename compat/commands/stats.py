"""Heroes' stats, levels and spells, and how they fight."""

from compat.base.arithmetic import clamp, single, whole, wrap
from compat.base.errors import in_range
from compat.commands.declare import command
from compat.commands.party import hero_in, in_slot, near_slot
from compat.commands.strings import set_string
from compat.core.state import Core
from compat.data.party import HP, LIST_LENGTH, SPELL_LISTS, STATS
from compat.data.words import Bit, General
from compat.world import elements, party, stats
from compat.world.state import ACTIVE_SLOTS, SLOTS, Member, World

_CURRENT, _MAXIMUM, _BASE = range(3)
#: One past the last stat. Its current value is the level, and its maximum the levels gained.
_LEVEL = STATS
_REGISTERS = [f"{name} register" for name in ("poison", "regen", "stun", "mute")]
_EVERYONE = _COUNT = -1


def _check(stat: int, kind: int) -> None:
    in_range(stat, 0, _LEVEL, "stat")
    in_range(kind, _CURRENT, _BASE, "kind of stat")


@command(64)
def get_hero_stat(world: World, slot: int, stat: int, kind: int) -> int:
    _check(stat, kind)
    member = near_slot(world, slot)
    if stat == _LEVEL:
        return (member.level, member.levels_gained, 0)[kind]
    return (member.current, member.maximum, member.base)[kind][stat]


def _heroes_changed(world: World) -> None:
    party.set_hero_tags(world)
    party.follow_tags(world)


@command(83)
def set_hero_stat(world: World, slot: int, stat: int, value: int = 1, kind: int = _CURRENT) -> None:
    _check(stat, kind)
    member = near_slot(world, slot)
    if stat == _LEVEL:
        member.level = value if kind == _CURRENT else member.level
        member.levels_gained = value if kind == _MAXIMUM else member.levels_gained
    elif kind == _CURRENT:
        member.current[stat] = value
        if stat == HP:
            _heroes_changed(world)
    elif kind == _MAXIMUM:
        member.base[stat] = wrap(member.base[stat] + value - member.maximum[stat])
        member.maximum[stat] = value
    else:
        member.base[stat] = value
        stats.recompute(world, member)


@command(749)
def get_stat_name(core: Core, world: World, string: int, stat: int) -> bool:
    names = dict(enumerate(world.data.party.stat_names)) | dict(enumerate(_REGISTERS, STATS))
    set_string(core, string, names.get(stat, ""))
    return 0 <= stat < STATS + len(_REGISTERS)


@command(545)
def get_hero_stat_cap(world: World, stat: int) -> int:
    return world.general[General.STAT_CAP + in_range(stat, 0, STATS - 1, "stat")]


@command(546)
def set_hero_stat_cap(world: World, stat: int, cap: int) -> None:
    word = General.STAT_CAP + in_range(stat, 0, STATS - 1, "stat")
    world.general[word] = in_range(cap, 0, (1 << 31) - 1, "stat cap")
    for member in world.party.members:
        stats.settle(world, member)


@command(727)
def heal_party(world: World, revives: int = -2) -> None:
    party.heal_party(world, None if revives == -2 else bool(revives))


@command(287, cost=20)
def get_level_mp(world: World, slot: int, level: int, kind: int) -> int:
    member, full = in_slot(world, slot), in_range(kind, _CURRENT, _MAXIMUM, "kind of stat")
    points = stats.full_level_mp(member.level) if full else member.level_mp
    return points[in_range(level, 0, 7, "MP level")]


@command(288)
def set_level_mp(world: World, slot: int, level: int, points: int) -> None:
    in_slot(world, slot).level_mp[in_range(level, 0, 7, "MP level")] = points


# Levels


@command(183)
def set_hero_level(world: World, slot: int, level: int, forgets: int = True) -> None:
    member = in_slot(world, slot)
    if level >= 0:
        member.levels_gained, member.level, member.experience = wrap(level - member.level), level, 0
        stats.grow(world, member, bool(forgets))
        _heroes_changed(world)


@command(184)
def give_experience(world: World, slot: int = _EVERYONE, amount: int = 1) -> None:
    shares = (
        {each: _share(world, each) for each in range(SLOTS)} if slot == _EVERYONE else {slot: 1}
    )
    total = sum(shares.values())
    if total and not world.bit(Bit.UNDIVIDED_EXPERIENCE):
        amount = round(amount / total)
    for each, share in shares.items():
        if (member := in_slot(world, each)).id >= 0:
            stats.give_experience(world, member, round(share * amount))
            stats.grow(world, member, forgets=False)
    _heroes_changed(world)


def _share(world: World, slot: int) -> float:
    member = world.party.slots[slot]
    if not member or (member.current[HP] <= 0 and not world.bit(Bit.THE_DEAD_GAIN_EXPERIENCE)):
        return 0
    reserve = world.general[General.RESERVE_EXPERIENCE + member.locked] / 100
    return 1 if slot < ACTIVE_SLOTS else reserve


@command(272)
def set_experience(world: World, slot: int, total: int, forgets: int = True) -> None:
    member = in_slot(world, slot)
    if total < 0:
        return
    spent, member.experience = sum(stats.costs_for(world, member, member.level)), 0
    # To lose levels it climbs again from 0, and in the engine it gains their stats a second time.
    lost = member.level if total < spent else 0
    member.level -= lost
    stats.give_experience(world, member, total if lost else total - spent)
    stats.grow(world, member, bool(forgets))
    if lost:
        member.levels_gained, member.just_learnt = member.levels_gained - lost, []
    _heroes_changed(world)


@command(813)
def hero_base_stat_at_level(world: World, slot: int, stat: int, level: int) -> int:
    """Give what a hero's stat would be at a level, with no equipment and no other gains."""
    hero = world.data.party.hero(hero_in(world, slot).id)
    return stats.at_level(hero, in_range(stat, 0, STATS - 1, "stat"), level)


@command(185)
def hero_levelled(world: World, slot: int) -> int:
    return near_slot(world, slot).levels_gained


@command(269)
def total_experience(world: World, slot: int) -> int:
    member = in_slot(world, slot)
    return wrap(sum(stats.costs_for(world, member, member.level)) + member.experience)


@command(270, cost=20)
def experience_to_level(world: World, level: int, slot: int = -1) -> int:
    member = Member() if slot == -1 else hero_in(world, slot)
    return wrap(sum(stats.costs_for(world, member, level)))


@command(271)
def experience_to_next_level(world: World, slot: int) -> int:
    member = in_slot(world, slot)
    return wrap(stats.next_cost(world, member) - member.experience) if member.id >= 0 else 0


# Spells. Each is an attack's number plus one.


def _place(list: int, index: int) -> int | None:
    valid = 0 <= list < SPELL_LISTS and 0 <= index < LIST_LENGTH
    return list * LIST_LENGTH + index if valid else None


@command(127)
def teach_spell(world: World, slot: int, spell: int) -> int:
    # It gives the engine's own true, which is -1. Spell 0 is what every unplanned place takes.
    member = near_slot(world, slot)
    return -(stats.teach(world, member, spell) or (spell == 0 and member.id >= 0))


@command(132)
def can_learn_spell(world: World, slot: int, spell: int, level: int) -> bool:
    return bool(stats.openings(world, hero_in(world, clamp(slot, 0, SLOTS - 1)), spell, level))


@command(131)
def knows_spell(world: World, slot: int, spell: int) -> bool:
    return spell > 0 and spell in near_slot(world, slot).spells.values()


@command(128)
def forget_spell(world: World, slot: int, spell: int) -> bool:
    member, knew = near_slot(world, slot), knows_spell(world, slot, spell)
    member.spells = {at: each for at, each in member.spells.items() if each != spell}
    # Spell 0 matches any empty place.
    return knew or (spell == 0 and len(member.spells) < SPELL_LISTS * LIST_LENGTH)


@command(129)
def read_spell(world: World, slot: int, list: int, index: int) -> int:
    spells, place = in_slot(world, slot).spells, _place(list, index)
    return 0 if place is None else spells.get(place, 0)


@command(130)
def write_spell(world: World, slot: int, list: int, index: int, spell: int) -> None:
    member, place = in_slot(world, slot), _place(list, index)
    if place is not None and spell >= 0:
        member.spells[place] = spell


@command(469)
def spells_learned(world: World, slot: int, number: int) -> int:
    learnt = in_slot(world, slot).just_learnt
    return len(learnt) if number == _COUNT else learnt[number] if 0 <= number < len(learnt) else 0


@command(186)
def spells_learnt(world: World, slot: int, number: int) -> int:
    """The older form, which gives the attack itself."""
    return spells_learned(world, slot, number) - (0 <= number < spells_learned(world, slot, _COUNT))


@command(445)
def update_level_up_learning(world: World, slot: int, forgets: int = True) -> None:
    """Give a hero the spells of its level, and perhaps take away those of higher levels."""
    stats.learn(world, in_slot(world, slot), bool(forgets))


@command(741)
def hero_uses_level_mp(world: World, slot: int) -> bool:
    """Give whether a hero has a list of spells that are paid for with level MP."""
    return world.data.party.hero(in_slot(world, slot).id).uses_level_mp


# In battle


def check_element(world: World, element: int) -> int:
    return in_range(element, 0, elements.count(world) - 1, "element")


@command(497)
def set_hero_base_elemental_resist(
    world: World, slot: int = -1, element: int = 0, percent: int = 100
) -> None:
    """Set the percentage of an element's damage that a hero takes, before its equipment counts."""
    hero_in(world, slot).resistances[check_element(world, element)] = percent


@command(498, cost=15)
def hero_base_elemental_resist_as_int(world: World, slot: int = -1, element: int = 0) -> int:
    """Give the percentage of an element's damage that a hero takes, before its equipment counts."""
    share = elements.base_share(world, hero_in(world, slot), check_element(world, element))
    return whole(single(100 * share))


@command(499)
def hero_total_elemental_resist_as_int(world: World, slot: int = -1, element: int = 0) -> int:
    """Give the percentage of an element's damage that a hero takes, with its equipment."""
    share = elements.total_share(world, hero_in(world, slot), check_element(world, element))
    return whole(single(100 * share))


@command(729)
def get_hero_auto_battle(world: World, slot: int) -> bool:
    """Give whether a hero chooses its own attacks in battle."""
    member = hero_in(world, slot)
    usual = world.data.party.hero(member.id).fights_by_itself
    return usual if member.fights_by_itself is None else member.fights_by_itself


@command(728)
def set_hero_auto_battle(world: World, slot: int, on: int) -> None:
    """Set whether a hero chooses its own attacks in battle."""
    hero_in(world, slot).fights_by_itself = bool(on)


def _hand(axis: int, name: str) -> None:
    def index(frame: int) -> int:
        return 2 * in_range(frame, 0, 1, "frame of an attack") + axis

    @command(534 + axis, f"set hero hand {name}")
    def set(world: World, slot: int, frame: int, pixels: int) -> None:
        """Move the point at which a hero holds its weapon, in one frame of its attack."""
        in_slot(world, slot).hand[index(frame)] = pixels

    @command(536 + axis, f"get hero hand {name}", cost=10)
    def get(world: World, slot: int, frame: int) -> int:
        """Give where a hero holds its weapon, in one frame of its attack."""
        return in_slot(world, slot).hand.get(index(frame), get_default(world, slot, frame))

    @command(538 + axis, f"get default hero hand {name}")
    def get_default(world: World, slot: int, frame: int) -> int:
        """Give where the editor has a hero hold its weapon, in one frame of its attack."""
        return world.data.party.hero(in_slot(world, slot).id).hand[index(frame)]


_hand(0, "x")
_hand(1, "y")
