"""What the game is waiting for the player to do."""

from enum import Enum, auto

from compat.core.state import Core
from compat.core.waits import Until
from compat.data.menus import BITS, NO_CONTROLS
from compat.data.player import Player
from compat.data.words import Suspend
from compat.rules import boxes
from compat.rules.controls import key_is_typed, scancode_is_typed
from compat.rules.triggers import Trigger, Triggers
from compat.rules.wants import Wants
from compat.world.state import Ride, World


class Prompt(Enum):
    #: The player has control on the map.
    CONTROL = auto()
    BOX = auto()
    CHOICE = auto()
    MENU = auto()
    #: These two are for a script, while the player has no other control.
    KEY = auto()
    TEXT = auto()


def can_walk(world: World) -> bool:
    if world.box or world.fade_delay is not None:
        return False
    is_held = world.suspended(Suspend.PLAYER) or world.suspended(Suspend.WALKABOUTS)
    is_boarding = world.ride and world.ride.stage != Ride.RIDING
    return not (is_held or is_boarding) and world.menus.allow_gameplay and world.menus.allow_player


def is_held(world: World, triggers: Triggers, wants: Wants) -> bool:
    """Whether the game has control, or may be just about to take it."""
    if not can_walk(world) or wants.slots.by_owner or wants.box_turns.queue:
        return True
    # A timer can go off in every tick.
    return any(raised.trigger is not Trigger.TIMER for raised in triggers.queue)


def prompt_in(
    core: Core, world: World, triggers: Triggers, wants: Wants, player: Player
) -> Prompt | None:
    """Ask between ticks."""
    if (menus := world.menus.stack) and not menus[-1].words[BITS] & NO_CONTROLS:
        return Prompt.MENU
    if not world.menus.allow_gameplay:
        return None
    if (box := world.box) and not world.suspended(Suspend.BOX_ADVANCE):
        prompt = Prompt.CHOICE if boxes.last_loaded(world).choices else Prompt.BOX
        return prompt if box.revealed else None
    if not is_held(world, triggers, wants):
        # A script goes on only in the tick after its box has closed, and may then show another.
        is_settled = player.held_in < core.ticks - 1 and not world.heroes.leader.is_on_its_way
        return Prompt.CONTROL if is_settled else None
    if can_walk(world):
        return None
    return Prompt.TEXT if world.media.takes_text else Prompt.KEY if awaited_keys(core) else None


def awaited_keys(core: Core) -> list[int]:
    waits = (thread.wait for thread in core.scheduler.due())
    tests = key_is_typed, scancode_is_typed
    return [wait.numbers[0] for wait in waits if isinstance(wait, Until) and wait.test in tests]
