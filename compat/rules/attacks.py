"""Attacks and items that are used on heroes outside a battle, where they never miss."""

from collections.abc import Sequence
from typing import NamedTuple

from compat.base.arithmetic import HIGHEST, LOWEST, clamp, single, whole, wrap
from compat.core.state import Core
from compat.data import attacks as kinds
from compat.data.attacks import AttackData, Failure
from compat.data.party import ATTACK, CONSUMED, DEFENCE, HP, MAGIC, MP, STATS, WILL
from compat.data.words import Bit, General
from compat.world import elements, party, sounds, stats
from compat.world.state import Member, World

#: What each formula multiplies power and defence by.
_WEIGHTS = {
    kinds.NORMAL: (1, 0.5),
    kinds.BLUNT: (0.8, 0.1),
    kinds.SHARP: (1.3, 1),
    kinds.PURE: (1, 0),
}
_PERCENTAGES = (kinds.PERCENT_OF_MAXIMUM, kinds.PERCENT_OF_CURRENT)
#: The two sources of power that need more than looking up.
_MAGICAL, _RANDOM = 1, 4
#: After the stats come the registers of poison and the like, which are 0 outside a battle.
_REGISTERS = 4
_ALMOST_NOTHING = 0.000005
_MOST_POINTS = 32767
_ATTACK_COST = 300


class Attacker(NamedTuple):
    current: Sequence[int]
    maximum: Sequence[int]


def can_target(attack: AttackData, user: Member | None, target: Member) -> bool:
    if user and attack.targets == (kinds.OTHER_ALLY if user is target else kinds.SELF):
        return False
    if target.current[HP] > 0:
        return attack.targets not in kinds.ONLY_THE_DEAD
    return target.id >= 0 and attack.targets in kinds.ONLY_THE_DEAD + kinds.THE_DEAD_TOO


def use_attack(
    core: Core, world: World, attack: AttackData, user: Member | None, targets: Sequence[Member]
) -> None:
    """With no `user`, it has the average stats of the active party."""
    for target in targets:
        world.meter.charge(_ATTACK_COST)
        attacker = _average([user] if user else world.party.active)
        values = list(target.current)
        if attack.formula != kinds.NO_DAMAGE:
            hit = _hit(core, world, attack, attacker, target, len(targets))
            if hit is not None and attack.stat < STATS and not attack.only_shows_damage:
                values[attack.stat] = _left_after(world, attack, target, *hit)
        _keep(world, target, values)
        if attack.sound > 0:
            sounds.stop(world, attack.sound - 1)
            sounds.play(world, core.ticks, attack.sound - 1)
    world.checks_death = True
    party.refresh_tags(world)


def use_up(core: Core, world: World, id: int, slot: int | None) -> int | None:
    """Use an item, perhaps from a slot. Give the box that it shows, or 0; None if it is no use."""
    item = world.data.party.item(id)
    box = 0 if item.teaches else max(item.box, 0)
    is_used = bool(box) or _use_item(core, world, id)
    if is_used and slot is not None and item.lasting == CONSUMED:
        party.fill_slot(world, slot, id, world.party.inventory[slot][1] - 1)
    party.refresh_tags(world)
    return box if is_used else None


def _use_item(core: Core, world: World, id: int) -> bool:
    """Teach its spell or use its attack. Nobody is there to choose, so it takes the first hero."""
    item, active = world.data.party.item(id), world.party.active
    if item.teaches > 0:
        living = [each for each in active if each.current[HP] > 0]
        return bool(living) and stats.teach(world, living[0], item.teaches)
    if not 0 < item.attack <= len(world.data.party.attacks):
        return False
    attack = world.data.party.attacks[item.attack - 1]
    if targets := [each for each in active if can_target(attack, None, each)]:
        use_attack(core, world, attack, None, targets if attack.spreads else targets[:1])
    return bool(targets)


def _average(members: Sequence[Member]) -> Attacker:
    def mean(rows: list[list[int]]) -> list[int]:
        return [round(sum(row[stat] for row in rows) / (len(rows) or 1)) for stat in range(STATS)]

    return Attacker(mean([it.current for it in members]), mean([it.maximum for it in members]))


