"""`--save`, which begins from a game that the engine saved, and other ways to choose a scene."""

from pathlib import Path

import pytest

from tests.rpg.games import reload

WORLD = '''
triggers.load-game = "loaded"
tags.9 = "lit"
items.3.name = "Rope"
shops.0.stock = [{ item = 3, count = 2 }]
boxes.1.after-script = "by box"
maps.1.size = [9, 9]
[maps.2]
walls = """
#####
#.#.#
#...#
"""
npcs.0 = { at = [3, 1], script = "greet", argument = 7 }
npcs.1 = { at = [1, 1], box = 1 }
'''
SOURCE = """global variable(4, gold)
script, where (trace value(current map, hero x, hero y, hero direction))
plotscript, loaded, slot, begin
  trace value(slot, gold, check tag(9), party money, inventory(3), minutes of play)
  get hero name(1, 0), trace(1), trace value(get hero stat(0, 0), is shop buy menu empty(0))
  where
end
plotscript, greet, n, who (trace value(n, who), where)
plotscript, by box (helper)
script, helper (where)"""


def saved(version=7, map=1):
    hero = ("hero", 0, ("x", 60), ("y", 80), ("d", 1))
    state = ("current_map", map), ("caterpillar", None, hero), ("gold", 140)
    stats = ("stats", None, ("stat", 0, ("cur", 85), ("max", 115)))
    stock = ("slots", None, ("slot", 0, ("stock", 1)))
    parts = [
        ("state", None, *state, ("playtime", None, ("minutes", 11))),
        ("script", None, ("globals", None, ("global", 4, ("int", -6)))),
        ("tags", None, ("count", 16), ("data", b"\0\2")),
        ("party", None, ("slot", 0, ("id", 0), ("name", b"Kitt"), stats)),
        ("inventory", None, ("slots", None, ("slot", 5, ("item", 3), ("num", 2)))),
        ("shops", None, ("shop", 0, stock)),
        ("achievements", None, ("achievement", 1)),
    ]
    return reload(("rsav", None, ("ver", version), *parts))


def run(hspeak, *options, save=None):
    Path("2.rsav").write_bytes(saved() if save is None else save)
    return hspeak("run", ".", "--quiet", *options, main_hss=SOURCE, game_toml=WORLD)


def numbers(text):
    return [int(each.split(",")[0].split("\n")[0]) for each in text.split(" = ")[1:]]


def test_a_run_begins_as_the_engine_would_load_it(hspeak):
    status, out, err = run(hspeak, "--save", "2.rsav")
    assert (status, numbers(out), "Kitt" in out) == (
        0,
        [2, -6, 1, 140, 2, 11, 85, 1, 1, 3, 4, 1],
        True,
    )
    assert err == "2.rsav: not modelled, and so left out: achievements\n"


def test_the_other_options_apply_on_top(hspeak):
    assert numbers(run(hspeak, "--save", "2.rsav", "--set", "gold=5").out)[1] == 5
    assert numbers(run(hspeak, "--save", "2.rsav", "--at", "8,8").out)[-4:] == [1, 8, 8, 1]
    at_home = run(hspeak, "--save", "2.rsav", "--start", "greet", "--map", "auto")
    assert numbers(at_home.out) == [7, -1, 2, 3, 2, 0]


@pytest.mark.parametrize(
    ("save", "reason"),
    [
        (saved(version=8), "is a saved game of version 8; this release reads 7"),
        (saved(map=5), "was saved on map 5, which this game does not have"),
        (saved()[:-30], "is damaged"),
        (b"", "is damaged"),
        (reload(("heroes", None)), "is not a saved game"),
        (reload(("rsav", None, ("ver", 7))), "is damaged: it has no `state`"),
    ],
    ids=range(6),
)
def test_a_bad_save_is_refused(hspeak, save, reason):
    status, _, err = run(hspeak, "--save", "2.rsav", save=save)
    assert (status, f"2.rsav {reason}" in err) == (1, True), err


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--start", "greet", "--map", "auto"], [7, -1, 2, 3, 2, 0]),
        (["--start", "greet,1", "--map", "auto"], [1, 0, 2, 3, 2, 0]),
        (["--start", "helper", "--map", "auto"], [2, 1, 2, 0]),
        (["--start", "where", "--map", 1], [1, 0, 0, 2]),
        (["--start", "where", "--map", 2], [2, 2, 2, 2]),
        (["--start", "where", "--map", 2, "--at", "0,0"], [2, 0, 0, 2]),
    ],
)
def test_a_scene_begins_where_the_party_can_stand(hspeak, options, expected):
    assert numbers(run(hspeak, *options).out) == expected


def test_map_auto_needs_a_script(hspeak):
    assert run(hspeak, "--map", "auto").status == 2
