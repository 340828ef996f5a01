"""Ties a command's declaration to one game."""

from collections.abc import Callable
from types import MethodType

from compat.base.errors import ScriptError
from compat.commands.declare import Declaration, Support
from compat.core.core import Core
from scheduler.waits import Proceed, Wait


def bind(declaration: Declaration, core: Core) -> Callable[..., object]:
    if declaration.function is None:
        return _stand_in(declaration, core)
    function = MethodType(declaration.function, core)
    return _yielding(function, core) if declaration.stops else function


def _yielding(function: Callable[..., int | Wait | None], core: Core) -> Callable[..., object]:
    """Hand control to the scheduler if the command has started a script or stopped its caller."""
    scheduler = core.scheduler

    def call(*arguments: int) -> int | Wait | None:
        try:
            result = function(*arguments)
        except ScriptError as error:
            core.complain(str(error))
            result = error.result
        if scheduler.interrupted and not isinstance(result, Wait):
            return Proceed(int(result or 0))
        return result

    return call


def _stand_in(declaration: Declaration, core: Core) -> Callable[..., None]:
    name = declaration.names[0]

    def record(*arguments: int) -> None:
        listed = f"({', '.join(map(str, arguments))})" if arguments else ""
        core.note("recorded", "{name}{arguments}", name=name, arguments=listed)

    def count(*_arguments: int) -> None:
        core.unmodelled[name] += 1
        if core.strict:
            core.complain(f"`{name}` is not modelled, so it does nothing and gives 0", "unmodelled")

    return record if declaration.support is Support.RECORDED else count
