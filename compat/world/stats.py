"""A hero's stats, levels and spells."""

from compat.base.arithmetic import wrap
from compat.data.party import HP, MP, STATS, HeroData
from compat.data.words import Bit, General
from compat.world.state import Member, World

_MOST_FOR_A_LEVEL = 1_000_000
# Nothing that is worked out level by level needs to go further than this.
_FARTHEST_LEVEL = 10_000
_RECOMPUTING_COST = 300


def begin(world: World, member: Member) -> None:
    hero = world.data.party.hero(member.id)
    member.base = [at_level(hero, stat, member.level) for stat in range(STATS)]
    recompute(world, member)
    member.current, member.level_mp = list(member.maximum), full_level_mp(member.level)
    learn(world, member, forgets=False)
    member.just_learnt = []


def at_level(hero: HeroData, stat: int, level: int) -> int:
    first, last = hero.first_stats[stat], hero.last_stats[stat]
    growth = (0.8 + level / 50) * level * ((last - first) / 275.222)
    return wrap(round(growth + first + 0.1)) if level >= 0 else 0


def recompute(world: World, member: Member) -> None:
    """Work out the maximums from the bases, the equipment and the caps."""
    world.meter.charge(_RECOMPUTING_COST)
    worn = [world.data.party.item(item) for item in member.equipment]
    for stat in range(STATS):
        value = wrap(member.base[stat] + sum(item.bonuses[stat] for item in worn))
        cap = world.general[General.STAT_CAP + stat]
        member.maximum[stat] = min(value, cap) if cap > 0 else value
        if world.bit(Bit.NO_NEGATIVE_STATS):
            member.maximum[stat] = max(member.maximum[stat], 0)
            member.current[stat] = max(member.current[stat], 0)


def settle(world: World, member: Member) -> None:
    recompute(world, member)
    member.current[:2] = map(min, member.current[:2], member.maximum)
    member.current[2:] = member.maximum[2:]


def heal(member: Member) -> None:
    member.current[:2], member.level_mp = member.maximum[:2], full_level_mp(member.level)


def full_level_mp(level: int) -> list[int]:
    # Points are dealt to the first level, then the first two, and so on to all eight: 36 a round.
    rounds, rest = divmod(max(min(level, _FARTHEST_LEVEL) + 1, 0), 36)
    points, next, turn = [rounds * (8 - each) for each in range(8)], 0, 0
    for _ in range(rest):
        points[next] += 1
        next, turn = (0, (turn + 1) % len(points)) if next == turn else (next + 1, turn)
    return points


def level_costs(level: int, curve: float) -> list[int]:
    """The experience that each level takes, from the first to this one."""
    costs = [30] if level > 0 else []
    while len(costs) < min(level, _FARTHEST_LEVEL):
        costs.append(min(round(costs[-1] * (1 + curve) + 5), _MOST_FOR_A_LEVEL))
    return costs


def costs_for(world: World, member: Member, level: int) -> list[int]:
    world.meter.charge(10 + 5 * min(level, _FARTHEST_LEVEL))
    return level_costs(level, world.data.party.hero(member.id).experience_curve)


def next_cost(world: World, member: Member) -> int:
    return sum(costs_for(world, member, member.level + 1)[-1:])


def give_experience(world: World, member: Member, amount: int) -> None:
    """Follow this with `grow`."""
    general = world.general
    cap = min(general[General.LEVEL_CAP], general[General.LAST_LEVEL], _FARTHEST_LEVEL)
    member.levels_gained = 0
    if member.level < cap:
        member.experience = wrap(member.experience + amount)
        for cost in costs_for(world, member, cap)[max(member.level, 0) :]:
            if member.experience < cost:
                return
            member.experience -= cost
            member.level, member.levels_gained = member.level + 1, member.levels_gained + 1
        member.experience = 0


def grow(world: World, member: Member, forgets: bool) -> None:
    """Bring stats and spells into line with the levels just gained or lost."""
    member.just_learnt = []
    if not member.levels_gained:
        return
    hero, before = world.data.party.hero(member.id), member.level - member.levels_gained
    worn = member.equipment if world.bit(Bit.LEVELS_ADD_BONUSES) else []
    for stat in range(STATS):
        gain = at_level(hero, stat, member.level) - at_level(hero, stat, before)
        gain += member.levels_gained * sum(world.data.party.item(it).bonuses[stat] for it in worn)
        member.base[stat] = wrap(member.base[stat] + gain)
    recompute(world, member)
    if not world.bit(Bit.LEVELS_LEAVE_HP):
        member.current[HP] = member.maximum[HP]
    if not world.bit(Bit.LEVELS_LEAVE_MP):
        member.current[MP], member.level_mp = member.maximum[MP], full_level_mp(member.level)
    member.current[2:] = member.maximum[2:]
    learn(world, member, forgets)


def openings(world: World, member: Member, spell: int, level: int) -> list[int]:
    """The empty places in which it would learn a spell at a level, plus one; 0 for by teaching."""
    spells = world.data.party.hero(member.id).spells
    world.meter.charge(len(spells))
    return [
        at for at, each in spells.items() if each == (spell, level) and not member.spells.get(at)
    ]


def teach(world: World, member: Member, spell: int) -> bool:
    places = openings(world, member, spell, 0)
    member.spells |= dict.fromkeys(places, spell)
    return bool(places)


def learn(world: World, member: Member, forgets: bool) -> None:
    """Give it the spells of its level."""
    spells, member.just_learnt = world.data.party.hero(member.id).spells, []
    world.meter.charge(3 * len(spells))
    for place, (attack, level) in sorted(spells.items()):
        known = member.spells.get(place, 0)
        if not known and 0 < level <= member.level + 1:
            member.spells[place] = attack
            member.just_learnt.append(attack)
        elif forgets and known == attack and level > member.level + 1:
            del member.spells[place]
