import pytest

from compat.data.words import MapSetting
from tests.support import run, run_body
from tests.world.support import check, complaints


def test_a_box_takes_on_the_conditionals_of_one_that_ran_a_script_instead_of_replacing_it():
    toml = """
        boxes.2.after = 3
        boxes.3 = { instead-script = "instead", after-script = "after" }"""
    source = """
        plotscript, main (show text box(2))
        plotscript, instead (trace value(current text box))
        plotscript, after (trace value(current text box))"""
    played = run(source, toml, keys="10 press use\n20 press use\n30 press use", legacy=True)
    assert played.timed == [(11, "current text box = 2"), (21, "current text box = -1")]


PEDLAR = """
tags = { 2 = "lamp", 3 = "rope" }
items.1 = { name = "Lamp", owned-tag = "lamp" }
items.2 = { name = "Rope", owned-tag = "rope" }
maps.0.npcs.0 = { at = [2, 1], item = "Lamp", box = 1, if = "not lamp" }
boxes.1 = { give-item = "Rope", after = { do = 2, if = "rope" } }
boxes.2 = {}
"""


def test_tags_follow_a_gift_at_once_but_npcs_only_after_the_last_box():
    body = """
        use npc(0), assert(check tag(tag:lamp) && npc copy count(0) == 1)
        advance text box, assert(current text box == 2 && npc copy count(0) == 1)
        advance text box, assert(npc copy count(0) == 0)"""
    check(body, PEDLAR)


def test_npcs_follow_tags_in_mid_conversation_after_a_change_of_heroes_or_a_shop():
    body = "use npc(0), advance text box, assert(current text box == 2 && npc copy count(0) == 0)"
    for key in ("add-hero", "shop"):
        check(body, PEDLAR.replace("give-item", f"{key} = 1, give-item"))


@pytest.mark.parametrize(
    ("box", "acts"),
    [
        ("set-tags = 3", "show text box(1)"),
        ('choices = ["a", "b"], choice-tags = 3', "show text box(1), advance text box"),
        ("give-item = 2", "show text box(1), advance text box"),
        ("money = 1", "get item(2)"),
    ],
)
def test_menus_follow_tags_at_once(box, acts):
    body = f"""
        m := create menu, a := add menu item(m)
        set menu item bit(a, menu item bit:hide when disabled), set menu item tag(a, 3), wait
        assert(visible menu item count(m) == 0), {acts}, assert(visible menu item count(m) == 1)"""
    check(body, f"items.2.owned-tag = 3\nboxes.1 = {{ {box}, after = 2 }}\nboxes.2 = {{}}")


def test_a_box_that_was_never_shown_can_be_advanced():
    body = """
        show text box(1), assert(current text box == -1)
        advance text box, assert(party money == 7 && current text box == 2)
        advance text box, advance text box, assert(party money == 7)"""
    toml = 'boxes.1 = { instead-script = "other", money = 7, after = 2 }\nboxes.2 = {}'
    check(body, toml, rest="plotscript, other ()")


@pytest.mark.parametrize(("of_map", "afterwards"), [(3, 2), (0, -1), (-1, 9)])
def test_a_box_has_a_backdrop_and_music(of_map, afterwards):
    def edit(data):
        data.maps[0].settings[MapSetting.MUSIC] = of_map
        data.boxes[1].music, data.boxes[1].backdrop, data.boxes[2].restores_music = 5, 2, True

    body = f"""
        play song(9), show text box(1), assert(current song == 4 && read general(58) == 2)
        advance text box, assert(current song == 4 && read general(58) == 0)
        advance text box, assert(current song == {afterwards})"""
    check(body, "boxes.1.after = 2\nboxes.2 = {}", data=edit)


def test_items_and_heroes_each_set_only_their_own_tags():
    body = """
        get item(1), set tag(2, off), set tag(3, off)
        get item(5, 0), assert(not(check tag(2)))
        get item(5), assert(check tag(2) && not(check tag(3)))
        set tag(2, off), set hero stat(0, 0, 1), assert(check tag(3) && not(check tag(2)))"""
    check(body, "items.1.owned-tag = 2\nheroes.0.in-party-tag = 3")


def test_a_box_warns_of_a_hero_that_it_cannot_remove():
    body, toml = "show text box(1), advance text box", "boxes.1.remove-hero = 3"
    assert complaints(body, toml) == ["a text box cannot remove hero 3: the party has only one"]
    assert complaints(f"add hero(1), {body}", toml) == [
        "a text box names hero 3, who is not in the party"
    ]


@pytest.mark.parametrize(("key", "yes"), [("end", 0), ("page down", 0), ("home", 1), ("up", 0)])
def test_keys_move_between_choices(key, yes):
    toml = 'boxes.1 = { choices = ["Yes", "No"], choice-tags = [2, 3] }'
    body = f"show text box(1), wait for text box, assert(check tag(2) == {yes})"
    check(body, toml, keys=f"10 press {key}\n12 press use")


def test_codes_are_filled_in_from_a_slot():
    body = """
        set hero name($1="Wren", 0), write global(7, 12), save in slot(1), export globals(2, 7, 7)
        set hero name($1="Moss", 0), write global(7, 99)
        variable(slot)
        for (slot, 0, 3) do (trace(expand string($0="${C0},${P0},${P41},${V7},${B1}", slot)))"""
    assert run_body(body).traces == [
        "Moss,Moss,${P41},99,ENTER",
        "Wren,Wren,,12,ENTER",
        ",,,12,ENTER",
        "${C0},${P0},${P41},${V7},ENTER",
    ]
    assert complaints("expand string(0, 1001)") == ["there is no save slot 1001"]


def test_a_box_s_text_is_in_its_string_before_its_codes_are_filled_in():
    body = '$0="old", textbox text(0, 1), assert(string equal(0, $1="<<${S0}>>"))'
    check(body, 'boxes.1.text = "<${S0}>"')
