"""Heroes' stats, levels and spells, and the data of enemies."""

from compat.base.arithmetic import clamp, wrap
from compat.base.errors import in_range
from compat.commands.declare import command
from compat.commands.party import hero_in, in_slot, near_slot
from compat.commands.strings import peek_string, set_string
from compat.core.state import Core
from compat.data.party import ENEMY_WORDS, HP, LIST_LENGTH, SPELL_LISTS, STATS
from compat.data.words import Bit, General
from compat.world import party, stats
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
    if total >= 0:
        before, member.level, member.experience = member.level, 0, 0
        stats.give_experience(world, member, total)
        member.levels_gained = wrap(member.level - before)
        stats.grow(world, member, bool(forgets))
        _heroes_changed(world)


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


def _openings(world: World, member: Member, spell: int, level: int) -> list[int]:
    spells = world.data.party.hero(member.id).spells.items()
    return [at for at, each in spells if each == (spell, level) and not member.spells.get(at)]


@command(127)
def teach_spell(world: World, slot: int, spell: int) -> bool:
    member = near_slot(world, slot)
    places = _openings(world, member, spell, 0)
    member.spells |= dict.fromkeys(places, spell)
    return bool(places)


@command(132)
def can_learn_spell(world: World, slot: int, spell: int, level: int) -> bool:
    return bool(_openings(world, hero_in(world, clamp(slot, 0, SLOTS - 1)), spell, level))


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


@command(468)
def read_attack_name(core: Core, world: World, string: int, spell: int) -> bool:
    names = world.data.party.attack_names
    set_string(core, string, names[in_range(spell, 1, len(names), "attack") - 1])
    return True


# Enemies


def _enemy(world: World, id: int) -> int:
    return in_range(id, 0, world.general[General.LAST_ENEMY], "enemy")


def _word(world: World, id: int, word: int) -> tuple[int, int]:
    return _enemy(world, id), in_range(word, 0, ENEMY_WORDS - 1, "word of enemy data")


@command(230)
def read_enemy_data(world: World, id: int, word: int) -> int:
    key = _word(world, id, word)
    return world.enemy_words.get(key, world.data.party.enemy(id).words[word])


@command(231)
def write_enemy_data(world: World, id: int, word: int, value: int) -> None:
    world.enemy_words[_word(world, id, word)] = clamp(value, -32768, 32767)


@command(737)
def reset_enemy_data(world: World, id: int, word: int) -> None:
    world.enemy_words.pop(_word(world, id, word), None)


@command(712)
def get_enemy_name(core: Core, world: World, id: int, string: int) -> None:
    set_string(core, string, "")
    name = world.data.party.enemy(_enemy(world, id)).name
    set_string(core, string, world.enemy_names.get(id, name))


@command(713)
def set_enemy_name(core: Core, world: World, id: int, string: int) -> None:
    world.enemy_names[_enemy(world, id)] = peek_string(core, string)[:16]


@command(738)
def reset_enemy_name(world: World, id: int) -> None:
    world.enemy_names.pop(_enemy(world, id), None)
