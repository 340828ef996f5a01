"""The commands for the keyboard and the mouse."""

import pytest

from compat.data.game import MouseOptions
from tests.rpg.games import read, reload
from tests.support import run_body
from tests.world.support import check, complaints


def each_tick(expression, keys, ticks=6):
    body = f"variable(i), for (i, 1, {ticks}) do (trace value({expression}), wait)"
    return [int(line.rpartition(" ")[2]) for line in run_body(body, keys=keys).traces]


def test_a_key_has_been_down_for_one_tick_when_it_is_first_seen():
    assert each_tick("keypress time(key:z)", "1 hold z for 3") == [0, 55, 110, 165, 0, 0]


def test_a_key_is_typed_once_and_then_held():
    state = "1000 * keyval(key:z) + 100 * key is pressed(key:z) + 10 * keypress(key:z)"
    states = each_tick(f"{state} + new keypress(key:z)", "1 hold z for 2", ticks=4)
    assert states == [0, 3111, 1100, 0]


def test_a_button_is_clicked_held_and_released():
    state = "100 * mouse click(1) + 10 * mouse button(1) + mouse release(1) + mouse button(0)"
    assert each_tick(state, "1 click right") == [0, 110, 1, 0, 0, 0]


def test_the_mouse_is_put_within_the_screen():
    check("""
        put mouse(12, 34), assert(mouse pixel x == 12 && mouse pixel y == 34)
        put mouse(999, -1), assert(mouse pixel x == 319 && mouse pixel y == 0)""")


def test_clicks_run_the_keypress_script_once_the_mouse_is_in_use():
    played = run_body(
        "wait(4), assert(init mouse == 1)",
        'triggers.on-keypress = "pressed"',
        rest='plotscript, pressed (trace($0="pressed"))',
        keys="2 click\n8 click",
    )
    # Letting the button go counts too.
    assert played.timed == [(8, "pressed"), (9, "pressed")]


def test_typed_text_is_read_while_it_is_enabled():
    body = """
        assert(not(input text enabled)), enable input text, assert(input text enabled)
        wait(2), get input text(1), assert(string equal(1, $0="Q"))
        wait, get input text(1), assert(string length(1) == 0)"""
    check(body, keys="1 hold shift for 5\n2 press q")
    assert complaints("enable input text, enable input text(false), get input text(1)") == [
        "`get input text` needs `enable input text` first"
    ]


@pytest.mark.parametrize(
    ("pressed", "asked", "bits", "seen"),
    [
        ("joy:a", "use key", "47 = true", 1),
        ("joy:a", "key:enter", "", 1),
        ("joy:a", "key:enter", "47 = true", 0),
        ("space", "key:enter", "", 0),
        ("joy:start", "key:esc", "", 1),
        ("joy:start", "cancel key", "", 0),
        ("joy:b", "cancel key", "", 1),
        ("joy:up", "up key", "", 1),
        ("joy:left", "key:left", "", 1),
        ("joy:x", "any key", "", 0),
        ("joy:b", "any key", "", 1),
        ("numpad 8", "up key", "", 1),
        ("up", "key:numpad 8", "", 0),
        ("up", "key:numpad 8", "24 = false", 1),
        ("numpad enter", "key:enter", "", 0),
        ("numpad enter", "key:enter", "24 = false", 1),
    ],
)
def test_one_key_can_stand_for_another(pressed, asked, bits, seen):
    body = (
        f"wait, assert(key is pressed({asked}) == {seen} && keypress time({asked}) == 55 * {seen})"
    )
    check(body, f"[bits]\n{bits}", keys=f"1 press {pressed}")


def test_the_gamepad_walks_and_ends_waits():
    body = "wait for key(key:right), wait(9), assert(hero x == 1), assert(wait for key == joy:x)"
    check(body, keys="3 press joy:right\n20 press joy:x")


def test_arrow_keys_repeat_in_step():
    typed = each_tick("keypress(key:left)", "1 hold up\n9 hold left", ticks=13)
    assert typed[9:] == [1, 0, 1, 1]


def test_a_gamepad_button_goes_by_its_number_or_its_constant():
    down = "joystick button(3) + joystick button(joy:x, 1)"
    up = "joystick button(1) + joystick button(3, 2)"
    check(f"wait, assert({down} == 2), assert({up} == 0)", keys="1 press joy:x")


def clicking(**options):
    return lambda data: setattr(data, "clicks", MouseOptions(**options))


def test_a_game_says_what_clicks_do():
    settings = reload(("", None, ("mouse", None, ("click_keys", 1), ("menu_right_click", 0))))
    assert read({"general.reld": settings}).clicks == MouseOptions(work_controls=True)


@pytest.mark.parametrize("on", [True, False])
def test_clicks_can_work_the_controls_that_scripts_see(on):
    body = f"""wait, assert(keyval(use key) == {+on}), assert(not(keyval(cancel key)))
        wait, assert(keyval(use key) == {2 * on})
        assert(wait for key == {181 if on else 44})"""
    check(body, keys="1 click\n4 click right\n9 press z", data=clicking(work_controls=on))


@pytest.mark.parametrize("on", [True, False])
def test_a_right_click_can_open_the_menu(on):
    body = f"wait(4), assert((top menu <> 0) == {+on})"
    toml = "menus.0.allow-gameplay = true"
    check(body, toml, keys="1 click right", data=clicking(open_menu=on))


@pytest.mark.parametrize(
    ("box", "on", "y", "left"), [(1, 1, 0, -1), (1, 0, 0, 1), (2, 1, 0, 2), (2, 1, 110, -1)]
)
def test_a_click_can_advance_a_box_but_must_be_on_its_choices(box, on, y, left):
    toml = 'boxes.1.text = "Hi"\nboxes.2.choices = ["Yes", "No"]'
    body = f"show text box({box}), wait(15), assert(current text box == {left})"
    check(body, toml, keys=f"9 mouse 160 {y}\n10 click", data=clicking(advance_boxes=on))
