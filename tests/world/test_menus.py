from tests.support import run
from tests.world.support import check

MENU = """
[menus.0]
on-close = "closed"
items = [
  { caption = "Locked", script = "chosen", if = 5 },
  { caption = "Open", script = "chosen", extra = [7, 8], closes = true },
]
"""
SCRIPTS = """
plotscript, main ()
plotscript, chosen, a, b (trace value(a, b))
plotscript, closed (trace($0="closed"))
"""


def test_the_player_works_a_menu_that_pauses_the_game():
    played = run(SCRIPTS, MENU, keys="2 press menu\n4 press use\n6 press down\n8 press use")
    assert played.timed == [(8, "closed"), (8, "a = 7, b = 8")]


def test_hidden_items_go_last_only_once_a_tick_has_passed():
    check("""
        m := create menu, a := add menu item(m), b := add menu item(m)
        set menu item bit(a, menu item bit:hide when disabled), set menu item tag(a, 5)
        assert(first menu item(m) == a), wait, assert(first menu item(m) == b)
        assert(selected menu item == b), assert(last menu item(m, false) == a)
        set tag(5, on), assert(next menu item(a) == b)""")


def test_a_string_can_be_typed():
    body = 'assert(input string(0, 2)), assert(string equal(0, $1="aB"))'
    keys = "1 press a\n2 hold shift for 3\n3 press b\n6 press c\n8 press enter"
    check(body, keys=keys)


def test_the_cursor_settles_only_when_a_tick_has_passed():
    check("""
        m := create menu, a := add menu item(m), b := add menu item(m)
        assert(selected menu item == 0), wait, assert(selected menu item == b)
        set menu item subtype(b, menulabel:unselectable)
        assert(selected menu item == b), wait, assert(selected menu item == a)""")
