"""What scripts find when they are given no game."""

import pytest

from tests.support import run_body
from tests.world.support import check


def test_it_has_an_npc_type_a_box_and_a_main_menu():
    check("""
        n := create npc(0, 3, 3), assert(n == -300), assert(get npc speed(n) == 0)
        set npc speed(n, 4), walk npc(n, right, 2), wait for npc(n), assert(npc x(n) == 5)
        textbox line(1, 1, 0), m := open menu(0)
        assert(menu item count(m) == 12), close menu(m)""")


def test_the_first_script_has_the_id_that_it_would_in_the_engine():
    check("assert(@main == 32566)")


def test_an_npc_with_no_speed_gives_up_its_route():
    played = check("n := create npc(0), pathfind npc to(n, 9, 9), wait for npc(n), assert(n)")
    assert played.timed[-1][0] == 1


def test_the_camera_stays_still_for_a_rank_with_no_hero():
    check("""
        set hero position(0, 30, 30), wait, camera follows hero(1)
        walk hero(0, right, 3), wait for hero(0), assert(camera pixel x == 450)""")


def test_pictures_that_do_not_exist():
    check("""
        alter npc(0, npcstat:picture, -1), assert(read npc(0, npcstat:picture) == 0)
        set hero picture(0, 9999), assert(get hero picture(0) == 999)""")


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("menu item disabled(5)", 1),
        ("menu item visible(5)", 1),
        ("find extra(5, 1)", -1),
        ("delete hero by slot(99)", -1),
    ],
)
def test_what_a_command_gives_after_an_error(call, result):
    played = run_body(f"trace value({call})", faults=True)
    assert (played.traces, len(played.faults)) == ([f"{call} = {result}"], 1)
