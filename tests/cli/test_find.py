"""`hspeak find`."""

import json

import pytest

GAME = """
[triggers]
game-over = "lose"
[tags]
2 = "agreed"
3 = "unused"
[maps.0]
name = "Mill"
autorun = "greet"
[maps.0.npcs.1]
name = "Tom"
at = [2, 2]
script = "greet"
if = "not agreed"
[maps.0.doors.0]
at = [3, 1]
to = { map = 1, door = 0, if = "agreed" }
[maps.1.doors.0]
at = [0, 1]
[boxes.1]
text = "Help? ${V7}"
choices = ["Yes", "No"]
choice-tags = ["agreed", "not agreed"]
after-script = { do = "greet", if = "agreed" }
door = 0
[items.4]
name = "Tom"
owned-tag = "agreed"
box = 1
[menus.0]
items = [{ caption = "Chat", script = "greet", set-tag = "agreed" }]
[shops.1]
name = "Inn"
inn = 5
inn-script = "greet"
stock = [{ item = 4, if = "agreed" }]
[vehicles.0]
name = "Boat"
riding-tag = "agreed"
on-mount = "greet"
"""
MAIN = """global variable(7, gold), define constant(2, promise), define constant(9, spare)
plotscript, greet, begin
  switch on(promise)
  if (check tag(tag:agreed)) then (gold += 1)
  set tag(gold, off)
  gold := tag:agreed
end
script, switch on, which (put(on, which))
script, put, value, which (set tag(which, value))
plotscript, lose, begin
  new script(greet)
  set timer(0, 1, 1, @greet)
  walk npc(1, up, 1), show text box(1), write global(7, 0)
end
"""


@pytest.fixture
def find(hspeak):
    return lambda *words: hspeak("find", *words, ".", game_toml=GAME, main_hss=MAIN)


def uses(outcome, key="uses"):
    (found,) = json.loads(outcome.out)
    return [(it["verb"], it["by"]["kind"], it.get("line", it["by"]["number"])) for it in found[key]]


def test_what_starts_a_script(find):
    assert find("Greet").out.splitlines() == [
        "script `greet`",
        "  Started by:",
        '    map 0 "Mill": as its autorun script',
        '    NPC 1 "Tom" on map 0 "Mill": when it is used',
        '    box 1 "Help? ${V7}": when it is advanced',
        '    menu 0: when "Chat" is chosen',
        '    shop 1 "Inn": at its inn',
        '    vehicle 0 "Boat": on mounting',
        "    script `lose`, at main.hss:11: new script(greet)",
        "    script `lose`, at main.hss:12: set timer(0, 1, 1, @greet)",
    ]
    assert uses(find("lose", "--json")) == [("starts", "game", 0)]


@pytest.mark.parametrize("name", ["tag:agreed", "Tag 2", "tag:2", "agreed", "promise"])
def test_what_sets_and_reads_a_tag_by_any_of_its_names(find, name):
    outcome = find(name, "--json")
    assert sorted(uses(outcome)) == [
        ("names", "script", 6),
        *(("reads", *it) for it in [("NPC", 1), ("box", 1), ("door", 0), ("script", 4)]),
        ("reads", "shop", 1),
        *(("sets", *it) for it in [("box", 1), ("box", 1), ("item", 4), ("menu", 0)]),
        ("sets", "script", 3),
        ("sets", "vehicle", 0),
    ]
    assert uses(outcome, "perhaps") == [("sets", "script", 5)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("box 1", [("starts", "item", 4), ("starts", "script", 13)]),
        ("npc 1 on map 0", [("sets", "script", 13)]),
        ("door 0 on map 1", [("reads", "door", 0), ("starts", "box", 1)]),
        ("map 1", [("starts", "door", 0)]),
        ("walk NPC", [("starts", "script", 13)]),
        ("tag:unused", []),
    ],
)
def test_other_kinds_of_thing(find, name, expected):
    assert uses(find(name, "--json")) == expected


def test_a_global_is_found_by_name_by_number_and_in_a_box(find):
    sets = [("sets", "script", line) for line in (4, 6, 13)]
    assert sorted(uses(find("gold", "--json"))) == [
        ("reads", "box", 1),
        ("reads", "script", 5),
        *sets,
    ]


def test_a_name_that_two_things_have_finds_both(find):
    assert [it["kind"] for it in json.loads(find("tom", "--json").out)] == ["NPC", "item"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tag:agred", "did you mean `tag:agreed`?"),
        ("zzzzzz", "try a number"),
        ("spare", "no script uses `spare`"),
        ("tag 2 on map 1", "the same on every map"),
    ],
)
def test_a_name_that_stands_for_nothing_is_a_wrong_call(find, name, message):
    outcome = find(name)
    assert (outcome.status, message in outcome.err) == (2, True)


def test_scripts_alone_are_searched_with_a_word_about_their_game(hspeak):
    outcome = hspeak("find", "tag 5", "a.hss", a_hss="script, main (set tag(5, on))")
    assert "a.hss:1: script, main" in outcome.out
    assert "--game" in outcome.err
