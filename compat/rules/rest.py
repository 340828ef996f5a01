"""Tells when nothing is left that could ever run a script."""

from compat.core.until import Until
from compat.data.maps import TOUCH
from compat.data.words import Suspend
from compat.engine import Engine
from compat.rules.wants import LOAD, Served
from compat.world import npcs, timers, vehicles, wandering
from scheduler.thread import Thread


def is_at_rest(game: Engine, scripts_are_idle: bool = False) -> bool:
    """`scripts_are_idle` vouches for threads that only seem busy."""
    world = game.world
    if game.scheduler.has_sleeper and not (scripts_are_idle or world.menus.stack):
        return False
    paused = not world.menus.allow_gameplay
    if not (paused or scripts_are_idle or all(map(_is_stalled, game.scheduler.due()))):
        return False
    if game.player.actions or not game.keys.at_rest or world.dying:
        return False
    if any(
        timer.trigger > 0 or timer.trigger == timers.QUITS
        for _, timer in timers.running(game, timers.RUNS_IN_MENUS * paused)
    ):
        return False
    triggered = game.triggers.queue or game.triggers.delayed
    return paused or not (triggered or _wants_can_move(game) or _world_can_act(game))


def _is_stalled(thread: Thread) -> bool:
    wait = thread.wait
    if isinstance(wait, Served):
        return wait.want.pending
    return isinstance(wait, Until) and wait.is_stalled()


def _wants_can_move(game: Engine) -> bool:
    wants, floor = game.wants, game.wants.floor
    if floor.taken_in is not None and not floor.is_in_use():
        return True
    if floor.next_up():
        return True
    return any(want.kind == LOAD or not wants.needs_floor(want) for want in wants.slots)


def _world_can_act(game: Engine) -> bool:
    world = game.world
    if world.box and game.player.automatic and not world.suspended(Suspend.BOX_ADVANCE):
        return True
    if world.ride and world.ride.stage != vehicles.RIDING:
        return True
    if world.suspended(Suspend.WALKABOUTS):
        return False
    if any(hero.moving or hero.route for hero in world.heroes.ranks):
        return True
    for npc in world.map.npcs.values():
        kind = npcs.type_of(world, npc)
        wanders = npc.moves and not world.suspended(Suspend.NPCS) and kind.speed > 0
        wanders = wanders and kind.movement not in (wandering.STAND_STILL, wandering.WALK_IN_PLACE)
        if npc.visible and npc.usable and kind.activation == TOUCH and (npc.moving or wanders):
            return True
    return False
