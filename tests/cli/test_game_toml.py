"""A mistake in a game.toml gets a message that names the key."""

from dataclasses import asdict

import pytest

from compat.base.text import FileError
from hspeak import LoadError
from tests.support import project_of, run

MISTAKES = [
    ("titel = 1", "titel is not a key here"),
    ("format = 2", "format is newer than this release"),
    ("tick-milliseconds = 1", "tick-milliseconds must be a whole number from 5 to 200, not 1"),
    ('scripts = "lost.hss"', "scripts names lost.hss, but there is no such file"),
    ("start = 5", "start must be a table, not 5"),
    ("start.map = 3", "start.map names map 3, but there is none"),
    ("start.at = [64, 0]", "start.at must be"),
    ('start.money = "lots"', "start.money must be a whole number"),
    ("bits.multitaskin = true", "bits.multitaskin is not a bit: did you mean `multitasking`?"),
    ('bits.multitasking = "yes"', "bits.multitasking must be true or false, not 'yes'"),
    ("bits.112 = true", "bits.112 must be named by a number from 0 to 111"),
    ('triggers.newgame = "main"', "triggers.newgame is not a key here: did you mean `new-game`?"),
    ('triggers.autorun = "mian"', "triggers.autorun: there is no script called `mian`"),
    ('tags.1 = "on"', "tags.1 must be named by a number from 2 to 15999"),
    ("[[maps]]", "maps must be numbered tables, such as [maps.0]"),
    ("[maps.town]", "maps.town must be named by a number"),
    ("maps.0.size = [0, 5]", "maps.0.size must be"),
    ('maps.0.walls = "#x#"', "maps.0.walls has `x` in row 1"),
    ('maps.0 = { walls = "###", size = [2, 2] }', "maps.0.walls is 3 by 1, which is more than"),
    ('maps = { 0.name = "A", 1.name = "a" }', "maps.1.name is also the name of map 0"),
    ('maps.0.npcs.0.facing = "north-east"', "maps.0.npcs.0.facing must be one of"),
    ("maps.0.npcs.0.Sped = 4", "maps.0.npcs.0.Sped is not a key here: did you mean `speed`?"),
    ("maps.0.npcs.0 = { speed = 4, Speed = 5 }", "maps.0.npcs.0.speed is given twice"),
    ("maps.0.npcs.0.box = 9", "maps.0.npcs.0.box names box 9, but there is none"),
    ('maps.0.npcs.0.if = "not rich"', "maps.0.npcs.0.if names the tag `rich`, but there is none"),
    ("maps.0.npcs.0.vehicle = 1", "maps.0.npcs.0.vehicle names vehicle 1, but there is none"),
    ("[maps.0.doors.0]", "maps.0.doors.0.at is missing"),
    (
        "maps.0.doors.0 = { at = [0, 0], to = { map = 0, door = 1 } }",
        "maps.0.doors.0.to.door names door 1, but map 0 has none",
    ),
    ("[boxes.0]", "boxes.0 must be named by a number from 1"),
    ("boxes.1.text = 5", "boxes.1.text must be text in quotes, not 5"),
    ('boxes.1 = { name = "hello", after = "helo" }', "boxes.1.after names the box `helo`"),
    ('boxes.1 = { after = 1, after-script = "main" }', "boxes.1.after"),
    ('boxes.1.choices = ["Yes"]', "boxes.1.choices"),
    ("formation-sets.1.formations = [1000]", "formation-sets.1.formations must be a whole number"),
    ('menus.0.items = [{ script = "main", menu = 0 }]', "menus.0.items.script"),
    ("heroes.0.level = 100", "heroes.0.level must be a whole number from 0 to 99"),
]


@pytest.mark.parametrize(("toml", "message"), MISTAKES)
def test_the_message_names_the_key(toml, message):
    with pytest.raises((FileError, LoadError)) as raised:
        run("plotscript, main ()", toml)
    assert f"game.toml: {message}" in str(raised.value)


