"""Warns of what the engine will do otherwise than a run, where no run could find that out.

A run reports the other differences as it meets them: see `watcher`.
"""

from collections.abc import Iterable

from compat.rules.triggers import Trigger
from hspeak.language.catalogue import Key, hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.syntax.diagnostics import Report, counted, diagnostic
from hspeak.targets.lowering.roles import Roles
from hspeak.targets.lowering.survey import Survey

_SAVING_AND_LOADING = (166, 170, 174, 234)

#: A big game can have hundreds of such places, which would bury every other warning.
_MOST_PLACES = 10


def warn_of_differences(survey: Survey, report: Report) -> None:
    check = _Check(survey, report)
    check.endless_loops()
    if survey.needs_dispatcher:
        check.late_start()


class _Check:
    def __init__(self, survey: Survey, report: Report) -> None:
        self._survey = survey
        self._report = report
        self._roles = Roles(survey)

    def _warn(
        self, key: Key, places: Iterable[tree.Node | ScriptSymbol], **arguments: object
    ) -> None:
        found = list(places)
        for count, place in enumerate(found[:_MOST_PLACES], 1):
            assert place.span
            warning = diagnostic(key, place.span, None, **arguments)
            if count == _MOST_PLACES < len(found):
                more = counted(len(found) - count, "more place")
                hint = hint_for("shared.more-places", hint=warning.hint, places=more)
                warning = warning._replace(hint=hint)
            self._report.add(warning)

    def late_start(self) -> None:
        survey = self._survey
        if not self._roles.first_to_start:
            self._warn("late-start", [survey.first_script], trigger="new-game")
        if not self._roles.for_game(Trigger.LOAD_GAME):
            places: list[tree.Node | ScriptSymbol] = [*survey.calls(*_SAVING_AND_LOADING)]
            # A game from the editor has had scripts imported, and has a menu to load from.
            if any(name.id for name in survey.data.script_names):
                places.append(survey.first_script)
            self._warn("late-start", places[:1], trigger="load-game")

    def endless_loops(self) -> None:
        loops = (
            node
            for node in self._survey.nodes
            if isinstance(node, tree.While)
            and isinstance(node.condition, tree.Number)
            and node.condition.value
            and not any(map(_can_leave_or_wait, tree.walk(node.body)))
        )
        self._warn("endless-loop", loops)


def _can_leave_or_wait(node: tree.Node) -> bool:
    if isinstance(node, tree.Call):
        return bool(node.target.effect)
    return isinstance(node, (tree.Break, tree.Continue, tree.Exit, tree.NewScript))
