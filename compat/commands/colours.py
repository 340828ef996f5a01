"""The master palette. A call that changes it is also an event, since the screen would show it."""

from collections.abc import Sequence

from compat.base.arithmetic import clamp, wrap
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import checked, command
from compat.core.state import Core
from compat.data.palettes import (
    COLOURS,
    INTERFACE_COLOURS,
    from_six_bits,
    nearest_colour,
    pack,
    unpack,
)
from compat.data.words import General
from compat.world.state import World

_OPAQUE = 255 << 24
#: The interface colours that take turns with the one before them.
_FLASHING = (4, 6, 20, 28, 30, 32, 34, 36)
_COLOUR_COST = 15


@checked(107)
def update_palette(world: World) -> None:
    world.show_colours()


def _colours(world: World) -> Sequence[int]:
    return world.colours or world.palette.colours


def _to_change(world: World) -> list[int]:
    world.colours = world.colours or list(world.palette.colours)
    return world.colours


@command(265)
def rgb(red: int, green: int, blue: int) -> int:
    """Make a colour from three levels, each from 0 to 255."""
    return wrap(_OPAQUE | pack(red, green, blue))


@command(266)
def extract_color(colour: int, part: int) -> int:
    """Give how much red, green or blue a colour has, from 0 to 255."""
    return colour >> (16, 8, 0, 24)[part] & 255 if 0 <= part <= 3 else 0


@command(263)
def get_color(world: World, index: int) -> int:
    """Give one of the master palette's colours, as `rgb` would make it."""
    return wrap(_OPAQUE | _colours(world)[index]) if 0 <= index < COLOURS else 0


@command(264, noted=True)
def set_color(world: World, index: int, colour: int) -> None:
    """Put a colour that `rgb` made into the master palette."""
    if 0 <= index < COLOURS:
        _to_change(world)[index] = colour & 0xFFFFFF


@command(105)
def read_color(world: World, index: int, part: int) -> int:
    """Give how much red, green or blue a colour of the master palette has, from 0 to 64."""
    valid = 0 <= index < COLOURS and 0 <= part <= 2
    return round(unpack(_colours(world)[index])[part] / 4) if valid else 0


@command(106, noted=True, cost=_COLOUR_COST)
def write_color(world: World, index: int, part: int, level: int) -> None:
    """Set how much red, green or blue a colour of the master palette has, from 0 to 63."""
    if 0 <= index < COLOURS and 0 <= part <= 2:
        colours = _to_change(world)
        parts = list(unpack(colours[index]))
        parts[part] = from_six_bits(level)
        colours[index] = pack(*parts)


@command(104, noted=True)
def tweak_palette(
    world: World, red: int, green: int, blue: int, first: int = 0, last: int = COLOURS - 1
) -> None:
    """Add to the red, green and blue of a run of colours, on a scale where 64 is all of it."""
    first, last = (in_range(each, 0, COLOURS - 1, "colour") for each in (first, last))
    world.meter.pay(_COLOUR_COST * (last + 1 - first))
    colours = _to_change(world)
    for index in range(first, last + 1):
        r, g, b = unpack(colours[index])
        colours[index] = pack(r + 4 * red, g + 4 * green, b + 4 * blue)


@command(109, noted=True)
def greyscale_palette(world: World, first: int = 0, last: int = COLOURS - 1) -> None:
    """Turn a run of colours into greys that are as bright as they were."""
    run = range(clamp(first, 0, COLOURS - 1), clamp(last, 0, COLOURS - 1) + 1)
    world.meter.pay(_COLOUR_COST * len(run))
    colours = _to_change(world)
    for index in run:
        r, g, b = unpack(colours[index])
        grey = round(r * 0.3 + g * 0.59 + b * 0.11)
        colours[index] = pack(grey, grey, grey)


@command(682, cost=_COLOUR_COST * COLOURS)
def find_color(world: World, red: int, green: int, blue: int, first: int) -> int:
    """Give the number of the master palette's nearest colour, looking from `first` onwards."""
    return nearest_colour(_colours(world), red, green, blue, first)


@command(268, noted=True)
def load_palette(world: World, number: int) -> None:
    """Take up another of the game's master palettes, with its interface colours."""
    if 0 <= number <= world.general[General.LAST_PALETTE]:
        world.loaded_palette, world.colours, world.interface_colours = number, [], {}


@command(103, noted=True)
def reset_palette(world: World) -> None:
    """Go back to the master palette and the interface colours that the game began with."""
    load_palette(world, world.general[General.PALETTE])


@command(716)
def get_ui_color(core: Core, world: World, colour: int, flashes: int) -> int:
    """Give the number in the master palette that a `ui:` constant stands for."""
    if in_range(colour, -INTERFACE_COLOURS, COLOURS - 1, "colour") >= 0:
        return colour
    which = -colour - 1
    if flashes and which in _FLASHING and core.ticks % 2 == 0:
        which -= 1
    return world.interface_colours.get(which, world.palette.interface[which])


@command(717, noted=True)
def set_ui_color(core: Core, world: World, ui_colour: int, colour: int) -> None:
    """Make a `ui:` constant stand for another colour of the master palette."""
    if not -INTERFACE_COLOURS <= ui_colour < 0:
        raise ScriptError(f"{ui_colour} is not one of the `ui:` constants")
    world.interface_colours[-ui_colour - 1] = get_ui_color(core, world, colour, False)
