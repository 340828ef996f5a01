"""Attacks and items outside a battle, and how much of an element's damage a hero takes."""

import pytest

from compat.data import attacks
from compat.data.attacks import AttackData, Failure
from compat.data.party import CONSUMED, NO_RESISTANCES, EnemyData, HeroData, ItemData, Spell
from tests.commands.support import table_test
from tests.support import run, run_body

STATS = (50, 8, 20, 0, 6, 0, 12, 4, 0, 0, 0, 0)
PLAIN = AttackData(randomness=0)
HUNDRED = PLAIN._replace(formula=attacks.PURE, source=attacks.HUNDRED)
ATTACKS = {
    "hit": PLAIN._replace(description="It hurts", extra=(4, 5, 6), sound=1),
    "kill": HUNDRED,
    "cure": HUNDRED._replace(cures=True),
    "raise": HUNDRED._replace(cures=True, targets=attacks.ONLY_THE_DEAD[0]),
    "pray": HUNDRED._replace(cures=True, targets=attacks.SELF),
    "train": HUNDRED._replace(cures=True, stat=2),
    "burn": PLAIN._replace(elements=frozenset({1})),
    "singe": PLAIN._replace(failures=[Failure(attacks.BELOW, 1)]),
}


def furnish(game):
    party = game.party
    party.attack_names, party.attacks = list(ATTACKS), list(ATTACKS.values())
    game.constants |= {f"atk:{name}": number for number, name in enumerate(ATTACKS, 1)}
    spells = {0: Spell(2, 0), 1: Spell(3, 3)}
    party.heroes = [
        HeroData(level=0, first_stats=STATS, last_stats=STATS, spells=spells, hand=(1, 2, 3, 4)),
        HeroData(level=0, tags=(0, 5, 0, 0), fights_by_itself=True, uses_level_mp=True),
    ]
    party.items = [
        ItemData(),
        ItemData(attack=3, lasting=CONSUMED),
        ItemData(teaches=2, lasting=CONSUMED),
        ItemData(box=1),
        ItemData(attack=4, lasting=CONSUMED),
        ItemData(resistances=(2, 0.12, *NO_RESISTANCES[2:])),
    ]
    party.enemies = [EnemyData(resistances=(1.5, -0.05))]
    party.gather_tags()
    game.general[35] = 1


