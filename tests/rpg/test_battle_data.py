"""Attacks, formations, resistances, stock and palettes are read from games of any age."""

import struct

import pytest

from compat.data.attacks import ABOVE, BELOW, CUSTOM, Failure
from compat.data.party import CONSUMED, MP, Ware
from tests.commands.support import read_rpg
from tests.rpg.games import HEADER, reload, wide, words

SIZES = words(13, {0: 632, 1: 84, 2: 32, 7: 126, 10: 858, 11: 744, 12: 480, 4: 800, 8: 422, 9: 38})
NEW = {"binsize.bin": SIZES, "menus.bin": b"", "menuitem.bin": b""}
OLD = NEW | {"fixbits.bin": b""}


def real(at, number):
    return dict(enumerate(struct.unpack("<2h", struct.pack("<f", number)), at))


def test_an_attack_spans_two_lumps():
    record = {3: 4, 5: CUSTOM, 11: 9, 20: 1 | 1 << 6, 21: 1 << 5 | 1 << 13, 23: 1 << 12, 70: 1}
    record |= {73: 1, 74: 65, 124: ABOVE, 337: 7, 355: 99} | real(125, 2) | real(329, 0.5)
    data = words(356, record)
    lumps = {"game.dt6": bytes(80) + data[:80], "attack.bin": bytes(632) + data[80:]}
    new, old = (read_rpg(each | lumps).party.attacks[1] for each in (NEW, OLD))
    assert (new.targets, new.stat, new.extra_damage, new.cures) == (4, MP, 9, True)
    assert (new.description, new.extra, new.elements) == ("A", [0, 0, 99], {1, 16})
    assert (new.weights, new.randomness, new.failures[1]) == ((0.5, 0), 7, Failure(ABOVE, 2))
    assert (old.weights, old.randomness) == ((1, 1), 20)
    assert [each.test for each in old.failures] == [BELOW, *[0] * 7, ABOVE, *[0] * 7]
    ancient = read_rpg(OLD | lumps | {"game.gen": HEADER + words(500, {95: 3})}).party.attacks[1]
    assert (ancient.stat, ancient.cures, ancient.failures[0].test) == (MP, True, 0)


def test_resistances_were_once_bits():
    lumps = {
        "game.itm": words(240, {70: 1 | 1 << 9, 71: 1} | real(82, 3)),
        "game.dt1": words(372, {74: 2, 75: 1 << 8} | real(239, 4)),
        "game.dt0": words(429, {240: 4} | real(301, 5)),
        "heroes.reld": reload(("heroes", None)),
    }
    new, old = (read_rpg(each | lumps).party for each in (NEW, OLD))
    assert [it[0].resistances[0] for it in (new.items, new.enemies, new.heroes)] == [3, 4, 5]
    assert old.items[0].resistances[:3] == pytest.approx([-2, 0.12, 1])
    assert old.enemies[0].resistances[:10] == pytest.approx([1, 2, *[1] * 6, 1.8, 1])
    assert old.heroes[0].resistances[:4] == (1, 1, 2, 1)
    assert (list(new.heroes[0].hand), list(old.heroes[0].hand)) == ([0] * 4, [24, 0, -20, 0])


@pytest.mark.parametrize(("offered", "uses"), [(1, True), (0, False)])
def test_a_hero_uses_level_mp_if_its_battle_menu_offers_such_a_list(offered, uses):
    hero = (
        *("hero", 0, ("default_auto_battle", 1)),
        ("appearance", None, ("battle", None, ("hand_b", None, ("y", 7)))),
        ("elements", None, ("element", 2, ("damage", 3))),
        ("spell_lists", None, ("list", 1, ("name", b"Magic"), ("use_lmp",))),
        ("battle_menus", None, ("menu", None, ("kind", None, ("spells", offered)))),
    )
    read = read_rpg({"heroes.reld": reload(("heroes", None, hero))}).party.heroes[0]
    assert (read.uses_level_mp, read.fights_by_itself) == (uses, True)
    assert (read.hand, read.resistances[:4]) == ([0, 0, 0, 7], [1, 1, 3, 1])


def test_items_shops_and_formations():
    stock = [{19: -1}, {17: 1, 19: 2, 20: -5}, {19: 0}, {19: 1}]
    lumps = {
        "game.itm": words(240, {46: 30, 47: 2, 48: 3, 50: 4, 51: -6, 52: 7, 53: 8, 73: 1}),
        "game.sho": bytes(40) + words(20, wide("Inn") | {16: 2}),
        "game.stf": bytes(84 * 50) + b"".join(words(42, each) for each in stock),
        "game.for": words(40, {4: 3, 33: 9}),
    }
    party = read_rpg(NEW | lumps).party
    item = party.items[0]
    assert (item.value, item.battle_attack, item.weapon_attack, item.teaches) == (30, 2, 3, 4)
    assert (item.attack, item.box, item.lasting) == (0, 6, CONSUMED)
    assert (item.weapon_picture, item.weapon_palette) == (7, 8)
    in_stock = [[each[:6] for each in shop.wares if each.stock] for shop in party.shops]
    assert in_stock == [[], [Ware(False)[:6], Ware(True, tag=-5)[:6]]]
    assert party.formation(0)[4:34:29] == [3, 9]


def test_a_palette_takes_its_interface_colours_from_the_newest_lump_that_has_them():
    chosen = (
        "uicolors",
        None,
        ("forpalette", 1, ("uilook", 5, ("col", 77)), ("boxlook", 1, ("edgecol", 9))),
    )
    colours = bytes(3) + b"\xff\0\0" + b"\1\1\1" * 254
    data = read_rpg(
        NEW
        | {"palettes.bin": words(2, {0: 4, 1: 768}) + colours + bytes(768)}
        | {
            "uicolors.bin": words(63, {5: 66, 20: 8, 49: 2}),
            "general.reld": reload(("", None, chosen)),
        }
    )
    first, second = data.palette(0), data.palette(1)
    assert (data.general[79], first.colours[:3], second.colours[1]) == (
        1,
        [0, 0xFF0000, 0x10101],
        0,
    )
    # A special item's is a copy, death's is the nearest to red, and a shadow's cannot be 0.
    assert [first.interface[each] for each in (5, 18, 45, 17)] == [66, 66, 1, 2]
    assert second.interface[18] == 77
    assert [data.slices.box_styles(each)[1] for each in range(3)] == [
        (8, 0, 2),
        (0, 9, 0),
        (34, 44, 0),
    ]


def test_the_oldest_palette_has_six_bits_for_each_part():
    palette = read_rpg({"game.mas": HEADER + words(768, {3: 63, 5: 1})}).palette(0)
    assert (palette.colours[1], palette.interface[1]) == (0xFF0007, 7)
