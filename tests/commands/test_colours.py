"""The master palette and the interface colours."""

from compat.data.palettes import Palette, pack
from compat.data.slices import BoxStyle
from tests.commands.support import table_test
from tests.support import run_body


def furnish(game):
    greys = Palette([pack(each, each, each) for each in range(256)], range(100, 154))
    reds = Palette([pack(each, 0, 0) for each in range(256)], range(54))
    game.palette, game.general[79] = [greys, reds].__getitem__, 1
    game.slices.box_styles = lambda palette: [BoxStyle(palette + 50)] * 15


test_colours = table_test(
    {
        "a colour is written and read on the old scale": """
            write color(5, color:red, 40), assert(read color(5, color:red) == 41)
            assert(get color(5) == rgb(163, 5, 5)), write color(5, color:blue, 99)
            assert(read color(5, color:blue) == 64), write color(5, color:green, 0)
            assert(get color(5) == rgb(163, 0, 255)), assert(read color(256, 0) == 0)""",
        "a colour is always opaque": """
            set color(9, 0x010203), set color(256, 0), assert(get color(9) == rgb(1, 2, 3))
            assert(get color(-1) == 0)""",
        "a run of colours is tweaked, or made grey": """
            tweak palette(10, -1, 63, 2, 5), assert(get color(5) == rgb(45, 1, 255))
            assert(get color(2) == rgb(42, 0, 254)), assert(get color(6) == rgb(6, 6, 6))
            greyscale palette(5, 999), assert(get color(5) == rgb(42, 42, 42))
            tweak palette(1, 1, 1, 0, 256)  # error""",
        "the nearest colour is found": """
            assert(find color(70, 70, 70) == 70), assert(find color(70, 70, 70, 90) == 90)
            assert(find color(0, 0, 0, 256) == 0), set color(3, rgb(250, 0, 0))
            assert(find color(400, 10, 0) == 3)""",
        "loading a palette undoes all changes": """
            set color(9, 0), set ui color(-1, 7), load palette(1), load palette(2)
            assert(get color(9) == rgb(9, 0, 0)), assert(get ui color(-1) == 0)
            assert(get box style color(3) == 51)
            reset palette, assert(get color(9) == rgb(9, 9, 9)), assert(get ui color(-1) == 100)""",
        "an interface colour stands for one of the palette's": """
            assert(get ui color(255) == 255), set ui color(ui:menu item, ui:background)
            assert(get ui color(ui:menu item) == 100)
            set ui color(0, 0)  # error
            get ui color(-55)  # error""",
        "some flash": """
            a := get ui color(ui:selected item 2, true), wait
            assert(a + get ui color(ui:selected item 2, true) == 103 + 104)
            assert(get ui color(ui:selected item 2) == 104)""",
    },
    data=furnish,
)


def test_a_game_with_no_palette_has_a_plain_one():
    body = "c := get color(find color(255, 0, 51)), assert(c == rgb(255, 0, 51)), trace value(c)"
    assert len(run_body(f"variable(c), {body}").traces) == 1


def test_a_change_of_colour_is_listed():
    played = run_body("write color(5, 0, 40), reset palette, get color(5)")
    assert [each.text for each in played.events if each.kind == "recorded"] == [
        "write color(5, 0, 40)",
        "reset palette",
    ]
