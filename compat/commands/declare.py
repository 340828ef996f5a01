"""How a command is declared: once, as a typed function.

    @command(43)
    def hero_x(world: World, rank: int = 0) -> int: ...

Scripts call that as `hero x(rank)`. Its first parameters are the parts of the game that it needs,
if any: each annotation is a class in `Core.parts`. It gives an `int`, a `bool` or `None`, and
raises `ScriptError` if it cannot do as asked. One declared with `waits=True` may return a `Wait`
instead. One that can raise a trigger must be declared with `stops=True`.

Work that depends on its arguments or the world must be paid for, with a `Meter`. tests/commands/
test_costs.py checks that. The rest is in costs.tsv, which is measured in a small game; `cost` adds
to it, for work that such a game does not show.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from inspect import CO_VARARGS
from typing import Any, NamedTuple, TypeVar

from compat.base.errors import ScriptError
from compat.core.state import Core, parts_of
from compat.core.values import shown
from scheduler.thread import AlreadyEnded
from scheduler.waits import Proceed, Wait

#: Our own commands are numbered from here, since upstream keeps adding to its own.
FIRST_OWN_ID = 10_000
#: What `together`, `finally` and `skippable` are compiled to. No script can call these itself.
HIDDEN_IDS = frozenset(FIRST_OWN_ID + each for each in (21, 22, 23, 25, 26, 27, 28))

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., object])


class Support(Enum):
    #: It does what the engine does.
    MODELLED = "modelled"
    #: It only draws or plays something, so it becomes an event.
    RECORDED = "recorded"
    #: It is a script error, and gives 0.
    UNMODELLED = "unmodelled"


class Inline(NamedTuple):
    """Python for a command's usual case. If that raises LookupError, the command is called.

    `{0}` is its first argument. `{0:index}` counts from 0 and `{0:position}` from 1, and neither
    counts from the end; `{0:text}` is a string literal. `u` and `w` are scratch variables.
    The other names are those of `Core.inline_names`.
    """

    gives: str = "0"
    does: str = ""
    #: If this is false, the command is called.
    when: str = ""
    #: The range of its result, counting the 0 that an error gives.
    within: tuple[int, int] | None = None


class Direct(NamedTuple):
    """A host's function, for generated code to call by itself in the usual case.

    Anything unusual in its arguments is left to the command, and in its result to `finish`.
    """

    function: Callable[..., Any]
    #: For each parameter: `int`, `float`, `bool`, `str`, or a class of the host's own.
    takes: Sequence[type]
    #: The host's objects by their handles, and a number that is below every handle.
    objects: Mapping[int, object]
    below_handles: int
    #: `int`, `float`, or None for a kind that always needs `finish`.
    gives: type | None
    #: Takes what the function returned, and gives what the command would have.
    finish: Callable[[object], object]


class Declaration(NamedTuple):
    id: int
    #: The usual name first.
    names: tuple[str, ...]
    #: One for each parameter; None if it takes any number of arguments.
    defaults: tuple[int, ...] | None
    support: Support
    #: Takes its `parts`, then the arguments.
    function: Callable[..., Any] | None = None
    waits: bool = False
    #: Whether it can start a script, raise a trigger, or pause, hold or kill its caller.
    stops: bool = False
    inline: Inline | None = None
    parts: tuple[type, ...] = (Core,)
    cost: int = 0
    #: Whether each call becomes an event, as that of a recorded command does.
    noted: bool = False
    direct: Direct | None = None

    @property
    def gives_int(self) -> bool:
        """Whether its result can be used as it is."""
        return self.function is not None and self.function.__annotations__["return"] in (int, "int")


class CommandSet:
    """A set of commands, by id."""

    def __init__(self) -> None:
        self.declarations: dict[int, Declaration] = {}

    def command(
        self,
        id: int,
        *names: str,
        waits: bool = False,
        stops: bool = False,
        inline: Inline | None = None,
        cost: int = 0,
        noted: bool = False,
        support: Support = Support.MODELLED,
    ) -> Callable[[Function], Function]:
        """Declare a modelled command. With no `names`, it is named after the function."""

        def declare(function: Function) -> Function:
            spellings = names or (function.__name__.rstrip("_").replace("_", " "),)
            written = getattr(function, "__wrapped__", function)
            parts = parts_of(written)
            heading = id, spellings, _defaults(written, len(parts)), support
            self.add(Declaration(*heading, function, waits, stops, inline, parts, cost, noted))
            return function

        return declare

    def recorded(self, id: int, *names: str, defaults: Sequence[int] | None = ()) -> None:
        """Declare a command that only draws or plays something."""
        self.add(
            Declaration(
                id, names, defaults if defaults is None else tuple(defaults), Support.RECORDED
            )
        )

    def checked(self, id: int, *names: str) -> Callable[[Function], Function]:
        """Declare a recorded command, with a function that refuses what the engine would."""
        return self.command(id, *names, noted=True, support=Support.RECORDED)

    def add(self, declaration: Declaration) -> None:
        if self.declarations.setdefault(declaration.id, declaration) is not declaration:
            raise ValueError(f"command {declaration.id} is declared twice")


def _defaults(function: Callable[..., object], parts: int) -> tuple[int, ...] | None:
    """A parameter with no default of its own has 0, as every command's arguments are optional."""
    code, given = function.__code__, function.__defaults__ or ()
    if code.co_flags & CO_VARARGS:
        return None
    return (0,) * (code.co_argcount - parts - len(given)) + tuple(map(int, given))


def bind(declaration: Declaration, core: Core) -> Callable[..., object]:
    """Tie a command to one game."""
    if declaration.function is None:
        return _stand_in(declaration, core)
    function = core.supply(declaration.function, declaration.parts)
    if declaration.noted:
        function = _noting(function, declaration.names[0], core)
    return _yielding(function, core) if declaration.stops else function


def bind_finish(direct: Direct, core: Core) -> Callable[..., object]:
    """It is given what the function returned, or the `ScriptError` that it raised."""

    def finish(result: Any) -> Any:
        if isinstance(result, ScriptError):
            raise result
        return direct.finish(result)

    return _yielding(finish, core)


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
            return Proceed(result or 0)
        return result

    return call


def _noting(function: Callable[..., T], name: str, core: Core) -> Callable[..., T]:
    def call(*arguments: int) -> T:
        listed = f"({', '.join(map(shown, arguments))})" if arguments else ""
        core.note("recorded", "{name}{arguments}", name=name, arguments=listed)
        return function(*arguments)

    return call


def _stand_in(declaration: Declaration, core: Core) -> Callable[..., None]:
    name = declaration.names[0]
    if declaration.support is Support.RECORDED:
        return _noting(lambda *_arguments: None, name, core)

    def count(*_arguments: int) -> None:
        core.unmodelled[name] += 1
        core.complain(f"`{name}` is not modelled, so it does nothing and gives 0", "unmodelled")
        if core.strict:
            core.ending = f"`{name}` is not modelled, and --strict stops at that"
            core.scheduler.clear()
            raise AlreadyEnded

    return count


ENGINE = CommandSet()
command = ENGINE.command
recorded = ENGINE.recorded
checked = ENGINE.checked
