"""The commands for heroes, their stats and spells, items, money and enemies."""

from compat.data.attacks import AttackData
from compat.data.party import EnemyData, HeroData, ItemData, Spell
from tests.commands.support import table_test

WORLD = "shops.0.inn = 7"


def furnish(game):
    party = game.party
    stats = (20, 8, 5, *[0] * 9)
    # Bob has to be taught attack 0, and learns attacks 1 and 2 at levels 1 and 2.
    spells = {3: Spell(1, 0), 24: Spell(2, 2), 25: Spell(3, 3)}
    party.heroes = [
        HeroData("Bob", (1, 2, 3), (4, 5, 6), 0, first_stats=stats, spells=spells),
        HeroData("Ann", level=0, experience_curve=0.5),
        HeroData("Cat", level=0),
    ]
    party.items = [
        ItemData("Fists"),
        ItemData("Ring", "It gleams", stack_size=3, slots=0b01010, wearers=0b01, tags=(5, 0, 0, 0)),
        ItemData(
            "Sword",
            bonuses=(3, *[0] * 11),
            value=9,
            teaches=1,
            attack=2,
            box=3,
            battle_attack=4,
            weapon_attack=5,
            weapon_picture=6,
            weapon_palette=7,
        ),
    ]
    party.enemies = [EnemyData("Rat", range(100, 207))]
    party.attack_names, party.attacks = ["Poke", "Fire"], [AttackData()] * 2
    party.stat_names = ["Life", "Mana"]
    party.gather_tags()