test_attacks = table_test(
    {
        "an attack has a name in two numberings, a description and extra data": """
            assert(get attack name(1, -1) == 1), assert(string equal(1, $0="hit"))
            assert(get attack name(1, 7) == 0), assert(get attack extra(atk:hit, 2) == 6)
            assert(get attack caption(1, atk:hit) == 1), assert(string equal(1, $0="It hurts"))
            get attack extra(atk:hit, 3)  # error
            get attack extra(9)  # error""",
        "the user's power meets half of the target's defence": """
            assert(map cure(atk:hit, 0, 0) == 1), assert(get hero stat(0, 0) == 50 -- 17)
            assert(sound is playing(0))
            assert(outside battle cure(atk:hit -- 1, 0) == 1), assert(get hero stat(0, 0) == 16)
            map cure(atk:hit, 41)  # error
            map cure(atk:hit, 0, -2)  # error""",
        "with no user, it has the party's average": """
            add hero(1), map cure(atk:hit, 0), assert(get hero stat(0, 0) == 50 -- 7)""",
        "only some attacks reach the dead, and tags follow": """
            add hero(1), map cure(atk:kill, 1), assert(not(check tag(5)))
            assert(map cure(atk:cure, 1) == 0), assert(map cure(atk:raise, 0) == 0)
            assert(map cure(atk:raise, 2) == 0), assert(map cure(atk:raise, 1) == 1)
            assert(get hero stat(1, 0) == 10), assert(check tag(5))""",
        "an attack on oneself cannot be aimed at another": """
            add hero(1), assert(map cure(atk:pray, 1, 0) == 0), assert(map cure(atk:pray, 1, 1))
            assert(map cure(atk:pray, 1))""",
        "a change to another stat is for good, unless a bit says not": """
            map cure(atk:train, 0), assert(get hero stat(0, 2, base stat) == 120)
            write preference bit(31), map cure(atk:train, 0), assert(get hero stat(0, 2) == 220)
            assert(get hero stat(0, 2, maximum stat) == 120)""",
        "an element multiplies the damage, heals, or makes it fail": """
            set hero base elemental resist(0, 1, 200), map cure(atk:burn, 0)
            assert(get hero stat(0, 0) == 16)
            set hero base elemental resist(0, 1, -100), map cure(atk:burn, 0)
            assert(get hero stat(0, 0) == 33)
            set hero base elemental resist(0, 1, 0), map cure(atk:burn, 0)
            write preference bit(26), map cure(atk:burn, 0), assert(get hero stat(0, 0) == 32)
            set hero base elemental resist(0, 0, 99), assert(map cure(atk:singe, 0))
            assert(get hero stat(0, 0) == 32)""",
        "resistances are merged by one of three formulas": """
            set hero base elemental resist(0, 0, 200), force equip(0, 2, 5), force equip(0, 3, 5)
            assert(hero base elemental resist as int(0, 0) == 200)
            assert(hero total elemental resist as int(0, 0) == 800)
            write general(88, 2), assert(hero total elemental resist as int(0, 0) == 400)
            write general(88, 0), assert(hero total elemental resist as int(0, 0) == 200)
            assert(hero total elemental resist as int(0, 1) == 12)
            hero total elemental resist as int(0, 16)  # error
            set hero base elemental resist(1, 0)  # error""",
        "an enemy has resistances": """
            assert(enemy elemental resist as int(0, 0) == 150)
            assert(enemy elemental resist as int(0, 1) == -5)""",
        "an item is used up only from a slot, and only if it was of use": """
            get item(1, 2), get item(4), set hero stat(0, 0, 1)
            assert(use item(1) == 1), assert(get hero stat(0, 0) == 50), assert(inventory(1) == 2)
            assert(use item in slot(0)), assert(use item in slot(0)), assert(item in slot(0) == -1)
            assert(use item in slot(0) == 0), assert(use item in slot(1) == 0)
            assert(inventory(4) == 1), assert(use item(0) == 0)
            use item(-1)  # error""",
        "an item teaches once, or shows a box": """
            assert(use item(2) == 1), assert(knows spell(0, 2)), assert(use item(2) == 0)
            assert(use item(3) == 1), assert(current text box == 1)""",
        "spells catch up with a level that was only written": """
            set hero stat(0, 12, 2), update level up learning(0), assert(knows spell(0, 3))
            assert(spells learned(0, get count) == 1), set hero stat(0, 12, 0)
            update level up learning(0, false), assert(knows spell(0, 3))
            update level up learning(0), assert(not(knows spell(0, 3)))""",
        "a hand is moved, and its default is not": """
            set hero hand x(0, 1, 9), set hero hand y(0, 0, -9)
            assert(get hero hand x(0, 1) == 9), assert(get hero hand y(0, 0) == -9)
            assert(get hero hand x(0, 0) == 1), assert(get default hero hand x(0, 1) == 3)
            assert(get default hero hand y(0, 0) == 2)
            get hero hand y(0, 2)  # error""",
        "a hero fights by itself, or with level MP": """
            add hero(1), assert(get hero auto battle(0) == 0), assert(get hero auto battle(1) == 1)
            set hero auto battle(1, false), assert(get hero auto battle(1) == 0)
            assert(hero uses level mp(0) == 0), assert(hero uses level mp(1) == 1)
            get hero auto battle(2)  # error""",
    },
    data=furnish,
)


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ({"formula": attacks.BLUNT}, 25),
        ({"formula": attacks.SHARP}, 20),
        ({"formula": attacks.CUSTOM, "weights": (0.5, 1)}, 36),
        ({"formula": attacks.NO_DAMAGE}, 40),
        ({"formula": attacks.PERCENT_OF_MAXIMUM, "extra_damage": -10}, 45),
        ({"formula": attacks.PERCENT_OF_CURRENT, "extra_damage": -10}, 36),
        (
            {"formula": attacks.PERCENT_OF_MAXIMUM, "extra_damage": -90, "percentage_is_damage": 1},
            35,
        ),
        ({"source": 1}, 30),
        ({"source": 3, "defence": 2}, 34),
        ({"source": 62, "formula": attacks.PURE, "cures": True}, 50),
        ({"extra_damage": -100}, 39),
        ({"extra_damage": -100, "can_do_nothing": True}, 40),
        ({"cures": True, "can_overfill": True}, 57),
        ({"cures": True, "can_overfill": True, "stops_at_limits": True}, 50),
        ({"refills_first": True}, 33),
        ({"only_shows_damage": True}, 40),
        ({"stat": 13}, 40),
        ({"formula": attacks.CUSTOM, "weights": (float("inf"), float("nan"))}, 39),
    ],
)
def test_what_an_attack_leaves_of_forty_out_of_fifty(changes, left):
    def data(game):
        furnish(game)
        game.party.attacks[0] = PLAIN._replace(**changes)

    body = "set hero stat(0, 0, 40), map cure(1, 0), trace value(get hero stat(0, 0))"
    assert run_body(body, data=data).traces == [f"get hero stat(0, 0) = {left}"]


