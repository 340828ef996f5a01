"""Which globals the values take. runtime/memory.hss says how they are used."""

from importlib.resources import files
from typing import NamedTuple, Self

from compat.base.kinds import NUMBER
from compat.base.text import fold
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Constant, Global, ScriptSymbol

RUN_TIME_FOLDER = files(__package__) / "runtime"
#: By these a game chooses other globals. The run-time part has constants of the same names.
FIRST_CONSTANT, LAST_CONSTANT = "first value global", "last value global"
#: If a script's first shared variable is called this, its roots go when those variables do.
OWNED_ROOTS = "mt:owned roots"
READ_GLOBAL, WRITE_GLOBAL = 114, 115


class HeapRange(NamedTuple):
    #: Published games reach up to 16383 by computed ids, and the scheduler has 50000.
    first: int = 16384
    last: int = 49999

    @classmethod
    def of(cls, program: Program) -> Self:
        chosen = chosen_ends(program)
        return cls(*(it.value if it else usual for it, usual in zip(chosen, cls(), strict=True)))

    @property
    def size(self) -> int:
        return self.last + 1 - self.first

    def has(self, id: int) -> bool:
        return self.first <= id <= self.last


def chosen_ends(program: Program) -> list[Constant | None]:
    found = (program.scope.find(fold(name)) for name in (FIRST_CONSTANT, LAST_CONSTANT))
    return [each if isinstance(each, Constant) else None for each in found]


def value_globals(program: Program) -> list[Global]:
    symbols = program.scope.names.values()
    return [each for each in symbols if isinstance(each, Global) and each.kind is not NUMBER]


def owns_roots(script: ScriptSymbol) -> bool:
    return any(each.spelling.startswith(OWNED_ROOTS) for each in script.layout or ())
