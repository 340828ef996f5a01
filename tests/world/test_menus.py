import pytest

from compat.data.menus import HIDES, ITEM_BITS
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


def test_the_items_that_are_shown_get_the_first_handles():
    toml = '[menus.0]\nitems = [{ caption = "A", if = 5 }, { caption = "B" }]'

    def furnish(game):
        game.menus[0].items[0].words[ITEM_BITS] = HIDES

    body = """m := open menu(0)
        assert(menu item by true slot(m, 0) == menu item by true slot(m, 1) + 1), close menu(m)"""
    check(body, toml, data=furnish)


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


def test_asking_about_an_item_tests_its_tags_but_does_not_move_it():
    check("""
        m := create menu, a := add menu item(m), b := add menu item(m)
        set menu item bit(a, menu item bit:hide when disabled), set menu item tag(a, 5)
        assert(visible menu item count(m) == 2), assert(not(menu item selectable(a)))
        assert(visible menu item count(m) == 1)
        assert(menu item by slot(m, 0) == 0 && menu item by slot(m, 1) == b)
        swap menu items(b, b), assert(menu item by slot(m, 0) == b)""")


BUILT_IN = """
    m := create menu, a := add menu item(m)
    set menu item type(a, menutype:special), set menu item subtype(a, {})
    set menu item bit(a, menu item bit:close menu when selected), set menu item settag(a, 2)
    use menu item(a)
"""


@pytest.mark.parametrize("subtype", range(20))
def test_every_built_in_item_can_be_used_but_the_sliders(subtype):
    used = int(subtype not in (14, 18, 19))
    body = f"assert(check tag(2) == {used} && menu is open(m) <> {used})"
    check(BUILT_IN.format(subtype) + body)


def test_the_volume_item_opens_a_menu_that_the_player_can_work():
    body = """
        assert(menu item count(top menu) == 2 && first menu item(top menu) == 0)
        wait, assert(top menu == 0 && get music volume == 112 && get global sound volume == 207)"""
    keys = "2 press right\n4 press up\n6 press left\n8 press menu"
    check(BUILT_IN.format("menuspecial:volume") + body, keys=keys)


@pytest.mark.parametrize(
    ("keys", "slot"), [("end", 28), ("home", 1), ("page up", 1), ("page down", 22), ("joy:down", 6)]
)
def test_keys_move_the_cursor_over_what_cannot_be_selected(keys, slot):
    body = f"""
        m := create menu, i := 0, for (i, 0, 29) do (add menu item(m))
        set menu item subtype(menu item by slot(m, 0), menulabel:unselectable)
        set menu item subtype(menu item by slot(m, 29), menulabel:unselectable)
        select menu item(menu item by slot(m, 5))
        wait(3), assert(menu item slot(selected menu item) == {slot})"""
    check(body, keys=f"2 press {keys}")


def test_the_menu_key_does_not_bring_the_main_menu_forward():
    body = """
        main menu, m := create menu, set menu bit(m, menubit:no close)
        wait(5), assert(top menu == m)"""
    check(body, keys="3 press menu")