@pytest.mark.parametrize(
    ("after", "dies"),
    [("noop", 1), ("set hero stat(0, 0, 1)", 0), ("set hero stat(0, 0, 0, maximum stat)", 0)],
)
def test_the_party_dies_if_nobody_is_standing_at_the_end_of_the_tick(after, dies):
    source = f"""plotscript, main (set death script(@dead), map cure(2, 0), {after})
        script, dead (trace value(7))"""
    assert run(source, data=furnish).timed == [(1, "7 = 7")] * dies


test_a_game_toml = table_test(
    {
        "an attack changes a stat by just so much": """
            map cure(atk:sting, 0), assert(get hero stat(0, 0) == 23)
            assert(get attack extra(atk:sting, 1) == 8), map cure(1, 0)
            assert(get hero stat(0, 0) == 23), map cure(atk:drain, 0)
            assert(get hero stat(0, 1) == 3)
            map cure(6, 0)  # error""",
        "an item can reach the whole party, and the dead": """
            add hero(1), set hero stat(0, 0, 1), set hero stat(1, 0, 0), get item(item:feast)
            assert(use item in slot(0)), assert(inventory(item:feast) == 0)
            assert(get hero stat(0, 0) == 4), assert(get hero stat(1, 0) == 3)""",
        "spells are taught or learnt": """
            assert(use item(item:scroll)), assert(knows spell(0, atk:sting))
            assert(not(knows spell(0, atk:drain))), set hero level(0, 1)
            assert(knows spell(0, atk:drain))""",
        "shops and formations have what they are given": """
            assert(is shop buy menu empty(0) == 0), assert(is shop hire menu empty(0) == 1)
            set tag(2, on), assert(is shop hire menu empty(0) == 0)
            assert(is shop buy menu empty(1) == 1), assert(formation slot enemy(2, 1) == 7)
            assert(formation slot enemy(1, 0) == -1), assert(get item value(item:feast) == 12)""",
    },
    """
    attacks.2 = { name = "sting", change = -7, extra = [0, 8] }
    attacks.4 = { name = "drain", change = -2, stat = "mp" }
    attacks.5 = { name = "mend", change = 3, whole-party = true, reaches-the-dead = true }
    heroes.0 = { hp = 30, mp = 5, spells = [{ attack = "sting" }, { attack = 4, level = 1 }] }
    items.1 = { name = "feast", attack = "mend", consumed = true, value = 12 }
    items.2 = { name = "scroll", teaches = "sting" }
    shops.0.stock = [{ item = "feast" }, { hero = 3, if = 2 }]
    formations.2.enemies = [0, 7]
    """,
)