test_heroes = table_test(
    {
        "a rank skips the empty slots": """
            assert(room in active party == 3), add hero(2), add hero(1), swap by position(1, 3)
            assert(room in active party == 1), assert(hero by slot(1) == -1)
            assert(hero by rank(1) == 1), assert(hero by rank(3) == -1), assert(find hero(2) == 3)
            assert(rank in caterpillar(2) == 2), assert(rank in caterpillar(7) == -1)""",
        "heroes come and go": """
            add hero(1), add hero(2), swap out hero(0), assert(leader == 1)
            assert(pick hero == 1), swap in hero(0), assert(leader == 0)
            delete hero(1), assert(find hero(1) == -1)
            delete hero by slot(2), assert(find hero(2) == -1)""",
        "a locked hero in the reserve has another share of experience": """
            write general(90, 0), write general(91, 100), add hero(1), swap out hero(1)
            lock hero(1), give experience(-1, 20), assert(total experience(40) == 10)
            unlock hero(1), give experience(-1, 8)
            assert(total experience(40) == 10), assert(total experience(0) == 18)""",
        "a hero has a name": """
            assert(get hero name(1, 0) == 1), assert(string equal(1, $0="Bob"))
            set hero name($1="Rob", 0), get hero name(2, 0), assert(string equal(1, 2))""",
        "each picture is set and put back alone": """
            set hero picture(0, 7), set hero picture(0, 8, inside battle)
            assert(get hero picture(0) == 7), reset hero picture(0)
            assert(get hero picture(0) == 2), assert(get hero picture(0, inside battle) == 8)
            reset hero picture(1)  # error""",
        "each palette is set and put back alone": """
            set hero palette(0, 9), set hero palette(0, -7, hero portrait)
            assert(get hero palette(0) == 9), reset hero palette(0)
            assert(get hero palette(0) == 5), assert(get hero palette(0, hero portrait) == -1)
            reset hero palette(0, 3)  # error""",
        "a cap holds a stat down, but not its base": """
            set hero stat cap(0, 12), assert(get hero stat cap(0) == 12)
            set hero stat cap(0, -1)  # error
            assert(get hero stat(0, 0) == 12), assert(get hero stat(0, 0, base stat) == 20)
            set hero stat cap(0, 0), assert(get hero stat(0, 0, maximum stat) == 20)
            assert(get hero stat(0, 0) == 12), get stat name(1, 1)
            assert(string equal(1, $0="Mana"))""",
        "healing is for the active party, and can leave the dead": """
            add hero(1), add hero(2), swap out hero(2), set hero stat(40, 0, 1)
            set hero stat(0, 0, 1), set hero stat(0, 1, 1), set hero stat(1, 0, 0)
            set level mp(0, 0, 0), heal party(false), assert(get level mp(0, 0) == 1)
            assert(get hero stat(0, 0) == 20), assert(get hero stat(0, 1) == 8)
            assert(get hero stat(1, 0) == 0), heal party, assert(get hero stat(1, 0) == 10)
            assert(get hero stat(40, 0) == 1)""",
        "level MP grows a step at a time": """
            set hero level(0, 3), set level mp(0, 1, 9), assert(get level mp(0, 1) == 9)
            assert(get level mp(0, 0, maximum stat) == 3)
            assert(get level mp(0, 1, maximum stat) == 1)
            set level mp(0, 8, 1)  # error""",
        "each level costs more, by the hero's own curve": """
            assert(experience to level(3) == 30 + 41 + 54)
            add hero(1), assert(experience to level(3, 1) == 30 + 50 + 80)
            assert(experience to level(3, 2) == 0)  # error""",
        "experience can be set, up or down": """
            set experience(0, 75), assert(get hero level(0) == 2), assert(hero levelled(0) == 2)
            assert(total experience(0) == 75), assert(experience to next level(0) == 50)
            set experience(0, 31), assert(get hero level(0) == 1), assert(hero levelled(0) == -1)
            assert(total experience(0) == 31), assert(not(knows spell(0, 3)))""",
        "losing levels by experience gains the stats of those that are left, as in the engine": """
            add hero(1), set hero level(1, 50), assert(get hero stat(1, 0, base stat) == 40)
            set experience(1, experience to level(10, 1)), assert(hero levelled(1) == -40)
            assert(get hero stat(1, 0, base stat) == 40 + 3), set experience(1, 0)
            assert(get hero stat(1, 0, base stat) == 43)
            assert(hero base stat at level(1, 0, 10) == 13)""",
        "with bit 9, each level adds the equipment's bonuses to the base": """
            force equip(0, 1, 2), set hero level(0, 4), b := get hero stat(0, 0, base stat)
            set hero level(0, 0), write preference bit(9, on), set hero level(0, 4)
            assert(get hero stat(0, 0, base stat) == b + 4 * 3)""",
        "a hero is moved and locked by its slot": """
            add hero(1), lock hero by slot(1), swap out hero by slot(1), assert(hero is locked(40))
            swap out hero by slot(40), unlock hero by slot(40), assert(hero by slot(40) == 1)
            swap in hero by slot(0), swap in hero by slot(40), assert(hero by slot(1) == 1)
            assert(hero is locked(1) == 0)
            lock hero by slot(2)  # error""",
        "a spell that must be taught goes in its own place": """
            assert(can learn spell(0, 1) == 1), assert(can learn spell(0, 2) == 0)
            assert(can learn spell(0, 2, 2) == 1), teach spell(0, 1)
            assert(read spell(0, 0, 3) == 1), assert(can learn spell(0, 1) == 0)
            assert(can learn spell(1, 1) == 0)  # error""",
        "a spell is forgotten wherever it was written": """
            write spell(0, 2, 5, 9), write spell(0, 3, 23, 9), write spell(0, 0, 24, 8)
            assert(read spell(0, 3, 23) == 9), assert(knows spell(0, 9) && not(knows spell(0, 8)))
            assert(forget spell(0, 9) == 1), assert(read spell(0, 2, 5) + read spell(0, 3, 23) == 0)
            assert(forget spell(0, 9) == 0)""",
        "the spells that a level brought are listed, in two numberings": """
            set hero level(0, 2), assert(spells learned(0, get count) == 2)
            assert(spells learned(0, 1) == 3), assert(spells learnt(0, 1) == 2)
            assert(spells learnt(0, get count) == 2), assert(spells learned(0, 2) == 0)""",
        "attacks are named from 1": """
            assert(read attack name(1, 2) == 1), assert(string equal(1, $0="Fire"))
            assert(read attack name(1, 0) == 0)  # error""",
        "an enemy's name is the first of its words": """
            set enemy name(0, $1="Bat"), assert(read enemy data(0, 0) == 3)
            write enemy data(0, 1, 67), get enemy name(0, 2), assert(string equal(2, $0="Cat"))
            reset enemy name(0), assert(read enemy data(0, 1) == 82)""",
        "an enemy is changed and put back": """
            write enemy data(0, 62, 5), write enemy data(0, 63, 6), reset enemy data(0, 62)
            assert(read enemy data(0, 62) == 162), assert(read enemy data(0, 63) == 6)
            set enemy name(0, $1="Big rat"), get enemy name(0, 2), assert(string equal(1, 2))
            reset enemy name(0), get enemy name(0, 2), assert(string equal(2, $0="Rat"))""",
    },
    WORLD,
    data=furnish,
)

