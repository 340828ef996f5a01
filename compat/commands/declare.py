"""How a command is declared: once, as a typed function.

    @command(43)
    def hero_x(game: Game, rank: int = 0) -> int: ...

Scripts call that as `hero x(rank)`. It gives an `int`, a `bool` or `None`, and raises `ScriptError`
if it cannot do as asked. One declared with `waits=True` may return a `Wait` instead. One that
can raise a trigger must be declared with `stops=True`.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, NamedTuple, TypeVar

#: Our own commands are numbered from here, since upstream keeps adding to its own.
FIRST_OWN_ID = 10_000
# `inspect.CO_VARARGS`, without the time that `inspect` takes to import.
_HAS_VARARGS = 4

Function = TypeVar("Function", bound=Callable[..., object])


class Support(Enum):
    #: It does what the engine does.
    MODELLED = "modelled"
    #: It only draws or plays something, so it becomes an event.
    RECORDED = "recorded"
    #: It gives 0, and is counted.
    UNMODELLED = "unmodelled"


class Inline(NamedTuple):
    """Python for a command's usual case. If that raises LookupError, the command is called.

    `{0}` is its first argument. `{0:index}` counts from 0 and `{0:position}` from 1, and neither
    counts from the end; `{0:text}` is a string literal. `u` and `w` are scratch variables.
    """

    gives: str = "0"
    does: str = ""
    #: If this is false, the command is called.
    when: str = ""
    #: The range of its result, counting the 0 that an error gives.
    within: tuple[int, int] | None = None


class Declaration(NamedTuple):
    id: int
    #: The usual name first.
    names: tuple[str, ...]
    #: One for each parameter; None if it takes any number of arguments.
    defaults: tuple[int, ...] | None
    support: Support
    #: Takes the game, then the arguments.
    function: Callable[..., Any] | None = None
    waits: bool = False
    #: Whether it can start a script, raise a trigger, or pause, hold or kill its caller.
    stops: bool = False
    inline: Inline | None = None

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
    ) -> Callable[[Function], Function]:
        """Declare a modelled command. With no `names`, it is named after the function."""

        def declare(function: Function) -> Function:
            spellings = names or (function.__name__.rstrip("_").replace("_", " "),)
            defaults = _defaults(function)
            self.add(
                Declaration(
                    id, spellings, defaults, Support.MODELLED, function, waits, stops, inline
                )
            )
            return function

        return declare

    def recorded(self, id: int, *names: str, defaults: Sequence[int] | None = ()) -> None:
        """Declare a command that only draws or plays something."""
        self.add(
            Declaration(
                id, names, defaults if defaults is None else tuple(defaults), Support.RECORDED
            )
        )

    def add(self, declaration: Declaration) -> None:
        if self.declarations.setdefault(declaration.id, declaration) is not declaration:
            raise ValueError(f"command {declaration.id} is declared twice")


def _defaults(function: Callable[..., object]) -> tuple[int, ...] | None:
    """A parameter with no default of its own has 0, as every command's arguments are optional."""
    function = getattr(function, "__wrapped__", function)
    code, given = function.__code__, function.__defaults__ or ()
    if code.co_flags & _HAS_VARARGS:
        return None
    return (0,) * (code.co_argcount - 1 - len(given)) + tuple(map(int, given))


ENGINE = CommandSet()
command = ENGINE.command
recorded = ENGINE.recorded
