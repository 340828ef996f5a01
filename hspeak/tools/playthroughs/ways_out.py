"""Tells whether a player who has no control could yet get it back."""

from collections import defaultdict

from compat.core.faults import calls_of
from compat.data.words import General, MapSetting, Suspend
from compat.engine import Engine
from compat.rules.timers import QUITS
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.scripts import closure, command_of, nodes_of, usual_name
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
_POLLS = (KEY_COMMANDS | MOUSE_COMMANDS) - {"wait for key", "wait for scancode", "init mouse"}


class WaysOut:
    """It errs towards silence: a script counts as a way out if any part of it could be one."""

    def __init__(self, program: Program) -> None:
        callers: defaultdict[int, set[int]] = defaultdict(set)
        users: defaultdict[str, set[int]] = defaultdict(set)
        for script in program.scripts:
            for node in nodes_of(script.body):
                if command := command_of(node):
                    users[usual_name(command)].add(script.id)
                elif isinstance(node, tree.Call):
                    callers[node.target.id].add(script.id)
        self._rescuers, self._key_readers = (
            closure((id for name in names for id in users[name]), callers)
            for names in (_WAYS_OUT, _POLLS)
        )

    def are_all_closed(self, game: Engine) -> bool:
        """Ask when the run has stopped."""
        world = game.world
        if game.ending or not world.suspended(Suspend.PLAYER) or world.box or world.menus.stack:
            return False
        if _has_keypress_script(game) or game.wants.slots.by_owner or world.heroes.leader.moving:
            return False
        return QUITS not in _triggers_to_come(game) and not _may_run(game) & self._rescuers

    def reads_keys(self, game: Engine) -> bool:
        """Whether a script could notice a key or the mouse, without having asked for one."""
        if not game.world.menus.allow_gameplay:
            return False
        return _has_keypress_script(game) or bool(_may_run(game) & self._key_readers)


def _has_keypress_script(game: Engine) -> bool:
    return game.world.map_script(MapSetting.KEYPRESS_SCRIPT, General.KEYPRESS_SCRIPT) > 0


def _triggers_to_come(game: Engine) -> list[int]:
    numbers = [timer.trigger for timer in game.world.timers.by_id.values() if timer.speed > 0]
    numbers += [raised.script for raised in game.triggers.queue]
    return numbers + [raised.script for _, raised in game.triggers.delayed]


def _may_run(game: Engine) -> set[int]:
    scripts = set(map(game.decode_trigger, _triggers_to_come(game)))
    # If no script is due a turn, those that wait for others will wait for ever.
    for thread in game.scheduler if any(game.scheduler.due()) else ():
        scripts.update(call.id for call in calls_of(thread) if not thread.paused)
    return scripts
