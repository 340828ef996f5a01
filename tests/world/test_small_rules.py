"""Small rules, each of which was checked in the real engine's blank game."""

import pytest

from compat.data.words import MapSetting
from tests.support import run_body
from tests.world.support import check

NPC = "set npc speed(0, 4), n := create npc(0, 3, 3)\n"
MENU = "m := create menu, i := add menu item(m)\n"

CASES = {
    "a timer's string has two spaces in it": """
        set timer(0, 63, 1, 0, 1), assert(string equal(1, $2=" 1: 03"))""",
    "sound commands give -1 for a sound that exists": """
        assert(play sound(0) == -1 && pause sound(0) == -1 && stop sound(0) == -1)
        assert(play sound(1) == 0 && stop sound(-1) == 0)""",
    "the blank game has the editor's words, colours and names": """
        assert(read general(95) == 22 && get music volume == 128)
        assert(get rect fgcol(create rect(1, 1, 1)) == 221 && get hero picture(0, 2) == -1)
        get stat name(1, 2), assert(string equal(1, $2="Atk") && read enemy data(0, 54) == -1)
        assert(get sprite default pal(load walkabout sprite(0)) == 1)""",
    "there is always one type of global NPC": "assert(get npc speed(create global npc(0)) == 4)",
    "a follower that a script walks does not move its legs": """
        walk hero(1, right), wait(2), assert(hero pixel x(1) == 8 && hero frame(1) == 0)""",
    "a follower pays no heed to a route": """
        pathfind hero to(1, 5, 5), assert(hero is walking(1) == false)""",
    "scripts cannot reach a map's last settings": "write gmap(381, 1), assert(not(read gmap(381)))",
    "an NPC's zones are tested at the end of its whole walk": f"""{NPC}
        write gmap(33, 1), write zone(1, 6, 3)
        walk npc(n, right, 3), wait for npc(n), assert(npc x(n) == 3)""",
    "a hero chases a step-on NPC all the way": f"""{NPC}
        alter npc(0, npcstat:activation, 2), set hero position(0, 1, 3)
        hero chases npc(0, n, true), wait(12), assert(hero x(0) == 3)""",
    "an NPC between tiles looks for a path from the nearest": f"""{NPC}
        put npc(n, 75, 60), pathfind npc to(n, 4, 3), wait, assert(npc pixel x(n) == 75)""",
    "a path goes round the tile behind a walking NPC": f"""{NPC}
        walk npc(n, down), s := create container, pathfind into extra as hero(s, 2, 2, 4, 2)
        assert(extra length(s) == 10)""",
    "equally good paths are chosen between as in the engine": """
        s := create container, pathfind into extra as hero(s, 1, 4, 1, 3, 5)
        assert(extra length(s) == 4)""",
    "a deleted NPC is a blank one": f"""{NPC}
        destroy npc(n), camera follows npc(n)
        assert(extra length(n) == 3 && check npc wall(n, up) && read general(45) == 1)""",
    "new text has no height until it is drawn": """
        s := create text, assert(slice height(s) == 0), wait, assert(slice height(s) == 10)""",
    "text wraps to a new width when it is drawn, at spaces late in the line": """
        s := create text, set slice text(s, $1="a bcdefghi jkl"), set wrap(s)
        set slice width(s, 64), assert(slice height(s) == 10)
        wait, assert(slice height(s) == 20)""",
    "a cloned sprite has no size until it is drawn": """
        s := clone sprite(load hero sprite(0)), assert(slice width(s) == 0)
        wait, assert(slice width(s) == 32)""",
    "scrolling leaves a child that fills its parent alone": """
        p := create container(9, 9), s := create container, t := create container(5, 5)
        set parent(s, p), fill parent(s), set parent(t, p), put slice(t, 20, 0)
        scroll to child(p, t), assert(slice x(t) == 4 && slice x(s) == 0)""",
    "a panel does not place a third child": """
        p := create panel(50, 50), put slice(p, 7, 7)
        while (child count(p) < 3) do (s := create container, set parent(s, p))
        fill parent(s), wait, assert(slice screen x(s) == 0 && slice width(s) == 0)""",
    "sorting changes which child a select slice shows": """
        p := create select, s := create container, t := create container, set slice y(s, 5)
        set parent(s, p), set parent(t, p), wait, y sort children(p), wait
        assert(get slice visible(t) && not(get slice visible(s)))""",
    "a scroll slice clips": "assert(get slice clipping(create scroll))",
    "settings that are too low are passed over": """
        s := create grid(9, 9, 2, 2), set grid rows(s, 0), assert(get grid rows(s) == 2)
        s := create panel, set panel pixels(s, -1), assert(get panel pixels(s) == 0)""",
    "a rank with no hero gives a slice to the highest walker": f"""{NPC}
        set hero position(0, 5, 5), wait, s := create container, reparent to hero(s, 1)
        assert(parent slice(s) == get npc sprite(n))""",
    "the engine's slices have names": """
        get slice lookup name(1, sl:map overlay), assert(string equal(1, $2="map overlay"))""",
    "the camera rounds the middle of a slice": """
        s := create container(3, 3), put slice(s, 200, 200), camera follows slice(s), wait
        assert(camera pixel x == 42)""",
    "an item with no caption is called after what it does": f"""{MENU}
        set menu item(i, menutype:special, menuspecial:quit), get menu item caption(i, 1)
        assert(string equal(1, $2="Quit"))
        set menu item(i, menutype:text box, 1), set menu max chars(m, 6)
        assert(find menu item caption(m, $2="Text B") == i)""",
    "a window can go to the full screen": f"""{MENU}
        set menu item(i, menutype:special, menuspecial:fullscreen)
        assert(menu item disabled(i) == false)""",
    "an empty party slot has no weapon and no next level": """
        assert(get default weapon(1) == -1 && experience to next level(1) == 0)""",
    "all 41 party slots can be filled": """
        for (i, 1, 40) do (s := add hero(0)), i := add hero(0), assert(s == 40 && i == -1)
        swap in hero(0), swap out hero(0)""",
    "a hero in the last slot does not count as company": """
        add hero(0), swap out hero(0), delete hero(0), assert(hero by slot(1) == 0)""",
    "heroes who are not shown have invisible slices": """
        while (hero by slot(4)) do (add hero(0)), set caterpillar mode(off), wait
        assert(not(get slice visible(get hero slice(1))))
        assert(slice x(get hero slice by slot(4)) == -999)""",
    "the leader is drawn in front": f"""{NPC}
        add hero(0), put npc(n, 0, 0), wait, assert(slice child index(get hero slice(0)) == 2)""",
    "a walker's slice goes back when a script moves it": f"""{NPC}
        s := get npc slice(n), wait, put slice(s, 1, 1), wait, assert(slice x(s) == 60)""",
    "a walker's sprite goes back when a script changes its frame": f"""{NPC}
        s := get npc sprite(n), wait, set sprite frame(s, 1), wait
        assert(get sprite frame(s) == 4)""",
    "an NPC's slice goes as soon as a tag hides it": f"""{NPC}
        s := get npc slice(n), alter npc(0, npcstat:tag 1, -2), set tag(2, on)
        assert(not(slice is valid(s)))""",
    "on a map that wraps, a walker's slice is near the screen": f"""{NPC}
        set map edge mode(wrap), set npc position(n, 63, 0), wait(2)
        assert(slice x(get npc slice(n)) == -20)""",
    "the backdrop's slice is shown with it": """
        wait, s := lookup slice(sl:backdrop), assert(not(get slice visible(s)))
        show backdrop(0), wait, assert(get slice visible(s) && slice width(s) == 320)""",
    "a box's slices go as soon as it does": """
        show text box(1), s := lookup slice(sl:textbox text), assert(slice screen x(s) == 8)
        advance text box, assert(not(slice is valid(s)))""",
    "an airship that obstructs nothing finds its path over walls": f"""{NPC}
        alter npc(0, npcstat:vehicle, 2), set npc obstructs(n, false)
        force mount vehicle(n), wait(30)
        assert(npc z(n) == 30), write pass block(4, 3, 15), pathfind hero to(0, 5, 3), wait(10)
        assert(hero x(0) == 5 && npc frame(n) == hero frame(0))""",
    "a vehicle that is being ridden does not follow a route": f"""{NPC}
        alter npc(0, npcstat:vehicle, 3), force mount vehicle(n), wait(20)
        pathfind npc to(n, 9, 9), wait(5), assert(npc pixel x(n) == 60 && npc pixel y(n) == 60)""",
    "box styles and the bit for battle menus can be read": """
        assert(get box style color(1) == 211 && get box style border(1) == 0)
        set active battle pause on all menus(on), assert(read preference bit(13))""",
    "keys and buttons have names": """
        get scancode name(1, key:numpad 7), assert(string equal(1, $2="Numpad 7"))
        assert(string equal(expand string($1="${B1}"), $2="ENTER"))""",
}