test_belongings = table_test(
    {
        "money is paid only if there is enough": """
            set money(10), set money(-1), assert(pay money(11) == 0), assert(party money == 10)
            assert(pay money(4) == 1), get money(2), assert(party money == 8)
            use shop(0), assert(party money == 1), lose money(5), assert(party money == 0)""",
        "an item has a name, a description and a size of stack": """
            assert(get item name(1, 1) == 1), assert(string equal(1, $0="Ring"))
            assert(get item description(1, 1) == 1), assert(string equal(1, $0="It gleams"))
            assert(get item maximum stack size(1) == 3)
            assert(get item maximum stack size(2) == 99)""",
        "an item has a value, uses and a picture": """
            assert(get item value(2) == 9), assert(get item teach spell(2) == 1)
            assert(get item attack outside battle(2) == 2), assert(get item textbox(2) == 3)
            assert(get item attack in battle(2) == 4), assert(get item attack as weapon(2) == 5)
            assert(get item weapon pic(2) == 6), assert(get item weapon pal(2) == 7)
            assert(get item equip stat bonus(2, 0) == 3), assert(equippable in slot(1, 2) == 1)
            assert(equippable in slot(1, 3) == 0)
            equippable in slot(1, 0)  # error""",
        "the inventory is sorted by kind, name or id, or only closed up": """
            set item in slot(9, 2), set item in slot(5, 0), set item in slot(2, 1)
            write general(190, 4), sort inventory, assert(item in slot(0) + item in slot(2) == 3)
            write general(190, 0), sort inventory, assert(item in slot(0) -- item in slot(2) == 2)
            write general(190, 2), sort inventory, assert(item in slot(2) -- item in slot(0) == 2)
            write general(190, 1), sort inventory, assert(item in slot(0) -- item in slot(1) == 2)
            write general(190, 3), sort inventory
            assert(item in slot(2) -- item in slot(0) == 2)""",
        "an inn is stayed at if it can be paid for": """
            set money(10), set hero stat(0, 0, 1), assert(inn screen(11) == 0)
            assert(get hero stat(0, 0) == 1), assert(inn screen(4) == 1)
            assert(get hero stat(0, 0) == 20), assert(party money == 6)""",
        "changing equipment takes the old off first": """
            force equip(0, 2, 2), heal party, force equip(0, 2, 2)
            assert(get hero stat(0, 0) == 20), assert(get hero stat(0, 0, maximum stat) == 23)""",
        "an item put in a slot keeps the count, and the rest overflow": """
            set item in slot(4, 2), assert(item count in slot(4) == 1)
            set item count in slot(4, 5), set item in slot(4, 1), assert(check tag(5))
            assert(item count in slot(4) == 3), assert(item count in slot(0) == 2)
            set item in slot(4, -1), assert(item in slot(4) == -1), assert(inventory(1) == 2)""",
        "a count must fit its stack": """
            set item count in slot(0, 1)  # error
            get item(1, 3), delete item(1)
            set item count in slot(0, 4)  # error
            assert(inventory(1) == 2), set item count in slot(0, 0), assert(not(check tag(5)))""",
        "an item is worn in the last place that it fits, by those who can wear it": """
            add hero(1), assert(equip where(0, 1) == 4), assert(equip where(1, 1) == 0)
            force equip(0, 4, 1), assert(check equipment(0, 4) == 1)
            unequip(0, 4), assert(check equipment(0, 4) == -1), assert(inventory(1) == 1)""",
        "a default weapon that is in use is replaced, and goes to the inventory": """
            set default weapon(0, 2), assert(get default weapon(0) == 2)
            assert(check equipment(0, 1) == 2), assert(inventory(0) == 1)""",
        "another weapon stays in hand when the default changes": """
            force equip(0, 1, 1), set default weapon(0, 2), assert(check equipment(0, 1) == 1)
            assert(inventory(0) + inventory(1) == 0)
            unequip(0, 1), assert(check equipment(0, 1) == 2)""",
    },
    WORLD,
    data=furnish,
)
