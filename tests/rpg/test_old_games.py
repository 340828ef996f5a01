"""Games that the engine upgrades as it loads them, and scripts from older libraries."""

import pytest

from compat.data.maps import DOWN, DoorLink
from compat.data.words import Bit, General, MapSetting, read_bit
from compat.files.rpg.file import Fix
from tests.rpg.games import HEADER, read, reload, tiles, traced, wide, words
from tests.support import project_of, run_compiled

MAIN_MENU = """variable(item), main menu
    item := menu item by true slot(top menu, menu item count(top menu) -- 2)
    get menu item caption(item), trace(0)
    trace value(menu item count(top menu), get menu min chars(top menu), read general(81))"""


@pytest.mark.parametrize(
    ("lacks", "caption", "count"), [((), "Sound", 12), (("sfxdata.bin",), "Volume", 11)]
)
def test_a_game_from_before_menus_has_a_main_menu(lacks, caption, count):
    data = read({"sfxdata.bin": b""}, lacks=("menus.bin", "menuitem.bin", *lacks))
    shown, numbers = traced(data, MAIN_MENU)
    values = [int(each.split(" = ")[1]) for each in numbers.split(", ")]
    assert (shown, values) == (caption, [count, 14, count - 1])


def test_the_main_menu_has_its_items_although_the_lump_of_menus_is_empty():
    data = read({"menus.bin": b""})
    body = "main menu, trace value(menu item count(top menu))"
    assert traced(data, body) == ["menu item count(top menu) = 1"]


@pytest.mark.parametrize(("revision", "wraps"), [(None, True), (6472, True), (6473, False)])
def test_layers_wrap_in_games_from_before_maps_were_cropped(revision, wraps):
    document = reload(("", None, ("editor_version", None, ("branch_revision", revision))))
    changes = {"general.reld": document} if revision else {}
    assert read_bit(read(changes, unfixed=[Fix.CROPPED_MAPS]).general, 37) == wraps
    assert not read_bit(read(changes).general, 37)


@pytest.mark.parametrize(
    ("bit", "last", "on"),
    [(6, 3, False), (Bit.HARM_REACHES_ALL, 4, True), (Bit.BACKDROPS_COVER_SLICES, 17, True)],
)
def test_old_formats_have_bits_of_their_own(bit, last, on):
    old, new = (read(format=each, general={101: 1 << 6}).general for each in (last, last + 1))
    assert (read_bit(old, bit), read_bit(new, bit)) == (on, not on)


@pytest.mark.parametrize(
    ("fix", "word", "value"),
    [(Fix.DISSOLVES, 59, 0), (Fix.SHOP_SOUNDS, 181, 3), (Fix.SHOP_SOUNDS, 184, 4)],
)
def test_words_are_filled_in_once(fix, word, value):
    general = {173: 3, 174: 4, word: 9}
    assert read(general=general, unfixed=[fix]).general[word] == value
    assert read(general=general).general[word] == 9


def test_the_lumps_overrule_the_counts():
    changes = {"game.pt0": bytes(3 * 5120), "game.mxs": bytes(128_000), "game.dt6": bytes(400)}
    data = read(changes, general={General.LAST_MAP: 7, 26: 40})
    assert [data.general[word] for word in (General.LAST_MAP, 26, 100, 34)] == [1, 2, 2, 4]
    assert len(data.maps) == 2


def test_junk_in_old_map_records_is_cleared():
    changes = {"game.map": words(400, dict.fromkeys(range(20), 1))}
    assert read(changes, format=2).maps[0].settings[:20] == [1] * 4 + [0] * 16
    assert read(changes, format=3).maps[0].settings[:20] == [1] * 20


def test_junk_in_the_first_format_s_boxes_is_cleared():
    box = bytes(305) + words(21, {11: -1, 12: 0, 13: -1, 14: 50, 19: 1}) + b"\1" * 75
    old, new = (read({"game.say": box}, format=each).boxes[0] for each in (0, 1))
    assert (new.money, len(new.choices), new.music) == ((-1, (50,)), 2, 257)
    assert (old.money, old.choices, old.music) == ((0, (0,)), (), 0)
    assert (old.after, old.heroes) == (new.after, new.heroes)


def test_the_oldest_games_have_their_own_doors_and_a_blinking_tile():
    changes = {"game.dor": HEADER + words(6000, {1: 3, 101: 5, 201: 1})}
    data = read(changes | {"game.t00": tiles({(0, 0): 158})}, format=1)
    assert (data.maps[0].doors, data.maps[0].layers[0][0]) == ({1: (3, 4)}, 206)
    body = "variable(i), for (i, 1, 8) do (wait, append number(0, get tile animation offset(0)))"
    assert traced(data, f"{body}, trace(0)") == ["00011100"]


def test_a_game_from_1997_has_its_tilesets_among_the_general_words():
    data = read(format=0, general={1: 4, 2: 6})
    assert [each.settings[MapSetting.TILESET] for each in data.maps] == [4, 6]
    assert (data.general[1:3], data.maps[0].npcs[0].direction) == ([0, 0], DOWN)


def test_only_the_first_blank_door_link_counts():
    data = read({"game.d00": HEADER + bytes(2000)}, unfixed=[Fix.BLANK_DOOR_LINKS])
    assert data.maps[0].links == [DoorLink(0, 0, 0)]
    assert read(unfixed=[Fix.BLANK_DOOR_LINKS]).maps[0].links == [DoorLink(0, 1, 2)]


def test_heroes_from_before_portraits_have_none():
    changes = {"game.dt0": words(318, wide("Old") | {239: 5})}
    old, new = (
        read(changes, lacks=["heroes.reld"], unfixed=each).party.heroes[0]
        for each in ([Fix.HERO_PORTRAITS], [])
    )
    assert (old.pictures[2], old.palettes[2], new.pictures[2]) == (-1, -1, 5)


def test_a_game_from_before_vehicles_has_three():
    data = read()
    assert [each.elevation for each in data.vehicles] == [0, 30, 0]
    assert data.general[General.LAST_VEHICLE] == 2


def test_with_bit_27_clear_all_sixteen_layers_have_slices():
    body = """trace value(lookup slice(sl:map layer3) <> 0)
        trace value(child count(lookup slice(sl:map root)))"""
    for general, expected in ({}, ["1", "19"]), ({177: 1 << 11}, ["0", "4"]):
        assert [each.split(" = ")[1] for each in traced(read(general=general), body)] == expected


def waiting_for(key, library, keys):
    project = project_of(f'plotscript, main (wait for key({key}), trace($0="woken"))')
    program = project.compile()
    program.library_version = library
    return run_compiled(project.data, program, keys=keys, ticks=20, legacy=True, faults=True)


@pytest.mark.parametrize("library", ["", "3Tf"])
@pytest.mark.parametrize(
    ("key", "name"), [*enumerate(["up", "down", "left", "right", "enter", "esc"]), (99, "z")]
)
def test_old_scripts_have_their_own_numbers_for_keys(library, key, name):
    played = waiting_for(key, library, "3 hold q for 1\n" * (key != 99) + f"6 hold {name} for 1")
    assert (played.timed, played.faults) == ([(6, "woken")], [])


def test_to_old_scripts_a_scancode_is_any_key_and_an_error():
    keys = "3 hold q for 1\n6 hold space for 1"
    old, new = (waiting_for("key:space", library, keys) for library in ("3Tf", "3U "))
    assert (old.timed, len(old.faults)) == ([(3, "woken")], 1)
    assert (new.timed, new.faults) == ([(6, "woken")], [])
