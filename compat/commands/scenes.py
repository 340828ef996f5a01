"""What `skippable` is compiled to, and scripts that belong to a map."""

from compat.base.errors import ScriptError
from compat.commands.declare import FIRST_OWN_ID, command
from compat.commands.threads import THIS_MAP_ONLY
from compat.core.state import Core
from compat.rules import map_changes
from compat.rules.controls import PlayerControls, is_skipping, skip_is_pressed
from compat.rules.skipping import Skipping
from compat.rules.wants import Wants
from compat.world.keys import Keys
from compat.world.state import World
from scheduler.waits import Wait

_SKIPPING_BRANCH = 2


@command(THIS_MAP_ONLY, cost=10)
def this_map_only(core: Core, world: World) -> None:
    if not core.multitasking:
        raise ScriptError(core.needs_multitasking("this map only"))
    map_changes.keep_to_this_map(core, world)


@command(FIRST_OWN_ID + 25, "_begin scene")
def begin_scene(skipping: Skipping) -> None:
    skipping.begin()


@command(FIRST_OWN_ID + 26, "_wait for skip", waits=True)
def wait_for_skip(core: Core) -> Wait:
    return skip_is_pressed(core)


@command(FIRST_OWN_ID + 27, "_skip", stops=True, cost=400)
def skip(
    core: Core, world: World, keys: Keys, skipping: Skipping, wants: Wants, controls: PlayerControls
) -> None:
    scheduler, me = core.scheduler, core.thread
    scene = world.scenes.live[next(iter(scheduler.branching.group_of(me).live))]
    moves = list(world.scenes.moves.values())
    keys.forget_presses()
    scheduler.win(me)
    wants.drop_boxes_of(scene)
    skipping.stop_moves(scene, moves)
    if world.box and scene in world.box.scenes:
        controls.skip_boxes()


@command(FIRST_OWN_ID + 28, "_end scene")
def end_scene(keys: Keys, skipping: Skipping, winner: int) -> bool:
    # A press in the scene's very last tick was still meant for it, and not for the menu.
    if winner and is_skipping(keys) and not skipping.around():
        keys.forget_presses()
    return winner == _SKIPPING_BRANCH
