"""The commands for menus."""

from tests.commands.support import table_test

WORLD = """
[menus.0]
allow-gameplay = true
[menus.1]
allow-gameplay = true
items = [{ caption = "Rest", set-tag = 6, closes = true, extra = [7, 8] }]
"""
ITEMS = "m := create menu, a := add menu item(m), b := add menu item(m), c := add menu item(m)\n"
#: The first item is hidden, and so shown last.
HIDDEN = f"""{ITEMS}
    set menu item bit(a, menu item bit:hide when disabled), set menu item tag(a, 5), wait
"""

test_menus = table_test(
    {
        "menus are stacked in the order of opening": """
            assert(bottom menu == 0), a := main menu, b := open menu(1), c := create menu
            assert(bottom menu == a), assert(top menu == c)
            assert(next menu(a) == b), assert(previous menu(c) == b)
            assert(next menu(c) == 0), assert(previous menu(a) == 0)
            bring menu forward(a), assert(top menu == a), assert(bottom menu == b)""",
        "a menu is found by its number, the topmost first": """
            assert(get menu id(main menu) == 0), assert(get menu id(create menu) == -1)
            assert(find menu id(1) == 0), a := open menu(1), b := open menu(1, true)
            assert(get menu id(a) == 1), assert(find menu id(1) == b)
            assert(menu is open(b) == 1), close menu(b), assert(menu is open(b) == 0)
            assert(find menu id(1) == a)""",
        "a menu's settings are numbered": """
            m := create menu, write menu int(m, 14, 6), assert(read menu int(m, 14) == 6)
            assert(read menu int(m, 15) == 4)
            write menu int(m, 26, 1)  # error""",
        "an item's settings are numbered, and three of them are its extra data": """
            i := first menu item(open menu(1)), assert(read menu item int(i, 26) == 6)
            assert(read menu item int(i, 30) == 8)
            write menu item int(i, 31, 9), assert(get extra(i, 2) == 9)
            write menu item int(i, 24, 5), assert(menu item disabled(i) == 1)
            write menu item int(i, 34, 1)  # error""",
        "an item can be used": """
            m := open menu(1), use menu item(first menu item(m))
            assert(check tag(6)), assert(not(menu is open(m)))""",
        "an item can be deleted": f"""{ITEMS}
            delete menu item(b), assert(menu item count(m) == 2), assert(next menu item(a) == c)
            assert(parent menu(b) == 0)  # error""",
        "items are swapped, also between menus": f"""{ITEMS}
            swap menu items(a, c), assert(menu item by slot(m, 0) == c)
            n := create menu, d := add menu item(n), swap menu items(b, d)
            assert(parent menu(b) == n), assert(menu item by slot(m, 1) == d)""",
        "an item has a caption": f"""{ITEMS}
            set menu item caption(b, $1="Go"), assert(find menu item caption(m, 1) == b)
            get menu item caption(b, 2), assert(string equal(1, 2))""",
        "a hidden item keeps its true slot": f"""{HIDDEN}
            assert(menu item slot(a) == 2), assert(menu item slot(c) == 1)
            assert(menu item true slot(a) == 0), assert(menu item true slot(c) == 2)
            assert(menu item by slot(m, 2) == 0), assert(menu item by slot(m, 2, false) == a)
            assert(menu item by true slot(m, 0) == a), assert(menu item by true slot(m, 3) == 0)
            assert(previous menu item(c) == b), assert(previous menu item(b) == 0)
            assert(visible menu item count(m) == 2), assert(menu item visible(b) == 1)
            assert(menu item visible(a) == 0), assert(menu item selectable(a) == 0)""",
        "a one-time flag shows an item at once": f"""{ITEMS}
            write preference bit(32, off), set menu item bit(a, menu item bit:hide when disabled)
            set menu item tag(a, 1005), wait, assert(visible menu item count(m) == 2)
            set onetime(5, on), assert(visible menu item count(m) == 3)""",
        "an unselectable label cannot be selected": f"""{ITEMS}
            wait, assert(select menu item(b) == 1), assert(selected menu item == b)
            set menu item subtype(a, menulabel:unselectable), assert(select menu item(a) == 0)
            assert(selected menu item(m) == b)
            assert(menu item selectable(a) == 0), assert(menu item selectable(b) == 1)""",
    },
    WORLD,
)
