"""The keyboard and the mouse."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command, recorded
from compat.commands.strings import set_string
from compat.core.state import Core
from compat.data.keys import (
    ANY,
    CANCEL,
    DOWN,
    FIRST_BUTTON,
    LAST_KEY,
    LEFT,
    MENU,
    MOUSE_LEFT,
    RIGHT,
    UP,
    USE,
    key_name,
)
from compat.data.player import Player
from compat.rules.controls import key_is_typed, scancode_is_typed
from compat.world.keys import HELD, NEW, TYPED, Keys, seen_by_scripts
from compat.world.state import World
from scheduler.waits import Wait

#: Before this version of the library, `wait for key` had numbers of its own.
_FIRST_WITH_SCANCODES = "3U "
_OLD_KEYS, _OLD_ANY = (UP, DOWN, LEFT, RIGHT, USE, MENU), 99

recorded(602, "hide mouse cursor")


@command(9, waits=True)
def wait_for_key(core: Core, key: int = ANY) -> Wait:
    version = core.scripts.library_version
    if key >= 0 and version is not None and version < _FIRST_WITH_SCANCODES:
        if key >= len(_OLD_KEYS) and key != _OLD_ANY:
            core.complain(f"scripts this old cannot wait for scancode {key}, so any key will do")
        key = _OLD_KEYS[key] if key < len(_OLD_KEYS) else ANY
    return key_is_typed(core, in_range(key, CANCEL, LAST_KEY, "key"))


@command(244, waits=True)
def wait_for_scancode(core: Core, key: int) -> Wait:
    return scancode_is_typed(core, in_range(key, CANCEL, LAST_KEY, "key"))


def _value(core: Core, world: World, keys: Keys, key: int, player: int) -> int:
    if not CANCEL <= key <= LAST_KEY:
        core.warn(f"there is no key {key}")
        return 0
    # Player 0 is anybody, and the keyboard and the one gamepad are player 1's.
    return keys.script_value(world.general, world.data.clicks, key) if player in (0, 1) else 0


@command(30)
def keyval(core: Core, world: World, keys: Keys, key: int, player: int) -> int:
    return _value(core, world, keys, key, player) & (HELD | TYPED)


@command(235)
def key_is_pressed(core: Core, world: World, keys: Keys, key: int, player: int) -> bool:
    return _value(core, world, keys, key, player) != 0


@command(676)
def keypress(core: Core, world: World, keys: Keys, key: int, player: int) -> bool:
    return _value(core, world, keys, key, player) > HELD


@command(677)
def new_keypress(core: Core, world: World, keys: Keys, key: int, player: int) -> bool:
    return bool(_value(core, world, keys, key, player) & NEW)


@command(747)
def keypress_time(core: Core, world: World, keys: Keys, key: int, player: int) -> int:
    """The tick in which the key went down counts as a whole one."""
    if not _value(core, world, keys, key, player) & HELD:
        return 0
    return max(map(keys.time_held, seen_by_scripts(world.general, key))) + world.tick_length


@command(242)
def joystick_button(keys: Keys, button: int, player: int) -> bool:
    """Give whether a button of a player's gamepad is down, by its number or its `joy:` constant."""
    number = button + 1 - FIRST_BUTTON if button >= FIRST_BUTTON else button
    key = FIRST_BUTTON + in_range(number, 1, 32, "gamepad button") - 1
    return in_range(player, 0, 15, "player") <= 1 and keys.value(key) != 0


@command(692, cost=30)
def get_scancode_name(core: Core, string: int, key: int, long: int = True) -> None:
    set_string(core, string, key_name(in_range(key, CANCEL, LAST_KEY, "key"), bool(long)))


@command(159)
def init_mouse(world: World) -> bool:
    world.mouse_enabled = True
    return True


@command(160)
def mouse_pixel_x(keys: Keys) -> int:
    return keys.mouse_x


@command(161)
def mouse_pixel_y(keys: Keys) -> int:
    return keys.mouse_y


@command(163)
def put_mouse(world: World, keys: Keys, x: int = 160, y: int = 100) -> None:
    width, height = world.screen_size
    keys.move_mouse(clamp(x, 0, width - 1), clamp(y, 0, height - 1))


@command(164, noted=True, cost=15)
def mouse_region(
    world: World, keys: Keys, left: int = -1, right: int = -1, top: int = -1, bottom: int = -1
) -> None:
    """Keep the mouse within a part of the screen, or with no arguments set it free."""
    if (left, right, top, bottom) == (-1, -1, -1, -1):
        keys.mouse_region = None
        return
    width, height = world.screen_size
    left, top = clamp(left, 0, width - 1), clamp(top, 0, height - 1)
    keys.mouse_region = left, clamp(right, left, width - 1), top, clamp(bottom, top, height - 1)
    keys.move_mouse(keys.mouse_x, keys.mouse_y)


@command(601, "show mouse cursor", "unhide mouse cursor", noted=True)
def show_mouse_cursor(keys: Keys) -> None:
    """Show the system's own pointer, and set it free of any `mouse region`."""
    keys.mouse_region = None


@command(162)
def mouse_button(keys: Keys, button: int) -> bool:
    return button >= 0 and MOUSE_LEFT + button in keys.values


@command(492)
def mouse_click(keys: Keys, button: int) -> bool:
    return button >= 0 and bool(keys.value(MOUSE_LEFT + button) & NEW)


@command(646)
def mouse_release(keys: Keys, button: int) -> bool:
    return button >= 0 and MOUSE_LEFT + button in keys.released


@command(532)
def enable_input_text(world: World, on: int = True) -> None:
    world.media.takes_text = on


@command(533)
def input_text_enabled(world: World) -> int:
    return world.media.takes_text


@command(531)
def get_input_text(core: Core, world: World, keys: Keys, player: Player, string: int) -> bool:
    """The engine gives nothing. This tells our `input string` when no more input is to come."""
    if not world.media.takes_text:
        raise ScriptError("`get input text` needs `enable input text` first")
    set_string(core, string, keys.typed_text())
    will_type = any(each.step.verb == "type" for each in player.steps)
    return not (player.actions or will_type or (player.takes_steps and not player.automatic))
