"""Finds the scripts that may run as soon as they are triggered: see runtime/visits.hss."""

from compat.commands.declare import FIRST_OWN_ID
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol, is_library
from hspeak.language.scripts import is_blocking, script_named_by
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.survey import (
    Survey,
    calls_in,
    command_id,
    may_touch_double_triggering,
)


class Visitors:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        able, timed = self._able(), self._timed()
        #: Those that may when a timer starts them.
        self.by_timer = able & timed
        #: Those that may when anything else does. Only the engine can tell if one is a double
        #: trigger, and it does so rightly only for blocking scripts that no timer starts.
        self.by_others = set() if survey.has_free_triggers else able - timed
        #: Every script that a visitor can come to run.
        self.running = survey.reached_from(self.by_timer | self.by_others)

    def _able(self) -> set[ScriptSymbol]:
        survey, settings = self._survey, self._survey.settings
        if not survey.needs_dispatcher or settings["names callers"] or settings["has many timers"]:
            return set()
        return set(filter(is_blocking, survey.triggerable)) - survey.reaching(self._needs_listing)

    def _needs_listing(self, script: ScriptSymbol) -> bool:
        """Whether it has a part in scenes, which are known by their places in the family tree."""
        survey, things = self._survey, commands.SUSPENDING_OR_RESUMING
        journeys = commands.JOURNEYS if survey.settings["has skips"] else ()
        return _cannot_be_put_off(script) or any(
            isinstance(node, (tree.Branches, tree.Finally))
            or command_id(node) in journeys
            or things.get(command_id(node) or 0) in survey.claimed
            for node in tree.walk(script.body)
        )

    def _timed(self) -> set[ScriptSymbol]:
        survey, found = self._survey, set()
        for call in survey.all_calls(commands.SET_TIMER):
            given = call.arguments[commands.TIMER_SCRIPT]
            if named := script_named_by(survey.program, given):
                found.add(named)
            elif not (isinstance(given, tree.Number) and given.value <= 0):
                return set(survey.triggerable)
        return found


def _cannot_be_put_off(script: ScriptSymbol) -> bool:
    """Whether it may act on the scripts that were triggered with it, where it cannot stop."""
    for call in calls_in(script):
        id = command_id(call) or 0
        if id >= FIRST_OWN_ID and id in commands.IMMEDIATE:
            return True
        if may_touch_double_triggering(call) and not is_library(script):
            return True
    return False
