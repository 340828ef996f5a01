"""Begins again a script that a restore could not carry on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from compat.base.text import fold
from compat.core.fitting import Fitter, Misfit
from hspeak.api.errors import Problem, UsageError
from hspeak.api.instances import Instances
from hspeak.api.saving.restoring import Loss
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.targets.python.linker import first_value
from scheduler.limits import LimitError


def restarted(
    loss: Loss, wanted: bool | Callable[[Problem], object], instances: Instances
) -> Problem:
    """Its problem, which says so if it has been. A block cannot be, nor a script that has gone."""
    problem = loss.problem
    if loss.script and (wanted(problem) if callable(wanted) else wanted):
        with suppress(UsageError, LimitError, Misfit):
            if _restart(loss, instances):
                return replace(problem, message=f"{problem.message}, so it begins again")
    return problem


def _restart(loss: Loss, instances: Instances) -> bool:
    run, (owner, _, handler) = instances.run, loss.script.partition("/")

    def give(script: ScriptSymbol) -> tuple[ScriptSymbol, list[Any]]:
        """Its parameters are given what they held last."""
        fitter = Fitter(run.core.values.records, lists_are_in_use=True)
        for each in (script, *script.variants):
            held = [
                loss.variables.get(fold(it.spelling), first_value(it)) for it in each.parameters
            ]
            with suppress(Misfit):
                return each, [*map(fitter.fitted, held, (it.kind for it in each.parameters))]
        raise Misfit

    if handler:
        return bool(loss.role and instances.restart(loss.role, handler, give))
    script, arguments = give(instances.loader.build.script(owner))
    instances.start(run.core.scripts.thread(script.id, arguments), loss.role)
    return True
