import pytest

from compat.data.party import HeroData, ItemData, Spell
from tests.world.support import check

WORLD = """
tags = { 2 = "has ann", 3 = "ann leads", 4 = "has key" }
heroes.0 = { name = "Bob", hp = 5 }
heroes.1 = { name = "Ann", in-party-tag = "has ann", leader-tag = "ann leads" }
items.3 = { name = "Key", owned-tag = "has key" }
shops.0 = { inn = 7 }
"""

CASES = {
    "tags follow the party": """
        add hero(hero:Ann), assert(check tag(tag:has ann)), assert(not(check tag(tag:ann leads)))
        swap out hero(hero:Bob), assert(check tag(tag:ann leads)), assert(find hero(hero:Bob) == 40)
        delete hero by slot(1), assert(leader == hero:Bob), assert(not(check tag(tag:has ann)))""",
    "items stack, and tags follow them": """
        get item(item:Key, 150), assert(item count in slot(1) == 51), assert(check tag(4))
        delete item(item:Key, 100), assert(item in slot(0) == -1)
        delete item(item:Key, 100), assert(not(check tag(4)))""",
    "an inn heals those who can pay": """
        set hero stat(0, 0, 1), use shop(0), assert(get hero stat(0, 0) == 1)
        get money(10), use shop(0), assert(get hero stat(0, 0) == 5), assert(party money == 3)""",
    "names are filled in, also from a save": """
        save in slot(2), set hero name($0="Rob", 0)
        assert(string equal(expand string($1="${C0} ${H1}"), $2="Rob Ann"))
        assert(string equal(expand string($1="${P0}", 2), $2="Bob"))
        assert(string equal(expand string($1="${P0}", 3), $2="${P0}"))""",
    "each hero is hurt on stepping onto a harmful tile": """
        add hero(1), set harm tile damage(2), write pass block(1, 0, harmtile)
        walk hero(0, right, 1), wait for hero
        assert(get hero stat(0, 0) == 3), assert(get hero stat(1, 0) == 10)
        walk hero(0, right, 1), wait for hero, assert(get hero stat(1, 0) == 8)""",
}


@pytest.mark.parametrize("body", CASES.values(), ids=CASES)
def test_party(body):
    check(body, WORLD)


def test_levels_spells_and_equipment():
    def data(game):
        game.party.heroes = [HeroData(level=0, spells={0: Spell(5, 3), 1: Spell(6, 0)})]
        game.party.items = [ItemData(), ItemData(bonuses=(4, *[0] * 11))]

    body = """
        give experience(0, 30 + 41 + 1), assert(get hero level(0) == 2)
        assert(hero levelled(0) == 2), assert(experience to next level(0) == 53)
        assert(knows spell(0, 5)), assert(teach spell(0, 6) == -1), assert(not(teach spell(0, 7)))
        set hero level(0, 99), assert(get hero stat(0, 0) == 100)
        force equip(0, 1, 1), assert(get hero stat(0, 0, maximum stat) == 104)
        assert(gain hero stat(0, 0, 104) == 208), assert(get hero stat(0, 0) == 200)
        unequip(0, 1), assert(inventory(1) == 1), assert(check equipment(0, 1) == 0)"""
    check(body, data=data)