@pytest.mark.parametrize("name", CASES)
def test_rule(name):
    check(CASES[name], legacy=True)


def test_a_hero_s_zones_are_tested_at_the_end_of_its_whole_walk():
    def forbid_zone_1(data):
        data.maps[0].settings[MapSetting.HERO_ZONES + 1] = 1

    body = """
        write zone(1, 3, 0), walk hero(0, right, 3), wait for hero(0), assert(hero x(0) == 0)
        walk hero(0, right, 4), wait for hero(0), assert(hero x(0) == 4)"""
    check(body, data=forbid_zone_1)


def test_a_box_s_text_ends_at_its_last_line_that_is_not_blank():
    def write(data):
        data.boxes[1].lines = ("Hi ", "", "   ")

    check("textbox text(1, 1), assert(string length(1) == 3)", data=write)


def test_alt_is_seen_again_when_it_is_let_go():
    body = "suspend player, trace value(wait for key), trace value(wait for key)"
    played = run_body(body, keys="3 press key:alt", legacy=True)
    assert played.timed == [(3, "wait for key = 56"), (4, "wait for key = 119")]


def test_what_a_load_keeps_besides():
    body = """
        set inventory size(9), suspend map music, play song(2)
        save in slot(1), write enemy data(0, 5, 6), load from slot(1)"""
    rest = """plotscript, after, begin
        trace value(get inventory size), trace value(current song + read enemy data(0, 5))
    end"""

    def autorun(data):
        data.maps[0].settings[MapSetting.AUTORUN_SCRIPT] = data.trigger_for("after")

    played = run_body(body, rest=rest, data=autorun)
    assert [line[-1] for line in played.traces[-2:]] == ["9", "8"]


def test_handles_from_before_a_reset_are_not_given_out_again():
    body = """
        trace value(create container, create menu)
        if (save slot used(1)) else (save in slot(1), reset game)"""
    assert run_body(body, legacy=True).traces == [
        "create container = 1612709889, create menu = 134217729",
        "create container = 1614807041, create menu = 134217730",
    ]
