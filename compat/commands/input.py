"""The keyboard and the mouse."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command, recorded
from compat.commands.strings import set_string
from compat.engine import Engine
from compat.input.keys import ANY, CANCEL, HELD, LAST_KEY, MOUSE_LEFT, NEW, TYPED
from compat.input.names import key_name
from compat.world import camera
from compat.world.controls import key_is_typed, scancode_is_typed
from scheduler.waits import Wait

recorded(164, "mouse region", defaults=[-1, -1, -1, -1])
recorded(601, "show mouse cursor", "unhide mouse cursor")
recorded(602, "hide mouse cursor")


@command(9, waits=True)
def wait_for_key(game: Engine, key: int = ANY) -> Wait:
    return key_is_typed(game, in_range(key, CANCEL, LAST_KEY, "key"))


@command(244, waits=True)
def wait_for_scancode(game: Engine, key: int) -> Wait:
    return scancode_is_typed(game, in_range(key, CANCEL, LAST_KEY, "key"))


def _value(game: Engine, key: int, player: int) -> int:
    if not CANCEL <= key <= LAST_KEY:
        game.warn(f"there is no key {key}")
        return 0
    # Player 0 is anybody, and the keyboard is player 1's.
    return game.keys.value(key) if player in (0, 1) else 0


@command(30)
def keyval(game: Engine, key: int, player: int) -> int:
    return _value(game, key, player) & (HELD | TYPED)


@command(235)
def key_is_pressed(game: Engine, key: int, player: int) -> bool:
    return _value(game, key, player) != 0


@command(676)
def keypress(game: Engine, key: int, player: int) -> bool:
    return _value(game, key, player) > HELD


@command(677)
def new_keypress(game: Engine, key: int, player: int) -> bool:
    return bool(_value(game, key, player) & NEW)


@command(747)
def keypress_time(game: Engine, key: int, player: int) -> int:
    return game.keys.time_held(key) if _value(game, key, player) else 0


@command(692)
def get_scancode_name(game: Engine, string: int, key: int, long: int = True) -> None:
    set_string(game, string, key_name(in_range(key, CANCEL, LAST_KEY, "key"), bool(long)))


@command(159)
def init_mouse(game: Engine) -> bool:
    game.world.mouse_enabled = True
    return True


@command(160)
def mouse_pixel_x(game: Engine) -> int:
    return game.keys.mouse_x


@command(161)
def mouse_pixel_y(game: Engine) -> int:
    return game.keys.mouse_y


@command(163)
def put_mouse(game: Engine, x: int = 160, y: int = 100) -> None:
    width, height = camera.screen_size(game.world)
    game.keys.mouse_x, game.keys.mouse_y = clamp(x, 0, width - 1), clamp(y, 0, height - 1)


@command(162)
def mouse_button(game: Engine, button: int) -> bool:
    return button >= 0 and MOUSE_LEFT + button in game.keys.values


@command(492)
def mouse_click(game: Engine, button: int) -> bool:
    return button >= 0 and bool(game.keys.value(MOUSE_LEFT + button) & NEW)


@command(646)
def mouse_release(game: Engine, button: int) -> bool:
    return button >= 0 and MOUSE_LEFT + button in game.keys.released


@command(532)
def enable_input_text(game: Engine, on: int = True) -> None:
    game.world.media.takes_text = on


@command(533)
def input_text_enabled(game: Engine) -> int:
    return game.world.media.takes_text


@command(531)
def get_input_text(game: Engine, string: int) -> None:
    if not game.world.media.takes_text:
        raise ScriptError("`get input text` needs `enable input text` first")
    set_string(game, string, game.keys.typed_text())