def _hit(
    core: Core, world: World, attack: AttackData, attacker: Attacker, target: Member, victims: int
) -> tuple[int, bool] | None:
    """How hard it hits, and whether the target absorbs it; None if it fails."""
    random = core.random
    # The engine rolls for aim and for dodging before it sees that the attack cannot miss.
    random.fraction(), random.fraction()
    power = (
        random.below(1000)
        if attack.source == _RANDOM
        else _power(attack, attacker, target, victims)
    )
    defence = target.current[WILL if attack.source == _MAGICAL else DEFENCE]
    if 0 < attack.defence <= STATS + _REGISTERS:
        defence = target.current[attack.defence - 1] if attack.defence <= STATS else 0
    weights = (
        attack.weights if attack.formula == kinds.CUSTOM else _WEIGHTS.get(attack.formula, (0, 0))
    )
    harm, shares = power * weights[0] - defence * weights[1], []
    failures = dict(enumerate(attack.failures))
    world.meter.charge(2 * len(failures))
    for element in range(elements.count(world)):
        failure = failures.get(element)
        if element in attack.elements or (failure and failure.test):
            share = elements.total_share(world, target, element)
            if failure and _fails(core, world, failure, share):
                return None
            if element in attack.elements:
                harm *= abs(share)
                shares.append(share)
    harm *= 1 + attack.extra_damage / 100
    force = whole(min(max(harm, LOWEST), HIGHEST))
    force = clamp(random.around(force, attack.randomness), LOWEST, HIGHEST)
    if attack.divides_damage:
        force = round(force / victims)
    if world.bit(Bit.IMMUNITY_STOPS_ALL) and any(abs(it) < _ALMOST_NOTHING for it in shares):
        force = 0
    elif force <= 0:
        force = int(not attack.can_do_nothing)
    return force, any(share <= -_ALMOST_NOTHING for share in shares)


def _power(attack: AttackData, attacker: Attacker, target: Member, victims: int) -> int:
    def lost(who: Attacker | Member, stat: int) -> int:
        return who.maximum[stat] - who.current[stat]

    own = attacker.current
    # In the editor's order. The five zeros are for damage that was done earlier in a battle.
    sources = [own[ATTACK], own[MAGIC], own[HP], lost(attacker, HP), 0, 100, *own, 0, 0, 0, 0, 0]
    sources += [*target.current, *attacker.maximum, *target.maximum, 100 * victims]
    sources += [lost(attacker, MP), lost(target, MP), lost(target, HP)]
    return sources[attack.source if 0 <= attack.source < len(sources) else 0]


def _fails(core: Core, world: World, failure: Failure, share: float) -> bool:
    test, limit = failure.test & kinds.COMPARISON, failure.share
    if failure.test & kinds.BY_CHANCE:
        share = single(core.random.fraction() * share)
    ignores_sign = test in (kinds.BELOW, kinds.AT_MOST) and world.bit(Bit.FAILURE_IGNORES_SIGN)
    if ignores_sign or failure.test & kinds.IGNORES_SIGN:
        share = abs(share)
    below, above = share < limit - _ALMOST_NOTHING, share > limit + _ALMOST_NOTHING
    outcomes = {
        kinds.BELOW: below,
        kinds.AT_MOST: not above,
        kinds.ABOVE: above,
        kinds.AT_LEAST: not below,
    }
    return outcomes.get(test, False)


def _left_after(world: World, attack: AttackData, target: Member, force: int, absorbs: bool) -> int:
    """What the hit leaves of the stat that it is aimed at."""
    most = target.maximum[attack.stat]
    before = most if attack.refills_first else target.current[attack.stat]
    is_capped = not attack.ignores_cap
    damage = -force if absorbs or attack.cures else force
    if attack.formula in _PERCENTAGES:
        base = most if attack.formula == kinds.PERCENT_OF_MAXIMUM else before
        part = base + wrap(attack.extra_damage * base) / 100
        if attack.percentage_is_damage:
            damage = whole(-part if attack.cures else part)
        else:
            damage, is_capped = whole(before - part), False
    if is_capped and attack.stops_at_limits:
        if damage > 0:
            damage = min(damage, before)
        elif before <= most:
            damage = max(damage, before - most)
    if is_capped and (cap := world.general[General.DAMAGE_CAP]) > 0:
        damage = clamp(damage, -cap, cap)
    after = clamp(before - damage, 0, _MOST_POINTS)
    return after if attack.can_overfill or attack.stat > MP else min(after, max(most, before))


def _keep(world: World, target: Member, values: list[int]) -> None:
    """Give a hero the stats that an attack left it with."""
    passing = STATS if world.bit(Bit.ATTACKS_LEAVE_MAXIMUMS) else MP + 1
    if passing < STATS:
        # A change to any but HP and MP is for good.
        for stat in range(passing, STATS):
            target.base[stat] = wrap(target.base[stat] + values[stat] - target.maximum[stat])
        stats.recompute(world, target)
        target.current[passing:] = target.maximum[passing:]
    for stat in range(passing):
        cap = world.general[General.STAT_CAP + stat]
        target.current[stat] = min(values[stat], cap) if cap > 0 else values[stat]
