"""Layout slices, which only a slice collection can hold."""

import pytest

from compat.data.maps import DOWN, LEFT, RIGHT, UP
from tests.rpg.games import read, reload, traced

SIZES = [(30, 10), (40, 20), (50, 10), (20, 16), (7, 4)]
PLACES = """variable(each), each := first child(load slice collection(0))
    while (each) do (
      trace(string sprintf(0, $1="%d,%d", slice screen x(each), slice screen y(each)))
      each := next sibling(each))"""


def game(first=(), **settings):
    def slice(*children, **traits):
        return ("", None, *traits.items(), ("children", None, *children))

    traits = [{"w": width, "h": height, "vis": 1} for width, height in SIZES]
    traits[0].update(first)
    usual = {"type": b"Layout", "vis": 1, "w": 100, "h": 80, "dir0": RIGHT, "dir1": DOWN}
    layout = slice(*(slice(**each) for each in traits), **usual | settings)
    return read({"slicetree_0_0.reld": reload(layout)})


@pytest.mark.parametrize(
    ("settings", "places"),
    [
        ({}, "0,0 30,0 0,20 50,20 70,20"),
        ({"padding0": 15, "padding1": 3, "padl": 2, "padt": 1}, "2,1 47,1 2,24 67,24 2,43"),
        ({"dir0": LEFT, "dir1": UP}, "40,60 0,60 27,44 7,44 0,44"),
        ({"dir0": DOWN, "dir1": LEFT, "h": 30}, "60,0 60,10 10,0 10,10 10,26"),
        ({"row_align": 1, "cell_align": 2, "min_breadth": 18}, "15,10 45,0 11,28 61,22 81,34"),
        ({"justified": 1}, "0,0 60,0 0,20 61,20 93,20"),
        ({"justified": 1, "w": 78}, "0,0 38,0 0,20 50,20 71,20"),
        ({"justified": 1, "w": 200}, "0,0 30,0 70,0 120,0 140,0"),
        ({"justified": 1, "w": 200, "last_row_justified": 1}, "0,0 43,0 96,0 159,0 193,0"),
        ({"first": {"x": 5, "alignh": 2, "vis": 0}}, "5,0 30,0 0,20 50,20 70,20"),
        ({"first": {"vis": 0}, "skip_hidden": 1}, "0,0 0,0 40,0 0,20 20,20"),
        ({"first": {"fill": 1, "fillmode": 1}}, "0,0 0,10 40,10 0,30 20,30"),
    ],
)
def test_children_are_set_out_in_rows(settings, places):
    assert traced(game(**settings), PLACES) == places.split()


def test_a_search_finds_them_there_and_drawing_sizes_them():
    body = """variable(all), all := load slice collection(0)
        trace value(slice child index(slice at pixel(all, 25, 32)))
        set slice width(all, 60), wait, trace value(slice width(first child(all)))"""
    found = traced(game({"fill": 1, "fillmode": 1}), body)
    assert [each.split(" = ")[1] for each in found] == ["4", "60"]
