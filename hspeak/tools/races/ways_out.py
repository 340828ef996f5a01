"""Tells whether a suspended player can never get the controls back."""

from collections import defaultdict

from compat.core.faults import calls_of
from compat.data.words import General, MapSetting, Suspend
from compat.engine import Engine
from compat.rules.timers import QUITS
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import command_of, nodes_of, usual_name
from hspeak.tools.playthroughs.inventing import KEY_COMMANDS, MOUSE_COMMANDS

#: A game that reads the keys for itself may keep the player suspended on purpose. The rest either
#: give the controls back, or start scripts that might.
_WAYS_OUT = (KEY_COMMANDS | MOUSE_COMMANDS) | {
    *("resume player", "write general", "game over", "reset game", "load from slot"),
    *("resume script", "resume all scripts", "run script by id", "set timer"),
    *("show text box", "use door", "use npc", "teleport to map", "fight formation", "open menu"),
    # A script or a branch that is stopped loses its claim.
    *("kill script", "_wait for branches"),
    *("walk hero", "pathfind hero to", "write gmap"),
    *("use item", "use item in slot", "map cure", "outside battle cure"),
}


class WaysOut:
    """It errs towards silence: a script counts as a way out if any part of it could be one."""

    def __init__(self, program: Program) -> None:
        callers: defaultdict[int, set[int]] = defaultdict(set)
        pending = []
        for script in program.scripts:
            for node in nodes_of(script.body):
                if command := command_of(node):
                    pending += [script.id] * (usual_name(command) in _WAYS_OUT)
                elif isinstance(node, tree.Call):
                    callers[node.target.id].add(script.id)
        self._rescuers: set[int] = set()
        while pending:
            self._rescuers.add(id := pending.pop())
            pending += callers.pop(id, ())

    def are_all_closed(self, game: Engine) -> bool:
        """Ask when the run has stopped."""
        world, triggers = game.world, game.triggers
        if game.ending or not world.suspended(Suspend.PLAYER) or world.box or world.menus.stack:
            return False
        if world.map_script(MapSetting.KEYPRESS_SCRIPT, General.KEYPRESS_SCRIPT):
            return False
        if game.wants.slots.by_owner or world.heroes.leader.moving:
            return False
        numbers = [timer.trigger for timer in world.timers.by_id.values() if timer.speed > 0]
        numbers += [raised.script for raised in triggers.queue]
        numbers += [raised.script for _, raised in triggers.delayed]
        scripts = set(map(game.decode_trigger, numbers))
        # If no script is due a turn, those that wait for others will wait for ever.
        for thread in game.scheduler if any(game.scheduler.due()) else ():
            scripts.update(call.id for call in calls_of(thread) if not thread.paused)
        return QUITS not in numbers and not scripts & self._rescuers
