"""What the start and end of a battle do, however it is fought."""

import pytest

from compat.data.party import FormationWord
from compat.data.words import General, MapSetting
from tests.support import run_body

WORLD = """
tags = { 2 = "won", 3 = "standing" }
heroes.0 = { alive-tag = "standing", spells = [{ attack = 1, level = 1 }] }
attacks.1 = {}
formations.1 = { victory-tag = "won", can-be-lost = true }
maps.0.npcs.0 = { at = [3, 3], if = "not won" }
"""


def after(outcome, before, question, formation=1, **options):
    """The values of `question`, once a battle is over."""
    body = f"{before}\nfight formation({formation})\ntrace value({question})"
    (line,) = run_body(body, WORLD, keys=f"battle {outcome}", **options).traces
    return [int(each.rpartition("= ")[2]) for each in f"{line}, ".split(", ") if "= " in each]


@pytest.mark.parametrize("outcome", ["win", "lose", "flee"])
def test_it_forgets_the_levels_and_spells_just_gained_even_in_the_reserve(outcome):
    before = """add hero(1), swap out hero(1), set hero level(40, 3), set hero level(0, 1)
        assert(hero levelled(40) == 3), assert(spells learned(0, get count) == 1)"""
    question = "hero levelled(0), hero levelled(40), spells learned(0, -1), knows spell(0, 1)"
    assert after(outcome, before, question) == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("outcome", "tag", "expected"),
    [("win", "off", [1, 0]), ("flee", "on", [0, 1]), ("lose", "on", [0, 1])],
)
def test_the_victory_tag_follows_the_outcome_and_npcs_follow_the_tag(outcome, tag, expected):
    assert after(outcome, f"set tag(2, {tag})", "check tag(2), npc copy count(0)") == expected


def test_heroes_tags_are_put_right_and_the_defeated_have_no_hp():
    question = "check tag(3), get hero stat(0, 0)"
    assert after("flee", "set tag(3, off)", question) == [1, 10]
    assert after("lose", "", question) == [0, 0]


def test_a_defeat_ends_the_game_unless_the_formation_can_be_lost():
    played = run_body(
        "fight formation(1), fight formation(0), wait", WORLD, keys="battle lose\n" * 2
    )
    assert len(played.told("battle")) == 2
    assert played.game.ending == "the heroes were defeated"


def test_a_victory_caps_money_and_takes_a_debt_for_an_overflow():
    assert after("win", "set money(2000000001)", "party money") == [2_000_000_000]
    assert after("win", "get money(-1)", "party money") == [2_000_000_000]
    assert after("flee", "get money(-1)", "party money") == [-1]
    assert after("win", "get money(7)", "party money") == [7]


def test_unset_status_marks_get_their_usual_characters():
    question = ", ".join(f"read general({word})" for word in (61, 62, 64, 202))
    before = "write general(61, 0), write general(62, 5), write general(64, -1)"
    assert after("flee", before, question) == [161, 5, 163, 32]


@pytest.mark.parametrize(
    ("outcome", "of_map", "of_battle", "suspended", "song"),
    [
        ("win", 4, 2, False, 3),
        ("win", -1, 2, False, 1),
        ("win", -1, 2, True, 5),
        ("flee", 4, 2, True, 2),
        ("flee", 4, -1, True, -1),
        ("flee", 4, -2, True, 1),
    ],
)
def test_the_music_of_a_battle_plays_on_only_if_map_music_is_suspended(
    outcome, of_map, of_battle, suspended, song
):
    def compose(game):
        game.general[General.VICTORY_SONG] = 5 + 1
        game.maps[0].settings[MapSetting.MUSIC] = of_map
        game.party.formations[1][FormationWord.SONG] = of_battle + 1

    before = "play song(1)" + ", suspend map music" * suspended
    assert after(outcome, before, "current song", data=compose) == [song]