def test_several_mistakes_are_told_at_once_and_nothing_that_only_follows_from_them():
    toml = """maps.0.npcs.0 = { sped = 4, facing = "north-east", box = 9, at = [99, 0] }
        maps.0.doors.0 = { at = [0, 0], to = { map = "cave", door = 5 } }
        boxes.1 = { text = 5, set-tags = "rich" }
        start.at = 7"""
    with pytest.raises(FileError) as raised:
        run("plotscript, main ()", toml)
    assert [line.split()[1] for line in str(raised.value).splitlines()] == [
        *(f"maps.0.npcs.0.{key}" for key in ("box", "facing", "at", "sped")),
        *("maps.0.doors.0.to.map", "boxes.1.text", "boxes.1.set-tags", "start.at"),
    ]


@pytest.mark.parametrize(
    ("toml", "message"),
    [("\n[start\n", "at line 2"), ("scripts = “main.hss”", "quotes must be straight")],
)
def test_bad_toml_is_an_error_with_no_traceback(hspeak, toml, message):
    status, _, err = hspeak("run", ".", main_hss="", game_toml=toml)
    assert status == 1
    assert err.startswith("error: game.toml is not valid TOML")
    assert message in err


def test_keys_and_words_can_be_spelt_loosely_in_a_file_from_notepad(hspeak):
    toml = '[Maps.0.NPCs.0]\r\nName = "Zoë"\r\nAt =\xa0[0, 0]\r\nactivation = "Step_On"\r\n'
    assert "Zoë is used" in hspeak("run", ".", main_hss="", game_toml=toml.encode("utf-16")).err


NAMED = """
[maps.0]
formation-set = {set}
doors.0 = {{ at = [1, 1], to = {{ map = {map}, door = 0, if = {tag} }} }}
[maps.3]
name = "Mill"
doors.0.at = [0, 0]
[start]
map = {map}
box = {box}
[maps.4.npcs.0]
box = {box}
item = {item}
vehicle = {vehicle}
if = {tag}
[boxes.1]
instead = {box}
after = {{ do = {box}, if = {tag} }}
set-tags = {tag}
choices = ["a", "b"]
choice-tags = {tag}
menu = {menu}
give-item = {item}
shop = {shop}
add-hero = {hero}
[boxes.2]
name = "Hello"
take-item = {{ do = {item} }}
remove-hero = {hero}
[tags]
9 = "Done"
[formation-sets.8]
name = "Rats"
if = {tag}
[heroes.4]
name = "Wren"
in-party-tag = {tag}
alive-tag = {tag}
leader-tag = {tag}
active-tag = {tag}
spells = [{{ attack = {attack} }}]
[attacks.3]
name = "Hi-Cure"
[formations.2]
victory-tag = {tag}
[items.1]
attack = {attack}
[items.2]
teaches = {attack}
[items.3]
box = {box}
[items.5]
name = "Old lamp"
owned-tag = {tag}
[shops.6]
name = "Inn"
stock = [{{ item = {item}, if = {tag} }}, {{ hero = {hero} }}]
[menus.7]
name = "More"
items = [{{ box = {box}, if = {tag} }}, {{ menu = {menu}, set-tag = {tag} }}]
[vehicles.1]
name = "Raft"
riding-tag = {tag}
"""
NUMBERS = {
    "map": 3,
    "box": 2,
    "item": 5,
    "vehicle": 1,
    "tag": 9,
    "menu": 7,
    "shop": 6,
    "hero": 4,
    "set": 8,
    "attack": 3,
}
NAMES = [
    '"mill"',
    '"Hello"',
    '"OLD LAMP"',
    '"Raft"',
    '"done"',
    '"More"',
    '"Inn"',
    '"Wren"',
    '"Rats"',
    '"hi-cure"',
]


def test_every_key_that_takes_a_number_of_something_takes_its_name():
    by_number, by_name = (
        asdict(project_of("", NAMED.format(**dict(zip(NUMBERS, values, strict=True)))).data)
        for values in (NUMBERS.values(), NAMES)
    )
    assert by_name == by_number
    assert by_name["boxes"][1]["item"].values[0] == 6


@pytest.mark.parametrize("kind", NUMBERS)
def test_a_name_that_nothing_has_is_refused(kind):
    with pytest.raises(FileError, match="`nowhere`, but there is none"):
        project_of("", NAMED.format(**NUMBERS | {kind: '"nowhere"'}))
