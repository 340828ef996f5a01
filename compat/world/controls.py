"""What the player's keys do on the map and in a text box."""

from __future__ import annotations

from typing import TYPE_CHECKING

from compat.core.until import Until, awaiting
from compat.data import maps
from compat.data.words import Bit, General, MapSetting, Suspend
from compat.input import keys
from compat.rules.triggers import Trigger
from compat.world import boxes, menus, npcs, vehicles

if TYPE_CHECKING:
    from compat.engine import Engine

# When they have been held equally long, the first wins.
_DIRECTIONS = {keys.RIGHT: maps.RIGHT, keys.LEFT: maps.LEFT, keys.DOWN: maps.DOWN, keys.UP: maps.UP}


def pressed(game: Engine, control: int) -> bool:
    """For the use, menu and cancel controls, which may ignore key repeat."""
    needed = keys.NEW if game.world.bit(Bit.NO_USE_KEY_REPEAT) else keys.TYPED
    return bool(game.keys.value(control) & needed)


def _typed(game: Engine, key: int) -> bool | int:
    if key == keys.ANY:
        return game.keys.first_typed() or (game.player.automatic and keys.ENTER)
    value = game.keys.value(key)
    if key in (keys.MENU, keys.CANCEL):
        value |= game.keys.value(keys.ALT)
    return bool(value & keys.TYPED) or game.player.automatic


# These differ only in that the first holds back the on-keypress script.
key_is_typed = awaiting("a key press (key {})", stalled=lambda game: True)(_typed)
scancode_is_typed = awaiting("a key press (scancode {})", stalled=lambda game: True)(_typed)


def raise_keypress(game: Engine) -> None:
    """Step 4 of the tick."""
    world, state = game.world, game.keys
    clicked = world.mouse_enabled and any(
        key >= keys.MOUSE_LEFT for key in state.values.keys() | state.released
    )
    top = game.scheduler.blocking.top
    held_back = top and isinstance(top.main.wait, Until) and top.main.wait.test is key_is_typed
    if (state.value(keys.ANY) or clicked) and not held_back:
        script = world.map_script(MapSetting.KEYPRESS_SCRIPT, General.KEYPRESS_SCRIPT)
        game.triggers.fire(Trigger.KEYPRESS, script, 0)


def control_map(game: Engine) -> None:
    """Step 8 of the tick."""
    world = game.world
    if world.box or world.fade_delay is not None or world.suspended(Suspend.PLAYER):
        return
    leader = world.heroes.leader
    if leader.moving or (world.ride and world.ride.stage != vehicles.RIDING):
        return
    wants_menu = (
        not world.ride and pressed(game, keys.MENU) and world.map.settings[MapSetting.NO_MENU] <= 0
    )
    if wants_menu and not game.triggers.fire(
        Trigger.MENU_KEY, world.general[General.MENU_KEY_SCRIPT]
    ):
        menus.open_main_menu(game)
    if not world.menus.allow_player or world.suspended(Suspend.WALKABOUTS):
        return
    if (
        not world.ride
        and pressed(game, keys.USE)
        and (npc := npcs.ahead_of_leader(world))
        and npcs.use(game, npc)
    ):
        return
    if held := [control for control in _DIRECTIONS if game.keys.value(control)]:
        by_order = world.bit(Bit.FIXED_DIRECTION_ORDER)
        leader.route = None
        leader.walk(_DIRECTIONS[held[-1] if by_order else min(held, key=game.keys.time_held)], 1)


def control_box(game: Engine) -> None:
    """Step 9 of the tick."""
    world, box = game.world, game.world.box
    if box is None or not box.revealed:
        return
    if not world.suspended(Suspend.BOX_ADVANCE) and (
        game.player.automatic or pressed(game, keys.USE)
    ):
        boxes.advance(game)
    if (box := world.box) and not world.suspended(Suspend.BOX_CONTROLS):
        moves = sum(bool(game.keys.value(key) & keys.TYPED) for key in (keys.UP, keys.DOWN))
        if boxes.data_of(game, box.id).choices:
            box.choice = (box.choice + moves) % 2
